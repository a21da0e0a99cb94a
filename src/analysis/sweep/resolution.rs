//! What a picture of a view can tell apart.

use crate::request::Interval;

/// Points closer than this share of the view look like one: about two pixels.
pub const RESOLUTION: f64 = 2e-3;

pub fn coincide(view: &[Interval], a: &[f64], b: &[f64]) -> bool {
    let mut axes = view.iter().enumerate();
    axes.all(|(axis, range)| (a[axis] - b[axis]).abs() < RESOLUTION * range.span_at(a[axis]))
}

pub fn is_in_view(view: &[Interval], point: &[f64]) -> bool {
    view.iter()
        .zip(point)
        .all(|(range, &value)| range.contains(value))
}
