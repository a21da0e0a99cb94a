//! Which descents to run.

use std::path::PathBuf;
use std::str::FromStr;

use super::limits;
use super::sweep::Values;
use super::value::{choice, number, within};
use crate::error::{Error, Result, refuse};
use crate::field::Field;

/// A learning rate. Written as a number or `auto`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    /// A stable rate, chosen from the curvature.
    Auto,
    /// This rate.
    Given(f64),
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim() == "auto" {
            Ok(Self::Auto)
        } else {
            number(text).map(Self::Given)
        }
    }
}

choice! {
    /// An update rule, as PyTorch defines it.
    Optimizer {
        Gd = "gd",
        Momentum = "momentum",
        Nesterov = "nesterov",
        RmsProp = "rmsprop",
        Adam = "adam",
    }
}

/// The rows that one update sees. Written as a count or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
            super::count(text).map(Self::Rows)
        }
    }
}

/// One path is run for each combination of rate, optimizer and batch size.
#[derive(Clone, Debug, Default)]
pub struct DescentOptions {
    /// Learning rates. Empty runs no descent.
    pub rates: Vec<Rate>,
    /// Update rules. Empty is plain gradient descent.
    pub optimizers: Vec<Optimizer>,
    /// Batch sizes. Empty is every row.
    pub batches: Vec<Batch>,
    /// The first point; zeros by default.
    pub start: Option<Values>,
    /// The number of updates; 100 by default.
    pub iterations: Option<usize>,
    /// The momentum coefficient; 0.9 by default.
    pub momentum: Option<f64>,
    /// Seeds the order of the rows in batches.
    pub seed: u64,
    /// Tables that each hold a path recorded elsewhere.
    pub recorded: Vec<PathBuf>,
}

impl DescentOptions {
    pub(crate) fn iterations(&self) -> usize {
        self.iterations.unwrap_or(100)
    }

    pub(crate) fn momentum(&self) -> f64 {
        self.momentum.unwrap_or(0.9)
    }

    pub(crate) fn has_paths(&self) -> bool {
        !(self.rates.is_empty() && self.recorded.is_empty())
    }

    pub(super) fn validate(&self) -> Result<()> {
        let dependents = [
            ("--optimizer", !self.optimizers.is_empty()),
            ("--batch-size", !self.batches.is_empty()),
            ("--start", self.start.is_some()),
            ("--iterations", self.iterations.is_some()),
            ("--momentum", self.momentum.is_some()),
        ];
        let paths = self.rates.len() * self.optimizers.len().max(1) * self.batches.len().max(1);
        if let Some((option, _)) = dependents
            .iter()
            .find(|(_, given)| *given && self.rates.is_empty())
        {
            refuse!("{option} shapes a descent: add --descend RATE, or --descend auto");
        } else if self
            .rates
            .iter()
            .any(|rate| matches!(rate, Rate::Given(r) if !(r.is_finite() && *r > 0.0)))
        {
            refuse!(Field::Descend, "--descend needs rates above 0, or auto");
        } else if self.batches.contains(&Batch::Rows(0)) {
            refuse!(Field::BatchSize, "--batch-size must be 1 or more, or all");
        } else if !(0.0..1.0).contains(&self.momentum()) {
            refuse!(Field::Momentum, "--momentum must be at least 0 and below 1");
        } else if paths + self.recorded.len() > limits::PATHS {
            refuse!(
                Field::Descend,
                "--descend, --optimizer, --batch-size and --path may make at most {} paths",
                limits::PATHS
            );
        }
        within(Field::Iterations, self.iterations(), 1..=limits::ITERATIONS)
    }
}
