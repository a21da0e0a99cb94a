//! How many digits a cost or a parameter deserves, and which are only rounding noise.

use crate::analysis::Study;
use crate::math::enclosure::Enclosure;
use crate::math::formula::Order;
use crate::math::number::{MOST_DIGITS, resolving_digits, round_to_digits};
use crate::math::tolerance::SOLVER_ERROR;

/// Only a value this small beside its neighbours can be noise.
const NEGLIGIBLE: f64 = 1e-9;
/// A cost this near the minimum, relatively, is printed as the minimum is.
const AT_MINIMUM: f64 = 1e-5;
/// J at a point as it is printed must be this near, relatively, to the J printed beside it.
const FAITHFUL: f64 = 0.004;
const MOST_EXTRA_DIGITS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded {
    pub value: f64,
    pub digits: usize,
}

/// A cost's height with the digits that its drawn cost calls for, the same in every panel.
pub fn height(study: &Study, cost: f64) -> Rounded {
    let [cost, origin] = [cost, study.heights.origin].map(|cost| clean_cost(study, cost));
    // The difference of two costs is known no better than they are.
    let value = if (cost - origin).abs() <= SOLVER_ERROR * origin.abs() {
        0.0
    } else {
        study.heights.height(cost)
    };
    // A cost far off the scale needs no finer digits than one at its top.
    let rise = study
        .minima
        .lowest
        .as_ref()
        .map_or(0.0, |minimum| cost - minimum.cost);
    let digits = |value: f64, span: f64| resolving_digits(value, span.min(9.0 * value.abs()));
    let mut span = cost_range(study).max(rise);
    // Beside the minimum, the digits must show the difference from it. But if the minimum is printed
    // rounded up past this cost, they would make this seem the lower.
    let least = study.heights.height(cost - rise);
    let printed_least = study
        .heights
        .cost(round_to_digits(least, digits(least, cost_range(study))));
    if rise > AT_MINIMUM * value.abs() && cost >= printed_least {
        span = span.min(500.0 * rise);
    }
    Rounded {
        value,
        digits: digits(value, span),
    }
}

/// Zero, if rounding the minimum's θ would change J by more than `cost`, or computing J there might.
pub fn clean_cost(study: &Study, cost: f64) -> f64 {
    let Some(minimum) = &study.minima.lowest else {
        return cost;
    };
    // A density's tails are tiny beside its peak, and no less exact.
    let is_tail = study
        .drawn_cost
        .as_ref()
        .is_some_and(|drawn_cost| drawn_cost.costs.to() <= 0.0);
    let may_be_noise = !is_tail
        && cost != 0.0
        && cost.abs() < NEGLIGIBLE * cost_range(study).min(1.0 / NEGLIGIBLE);
    if may_be_noise
        && (cost.abs() <= noise(study, &study.slice.point(&minimum.theta))
            || cost.abs() <= arithmetic_error(study, &minimum.theta))
    {
        0.0
    } else {
        cost
    }
}

/// θ, with zero for each value that is tiny beside the largest and does nothing to J.
pub fn clean_theta(study: &Study, theta: &[f64]) -> Vec<f64> {
    let largest = theta.iter().fold(0.0, |most, value| value.abs().max(most));
    let zeroed = |&value: &f64| {
        if value.abs() < NEGLIGIBLE * largest {
            0.0
        } else {
            value
        }
    };
    let cleaned: Vec<f64> = theta.iter().map(zeroed).collect();
    if cleaned == theta {
        return cleaned;
    }
    let before = study.cost.sample(theta).cost;
    let after = study.cost.sample(&cleaned).cost;
    let allowed = SOLVER_ERROR * before.abs() + noise(study, &study.slice.point(theta));
    if (after - before).abs() <= allowed {
        cleaned
    } else {
        theta.to_vec()
    }
}

/// A point's coordinates, each as fine as its axis, and finer where J would otherwise come out wrong.
pub fn coordinates(study: &Study, point: &[f64]) -> Vec<Rounded> {
    let point = study
        .slice
        .point(&clean_theta(study, &study.slice.theta(point)));
    let spans = study.spans_at(&point);
    let cost = study.slice.value(&point);
    let keeps_cost = |other: &[f64]| {
        let excess = (study.slice.value(other) - cost).abs() - FAITHFUL * cost.abs();
        excess <= 0.0 || excess <= noise(study, &point)
    };

    let mut cleaned = point.clone();
    for axis in 0..point.len() {
        if point[axis] != 0.0 && point[axis].abs() < NEGLIGIBLE * spans[axis] {
            cleaned[axis] = 0.0;
            if !keeps_cost(&cleaned) {
                cleaned[axis] = point[axis];
            }
        }
    }
    for extra in 0..=MOST_EXTRA_DIGITS {
        let shown = with_extra_digits(&cleaned, &spans, extra);
        let printed: Vec<f64> = shown
            .iter()
            .map(|rounded| round_to_digits(rounded.value, rounded.digits))
            .collect();
        if keeps_cost(&printed) {
            return shown;
        }
    }
    // J is then all but zero, at a point such as 1/3 that no decimal reaches.
    with_extra_digits(&cleaned, &spans, 0)
}

fn with_extra_digits(point: &[f64], spans: &[f64], extra: usize) -> Vec<Rounded> {
    let mut shown = Vec::new();
    for (&value, &span) in point.iter().zip(spans) {
        let digits = resolving_digits(value, 2.0 * span) + extra;
        shown.push(Rounded {
            value,
            digits: digits.min(MOST_DIGITS),
        });
    }
    shown
}

fn cost_range(study: &Study) -> f64 {
    let drawn_cost = study.drawn_cost.as_ref();
    drawn_cost.map_or(f64::INFINITY, |drawn_cost| drawn_cost.costs.span())
}

/// How much J changes when a point is wrong in its last digits.
fn noise(study: &Study, point: &[f64]) -> f64 {
    let cost = study.slice.sample(point).cost;
    let mut most: f64 = 0.0;
    // On the edge of J's domain, one side is not a number.
    for factor in [1.0 - SOLVER_ERROR, 1.0 + SOLVER_ERROR] {
        let nudged: Vec<f64> = point.iter().map(|value| value * factor).collect();
        most = most.max((study.slice.sample(&nudged).cost - cost).abs());
    }
    most
}

/// The rounding error of a typed function at θ, by interval arithmetic. Terms that cancel leave one
/// even where θ is exact.
fn arithmetic_error(study: &Study, theta: &[f64]) -> f64 {
    let function = study.cost.name().and_then(|_| study.cost.equation());
    let point: Vec<Enclosure> = theta.iter().copied().map(Enclosure::exact).collect();
    let error = function.map(|it| it.evaluator(Order::Value).enclosures(&point)[0].width());
    error.filter(|error| error.is_finite()).unwrap_or(0.0)
}
