//! The relative errors that rounding causes, by how much arithmetic lies behind a number.

/// A few operations, each of which errs by up to half a unit in the last place.
pub const ARITHMETIC_ERROR: f64 = 4.0 * f64::EPSILON;
/// A sum over the rows. Pairwise sums lose about one unit for each doubling of their length.
pub const SUMMATION_ERROR: f64 = 64.0 * f64::EPSILON;
/// The result of a factorisation or a solver, which leaves about 13 of the 16 digits sound.
pub const SOLVER_ERROR: f64 = 1e-13;
/// A place along an axis: far above rounding, and far below anything that can be seen.
pub const POSITION_ERROR: f64 = 1e-9;
