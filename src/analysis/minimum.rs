//! The minimum of a study, and what is known about it.

use super::SolvedCost;
use super::plan::Plan;
use crate::analysis::search::{Lowest, Optimality, SearchResult, cost_of_residuals};
use crate::analysis::sweep::{is_in_view, minimiser_set};
use crate::cost::Sample;
use crate::cost::loss::free_parameters;
use crate::math::grid::Grid;
use crate::request::Interval;

/// J counts as constant within this share of its range over the view, plus this share of its least
/// value. The first covers the solver's error, and the second rounding.
const FLAT_SHARE_OF_RANGE: f64 = 1e-10;
const FLAT_SHARE_OF_COST: f64 = 1e-14;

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
    /// J on the held-out rows, without any penalty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holdout: Option<f64>,
}

/// What a minimum is the lowest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MinimumKind {
    /// No θ of the full model costs less.
    Global,
    /// No θ with the fixed values costs less, or it lies on a bound and no θ within the bounds does.
    Constrained,
    /// It is a local minimum, and something lower was found elsewhere.
    Local,
    /// It is only where the range ends, with J still falling.
    Edge,
    /// A search found nothing lower, but could not prove that there is nothing.
    LowestFound,
}

/// Why a cost has no lowest point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoMinimum {
    /// A boundary separates the classes, and J falls as the sigmoid across it steepens.
    Separable,
    /// J approaches a lower bound as the parameters grow.
    KeepsFalling,
    /// J has no lower bound, as at a pole.
    FallsWithoutLimit,
    /// J approaches its lowest value in view at a jump, and is higher at the jump itself.
    AtJump,
}

/// Past this many, markers would hide the contours, so the other local minima are only counted.
pub const MOST_MARKED_MINIMA: usize = 20;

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
    /// The other local minima (dips) in view, lowest first.
    pub local: Vec<Sample>,
    /// How many of `local` are as low as `lowest`.
    pub ties: usize,
    /// Whether the search stopped before it had been to every dip.
    pub has_more_minima: bool,
    /// Sought only where the view holds no dip.
    pub saddles: Vec<Sample>,
    /// On a map with a few local minima, the saddles between them, lowest first.
    pub passes: Vec<Sample>,
    /// The outline of a flat bottom, as points of the slice.
    pub flat: Vec<Vec<f64>>,
}

/// What the model would gain if nothing were fixed.
enum FullFit {
    NoBetter,
    Better(Sample),
    Unattained,
}

impl Minimum {
    pub(crate) fn sample(&self) -> Sample {
        Sample {
            theta: self.theta.clone(),
            cost: self.cost,
        }
    }

    fn at(
        point: &[f64],
        solved_cost: &SolvedCost,
        view: &[Interval],
        kind: MinimumKind,
        unique: bool,
    ) -> Self {
        let Sample { theta, cost } = solved_cost.slice.sample(point);
        let in_view = is_in_view(view, point);
        let held_out = solved_cost.cost.held_out();
        Self {
            holdout: held_out.map(|cost| cost.sample(&theta).cost),
            theta,
            // Adding zero turns −0 into 0.
            cost: cost + 0.0,
            kind,
            unique,
            in_view,
        }
    }
}

impl Minima {
    /// `grid` is fine enough to show every dip; without one, nothing is swept.
    pub(super) fn find(solved_cost: &SolvedCost, plan: &Plan, grid: Option<&Grid>) -> Self {
        let mut minima = if solved_cost.cost.is_convex() {
            Self::solved(solved_cost, plan, grid)
        } else {
            Self::searched(solved_cost, plan, grid)
        };
        let (domain, free) = (
            solved_cost.cost.domain(),
            free_parameters(&solved_cost.fixed(plan)),
        );
        if let Some(lowest) = &mut minima.lowest
            && lowest.kind == MinimumKind::Global
            && free
                .iter()
                .any(|&index| domain.is_on_bound(index, lowest.theta[index]))
        {
            lowest.kind = MinimumKind::Constrained;
        }
        minima
    }

    /// Whether `lowest` is only where the range ends.
    pub fn is_on_edge(&self) -> bool {
        let lowest = self.lowest.as_ref();
        lowest.is_some_and(|lowest| lowest.kind == MinimumKind::Edge)
    }

    /// The lowest point, if it is a minimum and so has a marker.
    pub fn marked(&self) -> Option<&Minimum> {
        self.lowest.as_ref().filter(|_| !self.is_on_edge())
    }

    /// The lowest point, if it is on the range's edge and would be overlooked among marked dips.
    pub fn marked_edge(&self) -> Option<&Minimum> {
        let is_among_dips = self.is_on_edge() && !self.marked_local_minima().is_empty();
        self.lowest.as_ref().filter(|_| is_among_dips)
    }

    /// The other dips, unless there are so many that they are only counted.
    pub fn marked_local_minima(&self) -> &[Sample] {
        if self.local.len() > MOST_MARKED_MINIMA {
            &[]
        } else {
            &self.local
        }
    }

    /// The saddles that have a contour of their own: those sought, and the lowest pass between dips.
    pub fn contoured_saddles(&self) -> impl Iterator<Item = &Sample> {
        self.saddles.iter().chain(self.passes.first())
    }

    /// For a convex cost, whose solver's answer is the global minimum.
    fn solved(solved_cost: &SolvedCost, plan: &Plan, grid: Option<&Grid>) -> Self {
        if !solved_cost.anchor.attained {
            return Self {
                why_none: Some(NoMinimum::Separable),
                ..Self::default()
            };
        }
        let view = view_of(grid);
        let point = solved_cost.slice.anchor();
        let (kind, full_fit) =
            match FullFit::compare(solved_cost.slice.value(&point), solved_cost, plan) {
                FullFit::NoBetter => (MinimumKind::Global, None),
                FullFit::Better(sample) => (MinimumKind::Constrained, Some(sample)),
                FullFit::Unattained => (MinimumKind::Constrained, None),
            };
        let mut lowest = Minimum::at(&point, solved_cost, &view, kind, solved_cost.anchor.unique);
        let flat = match grid {
            Some(grid) if !lowest.unique => flat_bottom(solved_cost, grid, lowest.cost),
            _ => Vec::new(),
        };
        // Any point of a flat bottom will do, so one that can be seen is best.
        if !lowest.in_view && !flat.is_empty() {
            lowest = Minimum::at(&centroid(&flat), solved_cost, &view, kind, false);
        }
        Self {
            lowest: Some(lowest),
            full_fit,
            flat,
            ..Self::default()
        }
    }

    /// For any other cost, whose view is searched.
    fn searched(solved_cost: &SolvedCost, plan: &Plan, grid: Option<&Grid>) -> Self {
        let slice = &solved_cost.slice;
        let fixed = solved_cost.fixed(plan);
        let free = free_parameters(&fixed);
        let is_function = solved_cost.cost.predictor().is_none();
        let keeps_falling = !is_function && !solved_cost.anchor.attained;
        // A function's view holds all that is free, unless a variable is held at its best.
        let is_fit = !is_function || plan.holds_best() || grid.is_none();
        let result = match grid {
            _ if is_fit && solved_cost.anchor.attained => SearchResult::for_fit(slice, grid, &free),
            Some(grid) if solved_cost.cost.is_sampled() => SearchResult::for_samples(grid),
            Some(grid) if keeps_falling => SearchResult::local_minima_only(slice, grid),
            Some(grid) => SearchResult::for_function(slice, grid),
            None => SearchResult::default(),
        };
        let samples = |points: &[Vec<f64>]| points.iter().map(|at| slice.sample(at)).collect();
        let mut minima = Self {
            local: samples(&result.local_minima),
            ties: result.ties,
            has_more_minima: result.is_incomplete,
            saddles: samples(&result.saddles),
            passes: samples(&result.separating_saddles),
            ..Self::default()
        };
        let Some(Lowest {
            point,
            optimality,
            is_unique,
        }) = result.lowest
        else {
            if keeps_falling {
                minima.why_none = Some(NoMinimum::KeepsFalling);
            } else if result.has_pole {
                minima.why_none = Some(NoMinimum::FallsWithoutLimit);
            } else if result.is_lowest_at_jump {
                minima.why_none = Some(NoMinimum::AtJump);
            }
            return minima;
        };
        // Each value that is listed for a function's variable makes a function of its own.

        let listed = usize::from(is_function && plan.compared.is_some());
        let kind = match optimality {
            Optimality::Proved if free.len() + listed == fixed.len() => MinimumKind::Global,
            Optimality::Proved if is_function => MinimumKind::Constrained,
            Optimality::Proved => {
                if let FullFit::Better(sample) =
                    FullFit::compare(slice.value(&point), solved_cost, plan)
                {
                    minima.full_fit = Some(sample);
                }
                MinimumKind::Constrained
            }
            Optimality::LowerExists(lower) => {
                minima.lower = lower;
                MinimumKind::Local
            }
            Optimality::Edge => MinimumKind::Edge,
            Optimality::Undecided => MinimumKind::LowestFound,
        };
        let unique = is_unique && solved_cost.anchor.unique;
        minima.lowest = Some(Minimum::at(
            &point,
            solved_cost,
            &view_of(grid),
            kind,
            unique,
        ));
        minima
    }
}

impl FullFit {
    /// `cost` is the least with the plan's values fixed.
    fn compare(cost: f64, solved_cost: &SolvedCost, plan: &Plan) -> Self {
        let fixed = solved_cost.fixed(plan);
        if fixed.iter().all(Option::is_none) {
            return Self::NoBetter;
        }
        match solved_cost.cost.solve(&vec![None; fixed.len()]) {
            Ok(Some(full)) if full.attained => {
                let sample = solved_cost.cost.sample(&full.theta);
                let rounding = SOLVED_COST_ERROR * cost
                    + solved_cost
                        .cost
                        .scoring()
                        .map_or(0.0, |scoring| cost_of_residuals(scoring, RESIDUAL_ERROR));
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

fn view_of(grid: Option<&Grid>) -> Vec<Interval> {
    grid.map(Grid::view).unwrap_or_default()
}

/// The outline of where a convex cost stays at its `least`.
fn flat_bottom(solved_cost: &SolvedCost, grid: &Grid, least: f64) -> Vec<Vec<f64>> {
    let cost_range = grid.spread().last().map_or(0.0, |highest| highest - least);
    let tolerance = FLAT_SHARE_OF_RANGE * cost_range + FLAT_SHARE_OF_COST * least;
    minimiser_set(&solved_cost.slice, &view_of(Some(grid)), least, tolerance)
}

fn centroid(points: &[Vec<f64>]) -> Vec<f64> {
    (0..points[0].len())
        .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
        .collect()
}
