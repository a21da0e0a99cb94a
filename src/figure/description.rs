//! The figure in a few sentences of plain text, for a screen reader.

use super::markup;
use super::spec::{Content, FigureSpec, Label, PanelSpec};
use super::wording::{Section, capitalised};
use crate::request::Choice;

impl FigureSpec {
    pub fn description(&self) -> String {
        let language = &self.language;
        let mut kinds: Vec<String> = self
            .panels
            .iter()
            .map(|panel| language.entry(Section::Panel, panel.kind.name()))
            .collect();
        kinds.dedup();
        let mut sentences =
            vec![language.described_cost(&self.series[0].cost_name, &kinds.join(", "))];
        // What two panels say of one cost is said once.
        let mut said = Vec::new();
        for panel in &self.panels {
            sentences.extend(panel.heading.title.clone().filter(|_| panel.is_named));
            for sentence in self.sentences(panel) {
                let fact = (panel.series[0], sentence.clone());
                if !said.contains(&fact) {
                    said.push(fact);
                    sentences.push(sentence);
                }
            }
        }
        let sentences: Vec<String> = sentences.iter().map(|text| capitalised(text)).collect();
        markup::plain(&sentences.join(". "))
            .replace('\u{a0}', " ")
            .replace('\n', ", ")
            + "."
    }

    fn sentences(&self, panel: &PanelSpec) -> Vec<String> {
        let (language, items) = (&self.language, &panel.items);
        let mut sentences = Vec::new();
        for axis in &panel.axes[..panel.kind.swept_axes()] {
            let [first, last] = axis.span.ends().map(|end| language.exact(end));
            sentences.push(language.described_range(axis.short_title(), &first, &last));
        }
        sentences.extend(panel.heading.notes.iter().cloned());
        let points = items
            .points
            .iter()
            .filter(|point| panel.is_in_view(point.at));
        let labels = items
            .lines
            .iter()
            .map(|line| &line.label)
            .chain(points.map(|point| &point.label));
        sentences.extend(labels.filter_map(Label::in_full).cloned());
        sentences.extend(
            items
                .paths
                .iter()
                .filter_map(|path| path.description.clone()),
        );
        if let Content::Coefficients(ends) = &panel.content {
            let names: Vec<String> = ends.names.iter().map(|name| name.text.clone()).collect();
            sentences.extend((!names.is_empty()).then(|| language.list(&names)));
        }
        if let Content::Fit(fit) = &panel.content {
            sentences.extend(fit.legend.iter().map(|entry| entry.text.clone()));
        }
        sentences
    }
}
