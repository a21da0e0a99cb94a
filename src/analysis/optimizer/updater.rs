//! The interface between an update rule and the descent that runs it.

use nalgebra::DMatrix;

/// Just above the subnormal floats, which start at 2 × 10⁻³⁰⁸.
const NEGLIGIBLE: f64 = 1e-300;

pub struct Definition {
    /// As `--optimizer` has it.
    pub name: &'static str,
    /// The settings that may follow the name, in order.
    pub decays: &'static [Decay],
    pub needs: Needs,
    /// The rate that `auto` tries first, given the decays. `None` if the rule takes no rate.
    pub first_rate: Option<fn(Scales, &[f64]) -> f64>,
    /// The rate where none is given, for a rule that has a natural one.
    pub default_rate: Option<f64>,
    /// A fresh state, given the decays and the number of parameters.
    pub begin: fn(&[f64], usize) -> Box<dyn Updater>,
}

/// A decay factor such as β: the share of a running sum that one update keeps, in [0, 1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decay {
    pub symbol: &'static str,
    pub default: f64,
    /// Whether `--momentum` replaces the default.
    pub is_momentum: bool,
}

/// What a rule asks of the cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Gradient,
    Hessian,
    /// J and its slope at many points along a line.
    Line,
}

/// The sizes of a problem, from which a rate is guessed.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    /// A rate that suits plain descent.
    pub plain_rate: f64,
    /// Roughly how far θ has to go.
    pub distance: f64,
}

/// The cost as one update sees it.
pub trait LocalCost {
    fn value(&self, point: &[f64]) -> f64;
    fn gradient(&self, point: &[f64], gradient: &mut [f64]);
    fn hessian(&self, point: &[f64]) -> Option<DMatrix<f64>>;
    fn is_convex(&self) -> bool;
}

/// Why a rule has no step to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    SingularHessian,
    NoMinimumOnLine,
}

/// An update rule with its state, such as a velocity.
pub trait Updater {
    /// Replaces `slopes`, the gradient at `point`, by the direction of the update.
    fn direction(
        &mut self,
        slopes: &mut [f64],
        point: &[f64],
        cost: &dyn LocalCost,
    ) -> Result<(), StopReason>;
}

/// Sets a tiny value to 0. A decaying one would stay subnormal, where arithmetic is many times
/// slower.
pub fn flush_to_zero(value: f64) -> f64 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

/// One update of an exponential moving average.
pub fn moving_average(average: f64, decay: f64, sample: f64) -> f64 {
    flush_to_zero(decay * average + (1.0 - decay) * sample)
}
