//! Sampled points.

use super::{Wording, equation};
use crate::analysis::Study;

const SLOPE_DIGITS: usize = 3;

impl Wording {
    /// "J(0.5) = 0.58", or a letter for homework to call it by.
    pub fn mark_label(&self, study: &Study, number: usize, with_slope: bool) -> Vec<String> {
        let mark = &study.marks[number];
        let whole = self.mark_equation(study, number);
        let mut ways = Vec::new();
        if with_slope && let [value] = study.slice.point(&mark.theta)[..] {
            let slope = study.heights.sign() * study.gradient(&[value])[0];
            let slope = self.rounded(slope + 0.0, SLOPE_DIGITS);
            ways.push(format!("{whole}\n{}", self.slope(&slope)));
        }
        ways.push(whole);
        // A bare number would be taken for a contour's.
        if study.constraint().is_none() {
            ways.push(self.cost(study, mark.cost));
        }
        self.label(ways, vec![letter(number)])
    }

    pub fn mark_caption(&self, study: &Study, number: usize) -> Option<String> {
        let whole = self.mark_equation(study, number);
        self.caption(study, whole, letter(number))
    }

    /// "J(0, 0.5)", with the digits that were typed.
    pub(super) fn mark_symbol(&self, study: &Study, number: usize) -> String {
        let point = study.slice.point(&study.marks[number].theta);
        let typed: Vec<String> = point.iter().map(|&value| self.exact(value)).collect();
        self.cost_of(study, &typed)
    }

    fn mark_equation(&self, study: &Study, number: usize) -> String {
        let cost = self.cost(study, study.marks[number].cost);
        equation(&self.mark_symbol(study, number), &cost)
    }
}

/// A to Z, then AA, AB and so on.
pub(super) fn letter(number: usize) -> String {
    const LETTERS: usize = 26;
    let last = char::from(b'A' + (number % LETTERS) as u8);
    match number / LETTERS {
        0 => last.into(),
        rounds => format!("{}{last}", letter(rounds - 1)),
    }
}
