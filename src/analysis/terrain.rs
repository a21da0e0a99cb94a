//! The landscape that the panels draw, which need not be as coarse or as fine as `--steps`.

use std::sync::Arc;

use super::Draft;
use super::framing::{constraint_radius, unpenalised};
use crate::objective::Slice;
use crate::progress::Progress;
use crate::request::{Interval, Penalty};
use crate::sweep::{Grid, Linspace, Pair};

/// A valley narrower than this share of its length cannot be drawn as rings.
const THIN: f64 = 0.03;

#[derive(Clone, Debug)]
pub struct Terrain {
    /// Under `--constraint`, the cost without its penalty.
    pub slice: Slice,
    pub grid: Arc<Grid>,
    /// From the lowest J in view to the highest.
    pub relief: f64,
    /// The lowest point, where the terrain is a bowl that has one.
    pub centre: Option<Vec<f64>>,
    pub constraint: Option<Constraint>,
}

/// The region of slopes that a penalty amounts to.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub penalty: Penalty,
    pub radius: f64,
    /// The height of the contour that touches it.
    pub height: f64,
}

impl Terrain {
    pub(super) fn of(
        draft: &Draft,
        grid: &Arc<Grid>,
        constraint: bool,
        progress: &Progress,
    ) -> Self {
        let (mut slice, mut lowest) = (draft.slice.clone(), draft.anchor.clone());
        let penalised = draft
            .cost
            .scoring()
            .filter(|model| constraint && model.penalty != Penalty::None);
        let constraint = penalised.map(|model| {
            let touch = slice.point(&lowest.theta);
            let (plain, free) = unpenalised(model, &lowest.theta, &slice.moving);
            (slice, lowest) = (plain.slice(&lowest.theta, &slice.moving), free);
            Constraint {
                penalty: model.penalty,
                radius: constraint_radius(model.penalty, &touch),
                height: slice.value(&touch),
            }
        });
        let (enough, steps) = if grid.axes().len() == 1 {
            (721..=5000, 721)
        } else {
            (151..=401, 201)
        };
        let axes: Vec<Linspace> = grid
            .axes()
            .iter()
            .map(|axis| Linspace { steps, ..*axis })
            .collect();
        let grid = match constraint.is_none()
            && grid.axes().iter().all(|axis| enough.contains(&axis.steps))
        {
            true => Arc::clone(grid),
            false => Arc::new(Grid::sweep(&slice, &axes, progress)),
        };
        let centre =
            (lowest.attained && slice.cost.is_convex()).then(|| slice.point(&lowest.theta));
        Self {
            relief: Interval::around(grid.costs().iter().copied()).span(),
            slice,
            grid,
            centre,
            constraint,
        }
    }

    pub fn view(&self) -> Vec<Interval> {
        self.grid.axes().iter().map(|axis| axis.interval).collect()
    }

    pub fn plane(&self) -> [Interval; 2] {
        [0, 1].map(|axis| self.grid.axes()[axis].interval)
    }

    /// The direction of the valley's floor, if the two swept columns are all but proportional.
    pub fn thin_valley(&self) -> Option<Pair> {
        let shape = self.slice.shape().filter(|shape| shape.ncols() == 2)?;
        let width = shape[(1, 1)].abs() / shape.column(1).norm();
        (1e-13..THIN)
            .contains(&width)
            .then(|| [-shape[(0, 1)] / shape[(0, 0)], 1.0])
            .filter(|d| d[0].is_finite())
    }
}
