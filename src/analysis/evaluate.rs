//! The whole θ that each `--at` stands for.

use super::parameters::Parameters;
use super::plan::{Plan, Role, roles};
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::number::counted;
use crate::request::Theta;

/// Parameters that `at` leaves out are as in `best`, except that a lone slope goes through the origin.
pub fn whole_theta(
    at: &Theta,
    best: &[f64],
    plan: &Plan,
    parameters: &Parameters,
) -> Result<Vec<f64>> {
    let mut given = vec![Role::Free; best.len()];
    match at {
        Theta::Named(fixes) => given = roles(fixes, parameters, "--at")?,
        Theta::Listed(values) => {
            let indices = match values.0.len() {
                count if count == best.len() => (0..count).collect(),
                count if count == plan.moving.len() => plan.moving.clone(),
                1 if best.len() == 2 => vec![1],
                count => refuse!(
                    Field::At,
                    "--at has {}, and needs {}: θ₀, then a slope per feature",
                    counted(count, "value"),
                    best.len()
                ),
            };
            indices
                .into_iter()
                .zip(&values.0)
                .for_each(|(index, &value)| given[index] = Role::Fixed(value));
        }
    }
    if matches!(
        (&given[..], plan.roles[0]),
        ([Role::Free, Role::Fixed(_)], Role::Free)
    ) {
        given[0] = Role::Fixed(0.0);
    }
    Ok(given
        .iter()
        .zip(best)
        .map(|(role, &best)| {
            if let Role::Fixed(value) = role {
                *value
            } else {
                best
            }
        })
        .collect())
}
