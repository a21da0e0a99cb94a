//! Paints the rows of a fit panel.

use kurbo::{BezPath, Point, Rect, Vec2};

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
const OUTLINE_WIDTH: f64 = 0.9;
/// The corners of a square that holds a class's marker are this much further out.
const SQUARE_REACH: f64 = 2.1;

pub fn is_cloud(scatter: &Scatter) -> bool {
    scatter.points.len() > FEW_ROWS
}

/// Smaller for more rows, and in a small plot.
pub fn dot_radius(scatter: &Scatter, plot: Rect) -> f64 {
    let room_a_dot = plot.area() / scatter.points.len() as f64;
    // A large dot would hide a short error bar.
    let largest = if scatter.errors.is_some() { 2.4 } else { 3.8 };
    (0.5 * room_a_dot.powf(0.25)).clamp(1.4, largest)
}

pub fn draw(layer: &mut Layer, scatter: &Scatter, chart: &Chart, palette: Palette) {
    let radius = dot_radius(scatter, chart.area);
    draw_error_bars(layer, scatter, chart, palette);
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
    } else if scatter.classes.is_some() {
        draw_classes(layer, scatter, chart, radius, palette);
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

/// Rings, or for classes their own markers in squares. Where a fit moves the rows, it draws them itself.
pub fn draw_held_out(
    layer: &mut Layer,
    rows: &Scatter,
    chart: &Chart,
    radius: f64,
    palette: Palette,
) {
    if rows.plane == Plane::Agreement {
        return;
    }
    draw_error_bars(layer, rows, chart, palette);
    let places = rows.points.iter().map(|&point| chart.place(point));
    if rows.classes.is_some() {
        draw_classes(layer, rows, chart, radius, palette);
        draw_outlines(
            layer,
            places,
            Marker::Start,
            SQUARE_REACH * (radius + 0.4),
            palette.muted,
        );
    } else {
        draw_outlines(
            layer,
            places,
            Marker::Negative,
            radius,
            palette.cost(1, 1.0).color,
        );
    }
}

pub fn draw_outlines(
    layer: &mut Layer,
    places: impl Iterator<Item = Point>,
    marker: Marker,
    radius: f64,
    color: Color,
) {
    let outlines = places.flat_map(|at| marker.outline(at, radius));
    layer.path(
        outlines.collect(),
        None,
        Some(Pen::solid(color, OUTLINE_WIDTH)),
    );
}

/// Rings for class 0 and triangles for class 1.
fn draw_classes(
    layer: &mut Layer,
    scatter: &Scatter,
    chart: &Chart,
    radius: f64,
    palette: Palette,
) {
    let of_class = |class| {
        let rows = scatter.points.iter().zip(scatter.classes.iter().flatten());
        rows.filter(move |(_, own)| **own == class)
            .map(|(&point, _)| point)
    };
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
}

/// Among a cloud of rows they are faint, and have no caps.
fn draw_error_bars(layer: &mut Layer, scatter: &Scatter, chart: &Chart, palette: Palette) {
    let pen = match is_cloud(scatter) {
        true => Pen::solid(palette.ink.with_opacity(0.3), 0.6),
        false => Pen::solid(palette.ink, 1.0),
    };
    let cap = Vec2::new(dot_radius(scatter, chart.area), 0.0);
    for bar in scatter.error_bars() {
        chart.line(layer, bar, pen);
        for end in bar.map(|end| chart.place(end)) {
            if !is_cloud(scatter) && chart.area.contains(end) {
                layer.line(&[end - cap, end + cap], pen);
            }
        }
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
