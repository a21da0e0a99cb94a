//! J over a grid, and what can be found from it: contours and sets of equal minima.

mod flat;
mod grid;
mod resolution;
mod rings;

pub use flat::minimiser_set;
pub use resolution::{RESOLUTION, coincide, is_in_view};
pub use rings::ConvexContours;
