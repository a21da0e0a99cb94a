//! A formula as it was typed.

use std::f64::consts::{E, PI};

use super::functions::{Function, NEGATE};
use super::operator::Operator;
use crate::request::error::Error;
use crate::request::field::Field;

#[derive(Clone, Debug)]
pub struct Formula {
    pub(super) text: String,
    /// The option that it was typed in.
    pub(super) field: Field,
    pub(super) root: Expression,
}

#[derive(Clone, Debug)]
pub enum Expression {
    Number(f64),
    Name(String, Place),
    Call(&'static Function, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    OverRows(Reduction, Box<Expression>, Place),
}

#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    Sum,
    Mean,
}

/// A position in the text, as the number of bytes that follow it.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub usize);

impl Place {
    /// An error with a caret under this place.
    pub fn error(self, text: &str, field: Field, cause: &str) -> Error {
        let column = text[..text.len() - self.0].chars().count();
        let line = text.replace(char::is_control, " ");
        let character = column + 1;
        let message = format!(
            "{field}, character {character}: {cause}\n  {line}\n  {:column$}^",
            ""
        );
        Error::usage(message).about(field)
    }
}

/// What a name means unless it is given another meaning.
pub fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(PI),
        "e" => Some(E),
        _ => None,
    }
}

impl Formula {
    /// The same formula with the opposite sign.
    pub fn negated(self) -> Self {
        Self {
            root: Expression::Call(&NEGATE, Box::new(self.root)),
            ..self
        }
    }

    /// The names in order of first appearance. π is left out, and so is an `e` that is only ever
    /// raised to a power; any other `e` may be the parameter that follows `d`.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let mut pending = vec![&self.root];
        while let Some(term) = pending.pop() {
            match term {
                Expression::Number(_) => {}
                Expression::Name(name, _) => {
                    if constant(name) != Some(PI) && !names.contains(&name.as_str()) {
                        names.push(name.as_str());
                    }
                }
                Expression::Call(_, argument) | Expression::OverRows(_, argument, _) => {
                    pending.push(argument)
                }
                Expression::Binary(operator, sides) => {
                    let [left, right] = sides.as_ref();
                    pending.push(right);
                    if !(*operator == Operator::Power && left.is_name("e")) {
                        pending.push(left);
                    }
                }
            }
        }
        names
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a `mean(…)` or `sum(…)`.
    pub fn runs_over_rows(&self) -> bool {
        self.root.runs_over_rows()
    }
}

impl Expression {
    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(self, Self::Name(name, _) if name == wanted)
    }

    fn runs_over_rows(&self) -> bool {
        match self {
            Self::Number(_) | Self::Name(..) => false,
            Self::Call(_, argument) => argument.runs_over_rows(),
            Self::Binary(_, sides) => sides[0].runs_over_rows() || sides[1].runs_over_rows(),
            Self::OverRows(..) => true,
        }
    }
}
