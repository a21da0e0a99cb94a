//! A cost that is solved and sliced, before its frame is known.

use super::plan::Plan;
use crate::descent::Descent;
use crate::error::Result;
use crate::loss::Solution;
use crate::objective::{Cost, Slice};

pub(super) struct Draft {
    pub cost: Cost,
    /// The θ that the slice passes through.
    pub anchor: Solution,
    pub slice: Slice,
    pub descents: Vec<Descent>,
}

impl Draft {
    /// `size` is the number of this cost's parameters.
    pub fn new(cost: Cost, size: usize, plan: &Plan) -> Result<Self> {
        let fixed = &plan.fixed()[..size];
        let anchor = cost.solve(fixed)?.unwrap_or_else(|| Solution {
            theta: fixed.iter().map(|value| value.unwrap_or(0.0)).collect(),
            attained: false,
            unique: true,
        });
        let moving: Vec<usize> = plan
            .moving
            .iter()
            .copied()
            .filter(|&index| index < size)
            .collect();
        Ok(Self {
            slice: cost.slice(&anchor.theta, &moving),
            cost,
            anchor,
            descents: Vec::new(),
        })
    }

    /// The plan's fixed values, for this cost's parameters.
    pub fn fixed(&self, plan: &Plan) -> Vec<Option<f64>> {
        let mut fixed = plan.fixed();
        fixed.truncate(self.anchor.theta.len());
        fixed
    }
}
