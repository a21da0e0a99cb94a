//! The operations on two values, as numbers, as vector lanes and as intervals.

use multiversion::multiversion;

use super::functions::is_positive_normal;
use crate::math::enclosure::Enclosure;
use crate::math::vector;

/// Whole powers up to this use repeated squaring, which is faster and more accurate than exp and ln.
const LARGEST_WHOLE_POWER: f64 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    /// The product in the chain rule. It is 0 if either factor is, even where the other is
    /// infinite, as the slope of xᵇ can be at x = 0.
    Chain,
}

impl Operator {
    #[inline(always)]
    pub(super) fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            // `powf`, `min` and `max` can return a number although one argument is NaN.
            Self::Power | Self::Min | Self::Max if a.is_nan() | b.is_nan() => f64::NAN,
            Self::Power => libm::pow(a, b),
            Self::Min => vector::lesser(a, b),
            Self::Max => vector::greater(a, b),
            Self::Chain if (a == 0.0) | (b == 0.0) => 0.0,
            Self::Chain => a * b,
        }
    }

    pub(super) fn enclose(self, a: Enclosure, b: Enclosure) -> Enclosure {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.pow(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Chain => enclose_chain(a, b),
        }
    }

    pub(super) fn lanes(self, a: &[f64], b: &[f64], values: &mut [f64]) {
        apply_to_lanes(self, a, b, values);
    }

    /// `#a` and `#b` stand for the two sides.
    pub(super) fn javascript(self) -> &'static str {
        match self {
            Self::Add => "#a + #b",
            Self::Subtract => "#a - #b",
            Self::Multiply => "#a * #b",
            Self::Divide => "#a / #b",
            Self::Power => "Math.pow(#a, #b)",
            Self::Min => "Math.min(#a, #b)",
            Self::Max => "Math.max(#a, #b)",
            Self::Chain => "#a === 0 || #b === 0 ? 0 : #a * #b",
        }
    }

    /// The work for one value, in additions.
    pub(super) fn work(self) -> usize {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Min | Self::Max | Self::Chain => 1,
            Self::Divide => 2,
            Self::Power => 16,
        }
    }

    pub(super) fn commutes(self) -> bool {
        match self {
            Self::Add | Self::Multiply | Self::Chain => true,
            // At a tie, the slope of `min` or `max` is that of its first argument.
            Self::Subtract | Self::Divide | Self::Power | Self::Min | Self::Max => false,
        }
    }
}

/// An undefined slope gives an unbounded interval, unless it is multiplied by an exact zero.
fn enclose_chain(a: Enclosure, b: Enclosure) -> Enclosure {
    let is_zero = |factor: Enclosure| factor.low() == 0.0 && factor.high() == 0.0;
    if !a.is_empty() && !b.is_empty() {
        a * b
    } else if is_zero(a) || is_zero(b) {
        Enclosure::ZERO
    } else {
        Enclosure::UNKNOWN
    }
}

/// One arm for each operator lets the compiler fold the match out of the vector loop.
#[multiversion(targets = "simd")]
fn apply_to_lanes(operator: Operator, a: &[f64], b: &[f64], values: &mut [f64]) {
    match operator {
        Operator::Add => each_pair(Operator::Add, a, b, values),
        Operator::Subtract => each_pair(Operator::Subtract, a, b, values),
        Operator::Multiply => each_pair(Operator::Multiply, a, b, values),
        Operator::Divide => each_pair(Operator::Divide, a, b, values),
        Operator::Min => each_pair(Operator::Min, a, b, values),
        Operator::Max => each_pair(Operator::Max, a, b, values),
        Operator::Chain => each_pair(Operator::Chain, a, b, values),
        Operator::Power => powers(a, b, values),
    }
}

#[inline(always)]
fn each_pair(operator: Operator, a: &[f64], b: &[f64], values: &mut [f64]) {
    for ((value, &a), &b) in values.iter_mut().zip(a).zip(b) {
        *value = operator.value(a, b);
    }
}

/// As e^(b ln a), which is off by about |b ln a| units in the last place.
#[inline(always)]
fn powers(bases: &[f64], exponents: &[f64], values: &mut [f64]) {
    let first = exponents[0];
    let is_whole = first.fract() == 0.0 && (1.0..=LARGEST_WHOLE_POWER).contains(&first.abs());
    if is_whole && exponents.iter().fold(true, |all, &b| all & (b == first)) {
        return whole_powers(bases, first, values);
    }
    for ((value, &base), &exponent) in values.iter_mut().zip(bases).zip(exponents) {
        *value = exponent * vector::ln(base);
    }
    for value in values.iter_mut() {
        *value = vector::exp_anywhere(*value);
    }
    for ((value, &base), &exponent) in values.iter_mut().zip(bases).zip(exponents) {
        if !is_positive_normal(base) || exponent.is_infinite() {
            *value = Operator::Power.value(base, exponent);
        }
    }
}

/// By repeated squaring.
#[inline(always)]
fn whole_powers(bases: &[f64], exponent: f64, values: &mut [f64]) {
    let count = exponent.abs() as u32;
    values.copy_from_slice(bases);
    for bit in (0..count.ilog2()).rev() {
        let is_set = count >> bit & 1 == 1;
        for (value, &base) in values.iter_mut().zip(bases) {
            *value *= if is_set { *value * base } else { *value };
        }
    }
    if exponent < 0.0 {
        for value in values {
            *value = value.recip();
        }
    }
}
