//! How to run one descent.

use std::fmt;

use super::schedule::Schedule;
use crate::analysis::optimizer::Decay;
use crate::math::number::{TYPED_DIGITS, plain};
use crate::request::{Choice, Rule};

/// The settings of one descent, apart from its start.
#[derive(Clone, Debug, PartialEq)]
pub struct RunSettings {
    pub rule: Rule,
    /// One for each decay of the rule.
    pub decays: Vec<f64>,
    pub learning_rate: LearningRate,
    /// Rows per update; `None` is all of them.
    pub batch: Option<usize>,
    pub seed: u64,
    pub iterations: usize,
}

/// What sets the learning rate.
#[derive(Clone, Debug, PartialEq)]
pub enum LearningRate {
    Constant(f64),
    Scheduled(Schedule),
    /// The rule finds the length of each step.
    Searched,
}

impl LearningRate {
    /// The rate of an update, counting from 0.
    pub fn rate(&self, update: usize) -> f64 {
        match self {
            Self::Constant(rate) => *rate,
            Self::Scheduled(schedule) => schedule.rate(update),
            Self::Searched => 1.0,
        }
    }
}

impl RunSettings {
    pub fn constant_rate(&self) -> Option<f64> {
        match self.learning_rate {
            LearningRate::Constant(rate) => Some(rate),
            LearningRate::Scheduled(_) | LearningRate::Searched => None,
        }
    }

    /// The schedule as it was typed.
    pub fn schedule(&self) -> Option<&str> {
        match &self.learning_rate {
            LearningRate::Scheduled(schedule) => Some(schedule.text()),
            LearningRate::Constant(_) | LearningRate::Searched => None,
        }
    }

    /// Each decay of the rule with its value.
    pub fn named_decays(&self) -> impl Iterator<Item = (Decay, f64)> {
        let decays = self.rule.definition().decays.iter().copied();
        decays.zip(self.decays.iter().copied())
    }
}

/// For the terminal: "adam:0.8:0.9, rate 0.1, batches of 8".
impl fmt::Display for RunSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.rule.name())?;
        if self
            .named_decays()
            .any(|(decay, value)| value != decay.default)
        {
            for &decay in &self.decays {
                write!(formatter, ":{}", plain(decay, TYPED_DIGITS))?;
            }
        }
        match &self.learning_rate {
            LearningRate::Constant(rate) => {
                write!(formatter, ", rate {}", plain(*rate, TYPED_DIGITS))?
            }
            LearningRate::Scheduled(schedule) => write!(formatter, ", rate {}", schedule.text())?,
            LearningRate::Searched => {}
        }
        if let Some(size) = self.batch {
            write!(formatter, ", batches of {size}")?;
        }
        Ok(())
    }
}
