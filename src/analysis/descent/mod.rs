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

pub use course::{Course, default_start, shared_start, up_the_slope};
pub use path::{Descent, Ending, Method, Step};
pub use rate::{automatic_rate, largest_stable_rate};
pub use recipe::{Pace, Recipe};
pub use recipes::recipes;
pub use settings::{Setting, settings, shared_settings};
