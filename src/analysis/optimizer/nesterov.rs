//! Nesterov's momentum: v ← βv + g; θ ← θ − α(g + βv)

use super::momentum::{MOMENTUM, Velocity, first_rate};
use super::updater::{Definition, LocalCost, Needs, StopReason, Updater};

pub static DEFINITION: Definition = Definition {
    name: "nesterov",
    decays: &[MOMENTUM],
    needs: Needs::Gradient,
    first_rate: Some(first_rate),
    default_rate: None,
    begin: |decays, size| Box::new(Nesterov(Velocity::new(decays[0], size))),
};

struct Nesterov(Velocity);

impl Updater for Nesterov {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        _: &[f64],
        _: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        let decay = self.0.decay;
        let velocity = self.0.update(slopes);
        for (slope, speed) in slopes.iter_mut().zip(velocity) {
            *slope += decay * speed;
        }
        Ok(())
    }
}
