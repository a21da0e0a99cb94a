//! Squared loss, with or without ridge: back-substitution, with pivoting where the rank falls short.

use nalgebra::{DMatrix, DVector};

use super::rank::Pivoted;
use super::standard::Standard;
use crate::factor::Factor;
use crate::loss::model::ModelSlice;

pub struct LeastSquares {
    /// Of all the best fits, the one of smallest norm.
    pub point: Vec<f64>,
    pub unique: bool,
}

impl LeastSquares {
    pub fn solve(slice: &ModelSlice, standard: &Standard) -> Self {
        let (a, b) = standard.squares(slice);
        let size = b.len();
        let mut stacked = DMatrix::zeros(2 * size, size + 1);
        stacked.view_mut((0, 0), (size, size)).copy_from(&a);
        stacked.view_mut((0, size), (size, 1)).copy_from(&-b);
        (0..size).for_each(|j| stacked[(size + j, j)] = standard.ridge[j].sqrt());
        let Factor(factor) = Factor::of_matrix(&stacked);
        let (triangle, target) = (
            factor.view((0, 0), (size, size)),
            DVector::from(factor.column(size).rows(0, size)),
        );

        // Standard columns all have this norm. A column that the earlier ones span leaves nothing on the diagonal.
        let unit = (slice.model.data.rows() as f64).sqrt();
        let negligible = unit * (8.0 * f64::EPSILON * standard.cancellation).clamp(1e-12, 1e-3);
        if triangle.diagonal().amin() > negligible
            && let Some(phi) = triangle.solve_upper_triangular(&target)
        {
            return Self {
                point: standard.unscaled(&phi),
                unique: true,
            };
        }
        let pivoted = Pivoted::of(triangle.into(), negligible);
        let free: Vec<DVector<f64>> = pivoted
            .null_directions()
            .iter()
            .map(|direction| standard.unscaled(direction).into())
            .collect();
        let basis = if free.is_empty() {
            DMatrix::zeros(size, 0)
        } else {
            DMatrix::from_columns(&free).qr().q()
        };
        // Shortening θ cancels large terms, and a second pass wins back the digits that costs.
        let mut point = DVector::zeros(size);
        for _ in 0..2 {
            let left = &target - triangle * standard.scaled(point.as_slice());
            let step = DVector::from(standard.unscaled(&pivoted.solve(left)));
            point += &step - &basis * basis.tr_mul(&step);
        }
        Self {
            point: point.data.into(),
            unique: free.is_empty(),
        }
    }
}
