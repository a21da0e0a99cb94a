//! A typed function: its tree, its value, and exact derivatives by dual numbers.

mod parse;

use crate::loss::{sigmoid, sign};
use crate::request::Loss;

#[derive(Debug)]
pub enum Formula {
    Number(f64),
    Variable(usize),
    Call(&'static Unary, Box<Formula>),
    Binary(Binary, Box<[Formula; 2]>),
}

#[derive(Debug)]
pub struct Unary {
    name: &'static str,
    value: fn(f64) -> f64,
    slope: fn(f64) -> f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

const fn unary(name: &'static str, value: fn(f64) -> f64, slope: fn(f64) -> f64) -> Unary {
    Unary { name, value, slope }
}

static NEGATE: Unary = unary("-", |x| -x, |_| -1.0);
static FUNCTIONS: [Unary; 22] = [
    unary("abs", f64::abs, sign),
    unary("sqrt", f64::sqrt, |x| 0.5 / x.sqrt()),
    unary("exp", f64::exp, f64::exp),
    unary("ln", f64::ln, f64::recip),
    unary("log", f64::ln, f64::recip),
    unary("log2", f64::log2, |x| std::f64::consts::LOG2_E / x),
    unary("log10", f64::log10, |x| std::f64::consts::LOG10_E / x),
    unary("sin", f64::sin, f64::cos),
    unary("cos", f64::cos, |x| -x.sin()),
    unary("tan", f64::tan, |x| x.cos().powi(-2)),
    unary("asin", f64::asin, |x| (1.0 - x * x).sqrt().recip()),
    unary("acos", f64::acos, |x| -(1.0 - x * x).sqrt().recip()),
    unary("atan", f64::atan, |x| (1.0 + x * x).recip()),
    unary("sinh", f64::sinh, f64::cosh),
    unary("cosh", f64::cosh, f64::sinh),
    unary("tanh", f64::tanh, |x| x.cosh().powi(-2)),
    unary("sigmoid", sigmoid, |x| sigmoid(x) * sigmoid(-x)),
    unary("softplus", |x| Loss::Logistic.value(x), sigmoid),
    unary(
        "relu",
        |x| if x < 0.0 { 0.0 } else { x },
        |x| f64::from(x > 0.0),
    ),
    unary("sign", |x| if x.is_nan() { x } else { sign(x) }, |_| 0.0),
    unary("floor", f64::floor, |_| 0.0),
    unary("ceil", f64::ceil, |_| 0.0),
];

impl Binary {
    fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power if b == 2.0 => a * a,
            Self::Power => a.powf(b),
            // `f64::min` would paper over a place where one side is undefined.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    /// The partial derivatives by `a` and by `b`.
    fn slopes(self, a: f64, b: f64) -> [f64; 2] {
        match self {
            Self::Add => [1.0, 1.0],
            Self::Subtract => [1.0, -1.0],
            Self::Multiply => [b, a],
            Self::Divide => [1.0 / b, -a / (b * b)],
            Self::Power => [chain(a.powf(b - 1.0), b), chain(a.ln(), a.powf(b))],
            Self::Min => [f64::from(a <= b), f64::from(a > b)],
            Self::Max => [f64::from(a >= b), f64::from(a < b)],
        }
    }
}

/// The chain rule. What does not move adds nothing, even through an undefined slope, as in (−2)^3.
fn chain(slope: f64, tangent: f64) -> f64 {
    if tangent == 0.0 { 0.0 } else { slope * tangent }
}

impl Formula {
    pub fn value(&self, variables: &[f64]) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Variable(index) => variables[*index],
            Self::Call(function, argument) => (function.value)(argument.value(variables)),
            Self::Binary(operator, sides) => {
                operator.value(sides[0].value(variables), sides[1].value(variables))
            }
        }
    }

    pub fn derivative(&self, variables: &[f64], along: usize) -> f64 {
        self.dual(variables, along).1
    }

    /// The value and its tangent.
    fn dual(&self, variables: &[f64], along: usize) -> (f64, f64) {
        match self {
            Self::Number(value) => (*value, 0.0),
            Self::Variable(index) => (variables[*index], f64::from(*index == along)),
            Self::Call(function, argument) => {
                let (x, tangent) = argument.dual(variables, along);
                ((function.value)(x), chain((function.slope)(x), tangent))
            }
            Self::Binary(operator, sides) => {
                let ((a, da), (b, db)) = (
                    sides[0].dual(variables, along),
                    sides[1].dual(variables, along),
                );
                let [by_a, by_b] = operator.slopes(a, b);
                (operator.value(a, b), chain(by_a, da) + chain(by_b, db))
            }
        }
    }
}

#[cfg(test)]
mod tests;
