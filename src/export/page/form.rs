//! The controls under the figure.

use super::html::{escaped, spoken};
use crate::draw::scene::Fonts;
use crate::figure::spec::{FigureSpec, PageSpec};
use crate::math::number::SUBSCRIPTS;
use crate::request::Choice;

/// The count of steps, and then how the path ended. Only the second is read out.
const STATUS: &str = r#"<span class="status"><span></span><span role="status"></span></span>"#;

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
            html += &format!(
                r#"<label>{symbol}<input class="parameter" name="{name}" type="number" step="any"></label>"#
            );
        }
        html
    }

    fn costs(&self) -> String {
        let mut html = String::new();
        for series in &self.figure.series {
            let letter = self.variable(&series.cost_name);
            let name = series.name.as_ref().map(|name| self.text(name) + ": ");
            let name = name.unwrap_or_default();
            // An output is announced at each change unless it is told otherwise.
            html += &format!(
                r#"<label><span>{name}{letter} =</span><output name="cost" aria-live="off"></output></label>"#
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
        format!(r#"<label>{label}<select name="optimizer">{options}</select></label>"#)
    }

    fn rate(&self) -> String {
        let words = &self.figure.language;
        let label = self.text(&words.page_rate());
        let letter = self.variable(&self.spec.rate_symbol);
        format!(
            "<span class=\"pace\"><label><span>{label} {letter}</span>\
             <input class=\"rate\" name=\"rate\" type=\"number\" step=\"any\" min=\"0\">\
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
        escaped(&spoken(self.fonts, words))
    }

    /// In italics, but for its subscript.
    fn variable(&self, symbol: &str) -> String {
        let symbol = self.text(symbol);
        let stem = symbol.trim_end_matches(SUBSCRIPTS);
        format!("<var><i>{stem}</i>{}</var>", &symbol[stem.len()..])
    }
}
