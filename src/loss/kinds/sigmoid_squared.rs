//! The squared error of a sigmoid, σ(z)²/2. It levels off on both sides, and is not convex.

use super::logistic::Logistic;
use crate::loss::definition::{Definition, Target};
use crate::loss::term::{Term, sigmoid};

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
}
