//! The R of a QR factorisation, accumulated by blocks of rows.
//!
//! ‖Av‖ = ‖Rv‖ for every v, so R stands in for any number of rows. Unlike AᵀA it loses no digits
//! to cancellation, and a sum of squares taken from it is never negative.

use std::ops::Range;

use nalgebra::DMatrix;

use crate::parallel;
use crate::vector::{add_scaled, dot, sum_by};

/// Rows folded in at once: few enough to stay in cache.
const BLOCK: usize = 512;
/// Rows to a thread.
const RUN: usize = 64 * BLOCK;

/// Square and upper triangular.
#[derive(Clone, Debug)]
pub struct Factor(pub DMatrix<f64>);

impl Factor {
    /// Factors the matrix whose part of a column `fill(column, rows, out)` writes.
    pub fn of(
        rows: usize,
        columns: usize,
        fill: impl Fn(usize, Range<usize>, &mut [f64]) + Sync,
    ) -> Self {
        let parts = parallel::map(rows * columns * columns, parallel::runs(rows, RUN), |run| {
            let mut factor = Self(DMatrix::zeros(columns, columns));
            let mut buffer = vec![0.0; BLOCK.min(rows) * columns];
            for block in parallel::runs(run.len(), BLOCK) {
                let buffer = &mut buffer[..block.len() * columns];
                for (column, out) in buffer.chunks_mut(block.len()).enumerate() {
                    fill(column, run.start + block.start..run.start + block.end, out);
                }
                factor.absorb(buffer);
            }
            factor
        });
        let merge = |mut whole: Self, mut part: Self| {
            whole.absorb(part.0.as_mut_slice());
            whole
        };
        parts
            .into_iter()
            .reduce(merge)
            .unwrap_or_else(|| Self(DMatrix::zeros(columns, columns)))
    }

    pub fn of_matrix(matrix: &DMatrix<f64>) -> Self {
        let fill = |column, rows, out: &mut [f64]| {
            out.copy_from_slice(&matrix.column(column).as_slice()[rows])
        };
        Self::of(matrix.nrows(), matrix.ncols(), fill)
    }

    /// Factors [1 columns]. Each column is shifted near zero first, and the shift returns in the
    /// first row alone, so the other rows are those of centred data however far from zero it lies.
    pub fn with_intercept(columns: &[&[f64]]) -> Self {
        let rows = columns[0].len();
        let head = rows.min(BLOCK);
        let shifts: Vec<f64> = columns
            .iter()
            .map(|c| c[0] + sum_by(&c[..head], |v| v - c[0]) / head as f64)
            .collect();
        let mut factor = Self::of(rows, columns.len() + 1, |column, rows, out| {
            match column.checked_sub(1) {
                None => out.fill(1.0),
                Some(j) => out
                    .iter_mut()
                    .zip(&columns[j][rows])
                    .for_each(|(out, value)| *out = value - shifts[j]),
            }
        });
        for (j, shift) in shifts.iter().enumerate() {
            factor.0[(0, j + 1)] += shift * factor.0[(0, 0)];
        }
        factor
    }

    /// Folds in rows given column by column, with one Householder reflection per column.
    fn absorb(&mut self, block: &mut [f64]) {
        let size = self.0.ncols();
        let rows = block.len() / size;
        for j in 0..size {
            let (pivot, later) = block[j * rows..].split_at_mut(rows);
            let (top, below) = (self.0[(j, j)], dot(pivot, pivot));
            if below < f64::MIN_POSITIVE {
                continue;
            }
            let norm = (top * top + below).sqrt().copysign(top);
            let head = top + norm;
            self.0[(j, j)] = -norm;
            for (k, column) in (j + 1..).zip(later.chunks_mut(rows)) {
                let share = (self.0[(j, k)] + dot(pivot, column) / head) / norm;
                self.0[(j, k)] -= share * head;
                add_scaled(column, -share, pivot);
            }
        }
    }

    /// One row of R times (point, 1).
    #[inline]
    pub fn residual(&self, row: usize, point: &[f64]) -> f64 {
        (row..point.len()).fold(self.0[(row, point.len())], |sum, j| {
            sum + self.0[(row, j)] * point[j]
        })
    }
}
