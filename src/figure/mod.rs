//! What a figure shows and says.

mod description;
pub mod latex;
pub mod markup;
pub mod report;
pub mod resolve;
pub mod spec;
pub mod wording;
