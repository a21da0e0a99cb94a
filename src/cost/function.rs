//! A cost that is typed outright, with or without rows to sum over.

mod fit;

use std::sync::Arc;

use super::loss::{Solution, free_parameters};
use super::typed::TypedKernel;
use super::{Domain, Hint, Kernel, Objective};
use crate::data::dataset::sample_with_extremes;
use crate::math::formula::{Binding, Equation, Formula};
use crate::math::vector::Column;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// A larger table is searched on a sample of this many rows, which is enough to rank local minima.
const SAMPLE_ROWS: usize = 500;

/// Nelder–Mead, which a kink needs, is slow and unreliable in more dimensions than this.
const MOST_FITTED: usize = 20;

/// What tells a function from those that it is compared with.
#[derive(Clone, Debug)]
pub struct FunctionName {
    /// The user's own name for it.
    pub given: Option<String>,
    /// As it was typed, even where the cost is its negative.
    pub formula: Formula,
}

#[derive(Clone, Debug)]
pub struct Function {
    name: FunctionName,
    equation: Equation,
    /// The same formula on a sample of the rows, if they are many.
    sample: Option<Equation>,
    /// One entry for each parameter.
    hints: Vec<Option<Hint>>,
    domain: Domain,
}

impl Function {
    /// `binding` says which parameter or column each name stands for.
    pub fn new(
        name: FunctionName,
        formula: &Formula,
        binding: Binding,
        columns: Vec<Column>,
        hints: Vec<Option<Hint>>,
        domain: Domain,
    ) -> Result<Self> {
        let rows = columns.first().map_or(0, |column| column.len());
        let mut sample = None;
        if rows > 2 * SAMPLE_ROWS {
            let chosen = sample_with_extremes(rows, SAMPLE_ROWS, columns.iter());
            let pick = |column: &Column| Arc::new(chosen.iter().map(|&row| column[row]).collect());
            let columns = columns.iter().map(pick).collect();
            sample = Some(formula.equation(binding, hints.len(), columns)?);
        }
        Ok(Self {
            name,
            equation: formula.equation(binding, hints.len(), columns)?,
            sample,
            hints,
            domain,
        })
    }
}

impl Objective for Function {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(TypedKernel::new(&self.equation, theta, moving))
    }

    fn solve(&self, fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        if free_parameters(fixed).len() > MOST_FITTED {
            refuse!(
                Field::Function,
                "--function may have at most {MOST_FITTED} variables to fit: --fix the others"
            );
        }
        Ok(fit::solve(self, fixed))
    }

    fn domain(&self) -> Domain {
        self.domain.clone()
    }

    fn name(&self) -> Option<&FunctionName> {
        Some(&self.name)
    }

    fn rows(&self) -> Option<usize> {
        Some(self.equation.rows()).filter(|&rows| rows > 0)
    }

    fn equation(&self) -> Option<Equation> {
        Some(self.equation.clone())
    }
}
