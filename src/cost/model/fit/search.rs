//! A model's part in the multistart search: Levenberg–Marquardt, and starts from a periodogram.

use fastrand::Rng;

use super::marquardt::{StoppingRule, WeightedSquares};
use super::problem::ModelProblem;
use super::spectra::Spectra;
use crate::cost::multistart::{DRAWS, LocalMethod, Starts};
use crate::math::nelder_mead::EvaluatedPoint;

/// A wave needs its frequency, phase and damping all near their best, which takes more draws.
const DRAWS_FOR_WAVES: usize = 100;
/// The residuals are scanned for waves again once the cost is below this share of what it was.
const RESCAN_RATIO: f64 = 0.9;
/// Enough to rank local minima. The best are refined later.
const SHORT: StoppingRule = StoppingRule {
    steps: 50,
    least_gain: 1e-9,
};
/// Costs are equal within this relative difference, a hundred times the tolerance of a descent.
const SAME_COST: f64 = 1e-7;
/// For nearly exact fits: costs are equal within the effect of this relative error in each prediction.
const SAME_PREDICTION: f64 = 1e-11;
/// Two equal fits are separate minima if their midpoint costs this share more, well above `SAME_COST`.
const BARRIER: f64 = 1e-3;

pub struct ModelSearch<'a> {
    problem: &'a ModelProblem,
    starts: Starts<'a>,
    spectra: Spectra<'a>,
    squares: WeightedSquares,
    /// The cost of the fit whose residuals were last scanned.
    scanned_cost: f64,
}

impl<'a> ModelSearch<'a> {
    pub fn new(problem: &'a ModelProblem, guess: &'a [Option<f64>], spectra: Spectra<'a>) -> Self {
        Self {
            problem,
            starts: problem.starts(guess),
            spectra,
            squares: WeightedSquares::plain(problem, guess.len()),
            scanned_cost: f64::INFINITY,
        }
    }
}

impl LocalMethod for ModelSearch<'_> {
    fn starts(&self) -> &Starts<'_> {
        &self.starts
    }

    fn drawn(&self) -> &[usize] {
        self.problem.nonlinear()
    }

    fn draws(&self) -> usize {
        if self.problem.hypothesis.angles().is_empty() {
            DRAWS
        } else {
            DRAWS_FOR_WAVES
        }
    }

    fn step_nanoseconds(&self) -> usize {
        self.problem.step_nanoseconds()
    }

    fn evaluated(&self, point: Vec<f64>) -> EvaluatedPoint {
        self.problem.fit_at(point)
    }

    fn projected(&self, point: Vec<f64>) -> EvaluatedPoint {
        self.problem.project(&self.squares, point)
    }

    fn descend(&self, start: EvaluatedPoint) -> EvaluatedPoint {
        self.problem.descend(start, SHORT)
    }

    fn margin(&self, fit: &EvaluatedPoint) -> f64 {
        let predictions = self.problem.predictions(&fit.point);
        SAME_COST * fit.cost + self.problem.uncertainty(&predictions, SAME_PREDICTION)
    }

    fn barrier(&self, fit: &EvaluatedPoint) -> f64 {
        BARRIER * (fit.cost + BARRIER * self.problem.baseline())
    }

    fn learn_from(&mut self, best: &EvaluatedPoint) {
        if best.cost < RESCAN_RATIO * self.scanned_cost {
            self.spectra.scan_residuals(&best.point);
            self.scanned_cost = best.cost;
        }
    }

    fn improve_draw(&self, point: &mut [f64], parameters: &[usize], random: &mut Rng) {
        self.spectra.redraw(point, parameters, random);
    }

    /// Rounded times let an alias fit slightly better than the wave itself.
    fn is_unwanted(&self, point: &[f64]) -> bool {
        self.spectra.has_unwanted_alias(point, self.starts.guess)
    }
}
