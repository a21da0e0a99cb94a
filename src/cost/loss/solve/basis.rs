//! Coordinates in which the columns are orthonormal, so that neither units nor near dependence
//! matter to a solver.
//!
//! A solver keeps θ with its θ₀ *centred*: as if each column, and the offset, had had its median
//! taken off. It finds its steps in the orthonormal coordinates φ.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::answer::Task;
use super::dependence::{Dependence, back_substitute};
use crate::cost::loss::rows::{BLOCK, Rows};
use crate::math::factor::Factor;
use crate::math::parallel;
use crate::math::vector::{Column, add_scaled};

pub struct Basis {
    /// z as a function of φ.
    pub rows: Rows,
    /// The ridge on each parameter.
    pub ridges: DVector<f64>,
    /// The ridge is ½‖ridge_rows × φ‖². `None` without one.
    pub ridge_rows: Option<DMatrix<f64>>,
    /// The ridge's Hessian in φ.
    pub ridge_curvature: Option<DMatrix<f64>>,
    /// φ = lowering × θ.
    pub theta_to_phi: DMatrix<f64>,
    /// φ = triangle × β, and θ = spreading × β.
    triangle: DMatrix<f64>,
    beta_to_theta: DMatrix<f64>,
    centres: DVector<f64>,
    offset_centre: f64,
}

impl Basis {
    /// The ridge counts as more rows, beside terms of about this `curvature`.
    pub fn new(task: &Task, ridges: DVector<f64>, curvature: f64) -> Self {
        let problem = task.problem;
        let centres = problem.centres();
        let mut dependence = task.dependence.clone();
        if problem.has_intercept() {
            centre(&mut dependence, &centres);
        }
        let beta_to_theta = dependence.least_norm_map(&ridges);
        let of_ridge = (ridges.amax() > 0.0)
            .then(|| DMatrix::from_diagonal(&ridges.map(f64::sqrt)) * &beta_to_theta);
        let triangle = match &of_ridge {
            _ if dependence.rank() == 0 => DMatrix::zeros(0, 0),
            Some(rows) => Factor::from_stack(&dependence.triangle, &(rows / curvature.sqrt())).0,
            None => Factor::from_matrix(&dependence.triangle).0,
        };
        let ridge_rows = of_ridge.map(|rows| {
            let transposed = triangle.tr_solve_upper_triangular_unchecked(&rows.transpose());
            transposed.transpose()
        });
        let offset_centre = problem.offset_centre();
        let raw = problem.rows();
        let offset = raw.offset.iter().map(|z| z - offset_centre).collect();
        Self {
            rows: Rows {
                columns: whiten(raw, &dependence.kept, &centres, &triangle),
                offset,
            },
            ridges,
            ridge_curvature: ridge_rows.as_ref().map(|rows| rows.transpose() * rows),
            ridge_rows,
            theta_to_phi: &triangle * dependence.theta_to_beta(),
            triangle,
            beta_to_theta,
            centres,
            offset_centre,
        }
    }

    /// The centred θ that goes with φ, at the least ridge.
    pub fn phi_to_theta(&self, phi: DVector<f64>) -> DVector<f64> {
        &self.beta_to_theta * back_substitute(&self.triangle, phi)
    }

    /// Every row's z at a centred θ.
    pub fn z(&self, theta: &DVector<f64>) -> Vec<f64> {
        self.rows.z((&self.theta_to_phi * theta).as_slice())
    }

    pub fn uncentre(&self, mut theta: DVector<f64>) -> DVector<f64> {
        theta[0] -= self.centres.dot(&theta) + self.offset_centre;
        theta
    }
}

/// Takes the centres off the columns, and puts the intercept last. Were it first, making the others
/// orthogonal to it would centre them on their means after all.
fn centre(dependence: &mut Dependence, centres: &DVector<f64>) {
    let Dependence {
        kept,
        dependent,
        shares,
        triangle,
        ..
    } = dependence;
    let kept_centres = centres.select_rows(kept.iter());
    for (mut shares, &j) in shares.column_iter_mut().zip(dependent.iter()) {
        shares[0] += shares.dot(&kept_centres) - centres[j];
    }
    for k in 1..kept.len() {
        triangle[(0, k)] -= kept_centres[k] * triangle[(0, 0)];
    }
    let order: Vec<usize> = (1..kept.len()).chain([0]).collect();
    kept.rotate_left(1);
    *shares = shares.select_rows(&order);
    *triangle = triangle.select_columns(&order);
}

/// The W for which W × triangle is the kept columns, centred.
pub fn whiten(
    raw: &Rows,
    kept: &[usize],
    centres: &DVector<f64>,
    triangle: &DMatrix<f64>,
) -> Vec<Column> {
    let mut columns = vec![vec![0.0; raw.len()]; kept.len()];
    let mut blocks: Vec<Vec<&mut [f64]>> = Vec::new();
    blocks.resize_with(raw.len().div_ceil(BLOCK), Vec::new);
    for column in &mut columns {
        for (block, part) in blocks.iter_mut().zip(column.chunks_mut(BLOCK)) {
            block.push(part);
        }
    }
    let work = raw.len() * kept.len() * kept.len() / 4;
    let blocks = parallel::runs(raw.len(), BLOCK).zip(blocks);
    parallel::map(work, blocks, |(rows, mut parts)| {
        for (k, &j) in kept.iter().enumerate() {
            let (earlier, later) = parts.split_at_mut(k);
            let part = &mut *later[0];
            part.copy_from_slice(&raw.columns[j][rows.clone()]);
            // The first column is the intercept's wherever there is a centre.
            add_scaled(part, -centres[j], &raw.columns[0][rows.clone()]);
            for (i, other) in earlier.iter().enumerate() {
                add_scaled(part, -triangle[(i, k)], other);
            }
            let scale = triangle[(k, k)].recip();
            for entry in part {
                *entry *= scale;
            }
        }
    });
    columns.into_iter().map(Arc::new).collect()
}
