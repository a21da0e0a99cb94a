//! Runs a program without sums over blocks of rows, one operation at a time, in vector code.

use std::ops::Range;

use super::program::{Input, Node, NodeId, Program};
use crate::dataset::Column;
use crate::parallel;

/// Rows handled at once: few enough for a usual program's registers to stay in the nearest cache.
const BLOCK: usize = 256;
/// A long program takes fewer rows at once, to keep its registers within this many floats.
const REGISTER_SPACE: usize = 1 << 16;
/// Floats in a cache line, on which each register starts.
const CACHE_LINE: usize = 8;

/// Which rows to visit.
#[derive(Clone, Debug)]
pub enum Rows<'a> {
    Run(Range<usize>),
    Batch(&'a [u32]),
}

impl Rows<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Batch(batch) => batch.len(),
        }
    }

    fn load(&self, block: Range<usize>, column: &[f64], register: &mut [f64]) {
        match self {
            Self::Run(run) => register.copy_from_slice(&column[run.start..][block]),
            Self::Batch(batch) => {
                for (value, &row) in register.iter_mut().zip(&batch[block]) {
                    *value = column[row as usize];
                }
            }
        }
    }
}

impl Program {
    /// Calls `visit` with each output's position and its values on a block, block after block.
    pub(super) fn run_lanes(
        &self,
        parameters: &[f64],
        columns: &[Column],
        rows: &Rows,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let most_rows = (REGISTER_SPACE / self.nodes.len().max(1)).min(BLOCK);
        let width = rows
            .len()
            .min(most_rows)
            .max(1)
            .next_multiple_of(CACHE_LINE);
        let mut memory = vec![0.0; width * self.nodes.len() + CACHE_LINE];
        let misalignment = memory.as_ptr().addr() / size_of::<f64>() % CACHE_LINE;
        let registers = &mut memory[CACHE_LINE - misalignment..];
        for (id, value) in self.constants(parameters).into_iter().enumerate() {
            if !self.varies[id].by_row {
                registers[id * width..][..width].fill(value);
            }
        }
        for block in parallel::runs(rows.len(), width) {
            let span = |id: NodeId| id * width..id * width + block.len();
            for id in self.ids().filter(|&id| self.varies[id].by_row) {
                let (earlier, later) = registers.split_at_mut(id * width);
                let values = &mut later[..block.len()];
                match self.nodes[id] {
                    Node::Input(Input::Column(column)) => {
                        rows.load(block.clone(), &columns[column], values);
                    }
                    Node::Call(function, x) => (function.lanes)(&earlier[span(x)], values),
                    Node::Binary(operator, a, b) => {
                        operator.lanes(&earlier[span(a)], &earlier[span(b)], values);
                    }
                    Node::Number(_) | Node::Input(Input::Parameter(_)) | Node::Sum(_) => {}
                }
            }
            for (position, &output) in self.outputs.iter().enumerate() {
                visit(position, &registers[span(output)]);
            }
        }
    }

    /// Each output on each of the first `rows` rows.
    pub fn tabulate(&self, parameters: &[f64], columns: &[Column], rows: usize) -> Vec<Vec<f64>> {
        let empty = |_| Vec::with_capacity(rows);
        let mut table: Vec<Vec<f64>> = self.outputs.iter().map(empty).collect();
        self.run_lanes(
            parameters,
            columns,
            &Rows::Run(0..rows),
            |output, values| {
                table[output].extend_from_slice(values);
            },
        );
        table
    }
}
