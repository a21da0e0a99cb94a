//! The losses against their textbook definitions.

mod known;
mod minima;
mod sums;

use std::sync::Arc;

use proptest::prelude::*;

use super::{Design, LinearSlice, Loss, Penalty, Solution};
use crate::math::factor::Factor;

#[derive(Clone, Debug)]
struct Model {
    features: Vec<Arc<Vec<f64>>>,
    target: Arc<Vec<f64>>,
    factor: Factor,
    loss: Loss,
    penalty: Penalty,
}

impl Model {
    /// The last column is the target.
    fn new(mut columns: Vec<Vec<f64>>, loss: Loss, penalty: Penalty) -> Self {
        let slices: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        Self {
            factor: Factor::with_intercept(&slices),
            target: Arc::new(columns.pop().unwrap()),
            features: columns.into_iter().map(Arc::new).collect(),
            loss,
            penalty,
        }
    }

    fn design(&self) -> Design<'_> {
        Design {
            features: &self.features,
            target: &self.target,
            factor: &self.factor,
        }
    }

    fn rows(&self) -> usize {
        self.target.len()
    }

    fn slice(&self, theta: &[f64], moving: &[usize]) -> LinearSlice {
        LinearSlice::new(&self.design(), self.loss, self.penalty, theta, moving)
    }

    #[track_caller]
    fn solve_with(&self, fixed: &[Option<f64>]) -> Solution {
        LinearSlice::solve(&self.design(), self.loss, self.penalty, fixed).unwrap()
    }

    #[track_caller]
    fn solve(&self) -> Solution {
        self.solve_with(&vec![None; self.features.len() + 1])
    }

    #[track_caller]
    fn least_cost(&self) -> f64 {
        self.plain_cost(&self.solve().theta)
    }

    fn predict(&self, theta: &[f64], row: usize) -> f64 {
        let terms = self.features.iter().zip(&theta[1..]);
        theta[0] + terms.map(|(x, slope)| x[row] * slope).sum::<f64>()
    }

    /// J as a textbook writes it.
    fn plain_cost(&self, theta: &[f64]) -> f64 {
        let terms: f64 = (0..self.rows())
            .map(|row| plain_term(self.loss, self.predict(theta, row), self.target[row]))
            .sum();
        let slopes = theta[1..].iter();
        let is_halved = !matches!(self.loss, Loss::Mse | Loss::Rss);
        let penalty = match self.penalty {
            Penalty::None => 0.0,
            Penalty::Ridge(strength) if is_halved => {
                strength * slopes.map(|slope| slope * slope).sum::<f64>() / 2.0
            }
            Penalty::Ridge(strength) => strength * slopes.map(|slope| slope * slope).sum::<f64>(),
            Penalty::Lasso(strength) => strength * slopes.map(|slope| slope.abs()).sum::<f64>(),
        };
        let divisor = if self.loss == Loss::Rss {
            1
        } else {
            self.rows()
        };
        (terms + penalty) / divisor as f64
    }
}

fn plain_term(loss: Loss, h: f64, y: f64) -> f64 {
    let r = (h - y).abs();
    let wrongly = if y == 1.0 { -h } else { h };
    match loss.name() {
        "squared" => r * r / 2.0,
        "mse" | "rss" => r * r,
        "absolute" => r,
        "huber" => match loss.parameter().unwrap() {
            (_, delta) if r <= delta => r * r / 2.0,
            (_, delta) => delta * (r - delta / 2.0),
        },
        "logistic" if wrongly > 40.0 => wrongly,
        "logistic" => wrongly.exp().ln_1p(),
        "sigmoid-squared" => (1.0 + (-wrongly).exp()).powi(-2) / 2.0,
        // A new loss is held to its own definition.
        _ => loss.value(loss.z(h, y)),
    }
}

fn losses() -> impl Strategy<Value = Loss> {
    prop::sample::select([Loss::ALL, &[Loss::Huber(1e-3), Loss::Huber(1e4)]].concat())
}

/// Two features on a coarse lattice, so that ties abound, and classes that overlap.
fn models(rows: impl Strategy<Value = usize>) -> impl Strategy<Value = Model> {
    let penalties = &[Penalty::None, Penalty::Ridge(3.0), Penalty::Lasso(3.0)][..];
    (
        losses(),
        prop::sample::select(penalties),
        rows,
        any::<u64>(),
    )
        .prop_map(|(loss, penalty, rows, seed)| lattice_model(loss, penalty, rows, seed))
}

fn lattice_model(loss: Loss, penalty: Penalty, rows: usize, seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let [a, b, noise] = [(); 3].map(|()| lattice_column(&mut random, rows));
    let target = (0..rows).map(|row| match loss.classifies() {
        true if row < 2 => row as f64,
        true => f64::from(a[row] / 2.0 + noise[row] > 0.0),
        false => a[row] - 2.0 * b[row] + noise[row],
    });
    let target = target.collect();
    Model::new(vec![a, b, target], loss, penalty)
}

fn lattice_column(random: &mut fastrand::Rng, rows: usize) -> Vec<f64> {
    (0..rows)
        .map(|_| f64::from(random.i32(-6..=6)) / 2.0)
        .collect()
}
