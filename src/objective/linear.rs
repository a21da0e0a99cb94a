//! The cost of h(x) = θ₀ + θ₁x₁ + … + θₙxₙ.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{Cost, Kernel, Line, Objective, Predictor};
use crate::error::Result;
use crate::loss::{ModelSlice, Scoring, Solution};
use crate::request::{Loss, Penalty};

#[derive(Debug)]
pub struct Linear(pub Scoring);

impl Objective for Linear {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(ModelSlice::new(&self.0, theta, moving))
    }

    fn solve(&self, fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        Ok(Some(self.0.solve(fixed)))
    }

    fn is_convex(&self) -> bool {
        self.0.loss.is_convex()
    }

    fn is_continuous(&self) -> bool {
        true
    }

    fn rows(&self) -> Option<usize> {
        Some(self.0.data.rows())
    }

    fn predictor(&self) -> Option<&dyn Predictor> {
        Some(self)
    }
}

impl Predictor for Linear {
    fn scoring(&self) -> &Scoring {
        &self.0
    }

    fn predict(&self, theta: &[f64], features: &[f64]) -> f64 {
        let slopes = theta[1..].iter().enumerate();
        let terms =
            slopes.map(|(feature, slope)| slope * self.0.data.feature_at(feature, features));
        theta[0] + terms.sum::<f64>()
    }

    fn rescored(&self, loss: Loss, penalty: Penalty) -> Cost {
        let data = Arc::clone(&self.0.data);
        Arc::new(Self(Scoring {
            data,
            loss,
            penalty,
        }))
    }
}

impl Kernel for ModelSlice {
    fn value(&self, point: &[f64]) -> f64 {
        self.value(point)
    }

    fn careful_value(&self, point: &[f64]) -> f64 {
        self.careful_value(point)
    }

    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        self.gradient(point, batch, gradient);
    }

    fn line(&self, line: &Line, costs: &mut [f64]) {
        self.line(line.start, line.axis, line.step, costs);
    }

    fn work(&self) -> usize {
        if self.is_quadratic() {
            1
        } else {
            self.model.data.rows()
        }
    }

    fn point_price(&self) -> f64 {
        // These visit each row once for hundreds of points.
        let is_piecewise = matches!(self.model.loss, Loss::Absolute | Loss::Huber(_));
        self.work() as f64 * if is_piecewise { 0.01 } else { 1.0 }
    }

    fn shape(&self) -> Option<DMatrix<f64>> {
        Some(self.shape())
    }

    fn is_quadratic(&self) -> bool {
        self.model.loss.is_quadratic()
    }
}
