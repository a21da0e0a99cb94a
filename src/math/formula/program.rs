//! A flat list of operations, in which each is stated once and follows its operands.

use std::ops::Range;

use super::functions::Function;
use super::operator::Operator;
use crate::math::enclosure::Enclosure;

/// A position in a program's list.
pub type NodeId = usize;

/// What a name in a formula stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Parameter(usize),
    Column(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A float's bits, so that nodes can be hashed.
    Number(u64),
    Input(Input),
    Call(&'static Function, NodeId),
    Binary(Operator, NodeId, NodeId),
    /// Over the rows.
    Sum(NodeId),
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = NodeId> {
        let operands = match self {
            Self::Number(_) | Self::Input(_) => [None, None],
            Self::Call(_, argument) | Self::Sum(argument) => [Some(argument), None],
            Self::Binary(_, left, right) => [Some(left), Some(right)],
        };
        operands.into_iter().flatten()
    }

    /// The same operation, on the operands' places in another program.
    pub fn renumbered(self, places: &[NodeId]) -> Self {
        match self {
            Self::Number(_) | Self::Input(_) => self,
            Self::Call(function, argument) => Self::Call(function, places[argument]),
            Self::Binary(operator, a, b) => Self::Binary(operator, places[a], places[b]),
            Self::Sum(term) => Self::Sum(places[term]),
        }
    }
}

/// What a node's value changes with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Varies {
    pub by_parameter: bool,
    pub by_row: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(super) nodes: Vec<Node>,
    pub(super) varies: Vec<Varies>,
    pub(super) outputs: Vec<NodeId>,
}

/// What a program can be run on, one value at a time.
pub trait Scalar: Copy {
    fn number(value: f64) -> Self;
    fn call(function: &Function, argument: Self) -> Self;
    fn apply(operator: Operator, left: Self, right: Self) -> Self;
}

impl Scalar for f64 {
    fn number(value: f64) -> Self {
        value
    }

    fn call(function: &Function, argument: Self) -> Self {
        (function.value)(argument)
    }

    fn apply(operator: Operator, left: Self, right: Self) -> Self {
        operator.value(left, right)
    }
}

impl Scalar for Enclosure {
    fn number(value: f64) -> Self {
        Self::exact(value)
    }

    fn call(function: &Function, argument: Self) -> Self {
        (function.enclose)(argument)
    }

    fn apply(operator: Operator, left: Self, right: Self) -> Self {
        operator.enclose(left, right)
    }
}

/// How a node depends on a set of parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Degree {
    Constant,
    Affine,
    Higher,
}

impl Program {
    /// The first output, where `row` holds a value for each column.
    pub fn value(&self, parameters: &[f64], row: &[f64]) -> f64 {
        let mut values = self.constants(parameters);
        self.visit_row(&mut values, |column| row[column]);
        values[self.outputs[0]]
    }

    /// An interval that contains the first output, whatever the parameters and the row.
    pub fn range(&self) -> Enclosure {
        let mut values = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            values.push(match node {
                Node::Input(_) => Enclosure::UNKNOWN,
                _ => operate(node, &values),
            });
        }
        values[self.outputs[0]]
    }

    /// The value of each node that is the same on every row. `visit_row` fills in the others.
    pub(super) fn constants<T: Scalar>(&self, parameters: &[T]) -> Vec<T> {
        let mut values = Vec::with_capacity(self.nodes.len());
        for (&node, varies) in self.nodes.iter().zip(&self.varies) {
            let value = match node {
                _ if varies.by_row => T::number(0.0),
                Node::Input(Input::Parameter(index)) => parameters[index],
                _ => operate(node, &values),
            };
            values.push(value);
        }
        values
    }

    pub(super) fn visit_row<T: Scalar>(&self, values: &mut [T], cell: impl Fn(usize) -> f64) {
        for id in self.ids().filter(|&id| self.varies[id].by_row) {
            values[id] = match self.nodes[id] {
                Node::Input(Input::Column(column)) => T::number(cell(column)),
                node => operate(node, values),
            };
        }
    }

    pub(super) fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len()
    }

    /// The columns that it reads, in rising order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        for node in &self.nodes {
            if let Node::Input(Input::Column(column)) = node {
                columns.push(*column);
            }
        }
        columns.sort_unstable();
        columns
    }

    /// Whether the first output is a constant plus a multiple of each of `parameters`.
    pub fn is_affine_in(&self, parameters: &[usize]) -> bool {
        let mut degrees: Vec<Degree> = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            let highest = node.operands().map(|operand| degrees[operand]).max();
            let highest = highest.unwrap_or(Degree::Constant);
            let is_constant = |id: NodeId| degrees[id] == Degree::Constant;
            let degree = match node {
                Node::Input(Input::Parameter(index)) if parameters.contains(&index) => {
                    Degree::Affine
                }
                _ if highest == Degree::Constant => highest,
                Node::Sum(_) | Node::Binary(Operator::Add | Operator::Subtract, ..) => highest,
                Node::Call(function, _) if *function == super::functions::NEGATE => highest,
                Node::Binary(Operator::Multiply, a, b) if is_constant(a) || is_constant(b) => {
                    highest
                }
                Node::Binary(Operator::Divide, _, divisor) if is_constant(divisor) => highest,
                _ => Degree::Higher,
            };
            degrees.push(degree);
        }
        degrees[self.outputs[0]] < Degree::Higher
    }

    /// The value of an output that depends on nothing.
    pub fn constant_output(&self, output: usize) -> Option<f64> {
        match self.nodes[self.outputs[output]] {
            Node::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// The work for one row in SIMD code, in additions.
    pub fn work_per_row(&self) -> usize {
        let work = |id: NodeId| match self.nodes[id] {
            Node::Number(_) | Node::Input(_) | Node::Sum(_) => 1,
            Node::Call(function, _) => function.work,
            Node::Binary(operator, ..) => operator.work(),
        };
        self.ids()
            .filter(|&id| self.varies[id].by_row)
            .map(work)
            .sum()
    }
}

fn operate<T: Scalar>(node: Node, values: &[T]) -> T {
    match node {
        Node::Number(bits) => T::number(f64::from_bits(bits)),
        Node::Call(function, argument) => T::call(function, values[argument]),
        Node::Binary(operator, a, b) => T::apply(operator, values[a], values[b]),
        Node::Input(_) | Node::Sum(_) => unreachable!("callers supply inputs and sums"),
    }
}
