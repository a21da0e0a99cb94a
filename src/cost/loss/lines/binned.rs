//! The sigmoid losses along a line of intercepts, on which all rows of a class move alike.
//!
//! Rows of one class whose z lie within a narrow bin stay together along the whole line. About the
//! bin's centre c, Σ f(c + d) = Σₙ f⁽ⁿ⁾(c) Σ dⁿ / n!, so the sums of the powers of d stand for the
//! rows. Every derivative is a polynomial in σ(c). The nearest poles are at ±πi, so the series'
//! first 16 terms leave an error of about (0.375 / π)¹⁶ = 2 × 10⁻¹⁵.

use multiversion::multiversion;

use super::line::RowLine;
use super::sigmoid::{self, SigmoidTerm, bounded_exp};
use crate::cost::loss::rows::BLOCK;
use crate::math::vector::{ROUNDER, add_scaled, greater, lesser, ln_1p};

/// A bin's width in z. With `TERMS` it gives the error above.
const WIDTH: f64 = 0.75;
/// Terms of the Taylor series.
const TERMS: usize = 16;
/// A bin costs as much at each point as this many rows do.
const ROWS_PER_BIN: usize = 64;
/// Bins of each class, at least and at most. Rows beyond them are summed one by one.
const FEWEST_BINS: usize = 64;
const MOST_BINS: usize = 4096;
/// Putting a row into its bin costs as much as this many points do.
const POINTS_PER_ROW: usize = 16;

/// Σ 1, Σ d, Σ d², …
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Moments([f64; TERMS]);

fn bins_per_class(rows: usize) -> usize {
    (rows / (2 * ROWS_PER_BIN)).min(MOST_BINS)
}

pub fn is_faster_than_row_sum(rows: usize, points: usize) -> bool {
    bins_per_class(rows) >= FEWEST_BINS && points > POINTS_PER_ROW
}

struct Bins {
    /// Bin 2k + c holds the rows of class c that are about (k − reach) × WIDTH at the line's middle.
    moments: Vec<Moments>,
    reach: f64,
    /// From the line's start to its middle, in the intercept.
    halfway: f64,
    /// The rows beyond the bins: their z at the start, and their growth.
    outlying_z: Vec<f64>,
    outlying_along: Vec<f64>,
}

pub fn sum<T: SigmoidTerm>(line: &RowLine, totals: &mut [f64]) {
    let reach = bins_per_class(line.rows.len()) / 2;
    let mut bins = Bins {
        moments: vec![Moments::default(); 2 * (2 * reach + 1)],
        reach: reach as f64,
        halfway: line.step * (totals.len() / 2) as f64,
        outlying_z: Vec::new(),
        outlying_along: Vec::new(),
    };
    line.each_block(|z, along| add_block(&mut bins, z, along));

    let mut outlying = sigmoid::Sums::new(line.step, totals.len());
    for (z, along) in bins
        .outlying_z
        .chunks(BLOCK)
        .zip(bins.outlying_along.chunks(BLOCK))
    {
        outlying.add::<T>(z, along);
    }
    outlying.finish(totals);

    let series = taylor_coefficients(T::SLOPE);
    let middle = (totals.len() / 2) as f64;
    for (bin, Moments(moments)) in bins.moments.iter().enumerate() {
        if moments[0] == 0.0 {
            continue;
        }
        let centre = ((bin / 2) as f64 - bins.reach) * WIDTH;
        let step = if bin % 2 == 0 { line.step } else { -line.step };
        let centres: Vec<f64> = (0..totals.len())
            .map(|k| centre + (k as f64 - middle) * step)
            .collect();
        let mut polynomial = vec![0.0; T::SLOPE.len() + TERMS];
        for (coefficient, &moment) in series.iter().zip(&moments[1..]) {
            add_scaled(&mut polynomial, moment, coefficient);
        }
        add_bin::<T>(moments[0], &polynomial, &centres, totals);
    }
}

/// f′/1!, f″/2!, … as polynomials in σ, by σ′ = σ − σ².
fn taylor_coefficients(slope: &[f64]) -> Vec<Vec<f64>> {
    let mut series = vec![slope.to_vec()];
    for order in 2..TERMS {
        let last = &series[order - 2];
        let mut next = vec![0.0; last.len() + 1];
        for (power, coefficient) in last.iter().enumerate() {
            let part = coefficient * power as f64 / order as f64;
            next[power] += part;
            next[power + 1] -= part;
        }
        series.push(next);
    }
    series
}

#[multiversion(targets = "simd")]
fn add_block(bins: &mut Bins, z: &[f64], along: &[f64]) {
    let rows = z.len().min(BLOCK);
    let (z, along) = (&z[..rows], &along[..rows]);
    let indices = &mut [0u32; BLOCK][..rows];
    let distances = &mut [0.0; BLOCK][..rows];
    for i in 0..rows {
        let middle = z[i] + bins.halfway * along[i];
        let place = lesser(greater(middle / WIDTH + bins.reach, 0.0), 2.0 * bins.reach) + ROUNDER;
        indices[i] = 2 * (place.to_bits() as u32) + u32::from(along[i] < 0.0);
        distances[i] = middle - (place - ROUNDER - bins.reach) * WIDTH;
    }
    for i in 0..rows {
        let d = distances[i];
        if d.abs() <= WIDTH / 2.0 {
            let Moments(moments) = &mut bins.moments[indices[i] as usize];
            for (moment, power) in moments.iter_mut().zip(powers(d)) {
                *moment += power;
            }
        } else {
            bins.outlying_z.push(z[i]);
            bins.outlying_along.push(along[i]);
        }
    }
}

/// 1, d, d², …, as products that do not wait on each other.
#[inline(always)]
fn powers(d: f64) -> [f64; TERMS] {
    let square = d * d;
    let fourth = square * square;
    let eighth = fourth * fourth;
    let low = [1.0, d, square, square * d];
    let high = [1.0, fourth, eighth, eighth * fourth];
    let mut powers = [0.0; TERMS];
    for (n, power) in powers.iter_mut().enumerate() {
        *power = low[n % 4] * high[n / 4];
    }
    powers
}

/// Adds a bin's series to the total that goes with each of its centres: the term at the centre for
/// each of its `rows`, and a polynomial in σ there, lowest power first.
#[multiversion(targets = "simd")]
fn add_bin<T: SigmoidTerm>(rows: f64, polynomial: &[f64], centres: &[f64], totals: &mut [f64]) {
    let mut downs = centres.to_vec();
    for down in &mut downs {
        *down = bounded_exp(-*down);
    }
    for ((total, &z), &down) in totals.iter_mut().zip(centres).zip(&downs) {
        let logarithm = T::small(down.recip(), down).map_or(0.0, ln_1p);
        *total += rows * (T::plain(z, down) + logarithm);
    }
    let mut sigmoids = downs;
    for sigmoid in &mut sigmoids {
        *sigmoid = 1.0 / (1.0 + *sigmoid);
    }
    let mut values = vec![0.0; centres.len()];
    for coefficient in polynomial.iter().rev() {
        for (value, sigmoid) in values.iter_mut().zip(&sigmoids) {
            *value = *value * sigmoid + coefficient;
        }
    }
    add_scaled(totals, 1.0, &values);
}
