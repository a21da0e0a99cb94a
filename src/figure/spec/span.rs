//! What an axis covers, and how values are spaced along it.

use jiff::civil::DateTime;

use crate::math::number::{TYPED_DIGITS, round_to_digits};
use crate::request::Interval;

/// The logarithm that stands for zero: below any axis, but finite, so that a line to it can be clipped.
const LOG_OF_ZERO: f64 = -400.0;
/// Points further off an axis than this many lengths are brought in, so that clipping stays finite.
const FURTHEST: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Counting,
    /// Years since this date, with dates as ticks.
    Calendar(DateTime),
    Logarithmic,
    /// Linear up to 1 and logarithmic beyond, so that 0, 1, 10 and 100 are evenly spaced.
    LogarithmicFromZero,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// In scaled values: logarithms to base 10, on a logarithmic axis.
    pub extent: Interval,
    pub scaling: Scaling,
}

impl Span {
    pub fn new(extent: Interval, scaling: Scaling) -> Self {
        Self { extent, scaling }
    }

    pub fn linear(extent: Interval) -> Self {
        Self::new(extent, Scaling::Linear)
    }

    /// The axis of a swept parameter.
    pub fn swept(range: Interval) -> Self {
        if range.is_logarithmic() {
            Self::new(range.exponents(), Scaling::Logarithmic)
        } else {
            Self::linear(range)
        }
    }

    pub fn is_logarithmic(&self) -> bool {
        self.scaling == Scaling::Logarithmic
    }

    pub fn scaled(&self, value: f64) -> f64 {
        if self.scaling == Scaling::LogarithmicFromZero && value > 1.0 {
            1.0 + value.log10()
        } else if !self.is_logarithmic() {
            value
        } else if value <= 0.0 {
            LOG_OF_ZERO
        } else {
            value.log10()
        }
    }

    /// How far along the axis a value lies, from 0 to 1 when it is on it.
    pub fn fraction(&self, value: f64) -> f64 {
        let fraction = self.extent.fraction(self.scaled(value));
        fraction.clamp(-FURTHEST, FURTHEST)
    }

    /// The value that lies `fraction` of the way along.
    pub fn at(&self, fraction: f64) -> f64 {
        let scaled = self.extent.at(fraction);
        if self.is_logarithmic() {
            10f64.powf(scaled)
        } else if self.scaling == Scaling::LogarithmicFromZero && scaled > 1.0 {
            10f64.powf(scaled - 1.0)
        } else {
            scaled
        }
    }

    pub fn contains(&self, value: f64) -> bool {
        self.extent.contains(self.scaled(value))
    }

    /// The values at its two ends.
    pub fn ends(&self) -> [f64; 2] {
        if self.is_logarithmic() || self.scaling == Scaling::LogarithmicFromZero {
            // A power does not undo a logarithm to the last digit.
            [0.0, 1.0].map(|fraction| round_to_digits(self.at(fraction), TYPED_DIGITS))
        } else {
            self.extent.ends()
        }
    }
}
