//! Confidence regions, for the report and the summary.

use serde::Serialize;

use super::as_map;
use crate::analysis::{Analysis, ConfidenceInterval, Study};
use crate::math::number::{TYPED_DIGITS, plain, resolving_digits};

const DIGITS: usize = 6;
const ERROR_DIGITS: usize = 3;

/// One confidence level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ConfidenceReport {
    /// The level, in per cent.
    pub percent: f64,
    /// J at the edge of the region.
    pub cost: f64,
    /// On a curve, the lower and upper ends. An open end is `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[Option<f64>; 2]>,
    /// From `jplot cost`, the same for each fitted parameter.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    pub intervals: Vec<(String, [Option<f64>; 2])>,
}

impl ConfidenceReport {
    pub(super) fn all(analysis: &Analysis, study: &Study) -> Vec<Self> {
        let is_swept = !analysis.plan.swept.is_empty();
        let named = |it: &ConfidenceInterval| (analysis.parameters.key(it.parameter), it.ends);
        let reports = study.confidence.iter().map(|region| Self {
            percent: region.percent,
            cost: study.heights.sense.signed(region.cost),
            interval: region
                .intervals
                .first()
                .filter(|_| is_swept)
                .map(|it| it.ends),
            intervals: region
                .intervals
                .iter()
                .filter(|_| !is_swept)
                .map(named)
                .collect(),
        });
        reports.collect()
    }
}

/// The summary's lines, each with its heading.
pub(super) fn lines(analysis: &Analysis, study: &Study) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for region in &study.confidence {
        let mut heading = format!("{}%", plain(region.percent, TYPED_DIGITS));
        if region.intervals.is_empty() {
            let letter = study.cost_letter(&analysis.plan);
            let edge = plain(study.heights.sense.signed(region.cost), DIGITS);
            lines.push((
                heading.clone(),
                format!("the joint region ends at {letter} = {edge}"),
            ));
        }
        for interval in &region.intervals {
            let symbol = analysis.parameters.symbol(interval.parameter);
            lines.push((std::mem::take(&mut heading), describe(&symbol, interval)));
        }
    }
    lines
}

/// "τ = 38.1 -2.2 +2.4, from 35.9 to 40.5"
fn describe(symbol: &str, &ConfidenceInterval { best, ends, .. }: &ConfidenceInterval) -> String {
    let errors = ends.map(|end| end.map(|end| (end - best).abs()));
    let widest = errors.into_iter().flatten().fold(0.0, f64::max);
    let digits = if widest > 0.0 {
        resolving_digits(best, widest).max(DIGITS)
    } else {
        DIGITS
    };
    let error = |error: Option<f64>| error.map_or("∞".to_owned(), |it| plain(it, ERROR_DIGITS));
    let errors = match errors.map(error) {
        [below, above] if below == above => format!("± {above}"),
        [below, above] => format!("-{below} +{above}"),
    };
    let span = match ends.map(|end| end.map(|end| plain(end, digits))) {
        [Some(from), Some(to)] => format!("from {from} to {to}"),
        [Some(from), None] => format!("from {from}, with no upper end"),
        [None, Some(to)] => format!("up to {to}, with no lower end"),
        [None, None] => "with no end on either side".to_owned(),
    };
    format!("{symbol} = {} {errors}, {span}", plain(best, digits))
}
