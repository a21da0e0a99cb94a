//! Builds programs. It shares common subexpressions and folds constants, and never simplifies
//! away a place where the formula is undefined.

use std::f64::consts::E;

use rustc_hash::FxHashMap;

use super::functions::{self, Function, NEGATE, SQUARE};
use super::operator::Operator;
use super::program::{Input, Node, NodeId, Program, Varies};

#[derive(Debug, Default)]
pub struct Builder {
    program: Program,
    known: FxHashMap<Node, NodeId>,
}

impl Builder {
    pub fn number(&mut self, value: f64) -> NodeId {
        self.intern(Node::Number(value.to_bits()))
    }

    pub fn input(&mut self, input: Input) -> NodeId {
        self.intern(Node::Input(input))
    }

    pub fn sum(&mut self, term: NodeId) -> NodeId {
        match self.as_number(term) {
            Some(0.0) => term,
            _ => self.intern(Node::Sum(term)),
        }
    }

    pub(super) fn call(&mut self, function: &'static Function, argument: NodeId) -> NodeId {
        match self.as_number(argument) {
            Some(x) => self.number((function.value)(x)),
            None => self.intern(Node::Call(function, argument)),
        }
    }

    /// Calls a function of the table by name.
    pub(super) fn call_named(&mut self, name: &str, argument: NodeId) -> NodeId {
        let function = functions::find(name).expect("the table has it");
        self.call(function, argument)
    }

    pub fn binary(&mut self, operator: Operator, a: NodeId, b: NodeId) -> NodeId {
        use Operator::{Add, Chain, Divide, Multiply, Power, Subtract};
        match (operator, self.as_number(a), self.as_number(b)) {
            (_, Some(a), Some(b)) => self.number(operator.value(a, b)),
            (Add | Subtract, _, Some(0.0)) | (Multiply | Divide | Power, _, Some(1.0)) => a,
            (Add, Some(0.0), _) | (Multiply, Some(1.0), _) => b,
            (Subtract, Some(0.0), _) | (Multiply, Some(-1.0), _) => self.call(&NEGATE, b),
            (Multiply, _, Some(-1.0)) => self.call(&NEGATE, a),
            (Multiply, _, Some(factor)) if let Some(inner) = self.as_negation(a) => {
                let factor = self.number(-factor);
                self.binary(Multiply, inner, factor)
            }
            // 1 − σ would round to 0 long before it is, and a cross-entropy takes its logarithm.
            (Subtract, Some(1.0), _)
                if let Node::Call(function, z) = self.node(b)
                    && function.name == "sigmoid" =>
            {
                let negated = self.call(&NEGATE, z);
                self.call(function, negated)
            }
            (Chain, Some(0.0), _) | (Chain, _, Some(0.0)) => self.number(0.0),
            (Chain, Some(factor), _) | (Chain, _, Some(factor)) if factor.is_finite() => {
                self.binary(Multiply, a, b)
            }
            (Multiply | Chain, ..) if a == b => self.call(&SQUARE, a),
            (Power, _, Some(2.0)) => self.call(&SQUARE, a),
            (Power, Some(E), _) => self.call_named("exp", b),
            (Divide, _, Some(divisor)) if is_power_of_two(divisor) => {
                let reciprocal = self.number(divisor.recip());
                self.binary(Multiply, a, reciprocal)
            }
            _ if operator.commutes() => self.intern(Node::Binary(operator, a.min(b), a.max(b))),
            _ => self.intern(Node::Binary(operator, a, b)),
        }
    }

    /// Adds a node whose operands are already here.
    pub(super) fn add(&mut self, node: Node) -> NodeId {
        match node {
            Node::Number(_) | Node::Input(_) => self.intern(node),
            Node::Call(function, argument) => self.call(function, argument),
            Node::Binary(operator, a, b) => self.binary(operator, a, b),
            Node::Sum(term) => self.sum(term),
        }
    }

    /// Copies a program in, and gives the places of its outputs.
    pub fn import(&mut self, program: &Program) -> Vec<NodeId> {
        self.import_with(program, |builder, _, node| builder.add(node))
    }

    /// As `import`, where `place` decides what each node becomes. It is given the node's old
    /// position, and the node with its operands renumbered.
    pub(super) fn import_with(
        &mut self,
        program: &Program,
        mut place: impl FnMut(&mut Self, NodeId, Node) -> NodeId,
    ) -> Vec<NodeId> {
        let mut places = Vec::with_capacity(program.nodes.len());
        for (id, node) in program.nodes.iter().enumerate() {
            places.push(place(self, id, node.renumbered(&places)));
        }
        program
            .outputs
            .iter()
            .map(|&output| places[output])
            .collect()
    }

    /// The program that computes `outputs` and nothing more.
    pub fn finish(&self, outputs: &[NodeId]) -> Program {
        self.program.extract(outputs)
    }

    pub(super) fn node(&self, id: NodeId) -> Node {
        self.program.nodes[id]
    }

    pub(super) fn varies(&self, id: NodeId) -> Varies {
        self.program.varies[id]
    }

    pub(super) fn as_number(&self, id: NodeId) -> Option<f64> {
        match self.node(id) {
            Node::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    fn as_negation(&self, id: NodeId) -> Option<NodeId> {
        match self.node(id) {
            Node::Call(function, inner) if *function == NEGATE => Some(inner),
            _ => None,
        }
    }

    fn intern(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let mut varies = Varies {
            by_parameter: matches!(node, Node::Input(Input::Parameter(_))),
            by_row: matches!(node, Node::Input(Input::Column(_))),
        };
        for operand in node.operands() {
            varies.by_parameter |= self.varies(operand).by_parameter;
            varies.by_row |= self.varies(operand).by_row && !matches!(node, Node::Sum(_));
        }
        let id = self.program.nodes.len();
        self.program.nodes.push(node);
        self.program.varies.push(varies);
        self.known.insert(node, id);
        id
    }
}

/// Dividing by one of these is exactly a multiplication.
fn is_power_of_two(value: f64) -> bool {
    const FRACTION: u64 = (1 << 52) - 1;
    value.is_normal() && value.to_bits() & FRACTION == 0
}

impl Program {
    /// The part that computes `outputs`.
    pub(super) fn extract(&self, outputs: &[NodeId]) -> Self {
        let mut is_needed = vec![false; self.nodes.len()];
        for &output in outputs {
            is_needed[output] = true;
        }
        for id in self.ids().rev() {
            for operand in self.nodes[id].operands() {
                is_needed[operand] |= is_needed[id];
            }
        }
        let mut part = Self::default();
        let mut places = vec![0; self.nodes.len()];
        for id in self.ids().filter(|&id| is_needed[id]) {
            places[id] = part.nodes.len();
            part.nodes.push(self.nodes[id].renumbered(&places));
            part.varies.push(self.varies[id]);
        }
        part.outputs = outputs.iter().map(|&output| places[output]).collect();
        part
    }

    /// A copy in which `place` decides what each node becomes, as in [`Builder::import_with`].
    pub(super) fn rewritten(
        &self,
        place: impl FnMut(&mut Builder, NodeId, Node) -> NodeId,
    ) -> Self {
        let mut builder = Builder::default();
        let outputs = builder.import_with(self, place);
        builder.finish(&outputs)
    }

    /// A function of the `moving` parameters, in that order, with the others held as in `theta`.
    pub fn with_fixed(&self, theta: &[f64], moving: &[usize]) -> Self {
        self.rewritten(|builder, _, node| match node {
            Node::Input(Input::Parameter(index)) => {
                match moving.iter().position(|&other| other == index) {
                    Some(axis) => builder.input(Input::Parameter(axis)),
                    None => builder.number(theta[index]),
                }
            }
            _ => builder.add(node),
        })
    }

    /// θ₀ + θ₁x₁ + … + θₙxₙ.
    pub fn linear(features: usize) -> Self {
        let mut builder = Builder::default();
        let mut total = builder.input(Input::Parameter(0));
        for feature in 0..features {
            let slope = builder.input(Input::Parameter(feature + 1));
            let column = builder.input(Input::Column(feature));
            let term = builder.binary(Operator::Multiply, slope, column);
            total = builder.binary(Operator::Add, total, term);
        }
        builder.finish(&[total])
    }
}
