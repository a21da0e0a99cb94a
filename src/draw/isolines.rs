//! Places the outlines of contours on the canvas.

use kurbo::{BezPath, Point, Rect};

use crate::draw::scene::{Color, Layer};
use crate::figure::spec::HeightField;
use crate::math::geometry::{clip_line, clip_polygon, polygon, thinned};

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// Paints each band over the one outside it, so that no seam can show between them.
pub fn fill_bands(
    layer: &mut Layer,
    field: &HeightField,
    color: impl Fn(usize) -> Color,
    place: impl Fn(Point) -> Point,
) {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
    let square = corners.map(|corner| place(corner.into()));
    layer.path(polygon(&square), Some(color(field.contours.len())), None);
    for (level, contour) in field.contours.iter().enumerate().rev() {
        layer.path(region(&contour.outlines, &place), Some(color(level)), None);
    }
}

/// What lies within `outlines` and within the view.
pub fn region(outlines: &[Vec<Point>], place: impl Fn(Point) -> Point) -> BezPath {
    polygons(outlines, place)
        .iter()
        .flat_map(|corners| polygon(corners))
        .collect()
}

/// The same, as lists of corners.
pub fn polygons(outlines: &[Vec<Point>], place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
    let clipped = outlines.iter().map(|outline| clip_polygon(outline, UNIT));
    clipped.map(|corners| placed(corners, &place)).collect()
}

/// The pieces of `outlines` that are in view.
pub fn lines(outlines: &[Vec<Point>], place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
    let pieces = outlines.iter().flat_map(|outline| clip_line(outline, UNIT));
    pieces.map(|piece| placed(piece, &place)).collect()
}

fn placed(shares: Vec<Point>, place: impl Fn(Point) -> Point) -> Vec<Point> {
    let points: Vec<Point> = shares.into_iter().map(place).collect();
    thinned(&points)
}
