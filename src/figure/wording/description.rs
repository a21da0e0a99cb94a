//! The figure in a few sentences of plain text, for a screen reader.

use super::catalogue::Section;
use super::paths::PathLabel;
use super::{Wording, capitalised};
use crate::analysis::{Analysis, Study};
use crate::figure::markup;
use crate::request::Choice;

impl Wording {
    pub fn title(&self) -> String {
        let typed = self.typed_title().filter(|title| !title.is_empty());
        markup::plain(&typed.unwrap_or_else(|| self.cost_title()))
    }

    pub fn description(&self, analysis: &Analysis) -> String {
        let panels = analysis.plan.panels.iter();
        let panels: Vec<String> = panels
            .map(|panel| self.entry(Section::Panel, panel.name()))
            .collect();
        let mut sentences = vec![self.described_cost(&self.cost_symbol(), &panels.join(", "))];
        for study in &analysis.studies {
            sentences.extend(self.study_name(study));
            sentences.extend(self.ranges(study));
            sentences.extend(self.cost_notes(&[study]));
            sentences.extend(self.minimum_sentence(study));
            sentences.extend(self.descent_sentences(study));
        }
        sentences.extend(self.user_notes.iter().map(|note| note.text.clone()));
        let sentences: Vec<String> = sentences.iter().map(|text| capitalised(text)).collect();
        markup::plain(&sentences.join(". ")).replace('\u{a0}', " ") + "."
    }

    fn ranges(&self, study: &Study) -> Vec<String> {
        let view = study.terrain.iter().flat_map(|terrain| terrain.view());
        let mut sentences = Vec::new();
        for (range, &index) in view.zip(&study.slice.moving) {
            let [first, last] = range.ends().map(|end| self.exact(end));
            sentences.push(self.described_range(&self.symbol(index), &first, &last));
        }
        sentences
    }

    fn minimum_sentence(&self, study: &Study) -> Option<String> {
        let minimum = study.minima.marked()?;
        let is_shown = minimum.in_view && !self.hide_minimum;
        (is_shown && self.shows_values()).then(|| {
            self.described_minimum(
                &self.minimum_name(minimum),
                &self.height(study, minimum.cost),
                &self.list(&self.location(study, &minimum.theta)),
            )
        })
    }

    fn descent_sentences(&self, study: &Study) -> Vec<String> {
        let mut sentences = Vec::new();
        for descent in &study.descents {
            let label = self.path_label(study, descent, PathLabel::default());
            sentences.extend(label.first().map(|name| {
                if self.shows_values() {
                    self.described_descent(name, &self.height(study, descent.end().cost))
                } else {
                    self.named(&self.descent(), name)
                }
            }));
        }
        sentences
    }
}
