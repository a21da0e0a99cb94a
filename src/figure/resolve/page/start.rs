//! Where the handle is when the page opens.

use crate::analysis::Study;
use crate::analysis::descent::{default_start, highest_corner};
use crate::figure::resolve::fit::prediction;
use crate::figure::spec::{Content, PanelSpec, Plane};
use crate::request::Interval;

/// The handle starts at least this share of each axis from its ends.
const MARGIN: f64 = 0.15;
/// Each place that is tried is this much of the way from the best θ to the one before.
const APPROACH: f64 = 0.75;
const TRIES: i32 = 16;
/// A line is in view if this share of its predictions is.
const IN_VIEW: f64 = 0.75;
/// Within this share of each axis of a mark, the handle's line would be taken for the mark's.
const NEAR_MARK: f64 = 0.05;

/// The ranges of the swept parameters.
pub fn view(study: &Study) -> Vec<Interval> {
    let drawn_cost = study.drawn_cost.as_ref();
    drawn_cost
        .map(|drawn_cost| drawn_cost.view())
        .unwrap_or_default()
}

/// Where the request's first descent started. Or else as far up the slope as keeps its line in
/// view on `panels`, and off the marks.
pub fn start(study: &Study, panels: &[&PanelSpec]) -> Vec<f64> {
    if let Some(descent) = study.descents.first() {
        return descent.steps[0].point.clone();
    }
    let view = view(study);
    if view.is_empty() {
        return default_start(&study.slice, &[]);
    }
    let candidate = |attempt: i32| {
        let mut region = Vec::new();
        for (range, best) in view.iter().zip(study.slice.anchor()) {
            let centre = range.fraction(best).clamp(MARGIN, 1.0 - MARGIN);
            let ends = [MARGIN, 1.0 - MARGIN]
                .map(|end| range.at(centre + APPROACH.powi(attempt) * (end - centre)));
            region.push(Interval::around(ends).spaced_like(*range));
        }
        highest_corner(&study.slice, &region)
    };
    let suits = |point: &Vec<f64>| {
        !is_near_mark(study, &view, point)
            && panels.iter().all(|panel| shows_fit(panel, study, point))
    };
    let found = (0..TRIES).map(candidate).find(suits);
    found.unwrap_or_else(|| candidate(0))
}

fn is_near_mark(study: &Study, view: &[Interval], point: &[f64]) -> bool {
    study.marks.iter().any(|mark| {
        let mark = study.slice.point(&mark.theta);
        view.iter().enumerate().all(|(axis, range)| {
            (range.fraction(mark[axis]) - range.fraction(point[axis])).abs() < NEAR_MARK
        })
    })
}

/// Whether a fit panel has the line or boundary of this point in view. Other panels have none to lose.
fn shows_fit(panel: &PanelSpec, study: &Study, point: &[f64]) -> bool {
    let Content::Fit(fit) = &panel.content else {
        return true;
    };
    let (scatter, prediction) = (
        &fit.scatter,
        prediction(&study.cost, study.slice.theta(point)),
    );
    if scatter.plane == Plane::Boundary {
        let sides = || {
            scatter
                .inputs
                .iter()
                .map(|row| (prediction.margin)(row) < 0.0)
        };
        return sides().any(|is_below| is_below) && sides().any(|is_below| !is_below);
    }
    let rows = prediction.at_rows(scatter);
    let in_view = rows.iter().filter(|&&[x, y]| panel.is_in_view([x, y, 0.0]));
    in_view.count() as f64 >= IN_VIEW * rows.len() as f64
}
