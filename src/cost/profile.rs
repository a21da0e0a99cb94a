//! A cost whose intercept is at its best for each value of the other parameters.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{Cost, Kernel, Objective, Predictor};
use crate::cost::loss::Solution;
use crate::request::error::Result;

/// The best intercept is bracketed by doubling a step, and the bracket narrowed, at most this often.
const MOST_STEPS: usize = 200;
/// The bracket is narrow enough at this share of its first width.
const PRECISION: f64 = 1e-13;
/// Or the slope is this share of its first. J then errs by the square of that.
const LEVEL: f64 = 1e-7;
/// About how many gradients the search takes, unless J is quadratic.
const USUAL_STEPS: usize = 12;

#[derive(Debug)]
pub struct Profile {
    pub cost: Cost,
    pub intercept: usize,
}

impl Objective for Profile {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        if moving.is_empty() || moving.contains(&self.intercept) {
            return self.cost.kernel(theta, moving);
        }
        let whole = self
            .cost
            .kernel(theta, &[&[self.intercept], moving].concat());
        let shape = whole.shape();
        let curvature = shape.as_ref().map_or(1.0, |shape| shape[(0, 0)].powi(2));
        Arc::new(ProfileKernel {
            whole,
            intercept: self.intercept,
            first_guess: theta[self.intercept],
            curvature,
            shape,
        })
    }

    fn solve(&self, fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        self.cost.solve(fixed)
    }

    fn is_convex(&self) -> bool {
        self.cost.is_convex()
    }

    fn is_continuous(&self) -> bool {
        self.cost.is_continuous()
    }

    fn rows(&self) -> Option<usize> {
        self.cost.rows()
    }

    fn predictor(&self) -> Option<&dyn Predictor> {
        self.cost.predictor()
    }
}

#[derive(Debug)]
struct ProfileKernel {
    /// Over the intercept, then the moving parameters.
    whole: Arc<dyn Kernel>,
    intercept: usize,
    first_guess: f64,
    /// Roughly, J's second derivative by the intercept.
    curvature: f64,
    shape: Option<DMatrix<f64>>,
}

impl ProfileKernel {
    /// The best intercept, followed by `point`.
    fn completed(&self, point: &[f64]) -> Vec<f64> {
        let mut whole = [&[self.first_guess], point].concat();
        let mut gradient = vec![0.0; whole.len()];
        let mut slope = |intercept: f64| {
            whole[0] = intercept;
            self.whole.gradient(&whole, None, &mut gradient);
            gradient[0]
        };
        let newton_step = -slope(self.first_guess) / self.curvature;
        whole[0] = if self.whole.is_quadratic() {
            self.first_guess + newton_step
        } else {
            root(slope, self.first_guess, newton_step)
        };
        whole
    }
}

/// Where a rising function crosses zero, which is on the side of `start` that `step` points to.
///
/// The bracket narrows by false position, in the Illinois form that keeps either end from sticking.
fn root(mut function: impl FnMut(f64) -> f64, start: f64, mut step: f64) -> f64 {
    let (mut kept, mut at_kept) = (start, function(start));
    let (mut latest, mut at_latest) = (start, at_kept);
    let level = LEVEL * at_kept.abs();
    for _ in 0..MOST_STEPS {
        if at_latest * at_kept <= 0.0 {
            break;
        }
        (kept, at_kept) = (latest, at_latest);
        latest += step;
        at_latest = function(latest);
        step *= 2.0;
    }
    let narrow = PRECISION * ((latest - kept).abs() + latest.abs());
    for _ in 0..MOST_STEPS {
        if at_latest.abs() <= level || at_latest * at_kept >= 0.0 || (latest - kept).abs() <= narrow
        {
            break;
        }
        let next = latest - at_latest * (latest - kept) / (at_latest - at_kept);
        let at_next = function(next);
        if at_next * at_latest < 0.0 {
            (kept, at_kept) = (latest, at_latest);
        } else {
            at_kept /= 2.0;
        }
        (latest, at_latest) = (next, at_next);
    }
    latest
}

impl Kernel for ProfileKernel {
    fn value(&self, point: &[f64]) -> f64 {
        self.whole.value(&self.completed(point))
    }

    fn precise_value(&self, point: &[f64]) -> f64 {
        self.whole.precise_value(&self.completed(point))
    }

    /// J is level along the intercept there, so the intercept's own movement adds nothing.
    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        let mut whole = vec![0.0; point.len() + 1];
        self.whole
            .gradient(&self.completed(point), batch, &mut whole);
        gradient.copy_from_slice(&whole[1..]);
    }

    /// The Schur complement of the intercept's entry.
    fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        let whole = self.whole.hessian(&self.completed(point), batch)?;
        let entry = |row, column| {
            whole[(row, column)] - whole[(row, 0)] * whole[(0, column)] / whole[(0, 0)]
        };
        Some(DMatrix::from_fn(point.len(), point.len(), |row, column| {
            entry(row + 1, column + 1)
        }))
    }

    fn work(&self) -> usize {
        self.whole.work() * if self.is_quadratic() { 3 } else { USUAL_STEPS }
    }

    fn shape(&self) -> Option<DMatrix<f64>> {
        Some(self.shape.clone()?.remove_row(0).remove_column(0))
    }

    fn is_quadratic(&self) -> bool {
        self.whole.is_quadratic()
    }

    fn profiled_intercept(&self) -> Option<usize> {
        Some(self.intercept)
    }

    fn set_profiled(&self, point: &[f64], theta: &mut [f64]) {
        theta[self.intercept] = self.completed(point)[0];
    }
}
