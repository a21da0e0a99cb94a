//! A cost written in Rust. It can only be called, so its derivatives are central differences.

use std::sync::Arc;

use nalgebra::DMatrix;

use super::{Kernel, Objective};
use crate::request::Closure;

/// A variable nearer zero than this takes the step of one this large.
const SMALLEST_SIZE: f64 = 1e-3;
/// Second differences lose twice the digits, and need a longer step.
const SMALLEST_SIZE_FOR_CURVATURE: f64 = 0.1;
/// A guess at the nanoseconds that a call takes.
const WORK: usize = 40;

impl Objective for Closure {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        Arc::new(ClosureKernel {
            closure: self.clone(),
            theta: theta.to_vec(),
            moving: moving.to_vec(),
        })
    }
}

#[derive(Debug)]
struct ClosureKernel {
    closure: Closure,
    theta: Vec<f64>,
    moving: Vec<usize>,
}

/// The slope of `function` along one axis.
fn difference(function: impl Fn(&[f64]) -> f64, point: &[f64], axis: usize, step: f64) -> f64 {
    let mut moved = point.to_vec();
    moved[axis] = point[axis] + step;
    let ahead = function(&moved);
    moved[axis] = point[axis] - step;
    (ahead - function(&moved)) / (2.0 * step)
}

impl Kernel for ClosureKernel {
    fn value(&self, point: &[f64]) -> f64 {
        let mut variables = self.theta.clone();
        for (&index, &value) in self.moving.iter().zip(point) {
            // Adding zero turns −0 into 0.
            variables[index] = value + 0.0;
        }
        (self.closure.0)(&variables)
    }

    fn gradient(&self, point: &[f64], _batch: Option<&[u32]>, gradient: &mut [f64]) {
        for (axis, slope) in gradient.iter_mut().enumerate() {
            // This step balances truncation against rounding.
            let step = f64::EPSILON.cbrt() * point[axis].abs().max(SMALLEST_SIZE);
            *slope = difference(|point| self.value(point), point, axis, step);
        }
    }

    fn hessian(&self, point: &[f64], _batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        let step = |axis: usize| {
            f64::EPSILON.powf(0.25) * point[axis].abs().max(SMALLEST_SIZE_FOR_CURVATURE)
        };
        Some(DMatrix::from_fn(point.len(), point.len(), |row, column| {
            let (inner, outer) = (row.min(column), row.max(column));
            let slope =
                |point: &[f64]| difference(|point| self.value(point), point, inner, step(inner));
            difference(slope, point, outer, step(outer))
        }))
    }

    fn work(&self) -> usize {
        WORK
    }
}
