//! The first-order (KKT) conditions, which every solver's answer must meet on the original data.
//!
//! At a minimum the gradient of the rows and a subgradient of the penalty cancel. This is a backward
//! error test: a θ that passes is the exact minimum for data within little more than rounding of the
//! given data.

use nalgebra::DVector;

use crate::cost::loss::problem::Problem;
use crate::cost::loss::rows::Rows;
use crate::cost::loss::term::{Term, sign};
use crate::math::tolerance::{SOLVER_ERROR, SUMMATION_ERROR};
use crate::math::vector::{add_scaled, dot, sum_by};

/// The gradient that may remain, as a share of its terms. About √ε, since J is then off by its
/// square.
const IMBALANCE: f64 = 1e-8;
/// The same for the ridge's part.
const RIDGE_IMBALANCE: f64 = 1e-6;
/// Slopes this small have underflowed.
const VANISHED: f64 = 1e-200;
/// What a solver may leave in z, as a share of a typical z.
const SOLVER_ROUNDING: f64 = 1e-11;
/// A cap on z's allowed error, as a share of the target's spread. Without it a huge θ would have so
/// much rounding that it passed any test.
const MOST_Z_ERROR: f64 = 1e-2;

/// The gradient at some θ, with bounds on its rounding error.
pub struct Optimality {
    pub z: Vec<f64>,
    /// How far each z may be from what the solver meant.
    pub z_errors: Vec<f64>,
    pub slopes: Vec<f64>,
    /// The rows' part of the gradient, and how far rounding may have moved it.
    pub gradient: DVector<f64>,
    pub slack: DVector<f64>,
}

impl Optimality {
    /// `claimed` are the solver's slopes, which are clamped to what z and its error allow.
    pub fn from_rows(
        term: &dyn Term,
        problem: &Problem,
        point: &DVector<f64>,
        claimed: Option<&[f64]>,
    ) -> Self {
        let rows = problem.rows();
        let z = rows.z(point.as_slice());
        let typical = problem.typical_z();
        let z_errors = z_errors(rows, point, &z, problem.offset_centre(), typical);
        let [mut slopes, low, high] = [0.0, -1.0, 1.0].map(|side| {
            let mut slopes = z.clone();
            add_scaled(&mut slopes, side, &z_errors);
            term.to_slopes(&mut slopes);
            slopes
        });
        let mut slope_errors = vec![0.0; z.len()];
        let mut steepest = 0.0;
        if let Some(claimed) = claimed {
            for (i, slope) in slopes.iter_mut().enumerate() {
                *slope = claimed[i].max(low[i]).min(high[i]);
            }
            steepest = term.slope(typical) - term.slope(-typical);
        } else {
            for (i, slope_error) in slope_errors.iter_mut().enumerate() {
                *slope_error = (high[i] - low[i]).abs();
            }
        }
        steepest = slopes.iter().fold(steepest, |most, s| s.abs().max(most));
        for (slope_error, slope) in slope_errors.iter_mut().zip(&slopes) {
            *slope_error += IMBALANCE * slope.abs() + SOLVER_ERROR * steepest + VANISHED;
        }
        let (gradient, slack) = weighted_sum(rows, &problem.centres(), &slopes, &slope_errors);
        Self {
            z,
            z_errors,
            slopes,
            gradient,
            slack,
        }
    }

    /// For squared error, with the factor's few rows in place of the data. Those are mixtures of
    /// the real ones, so they all get the same error bound.
    pub fn from_factor(problem: &Problem, point: &DVector<f64>) -> Self {
        let factor = &problem.factor.0;
        let size = point.len();
        let rows = Rows::from_factor(&problem.factor);
        let z = rows.z(point.as_slice());
        let first = usize::from(problem.has_intercept());
        let spread = factor.column(size).rows_range(first..).norm();
        let parts: f64 = (0..size).map(|j| point[j].abs() * problem.norm(j)).sum();
        let z_error = (SUMMATION_ERROR * parts).min(MOST_Z_ERROR * spread)
            + SUMMATION_ERROR * problem.norm(size)
            + SOLVER_ROUNDING * spread;
        let slope_error = z_error + IMBALANCE * dot(&z, &z).sqrt();
        let means = DVector::from_fn(size, |j, _| {
            if first > 0 && j > 0 {
                factor[(0, j)] / factor[(0, 0)]
            } else {
                0.0
            }
        });
        let (gradient, slack) = weighted_sum(&rows, &means, &z, &vec![slope_error; z.len()]);
        Self {
            z_errors: vec![z_error; z.len()],
            slopes: z.clone(),
            z,
            gradient,
            slack,
        }
    }

    /// Whether the penalty balances the rows along every parameter. Never, if anything is NaN.
    pub fn holds(&self, problem: &Problem, point: &DVector<f64>) -> bool {
        let ridge_parts = problem.ridges().component_mul(point).dot(point).sqrt();
        (0..point.len()).all(|j| {
            let penalty = problem.penalty_on(j);
            let slope = self.gradient[j] + penalty.ridge * point[j];
            let excess = if point[j] == 0.0 {
                slope.abs() - penalty.lasso
            } else {
                (slope + penalty.lasso * sign(point[j])).abs()
            };
            let of_ridge = RIDGE_IMBALANCE * penalty.ridge.sqrt() * ridge_parts;
            excess.is_finite() && excess <= self.slack[j] + IMBALANCE * penalty.lasso + of_ridge
        })
    }
}

fn z_errors(rows: &Rows, point: &DVector<f64>, z: &[f64], centre: f64, typical: f64) -> Vec<f64> {
    let count = rows.len() as f64;
    let parts = rows.sizes_of_parts(point);
    let mean_part = sum_by(&parts, |part| part) / count;
    let spread = typical + sum_by(&rows.offset, |offset| (offset - centre).abs()) / count;
    let z_error = |i: usize| {
        (SUMMATION_ERROR * (parts[i] + mean_part)).min(MOST_Z_ERROR * spread)
            + SUMMATION_ERROR * (rows.offset[i].abs() + z[i].abs())
            + SOLVER_ROUNDING * typical
    };
    (0..rows.len()).map(z_error).collect()
}

/// Σ slope × row, and how far it moves if each slope does by its error. The columns are centred,
/// or a timestamp's size would hide its gradient.
fn weighted_sum(
    rows: &Rows,
    centres: &DVector<f64>,
    slopes: &[f64],
    slope_errors: &[f64],
) -> (DVector<f64>, DVector<f64>) {
    let mut gradient = DVector::zeros(centres.len());
    let mut slack = DVector::zeros(centres.len());
    for (j, raw) in rows.columns.iter().enumerate() {
        let mut column = rows.centred_column(j, centres[j]);
        gradient[j] = dot(&column, slopes);
        let rounding = SUMMATION_ERROR * dot(raw, raw).sqrt() * dot(slopes, slopes).sqrt();
        for entry in &mut column {
            *entry = entry.abs();
        }
        slack[j] = dot(&column, slope_errors) + rounding;
    }
    (gradient, slack)
}
