//! The stretch over which a convex cost stays at its least.

use crate::golden::golden_section;
use crate::objective::Slice;
use crate::request::Interval;

const SLICES: usize = 12;

/// Its outline within `view`: two ends on a curve, or a polygon on a map, which may have no width.
/// Costs within `tolerance` of `least` count as equal to it. Empty if it is a single point or out of view.
pub fn flat_stretch(slice: &Slice, view: &[Interval], least: f64, tolerance: f64) -> Vec<Vec<f64>> {
    let level = least + tolerance;
    let outline: Vec<Vec<f64>> = match *view {
        [across] => below(across, level, |a| slice.value(&[a]))
            .into_iter()
            .flatten()
            .map(|a| vec![a])
            .collect(),
        [across, up] => {
            let profile = |b: f64| slice.value(&[lowest(across, |a| slice.value(&[a, b])), b]);
            let Some([bottom, top]) = below(up, level, profile) else {
                return Vec::new();
            };
            let heights =
                (0..=SLICES).map(|step| bottom + (top - bottom) * step as f64 / SLICES as f64);
            let chords: Vec<_> = heights
                .filter_map(|b| {
                    Some((
                        below(across, level + tolerance, |a| slice.value(&[a, b]))?,
                        b,
                    ))
                })
                .collect();
            let left = chords.iter().map(|([a, _], b)| vec![*a, *b]);
            left.chain(chords.iter().rev().map(|([_, a], b)| vec![*a, *b]))
                .collect()
        }
        _ => Vec::new(),
    };
    if outline
        .iter()
        .all(|point| super::coincide(view, point, &outline[0]))
    {
        Vec::new()
    } else {
        outline
    }
}

fn lowest(within: Interval, convex: impl Fn(f64) -> f64) -> f64 {
    golden_section(within.from(), within.to(), 56, convex)
}

/// The ends of the interval on which a convex function is at most `level`.
fn below(within: Interval, level: f64, convex: impl Fn(f64) -> f64) -> Option<[f64; 2]> {
    let start = lowest(within, &convex);
    let edge = |mut outside: f64| {
        let mut inside = start;
        for _ in 0..20 {
            let middle = (inside + outside) / 2.0;
            *(if convex(middle) <= level {
                &mut inside
            } else {
                &mut outside
            }) = middle;
        }
        inside
    };
    (convex(start) <= level).then(|| within.ends().map(edge))
}
