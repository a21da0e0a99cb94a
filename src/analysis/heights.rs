//! From the cost that is minimised to the height that a figure shows.

use std::sync::Arc;

use super::Minima;
use crate::math::grid::Grid;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Request, Sense};

/// Which J a figure shows. The analysis knows only costs, and axes, contours and labels only heights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Heights {
    pub sense: Sense,
    /// The cost at height 0: the least, under `--relative`.
    pub origin: f64,
    /// Whether a lower cost is drawn higher.
    pub is_flipped: bool,
}

impl Heights {
    pub(super) fn new(request: &Request, minima: &Minima) -> Result<Self> {
        let (sense, look) = (request.sense(), &request.look);
        let origin = match &minima.lowest {
            _ if !look.relative => 0.0,
            Some(lowest) => lowest.cost,
            None => refuse!(
                Field::Relative,
                "--relative measures heights from the {}, and J has none here: drop --relative",
                sense.worded("minimum")
            ),
        };
        // J minus its maximum has no logarithm, so the gap below the maximum is shown.
        let shows_gap = look.relative && look.log;
        Ok(Self {
            sense,
            origin,
            is_flipped: sense == Sense::Maximize && !shows_gap,
        })
    }

    /// J as the user gave it, which is what the report and the CSV have.
    pub fn as_given(self) -> Self {
        Self {
            sense: self.sense,
            origin: 0.0,
            is_flipped: self.sense == Sense::Maximize,
        }
    }

    /// The slope of the height against the cost.
    pub fn sign(self) -> f64 {
        if self.is_flipped { -1.0 } else { 1.0 }
    }

    pub fn height(self, cost: f64) -> f64 {
        // Adding zero turns −0 into 0.
        self.sign() * (cost - self.origin) + 0.0
    }

    pub fn cost(self, height: f64) -> f64 {
        self.origin + self.sign() * height
    }

    /// The heights at the points of a grid of costs.
    pub fn grid(self, costs: &Arc<Grid>) -> Arc<Grid> {
        if self.origin == 0.0 && !self.is_flipped {
            Arc::clone(costs)
        } else {
            Arc::new(costs.map(|cost| self.height(cost)))
        }
    }
}
