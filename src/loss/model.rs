//! The linear model's cost as a function of some of its parameters.

use std::sync::{Arc, OnceLock};

use nalgebra::{DMatrix, DVector};

use super::rows::Rows;
use super::{Loss, Penalty, Price};
use crate::dataset::Dataset;
use crate::factor::Factor;

#[derive(Clone, Debug)]
pub struct Scoring {
    pub data: Arc<Dataset>,
    pub loss: Loss,
    pub penalty: Penalty,
}

impl Scoring {
    /// What each slope is charged, inside the sum that the loss's weight multiplies.
    pub fn price(&self) -> Price {
        self.loss.price(self.penalty)
    }
}

/// A model with some parameters held.
#[derive(Clone, Debug)]
pub struct ModelSlice {
    pub model: Scoring,
    /// The whole θ, with zeros for the moving parameters.
    held: Vec<f64>,
    pub(super) moving: Vec<usize>,
    held_penalty: f64,
    /// Of the moving columns beside what the held ones leave of −y.
    pub(super) factor: Factor,
    /// A sum of squares below this is rounding.
    noise: f64,
    rows: OnceLock<Rows>,
}

impl ModelSlice {
    pub fn new(model: &Scoring, theta: &[f64], moving: &[usize]) -> Self {
        let mut held = theta.to_vec();
        moving.iter().for_each(|&index| held[index] = 0.0);
        let Factor(whole) = model.data.factor();
        let mut columns = whole.select_columns(&[moving, &[held.len()]].concat());
        let remainder =
            whole * DVector::from_iterator(whole.ncols(), held.iter().copied().chain([-1.0]));
        columns.set_column(moving.len(), &remainder);
        let terms = theta.iter().chain([&1.0]).zip(whole.column_iter());
        let largest_term = terms
            .map(|(value, column)| value.abs() * column.norm())
            .fold(0.0, f64::max);
        Self {
            model: model.clone(),
            held_penalty: held[1..]
                .iter()
                .map(|&slope| model.price().value(slope))
                .sum(),
            moving: moving.to_vec(),
            factor: Factor::of_matrix(&columns),
            noise: (4.0 * f64::EPSILON * largest_term).powi(2),
            rows: OnceLock::new(),
            held,
        }
    }

    pub(super) fn rows(&self) -> &Rows {
        self.rows
            .get_or_init(|| Rows::new(&self.model.data, self.model.loss, &self.held, &self.moving))
    }

    pub(super) fn weight(&self) -> f64 {
        self.model.loss.weight(self.model.data.rows())
    }

    /// The penalty on one moving parameter; θ₀ has none.
    pub(super) fn penalty_on(&self, axis: usize) -> Price {
        if self.moving[axis] == 0 {
            Price::FREE
        } else {
            self.model.price()
        }
    }

    fn with_penalty(&self, total: f64, point: &[f64]) -> f64 {
        let penalty = match self.model.penalty {
            Penalty::None => 0.0,
            _ => (0..point.len()).fold(self.held_penalty, |sum, axis| {
                sum + self.penalty_on(axis).value(point[axis])
            }),
        };
        self.weight() * (total + penalty)
    }

    fn half_squares(&self, squares: f64) -> f64 {
        if squares <= self.noise {
            0.0
        } else {
            squares / 2.0
        }
    }

    pub fn value(&self, point: &[f64]) -> f64 {
        if !self.model.loss.is_quadratic() {
            return self.value_by_rows(point);
        }
        self.with_penalty(self.half_squares(self.squares(point)), point)
    }

    fn squares(&self, point: &[f64]) -> f64 {
        (0..=point.len())
            .map(|row| self.factor.residual(row, point).powi(2))
            .sum()
    }

    /// J for reporting: exact where hand arithmetic is, and without the rounding that an exact fit leaves.
    pub fn careful_value(&self, point: &[f64]) -> f64 {
        if !self.model.loss.classifies() && self.squares(point) <= self.noise {
            self.with_penalty(0.0, point)
        } else if self.model.data.rows() <= super::FEW_ROWS {
            self.value_by_rows(point)
        } else {
            self.value(point)
        }
    }

    /// J summed row by row, as its definition has it.
    pub(super) fn value_by_rows(&self, point: &[f64]) -> f64 {
        self.with_penalty(self.rows().total(self.model.loss, point), point)
    }

    /// The gradient of J, or its estimate from one batch of rows.
    pub fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        let mut share = 1.0;
        if let Some(batch) = batch {
            self.rows()
                .batch_gradient(self.model.loss, point, batch, gradient);
            share = batch.len() as f64 / self.model.data.rows() as f64;
        } else if self.model.loss.is_quadratic() {
            gradient.fill(0.0);
            for row in 0..point.len() {
                let residual = self.factor.residual(row, point);
                (row..point.len())
                    .for_each(|axis| gradient[axis] += self.factor.0[(row, axis)] * residual);
            }
        } else {
            self.rows().gradient(self.model.loss, point, gradient);
        }
        let weight = self.weight();
        for (axis, slope) in gradient.iter_mut().enumerate() {
            *slope = weight * (*slope / share + self.penalty_on(axis).slope(point[axis]));
        }
    }

    /// J at `start` and at each later multiple of `step` along one parameter.
    pub fn line(&self, start: &[f64], axis: usize, step: f64, costs: &mut [f64]) {
        if self.model.loss.is_quadratic() {
            costs.fill(0.0);
            for row in 0..=start.len() {
                let (first, growth) = (
                    self.factor.residual(row, start),
                    self.factor.0[(row, axis)] * step,
                );
                (0..)
                    .zip(&mut *costs)
                    .for_each(|(k, sum)| *sum += (first + f64::from(k) * growth).powi(2));
            }
            costs
                .iter_mut()
                .for_each(|squares| *squares = self.half_squares(*squares));
        } else if self.moving[axis] == 0 {
            self.rows()
                .intercept_line(self.model.loss, start, axis, step, costs);
        } else {
            self.rows().line(self.model.loss, start, axis, step, costs);
        }
        let (mut point, weight) = (start.to_vec(), self.weight());
        point[axis] = 0.0;
        let (elsewhere, penalty) = (self.with_penalty(0.0, &point), self.penalty_on(axis));
        for (k, cost) in (0..).zip(costs) {
            *cost = weight * (*cost + penalty.value(start[axis] + f64::from(k) * step)) + elsewhere;
        }
    }

    /// The upper triangular S for which J rises by about ½‖Sd‖² over a step d; exactly, for squared loss.
    pub fn shape(&self) -> DMatrix<f64> {
        let size = self.moving.len();
        let steepest = self.model.loss.ask(|loss| loss.steepest_curvature());
        let mut stacked = DMatrix::zeros(2 * size, size);
        stacked
            .rows_mut(0, size)
            .copy_from(&(self.factor.0.view((0, 0), (size, size)) * steepest.sqrt()));
        (0..size)
            .for_each(|axis| stacked[(size + axis, axis)] = self.penalty_on(axis).ridge.sqrt());
        Factor::of_matrix(&stacked).0 * self.weight().sqrt()
    }
}
