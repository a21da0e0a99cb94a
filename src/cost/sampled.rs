//! A cost that is known only at the points of a lattice.

use std::sync::Arc;

use super::{Kernel, Objective};
use crate::data::lattice::Lattice;

/// J interpolated between the lattice's samples.
#[derive(Debug)]
pub struct Sampled {
    pub lattice: Arc<Lattice>,
    /// What tells it from the grids that it is compared with.
    pub name: Option<String>,
}

impl Objective for Sampled {
    fn kernel(&self, theta: &[f64], moving: &[usize]) -> Arc<dyn Kernel> {
        let mut fixed_theta = [0.0; 2];
        fixed_theta[..theta.len()].copy_from_slice(theta);
        Arc::new(SampledKernel {
            lattice: Arc::clone(&self.lattice),
            fixed_theta,
            moving: moving.to_vec(),
        })
    }

    fn given_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn sample_positions(&self, parameter: usize) -> Option<&[f64]> {
        self.lattice.coordinates.get(parameter).map(Vec::as_slice)
    }
}

#[derive(Debug)]
struct SampledKernel {
    lattice: Arc<Lattice>,
    fixed_theta: [f64; 2],
    moving: Vec<usize>,
}

impl Kernel for SampledKernel {
    fn value(&self, point: &[f64]) -> f64 {
        let mut theta = self.fixed_theta;
        for (&index, &value) in self.moving.iter().zip(point) {
            theta[index] = value;
        }
        self.lattice.interpolate(&theta)
    }

    /// The interpolant's slope is not J's, so no gradient is offered.
    fn gradient(&self, _point: &[f64], _batch: Option<&[u32]>, gradient: &mut [f64]) {
        gradient.fill(f64::NAN);
    }

    fn work(&self) -> usize {
        30
    }
}
