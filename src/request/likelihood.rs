//! The rules for the options that give a cost a statistical meaning.

use super::error::{Result, refuse};
use super::field::Field;
use super::{Loss, Penalty, Request, Sigma, Source, limits};

/// More thresholds than this could not be told apart.
const MOST_LEVELS: usize = 8;

impl Request {
    /// Whether the parameters that are neither swept nor fixed are refitted.
    pub(crate) fn is_profiled(&self) -> bool {
        self.cost.profile || !self.cost.confidence.is_empty()
    }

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
        if self.cost.profile
            && let Some(conflict) = self.conflict_with_profile()
        {
            refuse!(
                Field::Profile,
                "--profile does not work with {conflict}: drop one"
            );
        }
        self.validate_confidence()
    }

    fn validate_confidence(&self) -> Result<()> {
        let percents = &self.cost.confidence;
        if percents.is_empty() {
            return Ok(());
        } else if percents.len() > MOST_LEVELS {
            refuse!(
                Field::Confidence,
                "--confidence may list at most {MOST_LEVELS} levels"
            );
        } else if let Some(percent) = percents.iter().find(|it| !(1.0..100.0).contains(*it)) {
            refuse!(
                Field::Confidence,
                "--confidence {percent}: give a percentage from 1 to below 100, as in 68.27,95"
            );
        } else if !self.has_likelihood() {
            refuse!(
                Field::Confidence,
                "--confidence needs squared error, χ², logistic loss or a --log-likelihood, with no penalty: of any other cost a percentage would mean nothing. --relative shows heights above the minimum"
            );
        } else if let Some(conflict) = self.conflict_with_confidence() {
            refuse!(
                Field::Confidence,
                "--confidence does not work with {conflict}: drop one"
            );
        }
        Ok(())
    }

    /// Those of a manifest's defaults that this figure passes over.
    pub(super) fn inapplicable_statistics(&self) -> Vec<Field> {
        let options = [
            (Field::Sigma, self.conflict_with_sigma().is_some()),
            (Field::Profile, self.conflict_with_profile().is_some()),
            (
                Field::Levels,
                !self.cost.confidence.is_empty() && self.has_likelihood(),
            ),
            (
                Field::Confidence,
                !self.has_likelihood() || self.conflict_with_confidence().is_some(),
            ),
        ];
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

    fn conflict_with_profile(&self) -> Option<&'static str> {
        if self.cost.constraint {
            Some("--constraint, which refits the intercept alone")
        } else if self.is_sampled() || matches!(self.source, Source::Closure(_)) {
            Some("a --grid or a closure, which cannot be refitted")
        } else {
            None
        }
    }

    fn conflict_with_confidence(&self) -> Option<&'static str> {
        if self.look.levels.is_some() {
            Some("--levels, since its regions take the place of the contours")
        } else if self.sweep.fixed.iter().any(|fix| fix.values.is_empty()) {
            Some("--fix NAME=best, which would hide that parameter's own uncertainty")
        } else {
            None
        }
    }

    /// Whether it is known how far each cost rises within a confidence region.
    fn has_likelihood(&self) -> bool {
        let is_known = |loss: Loss| loss.is_quadratic() || loss == Loss::Logistic;
        self.cost.log_likelihood.is_some()
            || self.fits()
                && !self.is_penalised()
                && self.variants().iter().all(|it| is_known(it.loss))
    }

    fn is_penalised(&self) -> bool {
        self.complexity().is_some_and(|axis| !axis.is_degree())
            || self
                .variants()
                .iter()
                .any(|variant| variant.penalty != Penalty::None)
    }
}
