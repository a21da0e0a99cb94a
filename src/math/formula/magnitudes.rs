//! What a formula's structure says about its parameters: their sizes, shifts and angles.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};

use super::functions::Function;
use super::operator::Operator;
use super::program::{Input, Node, NodeId, Program};

/// A weak pull of each size towards 1. It only decides sizes that the formula leaves open.
const PRIOR: f64 = 1e-6;
/// Arbitrary arguments at which a function is tested for being periodic or a power.
const PROBES: [f64; 2] = [0.37, 1.91];
/// The tolerance of those tests: far above rounding, and far below a chance agreement.
const AGREEMENT: f64 = 1e-9;

/// A parameter that is added to something which varies by row, as c is in x − c.
#[derive(Clone, Debug)]
pub struct Shift {
    pub parameter: usize,
    other: Program,
    sign: f64,
}

impl Shift {
    /// The value of the parameter that makes the sum zero on this row.
    pub fn centred_on(&self, parameters: &[f64], row: &[f64]) -> f64 {
        self.sign * self.other.value(parameters, row)
    }
}

impl Program {
    /// Dimensional analysis in logarithms: terms that are added have similar sizes, the argument of a
    /// function such as exp is about 1, and the output is about `output`. These are linear equations
    /// in the logarithms of the parameters, solved by least squares.
    pub fn magnitudes(&self, parameters: usize, columns: &[f64], output: f64) -> Vec<f64> {
        // A size is Σ cⱼ ln|θⱼ| plus a constant, which comes last.
        let known = |size: f64| {
            let mut form = DVector::zeros(parameters + 1);
            form[parameters] = if size.is_normal() {
                libm::log(size.abs())
            } else {
                0.0
            };
            form
        };
        let mut sizes: Vec<DVector<f64>> = Vec::with_capacity(self.nodes.len());
        let mut near_zero = Vec::new();
        for &node in &self.nodes {
            let size = match node {
                Node::Number(bits) => known(f64::from_bits(bits)),
                Node::Input(Input::Column(column)) => known(columns[column]),
                Node::Input(Input::Parameter(index)) => {
                    DVector::from_fn(parameters + 1, |j, _| f64::from(j == index))
                }
                Node::Sum(term) => sizes[term].clone(),
                Node::Call(function, x) => match homogeneity(function) {
                    Some(degree) => &sizes[x] * degree,
                    None => {
                        near_zero.push(sizes[x].clone());
                        known(1.0)
                    }
                },
                Node::Binary(Operator::Multiply | Operator::Chain, a, b) => &sizes[a] + &sizes[b],
                Node::Binary(Operator::Divide, a, b) => &sizes[a] - &sizes[b],
                Node::Binary(Operator::Power, a, b) => match self.nodes[b] {
                    Node::Number(bits) => &sizes[a] * f64::from_bits(bits),
                    _ => {
                        near_zero.push(sizes[b].clone());
                        sizes[a].clone()
                    }
                },
                Node::Binary(
                    Operator::Add | Operator::Subtract | Operator::Min | Operator::Max,
                    a,
                    b,
                ) => {
                    near_zero.push(&sizes[a] - &sizes[b]);
                    let better_known = if self.varies[a].by_parameter { b } else { a };
                    sizes[better_known].clone()
                }
            };
            sizes.push(size);
        }
        near_zero.push(&sizes[self.outputs[0]] - known(output));
        least_squares(&near_zero, parameters)
            .into_iter()
            .map(libm::exp)
            .collect()
    }

    pub fn shifts(&self) -> Vec<Shift> {
        let mut shifts = Vec::new();
        for &node in &self.nodes {
            let (a, b, sign) = match node {
                Node::Binary(Operator::Add, a, b) => (a, b, -1.0),
                Node::Binary(Operator::Subtract, a, b) => (a, b, 1.0),
                _ => continue,
            };
            shifts.extend(self.shift(a, b, sign).or_else(|| self.shift(b, a, sign)));
        }
        shifts
    }

    fn shift(&self, candidate: NodeId, other: NodeId, sign: f64) -> Option<Shift> {
        let Node::Input(Input::Parameter(parameter)) = self.nodes[candidate] else {
            return None;
        };
        let is_by_row = self.varies[other].by_row;
        let other = self.extract(&[other]);
        // A sum has no value on one row.
        let has_sum = other.nodes.iter().any(|node| matches!(node, Node::Sum(_)));
        (is_by_row && !has_sum).then_some(Shift {
            parameter,
            other,
            sign,
        })
    }

    /// The arguments of periodic functions that change with both the row and a parameter.
    pub fn angles(&self) -> Vec<Self> {
        let mut angles = Vec::new();
        for &node in &self.nodes {
            if let Node::Call(function, x) = node
                && self.varies[x].by_parameter
                && self.varies[x].by_row
                && is_periodic(function)
                && !angles.contains(&x)
            {
                angles.push(x);
            }
        }
        angles.iter().map(|&angle| self.extract(&[angle])).collect()
    }
}

/// The k for which f(2x) = 2ᵏf(x), if there is one.
fn homogeneity(function: &Function) -> Option<f64> {
    let [first, second] = PROBES.map(|x| ((function.value)(2.0 * x) / (function.value)(x)).log2());
    ((first - second).abs() < AGREEMENT).then_some(first)
}

fn is_periodic(function: &Function) -> bool {
    let repeats = |x: f64| ((function.value)(x + TAU) - (function.value)(x)).abs() < AGREEMENT;
    PROBES.into_iter().all(repeats) && homogeneity(function).is_none()
}

/// The unknowns that bring the affine `forms` nearest to zero.
fn least_squares(forms: &[DVector<f64>], unknowns: usize) -> Vec<f64> {
    let mut normal = DMatrix::identity(unknowns, unknowns) * PRIOR;
    let mut right_side = DVector::zeros(unknowns);
    for form in forms
        .iter()
        .filter(|form| form.iter().all(|entry| entry.is_finite()))
    {
        let slopes = form.rows(0, unknowns).into_owned();
        normal.ger(1.0, &slopes, &slopes, 1.0);
        right_side -= slopes * form[unknowns];
    }
    match normal.cholesky() {
        Some(cholesky) => cholesky.solve(&right_side).as_slice().to_vec(),
        None => vec![0.0; unknowns],
    }
}
