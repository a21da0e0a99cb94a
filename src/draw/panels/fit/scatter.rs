//! Paints the rows of a fit panel.

use kurbo::{BezPath, Rect};

use crate::draw::chart::Chart;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{DASHED, Marker, Palette, Pen, Plane, Scatter};
use crate::math::grid::Pair;

/// More rows than this are a cloud.
const FEW_ROWS: usize = 60;
const CLOUD_OPACITY: f64 = 0.7;
/// A triangle or diamond looks as large as a disc when its corners are this much further out.
const CORNER_REACH: f64 = 1.45;
const RING_WIDTH: f64 = 1.1;

pub fn is_cloud(scatter: &Scatter) -> bool {
    scatter.points.len() > FEW_ROWS
}

/// Smaller for more rows, and in a small plot.
pub fn dot_radius(scatter: &Scatter, plot: Rect) -> f64 {
    let room_a_dot = plot.area() / scatter.points.len() as f64;
    (0.5 * room_a_dot.powf(0.25)).clamp(1.4, 3.8)
}

pub fn draw(layer: &mut Layer, scatter: &Scatter, chart: &Chart, palette: Palette) {
    let radius = dot_radius(scatter, chart.area);
    if scatter.plane == Plane::Agreement {
        let diagonal = chart.x.extent.ends().map(|at| [at, at]);
        chart.line(
            layer,
            diagonal,
            Pen {
                color: palette.muted,
                width: 1.0,
                dash: DASHED,
            },
        );
    } else if let Some(classes) = &scatter.classes {
        let of_class = |class| {
            let rows = scatter.points.iter().zip(classes);
            rows.filter(move |(_, own)| **own == class)
                .map(|(&point, _)| point)
        };
        // Rings for class 0 and triangles for class 1.
        let radius = radius + 0.4;
        chart.dots(layer, of_class(0), radius, palette.class(0));
        chart.dots(layer, of_class(0), radius - RING_WIDTH, palette.paper);
        draw_markers(
            layer,
            chart,
            Marker::Positive,
            of_class(1),
            radius,
            palette.class(1),
        );
    } else {
        let opacity = if is_cloud(scatter) {
            CLOUD_OPACITY
        } else {
            1.0
        };
        chart.dots(
            layer,
            scatter.points.iter().copied(),
            radius,
            palette.ink.with_opacity(opacity),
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
