//! Refits by continuation: Newton's method, started from the fit at a neighbouring point.
//!
//! The neighbours are the nodes of a fixed lattice around the best fit, each started from the next
//! one inwards. So a value never depends on which others were asked for, or in what order.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{Search, Solver, schur_complement};
use crate::cost::newton::{self, FAR};
use crate::cost::{Domain, Kernel};
use crate::math::nelder_mead::EvaluatedPoint;

/// Node k lies sinh(k × this) standard errors out: evenly spaced nearby, and half as far again
/// each time beyond.
const SPACING: f64 = 0.4;
/// The last node is then 10¹⁷ standard errors out.
const LAST_NODE: f64 = 100.0;
/// Where J's curvature gives no standard error, this share of the parameter stands in.
const SHARE_OF_VALUE: f64 = 0.02;
/// A fresh search at each node would take seconds beyond this work for one J, or this many parameters.
const MOST_SEARCHED_WORK: usize = 200_000;
const MOST_SEARCHED_PARAMETERS: usize = 8;

#[derive(Debug)]
pub struct Continuation {
    /// The whole point of the best fit.
    start: Vec<f64>,
    /// The places of the refitted parameters in a whole point.
    free: Vec<usize>,
    domain: Domain,
    /// For each axis, about one standard error.
    scales: Vec<f64>,
    /// Finds the valleys that continuation would pass by.
    global: Option<Solver>,
    /// The whole point at each node that has been needed.
    nodes: Mutex<FxHashMap<Vec<i32>, Vec<f64>>>,
}

impl Continuation {
    pub(super) fn new(solver: Solver, whole: &dyn Kernel, start: &[f64], search: Search) -> Self {
        let count = solver.refitted;
        // One row's share of J is about the rise over one standard error.
        let rise = whole.value(start).abs() / solver.cost.rows().unwrap_or(1) as f64;
        let hessian = whole.hessian(start, None);
        let covariance = hessian.and_then(|it| schur_complement(&it, count)?.try_inverse());
        let scale = |(axis, value): (usize, &f64)| {
            let error = covariance
                .as_ref()
                .map(|it| (2.0 * rise * it[(axis, axis)]).sqrt());
            let mut scales = error.into_iter().chain([SHARE_OF_VALUE * value.abs()]);
            scales
                .find(|scale| scale.is_normal())
                .unwrap_or(SHARE_OF_VALUE)
        };
        let is_searched = search == Search::Global
            && start.len() == count + 1
            && count <= MOST_SEARCHED_PARAMETERS
            && whole.work() <= MOST_SEARCHED_WORK;
        Self {
            start: start.to_vec(),
            free: (0..count).collect(),
            domain: solver.cost.domain().select(&solver.parameters),
            scales: start[count..].iter().enumerate().map(scale).collect(),
            global: is_searched.then_some(solver),
            nodes: Mutex::default(),
        }
    }

    pub fn fit(&self, whole: &dyn Kernel, point: &[f64]) -> Option<EvaluatedPoint> {
        let from_node = |round: fn(f64) -> f64| {
            let places = (0..point.len()).map(|axis| round(self.place(axis, point[axis])) as i32);
            self.refit(whole, &self.node(whole, places.collect()), point)
        };
        // Two neighbours that were searched afresh may lie in different valleys.
        let fit = match self.global {
            Some(_) => lower(from_node(f64::floor), from_node(f64::ceil)),
            None => from_node(f64::round),
        };
        fit.or_else(|| self.refit(whole, &self.start, point))
    }

    /// Where a value lies among the nodes of its axis.
    fn place(&self, axis: usize, value: f64) -> f64 {
        let errors = (value - self.start[self.free.len() + axis]) / self.scales[axis];
        (errors.asinh() / SPACING).clamp(-LAST_NODE, LAST_NODE)
    }

    /// A node where the refit fails passes on its inner neighbour's fit.
    fn node(&self, whole: &dyn Kernel, places: Vec<i32>) -> Vec<f64> {
        if places.iter().all(|&place| place == 0) {
            return self.start.clone();
        } else if let Some(known) = self
            .nodes
            .lock()
            .ok()
            .and_then(|it| it.get(&places).cloned())
        {
            return known;
        }
        let inner = self.node(
            whole,
            places.iter().map(|place| place - place.signum()).collect(),
        );
        let axes = self.start[self.free.len()..]
            .iter()
            .zip(&self.scales)
            .zip(&places);
        let point: Vec<f64> = axes
            .map(|((centre, scale), &place)| centre + scale * (SPACING * f64::from(place)).sinh())
            .collect();
        let searched = self.global.as_ref().and_then(|solver| solver.solve(&point));
        let searched = searched.and_then(|start| self.refit(whole, &start, &point));
        let fit = lower(self.refit(whole, &inner, &point), searched).map_or(inner, |fit| fit.point);
        if let Ok(mut nodes) = self.nodes.lock() {
            nodes.insert(places, fit.clone());
        }
        fit
    }

    /// `None` where J is undefined, or the refit runs away.
    fn refit(
        &self,
        whole: &dyn Kernel,
        neighbour: &[f64],
        point: &[f64],
    ) -> Option<EvaluatedPoint> {
        let start = [&neighbour[..self.free.len()], point].concat();
        let fit = newton::minimise(whole, &self.domain, &self.free, start).fit;
        (fit.cost.is_finite() && fit.point.iter().all(|value| value.abs() <= FAR)).then_some(fit)
    }
}

fn lower(one: Option<EvaluatedPoint>, other: Option<EvaluatedPoint>) -> Option<EvaluatedPoint> {
    one.into_iter()
        .chain(other)
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
}
