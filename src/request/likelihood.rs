//! The rules for the options that give a cost a statistical meaning.

use super::error::{Result, refuse};
use super::field::Field;
use super::{Penalty, Request, Sigma, limits};

impl Request {
    pub(super) fn validate_likelihood(&self) -> Result<()> {
        let is_given_twice =
            self.cost.function.is_some() || self.source.is_function() || self.is_sampled();
        if self.cost.log_likelihood.is_some() && is_given_twice {
            refuse!(
                Field::LogLikelihood,
                "--log-likelihood gives the whole function, as --function and --grid do: drop one"
            );
        }
        if let Some(Sigma::Constant(value)) = self.table.sigma
            && !limits::is_sigma(value)
        {
            refuse!(Field::Sigma, "--sigma must be above 0, or name a column");
        }
        if self.table.sigma.is_some()
            && let Some(conflict) = self.conflict_with_sigma()
        {
            refuse!(
                Field::Sigma,
                "--sigma does not work with {conflict}: drop one"
            );
        }
        Ok(())
    }

    /// Those of a manifest's defaults that this figure passes over.
    pub(super) fn inapplicable_statistics(&self) -> Vec<Field> {
        let options = [(Field::Sigma, self.conflict_with_sigma().is_some())];
        let conflicting = options.into_iter().filter(|(_, conflicts)| *conflicts);
        conflicting.map(|(field, _)| field).collect()
    }

    fn conflict_with_sigma(&self) -> Option<&'static str> {
        if self.cost.losses.iter().any(|loss| loss.classifies()) {
            Some("a --loss for classes, which have no error bars")
        } else if self.is_penalised() {
            Some("--ridge or --lasso")
        } else {
            None
        }
    }

    fn is_penalised(&self) -> bool {
        self.variants()
            .iter()
            .any(|variant| variant.penalty != Penalty::None)
    }
}
