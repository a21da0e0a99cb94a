//! Costs that were computed elsewhere, sampled on a rectangular grid of one or two parameters.

mod npy;
mod rows;

use ndarray::Array2;
pub use npy::{from_npy, is_npy};
pub use rows::{from_rows, looks_like_lattice};

use crate::math::tolerance::POSITION_ERROR;
use crate::request::limits::GRID_POINTS;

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
}

impl Lattice {
    /// J by linear or bilinear interpolation, which cannot overshoot the surrounding samples and so
    /// adds no false minimum. NaN outside the lattice, and in a cell that has a missing corner.
    pub fn interpolate(&self, theta: &[f64]) -> f64 {
        let Some(columns) = neighbours(&self.coordinates[0], theta[0]) else {
            return f64::NAN;
        };
        let rows = match self.coordinates.get(1) {
            Some(values) => neighbours(values, theta[1]),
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
fn neighbours(values: &[f64], at: f64) -> Option<[Neighbour; 2]> {
    let index = values
        .partition_point(|&value| value <= at)
        .clamp(1, values.len() - 1)
        - 1;
    let mut fraction = (at - values[index]) / (values[index + 1] - values[index]);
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
    fn a_plane_is_reproduced_and_a_gap_spreads_only_to_its_own_cells() {
        // J = a + 10b, with the far corner missing.
        let lattice = Lattice {
            coordinates: vec![vec![0.0, 1.0, 4.0], vec![0.0, 2.0]],
            costs: array![[0.0, 1.0, 4.0], [20.0, 21.0, f64::NAN]],
        };
        assert_eq!(lattice.interpolate(&[0.25, 0.5]), 5.25);
        assert_eq!(lattice.interpolate(&[1.0, 2.0]), 21.0);
        assert_eq!(lattice.interpolate(&[2.5, 0.0]), 2.5);
        assert!(lattice.interpolate(&[2.5, 1.0]).is_nan());
        assert!(lattice.interpolate(&[-0.1, 1.0]).is_nan());
    }
}
