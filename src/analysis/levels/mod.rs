//! The heights of a map's contours, and the refusal of a look that leaves nothing to see.

mod automatic;
mod widening;

use automatic::Bottom;

use super::{PanelGroup, Study};
use crate::math::number::plain;
use crate::math::tolerance::SOLVER_ERROR;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Levels, Look, Panel};

/// The heights, rising; none unless two parameters are swept. Refuses a look that leaves nothing to see.
pub(super) fn choose(study: &Study, look: &Look) -> Result<Vec<f64>> {
    let Some(drawn_cost) = study
        .drawn_cost
        .as_ref()
        .filter(|drawn_cost| drawn_cost.view().len() == 2)
    else {
        return Ok(Vec::new());
    };
    let heights = match &look.levels {
        Some(Levels::Heights(heights)) => heights.clone(),
        Some(Levels::Count(count)) => automatic::heights(study, drawn_cost, look, Some(*count)),
        None => automatic::heights(study, drawn_cost, look, None),
    };
    let mut heights = distinct(heights);
    heights.retain(|&height| look.cost_range.is_none_or(|range| range.contains(height)));
    if let Some(Levels::Heights(_)) = look.levels {
        let [lowest, highest] = height_span(study);
        if !heights
            .iter()
            .any(|&height| lowest < height && height < highest)
        {
            let within = look.cost_range.map_or("", |_| " and within --cost-range");
            refuse!(
                Field::Levels,
                "--levels draws no contour: {}. Give heights between these{within}, or a count",
                runs_over([lowest, highest], look)
            );
        }
    }
    Ok(heights)
}

/// Refuses a `--cost-range` or `--log` that leaves a panel with nothing to show.
pub(super) fn check_cost_axes(studies: &[Study], cells: &[PanelGroup], look: &Look) -> Result<()> {
    if look.cost_range.is_none() && !look.log {
        return Ok(());
    }
    for cell in cells.iter().filter(|cell| cell.panel != Panel::Fit) {
        let spans = cell
            .studies
            .iter()
            .flat_map(|&index| height_span(&studies[index]));
        check_cost_axis(extremes(spans), cell.panel, look)?;
    }
    Ok(())
}

fn check_cost_axis([lowest, highest]: [f64; 2], panel: Panel, look: &Look) -> Result<()> {
    if lowest > highest {
        return Ok(());
    }
    let runs = runs_over([lowest, highest], look);
    if look.log && panel != Panel::Contour && highest <= 0.0 {
        refuse!(
            Field::Log,
            "--log needs costs above 0, and {runs}: drop --log, or add --relative"
        );
    }
    if let Some(range) = look.cost_range
        && (range.to() <= lowest || range.from() >= highest)
    {
        refuse!(
            Field::CostRange,
            "--cost-range leaves nothing to see: {runs}. Give a range that overlaps that"
        );
    }
    Ok(())
}

fn runs_over([lowest, highest]: [f64; 2], look: &Look) -> String {
    let (lowest, highest) = (plain(lowest, 4), plain(highest, 4));
    let name = if look.relative { "ΔJ" } else { "J" };
    format!("{name} runs from {lowest} to {highest} here")
}

/// The lowest and highest height in view or, where nothing is swept, along the descents.
fn height_span(study: &Study) -> [f64; 2] {
    let height = |cost| study.heights.height(cost);
    match &study.drawn_cost {
        Some(drawn_cost) => {
            let costs = drawn_cost.grid.costs();
            let dip = Bottom::find(study, drawn_cost).filter(|dip| dip.is_in_view);
            extremes(
                costs
                    .iter()
                    .copied()
                    .chain(dip.map(|dip| dip.cost))
                    .map(height),
            )
        }
        None => {
            let steps = study.descents.iter().flat_map(|descent| &descent.steps);
            extremes(steps.map(|step| height(step.cost)))
        }
    }
}

fn extremes(costs: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut ends = [f64::INFINITY, f64::NEG_INFINITY];
    for cost in costs.filter(|cost| cost.is_finite()) {
        ends = [ends[0].min(cost), ends[1].max(cost)];
    }
    ends
}

fn distinct(mut heights: Vec<f64>) -> Vec<f64> {
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights
}

impl Study {
    /// Whether any height in view is below 0 by more than rounding.
    pub fn has_negative_heights(&self) -> bool {
        let [lowest, highest] = height_span(self);
        lowest < -SOLVER_ERROR * (highest.abs() + self.heights.origin.abs())
    }

    /// Those of `heights` that J does not reach in view.
    pub fn missed_heights(&self, heights: &[f64]) -> Vec<f64> {
        let [lowest, highest] = height_span(self);
        let has_ring =
            |height: &f64| lowest < *height && *height < highest && self.levels.contains(height);
        heights
            .iter()
            .copied()
            .filter(|height| !has_ring(height))
            .collect()
    }

    /// The heights that have a contour for what they are, and so are not round: that which touches
    /// a constraint, those of saddles, and that of the lowest pass between dips.
    pub fn special_heights(&self) -> Vec<f64> {
        let touching = self.constraint().and_then(|constraint| constraint.height);
        let saddles = self.minima.contoured_saddles().map(|saddle| saddle.cost);
        let costs = touching.into_iter().chain(saddles);
        costs.map(|cost| self.heights.height(cost)).collect()
    }
}
