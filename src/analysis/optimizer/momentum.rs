//! Polyak's heavy ball: v ← βv + g; θ ← θ − αv

use super::updater::{
    Decay, Definition, LocalCost, Needs, Scales, StopReason, Updater, flush_to_zero,
};

pub static DEFINITION: Definition = Definition {
    name: "momentum",
    decays: &[MOMENTUM],
    needs: Needs::Gradient,
    first_rate: Some(first_rate),
    default_rate: None,
    begin: |decays, size| Box::new(Velocity::new(decays[0], size)),
};

pub const MOMENTUM: Decay = Decay {
    symbol: "β",
    default: 0.9,
    is_momentum: true,
};

/// The velocity builds up to 1/(1 − β) gradients, but a short run does not get it past about five.
pub fn first_rate(scales: Scales, decays: &[f64]) -> f64 {
    scales.plain_rate * (1.0 - decays[0]).max(0.2)
}

pub struct Velocity {
    pub decay: f64,
    velocity: Vec<f64>,
}

impl Velocity {
    pub fn new(decay: f64, size: usize) -> Self {
        Self {
            decay,
            velocity: vec![0.0; size],
        }
    }

    /// The new velocity.
    pub fn update(&mut self, slopes: &[f64]) -> &[f64] {
        for (speed, slope) in self.velocity.iter_mut().zip(slopes) {
            *speed = flush_to_zero(self.decay * *speed + slope);
        }
        &self.velocity
    }
}

impl Updater for Velocity {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        _: &[f64],
        _: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        let velocity = self.update(slopes);
        slopes.copy_from_slice(velocity);
        Ok(())
    }
}
