//! How a row's error is scored, and what the slopes are charged.

use std::fmt;
use std::str::FromStr;

use super::value::number;
use crate::error::{Error, Result, refuse};
use crate::number::plain;

/// How one row's error is scored. With residual r = h(x) − y over m rows:
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Loss {
    /// Σr² / 2m
    #[default]
    Squared,
    /// Σr² / m
    Mse,
    /// Σr²
    Rss,
    /// Σ|r| / m
    Absolute,
    /// The mean of r²/2 up to |r| = δ, and of δ(|r| − δ/2) beyond.
    Huber(f64),
    /// The mean cross-entropy of σ(h).
    Logistic,
    /// Σ(σ(h) − y)² / 2m
    SigmoidSquared,
}

impl Loss {
    pub(crate) const NAMES: [(&str, Self); 7] = [
        ("squared", Self::Squared),
        ("mse", Self::Mse),
        ("rss", Self::Rss),
        ("absolute", Self::Absolute),
        ("huber", Self::Huber(1.0)),
        ("logistic", Self::Logistic),
        ("sigmoid-squared", Self::SigmoidSquared),
    ];

    /// Whether the target is one of two classes.
    pub(crate) fn classifies(self) -> bool {
        matches!(self, Self::Logistic | Self::SigmoidSquared)
    }

    pub(crate) fn is_quadratic(self) -> bool {
        matches!(self, Self::Squared | Self::Mse | Self::Rss)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (Self::NAMES.iter().find(|(_, loss)| loss == self), self) {
            (None, Self::Huber(delta)) => write!(formatter, "huber:{}", plain(*delta, 15)),
            (named, _) => formatter.write_str(named.map_or("", |(name, _)| name)),
        }
    }
}

impl FromStr for Loss {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        if let Some(delta) = text.strip_prefix("huber:") {
            return Ok(Self::Huber(number(delta)?));
        }
        match Self::NAMES.iter().find(|(name, _)| *name == text) {
            Some((_, loss)) => Ok(*loss),
            None => refuse!(
                "use one of {}, or huber:DELTA",
                Self::NAMES.map(|(name, _)| name).join(", ")
            ),
        }
    }
}

/// A price on the size of the slopes θ₁ … θₙ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Penalty {
    /// No price.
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
