//! Numerical tools that know nothing of costs or figures.

pub mod bisection;
pub mod enclosure;
pub mod factor;
pub mod formula;
pub mod gamma;
pub mod geometry;
pub mod golden;
pub mod greek;
pub mod grid;
pub mod marching_squares;
pub mod nelder_mead;
pub mod number;
pub mod parallel;
pub mod progress;
pub mod root;
pub mod tolerance;
pub mod vector;
