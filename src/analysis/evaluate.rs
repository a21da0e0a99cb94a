//! The whole θ that each `--at` stands for.

use super::parameters::Parameters;
use super::plan::{Plan, Role, roles};
use super::solved_cost::SolvedCost;
use crate::math::number::counted;
use crate::request::Theta;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// Parameters that `at` leaves out are at their best fit, except that a lone slope goes through the origin.
pub(super) fn whole_theta(
    at: &Theta,
    solved_cost: &SolvedCost,
    plan: &Plan,
    parameters: &Parameters,
) -> Result<Vec<f64>> {
    let best = &solved_cost.anchor.theta;
    let has_lone_slope = parameters.intercept().is_some() && best.len() == 2;
    let mut given = vec![Role::Free; best.len()];
    match at {
        Theta::Named(fixes) => given = roles(fixes, parameters, Field::At)?,
        Theta::Listed(values) => {
            let indices = match values.0.len() {
                count if count == best.len() => (0..count).collect(),
                count if count == solved_cost.slice.moving.len() => {
                    solved_cost.slice.moving.clone()
                }
                1 if has_lone_slope => vec![1],
                count => refuse!(
                    Field::At,
                    "--at has {}, and needs {}, one for each of {}",
                    counted(count, "value"),
                    best.len(),
                    parameters.listed(best.len())
                ),
            };
            for (index, &value) in indices.into_iter().zip(&values.0) {
                given[index] = Role::Fixed(value);
            }
        }
    }
    if has_lone_slope
        && plan.roles[0] == Role::Free
        && matches!(given[..], [Role::Free, Role::Fixed(_)])
    {
        given[0] = Role::Fixed(0.0);
    }
    let values = given.iter().zip(best);
    Ok(values
        .map(|(role, &best)| role.fixed_value().unwrap_or(best))
        .collect())
}
