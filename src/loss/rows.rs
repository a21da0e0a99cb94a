//! Each row's z as an affine function of the moving parameters.

use std::ops::Range;
use std::sync::Arc;

use multiversion::multiversion;

use super::grouped::GroupedSums;
use super::piecewise::PiecewiseSums;
use super::sigmoid::SigmoidSums;
use crate::dataset::{Column, Dataset};
use crate::parallel;
use crate::request::Loss;
use crate::vector::{add_scaled, dot, sum_by};

/// Rows handled at once: few enough to stay in the nearest cache.
pub const BLOCK: usize = 256;
/// Rows to a thread.
const RUN: usize = 32 * BLOCK;

/// z = offset + Σ pointⱼ × columnⱼ, with z as the `loss` module defines it.
#[derive(Clone, Debug)]
pub struct Rows {
    pub columns: Vec<Column>,
    pub offset: Vec<f64>,
}

impl Rows {
    /// `held` is the whole θ, with zeros for the `moving` parameters.
    pub fn new(data: &Dataset, loss: Loss, held: &[f64], moving: &[usize]) -> Self {
        let mut offset = vec![held[0]; data.rows()];
        for (column, &slope) in data
            .features
            .iter()
            .zip(&held[1..])
            .filter(|(_, slope)| **slope != 0.0)
        {
            add_scaled(&mut offset, slope, column);
        }
        let column = |&index: &usize| match index.checked_sub(1) {
            None => Arc::new(vec![1.0; data.rows()]),
            Some(feature) => Arc::clone(&data.features[feature]),
        };
        let columns = moving.iter().map(column);
        if loss.classifies() {
            let signed = |values: &[f64]| {
                values
                    .iter()
                    .zip(&*data.target)
                    .map(|(h, y)| h * (1.0 - 2.0 * y))
                    .collect()
            };
            Self {
                columns: columns.map(|column| Arc::new(signed(&column))).collect(),
                offset: signed(&offset),
            }
        } else {
            add_scaled(&mut offset, -1.0, &data.target);
            Self {
                columns: columns.collect(),
                offset,
            }
        }
    }

    pub fn len(&self) -> usize {
        self.offset.len()
    }

    pub fn fill(&self, point: &[f64], rows: Range<usize>, z: &mut [f64]) {
        z.copy_from_slice(&self.offset[rows.clone()]);
        for (column, &value) in self
            .columns
            .iter()
            .zip(point)
            .filter(|(_, value)| **value != 0.0)
        {
            add_scaled(z, value, &column[rows.clone()]);
        }
    }

    pub fn all(&self, point: &[f64]) -> Vec<f64> {
        let mut z = vec![0.0; self.len()];
        self.fill(point, 0..self.len(), &mut z);
        z
    }

    fn each_block(
        &self,
        point: &[f64],
        rows: Range<usize>,
        mut visit: impl FnMut(Range<usize>, &mut [f64]),
    ) {
        let mut buffer = [0.0; BLOCK];
        for block in parallel::runs(rows.len(), BLOCK) {
            let (z, block) = (
                &mut buffer[..block.len()],
                rows.start + block.start..rows.start + block.end,
            );
            self.fill(point, block.clone(), z);
            visit(block, z);
        }
    }

    /// Adds what `visit(rows, z, sums)` finds in each block into `sums`, on every core if it pays.
    fn accumulate(
        &self,
        loss: Loss,
        point: &[f64],
        sums: &mut [f64],
        visit: impl Fn(Range<usize>, &mut [f64], &mut [f64]) + Sync,
    ) {
        sums.fill(0.0);
        if self.len() <= RUN {
            return self.each_block(point, 0..self.len(), |rows, z| visit(rows, z, sums));
        }
        let work = self.len() * (sums.len() + if loss.classifies() { 20 } else { 0 });
        let parts = parallel::map(work, parallel::runs(self.len(), RUN), |run| {
            let mut part = vec![0.0; sums.len()];
            self.each_block(point, run, |rows, z| visit(rows, z, &mut part));
            part
        });
        parts.iter().for_each(|part| add_scaled(sums, 1.0, part));
    }

    /// Σ loss.
    pub fn total(&self, loss: Loss, point: &[f64]) -> f64 {
        let mut total = [0.0];
        self.accumulate(loss, point, &mut total, |_, z, total| {
            total[0] += block_total(loss, z)
        });
        total[0]
    }

    /// The gradient of Σ loss.
    pub fn gradient(&self, loss: Loss, point: &[f64], gradient: &mut [f64]) {
        self.accumulate(loss, point, gradient, |rows, z, sums| {
            to_slopes(loss, z);
            for (sum, column) in sums.iter_mut().zip(&self.columns) {
                *sum += dot(z, &column[rows.clone()]);
            }
        });
    }

    /// The gradient of Σ loss over the rows of one batch.
    pub fn batch_gradient(&self, loss: Loss, point: &[f64], batch: &[u32], gradient: &mut [f64]) {
        gradient.fill(0.0);
        for row in batch.iter().map(|&row| row as usize) {
            let z = self
                .columns
                .iter()
                .zip(point)
                .fold(self.offset[row], |z, (column, value)| {
                    z + column[row] * value
                });
            let slope = loss.slope(z);
            gradient
                .iter_mut()
                .zip(&self.columns)
                .for_each(|(sum, column)| *sum += slope * column[row]);
        }
    }

    /// The Hessian of Σ loss.
    pub fn hessian(&self, loss: Loss, point: &[f64]) -> nalgebra::DMatrix<f64> {
        let size = point.len();
        let mut hessian = nalgebra::DMatrix::zeros(size, size);
        self.accumulate(loss, point, hessian.as_mut_slice(), |rows, z, sums| {
            z.iter_mut().for_each(|z| *z = loss.curvature(*z));
            let weighted = &mut [0.0; BLOCK][..z.len()];
            for (j, column) in self.columns.iter().enumerate() {
                weighted
                    .iter_mut()
                    .zip(&*z)
                    .zip(&column[rows.clone()])
                    .for_each(|((out, w), x)| *out = w * x);
                for k in 0..=j {
                    sums[j * size + k] += dot(weighted, &self.columns[k][rows.clone()]);
                }
            }
        });
        hessian.fill_lower_triangle_with_upper_triangle();
        hessian
    }

    /// Σ loss at `start` and at each later multiple of `step` along one parameter.
    pub fn line(&self, loss: Loss, start: &[f64], axis: usize, step: f64, totals: &mut [f64]) {
        let along = &self.columns[axis];
        if loss.classifies() {
            let mut sums = SigmoidSums::new(loss, step, totals);
            self.each_block(start, 0..self.len(), |rows, z| sums.add(z, &along[rows]));
            sums.flush();
        } else {
            let mut sums = PiecewiseSums::new(loss, step, totals.len());
            self.each_block(start, 0..self.len(), |rows, z| sums.add(z, &along[rows]));
            sums.integrate(totals);
        }
    }

    /// As `line`, where the parameter is the intercept.
    pub fn intercept_line(
        &self,
        loss: Loss,
        start: &[f64],
        axis: usize,
        step: f64,
        totals: &mut [f64],
    ) {
        if loss.classifies() || !GroupedSums::pays(self.len(), totals.len()) {
            return self.line(loss, start, axis, step, totals);
        }
        let mut slopes = start.to_vec();
        let mut sums =
            GroupedSums::new(loss, std::mem::take(&mut slopes[axis]), step, totals.len());
        self.each_block(&slopes, 0..self.len(), |_, z| sums.add(z));
        sums.finish(totals);
    }
}

/// Naming each loss apart lets the compiler fold the match out of the vector loop.
#[multiversion(targets = "simd")]
fn block_total(loss: Loss, z: &[f64]) -> f64 {
    match loss {
        Loss::Absolute => sum_by(z, |z| Loss::Absolute.value(z)),
        Loss::Huber(delta) => sum_by(z, |z| Loss::Huber(delta).value(z)),
        Loss::Logistic | Loss::SigmoidSquared => super::sigmoid::total(loss, z),
        Loss::Squared | Loss::Mse | Loss::Rss => sum_by(z, |z| Loss::Squared.value(z)),
    }
}

#[multiversion(targets = "simd")]
fn to_slopes(loss: Loss, z: &mut [f64]) {
    match loss {
        Loss::Absolute => z.iter_mut().for_each(|z| *z = Loss::Absolute.slope(*z)),
        Loss::Huber(delta) => z.iter_mut().for_each(|z| *z = Loss::Huber(delta).slope(*z)),
        Loss::Logistic => z.iter_mut().for_each(|z| *z = super::sigmoid::quick(*z)),
        _ => z.iter_mut().for_each(|z| *z = loss.slope(*z)),
    }
}
