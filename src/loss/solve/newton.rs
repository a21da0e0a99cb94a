//! Damped Newton's method for a smooth loss; with the lasso, each step solves a penalised quadratic.

use nalgebra::{DMatrix, DVector};

use super::lasso;
use super::standard::Standard;
use crate::golden::golden_section;
use crate::loss::rows::Rows;
use crate::request::Loss;

const ITERATIONS: usize = 300;

/// Σ loss + Σ ridgeⱼφⱼ²/2 + Σ lassoⱼ|φⱼ| + Σ tiltⱼφⱼ, in standard coordinates.
pub struct Smooth<'a> {
    pub rows: &'a Rows,
    pub loss: Loss,
    pub ridge: DVector<f64>,
    pub lasso: DVector<f64>,
    pub tilt: DVector<f64>,
}

impl<'a> Smooth<'a> {
    pub fn new(rows: &'a Rows, loss: Loss, standard: &Standard) -> Self {
        let (ridge, lasso) = (standard.ridge.clone(), standard.lasso.clone());
        Self {
            rows,
            loss,
            tilt: DVector::zeros(ridge.len()),
            ridge,
            lasso,
        }
    }

    pub fn value(&self, phi: &DVector<f64>) -> f64 {
        self.rows.total(self.loss, phi.as_slice())
            + self.ridge.dot(&phi.component_mul(phi)) / 2.0
            + self.lasso.dot(&phi.abs())
            + self.tilt.dot(phi)
    }

    /// The gradient and Hessian of all but the lasso.
    fn derivatives(&self, phi: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let mut gradient = DVector::zeros(phi.len());
        self.rows
            .gradient(self.loss, phi.as_slice(), gradient.as_mut_slice());
        let hessian =
            self.rows.hessian(self.loss, phi.as_slice()) + DMatrix::from_diagonal(&self.ridge);
        (
            gradient + self.ridge.component_mul(phi) + &self.tilt,
            hessian,
        )
    }

    /// Stops once a step can gain nothing that a float could show. That last step is still taken,
    /// since it doubles the digits of φ.
    pub fn minimise(&self, mut phi: DVector<f64>) -> DVector<f64> {
        let mut value = self.value(&phi);
        for _ in 0..ITERATIONS {
            let Some(goal) = self.newton_goal(&phi) else {
                break;
            };
            let at_goal = self.value(&goal);
            // A step can land level with its start by leaping the valley, which only its middle shows.
            let at_middle = self.value(&((&phi + &goal) / 2.0));
            if [at_goal, at_middle]
                .iter()
                .all(|other| (other - value).abs() <= 1e-14 * value.abs())
            {
                return goal;
            }
            let (next, lower) = if at_goal <= at_middle.min(value) {
                (goal, at_goal)
            } else {
                self.search(&phi, &(goal - &phi), value)
            };
            if lower >= value {
                break;
            }
            (phi, value) = (next, lower);
            // Separable classes fall for ever.
            if self.loss.classifies() && value < 1e-12 {
                break;
            }
        }
        phi
    }

    /// The minimum of the local quadratic, damped just enough to have one.
    fn newton_goal(&self, phi: &DVector<f64>) -> Option<DVector<f64>> {
        let (gradient, hessian) = self.derivatives(phi);
        let sizes = hessian.diagonal().map(|entry| entry.abs().max(1e-6));
        let (damped, cholesky) = (-13..9).find_map(|power| {
            let damped = &hessian + DMatrix::from_diagonal(&(&sizes * 10f64.powi(power)));
            damped.clone().cholesky().map(|cholesky| (damped, cholesky))
        })?;
        Some(match self.lasso.amax() {
            0.0 => phi - cholesky.solve(&gradient),
            _ => lasso::minimise(
                &damped,
                &(gradient - &damped * phi),
                &self.lasso,
                phi.clone(),
            ),
        })
    }

    /// The lowest point along a step that overshoots, perhaps by many orders of magnitude.
    fn search(&self, phi: &DVector<f64>, step: &DVector<f64>, value: f64) -> (DVector<f64>, f64) {
        let along = |share: f64| self.value(&(phi + step * share));
        let helpful = (1..60)
            .map(|power| 0.25f64.powi(power))
            .find(|&share| along(share) < value)
            .unwrap_or(0.0);
        let refined = golden_section(0.0, 4.0 * helpful, 20, along);
        let share = if along(refined) < along(helpful) {
            refined
        } else {
            helpful
        };
        (phi + step * share, along(share))
    }

    pub fn curves_everywhere(&self, phi: &DVector<f64>) -> bool {
        let (gradient, hessian) = self.derivatives(phi);
        lasso::curves_everywhere(&hessian, &gradient, &self.lasso)
    }
}
