//! J at every point of a one- or two-dimensional linspace grid.

use ndarray::{Array2, ArrayView2};

use crate::error::{Result, refuse};
use crate::field::Field;
use crate::objective::{Line, Slice};
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::request::Interval;

/// Lines are swept in pieces of this many points, which bounds both rounding and scratch memory.
const PIECE: usize = 1024;

/// Evenly spaced values, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linspace {
    /// The ends.
    pub interval: Interval,
    /// The number of values, at least two.
    pub steps: usize,
}

impl Linspace {
    /// One value, to the same bits as NumPy's `linspace`.
    pub fn value(&self, index: usize) -> f64 {
        self.interval.nth_of(index, self.steps)
    }

    /// Every value.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.steps).map(|index| self.value(index))
    }

    pub(crate) fn step(&self) -> f64 {
        self.interval.span() / (self.steps - 1) as f64
    }
}

/// The cost at each point of a grid.
#[derive(Clone, Debug)]
pub struct Grid {
    axes: Vec<Linspace>,
    coordinates: Vec<Vec<f64>>,
    costs: Array2<f64>,
}

impl Grid {
    /// The user's grid: a sampled cost's own samples within the ranges, and for any other a sweep.
    pub(crate) fn of(slice: &Slice, axes: &[Linspace], progress: &Progress) -> Result<Self> {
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
        let axes = coordinates.iter().map(|values| Linspace {
            interval: Interval::around(values.iter().copied()),
            steps: values.len(),
        });
        let mut grid = Self {
            axes: axes.collect(),
            coordinates,
            costs: Array2::default((0, 0)),
        };
        let shape = (
            grid.coordinates.get(1).map_or(1, Vec::len),
            grid.coordinates[0].len(),
        );
        grid.costs = Array2::from_shape_fn(shape, |index| slice.value(&grid.point(index)));
        Ok(grid)
    }

    pub(crate) fn sweep(slice: &Slice, axes: &[Linspace], progress: &Progress) -> Self {
        // A line has a price per row, so few long lines beat many short ones.
        let along = usize::from(axes.len() == 2 && axes[1].steps > axes[0].steps);
        let (line, across) = (axes[along], axes.get(1 - along));
        let mut costs = Array2::zeros((across.map_or(1, |axis| axis.steps), line.steps));
        let points = costs.len();
        progress.begin(Stage::Sweeping, points);
        let lines = costs
            .rows_mut()
            .into_iter()
            .filter_map(|row| row.into_slice())
            .enumerate();
        let pieces = lines.flat_map(|(row, costs)| {
            (0..)
                .step_by(PIECE)
                .zip(costs.chunks_mut(PIECE))
                .map(move |piece| (row, piece))
        });
        let per_point = slice.work() + 2;
        parallel::map(
            points.saturating_mul(per_point),
            pieces,
            |(row, (first, costs))| {
                let mut start = vec![across.map_or(0.0, |axis| axis.value(row)); axes.len()];
                start[along] = line.value(first);
                let piece = Line {
                    start: &start,
                    axis: along,
                    step: line.step(),
                    coordinate: &|index| line.value(first + index),
                };
                slice.line(&piece, costs);
                progress.advance(costs.len());
            },
        );
        Self {
            axes: axes.to_vec(),
            coordinates: axes.iter().map(|axis| axis.values().collect()).collect(),
            costs: if along == 0 {
                costs
            } else {
                costs.reversed_axes()
            },
        }
    }

    /// The values along one axis. They are its linspace, unless the samples came with a spacing of their own.
    pub fn coordinates(&self, axis: usize) -> &[f64] {
        &self.coordinates[axis]
    }

    /// The swept axes, horizontal first.
    pub fn axes(&self) -> &[Linspace] {
        &self.axes
    }

    /// `costs()[[j, i]]` is J at the first axis's `i`th value and the second's `j`th. A curve has one row.
    pub fn costs(&self) -> ArrayView2<'_, f64> {
        self.costs.view()
    }

    pub(crate) fn point(&self, (row, column): (usize, usize)) -> Vec<f64> {
        self.coordinates
            .iter()
            .zip([column, row])
            .map(|(values, index)| values[index])
            .collect()
    }

    /// The point of least finite cost.
    pub(crate) fn lowest(&self) -> Option<Vec<f64>> {
        let mut lowest = (None, f64::INFINITY);
        for (row, costs) in self.costs.rows().into_iter().enumerate() {
            for (column, &cost) in costs.iter().enumerate() {
                if cost < lowest.1 && cost.is_finite() {
                    lowest = (Some((row, column)), cost);
                }
            }
        }
        lowest.0.map(|index| self.point(index))
    }

    /// The finite costs at a few thousand points spread over the grid, in rising order.
    pub(crate) fn spread(&self) -> Vec<f64> {
        // The stride shares no factor with a usual row length, so it favours no column or diagonal.
        let stride = if self.costs.len() > 8000 { 13 } else { 1 };
        let all = self.costs.as_slice_memory_order().unwrap_or_default();
        let mut costs: Vec<f64> = all
            .iter()
            .copied()
            .step_by(stride)
            .filter(|cost| cost.is_finite())
            .collect();
        costs.sort_unstable_by(f64::total_cmp);
        costs
    }
}
