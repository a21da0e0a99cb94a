//! A cost that is given outright, with no data behind it.

use std::sync::Arc;

use super::formula::Formula;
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
