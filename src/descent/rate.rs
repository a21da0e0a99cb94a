//! Learning rates that the cost's curvature allows.

use super::{Descent, Recipe};
use crate::number::{decimal, magnitude};
use crate::objective::Slice;
use crate::progress::Progress;
use crate::request::{Loss, Optimizer};

/// The largest eigenvalue of the Hessian, or for a loss that is not quadratic a bound on it.
fn steepest_curvature(slice: &Slice) -> Option<f64> {
    slice
        .cost
        .scoring()
        .filter(|scoring| scoring.loss != Loss::Absolute)?;
    let shape = slice.shape()?;
    Some(shape.tr_mul(&shape).symmetric_eigenvalues().max()).filter(|&curvature| curvature > 0.0)
}

/// For squared loss, plain descent converges just below this rate and diverges just above it.
pub fn largest_stable_rate(slice: &Slice) -> Option<f64> {
    if !slice.is_quadratic() {
        return None;
    }
    steepest_curvature(slice).map(|curvature| 2.0 / curvature)
}

/// A one-digit rate at which `recipe` goes downhill. `distance` is roughly how far it has to go.
pub fn automatic_rate(slice: &Slice, start: &[f64], distance: f64, recipe: Recipe) -> f64 {
    let mut gradient = vec![0.0; start.len()];
    slice.gradient(start, None, &mut gradient);
    let slope = gradient
        .iter()
        .map(|slope| slope * slope)
        .sum::<f64>()
        .sqrt();
    let plain =
        steepest_curvature(slice).map_or(0.1 * distance / slope, |curvature| 0.7 / curvature);
    let guess = match recipe.optimizer {
        Optimizer::Gd => plain,
        Optimizer::Momentum | Optimizer::Nesterov => plain * (1.0 - recipe.momentum).max(0.2),
        Optimizer::RmsProp | Optimizer::Adam => distance / 30.0,
    };
    let mut rate = one_digit(if guess.is_normal() {
        guess / if recipe.batch.is_some() { 3.0 } else { 1.0 }
    } else {
        0.1
    });
    // A bound is not always to be had, so the rate is tried, and halved while J ever tops its start.
    for _ in 0..40 {
        let trial = Recipe {
            rate,
            iterations: recipe.iterations.min(100),
            ..recipe
        };
        let Descent {
            steps, iterations, ..
        } = Descent::run(slice, start, trial, &Progress::default());
        let allowed = steps[0].cost
            + if recipe.batch.is_some() {
                0.5 * steps[0].cost.abs()
            } else {
                0.0
            };
        if iterations == trial.iterations && steps.iter().all(|step| step.cost <= allowed) {
            break;
        }
        rate = one_digit(rate / 2.0);
    }
    rate
}

fn one_digit(value: f64) -> f64 {
    let power = magnitude(value);
    decimal((decimal(value, -power) + 1e-9).floor(), power)
}
