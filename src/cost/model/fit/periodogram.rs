//! The frequencies at which a series is strongest, for evenly or unevenly spaced times.
//!
//! The values are spread onto an even grid, whose fast Fourier transform gives every frequency at once
//! (Press and Rybicki's method, with linear interpolation). Times run from 0 to 1, so a frequency is a
//! number of cycles over the whole series.

use std::f64::consts::{PI, TAU};

use nalgebra::Complex;

use crate::math::vector::{dot, sum};

/// Grid cells to the shortest cycle. With four, interpolation keeps 80% of its amplitude.
const CELLS_PER_CYCLE: f64 = 4.0;
/// A peak is two cycles wide. Padding the grid to twice its length puts four samples on it.
const PADDING: usize = 2;

/// The `count` highest peaks up to `highest` cycles, highest first. A linear trend is ignored.
pub fn peaks(times: &[f64], values: &[f64], highest: f64, count: usize) -> Vec<f64> {
    let cells = ((CELLS_PER_CYCLE * highest) as usize + 2).next_power_of_two();
    let mut grid = vec![Complex::new(0.0, 0.0); PADDING * cells];
    for (time, value) in times.iter().zip(detrended(times, values)) {
        let position = time * cells as f64;
        grid[position as usize].re += value * (1.0 - position.fract());
        grid[position as usize + 1].re += value * position.fract();
    }
    fourier_transform(&mut grid);

    let last = (highest * PADDING as f64).ceil() as usize;
    let amplitude = |index: usize| {
        // Linear interpolation multiplies the spectrum by sinc².
        let angle = PI * index.max(1) as f64 / grid.len() as f64;
        grid[index].norm_sqr().sqrt() * (angle / libm::sin(angle)).powi(2)
    };
    let amplitudes: Vec<f64> = (0..=last + 1).map(amplitude).collect();
    let mut peaks = Vec::new();
    for index in 1..=last {
        let [before, top, after] = [index - 1, index, index + 1].map(|at| amplitudes[at]);
        if top > before && top >= after {
            // The vertex of the parabola through the three samples.
            let offset = 0.5 * (after - before) / (2.0 * top - before - after);
            peaks.push((top, (index as f64 + offset) / PADDING as f64));
        }
    }
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    peaks.iter().take(count).map(|peak| peak.1).collect()
}

/// The residuals of the least-squares line.
fn detrended(times: &[f64], values: &[f64]) -> Vec<f64> {
    let [times, values] = [times, values].map(|column| {
        let mean = sum(column) / column.len() as f64;
        column.iter().map(|entry| entry - mean).collect::<Vec<_>>()
    });
    let slope = dot(&times, &values) / dot(&times, &times);
    let pairs = times.iter().zip(&values);
    pairs.map(|(time, value)| value - slope * time).collect()
}

/// Cooley and Tukey's radix-2 transform, in place. The length is a power of two.
fn fourier_transform(values: &mut [Complex<f64>]) {
    let bits = values.len().ilog2();
    for index in 0..values.len() {
        let reversed = index.reverse_bits() >> (usize::BITS - bits);
        if index < reversed {
            values.swap(index, reversed);
        }
    }
    for length in (1..=bits).map(|stage| 1 << stage) {
        let (sin, cos) = libm::sincos(-TAU / length as f64);
        for block in values.chunks_mut(length) {
            let (evens, odds) = block.split_at_mut(length / 2);
            let mut twiddle = Complex::new(1.0, 0.0);
            for (even, odd) in evens.iter_mut().zip(odds) {
                let turned = *odd * twiddle;
                (*even, *odd) = (*even + turned, *even - turned);
                twiddle *= Complex::new(cos, sin);
            }
        }
    }
}
