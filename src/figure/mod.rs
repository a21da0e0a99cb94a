//! What a figure shows and says.

pub mod latex;
pub mod markup;
pub mod report;
pub mod spec;
pub mod wording;
