//! What one θ predicts, drawn over the data.

use kurbo::{BezPath, Point, Shape as _};

use super::scatter::{dot_radius, draw_markers, draw_outlines};
use crate::draw::chart::Chart;
use crate::draw::graph;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Graph, Marker, Palette, Pen, Plane, Prediction, Scatter};
use crate::math::geometry::{clip_polygon, polygon, thinned};
use crate::math::grid::{Grid, Linspace, Pair};
use crate::math::marching_squares::march;
use crate::request::Interval;

/// Samples along each side of the plane in which a boundary is sought.
const BOUNDARY_SAMPLES: usize = 101;
/// A curve that rises and falls by more than this many heights of the plot is drawn this thin, or
/// its turns would run together.
const MOST_SWINGS: f64 = 16.0;
const WINDING_WIDTH: f64 = 0.9;
/// How strongly each side of a boundary is tinted.
const TINT: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub scatter: &'a Scatter,
    pub chart: &'a Chart,
    pub prediction: &'a Prediction,
}

impl Painter<'_> {
    /// Returns the lines drawn, on the canvas. Where there is no curve, each row's prediction is a `marker`.
    pub fn draw(&self, layer: &mut Layer, pen: Pen, marker: Marker) -> Vec<Vec<Point>> {
        let Self {
            scatter,
            chart,
            prediction,
        } = *self;
        match self.scatter.plane {
            Plane::Curve => {
                // A peak that fits a row may be narrower than the even steps.
                let mut samples = prediction.samples(chart.x.extent);
                samples.extend(prediction.at_rows(scatter));
                let mut curve = graph::refined(
                    chart,
                    samples,
                    |x| (prediction.output)(&[x]),
                    Graph::FORMULA_WORK,
                );
                if prediction.may_have_poles {
                    self.drop_outer_branches(&mut curve);
                }
                let width = if self.swings(&curve) > MOST_SWINGS {
                    pen.width.min(WINDING_WIDTH)
                } else {
                    pen.width
                };
                chart.line(layer, curve, Pen { width, ..pen })
            }
            Plane::Boundary => {
                let outlines = self.negative_region().into_iter();
                outlines
                    .flat_map(|outline| chart.line(layer, outline, pen))
                    .collect()
            }
            Plane::Agreement => {
                let radius = dot_radius(scatter, chart.area);
                let color = pen.color.with_opacity(0.8);
                draw_markers(
                    layer,
                    chart,
                    marker,
                    prediction.at_rows(scatter).into_iter(),
                    radius,
                    color,
                );
                Vec::new()
            }
        }
    }

    /// How far a curve rises and falls in view, in heights of the plot.
    fn swings(&self, curve: &[Pair]) -> f64 {
        let share = |point: &Pair| self.chart.y.fraction(point[1]).clamp(0.0, 1.0);
        let rises = curve
            .array_windows()
            .map(|[a, b]| (share(b) - share(a)).abs());
        rises.filter(|rise| !rise.is_nan()).sum()
    }

    /// Beyond the outermost rows, a curve ends where it breaks or leaves the plot.
    fn drop_outer_branches(&self, curve: &mut Vec<Pair>) {
        let rows = Interval::around(self.scatter.points.iter().map(|point| point[0]));
        let is_in_view = |point: Pair| self.chart.y.contains(point[1]);
        let ends = |inner: Pair, outer: Pair| {
            outer[0].is_nan() || (is_in_view(inner) && !is_in_view(outer))
        };
        let last = curve
            .iter()
            .rposition(|point| point[0] <= rows.to())
            .unwrap_or(0);
        if let Some(end) = (last + 1..curve.len()).find(|&at| ends(curve[at - 1], curve[at])) {
            curve.truncate(end + 1);
        }
        let first = curve
            .iter()
            .position(|point| point[0] >= rows.from())
            .unwrap_or(0);
        if let Some(start) = (0..first).rfind(|&at| ends(curve[at + 1], curve[at])) {
            curve.drain(..start);
        }
    }

    /// Where there is no curve, a ring at the prediction of each held-out row. Returns their places.
    pub fn draw_held_out(
        &self,
        layer: &mut Layer,
        rows: Option<&Scatter>,
        color: Color,
    ) -> Vec<Point> {
        let Some(rows) = rows.filter(|rows| rows.plane == Plane::Agreement) else {
            return Vec::new();
        };
        let predicted = self.prediction.at_rows(rows).into_iter();
        let mut places: Vec<Point> = predicted.map(|at| self.chart.place(at)).collect();
        places.retain(|&at| self.chart.area.contains(at));
        let radius = dot_radius(self.scatter, self.chart.area);
        draw_outlines(
            layer,
            places.iter().copied(),
            Marker::Negative,
            radius,
            color,
        );
        places
    }

    /// The outlines of where class 0 is predicted. They close outside the plot.
    fn negative_region(&self) -> Vec<Vec<Pair>> {
        let axes = [&self.chart.x, &self.chart.y].map(|axis| Linspace {
            interval: axis.extent,
            steps: BOUNDARY_SAMPLES,
        });
        let margins = Grid::tabulate(axes, |inputs| (self.prediction.margin)(&inputs));
        march(&margins, &[0.0]).concat()
    }

    /// Tints each side of a boundary by the class that is predicted there.
    pub fn tint_regions(&self, layer: &mut Layer, palette: Palette) {
        let chart = self.chart;
        let mut negative = BezPath::new();
        for outline in self.negative_region() {
            let corners: Vec<Point> = outline.into_iter().map(|at| chart.place(at)).collect();
            negative.extend(polygon(&thinned(&clip_polygon(&corners, chart.area))));
        }
        let mut positive = chart.area.to_path(0.1);
        positive.extend(negative.iter());
        layer.path(positive, Some(palette.best.with_opacity(TINT)), None);
        // In print, bare paper tells this side from the other.
        if !palette.is_print() {
            layer.path(negative, Some(palette.class(0).with_opacity(TINT)), None);
        }
    }

    /// A bar from each row to its prediction, `shift` units to the right so that several θ can be told apart.
    pub fn draw_residuals(&self, layer: &mut Layer, pen: Pen, shift: f64) -> Vec<Vec<Point>> {
        let Self {
            scatter,
            chart,
            prediction,
        } = *self;
        let shift = shift * chart.x.extent.span() / chart.area.width();
        let mut bars = Vec::new();
        for (&datum, predicted) in scatter.points.iter().zip(prediction.at_rows(scatter)) {
            bars.extend([datum, predicted].map(|[x, y]| [x + shift, y]));
            bars.push([f64::NAN; 2]);
        }
        chart.line(layer, bars, pen)
    }
}
