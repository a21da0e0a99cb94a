//! A square system that may be singular, by QR with column pivoting.
//!
//! nalgebra's SVD would be the usual tool, but it loses most of its digits on a few per cent of
//! small singular matrices.

use nalgebra::linalg::ColPivQR;
use nalgebra::{DMatrix, DVector, Dyn};

pub struct Pivoted {
    qr: ColPivQR<f64, Dyn, Dyn>,
    triangle: DMatrix<f64>,
    rank: usize,
}

impl Pivoted {
    /// A pivot of at most `negligible` counts as zero.
    pub fn of(matrix: DMatrix<f64>, negligible: f64) -> Self {
        let qr = matrix.col_piv_qr();
        let triangle = qr.r();
        Self {
            rank: triangle
                .diagonal()
                .iter()
                .take_while(|pivot| pivot.abs() > negligible)
                .count(),
            qr,
            triangle,
        }
    }

    /// A least-squares solution, with zeros for the dependent columns.
    pub fn solve(&self, mut target: DVector<f64>) -> DVector<f64> {
        self.qr.q_tr_mul(&mut target);
        self.back_substitute(target, None)
    }

    /// One direction that the matrix sends to zero for each dependent column.
    pub fn null_directions(&self) -> Vec<DVector<f64>> {
        (self.rank..self.triangle.ncols())
            .map(|free| self.back_substitute(-self.triangle.column(free), Some(free)))
            .collect()
    }

    fn back_substitute(&self, mut values: DVector<f64>, free: Option<usize>) -> DVector<f64> {
        let rank = self.rank;
        self.triangle
            .view((0, 0), (rank, rank))
            .solve_upper_triangular_mut(&mut values.rows_mut(0, rank));
        (rank..values.len()).for_each(|index| values[index] = f64::from(Some(index) == free));
        self.qr.p().inv_permute_rows(&mut values);
        values
    }
}
