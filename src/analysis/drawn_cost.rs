//! The landscape that the panels draw, which need not be as coarse or as fine as `--steps`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::constraint::{Constraint, Unpenalised};
use super::plan::CONSTRAINED_STEPS;
use super::solved_cost::SolvedCost;
use crate::math::grid::{Grid, Linspace, Pair};
use crate::math::progress::Progress;
use crate::request::Interval;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

use crate::cost::Slice;
use crate::math::factor::independence;
use crate::math::tolerance::SOLVER_ERROR;

/// A valley narrower than this share of its length cannot be drawn as rings.
const THIN: f64 = 0.03;
/// Differences of costs beyond this would overflow.
const LARGEST_COST: f64 = 1e300;

/// The steps that a drawn cost is swept with, unless the user's own grid has steps within `enough`.
struct Resolution {
    steps: usize,
    enough: RangeInclusive<usize>,
    /// A profile gets the steps that this much work pays for, and at least the fewest.
    profile_work: f64,
    fewest_steps: usize,
}

const CURVE: Resolution = Resolution {
    steps: 721,
    enough: 721..=5000,
    // The curve is refined at its bends when it is drawn.
    profile_work: 3e6,
    fewest_steps: 61,
};
const MAP: Resolution = Resolution {
    steps: 201,
    enough: 151..=401,
    profile_work: 1e8,
    fewest_steps: 41,
};

#[derive(Clone, Debug)]
pub struct DrawnCost {
    /// Under `--constraint`, the cost without its penalty.
    pub slice: Slice,
    pub grid: Arc<Grid>,
    /// From the lowest J in view to the highest.
    pub costs: Interval,
    /// The lowest point, where the drawn cost is a bowl that has one.
    pub centre: Option<Vec<f64>>,
    pub constraint: Option<Constraint>,
}

impl DrawnCost {
    /// `axes` frame the view, and `grid` is the user's own.
    pub(super) fn new(
        solved_cost: &SolvedCost,
        unpenalised: Option<&Unpenalised>,
        axes: &[Linspace],
        grid: &Arc<Grid>,
        progress: &Progress,
    ) -> Result<Self> {
        let slice = unpenalised.map_or(&solved_cost.slice, |plain| &plain.slice);
        let lowest = unpenalised.map_or(&solved_cost.anchor, |plain| &plain.centre);
        let resolution = if axes.len() == 1 { CURVE } else { MAP };
        let mut axes = axes.to_vec();
        for (axis, own) in axes.iter_mut().zip(grid.axes()) {
            axis.steps = if unpenalised.is_some() {
                CONSTRAINED_STEPS.min(affordable_steps(slice))
            } else if !slice.refitted.is_empty() {
                // A second sweep is not worth its refits unless it is much finer.
                let steps = affordable_steps(slice);
                if (steps / 2..=*resolution.enough.end()).contains(&own.steps) {
                    own.steps
                } else {
                    steps
                }
            } else if slice.cost.is_sampled() {
                through_samples(own.steps, &resolution)
            } else if grid
                .axes()
                .iter()
                .all(|own| resolution.enough.contains(&own.steps))
            {
                own.steps
            } else {
                resolution.steps
            };
        }
        let grid = if axes == grid.axes() && unpenalised.is_none() && !slice.cost.is_sampled() {
            Arc::clone(grid)
        } else {
            Arc::new(Grid::sweep(slice, &axes, progress))
        };
        let costs = grid.unordered();
        if slice.cost.is_continuous() && !costs.iter().all(|cost| cost.abs() < LARGEST_COST) {
            refuse!(
                Field::Range,
                "J overflows within this --range: narrow it, or add --scale standard"
            );
        }
        if !costs.iter().any(|cost| cost.is_finite()) {
            refuse!(
                Field::Range,
                "J is nowhere finite within this --range: choose another"
            );
        }
        Ok(Self {
            costs: Interval::around(costs.iter().copied()),
            centre: (lowest.attained && slice.cost.is_convex()).then(|| slice.point(&lowest.theta)),
            slice: slice.clone(),
            constraint: unpenalised.map(|plain| plain.constraint),
            grid,
        })
    }

    pub fn view(&self) -> Vec<Interval> {
        self.grid.view()
    }

    pub fn plane(&self) -> [Interval; 2] {
        [0, 1].map(|axis| self.grid.axes()[axis].interval)
    }

    /// The direction of the valley's floor, if the two swept columns are all but proportional.
    pub fn thin_valley(&self) -> Option<Pair> {
        let shape = self.slice.shape()?;
        if shape.ncols() != 2
            || !self.slice.cost.is_continuous()
            || self.grid.has_logarithmic_axis()
        {
            return None;
        }
        let width = independence(&shape, 1);
        let slant = -shape[(0, 1)] / shape[(0, 0)];
        ((SOLVER_ERROR..THIN).contains(&width) && slant.is_finite()).then_some([slant, 1.0])
    }
}

/// The steps on each axis of a profile, whose every point costs a fit.
pub(super) fn affordable_steps(slice: &Slice) -> usize {
    let axes = slice.moving.len();
    let resolution = if axes == 1 { CURVE } else { MAP };
    let steps = (resolution.profile_work / slice.work_per_point()).powf(1.0 / axes as f64);
    (steps as usize | 1).clamp(resolution.fewest_steps, resolution.steps)
}

/// Fine enough steps that, where samples are evenly spaced, fall on each of them.
fn through_samples(samples: usize, resolution: &Resolution) -> usize {
    let gaps = samples.max(2) - 1;
    let steps = gaps * (resolution.steps - 1).div_ceil(gaps) + 1;
    steps.min(2 * resolution.enough.end())
}
