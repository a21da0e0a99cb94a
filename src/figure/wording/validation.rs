//! The words of held-out costs, and of an axis of the degree or λ.

use super::catalogue::Section;
use super::studies::Difference;
use super::{Wording, equation};
use crate::analysis::descent::Step;
use crate::analysis::{ScoredFit, Study, ValidationCurve};
use crate::cost::Cost;
use crate::figure::markup;
use crate::request::{Complexity, Labels, Panel, Scale};

/// Of λ, and of a held-out cost, which is only an estimate.
const DIGITS: usize = 3;

impl Wording {
    /// "degree", or "λ (lasso)"
    pub fn complexity_title(&self, complexity: Complexity) -> String {
        if complexity.is_degree() {
            return self.degree_title();
        }
        let penalty = self.entry(Section::Penalty, complexity.field().key());
        self.qualified(&markup::variable("λ"), &penalty)
    }

    /// "degree 3", or "λ = 0.25"
    pub fn complexity_value(&self, complexity: Complexity, value: f64) -> String {
        if complexity.is_degree() {
            self.degree(&self.exact(value))
        } else {
            equation(&markup::variable("λ"), &self.rounded(value, DIGITS))
        }
    }

    /// What all fits along the axis share.
    pub fn validation_notes(
        &self,
        study: &Study,
        curve: &ValidationCurve,
        panel: Panel,
    ) -> Vec<String> {
        let other_setting = match curve.complexity.is_degree() {
            true => Difference::Penalty,
            false => Difference::Degree,
        };
        let aspects = [Difference::Loss, other_setting].into_iter();
        let mut notes: Vec<String> = aspects
            .filter_map(|aspect| self.shared_aspect(aspect, study))
            .collect();
        notes.extend((study.scale() != Scale::None).then(|| self.scale_name(study.scale())));
        notes.extend(self.fixed_note());
        let scoring = study.cost.scoring();
        if panel == Panel::Curve && scoring.is_some_and(|it| it.penalty.described().is_some()) {
            notes.push(self.without_penalty(&self.names.cost));
        }
        if !curve.fits.iter().all(ScoredFit::is_attained) && self.labels != Labels::None {
            notes.push(self.unattained_fits());
        }
        notes
    }

    /// "lowest held-out J" over "degree 3, J = 0.04", and then shorter.
    pub fn held_out_low(&self, place: String, cost: f64) -> Vec<String> {
        let name = self.lowest_held_out(&self.names.cost);
        let height = equation(&self.names.cost, &self.rounded(cost, DIGITS));
        let numbers = self.list(&[place.clone(), height.clone()]);
        let ways = vec![
            format!("{name}\n{numbers}"),
            format!("{name}\n{place}\n{height}"),
            numbers,
        ];
        self.label(ways, vec![name])
    }

    pub fn early_stop(&self, low: &Step) -> Vec<String> {
        self.held_out_low(self.step(&self.count(low.iteration)), low.cost)
    }

    /// "TV", "TV²", or the symbol of a parameter that has no such name.
    pub fn coefficient_name(&self, cost: &Cost, index: usize) -> String {
        let scoring = cost.scoring().filter(|_| self.has_slopes);
        let name = scoring.and_then(|scoring| self.telling_name(&scoring.data, index - 1));
        name.unwrap_or_else(|| self.symbol(index))
    }
}
