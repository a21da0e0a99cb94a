//! Learning rates that the cost allows.

use super::course::{Course, stride};
use super::divergence::has_risen;
use super::path::{Descent, Ending};
use super::recipe::{Pace, Recipe};
use crate::number::{decimal, magnitude};
use crate::objective::Slice;
use crate::optimizer::{Needs, Scales};
use crate::progress::Progress;

/// Plain descent is stable below 2 over the steepest curvature, and does not zigzag below 1.
const SHARE_OF_CURVATURE: f64 = 0.7;
/// Without a curvature, the first step goes this share of the way.
const FIRST_STRIDE: f64 = 0.1;
/// A batch's gradient is noisy, so its rate is this many times smaller.
const BATCH_CAUTION: f64 = 3.0;
/// Batches may lift J above its start by this share of it.
const BATCH_NOISE: f64 = 0.5;
/// Where the cost gives no hint.
const FALLBACK_RATE: f64 = 0.1;
const TRIAL_ITERATIONS: usize = 100;
const MOST_HALVINGS: usize = 60;
/// A step of this share of the way is small enough, even if J jitters.
const SHORT_STRIDE: f64 = 0.05;
/// Jitter at a kink may halve a rate that the curvature allows this many times.
const KINK_HALVINGS: usize = 3;
/// In the end J may jitter by this share of what it has fallen.
const JITTER: f64 = 0.05;

/// The largest eigenvalue of the Hessian, or for a loss that is not quadratic a bound on it.
fn steepest_curvature(slice: &Slice) -> Option<f64> {
    if slice.cost.scoring()?.loss.has_kink() {
        return None;
    }
    let shape = slice.shape()?;
    let hessian = shape.tr_mul(&shape);
    if !hessian.iter().all(|entry| entry.is_finite()) {
        return None;
    }
    let curvature = hessian.symmetric_eigenvalues().max();
    (curvature > 0.0).then_some(curvature)
}

/// For squared loss, plain descent converges just below this rate and diverges just above it.
pub fn largest_stable_rate(slice: &Slice) -> Option<f64> {
    if !slice.is_quadratic() {
        return None;
    }
    steepest_curvature(slice).map(|curvature| 2.0 / curvature)
}

/// A one-digit rate at which `recipe` goes downhill from every start.
pub fn automatic_rate(course: &Course, recipe: &Recipe) -> f64 {
    let rates = course
        .starts
        .iter()
        .map(|start| rate_from(start, course, recipe));
    rates.fold(f64::INFINITY, f64::min)
}

/// A guess is tried, and halved while J ever tops its start. Across a kink J may do so at any rate,
/// so the halving also stops once a smaller rate would only slow the path.
fn rate_from(start: &[f64], course: &Course, recipe: &Recipe) -> f64 {
    let Course {
        slice, distance, ..
    } = *course;
    let steepness = steepness(slice, start);
    // Seen from far away an elbow is a kink, and its curvature would allow only a crawl.
    let has_elbow = slice
        .cost
        .scoring()
        .is_some_and(|scoring| scoring.loss.has_elbow());
    let curvature = steepest_curvature(slice).filter(|curvature| {
        let reach = TRIAL_ITERATIONS as f64 * steepness * SHARE_OF_CURVATURE / curvature;
        !has_elbow || reach >= distance
    });
    let plain_rate = match curvature {
        Some(curvature) => SHARE_OF_CURVATURE / curvature,
        None => FIRST_STRIDE * distance / steepness,
    };
    let scales = Scales {
        plain_rate,
        distance,
    };
    let is_known_stable = curvature.is_some() && slice.cost.is_convex() && recipe.batch.is_none();
    let mut rate = first_guess(recipe, scales);
    for halvings in 0..MOST_HALVINGS {
        let trial = Recipe {
            pace: Pace::Constant(rate),
            iterations: recipe.iterations.min(TRIAL_ITERATIONS),
            ..recipe.clone()
        };
        let path = Descent::run(slice, start, &trial, &Progress::default());
        let is_bounded = !path.diverged() && path.ending != Ending::Undefined;
        // Newton's method climbs to a saddle or a maximum at any rate.
        let may_climb = recipe.rule.definition().needs == Needs::Hessian;
        let is_slow_enough = (is_known_stable && halvings >= KINK_HALVINGS)
            || longest_stride(&path) <= SHORT_STRIDE * distance;
        let is_calm = !has_elbow || recipe.batch.is_some() || settles(&path);
        if is_bounded
            && is_calm
            && (stays_below_start(&path, recipe) || may_climb || is_slow_enough)
        {
            break;
        }
        rate = one_digit(rate / 2.0);
    }
    rate
}

fn first_guess(recipe: &Recipe, scales: Scales) -> f64 {
    let first_rate = recipe.rule.definition().first_rate;
    match first_rate.map(|first_rate| first_rate(scales, &recipe.decays)) {
        Some(guess) if guess.is_normal() && recipe.batch.is_some() => {
            one_digit(guess / BATCH_CAUTION)
        }
        Some(guess) if guess.is_normal() => one_digit(guess),
        _ => FALLBACK_RATE,
    }
}

fn steepness(slice: &Slice, point: &[f64]) -> f64 {
    let mut gradient = vec![0.0; point.len()];
    slice.gradient(point, None, &mut gradient);
    gradient.into_iter().fold(0.0, f64::hypot)
}

fn stays_below_start(path: &Descent, recipe: &Recipe) -> bool {
    let mut ceiling = path.steps[0].cost;
    if recipe.batch.is_some() {
        ceiling += BATCH_NOISE * ceiling.abs();
    }
    !path.steps.iter().any(|step| has_risen(ceiling, step.cost))
}

/// Whether the second half of a path stays near its lowest, where it might leap to and fro over a kink.
fn settles(path: &Descent) -> bool {
    let costs: Vec<f64> = path.steps.iter().map(|step| step.cost).collect();
    let lowest = costs.iter().copied().fold(f64::INFINITY, f64::min);
    let fall = costs[0] - lowest;
    let late = &costs[costs.len().div_ceil(2)..];
    let is_level = |&cost: &f64| cost - lowest <= JITTER * fall;
    !has_risen(lowest, costs[0]) || late.is_sorted_by(|a, b| a >= b) || late.iter().all(is_level)
}

fn longest_stride(path: &Descent) -> f64 {
    let legs = path.steps.array_windows();
    let strides = legs.map(|[from, to]| stride(&from.point, &to.point));
    strides.fold(0.0, f64::max)
}

/// Rounds down, but not past a round number that `value` misses only by rounding.
fn one_digit(value: f64) -> f64 {
    const SLACK: f64 = 1e-9;
    let power = magnitude(value);
    decimal((decimal(value, -power) + SLACK).floor(), power)
}
