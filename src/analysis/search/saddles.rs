//! Saddle points, by Newton's method from the grid points where the gradient is smallest.

use ndarray::{Array2, ArrayView2};

use super::candidates::grid_minima;
use super::problem::Problem;
use super::{classify, newton};
use crate::analysis::sweep::{RESOLUTION, coincide};
use crate::math::grid::Grid;

/// A fall over `TINY_STEP` is a jump only if it exceeds this share of the change over the circle,
/// whose radius is 20,000 times as long.
const SMOOTH_SHARE: f64 = 1e-3;
/// The most starts that are tried, flattest first, and the most work that may go into them (about 3
/// ms).
const MOST_STARTS: usize = 100;
const MOST_WORK: usize = 3_000_000;

/// The separate saddle points in view, lowest first. On a curve they are level points of inflection.
pub fn saddles(problem: &Problem, grid: &Grid) -> Vec<Vec<f64>> {
    let steepness = steepness(grid.costs());
    let mut starts = grid_minima(steepness.view());
    starts.sort_by(|&a, &b| steepness[a].total_cmp(&steepness[b]));
    let allowance = problem.spent() + MOST_WORK;
    let mut saddles: Vec<Vec<f64>> = Vec::new();
    for &start in starts.iter().take(MOST_STARTS) {
        if problem.spent() > allowance {
            break;
        }
        let Some(point) = newton::stationary_point(problem, grid.point(start)) else {
            continue;
        };
        let is_new = !saddles
            .iter()
            .any(|other| coincide(&problem.view, other, &point));
        if is_new && is_saddle(problem, &point) {
            saddles.push(point);
        }
    }
    saddles.sort_by(|a, b| problem.cost(a).total_cmp(&problem.cost(b)));
    saddles
}

/// The size of the gradient, from the differences between neighbours.
fn steepness(costs: ArrayView2<f64>) -> Array2<f64> {
    let (rows, columns) = costs.dim();
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        let (left, right) = (column.saturating_sub(1), (column + 1).min(columns - 1));
        let (below, above) = (row.saturating_sub(1), (row + 1).min(rows - 1));
        let across = (costs[(row, right)] - costs[(row, left)]) / (right - left) as f64;
        let up = (costs[(above, column)] - costs[(below, column)]) / (above - below).max(1) as f64;
        across.abs() + up.abs()
    })
}

/// For a point where the gradient vanishes.
fn is_saddle(problem: &Problem, point: &[f64]) -> bool {
    let centre = problem.evaluated(point.to_vec());
    let level = 2.0 * problem.error(&centre);
    let circle = classify::circle(problem, point);
    let rises = || circle.iter().map(|other| other.cost - centre.cost);
    // J falls smoothly beside any saddle, but far less over a tiny step than at the circle.
    let smooth_fall = SMOOTH_SHARE * rises().map(f64::abs).fold(0.0, f64::max);
    rises().all(f64::is_finite)
        && rises().any(|rise| rise > level)
        && rises().any(|rise| rise < -level)
        && !classify::is_beside_a_drop(problem, &centre, level + smooth_fall)
        && is_isolated(problem, point)
}

/// Whether the gradient is nonzero nearby. On a plateau or along a flat ridge it is not.
fn is_isolated(problem: &Problem, point: &[f64]) -> bool {
    problem.directions().all(|direction| {
        let beside = problem.beside(point, direction, RESOLUTION);
        let quadratic = problem.quadratic(&beside);
        quadratic.is_some_and(|quadratic| quadratic.gradient.amax() > 0.0)
    })
}
