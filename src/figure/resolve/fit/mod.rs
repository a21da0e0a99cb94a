//! The data, with the curve or boundary that each θ stands for.

mod axes;
mod shown;

use std::sync::Arc;

use shown::{ShownFit, shown_fits};

use super::{Resolver, empty_panel};
use crate::analysis::{PanelGroup, Study};
use crate::cost::Cost;
use crate::cost::loss::sigmoid;
use crate::data::dataset::{Dataset, sample_with_extremes};
use crate::figure::spec::{
    Content, Entry, FitDescent, FitItem, FitSpec, Heading, Marker, Moment, PanelSpec, Pen, Plane,
    Prediction, Scatter, Topic,
};

/// More rows than this are thinned for drawing.
const MOST_ROWS: usize = 700;
/// Up to this many rows, this many fits have residual bars side by side.
const FEW_BARS: usize = 8;
const MOST_BARRED: usize = 4;
const DESCENT_WIDTH: f64 = 1.8;
const NEEDS_MODEL: &str = "a fit panel is refused without a model";

impl Resolver<'_> {
    pub(super) fn fit(&self, group: &PanelGroup) -> PanelSpec {
        let (indices, studies) = (&group.studies, self.studies(&group.studies));
        let data = &studies[0].cost.scoring().expect(NEEDS_MODEL).data;
        let held_out = data.held_out.as_ref().map(|rows| Arc::new(scatter(rows)));
        let scatter = Arc::new(scatter(data));
        // A residual would lie on its row's error bar.
        let has_residuals =
            scatter.plane != Plane::Boundary && data.sigma.is_none() && data.rows() <= MOST_ROWS;
        let shown = shown_fits(self, indices);
        let is_alone = studies.len() == 1 && studies[0].descents.is_empty();
        let barred = match shown.len() {
            _ if !has_residuals || !is_alone => 0,
            count if scatter.points.len() <= FEW_BARS => count.min(MOST_BARRED),
            count => count.min(1),
        };
        let mut fits = Vec::new();
        for (rank, fit) in shown.iter().enumerate() {
            fits.push(FitItem {
                prediction: prediction(&self.study(fit.study).cost, fit.theta.clone()),
                pen: fit.pen,
                marker: fit.marker,
                from: fit.from,
                residual_offset: (rank < barred).then(|| rank as f64 - (barred as f64 - 1.0) / 2.0),
                tints_classes: studies.len() == 1 && fit.topic == Topic::Minimum(fit.study),
            });
        }
        let descents = self.fit_descents(indices, has_residuals);
        let starts = descents.iter().map(|descent| descent.steps[0].1.clone());
        let framed: Vec<Prediction> = fits
            .iter()
            .map(|fit| fit.prediction.clone())
            .chain(starts)
            .collect();
        let axes = axes::axes(&self.words, data, &scatter, held_out.as_deref(), &framed);
        let legend = self.legend(indices, data, shown);
        let content = Content::Fit(FitSpec {
            scatter,
            held_out,
            fits,
            descents,
            legend,
        });
        empty_panel(group, self.fit_heading(&studies, data), axes, content)
    }

    fn fit_heading(&self, studies: &[&Study], data: &Dataset) -> Heading {
        let words = &self.words;
        let mut notes = words.fit_notes(studies);
        let title = match plane(data) {
            Plane::Curve => words.hypothesis_title(studies),
            Plane::Boundary => words.boundary_title(),
            Plane::Agreement => {
                notes.push(words.agreement_note());
                words.agreement_title()
            }
        };
        if data.rows() > MOST_ROWS {
            notes.push(words.sample_note(data.rows()));
        }
        Heading {
            title: Some(title),
            notes,
        }
    }

    fn fit_descents(&self, indices: &[usize], has_residuals: bool) -> Vec<FitDescent> {
        let mut descents = Vec::new();
        for &index in indices {
            let study = self.study(index);
            for (number, descent) in study.descents.iter().enumerate() {
                let steps = descent.steps.iter().map(|step| {
                    (
                        step.iteration,
                        prediction(&study.cost, study.slice.theta(&step.point)),
                    )
                });
                descents.push(FitDescent {
                    steps: steps.collect(),
                    pen: self.path_pen(index, number, DESCENT_WIDTH),
                    has_residuals: has_residuals && study.descents.len() == 1,
                });
            }
        }
        descents
    }

    /// What tells the held-out rows from the training ones.
    fn row_entries(&self, data: &Dataset) -> Vec<Entry> {
        if data.held_out.is_none() {
            return Vec::new();
        }
        let (palette, words) = (self.palette, &self.words);
        let kinds = match plane(data) {
            Plane::Agreement => vec![(words.held_out(), Marker::Negative, palette.muted)],
            _ if data.classes.is_some() => vec![(words.held_out(), Marker::Start, palette.muted)],
            _ => vec![
                (words.training(), Marker::Sample, palette.ink),
                (
                    words.held_out(),
                    Marker::Negative,
                    self.held_out_pen(1.0).color,
                ),
            ],
        };
        let entries = kinds.into_iter().map(|(name, marker, color)| {
            Entry::for_marker(Topic::Other(format!("{name} rows")), marker, color, name)
        });
        entries.collect()
    }

    /// The classes, the fits and the descents.
    fn legend(&self, indices: &[usize], data: &Dataset, fits: Vec<ShownFit>) -> Vec<Entry> {
        let plane = plane(data);
        let mut entries = Vec::new();
        if plane == Plane::Boundary {
            let names = self.words.class_names(data).into_iter().flatten();
            for (class, (name, marker)) in
                names.zip([Marker::Negative, Marker::Positive]).enumerate()
            {
                entries.push(Entry::for_marker(
                    Topic::Other(name.clone()),
                    marker,
                    self.palette.class(class),
                    name,
                ));
            }
        }
        entries.extend(self.row_entries(data));
        let is_only_entry =
            entries.is_empty() && fits.len() == 1 && self.study(indices[0]).descents.is_empty();
        for fit in fits {
            // An entry has one marker, so the points of a compared cost cannot share the star's.
            let has_star =
                matches!(fit.topic, Topic::Minimum(_)) && self.analysis.plan.shows_sweep();
            let is_apart = plane == Plane::Agreement && has_star && fit.marker != Marker::Minimum;
            if is_apart && is_only_entry {
                continue;
            }
            let topic = if is_apart {
                Topic::Series(fit.study)
            } else {
                fit.topic
            };
            // The star's own label has the numbers.
            let name = if is_apart {
                fit.names.last()
            } else {
                fit.names.first()
            }
            .cloned();
            entries.extend(
                name.map(|name| {
                    entry(plane, topic, fit.pen, fit.marker, name).shown_from(fit.from)
                }),
            );
        }
        for &index in indices {
            let study = self.study(index);
            for (number, descent) in study.descents.iter().enumerate() {
                let mut names = self
                    .words
                    .descent_entry(study, descent, indices.len() > 1)
                    .into_iter();
                // The fullest name tells where it ends, which no earlier frame may. A curve or map says that itself.
                let (name, from) = if study.drawn_cost.is_some() {
                    (names.next_back(), Moment::START)
                } else {
                    (names.next(), Moment::Iteration(descent.iterations))
                };
                let (topic, pen) = (
                    Topic::Path(index, number),
                    self.path_pen(index, number, DESCENT_WIDTH),
                );
                entries.extend(
                    name.map(|name| entry(plane, topic, pen, Marker::End, name).shown_from(from)),
                );
            }
        }
        entries
    }
}

pub(super) fn entry(plane: Plane, topic: Topic, pen: Pen, marker: Marker, name: String) -> Entry {
    match plane {
        Plane::Curve | Plane::Boundary => Entry::for_line(topic, pen, name),
        Plane::Agreement => Entry::for_marker(topic, marker, pen.color, name),
    }
}

pub(super) fn prediction(cost: &Cost, theta: Vec<f64>) -> Prediction {
    let cost = Arc::clone(cost);
    let classifies = cost.scoring().expect(NEEDS_MODEL).loss.classifies();
    let may_have_poles = cost.predictor().expect(NEEDS_MODEL).is_typed();
    let score = Arc::new(move |inputs: &[f64]| {
        cost.predictor().expect(NEEDS_MODEL).predict(&theta, inputs)
    });
    let same = Arc::clone(&score);
    if classifies {
        Prediction {
            output: Arc::new(move |inputs| sigmoid(score(inputs))),
            margin: same,
            may_have_poles,
        }
    } else {
        // A regression predicts the classes 0 and 1 themselves.
        Prediction {
            output: same,
            margin: Arc::new(move |inputs| score(inputs) - 0.5),
            may_have_poles,
        }
    }
}

pub fn plane(data: &Dataset) -> Plane {
    match data.inputs.len() {
        1 => Plane::Curve,
        2 if data.classes.is_some() => Plane::Boundary,
        _ => Plane::Agreement,
    }
}

fn scatter(data: &Dataset) -> Scatter {
    let (plane, rows) = (plane(data), drawn_rows(data));
    let (inputs, target) = (&data.inputs, &data.target);
    let points = rows.iter().map(|&row| match plane {
        Plane::Curve => [inputs[0][row], target[row]],
        Plane::Boundary => [inputs[0][row], inputs[1][row]],
        Plane::Agreement => [target[row]; 2],
    });
    let classes = rows.iter().map(|&row| target[row] as usize);
    Scatter {
        plane,
        points: points.collect(),
        errors: data
            .sigma
            .as_ref()
            .map(|sigma| rows.iter().map(|&row| sigma[row]).collect()),
        inputs: rows
            .iter()
            .map(|&row| inputs.iter().map(|column| column[row]).collect())
            .collect(),
        classes: data.classes.is_some().then(|| classes.collect()),
    }
}

/// Every row, or a sample with the extremes, which shape a fit most.
pub fn drawn_rows(data: &Dataset) -> Vec<usize> {
    let count = data.rows();
    if count <= MOST_ROWS {
        return (0..count).collect();
    }
    let columns = data.inputs.iter().take(2).chain([&data.target]);
    let mut rows = sample_with_extremes(count, MOST_ROWS, columns);
    rows.sort_unstable();
    rows.dedup();
    rows
}
