//! Starting frequencies: the periodogram peaks of the target, and of the best fit's residuals.

use fastrand::Rng;

use super::problem::ModelProblem;
use super::waves::Wave;

/// The share of starts that take a peak. The rest stay random, for waves of less than a cycle or two.
const PEAK_SHARE: f64 = 0.75;
/// A peak may be a harmonic: sin² and |sin| have theirs at twice the angle's frequency.
const HARMONICS: [f64; 8] = [1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0];
/// A start is moved by up to this many cycles, since damping and other waves shift a peak a little.
const JITTER: f64 = 0.1;

pub struct Spectra<'a> {
    /// With every row, since a sample of them hides weak and short-lived waves.
    problem: &'a ModelProblem,
    waves: &'a [Wave],
    /// For each wave, strongest first.
    target_peaks: Vec<Vec<f64>>,
    residual_peaks: Vec<Vec<f64>>,
}

impl<'a> Spectra<'a> {
    pub fn new(problem: &'a ModelProblem, waves: &'a [Wave]) -> Self {
        let peaks: Vec<_> = waves
            .iter()
            .map(|wave| wave.peaks(&problem.target))
            .collect();
        Self {
            problem,
            waves,
            residual_peaks: peaks.clone(),
            target_peaks: peaks,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waves.is_empty()
    }

    /// Looks for the waves that the fit at `point` has missed, under a trend or a stronger wave.
    pub fn scan_residuals(&mut self, point: &[f64]) {
        if self.is_empty() || self.problem.scoring.loss.classifies() {
            return;
        }
        let mut residuals = self.problem.predictions(point);
        crate::math::vector::add_scaled(&mut residuals, -1.0, &self.problem.target);
        self.residual_peaks = self
            .waves
            .iter()
            .map(|wave| wave.peaks(&residuals))
            .collect();
    }

    /// Moves most frequencies among `parameters` to a peak.
    pub fn redraw(&self, point: &mut [f64], parameters: &[usize], random: &mut Rng) {
        for (index, wave) in self.waves.iter().enumerate() {
            if !parameters.contains(&wave.parameter) || random.f64() > PEAK_SHARE {
                continue;
            }
            let peaks = &[&self.target_peaks, &self.residual_peaks][random.usize(..2)][index];
            // Cubing gives the strongest peak about half of the draws.
            let rank = (random.f64().powi(3) * peaks.len() as f64) as usize;
            let Some(peak) = peaks.get(rank) else {
                continue;
            };
            let harmonic = HARMONICS[random.usize(..HARMONICS.len())];
            let cycles = (peak + JITTER * (random.f64() - random.f64())) / harmonic;
            if let Some(value) = wave.value_for(point, cycles) {
                point[wave.parameter] = value;
            }
        }
    }

    /// Whether a frequency is above half the sampling rate, with no guess that asks for it.
    pub fn has_unwanted_alias(&self, point: &[f64], guess: &[Option<f64>]) -> bool {
        let is_alias = |wave: &Wave| wave.is_unwanted_alias(point, guess[wave.parameter]);
        self.waves.iter().any(is_alias)
    }
}
