//! The update rules, with PyTorch's formulas and defaults.

use crate::request::Optimizer;

const RMSPROP_DECAY: f64 = 0.99;
const ADAM_DECAYS: (f64, f64) = (0.9, 0.999);
const EPSILON: f64 = 1e-8;

pub struct Updater {
    optimizer: Optimizer,
    rate: f64,
    momentum: f64,
    /// Per parameter, running sums of the gradient and of its square.
    moments: Vec<(f64, f64)>,
    /// Adam's decays, each to the power of the step.
    decayed: (f64, f64),
}

impl Updater {
    pub fn new(optimizer: Optimizer, rate: f64, momentum: f64, parameters: usize) -> Self {
        Self {
            optimizer,
            rate,
            momentum,
            moments: vec![(0.0, 0.0); parameters],
            decayed: (1.0, 1.0),
        }
    }

    pub fn update(&mut self, point: &mut [f64], gradient: &[f64]) {
        let blend = |old: f64, decay: f64, new: f64| flushed(decay * old + (1.0 - decay) * new);
        self.decayed = (
            flushed(self.decayed.0 * ADAM_DECAYS.0),
            flushed(self.decayed.1 * ADAM_DECAYS.1),
        );
        for ((value, &slope), (first, second)) in
            point.iter_mut().zip(gradient).zip(&mut self.moments)
        {
            let direction = match self.optimizer {
                Optimizer::Gd => slope,
                Optimizer::Momentum | Optimizer::Nesterov => {
                    *first = flushed(self.momentum * *first + slope);
                    if self.optimizer == Optimizer::Momentum {
                        *first
                    } else {
                        slope + self.momentum * *first
                    }
                }
                Optimizer::RmsProp => {
                    *second = blend(*second, RMSPROP_DECAY, slope * slope);
                    slope / (second.sqrt() + EPSILON)
                }
                Optimizer::Adam => {
                    (*first, *second) = (
                        blend(*first, ADAM_DECAYS.0, slope),
                        blend(*second, ADAM_DECAYS.1, slope * slope),
                    );
                    *first
                        / (1.0 - self.decayed.0)
                        / ((*second / (1.0 - self.decayed.1)).sqrt() + EPSILON)
                }
            };
            *value = flushed(*value - self.rate * direction);
        }
    }
}

/// A decaying value would lodge among the subnormal floats, where arithmetic is many times slower.
fn flushed(value: f64) -> f64 {
    if value.abs() < 1e-300 { 0.0 } else { value }
}
