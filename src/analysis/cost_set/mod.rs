//! The costs that a request speaks of, built from its data, function or grid.

mod data;
mod fitted;
mod function;
mod sampled;

pub use data::DataSummary;

use super::parameters::Parameters;
use crate::cost::Cost;
use crate::math::progress::Progress;
use crate::request::error::Result;
use crate::request::{Request, Source};

pub struct CostSet {
    pub data: Option<DataSummary>,
    pub parameters: Parameters,
    pub costs: Vec<SizedCost>,
}

#[derive(Clone)]
pub struct SizedCost {
    pub cost: Cost,
    /// How many of the subject's parameters it has. A polynomial of lower degree has fewer.
    pub size: usize,
}

impl CostSet {
    pub fn new(request: &Request, progress: &Progress) -> Result<Self> {
        if let Source::Grid(path) = &request.source {
            sampled::grids(path, request, progress)
        } else if let Source::Closure(closure) = &request.source {
            function::closure(closure, request).map(|closure| closure.repeated(request))
        } else if !request.functions().is_empty() {
            function::typed(request, progress)
        } else if let Some(text) = &request.cost.model {
            fitted::typed(text, request, progress)
        } else {
            fitted::linear(request, progress)
        }
    }

    /// One cost, whose parameters have names of their own.
    fn named(names: Vec<String>, cost: Cost, data: Option<DataSummary>) -> Self {
        Self {
            data,
            costs: vec![SizedCost {
                cost,
                size: names.len(),
            }],
            parameters: Parameters::Variables(names),
        }
    }

    /// Its one cost, once for each value that `--fix` lists.
    fn repeated(mut self, request: &Request) -> Self {
        self.costs = vec![self.costs[0].clone(); request.variants().len()];
        self
    }

    /// The number of parameters that every cost has.
    pub fn shared_parameters(&self) -> usize {
        self.costs.iter().map(|cost| cost.size).min().unwrap_or(0)
    }

    /// The parameter that a penalty spares.
    pub fn unpenalised(&self) -> Option<usize> {
        self.first_cost().predictor()?.intercept()
    }

    pub fn first_cost(&self) -> &Cost {
        &self.costs[0].cost
    }
}
