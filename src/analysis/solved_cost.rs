//! A cost that is solved and sliced, before its frame is known.

use std::collections::HashSet;
use std::sync::Arc;

use super::plan::Plan;
use crate::analysis::descent::Descent;
use crate::cost::loss::{Solution, fixed_or_zero};
use crate::cost::{Cost, Linear, Objective, Scoring, Slice};
use crate::data::dataset::Dataset;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Loss, Penalty, Scale};

pub(super) struct SolvedCost {
    pub cost: Cost,
    /// The θ that the slice passes through.
    pub anchor: Solution,
    pub slice: Slice,
    pub descents: Vec<Descent>,
}

impl SolvedCost {
    /// `size` is the number of this cost's parameters.
    pub fn new(cost: Cost, size: usize, plan: &Plan) -> Result<Self> {
        let fixed = &plan.fixed()[..size];
        let anchor = cost.solve(fixed)?.unwrap_or_else(|| Solution {
            theta: fixed_or_zero(fixed),
            attained: false,
            unique: true,
        });
        if !(anchor.unique && anchor.attained) {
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

/// Refuses a polynomial whose powers are dependent only because rounding has merged them.
fn refuse_lost_powers(cost: &Cost) -> Result<()> {
    let Some(scoring) = cost.scoring() else {
        return Ok(());
    };
    let data = &scoring.data;
    let Some(degree) = data.degree else {
        return Ok(());
    };
    let weights = scoring.penalty_weights();
    if weights.ridge > 0.0 || weights.lasso > 0.0 || has_independent_features(Arc::clone(data))? {
        return Ok(());
    }
    let is_truly_independent = if let [input] = &data.inputs[..] {
        let distinct: HashSet<u64> = input.iter().map(|value| value.to_bits()).collect();
        distinct.len() > degree
    } else {
        let raw = Arc::new(Dataset::from_columns(
            data.inputs.clone(),
            Arc::clone(&data.target),
        ));
        let standard = raw.scaled(Scale::Standard).polynomial(degree)?;
        has_independent_features(Arc::new(standard))?
    };
    if is_truly_independent {
        refuse!(
            Field::Degree,
            "--degree {degree}: these powers of {} cannot be told apart in 16 digits: lower the degree, or subtract a middling value from each column",
            data.input_names.join(", ")
        );
    }
    Ok(())
}

fn has_independent_features(data: Arc<Dataset>) -> Result<bool> {
    let free = vec![None; data.features.len() + 1];
    let squares = Linear(Scoring {
        data,
        loss: Loss::default(),
        penalty: Penalty::None,
    });
    Ok(squares.solve(&free)?.is_some_and(|fit| fit.unique))
}
