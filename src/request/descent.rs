//! Which descents to run.

use std::path::PathBuf;
use std::str::FromStr;

use super::limits;
use super::sweep::Values;
use super::value::{Choice, count, number, within};
pub use crate::analysis::optimizer::Rule;
use crate::analysis::optimizer::{Needs, constant_for_each_rule};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

const USUAL_ITERATIONS: usize = 100;

/// A learning rate. Written as a number, `auto`, or a formula in t.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rate {
    /// A stable rate, chosen from the curvature.
    Auto,
    /// This rate.
    Given(f64),
    /// A formula in t, which counts the updates from 0.
    Schedule(String),
}

impl Rate {
    fn validate(&self, field: Field) -> Result<()> {
        if let Self::Given(rate) = self
            && !(rate.is_finite() && *rate > 0.0)
        {
            refuse!(field, "{field} needs rates above 0, or auto");
        }
        Ok(())
    }
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
        if text == "auto" {
            Ok(Self::Auto)
        } else if words.any(|word| word == "t") {
            Ok(Self::Schedule(text.to_owned()))
        } else {
            number(text).map(Self::Given).map_err(|why| {
                Error::usage(format!(
                    "{why}; a rate is a number, auto, or a formula in t such as 5/(t + 50)"
                ))
            })
        }
    }
}

impl Choice for Rule {
    const ALL: &'static [Self] = Self::EVERY;

    fn name(self) -> &'static str {
        self.definition().name
    }
}

/// An update rule, with any settings of its own. Written `NAME[:DECAY…][@RATE]`.
///
/// ```
/// use jplot::request::{Optimizer, Rate};
///
/// let adam = Optimizer::Adam.with_decays([0.8, 0.9]).with_rate(Rate::Given(0.1));
/// assert_eq!(adam, "adam:0.8:0.9@0.1".parse()?);
/// # Ok::<(), jplot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Optimizer {
    rule: Rule,
    decays: Vec<f64>,
    rate: Option<Rate>,
}

// Each is named as the rule that it stands for.
#[allow(non_upper_case_globals)]
impl Optimizer {
    constant_for_each_rule!();
}

impl Optimizer {
    /// The rule with its usual decays, run at each of [`DescentOptions::rates`].
    pub const fn new(rule: Rule) -> Self {
        Self {
            rule,
            decays: Vec::new(),
            rate: None,
        }
    }

    /// Replaces the rule's decays, from the first on.
    pub fn with_decays(self, decays: impl Into<Vec<f64>>) -> Self {
        Self {
            decays: decays.into(),
            ..self
        }
    }

    /// Runs at this rate alone.
    pub fn with_rate(self, rate: Rate) -> Self {
        Self {
            rate: Some(rate),
            ..self
        }
    }

    /// The update rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Its own rate, if it has one.
    pub fn rate(&self) -> Option<&Rate> {
        self.rate.as_ref()
    }

    /// Whether it ignores [`DescentOptions::rates`]: it has its own rate, or needs none.
    pub fn has_own_pace(&self) -> bool {
        self.rate.is_some() || self.rule.definition().first_rate.is_none()
    }

    /// Whether it cannot run unless [`DescentOptions::rates`] has a rate.
    fn lacks_rate(&self) -> bool {
        !self.has_own_pace() && self.rule.definition().default_rate.is_none()
    }

    /// Every decay of the rule: its own, or else `momentum` where that applies, or else the usual.
    pub(crate) fn decays(&self, momentum: Option<f64>) -> Vec<f64> {
        let mut decays = self.decays.clone();
        for decay in self.rule.definition().decays.iter().skip(decays.len()) {
            let shared = momentum.filter(|_| decay.is_momentum);
            decays.push(shared.unwrap_or(decay.default));
        }
        decays
    }

    fn takes_momentum(&self) -> bool {
        let decays = self.rule.definition().decays.iter();
        decays.skip(self.decays.len()).any(|open| open.is_momentum)
    }

    fn validate(&self) -> Result<()> {
        let definition = self.rule.definition();
        let name = definition.name;
        if self.decays.len() > definition.decays.len() {
            let mut usual = name.to_owned();
            for decay in definition.decays {
                usual += &format!(":{}", decay.default);
            }
            refuse!(
                Field::Optimizer,
                "--optimizer {name} has too many decays: write it as {usual}, and a rate after @"
            );
        }
        if let Some(decay) = self.decays.iter().find(|&&decay| !is_decay(decay)) {
            refuse!(
                Field::Optimizer,
                "--optimizer {name}: a decay must be at least 0 and below 1, not {decay}"
            );
        }
        match &self.rate {
            Some(_) if definition.first_rate.is_none() => refuse!(
                Field::Optimizer,
                "--optimizer {name} finds the length of each step itself: drop the rate after @"
            ),
            Some(rate) => rate.validate(Field::Optimizer),
            None => Ok(()),
        }
    }
}

impl FromStr for Optimizer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (settings, rate) = match text.split_once('@') {
            Some((settings, rate)) => (settings, Some(rate.parse()?)),
            None => (text, None),
        };
        let mut parts = settings.split(':');
        Ok(Self {
            rule: Rule::named(parts.next().unwrap_or_default())?,
            decays: parts.map(number).collect::<Result<_>>()?,
            rate,
        })
    }
}

fn is_decay(value: f64) -> bool {
    (0.0..1.0).contains(&value)
}

/// The rows that one update sees. Written as a count or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batch {
    /// Every row.
    All,
    /// This many, drawn without replacement until the rows run out.
    Rows(usize),
}

impl FromStr for Batch {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim() == "all" {
            Ok(Self::All)
        } else {
            count(text).map(Self::Rows)
        }
    }
}

/// One path is run for each combination of optimizer, batch size, rate and start.
#[derive(Clone, Debug, Default)]
pub struct DescentOptions {
    /// Learning rates, for the optimizers that have none of their own. If empty, Newton's is 1.
    pub rates: Vec<Rate>,
    /// Update rules. Empty is plain gradient descent.
    pub optimizers: Vec<Optimizer>,
    /// Batch sizes. Empty is every row.
    pub batches: Vec<Batch>,
    /// The first point. By default zeros for a linear model, and otherwise a point up the slope.
    pub start: Option<Values>,
    /// More points that every path is run from.
    pub further_starts: Vec<Values>,
    /// The number of updates; 100 by default.
    pub iterations: Option<usize>,
    /// The decay of momentum and Nesterov paths that have none of their own; 0.9 by default.
    pub momentum: Option<f64>,
    /// Seeds the order of the rows in batches, and the share that is held out.
    pub seed: u64,
    /// Tables that each hold a path recorded elsewhere.
    pub recorded: Vec<PathBuf>,
    /// Whether nobody asked for the descent, which a page's history needs.
    #[doc(hidden)]
    pub is_implied: bool,
}

impl DescentOptions {
    /// Whether any descent is run.
    pub fn runs(&self) -> bool {
        !self.rates.is_empty() || !self.optimizers.iter().all(Optimizer::lacks_rate)
    }

    /// Whether there is a path to draw, run or recorded.
    pub fn has_paths(&self) -> bool {
        self.runs() || !self.recorded.is_empty()
    }

    /// The options that were given and change no path.
    pub fn idle_fields(&self) -> Vec<Field> {
        let optimizers = self.optimizers();
        let mut idle = Vec::new();
        if !self.rates.is_empty() && optimizers.iter().all(Optimizer::has_own_pace) {
            idle.push(Field::Descend);
        }
        if self.momentum.is_some() && !optimizers.iter().any(Optimizer::takes_momentum) {
            idle.push(Field::Momentum);
        }
        if self.seed != 0 && !self.is_stochastic() {
            idle.push(Field::Seed);
        }
        idle
    }

    pub(crate) fn iterations(&self) -> usize {
        self.iterations.unwrap_or(USUAL_ITERATIONS)
    }

    pub(crate) fn optimizers(&self) -> &[Optimizer] {
        static PLAIN: [Optimizer; 1] = [Optimizer::Gd];
        if self.optimizers.is_empty() {
            &PLAIN
        } else {
            &self.optimizers
        }
    }

    pub(crate) fn batches(&self) -> &[Batch] {
        if self.batches.is_empty() {
            &[Batch::All]
        } else {
            &self.batches
        }
    }

    /// The starts that were given.
    pub(crate) fn starts(&self) -> impl Iterator<Item = &Values> {
        self.start.iter().chain(&self.further_starts)
    }

    fn is_stochastic(&self) -> bool {
        self.batches.iter().any(|&batch| batch != Batch::All)
    }

    /// Refuses too many paths, once it is known how many starts there are.
    pub(crate) fn check_path_count(&self, starts: usize) -> Result<()> {
        let mut paced = 0;
        for optimizer in self.optimizers() {
            if optimizer.has_own_pace() {
                paced += 1;
            } else {
                paced += self.rates.len().max(usize::from(!optimizer.lacks_rate()));
            }
        }
        if paced * self.batches().len() * starts + self.recorded.len() > limits::PATHS {
            refuse!(
                Field::Descend,
                "--descend, --optimizer, --batch-size, --start and --path may make at most {} paths",
                limits::PATHS
            );
        }
        Ok(())
    }

    pub(super) fn validate(&self) -> Result<()> {
        for optimizer in &self.optimizers {
            optimizer.validate()?;
            let definition = optimizer.rule.definition();
            if definition.needs == Needs::Line && self.is_stochastic() {
                refuse!(
                    Field::BatchSize,
                    "--optimizer {} looks for the lowest J of every row: drop --batch-size",
                    definition.name
                );
            }
        }
        self.validate_rates()?;
        if self.batches.contains(&Batch::Rows(0)) {
            refuse!(Field::BatchSize, "--batch-size must be 1 or more, or all");
        }
        if !self.momentum.is_none_or(is_decay) {
            refuse!(Field::Momentum, "--momentum must be at least 0 and below 1");
        }
        self.check_path_count(1)?;
        within(Field::Iterations, self.iterations(), 1..=limits::ITERATIONS)
    }

    fn validate_rates(&self) -> Result<()> {
        let dependents = [
            (Field::Optimizer, !self.optimizers.is_empty()),
            (Field::BatchSize, !self.batches.is_empty()),
            (Field::Start, self.starts().next().is_some()),
            (Field::Iterations, self.iterations.is_some()),
            (Field::Momentum, self.momentum.is_some()),
        ];
        for (field, is_given) in dependents {
            if is_given && !self.runs() {
                refuse!(
                    field,
                    "{field} shapes a descent: add --descend RATE, or --descend auto"
                );
            }
        }
        for optimizer in &self.optimizers {
            if self.rates.is_empty() && optimizer.lacks_rate() {
                let name = optimizer.rule.name();
                refuse!(
                    Field::Optimizer,
                    "--optimizer {name} has no rate: write {name}@RATE, or add --descend RATE"
                );
            }
        }
        for rate in &self.rates {
            rate.validate(Field::Descend)?;
        }
        Ok(())
    }
}
