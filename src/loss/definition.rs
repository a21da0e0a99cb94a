//! The plain definition of each loss, as a function of one number per row.
//!
//! That number, z, is the residual h − y for regression. For classes it is h where y = 0 and −h
//! where y = 1, so that a large z is a confident mistake. J = weight × (Σ value(z) + penalty).

use crate::request::{Loss, Penalty};

pub fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

impl Loss {
    #[inline(always)]
    pub(crate) fn value(self, z: f64) -> f64 {
        match self {
            Self::Squared | Self::Mse | Self::Rss => z * z / 2.0,
            Self::Absolute => z.abs(),
            Self::Huber(delta) if z.abs() <= delta => z * z / 2.0,
            Self::Huber(delta) => delta * (z.abs() - delta / 2.0),
            Self::Logistic => z.max(0.0) + (-z.abs()).exp().ln_1p(),
            Self::SigmoidSquared => sigmoid(z).powi(2) / 2.0,
        }
    }

    /// The derivative, taken as 0 at a kink.
    #[inline(always)]
    pub(super) fn slope(self, z: f64) -> f64 {
        match self {
            Self::Squared | Self::Mse | Self::Rss => z,
            Self::Absolute => sign(z),
            Self::Huber(delta) => z.max(-delta).min(delta),
            Self::Logistic => sigmoid(z),
            Self::SigmoidSquared => sigmoid(z).powi(2) * sigmoid(-z),
        }
    }

    #[inline(always)]
    pub(super) fn curvature(self, z: f64) -> f64 {
        match self {
            Self::Squared | Self::Mse | Self::Rss => 1.0,
            Self::Absolute => 0.0,
            // A row on the very edge of the quadratic zone does not hold the minimum in place.
            Self::Huber(delta) => f64::from(z.abs() < delta * (1.0 - 1e-6)),
            Self::Logistic => {
                let small = sigmoid(-z.abs());
                small * (1.0 - small)
            }
            Self::SigmoidSquared => sigmoid(z).powi(2) * sigmoid(-z) * (2.0 - 3.0 * sigmoid(z)),
        }
    }

    pub(crate) fn weight(self, rows: usize) -> f64 {
        match self {
            Self::Rss => 2.0,
            Self::Mse => 2.0 / rows as f64,
            _ => 1.0 / rows as f64,
        }
    }
}

impl Penalty {
    /// The price of one slope.
    #[inline]
    pub(super) fn value(self, slope: f64) -> f64 {
        self.ridge() * slope * slope / 2.0 + self.lasso() * slope.abs()
    }

    pub(super) fn slope(self, slope: f64) -> f64 {
        self.ridge() * slope + self.lasso() * sign(slope)
    }

    pub(crate) fn ridge(self) -> f64 {
        if let Self::Ridge(strength) = self {
            strength
        } else {
            0.0
        }
    }

    pub(crate) fn lasso(self) -> f64 {
        if let Self::Lasso(strength) = self {
            strength
        } else {
            0.0
        }
    }
}

/// Unlike `signum`, 0 at 0.
#[inline(always)]
pub fn sign(value: f64) -> f64 {
    f64::from(value > 0.0) - f64::from(value < 0.0)
}
