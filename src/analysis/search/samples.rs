//! The lowest point of a cost that is known only from samples.

use super::{Lowest, Optimality, SearchResult};
use crate::math::grid::Grid;

impl SearchResult {
    /// For a cost that is known only at the points of `grid`: the lowest of them.
    pub fn for_samples(grid: &Grid) -> Self {
        let costs = grid.costs();
        let finite = costs.iter().copied().filter(|cost| cost.is_finite());
        let least = finite.fold(f64::INFINITY, f64::min);
        let equals: Vec<Vec<f64>> = costs
            .indexed_iter()
            .filter(|(_, cost)| cost.is_finite() && **cost == least)
            .map(|(index, _)| grid.point(index))
            .collect();
        let inner = equals.iter().find(|point| !is_on_border(grid, point));
        let lowest = inner.or(equals.first()).map(|point| Lowest {
            point: point.clone(),
            optimality: match inner {
                Some(_) => Optimality::Undecided,
                None => Optimality::Edge,
            },
            is_unique: equals.len() == 1,
        });
        Self {
            lowest,
            ..Self::default()
        }
    }
}

fn is_on_border(grid: &Grid, point: &[f64]) -> bool {
    point.iter().enumerate().any(|(axis, value)| {
        let coordinates = grid.coordinates(axis);
        coordinates.first() == Some(value) || coordinates.last() == Some(value)
    })
}
