//! The minimum of a study, and what may honestly be said of it.

use super::Draft;
use super::plan::Plan;
use crate::loss::Scoring;
use crate::objective::Sample;
use crate::request::Interval;
use crate::sweep::{Dips, Grid, coincide, flat_stretch};

/// A flat bottom may rise by this share of the view's relief, and this share of its own cost.
const FLAT_TO_RELIEF: f64 = 1e-10;
const FLAT_TO_COST: f64 = 1e-14;

/// Two solutions of one problem agree to this share of their cost, and this share of the target.
const SOLVED_COST_ERROR: f64 = 1e-11;
const RESIDUAL_ERROR: f64 = 1e-15;

/// The lowest point of a cost.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Minimum {
    /// The whole vector, θ₀ first; for a function, its variables in axis order.
    pub theta: Vec<f64>,
    /// J(θ).
    pub cost: f64,
    /// What it is the lowest of.
    pub kind: MinimumKind,
    /// Whether no other values of the parameters that are not fixed were found to cost as little.
    pub unique: bool,
    /// Whether it lies within the swept ranges.
    pub in_view: bool,
}

/// What a minimum is the lowest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MinimumKind {
    /// No θ of the full model costs less.
    Global,
    /// No θ with the fixed values costs less.
    Constrained,
    /// It is a dip, and something lower was found elsewhere.
    Local,
    /// It is only where the range ends, with J still falling.
    Edge,
    /// A search found nothing lower, but could not prove that there is nothing.
    LowestFound,
}

/// Why a cost has no lowest point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMinimum {
    /// A boundary parts the classes, and J falls as the sigmoid across it sharpens.
    Separable,
    /// J falls towards a floor as the parameters grow.
    KeepsFalling,
    /// J has no floor, as at a pole.
    FallsWithoutLimit,
}

/// All that is known of where a cost is low.
#[derive(Clone, Debug, Default)]
pub struct Minima {
    pub lowest: Option<Minimum>,
    /// Why `lowest` is missing, if it was sought.
    pub why_none: Option<NoMinimum>,
    /// The best θ of the full model, when fixing a parameter has cost something.
    pub full_fit: Option<Sample>,
    /// What shows that `lowest` is only a local minimum.
    pub lower: Option<Sample>,
    /// The other dips in view, lowest first.
    pub local: Vec<Sample>,
    /// How many of `local` are as low as `lowest`.
    pub ties: usize,
    /// Whether the search stopped before it had been to every dip.
    pub has_more_dips: bool,
    /// Sought only where the view holds no dip.
    pub saddles: Vec<Sample>,
    /// The saddles between a few dips of a map, lowest first, whose contours part the dips.
    pub passes: Vec<Sample>,
    /// The outline of a flat bottom, as points of the slice.
    pub flat: Vec<Vec<f64>>,
    /// Whether `lowest` is only where the range ends.
    pub on_edge: bool,
}

/// What the model would gain if nothing were fixed.
enum FullFit {
    NoBetter,
    Better(Sample),
    Unattained,
}

impl Minimum {
    fn at(
        point: &[f64],
        draft: &Draft,
        view: &[Interval],
        kind: MinimumKind,
        unique: bool,
    ) -> Self {
        let Sample { theta, cost } = draft.slice.sample(point);
        let in_view = view
            .iter()
            .zip(point)
            .all(|(range, &value)| range.contains(value));
        Self {
            theta,
            cost,
            kind,
            unique,
            in_view,
        }
    }
}

impl Minima {
    /// `grid` is fine enough to show every dip; without one, nothing is swept.
    pub(super) fn of(draft: &Draft, plan: &Plan, grid: Option<&Grid>) -> Self {
        if draft.cost.is_convex() {
            Self::solved(draft, plan, grid)
        } else {
            Self::searched(draft, grid)
        }
    }

    /// Whether `lowest` is only where the range ends.
    pub fn is_on_edge(&self) -> bool {
        self.on_edge
    }

    /// The lowest point, if it is a minimum and so has a marker.
    pub fn marked(&self) -> Option<&Minimum> {
        self.lowest.as_ref().filter(|_| !self.is_on_edge())
    }

    /// For a convex cost, whose solver has the last word.
    fn solved(draft: &Draft, plan: &Plan, grid: Option<&Grid>) -> Self {
        if !draft.anchor.attained {
            return Self {
                why_none: Some(NoMinimum::Separable),
                ..Self::default()
            };
        }
        let view = view_of(grid);
        let point = draft.slice.anchor();
        let (kind, full_fit) = match FullFit::against(draft.slice.value(&point), draft, plan) {
            FullFit::NoBetter => (MinimumKind::Global, None),
            FullFit::Better(sample) => (MinimumKind::Constrained, Some(sample)),
            FullFit::Unattained => (MinimumKind::Constrained, None),
        };
        let mut lowest = Minimum::at(&point, draft, &view, kind, draft.anchor.unique);
        let flat = match grid {
            Some(grid) if !lowest.unique => flat_bottom(draft, grid, lowest.cost),
            _ => Vec::new(),
        };
        // Any point of a flat bottom will do, so one that can be seen is best.
        if !lowest.in_view && !flat.is_empty() {
            lowest = Minimum::at(&centroid(&flat), draft, &view, kind, false);
        }
        Self {
            lowest: Some(lowest),
            full_fit,
            flat,
            ..Self::default()
        }
    }

    fn searched(draft: &Draft, grid: Option<&Grid>) -> Self {
        let view = view_of(grid);
        let solved = draft.anchor.attained.then(|| draft.slice.anchor());
        let Dips {
            mut found,
            bottomless,
            mut on_edge,
            mut shared,
            tolerance,
        } = grid
            .map(|grid| Dips::of(&draft.slice, grid))
            .unwrap_or_default();
        let attained = !bottomless && (solved.is_some() || draft.cost.scoring().is_none());
        // The solver's point is the more precise, and may lie outside the view.
        let solved = solved.map(|point| (draft.slice.value(&point), point));
        let is_beaten = |(_, least): &(Vec<f64>, f64)| {
            solved
                .as_ref()
                .is_some_and(|(cost, _)| *cost <= least + tolerance)
        };
        if !attained || found.first().is_some_and(is_beaten) {
            found.drain(..usize::from(on_edge));
            (on_edge, shared) = (false, false);
        }
        if let Some((cost, point)) = solved {
            found.retain(|(other, _)| !coincide(&view, &point, other));
            found.insert(
                found.partition_point(|(_, other)| *other < cost - tolerance),
                (point, cost),
            );
        }
        let first = (attained && !found.is_empty()).then(|| found.remove(0));
        let ties = found
            .iter()
            .filter(|(_, cost)| {
                first
                    .as_ref()
                    .is_some_and(|(_, least)| *cost <= least + tolerance)
            })
            .count();
        let unique = ties == 0 && !shared && draft.anchor.unique;
        Self {
            lowest: first.map(|(point, _)| {
                Minimum::at(
                    &point,
                    draft,
                    &view,
                    if on_edge {
                        MinimumKind::Edge
                    } else {
                        MinimumKind::LowestFound
                    },
                    unique,
                )
            }),
            local: found
                .iter()
                .map(|(point, _)| draft.slice.sample(point))
                .collect(),
            why_none: (!attained).then_some(if bottomless {
                NoMinimum::FallsWithoutLimit
            } else {
                NoMinimum::KeepsFalling
            }),
            ties,
            on_edge,
            ..Self::default()
        }
    }
}

impl FullFit {
    /// `cost` is the least with the plan's values fixed.
    fn against(cost: f64, draft: &Draft, plan: &Plan) -> Self {
        let fixed = draft.fixed(plan);
        if fixed.iter().all(Option::is_none) {
            return Self::NoBetter;
        }
        match draft.cost.solve(&vec![None; fixed.len()]) {
            Ok(Some(full)) if full.attained => {
                let sample = draft.cost.sample(&full.theta);
                let rounding =
                    SOLVED_COST_ERROR * cost + draft.cost.scoring().map_or(0.0, cost_of_rounding);
                if sample.cost < cost - rounding {
                    Self::Better(sample)
                } else {
                    Self::NoBetter
                }
            }
            _ => Self::Unattained,
        }
    }
}

/// What an exact fit may cost, from the rounding of its residuals.
fn cost_of_rounding(scoring: &Scoring) -> f64 {
    let targets = scoring.data.target.iter();
    let largest = targets.fold(0.0, |most, y| y.abs().max(most));
    scoring.loss.value(RESIDUAL_ERROR * largest) - scoring.loss.value(0.0)
}

fn view_of(grid: Option<&Grid>) -> Vec<Interval> {
    let axes = grid.iter().flat_map(|grid| grid.axes());
    axes.map(|axis| axis.interval).collect()
}

/// The outline of where a convex cost stays at its `least`.
fn flat_bottom(draft: &Draft, grid: &Grid, least: f64) -> Vec<Vec<f64>> {
    let relief = grid.spread().last().map_or(0.0, |highest| highest - least);
    let tolerance = FLAT_TO_RELIEF * relief + FLAT_TO_COST * least;
    flat_stretch(&draft.slice, &view_of(Some(grid)), least, tolerance)
}

fn centroid(points: &[Vec<f64>]) -> Vec<f64> {
    (0..points[0].len())
        .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
        .collect()
}
