//! Evaluates a cost that is given by an equation.

use std::sync::OnceLock;

use nalgebra::DMatrix;

use super::{Kernel, Line};
use crate::math::formula::{Equation, Evaluator, Order};

use crate::cost::loss::FEW_ROWS;

/// The nanoseconds that a call takes before any arithmetic.
const OVERHEAD: usize = 30;
/// A line whose values would take fewer nanoseconds than this does not repay an equation of its own.
const WORTH_CONDENSING: usize = 50_000;

/// An equation, with the evaluators that have been asked of it.
#[derive(Debug)]
struct Evaluators {
    equation: Equation,
    by_order: [OnceLock<Evaluator>; 3],
}

impl Evaluators {
    fn new(equation: Equation) -> Self {
        Self {
            equation,
            by_order: Default::default(),
        }
    }

    fn get(&self, order: Order) -> &Evaluator {
        self.by_order[order as usize].get_or_init(|| self.equation.evaluator(order))
    }
}

#[derive(Debug)]
pub struct TypedKernel {
    /// The point that the slice was cut through.
    anchor: Vec<f64>,
    /// As it was typed, for batches and for reporting.
    plain: Evaluators,
    condensed: OnceLock<Evaluators>,
}

impl TypedKernel {
    pub fn new(whole: &Equation, theta: &[f64], moving: &[usize]) -> Self {
        Self {
            anchor: moving.iter().map(|&index| theta[index]).collect(),
            plain: Evaluators::new(whole.with_fixed(theta, moving)),
            condensed: OnceLock::new(),
        }
    }

    fn condensed(&self) -> &Evaluators {
        self.condensed
            .get_or_init(|| Evaluators::new(self.plain.equation.condensed()))
    }

    fn numbers(&self, order: Order, point: &[f64], batch: Option<&[u32]>) -> Vec<f64> {
        let evaluators = if batch.is_some() {
            &self.plain
        } else {
            self.condensed()
        };
        evaluators.get(order).numbers(point, batch)
    }

    /// J along one axis through `point`, with all that the other axes decide worked out once.
    fn along(&self, point: &[f64], axis: usize) -> Evaluator {
        let line = self.condensed().equation.with_fixed(point, &[axis]);
        line.condensed().evaluator(Order::Value)
    }

    fn reads_rows(&self) -> bool {
        !self.condensed().equation.columns().is_empty()
    }
}

impl Kernel for TypedKernel {
    fn value(&self, point: &[f64]) -> f64 {
        self.numbers(Order::Value, point, None)[0]
    }

    fn precise_value(&self, point: &[f64]) -> f64 {
        let evaluator = self.plain.get(Order::Value);
        if self.plain.equation.rows() <= FEW_ROWS {
            evaluator.precise_numbers(point)[0]
        } else {
            evaluator.numbers(point, None)[0]
        }
    }

    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        gradient.copy_from_slice(&self.numbers(Order::Gradient, point, batch)[1..]);
    }

    fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        let size = point.len();
        let numbers = self.numbers(Order::Hessian, point, batch);
        Some(DMatrix::from_row_slice(size, size, &numbers[1 + size..]))
    }

    fn line(&self, line: &Line, costs: &mut [f64]) {
        if self.reads_rows() && self.work() * costs.len() >= WORTH_CONDENSING {
            let arguments = (0..costs.len()).map(line.coordinate).collect();
            costs.copy_from_slice(&self.along(line.start, line.axis).values(arguments));
        } else {
            line.fill(costs, |point| self.value(point));
        }
    }

    fn preferred_axis(&self) -> Option<usize> {
        if self.anchor.len() != 2 || !self.reads_rows() {
            return None;
        }
        let [first, second] = [0, 1].map(|axis| self.along(&self.anchor, axis).nanoseconds());
        (first != second).then_some(usize::from(second < first))
    }

    fn work_per_point(&self) -> f64 {
        match self.preferred_axis() {
            Some(axis) => (OVERHEAD + self.along(&self.anchor, axis).nanoseconds()) as f64,
            None => self.work() as f64,
        }
    }

    fn work(&self) -> usize {
        OVERHEAD + self.condensed().get(Order::Value).nanoseconds()
    }
}
