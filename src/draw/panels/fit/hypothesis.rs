//! What one θ predicts, drawn over the data.

use kurbo::{BezPath, Point, Shape as _};

use super::scatter::{Plane, Scatter, draw_markers};
use crate::cost::Predictor;
use crate::cost::loss::sigmoid;
use crate::draw::chart::Chart;
use crate::draw::panels::curve::graph;
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Palette, Pen};
use crate::math::geometry::{clip_polygon, polygon, thinned};
use crate::math::grid::{Grid, Linspace, Pair};
use crate::math::marching_squares::march;
use crate::request::Interval;

/// Even samples of a curve, and the most that are added where it bends.
const CURVE_SAMPLES: usize = 241;
const MOST_REFINEMENTS: usize = 4000;
/// Samples along each side of the plane in which a boundary is sought.
const BOUNDARY_SAMPLES: usize = 101;
/// How strongly each side of a boundary is tinted.
const TINT: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Prediction<'a> {
    pub scatter: &'a Scatter,
    pub predictor: &'a dyn Predictor,
    pub theta: &'a [f64],
    /// What each row's prediction is drawn as, where there is no curve.
    pub marker: Marker,
}

impl Prediction<'_> {
    /// The predicted target, or the chance of class 1.
    fn output(&self, inputs: &[f64]) -> f64 {
        let score = self.predictor.predict(self.theta, inputs);
        if self.predictor.scoring().loss.classifies() {
            sigmoid(score)
        } else {
            score
        }
    }

    /// Where θ puts a row. A boundary moves none.
    pub fn prediction(&self, row: usize) -> Pair {
        let datum = self.scatter.datum(row);
        match self.scatter.plane {
            Plane::Boundary => datum,
            Plane::Curve | Plane::Agreement => {
                let columns = self.scatter.data.inputs.iter();
                let inputs: Vec<f64> = columns.map(|column| column[row]).collect();
                [datum[0], self.output(&inputs)]
            }
        }
    }

    pub fn predictions(&self) -> impl Iterator<Item = Pair> {
        self.scatter.rows.iter().map(|&row| self.prediction(row))
    }

    /// The curve of one feature, at even steps.
    pub fn samples(&self, interval: Interval) -> Vec<Pair> {
        let steps = CURVE_SAMPLES;
        let across = Linspace { interval, steps };
        across.values().map(|x| [x, self.output(&[x])]).collect()
    }

    /// Returns the lines drawn, on the canvas.
    pub fn draw(&self, layer: &mut Layer, chart: &Chart, pen: Pen) -> Vec<Vec<Point>> {
        match self.scatter.plane {
            Plane::Curve => {
                // A peak that fits a row may be narrower than the even steps.
                let mut samples = self.samples(chart.x.extent);
                samples.extend(self.predictions());
                let curve = graph::refined(chart, samples, |x| self.output(&[x]), MOST_REFINEMENTS);
                chart.line(layer, curve, pen)
            }
            Plane::Boundary => {
                let outlines = self.negative_region(chart).into_iter();
                outlines
                    .flat_map(|outline| chart.line(layer, outline, pen))
                    .collect()
            }
            Plane::Agreement => {
                let radius = self.scatter.dot_radius(chart.area);
                let color = pen.color.with_opacity(0.8);
                draw_markers(layer, chart, self.marker, self.predictions(), radius, color);
                Vec::new()
            }
        }
    }

    /// The outlines of where class 0 is predicted. They close outside the plot.
    fn negative_region(&self, chart: &Chart) -> Vec<Vec<Pair>> {
        let axes = [&chart.x, &chart.y].map(|axis| Linspace {
            interval: axis.extent,
            steps: BOUNDARY_SAMPLES,
        });
        let scores = Grid::tabulate(axes, |inputs| self.predictor.predict(self.theta, &inputs));
        // A regression predicts the classes 0 and 1 themselves, with no sigmoid.
        let evens = if self.predictor.scoring().loss.classifies() {
            0.0
        } else {
            0.5
        };
        march(&scores, &[evens]).concat()
    }

    /// Tints each side of a boundary by the class that is predicted there.
    pub fn tint_regions(&self, layer: &mut Layer, chart: &Chart, palette: Palette) {
        let mut negative = BezPath::new();
        for outline in self.negative_region(chart) {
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
    pub fn draw_residuals(
        &self,
        layer: &mut Layer,
        chart: &Chart,
        pen: Pen,
        shift: f64,
    ) -> Vec<Vec<Point>> {
        let shift = shift * chart.x.extent.span() / chart.area.width();
        let mut bars = Vec::new();
        for &row in &self.scatter.rows {
            let ends = [self.scatter.datum(row), self.prediction(row)];
            bars.extend(ends.map(|[x, y]| [x + shift, y]));
            bars.push([f64::NAN; 2]);
        }
        chart.line(layer, bars, pen)
    }
}
