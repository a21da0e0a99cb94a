//! Gradient descent: θ ← θ − αg

use super::updater::{Definition, LocalCost, Needs, StopReason, Updater};

pub static DEFINITION: Definition = Definition {
    name: "gd",
    decays: &[],
    needs: Needs::Gradient,
    first_rate: Some(|scales, _| scales.plain_rate),
    default_rate: None,
    begin: |_, _| Box::new(GradientDescent),
};

struct GradientDescent;

impl Updater for GradientDescent {
    fn direction(&mut self, _: &mut [f64], _: &[f64], _: &dyn LocalCost) -> Result<(), StopReason> {
        Ok(())
    }
}
