//! The last steps of a fit, and the test of its optimality conditions.
//!
//! Near a point, h is a linear model whose features are its derivatives, and the linear model is solved
//! exactly under every loss and penalty. A fit is stationary just when that solution gains nothing. So
//! absolute error ends on its vertex and the lasso on its zeros.

use std::sync::Arc;

use super::marquardt::normalise;
use super::problem::ModelProblem;
use crate::dataset::Dataset;
use crate::loss::Solution;
use crate::nelder_mead::Spot;
use crate::objective::{Linear, Objective, Scoring};
use crate::request::Penalty;
use crate::vector::Column;
use crate::vector::{add_scaled, sum_by};

const MOST_STEPS: usize = 60;
const MOST_RETREATS: usize = 12;

/// The share of the cost that adding up its rows may lose.
const SUMMATION_ERROR: f64 = 64.0 * f64::EPSILON;
/// A step is kept if it gains this share of what it promised.
const SUFFICIENT_GAIN: f64 = 0.05;
/// Steps that are no shorter than this share of the last have reached the noise.
const SHRINKING: f64 = 0.85;
/// A step of this share of each parameter changes no digit that is reported.
const NEGLIGIBLE_STEP: f64 = 1e-11;
/// A last step longer than this share of a parameter leaves doubt that there is a minimum.
const DOUBTFUL_STEP: f64 = 1e-5;
/// A parameter whose whole effect is this share of h is idle.
const IDLE: f64 = 1e-10;

pub struct Polished {
    pub fit: Spot,
    /// Whether the optimality conditions hold.
    pub is_stationary: bool,
    /// Whether they pin the point down, which rules out a cost that is still falling imperceptibly.
    pub is_settled: bool,
    /// Whether the last linear model had only one minimum.
    pub unique: bool,
}

/// The linear model that touches h at one fit. Its unknowns are (θ − origin) / unit.
struct Tangent<'a> {
    problem: &'a ModelProblem,
    fit: &'a Spot,
    /// The parameters that have a feature each: all that are free but the intercept.
    slopes: Vec<usize>,
    units: Vec<f64>,
    origin: Vec<f64>,
    /// The features, and last the value of h at the origin.
    data: Arc<Dataset>,
    /// A change in cost that rounding could make.
    rounding: f64,
    /// Whether a parameter could be doubled unnoticed, as a rate of decay can once the curve has died.
    has_idle_parameter: bool,
}

/// Where a linear model's minimum lies.
struct Goal {
    point: Vec<f64>,
    /// What it would gain if h were linear.
    promise: f64,
    /// The sum of the squared unknowns.
    squared_length: f64,
    attained: bool,
    unique: bool,
}

impl<'a> Tangent<'a> {
    fn at(problem: &'a ModelProblem, fit: &'a Spot) -> Option<Self> {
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
            data: Arc::new(Dataset::of_columns(features, Arc::clone(&problem.target))),
            rounding,
            has_idle_parameter,
        })
    }

    fn goal(&self, penalty: Penalty) -> Option<Goal> {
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
        let solution = Linear(scoring).solve(&fixed).ok()??;

        let mut point = self.origin.clone();
        if let Some(intercept) = intercept {
            point[intercept.parameter] += solution.theta[0] / intercept.factor;
        }
        let unknowns = &solution.theta[1..=self.slopes.len()];
        for ((&parameter, unit), unknown) in self.slopes.iter().zip(&self.units).zip(unknowns) {
            point[parameter] += unknown * unit;
        }
        let mut predictions = vec![solution.theta[0]; problem.rows()];
        for (feature, &slope) in self.data.features.iter().zip(&solution.theta[1..]) {
            add_scaled(&mut predictions, slope, feature);
        }
        Some(Goal {
            promise: self.fit.cost - problem.cost_of(&predictions, &point),
            point,
            squared_length: unknowns.iter().map(|unknown| unknown * unknown).sum(),
            attained: solution.attained,
            unique: solution.unique,
        })
    }

    /// A lower fit short of a goal that overshot. `retreats` is how far back the last one lay.
    fn retreat(&self, overshot: &Goal, retreats: &mut usize) -> Option<Spot> {
        for count in retreats.saturating_sub(1)..MOST_RETREATS {
            let caution = 4f64.powi(count as i32 + 1);
            let damping = caution * overshot.promise / overshot.squared_length;
            // A ridge on the step lets it bend along a curved kink, where a shorter step would leave it.
            let point = if self.problem.is_penalised() || !damping.is_normal() {
                let ends = self.fit.point.iter().zip(&overshot.point);
                ends.map(|(from, to)| from + (to - from) / caution)
                    .collect()
            } else {
                self.goal(Penalty::Ridge(damping))?.point
            };
            let trial = self.problem.fit_at(point);
            if trial.cost < self.fit.cost - self.rounding {
                *retreats = count;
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
    pub fn solve_tangent(&self, fit: &Spot) -> Option<Solution> {
        let goal = Tangent::at(self, fit)?.goal(self.scoring.penalty)?;
        Some(Solution {
            theta: goal.point,
            attained: goal.attained,
            unique: goal.unique,
        })
    }

    pub fn polish(&self, fit: Spot) -> Polished {
        let mut polished = Polished {
            fit,
            is_stationary: false,
            is_settled: false,
            unique: true,
        };
        let mut last_step = f64::INFINITY;
        let mut retreats = 0;
        for _ in 0..MOST_STEPS {
            let Some(tangent) = Tangent::at(self, &polished.fit) else {
                break;
            };
            let Some(goal) = tangent.goal(self.scoring.penalty) else {
                break;
            };
            let step = relative_step(&polished.fit.point, &goal.point);
            let trial = self.fit_at(goal.point.clone());
            let gain = polished.fit.cost - trial.cost;
            let is_stationary = goal.promise <= tangent.rounding;
            let next = if is_stationary {
                // The cost can show no more, but each shrinking step adds digits to θ.
                (gain >= -tangent.rounding && step < SHRINKING * last_step).then_some(trial)
            } else if gain >= SUFFICIENT_GAIN * goal.promise {
                Some(trial)
            } else {
                tangent.retreat(&goal, &mut retreats)
            };
            last_step = if is_stationary { step } else { f64::INFINITY };
            polished.is_stationary = is_stationary;
            polished.is_settled = goal.attained
                && goal.unique
                && step <= DOUBTFUL_STEP
                && !tangent.has_idle_parameter;

            polished.unique = goal.unique;
            let Some(next) = next else { break };
            polished.fit = next;
            if step <= NEGLIGIBLE_STEP {
                break;
            }
        }
        polished
    }
}
