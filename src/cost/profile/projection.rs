//! Variable projection (Golub and Pereyra): parameters that enter least squares linearly are
//! solved for exactly, with one QR factorisation at each point.

use nalgebra::DMatrix;

use crate::cost::loss::PenaltyWeights;
use crate::cost::{Line, Predictor, Scoring, scored};
use crate::math::factor::Factor;
use crate::math::formula::Program;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::tolerance::SOLVER_ERROR;

/// The work of one factorisation that does not grow with the rows.
const OVERHEAD: usize = 3000;
/// A singular value takes two or three iterations. Only one that is not finite takes this many.
const MOST_ITERATIONS: usize = 100;

/// ‖A u + B v‖ at the best u for each v, where [A B] is a small matrix.
#[derive(Debug)]
pub struct Elimination {
    /// Gives the best u from v.
    pub solution: DMatrix<f64>,
    /// Gives A u + B v from v.
    pub residual: DMatrix<f64>,
}

impl Elimination {
    /// A is the first `count` columns. They may be dependent, and so are solved by their SVD.
    pub fn new(matrix: &DMatrix<f64>, count: usize) -> Option<Self> {
        if !matrix.iter().all(|entry| entry.is_finite()) {
            return None;
        }
        let (first, rest) = matrix.columns_range_pair(..count, count..);
        let lengths = first.column_iter().map(|column| column.norm());
        let units: Vec<f64> = lengths
            .map(|it| if it.is_normal() { it.recip() } else { 0.0 })
            .collect();
        let units = DMatrix::from_diagonal(&units.into());
        let svd = (first * &units).try_svd(true, true, f64::EPSILON, MOST_ITERATIONS * count)?;
        let solution = -units * svd.solve(&rest, SOLVER_ERROR).ok()?;
        Some(Self {
            residual: rest + first * &solution,
            solution,
        })
    }
}

#[derive(Debug)]
pub struct Projection {
    scoring: Scoring,
    /// One for each entry of a whole point.
    penalties: Vec<PenaltyWeights>,
    /// The penalty on the parameters that are held.
    held_penalty: f64,
    refitted: usize,
    /// The residual over whole points, linearised in the refitted parameters.
    basis: Program,
    /// An axis of a map that is linear too, and `basis` with the derivative by it.
    line_basis: Option<(usize, Program)>,
}

impl Projection {
    /// `parameters` are those of a whole point, of which the first `refitted` are linear.
    pub fn new(
        predictor: &dyn Predictor,
        theta: &[f64],
        parameters: &[usize],
        refitted: usize,
    ) -> Self {
        let scoring = predictor.scoring().clone();
        let penalty = |index: usize| match predictor.intercept() == Some(index) {
            true => PenaltyWeights::FREE,
            false => scoring.penalty_weights(),
        };
        let held = (0..theta.len()).filter(|index| !parameters.contains(index));
        let residual = scored::row_z(predictor).with_fixed(theta, parameters);
        let linear: Vec<usize> = (0..refitted).collect();
        let line_basis = |axis: usize| {
            let linear = [&linear[..], &[refitted + axis]].concat();
            residual
                .is_affine_in(&linear)
                .then(|| (axis, residual.linearised(&linear)))
        };
        let is_map = parameters.len() == refitted + 2;
        Self {
            penalties: parameters.iter().map(|&index| penalty(index)).collect(),
            held_penalty: held.map(|index| penalty(index).value(theta[index])).sum(),
            refitted,
            basis: residual.linearised(&linear),
            line_basis: (0..2).filter(|_| is_map).find_map(line_basis),
            scoring,
        }
    }

    pub fn linear_axis(&self) -> Option<usize> {
        self.line_basis.as_ref().map(|(axis, _)| *axis)
    }

    pub fn work(&self) -> usize {
        let columns = self.refitted + 1;
        OVERHEAD
            + self.scoring.data.rows() * (self.basis.work_per_row() + 2 * columns * columns) / 3
    }

    pub fn fit(&self, point: &[f64]) -> Option<EvaluatedPoint> {
        let Elimination { solution, residual } = self.eliminate(&self.basis, point)?;
        Some(EvaluatedPoint {
            point: [solution.as_slice(), point].concat(),
            cost: self.cost(residual.norm_squared(), point),
        })
    }

    /// Along the linear axis, one factorisation serves every point.
    pub fn line(&self, line: &Line, costs: &mut [f64]) {
        let mut origin = line.start.to_vec();
        origin[line.axis] = 0.0;
        let basis = self.line_basis.as_ref();
        let Some(Elimination { residual, .. }) =
            basis.and_then(|(_, basis)| self.eliminate(basis, &origin))
        else {
            return costs.fill(f64::NAN);
        };
        let (slopes, offsets) = residual.as_slice().split_at(residual.nrows());
        line.fill(costs, |point| {
            let rows = slopes.iter().zip(offsets);
            let squares = rows.map(|(slope, offset)| (slope * point[line.axis] + offset).powi(2));
            self.cost(squares.sum(), point)
        });
    }

    /// Factors `basis`, and eliminates the refitted parameters.
    fn eliminate(&self, basis: &Program, point: &[f64]) -> Option<Elimination> {
        let data = &self.scoring.data;
        let whole = [&vec![0.0; self.refitted], point].concat();
        let mut factor = basis.factor(&whole, &scored::columns(data), data.rows());
        if self.scoring.penalty_weights().ridge > 0.0 {
            let roots = self.penalties[..self.refitted]
                .iter()
                .map(|it| it.ridge.sqrt());
            let ridges = DMatrix::from_diagonal(&roots.collect::<Vec<_>>().into());
            factor = Factor::from_stack(&factor.0, &ridges);
        }
        Elimination::new(&factor.0, self.refitted)
    }

    /// `squares` includes the ridge on the refitted parameters.
    fn cost(&self, squares: f64, point: &[f64]) -> f64 {
        let moving = self.penalties[self.refitted..].iter().zip(point);
        let penalty: f64 = moving.map(|(penalty, &value)| penalty.value(value)).sum();
        let Scoring { data, loss, .. } = &self.scoring;
        loss.weight(data.rows()) * (squares / 2.0 + penalty + self.held_penalty)
    }
}
