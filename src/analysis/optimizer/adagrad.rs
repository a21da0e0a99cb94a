//! AdaGrad: s ← s + g²; θ ← θ − αg / (√s + ε)

use super::updater::{Definition, LocalCost, Needs, StopReason, Updater};

/// Avoids a division by zero. The value is PyTorch's default.
const EPSILON: f64 = 1e-10;

pub static DEFINITION: Definition = Definition {
    name: "adagrad",
    decays: &[],
    needs: Needs::Gradient,
    // On an even slope, t updates go about 2α√t.
    first_rate: Some(|scales, _| scales.distance / 4.0),
    default_rate: None,
    begin: |_, size| {
        Box::new(AdaGrad {
            squares: vec![0.0; size],
        })
    },
};

struct AdaGrad {
    squares: Vec<f64>,
}

impl Updater for AdaGrad {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        _: &[f64],
        _: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        for (slope, sum) in slopes.iter_mut().zip(&mut self.squares) {
            *sum += *slope * *slope;
            *slope /= sum.sqrt() + EPSILON;
        }
        Ok(())
    }
}
