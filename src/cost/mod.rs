//! The model, its losses and penalties, and typed functions: value, gradient and exact minimum.

mod dataset;
mod factor;
mod formula;
mod function;
mod grouped;
mod loss;
mod model;
mod piecewise;
mod rows;
mod sigmoid;
mod solve;
#[cfg(test)]
mod tests;
mod vector;

pub use dataset::Dataset;
pub use formula::Formula;
pub use function::Function;
pub use loss::sigmoid;
pub use model::{Model, ModelSlice};
pub use solve::{Solution, golden_section};

use crate::request::Loss;

/// Up to this many rows, a reported cost is summed row by row, and so is exact where hand arithmetic is.
const FEW_ROWS: usize = 200;

#[derive(Clone, Debug)]
pub enum Cost {
    Model(Model),
    Function(Function),
}

/// A θ and its cost.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Sample {
    /// The whole vector, θ₀ first; for a function, its variables in axis order.
    pub theta: Vec<f64>,
    /// J(θ).
    pub cost: f64,
}

impl Cost {
    /// The cost as a function of the `moving` parameters, the others held as in `theta`.
    pub fn slice(&self, theta: &[f64], moving: &[usize]) -> Slice {
        let body = match self {
            Self::Model(model) => Body::Model(Box::new(ModelSlice::new(model, theta, moving))),
            Self::Function(function) => Body::Function(function.clone()),
        };
        Slice {
            theta: theta.to_vec(),
            moving: moving.to_vec(),
            body,
        }
    }

    pub fn model(&self) -> Option<&Model> {
        if let Self::Model(model) = self {
            Some(model)
        } else {
            None
        }
    }
}

/// A cost with some parameters held. A *point* gives the others, in the order of `moving`.
#[derive(Clone, Debug)]
pub struct Slice {
    theta: Vec<f64>,
    pub moving: Vec<usize>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Model(Box<ModelSlice>),
    Function(Function),
}

impl Slice {
    /// The whole θ at a point.
    pub fn theta(&self, point: &[f64]) -> Vec<f64> {
        let mut theta = self.theta.clone();
        self.moving
            .iter()
            .zip(point)
            .for_each(|(&index, &value)| theta[index] = value + 0.0);
        theta
    }

    pub fn point(&self, theta: &[f64]) -> Vec<f64> {
        self.moving.iter().map(|&index| theta[index]).collect()
    }

    /// The point of the θ that the slice was cut through.
    pub fn anchor(&self) -> Vec<f64> {
        self.point(&self.theta)
    }

    /// The parameters that do not move, with their values.
    pub fn held(&self) -> impl Iterator<Item = (usize, f64)> {
        self.theta
            .iter()
            .copied()
            .enumerate()
            .filter(|(index, _)| !self.moving.contains(index))
    }

    pub fn of_model(&self) -> Option<&ModelSlice> {
        if let Body::Model(slice) = &self.body {
            Some(slice)
        } else {
            None
        }
    }

    pub fn is_convex(&self) -> bool {
        self.of_model()
            .is_some_and(|slice| slice.model.loss != Loss::SigmoidSquared)
    }

    /// The rows that one evaluation visits.
    pub fn rows_visited(&self) -> usize {
        self.of_model()
            .filter(|slice| !slice.model.loss.is_quadratic())
            .map_or(1, |slice| slice.model.data.rows())
    }

    pub fn value(&self, point: &[f64]) -> f64 {
        match &self.body {
            Body::Model(slice) => slice.value(point),
            Body::Function(function) => function.value(&self.theta(point)),
        }
    }

    pub fn sample(&self, point: &[f64]) -> Sample {
        let cost = self
            .of_model()
            .map_or_else(|| self.value(point), |slice| slice.careful_value(point));
        Sample {
            theta: self.theta(point),
            cost,
        }
    }

    /// The gradient, or its estimate from one batch of rows.
    pub fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        match &self.body {
            Body::Model(slice) => slice.gradient(point, batch, gradient),
            Body::Function(function) => {
                let theta = self.theta(point);
                gradient
                    .iter_mut()
                    .zip(&self.moving)
                    .for_each(|(out, &index)| *out = function.derivative(&theta, index));
            }
        }
    }

    /// J at `start` and at each later multiple of `step` along one axis; `exact(k)` is that
    /// coordinate without the rounding of a sum, which matters beside a function's poles.
    pub fn line(
        &self,
        start: &[f64],
        axis: usize,
        step: f64,
        exact: impl Fn(usize) -> f64,
        costs: &mut [f64],
    ) {
        match &self.body {
            Body::Model(slice) => slice.line(start, axis, step, costs),
            Body::Function(function) => {
                let mut theta = self.theta(start);
                for (k, cost) in costs.iter_mut().enumerate() {
                    theta[self.moving[axis]] = exact(k);
                    *cost = function.value(&theta);
                }
            }
        }
    }
}
