//! The held-out curve of each descent in a history, with a star at its low.

use super::Resolver;
use crate::figure::spec::{
    Entry, Label, Moment, PanelSpec, PathItem, PathStep, Pen, Priority, Scaling, Span, Topic,
};
use crate::request::Interval;

/// Of more paths than this, the stars have no labels. The summary has their numbers.
const MOST_LABELLED: usize = 3;
/// Beside several paths, each held-out curve is a paler line of its path's colour and dashes.
const PALENESS: f64 = 0.45;
/// A low within this share of a run is hard to see, once the run has so many steps.
const EARLY: f64 = 0.05;
const FEWEST_STEPS: f64 = 50.0;
const MARGIN: f64 = 0.025;

impl Resolver<'_> {
    /// A held-out low among the first steps would lie on the J axis, unless the steps are spaced logarithmically.
    pub(super) fn span_for_early_stops(&self, even: Span) -> Span {
        let descents = self
            .analysis
            .studies
            .iter()
            .flat_map(|study| &study.descents);
        let mut runs = descents.filter_map(|descent| descent.held_out.as_ref());
        let last = even.extent.to();
        if last < FEWEST_STEPS || !runs.any(|run| (run.low.iteration as f64) < EARLY * last) {
            return even;
        }
        let span = Span::new(even.extent, Scaling::LogarithmicFromZero);
        let extent = Interval::around([0.0, span.scaled(last)]).padded(MARGIN, MARGIN);
        Span { extent, ..span }
    }

    /// The panel has its training paths already.
    pub(super) fn add_held_out_curves(&self, panel: &mut PanelSpec) {
        let mut runs = Vec::new();
        for &index in &panel.series {
            let shown = self.shown_descents(panel, index);
            runs.extend(shown.map(|(_, descent)| descent.held_out.as_ref()));
        }
        let studies = self.analysis.studies.iter();
        let paths_in_figure: usize = studies.map(|study| study.descents.len()).sum();
        let (count, words) = (runs.len(), &self.words);
        // A path with a panel of its own is named by the title, and not on its curves.
        let names_curves = count == 1 && panel.path.is_none();
        for (place, run) in runs.into_iter().enumerate() {
            let Some(run) = run else {
                continue;
            };
            let training = &mut panel.items.paths[place];
            let mut pen = self.pen_beside(training.pen);
            if paths_in_figure > 1 {
                let color = training.pen.color.mix(self.palette.paper, PALENESS);
                pen = Pen {
                    color,
                    ..training.pen
                };
            }
            let mut name = Label::none();
            if names_curves {
                training.name = self.curve_name(training.pen, words.training(), &training.name);
                name = self.curve_name(pen, words.held_out(), &name);
            }
            let steps = run.steps.iter().map(|step| PathStep {
                iteration: step.iteration,
                at: [step.iteration as f64, step.cost, 0.0],
            });
            let curve = PathItem {
                steps: steps.collect(),
                pen,
                name,
                name_out_of_view: Label::none(),
                description: None,
                ..training.clone()
            };
            let color = training.pen.color;
            panel.items.paths.push(curve);

            let low = &run.low;
            let wordings = match count <= MOST_LABELLED {
                true => words.early_stop(low),
                false => Vec::new(),
            };
            let at = [low.iteration as f64, low.cost];
            let mut star = self.held_out_star(at, wordings, Moment::Iteration(low.iteration));
            if count > 1 {
                star.dot = Some(color);
                star.label.pen = color.into();
            }
            if !self.look.hide_minimum {
                panel.items.points.push(star);
            }
        }
        if !names_curves && panel.items.paths.len() > count {
            panel.heading.notes.push(words.pale_is_held_out());
        }
    }

    /// The held-out rows' pen, unless the path has its colour and dashes.
    fn pen_beside(&self, training: Pen) -> Pen {
        match self.held_out_pen(training.width) {
            pen if pen == training => self.palette.cost(0, training.width),
            pen => pen,
        }
    }

    /// "training, α = 0.1", and then "training".
    fn curve_name(&self, pen: Pen, rows: String, path: &Label) -> Label {
        let details = path.wordings.iter();
        let mut wordings: Vec<String> = details
            .map(|detail| self.words.list(&[rows.clone(), detail.clone()]))
            .collect();
        if wordings.is_empty() {
            wordings = self.words.name_label(rows.clone());
        }
        let entry = wordings.first().map(|text| {
            Entry::for_line(Topic::Other(rows), pen, text.clone()).shown_from(Moment::START)
        });
        Label::new(wordings, pen, Priority::Path).or_key(entry)
    }
}
