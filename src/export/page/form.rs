//! The controls under the figure.

use super::html::{escaped, plain, typeset};
use crate::draw::scene::Fonts;
use crate::figure::spec::{FigureSpec, PageSpec};

use crate::request::Choice;

/// The count of steps, and then how the path ended. Only the second is read out.
const STATUS: &str = r#"<span class="status"><span></span><span role="status"></span></span>"#;

/// A field of type `number` would be read in the browser's language, and would hide digits.
const TEXT_FIELD: &str = r#"type="text" spellcheck="false" autocapitalize="off""#;

pub struct Form<'a> {
    pub figure: &'a FigureSpec,
    pub spec: &'a PageSpec,
    pub fonts: &'a Fonts,
}

impl Form<'_> {
    pub fn html(&self) -> String {
        let mut html = "<form novalidate autocomplete=\"off\">\n".to_owned();
        if self.spec.shows_values {
            html += &format!("<span>{}{}</span>\n", self.parameters(), self.costs());
        }
        let mut buttons = String::new();
        if !self.spec.optimizers.is_empty() {
            html += &format!("<span>{}{}</span>\n", self.optimizer(), self.rate());
            buttons = self.buttons();
        }
        html + &format!("<span>{buttons}{STATUS}</span>\n</form>")
    }

    fn parameters(&self) -> String {
        let mut html = String::new();
        for parameter in &self.spec.parameters {
            let (symbol, name) = (self.variable(&parameter.symbol), escaped(&parameter.key));
            let label = self.text(&parameter.symbol);
            html += &format!(
                r#"<label>{symbol}<input class="parameter" name="{name}" aria-label="{label}" {TEXT_FIELD}></label>"#
            );
        }
        html
    }

    fn costs(&self) -> String {
        let mut html = String::new();
        for series in &self.figure.series {
            let letter = self.variable(&series.cost_name);
            let name = series.name.as_ref().map(|name| format!("{name}: "));
            let name = name.unwrap_or_default();
            let label = self.text(&format!("{name}{}", series.cost_name));
            let name = typeset(self.fonts, &name);
            // An output is announced at each change unless it is told otherwise.
            html += &format!(
                r#"<label><span>{name}{letter} =</span><output name="cost" aria-label="{label}" aria-live="off"></output></label>"#
            );
        }
        html
    }

    fn optimizer(&self) -> String {
        let words = &self.figure.language;
        let chosen = self.spec.first_optimizer;
        let mut options = String::new();
        for (rule, name) in &self.spec.optimizers {
            let selected = if *rule == chosen { " selected" } else { "" };
            let name = self.text(name);
            options += &format!(
                r#"<option value="{}"{selected}>{name}</option>"#,
                rule.name()
            );
        }
        let label = self.text(&words.page_optimizer());
        format!(
            r#"<label><span class="caption">{label}</span><select name="optimizer" aria-label="{label}">{options}</select></label>"#
        )
    }

    fn rate(&self) -> String {
        let words = &self.figure.language;
        let label = self.text(&words.page_rate());
        let letter = self.variable(&self.spec.rate_symbol);
        format!(
            "<span class=\"pace\"><label><span class=\"caption\">{label}</span>{letter}\
             <input class=\"rate\" name=\"rate\" aria-label=\"{label}\" inputmode=\"decimal\" {TEXT_FIELD}>\
             </label><input type=\"range\" step=\"any\" aria-label=\"{label}\"></span>"
        )
    }

    fn buttons(&self) -> String {
        let words = &self.figure.language;
        let [step, run, pause, reset] = [
            words.page_step(),
            words.page_run(),
            words.page_pause(),
            words.page_reset(),
        ]
        .map(|label| self.text(&label));
        format!(
            "<button type=\"button\" name=\"step\">{step}</button>\
             <button type=\"button\" name=\"run\"><span>{run}</span><span>{pause}</span></button>\
             <button type=\"button\" name=\"reset\">{reset}</button>"
        )
    }

    fn text(&self, words: &str) -> String {
        escaped(&plain(self.fonts, words))
    }

    fn variable(&self, symbol: &str) -> String {
        format!(
            "<span class=\"symbol\">{}</span>",
            typeset(self.fonts, symbol)
        )
    }
}
