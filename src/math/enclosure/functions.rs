//! The exponential and trigonometric functions of a formula.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::Enclosure;
use super::rounding::{LIBRARY, down, nonzero, up};
use crate::cost::loss::{sigmoid, softplus};

/// For a library function followed by another, or by a few operations that cancel nothing.
const COMPOUND: f64 = 3.0 * LIBRARY;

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
        self.increasing(|x| nonzero(x.exp()), LIBRARY)
    }

    pub fn ln(self) -> Self {
        self.logarithm(f64::ln)
    }

    pub fn log2(self) -> Self {
        self.logarithm(f64::log2)
    }

    pub fn log10(self) -> Self {
        self.logarithm(f64::log10)
    }

    fn logarithm(self, function: impl Fn(f64) -> f64) -> Self {
        self.restricted_to(0.0, f64::INFINITY)
            .increasing(function, LIBRARY)
            .continuous_if(self.low > 0.0)
    }

    pub fn sinh(self) -> Self {
        self.increasing(f64::sinh, LIBRARY)
    }

    pub fn cosh(self) -> Self {
        self.abs()
            .increasing(f64::cosh, LIBRARY)
            .within(1.0, f64::INFINITY)
    }

    pub fn tanh(self) -> Self {
        self.increasing(f64::tanh, LIBRARY).within(-1.0, 1.0)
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
        self.restricted_to(-1.0, 1.0).increasing(f64::asin, LIBRARY)
    }

    pub fn acos(self) -> Self {
        -self
            .restricted_to(-1.0, 1.0)
            .increasing(|x| -x.acos(), LIBRARY)
    }

    pub fn atan(self) -> Self {
        self.increasing(f64::atan, LIBRARY)
    }

    pub fn sin(self) -> Self {
        self.sinusoid(f64::sin, FRAC_PI_2)
    }

    pub fn cos(self) -> Self {
        self.sinusoid(f64::cos, 0.0)
    }

    pub fn tan(self) -> Self {
        if self.is_empty() {
            Self::EMPTY
        } else if self.may_contain_phase(FRAC_PI_2, PI) {
            Self::UNKNOWN
        } else {
            self.increasing(f64::tan, LIBRARY)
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
