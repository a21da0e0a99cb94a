//! How to run one descent.

use std::fmt;

use super::schedule::Schedule;
use crate::analysis::optimizer::Decay;
use crate::math::number::{TYPED_DIGITS, plain};
use crate::request::{Choice, Rule};

/// The settings of one descent, apart from its start.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub rule: Rule,
    /// One for each decay of the rule.
    pub decays: Vec<f64>,
    pub pace: Pace,
    /// Rows per update; `None` is all of them.
    pub batch: Option<usize>,
    pub seed: u64,
    pub iterations: usize,
}

/// What sets the learning rate.
#[derive(Clone, Debug, PartialEq)]
pub enum Pace {
    Constant(f64),
    Scheduled(Schedule),
    /// The rule finds the length of each step.
    Searched,
}

impl Pace {
    /// The rate of an update, counting from 0.
    pub fn rate(&self, update: usize) -> f64 {
        match self {
            Self::Constant(rate) => *rate,
            Self::Scheduled(schedule) => schedule.rate(update),
            Self::Searched => 1.0,
        }
    }
}

impl Recipe {
    pub fn constant_rate(&self) -> Option<f64> {
        match self.pace {
            Pace::Constant(rate) => Some(rate),
            Pace::Scheduled(_) | Pace::Searched => None,
        }
    }

    /// The schedule as it was typed.
    pub fn schedule(&self) -> Option<&str> {
        match &self.pace {
            Pace::Scheduled(schedule) => Some(schedule.text()),
            Pace::Constant(_) | Pace::Searched => None,
        }
    }

    /// Each decay of the rule with its value.
    pub fn named_decays(&self) -> impl Iterator<Item = (Decay, f64)> {
        let decays = self.rule.definition().decays.iter().copied();
        decays.zip(self.decays.iter().copied())
    }
}

/// For the terminal: "adam:0.8:0.9, rate 0.1, batches of 8".
impl fmt::Display for Recipe {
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
        match &self.pace {
            Pace::Constant(rate) => write!(formatter, ", rate {}", plain(*rate, TYPED_DIGITS))?,
            Pace::Scheduled(schedule) => write!(formatter, ", rate {}", schedule.text())?,
            Pace::Searched => {}
        }
        if let Some(size) = self.batch {
            write!(formatter, ", batches of {size}")?;
        }
        Ok(())
    }
}
