//! A least-squares problem, ‖Aθ + b‖², rotated so that a chosen set of its columns is triangular.
//!
//! Columns enter and leave the set in O(n²), so this is both a rank-revealing QR factorisation and
//! the workspace of an active-set method. nalgebra's SVD would be the usual tool for the first, but
//! it loses most of its digits on a few per cent of small singular matrices.

use std::cell::OnceCell;

use nalgebra::{DMatrix, DVector};

use crate::math::factor::Factor;
use crate::math::vector::{add_scaled, dot};

/// What the data's own rounding may leave of a dependent column, in units of the last place.
/// It allows for a total that a spreadsheet wrote with 15 digits.
const DATA_ROUNDING: f64 = 16.0;

pub struct Tableau {
    /// The columns of A, and then b.
    columns: Vec<Vec<f64>>,
    sizes: Vec<f64>,
    /// The k-th of these columns is zero below row k.
    chosen: Vec<usize>,
    /// What rounding may leave of a sum of columns, as a share of their sizes.
    rounding: f64,
    /// How far an error of length 1 in a column can move its share of each chosen one.
    sensitivities: OnceCell<Vec<f64>>,
}

impl Tableau {
    /// `matrix` is [A b], and stands for `rows` rows of data.
    pub fn new(matrix: &DMatrix<f64>, rows: usize) -> Self {
        let growth = (matrix.ncols() as f64).sqrt() + (rows as f64).sqrt().sqrt();
        Self {
            columns: matrix
                .column_iter()
                .map(|column| column.as_slice().to_vec())
                .collect(),
            sizes: matrix.column_iter().map(|column| column.norm()).collect(),
            chosen: Vec::new(),
            sensitivities: OnceCell::new(),
            rounding: f64::EPSILON * (DATA_ROUNDING + growth),
        }
    }

    pub fn chosen(&self) -> &[usize] {
        &self.chosen
    }

    pub fn size(&self, column: usize) -> f64 {
        self.sizes[column]
    }

    pub fn column(&self, column: usize) -> &[f64] {
        &self.columns[column]
    }

    pub fn b(&self) -> &[f64] {
        &self.columns[self.columns.len() - 1]
    }

    pub fn b_mut(&mut self) -> &mut [f64] {
        let last = self.columns.len() - 1;
        &mut self.columns[last]
    }

    /// The length of what the chosen columns cannot explain of `column`.
    pub fn remainder(&self, column: usize) -> f64 {
        let below = &self.columns[column][self.chosen.len()..];
        dot(below, below).sqrt()
    }

    /// The multiples of the chosen columns that come nearest to `column`.
    fn shares(&self, column: usize) -> DVector<f64> {
        self.solve(&self.columns[column])
    }

    /// What rounding may leave of `column` less those `shares` of the chosen ones.
    fn noise(&self, column: usize, shares: &DVector<f64>) -> f64 {
        let terms = self.chosen.iter().zip(shares);
        let others: f64 = terms.map(|(&k, share)| share.abs() * self.sizes[k]).sum();
        self.rounding * (self.sizes[column] + others)
    }

    /// Whether the chosen columns explain `column` but for rounding.
    pub fn spans(&self, column: usize) -> bool {
        self.remainder(column) <= self.noise(column, &self.shares(column))
    }

    /// A spanned column's shares, without those that are only rounding. A total in trillions would
    /// otherwise seem to hold a visible share of a column of rates, and θ would depend on that.
    pub fn clean_shares(&self, column: usize) -> DVector<f64> {
        let rank = self.chosen.len();
        let sensitivities = self
            .sensitivities
            .get_or_init(|| (0..rank).map(|place| self.sensitivity(place)).collect());
        let shares = self.shares(column);
        let noise = self.noise(column, &shares);
        let real: Vec<usize> = (0..rank)
            .filter(|&k| shares[k].abs() > noise * sensitivities[k])
            .collect();
        if real.len() == rank {
            return shares;
        }
        self.shares_among(column, &real).unwrap_or(shares)
    }

    /// The length of one row of R⁻¹.
    fn sensitivity(&self, place: usize) -> f64 {
        let unit = (0..self.chosen.len()).map(|k| f64::from(k == place));
        let row = self.solve_transposed(unit.collect());
        dot(&row, &row).sqrt()
    }

    /// A column's shares of the chosen columns at `places`, if those alone explain it.
    fn shares_among(&self, column: usize, places: &[usize]) -> Option<DVector<f64>> {
        let count = places.len();
        let mut columns: Vec<usize> = places.iter().map(|&k| self.chosen[k]).collect();
        columns.push(column);
        let Factor(factor) = Factor::from_matrix(&self.top(&columns));
        let few = factor
            .view((0, 0), (count, count))
            .solve_upper_triangular(&factor.view((0, count), (count, 1)))?;
        let mut shares = DVector::zeros(self.chosen.len());
        for (&k, &share) in places.iter().zip(&few) {
            shares[k] = share;
        }
        (factor[(count, count)].abs() <= self.noise(column, &shares)).then_some(shares)
    }

    /// R⁻¹v, where R is the chosen columns' triangle. Further entries of v are ignored.
    pub fn solve(&self, values: &[f64]) -> DVector<f64> {
        let mut values = values[..self.chosen.len()].to_vec();
        for (k, &j) in self.chosen.iter().enumerate().rev() {
            let solved = values[k] / self.columns[j][k];
            values[k] = solved;
            add_scaled(&mut values[..k], -solved, &self.columns[j][..k]);
        }
        values.into()
    }

    /// R⁻ᵀv.
    pub fn solve_transposed(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (k, &j) in self.chosen.iter().enumerate() {
            let column = &self.columns[j];
            values[k] = (values[k] - dot(&column[..k], &values[..k])) / column[k];
        }
        values
    }

    /// The rows of some columns that the chosen ones reach.
    pub fn top(&self, columns: &[usize]) -> DMatrix<f64> {
        DMatrix::from_fn(self.chosen.len(), columns.len(), |i, k| {
            self.columns[columns[k]][i]
        })
    }

    /// Adds a column that the chosen ones do not span, by one Householder reflection.
    pub fn enter(&mut self, column: usize) {
        let row = self.chosen.len();
        let mut reflector = self.columns[column][row..].to_vec();
        if reflector[1..].iter().any(|&entry| entry != 0.0) {
            let norm = self.remainder(column).copysign(reflector[0]);
            reflector[0] += norm;
            for other in &mut self.columns {
                let below = &mut other[row..];
                let share = dot(&reflector, below) / reflector[0] / norm;
                if share != 0.0 {
                    add_scaled(below, -share, &reflector);
                }
            }
            self.columns[column][row + 1..].fill(0.0);
        }
        self.chosen.push(column);
        self.sensitivities.take();
    }

    /// Removes the chosen column at `place`, and restores the triangle by Givens rotations.
    pub fn leave(&mut self, place: usize) {
        self.chosen.remove(place);
        self.sensitivities.take();
        for row in place..self.chosen.len() {
            let pivot = self.chosen[row];
            let length = self.columns[pivot][row].hypot(self.columns[pivot][row + 1]);
            let cosine = self.columns[pivot][row] / length;
            let sine = self.columns[pivot][row + 1] / length;
            for column in &mut self.columns {
                let upper = column[row];
                column[row] = cosine * upper + sine * column[row + 1];
                column[row + 1] = cosine * column[row + 1] - sine * upper;
            }
            self.columns[pivot][row + 1] = 0.0;
        }
    }
}
