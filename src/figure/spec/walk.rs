//! What the panels show of one fit, in the frames that walk along an axis of the degree or λ.

use super::{Pen, Prediction};
use crate::math::grid::Pair;
use crate::request::Color;

/// It shows at [`Moment::Walk`](super::Moment::Walk) of its index, and at no other.
#[derive(Clone, Default)]
pub struct WalkFrame {
    /// "degree 3"
    pub caption: Option<String>,
    /// Where a rule crosses the horizontal axis.
    pub cursor: Option<f64>,
    pub dots: Vec<(Pair, Color)>,
    pub fit: Option<(Prediction, Pen)>,
}
