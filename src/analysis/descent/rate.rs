//! The largest stable learning rate, and the one that `auto` chooses.

use nalgebra::DMatrix;

use super::descent_problem::DescentProblem;
use super::divergence::has_risen;
use super::path::{Descent, Ending};
use super::run_settings::{LearningRate, RunSettings};
use crate::analysis::optimizer::{Needs, Scales};
use crate::cost::Slice;
use crate::math::number::{decimal, magnitude};
use crate::math::progress::Progress;

/// Plain descent is stable below 2 over the steepest curvature, and does not zigzag below 1.
const SHARE_OF_CURVATURE: f64 = 0.7;
/// Without a curvature, the first step goes this share of the way, so that several steps show.
const FIRST_STEP_SHARE: f64 = 0.1;
/// A batch's gradient is noisy, so its rate is this many times smaller.
const BATCH_DIVISOR: f64 = 3.0;
/// The noise of batches may lift J by this share of its fall.
const BATCH_JITTER: f64 = 0.5;
/// Without batches J may rise by this share of its fall, which barely shows in a history.
const JITTER: f64 = 0.02;
/// The usual textbook rate, for where the cost gives no hint.
const FALLBACK_RATE: f64 = 0.1;
/// The length of a default run. It is fixed, so that `--iterations` does not change the rate.
const TRIAL_ITERATIONS: usize = 100;
/// Enough to shrink a step by 10¹⁸, past the precision of θ.
const MOST_HALVINGS: usize = 60;

/// The largest eigenvalue of the Hessian, or for a loss that is not quadratic a bound on it.
fn steepest_curvature(slice: &Slice) -> Option<f64> {
    if slice.cost.scoring()?.loss.has_kink() {
        return None;
    }
    let shape = slice.shape()?;
    spectral_radius(&shape.tr_mul(&shape))
}

/// The largest size of an eigenvalue, if that is finite and above 0.
fn spectral_radius(hessian: &DMatrix<f64>) -> Option<f64> {
    if !hessian.iter().all(|entry| entry.is_finite()) {
        return None;
    }
    let radius = hessian.symmetric_eigenvalues().amax();
    (radius > 0.0).then_some(radius)
}

/// For squared loss, plain descent converges just below this rate and diverges just above it.
pub fn largest_stable_rate(slice: &Slice) -> Option<f64> {
    if !slice.is_quadratic() {
        return None;
    }
    steepest_curvature(slice).map(|curvature| 2.0 / curvature)
}

/// A one-digit rate at which `run_settings` goes downhill from every start.
pub fn automatic_rate(descent_problem: &DescentProblem, run_settings: &RunSettings) -> f64 {
    let rates = descent_problem
        .starts
        .iter()
        .map(|start| rate_from(start, descent_problem, run_settings));
    rates.fold(f64::INFINITY, f64::min)
}

/// Backtracking on whole runs: a guess is halved until a trial run goes downhill.
///
/// From a minimum, or from a kink that every step overshoots, no rate does. Then the result is the
/// largest rate that keeps J near its start.
fn rate_from(start: &[f64], descent_problem: &DescentProblem, run_settings: &RunSettings) -> f64 {
    let slice = descent_problem.slice;
    let scales = Scales {
        plain_rate: plain_rate(start, descent_problem),
        distance: descent_problem.distance,
    };
    // Newton's method climbs to a saddle or a maximum at any rate.
    let may_climb =
        run_settings.rule.definition().needs == Needs::Hessian && !slice.cost.is_convex();
    let jitter = if run_settings.batch.is_some() {
        BATCH_JITTER
    } else {
        JITTER
    };
    let mut rate = first_guess(run_settings, scales);
    let mut harmless_rate = None;
    for _ in 0..MOST_HALVINGS {
        if let Some(costs) = trial_costs(slice, start, run_settings, rate) {
            if may_climb || goes_downhill(&costs, jitter) {
                return rate;
            }
            let peak = highest(&costs);
            if peak - costs[0] <= jitter * costs[0].abs() {
                harmless_rate.get_or_insert(rate);
            }
            if costs.iter().all(|&cost| !has_risen(cost, peak)) {
                // J no longer changes, so smaller rates have nothing to show.
                break;
            }
        }
        rate = one_digit(rate / 2.0);
    }
    harmless_rate.unwrap_or(rate)
}

/// A guess at the rate for plain gradient descent.
fn plain_rate(start: &[f64], descent_problem: &DescentProblem) -> f64 {
    let slice = descent_problem.slice;
    let gradient_norm = gradient_norm(slice, start);
    let by_distance = FIRST_STEP_SHARE * descent_problem.distance / gradient_norm;
    let Some(scoring) = slice.cost.scoring() else {
        // A function's curvature is known only at the start, so it can only cap the guess.
        let hessian = slice.hessian(start, None);
        let curvature = hessian.and_then(|hessian| spectral_radius(&hessian));
        return curvature.map_or(by_distance, |curvature| {
            by_distance.min(SHARE_OF_CURVATURE / curvature)
        });
    };
    let Some(curvature) = steepest_curvature(slice) else {
        return by_distance;
    };
    let by_curvature = SHARE_OF_CURVATURE / curvature;
    // Far from the fit Huber's loss is linear, and the curvature at its centre allows only tiny steps.
    let reach = TRIAL_ITERATIONS as f64 * gradient_norm * by_curvature;
    if scoring.loss.has_linear_tails() && reach < descent_problem.distance {
        by_distance
    } else {
        by_curvature
    }
}

/// J at each step of a trial run, unless that diverges or leaves J's domain.
fn trial_costs(
    slice: &Slice,
    start: &[f64],
    run_settings: &RunSettings,
    rate: f64,
) -> Option<Vec<f64>> {
    let iterations = match run_settings.rule.definition().needs {
        // Hessians are expensive, and the limit on work counts only those of the run itself.
        Needs::Hessian => run_settings.iterations.min(TRIAL_ITERATIONS),
        Needs::Gradient | Needs::Line => TRIAL_ITERATIONS,
    };
    let trial = RunSettings {
        learning_rate: LearningRate::Constant(rate),
        iterations,
        ..run_settings.clone()
    };
    let path = Descent::run(slice, start, &trial, &Progress::default());
    let is_bounded = !path.diverged() && path.ending != Ending::Undefined;
    is_bounded.then(|| path.steps.iter().map(|step| step.cost).collect())
}

/// Whether J stays below its start throughout the second half, with no sawtooth there.
///
/// A fixed rate always jitters across a kink, so rises of `jitter` times the fall are allowed. The
/// first half may rise further, as momentum does when it overshoots, but not far above the start.
fn goes_downhill(costs: &[f64], jitter: f64) -> bool {
    let second_half = &costs[costs.len() / 2..];
    let late_peak = highest(second_half);
    let allowed_rise = jitter * (costs[0] - late_peak);
    has_risen(late_peak, costs[0])
        && highest(costs) - costs[0] <= allowed_rise
        && second_half
            .array_windows()
            .all(|[before, after]| after - before <= allowed_rise)
}

fn highest(costs: &[f64]) -> f64 {
    costs.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

fn first_guess(run_settings: &RunSettings, scales: Scales) -> f64 {
    let first_rate = run_settings.rule.definition().first_rate;
    match first_rate.map(|first_rate| first_rate(scales, &run_settings.decays)) {
        Some(guess) if guess.is_normal() && run_settings.batch.is_some() => {
            one_digit(guess / BATCH_DIVISOR)
        }
        Some(guess) if guess.is_normal() => one_digit(guess),
        _ => FALLBACK_RATE,
    }
}

fn gradient_norm(slice: &Slice, point: &[f64]) -> f64 {
    let mut gradient = vec![0.0; point.len()];
    slice.gradient(point, None, &mut gradient);
    gradient.into_iter().fold(0.0, f64::hypot)
}

/// Rounds down, but not past a round number that `value` misses only by rounding.
fn one_digit(value: f64) -> f64 {
    const SLACK: f64 = 1e-9;
    let power = magnitude(value);
    decimal((decimal(value, -power) + SLACK).floor(), power)
}
