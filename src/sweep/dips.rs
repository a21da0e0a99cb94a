//! The minima of a cost that is not convex: each dip of a grid, refined by Nelder and Mead's method.

use super::Grid;
use crate::number::roundest;
use crate::objective::Slice;
use crate::parallel;
use crate::request::Interval;

/// The most dips that are refined, lowest first.
const MOST: usize = 200;
const MOST_TIES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Dips {
    /// Distinct points with their costs, lowest first. Only the lowest may lie on the grid's edge.
    pub found: Vec<(Vec<f64>, f64)>,
    /// Whether J falls without limit somewhere, as at a pole.
    pub bottomless: bool,
    /// Whether the lowest is only where the view, or the function's domain, ends.
    pub on_edge: bool,
    /// Whether points that are not listed are as low as the lowest.
    pub shared: bool,
    /// Costs closer than this are equal.
    pub tolerance: f64,
}

impl Dips {
    pub fn of(slice: &Slice, grid: &Grid) -> Self {
        let spread = grid.spread();
        let Some(lowest) = spread.first() else {
            return Self::default();
        };
        let middle = spread[spread.len() / 2] - lowest;
        let relief = if middle > 0.0 {
            middle
        } else {
            spread[spread.len() - 1] - lowest
        };
        let view: Vec<Interval> = grid.axes().iter().map(|axis| axis.interval).collect();
        let search = Search {
            slice,
            view: &view,
            cell: 1.0 / grid.axes()[0].steps as f64,
        };
        let starts = grid_dips(grid);
        let work = starts.len() * 400 * (slice.work() + 50);
        let mut refined = parallel::map(work, starts, |start| search.refine(&start));
        refined.sort_by(|a, b| a.1.total_cmp(&b.1));

        let mut dips = Self {
            tolerance: 1e-12 * (relief + lowest.abs()),
            ..Self::default()
        };
        for (point, cost) in refined {
            let rises = |distance: f64| {
                search
                    .around(&point, distance)
                    .map(move |nearby| nearby - cost)
            };
            if !cost.is_finite()
                || (cost < lowest - relief && rises(1e-7).all(|rise| rise > 0.5 * relief))
            {
                dips.bottomless = true;
                continue;
            }
            let above_least = dips.found.first().map_or(0.0, |(_, least)| cost - least);
            // Against a wall the search ends less exactly, and J may well go on falling behind it.
            let is_walled = rises(2e-3).any(f64::is_infinite);
            let is_lowest = !dips.bottomless
                && above_least
                    <= if is_walled {
                        1e-5 * relief
                    } else {
                        dips.tolerance
                    };
            let is_pit = !is_walled && rises(2e-3).all(|rise| rise > dips.tolerance);
            if dips
                .found
                .iter()
                .any(|(other, _)| coincide(&view, &point, other))
            {
                continue;
            } else if is_pit || is_lowest && dips.found.is_empty() {
                dips.on_edge |= is_walled;
                dips.found.push((point, cost));
            } else if is_lowest {
                dips.shared = true;
            }
        }
        // So many equal dips are the floor of a valley, not separate points.
        let ties = dips
            .found
            .iter()
            .filter(|(_, cost)| *cost <= dips.found[0].1 + dips.tolerance)
            .count();
        if ties > MOST_TIES {
            dips.found.drain(1..ties);
            dips.shared = true;
        }
        dips
    }
}

/// Whether two points are too close to tell apart in a view.
pub fn coincide(view: &[Interval], a: &[f64], b: &[f64]) -> bool {
    (0..view.len()).all(|j| (a[j] - b[j]).abs() < 2e-3 * view[j].span())
}

/// The grid points that no neighbour undercuts, lowest first.
fn grid_dips(grid: &Grid) -> Vec<Vec<f64>> {
    let costs = grid.costs();
    let (rows, columns) = costs.dim();
    let around = |index: usize, count: usize| index.saturating_sub(1)..count.min(index + 2);
    let is_dip = |&((row, column), cost): &((usize, usize), &f64)| {
        *cost < f64::INFINITY
            && !around(row, rows).any(|j| around(column, columns).any(|i| costs[(j, i)] < *cost))
    };
    let mut dips: Vec<_> = costs.indexed_iter().filter(is_dip).collect();
    dips.sort_by(|a, b| a.1.total_cmp(b.1));
    // A plateau is all dips; a few of its points stand for it.
    let plateaus = dips
        .chunk_by(|a, b| a.1 == b.1)
        .flat_map(|equal| equal.iter().step_by(equal.len().div_ceil(16)));
    plateaus
        .take(MOST)
        .map(|(index, _)| grid.point(*index))
        .collect()
}

struct Search<'a> {
    slice: &'a Slice,
    view: &'a [Interval],
    /// The grid's spacing, as a share of the view.
    cell: f64,
}

type Corner = (Vec<f64>, f64);

impl Search<'_> {
    /// Outside the view, or where J is undefined, the search meets a wall.
    fn corner(&self, point: Vec<f64>) -> Corner {
        let inside = self
            .view
            .iter()
            .zip(&point)
            .all(|(interval, value)| (interval.from()..=interval.to()).contains(value));
        let cost = if inside {
            self.slice.value(&point)
        } else {
            f64::INFINITY
        };
        (point, if cost.is_nan() { f64::INFINITY } else { cost })
    }

    fn shifted(&self, point: &[f64], axis: usize, share: f64) -> Corner {
        let mut point = point.to_vec();
        point[axis] += share * self.view[axis].span();
        self.corner(point)
    }

    /// The costs a share of the view away, each way along each axis.
    fn around(&self, point: &[f64], share: f64) -> impl Iterator<Item = f64> {
        (0..point.len())
            .flat_map(move |axis| [-share, share].map(|share| self.shifted(point, axis, share).1))
    }

    fn refine(&self, start: &[f64]) -> Corner {
        // A simplex can collapse against a kink or a wall; a fresh one frees it.
        let once = self.nelder_mead(self.corner(start.to_vec()), self.cell);
        let best = self.nelder_mead(once, -self.cell / 8.0);
        let round = |(interval, &value): (&Interval, &f64)| {
            roundest(
                value - 1e-6 * interval.span(),
                value,
                value + 1e-6 * interval.span(),
            )
        };
        let rounded = self.corner(self.view.iter().zip(&best.0).map(round).collect());
        if rounded.1 <= best.1 { rounded } else { best }
    }

    fn nelder_mead(&self, start: Corner, share: f64) -> Corner {
        let size = start.0.len();
        let mut corners: Vec<Corner> = (0..size)
            .map(|axis| self.shifted(&start.0, axis, share))
            .collect();
        corners.insert(0, start);
        for _ in 0..600 {
            corners.sort_by(|a, b| a.1.total_cmp(&b.1));
            let (best, worst) = (corners[0].clone(), corners[size].clone());
            if corners.iter().all(|(point, _)| {
                (0..size).all(|j| (point[j] - best.0[j]).abs() < 1e-11 * self.view[j].span())
            }) {
                break;
            }
            let centre = |j: usize| {
                corners[..size]
                    .iter()
                    .map(|(point, _)| point[j])
                    .sum::<f64>()
                    / size as f64
            };
            let beyond = |share: f64| {
                self.corner(
                    (0..size)
                        .map(|j| centre(j) + share * (centre(j) - worst.0[j]))
                        .collect(),
                )
            };
            let reflected = beyond(1.0);
            let trial = match reflected.1 {
                cost if cost < best.1 => Some(beyond(2.0))
                    .filter(|expanded| expanded.1 < cost)
                    .unwrap_or(reflected),
                cost if cost < corners[size - 1].1 => reflected,
                cost => beyond(if cost < worst.1 { 0.5 } else { -0.5 }),
            };
            if trial.1 < worst.1 {
                corners[size] = trial;
            } else {
                for corner in &mut corners[1..] {
                    *corner =
                        self.corner((0..size).map(|j| (corner.0[j] + best.0[j]) / 2.0).collect());
                }
            }
        }
        corners.sort_by(|a, b| a.1.total_cmp(&b.1));
        corners.swap_remove(0)
    }
}
