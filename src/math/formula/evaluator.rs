//! An equation and its derivatives, laid out as passes over the rows.

use super::builder::Builder;
use super::equation::Equation;
use super::lanes::RowChoice;
use super::operator::Operator;
use super::program::{Input, Node, NodeId, Program, Scalar};
use crate::math::enclosure::Enclosure;
use crate::math::vector::Column;
use crate::math::{parallel, vector};

/// Rows in one parallel task. It is fixed, so that sums do not depend on the thread count.
const RUN: usize = 8192;
/// Rough speeds of SIMD and scalar code. They only estimate work; no clock is read.
const ADDITIONS_PER_NANOSECOND: usize = 6;
const NANOSECONDS_PER_NODE: usize = 4;

/// How far to differentiate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Value,
    Gradient,
    Hessian,
}

/// Gives J, then its gradient, then its Hessian row by row, as far as its [`Order`] goes.
#[derive(Clone, Debug)]
pub struct Evaluator {
    /// The terms of sums. Each pass's totals join the parameters of all that follow it.
    pub(super) passes: Vec<Program>,
    /// The outputs, from the parameters and totals.
    pub(super) last: Program,
    columns: Vec<Column>,
    pub(super) rows: usize,
}

impl Equation {
    pub fn evaluator(&self, order: Order) -> Evaluator {
        let every: Vec<usize> = (0..self.parameters).collect();
        let program = match order {
            Order::Value => self.program.clone(),
            Order::Gradient => self.program.with_gradient(&every),
            Order::Hessian => self.program.with_hessian(&every),
        };
        let sums = sums_by_pass(&program);
        let mut totals = vec![0; program.nodes.len()];
        for (position, &sum) in sums.iter().flatten().enumerate() {
            totals[sum] = self.parameters + position;
        }
        let mut builder = Builder::default();
        let mut terms = vec![0; program.nodes.len()];
        let outputs = builder.import_with(&program, |builder, id, node| match node {
            Node::Sum(term) => {
                terms[id] = term;
                builder.input(Input::Parameter(totals[id]))
            }
            _ => builder.add(node),
        });
        let mut passes = Vec::new();
        for pass in sums {
            let terms: Vec<NodeId> = pass.iter().map(|&sum| terms[sum]).collect();
            passes.push(builder.finish(&terms));
        }
        Evaluator {
            passes,
            last: builder.finish(&outputs),
            columns: self.columns.clone(),
            rows: self.rows,
        }
    }
}

/// Groups the sums by nesting depth, since inner sums must be computed first.
fn sums_by_pass(program: &Program) -> Vec<Vec<NodeId>> {
    let mut passes: Vec<Vec<NodeId>> = Vec::new();
    let mut depths: Vec<usize> = Vec::with_capacity(program.nodes.len());
    for (id, node) in program.nodes.iter().enumerate() {
        let mut depth = node
            .operands()
            .map(|operand| depths[operand])
            .max()
            .unwrap_or(0);
        if let Node::Sum(_) = node {
            passes.resize(passes.len().max(depth + 1), Vec::new());
            passes[depth].push(id);
            depth += 1;
        }
        depths.push(depth);
    }
    passes
}

impl Evaluator {
    /// With a `batch`, each sum is estimated from those rows alone.
    pub fn numbers(&self, point: &[f64], batch: Option<&[u32]>) -> Vec<f64> {
        self.run(point, |pass, inputs| match batch {
            None => self.totals_in_parallel(pass, inputs),
            Some(batch) => {
                let share = self.rows as f64 / batch.len() as f64;
                let totals = self.totals(pass, inputs, &RowChoice::Batch(batch));
                totals.into_iter().map(|total| total * share).collect()
            }
        })
    }

    /// The value at each of `arguments`, for an equation of one parameter.
    pub fn values(&self, arguments: Vec<f64>) -> Vec<f64> {
        if !self.passes.is_empty() {
            let value = |argument| self.numbers(&[argument], None)[0];
            return arguments.into_iter().map(value).collect();
        }
        // With no rows to visit, the arguments take their place in the vector code.
        let program = self.last.rewritten(|builder, _, node| match node {
            Node::Input(_) => builder.input(Input::Column(0)),
            _ => builder.add(node),
        });
        let count = arguments.len();
        program
            .tabulate(&[], &[arguments.into()], count)
            .swap_remove(0)
    }

    /// Row by row with libm's functions, and so exact where hand arithmetic is.
    pub fn precise_numbers(&self, point: &[f64]) -> Vec<f64> {
        self.run(point, |pass, inputs| self.totals_row_by_row(pass, inputs))
    }

    /// Intervals that hold each output wherever in the box it is defined.
    pub fn enclosures(&self, sides: &[Enclosure]) -> Vec<Enclosure> {
        self.run(sides, |pass, inputs| self.totals_row_by_row(pass, inputs))
    }

    /// The operations in one call, rows included.
    pub fn operations(&self) -> usize {
        let per_row: usize = self.passes.iter().map(|pass| pass.nodes.len()).sum();
        self.last.nodes.len() + per_row * self.rows
    }

    /// Roughly how long `numbers` takes.
    pub fn nanoseconds(&self) -> usize {
        let passes: usize = self
            .passes
            .iter()
            .map(|pass| self.nanoseconds_of(pass))
            .sum();
        passes + NANOSECONDS_PER_NODE * self.last.nodes.len()
    }

    fn nanoseconds_of(&self, pass: &Program) -> usize {
        let additions = (pass.work_per_row() + pass.outputs.len()) * self.rows;
        additions / ADDITIONS_PER_NANOSECOND + 2 * NANOSECONDS_PER_NODE * pass.nodes.len()
    }

    fn run<T: Scalar>(&self, point: &[T], totals: impl Fn(&Program, &[T]) -> Vec<T>) -> Vec<T> {
        let mut inputs = std::borrow::Cow::Borrowed(point);
        for pass in &self.passes {
            let found = totals(pass, &inputs);
            inputs.to_mut().extend(found);
        }
        let values = self.last.constants(&inputs);
        self.last
            .outputs
            .iter()
            .map(|&output| values[output])
            .collect()
    }

    fn totals(&self, pass: &Program, inputs: &[f64], rows: &RowChoice) -> Vec<f64> {
        let mut totals = vec![0.0; pass.outputs.len()];
        pass.run_lanes(inputs, &self.columns, rows, |output, values| {
            totals[output] += vector::sum(values);
        });
        totals
    }

    fn totals_in_parallel(&self, pass: &Program, inputs: &[f64]) -> Vec<f64> {
        if self.rows <= RUN {
            return self.totals(pass, inputs, &RowChoice::Run(0..self.rows));
        }
        let runs = parallel::runs(self.rows, RUN);
        let parts = parallel::map(self.nanoseconds_of(pass), runs, |run| {
            self.totals(pass, inputs, &RowChoice::Run(run))
        });
        let mut totals = vec![0.0; pass.outputs.len()];
        for part in parts {
            vector::add_scaled(&mut totals, 1.0, &part);
        }
        totals
    }

    fn totals_row_by_row<T: Scalar>(&self, pass: &Program, inputs: &[T]) -> Vec<T> {
        let mut totals = vec![T::number(0.0); pass.outputs.len()];
        let mut values = pass.constants(inputs);
        for row in 0..self.rows {
            pass.visit_row(&mut values, |column| self.columns[column][row]);
            for (total, &output) in totals.iter_mut().zip(&pass.outputs) {
                *total = T::apply(Operator::Add, *total, values[output]);
            }
        }
        totals
    }
}
