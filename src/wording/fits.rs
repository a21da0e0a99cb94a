//! The fit panel's title, and its key: which line is which θ, and for a few rows the sum that makes its J.

use super::paths::PathLabel;
use super::points::letter;
use super::{Wording, equation, raised};
use crate::analysis::Study;
use crate::descent::Descent;
use crate::loss::Scoring;
use crate::number::is_exact;
use crate::objective::Sample;
use crate::request::Penalty;
use crate::scene::markup;

/// A polynomial of higher degree is written with dots.
const WRITTEN_DEGREE: usize = 3;
/// The most rows of data whose sum is written out.
const SUMMED_ROWS: usize = 5;
/// A term that a student could work out by hand is given whole, and another is rounded.
const WHOLE_TERM_DIGITS: usize = 6;
const ROUNDED_TERM_DIGITS: usize = 4;
/// A residual this small beside its target is rounding noise.
const RESIDUAL_NOISE: f64 = 1e-12;

impl Wording {
    /// "h(x) = θ₀ + θ₁x", for data with one feature.
    pub fn hypothesis_title(&self, studies: &[&Study]) -> String {
        let first = self.hypothesis_of(studies[0]);
        if studies
            .iter()
            .all(|study| self.hypothesis_of(study) == first)
        {
            first.unwrap_or_else(|| self.fits_title())
        } else {
            self.fits_title()
        }
    }

    /// "J(0.5) = (0.25 + 1 + 2.25)/6 = 0.58", then shorter ways to say it.
    pub fn mark_entry(&self, study: &Study, number: usize) -> Vec<String> {
        let symbol = self.mark_symbol(study, number);
        let ways = self.workings(study, &symbol, &study.marks[number]);
        self.label(ways, vec![letter(number)])
    }

    pub fn theta_entry(&self, study: &Study, sample: &Sample) -> Vec<String> {
        let symbol = self.cost_of(&self.coordinates(study, &study.slice.point(&sample.theta)));
        self.label(self.workings(study, &symbol, sample), Vec::new())
    }

    /// "best: J(1) = 0", or by the study's name where the panel has several.
    pub fn best_entry(&self, study: &Study, with_study: bool) -> Vec<String> {
        let Some(minimum) = study.minima.marked() else {
            return Vec::new();
        };
        let owner = self.study_name(study).filter(|_| with_study);
        let sample = Sample {
            theta: minimum.theta.clone(),
            cost: minimum.cost,
        };
        let prefix = owner.clone().unwrap_or_else(|| self.best());
        let name = owner.unwrap_or_else(|| self.best_fit());
        let mut ways = Vec::new();
        for working in self.theta_entry(study, &sample) {
            ways.push(self.named(&prefix, &working));
        }
        ways.push(name.clone());
        self.label(ways, vec![name])
    }

    /// "descent, α = 0.1: J(0.9) = 0.02"
    pub fn descent_entry(&self, study: &Study, descent: &Descent) -> Vec<String> {
        let label = self.path_label(study, descent, PathLabel::default());
        let Some(path) = label.into_iter().next() else {
            return Vec::new();
        };
        let end = descent.end();
        let mut ways = vec![self.named(&self.descent(), &path), path.clone()];
        if self.shows_values() && !descent.diverged() {
            let name = self.list(&[self.descent(), path]);
            ways.insert(
                0,
                self.named(&name, &self.cost_at(study, &end.point, end.cost)),
            );
        }
        ways
    }

    fn hypothesis_of(&self, study: &Study) -> Option<String> {
        let scoring = study.cost.scoring().filter(|_| self.has_slopes)?;
        let x = markup::variable("x");
        let mut terms = Vec::new();
        if self.fixed[0] != Some(0.0) {
            terms.push(self.symbol(0));
        }
        let degree = scoring.data.degree.unwrap_or(1);
        for power in 1..=degree {
            if degree <= WRITTEN_DEGREE || power == 1 || power == degree {
                terms.push(self.product(power, &raised(&x, power)));
            } else if power == 2 {
                terms.push("…".to_owned());
            }
        }
        let mut formula = terms.join(" + ");
        if scoring.loss.classifies() {
            formula = format!("{}({formula})", markup::variable("σ"));
        }
        Some(self.hypothesis(&x, &formula))
    }

    /// "θ₁x", or "slope · x" once the symbol is a word.
    fn product(&self, index: usize, factor: &str) -> String {
        let symbol = self.symbol(index);
        match markup::runs(&symbol).last() {
            Some(markup::Run::Words(_)) => format!("{symbol}\u{a0}·\u{a0}{factor}"),
            _ => format!("{symbol}{factor}"),
        }
    }

    fn workings(&self, study: &Study, symbol: &str, sample: &Sample) -> Vec<String> {
        let cost = self.cost(study, sample.cost);
        let scoring = study.cost.scoring();
        let sum = scoring.and_then(|scoring| self.arithmetic(scoring, &sample.theta));
        let mut ways = Vec::from_iter(sum.map(|sum| equation(&equation(symbol, &sum), &cost)));
        ways.extend([equation(symbol, &cost), self.height(study, sample.cost)]);
        ways
    }

    /// "(0.25 + 1 + 2.25)/6"
    fn arithmetic(&self, scoring: &Scoring, theta: &[f64]) -> Option<String> {
        let rows = scoring.data.rows();
        if rows > SUMMED_ROWS || scoring.penalty != Penalty::None || scoring.loss.classifies() {
            return None;
        }
        let mut terms = Vec::new();
        for (row, target) in scoring.data.target.iter().enumerate() {
            let residual = scoring.data.predict(theta, row) - target;
            let term = if residual.abs() < RESIDUAL_NOISE * target.abs() {
                0.0
            } else {
                scoring.loss.textbook_term(residual)
            };
            terms.push(if is_exact(term, WHOLE_TERM_DIGITS) {
                self.rounded(term, WHOLE_TERM_DIGITS)
            } else {
                self.rounded(term, ROUNDED_TERM_DIGITS)
            });
        }
        let sum = terms.join(" + ");
        Some(match scoring.loss.textbook_divisor(rows) {
            Some(divisor) => format!("({sum})/{}", self.exact(divisor)),
            None => sum,
        })
    }
}
