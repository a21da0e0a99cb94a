//! J over a grid, and what can be found from it: contours and sets of equal minima.

mod flat;
mod grid;
mod march;
mod resolution;
mod rings;

pub use flat::flat_stretch;
pub use grid::{Grid, Linspace};
pub use march::{march, undefined_region};
pub use resolution::{RESOLUTION, coincide, is_in_view};
pub use rings::Bowl;

/// A point of the plane that two swept parameters span.
pub type Pair = [f64; 2];
