//! The fit panel's title, and its key: which line is which θ, and for a few rows the sum that makes its J.

use super::names::latex;
use super::paths::PathLabel;
use super::points::letter;
use super::studies::Difference;
use super::{Wording, equation, raised};
use crate::analysis::Study;
use crate::analysis::descent::Descent;
use crate::cost::{Predictor, Sample, Scoring};
use crate::data::dataset::Dataset;
use crate::figure::latex::check_maths;
use crate::figure::markup;
use crate::math::formula::Input;
use crate::math::number::is_exact;
use crate::request::{Penalty, Scale};

/// A polynomial of higher degree is written with dots.
const WRITTEN_DEGREE: usize = 3;
/// A feature with a longer name is called x in a formula.
const LONGEST_INPUT: usize = 12;
/// The most rows of data whose sum is written out.
const SUMMED_ROWS: usize = 5;
/// A sum is written out only if a student could work it by hand: no term has more digits.
const TERM_DIGITS: usize = 6;
/// A residual this small beside its target is rounding noise.
const RESIDUAL_NOISE: f64 = 1e-12;

impl Wording {
    /// "h(x) = θ₀ + θ₁x", for data with one feature.
    pub fn hypothesis_title(&self, studies: &[&Study]) -> String {
        let first = self.hypothesis_of(studies[0]);
        let mut others = studies[1..].iter().map(|study| self.hypothesis_of(study));
        if others.all(|other| other == first) {
            first.unwrap_or_else(|| self.fit_title())
        } else if self.varying.contains(&Difference::Degree) {
            self.polynomial_title()
        } else {
            self.fit_title()
        }
    }

    /// "J(0.5) = (0.25 + 1 + 2.25)/6 = 0.58", then shorter ways to say it.
    pub fn mark_entry(&self, study: &Study, number: usize) -> Vec<String> {
        let symbol = self.mark_symbol(study, number);
        let ways = self.workings(study, &symbol, &study.marks[number]);
        self.label(ways, vec![letter(number)])
    }

    pub fn theta_entry(&self, study: &Study, sample: &Sample) -> Vec<String> {
        // The θ of one degree says nothing beside that of another.
        let ways = if self.varying.contains(&Difference::Degree) {
            vec![self.height(study, sample.cost)]
        } else {
            let coordinates = self.coordinates(study, &study.slice.point(&sample.theta));
            self.workings(study, &self.cost_of(study, &coordinates), sample)
        };
        self.label(ways, Vec::new())
    }

    /// "best: J(1) = 0", or by the study's name where the panel has several.
    pub fn best_entry(&self, study: &Study, with_study: bool) -> Vec<String> {
        let Some(minimum) = study.minima.marked() else {
            return Vec::new();
        };
        let owner = self.study_name(study).filter(|_| with_study);
        let sample = minimum.sample();
        let prefix = owner.clone().unwrap_or_else(|| self.best());
        let name = owner.unwrap_or_else(|| self.best_fit());
        let mut ways = Vec::new();
        for working in self.theta_entry(study, &sample) {
            ways.push(self.named(&prefix, &working));
        }
        ways.push(name.clone());
        self.label(ways, vec![name])
    }

    /// For a θ that stands in where none is best.
    pub fn good_entry(&self, study: &Study, sample: &Sample, with_study: bool) -> Vec<String> {
        let owner = self.study_name(study).filter(|_| with_study);
        let ways = self.theta_entry(study, sample).into_iter();
        let owned = ways.map(|way| self.owned_by(owner.clone(), way));
        owned.chain(owner.clone()).collect()
    }

    /// "descent, α = 0.1: J(0.9) = 0.02"
    pub fn descent_entry(&self, study: &Study, descent: &Descent, with_study: bool) -> Vec<String> {
        let label = PathLabel {
            with_study,
            ..PathLabel::default()
        };
        let label = self.path_label(study, descent, label);
        let Some(path) = label.into_iter().next() else {
            return Vec::new();
        };
        let end = descent.end();
        let mut ways = vec![self.named(&self.descent(), &path), path.clone()];
        if self.shows_values() && !descent.diverged() {
            let name = format!("{}, {path}", self.descent());
            ways.insert(
                0,
                self.named(&name, &self.cost_at(study, &end.point, end.cost)),
            );
        }
        ways
    }

    fn hypothesis_of(&self, study: &Study) -> Option<String> {
        let predictor = study.cost.predictor()?;
        let Scoring { data, loss, .. } = predictor.scoring();
        let x = self
            .input_name(data)
            .unwrap_or_else(|| markup::variable("x"));
        let symbol = |input: Input| match input {
            Input::Parameter(index) => latex(&self.names.symbols[index]),
            Input::Column(_) => latex(&x),
        };
        let mut formula = match predictor.latex(&symbol) {
            Some(typed) => self.formula(&typed)?,
            None => self.polynomial(&x, data.degree.unwrap_or(1)),
        };
        if loss.classifies() {
            formula = format!("{}({formula})", markup::variable("σ"));
        }
        Some(self.hypothesis(&x, &formula))
    }

    /// The feature's name without its unit, if it is unscaled and that is one short word which no parameter has.
    fn input_name(&self, data: &Dataset) -> Option<String> {
        let column = self.names.column(&data.input_names[0])?;
        let name = match markup::plain(&column.name).split_once(" (") {
            Some((letter, _unit)) if markup::is_letter(letter) => markup::variable(letter),
            Some((word, _unit)) => markup::literal(word),
            None => column.name.clone(),
        };
        let plain = markup::plain(&name);
        let is_short_word = plain.chars().count() <= LONGEST_INPUT
            && plain.starts_with(char::is_alphabetic)
            && plain.chars().all(char::is_alphanumeric);
        let is_own =
            column.is_telling && data.scale == Scale::None && !self.names.symbols.contains(&name);
        (is_short_word && is_own).then_some(name)
    }

    /// LaTeX with this language's decimal mark. `None` if it is too large to set.
    pub(super) fn formula(&self, source: &str) -> Option<String> {
        // A fraction in text style is too small to read from the back row.
        let mut localised = String::from("\\displaystyle ");
        let mut previous = ' ';
        for character in source.chars() {
            if character == '.' && previous.is_ascii_digit() {
                localised += &format!("{{{}}}", self.decimal_mark());
            } else {
                localised.push(character);
            }
            previous = character;
        }
        let formula = markup::maths(&localised);
        check_maths(&formula).is_ok().then_some(formula)
    }

    fn polynomial(&self, x: &str, degree: usize) -> String {
        let mut terms = Vec::new();
        if self.fixed[0] != Some(0.0) {
            terms.push(self.symbol(0));
        }
        for power in 1..=degree {
            if degree <= WRITTEN_DEGREE || power == 1 || power == degree {
                terms.push(self.product(power, &raised(x, power)));
            } else if power == 2 {
                terms.push("…".to_owned());
            }
        }
        terms.join(" + ")
    }

    /// "θ₁x", or "slope · x" once either is a word.
    fn product(&self, index: usize, factor: &str) -> String {
        let symbol = self.symbol(index);
        let touching = [markup::runs(&symbol).last(), markup::runs(factor).next()];
        if touching
            .iter()
            .any(|run| matches!(run, Some(markup::Run::Words(_))))
        {
            format!("{symbol}\u{a0}·\u{a0}{factor}")
        } else {
            format!("{symbol}{factor}")
        }
    }

    fn workings(&self, study: &Study, symbol: &str, sample: &Sample) -> Vec<String> {
        let cost = self.cost(study, sample.cost);
        let predictor = study.cost.predictor();
        let sum = predictor.and_then(|predictor| self.arithmetic(predictor, &sample.theta));
        let mut ways = Vec::from_iter(sum.map(|sum| equation(&equation(symbol, &sum), &cost)));
        ways.extend([equation(symbol, &cost), self.height(study, sample.cost)]);
        ways
    }

    /// "(0.25 + 1 + 2.25)/6"
    fn arithmetic(&self, predictor: &dyn Predictor, theta: &[f64]) -> Option<String> {
        let scoring = predictor.scoring();
        let rows = scoring.data.rows();
        if rows > SUMMED_ROWS
            || scoring.data.sigma.is_some()
            || scoring.penalty != Penalty::None
            || scoring.loss.classifies()
        {
            return None;
        }
        let mut terms = Vec::new();
        for (row, target) in scoring.data.target.iter().enumerate() {
            let inputs: Vec<f64> = scoring
                .data
                .inputs
                .iter()
                .map(|column| column[row])
                .collect();
            let residual = predictor.predict(theta, &inputs) - target;
            let term = if residual.abs() < RESIDUAL_NOISE * target.abs() {
                0.0
            } else {
                scoring.loss.textbook_term(residual)
            };
            if !is_exact(term, TERM_DIGITS) {
                return None;
            }
            terms.push(self.rounded(term, TERM_DIGITS));
        }
        let sum = terms.join(" + ");
        Some(match scoring.loss.textbook_divisor(rows) {
            Some(divisor) => format!("({sum})/{}", self.exact(divisor)),
            None => sum,
        })
    }
}
