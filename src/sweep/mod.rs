//! J over a grid, and what can be found from it: contours, dips and flat stretches.

mod dips;
mod flat;
mod grid;
mod march;
mod rings;

pub use dips::{Dips, coincide};
pub use flat::flat_stretch;
pub use grid::{Grid, Linspace};
pub use march::{march, undefined_region};
pub use rings::Bowl;

/// A point of the plane that two swept parameters span.
pub type Pair = [f64; 2];
