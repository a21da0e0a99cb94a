//! What a hypothesis is scored against, and how.

use std::sync::Arc;

use crate::cost::loss::{Loss, Penalty, PenaltyWeights};
use crate::data::dataset::Dataset;

#[derive(Clone, Debug)]
pub struct Scoring {
    pub data: Arc<Dataset>,
    pub loss: Loss,
    pub penalty: Penalty,
}

impl Scoring {
    /// Whether J is χ² = Σ(r/σ)².
    pub fn is_chi_squared(&self) -> bool {
        self.data.sigma.is_some() && self.loss == Loss::Rss
    }

    /// What each slope is charged, inside the sum that the loss's weight multiplies.
    pub fn penalty_weights(&self) -> PenaltyWeights {
        self.loss.penalty_weights(self.penalty)
    }
}
