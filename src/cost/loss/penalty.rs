//! The ridge and lasso penalties on the slopes.

use super::term::sign;

/// A penalty on the size of the slopes θ₁ … θₙ, scaled with the loss: λΣθⱼ² and λΣ|θⱼ| for `rss`,
/// those over m for `mse`, and otherwise as below.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Penalty {
    /// No penalty.
    #[default]
    None,
    /// λΣθⱼ² / 2m
    Ridge(f64),
    /// λΣ|θⱼ| / m
    Lasso(f64),
}

impl Penalty {
    /// The penalty's name and λ.
    pub(crate) fn described(self) -> Option<(&'static str, f64)> {
        match self {
            Self::None => None,
            Self::Ridge(strength) => Some(("ridge", strength)),
            Self::Lasso(strength) => Some(("lasso", strength)),
        }
    }
}

/// Penalty strengths. One parameter θ adds this to the sum of the rows' terms: ridge × θ²/2 + lasso × |θ|.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PenaltyWeights {
    pub ridge: f64,
    pub lasso: f64,
}

impl PenaltyWeights {
    pub const FREE: Self = Self {
        ridge: 0.0,
        lasso: 0.0,
    };

    #[inline]
    pub fn value(self, theta: f64) -> f64 {
        self.ridge * theta * theta / 2.0 + self.lasso * theta.abs()
    }

    /// The derivative, with the lasso's taken as 0 at 0. The second derivative is `ridge`.
    pub fn slope(self, theta: f64) -> f64 {
        self.ridge * theta + self.lasso * sign(theta)
    }
}
