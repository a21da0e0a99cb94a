//! Huber's loss: z²/2 up to |z| = δ, and δ(|z| − δ/2) beyond.

use crate::cost::loss::definition::{Definition, Target};
use crate::cost::loss::lines::{self, PiecewiseLoss, RowLine};
use crate::cost::loss::term::{Elbow, Term};

pub struct Huber {
    pub delta: f64,
}

impl Term for Huber {
    #[inline(always)]
    fn value(&self, z: f64) -> f64 {
        Elbow::huber(self.delta).value(z)
    }

    #[inline(always)]
    fn slope(&self, z: f64) -> f64 {
        Elbow::huber(self.delta).slope(z)
    }

    fn curvature(&self, z: f64) -> f64 {
        Elbow::huber(self.delta).curvature(z)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn elbow(&self) -> Option<Elbow> {
        Some(Elbow::huber(self.delta))
    }
}

impl Definition for Huber {
    fn name(&self) -> &'static str {
        "huber"
    }

    fn parameter(&self) -> Option<(&'static str, f64)> {
        Some(("δ", self.delta))
    }

    fn target(&self) -> Target {
        Target::Number
    }

    fn formula(&self) -> String {
        // Each part is plainly at least 0, which keeps its interval enclosure so.
        format!(
            "max(-{0:e}, min(z, {0:e}))^2/2 + {0:e}*relu(abs(z) - {0:e})",
            self.delta
        )
    }

    fn sweep_work(&self) -> f64 {
        0.01
    }

    fn line(&self, line: &RowLine, totals: &mut [f64]) {
        lines::sum_absolute_or_huber(PiecewiseLoss::Huber { delta: self.delta }, line, totals);
    }
}
