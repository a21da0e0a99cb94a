//! Profiles, and confidence intervals and regions.

use super::{LISTED, Wording, equation};
use crate::analysis::{ConfidenceInterval, ConfidenceRegion, Study};
use crate::math::number::{decimal, magnitude};

/// Errors have two significant digits, as measurements are reported.
const ERROR_DIGITS: i32 = 2;
/// A value of any other magnitude has its power of ten taken out.
const PLAIN_MAGNITUDES: std::ops::RangeInclusive<i32> = -3..=5;

impl Wording {
    /// What is refitted, and what a map's regions are.
    pub(super) fn profile_notes(&self, study: &Study) -> Vec<String> {
        let mut notes = Vec::new();
        if !study.confidence.is_empty() && study.slice.moving.len() == 2 {
            notes.push(self.joint_regions());
        }
        notes.extend(match study.slice.refitted[..] {
            [] => None,
            [intercept] if study.constraint().is_some() => {
                Some(self.at_its_best(&self.symbol(intercept)))
            }
            ref few if few.len() <= LISTED && self.varying.is_empty() => {
                Some(self.profile_of_symbols(&self.symbols(few)))
            }
            _ => Some(self.profile_of_others()),
        });
        notes
    }

    /// The labels of a map's contours, from the optimum outwards.
    pub fn contour_labels(&self, study: &Study, heights: &[f64]) -> Vec<String> {
        if study.confidence.is_empty() {
            return self.ring_heights(heights);
        }
        let regions = study.confidence.iter();
        regions
            .flat_map(|region| self.name_label(self.level(region)))
            .collect()
    }

    /// "68.27%: τ = 38.1 ⁺²·⁴ ₋₂.₂", and then the level alone.
    pub fn interval_label(&self, study: &Study, region: &ConfidenceRegion) -> Vec<String> {
        let level = self.level(region);
        let estimate = region
            .intervals
            .first()
            .filter(|_| !self.hide_minimum)
            .and_then(|interval| Some(self.named(&level, &self.estimate(study, interval)?)));
        let full = self.owned_by(self.study_name(study), estimate.unwrap_or(level.clone()));
        self.label(vec![full], vec![level])
    }

    /// An interval that a `--bound` cuts short is written by its ends, since the bound is no error.
    fn estimate(&self, study: &Study, interval: &ConfidenceInterval) -> Option<String> {
        let (symbol, bounds) = (
            self.symbol(interval.parameter),
            study.slice.domain().ends(0),
        );
        if let [Some(from), Some(to)] = interval.ends
            && (from == bounds[0] || to == bounds[1])
        {
            let [from, to] = [from, to].map(|end| self.coordinates(study, &[end]).concat());
            return Some([from, symbol, to].join("\u{a0}≤\u{a0}"));
        }
        Some(equation(&symbol, &self.formula(&with_errors(interval))?))
    }

    fn level(&self, region: &ConfidenceRegion) -> String {
        self.percent(&self.exact(region.percent))
    }
}

/// A value with its two errors, as LaTeX. All three end at the same decimal place.
fn with_errors(&ConfidenceInterval { best, ends, .. }: &ConfidenceInterval) -> String {
    let errors = ends.map(|end| end.map(|end| (end - best).abs()));
    let sizes = || errors.into_iter().flatten().filter(|&error| error > 0.0);
    let smallest = sizes().reduce(f64::min).unwrap_or(best.abs());
    let last_place = magnitude(smallest) + 1 - ERROR_DIGITS;
    let power =
        Some(magnitude(best.abs().max(smallest))).filter(|power| !PLAIN_MAGNITUDES.contains(power));
    let shift = power.unwrap_or(0);
    let written = |value: f64| {
        let count = (value / decimal(1.0, last_place)).round() + 0.0;
        let places = (shift - last_place).max(0) as usize;
        format!("{:.places$}", decimal(count, last_place - shift))
    };
    let value = written(best);
    let text = match errors.map(|error| error.map_or("\\infty".to_owned(), written)) {
        [below, above] if below == above => format!("{value} \\pm {above}"),
        [below, above] => format!("{value}^{{+{above}}}_{{-{below}}}"),
    };
    match power {
        Some(power) => format!("({text}) \\times 10^{{{power}}}"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_and_its_errors_end_at_one_decimal_place() {
        let written = |best, ends| {
            with_errors(&ConfidenceInterval {
                parameter: 0,
                best,
                ends,
            })
        };
        assert_eq!(
            written(38.123, [Some(35.92), Some(40.55)]),
            "38.1^{+2.4}_{-2.2}"
        );
        assert_eq!(
            written(1234.0, [Some(1001.0), Some(1467.0)]),
            r"1230 \pm 230"
        );
        assert_eq!(written(4.0, [Some(3.5), None]), r"4.00^{+\infty}_{-0.50}");
        assert_eq!(
            written(6.626e-34, [Some(6.5e-34), Some(6.752e-34)]),
            r"(6.63 \pm 0.13) \times 10^{-34}"
        );
    }
}
