//! A learning rate that changes from update to update.

use std::sync::Arc;

use crate::math::formula::{Formula, Input, Program};
use crate::math::number::plain;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// A formula in t, which counts the updates from 0.
#[derive(Clone, Debug)]
pub struct Schedule {
    text: String,
    program: Arc<Program>,
}

impl Schedule {
    /// Checks the rate of every update. `field` is the option that it was typed in.
    pub fn new(text: &str, field: Field, iterations: usize) -> Result<Self> {
        let binding = |name: &str| (name == "t").then_some(Input::Parameter(0));
        let program = Formula::parse(text, field)?.program(&binding)?;
        let schedule = Self {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            program: Arc::new(program),
        };
        for update in 0..iterations {
            let rate = schedule.value(update);
            let fault = if rate.is_nan() {
                "undefined".to_owned()
            } else if rate.is_infinite() {
                "infinite".to_owned()
            } else if rate < 0.0 {
                plain(rate, 3)
            } else {
                continue;
            };
            refuse!(
                field,
                "{field}: the rate {} is {fault} at t = {update}; it must be finite and not \
                 negative from t = 0 to {}, as 5/(t + 50) is",
                schedule.text,
                iterations - 1
            );
        }
        Ok(schedule)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// As `([t]) => rate`.
    pub fn javascript(&self) -> String {
        self.program.javascript()
    }

    /// The test for divergence goes past the updates that were checked. There a formula such as
    /// 1 − t/100 may stop being a rate, and counts as 0.
    pub fn rate(&self, update: usize) -> f64 {
        let value = self.value(update);
        if value.is_finite() {
            value.max(0.0)
        } else {
            0.0
        }
    }

    fn value(&self, update: usize) -> f64 {
        self.program.value(&[update as f64], &[])
    }
}

impl PartialEq for Schedule {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
