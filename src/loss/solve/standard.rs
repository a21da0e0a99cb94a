//! Coordinates φ in which the columns are centred and of unit size, so that units never matter.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use crate::loss::model::ModelSlice;
use crate::loss::rows::Rows;

pub struct Standard {
    /// Zeros unless θ₀ is free to absorb them.
    centres: DVector<f64>,
    pub deviations: DVector<f64>,
    /// Columns that vary by no more than rounding. They count as zero.
    constant: Vec<bool>,
    /// The largest factor by which centring magnified a column's rounding.
    pub cancellation: f64,
    /// The penalty is Σ ridgeⱼφⱼ²/2 + lassoⱼ|φⱼ|.
    pub ridge: DVector<f64>,
    pub lasso: DVector<f64>,
}

impl Standard {
    pub fn of(slice: &ModelSlice) -> Self {
        let (factor, size) = (&slice.factor.0, slice.moving.len());
        let centred = |j: usize| slice.moving[0] == 0 && j > 0;
        let spread = |j: usize| {
            factor
                .column(j)
                .rows_range(usize::from(centred(j))..)
                .norm()
        };
        let constant: Vec<bool> = (0..size)
            .map(|j| spread(j) <= 4.0 * f64::EPSILON * factor.column(j).norm())
            .collect();
        let root_rows = (slice.model.data.rows() as f64).sqrt();
        let deviations = DVector::from_fn(size, |j, _| {
            if constant[j] {
                1.0
            } else {
                spread(j) / root_rows
            }
        });
        let varying = (0..size).filter(|&j| !constant[j]);
        Self {
            centres: DVector::from_fn(size, |j, _| {
                if centred(j) {
                    factor[(0, j)] / factor[(0, 0)]
                } else {
                    0.0
                }
            }),
            cancellation: varying
                .map(|j| factor.column(j).norm() / spread(j))
                .fold(1.0, f64::max),
            ridge: DVector::from_fn(size, |j, _| {
                slice.penalty_on(j).ridge / deviations[j].powi(2)
            }),
            lasso: DVector::from_fn(size, |j, _| slice.penalty_on(j).lasso / deviations[j]),
            constant,
            deviations,
        }
    }

    /// One wild value drags the mean so far that the other rows could no longer be told apart.
    /// After this, `squares` no longer applies.
    pub fn centre_on_medians(&mut self, slice: &ModelSlice) {
        for j in (1..self.centres.len()).filter(|&j| slice.moving[0] == 0 && !self.constant[j]) {
            let column = &slice.model.data.features[slice.moving[j] - 1];
            let mut sample: Vec<f64> = column
                .iter()
                .copied()
                .step_by(column.len().div_ceil(101))
                .collect();
            sample.sort_by(f64::total_cmp);
            self.centres[j] = sample[sample.len() / 2];
        }
    }

    pub fn scaled(&self, point: &[f64]) -> DVector<f64> {
        let mut point = DVector::from_column_slice(point);
        point[0] += self.centres.dot(&point);
        point.component_mul(&self.deviations)
    }

    pub fn unscaled(&self, phi: &DVector<f64>) -> Vec<f64> {
        let mut point = phi.component_div(&self.deviations);
        point[0] -= self.centres.dot(&point);
        point.data.into()
    }

    /// A and b for which the sum of squares is ‖Aφ + b‖² and a constant.
    pub fn squares(&self, slice: &ModelSlice) -> (DMatrix<f64>, DVector<f64>) {
        let (factor, size) = (&slice.factor.0, self.centres.len());
        let entry =
            |i: usize, j: usize| match self.constant[j] || (i == 0 && self.centres[j] != 0.0) {
                true => 0.0,
                false => factor[(i, j)] / self.deviations[j],
            };
        (
            DMatrix::from_fn(size, size, entry),
            factor.column(size).rows(0, size).into(),
        )
    }

    pub fn rows(&self, slice: &ModelSlice) -> Rows {
        let Rows { columns, offset } = slice.rows();
        let column = |j: usize| {
            let (mean, scale) = (
                self.centres[j],
                if self.constant[j] {
                    0.0
                } else {
                    self.deviations[j].recip()
                },
            );
            Arc::new(
                columns[j]
                    .iter()
                    .zip(&*columns[0])
                    .map(|(x, one)| (x - mean * one) * scale)
                    .collect(),
            )
        };
        Rows {
            columns: (0..columns.len()).map(column).collect(),
            offset: offset.clone(),
        }
    }
}
