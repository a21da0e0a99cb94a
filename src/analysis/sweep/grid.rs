//! Evaluates J at every point of a grid.

use ndarray::Array2;

use crate::cost::{Line, Slice};
use crate::math::grid::{Grid, Linspace, point};
use crate::math::parallel;
use crate::math::progress::{Progress, Stage};
use crate::request::Interval;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// Lines are swept in pieces of this many points, which bounds both rounding and scratch memory.
const PIECE: usize = 1024;
/// A profile's curve is one short line of fits, which threads share in pieces of this many.
const PIECE_OF_FITS: usize = 4;

/// A stretch of one line, for one thread to fill.
struct Piece<'a> {
    line: usize,
    first: usize,
    costs: &'a mut [f64],
}

impl Grid {
    /// The user's grid: a sampled cost's own samples within the ranges, and for any other a sweep.
    pub(crate) fn for_request(
        slice: &Slice,
        axes: &[Linspace],
        progress: &Progress,
    ) -> Result<Self> {
        let mut coordinates: Vec<Vec<f64>> = Vec::new();
        for (axis, &parameter) in axes.iter().zip(&slice.moving) {
            let Some(positions) = slice.cost.sample_positions(parameter) else {
                return Ok(Self::sweep(slice, axes, progress));
            };
            let inside = positions
                .iter()
                .copied()
                .filter(|&at| axis.interval.contains(at));
            coordinates.push(inside.collect());
        }
        if coordinates.iter().any(|values| values.len() < 2) {
            refuse!(
                Field::Range,
                "--range holds fewer than two of the grid's values: widen or drop it"
            );
        }
        let axes = coordinates.iter().zip(axes).map(|(values, axis)| Linspace {
            interval: Interval::around(values.iter().copied()).spaced_like(axis.interval),
            steps: values.len(),
        });
        let shape = (coordinates.get(1).map_or(1, Vec::len), coordinates[0].len());
        let costs = Array2::from_shape_fn(shape, |index| slice.value(&point(&coordinates, index)));
        Ok(Self::new(axes.collect(), coordinates, costs))
    }

    pub(crate) fn sweep(slice: &Slice, axes: &[Linspace], progress: &Progress) -> Self {
        // A line costs a pass over the rows, so few long lines beat many short ones.
        let longest = usize::from(axes.len() == 2 && axes[1].steps > axes[0].steps);
        let along = slice.preferred_axis().unwrap_or(longest);
        let run = axes[along];
        let across = axes.get(1 - along);
        let mut costs = Array2::zeros((across.map_or(1, |axis| axis.steps), run.steps));
        let work = costs.len().saturating_mul(slice.work() + 2);
        progress.begin(Stage::Sweeping, costs.len());

        let is_curve_of_fits = across.is_none() && !slice.refitted.is_empty();
        let length = if is_curve_of_fits {
            PIECE_OF_FITS
        } else {
            PIECE
        };
        let mut pieces = Vec::new();
        let lines = costs
            .rows_mut()
            .into_iter()
            .filter_map(|row| row.into_slice());
        for (line, costs) in lines.enumerate() {
            for (first, costs) in (0..).step_by(length).zip(costs.chunks_mut(length)) {
                pieces.push(Piece { line, first, costs });
            }
        }
        parallel::map(work, pieces, |Piece { line, first, costs }| {
            let mut start = vec![across.map_or(0.0, |axis| axis.value(line)); axes.len()];
            start[along] = run.value(first);
            let coordinate = &|index| run.value(first + index);
            let line = Line {
                start: &start,
                axis: along,
                step: run.step(),
                coordinate,
            };
            if run.interval.is_logarithmic() {
                // A cost's quick way along a line needs even steps.
                line.fill(costs, |point| slice.value(point));
            } else {
                slice.line(&line, costs);
            }
            progress.advance(costs.len());
        });
        let coordinates = axes.iter().map(|axis| axis.values().collect()).collect();
        let costs = if along == 0 {
            costs
        } else {
            costs.reversed_axes()
        };
        Self::new(axes.to_vec(), coordinates, costs)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::cost::{Cost, Linear, Scoring};
    use crate::data::dataset::Dataset;
    use crate::request::{Loss, Penalty};
    use crate::testing::assert_near;

    #[test]
    fn each_point_has_its_own_cost_whichever_axis_is_longer() {
        let rows = [[1.0, 2.0], [-2.0, 0.5], [4.0, 3.0]];
        let [x, y] = [0, 1].map(|column| Arc::new(rows.map(|row| row[column]).to_vec()));
        let data = Arc::new(Dataset::from_columns(vec![x], y));
        let cost: Cost = Arc::new(Linear(Scoring {
            data,
            loss: Loss::Absolute,
            penalty: Penalty::None,
        }));
        let interval = Interval::new(-1.0, 2.0).unwrap();
        for steps in [[3, 2 * PIECE + 5], [2 * PIECE + 5, 3]] {
            let axes = steps.map(|steps| Linspace { interval, steps });
            let grid = Grid::sweep(&cost.slice(&[0.0; 2], &[0, 1]), &axes, &Progress::default());
            assert_eq!(grid.costs().dim(), (steps[1], steps[0]));
            for (index, &found) in grid.costs().indexed_iter() {
                let theta = grid.point(index);
                let errors = rows.map(|[x, y]| (theta[0] + theta[1] * x - y).abs());
                assert_near(found, errors.iter().sum::<f64>() / 3.0, 1e-11);
            }
        }
    }
}
