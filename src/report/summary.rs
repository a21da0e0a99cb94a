//! What was found, as a few lines for a terminal.

use super::{CostReport, DescentReport, Report};
use crate::analysis::{Analysis, DataSummary, Role, Study};
use crate::number::{counted, plain};
use crate::request::Scale;

const DIGITS: usize = 6;

/// Rows of a heading and its text.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, heading: &str, text: impl AsRef<str>) {
        self.0 += &format!("{heading:<9}{}\n", text.as_ref());
    }
}

pub fn figure_summary(analysis: &Analysis, report: &Report) -> String {
    let mut lines = Lines::default();
    report
        .data
        .iter()
        .for_each(|data| describe_data(&mut lines, data));
    for (study, found) in analysis.studies.iter().zip(&report.costs) {
        let writer = Writer {
            analysis,
            study,
            found,
        };
        writer.cost(&mut lines);
        writer.minimum(&mut lines, &study.slice.moving);
        for mark in found.marks.iter().take(20) {
            lines.add(
                "Mark",
                format!(
                    "J = {} at {}",
                    plain(mark.cost, DIGITS),
                    writer.theta(&mark.theta, &study.slice.moving)
                ),
            );
        }
        for (descent, outcome) in study.descents.iter().zip(&found.descents) {
            let mut line = writer.descent(outcome);
            if let Some(note) = descent.ending.note() {
                line += &format!(", {note}");
            }
            lines.add("Descent", line);
        }
        if let Some(rate) = found.largest_stable_rate {
            lines.add(
                "",
                format!(
                    "the largest stable rate for plain descent is {}",
                    plain(rate, 5)
                ),
            );
        }
        if study.scale() == Scale::None
            && study
                .terrain
                .as_ref()
                .is_some_and(|t| t.slice.moving.contains(&0) && t.thin_valley().is_some())
        {
            lines.add("Note", "the valley is very thin because the feature lies far from 0; --scale center makes it a round bowl");
        }
    }
    match &report.files[..] {
        [] => {}
        [first, .., last] if report.files.len() > 6 => lines.add(
            "Wrote",
            format!(
                "{} files, {} … {}",
                report.files.len(),
                first.display(),
                last.display()
            ),
        ),
        files => lines.add(
            "Wrote",
            files
                .iter()
                .map(|path| path.display().to_string())
                .collect::<Vec<_>>()
                .join(", "),
        ),
    }
    lines.0
}

pub fn numbers_summary(analysis: &Analysis, report: &Report) -> String {
    let mut lines = Lines::default();
    report
        .data
        .iter()
        .for_each(|data| describe_data(&mut lines, data));
    let all: Vec<usize> = (0..analysis.parameters.count()).collect();
    for (study, found) in analysis.studies.iter().zip(&report.costs) {
        let writer = Writer {
            analysis,
            study,
            found,
        };
        let mut errors = found.errors.iter().map(|errors| {
            format!(
                "MSE = {}, RMSE = {}, MAE = {}",
                plain(errors.mse, DIGITS),
                plain(errors.rmse, DIGITS),
                plain(errors.mae, DIGITS)
            )
        });
        writer.cost(&mut lines);
        writer.minimum(&mut lines, &all);
        errors
            .next()
            .into_iter()
            .for_each(|errors| lines.add("", errors));
        for mark in &found.marks {
            lines.add(
                "At",
                format!(
                    "J = {} at {}",
                    plain(mark.cost, DIGITS),
                    writer.theta(&mark.theta, &all)
                ),
            );
            errors
                .next()
                .into_iter()
                .for_each(|errors| lines.add("", errors));
        }
    }
    lines.0
}

fn describe_data(lines: &mut Lines, data: &DataSummary) {
    let skipped = if data.skipped > 0 {
        format!(" ({} skipped for missing values)", data.skipped)
    } else {
        String::new()
    };
    let classes = data
        .classes
        .as_ref()
        .map(|[no, yes]| format!(" (0 = {no}, 1 = {yes})"))
        .unwrap_or_default();
    let columns = format!(
        "x = {}; y = {}{classes}",
        data.features.join(", "),
        data.target
    );
    lines.add(
        "Data",
        format!(
            "{}: {}{skipped}; {columns}",
            data.origin,
            counted(data.rows, "row")
        ),
    );
    data.notes.iter().for_each(|note| lines.add("", note));
}

struct Writer<'a> {
    analysis: &'a Analysis,
    study: &'a Study,
    found: &'a CostReport,
}

impl Writer<'_> {
    fn theta(&self, theta: &[f64], indices: &[usize]) -> String {
        // A narrow range far from zero needs more digits than usual.
        let spread = self
            .found
            .sweep
            .iter()
            .map(|axis| axis.from.abs() / (axis.to - axis.from))
            .fold(1.0, f64::max);
        let digits = (DIGITS + 1 + spread.log10() as usize).min(16);
        let named = indices.iter().map(|&index| {
            format!(
                "{} = {}",
                self.analysis.parameters.symbol(index),
                plain(theta[index], digits)
            )
        });
        named.collect::<Vec<_>>().join(", ")
    }

    fn cost(&self, lines: &mut Lines) {
        let found = self.found;
        let penalty = [("ridge", found.ridge), ("lasso", found.lasso)]
            .map(|(name, strength)| Some(format!("{name} {}", plain(strength?, 15))));
        let scale = found
            .scale
            .map(|scale| format!("scale {scale} (θ is in scaled units)"));
        let parts: Vec<String> = [Some(found.loss.clone()), scale]
            .into_iter()
            .chain(penalty)
            .flatten()
            .collect();
        lines.add("Cost", parts.join(", "));
        let axes = found
            .sweep
            .iter()
            .zip(&self.study.slice.moving)
            .map(|(axis, &index)| {
                format!(
                    "{} from {} to {} in {} steps",
                    self.analysis.parameters.symbol(index),
                    plain(axis.from, 15),
                    plain(axis.to, 15),
                    axis.steps
                )
            });
        if !found.sweep.is_empty() {
            lines.add("Sweep", axes.collect::<Vec<_>>().join("; "));
        }
        let held = self.study.slice.held().map(|(index, value)| {
            let reason = match self.analysis.plan.roles[index] {
                Role::Fixed(_) => "",
                _ if found.minimum.is_some() => " (best fit)",
                _ => " (a good fit)",
            };
            format!(
                "{} = {}{reason}",
                self.analysis.parameters.symbol(index),
                plain(value, DIGITS)
            )
        });
        if !found.held.is_empty() {
            lines.add("Held", held.collect::<Vec<_>>().join(", "));
        }
    }

    fn minimum(&self, lines: &mut Lines, shown: &[usize]) {
        let Some(minimum) = &self.found.minimum else {
            return lines.add("Minimum", self.study.why_no_minimum());
        };
        let outside = if minimum.in_view {
            ""
        } else {
            ", outside the range"
        };
        let name = self.study.minimum_name(self.analysis) + self.study.minimum_caveat();
        lines.add(
            "Minimum",
            format!(
                "J = {} at {}: {name}{outside}",
                plain(minimum.cost, DIGITS),
                self.theta(&minimum.theta, shown)
            ),
        );
        if let Some(full) = &self.found.full_fit {
            let all: Vec<usize> = (0..full.theta.len()).collect();
            lines.add(
                "Full fit",
                format!(
                    "J = {} at {}",
                    plain(full.cost, DIGITS),
                    self.theta(&full.theta, &all)
                ),
            );
        }
        for (rank, dip) in self.found.local_minima.iter().enumerate().take(5) {
            let heading = if rank < self.study.minima.ties {
                "As low"
            } else {
                "Local"
            };
            lines.add(
                heading,
                format!(
                    "J = {} at {}",
                    plain(dip.cost, DIGITS),
                    self.theta(&dip.theta, shown)
                ),
            );
        }
    }

    fn descent(&self, descent: &DescentReport) -> String {
        let rate = descent
            .rate
            .map(|rate| format!(", rate {}", plain(rate, 15)))
            .unwrap_or_default();
        let batch = descent
            .batch_size
            .map(|size| format!(", batches of {size}"))
            .unwrap_or_default();
        format!(
            "{}{rate}{batch}: {}J = {} at {} after {}",
            descent.optimizer,
            if descent.diverged { "diverged to " } else { "" },
            plain(descent.cost, DIGITS),
            self.theta(&descent.theta, &self.study.slice.moving),
            counted(descent.iterations, "step")
        )
    }
}
