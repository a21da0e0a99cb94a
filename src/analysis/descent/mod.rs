//! Paths that an optimizer takes over a slice of the cost.

mod batches;
mod descent_problem;
mod divergence;
mod held_out;
mod path;
mod planned_runs;
mod rate;
mod run_settings;
mod schedule;
mod settings;
mod walker;

pub use descent_problem::{DescentProblem, default_start, highest_corner, shared_start};
pub use held_out::HeldOutRun;
pub use path::{Descent, Ending, Method, Step};
pub use planned_runs::{check_work, planned_runs};
pub use rate::{automatic_rate, largest_stable_rate};
pub use run_settings::{LearningRate, RunSettings};
pub use settings::{Setting, settings, shared_settings};
