//! The linear model's J as a function of some of its parameters.

use nalgebra::DMatrix;

use super::kinds::Loss;
use super::lines::RowLine;
use super::penalty::{Penalty, PenaltyWeights};
use super::problem::{Design, Problem};
use super::solve::{self, Checked};
use super::tidy::tidy;
use crate::math::factor::Factor;
use crate::math::tolerance::ARITHMETIC_ERROR;
use crate::request::error::{Error, Result};
use crate::request::field::Field;

/// Up to this many rows, a reported cost is summed row by row, and so is exact where hand
/// arithmetic is.
pub const FEW_ROWS: usize = 200;

#[derive(Clone, Debug)]
pub struct Solution {
    /// The whole vector. Where no minimum is attained, a good fit of modest size stands in.
    pub theta: Vec<f64>,
    pub attained: bool,
    pub unique: bool,
}

/// The indices that have no fixed value.
pub fn free_parameters(fixed: &[Option<f64>]) -> Vec<usize> {
    (0..fixed.len()).filter(|&j| fixed[j].is_none()).collect()
}

/// The fixed values, and zeros between them.
pub fn fixed_or_zero(fixed: &[Option<f64>]) -> Vec<f64> {
    fixed.iter().map(|value| value.unwrap_or(0.0)).collect()
}

#[derive(Debug)]
pub struct LinearSlice {
    pub loss: Loss,
    problem: Problem,
    held_penalty: f64,
    /// A sum of squares below this is rounding.
    noise: f64,
}

impl LinearSlice {
    /// J over the `moving` parameters, the others held as in `theta`.
    pub fn new(
        design: &Design,
        loss: Loss,
        penalty: Penalty,
        theta: &[f64],
        moving: &[usize],
    ) -> Self {
        let strengths = loss.penalty_weights(penalty);
        let problem = Problem::new(design, loss.classifies(), strengths, theta, moving);
        let terms = theta
            .iter()
            .chain([&1.0])
            .zip(design.factor.0.column_iter());
        let largest_term = terms
            .map(|(value, column)| value.abs() * column.norm())
            .fold(0.0, f64::max);
        Self {
            loss,
            held_penalty: problem.held_penalty(),
            problem,
            noise: (ARITHMETIC_ERROR * largest_term).powi(2),
        }
    }

    /// The best θ that keeps the values in `fixed`, checked against its optimality conditions.
    pub fn solve(
        design: &Design,
        loss: Loss,
        penalty: Penalty,
        fixed: &[Option<f64>],
    ) -> Result<Solution> {
        let mut solution = Solution {
            theta: fixed_or_zero(fixed),
            attained: true,
            unique: true,
        };
        let free = free_parameters(fixed);
        if free.is_empty() {
            return Ok(solution);
        }
        let slice = Self::new(design, loss, penalty, &solution.theta, &free);
        let outcome = loss.with_definition(|loss| {
            solve::checked(loss.solver(), loss, loss.is_quadratic(), &slice.problem)
        });
        let Some(Checked {
            mut point,
            attained,
            unique,
        }) = outcome
        else {
            return Err(unsolved(loss));
        };
        if slice.row_count() <= FEW_ROWS {
            point = tidy(&slice.problem, point, |point| slice.value_by_rows(point));
        }
        for (&index, value) in free.iter().zip(point) {
            // Adding zero turns −0 into 0.
            solution.theta[index] = value + 0.0;
        }
        Ok(Solution {
            attained,
            unique,
            ..solution
        })
    }

    pub fn sweeps_intercept_first(&self) -> bool {
        self.problem.is_intercept(0)
    }

    pub fn row_count(&self) -> usize {
        self.problem.row_count()
    }

    fn weight(&self) -> f64 {
        self.loss.weight(self.row_count())
    }

    fn with_penalty(&self, total: f64, point: &[f64]) -> f64 {
        let mut penalty = self.held_penalty;
        if self.problem.penalty != PenaltyWeights::FREE {
            for (axis, &value) in point.iter().enumerate() {
                penalty += self.problem.penalty_on(axis).value(value);
            }
        }
        self.weight() * (total + penalty)
    }

    fn squares(&self, point: &[f64]) -> f64 {
        (0..=point.len())
            .map(|row| self.problem.factor.residual(row, point).powi(2))
            .sum()
    }

    fn half_squares(&self, squares: f64) -> f64 {
        if squares <= self.noise {
            0.0
        } else {
            squares / 2.0
        }
    }

    pub fn value(&self, point: &[f64]) -> f64 {
        if self.loss.is_quadratic() {
            self.with_penalty(self.half_squares(self.squares(point)), point)
        } else {
            self.value_by_rows(point)
        }
    }

    /// J for reporting: exact where hand arithmetic is, and without the rounding that an exact fit
    /// leaves.
    pub fn precise_value(&self, point: &[f64]) -> f64 {
        if !self.loss.classifies() && self.squares(point) <= self.noise {
            self.with_penalty(self.loss.value(0.0) * self.row_count() as f64, point)
        } else if self.row_count() <= FEW_ROWS {
            self.value_by_rows(point)
        } else {
            self.value(point)
        }
    }

    /// J summed row by row, as its definition has it.
    fn value_by_rows(&self, point: &[f64]) -> f64 {
        let total = self
            .loss
            .with_definition(|loss| self.problem.rows().total(loss, point));
        self.with_penalty(total, point)
    }

    /// The share of the rows that a batch holds.
    fn share(&self, batch: Option<&[u32]>) -> f64 {
        batch.map_or(1.0, |batch| batch.len() as f64 / self.row_count() as f64)
    }

    /// The gradient of J, or its estimate from one batch of rows.
    pub fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        let problem = &self.problem;
        self.loss.with_definition(|loss| match batch {
            Some(batch) => problem.rows().batch_gradient(loss, point, batch, gradient),
            None if loss.is_quadratic() => problem.factor.gradient(point, gradient),
            None => problem.rows().gradient(loss, point, gradient),
        });
        let weight = self.weight();
        let share = self.share(batch);
        for (axis, slope) in gradient.iter_mut().enumerate() {
            *slope = weight * (*slope / share + problem.penalty_on(axis).slope(point[axis]));
        }
    }

    /// The second derivatives of J but for a lasso, or their estimate from one batch of rows.
    pub fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> DMatrix<f64> {
        let problem = &self.problem;
        let of_terms = self.loss.with_definition(|loss| match batch {
            Some(batch) => {
                let rows: Vec<usize> = batch.iter().map(|&row| row as usize).collect();
                let columns: Vec<usize> = (0..point.len()).collect();
                problem.rows().select(&rows, &columns).hessian(loss, point)
            }
            None if loss.is_quadratic() => {
                let triangle = problem.factor.columns();
                triangle.tr_mul(&triangle)
            }
            None => problem.rows().hessian(loss, point),
        });
        (of_terms / self.share(batch) + DMatrix::from_diagonal(&problem.ridges())) * self.weight()
    }

    /// J at `start` and at each later multiple of `step` along one parameter.
    pub fn line(&self, start: &[f64], axis: usize, step: f64, costs: &mut [f64]) {
        if self.loss.is_quadratic() {
            self.half_squares_along(start, axis, step, costs);
        } else {
            let line = RowLine {
                rows: self.problem.rows(),
                start,
                axis,
                step,
                is_intercept: self.problem.is_intercept(axis),
            };
            self.loss.with_definition(|loss| loss.line(&line, costs));
        }
        let mut point = start.to_vec();
        point[axis] = 0.0;
        let elsewhere = self.with_penalty(0.0, &point);
        let penalty = self.problem.penalty_on(axis);
        let weight = self.weight();
        let first = start[axis];
        for (k, cost) in (0..).zip(costs) {
            *cost = weight * (*cost + penalty.value(first + f64::from(k) * step)) + elsewhere;
        }
    }

    fn half_squares_along(&self, start: &[f64], axis: usize, step: f64, totals: &mut [f64]) {
        let factor = &self.problem.factor;
        totals.fill(0.0);
        for row in 0..=start.len() {
            let first = factor.residual(row, start);
            let growth = factor.0[(row, axis)] * step;
            for (k, total) in (0..).zip(&mut *totals) {
                *total += (first + f64::from(k) * growth).powi(2);
            }
        }
        for total in totals {
            *total = self.half_squares(*total);
        }
    }

    /// The upper triangular S for which J rises by about ½‖Sd‖² over a step d; exactly, for squared
    /// error.
    pub fn shape(&self) -> DMatrix<f64> {
        let steepest = self.loss.with_definition(|loss| loss.steepest_curvature());
        let of_terms = self.problem.factor.columns() * steepest.sqrt();
        let of_ridge = DMatrix::from_diagonal(&self.problem.ridges().map(f64::sqrt));
        Factor::from_stack(&of_terms, &of_ridge).0 * self.weight().sqrt()
    }
}

fn unsolved(loss: Loss) -> Error {
    Error::data(format!(
        "no θ of 16 digits could be shown to minimise --loss {}, as the features are too nearly \
         dependent or their values too far apart in size: drop a feature or a wild row, or centre \
         the data",
        loss.name()
    ))
    .about(Field::Loss)
}
