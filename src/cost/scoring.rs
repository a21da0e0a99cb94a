//! What a hypothesis is scored against, and how.

use std::sync::Arc;

use crate::cost::loss::{Loss, Penalty, Price};
use crate::data::dataset::Dataset;

#[derive(Clone, Debug)]
pub struct Scoring {
    pub data: Arc<Dataset>,
    pub loss: Loss,
    pub penalty: Penalty,
}

impl Scoring {
    /// What each slope is charged, inside the sum that the loss's weight multiplies.
    pub fn price(&self) -> Price {
        self.loss.price(self.penalty)
    }
}
