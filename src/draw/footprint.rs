//! The room that a label takes.

use kurbo::{Affine, Point, Rect, Size};

use crate::math::geometry::overlap;

/// A rectangle that may be turned.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// Centred on the origin.
    local: Rect,
    to_local: Affine,
    bounds: Rect,
}

impl Footprint {
    pub fn turned(centre: Point, size: Size, angle: f64) -> Self {
        let local = Rect::from_center_size(Point::ZERO, size);
        let to_canvas = Affine::translate(centre.to_vec2()) * Affine::rotate(angle);
        Self {
            local,
            to_local: to_canvas.inverse(),
            bounds: to_canvas.transform_rect_bbox(local),
        }
    }

    /// A thin line.
    pub fn along([from, to]: [Point; 2]) -> Self {
        let size = Size::new(from.distance(to), 1.0);
        Self::turned(from.midpoint(to), size, (to - from).angle())
    }

    /// The upright box that holds it.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The part of a segment that lies on it, as shares of the segment.
    pub fn cut(&self, a: Point, b: Point) -> Option<(f64, f64)> {
        if self.bounds.overlaps(Rect::from_points(a, b)) {
            overlap(self.to_local * a, self.to_local * b, self.local)
        } else {
            None
        }
    }

    pub fn crosses(&self, line: &[Point]) -> bool {
        line.array_windows().any(|&[a, b]| self.cut(a, b).is_some())
    }

    /// Whether any of it lies inside a closed outline.
    pub fn touches(&self, outline: &[Point]) -> bool {
        encloses(outline, self.bounds.center()) || self.crosses(outline)
    }

    /// Two rectangles are apart just when one of their four axes separates them.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.bounds.overlaps(other.bounds)
            && self.meets_along_own_axes(other)
            && other.meets_along_own_axes(self)
    }

    fn meets_along_own_axes(&self, other: &Self) -> bool {
        let to_own = self.to_local * other.to_local.inverse();
        to_own.transform_rect_bbox(other.local).overlaps(self.local)
    }
}

impl From<Rect> for Footprint {
    fn from(rect: Rect) -> Self {
        let centre = rect.center().to_vec2();
        Self {
            local: rect - centre,
            to_local: Affine::translate(-centre),
            bounds: rect,
        }
    }
}

/// Whether a ray from `point` crosses a closed outline an odd number of times.
fn encloses(outline: &[Point], point: Point) -> bool {
    let mut is_inside = false;
    for &[a, b] in outline.array_windows() {
        if (a.y > point.y) != (b.y > point.y) {
            let crossing = a.lerp(b, (point.y - a.y) / (b.y - a.y));
            is_inside ^= crossing.x > point.x;
        }
    }
    is_inside
}

pub fn bounds_of(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
    let boxes = points.into_iter().map(|at| Rect::from_points(at, at));
    boxes.reduce(|all, next| all.union(next))
}
