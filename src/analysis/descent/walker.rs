//! A descent under way.

use nalgebra::DMatrix;

use super::batches::Batches;
use super::run_settings::RunSettings;
use crate::analysis::optimizer::{LocalCost, StopReason, Updater, flush_to_zero};
use crate::cost::Slice;

/// The state of a running descent: its point, its optimizer and its place among the batches.
pub struct Walker<'a> {
    slice: &'a Slice,
    run_settings: &'a RunSettings,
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

    /// Applies θ ← θ − αd this many times.
    pub fn advance(&mut self, updates: usize) -> Result<(), StopReason> {
        for _ in 0..updates {
            let cost = BatchCost {
                slice: self.slice,
                batch: self.batches.as_mut().map(Batches::draw),
            };
            cost.gradient(&self.point, &mut self.direction);
            self.updater
                .direction(&mut self.direction, &self.point, &cost)?;
            let rate = self.run_settings.learning_rate.rate(self.updates);
            for (value, slope) in self.point.iter_mut().zip(&self.direction) {
                *value = flush_to_zero(*value - rate * slope);
            }
            self.updates += 1;
        }
        Ok(())
    }
}

/// The cost, with its derivatives estimated from one batch.
struct BatchCost<'a> {
    slice: &'a Slice,
    batch: Option<&'a [u32]>,
}

impl LocalCost for BatchCost<'_> {
    fn value(&self, point: &[f64]) -> f64 {
        self.slice.value(point)
    }

    fn gradient(&self, point: &[f64], gradient: &mut [f64]) {
        self.slice.gradient(point, self.batch, gradient);
    }

    fn hessian(&self, point: &[f64]) -> Option<DMatrix<f64>> {
        self.slice.hessian(point, self.batch)
    }

    fn is_convex(&self) -> bool {
        self.slice.cost.is_convex()
    }
}
