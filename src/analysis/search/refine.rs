//! Local search from one start: Newton's method where it works, and otherwise Nelder–Mead.

use super::classify::{self, PointKind};
use super::problem::{Direction, Problem};
use super::{newton, simplex};
use crate::math::bisection::bisect;
use crate::math::nelder_mead::Spot;

/// Nelder–Mead and the classification of its end point take about this many values of J.
pub const VALUES_PER_SEARCH: usize = 400;

/// A minimum whose rounding error is over this share of `Problem::most_rounding` may be an artefact
/// of rounding.
const NOISY: f64 = 1e-3;
/// J is numerically flat if its values cannot tell apart points this share of the view apart.
const FLAT_STEP: f64 = 1e-6;
/// Enough to reach the last digits of a float, which has 53 bits.
const BISECTIONS: usize = 50;
/// The shares of the view within which round numbers are tried: about Nelder–Mead's error at a
/// kink, and at a smooth minimum.
const ROUND_WITHIN: [f64; 2] = [1e-9, 1e-6];
/// Where J is flat any point will do, so round numbers are sought further away.
const ROUND_WHERE_FLAT: [f64; 3] = [1e-3, 1e-2, 1e-1];

/// The end point of a local search, which may or may not be a minimum.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub spot: Spot,
    pub kind: PointKind,
    /// Its true cost is within this of the spot's.
    pub error: f64,
}

impl Candidate {
    pub fn is_below(&self, other: &Self) -> bool {
        self.spot.cost + self.error < other.spot.cost - other.error
    }
}

/// Fast and exact, but `None` unless the minimum is smooth with a positive definite Hessian.
pub fn by_newton(problem: &Problem, start: &Spot) -> Option<Candidate> {
    let spot = newton::minimum(problem, start)?;
    let error = problem.error(&spot);
    let is_reliable = !is_noisy(problem, &spot, error)
        && !classify::is_beside_a_drop(problem, &spot, error)
        && !classify::is_limit_at_jump(problem, &spot, error);
    is_reliable.then_some(Candidate {
        spot,
        kind: PointKind::StrictMinimum,
        error,
    })
}

/// Slower, but copes with kinks, jumps and undefined regions. `share` is how much of the view the
/// first simplex spans.
pub fn by_nelder_mead(problem: &Problem, start: &Spot, share: f64) -> Candidate {
    let cost = |point: &[f64]| problem.cost(point);
    let mut spot = problem.spot(simplex::minimise(
        problem,
        &cost,
        start.point.clone(),
        share,
    ));
    if let Some(candidate) = by_newton(problem, &spot) {
        return candidate;
    }
    if is_noisy(problem, &spot, problem.rounding(&spot.point)) {
        // Rounding creates false minima in the computed J, but not in its upper bound.
        let upper_bound = |point: &[f64]| problem.upper_bound(point);
        let point = simplex::minimise(problem, &upper_bound, start.point.clone(), share);
        spot = problem.spot(point);
    }
    if classify::is_pole(problem, &spot) {
        return Candidate {
            spot,
            kind: PointKind::Pole,
            error: 0.0,
        };
    }
    for direction in problem.directions() {
        spot = follow_gradient_sign(problem, spot, direction);
    }
    let spot = round_coordinates(problem, spot, &ROUND_WITHIN);
    let error = problem.error(&spot);
    let kind = PointKind::classify(problem, &spot, error);
    let spot = if kind == PointKind::Flat {
        round_coordinates(problem, spot, &ROUND_WHERE_FLAT)
    } else {
        spot
    };
    Candidate { spot, kind, error }
}

fn is_noisy(problem: &Problem, spot: &Spot, rounding: f64) -> bool {
    !spot.cost.is_finite() || rounding >= NOISY * problem.most_rounding(spot.cost)
}

/// Follows the sign of the gradient, by doubling and then bisection, across a stretch where the
/// computed values are all equal, as those of 1 + θ⁸ are near 0. Stops where the sign changes or
/// the view ends.
fn follow_gradient_sign(problem: &Problem, spot: Spot, direction: Direction) -> Spot {
    let highest = spot.cost + problem.tolerance(spot.cost);
    let point_at = |share| problem.clamped(problem.beside(&spot.point, direction, share));
    let goes_on = |share| {
        let point = point_at(share);
        problem.cost(&point) <= highest && problem.falls(&point, direction)
    };
    if !goes_on(FLAT_STEP) {
        return spot;
    }
    let mut passed = FLAT_STEP;
    while goes_on(2.0 * passed) {
        passed *= 2.0;
        if passed > 1.0 {
            return problem.spot(point_at(passed));
        }
    }
    let passed = bisect([passed, 2.0 * passed], goes_on, f64::midpoint, BISECTIONS);
    problem.spot(point_at(passed))
}

/// Turns 0.99999999 into 1 where that costs no more, looking each of `shares` of the view away.
fn round_coordinates(problem: &Problem, mut spot: Spot, shares: &[f64]) -> Spot {
    let axes: Vec<usize> = (0..spot.point.len()).collect();
    for &share in shares {
        let round = problem.rounded(&spot.point, share);
        // Along a valley the coordinates can only move together, and elsewhere only one may be round.
        for changed in [&axes[..]].into_iter().chain(axes.chunks(1)) {
            let mut point = spot.point.clone();
            for &axis in changed {
                point[axis] = round[axis];
            }
            let trial = problem.spot(point);
            if trial.point != spot.point && is_as_good(problem, &trial, &spot) {
                spot = trial;
            }
        }
    }
    spot
}

fn is_as_good(problem: &Problem, trial: &Spot, spot: &Spot) -> bool {
    trial.cost <= spot.cost + f64::EPSILON * spot.cost.abs()
        && problem.upper_bound(&trial.point)
            <= problem.upper_bound(&spot.point) + problem.tolerance(spot.cost)
}
