//! Where descents start, and how far they have to go.

use super::path::Descent;
use super::run_settings::{LearningRate, RunSettings};
use crate::cost::Slice;
use crate::math::number::roundest;
use crate::math::progress::Progress;
use crate::request::{Interval, Rule};

/// Shares of two axes that lie near the corners but off the diagonals, where a path would be straight.
const CORNERS: [[f64; 2]; 5] = [[0.9, 0.2], [0.9, 0.8], [0.1, 0.2], [0.1, 0.8], [0.6, 0.4]];
/// A start may move by this share of its axis to become a round number.
const ROUNDING_ROOM: f64 = 0.03;
/// Without a range, a parameter starts within this share of its best value. Below 1, so that it
/// keeps its sign.
const NEIGHBOURHOOD: f64 = 0.6;
/// A start whose J is within this share of the best fit's is already there.
const SAME_COST: f64 = 1e-6;

/// What the runs on one cost have in common.
pub struct DescentProblem<'a> {
    pub slice: &'a Slice,
    pub starts: &'a [Vec<f64>],
    /// Roughly the most that one parameter has to change. It is above 0.
    pub distance: f64,
}

impl<'a> DescentProblem<'a> {
    pub fn new(slice: &'a Slice, starts: &'a [Vec<f64>]) -> Self {
        let distances = starts.iter().map(|start| distance_to_go(slice, start));
        let distance = distances.fold(0.0, f64::max);
        Self {
            slice,
            starts,
            distance: if distance > 0.0 { distance } else { 1.0 },
        }
    }
}

/// The way to the best fit, where there is one. Otherwise it is estimated by one line search, or by
/// the size of the start, since a line search stops short in a curved valley.
fn distance_to_go(slice: &Slice, start: &[f64]) -> f64 {
    if slice.cost.scoring().is_some() {
        let best = slice.anchor();
        let lowest = slice.value(&best);
        if (slice.value(start) - lowest).abs() > SAME_COST * lowest.abs() {
            return max_difference(start, &best);
        }
    }
    let line_search = RunSettings {
        rule: Rule::LineSearch,
        decays: Vec::new(),
        learning_rate: LearningRate::Searched,
        batch: None,
        seed: 0,
        iterations: 1,
    };
    let path = Descent::run(slice, start, &line_search, &Progress::default());
    let searched = path
        .steps
        .last()
        .map_or(0.0, |end| max_difference(start, &end.point));
    start
        .iter()
        .map(|value| value.abs())
        .fold(searched, f64::max)
}

/// The most that one parameter differs between two points.
fn max_difference(from: &[f64], to: &[f64]) -> f64 {
    let changes = from.iter().zip(to).map(|(a, b)| (a - b).abs());
    changes.fold(0.0, f64::max)
}

/// Zeros for a linear model, as the courses have it. Zeros are a saddle or a pole of most other costs,
/// which start well up the slope. `ranges` are those of the first moving parameters, where given.
pub fn default_start(slice: &Slice, ranges: &[Option<Interval>]) -> Vec<f64> {
    let can_show_zero = !ranges.iter().flatten().any(|range| range.is_logarithmic());
    if can_show_zero
        && slice
            .cost
            .predictor()
            .is_some_and(|predictor| !predictor.is_typed())
    {
        return vec![0.0; slice.moving.len()];
    }
    let mut view = Vec::new();
    for (axis, best) in slice.anchor().into_iter().enumerate() {
        let near = [1.0 - NEIGHBOURHOOD, 1.0 + NEIGHBOURHOOD].map(|factor| factor * best);
        let given = ranges.get(axis).copied().flatten();
        let near = Interval::around(near);
        let [from, to] = slice.domain().ends(axis);
        let allowed = Interval::new(near.from().max(from), near.to().min(to));
        view.push(given.or(allowed.ok()).unwrap_or(near));
    }
    highest_corner(slice, &view)
}

/// One start for costs that are compared, whatever their order: of their default starts, the one
/// whose lowest J on any of them is highest.
pub fn shared_start(slices: &[&Slice], ranges: &[Option<Interval>]) -> Vec<f64> {
    let candidates = slices.iter().map(|slice| {
        let start = default_start(slice, ranges);
        let heights = slices.iter().map(|other| height(other, &start));
        (heights.fold(f64::INFINITY, f64::min), start)
    });
    // Equal heights are decided by the coordinates.
    let highest = candidates.reduce(|best, next| if next > best { next } else { best });
    highest.map(|(_, start)| start).unwrap_or_default()
}

/// The highest of a few round points near the corners of `view`.
pub fn highest_corner(slice: &Slice, view: &[Interval]) -> Vec<f64> {
    let points = CORNERS.map(|shares| round_point(view, shares));
    let highest = points
        .into_iter()
        .max_by(|a, b| height(slice, a).total_cmp(&height(slice, b)));
    highest.unwrap_or_default()
}

fn round_point(view: &[Interval], shares: [f64; 2]) -> Vec<f64> {
    let mut point = Vec::new();
    for (range, share) in view.iter().zip(shares.into_iter().cycle()) {
        let [low, wanted, high] =
            [-ROUNDING_ROOM, 0.0, ROUNDING_ROOM].map(|shift| range.at(share + shift));
        point.push(roundest(low, wanted, high));
    }
    point
}

fn height(slice: &Slice, point: &[f64]) -> f64 {
    let cost = slice.value(point);
    if cost.is_finite() { cost } else { f64::MIN }
}
