//! Tells a cost that has no minimum from one that is level, where the optimality conditions cannot.
//!
//! A parameter's *profile* is the least cost with that parameter fixed. Suppose it never rises as the
//! parameter grows, and does as it shrinks. If the rise begins at a definite value, the minimum is a
//! level valley. If it fades in gradually, the cost only approaches its bound and has no minimum.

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

/// The edge of a valley is where the profile has risen by this share of the baseline cost.
const EDGE_RISE: f64 = 1e-6;
/// These bisections of one inward step place the edge to within 1%.
const EDGE_BISECTIONS: usize = 7;
/// At this multiple of the edge, a valley keeps less than `EDGE_REMAINDER` of that rise. A tail like
/// exp(−θ) keeps half of it, and even exp(−exp(θ)) a tenth.
const PAST_EDGE: f64 = 1.05;
const EDGE_REMAINDER: f64 = 1e-4;
/// The fit shown for a valley is at this multiple of the edge, clear of the kink there.
const INSIDE_VALLEY: f64 = 2.0;

/// What happens as a parameter grows without raising the cost. Each has a fit of modest size to show.
pub enum Unbounded {
    NoMinimum(Spot),
    LevelValley(Spot),
}

fn is_boundless(value: f64) -> bool {
    value != 0.0 && !(BOUNDLESS.recip()..BOUNDLESS).contains(&value.abs())
}

impl ModelProblem {
    /// The best fit with one parameter at `factor` times its value in `fit`.
    fn profile(&self, fit: &Spot, parameter: usize, factor: f64) -> Spot {
        let pinned = self.pinning(parameter);
        let squares = Squares::plain(&pinned, fit.point.len());
        let scaled = |others: &[usize]| {
            let mut point = fit.point.clone();
            for &index in others.iter().chain([&parameter]) {
                point[index] *= factor;
            }
            point
        };
        // Parameters may have to grow together, as c and d do when sigmoid(c + d·x) becomes a step.
        let groups = [&[], pinned.nonlinear()].into_iter();
        let mut start = pinned.fit_at(scaled(&[]));
        for others in groups.chain(pinned.nonlinear().chunks(1)) {
            let projected = pinned.project(&squares, scaled(others));
            if projected.cost < start.cost {
                start = projected;
            }
        }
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

    /// `None` unless some parameter can grow from `fit` without raising the cost, but cannot shrink.
    pub fn unbounded(&self, fit: &Spot) -> Option<Unbounded> {
        let level = self.level(fit);
        // The nonlinear parameters come first, because the linear ones follow them exactly.
        let mut parameters = self.nonlinear().iter().chain(self.linear());
        let (parameter, modest) = parameters.find_map(|&parameter| {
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
            Some((parameter, self.shrunk(fit, parameter, level)?))
        })?;
        if let Some(inside) = self.level_valley(fit, parameter, level) {
            return Some(Unbounded::LevelValley(inside));
        }
        // Large terms that cancel run away together, and one may still be there.
        let size = |&&parameter: &&usize| modest.point[parameter].abs();
        let largest = self
            .linear()
            .iter()
            .max_by(|a, b| size(a).total_cmp(&size(b)));
        let smaller = largest.and_then(|&parameter| self.shrunk(&modest, parameter, 0.0));
        Some(Unbounded::NoMinimum(smaller.unwrap_or(modest)))
    }

    /// A fit as good as `fit`, if the parameter's profile is level right up to where it rises.
    fn level_valley(&self, fit: &Spot, parameter: usize, level: f64) -> Option<Spot> {
        let rise = EDGE_RISE * self.baseline() + CLEAR_RISE * level;
        let mut edge = fit.clone();
        let mut factor = INWARD_STRIDE.recip();
        let mut bisections = 0;
        for _ in 0..INWARD_STRIDES + EDGE_BISECTIONS {
            let inner = self.profile(&edge, parameter, factor);
            let has_risen = inner.cost > fit.cost + rise;
            if !has_risen {
                edge = inner;
            }
            if has_risen || bisections > 0 {
                factor = factor.sqrt();
                bisections += 1;
            }
            if bisections > EDGE_BISECTIONS {
                let past = self.profile(&edge, parameter, PAST_EDGE);
                let inside = self.profile(&past, parameter, INSIDE_VALLEY / PAST_EDGE);
                let is_level = past.cost <= fit.cost + level + EDGE_REMAINDER * rise
                    && !self.is_lower(fit, &inside);
                return is_level.then_some(inside);
            }
        }
        None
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
