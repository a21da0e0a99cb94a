//! The graph of a function of one variable, sampled more finely where it bends and broken where it jumps.

use crate::draw::chart::Chart;
use crate::math::grid::Pair;
use crate::math::parallel;

/// The work that may be spent on samples at bends, and the fewest and most samples that it buys.
const REFINING_WORK: usize = 5_000_000;
const FEWEST_REFINEMENTS: usize = 8;
const MOST_REFINEMENTS: usize = 20_000;
/// A sample further than this, in units, from the line between its neighbours is on a bend.
const BEND: f64 = 0.15;
/// A rise of more than `JUMP` units that survives this many halvings is a jump or a pole.
const HALVINGS: usize = 28;
const JUMP: f64 = 1.0;

/// Adds samples of `function`, each of which takes `work`, and orders all from left to right.
/// A gap in the result is a point that is not a number.
pub fn refined(
    chart: &Chart,
    mut samples: Vec<Pair>,
    function: impl Fn(f64) -> f64 + Sync,
    work: usize,
) -> Vec<Pair> {
    let mut budget = (REFINING_WORK / work.max(1)).clamp(FEWEST_REFINEMENTS, MOST_REFINEMENTS);
    samples.sort_by(|a, b| a[0].total_cmp(&b[0]));
    samples.dedup_by_key(|sample| sample[0]);
    for _ in 0..HALVINGS {
        let rough = rough_stretches(chart, &samples);
        if rough.is_empty() || rough.len() > budget {
            return samples;
        }
        budget -= rough.len();
        let middles = parallel::map(work.saturating_mul(rough.len()), &rough, |&start| {
            let middle = samples[start][0].midpoint(samples[start + 1][0]);
            [middle, function(middle)]
        });
        samples = with_points_after(&samples, &rough, middles);
    }
    let mut jumps = rough_stretches(chart, &samples);
    jumps.retain(|&start| {
        (height(chart, samples[start + 1]) - height(chart, samples[start])).abs() > JUMP
    });
    with_points_after(&samples, &jumps, std::iter::repeat([f64::NAN; 2]))
}

/// In units above the bottom of the plot.
fn height(chart: &Chart, [_, value]: Pair) -> f64 {
    chart.y.fraction(value) * chart.area.height()
}

/// Where each stretch starts that is in view and beside a bend, or in which the function's domain ends.
fn rough_stretches(chart: &Chart, samples: &[Pair]) -> Vec<usize> {
    let heights: Vec<f64> = samples.iter().map(|&at| height(chart, at)).collect();
    let places: Vec<f64> = samples.iter().map(|at| chart.x.scaled(at[0])).collect();
    let mut is_bent = vec![false; samples.len()];
    for (index, [before, here, after]) in (1..).zip(places.array_windows()) {
        let share = (here - before) / (after - before);
        let straight = heights[index - 1] * (1.0 - share) + heights[index + 1] * share;
        is_bent[index] = (heights[index] - straight).abs() > BEND;
    }
    let mut rough = Vec::new();
    for (start, &[from, to]) in heights.array_windows().enumerate() {
        let is_in_view = from.max(to) >= 0.0 && from.min(to) <= chart.area.height();
        let meets_gap = from.is_nan() != to.is_nan();
        if is_in_view && (is_bent[start] || is_bent[start + 1] || meets_gap) {
            rough.push(start);
        }
    }
    rough
}

/// Puts one of `points` after each of the rising `indices`.
fn with_points_after(
    samples: &[Pair],
    indices: &[usize],
    points: impl IntoIterator<Item = Pair>,
) -> Vec<Pair> {
    let mut merged = Vec::with_capacity(samples.len() + indices.len());
    let mut copied = 0;
    for (&index, point) in indices.iter().zip(points) {
        merged.extend(&samples[copied..=index]);
        merged.push(point);
        copied = index + 1;
    }
    merged.extend(&samples[copied..]);
    merged
}
