//! Exact derivatives by forward-mode differentiation, as further nodes of the program.

use std::collections::HashMap;

use super::builder::Builder;
use super::functions::derivative_of;
use super::operator::Operator;
use super::program::{Input, Node, NodeId, Program};

impl Program {
    /// The first output, followed by its derivative by each of `parameters`.
    pub fn with_gradient(&self, parameters: &[usize]) -> Self {
        let mut rules = ChainRule::default();
        let outputs = rules.value_and_gradient(self, parameters);
        rules.builder.finish(&outputs)
    }

    /// As `with_gradient`, but with the first output last, where a least-squares factor has its offset.
    pub fn linearised(&self, parameters: &[usize]) -> Self {
        let mut program = self.with_gradient(parameters);
        program.outputs.rotate_left(1);
        program
    }

    /// The derivative of the first output by one parameter.
    pub fn derivative(&self, parameter: usize) -> Self {
        let both = self.with_gradient(&[parameter]);
        both.extract(&both.outputs[1..])
    }

    /// As `with_gradient`, followed by the second derivatives row by row.
    pub(super) fn with_hessian(&self, parameters: &[usize]) -> Self {
        let mut rules = ChainRule::default();
        let mut outputs = rules.value_and_gradient(self, parameters);
        let gradient = &outputs[1..];
        let last = outputs.iter().copied().fold(0, NodeId::max);
        let size = parameters.len();
        let mut hessian = vec![0; size * size];
        for (row, &parameter) in parameters.iter().enumerate() {
            let tangents = rules.tangents(last, parameter);
            for column in row..size {
                hessian[row * size + column] = tangents[gradient[column]];
                hessian[column * size + row] = tangents[gradient[column]];
            }
        }
        outputs.extend(hessian);
        rules.builder.finish(&outputs)
    }
}

#[derive(Default)]
struct ChainRule {
    builder: Builder,
    /// Each node's derivative by its first or second operand, which every parameter shares.
    slopes: HashMap<(NodeId, usize), NodeId>,
}

impl ChainRule {
    fn value_and_gradient(&mut self, program: &Program, parameters: &[usize]) -> Vec<NodeId> {
        let value = self.builder.import(program)[0];
        let mut outputs = vec![value];
        for &parameter in parameters {
            outputs.push(self.tangents(value, parameter)[value]);
        }
        outputs
    }

    /// The derivative by one parameter of every node up to `last`.
    fn tangents(&mut self, last: NodeId, parameter: usize) -> Vec<NodeId> {
        let zero = self.builder.number(0.0);
        let mut tangents = Vec::with_capacity(last + 1);
        for id in 0..=last {
            let node = self.builder.node(id);
            let tangent = if node == Node::Input(Input::Parameter(parameter)) {
                self.builder.number(1.0)
            } else if let Node::Sum(term) = node {
                self.builder.sum(tangents[term])
            } else {
                let mut total = zero;
                for (side, operand) in node.operands().enumerate() {
                    if tangents[operand] != zero {
                        let slope = self.slope(id, side);
                        let part = self
                            .builder
                            .binary(Operator::Chain, slope, tangents[operand]);
                        total = self.builder.binary(Operator::Add, total, part);
                    }
                }
                total
            };
            tangents.push(tangent);
        }
        tangents
    }

    fn slope(&mut self, id: NodeId, side: usize) -> NodeId {
        if let Some(&slope) = self.slopes.get(&(id, side)) {
            return slope;
        }
        let slope = match self.builder.node(id) {
            Node::Call(function, x) => {
                let mut names = vec![("x", x), ("f", id)];
                names.extend(
                    derivative_of(function).map(|slope| ("g", self.builder.call(slope, x))),
                );
                self.builder.formula(function.slope, &names)
            }
            Node::Binary(operator, a, b) => {
                let names = [("a", a), ("b", b), ("f", id)];
                let [first, second] = slope_factors(operator)[side];
                let first = self.builder.formula(first, &names);
                let second = self.builder.formula(second, &names);
                self.builder.binary(Operator::Chain, first, second)
            }
            Node::Number(_) | Node::Input(_) | Node::Sum(_) => self.builder.number(0.0),
        };
        self.slopes.insert((id, side), slope);
        slope
    }
}

/// The derivatives of f = a ∘ b by a and by b. Each is two factors, and is 0 if either is.
fn slope_factors(operator: Operator) -> [[&'static str; 2]; 2] {
    match operator {
        Operator::Add => [["1", "1"], ["1", "1"]],
        Operator::Subtract => [["1", "1"], ["-1", "1"]],
        Operator::Multiply | Operator::Chain => [["b", "1"], ["a", "1"]],
        Operator::Divide => [["1/b", "1"], ["-f/b", "1"]],
        Operator::Power => [["b", "a^(b - 1)"], ["f", "ln(a)"]],
        Operator::Min => [["1 - relu(sign(a - b))", "1"], ["relu(sign(a - b))", "1"]],
        Operator::Max => [["1 - relu(sign(b - a))", "1"], ["relu(sign(b - a))", "1"]],
    }
}
