//! Descents and their steps.

use super::catalogue::Section;
use super::{LISTED, Wording, equation};
use crate::analysis::Study;
use crate::analysis::descent::{Descent, Ending, Method, Setting, Step, settings, shared_settings};
use crate::analysis::optimizer::StopReason;
use crate::figure::markup;
use crate::request::{Choice, Labels, Rule};

#[derive(Clone, Copy, Debug, Default)]
pub struct PathLabel {
    /// Whether its panel shows several costs.
    pub with_study: bool,
    pub out_of_view: bool,
}

impl Wording {
    /// "Adam, α = 0.1 diverges" on one line, then on several.
    pub fn path_label(&self, study: &Study, descent: &Descent, label: PathLabel) -> Vec<String> {
        let mut parts = Vec::from_iter(self.study_name(study).filter(|_| label.with_study));
        parts.extend(self.path_settings(study, descent));
        let mut remarks = Vec::from_iter(self.fate(study, descent));
        if label.out_of_view {
            remarks.push(format!("({})", self.out_of_view()));
        }
        let mut wide = vec![self.list(&parts)];
        wide.extend(remarks.iter().cloned());
        parts.extend(remarks);
        let ways = vec![wide.join(" "), parts.join("\n")];
        self.label(ways.clone(), ways)
    }

    /// Its name, over a panel of its own.
    pub fn path_title(&self, study: &Study, descent: &Descent) -> Option<String> {
        let name = self
            .path_label(study, descent, PathLabel::default())
            .into_iter()
            .next();
        name.map(|name| super::capitalised(&name))
    }

    /// The name of the `number`th path of every cost, without what differs among them, such as an automatic rate.
    pub fn path_name_on_all(&self, studies: &[Study], number: usize) -> Option<String> {
        let names: Vec<Vec<String>> = studies
            .iter()
            .map(|study| self.path_settings(study, &study.descents[number]))
            .collect();
        let mut shared = names[0].clone();
        shared.retain(|part| names.iter().all(|name| name.contains(part)));
        let name = if shared.is_empty() {
            names
                .iter()
                .map(|name| self.list(name))
                .collect::<Vec<_>>()
                .join(" / ")
        } else {
            self.list(&shared)
        };
        self.name_label(name).pop()
    }

    pub fn divergence_label(&self) -> Vec<String> {
        self.label(vec![self.diverges()], Vec::new())
    }

    pub fn optimizer_name(&self, rule: Rule) -> String {
        self.entry(Section::Optimizer, rule.name())
    }

    /// "step 15" over "J(0.9) = 0.02"
    pub fn step_label(&self, study: &Study, step: &Step) -> Vec<String> {
        let name = self.step(&self.count(step.iteration));
        let whole = format!("{name}\n{}", self.cost_at(study, &step.point, step.cost));
        self.label(vec![whole], vec![name])
    }

    pub fn step_caption(&self, study: &Study, step: &Step) -> Option<String> {
        let name = self.step(&self.count(step.iteration));
        let whole = self.named(&name, &self.cost_at(study, &step.point, step.cost));
        self.caption(study, whole, name)
    }

    /// "A descent (α = 0.1) ends at J = 0.02", for a screen reader.
    pub fn descent_sentence(&self, study: &Study, descent: &Descent) -> Option<String> {
        let label = PathLabel {
            with_study: true,
            ..PathLabel::default()
        };
        let name = self.path_label(study, descent, label).into_iter().next()?;
        Some(if self.shows_values() {
            self.described_descent(&name, &self.height(study, descent.end().cost))
        } else {
            self.named(&self.descent(), &name)
        })
    }

    /// "steps 2 to 1500"
    pub fn inset_title(&self, first: usize, last: usize) -> String {
        self.step_range(&self.count(first), &self.count(last))
    }

    /// What a study's paths have in common, which their names leave out.
    pub fn shared_path_note(&self, study: &Study) -> Option<String> {
        let shared = shared_settings(&study.descents);
        let shared: Vec<String> = shared
            .iter()
            .map(|setting| self.setting_name(setting))
            .collect();
        (!shared.is_empty() && self.labels != Labels::None).then(|| self.list(&shared))
    }

    fn fate(&self, study: &Study, descent: &Descent) -> Option<String> {
        if !self.shows_values() {
            return None;
        } else if descent.diverged() {
            return Some(self.diverges());
        }
        match descent.ending {
            // A falling rate would bring it back, but no panel has room for where it is.
            Ending::Completed if descent.ends_far_above_start() => {
                let end = descent.end();
                let step = self.step(&self.count(end.iteration));
                Some(format!(
                    "({})",
                    self.named(&step, &self.height(study, end.cost))
                ))
            }
            Ending::Completed | Ending::Overflowed => None,
            Ending::Undefined => Some(self.leaves_domain(&self.names.cost)),
            Ending::Halted(StopReason::SingularHessian) => Some(self.singular()),
            Ending::Halted(StopReason::NoMinimumOnLine) => Some(self.no_minimum_ahead()),
        }
    }

    fn path_settings(&self, study: &Study, descent: &Descent) -> Vec<String> {
        match &descent.method {
            Method::Recorded(name) => vec![self.names.paths[name].clone()],
            Method::Run(_) => {
                let mut names = Vec::new();
                for setting in settings(&study.descents, descent) {
                    names.push(match setting {
                        Setting::Start(start) if !self.lists(&start) => {
                            let number = start_number(&study.descents, &start);
                            self.numbered_start(&self.count(number))
                        }
                        setting => self.setting_name(&setting),
                    });
                }
                names
            }
        }
    }

    fn lists(&self, point: &[f64]) -> bool {
        self.shows_values() && point.len() <= LISTED
    }

    fn setting_name(&self, setting: &Setting) -> String {
        match setting {
            Setting::Rule(rule) => self.optimizer_name(*rule),
            Setting::Decay { symbol, value } => {
                equation(&markup::variable(symbol), &self.exact(*value))
            }
            Setting::Batch(None) => self.full_batch(),
            Setting::Batch(Some(1)) => self.stochastic(),
            Setting::Batch(Some(size)) => self.batches(&self.count(*size)),
            Setting::Rate(rate) => equation(&self.names.rate, &self.exact(*rate)),
            Setting::Schedule(formula) => equation(&self.names.rate, &self.schedule(formula)),
            Setting::Start(point) => {
                let values: Vec<String> = point.iter().map(|&value| self.exact(value)).collect();
                self.starting_at(&match &values[..] {
                    [only] => only.clone(),
                    _ => format!("({})", self.list(&values)),
                })
            }
        }
    }

    /// On one line as it was typed, since a built-up fraction is too small to read in a label.
    fn schedule(&self, formula: &str) -> String {
        let mut written = String::new();
        let characters: Vec<char> = markup::literal(formula).chars().collect();
        for token in characters.chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic()) {
            match token {
                ['t'] => written += &markup::variable("t"),
                ['.'] => written += self.decimal_mark(),
                [','] if self.decimal_mark() == "," => written.push(';'),
                ['-'] => written.push('−'),
                _ => written.extend(token),
            }
        }
        written.replace("**", "^").replace('*', "·")
    }
}

/// Which of the distinct starts this is, from 1.
fn start_number(descents: &[Descent], start: &[f64]) -> usize {
    let mut earlier = Vec::new();
    for other in descents.iter().map(|descent| &descent.steps[0].point) {
        if other == start {
            break;
        } else if !earlier.contains(&other) {
            earlier.push(other);
        }
    }
    earlier.len() + 1
}
