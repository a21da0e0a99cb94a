//! Nelder–Mead within the view. It needs only values, so it copes with kinks and undefined regions.

use super::problem::{Direction, Problem};
use crate::math::nelder_mead::{self, EvaluatedPoint};

/// Enough to shrink a two-dimensional simplex from a grid cell to the last digit.
const MOST_STEPS: usize = 300;
/// A simplex smaller than this share of the view has converged, once its costs agree too.
const CONVERGED: f64 = 1e-11;
/// A simplex can collapse against a kink or a boundary, so the search restarts once. The second
/// simplex is this multiple of the first: smaller, and facing the other way.
const RESTART: f64 = -0.125;

/// A local minimum of `cost_at` within the view, from a simplex that is a `share` of the view wide.
pub fn minimise(
    problem: &Problem,
    cost_at: &dyn Fn(&[f64]) -> f64,
    start: Vec<f64>,
    share: f64,
) -> Vec<f64> {
    let search = Search { problem, cost_at };
    let once = search.run(start, share);
    search.run(once, RESTART * share)
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    cost_at: &'a dyn Fn(&[f64]) -> f64,
}

impl Search<'_> {
    fn run(&self, start: Vec<f64>, share: f64) -> Vec<f64> {
        let has_converged = |corners: &[EvaluatedPoint]| self.has_converged(corners);
        nelder_mead::minimise(
            self.simplex(start, share),
            &|point| self.corner(point),
            MOST_STEPS,
            has_converged,
        )
        .point
    }

    fn corner(&self, point: Vec<f64>) -> EvaluatedPoint {
        let point = self.problem.clamped(point);
        let cost = (self.cost_at)(&point);
        EvaluatedPoint { point, cost }
    }

    fn simplex(&self, start: Vec<f64>, share: f64) -> Vec<EvaluatedPoint> {
        let mut corners = vec![self.corner(start.clone())];
        for axis in 0..start.len() {
            let [ahead, behind] = [1.0, -1.0]
                .map(|sign| self.problem.beside(&start, Direction { axis, sign }, share));
            let has_room = self.problem.contains(&ahead);
            corners.push(self.corner(if has_room { ahead } else { behind }));
        }

        corners
    }

    /// Beside a cusp or a pole the costs never agree, and the search goes on to the last digit.
    fn has_converged(&self, corners: &[EvaluatedPoint]) -> bool {
        let (best, worst) = (&corners[0], &corners[corners.len() - 1]);
        let costs_agree = worst.cost - best.cost <= self.problem.tolerance(best.cost);
        let is_close = |corner: &EvaluatedPoint, axis: usize| {
            let reach = if costs_agree {
                CONVERGED * self.problem.view[axis].span_at(best.point[axis])
            } else {
                f64::EPSILON * best.point[axis].abs()
            };
            (corner.point[axis] - best.point[axis]).abs() <= reach
        };
        best.cost == f64::NEG_INFINITY
            || (0..best.point.len()).all(|axis| corners.iter().all(|other| is_close(other, axis)))
    }
}
