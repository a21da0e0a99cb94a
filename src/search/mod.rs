//! The minima of a cost that is not convex: found, and where possible proved.
//!
//! Each low point of the grid is polished into a dip. Interval branch and bound then looks for
//! anything lower, first within the view and then everywhere. Work is counted in operations, so
//! no result depends on the machine's speed.

mod bounds;
mod branch;
mod dips;
mod landscape;
mod newton;
mod polish;
mod proof;
mod saddles;
mod samples;
mod shape;
mod simplex;
#[cfg(test)]
mod tests;

use bounds::Bounds;
use dips::Dips;
use landscape::Landscape;
use polish::Dip;
use proof::{FunctionProof, SOLVER_ERROR, Surroundings};
pub use proof::{Standing, cost_of_residuals};
use shape::Landform;

use crate::objective::Slice;
use crate::sweep::{Grid, RESOLUTION};

/// Between more dips than this, no one pass is worth showing.
const DIPS_WITH_PASSES: std::ops::RangeInclusive<usize> = 2..=12;

/// What a search has found, as points of the slice.
#[derive(Debug, Default)]
pub struct Survey {
    pub lowest: Option<Lowest>,
    /// Whether J falls without limit somewhere in view.
    pub has_pole: bool,
    /// Whether J only approaches its lowest value in view, at a jump.
    pub is_lowest_at_jump: bool,
    /// The other dips, lowest first.
    pub dips: Vec<Vec<f64>>,
    /// How many of them are as low as the lowest.
    pub ties: usize,
    pub has_more_dips: bool,
    /// Sought only where the view holds no dip.
    pub saddles: Vec<Vec<f64>>,
    /// The saddles between a few dips of a map.
    pub passes: Vec<Vec<f64>>,
}

#[derive(Debug)]
pub struct Lowest {
    pub point: Vec<f64>,
    pub standing: Standing,
    pub is_unique: bool,
}

impl Survey {
    /// For a cost with no solver: the lowest point in view, and how it stands among all points.
    pub fn of_function(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::of(slice);
        let landscape = Landscape::new(slice, grid, bounds.as_ref());
        let mut dips = Dips::new(&landscape);
        dips.explore_all(grid);
        let mut proof = FunctionProof::new(&landscape);
        if let Some(proof) = &mut proof {
            proof.search_view(&mut dips);
        }
        let Some(dip) = dips.lowest().filter(|dip| dip.shape.is_attained()) else {
            return Self::around(None, &landscape, grid, &dips);
        };
        let mut lowest = Lowest::of(dip, &landscape, &dips);
        if let Some(proof) = proof.as_mut().filter(|_| lowest.standing != Standing::Edge) {
            let surroundings = proof.surroundings(dip);
            lowest.is_unique &= !matches!(surroundings, Surroundings::Equal);
            lowest.standing = match surroundings {
                Surroundings::Lower(point) => Standing::beaten_at(&point, slice),
                Surroundings::Equal | Surroundings::Higher => proof.standing(dip),
            };
        }
        Self::around(Some((dip, lowest)), &landscape, grid, &dips)
    }

    /// For a slice through a solver's fit, which need not be in view. The fit's standing is among
    /// all values of the `free` parameters.
    pub fn of_fit(slice: &Slice, grid: Option<&Grid>, free: &[usize]) -> Self {
        let mut survey = match grid {
            Some(grid) => Self::around_fit(slice, grid),
            None => Self {
                lowest: Some(Lowest {
                    point: slice.anchor(),
                    standing: Standing::Undecided,
                    is_unique: true,
                }),
                ..Self::default()
            },
        };
        let lowest = survey.lowest.as_mut();
        if let Some(lowest) = lowest.filter(|lowest| lowest.standing != Standing::Edge) {
            let whole = slice.cost.slice(&slice.theta(&lowest.point), free);
            lowest.standing = Standing::of_fit(&whole);
        }
        survey
    }

    /// For a cost whose solver found that it keeps falling: only what dips the view holds.
    pub fn of_dips(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::of(slice);
        let landscape = Landscape::new(slice, grid, bounds.as_ref());
        let mut dips = Dips::new(&landscape);
        dips.explore_all(grid);
        Self::around(None, &landscape, grid, &dips)
    }

    fn around_fit(slice: &Slice, grid: &Grid) -> Self {
        let bounds = Bounds::of(slice);
        let landscape = Landscape::new(slice, grid, bounds.as_ref());
        let spot = landscape.spot(slice.anchor());
        let mut dips = Dips::new(&landscape);
        dips.add(Dip {
            error: landscape.error(&spot) + SOLVER_ERROR * spot.cost.abs(),
            shape: Landform::Fit,
            spot,
        });
        dips.explore_all(grid);
        let lowest = dips.lowest();
        let lowest = lowest.map(|dip| (dip, Lowest::of(dip, &landscape, &dips)));
        Self::around(lowest, &landscape, grid, &dips)
    }

    /// All that the view holds besides the `lowest` dip, if there is one.
    fn around(
        lowest: Option<(&Dip, Lowest)>,
        landscape: &Landscape,
        grid: &Grid,
        dips: &Dips,
    ) -> Self {
        let (dip, lowest) = lowest.unzip();
        let others = dips.other_minima(dip);
        let is_tie = |other: &Dip| dip.is_some_and(|dip| !dip.is_below(other));
        let is_marked = lowest.as_ref().is_some_and(|lowest| {
            lowest.standing != Standing::Edge && landscape.contains(&lowest.point)
        });
        let mut survey = Self {
            has_pole: dips.all().iter().any(|dip| dip.shape == Landform::Pole),
            is_lowest_at_jump: dips.lowest().is_some_and(|dip| dip.shape == Landform::Jump),
            ties: others.iter().take_while(|other| is_tie(other)).count(),
            has_more_dips: dips.has_more && !others.is_empty(),
            dips: others.iter().map(|dip| dip.spot.point.clone()).collect(),
            lowest,
            ..Self::default()
        };
        let count = others.len() + usize::from(is_marked);
        if count == 0 {
            survey.saddles = saddles::saddles(landscape, grid);
        } else if landscape.view.len() == 2 && DIPS_WITH_PASSES.contains(&count) {
            survey.passes = saddles::saddles(landscape, grid);
        }
        survey
    }
}

impl Lowest {
    /// Before any proof.
    fn of(dip: &Dip, landscape: &Landscape, dips: &Dips) -> Self {
        let point = dip.spot.point.clone();
        let is_at_edge = landscape
            .directions()
            .any(|way| !landscape.contains(&landscape.beside(&point, way, RESOLUTION)));
        Self {
            standing: if dip.shape == Landform::Slope && is_at_edge {
                Standing::Edge
            } else {
                Standing::Undecided
            },
            is_unique: dips.is_unique(dip),
            point,
        }
    }
}
