//! Clipping and thinning, done before a shape is recorded so that no format needs a clip path.

use kurbo::{BezPath, PathEl, Point, Rect};

/// Thinning moves no line by more than this: a tenth of a pixel at the default size.
const TOLERANCE: f64 = 0.04;

/// The part of a segment inside `area`, as shares of its length (Liang and Barsky).
pub fn overlap(a: Point, b: Point, area: Rect) -> Option<(f64, f64)> {
    let mut enter: f64 = 0.0;
    let mut leave: f64 = 1.0;
    for (start, step, low, high) in [
        (a.x, b.x - a.x, area.x0, area.x1),
        (a.y, b.y - a.y, area.y0, area.y1),
    ] {
        if step != 0.0 {
            let first = (low - start) / step;
            let second = (high - start) / step;
            enter = enter.max(first.min(second));
            leave = leave.min(first.max(second));
        } else if start < low || start > high {
            return None;
        }
    }
    (enter <= leave).then_some((enter, leave))
}

/// The pieces of a line inside `area`. A point that is not finite leaves a gap.
pub fn clip_line(points: &[Point], area: Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for &[a, b] in points.array_windows() {
        let part = if a.is_finite() && b.is_finite() {
            overlap(a, b, area)
        } else {
            None
        };
        let Some((enter, leave)) = part else {
            joined = false;
            continue;
        };
        let end = clamped(if leave < 1.0 { a.lerp(b, leave) } else { b }, area);
        match pieces.last_mut() {
            Some(piece) if joined => piece.push(end),
            _ => pieces.push(vec![clamped(a.lerp(b, enter), area), end]),
        }
        joined = leave >= 1.0;
    }
    pieces
}

/// Rounding can leave a crossing just outside.
fn clamped(point: Point, area: Rect) -> Point {
    Point::new(
        point.x.clamp(area.x0, area.x1),
        point.y.clamp(area.y0, area.y1),
    )
}

/// The part of a polygon on which `depth` is not negative (Sutherland and Hodgman).
pub fn clip_polygon_by<P: Copy>(
    corners: &[P],
    depth: impl Fn(P) -> f64,
    between: impl Fn(P, P, f64) -> P,
) -> Vec<P> {
    let mut kept = Vec::with_capacity(corners.len() + 2);
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (at_a, at_b) = (depth(a), depth(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if (at_a >= 0.0) != (at_b >= 0.0) {
            kept.push(between(a, b, at_a / (at_a - at_b)));
        }
    }
    kept
}

pub fn clip_polygon(corners: &[Point], area: Rect) -> Vec<Point> {
    let sides: [&dyn Fn(Point) -> f64; 4] = [
        &|p| p.x - area.x0,
        &|p| area.x1 - p.x,
        &|p| p.y - area.y0,
        &|p| area.y1 - p.y,
    ];
    sides.iter().fold(corners.to_vec(), |corners, side| {
        clip_polygon_by(&corners, side, Point::lerp)
    })
}

/// Drops the points that a line does not need (Douglas and Peucker).
pub fn thinned(points: &[Point]) -> Vec<Point> {
    let Some(&first) = points.first() else {
        return Vec::new();
    };
    let mut kept = Vec::with_capacity(points.len() + 1);
    kept.push(first);
    let mut start = 0;
    let mut ends = Vec::with_capacity(points.len());
    ends.push(points.len() - 1);
    while let Some(&end) = ends.last() {
        if let Some(furthest) = furthest_from_chord(&points[start..=end]) {
            ends.push(start + furthest);
        } else {
            kept.push(points[end]);
            start = end;
            ends.pop();
        }
    }
    kept
}

/// The point furthest from the segment between the first and last, if it is beyond the tolerance.
fn furthest_from_chord(points: &[Point]) -> Option<usize> {
    let last = points.len() - 1;
    let chord = points[last] - points[0];
    let inverse = chord.hypot2().max(f64::MIN_POSITIVE).recip();
    let mut furthest = None;
    let mut most = TOLERANCE * TOLERANCE;
    for (index, &point) in points.iter().enumerate().take(last).skip(1) {
        let offset = point - points[0];
        let along = (offset.dot(chord) * inverse).clamp(0.0, 1.0);
        let squared_distance = (offset - chord * along).hypot2();
        if squared_distance > most {
            most = squared_distance;
            furthest = Some(index);
        }
    }
    furthest
}

pub fn polyline(points: &[Point]) -> BezPath {
    let start = points.iter().take(1).copied().map(PathEl::MoveTo);
    let rest = points.iter().skip(1).copied().map(PathEl::LineTo);
    start.chain(rest).collect()
}

pub fn polygon(corners: &[Point]) -> BezPath {
    let mut path = polyline(corners);
    if !corners.is_empty() {
        path.close_path();
    }
    path
}

pub fn length(line: &[Point]) -> f64 {
    line.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// The point at `share` of a line's length.
pub fn point_along(line: &[Point], share: f64) -> Point {
    let mut remaining = share * length(line);
    for &[from, to] in line.array_windows() {
        let step = from.distance(to);
        if remaining < step {
            return from.lerp(to, remaining / step);
        }
        remaining -= step;
    }
    line[line.len() - 1]
}

#[cfg(test)]
mod tests {
    use kurbo::Shape;

    use super::*;

    const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

    #[test]
    fn a_line_that_leaves_and_returns_is_cut_and_not_flattened() {
        let points = [(0.0, 0.5), (0.5, 1.5), (1.0, 0.5)].map(Point::from);
        let expected = [[(0.0, 0.5), (0.25, 1.0)], [(0.75, 1.0), (1.0, 0.5)]]
            .map(|piece| piece.map(Point::from));
        assert_eq!(clip_line(&points, UNIT), expected);
    }

    #[test]
    fn a_clipped_polygon_keeps_the_area_inside() {
        let diamond = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(Point::from);
        assert_eq!(polygon(&clip_polygon(&diamond, UNIT)).area().abs(), 0.5);
    }

    #[test]
    fn thinning_keeps_corners_and_reversals() {
        let points = [(0.0, 0.0), (5.0, 0.0), (10.0, 0.0), (4.0, 0.0), (4.0, 3.0)].map(Point::from);
        assert_eq!(
            thinned(&points),
            [points[0], points[2], points[3], points[4]]
        );
    }
}
