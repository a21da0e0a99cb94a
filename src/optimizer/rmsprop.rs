//! s ← ρs + (1 − ρ)g²; θ ← θ − αg / (√s + ε)

use super::updater::{Decay, Definition, Halt, LocalCost, Needs, Updater, blend};

const EPSILON: f64 = 1e-8;

pub static DEFINITION: Definition = Definition {
    name: "rmsprop",
    decays: &[Decay {
        symbol: "ρ",
        default: 0.99,
        is_momentum: false,
    }],
    needs: Needs::Gradient,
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
    fn steer(&mut self, slopes: &mut [f64], _: &[f64], _: &dyn LocalCost) -> Result<(), Halt> {
        for (slope, mean_square) in slopes.iter_mut().zip(&mut self.mean_squares) {
            *mean_square = blend(*mean_square, self.decay, *slope * *slope);
            *slope /= mean_square.sqrt() + EPSILON;
        }
        Ok(())
    }
}
