//! Evenly spaced points along one parameter.

use crate::cost::loss::rows::{BLOCK, Rows};
use crate::cost::loss::term::Term;
use crate::math::vector::add_scaled;

#[derive(Clone, Copy)]
pub struct RowLine<'a> {
    pub rows: &'a Rows,
    pub start: &'a [f64],
    pub axis: usize,
    pub step: f64,
    /// Whether the parameter is θ₀, whose column holds only ±1.
    pub is_intercept: bool,
}

impl RowLine<'_> {
    /// Shows `visit` each block's z at the start, and its growth per unit of the parameter.
    pub fn each_block(&self, mut visit: impl FnMut(&mut [f64], &[f64])) {
        let along = &self.rows.columns[self.axis];
        let all = 0..self.rows.len();
        self.rows
            .each_block(self.start, all, |rows, z| visit(z, &along[rows]));
    }

    /// Σ term at each point, row by row. It serves any term.
    pub fn sum_by_rows<T: Term + ?Sized>(&self, term: &T, totals: &mut [f64]) {
        totals.fill(0.0);
        self.each_block(|z, along| {
            let moved = &mut [0.0; BLOCK][..z.len()];
            for (k, total) in totals.iter_mut().enumerate() {
                moved.copy_from_slice(z);
                add_scaled(moved, k as f64 * self.step, along);
                *total += term.total(moved);
            }
        });
    }
}
