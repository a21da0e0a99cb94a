//! Tells a cost that has no minimum from one that is level, where the optimality conditions cannot.
//!
//! A parameter's *profile* is the least cost with that parameter fixed. Suppose it never rises as the
//! parameter grows, and does as it shrinks. If the rise begins at a definite value, the minimum is a
//! level valley. If it fades in gradually, the cost only approaches its bound and has no minimum.

use super::marquardt::{StoppingRule, WeightedSquares};
use crate::math::nelder_mead::EvaluatedPoint;

use super::problem::ModelProblem;

/// Tighter than `COST_TOLERANCE`, so that an unfinished descent is not read as a rise.
const REFIT: StoppingRule = StoppingRule {
    steps: 100,
    least_gain: 1e-13,
};
/// A parameter grows by this factor a step: small enough for the others to follow, and not a whole
/// number, at which a wave could repeat.
const GROWTH_FACTOR: f64 = 1.7;
/// Together these multiply the parameter by 14.
const GROWTH_STEPS: usize = 5;
/// A parameter shrinks by this factor a step, which is not a whole number either.
const SHRINK_FACTOR: f64 = 2.3;
/// Together these cover 21 decades, more than the digits of a float.
const SHRINK_STEPS: usize = 60;
/// Beyond this size or its reciprocal, products of a few parameters would overflow.
const NEAR_OVERFLOW: f64 = 1e60;
/// A relative change in cost below this is within the error of a fit.
const COST_TOLERANCE: f64 = 1e-9;
/// A rise counts only if it is this many times that error.
const CLEAR_RISE: f64 = 10.0;
/// The fit shown in place of a missing minimum may cost this share more than the best found.
const SHOWN_EXCESS: f64 = 0.05;
/// It may also cost this share of the baseline more, for when the best cost is near zero.
const SHOWN_BASELINE_EXCESS: f64 = 2e-3;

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
    NoMinimum(EvaluatedPoint),
    LevelValley(EvaluatedPoint),
}

fn is_near_overflow(value: f64) -> bool {
    value != 0.0 && !(NEAR_OVERFLOW.recip()..NEAR_OVERFLOW).contains(&value.abs())
}

impl ModelProblem {
    /// The best fit with one parameter at `factor` times its value in `fit`.
    fn profile(&self, fit: &EvaluatedPoint, parameter: usize, factor: f64) -> EvaluatedPoint {
        let pinned = self.with_fixed(parameter);
        let squares = WeightedSquares::plain(&pinned, fit.point.len());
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
    pub fn is_lower(&self, fit: &EvaluatedPoint, other: &EvaluatedPoint) -> bool {
        fit.cost < other.cost - self.cost_tolerance(other)
    }

    fn cost_tolerance(&self, fit: &EvaluatedPoint) -> f64 {
        let table = self.tabulate(&self.jacobian, &fit.point);
        COST_TOLERANCE * fit.cost + 4.0 * self.rounding(&table, &fit.point)
    }

    /// `None` unless some parameter can grow from `fit` without raising the cost, but cannot shrink.
    pub fn unbounded(&self, fit: &EvaluatedPoint) -> Option<Unbounded> {
        let level = self.cost_tolerance(fit);
        // The nonlinear parameters come first, because the linear ones follow them exactly.
        let mut parameters = self.nonlinear().iter().chain(self.linear());
        let (parameter, modest) = parameters.find_map(|&parameter| {
            let mut outer = fit.clone();
            for _ in 0..GROWTH_STEPS {
                if outer.point.iter().copied().any(is_near_overflow) {
                    break;
                }
                outer = self.profile(&outer, parameter, GROWTH_FACTOR);
                if outer.cost.is_infinite() || self.is_lower(fit, &outer) {
                    return None;
                }
            }
            Some((parameter, self.shrunk(fit, parameter, level)?))
        })?;
        if let Some(inside) = self.level_valley(fit, parameter, level) {
            return Some(Unbounded::LevelValley(inside));
        }
        // Large terms that cancel grow together, so shrink the largest linear parameter too.
        let size = |&&parameter: &&usize| modest.point[parameter].abs();
        let largest = self
            .linear()
            .iter()
            .max_by(|a, b| size(a).total_cmp(&size(b)));
        let smaller = largest.and_then(|&parameter| self.shrunk(&modest, parameter, 0.0));
        Some(Unbounded::NoMinimum(smaller.unwrap_or(modest)))
    }

    /// A fit as good as `fit`, if the parameter's profile is level right up to where it rises.
    fn level_valley(
        &self,
        fit: &EvaluatedPoint,
        parameter: usize,
        level: f64,
    ) -> Option<EvaluatedPoint> {
        let rise = EDGE_RISE * self.baseline() + CLEAR_RISE * level;
        let mut edge = fit.clone();
        let mut factor = SHRINK_FACTOR.recip();
        let mut bisections = 0;
        for _ in 0..SHRINK_STEPS + EDGE_BISECTIONS {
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
    fn shrunk(&self, fit: &EvaluatedPoint, parameter: usize, level: f64) -> Option<EvaluatedPoint> {
        let allowed = SHOWN_EXCESS * fit.cost + SHOWN_BASELINE_EXCESS * self.baseline();
        let mut path = vec![fit.clone()];
        let mut rise = 0.0;
        while path.len() <= SHRINK_STEPS && rise <= allowed {
            let inner = self.profile(&path[path.len() - 1], parameter, SHRINK_FACTOR.recip());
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
