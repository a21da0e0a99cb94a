//! Contours of a two-dimensional grid, by the contour crate's marching squares.

use super::{Grid, Pair};
use crate::parallel;

/// For each height, the closed outlines of the region below it, to be filled by the even-odd rule.
/// Where that region meets the edge of the grid, its outline runs half a cell outside.
pub fn march(grid: &Grid, heights: &[f64]) -> Vec<Vec<Vec<Pair>>> {
    // The crate outlines what is above a threshold, and would pass infinities into its vertices.
    let depths: Vec<f64> = grid
        .costs()
        .iter()
        .map(|&cost| {
            if cost.is_nan() {
                -1e300
            } else {
                -cost.clamp(-1e300, 1e300)
            }
        })
        .collect();
    parallel::map(depths.len() * heights.len() * 4, heights, |height| {
        outlines(grid, &depths, -height)
    })
}

/// The outlines of where J is not a number.
pub fn undefined_region(grid: &Grid) -> Vec<Vec<Pair>> {
    if !grid.costs().iter().any(|cost| cost.is_nan()) {
        return Vec::new();
    }
    // A low threshold takes in the whole of each cell that touches the gap.
    outlines(
        grid,
        &grid
            .costs()
            .iter()
            .map(|cost| f64::from(cost.is_nan()))
            .collect::<Vec<_>>(),
        0.01,
    )
}

fn outlines(grid: &Grid, values: &[f64], threshold: f64) -> Vec<Vec<Pair>> {
    let [across, up] = [grid.axes()[0], grid.axes()[1]];
    let lines = contour::ContourBuilder::new(across.steps, up.steps, true)
        .lines(values, &[threshold])
        .unwrap_or_default();
    // The crate puts sample i at i + ½.
    let place = |x: f64, y: f64| {
        [(across, x), (up, y)].map(|(axis, at)| axis.interval.from() + (at - 0.5) * axis.step())
    };
    let rings = lines.iter().flat_map(|line| line.geometry());
    rings
        .map(|ring| {
            ring.coords()
                .map(|vertex| place(vertex.x, vertex.y))
                .collect()
        })
        .collect()
}
