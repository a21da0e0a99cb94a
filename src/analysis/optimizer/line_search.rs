//! Steepest descent with exact line search: θ ← θ − tg, for the least t at which J stops falling.
//!
//! The minimum is bracketed by growing t, and then found by bisection on the sign of the slope along
//! the line. Comparing values of J would give only half of t's digits, as J is flat near a minimum.

use super::updater::{Definition, LocalCost, Needs, StopReason, Updater};
use crate::math::bisection::bisect;

/// The first probe moves θ by this share of its size: tiny, but well above rounding.
const FIRST_PROBE: f64 = 1e-9;
/// Later searches start at this share of the last t, since the next minimum may be much nearer.
const RESTART_SHARE: f64 = 1.0 / 1024.0;
/// Each probe is this many times as far as the last. A convex J has no second minimum to miss.
const CONVEX_GROWTH: f64 = 4.0;
/// Otherwise a local minimum is found unless it is narrower than a fifth of its distance.
const NONCONVEX_GROWTH: f64 = 1.2;
/// A line that still falls this far away, the largest number that jplot accepts, has no minimum.
const FURTHEST: f64 = 1e100;
/// A relative rise of J this small may be rounding, and is not taken for a ridge.
const LEAST_RISE: f64 = 1e-9;
/// Bisection ends when the bracket is this share of t, near the slope's own rounding.
const PRECISION: f64 = 1e-13;
/// Ends a bisection whose bracket starts at t = 0, and so may never reach that precision.
const MOST_HALVINGS: usize = 100;

pub static DEFINITION: Definition = Definition {
    name: "line-search",
    decays: &[],
    needs: Needs::Line,
    first_rate: None,
    default_rate: None,
    begin: |_, _| Box::new(LineSearch { last: 0.0 }),
};

struct LineSearch {
    /// The t of the update before.
    last: f64,
}

impl Updater for LineSearch {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        point: &[f64],
        objective: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        let steepest = largest(slopes);
        if !steepest.is_normal() {
            return Ok(());
        }
        let first = if self.last.is_normal() {
            RESTART_SHARE * self.last
        } else {
            FIRST_PROBE * largest(point).max(FIRST_PROBE) / steepest
        };
        self.last = Ray::new(objective, point, slopes).first_minimum(first)?;
        for slope in slopes {
            *slope *= self.last;
        }
        Ok(())
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// The points `origin` − t × `gradient`.
struct Ray<'a> {
    objective: &'a dyn LocalCost,
    origin: &'a [f64],
    gradient: &'a [f64],
    steepest: f64,
    /// J at the furthest probe where it was still falling.
    lowest: f64,
    probe: Vec<f64>,
    slopes: Vec<f64>,
}

impl<'a> Ray<'a> {
    fn new(objective: &'a dyn LocalCost, origin: &'a [f64], gradient: &'a [f64]) -> Self {
        Self {
            objective,
            origin,
            gradient,
            steepest: largest(gradient),
            lowest: objective.value(origin),
            probe: origin.to_vec(),
            slopes: gradient.to_vec(),
        }
    }

    fn first_minimum(mut self, first_probe: f64) -> Result<f64, StopReason> {
        let growth = if self.objective.is_convex() {
            CONVEX_GROWTH
        } else {
            NONCONVEX_GROWTH
        };
        let mut before = 0.0;
        let mut beyond = first_probe.max(f64::MIN_POSITIVE);
        while self.still_falls_at(beyond) {
            if beyond * self.steepest > FURTHEST {
                return Err(StopReason::NoMinimumOnLine);
            }
            before = beyond;
            beyond *= growth;
        }
        if self.lowest < -FURTHEST {
            return Err(StopReason::NoMinimumOnLine);
        }
        // A bracket that starts at 0 says nothing of the size of t.
        let halvings = if before == 0.0 {
            MOST_HALVINGS
        } else {
            ((beyond - before) / (PRECISION * before)).log2().ceil() as usize
        };
        Ok(bisect(
            [before, beyond],
            |t| self.still_falls_at(t),
            f64::midpoint,
            halvings,
        ))
    }

    fn still_falls_at(&mut self, t: f64) -> bool {
        for (axis, value) in self.probe.iter_mut().enumerate() {
            *value = self.origin[axis] - t * self.gradient[axis];
        }
        self.objective.gradient(&self.probe, &mut self.slopes);
        let mut fall = 0.0;
        for (here, first) in self.slopes.iter().zip(self.gradient) {
            fall += here * (first / self.steepest);
        }
        // Unless J is convex, the slope alone would miss a ridge or a gap between two probes.
        fall > 0.0 && (self.objective.is_convex() || self.reaches_new_low())
    }

    fn reaches_new_low(&mut self) -> bool {
        let cost = self.objective.value(&self.probe);
        let is_lower = cost <= self.lowest + LEAST_RISE * self.lowest.abs();
        if is_lower {
            self.lowest = cost;
        }
        is_lower
    }
}
