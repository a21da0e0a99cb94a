//! The lowest minimum of a typed function: the multistart search, with Newton's method as its descent.

use super::Function;
use crate::cost::loss::{Solution, fixed_or_zero, free_parameters};
use crate::cost::multistart::{EqualMinima, LocalMethod, Search, Starts, shortened};
use crate::cost::newton::{self, Effort, FAR, Minimised};
use crate::cost::typed::TypedKernel;
use crate::cost::{Domain, Hint, Kernel};
use crate::math::enclosure::Enclosure;
use crate::math::formula::{Equation, Evaluator, Order};
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::tolerance::{ARITHMETIC_ERROR, SOLVER_ERROR};

/// The lowest ends of the search may be on asymptotes, so this many are examined.
const EXAMINED: usize = 8;
/// A sample may misrank minima, so this many are refined on every row.
const FINALISTS: usize = 2;
/// The digits that are sound after Newton's method, and after Nelder–Mead at a degenerate minimum.
const NEWTON_DIGITS: usize = 14;
const SIMPLEX_DIGITS: usize = 6;
/// A pole lies within this share of a parameter's size from a descent that has ended at it.
const POLE_REACH: f64 = 1e-9;
/// A valley is probed this share of a parameter's size away: near enough to stay in the same dip.
const PROBE: f64 = 0.1;
/// An asymptote is sought at these shares of a parameter's value. A descent may go far along one.
const SHRUNK: [f64; 3] = [1e-1, 1e-3, 1e-6];
/// Costs are equal within this share. It is small, since J may hold a large constant.
const SAME_COST: f64 = 1e-11;
/// Equal fits are separate minima if J between them rises by this many times the error in each.
const BARRIER: f64 = 1e3;
/// The nanoseconds that a step takes beside its values of J: an eigendecomposition and allocations.
const STEP_OVERHEAD: usize = 3000;

/// `None` if every descent ran away, or ended at a pole, on an asymptote or on a plateau.
pub fn solve(function: &Function, fixed: &[Option<f64>]) -> Option<Solution> {
    let mut theta = function.domain.clamped(fixed_or_zero(fixed));
    // A variable that only a compared function has is left where it is.
    let mut free = free_parameters(fixed);
    free.retain(|&index| function.equation.reads(index));
    let hints = free.iter().map(|&index| function.hints[index]);
    let guess: Vec<Option<f64>> = hints.map(|hint| hint.map(Hint::middle)).collect();
    let domain = function.domain.select(&free);
    let problem = |equation| FunctionProblem::new(equation, &theta, &free, &guess, &domain);
    let whole = problem(&function.equation);
    let searched = function.sample.as_ref().unwrap_or(&function.equation);
    let finalists: Vec<EqualMinima> = Search::run(&mut problem(searched))
        .minima()
        .take(EXAMINED)
        .collect();
    let sample = problem(searched);
    let mut minima = finalists
        .into_iter()
        .filter_map(|finalist| sample.finish(finalist));
    let best = if function.sample.is_some() {
        let finished = minima
            .take(FINALISTS)
            .filter_map(|minimum| whole.finish(minimum));
        finished.min_by(|a, b| a.fit.cost.total_cmp(&b.fit.cost))
    } else {
        minima.next()
    };
    let EqualMinima {
        fit,
        has_equal_minimum,
    } = best?;
    let unique = !has_equal_minimum;
    for (&index, value) in free.iter().zip(fit.point) {
        // Adding zero turns −0 into 0.
        theta[index] = value + 0.0;
    }
    Some(Solution {
        theta,
        attained: true,
        unique,
    })
}

/// J over the parameters that are not fixed.
struct FunctionProblem<'a> {
    bounds: Evaluator,
    kernel: TypedKernel,
    domain: &'a Domain,
    starts: Starts<'a>,
    every: Vec<usize>,
}

impl<'a> FunctionProblem<'a> {
    fn new(
        whole: &Equation,
        theta: &[f64],
        free: &[usize],
        guess: &'a [Option<f64>],
        domain: &'a Domain,
    ) -> Self {
        let equation = whole.with_fixed(theta, free);
        Self {
            starts: Starts::new(equation.program(), equation.columns(), None, guess, domain),
            kernel: TypedKernel::new(whole, theta, free),
            every: (0..free.len()).collect(),
            bounds: equation.evaluator(Order::Value),
            domain,
        }
    }

    fn descend_briefly(&self, free: &[usize], start: Vec<f64>) -> Minimised {
        newton::descend(&self.kernel, self.domain, free, start, Effort::BRIEF)
    }

    /// The minimum that a finalist leads to, if it is one.
    fn finish(&self, finalist: EqualMinima) -> Option<EqualMinima> {
        let Minimised { fit, is_strict } =
            newton::minimise(&self.kernel, self.domain, &self.every, finalist.fit.point);
        if !is_finite(&fit) || self.may_be_pole(&fit.point) {
            return None;
        }
        let is_isolated = is_strict || self.is_isolated(&fit)?;
        let digits = if is_strict {
            NEWTON_DIGITS
        } else {
            SIMPLEX_DIGITS
        };
        let mut tiny = self.every.clone();
        let share = 0.1_f64.powi(digits as i32);
        tiny.retain(|&index| fit.point[index].abs() < share * self.starts.size(index));
        let highest = fit.cost + ARITHMETIC_ERROR * fit.cost.abs();
        let fit = shortened(fit, digits, &tiny, highest, |point| self.evaluated(point));
        Some(EqualMinima {
            fit,
            has_equal_minimum: finalist.has_equal_minimum || !is_isolated,
        })
    }

    fn scale(&self, point: &[f64], parameter: usize) -> f64 {
        point[parameter].abs().max(self.starts.size(parameter))
    }

    /// Bounds on J within a `share` of each parameter's size, inside the domain.
    fn enclose(&self, point: &[f64], share: f64) -> Enclosure {
        let side = |&index: &usize| {
            let (reach, [from, to]) = (share * self.scale(point, index), self.domain.ends(index));
            Enclosure::new(point[index] - reach, point[index] + reach).within(from, to)
        };
        let sides: Vec<Enclosure> = self.every.iter().map(side).collect();
        self.bounds.enclosures(&sides)[0]
    }

    fn may_be_pole(&self, point: &[f64]) -> bool {
        self.enclose(point, POLE_REACH).low() == f64::NEG_INFINITY
    }

    /// Where the Hessian cannot tell: moves each parameter both ways, and refits the others. J rises
    /// around an isolated minimum, and is level both ways along a valley. Anything else is `None`.
    fn is_isolated(&self, fit: &EvaluatedPoint) -> Option<bool> {
        let level = SOLVER_ERROR * fit.cost.abs() + self.enclose(&fit.point, SOLVER_ERROR).width();
        let mut is_isolated = true;
        for &parameter in &self.every {
            let mut others = self.every.clone();
            others.remove(parameter);
            let rise = |share: f64| {
                let mut point = fit.point.clone();
                point[parameter] += share * self.scale(&fit.point, parameter);
                if !self.domain.allows(parameter, point[parameter]) {
                    return [f64::INFINITY; 2];
                }
                let alone = self.evaluated(point.clone()).cost;
                [alone, self.descend_briefly(&others, point).fit.cost].map(|cost| cost - fit.cost)
            };
            let [[back_alone, back], [ahead_alone, ahead]] = [-PROBE, PROBE].map(rise);
            if back.min(ahead) < -level || back_alone.min(ahead_alone) <= 0.0 {
                return None;
            } else if back.min(ahead) <= level {
                // An asymptote is level too, and yet rises on the way back to 0.
                let inward = -fit.point[parameter] / self.scale(&fit.point, parameter);
                let mut rises = SHRUNK.iter().map(|share| rise((1.0 - share) * inward)[1]);
                if rises.any(|rise| rise.is_finite() && rise > level) {
                    return None;
                }
                is_isolated = false;
            }
        }
        Some(is_isolated)
    }
}

fn is_finite(fit: &EvaluatedPoint) -> bool {
    fit.cost.is_finite() && fit.point.iter().all(|value| value.abs() <= FAR)
}

impl LocalMethod for FunctionProblem<'_> {
    fn starts(&self) -> &Starts<'_> {
        &self.starts
    }

    fn drawn(&self) -> &[usize] {
        &self.every
    }

    fn step_nanoseconds(&self) -> usize {
        (self.every.len() + 2).pow(2) * self.kernel.work() + STEP_OVERHEAD
    }

    fn evaluated(&self, point: Vec<f64>) -> EvaluatedPoint {
        newton::evaluated(&self.kernel, self.domain, point)
    }

    /// A descent that runs away or into a pole is dropped, so that a local minimum can still be shown.
    fn descend(&self, start: EvaluatedPoint) -> EvaluatedPoint {
        let Minimised { fit, is_strict } = self.descend_briefly(&self.every, start.point);
        let is_kept = is_finite(&fit) && (is_strict || !self.may_be_pole(&fit.point));
        let cost = if is_kept { fit.cost } else { f64::INFINITY };
        EvaluatedPoint { cost, ..fit }
    }

    fn margin(&self, fit: &EvaluatedPoint) -> f64 {
        let nearby = fit.point.iter().enumerate();
        let nearby =
            nearby.map(|(index, value)| value + POLE_REACH * self.scale(&fit.point, index));
        let rise = (self.evaluated(nearby.collect()).cost - fit.cost).abs();
        SAME_COST * fit.cost.abs() + if rise.is_finite() { rise } else { 0.0 }
    }

    fn barrier(&self, fit: &EvaluatedPoint) -> f64 {
        BARRIER * self.margin(fit)
    }
}
