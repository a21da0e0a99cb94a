//! The panels along an axis of the degree or λ: both costs, the coefficients, and the fits.

use std::sync::Arc;

use ndarray::Array2;

use super::cost_axis::cost_span;
use super::fit::prediction;
use super::{Resolver, empty_panel};
use crate::analysis::{PanelGroup, ScoredFit, ValidationCurve};
use crate::figure::spec::{
    AxisSpec, Content, DASHED, EndName, EndNames, Entry, FitItem, Graph, Heading, Label, LineItem,
    LineShape, Marker, Moment, PanelSpec, Pen, Plane, PointItem, Priority, SampleDots, Scaling,
    Span, Topic, WalkFrame,
};
use crate::math::grid::{Grid, Linspace, Pair};
use crate::request::{Interval, Panel, Samples};

const WIDTH: f64 = 2.2;
const COEFFICIENT_WIDTH: f64 = 1.8;
const GREY_WIDTH: f64 = 1.0;
const MARGIN: f64 = 0.03;
const HEIGHT_MARGINS: (f64, f64) = (0.05, 0.05);
/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 8.0;
/// A held-out cost that explodes leaves through the top, at this multiple of the costs that must be seen.
const HEADROOM: f64 = 2.5;
/// Even samples of a line, among which its name finds a place.
const SAMPLES: usize = 241;
/// The palette has this many colours for lines. Smaller coefficients are grey.
const COLORED: usize = 7;
/// Up to this many coefficients, the grey ones are named too.
const MOST_NAMED: usize = 14;

impl Resolver<'_> {
    pub(super) fn validation_panel(
        &self,
        group: &PanelGroup,
        curve: &ValidationCurve,
    ) -> PanelSpec {
        let mut panel = match group.panel {
            Panel::Fit => self.validation_fit(group, curve),
            Panel::Coefficients => self.coefficients(group, curve),
            _ => self.validation_costs(group, curve),
        };
        let mut kinds = self.analysis.plan.panels.iter();
        let first_with_axis = kinds.find(|&&kind| kind != Panel::Fit);
        if group.panel == *first_with_axis.unwrap_or(&Panel::Fit) {
            let notes = self
                .words
                .validation_notes(self.study(0), curve, group.panel);
            panel.heading.notes.splice(0..0, notes);
            for (frame, fit) in panel.walk.iter_mut().zip(&curve.fits) {
                frame.caption = self.words.name_label(self.fit_name(curve, fit)).pop();
            }
        }
        panel
    }

    fn fit_name(&self, curve: &ValidationCurve, fit: &ScoredFit) -> String {
        self.words.complexity_value(curve.complexity, fit.value)
    }

    fn shown_choice<'c>(&self, curve: &'c ValidationCurve) -> Option<&'c ScoredFit> {
        curve.chosen().filter(|_| !self.look.hide_minimum)
    }

    /// A panel with the degree or λ across, and a cursor in each frame.
    fn panel_along(
        &self,
        group: &PanelGroup,
        curve: &ValidationCurve,
        title: String,
        up: AxisSpec,
    ) -> PanelSpec {
        let values = curve.fits.iter().map(|fit| fit.value);
        let range = Interval::around(values.clone());
        let span = if curve.complexity.is_degree() {
            Span::new(range.padded(MARGIN, MARGIN), Scaling::Counting)
        } else {
            Span::new(
                range.exponents().padded(MARGIN, MARGIN),
                Scaling::Logarithmic,
            )
        };
        let across = AxisSpec {
            span,
            titles: vec![self.words.complexity_title(curve.complexity)],
        };
        let heading = Heading {
            title: Some(title),
            notes: Vec::new(),
        };
        let frames = values.map(|value| WalkFrame {
            cursor: Some(value),
            ..WalkFrame::default()
        });
        PanelSpec {
            walk: frames.collect(),
            ..empty_panel(group, heading, vec![across, up], Content::Curve)
        }
    }

    fn validation_costs(&self, group: &PanelGroup, curve: &ValidationCurve) -> PanelSpec {
        let words = &self.words;
        let title = match curve.has_held_out() {
            true => words.validation_title(),
            false => words.training_title(),
        };
        let up = AxisSpec {
            span: self.validation_span(curve),
            titles: vec![words.cost_letter()],
        };
        let mut panel = self.panel_along(group, curve, title, up);

        let fits = curve.fits.iter();
        let training: Vec<Pair> = fits.clone().map(|it| [it.value, it.training]).collect();
        let held_out = fits.filter_map(|it| Some([it.value, it.held_out?]));
        let lines = [
            (training, words.training(), self.palette.cost(0, WIDTH)),
            (
                held_out.collect(),
                words.held_out(),
                self.held_out_pen(WIDTH),
            ),
        ];
        for (points, name, pen) in lines.into_iter().filter(|line| !line.0.is_empty()) {
            for (frame, &at) in panel.walk.iter_mut().zip(&points) {
                frame.dots.push((at, pen.color));
            }
            let dots = self.dots_at(curve, &points);
            let mut line = LineItem::new(polyline(&panel, points, dots), pen);
            if curve.has_held_out() {
                line.label = Label::new(words.name_label(name), pen, Priority::Line).vital(true);
            }
            panel.items.lines.push(line);
        }
        if let Some(fit) = self.shown_choice(curve)
            && let Some(cost) = fit.held_out
        {
            let wordings = words.held_out_low(self.fit_name(curve, fit), cost);
            let star = self.held_out_star([fit.value, cost], wordings, Moment::Finished);
            let guide = LineShape::Guide {
                at: star.at,
                reaches_cost_axis: false,
            };
            let guide = LineItem::new(guide, self.choice_pen()).shown_from(Moment::Finished);
            panel.items.lines.push(guide);
            panel.items.points.push(star);
        }
        panel
    }

    pub(super) fn held_out_pen(&self, width: f64) -> Pen {
        self.palette.cost(1, width)
    }

    pub(super) fn held_out_star(
        &self,
        [across, up]: Pair,
        wordings: Vec<String>,
        from: Moment,
    ) -> PointItem {
        let star = self.palette.star;
        let entry = wordings.first().map(|text| {
            Entry::for_marker(
                Topic::Other(text.clone()),
                Marker::Minimum,
                star,
                text.clone(),
            )
            .shown_from(from)
        });
        let label = Label::new(wordings, self.palette.ink, Priority::Minimum);
        PointItem {
            from,
            label: label.vital(true).or_key(entry),
            ..PointItem::new([across, up, 0.0], Marker::Minimum, star)
        }
    }

    fn choice_pen(&self) -> Pen {
        Pen {
            color: self.palette.best,
            width: 1.1,
            dash: DASHED,
        }
    }

    fn validation_span(&self, curve: &ValidationCurve) -> Span {
        let mut costs: Vec<f64> = curve.fits.iter().map(|fit| fit.training).collect();
        costs.extend(curve.chosen().and_then(|fit| fit.held_out));
        costs.extend(curve.fits[curve.simplest_first()[0]].held_out);
        let ceiling = match self.look.log {
            true => f64::INFINITY,
            false => HEADROOM * costs.iter().copied().fold(0.0, f64::max),
        };
        let held_out = curve.fits.iter().filter_map(|fit| fit.held_out);
        costs.extend(
            held_out
                .filter(|cost| !cost.is_nan())
                .map(|cost| cost.min(ceiling)),
        );
        cost_span(self.look, &costs, DECADES, HEIGHT_MARGINS)
    }

    /// Only whole degrees exist, so each has its dot. λ is continuous, and has them only on request.
    fn dots_at(&self, curve: &ValidationCurve, points: &[Pair]) -> Option<SampleDots> {
        let is_dotted = match self.look.samples {
            Samples::Auto => curve.complexity.is_degree(),
            samples => samples == Samples::On,
        };
        let values: Vec<f64> = points.iter().map(|point| point[0]).collect();
        let axis = Linspace {
            interval: Interval::around(values.iter().copied()),
            steps: values.len(),
        };
        let costs = Array2::from_shape_fn((1, points.len()), |(_, index)| points[index][1]);
        is_dotted.then(|| SampleDots {
            grid: Arc::new(Grid::new(vec![axis], vec![values], costs)),
            only_if_apart: false,
        })
    }

    fn coefficients(&self, group: &PanelGroup, curve: &ValidationCurve) -> PanelSpec {
        let words = &self.words;
        let fullest = &curve.fits[curve.fits.len() - 1].cost;
        let intercept = fullest.predictor().and_then(|it| it.intercept());
        let mut slopes: Vec<(usize, Vec<Pair>)> = Vec::new();
        for index in (0..self.analysis.parameters.count()).filter(|&it| Some(it) != intercept) {
            let points = curve
                .fits
                .iter()
                .map(|it| [it.value, it.coefficient(index)]);
            slopes.push((index, points.collect()));
        }
        let size = |points: &[Pair]| points.iter().map(|it| it[1].abs()).fold(0.0, f64::max);
        slopes.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)));

        let heights = slopes.iter().flat_map(|(_, points)| points);
        let extent = Interval::around(heights.map(|point| point[1]).chain([0.0]));
        let up = AxisSpec {
            span: Span::linear(extent.padded(HEIGHT_MARGINS.0, HEIGHT_MARGINS.1)),
            titles: vec![words.coefficient()],
        };
        let mut panel = self.panel_along(group, curve, words.coefficients_title(), up);

        // The lines are furthest apart where the model is most flexible.
        let mut order = curve.simplest_first().into_iter();
        let end = order.rfind(|&index| curve.fits[index].is_attained());
        let grey = Pen::solid(self.palette.muted.with_opacity(0.6), GREY_WIDTH);
        let named = if slopes.len() <= MOST_NAMED {
            MOST_NAMED
        } else {
            COLORED
        };
        let mut names = Vec::new();
        let mut lines = Vec::new();
        for (rank, (index, points)) in slopes.into_iter().enumerate() {
            let mut pen = grey;
            if rank < COLORED {
                pen = self.palette.cost(rank, COEFFICIENT_WIDTH);
                for (frame, &at) in panel.walk.iter_mut().zip(&points) {
                    frame.dots.push((at, pen.color));
                }
            }
            if let Some(end) = end.filter(|_| rank < named) {
                let text = words
                    .name_label(words.coefficient_name(fullest, index))
                    .pop();
                names.extend(text.map(|text| EndName {
                    at: points[end],
                    text,
                    has_own_color: rank < COLORED,
                    pen: if rank < COLORED {
                        pen
                    } else {
                        Pen::solid(self.palette.muted, GREY_WIDTH)
                    },
                }));
            }
            lines.push(LineItem::new(LineShape::Polylines(vec![points]), pen));
        }
        // The largest are painted last.
        lines.reverse();
        let zero = [0, curve.fits.len() - 1].map(|index| [curve.fits[index].value, 0.0]);
        let zero_pen = Pen::solid(self.palette.muted, 0.8);
        lines.insert(0, LineItem::new(LineShape::Rule(zero), zero_pen));
        if let Some(fit) = self.shown_choice(curve) {
            let guide = LineShape::Guide {
                at: [fit.value, panel.axes[1].span.at(1.0), 0.0],
                reaches_cost_axis: false,
            };
            let pen = self.choice_pen();
            lines.push(LineItem::new(guide, pen).shown_from(Moment::Finished));
            if !self.analysis.plan.shows(Panel::Curve) {
                let cost = fit.held_out.unwrap_or(f64::NAN);
                let text = words
                    .held_out_low(self.fit_name(curve, fit), cost)
                    .into_iter()
                    .next();
                panel.items.key.extend(text.map(|text| {
                    Entry::for_line(Topic::Minimum(0), pen, text).shown_from(Moment::Finished)
                }));
            }
        }
        panel.items.lines = lines;
        panel.content = Content::Coefficients(EndNames {
            names,
            is_on_left: !curve.complexity.is_degree(),
        });
        panel
    }

    /// The chosen fit. Where none is shown, those at the ends and the middle of the axis.
    fn validation_fit(&self, group: &PanelGroup, curve: &ValidationCurve) -> PanelSpec {
        let mut panel = self.fit(group);
        let about_one_fit = self.words.fit_notes(&[self.study(0)]);
        panel
            .heading
            .notes
            .retain(|note| !about_one_fit.contains(note));
        let Content::Fit(spec) = &mut panel.content else {
            return panel;
        };
        let best_pen = Pen::solid(self.palette.best, WIDTH);
        let mut shown = Vec::from_iter(self.shown_choice(curve).map(|fit| (fit, best_pen)));
        let is_chosen = !shown.is_empty();
        if !is_chosen {
            let fits: Vec<&ScoredFit> = curve.fits.iter().filter(|it| it.is_attained()).collect();
            let mut places = vec![0, fits.len() / 2, fits.len() - 1];
            places.dedup();
            // Green and blue stand for the training and the held-out rows.
            let pen = |rank: usize| self.palette.cost(rank + 2, COEFFICIENT_WIDTH);
            let places = places.into_iter().enumerate();
            shown.extend(places.map(|(rank, place)| (fits[place], pen(rank))));
        }
        spec.fits.clear();
        spec.legend
            .retain(|entry| !matches!(entry.topic, Topic::Minimum(_) | Topic::Series(_)));
        for (rank, (fit, pen)) in shown.into_iter().enumerate() {
            spec.fits.push(FitItem {
                prediction: prediction(&fit.cost, fit.theta.clone()),
                pen,
                marker: Marker::Sample,
                from: Moment::Finished,
                residual_offset: None,
                tints_classes: false,
            });
            let name = self.fit_name(curve, fit);
            let name = match is_chosen && !self.words.shows_values() {
                true => self.words.best_fit(),
                false => name,
            };
            let entry = self.words.name_label(name).pop().map(|name| {
                super::fit::entry(
                    spec.scatter.plane,
                    Topic::Mark(0, rank),
                    pen,
                    Marker::Sample,
                    name,
                )
            });
            spec.legend
                .extend(entry.map(|it| it.shown_from(Moment::Finished)));
        }
        if curve.complexity.is_degree() && spec.scatter.plane == Plane::Curve {
            panel.heading.title = Some(self.words.polynomial_title());
        }
        let frames = curve.fits.iter().map(|fit| WalkFrame {
            fit: fit
                .is_attained()
                .then(|| (prediction(&fit.cost, fit.theta.clone()), best_pen)),
            ..WalkFrame::default()
        });
        panel.walk = frames.collect();
        panel
    }
}

/// Straight pieces on the page between `points`, which run from left to right.
fn polyline(panel: &PanelSpec, points: Vec<Pair>, dots: Option<SampleDots>) -> LineShape {
    let [across, up] = [0, 1].map(|axis| panel.axes[axis].span);
    let corners: Vec<Pair> = points
        .iter()
        .map(|&[x, y]| [across.fraction(x), up.fraction(y)])
        .collect();
    let [first, last] = [corners[0][0], corners[corners.len() - 1][0]];
    let function = move |value: f64| {
        let place = across.fraction(value);
        let next = corners.partition_point(|corner| corner[0] < place);
        let next = next.clamp(1, corners.len() - 1);
        let [from, to] = [corners[next - 1], corners[next]];
        up.at(from[1] + (to[1] - from[1]) * (place - from[0]) / (to[0] - from[0]))
    };
    let inside = (0..SAMPLES).map(|index| (index as f64 + 0.5) / SAMPLES as f64);
    let values = inside.map(|share| across.at(first + (last - first) * share));
    LineShape::Graph(Graph {
        samples: values.map(|value| [value, function(value)]).collect(),
        exact: points,
        function: Arc::new(function),
        work: Graph::FORMULA_WORK,
        dots,
    })
}
