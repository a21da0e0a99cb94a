//! Which cost to compute from the data.

use std::str::FromStr;

use super::limits;
use super::loss::{Loss, Penalty};
use super::validation::{Complexity, Holdout};
use super::value::{Interval, bounded, choice, named, number, within};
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
    /// The degree or λ as the curve's axis, in place of its list. There may be one.
    pub complexities: Vec<Complexity>,
    /// Rows that are scored and never fitted.
    pub holdout: Option<Holdout>,
    /// A hypothesis such as `a*exp(-k*x)`, in place of the linear one.
    pub model: Option<String>,
    /// Where the fit of `model` or `function` starts looking.
    pub guesses: Vec<Guess>,
    /// The intervals that its parameters stay in.
    pub bounds: Vec<Bound>,
    /// J itself, such as `mean((a*x - y)^2)`, in place of a loss and a hypothesis.
    /// A name and a colon may come first.
    pub function: Option<String>,
    /// Further functions, to compare with that one.
    pub compared_functions: Vec<String>,
    /// Grids to compare, each with its name. The request's source is the first of them.
    pub compared_grids: Vec<(String, std::path::PathBuf)>,
    /// Draw the penalty as a region that touches a contour of the unpenalised cost.
    pub constraint: bool,
    /// A function to maximise, in place of `function`, that is the logarithm of a likelihood.
    pub log_likelihood: Option<String>,
    /// Refit, at each point, the parameters that are neither swept nor fixed.
    pub profile: bool,
    /// The confidence levels, in per cent, of the intervals or regions to find. They imply `profile`.
    pub confidence: Vec<f64>,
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

/// The interval that a parameter of a typed cost stays in. Written `NAME=FROM:TO`, where either end may be left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub(crate) name: String,
    /// An open end is infinite.
    pub(crate) ends: [f64; 2],
}

impl Bound {
    /// Keeps `name` between the ends that are given, of which there must be one.
    pub fn new(name: impl Into<String>, from: Option<f64>, to: Option<f64>) -> Result<Self> {
        match (from, to) {
            (None, None) => refuse!("give at least one end, as in k=0:"),
            (Some(from), Some(to)) => _ = Interval::new(from, to)?,
            (Some(end), None) | (None, Some(end)) => _ = bounded(end)?,
        }
        Ok(Self {
            name: name.into(),
            ends: [
                from.unwrap_or(f64::NEG_INFINITY),
                to.unwrap_or(f64::INFINITY),
            ],
        })
    }
}

impl FromStr for Bound {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, ends) = named(text);
        let (Some(name), Some((from, to))) = (name, ends.split_once(':')) else {
            refuse!("write it as NAME=FROM:TO, such as p=0:1, or k=0: for one end alone")
        };
        let end = |text: &str| (!text.trim().is_empty()).then(|| number(text)).transpose();
        Self::new(name, end(from)?, end(to)?)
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
    pub(super) fn variants(&self, count: usize) -> Vec<Variant> {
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
        if self.constraint && !self.bounds.is_empty() {
            refuse!(
                Field::Bound,
                "--bound and --constraint each give the region that θ stays in: drop one"
            );
        }
        if self.guesses.iter().any(|guess| !guess.value.is_finite()) {
            refuse!(Field::Guess, "--guess needs finite values");
        }
        for &degree in &self.degrees {
            within(Field::Degree, degree, 0..=limits::DEGREE)?;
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
