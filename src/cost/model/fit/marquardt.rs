//! The Levenberg–Marquardt method, with variable projection.
//!
//! Each step minimises a weighted sum of squares that has the slope of the true cost, and is kept only
//! if the true cost falls. The linear parameters are solved for afresh at every trial (Golub and
//! Pereyra, in Kaufman's form), so the descent is really over the others alone.

use nalgebra::DMatrix;

use super::problem::ModelProblem;
use crate::cost::loss::PenaltyWeights;
use crate::math::factor::Factor;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::vector::add_scaled;

/// The customary starting value, for columns scaled to unit size.
const FIRST_DAMPING: f64 = 1e-3;
/// A successful step divides the damping by this. Each failure in a row multiplies it by a larger
/// factor.
const RELAXATION: f64 = 5.0;
/// Keeps a step finite where two columns are equal. Its square root is a few hundred rounding errors.
const LEAST_DAMPING: f64 = 1e-26;
/// A damping that holds a parameter still, for columns scaled to unit size.
const BLOCKING: f64 = 1e30;
/// After this many failed trials the damping has grown by over 10²⁵, and the step is negligible.
const MOST_FAILURES: usize = 12;
/// Weights such as 1/|r| treat a residual as at least this share of the mean, so that they stay finite.
const KINK_WIDTH: f64 = 1e-7;

/// When a descent stops.
#[derive(Clone, Copy)]
pub struct StoppingRule {
    pub steps: usize,
    /// A step that gains less than this share of the cost is the last.
    pub least_gain: f64,
}

/// Σ weight² (h − goal)² + Σ ridge θ²: the approximation of the cost in iteratively reweighted
/// least squares.
pub struct WeightedSquares {
    /// `None` where every row has the weight 1.
    weights: Option<Vec<f64>>,
    goals: Vec<f64>,
    ridge_roots: Vec<f64>,
}

impl WeightedSquares {
    /// Unweighted, for use before any fit: the goals are the targets, or the logits of a first Newton
    /// step.
    pub fn plain(problem: &ModelProblem, count: usize) -> Self {
        let mut goals = problem.target.to_vec();
        if problem.scoring.loss.classifies() {
            for goal in &mut goals {
                *goal = 4.0 * *goal - 2.0;
            }
        }
        Self {
            weights: None,
            goals,
            ridge_roots: (0..count)
                .map(|parameter| problem.penalty(parameter).ridge.sqrt())
                .collect(),
        }
    }

    /// Plain least squares against `goals`, with no penalty on the `count` parameters.
    pub fn matching(goals: Vec<f64>, count: usize) -> Self {
        Self {
            weights: None,
            goals,
            ridge_roots: vec![0.0; count],
        }
    }

    fn near(problem: &ModelProblem, point: &[f64], predictions: &[f64]) -> Self {
        let mut squares = Self::plain(problem, point.len());
        for (parameter, value) in point.iter().enumerate() {
            let PenaltyWeights { ridge, lasso } = problem.penalty(parameter);
            squares.ridge_roots[parameter] =
                (ridge + lasso / value.abs().max(KINK_WIDTH * KINK_WIDTH)).sqrt();
        }
        if !problem.scoring.loss.is_quadratic() {
            squares.reweigh(problem, predictions);
        }
        squares
    }

    fn reweigh(&mut self, problem: &ModelProblem, predictions: &[f64]) {
        let loss = problem.scoring.loss;
        let rows = || predictions.iter().zip(problem.target.iter());
        let total: f64 = rows().map(|(&h, &y)| loss.z(h, y).abs()).sum();
        let smallest = KINK_WIDTH * total / problem.rows() as f64;
        let mut weights = Vec::with_capacity(problem.rows());
        for ((&h, &y), goal) in rows().zip(&mut self.goals) {
            let z = loss.z(h, y);
            let sign = if loss.classifies() {
                loss.z(1.0, y)
            } else {
                1.0
            };
            let away = z.abs().max(smallest).copysign(z);
            // Where the loss is straight, this is the parabola that touches it from above.
            let touching = loss.slope(away).powi(2) / loss.value(away);
            let curvature = match loss.curvature(away) {
                curvature if curvature > 0.0 => curvature.max(touching / 2.0),
                _ => touching.max(f64::MIN_POSITIVE),
            };
            *goal = h - sign * loss.slope(z) / curvature;
            weights.push(curvature.sqrt());
        }
        self.weights = Some(weights);
    }

    /// The squares as a function of a step in `parameters`, given h and its derivatives by them.
    fn linearised(
        &self,
        table: &[Vec<f64>],
        parameters: &[usize],
        point: &[f64],
    ) -> Option<Linearised> {
        let (rows, size) = (self.goals.len(), parameters.len());
        let mut matrix = DMatrix::zeros(rows + size, size + 1);
        let mut units = Vec::with_capacity(size);
        for (index, column) in matrix.as_mut_slice().chunks_mut(rows + size).enumerate() {
            let (data, penalty) = column.split_at_mut(rows);
            if let Some(&parameter) = parameters.get(index) {
                data.copy_from_slice(&table[1 + index]);
                penalty[index] = self.ridge_roots[parameter];
            } else {
                data.copy_from_slice(&table[0]);
                add_scaled(data, -1.0, &self.goals);
                for (entry, &parameter) in penalty.iter_mut().zip(parameters) {
                    *entry = self.ridge_roots[parameter] * point[parameter];
                }
            }
            for (entry, weight) in data.iter_mut().zip(self.weights.iter().flatten()) {
                *entry *= weight;
            }
            if index < size {
                units.push(normalise(column));
            }
        }
        let Factor(factor) = Factor::from_matrix(&matrix);
        factor
            .iter()
            .all(|entry| entry.is_finite())
            .then_some(Linearised { factor, units })
    }
}

/// Scales a column so that its squares neither overflow nor vanish, and gives the factor used.
pub fn normalise(column: &mut [f64]) -> f64 {
    let size = crate::math::vector::sum_by(column, f64::abs);
    let unit = if size.is_normal() { size.recip() } else { 1.0 };
    for entry in column {
        *entry *= unit;
    }
    unit
}

/// ‖R(u, 1)‖², where a step is u times `units`.
struct Linearised {
    factor: DMatrix<f64>,
    units: Vec<f64>,
}

impl Linearised {
    /// The step that minimises the squares plus Σ (damping × step)².
    fn step(&self, dampings: &[f64]) -> Vec<f64> {
        let size = self.units.len();
        let mut stacked = self.factor.clone().resize_vertically(2 * size + 1, 0.0);
        for (index, unit) in self.units.iter().enumerate() {
            let least = LEAST_DAMPING.sqrt() * self.factor.column(index).norm();
            stacked[(size + 1 + index, index)] = least.max(dampings[index] * unit);
        }
        let damped = Factor::from_matrix(&stacked);
        let mut step = vec![0.0; size];
        for row in (0..size).rev().filter(|&row| damped.0[(row, row)] != 0.0) {
            step[row] = -damped.residual(row, &step) / damped.0[(row, row)];
        }
        step.iter()
            .zip(&self.units)
            .map(|(step, unit)| step * unit)
            .collect()
    }

    /// The norm of a parameter's column after projecting out the first `solved` columns.
    fn column_norm(&self, index: usize, solved: usize) -> f64 {
        self.factor.column(index).rows_range(solved..).norm() / self.units[index]
    }
}

impl ModelProblem {
    /// The fit at `point`, with the linear parameters at their best.
    pub fn project(&self, squares: &WeightedSquares, mut point: Vec<f64>) -> EvaluatedPoint {
        if self.linear_count == 0 {
            return self.fit_at(point);
        }
        for &parameter in self.linear() {
            point[parameter] = 0.0;
        }
        let mut table = self.tabulate(&self.basis, &point);
        let Some(linearised) = squares.linearised(&table, self.linear(), &point) else {
            return EvaluatedPoint {
                point,
                cost: f64::INFINITY,
            };
        };
        let values = linearised.step(&vec![0.0; self.linear_count]);
        let (predictions, basis) = table.split_at_mut(1);
        for ((&parameter, value), column) in self.linear().iter().zip(values).zip(basis) {
            point[parameter] = value;
            add_scaled(&mut predictions[0], value, column);
        }
        let cost = self.cost_of(&predictions[0], &point);
        EvaluatedPoint { point, cost }
    }

    /// `point` after a damped step, in which a parameter stays on a bound that it would cross.
    fn stepped(&self, point: &[f64], linearised: &Linearised, mut dampings: Vec<f64>) -> Vec<f64> {
        let mut step = linearised.step(&dampings);
        for _ in 0..self.free.len() {
            let is_blocked = |&index: &usize| {
                let parameter = self.free[index];
                self.domain.blocks(parameter, point[parameter], step[index])
                    && dampings[index] != BLOCKING / linearised.units[index]
            };
            let Some(index) = (0..step.len()).find(is_blocked) else {
                break;
            };
            dampings[index] = BLOCKING / linearised.units[index];
            step = linearised.step(&dampings);
        }
        let mut point = point.to_vec();
        for (&parameter, step) in self.free.iter().zip(step) {
            point[parameter] += step;
        }
        self.domain.clamped(point)
    }

    /// Levenberg–Marquardt from `fit`. The result is no worse, and at or near a local minimum.
    pub fn descend(&self, mut fit: EvaluatedPoint, stopping: StoppingRule) -> EvaluatedPoint {
        let mut damping = FIRST_DAMPING;
        let mut column_norms = vec![0.0; self.free.len()];
        for _ in 0..stopping.steps {
            if fit.cost == 0.0 || fit.cost.is_infinite() {
                break;
            }
            let table = self.tabulate(&self.jacobian, &fit.point);
            let squares = WeightedSquares::near(self, &fit.point, &table[0]);
            let Some(linearised) = squares.linearised(&table, &self.free, &fit.point) else {
                break;
            };
            // A parameter that has lost its effect keeps some damping, or its step would be huge (Moré's scaling).
            for (index, column_norm) in column_norms.iter_mut().enumerate().skip(self.linear_count)
            {
                *column_norm = linearised
                    .column_norm(index, self.linear_count)
                    .max(*column_norm / 2.0);
            }
            let before = fit.cost;
            let least_gain = stopping.least_gain * before;
            for failures in 0..MOST_FAILURES {
                let dampings: Vec<f64> = column_norms
                    .iter()
                    .map(|column_norm| damping.sqrt() * column_norm)
                    .collect();
                let point = self.stepped(&fit.point, &linearised, dampings);
                let trial = self.project(&squares, point);
                if trial.cost < before {
                    fit = trial;
                    damping = (damping / RELAXATION).max(LEAST_DAMPING);
                    break;
                }
                if trial.cost <= before + least_gain {
                    break;
                }
                damping *= f64::from(3 << failures);
            }
            if before - fit.cost <= least_gain {
                break;
            }
        }
        fit
    }
}
