//! The key of several paths on each of several costs: a colour for each path and a dash for each cost.

use super::Resolver;
use crate::figure::spec::{Content, Entry, Moment, PanelSpec, Pen, Topic};

impl Resolver<'_> {
    /// Whether colour and dash can share the work. In print, the dashes are the paths'.
    pub(super) fn has_path_key(&self) -> bool {
        let studies = &self.analysis.studies;
        studies.len() > 1 && studies[0].descents.len() > 1 && !self.palette.is_print()
    }

    /// Whether any panel has the paths of several costs.
    pub(super) fn paths_share_a_panel(&self) -> bool {
        !self.look.split
            && self
                .analysis
                .plan
                .cells
                .iter()
                .any(|cell| cell.studies.len() > 1)
    }

    /// Replaces the name of every path on every cost, but for one that diverges.
    pub(super) fn use_path_key(&self, panels: &mut [PanelSpec]) {
        for panel in panels.iter_mut() {
            for path in &mut panel.items.paths {
                path.name_out_of_view.wordings.clear();
                path.name.entry = None;
                path.name.wordings = if path.diverges {
                    self.words.divergence_label()
                } else {
                    Vec::new()
                };
            }
            if let Content::Fit(fit) = &mut panel.content {
                fit.legend
                    .retain(|entry| !matches!(entry.topic, Topic::Path(..)));
            }
        }
        let studies = &self.analysis.studies;
        let mut entries = Vec::new();
        for number in 0..studies[0].descents.len() {
            let pen = self.path_pen(0, number, self.path_width(0, number));
            let name = self.words.path_name_on_all(studies, number);
            entries.extend(name.map(|name| Entry::for_line(Topic::Path(0, number), pen, name)));
        }
        if self.paths_share_a_panel() && !entries.is_empty() {
            for (index, study) in studies.iter().enumerate() {
                let pen = Pen {
                    color: self.palette.ink,
                    ..self.path_pen(index, 0, 1.4)
                };
                let name = self.words.study_name(study);
                entries.extend(name.map(|name| Entry::for_line(Topic::PathsOn(index), pen, name)));
            }
        }
        panels[0].items.key.extend(
            entries
                .into_iter()
                .map(|entry| entry.shown_from(Moment::START)),
        );
    }
}
