//! The names of costs, which say only what tells one from the others in its figure.

use super::catalogue::Section;
use super::{Wording, capitalised, equation};
use crate::analysis::Study;
use crate::cost::Scoring;
use crate::figure::markup;
use crate::request::{Loss, Penalty, Scale};

/// A way in which costs can differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    Degree,
    Loss,
    Penalty,
    Scale,
}

impl Difference {
    const ALL: [Self; 4] = [Self::Degree, Self::Loss, Self::Penalty, Self::Scale];

    pub fn varying(studies: &[Study]) -> Vec<Self> {
        let scorings: Vec<&Scoring> = studies
            .iter()
            .filter_map(|study| study.cost.scoring())
            .collect();
        let varies = |aspect: &Self| scorings.array_windows().any(|[a, b]| aspect.differs(a, b));
        Self::ALL.into_iter().filter(varies).collect()
    }

    fn differs(self, a: &Scoring, b: &Scoring) -> bool {
        match self {
            Self::Degree => a.data.degree != b.data.degree,
            Self::Loss => a.loss != b.loss,
            Self::Penalty => a.penalty != b.penalty,
            Self::Scale => a.data.scale != b.data.scale,
        }
    }

    /// Whether a note must say it: it is not the default, and no axis says it.
    fn needs_a_note(self, scoring: &Scoring) -> bool {
        match self {
            Self::Degree => scoring.data.degree.is_some(),
            Self::Loss => scoring.loss != Loss::default(),
            Self::Penalty => scoring.penalty != Penalty::default(),
            Self::Scale => scoring.data.scale != scoring.data.input_scale(),
        }
    }
}

impl Wording {
    /// "Cost function J(θ₀, θ₁)"
    pub fn cost_title(&self) -> String {
        self.cost_function(&self.cost_symbol())
    }

    /// "absolute error". `None` for a figure's only cost.
    pub fn study_name(&self, study: &Study) -> Option<String> {
        let scoring = study.cost.scoring().filter(|_| !self.varying.is_empty())?;
        let aspects = self.varying.iter();
        let names: Vec<String> = aspects
            .map(|&aspect| self.aspect(aspect, scoring))
            .collect();
        Some(self.list(&names))
    }

    /// "Absolute error"
    pub fn study_title(&self, study: &Study) -> Option<String> {
        self.study_name(study).map(|name| capitalised(&name))
    }

    /// What all of the figure's costs are, where that does not go without saying.
    pub(super) fn shared_aspects(&self, study: &Study) -> Vec<String> {
        let aspects = Difference::ALL.into_iter();
        aspects
            .filter_map(|aspect| self.shared_aspect(aspect, study))
            .collect()
    }

    pub(super) fn shared_aspect(&self, aspect: Difference, study: &Study) -> Option<String> {
        let scoring = study.cost.scoring()?;
        let is_said = !self.varying.contains(&aspect) && aspect.needs_a_note(scoring);
        is_said.then(|| self.aspect(aspect, scoring))
    }

    pub(super) fn scale_name(&self, scale: Scale) -> String {
        match scale {
            Scale::None => self.raw_features(),
            Scale::Center => self.centred_features(),
            Scale::Standard => self.standardised_features(),
        }
    }

    fn aspect(&self, aspect: Difference, scoring: &Scoring) -> String {
        match aspect {
            Difference::Degree => self.degree(&self.count(scoring.data.degree.unwrap_or(1))),
            Difference::Loss => {
                let name = self.entry(Section::Loss, scoring.loss.name());
                match scoring.loss.parameter() {
                    Some((symbol, value)) => self.with_setting(&name, symbol, value),
                    None => name,
                }
            }
            Difference::Penalty => match scoring.penalty.described() {
                Some((name, strength)) => {
                    self.with_setting(&self.entry(Section::Penalty, name), "λ", strength)
                }
                None => self.no_penalty(),
            },
            Difference::Scale => self.scale_name(scoring.data.scale),
        }
    }

    /// "ridge, λ = 30"
    fn with_setting(&self, name: &str, symbol: &str, value: f64) -> String {
        let setting = equation(&markup::variable(symbol), &self.exact(value));
        format!("{name}, {setting}")
    }
}
