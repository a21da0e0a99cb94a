//! Which cost to compute from the data.

use std::fmt;
use std::str::FromStr;

use super::limits;
use super::value::{choice, number};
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

choice! {
    /// How the features are rescaled before anything else.
    #[derive(Default)]
    Scale {
        #[default]
        None = "none",
        Center = "center",
        Standard = "standard",
    }
}

/// The costs to compare. At most one list may have several entries; an empty one takes its default.
#[derive(Clone, Debug, Default)]
pub struct CostOptions {
    /// The losses.
    pub losses: Vec<Loss>,
    /// The penalties.
    pub penalties: Vec<Penalty>,
    /// The scalings.
    pub scales: Vec<Scale>,
    /// Draw the penalty as a region that touches a contour of the unpenalised cost.
    pub constraint: bool,
}

/// One cost of those that a figure compares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub loss: Loss,
    pub penalty: Penalty,
    pub scale: Scale,
}

impl CostOptions {
    pub(crate) fn variants(&self) -> Vec<Variant> {
        fn pick<T: Copy + Default>(list: &[T], index: usize) -> T {
            list.get(index)
                .or(list.first())
                .copied()
                .unwrap_or_default()
        }
        (0..self.lengths().into_iter().fold(1, usize::max))
            .map(|index| Variant {
                loss: pick(&self.losses, index),
                penalty: pick(&self.penalties, index),
                scale: pick(&self.scales, index),
            })
            .collect()
    }

    fn lengths(&self) -> [usize; 3] {
        [self.losses.len(), self.penalties.len(), self.scales.len()]
    }

    pub(super) fn is_default(&self) -> bool {
        self.lengths() == [0; 3] && !self.constraint
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.lengths().iter().filter(|&&length| length > 1).count() > 1 {
            refuse!(
                "only one of --loss, --scale and the penalties (--ridge, --lasso) may list several values"
            );
        } else if self.variants().len() > limits::COSTS {
            refuse!(
                "--loss, --ridge, --lasso or --scale may list at most {} costs",
                limits::COSTS
            );
        } else if self.constraint
            && self
                .penalties
                .iter()
                .all(|penalty| *penalty == Penalty::None)
        {
            refuse!("--constraint draws a penalty: add --ridge or --lasso");
        }
        for Variant { loss, penalty, .. } in self.variants() {
            if let Loss::Huber(delta) = loss
                && !(limits::MAGNITUDE.recip()..=limits::MAGNITUDE).contains(&delta)
            {
                refuse!("--loss huber:{delta}: δ must be above 0");
            }
            if let Some((name, strength)) = penalty.described()
                && !(0.0..=limits::MAGNITUDE).contains(&strength)
            {
                refuse!("--{name} {strength}: λ must be 0 or more");
            }
        }
        Ok(())
    }
}
