//! Fits that the optimality conditions do not settle, examined one parameter at a time.
//!
//! A parameter's *profile* is the least cost with that parameter pinned. There is no minimum if a
//! profile never rises as the parameter grows, and does as it shrinks.

use super::marquardt::{Patience, Squares};
use crate::nelder_mead::Spot;

use super::problem::ModelProblem;

const REFIT: Patience = Patience {
    steps: 100,
    least_gain: 1e-13,
};
/// Short strides let the other parameters keep up, and no wave repeats at this ratio.
const OUTWARD_STRIDE: f64 = 1.7;
const OUTWARD_STRIDES: usize = 5;
const INWARD_STRIDE: f64 = 2.3;
const INWARD_STRIDES: usize = 60;
/// A parameter this large, or this many times smaller than 1, would soon leave the floats.
const BOUNDLESS: f64 = 1e60;
/// A change of less than this share of the cost is no rise.
const LEVEL: f64 = 1e-9;
/// A rise must be this many times more than that before it rules out a level stretch.
const CLEAR_RISE: f64 = 10.0;
/// A fit that stands in for a missing minimum may cost this share more, and this share of the baseline.
const STAND_IN_EXCESS: f64 = 0.05;
const STAND_IN_BASELINE: f64 = 2e-3;

fn is_boundless(value: f64) -> bool {
    value != 0.0 && !(BOUNDLESS.recip()..BOUNDLESS).contains(&value.abs())
}

impl ModelProblem {
    /// The best fit with one parameter at `factor` times its value in `fit`.
    fn profile(&self, fit: &Spot, parameter: usize, factor: f64) -> Spot {
        let mut point = fit.point.clone();
        point[parameter] *= factor;
        let pinned = self.pinning(parameter);
        let projected = pinned.project(&Squares::plain(&pinned, point.len()), point.clone());
        let moved = pinned.fit_at(point);
        let start = if projected.cost < moved.cost {
            projected
        } else {
            moved
        };
        if pinned.free.is_empty() {
            return start;
        }
        let refit = pinned.descend(start, REFIT);
        if self.scoring.loss.is_quadratic() {
            refit
        } else {
            pinned.polish(refit).fit
        }
    }

    /// Whether `fit` costs less than `other` by more than the error in either.
    pub fn is_lower(&self, fit: &Spot, other: &Spot) -> bool {
        fit.cost < other.cost - self.level(other)
    }

    fn level(&self, fit: &Spot) -> f64 {
        let table = self.tabulate(&self.jacobian, &fit.point);
        LEVEL * fit.cost + 4.0 * self.rounding(&table, &fit.point)
    }

    /// If the cost falls for ever as a parameter grows, a fit nearly as good and of modest size.
    pub fn stand_in(&self, fit: &Spot) -> Option<Spot> {
        let level = self.level(fit);
        // The nonlinear parameters come first, because the linear ones follow them exactly.
        let mut parameters = self.nonlinear().iter().chain(self.linear());
        let modest = parameters.find_map(|&parameter| {
            let mut outer = fit.clone();
            for _ in 0..OUTWARD_STRIDES {
                if outer.point.iter().copied().any(is_boundless) {
                    break;
                }
                outer = self.profile(&outer, parameter, OUTWARD_STRIDE);
                if outer.cost.is_infinite() || self.is_lower(fit, &outer) {
                    return None;
                }
            }
            self.shrunk(fit, parameter, level)
        })?;
        // Large terms that cancel run away together, and one may still be there.
        let size = |&&parameter: &&usize| modest.point[parameter].abs();
        let largest = self
            .linear()
            .iter()
            .max_by(|a, b| size(a).total_cmp(&size(b)));
        let smaller = largest.and_then(|&parameter| self.shrunk(&modest, parameter, 0.0));
        Some(smaller.unwrap_or(modest))
    }

    /// The fit with a parameter as small as it can be at little cost. `None` if it never costs anything.
    fn shrunk(&self, fit: &Spot, parameter: usize, level: f64) -> Option<Spot> {
        let allowed = STAND_IN_EXCESS * fit.cost + STAND_IN_BASELINE * self.baseline();
        let mut path = vec![fit.clone()];
        let mut rise = 0.0;
        while path.len() <= INWARD_STRIDES && rise <= allowed {
            let inner = self.profile(&path[path.len() - 1], parameter, INWARD_STRIDE.recip());
            rise = f64::max(rise, inner.cost - fit.cost);
            path.push(inner);
        }
        if rise <= CLEAR_RISE * level {
            return None;
        }
        let limit = fit.cost + allowed.min(rise / 2.0);
        path.into_iter()
            .take_while(|inner| inner.cost <= limit)
            .last()
    }
}
