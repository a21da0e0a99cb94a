//! The report of held-out costs, and of an axis of the degree or λ.

use serde::Serialize;

use super::{CostReport, SweepReport};
use crate::analysis::ValidationCurve;
use crate::request::Complexity;

/// The fit with the lowest held-out cost along an axis of the degree or λ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Chosen {
    /// Its degree or λ.
    pub value: f64,
    /// Its J on the held-out rows, without any penalty.
    pub holdout: f64,
    /// Its whole θ.
    pub theta: Vec<f64>,
}

/// Where a descent's held-out cost is lowest.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct EarlyStop {
    /// The updates made by then.
    pub step: usize,
    /// J on the held-out rows, without any penalty.
    pub cost: f64,
}

impl CostReport {
    /// Its settings are those of the chosen fit, or without one leave out the axis.
    pub(super) fn add_curve(&mut self, curve: &ValidationCurve) {
        self.sweep = vec![SweepReport {
            parameter: curve.complexity.key().to_owned(),
            from: curve.fits[0].value,
            to: curve.fits[curve.fits.len() - 1].value,
            steps: curve.fits.len(),
            log: !curve.complexity.is_degree(),
        }];
        self.chosen = curve.chosen().and_then(|fit| {
            Some(Chosen {
                value: fit.value,
                holdout: fit.held_out?,
                theta: fit.theta.clone(),
            })
        });
        if self.chosen.is_none() {
            self.clear_setting(curve.complexity);
        }
    }

    /// Leaves out what varies along the axis.
    pub(super) fn clear_setting(&mut self, complexity: Complexity) {
        self.degrees_of_freedom = None;
        if complexity.is_degree() {
            self.degree = None;
        } else {
            (self.ridge, self.lasso) = (None, None);
        }
    }
}

impl ValidationCurve {
    /// The CSV's headings and rows. `parameters` name every θ.
    pub fn table(&self, parameters: Vec<String>) -> (Vec<String>, Vec<Vec<f64>>) {
        let rows = self.fits.iter().map(|fit| {
            let theta = (0..parameters.len()).map(|index| fit.coefficient(index));
            let scores = [fit.value, fit.training].into_iter().chain(fit.held_out);
            scores.chain(theta).collect()
        });
        let rows = rows.collect();
        let mut names = vec![self.complexity.key().to_owned(), "cost".to_owned()];
        names.extend(self.has_held_out().then(|| "holdout".to_owned()));
        names.extend(parameters);
        (names, rows)
    }
}
