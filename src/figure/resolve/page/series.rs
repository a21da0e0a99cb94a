//! Each cost's handle, as the script's `SeriesData`.

use serde_json::{Value, json};

use super::costs::Costs;
use super::start::view;
use crate::analysis::Study;
use crate::figure::resolve::Resolver;
use crate::figure::spec::{Span, script_span};
use crate::math::number::{decimal, magnitude};
use crate::request::{Color, Interval};

impl Resolver<'_> {
    pub(super) fn series_data(&self, index: usize, start: &[f64], costs: &Costs) -> Value {
        let study = self.study(index);
        json!({
            "family": self.family(index),
            "surfaceCost": costs.surface_costs[index],
            "heightSign": study.heights.sign(),
            "heightOrigin": study.heights.origin,
            "start": start,
            "ranges": ranges(study).iter().map(script_span).collect::<Value>(),
            "color": self.handle_color(index).css(),
            "fit": costs.fits[index],
        })
    }

    /// The first study in which a point means the same as in this one.
    pub(super) fn family(&self, index: usize) -> usize {
        let slice = &self.study(index).slice;
        let mut studies = self.analysis.studies.iter();
        let first = studies.position(|other| other.slice.shares_axes_with(slice));
        first.unwrap_or(index)
    }

    /// That of the study's first path. Costs that are compared and have none lend their own.
    pub(super) fn handle_color(&self, index: usize) -> Color {
        if self.analysis.studies.len() > 1 && self.study(index).descents.is_empty() {
            self.palette.cost(index, 1.0).color
        } else {
            self.path_pen(index, 0, 1.0).color
        }
    }
}

/// How far each moving parameter ranges: its axis, or else to the power of ten above its best value.
fn ranges(study: &Study) -> Vec<Span> {
    let view = view(study);
    if !view.is_empty() {
        return view.into_iter().map(Span::swept).collect();
    }
    let mut ranges = Vec::new();
    for best in study.slice.anchor() {
        let power = if best == 0.0 { 0 } else { magnitude(best) };
        ranges.push(Span::linear(Interval::around([
            0.0,
            decimal(1.0, power + 1),
        ])));
    }
    ranges
}
