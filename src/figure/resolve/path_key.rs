//! The key of paths that run on each of several costs, in which each path is named once.

use super::Resolver;
use crate::figure::spec::{Content, Entry, Label, Marker, Moment, PanelSpec, Pen, Topic};
use crate::request::Panel;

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

    /// Moves the name of a lone path to the key, if every cost's own panel would repeat it.
    pub(super) fn name_lone_path_once(&self, panels: &mut [PanelSpec]) {
        let is_own = |panel: &PanelSpec| panel.kind.shows_sweep() && panel.series.len() == 1;
        let named = panels
            .iter()
            .filter(|panel| is_own(panel))
            .flat_map(|panel| &panel.items.paths);
        let names: Vec<&String> = named
            .filter_map(|path| path.name.wordings.first())
            .collect();
        let [name, _, ..] = names[..] else { return };
        let descents = self
            .analysis
            .studies
            .iter()
            .flat_map(|study| &study.descents);
        if self.analysis.studies.len() == 1
            || names.iter().any(|other| *other != name)
            || descents.into_iter().any(|it| it.diverged())
        {
            return;
        }
        let entry = Entry::for_marker(
            Topic::Other(name.clone()),
            Marker::Start,
            self.palette.ink,
            name.clone(),
        );
        // A fit's legend names the paths itself.
        if !self.analysis.plan.shows(Panel::Fit) {
            panels[0].items.key.push(entry.shown_from(Moment::START));
        }
        for panel in panels.iter_mut().filter(|panel| is_own(panel)) {
            for path in &mut panel.items.paths {
                path.name = Label::none();
            }
        }
    }

    /// Gives each path a colour and each cost a dash, in place of all names but that of a path that diverges.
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
                    color: self.palette.muted,
                    ..self.path_pen(index, 0, 1.4)
                };
                let name = self.words.study_name(study);
                entries.extend(name.map(|name| Entry::for_line(Topic::Series(index), pen, name)));
            }
        }
        panels[0].items.key.extend(
            entries
                .into_iter()
                .map(|entry| entry.shown_from(Moment::START)),
        );
    }
}
