//! The problem of minimising a cost within a view: its values, their rounding error, and a count of
//! the work spent on them.

use std::cell::Cell;

use nalgebra::{DMatrix, DVector};

use super::bounds::{Bounds, Enclosed};
use crate::cost::{Domain, Slice};
use crate::math::enclosure::Enclosure;
use crate::math::grid::Grid;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::number::roundest;
use crate::math::tolerance::SOLVER_ERROR;
use crate::request::Interval;

/// A cost with more relative error than this is wrong in the six digits that are printed, so
/// nothing is proved about it.
const MOST_ROUNDING: f64 = 1e-6;
/// How far a search may end from a smooth minimum, as a share of the axis's scale.
const POSITION_ERROR: f64 = 1e-12;

/// The work of a call, and of one interval operation, in the units of `Kernel::work` (about
/// nanoseconds).
const CALL: usize = 100;
const INTERVAL_OPERATION: usize = 10;
/// A gradient and a Hessian take about as long as this many values.
const VALUES_PER_NEWTON_STEP: usize = 9;

/// Forwards or backwards along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Direction {
    pub axis: usize,
    pub sign: f64,
}

/// The first and second derivatives, with each range of the view as the unit of length.
pub struct Quadratic {
    pub gradient: DVector<f64>,
    pub hessian: DMatrix<f64>,
}

/// A cost, restricted to the swept ranges.
pub struct Problem<'a> {
    pub slice: &'a Slice,
    pub view: Vec<Interval>,
    pub bounds: Option<&'a Bounds>,
    pub domain: Domain,
    /// The size that a cost near zero is measured against.
    unit: f64,
    spent: Cell<usize>,
}

impl<'a> Problem<'a> {
    pub fn new(slice: &'a Slice, grid: &Grid, bounds: Option<&'a Bounds>) -> Self {
        Self {
            slice,
            view: grid.view(),
            bounds,
            domain: slice.domain(),
            // A wide view of a steep cost must not make its minima look like rounding.
            unit: typical_rise(grid).min(1.0),
            spent: Cell::new(0),
        }
    }

    /// The work done so far.
    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    /// The work of this many values.
    pub fn work_of(&self, values: usize) -> usize {
        values * (CALL + self.slice.work())
    }

    fn count_work(&self, work: usize) {
        self.spent.set(self.spent.get() + work);
    }

    /// The bounds, with the work of one use counted.
    fn counted_bounds(&self) -> Option<&'a Bounds> {
        let bounds = self.bounds?;
        self.count_work(INTERVAL_OPERATION * bounds.operations_per_box() / 2);
        Some(bounds)
    }

    /// J, or infinity where it is undefined or out of bounds.
    pub fn cost(&self, point: &[f64]) -> f64 {
        self.count_work(self.work_of(1));
        let cost = self.slice.value(point);
        if cost.is_nan() || !self.domain.contains(point) {
            f64::INFINITY
        } else {
            cost
        }
    }

    pub fn evaluated(&self, point: Vec<f64>) -> EvaluatedPoint {
        let cost = self.cost(&point);
        EvaluatedPoint { point, cost }
    }

    /// The most that J can truly be, however much rounding its computed value holds.
    pub fn upper_bound(&self, point: &[f64]) -> f64 {
        let cost = self.cost(point);
        match self.counted_bounds() {
            Some(bounds) => cost.max(bounds.at(point).high()),
            None => cost,
        }
    }

    /// How far the computed J may be from the true one; 0 where that is not known.
    pub fn rounding(&self, point: &[f64]) -> f64 {
        let bounds = self.counted_bounds();
        bounds.map_or(0.0, |bounds| bounds.at(point).width().max(0.0))
    }

    /// A difference from `cost` that is not worth finding.
    pub fn tolerance(&self, cost: f64) -> f64 {
        SOLVER_ERROR * (cost.abs() + self.unit)
    }

    /// The most rounding error that a `cost` may have and still be trusted.
    pub fn most_rounding(&self, cost: f64) -> f64 {
        MOST_ROUNDING * (cost.abs() + self.unit)
    }

    /// How far the cost at the end of a search may be from that of the minimum it has found.
    pub fn error(&self, evaluated: &EvaluatedPoint) -> f64 {
        let mut variation: f64 = 0.0;
        for direction in self.directions() {
            let distance = POSITION_ERROR * self.scale(&evaluated.point, direction.axis);
            let nearby = self.cost(&direction.taken_from(&evaluated.point, distance));
            variation = variation.max((nearby - evaluated.cost).abs());
        }
        let rounding = self.rounding(&evaluated.point);
        SOLVER_ERROR * evaluated.cost.abs()
            + variation.min(self.tolerance(0.0))
            + rounding.min(self.most_rounding(evaluated.cost))
    }

    /// The box that reaches a `share` of the view each way from a point.
    fn box_around(&self, point: &[f64], share: f64) -> Vec<Enclosure> {
        let mut sides = Vec::new();
        for (value, range) in point.iter().zip(&self.view) {
            let reach = share * range.span_at(*value);
            sides.push(Enclosure::new(value - reach, value + reach));
        }
        sides
    }

    /// Bounds on J within a `share` of the view around a point.
    pub fn enclose(&self, point: &[f64], share: f64) -> Option<Enclosed> {
        Some(self.counted_bounds()?.over(&self.box_around(point, share)))
    }

    /// Bounds on J exactly at a jump within a `share` of the view from a point.
    pub fn enclose_at_jump(&self, point: &[f64], share: f64) -> Option<Enclosure> {
        let bounds = self.counted_bounds()?;
        Some(bounds.at_jump(&self.box_around(point, share)))
    }

    /// Bounds on the gradient there.
    pub fn slopes(&self, point: &[f64], share: f64) -> Option<Vec<Enclosure>> {
        self.enclose(point, share)?.gradient
    }

    /// Whether J certainly falls that way, even if by less than its values can show.
    pub fn falls(&self, point: &[f64], direction: Direction) -> bool {
        self.slopes(point, 0.0).is_some_and(|slopes| {
            let slope = slopes[direction.axis] * Enclosure::exact(direction.sign);
            slope.low() < 0.0 && slope.high() <= 0.0
        })
    }

    pub fn quadratic(&self, point: &[f64]) -> Option<Quadratic> {
        self.count_work(self.work_of(VALUES_PER_NEWTON_STEP));
        let mut hessian = self.slice.hessian(point, None)?;
        let mut gradient = DVector::zeros(point.len());
        self.slice.gradient(point, None, gradient.as_mut_slice());
        for (axis, range) in self.view.iter().enumerate() {
            let span = range.span_at(point[axis]);
            gradient[axis] *= span;
            hessian.row_mut(axis).scale_mut(span);
            hessian.column_mut(axis).scale_mut(span);
        }
        Some(Quadratic { gradient, hessian })
    }

    /// The length that the digits of a coordinate are relative to.
    pub fn scale(&self, point: &[f64], axis: usize) -> f64 {
        self.view[axis].span_at(point[axis]).max(point[axis].abs())
    }

    pub fn directions(&self) -> impl Iterator<Item = Direction> + use<> {
        (0..self.view.len()).flat_map(|axis| [-1.0, 1.0].map(|sign| Direction { axis, sign }))
    }

    /// A point moved by a share of the view along each axis.
    pub fn moved(&self, point: &[f64], shares: &[f64]) -> Vec<f64> {
        let axes = point.iter().zip(shares).zip(&self.view);
        axes.map(|((value, share), range)| value + share * range.span_at(*value))
            .collect()
    }

    /// A point moved by a share of the view along one axis.
    pub fn beside(&self, point: &[f64], direction: Direction, share: f64) -> Vec<f64> {
        let span = self.view[direction.axis].span_at(point[direction.axis]);
        direction.taken_from(point, share * span)
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        let mut axes = self.view.iter().zip(point);
        axes.all(|(range, value)| (range.from()..=range.to()).contains(value))
    }

    /// The nearest point in view.
    pub fn clamped(&self, mut point: Vec<f64>) -> Vec<f64> {
        for (value, range) in point.iter_mut().zip(&self.view) {
            *value = value.clamp(range.from(), range.to());
        }
        point
    }

    /// The square of the distance from the middle of the view, in shares of it.
    pub fn distance_from_centre(&self, point: &[f64]) -> f64 {
        let axes = self.view.iter().zip(point);
        axes.map(|(range, &value)| (range.fraction(value) - 0.5).powi(2))
            .sum()
    }

    /// The roundest point in view that is within a `share` of the view along each axis.
    pub fn rounded(&self, point: &[f64], share: f64) -> Vec<f64> {
        let mut rounded = point.to_vec();
        for (value, range) in rounded.iter_mut().zip(&self.view) {
            let reach = share * range.span_at(*value);
            *value = roundest(*value - reach, *value, *value + reach);
        }
        self.clamped(rounded)
    }

    /// Replaces each coordinate by the roundest number `within` a share of the view, if that is also
    /// within the much smaller share `doubt`.
    pub fn snapped(&self, point: &[f64], within: f64, uncertainty: f64) -> Vec<f64> {
        let mut snapped = self.rounded(point, within);
        for (axis, range) in self.view.iter().enumerate() {
            if (snapped[axis] - point[axis]).abs() > uncertainty * range.span_at(point[axis]) {
                snapped[axis] = point[axis];
            }
        }
        snapped
    }
}

impl Direction {
    pub fn taken_from(self, point: &[f64], distance: f64) -> Vec<f64> {
        let mut moved = point.to_vec();
        moved[self.axis] += self.sign * distance;
        moved
    }
}

/// The median cost above the lowest, since a pole does not move the median. If that is 0, the
/// highest above the lowest.
fn typical_rise(grid: &Grid) -> f64 {
    let costs = grid.spread();
    let (Some(lowest), Some(highest)) = (costs.first(), costs.last()) else {
        return 0.0;
    };
    let median = costs[costs.len() / 2];
    if median > *lowest {
        median - lowest
    } else {
        highest - lowest
    }
}
