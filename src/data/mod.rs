//! From bytes or cells to the columns that a cost is computed from.

pub mod dataset;
pub mod lattice;
pub mod monomials;
pub mod table;
