//! Typed mathematics.
//!
//! Text is parsed once into a [`Formula`], which knows its names and writes itself as LaTeX. With the
//! names bound it becomes a flat [`Program`], and with its columns an [`Equation`]. Derivatives are
//! programs too, so one [`Evaluator`] gives them all as numbers, as intervals or as JavaScript.

mod builder;
mod compile;
mod condense;
mod derivative;
mod equation;
mod evaluator;
mod functions;
mod javascript;
mod lanes;
mod latex;
mod magnitudes;
mod operator;
mod parse;
mod program;
mod syntax;
#[cfg(test)]
mod tests;

pub use builder::Builder;
pub use compile::Binding;
pub use equation::Equation;
pub use evaluator::{Evaluator, Order};
pub use functions::is_function;
pub use magnitudes::Shift;
pub use operator::Operator;
pub use program::{Input, Program};
pub use syntax::Formula;

pub const MOST_CHARACTERS: usize = 2000;
pub const DEEPEST_NESTING: usize = 64;
