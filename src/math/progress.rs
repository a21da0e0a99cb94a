//! How far a long job has got, for another thread to watch.

use std::sync::Mutex;

/// A step of the work that can take long enough to watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the table.
    Reading,
    /// Solving for the minimum.
    Solving,
    /// Evaluating the grid.
    Sweeping,
    /// Running a descent.
    Descending,
    /// Drawing frames.
    Drawing,
}

/// A counter that the work advances and anyone may read.
#[derive(Debug, Default)]
pub struct Progress(Mutex<Option<Count>>);

#[derive(Clone, Copy, Debug)]
struct Count {
    stage: Stage,
    done: usize,
    total: usize,
}

impl Progress {
    /// The current stage and the share of it that is done, from 0 to 1.
    pub fn current(&self) -> Option<(Stage, f64)> {
        let Count { stage, done, total } = (*self.0.lock().ok()?)?;
        Some((stage, (done as f64 / total.max(1) as f64).min(1.0)))
    }

    pub(crate) fn begin(&self, stage: Stage, total: usize) {
        if let Ok(mut state) = self.0.lock() {
            *state = Some(Count {
                stage,
                done: 0,
                total,
            });
        }
    }

    pub(crate) fn advance(&self, amount: usize) {
        if let Ok(Some(count)) = self.0.lock().as_deref_mut() {
            count.done += amount;
        }
    }
}
