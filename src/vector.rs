//! Loops shaped for vector registers. The lanes are fixed, so every processor gives the same bits.

use multiversion::multiversion;

pub const LANES: usize = 16;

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
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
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

/// 1/13!, 1/12!, … 1/0!
const SERIES: [f64; 14] = {
    let (mut series, mut term) = ([1.0; 14], 1);
    while term < 14 {
        series[13 - term] = series[14 - term] / term as f64;
        term += 1;
    }
    series
};

/// eˣ for |x| ≤ 700, without branches, to two units in the last place:
/// x = n ln 2 + r with |r| ≤ ½ ln 2, and the series for eʳ up to r¹³.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    const LN_2_HIGH: f64 = f64::from_bits(std::f64::consts::LN_2.to_bits() & !0xffff_ffff);
    const LN_2_LOW: f64 = (std::f64::consts::LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;
    let shifted = x * std::f64::consts::LOG2_E + ROUNDER;
    let n = shifted - ROUNDER;
    let r = (x - n * LN_2_HIGH) - n * LN_2_LOW;
    let series = SERIES
        .iter()
        .fold(0.0, |sum, coefficient| sum * r + coefficient);
    series * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_standard_library() {
        for step in -7000..=7000 {
            let x = f64::from(step) * 0.0999;
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-15, "{x}");
        }
    }
}
