//! A linear model with some parameters held: all that a loss is summed over or solved for.

use std::sync::{Arc, OnceLock};

use nalgebra::DVector;

use super::penalty::PenaltyWeights;
use super::rows::Rows;
use crate::math::factor::Factor;
use crate::math::vector::{Column, add_scaled};

/// A median is taken from at most this many evenly spread values. It only sets a scale or a centre.
const MEDIAN_SAMPLE: usize = 101;

/// The data of h(x) = θ₀ + θ₁x₁ + … + θₙxₙ.
pub struct Design<'a> {
    pub features: &'a [Column],
    pub target: &'a Column,
    /// The QR factor of [1 X y].
    pub factor: &'a Factor,
}

#[derive(Debug)]
pub struct Problem {
    features: Vec<Column>,
    target: Column,
    classifies: bool,
    /// The whole θ, with zeros for the moving parameters.
    held: Vec<f64>,
    moving: Vec<usize>,
    /// The penalty on each slope.
    pub penalty: PenaltyWeights,
    /// The QR factor of the moving columns and the offset, which is the held columns' prediction less y.
    pub factor: Factor,
    rows: OnceLock<Rows>,
}

impl Problem {
    pub fn new(
        design: &Design,
        classifies: bool,
        penalty: PenaltyWeights,
        theta: &[f64],
        moving: &[usize],
    ) -> Self {
        let mut held = theta.to_vec();
        for &index in moving {
            held[index] = 0.0;
        }
        let Factor(whole) = design.factor;
        let mut columns = whole.select_columns(&[moving, &[held.len()]].concat());
        let held_and_target = DVector::from_column_slice(&held).push(-1.0);
        columns.set_column(moving.len(), &(whole * held_and_target));
        Self {
            features: design.features.to_vec(),
            target: Arc::clone(design.target),
            classifies,
            held,
            moving: moving.to_vec(),
            penalty,
            factor: Factor::from_matrix(&columns),
            rows: OnceLock::new(),
        }
    }

    /// The number of moving parameters.
    pub fn size(&self) -> usize {
        self.moving.len()
    }

    pub fn row_count(&self) -> usize {
        self.target.len()
    }

    pub fn is_intercept(&self, axis: usize) -> bool {
        self.moving[axis] == 0
    }

    /// Whether θ₀ is the first moving parameter, as it is whenever a solver may move it.
    pub fn has_intercept(&self) -> bool {
        self.moving.first() == Some(&0)
    }

    /// θ₀ is never penalised.
    pub fn penalty_on(&self, axis: usize) -> PenaltyWeights {
        if self.is_intercept(axis) {
            PenaltyWeights::FREE
        } else {
            self.penalty
        }
    }

    pub fn ridges(&self) -> DVector<f64> {
        DVector::from_fn(self.size(), |axis, _| self.penalty_on(axis).ridge)
    }

    pub fn lassos(&self) -> DVector<f64> {
        DVector::from_fn(self.size(), |axis, _| self.penalty_on(axis).lasso)
    }

    /// The penalty on the held slopes.
    pub fn held_penalty(&self) -> f64 {
        let slopes = self.held[1..].iter();
        slopes.map(|&slope| self.penalty.value(slope)).sum()
    }

    /// The length of a moving column, or of the offset that follows them.
    pub fn norm(&self, axis: usize) -> f64 {
        self.factor.0.column(axis).norm()
    }

    /// Built on first use, since squared error seldom needs more than the factor.
    pub fn rows(&self) -> &Rows {
        self.rows.get_or_init(|| self.build_rows())
    }

    fn build_rows(&self) -> Rows {
        let mut offset = vec![self.held[0]; self.row_count()];
        for (column, &slope) in self.features.iter().zip(&self.held[1..]) {
            if slope != 0.0 {
                add_scaled(&mut offset, slope, column);
            }
        }
        let columns = self.moving.iter().map(|&index| match index {
            0 => Arc::new(vec![1.0; self.row_count()]),
            _ => Arc::clone(&self.features[index - 1]),
        });
        if self.classifies {
            Rows {
                columns: columns.map(|x| Arc::new(self.signed(&x))).collect(),
                offset: self.signed(&offset),
            }
        } else {
            add_scaled(&mut offset, -1.0, &self.target);
            Rows {
                columns: columns.collect(),
                offset,
            }
        }
    }

    fn signed(&self, values: &[f64]) -> Vec<f64> {
        let rows = values.iter().zip(self.target.iter());
        rows.map(|(value, y)| value * (1.0 - 2.0 * y)).collect()
    }

    /// Each moving column's median, or 0 where θ₀ is held and cannot absorb it. One outlier
    /// would drag a mean so far that the other rows could no longer be told apart.
    pub fn centres(&self) -> DVector<f64> {
        DVector::from_fn(self.size(), |axis, _| {
            if self.has_intercept() && axis > 0 {
                rough_median(&self.features[self.moving[axis] - 1])
            } else {
                0.0
            }
        })
    }

    /// The offset's median, or 0 where θ₀ cannot absorb it.
    pub fn offset_centre(&self) -> f64 {
        if self.has_intercept() && !self.classifies {
            rough_median(&self.rows().offset)
        } else {
            0.0
        }
    }

    /// A robust scale for z: its median distance from the centre at θ = 0. Above 0.
    pub fn typical_z(&self) -> f64 {
        if self.classifies {
            return 1.0;
        }
        let centre = self.offset_centre();
        typical_size(self.rows().offset.iter().map(|offset| offset - centre))
    }
}

/// The median size of the values that are not 0, or 1 if all are.
pub fn typical_size(values: impl Iterator<Item = f64>) -> f64 {
    let sizes: Vec<f64> = values.filter(|&v| v != 0.0).map(f64::abs).collect();
    if sizes.is_empty() {
        1.0
    } else {
        rough_median(&sizes)
    }
}

fn rough_median(values: &[f64]) -> f64 {
    let stride = values.len().div_ceil(MEDIAN_SAMPLE);
    let mut sample: Vec<f64> = values.iter().copied().step_by(stride).collect();
    sample.sort_by(f64::total_cmp);
    sample[sample.len() / 2]
}
