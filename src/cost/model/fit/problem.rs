//! What a fit minimises: Σ loss(z) plus the penalty, over the parameters that are not fixed.

use std::sync::Arc;

use crate::cost::loss::PenaltyWeights;
use crate::cost::model::Intercept;
use crate::cost::multistart::Starts;
use crate::cost::{Domain, Scoring};
use crate::math::formula::Program;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::tolerance::ARITHMETIC_ERROR;
use crate::math::vector::{Column, sum_by};

#[derive(Clone, Debug)]
pub struct ModelProblem {
    pub hypothesis: Program,
    /// The loss and penalty. Its data are the whole table, of which the next two may be a sample.
    pub scoring: Scoring,
    pub features: Vec<Column>,
    pub target: Column,
    pub intercept: Option<Intercept>,
    pub domain: Domain,
    /// The parameters that move, the linear ones first.
    pub free: Vec<usize>,
    /// How many of them enter h linearly, all at once, and so can be solved for.
    pub linear_count: usize,
    /// h, and its derivatives by the linear parameters.
    pub basis: Program,
    /// h, and its derivatives by all the free parameters.
    pub jacobian: Program,
}

impl ModelProblem {
    pub fn new(
        hypothesis: Program,
        scoring: &Scoring,
        count: usize,
        intercept: Option<Intercept>,
        domain: Domain,
    ) -> Self {
        let whole = Self {
            hypothesis,
            scoring: scoring.clone(),
            features: scoring.data.features.clone(),
            target: Arc::clone(&scoring.data.target),
            intercept,
            domain,
            free: Vec::new(),
            linear_count: 0,
            basis: Program::default(),
            jacobian: Program::default(),
        };
        whole.moving(0..count)
    }

    fn moving(&self, parameters: impl Iterator<Item = usize>) -> Self {
        let mut free = Vec::new();
        let mut nonlinear = Vec::new();
        for parameter in parameters {
            free.push(parameter);
            // Least squares would not keep to a bound.
            if self.domain.is_bounded(parameter) || !self.hypothesis.is_affine_in(&free) {
                nonlinear.extend(free.pop());
            }
        }
        let basis = self.hypothesis.with_gradient(&free);
        let linear_count = free.len();
        free.extend(nonlinear);
        Self {
            jacobian: self.hypothesis.with_gradient(&free),
            basis,
            free,
            linear_count,
            ..self.clone()
        }
    }

    /// The same problem with one parameter fixed at its starting value.
    pub fn with_fixed(&self, pinned: usize) -> Self {
        self.moving(
            self.free
                .iter()
                .copied()
                .filter(|&parameter| parameter != pinned),
        )
    }

    pub fn on_rows(&self, rows: &[usize]) -> Self {
        let pick = |column: &Column| Arc::new(rows.iter().map(|&row| column[row]).collect());
        Self {
            features: self.features.iter().map(pick).collect(),
            target: pick(&self.target),
            ..self.clone()
        }
    }

    pub fn starts<'a>(&'a self, guess: &'a [Option<f64>]) -> Starts<'a> {
        let target = (!self.scoring.loss.classifies()).then_some(self.target.as_slice());
        Starts::new(
            &self.hypothesis,
            &self.features,
            target,
            guess,
            &self.domain,
        )
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    pub fn linear(&self) -> &[usize] {
        &self.free[..self.linear_count]
    }

    pub fn nonlinear(&self) -> &[usize] {
        &self.free[self.linear_count..]
    }

    /// Estimated nanoseconds for one step of a descent: the Jacobian, its QR factorisation and a fixed
    /// overhead.
    pub fn step_nanoseconds(&self) -> usize {
        let columns = self.free.len() + 1;
        self.rows() * (self.jacobian.work_per_row() + 2 * columns * columns) / 3 + 3000
    }

    /// The outputs of one of the problem's programs on every row.
    pub fn tabulate(&self, program: &Program, point: &[f64]) -> Vec<Vec<f64>> {
        program.tabulate(point, &self.features, self.rows())
    }

    pub fn predictions(&self, point: &[f64]) -> Vec<f64> {
        self.tabulate(&self.hypothesis, point).swap_remove(0)
    }

    /// The penalty on one parameter, scaled by the sample's share of the rows.
    pub fn penalty(&self, parameter: usize) -> PenaltyWeights {
        if self
            .intercept
            .is_some_and(|intercept| intercept.parameter == parameter)
        {
            return PenaltyWeights::FREE;
        }
        let share = self.rows() as f64 / self.scoring.data.rows() as f64;
        let PenaltyWeights { ridge, lasso } = self.scoring.penalty_weights();
        PenaltyWeights {
            ridge: share * ridge,
            lasso: share * lasso,
        }
    }

    pub fn is_penalised(&self) -> bool {
        self.scoring.penalty_weights() != PenaltyWeights::FREE
    }

    pub fn cost_of(&self, predictions: &[f64], point: &[f64]) -> f64 {
        let loss = self.scoring.loss;
        // 0 × h is NaN for an infinite h, which a sigmoid would otherwise hide.
        let mut cost = sum_by(predictions, |h| 0.0 * h) + loss.total(predictions, &self.target);
        for (parameter, value) in point.iter().enumerate() {
            cost += self.penalty(parameter).value(*value);
        }
        if cost.is_finite() && self.domain.contains(point) {
            cost
        } else {
            f64::INFINITY
        }
    }

    /// The cost is infinite where the model is undefined, and out of bounds.
    pub fn fit_at(&self, point: Vec<f64>) -> EvaluatedPoint {
        let cost = self.cost_of(&self.predictions(&point), &point);
        EvaluatedPoint { point, cost }
    }

    /// How much the cost would change if each prediction were off by `share` of its size.
    pub fn uncertainty(&self, predictions: &[f64], share: f64) -> f64 {
        self.change_under(predictions, |row| {
            share * (predictions[row].abs() + self.target[row].abs())
        })
    }

    /// How much rounding could change the cost, given the `jacobian`'s table. Large parameters whose
    /// effects cancel make it more than `uncertainty` would say.
    pub fn rounding(&self, table: &[Vec<f64>], point: &[f64]) -> f64 {
        self.change_under(&table[0], |row| {
            let slopes = self.free.iter().zip(&table[1..]);
            let effects = slopes.map(|(&parameter, column)| (point[parameter] * column[row]).abs());
            let effects: f64 = effects.filter(|effect| effect.is_finite()).sum();
            ARITHMETIC_ERROR * (table[0][row].abs() + self.target[row].abs() + effects)
        })
    }

    fn change_under(&self, predictions: &[f64], shift: impl Fn(usize) -> f64) -> f64 {
        let loss = self.scoring.loss;
        let mut total = 0.0;
        for (row, (&h, &y)) in predictions.iter().zip(self.target.iter()).enumerate() {
            let shift = shift(row);
            let z = loss.z(h, y);
            total += shift * loss.slope(z + shift.copysign(z)).abs();
        }
        total
    }

    /// The cost of predicting the mean target, or even odds, on every row.
    pub fn baseline(&self) -> f64 {
        let mean = self.target.iter().sum::<f64>() / self.rows() as f64;
        let level = if self.scoring.loss.classifies() {
            0.0
        } else {
            mean
        };
        self.cost_of(&vec![level; self.rows()], &[])
    }
}
