//! What was found, as a few lines for a terminal.

use std::path::PathBuf;

use super::{CostReport, DescentReport, EarlyStop, Errors, Report};
use super::{confidence, verdict};
use crate::analysis::descent::{Descent, Method};
use crate::analysis::{Analysis, DataSummary, Role, Study, ValidationCurve};
use crate::cost::Sample;
use crate::figure::wording::precision::{clean_cost, clean_theta};
use crate::math::number::{TYPED_DIGITS, counted, plain};
use crate::request::Scale;

const DIGITS: usize = 6;
/// Longer lists are left to the report.
const MOST_MARKS: usize = 20;
const MOST_DIPS: usize = 5;
const MOST_FILES: usize = 6;

/// Rows of a heading and its text.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, heading: &str, text: impl AsRef<str>) {
        self.0 += &format!("{heading:<9}{}\n", text.as_ref());
    }

    fn about(data: Option<&DataSummary>) -> Self {
        let mut lines = Self::default();
        if let Some(data) = data {
            lines.add("Data", describe_data(data));
            for note in &data.notes {
                lines.add("", note);
            }
        }
        lines
    }
}

/// `page` says what a page that was written holds.
pub fn figure_summary(analysis: &Analysis, report: &Report, page: Option<String>) -> String {
    let mut lines = Lines::about(report.data.as_ref());
    for (study, found) in analysis.studies.iter().zip(&report.costs) {
        let writer = Writer {
            analysis,
            study,
            found,
            shown: study.slice.moving.clone(),
        };
        writer.cost(&mut lines);
        writer.minimum(&mut lines);
        writer.held_out_minimum(&mut lines);
        writer.other_points(&mut lines);
        for mark in study.marks.iter().take(MOST_MARKS) {
            lines.add("Mark", writer.sample(mark));
        }
        writer.descents(&mut lines);
        if has_thin_valley(study) {
            lines.add(
                "Note",
                "the valley is very thin because the feature lies far from 0; --scale center opens it into a bowl",
            );
        }
    }
    if let Some(contents) = page {
        lines.add("Page", contents);
    }
    if !report.files.is_empty() {
        lines.add("Wrote", describe_files(&report.files));
    }
    lines.0
}

pub fn numbers_summary(analysis: &Analysis, report: &Report) -> String {
    let mut lines = Lines::about(report.data.as_ref());
    for (study, found) in analysis.studies.iter().zip(&report.costs) {
        let shown = (0..found.parameters.len()).collect();
        let writer = Writer {
            analysis,
            study,
            found,
            shown,
        };
        let mut errors = found.errors.iter().map(describe_errors);
        writer.cost(&mut lines);
        writer.minimum(&mut lines);
        if found.minimum.is_some()
            && let Some(errors) = errors.next()
        {
            lines.add("", errors);
        }
        writer.held_out_minimum(&mut lines);
        writer.other_points(&mut lines);
        for mark in &study.marks {
            lines.add("At", writer.sample(mark));
            if let Some(errors) = errors.next() {
                lines.add("", errors);
            }
            writer.held_out(&mark.theta, &mut lines);
        }
    }
    lines.0
}

fn has_thin_valley(study: &Study) -> bool {
    let is_thin = study
        .drawn_cost
        .as_ref()
        .is_some_and(|drawn_cost| drawn_cost.thin_valley().is_some());
    is_thin && study.scale() == Scale::None && study.slice.moving.contains(&0)
}

fn describe_data(data: &DataSummary) -> String {
    let mut text = format!("{}: {}", data.origin, counted(data.rows, "row"));
    if let Some(rows) = data.holdout {
        text += &format!(" fitted and {rows} held out");
    }
    if data.skipped > 0 {
        text += &format!(" ({} skipped for missing values)", data.skipped);
    }
    if !data.features.is_empty() {
        text += &format!("; x = {}", data.features.join(", "));
    }
    if !data.target.is_empty() {
        text += &format!("; y = {}", data.target);
    }
    if let Some([no, yes]) = &data.classes {
        text += &format!(" (0 = {no}, 1 = {yes})");
    }
    text
}

fn describe_errors(errors: &Errors) -> String {
    let [mse, rmse, mae] = [errors.mse, errors.rmse, errors.mae].map(|error| plain(error, DIGITS));
    format!("MSE = {mse}, RMSE = {rmse}, MAE = {mae}")
}

fn describe_files(files: &[PathBuf]) -> String {
    let names: Vec<String> = files
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    match &names[..] {
        [first, .., last] if names.len() > MOST_FILES => {
            format!("{} files, {first} … {last}", names.len())
        }
        _ => names.join(", "),
    }
}

/// Writes the lines of one cost.
struct Writer<'a> {
    analysis: &'a Analysis,
    study: &'a Study,
    found: &'a CostReport,
    /// The parameters that a point is given by.
    shown: Vec<usize>,
}

impl Writer<'_> {
    fn worded(&self, text: &str) -> String {
        self.study.heights.sense.worded(text)
    }

    fn letter(&self) -> &'static str {
        self.study.cost_letter(&self.analysis.plan)
    }

    fn symbol(&self, index: usize) -> String {
        self.analysis.parameters.symbol(index)
    }

    fn theta(&self, theta: &[f64], indices: &[usize]) -> String {
        // A narrow range far from zero needs more digits than usual.
        let offsets = self
            .found
            .sweep
            .iter()
            .map(|axis| axis.from.abs() / (axis.to - axis.from));
        let extra = offsets.fold(1.0, f64::max).log10() as usize;
        let digits = (DIGITS + extra).min(TYPED_DIGITS) + 1;
        let theta = clean_theta(self.study, theta);
        let named = indices
            .iter()
            .map(|&index| format!("{} = {}", self.symbol(index), plain(theta[index], digits)));
        named.collect::<Vec<_>>().join(", ")
    }

    fn point(&self, cost: f64, theta: &[f64], indices: &[usize]) -> String {
        let cost = self
            .study
            .heights
            .sense
            .signed(clean_cost(self.study, cost));
        let cost = plain(cost, DIGITS);
        format!(
            "{} = {cost} at {}",
            self.letter(),
            self.theta(theta, indices)
        )
    }

    fn sample(&self, sample: &Sample) -> String {
        self.point(sample.cost, &sample.theta, &self.shown)
    }

    fn whole_sample(&self, sample: &Sample) -> String {
        let all: Vec<usize> = (0..sample.theta.len()).collect();
        self.point(sample.cost, &sample.theta, &all)
    }

    fn cost(&self, lines: &mut Lines) {
        let mut found = self.found.clone();
        if let Some(curve) = &self.analysis.validation {
            found.clear_setting(curve.complexity);
        }
        let mut parts = vec![found.loss.clone()];
        parts.extend(found.name.clone());
        if let Some(count) = found.degrees_of_freedom {
            parts.push(format!("{} of freedom", counted(count, "degree")));
        } else if self
            .study
            .cost
            .scoring()
            .is_some_and(|it| it.data.sigma.is_some())
        {
            parts.push("residuals divided by σ".to_owned());
        }
        parts.extend(found.degree.map(|degree| format!("degree {degree}")));
        parts.extend(
            found
                .scale
                .map(|scale| format!("scale {scale} (θ is in scaled units)")),
        );
        parts.extend(
            found
                .ridge
                .map(|strength| format!("ridge {}", plain(strength, TYPED_DIGITS))),
        );
        parts.extend(
            found
                .lasso
                .map(|strength| format!("lasso {}", plain(strength, TYPED_DIGITS))),
        );
        if self.study.cost.is_sampled() {
            parts.push("interpolated between its samples".to_owned());
        }
        lines.add(&self.worded("Cost"), parts.join(", "));

        let mut axes = Vec::new();
        let swept = found
            .sweep
            .iter()
            .filter(|_| self.analysis.validation.is_none());
        for (axis, &index) in swept.zip(&self.analysis.swept_studies()[0].slice.moving) {
            let [from, to] = [axis.from, axis.to].map(|end| plain(end, TYPED_DIGITS));
            axes.push(format!(
                "{} from {from} to {to} in {} {}steps",
                self.symbol(index),
                axis.steps,
                if axis.log { "logarithmic " } else { "" }
            ));
        }
        if !axes.is_empty() {
            lines.add("Sweep", axes.join("; "));
        }
        let refitted = self.study.slice.refitted.iter();
        let refitted: Vec<String> = refitted.map(|&index| self.symbol(index)).collect();
        if !refitted.is_empty() {
            lines.add(
                "Profile",
                format!("{} refitted at each point", refitted.join(", ")),
            );
        }
        let held = self.held();
        if !held.is_empty() {
            lines.add("Held", held.join(", "));
        }
        let domain = self.study.cost.domain();
        let inequality =
            |index| domain.inequality(index, &self.symbol(index), |end| plain(end, TYPED_DIGITS));
        let bounds: Vec<String> = (0..found.parameters.len()).filter_map(inequality).collect();
        if !bounds.is_empty() {
            lines.add("Bounds", bounds.join(", "));
        }
    }

    fn held(&self) -> Vec<String> {
        let slice = &self.study.slice;
        let mut held = Vec::new();
        for (index, value) in slice.held() {
            let reason = match self.analysis.plan.roles[index] {
                Role::Fixed(_) => "",
                Role::Free | Role::Best if self.study.minima.lowest.is_some() => " (best fit)",
                Role::Free | Role::Best => " (a good fit)",
            };
            held.push(format!(
                "{} = {}{reason}",
                self.symbol(index),
                plain(value, DIGITS)
            ));
        }
        held
    }

    fn minimum(&self, lines: &mut Lines) {
        if let Some(curve) = &self.analysis.validation {
            return self.choice(curve, lines);
        }
        let minima = &self.study.minima;
        match &minima.lowest {
            Some(minimum) => {
                let point = self.point(minimum.cost, &minimum.theta, &self.shown);
                lines.add(
                    &self.worded("Minimum"),
                    format!("{point}: {}", verdict::for_minimum(minimum, self.analysis)),
                );
            }
            None => lines.add(
                &self.worded("Minimum"),
                self.worded(verdict::for_no_minimum(minima.why_none)),
            ),
        }
    }

    /// Adds J on the held-out rows, if there are any.
    fn held_out(&self, theta: &[f64], lines: &mut Lines) {
        if let Some(cost) = self.study.cost.held_out() {
            let cost = cost.sample(theta).cost;
            lines.add(
                "",
                format!("held-out {} = {}", self.letter(), plain(cost, DIGITS)),
            );
        }
    }

    fn held_out_minimum(&self, lines: &mut Lines) {
        if let Some(minimum) = &self.study.minima.lowest {
            self.held_out(&minimum.theta, lines);
        }
    }

    fn choice(&self, curve: &ValidationCurve, lines: &mut Lines) {
        let name = if curve.complexity.is_degree() {
            "degree"
        } else {
            "λ"
        };
        let axis = &self.found.sweep[0];
        let [from, to] = [axis.from, axis.to].map(|end| plain(end, TYPED_DIGITS));
        let option = curve.complexity.field().key();
        lines.add(
            "Sweep",
            format!("{option} from {from} to {to} in {} fits", axis.steps),
        );
        let Some(fit) = curve.chosen() else {
            let reason = "training cost always favours the most flexible fit; add --holdout";
            return lines.add("Chosen", format!("none: {reason}"));
        };
        let [value, cost] = [fit.value, fit.training].map(|number| plain(number, DIGITS));
        lines.add(
            "Chosen",
            format!("{name} = {value}: {}", self.theta(&fit.theta, &self.shown)),
        );
        if fit.value == axis.to || (fit.value == axis.from && axis.from > 0.0) {
            lines.add(
                "",
                "that is the end of the range, and a wider one may hold a lower cost",
            );
        }
        lines.add("", format!("training {} = {cost}", self.letter()));
    }

    fn other_points(&self, lines: &mut Lines) {
        for (heading, text) in confidence::lines(self.analysis, self.study) {
            lines.add(&heading, text);
        }
        let minima = &self.study.minima;
        if let Some(lower) = &minima.lower {
            lines.add(&self.worded("Lower"), self.whole_sample(lower));
        }
        if let Some(full) = &minima.full_fit {
            lines.add("Full fit", self.whole_sample(full));
        }
        if let Some(unpenalised) = &self.study.unpenalised {
            lines.add(
                "",
                format!("with no penalty, {}", self.whole_sample(unpenalised)),
            );
        }
        for (rank, dip) in minima.local.iter().enumerate().take(MOST_DIPS) {
            let heading = if rank < minima.ties {
                "As low"
            } else {
                "Local"
            };
            lines.add(&self.worded(heading), self.sample(dip));
        }
        if minima.local.len() > MOST_DIPS {
            let at_least = if minima.has_more_minima {
                "at least "
            } else {
                ""
            };
            lines.add(
                "",
                format!("and {at_least}{} more", minima.local.len() - MOST_DIPS),
            );
        }
        for saddle in minima.saddles.iter().take(MOST_DIPS) {
            lines.add("Saddle", self.sample(saddle));
        }
    }

    fn descents(&self, lines: &mut Lines) {
        let reports = &self.found.descents;
        let has_one_start = reports
            .iter()
            .all(|report| report.start == reports[0].start);
        for (descent, report) in self.study.descents.iter().zip(reports) {
            let mut name = match &descent.method {
                Method::Run(run_settings) => run_settings.to_string(),
                Method::Recorded(_) => report.optimizer.to_owned(),
            };
            if !has_one_start {
                name += &format!(", from {}", self.theta(&report.start, &self.shown));
            }
            lines.add(
                &self.worded("Descent"),
                format!("{name}: {}", self.outcome(descent, report)),
            );
            if let Some(EarlyStop { step, cost }) = report.holdout {
                let cost = plain(cost, DIGITS);
                lines.add(
                    "",
                    format!("lowest held-out {} = {cost} at step {step}", self.letter()),
                );
            }
        }
        if let Some(rate) = self.found.largest_stable_rate {
            let mut text = format!(
                "the largest stable rate for plain {} is {}",
                self.worded("descent"),
                plain(rate, 5)
            );
            // A descent of the whole model would move these too, and may need a smaller rate.
            let roles = &self.analysis.plan.roles;
            if self
                .study
                .slice
                .held()
                .any(|(index, _)| roles[index] == Role::Free)
            {
                let moving: Vec<String> =
                    self.shown.iter().map(|&index| self.symbol(index)).collect();
                text += &format!(", moving only {}", moving.join(" and "));
            }
            lines.add("", text);
        }
    }

    fn outcome(&self, descent: &Descent, report: &DescentReport) -> String {
        let verdict = if report.diverged { "diverged to " } else { "" };
        let end = self.point(descent.end().cost, &report.theta, &self.shown);
        let note = descent
            .ending
            .note()
            .map(|note| format!(", {}", self.worded(note)))
            .unwrap_or_default();
        format!(
            "{verdict}{end} after {}{note}",
            counted(report.iterations, "step")
        )
    }
}
