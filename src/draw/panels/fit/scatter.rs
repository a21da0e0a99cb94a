//! The data as a fit panel plots it, which depends on the number of features and on the target.

use std::sync::Arc;

use kurbo::{BezPath, Rect};

use crate::data::dataset::{Dataset, sample_with_extremes};
use crate::draw::chart::Chart;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{DASHED, Marker, Palette, Pen};
use crate::figure::wording::Wording;
use crate::math::grid::Pair;

/// More rows than this are thinned for drawing.
pub const MOST_ROWS: usize = 700;
/// More rows than this are a cloud.
const FEW_ROWS: usize = 60;
const CLOUD_OPACITY: f64 = 0.7;
/// A triangle or diamond looks as large as a disc when its corners are this much further out.
const CORNER_REACH: f64 = 1.45;
const RING_WIDTH: f64 = 1.1;

/// What the two axes show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// The one feature and the target, where a θ is a curve.
    Curve,
    /// Two features, where a θ is the boundary between two classes.
    Boundary,
    /// The target and its prediction, where a θ is a dot for each row.
    Agreement,
}

impl Plane {
    pub fn of(data: &Dataset) -> Self {
        match data.inputs.len() {
            1 => Self::Curve,
            2 if data.classes.is_some() => Self::Boundary,
            _ => Self::Agreement,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scatter {
    pub plane: Plane,
    pub data: Arc<Dataset>,
    /// The rows drawn.
    pub rows: Vec<usize>,
}

impl Scatter {
    pub fn of(data: &Arc<Dataset>) -> Self {
        Self {
            plane: Plane::of(data),
            rows: drawn_rows(data),
            data: Arc::clone(data),
        }
    }

    pub fn titles(&self, words: &Wording) -> [String; 2] {
        let data = &self.data;
        match self.plane {
            Plane::Curve => [words.feature_title(data, 0), words.target_title(data)],
            Plane::Boundary => [0, 1].map(|input| words.feature_title(data, input)),
            Plane::Agreement => [words.actual_title(data), words.predicted_title(data)],
        }
    }

    /// Where a row lies; under `Agreement`, where a perfect prediction would.
    pub fn datum(&self, row: usize) -> Pair {
        let inputs = &self.data.inputs;
        let target = self.data.target[row];
        match self.plane {
            Plane::Curve => [inputs[0][row], target],
            Plane::Boundary => [inputs[0][row], inputs[1][row]],
            Plane::Agreement => [target, target],
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Pair> {
        self.rows.iter().map(|&row| self.datum(row))
    }

    pub fn is_cloud(&self) -> bool {
        self.rows.len() > FEW_ROWS
    }

    /// Smaller for more rows, and in a small plot.
    pub fn dot_radius(&self, plot: Rect) -> f64 {
        let room_a_dot = plot.area() / self.rows.len() as f64;
        (0.5 * room_a_dot.powf(0.25)).clamp(1.4, 3.8)
    }

    pub fn draw(&self, layer: &mut Layer, chart: &Chart, palette: Palette) {
        if self.plane == Plane::Agreement {
            let diagonal = chart.x.extent.ends().map(|at| [at, at]);
            let pen = Pen {
                color: palette.muted,
                width: 1.0,
                dash: DASHED,
            };
            chart.line(layer, diagonal, pen);
        } else if self.data.classes.is_some() {
            self.draw_classes(layer, chart, palette);
        } else {
            let opacity = if self.is_cloud() { CLOUD_OPACITY } else { 1.0 };
            let color = palette.ink.with_opacity(opacity);
            chart.dots(layer, self.points(), self.dot_radius(chart.area), color);
        }
    }

    fn of_class(&self, class: f64) -> impl Iterator<Item = Pair> {
        let rows = self.rows.iter();
        rows.filter(move |&&row| self.data.target[row] == class)
            .map(|&row| self.datum(row))
    }

    /// Rings for class 0 and triangles for class 1.
    fn draw_classes(&self, layer: &mut Layer, chart: &Chart, palette: Palette) {
        let radius = self.dot_radius(chart.area) + 0.4;
        chart.dots(layer, self.of_class(0.0), radius, palette.class(0));
        chart.dots(
            layer,
            self.of_class(0.0),
            radius - RING_WIDTH,
            palette.paper,
        );
        draw_markers(
            layer,
            chart,
            Marker::Positive,
            self.of_class(1.0),
            radius,
            palette.class(1),
        );
    }
}

/// The points that are in view, each as large to the eye as a disc of `radius`.
pub fn draw_markers(
    layer: &mut Layer,
    chart: &Chart,
    marker: Marker,
    points: impl Iterator<Item = Pair>,
    radius: f64,
    color: Color,
) {
    if marker == Marker::Sample {
        return chart.dots(layer, points, radius, color);
    }
    let mut outlines = BezPath::new();
    for at in points.map(|point| chart.place(point)) {
        if chart.area.contains(at) {
            outlines.extend(marker.outline(at, CORNER_REACH * radius));
        }
    }
    layer.union(outlines, color);
}

/// Every row, or a sample with the extremes, which shape a fit most.
fn drawn_rows(data: &Dataset) -> Vec<usize> {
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
