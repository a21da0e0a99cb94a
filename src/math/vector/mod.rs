//! Loops shaped for vector registers. The lanes are fixed, so every processor gives the same bits.

mod elementary;

use std::sync::Arc;

use multiversion::multiversion;

pub use elementary::{
    LARGEST_ANGLE, cos, exp, exp_anywhere, exponentials, ln, ln_1p, sigmoid, sin, softplus, tanh,
};

/// Shared, so that costs and their slices never copy the data.
pub type Column = Arc<Vec<f64>>;

pub const LANES: usize = 16;
/// Floats in a cache line.
pub const CACHE_LINE: usize = 8;

/// Room for `length` floats that starts on a cache line, so that no vector straddles two.
pub fn aligned(memory: &mut Vec<f64>, length: usize) -> &mut [f64] {
    memory.resize(length + CACHE_LINE, 0.0);
    let misalignment = memory.as_ptr().addr() / size_of::<f64>() % CACHE_LINE;
    &mut memory[CACHE_LINE - misalignment..][..length]
}

#[inline(always)]
pub fn sum_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (groups, rest) = values.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for group in groups {
        for lane in 0..LANES {
            sums[lane] += term(group[lane]);
        }
    }
    total(sums) + rest.iter().map(|&value| term(value)).sum::<f64>()
}

#[multiversion(targets = "simd")]
pub fn sum(values: &[f64]) -> f64 {
    sum_by(values, |value| value)
}

#[multiversion(targets = "simd")]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_groups, a_rest) = a.as_chunks::<LANES>();
    let (b_groups, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    total(sums) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `sum += factor × values`.
#[multiversion(targets = "simd")]
pub fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

#[inline(always)]
fn total(sums: [f64; LANES]) -> f64 {
    // Left to see these pairs, the compiler would run the caller's loop only two lanes wide.
    let sums = std::hint::black_box(sums);
    let quarters: [f64; 4] =
        std::array::from_fn(|i| (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]));
    (quarters[0] + quarters[2]) + (quarters[1] + quarters[3])
}

/// One instruction, where `f64::min` spends three on NaN. NaN in `a` gives `b`.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Adding this rounds a small float to a whole number and leaves that number in the low bits.
pub const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
