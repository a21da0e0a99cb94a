//! A cost with some parameters held. A *point* gives the others, in the order of `moving`.

use std::fmt::Debug;
use std::sync::Arc;

use nalgebra::DMatrix;

use super::profile::{ProfileKernel, Search};
use super::{Cost, Domain};

/// A θ and its cost.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Sample {
    /// The whole vector, θ₀ first; for a function, its variables in axis order.
    pub theta: Vec<f64>,
    /// J(θ).
    pub cost: f64,
}

/// Evenly spaced points along one axis.
pub struct Line<'a> {
    pub start: &'a [f64],
    pub axis: usize,
    pub step: f64,
    /// The coordinate of a point without the rounding of a sum, which matters beside a pole.
    pub coordinate: &'a dyn Fn(usize) -> f64,
}

impl Line<'_> {
    /// Takes `value` at as many of the points as `costs` has room for, one at a time.
    pub fn fill(&self, costs: &mut [f64], value: impl Fn(&[f64]) -> f64) {
        let mut point = self.start.to_vec();
        for (index, cost) in costs.iter_mut().enumerate() {
            point[self.axis] = (self.coordinate)(index);
            *cost = value(&point);
        }
    }
}

/// Evaluates a cost at points.
pub trait Kernel: Debug + Send + Sync {
    fn value(&self, point: &[f64]) -> f64;

    /// J for reporting: exact where hand arithmetic is.
    fn precise_value(&self, point: &[f64]) -> f64 {
        self.value(point)
    }

    /// The gradient, or its estimate from one batch of rows.
    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]);

    /// The second derivatives, or their estimate from one batch. `None` where J has none to offer.
    fn hessian(&self, _point: &[f64], _batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        None
    }

    /// J at as many points of `line` as `costs` has room for.
    fn line(&self, line: &Line, costs: &mut [f64]) {
        line.fill(costs, |point| self.value(point));
    }

    /// The axis along which `line` is quickest, if one is.
    fn preferred_axis(&self) -> Option<usize> {
        None
    }

    /// The work of one value, in visits to a row of the linear model.
    fn work(&self) -> usize;

    /// An upper triangular S for which J rises by about ½‖Sd‖² over a step d from its minimum.
    fn shape(&self) -> Option<DMatrix<f64>> {
        None
    }

    /// Whether that rise is exact, but for a lasso's kinks.
    fn is_quadratic(&self) -> bool {
        false
    }

    /// The work of one point of a sweep, where whole lines come cheaper than their values.
    fn work_per_point(&self) -> f64 {
        self.work() as f64
    }

    /// Sets the refitted parameters in a whole θ.
    fn set_profiled(&self, _point: &[f64], _theta: &mut [f64]) {}
}

#[derive(Clone, Debug)]
pub struct Slice {
    pub cost: Cost,
    theta: Vec<f64>,
    pub moving: Vec<usize>,
    /// The parameters that are neither moving nor held, but at their best for each point.
    pub refitted: Vec<usize>,
    kernel: Arc<dyn Kernel>,
}

impl std::ops::Deref for Slice {
    type Target = dyn Kernel;

    fn deref(&self) -> &Self::Target {
        self.kernel.as_ref()
    }
}

impl Slice {
    pub(super) fn new(
        cost: Cost,
        theta: &[f64],
        moving: &[usize],
        refitted: &[usize],
        search: Search,
    ) -> Self {
        Self {
            kernel: match refitted {
                [] => cost.kernel(theta, moving),
                _ => Arc::new(ProfileKernel::new(&cost, theta, moving, refitted, search)),
            },
            refitted: refitted.to_vec(),
            cost,
            theta: theta.to_vec(),
            moving: moving.to_vec(),
        }
    }

    /// The bounds on a point.
    pub fn domain(&self) -> Domain {
        self.cost.domain().select(&self.moving)
    }

    /// Another cost through `theta`, with the same parameters moving and refitted.
    pub fn alike(&self, cost: &Cost, theta: &[f64]) -> Self {
        cost.profile(theta, &self.moving, &self.refitted, Search::Local)
    }

    /// The intercept, if it alone is refitted and has no bound.
    pub fn profiled_intercept(&self) -> Option<usize> {
        let intercept = self.cost.predictor()?.intercept()?;
        let is_open = !self.cost.domain().is_bounded(intercept);
        (self.refitted == [intercept] && is_open).then_some(intercept)
    }

    /// The length of the whole θ.
    pub fn parameter_count(&self) -> usize {
        self.theta.len()
    }

    /// Whether a point means the same on both: the same parameters move, in the same units.
    pub fn shares_axes_with(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|slice| slice.cost.scoring().map(|scoring| scoring.data.scale));
        own == theirs && self.moving == other.moving
    }

    /// The whole θ at a point.
    pub fn theta(&self, point: &[f64]) -> Vec<f64> {
        let mut theta = self.theta.clone();
        for (&index, &value) in self.moving.iter().zip(point) {
            // Adding zero turns −0 into 0.
            theta[index] = value + 0.0;
        }
        self.set_profiled(point, &mut theta);
        theta
    }

    pub fn point(&self, theta: &[f64]) -> Vec<f64> {
        self.moving.iter().map(|&index| theta[index]).collect()
    }

    /// The point of the θ that the slice was cut through.
    pub fn anchor(&self) -> Vec<f64> {
        self.point(&self.theta)
    }

    /// The parameters that do not move, with their values.
    pub fn held(&self) -> impl Iterator<Item = (usize, f64)> {
        let parameters = self.theta.iter().copied().enumerate();
        parameters
            .filter(|&(index, _)| !self.moving.contains(&index) && !self.refitted.contains(&index))
    }

    pub fn sample(&self, point: &[f64]) -> Sample {
        Sample {
            theta: self.theta(point),
            cost: self.precise_value(point),
        }
    }
}
