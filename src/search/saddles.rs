//! The points where J is level, yet rises one way and falls another.

use ndarray::{Array2, ArrayView2};

use super::dips::hollows;
use super::landscape::Landscape;
use super::{newton, shape};
use crate::sweep::{Grid, RESOLUTION, coincide};

/// A fall of less than this share of the ring's relief is no jump.
const SMOOTH_SHARE: f64 = 1e-3;
/// The most places that are tried, flattest first, and the most work that may go into them.
const MOST_STARTS: usize = 100;
const MOST_WORK: usize = 3_000_000;

/// The separate saddle points in view, lowest first. On a curve they are level points of inflection.
pub fn saddles(landscape: &Landscape, grid: &Grid) -> Vec<Vec<f64>> {
    let steepness = steepness(grid.costs());
    let mut starts = hollows(steepness.view());
    starts.sort_by(|&a, &b| steepness[a].total_cmp(&steepness[b]));
    let allowance = landscape.spent() + MOST_WORK;
    let mut saddles: Vec<Vec<f64>> = Vec::new();
    for &start in starts.iter().take(MOST_STARTS) {
        if landscape.spent() > allowance {
            break;
        }
        let Some(point) = newton::stationary_point(landscape, grid.point(start)) else {
            continue;
        };
        let is_new = !saddles
            .iter()
            .any(|other| coincide(&landscape.view, other, &point));
        if is_new && is_saddle(landscape, &point) {
            saddles.push(point);
        }
    }
    saddles.sort_by(|a, b| landscape.cost(a).total_cmp(&landscape.cost(b)));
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
fn is_saddle(landscape: &Landscape, point: &[f64]) -> bool {
    let centre = landscape.spot(point.to_vec());
    let level = 2.0 * landscape.error(&centre);
    let ring = shape::ring(landscape, point);
    let rises = || ring.iter().map(|other| other.cost - centre.cost);
    // J falls smoothly beside any saddle, but a hair away by far less than it does at the ring.
    let smooth_fall = SMOOTH_SHARE * rises().map(f64::abs).fold(0.0, f64::max);
    rises().all(f64::is_finite)
        && rises().any(|rise| rise > level)
        && rises().any(|rise| rise < -level)
        && !shape::is_beside_a_drop(landscape, &centre, level + smooth_fall)
        && is_isolated(landscape, point)
}

/// The steps of a staircase are level all over, and a ledge is level all along.
fn is_isolated(landscape: &Landscape, point: &[f64]) -> bool {
    landscape.directions().all(|direction| {
        let beside = landscape.beside(point, direction, RESOLUTION);
        let quadratic = landscape.quadratic(&beside);
        quadratic.is_some_and(|quadratic| quadratic.gradient.amax() > 0.0)
    })
}
