//! The cost of h(x) = θ₀ + θ₁x₁ + … + θₙxₙ.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{Cost, Kernel, Line, Objective, Predictor, Scoring};
use crate::cost::loss::{Design, LinearSlice, Solution};
use crate::request::error::Result;

#[derive(Debug)]
pub struct Linear(pub Scoring);

impl Linear {
    /// Under `--sigma`, the same cost on rows that are divided by σ. Its θ is this one's after a 0.
    fn divided(&self) -> Option<Self> {
        let data = self.0.data.divided()?;
        Some(Self(Scoring {
            data,
            ..self.0.clone()
        }))
    }

    fn design(&self) -> Design<'_> {
        let data = &self.0.data;
        Design {
            features: &data.features,
            target: &data.target,
            factor: data.factor(),
        }
    }
}

impl Objective for Linear {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        if let Some(divided) = self.divided() {
            let moving: Vec<usize> = moving.iter().map(|index| index + 1).collect();
            return divided.kernel(&[&[0.0], theta].concat(), &moving);
        }
        let Scoring { loss, penalty, .. } = self.0;
        Arc::new(LinearSlice::new(
            &self.design(),
            loss,
            penalty,
            theta,
            moving,
        ))
    }

    fn solve(&self, fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        if let Some(divided) = self.divided() {
            let solution = divided.solve(&[&[Some(0.0)], fixed].concat())?;
            return Ok(solution.map(|solution| Solution {
                theta: solution.theta[1..].to_vec(),
                ..solution
            }));
        }
        let Scoring { loss, penalty, .. } = self.0;
        LinearSlice::solve(&self.design(), loss, penalty, fixed).map(Some)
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

    fn scored(&self, scoring: Scoring) -> Cost {
        Arc::new(Self(scoring))
    }

    fn predict(&self, theta: &[f64], inputs: &[f64]) -> f64 {
        let slopes = theta[1..].iter().enumerate();
        let terms = slopes.map(|(feature, slope)| slope * self.0.data.feature_at(feature, inputs));
        theta[0] + terms.sum::<f64>()
    }
}

impl Kernel for LinearSlice {
    fn value(&self, point: &[f64]) -> f64 {
        self.value(point)
    }

    fn precise_value(&self, point: &[f64]) -> f64 {
        self.precise_value(point)
    }

    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        self.gradient(point, batch, gradient);
    }

    fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        (!self.loss.has_kink()).then(|| self.hessian(point, batch))
    }

    fn line(&self, line: &Line, costs: &mut [f64]) {
        self.line(line.start, line.axis, line.step, costs);
    }

    fn work(&self) -> usize {
        if self.is_quadratic() {
            1
        } else {
            self.row_count()
        }
    }

    fn work_per_point(&self) -> f64 {
        if self.is_quadratic() {
            1.0
        } else {
            // Along the intercept, rows are summed in bins, which takes about a tenth as long.
            let share = if self.sweeps_intercept_first() {
                0.1
            } else {
                1.0
            };
            share * self.row_count() as f64 * self.loss.sweep_work()
        }
    }

    fn shape(&self) -> Option<DMatrix<f64>> {
        Some(self.shape())
    }

    fn is_quadratic(&self) -> bool {
        self.loss.is_quadratic()
    }
}
