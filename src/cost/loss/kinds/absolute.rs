//! Absolute error, |z|.

use crate::cost::loss::definition::{Definition, Target};
use crate::cost::loss::lines::{self, PiecewiseLoss, RowLine};
use crate::cost::loss::solve::{self, Solver};
use crate::cost::loss::term::{Elbow, Term, sign};

pub struct Absolute;

impl Term for Absolute {
    #[inline(always)]
    fn value(&self, z: f64) -> f64 {
        z.abs()
    }

    #[inline(always)]
    fn slope(&self, z: f64) -> f64 {
        sign(z)
    }

    fn curvature(&self, _z: f64) -> f64 {
        0.0
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn elbow(&self) -> Option<Elbow> {
        Some(Elbow {
            corner: 0.0,
            left: -1.0,
            right: 1.0,
            softness: 0.0,
        })
    }
}

impl Definition for Absolute {
    fn name(&self) -> &'static str {
        "absolute"
    }

    fn target(&self) -> Target {
        Target::Number
    }

    fn formula(&self) -> String {
        "abs(z)".to_owned()
    }

    fn sweep_work(&self) -> f64 {
        0.01
    }

    fn line(&self, line: &RowLine, totals: &mut [f64]) {
        lines::sum_absolute_or_huber(PiecewiseLoss::Absolute, line, totals);
    }

    fn solver(&self) -> Solver {
        solve::least_absolute
    }
}
