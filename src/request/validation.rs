//! Held-out rows, and the degree or λ as an axis.

use std::path::PathBuf;
use std::str::FromStr;

use super::value::{Interval, count, within};
use super::{Panel, Penalty, Request, limits};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

/// The values of λ that are fitted, unless `--steps` says otherwise.
const USUAL_STEPS: usize = 61;

/// Rows that are scored, and never fitted. Written as a share such as `0.3`, or a file's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Holdout {
    /// This share of the data, drawn at random with the descents' seed.
    Share(f64),
    /// A second table, whose columns are matched by name.
    File(PathBuf),
}

impl FromStr for Holdout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.ends_with('%') {
            refuse!("write the share as a number between 0 and 1, such as 0.3");
        }
        let share = text.trim().parse().map(Self::Share);
        Ok(share.unwrap_or_else(|_| Self::File(text.into())))
    }
}

/// A setting that makes the model more or less flexible, with the range in which it is the curve's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Complexity {
    /// Every degree from the first to the second.
    Degree(usize, usize),
    /// Ridge's λ, in equal ratios.
    Ridge(Interval),
    /// The lasso's λ, in equal ratios.
    Lasso(Interval),
}

impl Complexity {
    /// Reads degrees written `FROM:TO`.
    pub fn degrees(text: &str) -> Result<Self> {
        let Some((from, to)) = text.split_once(':') else {
            refuse!("write it as FROM:TO, such as 0:9")
        };
        Ok(Self::Degree(count(from)?, count(to)?))
    }

    pub(crate) fn field(self) -> Field {
        match self {
            Self::Degree(..) => Field::Degree,
            Self::Ridge(_) => Field::Ridge,
            Self::Lasso(_) => Field::Lasso,
        }
    }

    pub(crate) fn is_degree(self) -> bool {
        matches!(self, Self::Degree(..))
    }

    /// Its name in the report and the CSV.
    pub(crate) fn key(self) -> &'static str {
        if self.is_degree() { "degree" } else { "lambda" }
    }

    /// The penalty at a value of λ. `None` for a degree.
    pub(crate) fn penalty(self, value: f64) -> Option<Penalty> {
        match self {
            Self::Degree(..) => None,
            Self::Ridge(_) => Some(Penalty::Ridge(value)),
            Self::Lasso(_) => Some(Penalty::Lasso(value)),
        }
    }

    /// The values that are fitted, rising.
    pub(crate) fn values(self, steps: Option<usize>) -> Vec<f64> {
        let range = match self {
            Self::Degree(from, to) => return (from..=to).map(|degree| degree as f64).collect(),
            Self::Ridge(range) | Self::Lasso(range) => range,
        };
        let steps = steps.unwrap_or(USUAL_STEPS);
        let range = range.logarithmic().unwrap_or(range);
        (0..steps).map(|index| range.nth_of(index, steps)).collect()
    }

    fn validate(self) -> Result<()> {
        let field = self.field();
        match self {
            Self::Degree(from, to) if from >= to => {
                refuse!(field, "--degree: FROM must be below TO, as in 0:9")
            }
            Self::Degree(_, to) => within(field, to, 0..=limits::DEGREE),
            Self::Ridge(range) | Self::Lasso(range) if range.logarithmic().is_err() => refuse!(
                field,
                "{field} FROM:TO is a logarithmic axis, and must start above 0, as in 0.01:100"
            ),
            Self::Ridge(_) | Self::Lasso(_) => Ok(()),
        }
    }
}

impl Request {
    /// The degree or λ that is the curve's axis, if one is.
    pub(crate) fn complexity(&self) -> Option<Complexity> {
        self.cost.complexities.first().copied()
    }

    /// The same request for one fit, at the end of the axis that has every parameter.
    pub(crate) fn at_end_of(&self, complexity: Complexity) -> Self {
        let mut request = self.clone();
        request.cost.complexities.clear();
        match complexity {
            Complexity::Degree(_, to) => request.cost.degrees = vec![to],
            Complexity::Ridge(range) | Complexity::Lasso(range) => {
                request.cost.penalties = Vec::from_iter(complexity.penalty(range.to()));
            }
        }
        request
    }

    pub(super) fn has_held_out_history(&self) -> bool {
        self.cost.holdout.is_some() && self.look.shows(Panel::History)
    }

    pub(super) fn validate_holdout(&self) -> Result<()> {
        if let Some(Holdout::Share(share)) = self.cost.holdout
            && !(share > 0.0 && share < 1.0)
        {
            refuse!(
                Field::Holdout,
                "--holdout takes a share between 0 and 1, such as 0.3, or a file"
            );
        }
        if self.look.relative && self.has_held_out_history() {
            refuse!(
                Field::Relative,
                "--relative measures from one minimum, and a history with --holdout has two: drop one"
            );
        }
        Ok(())
    }

    pub(super) fn validate_complexity(&self) -> Result<()> {
        let Some(complexity) = self.complexity() else {
            if self.look.shows(Panel::Coefficients) {
                refuse!(
                    Field::Show,
                    "--show coefficients needs a range of --lasso, --ridge or --degree, as in --lasso 1:1000"
                );
            }
            return Ok(());
        };
        let axis = complexity.field();
        if let Some(other) = self.cost.complexities.get(1) {
            refuse!(
                other.field(),
                "{axis} and {} each give a range, and the curve has one axis: give one of them a single value",
                other.field()
            );
        }
        complexity.validate()?;
        if !self.fits() {
            // It is refused for what it is, with the other options of a fit.
            return Ok(());
        }
        if let Some(field) = self.foreign_to_complexity().first() {
            refuse!(
                *field,
                "{axis} FROM:TO draws one best fit at each value, and does not go with this {field}: drop one"
            );
        }
        if !complexity.is_degree() && self.cost.degrees == [0] {
            refuse!(
                Field::Degree,
                "{axis} FROM:TO shrinks the slopes, and --degree 0 has none: drop one"
            );
        }
        if let Some(steps) = self.sweep.steps
            && (steps.up.is_some() || steps.across > limits::FITS)
        {
            refuse!(
                Field::Steps,
                "--steps with {axis} FROM:TO takes one count, of at most {} fits",
                limits::FITS
            );
        }
        self.at_end_of(complexity).cost.validate()
    }

    /// The options that were given, and have no meaning along an axis of the degree or λ.
    pub(super) fn foreign_to_complexity(&self) -> Vec<Field> {
        let Some(complexity) = self.complexity() else {
            return Vec::new();
        };
        let (cost, sweep, look) = (&self.cost, &self.sweep, &self.look);
        let is_drawn =
            |panel: &Panel| matches!(panel, Panel::Curve | Panel::Coefficients | Panel::Fit);
        let mut given = vec![
            (Field::Constraint, cost.constraint),
            (Field::Profile, cost.profile),
            (Field::Confidence, !cost.confidence.is_empty()),
            (Field::Range, !sweep.ranges.is_empty()),
            (Field::Sweep, !sweep.parameters.is_empty()),
            (Field::Mark, sweep.marks.iter().any(|it| !it.0.is_empty())),
            (Field::Descend, !self.descent.rates.is_empty()),
            (Field::Optimizer, !self.descent.optimizers.is_empty()),
            (Field::Path, !self.descent.recorded.is_empty()),
            (Field::Show, !look.panels.iter().all(is_drawn)),
            (Field::Note, !look.notes.is_empty()),
            (Field::Tangents, look.tangents),
            (Field::Curvature, look.curvature),
            (Field::Relative, look.relative),
            (Field::Split, look.split),
        ];
        for (field, length) in self.lists() {
            let is_the_axis = match field {
                Field::Degree => complexity.is_degree(),
                Field::Ridge | Field::Lasso => !complexity.is_degree(),
                _ => false,
            };
            given.push((field, length > usize::from(!is_the_axis)));
        }
        let given = given.into_iter().filter(|(_, is_given)| *is_given);
        given.map(|(field, _)| field).collect()
    }
}
