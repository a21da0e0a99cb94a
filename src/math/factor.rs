//! The R of a QR factorisation, accumulated by blocks of rows.
//!
//! ‖Av‖ = ‖Rv‖ for every v, so R stands in for any number of rows. Unlike AᵀA it loses no digits
//! to cancellation, and a sum of squares taken from it is never negative.

use std::ops::Range;

use nalgebra::DMatrix;

use crate::math::parallel;
use crate::math::vector::{add_scaled, aligned, dot, sum_by};

/// Rows folded in at once: few enough to stay in cache.
const BLOCK: usize = 512;
/// Rows to a thread: enough to repay merging their factor, and few enough to share out 50,000 evenly.
const RUN: usize = 16 * BLOCK;

/// Square and upper triangular.
#[derive(Clone, Debug)]
pub struct Factor(pub DMatrix<f64>);

impl Factor {
    /// Factors the matrix whose part of a column `fill(column, rows, out)` writes.
    pub fn from_columns(
        rows: usize,
        columns: usize,
        fill: impl Fn(usize, Range<usize>, &mut [f64]) + Sync,
    ) -> Self {
        Self::from_runs(rows, columns, |run, factor| {
            let mut memory = Vec::new();
            let buffer = aligned(&mut memory, BLOCK.min(rows) * columns);
            for block in parallel::runs(run.len(), BLOCK) {
                let buffer = &mut buffer[..block.len() * columns];
                for (column, out) in buffer.chunks_mut(block.len()).enumerate() {
                    fill(column, run.start + block.start..run.start + block.end, out);
                }
                factor.absorb(buffer);
            }
        })
    }

    /// `absorb_run(rows, factor)` folds some of the rows into an empty factor.
    pub fn from_runs(
        rows: usize,
        columns: usize,
        absorb_run: impl Fn(Range<usize>, &mut Self) + Sync,
    ) -> Self {
        let parts = parallel::map(rows * columns * columns, parallel::runs(rows, RUN), |run| {
            let mut factor = Self::empty(columns);
            absorb_run(run, &mut factor);
            factor
        });
        let mut parts = parts.into_iter();
        let mut whole = parts.next().unwrap_or_else(|| Self::empty(columns));
        for Self(mut part) in parts {
            whole.absorb(part.as_mut_slice());
        }
        whole
    }

    fn empty(columns: usize) -> Self {
        Self(DMatrix::zeros(columns, columns))
    }

    pub fn from_matrix(matrix: &DMatrix<f64>) -> Self {
        Self::from_columns(matrix.nrows(), matrix.ncols(), |column, rows, out| {
            out.copy_from_slice(&matrix.column(column).as_slice()[rows]);
        })
    }

    /// Factors one matrix above another, whose missing last columns count as zeros.
    pub fn from_stack(upper: &DMatrix<f64>, lower: &DMatrix<f64>) -> Self {
        let rows = upper.nrows() + lower.nrows();
        let mut stack = upper.clone().resize_vertically(rows, 0.0);
        stack
            .view_mut((upper.nrows(), 0), lower.shape())
            .copy_from(lower);
        Self::from_matrix(&stack)
    }

    /// Factors [1 columns]. Each column is shifted near zero first, and the shift returns in the
    /// first row alone, so the other rows are those of centred data however far from zero it lies.
    pub fn with_intercept(columns: &[&[f64]]) -> Self {
        let rows = columns[0].len();
        let shifts: Vec<f64> = columns
            .iter()
            .map(|column| mean(&column[..rows.min(BLOCK)]))
            .collect();
        let mut factor = Self::from_columns(rows, columns.len() + 1, |column, rows, out| {
            let Some(j) = column.checked_sub(1) else {
                return out.fill(1.0);
            };
            for (out, value) in out.iter_mut().zip(&columns[j][rows]) {
                *out = value - shifts[j];
            }
        });
        for (j, shift) in shifts.iter().enumerate() {
            factor.0[(0, j + 1)] += shift * factor.0[(0, 0)];
        }
        factor
    }

    /// Folds in rows given column by column, with one Householder reflection per column.
    pub fn absorb(&mut self, block: &mut [f64]) {
        let size = self.0.ncols();
        let rows = block.len() / size;
        for j in 0..size {
            let (pivot, later) = block[j * rows..].split_at_mut(rows);
            let top = self.0[(j, j)];
            let below = dot(pivot, pivot);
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

    /// The factor of all columns but the last.
    pub fn columns(&self) -> DMatrix<f64> {
        let size = self.0.ncols() - 1;
        self.0.view((0, 0), (size, size)).into()
    }

    /// One row of R times (point, 1).
    #[inline]
    pub fn residual(&self, row: usize, point: &[f64]) -> f64 {
        let mut residual = self.0[(row, point.len())];
        for (j, value) in point.iter().enumerate().skip(row) {
            residual += self.0[(row, j)] * value;
        }
        residual
    }

    /// The gradient of ½‖R (point, 1)‖².
    pub fn gradient(&self, point: &[f64], gradient: &mut [f64]) {
        gradient.fill(0.0);
        for row in 0..point.len() {
            let residual = self.residual(row, point);
            for (j, slope) in gradient.iter_mut().enumerate().skip(row) {
                *slope += self.0[(row, j)] * residual;
            }
        }
    }
}

/// Measured from the first value, so that the mean of a constant is exact.
fn mean(values: &[f64]) -> f64 {
    values[0] + sum_by(values, |value| value - values[0]) / values.len() as f64
}

/// The share of a column of a triangular factor that the columns before it do not explain: 0 if it depends on them.
pub fn independence(triangle: &DMatrix<f64>, column: usize) -> f64 {
    let own = triangle[(column, column)].abs();
    if own == 0.0 {
        0.0
    } else {
        own / triangle.column(column).norm()
    }
}
