//! A typed model's J: its equation, with the rounding level and Gauss–Newton curvature of a fit.

use nalgebra::DMatrix;

use super::Model;
use crate::cost::typed::TypedKernel;
use crate::cost::{Kernel, Line, Predictor, Scoring, scored};
use crate::math::factor::Factor;
use crate::math::formula::Program;
use crate::math::tolerance::ARITHMETIC_ERROR;

#[derive(Debug)]
pub struct ModelKernel {
    cost: TypedKernel,
    /// Each row's z, as a function of the point.
    z: Program,
    anchor: Vec<f64>,
    /// The ridge on each axis.
    ridges: Vec<f64>,
    scoring: Scoring,
}

impl ModelKernel {
    pub fn new(model: &Model, theta: &[f64], moving: &[usize]) -> Self {
        let ridge = |&index: &usize| {
            f64::from(model.intercept() != Some(index)) * model.scoring.penalty_weights().ridge
        };
        Self {
            cost: TypedKernel::new(&scored::equation(model), theta, moving),
            z: scored::row_z(model).with_fixed(theta, moving),
            anchor: moving.iter().map(|&index| theta[index]).collect(),
            ridges: moving.iter().map(ridge).collect(),
            scoring: model.scoring.clone(),
        }
    }

    fn axes(&self) -> Vec<usize> {
        (0..self.anchor.len()).collect()
    }

    /// The cost that rounding alone would leave an exact fit.
    fn rounding_cost(&self) -> f64 {
        let Scoring { data, loss, .. } = &self.scoring;
        if loss.classifies() {
            return 0.0;
        }
        let total: f64 = data
            .divided_target()
            .iter()
            .map(|y| loss.value(ARITHMETIC_ERROR * y))
            .sum();
        loss.weight(data.rows()) * total
    }
}

impl Kernel for ModelKernel {
    fn value(&self, point: &[f64]) -> f64 {
        self.cost.value(point)
    }

    fn precise_value(&self, point: &[f64]) -> f64 {
        let cost = self.cost.precise_value(point);
        if cost <= self.rounding_cost() {
            0.0
        } else {
            cost
        }
    }

    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        self.cost.gradient(point, batch, gradient);
    }

    fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        if self.scoring.loss.has_kink() {
            return None;
        }
        self.cost.hessian(point, batch)
    }

    fn line(&self, line: &Line, costs: &mut [f64]) {
        self.cost.line(line, costs);
    }

    fn preferred_axis(&self) -> Option<usize> {
        self.cost.preferred_axis()
    }

    fn work_per_point(&self) -> f64 {
        self.cost.work_per_point()
    }

    fn work(&self) -> usize {
        self.cost.work()
    }

    /// The factor R of the Gauss–Newton Hessian RᵀR at the anchor.
    fn shape(&self) -> Option<DMatrix<f64>> {
        let Scoring { data, loss, .. } = &self.scoring;
        let (rows, size) = (data.rows(), self.anchor.len());
        let linearised = self.z.linearised(&self.axes());
        let slopes = linearised
            .factor(&self.anchor, &scored::columns(data), rows)
            .columns();
        // Absolute error has no curvature, so that of squared error is used.
        let curvature = if loss.has_kink() {
            1.0
        } else {
            loss.curvature(0.0)
        };
        let mut stacked = (slopes * curvature.sqrt()).resize_vertically(2 * size, 0.0);
        for (axis, ridge) in self.ridges.iter().enumerate() {
            stacked[(size + axis, axis)] = ridge.sqrt();
        }
        let shape = Factor::from_matrix(&stacked).0 * loss.weight(rows).sqrt();
        shape.iter().all(|entry| entry.is_finite()).then_some(shape)
    }

    fn is_quadratic(&self) -> bool {
        self.scoring.loss.is_quadratic() && self.z.is_affine_in(&self.axes())
    }
}
