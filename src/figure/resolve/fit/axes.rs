//! The axes of a fit panel, which hold the data and as much of the fits as does not dwarf it.

use crate::data::dataset::Dataset;
use crate::figure::spec::{AxisSpec, Plane, Prediction, Scaling, Scatter, Span};
use crate::figure::wording::Wording;
use crate::request::{Interval, Scale};

/// The frame grows to hold a fit by at most so many spans of the data: at the rows, and between them.
const REACH_AT_ROWS: f64 = 2.0;
const REACH_BETWEEN_ROWS: f64 = 0.15;
const MARGIN: f64 = 0.06;

pub fn axes(
    words: &Wording,
    data: &Dataset,
    scatter: &Scatter,
    held_out: Option<&Scatter>,
    predictions: &[Prediction],
) -> Vec<AxisSpec> {
    let rows = || {
        [scatter]
            .into_iter()
            .chain(held_out)
            .flat_map(|it| &it.points)
    };
    let [mut across, mut up] = [0, 1].map(|axis| Interval::around(rows().map(|point| point[axis])));
    if turns_about_origin(scatter, predictions) && across.padded(1.0, 1.0).contains(0.0) {
        [across, up] = [across, up].map(|axis| Interval::around([axis.from(), axis.to(), 0.0]));
    }
    let up = heights(scatter, predictions, across, up);
    let [x, y] = [across, up].map(|extent| extent.padded(MARGIN, MARGIN));
    let input = |index, extent| {
        (
            input_span(data, index, extent),
            words.feature_title(data, index),
        )
    };
    let axes = match scatter.plane {
        Plane::Curve => [input(0, x), (Span::linear(y), words.target_title(data))],
        Plane::Boundary => [input(0, x), input(1, y)],
        Plane::Agreement => [
            (Span::linear(x), words.actual_title(data)),
            (Span::linear(y), words.predicted_title(data)),
        ],
    };
    axes.map(|(span, title)| AxisSpec {
        span,
        titles: vec![title],
    })
    .into()
}

/// Whether every curve passes through (0, 0), which is then worth showing.
fn turns_about_origin(scatter: &Scatter, predictions: &[Prediction]) -> bool {
    scatter.plane == Plane::Curve
        && !predictions.is_empty()
        && predictions
            .iter()
            .all(|curve| (curve.output)(&[0.0]) == 0.0)
}

fn heights(
    scatter: &Scatter,
    predictions: &[Prediction],
    across: Interval,
    data: Interval,
) -> Interval {
    let far = data.padded(REACH_AT_ROWS, REACH_AT_ROWS);
    let near = data.padded(REACH_BETWEEN_ROWS, REACH_BETWEEN_ROWS);
    let mut heights = data.ends().to_vec();
    let bar_ends = scatter.error_bars().flatten().map(|[_, height]| height);
    heights.extend(bar_ends.filter(|&height| far.contains(height)));
    for prediction in predictions {
        let at_rows = prediction
            .at_rows(scatter)
            .into_iter()
            .map(|[_, height]| height);
        heights.extend(at_rows.filter(|&height| far.contains(height)));
        if scatter.plane == Plane::Curve {
            let between = prediction
                .samples(across)
                .into_iter()
                .map(|[_, height]| height);
            heights.extend(between.filter(|&height| near.contains(height)));
        }
    }
    Interval::around(heights)
}

/// An axis of dates has a calendar's ticks, unless scaling has made other numbers of them.
fn input_span(data: &Dataset, input: usize, extent: Interval) -> Span {
    match data.input_details[input].first_date {
        Some(origin) if data.input_scale() == Scale::None => {
            Span::new(extent, Scaling::Calendar(origin))
        }
        Some(_) | None => Span::linear(extent),
    }
}
