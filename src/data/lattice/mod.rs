//! Costs that were computed elsewhere, sampled on a rectangular grid of one or two parameters.

mod npy;
mod rows;

use ndarray::Array2;
pub use npy::{from_npy, is_npy};
pub use rows::{from_rows, looks_like_lattice};

use crate::math::tolerance::POSITION_ERROR;
use crate::request::Interval;
use crate::request::limits::GRID_POINTS;

/// Geometric steps may differ by this factor, which allows for values saved to three digits.
const ROUNDED_STEPS: f64 = 1.05;
/// Over this ratio of last to first they may differ by more, as those of 1, 2, 5, 10 and 1, 3, 10 do.
const WIDE_RATIO: f64 = 100.0;
const ROUND_SERIES_STEPS: f64 = 1.5;

/// The axis for the rising `samples` of one parameter, within the range that was `asked` for.
pub fn axis(samples: &[f64], asked: Option<Interval>) -> Interval {
    let interval = asked.unwrap_or(Interval::around(samples.iter().copied()));
    match interval.logarithmic() {
        Ok(logarithmic) if is_geometric(samples) => logarithmic,
        _ => interval,
    }
}

/// Whether rising values are evenly spaced on a logarithmic axis, and not on a linear one.
fn is_geometric(values: &[f64]) -> bool {
    let unevenness = |step: fn(f64, f64) -> f64| {
        let steps = values.array_windows().map(|&[a, b]| step(a, b));
        steps.clone().fold(0.0, f64::max) / steps.fold(f64::INFINITY, f64::min)
    };
    let is_wide = values[values.len() - 1] >= WIDE_RATIO * values[0];
    let allowed = if is_wide {
        ROUND_SERIES_STEPS
    } else {
        ROUNDED_STEPS
    };
    values[0] > 0.0
        && unevenness(|a, b| (b / a).ln()) <= allowed
        && unevenness(|a, b| b - a) > allowed.powi(2)
}

fn check_size(points: usize) -> Result<(), String> {
    if points > GRID_POINTS {
        return Err(format!("has more than {GRID_POINTS} points: thin it"));
    }
    Ok(())
}

/// Samples of J at every combination of its parameters' values, which need not be evenly spaced.
#[derive(Debug)]
pub struct Lattice {
    /// For each parameter, two or more values in increasing order.
    pub coordinates: Vec<Vec<f64>>,
    /// `[j, i]` is J at the first parameter's `i`th value and the second's `j`th. NaN is a gap.
    pub costs: Array2<f64>,
    /// For each parameter, whether J is interpolated in its logarithm.
    is_geometric: Vec<bool>,
}

impl Lattice {
    fn new(coordinates: Vec<Vec<f64>>, costs: Array2<f64>) -> Self {
        Self {
            is_geometric: coordinates
                .iter()
                .map(|values| is_geometric(values))
                .collect(),
            coordinates,
            costs,
        }
    }

    /// J by linear or bilinear interpolation, which cannot overshoot the surrounding samples and so
    /// adds no false minimum. NaN outside the lattice, and in a cell that has a missing corner.
    pub fn interpolate(&self, theta: &[f64]) -> f64 {
        let Some(columns) = neighbours(&self.coordinates[0], theta[0], self.is_geometric[0]) else {
            return f64::NAN;
        };
        let rows = match self.coordinates.get(1) {
            Some(values) => neighbours(values, theta[1], self.is_geometric[1]),
            None => Some([
                Neighbour {
                    index: 0,
                    weight: 1.0,
                },
                Neighbour {
                    index: 0,
                    weight: 0.0,
                },
            ]),
        };
        let Some(rows) = rows else { return f64::NAN };
        let mut cost = 0.0;
        for row in rows {
            for column in columns {
                let weight = row.weight * column.weight;
                // 0 × NaN is NaN, which would erase a sample next to a missing one.
                if weight > 0.0 {
                    cost += weight * self.costs[(row.index, column.index)];
                }
            }
        }
        cost
    }
}

/// A sample on one axis, and its weight in the interpolation.
#[derive(Clone, Copy)]
struct Neighbour {
    index: usize,
    weight: f64,
}

/// The two of `values` on either side of `at`.
fn neighbours(values: &[f64], at: f64, is_geometric: bool) -> Option<[Neighbour; 2]> {
    let index = values
        .partition_point(|&value| value <= at)
        .clamp(1, values.len() - 1)
        - 1;
    let (below, above) = (values[index], values[index + 1]);
    let mut fraction = if is_geometric {
        (at / below).ln() / (above / below).ln()
    } else {
        (at - below) / (above - below)
    };
    if (fraction - fraction.round()).abs() < POSITION_ERROR {
        fraction = fraction.round();
    }
    (0.0..=1.0).contains(&fraction).then_some([
        Neighbour {
            index,
            weight: 1.0 - fraction,
        },
        Neighbour {
            index: index + 1,
            weight: fraction,
        },
    ])
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn only_samples_with_a_steady_ratio_get_a_logarithmic_axis() {
        let is_logarithmic = |samples: &[f64]| axis(samples, None).is_logarithmic();
        assert!(is_logarithmic(&[1.0, 2.0, 4.0]));
        assert!(is_logarithmic(&[1.0, 1.78, 3.16, 5.62, 10.0]));
        assert!(is_logarithmic(&[0.01, 0.03, 0.1, 0.3, 1.0]));
        assert!(is_logarithmic(&[1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0]));
        assert!(!is_logarithmic(&[1.0, 1000.0]));
        assert!(!is_logarithmic(&[100.0, 101.0, 102.0]));
        assert!(!is_logarithmic(&[0.0, 0.1, 1.0, 10.0]));
        assert!(!is_logarithmic(&[-8.0, -4.0, -2.0]));
        assert!(!is_logarithmic(&[1.0, 2.0, 3.0, 500.0]));
    }

    #[test]
    fn geometric_samples_are_interpolated_in_their_logarithms() {
        let lattice = Lattice::new(vec![vec![1.0, 100.0, 1e4]], array![[0.0, 2.0, 4.0]]);
        assert!((lattice.interpolate(&[1000.0]) - 3.0).abs() < 1e-12);
        assert!(lattice.interpolate(&[-1.0]).is_nan());
    }

    #[test]
    fn a_plane_is_reproduced_and_a_gap_spreads_only_to_its_own_cells() {
        // J = a + 10b, with the far corner missing.
        let lattice = Lattice::new(
            vec![vec![0.0, 1.0, 4.0], vec![0.0, 2.0]],
            array![[0.0, 1.0, 4.0], [20.0, 21.0, f64::NAN]],
        );
        assert_eq!(lattice.interpolate(&[0.25, 0.5]), 5.25);
        assert_eq!(lattice.interpolate(&[1.0, 2.0]), 21.0);
        assert_eq!(lattice.interpolate(&[2.5, 0.0]), 2.5);
        assert!(lattice.interpolate(&[2.5, 1.0]).is_nan());
        assert!(lattice.interpolate(&[-0.1, 1.0]).is_nan());
    }
}
