//! J over a grid, and what can be found from it: contours and sets of equal minima.

mod flat;
mod grid;
mod resolution;
mod rings;

pub use flat::flat_stretch;
pub use resolution::{RESOLUTION, coincide, is_in_view};
pub use rings::Bowl;
