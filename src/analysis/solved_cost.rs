//! A cost that is solved and sliced, before its frame is known.

use std::collections::HashSet;
use std::sync::Arc;

use super::parameters::Parameters;
use super::plan::Plan;
use crate::analysis::descent::Descent;
use crate::cost::loss::{Solution, fixed_or_zero};
use crate::cost::{Cost, Linear, Objective, Scoring, Search, Slice};
use crate::data::dataset::Dataset;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Loss, Penalty, Scale, Sense};

pub(super) struct SolvedCost {
    pub cost: Cost,
    /// The θ that the slice passes through.
    pub anchor: Solution,
    pub slice: Slice,
    pub descents: Vec<Descent>,
}

impl SolvedCost {
    /// `fixed` has an entry for each of this cost's parameters.
    pub fn new(cost: Cost, fixed: &[Option<f64>], plan: &Plan) -> Result<Self> {
        let size = fixed.len();
        // A function's minimum is the lowest point in its ranges, if those leave nothing open.
        let is_all_given = !(plan.swept.is_empty() || plan.frames_itself() || plan.holds_best());
        let solution = if is_all_given && cost.predictor().is_none() && plan.confidence.is_empty() {
            None
        } else {
            cost.solve(fixed)?
        };
        let anchor = solution.unwrap_or_else(|| Solution {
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
        let mut refitted = plan.refitted.clone();
        refitted.retain(|&index| index < size);
        Ok(Self {
            slice: cost.profile(&anchor.theta, &moving, &refitted, Search::Global),
            cost,
            anchor,
            descents: Vec::new(),
        })
    }

    /// The plan's fixed values, for this cost's parameters.
    pub fn fixed(&self, plan: &Plan) -> Vec<Option<f64>> {
        let pairs = plan.fixed().into_iter().zip(&self.anchor.theta);
        pairs.map(|(fixed, &own)| fixed.map(|_| own)).collect()
    }
}

/// Refuses functions that have no minimum to frame, or to hold their further variables at.
pub(super) fn refuse_unsolved(
    costs: &[SolvedCost],
    plan: &Plan,
    parameters: &Parameters,
    sense: Sense,
) -> Result<()> {
    let is_unsolved = |cost: &SolvedCost| cost.cost.predictor().is_none() && !cost.anchor.attained;
    let cause = sense.worded("--function has no minimum that could be found");
    let unranged = plan.swept.iter().filter(|axis| axis.interval.is_none());
    let ranges: Vec<String> = unranged
        .map(|axis| format!("--range {}=FROM:TO", parameters.key(axis.index)))
        .collect();
    if !ranges.is_empty() && costs.iter().all(is_unsolved) {
        refuse!(
            Field::Range,
            "{cause}, and so nothing to frame: add {}",
            ranges.join(" ")
        );
    }
    let fixed = plan.fixed();
    if costs.iter().any(is_unsolved)
        && let Some(index) =
            (0..fixed.len()).find(|it| fixed[*it].is_none() && !plan.moving.contains(it))
    {
        let name = parameters.key(index);
        refuse!(
            Field::Function,
            "{cause}, and so no best value for '{name}': add --range {name}=FROM:TO, or --fix {name}=VALUE"
        );
    }
    Ok(())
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
