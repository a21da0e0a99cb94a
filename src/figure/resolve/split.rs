//! `--split`: panels of its own for each compared cost or, with one cost, for each path.

use super::Resolver;
use crate::analysis::PanelGroup;
use crate::analysis::descent::Descent;
use crate::figure::spec::{Content, Label, PanelSpec, Topic};
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Interval, Panel, limits};

impl<'a> Resolver<'a> {
    /// The panels that stand for one of the plan's.
    pub(super) fn split_panels(&self, whole: &PanelGroup) -> Vec<PanelSpec> {
        let groups = self.split(whole);
        let mut panels: Vec<PanelSpec> = groups.iter().map(|group| self.panel(group)).collect();
        // The other kinds of panel take their axes from every cost and path in any case.
        if whole.panel == Panel::Fit {
            share_axes(&mut panels);
        }
        for panel in &mut panels {
            self.title_by_path(panel);
        }
        panels
    }

    pub(super) fn check_panel_count(&self) -> Result<()> {
        let cells = self.analysis.plan.cells.iter();
        let count: usize = cells.map(|whole| self.split(whole).len()).sum();
        if count > limits::PANELS {
            refuse!(
                Field::Split,
                "--split and --show make {count} panels, and the limit is {}: show fewer kinds, costs or paths",
                limits::PANELS
            );
        }
        Ok(())
    }

    /// A study's descents that a panel shows, each with its number.
    pub(super) fn shown_descents(
        &self,
        panel: &PanelSpec,
        index: usize,
    ) -> impl Iterator<Item = (usize, &'a Descent)> + use<'a> {
        let (only, descents) = (panel.path, self.study(index).descents.iter().enumerate());
        descents.filter(move |&(number, _)| only.is_none_or(|only| only == number))
    }

    fn split(&self, whole: &PanelGroup) -> Vec<PanelGroup> {
        let paths = self.study(0).descents.len();
        let part = |studies, path| PanelGroup {
            studies,
            path,
            ..whole.clone()
        };
        if self.look.split && self.analysis.studies.len() > 1 {
            whole
                .studies
                .iter()
                .map(|&index| part(vec![index], None))
                .collect()
        } else if self.look.split && paths > 1 {
            (0..paths).map(|path| part(vec![0], Some(path))).collect()
        } else {
            vec![whole.clone()]
        }
    }

    /// The title takes the place of the path's name, and what the legends share is said once.
    fn title_by_path(&self, panel: &mut PanelSpec) {
        let Some(number) = panel.path else { return };
        let study = self.study(0);
        if let Some(title) = self.words.path_title(study, &study.descents[number]) {
            panel.heading.title = Some(title);
            panel.is_named = true;
        }
        for path in &mut panel.items.paths {
            path.name = Label::none();
        }
        if let Content::Fit(fit) = &mut panel.content {
            fit.descents = vec![fit.descents.swap_remove(number)];
            let shared = fit
                .legend
                .drain(..)
                .filter(|entry| !matches!(entry.topic, Topic::Path(..)));
            panel.items.key.extend(shared);
        }
    }
}

fn share_axes(panels: &mut [PanelSpec]) {
    for axis in 0..2 {
        let ends = panels
            .iter()
            .flat_map(|panel| panel.axes[axis].span.extent.ends());
        let extent = Interval::around(ends);
        for panel in panels.iter_mut() {
            panel.axes[axis].span.extent = extent;
        }
    }
}
