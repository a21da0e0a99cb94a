//! A descent under way.

use nalgebra::DMatrix;

use super::batches::Batches;
use super::run_settings::RunSettings;
use crate::analysis::optimizer::{LocalCost, StopReason, Updater, flush_to_zero};
use crate::cost::{Domain, Slice};

/// The state of a running descent: its point, its optimizer and its place among the batches.
pub struct Walker<'a> {
    slice: &'a Slice,
    run_settings: &'a RunSettings,
    /// The bounds on the moving parameters, if they have any.
    bounds: Option<Domain>,
    updater: Box<dyn Updater>,
    batches: Option<Batches>,
    direction: Vec<f64>,
    pub point: Vec<f64>,
    /// The updates made so far.
    pub updates: usize,
}

impl<'a> Walker<'a> {
    pub fn new(slice: &'a Slice, start: &[f64], run_settings: &'a RunSettings) -> Self {
        let rows = slice.cost.rows().unwrap_or(0);
        let batch = run_settings.batch.filter(|&size| size < rows);
        Self {
            slice,
            run_settings,
            bounds: Some(slice.domain()).filter(|domain| !domain.is_open()),
            updater: (run_settings.rule.definition().begin)(&run_settings.decays, start.len()),
            batches: batch.map(|size| Batches::new(rows, size, run_settings.seed)),
            direction: vec![0.0; start.len()],
            point: start.to_vec(),
            updates: 0,
        }
    }

    /// J of every row.
    pub fn cost(&self) -> f64 {
        self.slice.value(&self.point)
    }

    /// The number of updates in an epoch, which is 1 without batches.
    pub fn epoch(&self) -> usize {
        self.batches.as_ref().map_or(1, Batches::per_epoch)
    }

    /// Applies θ ← θ − αd this many times. A step across a bound is projected back onto it.
    pub fn advance(&mut self, updates: usize) -> Result<(), StopReason> {
        for _ in 0..updates {
            let cost = BatchCost {
                slice: self.slice,
                bounds: self.bounds.as_ref(),
                batch: self.batches.as_mut().map(Batches::draw),
            };
            cost.gradient(&self.point, &mut self.direction);
            self.updater
                .direction(&mut self.direction, &self.point, &cost)?;
            let rate = self.run_settings.learning_rate.rate(self.updates);
            for (value, slope) in self.point.iter_mut().zip(&self.direction) {
                *value = flush_to_zero(*value - rate * slope);
            }
            if let Some(bounds) = &self.bounds {
                self.point = bounds.clamped(std::mem::take(&mut self.point));
            }
            self.updates += 1;
        }
        Ok(())
    }
}

/// The cost, with its derivatives estimated from one batch.
///
/// With bounds, it is taken at the nearest point within them, and does not depend on a parameter
/// that its slope presses against one. Newton's method and a line search then move along the bound.
struct BatchCost<'a> {
    slice: &'a Slice,
    bounds: Option<&'a Domain>,
    batch: Option<&'a [u32]>,
}

impl BatchCost<'_> {
    /// Finds the gradient at the nearest point within `bounds`, and returns the axes that they block.
    fn blocked_axes(&self, bounds: &Domain, point: &[f64], gradient: &mut [f64]) -> Vec<usize> {
        let point = bounds.clamped(point.to_vec());
        self.slice.gradient(&point, self.batch, gradient);
        (0..point.len())
            .filter(|&axis| bounds.blocks(axis, point[axis], -gradient[axis]))
            .collect()
    }
}

impl LocalCost for BatchCost<'_> {
    fn value(&self, point: &[f64]) -> f64 {
        match self.bounds {
            Some(bounds) => self.slice.value(&bounds.clamped(point.to_vec())),
            None => self.slice.value(point),
        }
    }

    fn gradient(&self, point: &[f64], gradient: &mut [f64]) {
        let Some(bounds) = self.bounds else {
            return self.slice.gradient(point, self.batch, gradient);
        };
        for axis in self.blocked_axes(bounds, point, gradient) {
            gradient[axis] = 0.0;
        }
    }

    fn hessian(&self, point: &[f64]) -> Option<DMatrix<f64>> {
        let mut hessian = self.slice.hessian(point, self.batch)?;
        if let Some(bounds) = self.bounds {
            for axis in self.blocked_axes(bounds, point, &mut vec![0.0; point.len()]) {
                hessian.fill_row(axis, 0.0);
                hessian.fill_column(axis, 0.0);
                hessian[(axis, axis)] = 1.0;
            }
        }
        Some(hessian)
    }

    fn is_convex(&self) -> bool {
        self.slice.cost.is_convex()
    }
}
