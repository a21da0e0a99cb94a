//! Squared error, z²/2, under its three usual scalings.

use crate::cost::loss::definition::{Definition, Reduction, Target};
use crate::cost::loss::solve::{self, Solver};
use crate::cost::loss::term::Term;

pub struct Squared(pub Reduction);

impl Term for Squared {
    fn value(&self, z: f64) -> f64 {
        z * z / 2.0
    }

    fn slope(&self, z: f64) -> f64 {
        z
    }

    fn curvature(&self, _z: f64) -> f64 {
        1.0
    }

    fn is_convex(&self) -> bool {
        true
    }
}

impl Definition for Squared {
    fn name(&self) -> &'static str {
        match self.0 {
            Reduction::Mean => "squared",
            Reduction::DoubledMean => "mse",
            Reduction::DoubledSum => "rss",
        }
    }

    fn target(&self) -> Target {
        Target::Number
    }

    fn formula(&self) -> String {
        "z^2/2".to_owned()
    }

    fn reduction(&self) -> Reduction {
        self.0
    }

    fn is_quadratic(&self) -> bool {
        true
    }

    fn solver(&self) -> Solver {
        solve::least_squares
    }
}
