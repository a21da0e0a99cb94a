//! Which parameters vary, over what, and where the cost is sampled.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::limits;
use super::value::{Interval, between, bounded, count, named, numbers};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

/// The grid and the points on it.
#[derive(Clone, Debug, Default)]
pub struct SweepOptions {
    /// Ranges, horizontal axis first.
    pub ranges: Vec<Range>,
    /// Parameters to sweep; those without a range are framed automatically.
    pub parameters: Vec<String>,
    /// Grid points per axis.
    pub steps: Option<Steps>,
    /// Parameters to hold.
    pub fixed: Vec<Fix>,
    /// Sampled points. Empty leaves the lesson's own.
    pub marks: Vec<Mark>,
    /// The grid is wanted as CSV, so there is a sweep even if no panel shows one.
    pub exports_grid: bool,
}

impl SweepOptions {
    pub(super) fn validate(&self) -> Result<()> {
        if self.ranges.len() > 2 {
            refuse!(
                Field::Range,
                "--range can be given once for a curve or twice for a map; hold other parameters with --fix"
            );
        } else if self.parameters.len() > 2 {
            refuse!(
                Field::Sweep,
                "--sweep takes one parameter for a curve or two for a map"
            );
        }
        Ok(())
    }
}

/// An interval for a parameter. Written `[NAME=]FROM:TO`, with `:log` after it for a logarithmic axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// The parameter; `None` goes by position.
    pub name: Option<String>,
    /// Its values.
    pub interval: Interval,
}

impl Range {
    /// The values of the parameter called `name`, such as `theta1` or a column's name.
    pub fn new(name: impl Into<String>, values: RangeInclusive<f64>) -> Result<Self> {
        Ok(Self {
            name: Some(name.into()),
            ..Self::positional(values)?
        })
    }

    /// A range that goes by its place in the list: alone it is θ₁'s, and two are θ₀'s and θ₁'s.
    pub fn positional(values: RangeInclusive<f64>) -> Result<Self> {
        let interval = Interval::new(*values.start(), *values.end())?;
        Ok(Self {
            name: None,
            interval,
        })
    }
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, interval) = named(text);
        Ok(Self {
            name: name.map(str::to_owned),
            interval: match interval.trim_end().strip_suffix(":log") {
                Some(ends) => ends.parse::<Interval>()?.logarithmic()?,
                None => interval.parse()?,
            },
        })
    }
}

/// Grid points per axis, both ends included. Written `N` or `NxM`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub(crate) across: usize,
    pub(crate) up: Option<usize>,
}

impl Steps {
    /// `across` points on each axis, or `up` on the second.
    pub fn new(across: usize, up: Option<usize>) -> Result<Self> {
        for steps in [across, up.unwrap_or(across)] {
            between("the points on an axis", steps, 2..=limits::STEPS)?;
        }
        Ok(Self { across, up })
    }
}

impl FromStr for Steps {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once(['x', 'X', '×']) {
            Some((across, up)) => Self::new(count(across)?, Some(count(up)?)),
            None => Self::new(count(text)?, None),
        }
    }
}

/// A parameter to hold. Written `NAME=VALUE`, `NAME=best`, or `NAME=V,V,…` for one cost at each value.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub(crate) name: String,
    /// None at all stands for its best-fit value.
    pub(crate) values: Vec<f64>,
}

impl Fix {
    /// Holds the parameter called `name` at `value`.
    pub fn at(name: impl Into<String>, value: f64) -> Result<Self> {
        Self::at_each(name, [value])
    }

    /// Compares the costs with the parameter called `name` at each of `values`.
    pub fn at_each(name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Result<Self> {
        let Values(values) = Values::new(values)?;
        if values.is_empty() {
            refuse!("give at least one value");
        }
        Ok(Self {
            name: name.into(),
            values,
        })
    }

    /// Holds the parameter called `name` at its best fit.
    pub fn best(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            values: Vec::new(),
        }
    }
}

impl FromStr for Fix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (Some(name), value) = named(text) else {
            refuse!("write it as NAME=VALUE or NAME=best")
        };
        if value.trim() == "best" {
            Ok(Self::best(name))
        } else {
            Self::at_each(name, numbers(value)?)
        }
    }
}

/// Finite numbers, one per parameter. Written `V[,V…]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub(crate) Vec<f64>);

impl Values {
    /// Checks that each is within [`limits::MAGNITUDE`].
    pub fn new(values: impl IntoIterator<Item = f64>) -> Result<Self> {
        values
            .into_iter()
            .map(bounded)
            .collect::<Result<_>>()
            .map(Self)
    }
}

impl FromStr for Values {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        numbers(text).map(Self)
    }
}

/// Sampled points: one on a map, or any number on a curve. Written `V[,V…]` or `none`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark(pub(crate) Vec<f64>);

impl Mark {
    /// One value for each swept parameter.
    pub fn at(point: impl IntoIterator<Item = f64>) -> Result<Self> {
        Values::new(point).map(|values| Self(values.0))
    }

    /// No point, in place of the lesson's own.
    pub fn none() -> Self {
        Self(Vec::new())
    }
}

impl FromStr for Mark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "none" {
            Ok(Self::none())
        } else {
            numbers(text).map(Self)
        }
    }
}

/// A θ to evaluate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Theta {
    /// In order, θ₀ first. Written `100,200`.
    Listed(Values),
    /// By name. Written `w=200,b=100`.
    Named(Vec<Fix>),
}

impl FromStr for Theta {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('=') {
            return text.parse().map(Self::Listed);
        }
        let fixes = text.split(',').map(str::parse);
        fixes.collect::<Result<_>>().map(Self::Named)
    }
}
