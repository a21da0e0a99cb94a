//! The parameters that set the frequency of a periodic function, and how the rows sample it.
//!
//! The cost has a local minimum for about every extra cycle over the data, so a random start seldom
//! finds the right one. Starts take their frequencies from a periodogram instead. Frequencies are
//! counted in cycles over the data, whether the formula has a frequency, a period or √(k/m).

use std::f64::consts::TAU;

use fastrand::Rng;

use super::periodogram;
use crate::math::formula::Program;
use crate::math::vector::{Column, sum_by};

/// The most cycles that are scanned, which keeps the transform within 130 MB.
const MOST_CYCLES: f64 = 524_000.0;
/// Uneven times can resolve a wave above half their mean rate, so they are scanned this many times
/// further. A table needs `ROWS_TO_SCAN_FURTHER` rows for that, or some fast wave would fit its noise.
const UNEVEN_SCAN_FACTOR: f64 = 8.0;
const ROWS_TO_SCAN_FURTHER: usize = 30;
/// The further scan stops at this many cycles, to keep large tables quick.
const MOST_FURTHER_CYCLES: f64 = 16_000.0;
/// Times are evenly spaced if the mean of cos(2π·time/step) is above this. It is 1 on an exact grid,
/// 0 for random times, and 0.5 for a jitter of a fifth of a step.
const LEAST_COHERENCE: f64 = 0.5;
/// Peaks kept from one periodogram: enough for a few waves and their harmonics.
const PEAKS: usize = 6;
/// The secant method is exact in one step for a power law, and needs a few for √(w² − g²).
const SECANT_STEPS: usize = 12;
/// A frequency is reached when it is this many cycles off, which no plot could show.
const CYCLE_TOLERANCE: f64 = 1e-7;
/// Points tried in search of one at which an angle is defined.
const TRIAL_POINTS: usize = 16;

/// The argument of a periodic function.
pub struct Angle {
    pub program: Program,
    /// A parameter that adds the same amount to the angle on every row.
    pub phase: Option<usize>,
}

pub struct Wave {
    /// The frequency, period or other parameter that sets how fast the angles advance.
    pub parameter: usize,
    /// The angles that it is part of, slowest first. The others are harmonics.
    pub angles: Vec<Angle>,
    /// What the parameter multiplies on each row, scaled to run from 0 to 1.
    times: Vec<f64>,
    /// The features at times 0 and 1.
    pub ends: [Vec<f64>; 2],
    /// The number of steps from time 0 to 1, if the times are evenly spaced. Some may be missing.
    pub sampling_rate: Option<f64>,
    /// The highest frequency that is scanned.
    scan_limit: f64,
}

impl Wave {
    /// The waves of `hypothesis`. `typical` has a value of the right size for each parameter.
    pub fn find_all(hypothesis: &Program, features: &[Column], typical: &[f64]) -> Vec<Self> {
        let angles = hypothesis.angles();
        let mut random = Rng::with_seed(0);
        let find = |parameter| {
            let mut angles = angles.clone();
            angles.retain(|angle| !angle.derivative(parameter).columns().is_empty());
            (0..TRIAL_POINTS).find_map(|_| {
                let point = typical.iter().map(|size| size * (0.5 + random.f64()));
                Self::new(parameter, &angles, features, &point.collect::<Vec<_>>())
            })
        };
        (0..typical.len()).filter_map(find).collect()
    }

    /// `None` if the angles are missing, undefined at `point` or the same on every row.
    fn new(
        parameter: usize,
        angles: &[Program],
        features: &[Column],
        point: &[f64],
    ) -> Option<Self> {
        let derivative = angles.first()?.derivative(parameter);
        let rows = features[0].len();
        let mut times = derivative.tabulate(point, features, rows).swap_remove(0);
        let first = (0..rows).min_by(|&a, &b| times[a].total_cmp(&times[b]))?;
        let last = (0..rows).max_by(|&a, &b| times[a].total_cmp(&times[b]))?;
        let (start, span) = (times[first], times[last] - times[first]);
        if !span.is_normal() {
            return None;
        }
        for time in &mut times {
            *time = (*time - start) / span;
        }
        let first_row: Vec<f64> = features.iter().map(|column| column[first]).collect();
        let mut last_row = first_row.clone();
        for column in derivative.columns() {
            last_row[column] = features[column][last];
        }
        let ends = [first_row, last_row];

        let mut angles = angles.to_vec();
        angles.sort_by(|a, b| cycles(a, point, &ends).total_cmp(&cycles(b, point, &ends)));
        let with_phase = |program: Program| Angle {
            phase: (0..point.len()).find(|&other| is_phase(&program, other)),
            program,
        };
        let (sampling_rate, scan_limit) = sampling(&times);
        Some(Self {
            parameter,
            angles: angles.into_iter().map(with_phase).collect(),
            times,
            ends,
            sampling_rate,
            scan_limit,
        })
    }

    /// The wave's frequency at `point`, without its sign.
    pub fn cycles(&self, point: &[f64]) -> f64 {
        cycles(&self.angles[0].program, point, &self.ends)
    }

    /// The wave's frequency if its parameter had this value.
    pub fn cycles_with(&self, point: &[f64], value: f64) -> f64 {
        let mut point = point.to_vec();
        point[self.parameter] = value;
        self.cycles(&point)
    }

    /// The positive value of the parameter that gives this frequency, by the secant method on the
    /// logarithms of both.
    pub fn value_for(&self, point: &[f64], cycles: f64) -> Option<f64> {
        let error = |log: f64| libm::log(self.cycles_with(point, libm::exp(log)) / cycles);
        let mut previous = libm::log(point[self.parameter].abs());
        let mut current = previous + 1.0;
        for _ in 0..SECANT_STEPS {
            if error(current).abs() * cycles <= CYCLE_TOLERANCE {
                return Some(libm::exp(current));
            }
            let slope = (error(current) - error(previous)) / (current - previous);
            (previous, current) = (current, current - error(current) / slope);
        }
        None
    }

    /// The strongest frequencies in `values`, which has an entry for each row.
    pub fn peaks(&self, values: &[f64]) -> Vec<f64> {
        periodogram::peaks(&self.times, values, self.scan_limit, PEAKS)
    }

    /// Whether evenly spaced rows cannot tell the wave from a slower one, and no `guess` asks for it.
    pub fn is_unwanted_alias(&self, point: &[f64], guess: Option<f64>) -> bool {
        let guessed = guess.map_or(0.0, |guess| self.cycles_with(point, guess));
        self.sampling_rate
            .is_some_and(|rate| self.cycles(point) > guessed + rate / 2.0)
    }
}

fn cycles(angle: &Program, point: &[f64], [first, last]: &[Vec<f64>; 2]) -> f64 {
    (angle.value(point, last) - angle.value(point, first)).abs() / TAU
}

fn is_phase(angle: &Program, parameter: usize) -> bool {
    let derivative = angle.derivative(parameter);
    derivative.columns().is_empty()
        && derivative.constant_output(0) != Some(0.0)
        && angle.is_affine_in(&[parameter])
}

/// The sampling rate of `times`, if they are evenly spaced, and the highest frequency worth scanning.
fn sampling(times: &[f64]) -> (Option<f64>, f64) {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    let mut gaps: Vec<f64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    let median = gaps[gaps.len() / 2];
    // Where most steps are missing, the smallest gap is the step.
    let rate = [median, gaps[0]].into_iter().find_map(|gap| {
        // Averaging the gaps of one step removes the rounding of the times.
        let mut single = gaps.clone();
        single.retain(|other| (other / gap - 1.0).abs() < 0.6);
        let step = single.iter().sum::<f64>() / single.len() as f64;
        let rate = sum_by(&gaps, |gap| (gap / step).round());
        let coherence = sum_by(&sorted, |time| libm::cos(TAU * rate * time)) / sorted.len() as f64;
        (coherence > LEAST_COHERENCE).then_some(rate)
    });
    let nyquist = rate.unwrap_or(median.recip()) / 2.0;
    let limit = if rate.is_none() && sorted.len() >= ROWS_TO_SCAN_FURTHER {
        nyquist.max(MOST_FURTHER_CYCLES.min(UNEVEN_SCAN_FACTOR * nyquist))
    } else {
        nyquist
    };
    (rate, limit.clamp(1.0, MOST_CYCLES))
}
