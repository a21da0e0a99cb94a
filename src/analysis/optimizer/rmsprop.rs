//! RMSProp: s ← ρs + (1 − ρ)g²; θ ← θ − αg / (√s + ε)

use super::updater::{Decay, Definition, LocalCost, Needs, StopReason, Updater, moving_average};

/// Avoids a division by zero. The value is PyTorch's default.
const EPSILON: f64 = 1e-8;

pub static DEFINITION: Definition = Definition {
    name: "rmsprop",
    decays: &[Decay {
        symbol: "ρ",
        default: 0.99,
        is_momentum: false,
    }],
    needs: Needs::Gradient,
    // Each update moves about α, so a default run arrives after a third of its updates.
    first_rate: Some(|scales, _| scales.distance / 30.0),
    default_rate: None,
    begin: |decays, size| {
        Box::new(RmsProp {
            decay: decays[0],
            mean_squares: vec![0.0; size],
        })
    },
};

struct RmsProp {
    decay: f64,
    mean_squares: Vec<f64>,
}

impl Updater for RmsProp {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        _: &[f64],
        _: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        for (slope, mean_square) in slopes.iter_mut().zip(&mut self.mean_squares) {
            *mean_square = moving_average(*mean_square, self.decay, *slope * *slope);
            *slope /= mean_square.sqrt() + EPSILON;
        }
        Ok(())
    }
}
