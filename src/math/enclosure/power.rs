//! Squares, roots and powers.

use super::Enclosure;
use super::rounding::{ARITHMETIC, LIBRARY, down, nonzero, product, up};

/// Up to this exponent, multiplying is faster than `powf` and as exact as it is allowed to be.
const MOST_FACTORS: f64 = 8.0;

impl Enclosure {
    /// Tighter than `self * self`, which treats its two factors as independent.
    #[inline]
    pub fn square(self) -> Self {
        let size = self.abs();
        size.with_bounds(
            down(product(size.low, size.low), ARITHMETIC),
            up(product(size.high, size.high), ARITHMETIC),
        )
    }

    pub fn sqrt(self) -> Self {
        self.restricted_to(0.0, f64::INFINITY)
            .increasing(f64::sqrt, ARITHMETIC)
    }

    /// As `f64::powf`: a negative base has only whole powers, and x⁰ and 1ˣ are 1 for any x.
    pub fn pow(self, exponent: Self) -> Self {
        if exponent.low == exponent.high && exponent.low.fract() == 0.0 {
            return self
                .whole_power(exponent.low)
                .continuous_if(exponent.continuous);
        }
        let mut power = self
            .restricted_to(0.0, f64::INFINITY)
            .power_of_positive(exponent);
        if self.low < 0.0 && exponent.low.ceil() <= exponent.high {
            let size = (-self)
                .within(0.0, f64::INFINITY)
                .power_of_positive(exponent);
            power = power.hull(size).hull(-size).continuous_if(false);
        }
        if self.contains(1.0) || exponent.contains(0.0) {
            power = power.hull(Self::ONE);
        }
        power
    }

    fn whole_power(self, exponent: f64) -> Self {
        if exponent == 0.0 {
            Self::ONE.continuous_if(self.continuous)
        } else if exponent < 0.0 {
            self.recip().whole_power(-exponent)
        } else if exponent == 1.0 {
            self
        } else if exponent == 2.0 {
            self.square()
        } else if (exponent / 2.0).fract() == 0.0 {
            self.abs().increasing(|x| raised(x, exponent), LIBRARY)
        } else {
            self.increasing(|x| raised(x, exponent), LIBRARY)
        }
    }

    /// For a base that is not negative, the power is monotonic in each argument, so its extremes
    /// are at the corners.
    fn power_of_positive(self, exponent: Self) -> Self {
        if self.is_empty() || exponent.is_empty() {
            return Self::EMPTY;
        }
        let (mut low, mut high) = (f64::INFINITY, 0.0_f64);
        for base in [self.low.abs(), self.high.abs()] {
            for exponent in [exponent.low, exponent.high] {
                let power = libm::pow(base, exponent);
                let power = if base == 0.0 { power } else { nonzero(power) };
                low = low.min(power);
                high = high.max(power);
            }
        }
        let meets_pole = self.low == 0.0 && exponent.low <= 0.0;
        self.with_bounds(down(low, LIBRARY), up(high, LIBRARY))
            .continuous_if(exponent.continuous && !meets_pole)
    }
}

/// `base` to a positive whole `exponent`.
fn raised(base: f64, exponent: f64) -> f64 {
    if base == 0.0 {
        0.0
    } else if exponent <= MOST_FACTORS {
        nonzero((1..exponent as u32).fold(base, |power, _| power * base))
    } else {
        nonzero(libm::pow(base, exponent))
    }
}
