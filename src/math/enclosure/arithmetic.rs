//! The four operations, and the piecewise linear and piecewise constant functions.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Enclosure;
use super::rounding::{ARITHMETIC, down, product, sum_down, up};
use crate::cost::loss::sign;

impl Neg for Enclosure {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            ..self
        }
    }
}

impl Add for Enclosure {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let low = sum_down(self.low, other.low);
        let high = -sum_down(-self.high, -other.high);
        self.combined(other, low, high)
    }
}

impl Sub for Enclosure {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Enclosure {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let (low, high) = if other.low >= 0.0 {
            self.times_positive(other)
        } else if other.high <= 0.0 {
            (-self).times_positive(-other)
        } else {
            (
                product(self.low, other.high).min(product(self.high, other.low)),
                product(self.low, other.low).max(product(self.high, other.high)),
            )
        };
        self.combined(other, down(low, ARITHMETIC), up(high, ARITHMETIC))
    }
}

impl Div for Enclosure {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        self.mul(other.recip())
    }
}

impl Enclosure {
    /// The bounds of a continuous function of two expressions.
    #[inline]
    fn combined(self, other: Self, low: f64, high: f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        Self {
            low,
            high,
            continuous: self.continuous && other.continuous,
            at_jump: self.at_jump || other.at_jump,
        }
    }

    /// The least and greatest product with a factor that is never negative, before rounding.
    #[inline]
    fn times_positive(self, factor: Self) -> (f64, f64) {
        let for_low = if self.low < 0.0 {
            factor.high
        } else {
            factor.low
        };
        let for_high = if self.high > 0.0 {
            factor.high
        } else {
            factor.low
        };
        (product(self.low, for_low), product(self.high, for_high))
    }

    #[inline]
    pub fn recip(self) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let low = down(self.high.recip(), ARITHMETIC);
        let high = up(self.low.recip(), ARITHMETIC);
        if !self.contains(0.0) {
            self.with_bounds(low, high)
        } else if self.low == 0.0 && self.high > 0.0 {
            Self::UNKNOWN.within(low, f64::INFINITY)
        } else if self.high == 0.0 && self.low < 0.0 {
            Self::UNKNOWN.within(f64::NEG_INFINITY, high)
        } else {
            Self::UNKNOWN
        }
    }

    #[inline]
    pub fn abs(self) -> Self {
        self.with_bounds(self.low.max(-self.high).max(0.0), self.magnitude())
    }

    pub fn min(self, other: Self) -> Self {
        self.combined(other, self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Self) -> Self {
        self.combined(other, self.low.max(other.low), self.high.max(other.high))
    }

    pub fn relu(self) -> Self {
        self.max(Self::ZERO)
    }

    /// 0 at zero.
    pub fn sign(self) -> Self {
        self.step_function(sign, 0.0)
    }

    pub fn floor(self) -> Self {
        self.step_function(f64::floor, self.high.floor())
    }

    pub fn ceil(self) -> Self {
        self.step_function(f64::ceil, self.low.ceil())
    }

    /// A function that is computed exactly and rises only by jumps, one of which is at `jump`.
    fn step_function(self, function: impl Fn(f64) -> f64, jump: f64) -> Self {
        if self.at_jump && self.contains(jump) && self.width() < 1.0 {
            return self.with_bounds(function(jump), function(jump));
        }
        let (low, high) = (function(self.low), function(self.high));
        self.with_bounds(low, high).continuous_if(low == high)
    }
}
