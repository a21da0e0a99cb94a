//! A cost that is given outright, with no data behind it.

use std::sync::Arc;

use super::{Kernel, Objective};
use crate::formula::Formula;
use crate::request::Closure;

#[derive(Clone, Debug)]
pub enum Function {
    Formula(Arc<Formula>),
    Closure(Closure),
}

impl Function {
    pub fn value(&self, variables: &[f64]) -> f64 {
        match self {
            Self::Formula(formula) => formula.value(variables),
            Self::Closure(Closure(cost)) => cost(variables),
        }
    }

    pub fn derivative(&self, variables: &[f64], along: usize) -> f64 {
        if let Self::Formula(formula) = self {
            return formula.derivative(variables, along);
        }
        // This step balances a central difference's truncation against its rounding.
        let step = f64::EPSILON.cbrt() * variables[along].abs().max(1e-3);
        let at = |shift: f64| {
            let mut moved = variables.to_vec();
            moved[along] += shift;
            self.value(&moved)
        };
        (at(step) - at(-step)) / (2.0 * step)
    }
}

impl Objective for Function {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(FunctionKernel {
            function: self.clone(),
            theta: theta.to_vec(),
            moving: moving.to_vec(),
        })
    }
}

#[derive(Debug)]
struct FunctionKernel {
    function: Function,
    theta: Vec<f64>,
    moving: Vec<usize>,
}

impl FunctionKernel {
    fn variables(&self, point: &[f64]) -> Vec<f64> {
        let mut variables = self.theta.clone();
        for (&index, &value) in self.moving.iter().zip(point) {
            variables[index] = value + 0.0;
        }
        variables
    }
}

impl Kernel for FunctionKernel {
    fn value(&self, point: &[f64]) -> f64 {
        self.function.value(&self.variables(point))
    }

    fn gradient(&self, point: &[f64], _batch: Option<&[u32]>, gradient: &mut [f64]) {
        let variables = self.variables(point);
        for (slope, &index) in gradient.iter_mut().zip(&self.moving) {
            *slope = self.function.derivative(&variables, index);
        }
    }

    fn work(&self) -> usize {
        40
    }
}
