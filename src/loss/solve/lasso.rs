//! Minimises ½φᵀHφ + cᵀφ + Σ pricesⱼ|φⱼ|, with exact zeros.
//!
//! Coordinate descent finds the zeros and signs. Given those the problem is a linear system, and
//! solving it spares the crawl that coordinate descent makes along correlated columns.

use nalgebra::{DMatrix, DVector};

use super::rank::Pivoted;
use super::standard::Standard;
use crate::loss::model::ModelSlice;
use crate::loss::sign;

const ROUNDS: usize = 1000;

/// The lasso on squared loss, and whether its solution is unique.
pub fn of_squares(slice: &ModelSlice, standard: &Standard) -> (DVector<f64>, bool) {
    let (a, b) = standard.squares(slice);
    let (hessian, linear) = (a.tr_mul(&a), a.tr_mul(&b));
    let phi = minimise(&hessian, &linear, &standard.lasso, DVector::zeros(b.len()));
    let unique = curves_everywhere(&hessian, &(&hessian * &phi + linear), &standard.lasso);
    (phi, unique)
}

pub fn minimise(
    hessian: &DMatrix<f64>,
    linear: &DVector<f64>,
    prices: &DVector<f64>,
    mut phi: DVector<f64>,
) -> DVector<f64> {
    for _ in 0..ROUNDS {
        let before = phi.clone();
        for j in (0..phi.len()).filter(|&j| hessian[(j, j)] > 0.0) {
            let pull = hessian[(j, j)] * phi[j] - hessian.column(j).dot(&phi) - linear[j];
            phi[j] = sign(pull) * (pull.abs() - prices[j]).max(0.0) / hessian[(j, j)];
        }
        while !settle(hessian, linear, prices, &mut phi) {}
        if (&phi - before).amax() <= 1e-13 * phi.amax() {
            break;
        }
    }
    phi
}

/// Moves towards the best φ with these signs. Returns false if a coordinate reached zero on the way.
fn settle(
    hessian: &DMatrix<f64>,
    linear: &DVector<f64>,
    prices: &DVector<f64>,
    phi: &mut DVector<f64>,
) -> bool {
    let active: Vec<usize> = (0..phi.len()).filter(|&j| phi[j] != 0.0).collect();
    let gradient = hessian * &*phi + linear + prices.component_mul(&phi.map(sign));
    let mut block = hessian.select_rows(&active).select_columns(&active);
    block.set_diagonal(&(block.diagonal() * (1.0 + 1e-12)));
    let Some(cholesky) = block.cholesky() else {
        return true;
    };
    let step = -cholesky.solve(&gradient.select_rows(&active));
    let crossings = active
        .iter()
        .zip(&step)
        .filter(|(j, _)| prices[**j] > 0.0)
        .map(|(&j, step)| (j, -phi[j] / step));
    let first = crossings
        .filter(|(_, share)| (0.0..1.0).contains(share))
        .min_by(|a, b| a.1.total_cmp(&b.1));
    active
        .iter()
        .zip(&step)
        .for_each(|(&j, step)| phi[j] += first.map_or(1.0, |(_, share)| share) * step);
    first.map(|(j, _)| phi[j] = 0.0).is_none()
}

/// Whether there is curvature in every direction that the penalty does not pin at zero.
pub fn curves_everywhere(
    hessian: &DMatrix<f64>,
    gradient: &DVector<f64>,
    prices: &DVector<f64>,
) -> bool {
    let loose: Vec<usize> = (0..prices.len())
        .filter(|&j| gradient[j].abs() >= prices[j] * (1.0 - 1e-7))
        .collect();
    let scale = |i: usize| hessian[(loose[i], loose[i])].abs().sqrt().max(1e-150);
    let block = DMatrix::from_fn(loose.len(), loose.len(), |i, j| {
        hessian[(loose[i], loose[j])] / (scale(i) * scale(j))
    });
    loose.is_empty() || Pivoted::of(block, 1e-11).null_directions().is_empty()
}
