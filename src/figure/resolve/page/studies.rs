//! Each cost's handle, as the script's `StudyData`.

use serde_json::{Value, json};

use super::costs::Costs;
use super::rules;
use crate::analysis::Study;
use crate::figure::resolve::Resolver;
use crate::math::number::{decimal, magnitude};
use crate::request::{Color, Panel};

impl Resolver<'_> {
    pub(super) fn study_data(&self, index: usize, costs: &Costs) -> Value {
        let (study, studies) = (self.study(index), &self.analysis.studies);
        let family = studies
            .iter()
            .position(|other| other.slice.shares_axes_with(&study.slice));
        // Only the history needs it, for its dashed line.
        let tells_minimum = self.analysis.plan.shows(Panel::History) && !self.look.hide_minimum;
        let minimum = study.minima.marked().filter(|_| tells_minimum);
        json!({
            "family": family,
            "relief": costs.surface_costs[index],
            "start": rules::start(study),
            "sizes": sizes(study),
            "color": self.handle_color(index).css(),
            "fit": costs.fits[index],
            "minimum": minimum.map(|minimum| study.slice.point(&minimum.theta)),
        })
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

/// How far each moving parameter ranges: its axis, or else the power of ten above its best value.
fn sizes(study: &Study) -> Vec<f64> {
    let view = rules::view(study);
    if !view.is_empty() {
        return view.into_iter().map(|range| range.span()).collect();
    }
    let mut sizes = Vec::new();
    for best in study.slice.anchor() {
        let power = if best == 0.0 { 0 } else { magnitude(best) };
        sizes.push(decimal(1.0, power + 1));
    }
    sizes
}
