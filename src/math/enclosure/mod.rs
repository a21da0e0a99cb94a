//! Interval arithmetic, rounded outward: bounds that hold every value of a formula over a box.

mod arithmetic;
mod functions;
mod power;
mod rounding;
#[cfg(test)]
mod tests;

/// Bounds on an expression over a box of arguments.
///
/// Wherever in the box the expression is defined, its exact value lies between the bounds. An
/// infinite bound stands for overflow or a pole. The bounds say nothing of the points where it is
/// undefined, and if there are no others the enclosure is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    low: f64,
    high: f64,
    continuous: bool,
    /// See [`Self::taken_at_jump`]. Every result inherits it from its arguments.
    at_jump: bool,
}

impl Enclosure {
    /// For an expression that is defined nowhere in the box.
    pub const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
        continuous: false,
        at_jump: false,
    };

    /// For an expression about which nothing is known.
    pub const UNKNOWN: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
        continuous: false,
        at_jump: false,
    };

    pub const ZERO: Self = Self::exact(0.0);
    pub const ONE: Self = Self::exact(1.0);

    /// A variable that runs from `low` to `high`.
    pub const fn new(low: f64, high: f64) -> Self {
        debug_assert!(low <= high);
        Self {
            low,
            high,
            continuous: true,
            at_jump: false,
        }
    }

    /// A constant. NaN is undefined, and an infinity is a number that has overflowed.
    #[inline]
    pub const fn exact(value: f64) -> Self {
        if value.is_nan() {
            return Self::EMPTY;
        }
        Self {
            low: value.min(f64::MAX),
            high: value.max(f64::MIN),
            continuous: value.is_finite(),
            at_jump: false,
        }
    }

    /// Makes `floor`, `ceil` and `sign` take the value that they have exactly at a jump, if the box
    /// holds one. That gives J at a jump such as a = 1/3, where no float lies. The result no longer
    /// bounds the rest of the box.
    pub fn taken_at_jump(self) -> Self {
        Self {
            at_jump: true,
            ..self
        }
    }

    pub fn low(self) -> f64 {
        self.low
    }

    pub fn high(self) -> f64 {
        self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether the expression is certainly defined and continuous throughout the box. Only then
    /// do bounds on its slope say anything about its values.
    pub fn is_continuous(self) -> bool {
        self.continuous
    }

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// Holds the values of both, as for two pieces of a function that meet without a jump.
    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            continuous: self.continuous && other.continuous,
            at_jump: self.at_jump || other.at_jump,
        }
    }

    /// The intersection with `low` to `high`, a range that the values are known to lie in.
    #[inline]
    pub fn within(self, low: f64, high: f64) -> Self {
        self.with_bounds(self.low.max(low), self.high.min(high))
    }

    /// The part inside a function's domain. If any is outside, the result is not continuous.
    fn restricted_to(self, low: f64, high: f64) -> Self {
        self.within(low, high)
            .continuous_if(low <= self.low && self.high <= high)
    }

    /// The bounds of a continuous function of this expression.
    #[inline]
    fn with_bounds(self, low: f64, high: f64) -> Self {
        if self.is_empty() || low > high {
            return Self::EMPTY;
        }
        Self { low, high, ..self }
    }

    #[inline]
    fn continuous_if(self, condition: bool) -> Self {
        Self {
            continuous: self.continuous && condition,
            ..self
        }
    }
}
