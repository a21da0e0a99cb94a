//! Σ term at each point of an even line, which is what a sweep is made of.

mod binned;
mod deposit;
mod grouped;
mod line;
mod piecewise;
mod sigmoid;

pub use line::RowLine;
pub use piecewise::Bend;
pub use sigmoid::{SigmoidTerm, quick_sigmoid, total as sigmoid_total};

/// Absolute error and Huber's loss, in time that grows with rows + points.
pub fn bent(bend: Bend, line: &RowLine, totals: &mut [f64]) {
    if line.is_intercept && grouped::pays(line.rows.len(), totals.len()) {
        grouped::sum(bend.delta(), line, totals);
    } else {
        piecewise::sum(bend, line, totals);
    }
}

/// The losses that are made of a sigmoid.
pub fn sigmoidal<T: SigmoidTerm>(term: &T, line: &RowLine, totals: &mut [f64]) {
    if line.is_intercept && binned::pays(line.rows.len(), totals.len()) {
        binned::sum(term, line, totals);
    } else {
        sigmoid::sum::<T>(line, totals);
    }
}
