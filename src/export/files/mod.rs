//! Outputs that are written whole or not at all, and never over an input or each other.

mod claims;
mod names;
mod staging;

pub use claims::{Claims, Clash, check_outputs};
pub use names::resolved;
pub use staging::{Staging, abandon_and};
