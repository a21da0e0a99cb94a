//! What a panel says under its title: the kind of cost, what is held, and what is odd.

use super::studies::Difference;
use super::{LISTED, Wording, equation, precision};
use crate::analysis::Study;
use crate::request::Labels;

/// A history lists this many moving parameters.
const LISTED_MOVING: usize = 6;
const HELD_DIGITS: usize = 3;

impl Wording {
    /// For a curve, map or surface of these studies.
    pub fn cost_notes(&self, studies: &[&Study]) -> Vec<String> {
        let mut notes = self.setting_notes(studies);
        if studies[0].constraint().is_some() {
            notes.push(self.unpenalised_contours());
        }
        notes.extend(self.minimum_notes(studies));
        notes.extend(self.shared_path_note(studies[0]));
        notes
    }

    /// For a history. A curve, map or surface says what moves.
    pub fn history_notes(&self, studies: &[&Study]) -> Vec<String> {
        if self.shows_sweep {
            return Vec::new();
        }
        let moving = &studies[0].slice.moving;
        let mut notes = Vec::new();
        if studies.iter().all(|study| study.slice.moving == *moving) {
            notes.push(if moving.len() > LISTED_MOVING {
                self.moving_count(&self.count(moving.len()))
            } else {
                self.moving_symbols(&self.symbols(moving))
            });
        }
        notes.extend(self.fit_notes(studies));
        notes
    }

    /// What the cost is. A curve, map or surface says so instead, unless θ would
    /// then seem to be in the units of this panel's axis.
    pub fn fit_notes(&self, studies: &[&Study]) -> Vec<String> {
        if self.shows_sweep {
            return Vec::from_iter(self.shared_aspect(Difference::Scale, studies[0]));
        }
        let mut notes = self.setting_notes(studies);
        notes.extend(self.minimum_notes(studies));
        notes.extend(self.shared_path_note(studies[0]));
        notes
    }

    /// Under `--constraint` the arrows may climb the contours, which are of another cost.
    pub fn downhill_note(&self, study: &Study) -> String {
        match study.constraint() {
            Some(_) => format!("{} ({})", self.arrows_note(), self.cost_name(study)),
            None => self.arrows_note(),
        }
    }

    /// "a sample of the 20 000 rows"
    pub fn sample_note(&self, rows: usize) -> String {
        self.sample(&self.count(rows))
    }

    /// θ means nothing on a column of dates without their unit and origin.
    fn date_notes(&self, study: &Study) -> Vec<String> {
        let Some(scoring) = study.cost.scoring() else {
            return Vec::new();
        };
        let mut notes = Vec::new();
        for (key, details) in scoring
            .data
            .input_names
            .iter()
            .zip(&scoring.data.input_details)
        {
            if let (Some(first), Some(column)) = (details.first_date, self.names.column(key)) {
                notes.push(self.years_since(&column.name, &first.date().to_string()));
            }
        }
        notes
    }

    pub(super) fn owned_by(&self, owner: Option<String>, words: String) -> String {
        match owner {
            Some(owner) => self.named(&owner, &words),
            None => words,
        }
    }

    /// "θ₀ = 0", for each parameter that the user fixed.
    pub(super) fn fixed_equations(&self) -> Vec<String> {
        let mut equations = Vec::new();
        for (symbol, value) in self.names.symbols.iter().zip(&self.fixed) {
            equations.extend(value.map(|value| equation(symbol, &self.exact(value))));
        }
        equations
    }

    fn minimum_notes(&self, studies: &[&Study]) -> Vec<String> {
        if self.hide_minimum || self.labels == Labels::None {
            return Vec::new();
        }
        let notes_on = |study| {
            Vec::from_iter(
                self.minimum_note(study)
                    .into_iter()
                    .chain(self.local_minima_note(study)),
            )
        };
        let all: Vec<Vec<String>> = studies.iter().map(|study| notes_on(study)).collect();
        let mut notes = Vec::new();
        for (study, own) in studies.iter().zip(&all) {
            for note in own {
                let is_shared = all.iter().all(|others| others.contains(note));
                let note =
                    self.owned_by(self.study_name(study).filter(|_| !is_shared), note.clone());
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes
    }

    fn setting_notes(&self, studies: &[&Study]) -> Vec<String> {
        let mut notes = self.shared_aspects(studies[0]);
        notes.extend(self.relative_note(studies[0]));
        let scoring = studies[0].cost.scoring();
        if scoring.is_some_and(|it| it.data.sigma.is_some() && !it.is_chi_squared()) {
            notes.push(self.divided_residuals());
        }
        notes.extend(self.date_notes(studies[0]));
        notes.extend(self.fixed_note());
        notes.extend(self.bounds_note(studies[0]));
        let fullest = studies
            .iter()
            .max_by_key(|study| study.slice.refitted.len());
        notes.extend(
            fullest
                .into_iter()
                .flat_map(|study| self.profile_notes(study)),
        );
        // Compared costs share one note, and the summary has their values.
        let with_values = self.shows_values() && !self.hide_minimum && self.varying.is_empty();
        let held = self.held_note(studies[0], with_values);
        let others = &studies[1..];
        if others
            .iter()
            .all(|study| self.held_note(study, with_values) == held)
        {
            notes.extend(held);
        } else {
            // Of several degrees, the highest holds the most.
            let fullest = studies
                .iter()
                .max_by_key(|study| study.slice.held().count());
            notes.extend(fullest.and_then(|study| self.held_note(study, false)));
        }
        notes
    }

    pub(super) fn fixed_note(&self) -> Option<String> {
        let indices = 0..self.fixed.len();
        let fixed: Vec<usize> = indices
            .filter(|&index| self.fixed[index].is_some())
            .collect();
        match fixed.len() {
            0 => None,
            1..=LISTED if self.shows_values() => {
                Some(self.fixed_values(&self.list(&self.fixed_equations())))
            }
            1..=LISTED => Some(self.fixed_symbols(&self.symbols(&fixed))),
            count => Some(self.fixed_count(&self.count(count))),
        }
    }

    /// "with k ≥ 0"
    fn bounds_note(&self, study: &Study) -> Option<String> {
        let domain = study.cost.domain();
        let inequality =
            |index| domain.inequality(index, &self.symbol(index), |end| self.exact(end));
        let inequalities = (0..self.fixed.len()).filter_map(inequality);
        let unbroken: Vec<String> = inequalities
            .map(|text| text.replace(' ', "\u{a0}"))
            .collect();
        (!unbroken.is_empty()).then(|| self.fixed_values(&self.list(&unbroken)))
    }

    /// The parameters that stay where the fit put them.
    fn held_note(&self, study: &Study, with_values: bool) -> Option<String> {
        let held = study.slice.held().map(|(index, _)| index);
        let held: Vec<usize> = held
            .filter(|&index| self.fixed[index].is_none() && Some(index) != self.compared)
            .collect();
        let is_best = study.minima.lowest.is_some();
        Some(match held.len() {
            0 => return None,
            1..=LISTED if with_values && is_best => {
                self.best_values(&self.held_values(study, &held))
            }
            1..=LISTED if with_values => self.good_values(&self.held_values(study, &held)),
            1..=LISTED if is_best => self.best_symbols(&self.symbols(&held)),
            1..=LISTED => self.good_symbols(&self.symbols(&held)),
            count if is_best => self.best_count(&self.count(count)),
            count => self.good_count(&self.count(count)),
        })
    }

    fn held_values(&self, study: &Study, held: &[usize]) -> String {
        let theta = precision::clean_theta(study, &study.slice.theta(&study.slice.anchor()));
        let equations: Vec<String> = held
            .iter()
            .map(|&index| {
                equation(
                    &self.symbol(index),
                    &self.rounded(theta[index], HELD_DIGITS),
                )
            })
            .collect();
        self.list(&equations)
    }
}
