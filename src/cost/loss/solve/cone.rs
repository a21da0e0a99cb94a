//! The cone of directions d with row × d ≤ 0 for every row, searched by linear programming.
//!
//! A direction in it along which some z falls separates the classes, or shows that a minimum is not
//! unique.

use std::sync::Arc;

use nalgebra::DVector;

use super::basis::whiten;
use super::dependence::Dependence;
use super::simplex;
use crate::cost::loss::problem::typical_size;
use crate::cost::loss::rows::Rows;
use crate::math::vector::sum_by;

/// A row that rises by less than this, where the mean row falls by 1, is level.
const LEVEL: f64 = 1e-9;

pub struct Cone {
    /// Orthonormal columns, as many as the rank.
    rows: Rows,
    has_line: bool,
}

impl Cone {
    /// There is at least one column.
    pub fn from_columns(mut columns: Vec<Vec<f64>>) -> Self {
        equilibrate(&mut columns);
        let size = columns.len();
        let raw = Rows {
            offset: vec![0.0; columns[0].len()],
            columns: columns.into_iter().map(Arc::new).collect(),
        };
        let Dependence { kept, triangle, .. } =
            Dependence::from_factor(&raw.factor(), raw.len(), false);
        Self {
            has_line: kept.len() < size,
            rows: Rows {
                columns: whiten(&raw, &kept, &DVector::zeros(size), &triangle),
                offset: raw.offset,
            },
        }
    }

    /// Whether there is a direction along which every row is level.
    pub fn has_line(&self) -> bool {
        self.has_line
    }

    /// Whether there is a direction along which some row falls and none rises. With the mean row
    /// falling by 1, Σ|z| is at least the number of rows, and reaches it just when none rises.
    pub fn has_ray(mut self) -> Option<bool> {
        let count = self.rows.len();
        // One more row holds the mean at −1, by outweighing all the others together.
        for column in &mut self.rows.columns {
            let sum = sum_by(column, |entry| entry);
            // Orthonormal columns whose rows sum to nothing can have no ray.
            Arc::make_mut(column).push(if sum.abs() > LEVEL { 2.0 * sum } else { 0.0 });
        }
        self.rows.offset.push(2.0 * count as f64);
        let start = DVector::zeros(self.rows.columns.len());
        let vertex = simplex::minimise(&self.rows, start, 1.0)?;
        let z = self.rows.z(vertex.point.as_slice());
        Some(z[count] < count as f64 && z[..count].iter().all(|&z| z <= LEVEL))
    }
}

/// Scaling a row or a column changes no answer, and keeps an outlier from hiding the other rows in rounding.
fn equilibrate(columns: &mut [Vec<f64>]) {
    let mut largest = vec![f64::MIN_POSITIVE; columns[0].len()];
    for column in columns.iter_mut() {
        let size = typical_size(column.iter().copied());
        for (entry, largest) in column.iter_mut().zip(&mut largest) {
            *entry /= size;
            *largest = largest.max(entry.abs());
        }
    }
    for column in columns {
        for (entry, largest) in column.iter_mut().zip(&largest) {
            *entry /= largest;
        }
    }
}
