//! Elementary functions without branches or tables, so that a loop over them becomes vector code.
//!
//! Each reduces its argument and sums a Taylor series, and is good to a few units in the last place.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

use multiversion::multiversion;

use super::{ROUNDER, greater, lesser};

/// Up to here, whole multiples of the leading parts of π are exact.
pub const LARGEST_ANGLE: f64 = 1e7;

/// Up to here, eˣ and e⁻ˣ are normal floats.
const LARGEST_EXPONENT: f64 = 700.0;

const FRACTION_BITS: u32 = 52;
const EXPONENT_BIAS: u64 = 1023;

const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

const PI_HIGH: f64 = f64::from_bits(PI.to_bits() & !0x3ff_ffff);
const PI_MIDDLE: f64 = PI - PI_HIGH;
const PI_LOW: f64 = 1.224_646_799_147_353_2e-16;

/// (eʳ − 1 − r) / r² in powers of r.
const EXP_SERIES: [f64; 12] = inverse_factorials(2, 1);
/// (r − sin r) / r³ in powers of −r².
const SINE_SERIES: [f64; 10] = inverse_factorials(3, 2);
/// (artanh s − s) / s³ in powers of s².
const ARTANH_SERIES: [f64; 10] = {
    let mut series = [0.0; 10];
    let mut index = 0;
    while index < series.len() {
        series[index] = 1.0 / (2 * index + 3) as f64;
        index += 1;
    }
    series
};

/// 1/first!, 1/(first + stride)!, …
const fn inverse_factorials<const N: usize>(first: usize, stride: usize) -> [f64; N] {
    let mut series = [0.0; N];
    let mut factorial = 1.0;
    let mut n = 1;
    while n < first + stride * N {
        factorial *= n as f64;
        if n >= first && (n - first).is_multiple_of(stride) {
            series[(n - first) / stride] = 1.0 / factorial;
        }
        n += 1;
    }
    series
}

/// Horner's rule on groups of four terms (Estrin), which shortens the chain that the processor must
/// wait for. N is even.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let pair = |first: usize| coefficients[first] + coefficients[first + 1] * x;
    let group = |first: usize| pair(first) + pair(first + 2) * square;
    let top = (N - 1) / 4;
    let mut sum = if N.is_multiple_of(4) {
        group(4 * top)
    } else {
        pair(4 * top)
    };
    for index in (0..top).rev() {
        sum = sum * (square * square) + group(4 * index);
    }
    sum
}

/// 2ⁿ, given n + `ROUNDER`.
#[inline(always)]
fn power_of_two(shifted: f64) -> f64 {
    f64::from_bits(shifted.to_bits().wrapping_add(EXPONENT_BIAS) << FRACTION_BITS)
}

/// For x = n ln 2 + r with |r| ≤ ½ ln 2, gives n + `ROUNDER` and r.
#[inline(always)]
fn reduce_exponent(x: f64) -> (f64, f64) {
    let shifted = x * LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    (shifted, (x - n * LN_2_HIGH) - n * LN_2_LOW)
}

/// eʳ − 1 for |r| ≤ ½ ln 2.
#[inline(always)]
fn exp_less_one(r: f64) -> f64 {
    r + r * r * polynomial(&EXP_SERIES, r)
}

/// eˣ for |x| ≤ [`LARGEST_EXPONENT`].
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    let (shifted, r) = reduce_exponent(x);
    (1.0 + exp_less_one(r)) * power_of_two(shifted)
}

/// eˣ for any x. 2ⁿ is applied in two halves, so that it overflows and underflows as it should.
#[inline(always)]
pub fn exp_anywhere(x: f64) -> f64 {
    const BEYOND_FLOATS: f64 = 750.0;
    let (shifted, r) = reduce_exponent(greater(-BEYOND_FLOATS, lesser(BEYOND_FLOATS, x)));
    let n = shifted - ROUNDER;
    let half = 0.5 * n + ROUNDER;
    let rest = (n - (half - ROUNDER)) + ROUNDER;
    (1.0 + exp_less_one(r)) * power_of_two(half) * power_of_two(rest)
}

/// eˣ for each argument.
#[multiversion(targets = "simd")]
pub fn exponentials(arguments: &[f64], values: &mut [f64]) {
    // Two short loops overlap their iterations better than one long one.
    let mut are_modest = true;
    for (value, &x) in values.iter_mut().zip(arguments) {
        *value = reduce_exponent(x).1;
        are_modest &= x.abs() <= LARGEST_EXPONENT;
    }
    if are_modest {
        for (value, &x) in values.iter_mut().zip(arguments) {
            *value = (1.0 + exp_less_one(*value)) * power_of_two(reduce_exponent(x).0);
        }
    } else {
        for (value, &x) in values.iter_mut().zip(arguments) {
            *value = exp_anywhere(x);
        }
    }
}

/// ln x for a positive normal x = 2ᵏm with √½ ≤ m < √2, as k ln 2 + 2 artanh((m − 1)/(m + 1)).
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let carry = 1f64.to_bits() - FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits().wrapping_add(carry);
    let biased = f64::from_bits(ROUNDER.to_bits() | (bits >> FRACTION_BITS));
    let k = biased - (ROUNDER + EXPONENT_BIAS as f64);
    let m = f64::from_bits((bits & ((1 << FRACTION_BITS) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let tail = s * s * s * polynomial(&ARTANH_SERIES, s * s);
    k * LN_2_HIGH + (2.0 * (s + tail) + k * LN_2_LOW)
}

/// (−1)ⁿ sin(x − turns × π), given n + `ROUNDER`, where that angle is within ±π/2.
#[inline(always)]
fn reduced_sine(x: f64, turns: f64, shifted: f64) -> f64 {
    let r = ((x - turns * PI_HIGH) - turns * PI_MIDDLE) - turns * PI_LOW;
    let minus_square = -r * r;
    let sine = r + r * minus_square * polynomial(&SINE_SERIES, minus_square);
    f64::from_bits(sine.to_bits() ^ (shifted.to_bits() << 63))
}

/// sin x for |x| ≤ [`LARGEST_ANGLE`].
#[inline(always)]
pub fn sin(x: f64) -> f64 {
    let shifted = x * FRAC_1_PI + ROUNDER;
    reduced_sine(x, shifted - ROUNDER, shifted)
}

/// cos x for |x| ≤ [`LARGEST_ANGLE`].
#[inline(always)]
pub fn cos(x: f64) -> f64 {
    let shifted = (x * FRAC_1_PI + 0.5) + ROUNDER;
    reduced_sine(x, (shifted - ROUNDER) - 0.5, shifted)
}

#[inline(always)]
pub fn tanh(x: f64) -> f64 {
    const SATURATED: f64 = 20.0;
    let (shifted, r) = reduce_exponent(2.0 * lesser(SATURATED, x.abs()));
    let scale = power_of_two(shifted);
    let growth = scale * exp_less_one(r) + (scale - 1.0);
    (growth / (growth + 2.0)).copysign(x)
}

#[inline(always)]
pub fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + exp_anywhere(-x))
}

/// ln(1 + x) for x ≥ 0. What rounding drops from the sum is put back, so that tiny values survive.
#[inline(always)]
pub fn ln_1p(x: f64) -> f64 {
    let sum = 1.0 + x;
    ln(sum) + (x - (sum - 1.0)) / sum
}

/// ln(1 + eˣ).
#[inline(always)]
pub fn softplus(x: f64) -> f64 {
    greater(x, 0.0) + ln_1p(exp_anywhere(-x.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_near;

    #[test]
    fn exp_agrees_with_libm() {
        for step in -7000..=7000 {
            let x = f64::from(step) * 0.0999;
            assert_near(exp(x), libm::exp(x), 1e-15);
            let mut values = [0.0];
            exponentials(&[x], &mut values);
            assert_eq!([exp_anywhere(x), values[0]], [exp(x); 2]);
        }
    }

    #[test]
    fn angles_keep_their_digits_beside_every_zero() {
        for quarter_turns in [1, 2, 3, 4, 101, 355, 6_000_001, 6_000_002] {
            let x = f64::from(quarter_turns) * PI / 2.0;
            assert_near(sin(x), libm::sin(x), 1e-14);
            assert_near(cos(-x), libm::cos(x), 1e-14);
        }
    }
}
