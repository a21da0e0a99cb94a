//! Which columns are sums of others but for rounding, whatever their units.
//!
//! The rows see only β = θ_kept + Cθ_dependent, where C holds each dependent column's shares of the
//! kept ones. Solvers find β, and the penalty or the norm then says how θ divides it.

use nalgebra::{DMatrix, DVector};

use super::tableau::Tableau;
use crate::factor::Factor;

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
    pub fn of(factor: &Factor, rows: usize, has_intercept: bool) -> Self {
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
        Self {
            shares: clean_shares(&tableau, &dependent),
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
    pub fn gathering(&self) -> DMatrix<f64> {
        let mut gathering = self.embedding().transpose();
        for (&j, shares) in self.dependent.iter().zip(self.shares.column_iter()) {
            gathering.set_column(j, &shares);
        }
        gathering
    }

    /// The matrix that takes β to the θ with nothing for the dependent columns.
    fn embedding(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.size(), self.rank(), |j, k| {
            f64::from(self.kept[k] == j)
        })
    }

    /// For each dependent column, a change of θ that no row sees.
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
    pub fn cheapest(&self, weights: &DVector<f64>) -> DMatrix<f64> {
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
        let Factor(factor) = Factor::of_matrix(&both);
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

/// C, without the shares that are only rounding. A total in trillions would otherwise seem to hold
/// a visible share of a column of rates, and the shortest θ would lean on that.
fn clean_shares(tableau: &Tableau, dependent: &[usize]) -> DMatrix<f64> {
    let rank = tableau.chosen().len();
    let mut all = DMatrix::zeros(rank, dependent.len());
    if dependent.is_empty() {
        return all;
    }
    // How far an error of length 1 in a column can move each share.
    let sensitivities: Vec<f64> = (0..rank)
        .map(|k| {
            let unit = (0..rank).map(|i| f64::from(i == k)).collect();
            DVector::from(tableau.solve_transposed(unit)).norm()
        })
        .collect();
    for (place, &column) in dependent.iter().enumerate() {
        let mut shares = tableau.shares(column);
        let noise = tableau.noise(column, &shares);
        let real: Vec<usize> = (0..rank)
            .filter(|&k| shares[k].abs() > noise * sensitivities[k])
            .collect();
        if real.len() < rank {
            shares = shares_among(tableau, column, &real).unwrap_or(shares);
        }
        all.set_column(place, &shares);
    }
    all
}

/// A column's shares of the chosen columns at `places`, if those alone explain it.
fn shares_among(tableau: &Tableau, column: usize, places: &[usize]) -> Option<DVector<f64>> {
    let count = places.len();
    let mut columns: Vec<usize> = places.iter().map(|&k| tableau.chosen()[k]).collect();
    columns.push(column);
    let Factor(factor) = Factor::of_matrix(&tableau.top(&columns));
    let few = factor
        .view((0, 0), (count, count))
        .solve_upper_triangular(&factor.view((0, count), (count, 1)))?;
    let mut shares = DVector::zeros(tableau.chosen().len());
    for (&k, &share) in places.iter().zip(&few) {
        shares[k] = share;
    }
    (factor[(count, count)].abs() <= tableau.noise(column, &shares)).then_some(shares)
}

/// Solves Rx = v for an upper triangular R, which may be empty.
pub fn back_substitute(triangle: &DMatrix<f64>, mut values: DVector<f64>) -> DVector<f64> {
    triangle.solve_upper_triangular_unchecked_mut(&mut values);
    values
}
