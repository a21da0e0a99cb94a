//! Bounds on an exact result, from the float that was computed for it.
//!
//! A computed zero is taken to be exact, and no bound crosses zero. So a square is never negative,
//! and a slope keeps its sign however small it gets. What can underflow goes through [`nonzero`].

/// The relative error of one correctly rounded operation, with room to round the bound itself.
pub const ARITHMETIC: f64 = f64::EPSILON;

/// The relative error allowed to libm's `exp`, `sin` and the like: at least 8 units in the
/// last place.
pub const LIBRARY: f64 = 8.0 * f64::EPSILON;

/// Below this, floats lose digits and errors are no longer relative.
const TINY: f64 = f64::MIN_POSITIVE;

/// A number that is not above the exact result.
#[inline]
pub fn down(computed: f64, error: f64) -> f64 {
    if computed > 0.0 {
        (computed.min(f64::MAX) * (1.0 - error) - TINY).max(0.0)
    } else if computed < 0.0 {
        computed * (1.0 + error) - TINY
    } else {
        0.0
    }
}

/// A number that is not below the exact result.
#[inline]
pub fn up(computed: f64, error: f64) -> f64 {
    -down(-computed, error)
}

/// Stands in for a result that cannot be zero, but may have underflowed to it.
#[inline]
pub fn nonzero(computed: f64) -> f64 {
    if computed == 0.0 {
        TINY.copysign(computed)
    } else {
        computed
    }
}

/// A number that is not above a + b, and equal to it where a float can be.
#[inline]
pub fn sum_down(a: f64, b: f64) -> f64 {
    let sum = a + b;
    // Taking the larger term from the sum is exact, so it shows any rounding.
    if sum - a == b && sum - b == a {
        sum
    } else {
        down(sum, ARITHMETIC)
    }
}

/// The product of two bounds. An infinite bound stands for finite numbers, so zero times it is zero.
#[inline]
pub fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 {
        0.0
    } else {
        nonzero(a * b)
    }
}
