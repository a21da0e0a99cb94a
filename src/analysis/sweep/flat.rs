//! The set of minimisers of a convex cost, where that is more than one point. Golden-section search
//! finds a point in it, and bisection its ends.

use super::coincide;
use crate::cost::Slice;
use crate::math::bisection::bisect;
use crate::math::golden::golden_section;
use crate::request::Interval;

/// A polygon is traced through this many horizontal bands. It is convex, so a few show its shape.
const BANDS: usize = 12;
/// These place the lowest point to 10⁻¹¹ of the view, and each end to 10⁻⁶.
const GOLDEN_STEPS: usize = 56;
const BISECTIONS: usize = 20;

/// Its outline within `view`: two ends on a curve, or a polygon on a map, which may have no width.
/// Costs within `tolerance` of `least` count as equal to it. Empty if it is a single point or out of view.
pub fn minimiser_set(
    slice: &Slice,
    view: &[Interval],
    least: f64,
    tolerance: f64,
) -> Vec<Vec<f64>> {
    let outline = match *view {
        [across] => {
            let ends = sublevel_interval(across, least + tolerance, |a| slice.value(&[a]));
            ends.into_iter().flatten().map(|a| vec![a]).collect()
        }
        [across, up] => polygon(slice, [across, up], least, tolerance),
        _ => Vec::new(),
    };
    let is_one_point = outline
        .iter()
        .all(|point| coincide(view, point, &outline[0]));
    if is_one_point { Vec::new() } else { outline }
}

/// Up its left side and down its right.
fn polygon(
    slice: &Slice,
    [across, up]: [Interval; 2],
    least: f64,
    tolerance: f64,
) -> Vec<Vec<f64>> {
    let least_across = |b: f64| slice.value(&[lowest(across, |a| slice.value(&[a, b])), b]);
    let Some([bottom, top]) = sublevel_interval(up, least + tolerance, least_across) else {
        return Vec::new();
    };
    // The top and bottom only touch the first level, so the chords are cut a little higher.
    let level = least + tolerance + tolerance;
    let mut left = Vec::new();
    let mut right = Vec::new();
    for band in 0..=BANDS {
        let b = bottom + (top - bottom) * band as f64 / BANDS as f64;
        if let Some([from, to]) = sublevel_interval(across, level, |a| slice.value(&[a, b])) {
            left.push(vec![from, b]);
            right.push(vec![to, b]);
        }
    }
    left.extend(right.into_iter().rev());
    left
}

fn lowest(within: Interval, convex: impl Fn(f64) -> f64) -> f64 {
    golden_section(within.from(), within.to(), GOLDEN_STEPS, convex)
}

/// The ends of the interval on which a convex function is at most `level`.
fn sublevel_interval(
    within: Interval,
    level: f64,
    convex: impl Fn(f64) -> f64,
) -> Option<[f64; 2]> {
    let start = lowest(within, &convex);
    let is_below = |at: f64| convex(at) <= level;
    is_below(start).then(|| {
        within
            .ends()
            .map(|end| bisect([start, end], is_below, f64::midpoint, BISECTIONS))
    })
}
