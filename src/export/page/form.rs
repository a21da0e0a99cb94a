//! The controls under the figure.

use super::html::{escaped, spoken};
use super::rules::{Offer, chosen_rule};
use crate::analysis::Analysis;
use crate::draw::Drawing;
use crate::math::number::SUBSCRIPTS;
use crate::request::Choice;

/// Where nothing is swept, more parameters than this get no fields.
const MOST_FIELDS: usize = 4;

/// The count of steps, and then how the path ended. Only the second is read out.
const STATUS: &str = r#"<span class="status"><span></span><span role="status"></span></span>"#;

pub struct Form<'a> {
    pub analysis: &'a Analysis,
    pub drawing: &'a Drawing,
    pub offers: &'a [Offer],
}

impl Form<'_> {
    pub fn html(&self) -> String {
        let mut html = "<form novalidate autocomplete=\"off\">\n".to_owned();
        if self.drawing.words.shows_values() {
            html += &format!("<span>{}{}</span>\n", self.parameters(), self.costs());
        }
        let mut buttons = String::new();
        if !self.offers.is_empty() {
            html += &format!("<span>{}{}</span>\n", self.optimizer(), self.rate());
            buttons = self.buttons();
        }
        html + &format!("<span>{buttons}{STATUS}</span>\n</form>")
    }

    fn parameters(&self) -> String {
        let studies = &self.analysis.studies;
        let moving = &studies[0].slice.moving;
        let mut html = String::new();
        if moving.len() > MOST_FIELDS || studies.iter().any(|it| it.slice.moving != *moving) {
            return html;
        }
        for &index in moving {
            let symbol = self.variable(&self.drawing.words.symbol(index));
            let name = escaped(&self.analysis.parameters.key(index));
            html += &format!(
                r#"<label>{symbol}<input class="parameter" name="{name}" type="number" step="any"></label>"#
            );
        }
        html
    }

    fn costs(&self) -> String {
        let words = &self.drawing.words;
        let letter = self.variable(&words.cost_letter());
        let mut html = String::new();
        for study in &self.analysis.studies {
            let name = words.study_name(study).map(|name| self.text(&name) + ": ");
            let name = name.unwrap_or_default();
            // An output is announced at each change unless it is told otherwise.
            html += &format!(
                r#"<label><span>{name}{letter} =</span><output name="cost" aria-live="off"></output></label>"#
            );
        }
        html
    }

    fn optimizer(&self) -> String {
        let words = &self.drawing.words;
        let chosen = chosen_rule(self.analysis);
        let mut options = String::new();
        for rule in self.offers.iter().map(|offer| offer.recipe.rule) {
            let selected = if rule == chosen { " selected" } else { "" };
            let name = self.text(&words.optimizer_name(rule));
            options += &format!(
                r#"<option value="{}"{selected}>{name}</option>"#,
                rule.name()
            );
        }
        let label = self.text(&words.page_optimizer());
        format!(r#"<label>{label}<select name="optimizer">{options}</select></label>"#)
    }

    fn rate(&self) -> String {
        let words = &self.drawing.words;
        let label = self.text(&words.page_rate());
        let letter = self.variable(&words.rate_letter());
        format!(
            "<span class=\"pace\"><label><span>{label} {letter}</span>\
             <input class=\"rate\" name=\"rate\" type=\"number\" step=\"any\" min=\"0\">\
             </label><input type=\"range\" step=\"any\" aria-label=\"{label}\"></span>"
        )
    }

    fn buttons(&self) -> String {
        let words = &self.drawing.words;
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
        escaped(&spoken(&self.drawing.scene.fonts, words))
    }

    /// In italics, but for its subscript.
    fn variable(&self, symbol: &str) -> String {
        let symbol = self.text(symbol);
        let stem = symbol.trim_end_matches(SUBSCRIPTS);
        format!("<var><i>{stem}</i>{}</var>", &symbol[stem.len()..])
    }
}
