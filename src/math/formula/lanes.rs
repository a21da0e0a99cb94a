//! Runs a program without sums over blocks of rows, one operation at a time, in vector code.

use std::ops::Range;

use super::program::{Input, Node, NodeId, Program};
use crate::math::factor::Factor;
use crate::math::parallel;
use crate::math::vector::{CACHE_LINE, Column, aligned};

/// Rows handled at once: few enough for a usual program's registers to stay in the nearest cache.
const BLOCK: usize = 256;
/// A long program takes fewer rows at once, to keep its registers within this many floats.
const REGISTER_SPACE: usize = 1 << 16;

/// Which rows to visit.
#[derive(Clone, Debug)]
pub enum RowChoice<'a> {
    Run(Range<usize>),
    Batch(&'a [u32]),
}

impl RowChoice<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Batch(batch) => batch.len(),
        }
    }

    /// A block of a column as it lies in memory. A batch's rows lie apart, and must be gathered.
    fn in_place<'c>(&self, block: &Range<usize>, column: &'c [f64]) -> Option<&'c [f64]> {
        match self {
            Self::Run(run) => Some(&column[run.start..][block.clone()]),
            Self::Batch(_) => None,
        }
    }

    fn gather(&self, block: &Range<usize>, column: &[f64], register: &mut [f64]) {
        if let Self::Batch(batch) = self {
            for (value, &row) in register.iter_mut().zip(&batch[block.clone()]) {
                *value = column[row as usize];
            }
        }
    }
}

/// Finds each node's values on one block of rows.
struct Block<'a> {
    nodes: &'a [Node],
    columns: &'a [Column],
    rows: &'a RowChoice<'a>,
    /// Which of `rows`.
    range: Range<usize>,
    /// The distance between two registers.
    width: usize,
}

impl<'a> Block<'a> {
    #[inline]
    fn values(&self, registers: &'a [f64], id: NodeId) -> &'a [f64] {
        if let Node::Input(Input::Column(column)) = self.nodes[id]
            && let Some(values) = self.rows.in_place(&self.range, &self.columns[column])
        {
            return values;
        }
        &registers[id * self.width..][..self.range.len()]
    }

    #[inline]
    fn compute(&self, registers: &mut [f64], id: NodeId) {
        let (earlier, later) = registers.split_at_mut(id * self.width);
        let values = &mut later[..self.range.len()];
        match self.nodes[id] {
            Node::Input(Input::Column(column)) => {
                self.rows.gather(&self.range, &self.columns[column], values)
            }
            Node::Call(function, x) => (function.lanes)(self.values(earlier, x), values),
            Node::Binary(operator, a, b) => {
                operator.lanes(self.values(earlier, a), self.values(earlier, b), values);
            }
            Node::Number(_) | Node::Input(Input::Parameter(_)) | Node::Sum(_) => {}
        }
    }
}

impl Program {
    /// Calls `visit` with each output's position and its values on a block, block after block.
    pub(super) fn run_lanes(
        &self,
        parameters: &[f64],
        columns: &[Column],
        rows: &RowChoice,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let most_rows = (REGISTER_SPACE / self.nodes.len().max(1)).min(BLOCK);
        let width = rows
            .len()
            .min(most_rows)
            .max(1)
            .next_multiple_of(CACHE_LINE);
        let mut memory = Vec::new();
        let registers = aligned(&mut memory, width * self.nodes.len());
        for (id, value) in self.constants(parameters).into_iter().enumerate() {
            if !self.varies[id].by_row {
                registers[id * width..][..width].fill(value);
            }
        }
        for range in parallel::runs(rows.len(), width) {
            let block = Block {
                nodes: &self.nodes,
                columns,
                rows,
                range,
                width,
            };
            for id in self.ids().filter(|&id| self.varies[id].by_row) {
                block.compute(registers, id);
            }
            for (position, &output) in self.outputs.iter().enumerate() {
                visit(position, block.values(registers, output));
            }
        }
    }

    /// The factor of the table that `tabulate` would give, which is never held whole.
    pub fn factor(&self, parameters: &[f64], columns: &[Column], rows: usize) -> Factor {
        let size = self.outputs.len();
        Factor::from_runs(rows, size, |run, factor| {
            let mut memory = Vec::new();
            let block = aligned(&mut memory, size * BLOCK.min(rows));
            self.run_lanes(
                parameters,
                columns,
                &RowChoice::Run(run),
                |output, values| {
                    let length = values.len();
                    block[output * length..][..length].copy_from_slice(values);
                    if output + 1 == size {
                        factor.absorb(&mut block[..size * length]);
                    }
                },
            );
        })
    }

    /// Each output on each of the first `rows` rows.
    pub fn tabulate(&self, parameters: &[f64], columns: &[Column], rows: usize) -> Vec<Vec<f64>> {
        let empty = |_| Vec::with_capacity(rows);
        let mut table: Vec<Vec<f64>> = self.outputs.iter().map(empty).collect();
        self.run_lanes(
            parameters,
            columns,
            &RowChoice::Run(0..rows),
            |output, values| {
                table[output].extend_from_slice(values);
            },
        );
        table
    }
}
