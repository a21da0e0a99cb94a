//! Local search from one start: Newton's method where it works, and otherwise Nelder–Mead.

use super::classify::{self, PointKind};
use super::problem::{Direction, Problem};
use super::{newton, simplex};
use crate::math::bisection::bisect;
use crate::math::nelder_mead::EvaluatedPoint;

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
    pub evaluated: EvaluatedPoint,
    pub kind: PointKind,
    /// Its true cost is within this of the point's.
    pub error: f64,
}

impl Candidate {
    pub fn is_below(&self, other: &Self) -> bool {
        self.evaluated.cost + self.error < other.evaluated.cost - other.error
    }
}

/// Fast and exact, but `None` unless the minimum is smooth with a positive definite Hessian.
pub fn by_newton(problem: &Problem, start: &EvaluatedPoint) -> Option<Candidate> {
    let evaluated = newton::minimum(problem, start)?;
    let error = problem.error(&evaluated);
    let is_reliable = !is_noisy(problem, &evaluated, error)
        && !classify::is_beside_a_drop(problem, &evaluated, error)
        && !classify::is_limit_at_jump(problem, &evaluated, error);
    is_reliable.then_some(Candidate {
        evaluated,
        kind: PointKind::StrictMinimum,
        error,
    })
}

/// Slower, but copes with kinks, jumps and undefined regions. `share` is how much of the view the
/// first simplex spans.
pub fn by_nelder_mead(problem: &Problem, start: &EvaluatedPoint, share: f64) -> Candidate {
    let cost = |point: &[f64]| problem.cost(point);
    let mut evaluated = problem.evaluated(simplex::minimise(
        problem,
        &cost,
        start.point.clone(),
        share,
    ));
    if let Some(candidate) = by_newton(problem, &evaluated) {
        return candidate;
    }
    if is_noisy(problem, &evaluated, problem.rounding(&evaluated.point)) {
        // Rounding creates false minima in the computed J, but not in its upper bound.
        let upper_bound = |point: &[f64]| problem.upper_bound(point);
        let point = simplex::minimise(problem, &upper_bound, start.point.clone(), share);
        evaluated = problem.evaluated(point);
    }
    if classify::is_pole(problem, &evaluated) {
        return Candidate {
            evaluated,
            kind: PointKind::Pole,
            error: 0.0,
        };
    }
    for direction in problem.directions() {
        evaluated = follow_gradient_sign(problem, evaluated, direction);
    }
    let evaluated = round_coordinates(problem, evaluated, &ROUND_WITHIN);
    let error = problem.error(&evaluated);
    let kind = PointKind::classify(problem, &evaluated, error);
    let evaluated = if kind == PointKind::Flat {
        round_coordinates(problem, evaluated, &ROUND_WHERE_FLAT)
    } else {
        evaluated
    };
    Candidate {
        evaluated,
        kind,
        error,
    }
}

fn is_noisy(problem: &Problem, evaluated: &EvaluatedPoint, rounding: f64) -> bool {
    !evaluated.cost.is_finite() || rounding >= NOISY * problem.most_rounding(evaluated.cost)
}

/// Follows the sign of the gradient, by doubling and then bisection, across a stretch where the
/// computed values are all equal, as those of 1 + θ⁸ are near 0. Stops where the sign changes or
/// the view ends.
fn follow_gradient_sign(
    problem: &Problem,
    evaluated: EvaluatedPoint,
    direction: Direction,
) -> EvaluatedPoint {
    let highest = evaluated.cost + problem.tolerance(evaluated.cost);
    let point_at = |share| problem.clamped(problem.beside(&evaluated.point, direction, share));
    let goes_on = |share| {
        let point = point_at(share);
        problem.cost(&point) <= highest && problem.falls(&point, direction)
    };
    if !goes_on(FLAT_STEP) {
        return evaluated;
    }
    let mut passed = FLAT_STEP;
    while goes_on(2.0 * passed) {
        passed *= 2.0;
        if passed > 1.0 {
            return problem.evaluated(point_at(passed));
        }
    }
    let passed = bisect([passed, 2.0 * passed], goes_on, f64::midpoint, BISECTIONS);
    problem.evaluated(point_at(passed))
}

/// Turns 0.99999999 into 1 where that costs no more, looking each of `shares` of the view away.
fn round_coordinates(
    problem: &Problem,
    mut evaluated: EvaluatedPoint,
    shares: &[f64],
) -> EvaluatedPoint {
    let axes: Vec<usize> = (0..evaluated.point.len()).collect();
    for &share in shares {
        let round = problem.rounded(&evaluated.point, share);
        // Along a valley the coordinates can only move together, and elsewhere only one may be round.
        for changed in [&axes[..]].into_iter().chain(axes.chunks(1)) {
            let mut point = evaluated.point.clone();
            for &axis in changed {
                point[axis] = round[axis];
            }
            let trial = problem.evaluated(point);
            if trial.point != evaluated.point && is_as_good(problem, &trial, &evaluated) {
                evaluated = trial;
            }
        }
    }
    evaluated
}

fn is_as_good(problem: &Problem, trial: &EvaluatedPoint, evaluated: &EvaluatedPoint) -> bool {
    trial.cost <= evaluated.cost + f64::EPSILON * evaluated.cost.abs()
        && problem.upper_bound(&trial.point)
            <= problem.upper_bound(&evaluated.point) + problem.tolerance(evaluated.cost)
}
