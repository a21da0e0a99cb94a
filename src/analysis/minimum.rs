//! The minimum of a study, and what may honestly be said of it.

use super::draft::Draft;
use super::plan::Plan;
use crate::objective::Sample;
use crate::request::Interval;
use crate::sweep::{Dips, Grid, coincide, flat_stretch};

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
    /// Whether no other values of the parameters that are not fixed cost as little.
    pub unique: bool,
    /// Whether it lies within the swept ranges.
    pub in_view: bool,
}

/// What a minimum is the lowest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MinimumKind {
    /// No θ of the full model costs less.
    Global,
    /// No θ with the fixed values costs less.
    Constrained,
    /// The cost is not convex, and a search found nothing lower.
    LowestFound,
}

#[derive(Clone, Debug, Default)]
pub struct Minima {
    /// `None` where no minimum is attained.
    pub lowest: Option<Minimum>,
    /// The best θ of the full model, when fixing a parameter has cost something.
    pub full_fit: Option<Sample>,
    /// Other dips, lowest first.
    pub local: Vec<Sample>,
    /// How many of `local` are as low as `lowest`.
    pub ties: usize,
    /// The outline of a flat bottom, as points of the slice.
    pub flat: Vec<Vec<f64>>,
    /// Whether `lowest` is only where the range ends.
    pub on_edge: bool,
}

impl Minima {
    /// `grid` is fine enough to show every dip; without one, nothing is swept.
    pub(super) fn of(draft: &Draft, plan: &Plan, grid: Option<&Grid>) -> Self {
        let view: Vec<Interval> = grid
            .iter()
            .flat_map(|grid| grid.axes())
            .map(|axis| axis.interval)
            .collect();
        let minimum = |point: &[f64], kind, unique| {
            let Sample { theta, cost } = draft.slice.sample(point);
            Minimum {
                theta,
                cost,
                kind,
                unique,
                in_view: view.iter().zip(point).all(|(range, &v)| range.contains(v)),
            }
        };
        let solved = draft.anchor.attained.then(|| draft.slice.anchor());
        if draft.slice.cost.is_convex() {
            let Some(point) = solved else {
                return Self::default();
            };
            let full_fit = better_full_fit(draft, plan, draft.slice.value(&point));
            let kind = if full_fit.is_some() {
                MinimumKind::Constrained
            } else {
                MinimumKind::Global
            };
            let mut lowest = minimum(&point, kind, draft.anchor.unique);
            let flat = grid.filter(|_| !lowest.unique).map_or(Vec::new(), |grid| {
                let top = grid.spread().last().copied().unwrap_or(lowest.cost);
                flat_stretch(
                    &draft.slice,
                    &view,
                    lowest.cost,
                    1e-10 * (top - lowest.cost) + 1e-14 * lowest.cost,
                )
            });
            // Any point of a flat stretch will do, so one that can be seen is best.
            if !lowest.in_view && !flat.is_empty() {
                let middle =
                    |j: usize| flat.iter().map(|point| point[j]).sum::<f64>() / flat.len() as f64;
                lowest = minimum(
                    &(0..view.len()).map(middle).collect::<Vec<_>>(),
                    kind,
                    false,
                );
            }
            return Self {
                lowest: Some(lowest),
                full_fit: full_fit.flatten(),
                flat,
                ..Self::default()
            };
        }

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
            lowest: first.map(|(point, _)| minimum(&point, MinimumKind::LowestFound, unique)),
            local: found
                .iter()
                .map(|(point, _)| draft.slice.sample(point))
                .collect(),
            ties,
            on_edge,
            ..Self::default()
        }
    }
}

/// `Some` if the full model costs less than `cost`, with its best θ if it attains one.
fn better_full_fit(draft: &Draft, plan: &Plan, cost: f64) -> Option<Option<Sample>> {
    let fixed = plan.fixed();
    let model = draft
        .cost
        .scoring()
        .filter(|_| fixed.iter().any(Option::is_some))?;
    let full = model.solve(&vec![None; fixed.len()]);
    let sample = draft.cost.slice(&full.theta, &[]).sample(&[]);
    let rounding = 1e-11 * cost + 1e-15 * rounding_scale(draft);
    match full.attained {
        true => (sample.cost < cost - rounding).then_some(Some(sample)),
        false => Some(None),
    }
}

/// Absolute error passes on the rounding of the target; the other losses square it away.
fn rounding_scale(draft: &Draft) -> f64 {
    let absolute = draft
        .cost
        .scoring()
        .filter(|model| model.loss == crate::request::Loss::Absolute);
    absolute.map_or(0.0, |model| {
        model
            .data
            .target
            .iter()
            .fold(0.0, |most, y| y.abs().max(most))
    })
}
