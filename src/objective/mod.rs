//! J, whatever it is made of. Callers ask a cost for what they need, never for its kind.

mod function;
mod linear;
mod profile;
mod sampled;
mod slice;

use std::fmt::Debug;
use std::sync::Arc;

pub use function::Function;
pub use linear::Linear;
pub use profile::Profile;
pub use sampled::Sampled;
pub use slice::{Kernel, Line, Sample, Slice};

use crate::error::Result;
use crate::loss::{Scoring, Solution};
use crate::request::{Loss, Penalty};

pub type Cost = Arc<dyn Objective>;

/// A cost as a function of its whole θ.
pub trait Objective: Debug + Send + Sync {
    /// What evaluates J over the `moving` parameters, the others held as in `theta`.
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel>;

    /// The best θ that keeps the values in `fixed`. `None` where only a search of the view can tell.
    fn solve(&self, _fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        Ok(None)
    }

    /// Whether a minimum that meets its optimality conditions is global.
    fn is_convex(&self) -> bool {
        false
    }

    /// Whether J is defined and continuous for every θ, so that it has no gaps, poles or jumps.
    fn is_continuous(&self) -> bool {
        false
    }

    /// The number of rows that batches are drawn from.
    fn rows(&self) -> Option<usize> {
        None
    }

    fn predictor(&self) -> Option<&dyn Predictor> {
        None
    }

    /// For a cost that is known only from samples, the rising values of a parameter that they lie at.
    fn sample_positions(&self, _parameter: usize) -> Option<&[f64]> {
        None
    }
}

/// A cost that scores a hypothesis h against data.
pub trait Predictor {
    fn scoring(&self) -> &Scoring;

    /// h at one row of features, before any sigmoid.
    fn predict(&self, theta: &[f64], features: &[f64]) -> f64;

    /// The same hypothesis and data under another loss and penalty.
    fn rescored(&self, loss: Loss, penalty: Penalty) -> Cost;
}

impl dyn Objective {
    /// The cost as a function of the `moving` parameters, the others held as in `theta`.
    pub fn slice(self: &Arc<Self>, theta: &[f64], moving: &[usize]) -> Slice {
        Slice::new(Arc::clone(self), theta, moving)
    }

    /// J at a whole θ, as it is reported.
    pub fn sample(self: &Arc<Self>, theta: &[f64]) -> Sample {
        self.slice(theta, &[]).sample(&[])
    }

    pub fn is_sampled(&self) -> bool {
        self.sample_positions(0).is_some()
    }

    /// The data, loss and penalty of a cost that predicts.
    pub fn scoring(&self) -> Option<&Scoring> {
        self.predictor().map(Predictor::scoring)
    }
}
