//! The cross-entropy of a sigmoid, ln(1 + eᶻ).

use crate::cost::loss::definition::{Definition, Target};
use crate::cost::loss::lines::{self, RowLine, SigmoidTerm, quick_sigmoid, sigmoid_total};
use crate::cost::loss::solve::{self, Solver};
use crate::cost::loss::term::{Term, map_in_place, sigmoid, softplus};
use crate::math::vector::{greater, lesser};

pub struct Logistic;

impl Term for Logistic {
    fn value(&self, z: f64) -> f64 {
        softplus(z)
    }

    fn slope(&self, z: f64) -> f64 {
        sigmoid(z)
    }

    fn curvature(&self, z: f64) -> f64 {
        curvature(z, sigmoid)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn total(&self, z: &[f64]) -> f64 {
        sigmoid_total::<Self>(z)
    }

    fn to_slopes(&self, z: &mut [f64]) {
        map_in_place(z, quick_sigmoid);
    }

    fn to_curvatures(&self, z: &mut [f64]) {
        map_in_place(z, |z| curvature(z, quick_sigmoid));
    }
}

#[inline(always)]
fn curvature(z: f64, sigmoid: impl Fn(f64) -> f64) -> f64 {
    let small = sigmoid(-z.abs());
    small * (1.0 - small)
}

/// The loss is z₊ + ln(1 + e^−|z|).
impl SigmoidTerm for Logistic {
    const SLOPE: &[f64] = &[0.0, 1.0];

    #[inline(always)]
    fn plain(z: f64, _down: f64) -> f64 {
        greater(z, 0.0)
    }

    #[inline(always)]
    fn small(up: f64, down: f64) -> Option<f64> {
        Some(lesser(up, down))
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

    fn line(&self, line: &RowLine, totals: &mut [f64]) {
        lines::sum_sigmoid_loss::<Self>(line, totals);
    }

    fn solver(&self) -> Solver {
        solve::solve_logistic
    }
}
