//! Chooses among the copies of a fit that a periodic function makes: aliases, and other signs and phases.
//!
//! The formula's angles only suggest a copy. It is a tie if it predicts the same on every row. Of tied
//! fits, the one nearest the guess or range is shown, or else the slowest, with small, positive values.

use std::f64::consts::{PI, TAU};

use super::marquardt::WeightedSquares;
use super::problem::ModelProblem;
use super::waves::{Angle, Wave};
use crate::cost::Hint;

/// Predictions agree if they differ by less than this share of the residuals' root mean square,
const SCATTER_SHARE: f64 = 0.1;
/// or by this share of their own range, which allows for rounding in angles of a million cycles.
const ROUNDING_SHARE: f64 = 1e-8;
/// Aliases may differ by this share of the range, about a pixel, since a file's times are rounded.
const ALIAS_SHARE: f64 = 1e-3;
/// A phase this many radians below zero is kept, so that noise does not turn 0 into 2π.
const NEGATIVE_PHASE_ALLOWANCE: f64 = 0.2;

pub struct Ties<'a> {
    problem: &'a ModelProblem,
    waves: &'a [Wave],
    hints: &'a [Option<Hint>],
    /// The fit's predictions, their range, and the root mean square of its residuals.
    predictions: Vec<f64>,
    range: f64,
    scatter: f64,
}

impl<'a> Ties<'a> {
    pub fn new(
        problem: &'a ModelProblem,
        waves: &'a [Wave],
        hints: &'a [Option<Hint>],
        point: &[f64],
    ) -> Self {
        let predictions = problem.predictions(point);
        let [lowest, highest] =
            [f64::min, f64::max].map(|pick| predictions.iter().copied().fold(predictions[0], pick));
        let rows = predictions.iter().zip(problem.target.iter());
        let squares: f64 = rows.map(|(h, y)| (h - y).powi(2)).sum();
        let scatter = if problem.scoring.loss.classifies() {
            0.0
        } else {
            (squares / problem.rows() as f64).sqrt()
        };
        Self {
            problem,
            waves,
            hints,
            predictions,
            range: highest - lowest,
            scatter,
        }
    }

    /// The copy of `point` that should be shown.
    pub fn preferred(mut self, mut point: Vec<f64>) -> Vec<f64> {
        for wave in self.waves {
            if let Some(alias) = self.preferred_alias(wave, &point) {
                self.predictions = self.problem.predictions(&alias);
                point = alias;
            }
            for angle in &wave.angles {
                point = self.preferred_phase(wave, angle, point);
            }
        }
        point
    }

    /// Whether `point` has a copy one turn of a phase, or one sampling rate, away.
    pub fn has_copy(&self, point: &[f64]) -> bool {
        self.waves.iter().any(|wave| {
            let angle = &wave.angles[0];
            let mut turned = point.to_vec();
            add_to_phase(wave, angle, &mut turned, TAU);
            let faster = wave
                .sampling_rate
                .and_then(|rate| wave.value_for(point, wave.cycles(point) + rate));
            (angle.phase.is_some() && self.tied(point, turned, ROUNDING_SHARE).is_some())
                || faster.is_some_and(|value| self.alias(wave, point, value).is_some())
        })
    }

    /// `copy` with its linear parameters solved for, if it then ties with `point`.
    fn tied(&self, point: &[f64], copy: Vec<f64>, range_share: f64) -> Option<Vec<f64>> {
        let squares = WeightedSquares::matching(self.predictions.clone(), point.len());
        let copy = self.problem.project(&squares, copy).point;
        let tolerance = f64::max(SCATTER_SHARE * self.scatter, range_share * self.range);
        let predictions = self.problem.predictions(&copy);
        let mut rows = predictions.iter().zip(&self.predictions);
        let penalty = |point| self.problem.cost_of(&[], point);
        let is_tied = rows.all(|(a, b)| (a - b).abs() <= tolerance)
            && penalty(&copy) <= penalty(point) * (1.0 + ROUNDING_SHARE);
        is_tied.then_some(copy)
    }

    fn distance_from_hint(&self, parameter: usize, value: f64) -> f64 {
        self.hints[parameter].map_or(0.0, |hint| hint.distance(value))
    }

    /// The best tie with another frequency or sign, if it is better than `point`.
    fn preferred_alias(&self, wave: &Wave, point: &[f64]) -> Option<Vec<f64>> {
        let cycles = wave.cycles(point);
        let mut magnitudes = vec![point[wave.parameter].abs()];
        if let Some(rate) = wave.sampling_rate {
            // The aliases are m·rate ± cycles. The best is next to 0 or to an end of the hint.
            let ends = self.hints[wave.parameter].map(|hint| [hint.from, hint.to]);
            let anchors = ends.into_iter().flatten();
            for anchor in anchors.map(|end| wave.cycles_with(point, end)).chain([0.0]) {
                for base in [cycles, -cycles] {
                    let below = ((anchor - base) / rate).floor();
                    for multiple in [below, below + 1.0].into_iter().filter(|&m| m != 0.0) {
                        magnitudes.extend(wave.value_for(point, (base + multiple * rate).abs()));
                    }
                }
            }
        }
        let rank = |value: f64| {
            let distance = self.distance_from_hint(wave.parameter, value);
            (distance, value < 0.0, wave.cycles_with(point, value))
        };
        let mut values: Vec<f64> = magnitudes.iter().flat_map(|&size| [size, -size]).collect();
        values.retain(|&value| rank(value) < rank(point[wave.parameter]));
        values.sort_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(a.total_cmp(&b)));
        values
            .into_iter()
            .find_map(|value| self.alias(wave, point, value))
    }

    /// The tie, if there is one, in which the wave's parameter has this value.
    fn alias(&self, wave: &Wave, point: &[f64], value: f64) -> Option<Vec<f64>> {
        // On the first row an angle stays as it is, or is mirrored as for a cosine or as for a sine.
        let reflections = [(1.0, 0.0), (-1.0, 0.0), (-1.0, PI)];
        reflections.into_iter().find_map(|(sign, offset)| {
            let mut copy = point.to_vec();
            copy[wave.parameter] = value;
            for angle in &wave.angles {
                let [old, new] = [point, &copy].map(|at| angle.program.value(at, &wave.ends[0]));
                add_to_phase(wave, angle, &mut copy, sign * old + offset - new);
            }
            self.tied(point, copy, ALIAS_SHARE)
        })
    }

    /// Moves a phase by half turns, which may change the sign of an amplitude.
    fn preferred_phase(&self, wave: &Wave, angle: &Angle, point: Vec<f64>) -> Vec<f64> {
        let Some(phase) = angle.phase else {
            return point;
        };
        let half_turn = (PI / phase_slope(wave, angle, phase, &point)).abs();
        let lowest = -NEGATIVE_PHASE_ALLOWANCE / PI * half_turn;
        let start = self.hints[phase].map_or(lowest, |hint| hint.middle() - half_turn);
        let first = start + (point[phase] - start).rem_euclid(half_turn);
        let copies = [first, first + half_turn].map(|value| {
            let mut copy = point.clone();
            copy[phase] = value;
            self.tied(&point, copy, ROUNDING_SHARE)
        });
        let rank = |copy: &[f64]| {
            let values = || copy.iter().copied().enumerate();
            let distances = values().map(|(index, value)| self.distance_from_hint(index, value));
            let negatives = values().filter(|&(index, value)| index != phase && value < 0.0);
            (distances.sum::<f64>(), negatives.count())
        };
        let is_better = |a: &[f64], b: &[f64]| {
            let ((a_distance, a_negatives), (b_distance, b_negatives)) = (rank(a), rank(b));
            if (a_distance - b_distance).abs() > ALIAS_SHARE * a_distance {
                a_distance < b_distance
            } else {
                a_negatives < b_negatives
            }
        };
        let copies = copies.into_iter().flatten();
        let best = copies.reduce(|best, copy| if is_better(&copy, &best) { copy } else { best });
        best.unwrap_or(point)
    }
}

/// The radians that one unit of the `phase` parameter adds to the angle.
fn phase_slope(wave: &Wave, angle: &Angle, phase: usize, point: &[f64]) -> f64 {
    angle.program.derivative(phase).value(point, &wave.ends[0])
}

fn add_to_phase(wave: &Wave, angle: &Angle, point: &mut [f64], radians: f64) {
    if let Some(phase) = angle.phase {
        point[phase] += radians / phase_slope(wave, angle, phase, point);
    }
}
