//! A cost that is solved and sliced, before its frame is known.

use std::collections::HashSet;

use super::plan::Plan;
use crate::descent::Descent;
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::loss::Solution;
use crate::objective::{Cost, Scoring, Slice};
use crate::request::Penalty;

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
        if !anchor.unique {
            refuse_lost_powers(&cost)?;
        }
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

/// Through enough distinct values, one polynomial fits best. If the solver finds several, rounding has merged its powers.
fn refuse_lost_powers(cost: &Cost) -> Result<()> {
    let Some(Scoring {
        data,
        loss,
        penalty: Penalty::None,
    }) = cost.scoring()
    else {
        return Ok(());
    };
    let (Some(degree), [input]) = (data.degree, &data.inputs[..]) else {
        return Ok(());
    };
    let distinct: HashSet<u64> = input.iter().map(|value| value.to_bits()).collect();
    if loss.is_quadratic() && distinct.len() > degree {
        let name = &data.input_names[0];
        refuse!(
            Field::Degree,
            "--degree {degree}: these powers of '{name}' cannot be told apart in 16 digits: lower the degree, or subtract a middling value from the column"
        );
    }
    Ok(())
}
