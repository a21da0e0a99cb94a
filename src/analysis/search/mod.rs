//! The minima of a cost that is not convex: found, and where possible proved global.
//!
//! A local search (`refine`) starts from each local minimum of the grid (`candidates`), and its end
//! point is classified (`classify`). Interval branch and bound (`branch`, `proof`) then looks for
//! anything lower, first within the view and then everywhere. The view is the box of swept ranges.
//! Work is counted in operations, so no result depends on the machine's speed.

mod bounds;
mod branch;
mod candidates;
mod classify;
mod newton;
mod problem;
mod proof;
mod refine;
mod saddles;
mod samples;
mod simplex;
#[cfg(test)]
mod tests;

use bounds::Bounds;
use candidates::Candidates;
use classify::PointKind;
use problem::Problem;
use proof::{FunctionProof, SOLVER_ERROR, Surroundings};
pub use proof::{Optimality, cost_of_residuals};
use refine::Candidate;

use crate::analysis::sweep::RESOLUTION;
use crate::cost::Slice;
use crate::math::grid::Grid;

/// Saddles between minima are sought for this many minima. Among more, no one saddle is worth
/// showing.
const MINIMA_WITH_SADDLES: std::ops::RangeInclusive<usize> = 2..=12;

/// What a search has found, as points of the slice.
#[derive(Debug, Default)]
pub struct SearchResult {
    pub lowest: Option<Lowest>,
    /// Whether J falls without limit somewhere in view.
    pub has_pole: bool,
    /// Whether J only approaches its lowest value in view, at a jump.
    pub is_lowest_at_jump: bool,
    /// The other local minima in view, lowest first.
    pub local_minima: Vec<Vec<f64>>,
    /// How many of them are as low as the lowest.
    pub ties: usize,
    /// Whether the search stopped before it had tried every start that may hold a minimum.
    pub is_incomplete: bool,
    /// Sought only where the view holds no minimum.
    pub saddles: Vec<Vec<f64>>,
    /// On a map with a few minima, the saddles between them.
    pub separating_saddles: Vec<Vec<f64>>,
}

/// The lowest point that was found.
#[derive(Debug)]
pub struct Lowest {
    pub point: Vec<f64>,
    pub optimality: Optimality,
    pub is_unique: bool,
}

impl SearchResult {
    /// For a cost with no solver: the lowest point in view, and whether it is the global minimum.
    pub fn for_function(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::new(slice);
        let problem = Problem::new(slice, grid, bounds.as_ref());
        let mut candidates = Candidates::new(&problem);
        candidates.explore_all(grid);
        let mut proof = FunctionProof::new(&problem);
        if let Some(proof) = &mut proof {
            proof.search_view(&mut candidates);
        }
        let Some(candidate) = candidates
            .lowest()
            .filter(|candidate| candidate.kind.is_attained())
        else {
            return Self::collect(None, &problem, grid, &candidates);
        };
        let mut lowest = Lowest::unproved(candidate, &problem, &candidates);
        if let Some(proof) = proof
            .as_mut()
            .filter(|_| lowest.optimality != Optimality::Edge)
        {
            let surroundings = proof.surroundings(candidate);
            lowest.is_unique &= !matches!(surroundings, Surroundings::Equal);
            lowest.optimality = match surroundings {
                Surroundings::Lower(point) => Optimality::lower_at(&point, slice),
                Surroundings::Equal | Surroundings::Higher => proof.optimality(candidate),
            };
        }
        Self::collect(Some((candidate, lowest)), &problem, grid, &candidates)
    }

    /// For a slice through a solver's fit, which need not be in view. Its optimality is judged over
    /// all values of the `free` parameters.
    pub fn for_fit(slice: &Slice, grid: Option<&Grid>, free: &[usize]) -> Self {
        let mut result = match grid {
            Some(grid) => Self::search_around_fit(slice, grid),
            None => Self {
                lowest: Some(Lowest {
                    point: slice.anchor(),
                    optimality: Optimality::Undecided,
                    is_unique: true,
                }),
                ..Self::default()
            },
        };
        let lowest = result.lowest.as_mut();
        if let Some(lowest) = lowest.filter(|lowest| lowest.optimality != Optimality::Edge) {
            let whole = slice.cost.slice(&slice.theta(&lowest.point), free);
            lowest.optimality = Optimality::prove_fit(&whole);
        }
        result
    }

    /// For a cost whose solver found that it keeps falling: only the local minima in view.
    pub fn local_minima_only(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::new(slice);
        let problem = Problem::new(slice, grid, bounds.as_ref());
        let mut candidates = Candidates::new(&problem);
        candidates.explore_all(grid);
        Self::collect(None, &problem, grid, &candidates)
    }

    fn search_around_fit(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::new(slice);
        let problem = Problem::new(slice, grid, bounds.as_ref());
        let evaluated = problem.evaluated(slice.anchor());
        let mut candidates = Candidates::new(&problem);
        candidates.add(Candidate {
            error: problem.error(&evaluated) + SOLVER_ERROR * evaluated.cost.abs(),
            kind: PointKind::SolverFit,
            evaluated,
        });
        candidates.explore_all(grid);
        let lowest = candidates.lowest();
        let lowest = lowest.map(|candidate| {
            (
                candidate,
                Lowest::unproved(candidate, &problem, &candidates),
            )
        });
        Self::collect(lowest, &problem, grid, &candidates)
    }

    /// Adds the other minima and the saddles to the `lowest` candidate, if there is one.
    fn collect(
        lowest: Option<(&Candidate, Lowest)>,
        problem: &Problem,
        grid: &Grid,
        candidates: &Candidates,
    ) -> Self {
        let (candidate, lowest) = lowest.unzip();
        let others = candidates.other_minima(candidate);
        let is_tie =
            |other: &Candidate| candidate.is_some_and(|candidate| !candidate.is_below(other));
        let is_marked = lowest.as_ref().is_some_and(|lowest| {
            lowest.optimality != Optimality::Edge && problem.contains(&lowest.point)
        });
        let mut result = Self {
            has_pole: candidates
                .all()
                .iter()
                .any(|candidate| candidate.kind == PointKind::Pole),
            is_lowest_at_jump: candidates
                .lowest()
                .is_some_and(|candidate| candidate.kind == PointKind::Jump),
            ties: others.iter().take_while(|other| is_tie(other)).count(),
            is_incomplete: candidates.has_more && !others.is_empty(),
            local_minima: others
                .iter()
                .map(|candidate| candidate.evaluated.point.clone())
                .collect(),
            lowest,
            ..Self::default()
        };
        let count = others.len() + usize::from(is_marked);
        if count == 0 {
            result.saddles = saddles::saddles(problem, grid);
        } else if problem.view.len() == 2 && MINIMA_WITH_SADDLES.contains(&count) {
            result.separating_saddles = saddles::saddles(problem, grid);
        }
        result
    }
}

impl Lowest {
    /// The lowest candidate, before any proof is tried.
    fn unproved(candidate: &Candidate, problem: &Problem, candidates: &Candidates) -> Self {
        let point = candidate.evaluated.point.clone();
        let is_at_edge = problem
            .directions()
            .any(|way| !problem.contains(&problem.beside(&point, way, RESOLUTION)));
        Self {
            optimality: if candidate.kind == PointKind::Descending && is_at_edge {
                Optimality::Edge
            } else {
                Optimality::Undecided
            },
            is_unique: candidates.is_unique(candidate),
            point,
        }
    }
}
