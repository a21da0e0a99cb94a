//! What a figure shows and says.

pub mod report;
pub mod wording;
