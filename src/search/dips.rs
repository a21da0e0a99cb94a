//! Every dip of a grid, polished, and which of them are lowest.

use ndarray::ArrayView2;

use super::landscape::Landscape;
use super::polish::{self, Dip, VALUES_PER_SEARCH};
use super::shape::{HAIR, Landform};
use crate::nelder_mead::Spot;
use crate::sweep::{Grid, coincide};

/// The most dips that are kept.
const MOST_DIPS: usize = 500;
/// In the units of `Kernel::work`.
const SPARE_WORK: usize = 1_500_000;
/// Isolated starts may waste this many searches more: under a tenth of the values of a map's grid.
const SPARE_SEARCHES: usize = 8;
/// A few seconds, for hundreds of dips in a cost of many rows.
const MOST_WORK: usize = 3_000_000_000;
/// Only noise gives a grid more low points than this, and each is compared with all the others.
const MOST_STARTS: usize = 2 * MOST_DIPS;
/// A valley that crosses the grid at a slant leaves a low point every few cells. This share of the
/// view is eight cells of a map.
const CROWDED_WITHIN: f64 = 0.04;

/// How likely a low point of the grid is to lie in a dip of its own, most likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StartKind {
    Isolated,
    /// A lower one is near, so both may lie in one valley.
    Crowded,
    /// It is on the edge of the view, and J is lower just outside.
    FallingOutward,
}

impl StartKind {
    fn classify(landscape: &Landscape, start: &Spot, lower_starts: &[Spot]) -> Self {
        let falls_outward = landscape.directions().any(|direction| {
            let beside = landscape.beside(&start.point, direction, HAIR);
            !landscape.contains(&beside) && landscape.cost(&beside) < start.cost
        });
        let is_near = |other: &Spot| {
            let mut axes = landscape.view.iter().enumerate();
            axes.all(|(axis, range)| {
                (start.point[axis] - other.point[axis]).abs() <= CROWDED_WITHIN * range.span()
            })
        };
        if falls_outward {
            Self::FallingOutward
        } else if lower_starts.iter().any(is_near) {
            Self::Crowded
        } else {
            Self::Isolated
        }
    }
}

/// Where the searches of one view have ended. No two coincide.
pub struct Dips<'a> {
    landscape: &'a Landscape<'a>,
    found: Vec<Dip>,
    /// Whether a low point of the grid was left unexplored.
    pub has_more: bool,
}

impl<'a> Dips<'a> {
    pub fn new(landscape: &'a Landscape<'a>) -> Self {
        Self {
            landscape,
            found: Vec::new(),
            has_more: false,
        }
    }

    /// Searches from every low point of `grid`.
    pub fn explore_all(&mut self, grid: &Grid) {
        self.explore(grid, &starts(self.landscape, grid), SPARE_WORK);
    }

    /// Searches from each of `starts`, which are points of `grid`, lowest first.
    ///
    /// Only searches that find no new dip, as along a valley, count against `spare_work`. The
    /// starts most likely to hold a dip go first, so that such searches cannot crowd them out.
    pub fn explore(&mut self, grid: &Grid, starts: &[Spot], spare_work: usize) {
        let landscape = self.landscape;
        let cell = 1.0 / (grid.axes()[0].steps - 1) as f64;
        let search_price = landscape.price(VALUES_PER_SEARCH);
        let (starts, beyond_limit) = starts.split_at(starts.len().min(MOST_STARTS));
        self.has_more |= !beyond_limit.is_empty();
        let mut ranked: Vec<(StartKind, &Spot)> = (0..starts.len())
            .map(|index| {
                (
                    StartKind::classify(landscape, &starts[index], &starts[..index]),
                    &starts[index],
                )
            })
            .collect();
        ranked.sort_by_key(|&(kind, _)| kind);

        let mut wasted = 0;
        for (kind, start) in ranked {
            if self.found.iter().any(|dip| self.explains(dip, start, cell)) {
                continue;
            }
            let pits = self.count_pits();
            let spare_searches = match kind {
                StartKind::Isolated => pits + SPARE_SEARCHES,
                StartKind::Crowded => pits,
                StartKind::FallingOutward => 0,
            };
            let spent = landscape.spent();
            let is_affordable = wasted <= spare_work + spare_searches * search_price
                && spent <= MOST_WORK
                && pits < MOST_DIPS;
            // The lowest point is always worth finding.
            let is_lowest = self.found.iter().all(|dip| start.cost < dip.spot.cost);
            if !is_affordable && !is_lowest {
                self.has_more |= kind != StartKind::FallingOutward;
                continue;
            }
            let dip = polish::by_derivatives(landscape, start);
            self.add(dip.unwrap_or_else(|| polish::by_values(landscape, start, cell)));
            if self.count_pits() == pits {
                wasted += landscape.spent() - spent;
            }
        }
    }

    fn count_pits(&self) -> usize {
        let pits = self.found.iter().filter(|dip| dip.shape == Landform::Pit);
        pits.count()
    }

    /// Whether a start is only the grid's nearest point to the solver's fit.
    fn explains(&self, dip: &Dip, start: &Spot, cell: f64) -> bool {
        let mut axes = self.landscape.view.iter().enumerate();
        dip.shape == Landform::Fit
            && start.cost >= dip.spot.cost - dip.error
            && axes.all(|(axis, range)| {
                (start.point[axis] - dip.spot.point[axis]).abs() <= cell * range.span()
            })
    }

    pub fn add(&mut self, dip: Dip) {
        let view = &self.landscape.view;
        let mut known = self.found.iter_mut();
        match known.find(|other| coincide(view, &other.spot.point, &dip.spot.point)) {
            Some(other) if dip.is_below(other) => *other = dip,
            Some(other) if dip.shape < other.shape && !other.is_below(&dip) => *other = dip,
            Some(_) => {}
            None => self.found.push(dip),
        }
    }

    pub fn all(&self) -> &[Dip] {
        &self.found
    }

    /// A pole if there is one. Among equals, the most like a minimum, and then the most central.
    pub fn lowest(&self) -> Option<&Dip> {
        if let Some(pole) = self.found.iter().find(|dip| dip.shape == Landform::Pole) {
            return Some(pole);
        }
        let by_cost = |a: &&Dip, b: &&Dip| a.spot.cost.total_cmp(&b.spot.cost);
        let least = self.found.iter().min_by(by_cost)?;
        let equals = self.found.iter().filter(|dip| !least.is_below(dip));
        equals.min_by(|a, b| {
            let [first, second] = [a, b].map(|dip| self.landscape.remoteness(&dip.spot.point));
            a.shape.cmp(&b.shape).then(first.total_cmp(&second))
        })
    }

    /// Those apart from `lowest`.
    fn others<'b>(&'b self, lowest: Option<&'b Dip>) -> impl Iterator<Item = &'b Dip> {
        let point = lowest.map(|dip| &dip.spot.point);
        self.found
            .iter()
            .filter(move |dip| Some(&dip.spot.point) != point)
    }

    /// The separate minima apart from `lowest`, lowest first.
    pub fn other_minima<'b>(&'b self, lowest: Option<&'b Dip>) -> Vec<&'b Dip> {
        // On a map, searches stall anywhere along the rim of a gap.
        let is_curve = self.landscape.view.len() == 1;
        let mut minima: Vec<&Dip> = self
            .others(lowest)
            .filter(|dip| match dip.shape {
                Landform::Fit | Landform::Pit => true,
                Landform::Wall => is_curve,
                Landform::Floor | Landform::Slope | Landform::Jump | Landform::Pole => false,
            })
            .collect();
        minima.sort_by(|a, b| a.spot.cost.total_cmp(&b.spot.cost));
        minima
    }

    /// A slope that only comes down to the height of a true minimum is no rival to it.
    pub fn is_unique(&self, lowest: &Dip) -> bool {
        let mut equals = self
            .others(Some(lowest))
            .filter(|dip| dip.shape.is_attained() && !lowest.is_below(dip));
        lowest.shape != Landform::Floor
            && !equals.any(|dip| dip.shape != Landform::Slope || lowest.shape == Landform::Slope)
    }
}

/// The points of a grid to search from, lowest first.
pub fn starts(landscape: &Landscape, grid: &Grid) -> Vec<Spot> {
    let costs = grid.costs();
    let spot = |index| Spot {
        point: grid.point(index),
        cost: costs[index],
    };
    let mut starts: Vec<Spot> = hollows(costs).into_iter().map(spot).collect();
    starts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let Some(least) = starts.first().map(|start| start.cost) else {
        return starts;
    };
    // A plateau's hollow is at its corner, and a marker is better placed towards the middle.
    let plateau = costs.indexed_iter().filter(|(_, cost)| **cost == least);
    let central = plateau
        .map(|(index, _)| (landscape.remoteness(&grid.point(index)), index))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, index)| spot(index))
        .filter(|central| starts.iter().all(|start| start.point != central.point));
    starts.splice(..0, central);
    starts
}

/// The entries that no neighbour undercuts. Of equal neighbours, only the first counts.
pub fn hollows(heights: ArrayView2<f64>) -> Vec<(usize, usize)> {
    let (rows, columns) = heights.dim();
    let around = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
    let mut hollows = Vec::new();
    for (row, line) in heights.rows().into_iter().enumerate() {
        for (column, &height) in line.iter().enumerate() {
            let is_undercut_by = |other: (usize, usize)| {
                heights[other] < height || (heights[other] == height && other < (row, column))
            };
            let is_hollow = height < f64::INFINITY
                && around(column, columns).all(|i| !is_undercut_by((row, i)))
                && around(row, rows)
                    .all(|j| around(column, columns).all(|i| !is_undercut_by((j, i))));
            if is_hollow {
                hollows.push((row, column));
            }
        }
    }
    hollows
}
