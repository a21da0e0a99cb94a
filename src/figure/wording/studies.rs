//! The names of costs, which say only what tells one from the others in its figure.

use super::catalogue::Section;
use super::{Wording, capitalised, equation};
use crate::analysis::{Analysis, Study};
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
    Function,
    /// The value of the parameter with this index.
    Fixed(usize),
}

impl Difference {
    const ALL: [Self; 4] = [Self::Degree, Self::Loss, Self::Penalty, Self::Scale];

    pub fn varying(analysis: &Analysis) -> Vec<Self> {
        let studies = &analysis.studies;
        if let Some((index, _)) = analysis.plan.compared {
            return vec![Self::Fixed(index)];
        } else if studies.len() > 1
            && (studies[0].cost.name().is_some() || studies[0].cost.given_name().is_some())
        {
            return vec![Self::Function];
        }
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
            Self::Function | Self::Fixed(_) => false,
        }
    }

    /// Whether a note must say it: it is not the default, and no axis says it.
    fn needs_a_note(self, scoring: &Scoring) -> bool {
        match self {
            Self::Degree => scoring.data.degree.is_some(),
            Self::Loss => scoring.loss != Loss::default() && !scoring.is_chi_squared(),
            Self::Penalty => scoring.penalty != Penalty::default(),
            Self::Scale => scoring.data.scale != scoring.data.input_scale(),
            Self::Function | Self::Fixed(_) => false,
        }
    }
}

impl Wording {
    /// "Cost function J(θ₀, θ₁)"
    pub fn cost_title(&self) -> String {
        if self.is_log_likelihood {
            self.log_likelihood(&self.cost_symbol())
        } else {
            self.cost_function(&self.cost_symbol())
        }
    }

    /// "absolute error". `None` for a figure's only cost.
    pub fn study_name(&self, study: &Study) -> Option<String> {
        let aspects = self.varying.iter();
        let names: Vec<String> = aspects
            .filter_map(|&aspect| self.aspect(aspect, study))
            .collect();
        (!names.is_empty()).then(|| self.list(&names))
    }

    /// "Absolute error". A name that the user typed keeps its case.
    pub fn study_title(&self, study: &Study) -> Option<String> {
        let name = self.study_name(study)?;
        let is_typed = self.varying.contains(&Difference::Function);
        Some(if is_typed { name } else { capitalised(&name) })
    }

    /// What all of the figure's costs are, where that does not go without saying.
    pub(super) fn shared_aspects(&self, study: &Study) -> Vec<String> {
        let aspects = Difference::ALL.into_iter();
        let name = study.cost.given_name();
        let name = name.filter(|_| !self.varying.contains(&Difference::Function));
        let aspects = aspects.filter_map(|aspect| self.shared_aspect(aspect, study));
        name.map(function_name).into_iter().chain(aspects).collect()
    }

    pub(super) fn shared_aspect(&self, aspect: Difference, study: &Study) -> Option<String> {
        let scoring = study.cost.scoring()?;
        let is_said = !self.varying.contains(&aspect) && aspect.needs_a_note(scoring);
        self.aspect(aspect, study).filter(|_| is_said)
    }

    pub(super) fn scale_name(&self, scale: Scale) -> String {
        match scale {
            Scale::None => self.raw_features(),
            Scale::Center => self.centred_features(),
            Scale::Standard => self.standardised_features(),
        }
    }

    fn aspect(&self, aspect: Difference, study: &Study) -> Option<String> {
        let scoring = study.cost.scoring();
        Some(match aspect {
            Difference::Degree => self.degree(&self.count(scoring?.data.degree.unwrap_or(1))),
            Difference::Loss => {
                let name = self.entry(Section::Loss, scoring?.loss.name());
                match scoring?.loss.parameter() {
                    Some((symbol, value)) => self.with_setting(&name, symbol, value),
                    None => name,
                }
            }
            Difference::Penalty => match scoring?.penalty.described() {
                Some((name, strength)) => {
                    self.with_setting(&self.entry(Section::Penalty, name), "λ", strength)
                }
                None => self.no_penalty(),
            },
            Difference::Scale => self.scale_name(scoring?.data.scale),
            Difference::Function => {
                if let Some(given) = study.cost.given_name() {
                    return Some(function_name(given));
                }
                let formula = &study.cost.name()?.formula;
                let name = self.formula(&formula.latex(&|_| None));
                name.unwrap_or_else(|| markup::literal(formula.text()))
            }
            Difference::Fixed(index) => {
                let (_, value) = study.slice.held().find(|&(held, _)| held == index)?;
                equation(&self.symbol(index), &self.exact(value))
            }
        })
    }

    /// "ridge, λ = 30"
    fn with_setting(&self, name: &str, symbol: &str, value: f64) -> String {
        let setting = equation(&markup::variable(symbol), &self.exact(value));
        format!("{name}, {setting}")
    }
}

/// The user's name for a function. In one such as "y = 1", the letter is a variable.
pub(super) fn function_name(name: &str) -> String {
    match name.split_once('=') {
        Some((letter, value)) if markup::is_letter(letter.trim()) => equation(
            &markup::variable(letter.trim()),
            &markup::typed(value.trim()),
        ),
        _ => markup::typed(name),
    }
}
