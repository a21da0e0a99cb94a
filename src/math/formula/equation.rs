//! A program that gives one number, together with the columns that it sums over.

use std::sync::Arc;

use super::program::{Input, Node, Program};
use crate::math::vector::Column;

#[derive(Clone, Debug)]
pub struct Equation {
    pub(super) program: Program,
    pub(super) parameters: usize,
    pub(super) columns: Vec<Column>,
    pub(super) rows: usize,
}

impl Equation {
    /// Keeps only the columns that `program` reads.
    pub fn new(program: &Program, parameters: usize, columns: &[Column], rows: usize) -> Self {
        let used = program.columns();
        let program = program.rewritten(|builder, _, node| match node {
            Node::Input(Input::Column(column)) => {
                builder.input(Input::Column(used.partition_point(|&other| other < column)))
            }
            _ => builder.add(node),
        });
        Self {
            program,
            parameters,
            columns: used
                .iter()
                .map(|&column| Arc::clone(&columns[column]))
                .collect(),
            rows,
        }
    }

    /// A function of the `moving` parameters, in that order, with the others held as in `theta`.
    pub fn with_fixed(&self, theta: &[f64], moving: &[usize]) -> Self {
        let program = self.program.with_fixed(theta, moving);
        Self::new(&program, moving.len(), &self.columns, self.rows)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn reads(&self, parameter: usize) -> bool {
        self.program
            .nodes
            .contains(&Node::Input(Input::Parameter(parameter)))
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The rows of the table; 0 if there is none.
    pub fn rows(&self) -> usize {
        self.rows
    }
}
