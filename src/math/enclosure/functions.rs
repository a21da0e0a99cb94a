//! The exponential and trigonometric functions of a formula.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::Enclosure;
use super::rounding::{LIBRARY, down, nonzero, up};
use crate::cost::loss::{sigmoid, softplus};
use crate::math::gamma;

/// For a library function followed by another, or by a few operations that cancel nothing.
const COMPOUND: f64 = 3.0 * LIBRARY;

/// The error of a function that crosses 0 as a difference of terms of about 1.
const NEAR_ZERO: Enclosure = Enclosure::new(-COMPOUND, COMPOUND);

impl Enclosure {
    /// A continuous function that never falls, and is computed to within a relative `error`.
    #[inline]
    pub(super) fn increasing(self, function: impl Fn(f64) -> f64, error: f64) -> Self {
        let at_low = function(self.low);
        let at_high = if self.high == self.low {
            at_low
        } else {
            function(self.high)
        };
        self.with_bounds(down(at_low, error), up(at_high, error))
    }

    pub fn exp(self) -> Self {
        self.increasing(|x| nonzero(libm::exp(x)), LIBRARY)
    }

    pub fn ln(self) -> Self {
        self.logarithm(libm::log)
    }

    pub fn log2(self) -> Self {
        self.logarithm(libm::log2)
    }

    pub fn log10(self) -> Self {
        self.logarithm(libm::log10)
    }

    fn logarithm(self, function: impl Fn(f64) -> f64) -> Self {
        self.positive().increasing(function, LIBRARY)
    }

    pub fn sinh(self) -> Self {
        self.increasing(libm::sinh, LIBRARY)
    }

    pub fn cosh(self) -> Self {
        self.abs()
            .increasing(libm::cosh, LIBRARY)
            .within(1.0, f64::INFINITY)
    }

    pub fn tanh(self) -> Self {
        self.increasing(libm::tanh, LIBRARY).within(-1.0, 1.0)
    }

    pub fn sigmoid(self) -> Self {
        self.increasing(|x| nonzero(sigmoid(x)), COMPOUND)
            .within(0.0, 1.0)
    }

    /// ln(1 + eˣ).
    pub fn softplus(self) -> Self {
        self.increasing(|x| nonzero(softplus(x)), COMPOUND)
    }

    pub fn asin(self) -> Self {
        self.restricted_to(-1.0, 1.0)
            .increasing(libm::asin, LIBRARY)
    }

    pub fn acos(self) -> Self {
        -self
            .restricted_to(-1.0, 1.0)
            .increasing(|x| -libm::acos(x), LIBRARY)
    }

    pub fn atan(self) -> Self {
        self.increasing(libm::atan, LIBRARY)
    }

    pub fn erf(self) -> Self {
        self.increasing(libm::erf, LIBRARY).within(-1.0, 1.0)
    }

    /// It falls to its one minimum, and then rises.
    pub fn lgamma(self) -> Self {
        let x = self.positive();
        let lowest = gamma::lgamma(gamma::LGAMMA_TURNS_AT.max(x.low).min(x.high));
        let highest = gamma::lgamma(x.low).max(gamma::lgamma(x.high));
        x.with_bounds(down(lowest, COMPOUND), up(highest, COMPOUND)) + NEAR_ZERO
    }

    pub fn digamma(self) -> Self {
        self.positive().increasing(gamma::digamma, COMPOUND) + NEAR_ZERO
    }

    pub fn trigamma(self) -> Self {
        -self
            .positive()
            .increasing(|x| -nonzero(gamma::trigamma(x)), COMPOUND)
    }

    /// The part inside the domain of a function that has a pole at 0.
    fn positive(self) -> Self {
        self.restricted_to(0.0, f64::INFINITY)
            .continuous_if(self.low > 0.0)
    }

    pub fn sin(self) -> Self {
        self.sinusoid(libm::sin, FRAC_PI_2)
    }

    pub fn cos(self) -> Self {
        self.sinusoid(libm::cos, 0.0)
    }

    pub fn tan(self) -> Self {
        if self.is_empty() {
            Self::EMPTY
        } else if self.may_contain_phase(FRAC_PI_2, PI) {
            Self::UNKNOWN
        } else {
            self.increasing(libm::tan, LIBRARY)
        }
    }

    /// A sine or cosine, which is 1 at `peak`.
    fn sinusoid(self, function: impl Fn(f64) -> f64, peak: f64) -> Self {
        let has_maximum = self.may_contain_phase(peak, TAU);
        let has_minimum = self.may_contain_phase(peak + PI, TAU);
        if has_maximum && has_minimum {
            return self.with_bounds(-1.0, 1.0);
        }
        let (first, last) = (function(self.low), function(self.high));
        let low = if has_minimum { -1.0 } else { first.min(last) };
        let high = if has_maximum { 1.0 } else { first.max(last) };
        self.with_bounds(down(low, LIBRARY), up(high, LIBRARY))
            .within(-1.0, 1.0)
    }

    /// False only if `phase` plus no whole number of periods lies between the bounds.
    fn may_contain_phase(self, phase: f64, period: f64) -> bool {
        let first = (self.low - phase) / period;
        let last = (self.high - phase) / period;
        // This covers the rounding of π as well as that of the two operations.
        let slack = LIBRARY * (1.0 + first.abs().max(last.abs()));
        (first - slack).ceil() <= last + slack
    }
}
