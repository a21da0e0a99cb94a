//! The squared error of a sigmoid, σ(z)²/2. It levels off on both sides, and is not convex.

use super::logistic::Logistic;
use crate::cost::loss::definition::{Definition, Target};
use crate::cost::loss::lines::{self, RowLine, SigmoidTerm, sigmoid_total};
use crate::cost::loss::solve::{self, Solver};
use crate::cost::loss::term::{Term, sigmoid};

pub struct SigmoidSquared;

impl Term for SigmoidSquared {
    fn value(&self, z: f64) -> f64 {
        sigmoid(z).powi(2) / 2.0
    }

    fn slope(&self, z: f64) -> f64 {
        sigmoid(z).powi(2) * sigmoid(-z)
    }

    fn curvature(&self, z: f64) -> f64 {
        self.slope(z) * (2.0 - 3.0 * sigmoid(z))
    }

    fn is_convex(&self) -> bool {
        false
    }

    fn total(&self, z: &[f64]) -> f64 {
        sigmoid_total::<Self>(z)
    }
}

impl SigmoidTerm for SigmoidSquared {
    const SLOPE: &[f64] = &[0.0, 0.0, 1.0, -1.0];

    #[inline(always)]
    fn plain(_z: f64, down: f64) -> f64 {
        let error = 1.0 / (1.0 + down);
        0.5 * error * error
    }

    #[inline(always)]
    fn small(_up: f64, _down: f64) -> Option<f64> {
        None
    }
}

impl Definition for SigmoidSquared {
    fn name(&self) -> &'static str {
        "sigmoid-squared"
    }

    fn target(&self) -> Target {
        Target::Class
    }

    fn formula(&self) -> String {
        "sigmoid(z)^2/2".to_owned()
    }

    fn steepest_curvature(&self) -> f64 {
        0.25
    }

    fn stand_in(&self) -> Option<&'static dyn Definition> {
        Some(&Logistic)
    }

    fn line(&self, line: &RowLine, totals: &mut [f64]) {
        lines::sum_sigmoid_loss::<Self>(line, totals);
    }

    fn solver(&self) -> Solver {
        |task| solve::solve_sigmoid_squared(task, &Logistic)
    }
}
