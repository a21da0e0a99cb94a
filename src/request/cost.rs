//! Which cost to compute from the data.

use std::str::FromStr;

use super::limits;
use super::loss::{Loss, Penalty};
use super::value::{choice, named, number, within};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

choice! {
    /// How the features are rescaled before anything else.
    #[derive(Default)]
    Scale {
        #[default]
        None = "none",
        Center = "center",
        Standard = "standard",
    }
}

/// The costs to compare. At most one list may have several entries; an empty one takes its default.
#[derive(Clone, Debug, Default)]
pub struct CostOptions {
    /// The losses.
    pub losses: Vec<Loss>,
    /// The penalties.
    pub penalties: Vec<Penalty>,
    /// The scalings.
    pub scales: Vec<Scale>,
    /// The degrees of a polynomial in the features.
    pub degrees: Vec<usize>,
    /// A hypothesis such as `a*exp(-k*x)`, in place of the linear one.
    pub model: Option<String>,
    /// Where the fit of `model` starts looking.
    pub guesses: Vec<Guess>,
    /// J itself, such as `mean((a*x - y)^2)`, in place of a loss and a hypothesis.
    pub function: Option<String>,
    /// Draw the penalty as a region that touches a contour of the unpenalised cost.
    pub constraint: bool,
    /// Seek the highest point of a function or grid, in place of the lowest.
    pub maximize: bool,
}

/// A first value for one of a model's parameters. Written `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub(crate) name: String,
    pub(crate) value: f64,
}

impl Guess {
    /// The fit starts with `name` at `value`.
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        Self {
            name: name.into(),
            value,
        }
    }
}

impl FromStr for Guess {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (Some(name), value) = named(text) else {
            refuse!("write it as NAME=VALUE, such as k=0.5")
        };
        Ok(Self::new(name, number(value)?))
    }
}

/// One cost of those that a figure compares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub loss: Loss,
    pub penalty: Penalty,
    pub scale: Scale,
    pub degree: Option<usize>,
}

/// A list's entry for one variant; a list of one serves them all.
fn entry<T: Copy>(list: &[T], variant: usize) -> Option<T> {
    list.get(variant).or(list.first()).copied()
}

impl CostOptions {
    pub(crate) fn variants(&self) -> Vec<Variant> {
        let count = self
            .lists()
            .map(|(_, length)| length)
            .into_iter()
            .fold(1, usize::max);
        (0..count)
            .map(|index| Variant {
                loss: entry(&self.losses, index).unwrap_or_default(),
                penalty: entry(&self.penalties, index).unwrap_or_default(),
                scale: entry(&self.scales, index).unwrap_or_default(),
                degree: entry(&self.degrees, index),
            })
            .collect()
    }

    /// The length of each list, beside its option.
    pub(super) fn lists(&self) -> [(Field, usize); 4] {
        let penalty = self.penalties.first().map_or(Field::Ridge, penalty_field);
        [
            (Field::Loss, self.losses.len()),
            (penalty, self.penalties.len()),
            (Field::Scale, self.scales.len()),
            (Field::Degree, self.degrees.len()),
        ]
    }

    pub(super) fn validate(&self) -> Result<()> {
        let mut several = self.lists().into_iter().filter(|(_, length)| *length > 1);
        if let Some((field, length)) = several.next()
            && length > limits::COSTS
        {
            refuse!(field, "{field} may list at most {} costs", limits::COSTS);
        }
        if let Some((field, _)) = several.next() {
            refuse!(
                field,
                "only one of --loss, --scale, --degree and the penalties (--ridge, --lasso) may list several values"
            );
        }
        if self.constraint
            && self
                .penalties
                .iter()
                .all(|penalty| *penalty == Penalty::None)
        {
            refuse!(
                Field::Constraint,
                "--constraint draws a penalty: add --ridge or --lasso"
            );
        }
        if self.model.is_some() && !self.degrees.is_empty() {
            refuse!(
                Field::Degree,
                "--degree and --model each give the hypothesis: drop one"
            );
        }
        if self.model.is_none() && !self.guesses.is_empty() {
            refuse!(
                Field::Guess,
                "--guess starts the fit of a typed model: add --model"
            );
        }
        if self.guesses.iter().any(|guess| !guess.value.is_finite()) {
            refuse!(Field::Guess, "--guess needs finite values");
        }
        for &degree in &self.degrees {
            within(Field::Degree, degree, 1..=limits::DEGREE)?;
        }
        for loss in &self.losses {
            if let Some((symbol, value)) = loss.parameter()
                && !(limits::MAGNITUDE.recip()..=limits::MAGNITUDE).contains(&value)
            {
                refuse!(Field::Loss, "--loss {loss}: {symbol} must be above 0");
            }
        }
        for penalty in &self.penalties {
            if let Some((_, strength)) = penalty.described()
                && !(0.0..=limits::MAGNITUDE).contains(&strength)
            {
                let field = penalty_field(penalty);
                refuse!(field, "{field} {strength}: λ must be 0 or more");
            }
        }
        Ok(())
    }
}

fn penalty_field(penalty: &Penalty) -> Field {
    match penalty {
        Penalty::Lasso(_) => Field::Lasso,
        Penalty::Ridge(_) | Penalty::None => Field::Ridge,
    }
}
