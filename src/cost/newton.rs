//! A local minimum of any cost within bounds, by Bertsekas's projected Newton method.
//!
//! The Hessian's eigenvalues are taken by their size, so that every step leads downhill. Where the
//! steps stall short of a smooth minimum, as on a kink, Nelder–Mead takes over.

use nalgebra::{DMatrix, DVector};

use super::{Domain, Kernel};
use crate::math::nelder_mead::{self, EvaluatedPoint};
use crate::math::tolerance::{SOLVER_ERROR, SUMMATION_ERROR};

/// A line search changes the step's length by this factor a trial, at most this often.
const LENGTH_FACTOR: f64 = 3.0;
const MOST_TRIALS: usize = 30;
/// With a unit diagonal, an eigenvalue of the Hessian below this may be the rounding error of 0.
const LEAST_CURVATURE: f64 = 1e-12;
/// Far more than the two or three that an eigenvalue takes.
const EIGEN_ITERATIONS: usize = 100;
/// A step that gains nothing is the last if it is within this share of the point. On an asymptote,
/// such as that of 1 + e⁻ˣ, it is some thousandths at the least.
const SHORT_STEP: f64 = 1e-5;
/// A descent that gets this far has run away. The proof reaches no further.
pub const FAR: f64 = 1e30;

/// How long a descent goes on.
#[derive(Clone, Copy)]
pub struct Effort {
    steps: usize,
    /// The first edges of each simplex, relative to each parameter. One can collapse early.
    edges: &'static [f64],
    moves_per_parameter: usize,
}

impl Effort {
    /// Rosenbrock's valley takes about 25 steps, and a start that is far off in size a few dozen
    /// more. The moves are the customary limit.
    const THOROUGH: Self = Self {
        steps: 100,
        edges: &[1e-1, -1e-2, 1e-4, -1e-7],
        moves_per_parameter: 200,
    };
    /// Enough to rank local minima.
    pub const BRIEF: Self = Self {
        steps: 40,
        edges: &[1e-1],
        moves_per_parameter: 20,
    };
}

pub struct Minimised {
    pub fit: EvaluatedPoint,
    /// Whether J is smooth there, and rises in every direction that the bounds allow.
    pub is_strict: bool,
}

/// Descends from `start`, of which only the `free` coordinates move.
pub fn minimise(
    kernel: &dyn Kernel,
    domain: &Domain,
    free: &[usize],
    start: Vec<f64>,
) -> Minimised {
    descend(kernel, domain, free, start, Effort::THOROUGH)
}

pub fn descend(
    kernel: &dyn Kernel,
    domain: &Domain,
    free: &[usize],
    start: Vec<f64>,
    effort: Effort,
) -> Minimised {
    let problem = BoundedProblem {
        kernel,
        domain,
        free,
    };
    let mut fit = problem.evaluated(start);
    for _ in 0..effort.steps {
        if !fit.cost.is_finite() || fit.point.iter().any(|value| value.abs() > FAR) {
            return Minimised {
                fit,
                is_strict: false,
            };
        }
        let Some(step) = problem.step(&fit.point) else {
            break;
        };
        if step.is_last(&fit) {
            // The cost no longer changes, but this step doubles the digits of θ.
            let last = problem.moved(&fit.point, &step, 1.0);
            let is_as_low = last.cost <= fit.cost + SOLVER_ERROR * fit.cost.abs();
            return Minimised {
                fit: if is_as_low { last } else { fit },
                is_strict: true,
            };
        }
        match problem.line_search(&fit, &step) {
            Some(lower) => fit = lower,
            None => break,
        }
    }
    Minimised {
        fit: problem.by_nelder_mead(fit, effort),
        is_strict: false,
    }
}

/// The nearest point in the domain, with a cost that is infinite where J is undefined.
pub fn evaluated(kernel: &dyn Kernel, domain: &Domain, point: Vec<f64>) -> EvaluatedPoint {
    let point = domain.clamped(point);
    let cost = kernel.value(&point);
    EvaluatedPoint {
        point,
        cost: if cost.is_nan() { f64::INFINITY } else { cost },
    }
}

struct BoundedProblem<'a> {
    kernel: &'a dyn Kernel,
    domain: &'a Domain,
    free: &'a [usize],
}

struct Step {
    /// For each coordinate of the point.
    change: Vec<f64>,
    /// The gain if J were quadratic.
    predicted_gain: f64,
    is_positive_definite: bool,
}

impl Step {
    fn is_last(&self, from: &EvaluatedPoint) -> bool {
        let largest = |values: &[f64]| values.iter().fold(0.0, |most, v| v.abs().max(most));
        let (length, size) = (largest(&self.change), largest(&from.point));
        let gains_nothing = self.predicted_gain <= SUMMATION_ERROR * from.cost.abs();
        let share = if gains_nothing {
            SHORT_STEP
        } else {
            SOLVER_ERROR
        };
        self.is_positive_definite && length <= share * size
    }
}

impl BoundedProblem<'_> {
    fn evaluated(&self, point: Vec<f64>) -> EvaluatedPoint {
        evaluated(self.kernel, self.domain, point)
    }

    fn moved(&self, point: &[f64], step: &Step, length: f64) -> EvaluatedPoint {
        let pairs = point.iter().zip(&step.change);
        self.evaluated(
            pairs
                .map(|(value, change)| value + length * change)
                .collect(),
        )
    }

    /// `None` where the derivatives are missing or not finite.
    fn step(&self, point: &[f64]) -> Option<Step> {
        let mut gradient = vec![0.0; point.len()];
        self.kernel.gradient(point, None, &mut gradient);
        let hessian = self.kernel.hessian(point, None)?;
        let mut moving = self.free.to_vec();
        moving.retain(|&index| !self.domain.blocks(index, point[index], -gradient[index]));
        let size = moving.len();
        // A unit diagonal makes the step independent of the parameters' units.
        let units = DVector::from_fn(size, |row, _| {
            let curvature = hessian[(moving[row], moving[row])].abs();
            if curvature.is_normal() {
                curvature.sqrt().recip()
            } else {
                1.0
            }
        });
        let slopes = DVector::from_fn(size, |row, _| gradient[moving[row]] * units[row]);
        let scaled = DMatrix::from_fn(size, size, |row, column| {
            hessian[(moving[row], moving[column])] * units[row] * units[column]
        });
        if !scaled.iter().chain(&slopes).all(|entry| entry.is_finite()) {
            return None;
        }
        let mut step = Step {
            change: vec![0.0; point.len()],
            predicted_gain: 0.0,
            is_positive_definite: true,
        };
        if size == 0 {
            return Some(step);
        }
        let eigen = scaled.try_symmetric_eigen(f64::EPSILON, EIGEN_ITERATIONS * size)?;
        for (&curvature, axis) in eigen
            .eigenvalues
            .iter()
            .zip(eigen.eigenvectors.column_iter())
        {
            let slope = axis.dot(&slopes);
            let length = -slope / curvature.abs().max(LEAST_CURVATURE);
            step.predicted_gain -= length * slope / 2.0;
            step.is_positive_definite &= curvature > LEAST_CURVATURE;
            for (row, &index) in moving.iter().enumerate() {
                step.change[index] += length * axis[row] * units[row];
            }
        }
        Some(step)
    }

    /// Shortens the step until it gains. A whole step that gains is lengthened while that gains more,
    /// since on an exponential slope Newton's steps are far too short.
    fn line_search(&self, from: &EvaluatedPoint, step: &Step) -> Option<EvaluatedPoint> {
        let mut best = self.moved(&from.point, step, 1.0);
        let factor = if best.cost < from.cost {
            LENGTH_FACTOR
        } else {
            LENGTH_FACTOR.recip()
        };
        let mut length = 1.0;
        for _ in 0..MOST_TRIALS {
            length *= factor;
            let trial = self.moved(&from.point, step, length);
            if best.cost < from.cost && trial.cost >= best.cost {
                break;
            }
            best = trial;
        }
        (best.cost < from.cost).then_some(best)
    }

    fn by_nelder_mead(&self, mut fit: EvaluatedPoint, effort: Effort) -> EvaluatedPoint {
        let corner = |point| self.evaluated(point);
        let moves = effort.moves_per_parameter * self.free.len();
        for &edge in effort.edges {
            fit = nelder_mead::minimise_around(&fit, self.free, edge, &corner, moves);
        }
        fit
    }
}
