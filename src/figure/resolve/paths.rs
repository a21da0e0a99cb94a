//! The descents of a panel, with their names and the counter of their steps.

use super::Resolver;
use crate::analysis::Study;
use crate::analysis::descent::{Descent, Setting, Step, settings};
use crate::figure::spec::{
    Entry, Items, Label, Marker, Moment, PanelSpec, PathItem, PathStep, Position, Priority,
    StepCounter, Topic,
};
use crate::figure::wording::PathLabel;
use crate::request::Panel;

/// Up to this many paths are named on the plot even when the key lists them.
const NAMED_TWICE: usize = 3;

impl Resolver<'_> {
    /// The paths, points and counter of a curve, map or surface.
    pub(super) fn add_paths_and_points(&self, panel: &PanelSpec, items: &mut Items) {
        items.paths = self.paths(panel);
        items.counter = self.step_counter(panel);
        self.add_points(panel, items);
    }

    pub(super) fn paths(&self, panel: &PanelSpec) -> Vec<PathItem> {
        let mut paths = Vec::new();
        for &index in &panel.series {
            let shown = self.shown_descents(panel, index);
            paths.extend(shown.map(|(number, _)| self.path(panel, index, number)));
        }
        match &mut paths[..] {
            // There is no other to tell it from, so its name is said once, and as no tall plate.
            [only] if !only.diverges => only.name.wordings.truncate(1),
            few if few.len() <= NAMED_TWICE => {
                for path in few {
                    path.name.brief = path.name.wordings.clone();
                }
            }
            _ => {}
        }
        paths
    }

    fn path(&self, panel: &PanelSpec, index: usize, number: usize) -> PathItem {
        let study = self.study(index);
        let descent = &study.descents[number];
        let steps = descent.steps.iter().map(|step| PathStep {
            iteration: step.iteration,
            at: self.step_position(panel, study, step),
        });
        let mut path = PathItem {
            steps: steps.collect(),
            pen: self.path_pen(index, number, self.path_width(index, number)),
            diverges: descent.diverged(),
            name: self.path_name(panel, index, number, false),
            is_named_by_start: settings(&study.descents, descent)
                .iter()
                .any(|it| matches!(it, Setting::Start(_))),
            name_out_of_view: self.path_name(panel, index, number, true),
            end_label: Label::none(),
            minima: Vec::new(),
            description: self.words.descent_sentence(study, descent),
        };
        if panel.kind.shows_sweep() {
            path.minima = self.minima_positions(panel, study);
            // A fit panel's legend already says where each path ends.
            let is_alone = panel.series.len() == 1 && study.descents.len() == 1;
            if is_alone && !self.analysis.plan.shows(Panel::Fit) {
                path.end_label = self.end_label(index, descent);
                // On colour a second plate would outweigh the path.
                path.end_label.prefers_key = panel.kind != Panel::Curve;
            }
        }
        path
    }

    pub(super) fn step_position(&self, panel: &PanelSpec, study: &Study, step: &Step) -> Position {
        if panel.kind == Panel::History {
            [step.iteration as f64, study.heights.height(step.cost), 0.0]
        } else {
            self.position(panel, study, &step.point, step.cost)
        }
    }

    /// The minimum and then the local minima, whether or not they are marked.
    pub(super) fn minima_positions(&self, panel: &PanelSpec, study: &Study) -> Vec<Position> {
        let lowest = study.minima.marked().map(|minimum| minimum.sample());
        let all = lowest.iter().chain(&study.minima.local);
        all.map(|it| self.position(panel, study, &study.slice.point(&it.theta), it.cost))
            .collect()
    }

    fn path_name(
        &self,
        panel: &PanelSpec,
        index: usize,
        number: usize,
        out_of_view: bool,
    ) -> Label {
        let study = self.study(index);
        let wordings = |with_study| {
            let form = PathLabel {
                with_study,
                out_of_view,
            };
            self.words.path_label(study, &study.descents[number], form)
        };
        let pen = self.path_pen(index, number, self.path_width(index, number));
        // Without its study's name, an entry would be read as the same path on every cost.
        let keyed = wordings(self.analysis.studies.len() > 1).into_iter().next();
        let entry = keyed.map(|text| {
            Entry::for_line(Topic::Path(index, number), pen, text).shown_from(Moment::START)
        });
        Label::new(wordings(panel.series.len() > 1), pen, Priority::Path).or_key(entry)
    }

    fn end_label(&self, index: usize, descent: &Descent) -> Label {
        let (study, end) = (self.study(index), descent.end());
        let color = self.path_pen(index, 0, 1.0).color;
        let entry = self.words.step_caption(study, end).map(|text| {
            Entry::for_marker(Topic::End(index, 0), Marker::End, color, text)
                .shown_from(Moment::Iteration(end.iteration))
        });
        Label::new(self.words.step_label(study, end), color, Priority::End).or_key(entry)
    }

    pub(super) fn step_counter(&self, panel: &PanelSpec) -> Option<StepCounter> {
        let studies = self.studies(&panel.series);
        let shown = panel
            .series
            .iter()
            .flat_map(|&index| self.shown_descents(panel, index));
        let descents: Vec<&Descent> = shown.map(|(_, descent)| descent).collect();
        let costs = match descents[..] {
            [only] if self.words.shows_values() => only
                .steps
                .iter()
                .map(|step| (step.iteration, studies[0].heights.height(step.cost)))
                .collect(),
            _ => Vec::new(),
        };
        Some(StepCounter {
            last: descents.iter().map(|descent| descent.iterations).max()?,
            cost_name: self.words.cost_name(studies[0]),
            costs,
        })
    }
}
