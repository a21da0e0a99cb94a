//! Finds linearly dependent columns, whatever their units, by QR with column pivoting.
//!
//! Predictions depend only on β = θ_kept + Cθ_dependent, where C holds each dependent column's
//! coefficients on the kept ones. Solvers find β, and the least penalty or norm then determines θ.

use nalgebra::{DMatrix, DVector};

use super::tableau::Tableau;
use crate::math::factor::Factor;

/// A column may be kept ahead of another that is this many times as independent, if it is larger.
/// Large columns then explain small ones, and not the reverse, so that C is modest.
const PIVOT_SLACK: f64 = 10.0;

#[derive(Clone)]
pub struct Dependence {
    /// θ₀ is the first, if it moves.
    pub kept: Vec<usize>,
    pub dependent: Vec<usize>,
    /// C.
    pub shares: DMatrix<f64>,
    /// The sum of squares is ‖triangle × β + offset‖² and a constant.
    pub triangle: DMatrix<f64>,
    pub offset: DVector<f64>,
}

impl Dependence {
    /// `factor` stands for `rows` rows of some columns and then an offset.
    pub fn from_factor(factor: &Factor, rows: usize, has_intercept: bool) -> Self {
        let mut tableau = Tableau::new(&factor.0, rows);
        let mut undecided: Vec<usize> = (0..factor.0.ncols() - 1).collect();
        let mut dependent = Vec::new();
        if has_intercept && tableau.size(0) > 0.0 {
            tableau.enter(undecided.remove(0));
        }
        while let Some(place) = next_pivot(&tableau, &undecided) {
            let column = undecided.remove(place);
            if tableau.spans(column) {
                dependent.push(column);
            } else {
                tableau.enter(column);
            }
        }
        let kept = tableau.chosen().to_vec();
        let mut shares = DMatrix::zeros(kept.len(), dependent.len());
        for (place, &column) in dependent.iter().enumerate() {
            shares.set_column(place, &tableau.clean_shares(column));
        }
        Self {
            shares,
            triangle: tableau.top(&kept),
            offset: DVector::from_column_slice(&tableau.b()[..kept.len()]),
            kept,
            dependent,
        }
    }

    pub fn rank(&self) -> usize {
        self.kept.len()
    }

    fn size(&self) -> usize {
        self.kept.len() + self.dependent.len()
    }

    /// The matrix that takes θ to β.
    pub fn theta_to_beta(&self) -> DMatrix<f64> {
        let mut theta_to_beta = self.embedding().transpose();
        for (&j, shares) in self.dependent.iter().zip(self.shares.column_iter()) {
            theta_to_beta.set_column(j, &shares);
        }
        theta_to_beta
    }

    /// The matrix that takes β to the θ with nothing for the dependent columns.
    fn embedding(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.size(), self.rank(), |j, k| {
            f64::from(self.kept[k] == j)
        })
    }

    /// For each dependent column, a change of θ that changes no prediction.
    pub fn null_directions(&self) -> DMatrix<f64> {
        let mut directions = DMatrix::zeros(self.size(), self.dependent.len());
        for (&j, shares) in self.kept.iter().zip(self.shares.row_iter()) {
            directions.set_row(j, &-shares);
        }
        for (place, &j) in self.dependent.iter().enumerate() {
            directions[(j, place)] = 1.0;
        }
        directions
    }

    /// The matrix that takes β to the θ of least Σ weightⱼθⱼ². With no weights, the dependent
    /// columns get nothing.
    pub fn least_norm_map(&self, weights: &DVector<f64>) -> DMatrix<f64> {
        let embedding = self.embedding();
        let free = self.dependent.len();
        if free == 0 || weights.amax() == 0.0 {
            return embedding;
        }
        let null = self.null_directions();
        let mut both = null.clone().resize_horizontally(self.size(), 0.0);
        both.columns_mut(free, self.rank()).copy_from(&embedding);
        for (mut row, weight) in both.row_iter_mut().zip(weights) {
            row *= (weight / weights.amax()).sqrt();
        }
        let Factor(factor) = Factor::from_matrix(&both);
        let moves = factor
            .view((0, 0), (free, free))
            .solve_upper_triangular(&factor.view((0, free), (free, self.rank())));
        match moves {
            Some(moves) if moves.iter().all(|entry| entry.is_finite()) => embedding - null * moves,
            Some(_) | None => embedding,
        }
    }
}

/// The place in `undecided` of the column to decide next.
fn next_pivot(tableau: &Tableau, undecided: &[usize]) -> Option<usize> {
    let remainders: Vec<f64> = undecided.iter().map(|&j| tableau.remainder(j)).collect();
    let independence: Vec<f64> = undecided
        .iter()
        .zip(&remainders)
        .map(|(&j, remainder)| remainder / tableau.size(j).max(f64::MIN_POSITIVE))
        .collect();
    let most = independence.iter().copied().fold(0.0, f64::max);
    (0..undecided.len())
        .rev()
        .filter(|&place| independence[place] * PIVOT_SLACK >= most)
        .max_by(|&a, &b| remainders[a].total_cmp(&remainders[b]))
}

/// Solves Rx = v for an upper triangular R, which may be empty.
pub fn back_substitute(triangle: &DMatrix<f64>, mut values: DVector<f64>) -> DVector<f64> {
    triangle.solve_upper_triangular_unchecked_mut(&mut values);
    values
}
