//! J, whatever it is made of. Callers ask a cost for what they need.

mod active_set;
mod closure;
mod domain;
mod function;
mod linear;
pub mod loss;
mod model;
mod multistart;
pub mod newton;
mod profile;
mod sampled;
mod scored;
mod scoring;
mod slice;
mod typed;

use std::fmt::Debug;
use std::sync::Arc;

pub use domain::Domain;
pub use function::{Function, FunctionName};
pub use linear::Linear;
pub use model::Model;
pub use multistart::Hint;
pub use profile::Search;
pub use sampled::Sampled;
pub use scoring::Scoring;
pub use slice::{Kernel, Line, Sample, Slice};

use crate::cost::loss::Solution;
use crate::math::formula::{Equation, Input, Program};
use crate::request::error::Result;
use crate::request::{Loss, Penalty};

pub type Cost = Arc<dyn Objective>;

/// A cost as a function of its whole θ.
pub trait Objective: Debug + Send + Sync {
    /// What evaluates J over the `moving` parameters, the others held as in `theta`.
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel>;

    /// The best θ in the domain that keeps the values in `fixed`. `None` where only a search of a view can tell.
    fn solve(&self, _fixed: &[Option<f64>]) -> Result<Option<Solution>> {
        Ok(None)
    }

    /// The bounds on the whole θ.
    fn domain(&self) -> Domain {
        Domain::default()
    }

    /// What a typed function is called.
    fn name(&self) -> Option<&FunctionName> {
        None
    }

    /// The user's own name for a function or grid.
    fn given_name(&self) -> Option<&str> {
        self.name()?.given.as_deref()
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

    /// J as a formula over the whole θ, if it has one.
    fn equation(&self) -> Option<Equation> {
        self.predictor().map(scored::equation)
    }

    /// For a cost that is known only from samples, the rising values of a parameter that they lie at.
    fn sample_positions(&self, _parameter: usize) -> Option<&[f64]> {
        None
    }
}

/// A cost that scores a hypothesis h against data. The provided methods describe the linear model.
pub trait Predictor {
    fn scoring(&self) -> &Scoring;

    /// h at one row of inputs, before any sigmoid.
    fn predict(&self, theta: &[f64], inputs: &[f64]) -> f64;

    /// The same hypothesis on other data, or under another loss or penalty.
    fn scored(&self, scoring: Scoring) -> Cost;

    /// The same hypothesis and data under another loss and penalty.
    fn rescored(&self, loss: Loss, penalty: Penalty) -> Cost {
        self.scored(Scoring {
            loss,
            penalty,
            ..self.scoring().clone()
        })
    }

    /// The length of θ.
    fn parameters(&self) -> usize {
        self.scoring().data.features.len() + 1
    }

    /// h before any sigmoid. Its columns are the data's `features`.
    fn hypothesis(&self) -> Program {
        Program::linear(self.scoring().data.features.len())
    }

    /// The parameter that is only added to h, and so bears no penalty.
    fn intercept(&self) -> Option<usize> {
        Some(0)
    }

    /// Whether h is the user's formula, and not the linear model.
    fn is_typed(&self) -> bool {
        false
    }

    /// A typed h as LaTeX, given that of each parameter and feature, or of its value.
    fn latex(&self, _symbol: &dyn Fn(Input) -> String) -> Option<String> {
        None
    }
}

impl dyn Objective {
    /// The cost as a function of the `moving` parameters, the others held as in `theta`.
    pub fn slice(self: &Arc<Self>, theta: &[f64], moving: &[usize]) -> Slice {
        self.profile(theta, moving, &[], Search::Local)
    }

    /// As `slice`, with the `refitted` parameters at their best for each point.
    pub fn profile(
        self: &Arc<Self>,
        theta: &[f64],
        moving: &[usize],
        refitted: &[usize],
        search: Search,
    ) -> Slice {
        Slice::new(Arc::clone(self), theta, moving, refitted, search)
    }

    /// J at a whole θ, as it is reported.
    pub fn sample(self: &Arc<Self>, theta: &[f64]) -> Sample {
        self.slice(theta, &[]).sample(&[])
    }

    /// J on the held-out rows, which never has the penalty.
    pub fn held_out(&self) -> Option<Cost> {
        let predictor = self.predictor()?;
        let scoring = predictor.scoring();
        Some(predictor.scored(Scoring {
            data: scoring.data.held_out.clone()?,
            penalty: Penalty::None,
            ..scoring.clone()
        }))
    }

    pub fn is_sampled(&self) -> bool {
        self.sample_positions(0).is_some()
    }

    /// The data, loss and penalty of a cost that predicts.
    pub fn scoring(&self) -> Option<&Scoring> {
        self.predictor().map(Predictor::scoring)
    }
}
