//! Multistart local search: one search from each local minimum of the grid.

use ndarray::ArrayView2;

use super::classify::{PointKind, TINY_STEP};
use super::newton;
use super::problem::Problem;
use super::refine::{self, Candidate, VALUES_PER_SEARCH};
use crate::analysis::sweep::coincide;
use crate::math::grid::Grid;
use crate::math::nelder_mead::EvaluatedPoint;

/// The most minima that are listed. The view resolves 500 points along an axis (`RESOLUTION`).
const MOST_MINIMA: usize = 500;
/// Work that may go into searches that find nothing new, in the units of `Kernel::work`: about 1.5
/// ms, a small part of a figure's time.
const SPARE_WORK: usize = 1_500_000;
/// Isolated starts may waste this many searches more: under a tenth of the values of a map's grid.
const SPARE_SEARCHES: usize = 8;
/// A few seconds. Only hundreds of minima in a cost of many rows reach it.
const MOST_WORK: usize = 3_000_000_000;
/// Only noise gives a grid more low points than this, and each is compared with all the others.
const MOST_STARTS: usize = 2 * MOST_MINIMA;
/// A valley that crosses the grid at a slant leaves a low point every few cells. This share of the
/// view is eight cells of a map.
const CROWDED_WITHIN: f64 = 0.04;

/// How likely a start is to lead to a minimum of its own, most likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StartKind {
    Isolated,
    /// A lower one is near, so both may lie in one valley.
    Crowded,
    /// It is on the edge of the view, and J is lower just outside.
    FallingOutward,
}

impl StartKind {
    fn classify(
        problem: &Problem,
        start: &EvaluatedPoint,
        lower_starts: &[EvaluatedPoint],
    ) -> Self {
        let falls_outward = problem.directions().any(|direction| {
            let beside = problem.beside(&start.point, direction, TINY_STEP);
            !problem.contains(&beside) && problem.cost(&beside) < start.cost
        });
        let is_near =
            |other: &EvaluatedPoint| is_within(problem, &start.point, &other.point, CROWDED_WITHIN);
        if falls_outward {
            Self::FallingOutward
        } else if lower_starts.iter().any(is_near) {
            Self::Crowded
        } else {
            Self::Isolated
        }
    }
}

/// Whether `other` is within a `share` of the view from `point`, along every axis.
fn is_within(problem: &Problem, point: &[f64], other: &[f64], share: f64) -> bool {
    let mut axes = problem.view.iter().zip(point).zip(other);
    axes.all(|((range, &own), other)| (own - other).abs() <= share * range.span_at(own))
}

/// The end points of the local searches in one view. No two coincide.
pub struct Candidates<'a> {
    problem: &'a Problem<'a>,
    found: Vec<Candidate>,
    /// Whether a start that may hold a minimum was left untried.
    pub has_more: bool,
}

impl<'a> Candidates<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self {
            problem,
            found: Vec::new(),
            has_more: false,
        }
    }

    /// Searches from every local minimum of `grid`.
    pub fn explore_all(&mut self, grid: &Grid) {
        self.explore(grid, &starts(self.problem, grid), SPARE_WORK);
    }

    /// Searches from each of `starts`, which are points of `grid`, lowest first.
    ///
    /// Only searches that find no new minimum, as along a valley, count against `spare_work`. The
    /// starts most likely to hold a minimum go first, so that such searches cannot crowd them out.
    pub fn explore(&mut self, grid: &Grid, starts: &[EvaluatedPoint], spare_work: usize) {
        let problem = self.problem;
        let cell = 1.0 / (grid.axes()[0].steps - 1) as f64;
        let search_work = problem.work_of(VALUES_PER_SEARCH);
        let (starts, beyond_limit) = starts.split_at(starts.len().min(MOST_STARTS));
        self.has_more |= !beyond_limit.is_empty();
        let mut ranked: Vec<(StartKind, &EvaluatedPoint)> = (0..starts.len())
            .map(|index| {
                (
                    StartKind::classify(problem, &starts[index], &starts[..index]),
                    &starts[index],
                )
            })
            .collect();
        ranked.sort_by_key(|&(kind, _)| kind);

        let mut wasted = 0;
        for (kind, start) in ranked {
            if self.leads_to_solver_fit(start, cell) {
                continue;
            }
            let minima = self.count_minima();
            let spare_searches = match kind {
                StartKind::Isolated => minima + SPARE_SEARCHES,
                StartKind::Crowded => minima,
                StartKind::FallingOutward => 0,
            };
            let spent = problem.spent();
            let is_affordable = wasted <= spare_work + spare_searches * search_work
                && spent <= MOST_WORK
                && minima < MOST_MINIMA;
            // The lowest point is always worth finding.
            let is_lowest = self
                .found
                .iter()
                .all(|candidate| start.cost < candidate.evaluated.cost);
            if !is_affordable && !is_lowest {
                self.has_more |= kind != StartKind::FallingOutward;
                continue;
            }
            let candidate = refine::by_newton(problem, start);
            self.add(candidate.unwrap_or_else(|| refine::by_nelder_mead(problem, start, cell)));
            if self.count_minima() == minima {
                wasted += problem.spent() - spent;
            }
        }
    }

    fn count_minima(&self) -> usize {
        let minima = self
            .found
            .iter()
            .filter(|candidate| candidate.kind == PointKind::StrictMinimum);
        minima.count()
    }

    /// Whether a start is only the grid's view of the solver's fit: within a cell of it or, in a
    /// slanting valley, a short Newton step away.
    fn leads_to_solver_fit(&self, start: &EvaluatedPoint, cell: f64) -> bool {
        let problem = self.problem;
        self.found.iter().any(|fit| {
            let is_near =
                |point: &[f64], share| is_within(problem, point, &fit.evaluated.point, share);
            fit.kind == PointKind::SolverFit
                && start.cost >= fit.evaluated.cost - fit.error
                && is_near(&start.point, CROWDED_WITHIN.max(cell))
                && (is_near(&start.point, cell)
                    || newton::estimated_minimum(problem, &start.point)
                        .is_some_and(|point| is_near(&point, cell)))
        })
    }

    /// Of two candidates that coincide, keeps the lower, or else the one more like a minimum.
    pub fn add(&mut self, candidate: Candidate) {
        let view = &self.problem.view;
        let mut known = self.found.iter_mut();
        match known.find(|other| coincide(view, &other.evaluated.point, &candidate.evaluated.point))
        {
            Some(other) if candidate.is_below(other) => *other = candidate,
            Some(other) if candidate.kind < other.kind && !other.is_below(&candidate) => {
                *other = candidate
            }
            Some(_) => {}
            None => self.found.push(candidate),
        }
    }

    pub fn all(&self) -> &[Candidate] {
        &self.found
    }

    /// A pole if there is one. Among equals, the most like a minimum, and then the most central.
    pub fn lowest(&self) -> Option<&Candidate> {
        if let Some(pole) = self
            .found
            .iter()
            .find(|candidate| candidate.kind == PointKind::Pole)
        {
            return Some(pole);
        }
        let by_cost =
            |a: &&Candidate, b: &&Candidate| a.evaluated.cost.total_cmp(&b.evaluated.cost);
        let least = self.found.iter().min_by(by_cost)?;
        let equals = self
            .found
            .iter()
            .filter(|candidate| !least.is_below(candidate));
        equals.min_by(|a, b| {
            let [first, second] = [a, b].map(|candidate| {
                self.problem
                    .distance_from_centre(&candidate.evaluated.point)
            });
            a.kind.cmp(&b.kind).then(first.total_cmp(&second))
        })
    }

    /// Those apart from `lowest`.
    fn others<'b>(&'b self, lowest: Option<&'b Candidate>) -> impl Iterator<Item = &'b Candidate> {
        let point = lowest.map(|candidate| &candidate.evaluated.point);
        self.found
            .iter()
            .filter(move |candidate| Some(&candidate.evaluated.point) != point)
    }

    /// The separate minima apart from `lowest`, lowest first.
    pub fn other_minima<'b>(&'b self, lowest: Option<&'b Candidate>) -> Vec<&'b Candidate> {
        // On a map, searches stall anywhere along the boundary of J's domain.
        let is_curve = self.problem.view.len() == 1;
        let mut minima: Vec<&Candidate> = self
            .others(lowest)
            .filter(|candidate| match candidate.kind {
                PointKind::SolverFit | PointKind::StrictMinimum => true,
                PointKind::DomainBoundary => is_curve,
                PointKind::Flat | PointKind::Descending | PointKind::Jump | PointKind::Pole => {
                    false
                }
            })
            .collect();
        minima.sort_by(|a, b| a.evaluated.cost.total_cmp(&b.evaluated.cost));
        minima
    }

    /// A point where J is still falling does not tie with a true minimum of the same cost.
    pub fn is_unique(&self, lowest: &Candidate) -> bool {
        let mut equals = self
            .others(Some(lowest))
            .filter(|candidate| candidate.kind.is_attained() && !lowest.is_below(candidate));
        lowest.kind != PointKind::Flat
            && !equals.any(|candidate| {
                candidate.kind != PointKind::Descending || lowest.kind == PointKind::Descending
            })
    }
}

/// The points of a grid to search from, lowest first.
pub fn starts(problem: &Problem, grid: &Grid) -> Vec<EvaluatedPoint> {
    let costs = grid.costs();
    let evaluated = |index| EvaluatedPoint {
        point: grid.point(index),
        cost: costs[index],
    };
    let mut starts: Vec<EvaluatedPoint> = grid_minima(costs).into_iter().map(evaluated).collect();
    starts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let Some(least) = starts.first().map(|start| start.cost) else {
        return starts;
    };
    // A plateau's grid minimum is its first corner, and a marker is better placed towards the middle.
    let plateau = costs.indexed_iter().filter(|(_, cost)| **cost == least);
    let central = plateau
        .map(|(index, _)| (problem.distance_from_centre(&grid.point(index)), index))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index)| evaluated(index))
        .filter(|central| starts.iter().all(|start| start.point != central.point));
    starts.splice(..0, central);
    starts
}

/// The entries with no lower neighbour, diagonals included. Of equal neighbours, only the first
/// counts.
pub fn grid_minima(heights: ArrayView2<f64>) -> Vec<(usize, usize)> {
    let (rows, columns) = heights.dim();
    let around = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
    let mut grid_minima = Vec::new();
    for (row, line) in heights.rows().into_iter().enumerate() {
        for (column, &height) in line.iter().enumerate() {
            let is_undercut_by = |other: (usize, usize)| {
                heights[other] < height || (heights[other] == height && other < (row, column))
            };
            let is_minimum = height < f64::INFINITY
                && around(column, columns).all(|i| !is_undercut_by((row, i)))
                && around(row, rows)
                    .all(|j| around(column, columns).all(|i| !is_undercut_by((j, i))));
            if is_minimum {
                grid_minima.push((row, column));
            }
        }
    }
    grid_minima
}
