//! J at every point of a one- or two-dimensional grid.

use ndarray::{Array2, ArrayView2};

use crate::request::Interval;

/// A larger grid is thinned before its costs are sorted.
const MOST_SORTED: usize = 8000;
/// This shares no factor with a usual row length, so it favours no column or diagonal.
const THINNING_STRIDE: usize = 13;

/// A point of the plane that two swept parameters span.
pub type Pair = [f64; 2];

/// Values evenly spaced along their axis, which may be logarithmic, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linspace {
    /// The ends.
    pub interval: Interval,
    /// The number of values, at least two.
    pub steps: usize,
}

impl Linspace {
    /// One value, to the same bits as NumPy's `linspace`, or as its `geomspace` on a logarithmic axis.
    pub fn value(&self, index: usize) -> f64 {
        self.interval.nth_of(index, self.steps)
    }

    /// Every value.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.steps).map(|index| self.value(index))
    }

    /// The value so many steps along, which need not be whole or within the axis.
    pub(crate) fn at(&self, steps: f64) -> f64 {
        if self.interval.is_logarithmic() {
            self.interval.at(steps / (self.steps - 1) as f64)
        } else {
            self.interval.from() + steps * self.step()
        }
    }

    /// The distance between neighbours on an axis that is not logarithmic.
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
    /// `costs` has a row for each coordinate of the second axis.
    pub(crate) fn new(axes: Vec<Linspace>, coordinates: Vec<Vec<f64>>, costs: Array2<f64>) -> Self {
        Self {
            axes,
            coordinates,
            costs,
        }
    }

    /// Any function of two numbers, on this thread.
    pub(crate) fn tabulate(axes: [Linspace; 2], function: impl Fn([f64; 2]) -> f64) -> Self {
        let [across, up] = axes;
        Self {
            axes: axes.into(),
            coordinates: axes.iter().map(|axis| axis.values().collect()).collect(),
            costs: Array2::from_shape_fn((up.steps, across.steps), |(row, column)| {
                function([across.value(column), up.value(row)])
            }),
        }
    }

    /// The same points, with `change` applied to each cost.
    pub(crate) fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(
            self.axes.clone(),
            self.coordinates.clone(),
            self.costs.mapv(change),
        )
    }

    /// The same, with `value` taken afresh at each undefined point of a map that has a defined neighbour.
    pub(crate) fn mended(&self, value: impl Fn(Pair) -> f64) -> Self {
        let mut mended = self.clone();
        let is_defined = |index| {
            self.costs
                .get(index)
                .is_some_and(|cost: &f64| !cost.is_nan())
        };
        for ((row, column), cost) in mended.costs.indexed_iter_mut() {
            let neighbours = [
                (row + 1, column),
                (row, column + 1),
                (row.wrapping_sub(1), column),
                (row, column.wrapping_sub(1)),
            ];
            if cost.is_nan() && neighbours.into_iter().any(is_defined) {
                *cost = value([self.coordinates[0][column], self.coordinates[1][row]]);
            }
        }
        mended
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.costs.iter().any(|cost| cost.is_nan())
    }

    pub(crate) fn has_logarithmic_axis(&self) -> bool {
        self.axes.iter().any(|axis| axis.interval.is_logarithmic())
    }

    /// The swept axes, horizontal first.
    pub fn axes(&self) -> &[Linspace] {
        &self.axes
    }

    pub(crate) fn view(&self) -> Vec<Interval> {
        self.axes.iter().map(|axis| axis.interval).collect()
    }

    /// The values along one axis. They are its linspace, unless the samples came with a spacing of their own.
    pub fn coordinates(&self, axis: usize) -> &[f64] {
        &self.coordinates[axis]
    }

    /// `costs()[[j, i]]` is J at the first axis's `i`th value and the second's `j`th. A curve has one row.
    pub fn costs(&self) -> ArrayView2<'_, f64> {
        self.costs.view()
    }

    /// Each value of a curve's one axis, with its cost.
    pub(crate) fn curve(&self) -> impl Iterator<Item = Pair> {
        let values = self.coordinates[0].iter().zip(&self.costs);
        values.map(|(&value, &cost)| [value, cost])
    }

    /// Every cost, in whichever order is quickest to read.
    pub(crate) fn unordered(&self) -> &[f64] {
        self.costs.as_slice_memory_order().unwrap_or_default()
    }

    pub(crate) fn point(&self, index: (usize, usize)) -> Vec<f64> {
        point(&self.coordinates, index)
    }

    /// The point of least finite cost.
    pub(crate) fn lowest(&self) -> Option<Vec<f64>> {
        let mut lowest = None;
        let mut least = f64::INFINITY;
        for (row, costs) in self.costs.rows().into_iter().enumerate() {
            for (column, &cost) in costs.iter().enumerate() {
                if cost < least && cost.is_finite() {
                    lowest = Some((row, column));
                    least = cost;
                }
            }
        }
        lowest.map(|index| self.point(index))
    }

    /// The finite costs at a few thousand points spread over the grid, in rising order.
    pub(crate) fn spread(&self) -> Vec<f64> {
        let stride = if self.costs.len() > MOST_SORTED {
            THINNING_STRIDE
        } else {
            1
        };
        let thinned = self.unordered().iter().copied().step_by(stride);
        let mut costs: Vec<f64> = thinned.filter(|cost| cost.is_finite()).collect();
        costs.sort_unstable_by(f64::total_cmp);
        costs
    }
}

pub(crate) fn point(coordinates: &[Vec<f64>], (row, column): (usize, usize)) -> Vec<f64> {
    coordinates
        .iter()
        .zip([column, row])
        .map(|(values, index)| values[index])
        .collect()
}
