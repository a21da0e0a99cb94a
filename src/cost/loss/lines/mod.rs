//! Σ term at each point of an even line, which is what a sweep is made of.

mod binned;
mod deposit;
mod grouped;
mod line;
mod piecewise;
mod sigmoid;

pub use line::RowLine;
pub use piecewise::PiecewiseLoss;
pub use sigmoid::{SigmoidTerm, quick_sigmoid, total as sigmoid_total};

/// Absolute error and Huber's loss, in time that grows with rows + points.
pub fn sum_absolute_or_huber(loss: PiecewiseLoss, line: &RowLine, totals: &mut [f64]) {
    if line.is_intercept && grouped::is_faster_than_piecewise(line.rows.len(), totals.len()) {
        grouped::sum(loss.delta(), line, totals);
    } else {
        piecewise::sum(loss, line, totals);
    }
}

/// The losses that are made of a sigmoid.
pub fn sum_sigmoid_loss<T: SigmoidTerm>(line: &RowLine, totals: &mut [f64]) {
    if line.is_intercept && binned::is_faster_than_row_sum(line.rows.len(), totals.len()) {
        binned::sum::<T>(line, totals);
    } else {
        sigmoid::sum::<T>(line, totals);
    }
}
