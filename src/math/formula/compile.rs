//! Compiles a formula to a program. An unknown name is an error that shows its position.

use super::builder::Builder;
use super::equation::Equation;
use super::functions::{Function, is_function};
use super::operator::Operator;
use super::program::{Input, NodeId, Program};
use super::syntax::{Expression, Formula, Place, Reduction, constant};
use crate::math::vector::Column;
use crate::request::error::{Error, Result};
use crate::request::field::Field;

/// Says what a name stands for, if anything.
pub type Binding<'a> = &'a dyn Fn(&str) -> Option<Input>;

impl Formula {
    /// A program that is run on one row at a time, if it reads any.
    pub fn program(&self, binding: Binding) -> Result<Program> {
        self.compile(binding, Scope::OneRow)
    }

    /// A single number, made of `parameters` and of means and sums over the rows of `columns`.
    pub fn equation(
        &self,
        binding: Binding,
        parameters: usize,
        columns: Vec<Column>,
    ) -> Result<Equation> {
        let rows = columns.first().map_or(0, |column| column.len());
        let program = self.compile(binding, Scope::Rows(rows))?;
        Ok(Equation::new(&program, parameters, &columns, rows))
    }

    fn compile(&self, binding: Binding, table: Scope) -> Result<Program> {
        let mut builder = Builder::default();
        let mut compiler = Compiler {
            builder: &mut builder,
            formula: self,
            meaning: &|builder, name| binding(name).map(|input| builder.input(input)),
            table,
            is_in_sum: false,
        };
        let output = compiler.term(&self.root)?;
        Ok(builder.finish(&[output]))
    }
}

impl Builder {
    /// Adds one of the project's own formulas, whose names stand for nodes that are already here.
    pub fn formula(&mut self, text: &str, names: &[(&str, NodeId)]) -> NodeId {
        let formula = Formula::parse(text, Field::Function).expect("built-in formulas parse");
        let meaning = |_: &mut Self, name: &str| {
            let entry = names.iter().find(|(known, _)| *known == name);
            entry.map(|(_, id)| *id)
        };
        let mut compiler = Compiler {
            builder: self,
            formula: &formula,
            meaning: &meaning,
            table: Scope::OneRow,
            is_in_sum: false,
        };
        compiler.term(&formula.root).expect("its names are given")
    }
}

/// How much of a table a formula sees.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    OneRow,
    Rows(usize),
}

struct Compiler<'a> {
    builder: &'a mut Builder,
    formula: &'a Formula,
    meaning: &'a dyn Fn(&mut Builder, &str) -> Option<NodeId>,
    table: Scope,
    is_in_sum: bool,
}

impl Compiler<'_> {
    fn term(&mut self, term: &Expression) -> Result<NodeId> {
        match term {
            Expression::Number(value) => Ok(self.builder.number(*value)),
            Expression::Name(name, place) => self.name(name, *place),
            Expression::Call(function, argument) => self.call(function, argument),
            Expression::Binary(operator, sides) => self.binary(*operator, sides),
            Expression::OverRows(reduction, term, place) => {
                self.over_rows(*reduction, term, *place)
            }
        }
    }

    fn call(&mut self, function: &'static Function, argument: &Expression) -> Result<NodeId> {
        let argument = self.term(argument)?;
        Ok(self.builder.call(function, argument))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expression; 2]) -> Result<NodeId> {
        let left = self.term(left)?;
        let right = self.term(right)?;
        Ok(self.builder.binary(operator, left, right))
    }

    fn name(&mut self, name: &str, place: Place) -> Result<NodeId> {
        if let Some(id) = (self.meaning)(self.builder, name) {
            if self.builder.varies(id).by_row && self.table != Scope::OneRow && !self.is_in_sum {
                let cause = format!("'{name}' is a column, so it belongs inside mean(…) or sum(…)");
                return Err(self.error(place, &cause));
            }
            return Ok(id);
        }
        if let Some(value) = constant(name) {
            return Ok(self.builder.number(value));
        }
        let cause = match self.table {
            _ if is_function(name) => format!("write {name}(…), with brackets"),
            Scope::OneRow | Scope::Rows(0) => format!("'{name}' means nothing here"),
            Scope::Rows(_) => format!(
                "'{name}' is no single column: choose one with -x or -y, or add --range {name}=FROM:TO"
            ),
        };
        Err(self.error(place, &cause))
    }

    fn over_rows(
        &mut self,
        reduction: Reduction,
        term: &Expression,
        place: Place,
    ) -> Result<NodeId> {
        let rows = match self.table {
            Scope::OneRow => {
                return Err(self.error(place, "mean(…) and sum(…) belong in --function"));
            }
            Scope::Rows(0) => {
                let cause = "mean(…) and sum(…) run over rows: give DATA, and name a column of it";
                return Err(self.error(place, cause));
            }
            Scope::Rows(rows) => rows,
        };
        let was_in_sum = std::mem::replace(&mut self.is_in_sum, true);
        let term = self.term(term)?;
        self.is_in_sum = was_in_sum;
        let sum = self.builder.sum(term);
        Ok(match reduction {
            Reduction::Sum => sum,
            Reduction::Mean => {
                let rows = self.builder.number(rows as f64);
                self.builder.binary(Operator::Divide, sum, rows)
            }
        })
    }

    fn error(&self, place: Place, cause: &str) -> Error {
        place.error(&self.formula.text, self.formula.field, cause)
    }
}
