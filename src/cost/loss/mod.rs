//! The losses and penalties: their definitions, their fast sums over rows, and their solvers.
//!
//! A loss is a function of one number per row. That number, z, is the residual h − y for
//! regression. For classes it is h where y = 0 and −h where y = 1, so that a large z is a confident
//! mistake. J = weight × (Σ value(z) + Σ penalty(θⱼ)).

mod definition;
mod kinds;
mod lines;
mod penalty;
mod problem;
mod rows;
mod slice;
mod solve;
mod term;
#[cfg(test)]
mod tests;
mod tidy;

pub use kinds::Loss;
pub use penalty::{Penalty, PenaltyWeights};
pub use problem::Design;
pub use slice::{FEW_ROWS, LinearSlice, Solution, fixed_or_zero, free_parameters};
pub use term::{sigmoid, sign, softplus};
