//! Huber's loss: z²/2 up to |z| = δ, and δ(|z| − δ/2) beyond.

use crate::loss::definition::{Definition, Target};
use crate::loss::term::{Elbow, Term};
use crate::vector::{greater, lesser};

pub struct Huber {
    pub delta: f64,
}

impl Term for Huber {
    #[inline(always)]
    fn value(&self, z: f64) -> f64 {
        let slope = self.slope(z);
        slope * (z - slope / 2.0)
    }

    #[inline(always)]
    fn slope(&self, z: f64) -> f64 {
        lesser(greater(z, -self.delta), self.delta)
    }

    fn curvature(&self, z: f64) -> f64 {
        f64::from(z.abs() <= self.delta)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn elbow(&self) -> Option<Elbow> {
        Some(Elbow {
            corner: 0.0,
            left: -self.delta,
            right: self.delta,
            softness: 1.0,
        })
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
        let slope = format!("max(-{0:e}, min(z, {0:e}))", self.delta);
        format!("{slope}*(z - {slope}/2)")
    }

    fn sweep_price(&self) -> f64 {
        0.01
    }
}
