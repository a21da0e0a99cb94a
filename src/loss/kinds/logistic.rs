//! The cross-entropy of a sigmoid, ln(1 + eᶻ).

use crate::loss::definition::{Definition, Target};
use crate::loss::term::{Term, sigmoid, softplus};

pub struct Logistic;

impl Term for Logistic {
    fn value(&self, z: f64) -> f64 {
        softplus(z)
    }

    fn slope(&self, z: f64) -> f64 {
        sigmoid(z)
    }

    fn curvature(&self, z: f64) -> f64 {
        let small = sigmoid(-z.abs());
        small * (1.0 - small)
    }

    fn is_convex(&self) -> bool {
        true
    }
}

impl Definition for Logistic {
    fn name(&self) -> &'static str {
        "logistic"
    }

    fn target(&self) -> Target {
        Target::Class
    }

    fn formula(&self) -> String {
        "softplus(z)".to_owned()
    }

    fn steepest_curvature(&self) -> f64 {
        0.25
    }
}
