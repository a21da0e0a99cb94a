//! Newton's method: the quick and exact way to a smooth dip, and the only one to a saddle.

use nalgebra::DVector;

use super::landscape::{Landscape, Quadratic};
use crate::nelder_mead::Spot;

/// A step shorter than this share of the view is the last.
const CONVERGED: f64 = 1e-10;
/// A dip that takes more steps than this is not shaped like a parabola.
const STEPS_TO_A_DIP: usize = 16;
/// Towards a point as flat as that of θ⁵, each step goes only a quarter of the way.
const STEPS_TO_A_SADDLE: usize = 100;
/// The shares of a step that are tried in turn.
const DAMPING: [f64; 3] = [1.0, 0.5, 0.125];
/// Curvature below this share of the greatest may be the rounding of a level valley's.
const LEAST_CURVATURE: f64 = 1e-9;
/// The roundest number within this share of the view is round by more than chance.
const ROUND_WITHIN: f64 = 1e-6;

/// The strict minimum that `start` lies near, if J is smooth and curves upward all the way there.
pub fn dip(landscape: &Landscape, start: &Spot) -> Option<Spot> {
    let mut spot = start.clone();
    for _ in 0..STEPS_TO_A_DIP {
        let quadratic = landscape.quadratic(&spot.point)?;
        if !is_bowl(&quadratic) {
            return None;
        }
        let step = step(quadratic)?;
        if step.amax() < CONVERGED {
            let last = landscape.clamped(landscape.moved(&spot.point, step.as_slice()));
            let last = landscape.spot(last);
            // In a very wide view, a step that is tiny beside the view can still lower J.
            if last.cost >= spot.cost - landscape.tolerance(spot.cost) {
                let round =
                    landscape.spot(landscape.snapped(&last.point, ROUND_WITHIN, doubt(&step)));
                let is_as_low = round.cost <= last.cost + landscape.tolerance(last.cost);
                return Some(if is_as_low { round } else { last });
            }
        }
        let highest = spot.cost + landscape.tolerance(spot.cost);
        spot = DAMPING
            .iter()
            .map(|&share| landscape.moved(&spot.point, (&step * share).as_slice()))
            .filter(|point| landscape.contains(point))
            .map(|point| landscape.spot(point))
            .find(|next| next.cost <= highest)?;
    }
    None
}

/// A point in view where the gradient vanishes.
pub fn stationary_point(landscape: &Landscape, mut point: Vec<f64>) -> Option<Vec<f64>> {
    for _ in 0..STEPS_TO_A_SADDLE {
        let step = step(landscape.quadratic(&point)?)?;
        if step.amax() < CONVERGED {
            let last = landscape.clamped(landscape.moved(&point, step.as_slice()));
            return Some(landscape.snapped(&last, ROUND_WITHIN, doubt(&step)));
        }
        point = landscape.moved(&point, step.as_slice());
        if !landscape.contains(&point) {
            return None;
        }
    }
    None
}

/// For one or two axes, whose eigenvalues the trace and determinant settle.
fn is_bowl(Quadratic { hessian, .. }: &Quadratic) -> bool {
    let trace = hessian.trace();
    trace > 0.0 && trace.is_finite() && (hessian / trace).determinant() > LEAST_CURVATURE
}

/// −H⁻¹g.
fn step(Quadratic { gradient, hessian }: Quadratic) -> Option<DVector<f64>> {
    if gradient.iter().all(|&slope| slope == 0.0) {
        return Some(gradient);
    }
    let step = hessian.lu().solve(&-gradient)?;
    step.iter().all(|share| share.is_finite()).then_some(step)
}

/// How far the true point may be after the last step, as a share of the view.
fn doubt(step: &DVector<f64>) -> f64 {
    // Where steps shrink slowly, several more of the last one's size remain.
    10.0 * step.amax() + 100.0 * f64::EPSILON
}
