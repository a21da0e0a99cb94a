//! Each row's z as an affine function of the moving parameters, and sums over the rows.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::{DMatrix, DVector};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, Slice};

use super::term::Term;
use crate::math::factor::Factor;
use crate::math::parallel;
use crate::math::vector::{Column, add_scaled, dot};

/// Rows handled at once: few enough to stay in the nearest cache.
pub const BLOCK: usize = 256;
/// Rows to a thread. Fixed, so that a sum's rounding does not depend on the number of threads.
const RUN: usize = 32 * BLOCK;
/// A matrix of products is summed in at most this many parts, each of which takes as much memory.
const GRAM_PARTS: usize = 16;
/// Its rows are filled this many at a time, from the diagonal on, which saves nearly half.
const GRAM_PANEL: usize = 64;
/// What a row's term costs, in the units of [`parallel::map`].
const TERM_WORK: usize = 4;

/// z = offset + Σ pointⱼ × columnⱼ.
#[derive(Clone, Debug)]
pub struct Rows {
    pub columns: Vec<Column>,
    pub offset: Vec<f64>,
}

impl Rows {
    /// The few rows of a factor, whose last column is the offset.
    pub fn from_factor(Factor(matrix): &Factor) -> Self {
        let column = |j: usize| matrix.column(j).as_slice().to_vec();
        let last = matrix.ncols() - 1;
        Self {
            columns: (0..last).map(|j| Arc::new(column(j))).collect(),
            offset: column(last),
        }
    }

    pub fn len(&self) -> usize {
        self.offset.len()
    }

    /// The chosen rows of the chosen columns.
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row]).collect();
        Self {
            columns: columns
                .iter()
                .map(|&j| Arc::new(pick(&self.columns[j])))
                .collect(),
            offset: pick(&self.offset),
        }
    }

    pub fn row(&self, row: usize) -> DVector<f64> {
        DVector::from_fn(self.columns.len(), |j, _| self.columns[j][row])
    }

    /// A column less its centre. The first column is the intercept's wherever there is one.
    pub fn centred_column(&self, axis: usize, centre: f64) -> Vec<f64> {
        let mut column = self.columns[axis].to_vec();
        add_scaled(&mut column, -centre, &self.columns[0]);
        column
    }

    /// Each row's Σ|pointⱼ × columnⱼ|, which the rounding of its z is in proportion to.
    pub fn sizes_of_parts(&self, point: &DVector<f64>) -> Vec<f64> {
        let mut sizes = vec![0.0; self.len()];
        for (column, value) in self.columns.iter().zip(point) {
            for (size, entry) in sizes.iter_mut().zip(column.iter()) {
                *size += (entry * value).abs();
            }
        }
        sizes
    }

    /// The factor of the columns and then the offset.
    pub fn factor(&self) -> Factor {
        Factor::from_columns(self.len(), self.columns.len() + 1, |j, rows, out| {
            let column = self.columns.get(j).map_or(&self.offset, Arc::as_ref);
            out.copy_from_slice(&column[rows]);
        })
    }

    /// Every row's z.
    pub fn z(&self, point: &[f64]) -> Vec<f64> {
        let mut z = self.offset.clone();
        self.add_columns(point, 0..self.len(), &mut z);
        z
    }

    /// How much every row's z changes over a step.
    pub fn change(&self, step: &[f64]) -> Vec<f64> {
        let mut change = vec![0.0; self.len()];
        let runs = parallel::runs(self.len(), RUN).zip(change.chunks_mut(RUN));
        parallel::map(self.pass_work(), runs, |(rows, change)| {
            self.add_columns(step, rows, change);
        });
        change
    }

    /// Σ slope × row, which is the gradient of any terms that have those slopes.
    pub fn weighted_sum(&self, slopes: &[f64]) -> DVector<f64> {
        parallel::map(self.pass_work(), &self.columns, |column| {
            dot(column, slopes)
        })
        .into()
    }

    /// What one product per cell costs, in the units of [`parallel::map`].
    fn pass_work(&self) -> usize {
        self.len() * self.columns.len() / 4
    }

    fn add_columns(&self, point: &[f64], rows: Range<usize>, z: &mut [f64]) {
        for (column, &value) in self.columns.iter().zip(point) {
            if value != 0.0 {
                add_scaled(z, value, &column[rows.clone()]);
            }
        }
    }

    /// Shows `visit` each block of `rows` with its z.
    pub fn each_block(
        &self,
        point: &[f64],
        rows: Range<usize>,
        mut visit: impl FnMut(Range<usize>, &mut [f64]),
    ) {
        let mut buffer = [0.0; BLOCK];
        for start in rows.clone().step_by(BLOCK) {
            let block = start..rows.end.min(start + BLOCK);
            let z = &mut buffer[..block.len()];
            z.copy_from_slice(&self.offset[block.clone()]);
            self.add_columns(point, block.clone(), z);
            visit(block, z);
        }
    }

    /// Adds what `visit(rows, z, sums)` finds in each block into `sums`, in parallel if there are enough rows.
    fn accumulate(
        &self,
        point: &[f64],
        sums: &mut [f64],
        visit: impl Fn(Range<usize>, &mut [f64], &mut [f64]) + Sync,
    ) {
        sums.fill(0.0);
        if self.len() <= RUN {
            return self.each_block(point, 0..self.len(), |rows, z| visit(rows, z, sums));
        }
        let work = self.len() * (sums.len() + TERM_WORK);
        let parts = parallel::map(work, parallel::runs(self.len(), RUN), |run| {
            let mut part = vec![0.0; sums.len()];
            self.each_block(point, run, |rows, z| visit(rows, z, &mut part));
            part
        });
        for part in parts {
            add_scaled(sums, 1.0, &part);
        }
    }

    /// Σ term.
    pub fn total(&self, term: &dyn Term, point: &[f64]) -> f64 {
        let mut total = [0.0];
        self.accumulate(point, &mut total, |_, z, total| total[0] += term.total(z));
        total[0]
    }

    /// The gradient of Σ term.
    pub fn gradient(&self, term: &dyn Term, point: &[f64], gradient: &mut [f64]) {
        self.accumulate(point, gradient, |rows, z, sums| {
            term.to_slopes(z);
            for (sum, column) in sums.iter_mut().zip(&self.columns) {
                *sum += dot(z, &column[rows.clone()]);
            }
        });
    }

    /// The gradient of Σ term over the rows of one batch.
    pub fn batch_gradient(
        &self,
        term: &dyn Term,
        point: &[f64],
        batch: &[u32],
        gradient: &mut [f64],
    ) {
        gradient.fill(0.0);
        for row in batch.iter().map(|&row| row as usize) {
            let mut z = self.offset[row];
            for (column, value) in self.columns.iter().zip(point) {
                z += column[row] * value;
            }
            let slope = term.slope(z);
            for (sum, column) in gradient.iter_mut().zip(&self.columns) {
                *sum += slope * column[row];
            }
        }
    }

    /// The Hessian of Σ term.
    pub fn hessian(&self, term: &dyn Term, point: &[f64]) -> DMatrix<f64> {
        let mut curvatures = self.z(point);
        term.to_curvatures(&mut curvatures);
        self.gram(&curvatures, 1.0) - self.gram(&curvatures, -1.0)
    }

    /// Σ weight × row × rowᵀ, over the rows whose weight, `side` × curvature, is above 0.
    pub fn gram(&self, curvatures: &[f64], side: f64) -> DMatrix<f64> {
        let size = self.columns.len();
        let counted: Vec<usize> = (0..self.len())
            .filter(|&row| side * curvatures[row] > 0.0)
            .collect();
        let run = counted.len().div_ceil(GRAM_PARTS).next_multiple_of(BLOCK);
        let work = counted.len() * size * size / 8;
        let parts = parallel::map(work, counted.chunks(run.max(BLOCK)), |run| {
            self.upper_gram(run, curvatures)
        });
        let mut gram = Array2::zeros((size, size));
        for part in parts {
            gram += &part;
        }
        DMatrix::from_fn(size, size, |j, k| gram[(j.min(k), j.max(k))])
    }

    /// What lies below the diagonal is not filled in.
    fn upper_gram(&self, rows: &[usize], curvatures: &[f64]) -> Array2<f64> {
        let size = self.columns.len();
        let mut gram = Array2::zeros((size, size));
        for block in rows.chunks(BLOCK) {
            let roots: Vec<f64> = block
                .iter()
                .map(|&row| curvatures[row].abs().sqrt())
                .collect();
            let scaled = Array2::from_shape_fn((size, block.len()), |(j, i)| {
                roots[i] * self.columns[j][block[i]]
            });
            for panel in parallel::runs(size, GRAM_PANEL) {
                let (these, onward) = (Slice::from(panel.clone()), Slice::from(panel.start..));
                let left = scaled.slice_axis(Axis(0), these);
                let right = scaled.slice_axis(Axis(0), onward);
                let mut products = gram.slice_axis_mut(Axis(0), these);
                products.slice_axis_inplace(Axis(1), onward);
                general_mat_mul(1.0, &left, &right.t(), 1.0, &mut products);
            }
        }
        gram
    }
}
