//! What each loss defines, with defaults that suit any loss.

use super::lines::RowLine;
use super::solve::{self, Solver};
use super::term::Term;

pub trait Definition: Term {
    /// As `--loss` takes it.
    fn name(&self) -> &'static str;

    /// The symbol and value of the number that follows the name, which must be above 0.
    fn parameter(&self) -> Option<(&'static str, f64)> {
        None
    }

    fn target(&self) -> Target;

    /// `value` as a formula in `z`.
    fn formula(&self) -> String;

    fn reduction(&self) -> Reduction {
        Reduction::Mean
    }

    /// Whether `value` is z²/2, so that a triangular factor stands in for the rows.
    fn is_quadratic(&self) -> bool {
        false
    }

    /// An upper bound on `curvature`. Beside a kink, a size that suits a z of about 1.
    fn steepest_curvature(&self) -> f64 {
        1.0
    }

    /// For a loss that is not convex, a convex one with a similar minimum.
    fn stand_in(&self) -> Option<&'static dyn Definition> {
        None
    }

    /// The work per row of one point of a swept line, where the sigmoid losses' is 1.
    fn sweep_work(&self) -> f64 {
        1.0
    }

    /// Σ value at each point of a line. Never called for a quadratic loss.
    fn line(&self, line: &RowLine, totals: &mut [f64]) {
        line.sum_by_rows(self, totals);
    }

    fn solver(&self) -> Solver {
        solve::general
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Number,
    /// One of two classes, coded 0 and 1.
    Class,
}

/// How the terms of m rows make J.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// Σ / m
    Mean,
    /// 2Σ / m, which cancels the half in z²/2.
    DoubledMean,
    /// 2Σ
    DoubledSum,
}
