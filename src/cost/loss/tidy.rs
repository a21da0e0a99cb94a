//! Rounds a solution such as 0.9999999999999998 to 1, where that does not raise J.

use super::problem::Problem;
use crate::math::number::round_to_digits;
use crate::math::tolerance::SOLVER_ERROR;

/// The digits of a number that a person might have chosen.
const SHORT_DIGITS: usize = 8;
/// The digits that a solver gets right on a small table.
const ACCURATE_DIGITS: usize = 14;
/// Rounding θ in its last digits may raise J by this share, which is the rounding of J.
const SAME_COST: f64 = 1e-14;

pub fn tidy(problem: &Problem, point: Vec<f64>, cost: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    let short = rounded(problem, &point, SHORT_DIGITS);
    let before = cost(&point);
    let after = cost(&short);
    let is_short_already = rounded(problem, &point, ACCURATE_DIGITS) == short;
    let allowed = if is_short_already {
        before * (1.0 + SAME_COST)
    } else {
        (before * (1.0 - SOLVER_ERROR)).next_down()
    };
    if after <= allowed { short } else { point }
}

fn rounded(problem: &Problem, point: &[f64], digits: usize) -> Vec<f64> {
    let terms: Vec<f64> = (0..point.len())
        .map(|axis| point[axis].abs() * problem.norm(axis))
        .collect();
    let offset = problem.typical_z() * (problem.row_count() as f64).sqrt();
    let negligible = SOLVER_ERROR * terms.iter().copied().fold(offset, f64::max);
    let mut rounded = vec![0.0; point.len()];
    for axis in 0..point.len() {
        if terms[axis] >= negligible {
            rounded[axis] = round_to_digits(point[axis], digits);
        }
    }
    rounded
}
