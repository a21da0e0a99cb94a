//! Paths that an optimizer takes over a slice of the cost.

mod batches;
mod course;
mod divergence;
mod path;
mod rate;
mod recipe;
mod recipes;
mod schedule;
mod settings;
mod walker;

pub use course::{Course, default_start};
pub use path::{Descent, Ending, Method, Step};
pub use rate::largest_stable_rate;
pub use recipe::Recipe;
pub use recipes::recipes;
pub use settings::{Setting, settings, shared_settings};
