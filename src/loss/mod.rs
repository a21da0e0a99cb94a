//! The losses and penalties: their definitions, their fast sums over rows, and their solvers.
//!
//! A loss is a function of one number per row. That number, z, is the residual h − y for
//! regression. For classes it is h where y = 0 and −h where y = 1, so that a large z is a confident
//! mistake. J = weight × (Σ value(z) + Σ price(θⱼ)).

mod definition;
mod grouped;
mod kinds;
mod model;
mod penalty;
mod piecewise;
mod rows;
mod sigmoid;
mod solve;
mod term;
#[cfg(test)]
mod tests;

pub use kinds::Loss;
pub use model::{ModelSlice, Scoring};
pub use penalty::{Penalty, Price};
pub use solve::Solution;
pub use term::{sigmoid, sign, softplus};

/// Up to this many rows, a reported cost is summed row by row, and so is exact where hand arithmetic is.
const FEW_ROWS: usize = 200;
