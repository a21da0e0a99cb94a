//! The last steps of a fit, and the test of its optimality conditions.
//!
//! This is the Gauss–Newton method for any loss: h is linearised, and the linear model is solved exactly
//! under the loss and penalty. A fit is stationary when that solution does not lower the cost. Absolute
//! error therefore ends exactly on a vertex, and the lasso has exact zeros.

use std::sync::Arc;

use super::marquardt::normalise;
use super::problem::ModelProblem;
use crate::cost::loss::Solution;
use crate::cost::{Cost, Domain, Linear, Scoring, active_set};
use crate::data::dataset::Dataset;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::tolerance::SUMMATION_ERROR;
use crate::math::vector::{Column, add_scaled, sum_by};
use crate::request::Penalty;

/// Enough for a step that halves each time to reach the precision of a float.
const MOST_STEPS: usize = 60;
/// Each backtrack shortens the step about fourfold, so these reach 10⁻⁷ of it.
const MOST_BACKTRACKS: usize = 12;

/// A step is kept if it achieves this share of the predicted decrease (Armijo's condition).
const SUFFICIENT_GAIN: f64 = 0.05;
/// A step longer than this share of the previous one is rounding noise, not convergence.
const SHRINKING: f64 = 0.85;
/// A relative step this small changes no digit that is reported.
const NEGLIGIBLE_STEP: f64 = 1e-11;
/// A last relative step above this suggests that the cost is still falling.
const DOUBTFUL_STEP: f64 = 1e-5;
/// A parameter has no effect if it changes h by less than this share, too little for the cost to show.
const IDLE: f64 = 1e-10;

pub struct Polished {
    pub fit: EvaluatedPoint,
    /// Whether the optimality conditions hold.
    pub is_stationary: bool,
    /// Whether they determine the point, which rules out a cost that is still falling very slowly.
    pub is_determined: bool,
    /// Whether the last linear model had only one minimum.
    pub unique: bool,
}

/// The linearisation of h at one fit. Its unknowns are (θ − origin) / unit.
struct LinearModel<'a> {
    problem: &'a ModelProblem,
    fit: &'a EvaluatedPoint,
    /// The parameters that have a feature each: all that are free but the intercept.
    slopes: Vec<usize>,
    units: Vec<f64>,
    origin: Vec<f64>,
    /// The features, and last the value of h at the origin.
    data: Arc<Dataset>,
    /// A change in cost that rounding could make.
    rounding: f64,
    /// Whether a parameter could be doubled unnoticed, as a very fast rate of decay can.
    has_idle_parameter: bool,
}

/// Where a linear model's minimum lies.
struct LinearSolution {
    point: Vec<f64>,
    /// The decrease in cost if h were linear.
    predicted_decrease: f64,
    /// The sum of the squared unknowns.
    squared_length: f64,
    attained: bool,
    unique: bool,
}

impl<'a> LinearModel<'a> {
    fn at(problem: &'a ModelProblem, fit: &'a EvaluatedPoint) -> Option<Self> {
        let mut table = problem.tabulate(&problem.jacobian, &fit.point);
        if !table.iter().flatten().all(|value| value.is_finite()) {
            return None;
        }
        let rounding = problem.rounding(&table, &fit.point) + SUMMATION_ERROR * fit.cost;
        let mut offset = table.remove(0);
        let least_effect = IDLE * sum_by(&offset, f64::abs);
        let mut has_idle_parameter = false;
        let mut origin = fit.point.clone();
        let mut slopes = Vec::new();
        let mut units = Vec::new();
        let mut features: Vec<Column> = Vec::new();
        for (&parameter, mut column) in problem.free.iter().zip(table) {
            if problem
                .intercept
                .is_some_and(|intercept| intercept.parameter == parameter)
            {
                continue;
            }
            let value = fit.point[parameter];
            has_idle_parameter |=
                value != 0.0 && value.abs() * sum_by(&column, f64::abs) < least_effect;
            // A penalty is on θ itself. Without one, solving for the step keeps more digits.
            if problem.is_penalised() {
                add_scaled(&mut offset, -origin[parameter], &column);
                origin[parameter] = 0.0;
                units.push(1.0);
            } else {
                units.push(normalise(&mut column));
            }
            slopes.push(parameter);
            features.push(Arc::new(column));
        }
        features.push(Arc::new(offset));
        Some(Self {
            problem,
            fit,
            slopes,
            units,
            origin,
            data: Arc::new(Dataset::from_columns(features, Arc::clone(&problem.target))),
            rounding,
            has_idle_parameter,
        })
    }

    fn solve(&self, penalty: Penalty) -> Option<LinearSolution> {
        let problem = self.problem;
        let intercept = problem
            .intercept
            .filter(|intercept| problem.free.contains(&intercept.parameter));
        let mut fixed = vec![None; self.slopes.len() + 2];
        fixed[0] = intercept.is_none().then_some(0.0);
        fixed[self.slopes.len() + 1] = Some(1.0);
        let scoring = Scoring {
            data: Arc::clone(&self.data),
            loss: problem.scoring.loss,
            penalty,
        };
        // Each parameter, with the index of its unknown and that unknown's unit.
        let slopes = self.slopes.iter().zip(&self.units).enumerate();
        let slopes = slopes.map(|(index, (&parameter, &unit))| (parameter, index + 1, unit));
        let intercept = intercept.map(|found| (found.parameter, 0, found.factor.recip()));
        let places: Vec<(usize, usize, f64)> = slopes.chain(intercept).collect();
        let unknown =
            |parameter: usize, unit: f64, value: f64| (value - self.origin[parameter]) / unit;
        let mut domain = Domain::default();
        for &(parameter, index, unit) in &places {
            let [a, b] = problem
                .domain
                .ends(parameter)
                .map(|end| unknown(parameter, unit, end));
            domain.set(index, [a.min(b), a.max(b)]);
        }
        let linear: Cost = Arc::new(Linear(scoring));
        let solution = active_set::solve(&linear, &fixed, &domain)?;

        let mut point = self.origin.clone();
        for &(parameter, index, unit) in &places {
            // A bound is met exactly, without the rounding of the way there and back.
            let mut ends = problem.domain.ends(parameter).into_iter();
            let bound = ends.find(|&end| unknown(parameter, unit, end) == solution.theta[index]);
            point[parameter] = bound.unwrap_or(point[parameter] + solution.theta[index] * unit);
        }
        let point = problem.domain.clamped(point);
        let unknowns = &solution.theta[1..=self.slopes.len()];
        let mut predictions = vec![solution.theta[0]; problem.rows()];
        for (feature, &slope) in self.data.features.iter().zip(&solution.theta[1..]) {
            add_scaled(&mut predictions, slope, feature);
        }
        Some(LinearSolution {
            predicted_decrease: self.fit.cost - problem.cost_of(&predictions, &point),
            point,
            squared_length: unknowns.iter().map(|unknown| unknown * unknown).sum(),
            attained: solution.attained,
            unique: solution.unique,
        })
    }

    /// Backtracks from a step that was too long. `backtracks` holds how many backtracks the last step
    /// needed.
    fn backtrack(
        &self,
        overshot: &LinearSolution,
        backtracks: &mut usize,
    ) -> Option<EvaluatedPoint> {
        for count in backtracks.saturating_sub(1)..MOST_BACKTRACKS {
            let shortening = 4f64.powi(count as i32 + 1);
            let damping = shortening * overshot.predicted_decrease / overshot.squared_length;
            // A ridge on the step lets it bend along a curved kink, where a shorter step would leave it.
            let point = if self.problem.is_penalised() || !damping.is_normal() {
                let ends = self.fit.point.iter().zip(&overshot.point);
                ends.map(|(from, to)| from + (to - from) / shortening)
                    .collect()
            } else {
                self.solve(Penalty::Ridge(damping))?.point
            };
            let trial = self.problem.fit_at(point);
            if trial.cost < self.fit.cost - self.rounding {
                *backtracks = count;
                return Some(trial);
            }
        }
        None
    }
}

/// The largest change in a parameter, as a share of its size.
fn relative_step(from: &[f64], to: &[f64]) -> f64 {
    let shares = from
        .iter()
        .zip(to)
        .map(|(a, b)| (a - b).abs() / a.abs().max(b.abs()));
    shares.fold(0.0, f64::max)
}

impl ModelProblem {
    /// The exact solution of a problem whose parameters are all linear.
    pub fn solve_linearised(&self, fit: &EvaluatedPoint) -> Option<Solution> {
        let proposal = LinearModel::at(self, fit)?.solve(self.scoring.penalty)?;
        Some(Solution {
            theta: proposal.point,
            attained: proposal.attained,
            unique: proposal.unique,
        })
    }

    pub fn polish(&self, fit: EvaluatedPoint) -> Polished {
        let mut polished = Polished {
            fit,
            is_stationary: false,
            is_determined: false,
            unique: true,
        };
        let mut last_step = f64::INFINITY;
        let mut backtracks = 0;
        for _ in 0..MOST_STEPS {
            let Some(linear) = LinearModel::at(self, &polished.fit) else {
                break;
            };
            let Some(proposal) = linear.solve(self.scoring.penalty) else {
                break;
            };
            let step = relative_step(&polished.fit.point, &proposal.point);
            let trial = self.fit_at(proposal.point.clone());
            let gain = polished.fit.cost - trial.cost;
            let is_stationary = proposal.predicted_decrease <= linear.rounding;
            let next = if is_stationary {
                // The cost no longer changes, but each shrinking step adds digits to θ.
                (gain >= -linear.rounding && step < SHRINKING * last_step).then_some(trial)
            } else if gain >= SUFFICIENT_GAIN * proposal.predicted_decrease {
                Some(trial)
            } else {
                linear.backtrack(&proposal, &mut backtracks)
            };
            last_step = if is_stationary { step } else { f64::INFINITY };
            polished.is_stationary = is_stationary;
            polished.is_determined = proposal.attained
                && proposal.unique
                && step <= DOUBTFUL_STEP
                && !linear.has_idle_parameter;

            polished.unique = proposal.unique;
            let Some(next) = next else { break };
            polished.fit = next;
            if step <= NEGLIGIBLE_STEP {
                break;
            }
        }
        polished
    }
}
