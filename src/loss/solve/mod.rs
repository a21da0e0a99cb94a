//! The minimum of a model's cost, solved for exactly.

mod lasso;
mod least_squares;
mod newton;
mod rank;
mod simplex;
mod standard;

use least_squares::LeastSquares;
use nalgebra::DVector;
use newton::Smooth;
use standard::Standard;

use super::model::{ModelSlice, Scoring};
use crate::number::round_to_digits;
use crate::request::Loss;

/// Past this size of z a row has all but stopped pulling, which is how separable classes show.
const SATURATED: f64 = 14.0;
/// Absolute error under ridge is solved as Huber's loss with δ this share of a typical residual.
const SHARPEST: f64 = 1e-10;
const TILT: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Solution {
    /// The whole vector. Where no minimum is attained, a good fit of modest size stands in.
    pub theta: Vec<f64>,
    pub attained: bool,
    pub unique: bool,
}

impl Scoring {
    /// The best θ that keeps the values in `fixed`.
    pub fn solve(&self, fixed: &[Option<f64>]) -> Solution {
        let mut theta: Vec<f64> = fixed.iter().map(|value| value.unwrap_or(0.0)).collect();
        let free: Vec<usize> = (0..fixed.len())
            .filter(|&index| fixed[index].is_none())
            .collect();
        if free.is_empty() {
            return Solution {
                theta,
                attained: true,
                unique: true,
            };
        }
        let slice = ModelSlice::new(self, &theta, &free);
        let solution = solve_slice(&slice);
        free.iter()
            .zip(tidy(&slice, solution.theta))
            .for_each(|(&index, value)| theta[index] = value + 0.0);
        Solution { theta, ..solution }
    }
}

/// Here `theta` holds the moving parameters only.
fn solve_slice(slice: &ModelSlice) -> Solution {
    let (loss, penalty) = (slice.model.loss, slice.model.price());
    let mut standard = Standard::of(slice);
    let squares = LeastSquares::solve(slice, &standard);
    if loss.is_quadratic() && penalty.lasso == 0.0 {
        return Solution {
            theta: squares.point,
            attained: true,
            unique: squares.unique,
        };
    }
    let (phi, attained, unique) = if loss.is_quadratic() {
        let (phi, unique) = lasso::of_squares(slice, &standard);
        (phi, true, unique)
    } else if loss.classifies() {
        standard.centre_on_medians(slice);
        classify(slice, &standard)
    } else {
        standard.centre_on_medians(slice);
        let (phi, unique) = resist_outliers(slice, &standard, standard.scaled(&squares.point));
        (phi, true, unique)
    };
    let unique = unique && (squares.unique || penalty.lasso > 0.0);
    Solution {
        theta: standard.unscaled(&phi),
        attained,
        unique,
    }
}

/// Absolute error and Huber's loss, from the least-squares fit.
fn resist_outliers(
    slice: &ModelSlice,
    standard: &Standard,
    mut phi: DVector<f64>,
) -> (DVector<f64>, bool) {
    let rows = standard.rows(slice);
    let absolute = slice.model.loss == Loss::Absolute;
    if absolute && slice.model.price().ridge == 0.0 {
        return simplex::least_absolute(rows, &standard.lasso, &phi);
    }
    let residual = rows.total(Loss::Absolute, phi.as_slice()) / rows.len() as f64;
    let typical = residual.max(1e-6 * phi.amax()).max(1e-100);
    let goal = if let Loss::Huber(delta) = slice.model.loss {
        delta
    } else {
        typical * SHARPEST
    };
    // Newton's method needs rows inside the quadratic zone, so the zone narrows by stages.
    let (mut delta, mut problem) = (typical, Smooth::new(&rows, Loss::Huber(typical), standard));
    loop {
        delta = goal.max(delta / 8.0);
        (problem.loss, problem.ridge) = (
            Loss::Huber(delta),
            &standard.ridge * if absolute { delta } else { 1.0 },
        );
        phi = problem.minimise(phi);
        if delta == goal {
            break;
        }
    }
    // Small tables of round numbers put rows on the very edge of the zone, where curvature misleads.
    let is_plainly_unique = rows.len() > super::FEW_ROWS && problem.curves_everywhere(&phi);
    let unique = is_plainly_unique || !slides(problem, &phi, goal, typical.max(goal));
    (phi, unique)
}

/// Whether a tilt moves a minimum of Huber's loss a visible share of `size` at no cost.
/// Against curvature, half of what the tilt gains would be paid back.
fn slides(mut problem: Smooth, phi: &DVector<f64>, delta: f64, size: f64) -> bool {
    // Ridge settles the slopes, so only θ₀ can then be in doubt.
    let tilt = tilt(phi.len()).zip_map(&problem.ridge, |tilt, ridge| {
        if ridge > 0.0 {
            0.0
        } else {
            30.0 * tilt * delta
        }
    });
    [1.0, -1.0].into_iter().any(|side| {
        problem.tilt = &tilt * side;
        let moved = problem.minimise(phi.clone());
        problem.tilt.fill(0.0);
        let (shift, rise) = (&moved - phi, problem.value(&moved) - problem.value(phi));
        shift.amax() > 1e-4 * size && rise < 0.1 * tilt.dot(&shift).abs()
    })
}

/// A slope too slight to move a unique minimum. Tilted either way by it, a flat bottom drains to
/// two different corners.
fn tilt(size: usize) -> DVector<f64> {
    let mut random = fastrand::Rng::with_seed(1);
    DVector::from_fn(size, |_, _| TILT * (0.5 + random.f64()))
}

/// The fit, whether a minimum is attained, and whether it is unique.
fn classify(slice: &ModelSlice, standard: &Standard) -> (DVector<f64>, bool, bool) {
    let rows = standard.rows(slice);
    let zeros = || DVector::zeros(slice.moving.len());
    let mut problem = Smooth::new(&rows, Loss::Logistic, standard);
    let mut phi = problem.minimise(zeros());
    let penalised = slice.model.price().value(1.0) > 0.0;
    let saturates = rows.all(phi.as_slice()).iter().any(|z| z.abs() > SATURATED);
    if !penalised && saturates && simplex::separates(&rows) {
        problem.ridge.fill(0.01 * rows.len() as f64);
        return (problem.minimise(zeros()), false, false);
    }
    let mut attained = true;
    if slice.model.loss == Loss::SigmoidSquared {
        problem.loss = Loss::SigmoidSquared;
        let mut found = [0.0, 1.0, 4.0].map(|stretch| problem.minimise(&phi * stretch));
        found.sort_by(|a, b| problem.value(a).total_cmp(&problem.value(b)));
        let [lowest, ..] = found;
        // This loss gives up on wrong rows, so it can keep falling as the sigmoid sharpens to a step.
        attained = problem.value(&(&lowest * 2.0)) > problem.value(&lowest) * (1.0 + 1e-9)
            || lowest.amax() < 1.0;
        phi = if attained { lowest } else { phi };
    }
    let unique = attained && (slice.model.price().lasso == 0.0 || problem.curves_everywhere(&phi));
    (phi, attained, unique)
}

/// Turns 0.9999999999999998 into 1, where the rows themselves show that to be better.
fn tidy(slice: &ModelSlice, point: Vec<f64>) -> Vec<f64> {
    if slice.model.data.rows() > super::FEW_ROWS {
        return point;
    }
    let size = |axis: usize| point[axis].abs() * slice.factor.0.column(axis).norm();
    let negligible = 1e-13
        * (0..point.len())
            .map(size)
            .fold(slice.factor.0.column(point.len()).norm(), f64::max);
    let rounded = |digits| -> Vec<f64> {
        let round = |axis| {
            if size(axis) < negligible {
                0.0
            } else {
                round_to_digits(point[axis], digits)
            }
        };
        (0..point.len()).map(round).collect()
    };
    let (cost, short) = (slice.value_by_rows(&point), rounded(8));
    let short_cost = slice.value_by_rows(&short);
    let is_short_already = rounded(14) == short && short_cost <= cost * (1.0 + 1e-14);
    if is_short_already || short_cost < cost * (1.0 - 1e-13) {
        short
    } else {
        point
    }
}
