//! A cost that is typed outright, with or without rows to sum over.

use std::sync::Arc;

use super::typed::TypedKernel;
use super::{Kernel, Objective};
use crate::math::formula::{Binding, Equation, Formula};
use crate::math::vector::Column;
use crate::request::error::Result;

#[derive(Clone, Debug)]
pub struct Function(Equation);

impl Function {
    /// `binding` says which of the `parameters` or `columns` each name stands for.
    pub fn new(
        formula: &Formula,
        binding: Binding,
        parameters: usize,
        columns: Vec<Column>,
    ) -> Result<Self> {
        formula.equation(binding, parameters, columns).map(Self)
    }
}

impl Objective for Function {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(TypedKernel::new(&self.0, theta, moving))
    }

    fn rows(&self) -> Option<usize> {
        Some(self.0.rows()).filter(|&rows| rows > 0)
    }

    fn equation(&self) -> Option<Equation> {
        Some(self.0.clone())
    }
}
