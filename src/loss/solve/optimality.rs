//! The test that every answer must pass, made on the data as given and on the θ that is reported.
//!
//! At a minimum the rows' slopes and the penalty's balance along every parameter. A θ that passes
//! is the exact minimum for data that differ from the given by little more than their rounding.

use nalgebra::DVector;

use crate::loss::problem::Problem;
use crate::loss::rows::Rows;
use crate::loss::term::{Term, sign};
use crate::vector::{add_scaled, dot, sum_by};

/// What may be left of a balance, as a share of its parts.
const IMBALANCE: f64 = 1e-8;
/// Likewise of the ridge's, which changes the cost by the square of this.
const RIDGE_IMBALANCE: f64 = 1e-6;
/// What may be left of a slope that should be 0, as a share of the steepest.
const SLOPE_ROUNDING: f64 = 1e-13;
/// Slopes this small have underflowed.
const VANISHED: f64 = 1e-200;
/// The rounding of a sum, as a share of its parts.
const SUM_ROUNDING: f64 = 64.0 * f64::EPSILON;
/// What a solver may leave in z, as a share of a typical z.
const SOLVER_ROUNDING: f64 = 1e-11;
/// However its parts cancel, z may be out by no more than this share of what is being fitted.
/// Otherwise a huge θ would excuse itself.
const MOST_DOUBT: f64 = 1e-2;

/// The state of the rows and the parameters at some θ.
pub struct Balance {
    pub z: Vec<f64>,
    /// How far each z may be from what the solver meant.
    pub doubts: Vec<f64>,
    pub slopes: Vec<f64>,
    /// The rows' part of the gradient, and how far rounding may have moved it.
    pub gradient: DVector<f64>,
    pub slack: DVector<f64>,
}

impl Balance {
    /// `claimed` are the solver's slopes, which count only as far as z bears them out.
    pub fn of(
        term: &dyn Term,
        problem: &Problem,
        point: &DVector<f64>,
        claimed: Option<&[f64]>,
    ) -> Self {
        let rows = problem.rows();
        let z = rows.z(point.as_slice());
        let typical = problem.typical_z();
        let doubts = doubts(rows, point, &z, problem.offset_centre(), typical);
        let [mut slopes, low, high] = [0.0, -1.0, 1.0].map(|side| {
            let mut slopes = z.clone();
            add_scaled(&mut slopes, side, &doubts);
            term.to_slopes(&mut slopes);
            slopes
        });
        let mut leeways = vec![0.0; z.len()];
        let mut steepest = 0.0;
        if let Some(claimed) = claimed {
            for (i, slope) in slopes.iter_mut().enumerate() {
                *slope = claimed[i].max(low[i]).min(high[i]);
            }
            steepest = term.slope(typical) - term.slope(-typical);
        } else {
            for (i, leeway) in leeways.iter_mut().enumerate() {
                *leeway = (high[i] - low[i]).abs();
            }
        }
        steepest = slopes.iter().fold(steepest, |most, s| s.abs().max(most));
        for (leeway, slope) in leeways.iter_mut().zip(&slopes) {
            *leeway += IMBALANCE * slope.abs() + SLOPE_ROUNDING * steepest + VANISHED;
        }
        let (gradient, slack) = weigh(rows, &problem.centres(), &slopes, &leeways);
        Self {
            z,
            doubts,
            slopes,
            gradient,
            slack,
        }
    }

    /// For squared error, with the factor's few rows in place of the data. Those are mixtures of
    /// the real ones, so they share their doubt alike.
    pub fn of_squares(problem: &Problem, point: &DVector<f64>) -> Self {
        let factor = &problem.factor.0;
        let size = point.len();
        let rows = Rows::of_factor(&problem.factor);
        let z = rows.z(point.as_slice());
        let first = usize::from(problem.has_intercept());
        let spread = factor.column(size).rows_range(first..).norm();
        let parts: f64 = (0..size).map(|j| point[j].abs() * problem.norm(j)).sum();
        let doubt = (SUM_ROUNDING * parts).min(MOST_DOUBT * spread)
            + SUM_ROUNDING * problem.norm(size)
            + SOLVER_ROUNDING * spread;
        let leeway = doubt + IMBALANCE * dot(&z, &z).sqrt();
        let means = DVector::from_fn(size, |j, _| {
            if first > 0 && j > 0 {
                factor[(0, j)] / factor[(0, 0)]
            } else {
                0.0
            }
        });
        let (gradient, slack) = weigh(&rows, &means, &z, &vec![leeway; z.len()]);
        Self {
            doubts: vec![doubt; z.len()],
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
            let price = problem.price_of(j);
            let slope = self.gradient[j] + price.ridge * point[j];
            let excess = if point[j] == 0.0 {
                slope.abs() - price.lasso
            } else {
                (slope + price.lasso * sign(point[j])).abs()
            };
            let of_ridge = RIDGE_IMBALANCE * price.ridge.sqrt() * ridge_parts;
            excess.is_finite() && excess <= self.slack[j] + IMBALANCE * price.lasso + of_ridge
        })
    }
}

fn doubts(rows: &Rows, point: &DVector<f64>, z: &[f64], centre: f64, typical: f64) -> Vec<f64> {
    let count = rows.len() as f64;
    let parts = rows.sizes_of_parts(point);
    let mean_part = sum_by(&parts, |part| part) / count;
    let spread = typical + sum_by(&rows.offset, |offset| (offset - centre).abs()) / count;
    let doubt = |i: usize| {
        (SUM_ROUNDING * (parts[i] + mean_part)).min(MOST_DOUBT * spread)
            + SUM_ROUNDING * (rows.offset[i].abs() + z[i].abs())
            + SOLVER_ROUNDING * typical
    };
    (0..rows.len()).map(doubt).collect()
}

/// Σ slope × row, and how far it moves if each slope does by its leeway. The columns are centred,
/// or a timestamp's size would hide its gradient.
fn weigh(
    rows: &Rows,
    centres: &DVector<f64>,
    slopes: &[f64],
    leeways: &[f64],
) -> (DVector<f64>, DVector<f64>) {
    let mut gradient = DVector::zeros(centres.len());
    let mut slack = DVector::zeros(centres.len());
    for (j, raw) in rows.columns.iter().enumerate() {
        let mut column = rows.centred_column(j, centres[j]);
        gradient[j] = dot(&column, slopes);
        let rounding = SUM_ROUNDING * dot(raw, raw).sqrt() * dot(slopes, slopes).sqrt();
        for entry in &mut column {
            *entry = entry.abs();
        }
        slack[j] = dot(&column, leeways) + rounding;
    }
    (gradient, slack)
}
