//! Adam: m ← β₁m + (1 − β₁)g; s ← β₂s + (1 − β₂)g²; θ ← θ − αm̂ / (√ŝ + ε)
//!
//! m̂ and ŝ are corrected for the bias from starting m and s at zero.

use super::updater::{
    Decay, Definition, LocalCost, Needs, StopReason, Updater, flush_to_zero, moving_average,
};

/// Avoids a division by zero. The value is PyTorch's default.
const EPSILON: f64 = 1e-8;

pub static DEFINITION: Definition = Definition {
    name: "adam",
    decays: &[
        Decay {
            symbol: "β₁",
            default: 0.9,
            is_momentum: false,
        },
        Decay {
            symbol: "β₂",
            default: 0.999,
            is_momentum: false,
        },
    ],
    needs: Needs::Gradient,
    // Each update moves about α, so a default run arrives after a third of its updates.
    first_rate: Some(|scales, _| scales.distance / 30.0),
    default_rate: None,
    begin: |decays, size| {
        Box::new(Adam {
            slopes: RunningMoment::new(decays[0], size),
            squares: RunningMoment::new(decays[1], size),
        })
    },
};

struct Adam {
    slopes: RunningMoment,
    squares: RunningMoment,
}

/// A moving average for each parameter.
struct RunningMoment {
    decay: f64,
    /// The weight that the starting zeros still have.
    bias: f64,
    averages: Vec<f64>,
}

impl RunningMoment {
    fn new(decay: f64, size: usize) -> Self {
        Self {
            decay,
            bias: 1.0,
            averages: vec![0.0; size],
        }
    }

    fn decay_bias(&mut self) {
        self.bias = flush_to_zero(self.bias * self.decay);
    }

    /// The unbiased average, with `sample` in it.
    fn add(&mut self, parameter: usize, sample: f64) -> f64 {
        let average = &mut self.averages[parameter];
        *average = moving_average(*average, self.decay, sample);
        *average / (1.0 - self.bias)
    }
}

impl Updater for Adam {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        _: &[f64],
        _: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        self.slopes.decay_bias();
        self.squares.decay_bias();
        for (parameter, slope) in slopes.iter_mut().enumerate() {
            let mean = self.slopes.add(parameter, *slope);
            let mean_square = self.squares.add(parameter, *slope * *slope);
            *slope = mean / (mean_square.sqrt() + EPSILON);
        }
        Ok(())
    }
}
