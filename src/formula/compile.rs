//! A formula to a program: each name is given its meaning, or pointed at.

use super::builder::Builder;
use super::equation::Equation;
use super::functions::{Function, is_function};
use super::operator::Operator;
use super::program::{Input, NodeId, Program};
use super::syntax::{Formula, Place, Reduction, Term, constant};
use crate::error::{Error, Result};
use crate::field::Field;
use crate::vector::Column;

/// Says what a name stands for, if anything.
pub type Binding<'a> = &'a dyn Fn(&str) -> Option<Input>;

impl Formula {
    /// A program that is run on one row at a time, if it reads any.
    pub fn program(&self, binding: Binding) -> Result<Program> {
        self.compile(binding, Table::OneRow)
    }

    /// A single number, made of `parameters` and of means and sums over the rows of `columns`.
    pub fn equation(
        &self,
        binding: Binding,
        parameters: usize,
        columns: Vec<Column>,
    ) -> Result<Equation> {
        let rows = columns.first().map_or(0, |column| column.len());
        let program = self.compile(binding, Table::Rows(rows))?;
        Ok(Equation::new(&program, parameters, &columns, rows))
    }

    fn compile(&self, binding: Binding, table: Table) -> Result<Program> {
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
            table: Table::OneRow,
            is_in_sum: false,
        };
        compiler.term(&formula.root).expect("its names are given")
    }
}

/// How much of a table a formula sees.
#[derive(Clone, Copy, PartialEq)]
enum Table {
    OneRow,
    Rows(usize),
}

struct Compiler<'a> {
    builder: &'a mut Builder,
    formula: &'a Formula,
    meaning: &'a dyn Fn(&mut Builder, &str) -> Option<NodeId>,
    table: Table,
    is_in_sum: bool,
}

impl Compiler<'_> {
    fn term(&mut self, term: &Term) -> Result<NodeId> {
        match term {
            Term::Number(value) => Ok(self.builder.number(*value)),
            Term::Name(name, place) => self.name(name, *place),
            Term::Call(function, argument) => self.call(function, argument),
            Term::Binary(operator, sides) => self.binary(*operator, sides),
            Term::OverRows(reduction, term, place) => self.over_rows(*reduction, term, *place),
        }
    }

    fn call(&mut self, function: &'static Function, argument: &Term) -> Result<NodeId> {
        let argument = self.term(argument)?;
        Ok(self.builder.call(function, argument))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Term; 2]) -> Result<NodeId> {
        let left = self.term(left)?;
        let right = self.term(right)?;
        Ok(self.builder.binary(operator, left, right))
    }

    fn name(&mut self, name: &str, place: Place) -> Result<NodeId> {
        if let Some(id) = (self.meaning)(self.builder, name) {
            if self.builder.varies(id).by_row && self.table != Table::OneRow && !self.is_in_sum {
                let cause = format!("'{name}' is a column, so it belongs inside mean(…) or sum(…)");
                return Err(self.error(place, &cause));
            }
            return Ok(id);
        }
        if let Some(value) = constant(name) {
            return Ok(self.builder.number(value));
        }
        let remedy = format!("add --range {name}=FROM:TO, or --fix {name}=VALUE");
        let cause = match self.table {
            _ if is_function(name) => format!("write {name}(…), with brackets"),
            Table::OneRow => format!("'{name}' means nothing here"),
            Table::Rows(0) => format!("'{name}' has no range: {remedy}"),
            Table::Rows(_) => format!("'{name}' is no column and has no range: {remedy}"),
        };
        Err(self.error(place, &cause))
    }

    fn over_rows(&mut self, reduction: Reduction, term: &Term, place: Place) -> Result<NodeId> {
        let rows = match self.table {
            Table::OneRow => {
                return Err(self.error(place, "mean(…) and sum(…) belong in --function"));
            }
            Table::Rows(0) => {
                let cause = "mean(…) and sum(…) run over rows: give DATA, and name a column of it";
                return Err(self.error(place, cause));
            }
            Table::Rows(rows) => rows,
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
