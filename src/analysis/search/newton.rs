//! Damped Newton's method, for smooth minima and for saddles.

use nalgebra::DVector;

use super::problem::{Problem, Quadratic};
use crate::math::nelder_mead::EvaluatedPoint;

/// A step shorter than this share of the view is the last. Convergence is quadratic, so the error
/// after it is at rounding level.
const CONVERGED: f64 = 1e-10;
/// From a grid point, quadratic convergence takes about five steps. A minimum that takes more than
/// this is degenerate, and is left to Nelder–Mead.
const STEPS_TO_A_MINIMUM: usize = 16;
/// Towards a point as flat as that of θ⁵, each step goes only a quarter of the way.
const STEPS_TO_A_SADDLE: usize = 100;
/// Backtracking: the shares of a step that are tried in turn.
const DAMPING: [f64; 3] = [1.0, 0.5, 0.125];
/// An eigenvalue below this share of the greatest may be the rounding error of a zero one.
const LEAST_CURVATURE: f64 = 1e-9;
/// The roundest number within this share of the view is round by more than chance.
const ROUND_WITHIN: f64 = 1e-6;

/// The strict minimum that `start` lies near, if J is smooth and curves upward all the way there.
pub fn minimum(problem: &Problem, start: &EvaluatedPoint) -> Option<EvaluatedPoint> {
    let mut evaluated = start.clone();
    for _ in 0..STEPS_TO_A_MINIMUM {
        let step = step_to_minimum(problem, &evaluated.point)?;
        if step.amax() < CONVERGED {
            let last = problem.clamped(problem.moved(&evaluated.point, step.as_slice()));
            let last = problem.evaluated(last);
            // In a very wide view, a step that is tiny beside the view can still lower J.
            if last.cost >= evaluated.cost - problem.tolerance(evaluated.cost) {
                let round = problem.evaluated(problem.snapped(
                    &last.point,
                    ROUND_WITHIN,
                    uncertainty(&step),
                ));
                let is_as_low = round.cost <= last.cost + problem.tolerance(last.cost);
                return Some(if is_as_low { round } else { last });
            }
        }
        let highest = evaluated.cost + problem.tolerance(evaluated.cost);
        evaluated = DAMPING
            .iter()
            .map(|&share| problem.moved(&evaluated.point, (&step * share).as_slice()))
            .filter(|point| problem.contains(point))
            .map(|point| problem.evaluated(point))
            .find(|next| next.cost <= highest)?;
    }
    None
}

/// The minimum of the quadratic that matches J at `point`, if that has one.
pub fn estimated_minimum(problem: &Problem, point: &[f64]) -> Option<Vec<f64>> {
    Some(problem.moved(point, step_to_minimum(problem, point)?.as_slice()))
}

fn step_to_minimum(problem: &Problem, point: &[f64]) -> Option<DVector<f64>> {
    step(problem.quadratic(point).filter(is_positive_definite)?)
}

/// A point in view where the gradient vanishes.
pub fn stationary_point(problem: &Problem, mut point: Vec<f64>) -> Option<Vec<f64>> {
    for _ in 0..STEPS_TO_A_SADDLE {
        let step = step(problem.quadratic(&point)?)?;
        if step.amax() < CONVERGED {
            let last = problem.clamped(problem.moved(&point, step.as_slice()));
            return Some(problem.snapped(&last, ROUND_WITHIN, uncertainty(&step)));
        }
        point = problem.moved(&point, step.as_slice());
        if !problem.contains(&point) {
            return None;
        }
    }
    None
}

/// For one or two axes, whose eigenvalues the trace and determinant settle.
fn is_positive_definite(Quadratic { hessian, .. }: &Quadratic) -> bool {
    let trace = hessian.trace();
    trace > 0.0 && trace.is_finite() && (hessian / trace).determinant() > LEAST_CURVATURE
}

/// The Newton step, −H⁻¹g.
fn step(Quadratic { gradient, hessian }: Quadratic) -> Option<DVector<f64>> {
    if gradient.iter().all(|&slope| slope == 0.0) {
        return Some(gradient);
    }
    let step = hessian.lu().solve(&-gradient)?;
    step.iter().all(|share| share.is_finite()).then_some(step)
}

/// How far the true point may be after the last step, as a share of the view.
fn uncertainty(step: &DVector<f64>) -> f64 {
    // Where steps shrink slowly, several more of the last one's size remain.
    10.0 * step.amax() + 100.0 * f64::EPSILON
}
