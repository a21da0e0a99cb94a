//! `--curvature`: the matching parabolas on a curve, and the Hessian's axes on a map.

use super::Resolver;
use crate::analysis::{Quadratic, Site, Study};
use crate::figure::spec::{
    Dash, Entry, Label, LineItem, LineShape, Moment, PanelSpec, Pen, Priority, Topic,
};
use crate::math::grid::Pair;
use crate::request::{Color, Interval};

const PARABOLA_WIDTH: f64 = 1.3;
const PARABOLA_DASH: Dash = &[3.0, 2.6];
const DOTTED: Dash = &[0.1, 2.4];
const AXIS_WIDTH: f64 = 1.6;
/// Segments of a parabola, or of an axis, which bends on a logarithmic map.
const SEGMENTS: usize = 160;
/// A parabola reaches this share of the axis beyond its point, and beyond the next Newton step.
const PARABOLA_REACH: f64 = 0.25;
/// Parabolas of steps that are nearer than this share of the axis would lie on one another.
const STEP_SPACING: f64 = 0.03;
/// The half-length of an axis, as a share of the map: the most for one point, and the least that can be seen.
const LONGEST_AXIS: f64 = 0.36;
const SHORTEST_AXIS: f64 = 0.025;
/// With more points than this, their eigenvalues are left to the report.
const MOST_LABELLED: usize = 3;

impl<'a> Resolver<'a> {
    /// A hidden minimum's would show where it is.
    fn shown_quadratics(&self, index: usize) -> impl Iterator<Item = &'a Quadratic> + use<'a> {
        let (all, is_hidden) = (self.study(index).quadratics.iter(), self.look.hide_minimum);
        all.filter(move |quadratic| quadratic.site != Site::Minimum || !is_hidden)
    }

    /// The colour of a quadratic's point, and the moment at which that appears.
    fn site_style(&self, panel: &PanelSpec, index: usize, site: Site) -> (Color, Moment) {
        match site {
            Site::Mark(number) => (
                self.own_color(panel, index, self.mark_pen(number, 1.0).color),
                Moment::Marks(number + 1),
            ),
            Site::NewtonStep { path, step } => (
                self.path_pen(index, path, 1.0).color,
                Moment::Iteration(self.study(index).descents[path].steps[step].iteration),
            ),
            Site::Minimum => (
                self.own_color(panel, index, self.palette.ink),
                Moment::ALWAYS,
            ),
        }
    }

    /// The heights that Newton's steps aim at, where a curve's axis can reach them without dwarfing `curve`.
    pub(super) fn vertex_heights(&self, index: usize, curve: Interval) -> Vec<f64> {
        let (study, view) = (self.study(index), self.drawn_cost(index).view()[0]);
        let vertices = study
            .quadratics
            .iter()
            .filter_map(|it| newton_vertex(study, it));
        let in_reach = vertices.filter(|&[value, height]| {
            view.contains(value) && curve.padded(0.5, 0.5).contains(height) && !self.look.log
        });
        in_reach.map(|[_, height]| height).collect()
    }

    pub(super) fn parabolas(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let (study, span) = (self.study(index), panel.axes[0].span);
        let (mut lines, mut steps_drawn) = (Vec::new(), Vec::<(usize, f64)>::new());
        for quadratic in self.shown_quadratics(index) {
            let place = span.fraction(study.slice.point(&quadratic.at.theta)[0]);
            if !(0.0..=1.0).contains(&place) {
                continue;
            }
            if let Site::NewtonStep { path, .. } = quadratic.site {
                let is_crowded = steps_drawn.iter().any(|&(other_path, other)| {
                    other_path == path && (place - other).abs() < STEP_SPACING
                });
                if is_crowded || panel.path.is_some_and(|only| only != path) {
                    continue;
                }
                steps_drawn.push((path, place));
            }
            let (color, from) = self.site_style(panel, index, quadratic.site);
            let vertex = newton_vertex(study, quadratic);
            let target = vertex.map_or(place, |[value, _]| span.fraction(value));
            let reach = if quadratic.site == Site::Minimum {
                1.0
            } else {
                PARABOLA_REACH
            };
            let left = (place.min(target) - reach).max(0.0);
            let right = (place.max(target) + reach).min(1.0);
            let parabola = sampled(|share| {
                on_parabola(study, quadratic, span.at(left + share * (right - left)))
            });
            let pen = Pen {
                color,
                width: PARABOLA_WIDTH,
                dash: PARABOLA_DASH,
            };
            let mut line = LineItem::new(parabola, pen).shown_from(from);
            if lines.is_empty() && index == panel.series[0] {
                line.label = self.parabola_label(pen, from);
                // Among many, a leader could not show which line it means.
                line.label.prefers_key = study.quadratics.len() > MOST_LABELLED;
            }
            lines.push(line);
            if let Some(vertex @ [value, _]) = vertex {
                let on_curve = [value, study.heights.height(study.slice.value(&[value]))];
                let link = LineShape::Polylines(vec![vec![vertex, on_curve]]);
                lines.push(
                    LineItem::new(
                        link,
                        Pen {
                            dash: DOTTED,
                            ..pen
                        },
                    )
                    .shown_from(from),
                );
            }
        }
        lines
    }

    /// The first parabola is named for all of them.
    fn parabola_label(&self, pen: Pen, from: Moment) -> Label {
        let wordings = self.words.name_label(self.words.parabola());
        let entry = wordings.first().map(|name| {
            Entry::for_line(Topic::Other(name.clone()), pen, name.clone()).shown_from(from)
        });
        Label::new(wordings, pen.color, Priority::Line).or_key(entry)
    }

    /// The axes of an ellipse on which the quadratic term is constant, so the flatter direction is the longer.
    pub(super) fn hessian_axes(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let study = self.study(index);
        let (mut lines, count) = (Vec::new(), study.quadratics.len());
        let longest = LONGEST_AXIS / (count as f64).sqrt();
        for quadratic in self.shown_quadratics(index) {
            let point = study.slice.point(&quadratic.at.theta);
            if !panel.is_in_view([point[0], point[1], 0.0]) {
                continue;
            }
            let (color, from) = self.site_style(panel, index, quadratic.site);
            let spans = study.spans_at(&point);
            // The share of the map that a unit step along a vector covers.
            let share = |vector: &[f64]| (vector[0] / spans[0]).hypot(vector[1] / spans[1]);
            let curved = quadratic.axes.iter().filter(|axis| axis.0 != 0.0);
            let rises =
                curved.map(|(value, vector)| 0.5 * value.abs() * (longest / share(vector)).powi(2));
            let rise = rise_to_contour(study, quadratic, rises.fold(f64::INFINITY, f64::min));
            for (rank, (value, vector)) in quadratic.axes.iter().enumerate() {
                let reach = (2.0 * rise / value.abs()).sqrt() * share(vector);
                let length = reach.clamp(SHORTEST_AXIS, longest) / share(vector);
                let axis = sampled(|along| {
                    [0, 1].map(|axis| point[axis] + (2.0 * along - 1.0) * length * vector[axis])
                });
                let mut line = LineItem::new(axis, Pen::solid(color, AXIS_WIDTH)).shown_from(from);
                if count <= MOST_LABELLED {
                    // The ranks are those of the heights, which may be the cost upside down.
                    let rank = if study.heights.is_flipped {
                        1 - rank
                    } else {
                        rank
                    };
                    let wordings = self
                        .words
                        .eigenvalue_label(rank, study.heights.sign() * value + 0.0);
                    let is_alone = count == 1 && self.analysis.studies.len() == 1;
                    let entry = wordings.first().filter(|_| is_alone).map(|text| {
                        Entry::for_line(Topic::Other(text.clone()), line.pen, text.clone())
                            .shown_from(from)
                    });
                    line.label = Label::new(wordings, color, Priority::Note).or_key(entry);
                }
                lines.push(line);
            }
        }
        lines
    }
}

/// At a minimum the axes end on a contour, if one lies at least half as far out as `most` would.
fn rise_to_contour(study: &Study, quadratic: &Quadratic, most: f64) -> f64 {
    let rises = study
        .levels
        .iter()
        .map(|&height| study.heights.cost(height) - quadratic.at.cost);
    let fitting =
        rises.filter(|rise| quadratic.site == Site::Minimum && (most / 4.0..=most).contains(rise));
    fitting.reduce(f64::max).unwrap_or(most)
}

/// The line through `point` at shares from 0 to 1.
fn sampled(point: impl Fn(f64) -> Pair) -> LineShape {
    let shares = (0..=SEGMENTS).map(|step| step as f64 / SEGMENTS as f64);
    LineShape::Polylines(vec![shares.map(point).collect()])
}

fn on_parabola(study: &Study, quadratic: &Quadratic, value: f64) -> Pair {
    let step = value - quadratic.at.theta[study.slice.moving[0]];
    let rise = step * (quadratic.gradient[0] + 0.5 * quadratic.axes[0].0 * step);
    [value, study.heights.height(quadratic.at.cost + rise)]
}

/// The point of a Newton step's parabola at which the step lands: its vertex, at a rate of 1.
fn newton_vertex(study: &Study, quadratic: &Quadratic) -> Option<Pair> {
    let Site::NewtonStep { path, step } = quadratic.site else {
        return None;
    };
    let next = study.descents[path].steps.get(step + 1)?;
    Some(on_parabola(study, quadratic, next.point[0])).filter(|[_, height]| height.is_finite())
}
