//! The losses and penalties of the linear model: value, gradient and exact minimum.

mod definition;
mod grouped;
mod model;
mod piecewise;
mod rows;
mod sigmoid;
mod solve;
#[cfg(test)]
mod tests;

pub use definition::{sigmoid, sign};
pub use model::{ModelSlice, Scoring};
pub use solve::Solution;

/// Up to this many rows, a reported cost is summed row by row, and so is exact where hand arithmetic is.
const FEW_ROWS: usize = 200;
