//! How a line is stroked.

use crate::request::Color;

/// Lengths of dash and gap, as multiples of a line's width; empty for a solid line.
pub type Dash = &'static [f64];

/// Lines have round ends and joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub color: Color,
    pub width: f64,
    pub dash: Dash,
}

impl From<Color> for Pen {
    fn from(color: Color) -> Self {
        Self::solid(color, 1.0)
    }
}

impl Pen {
    pub const fn solid(color: Color, width: f64) -> Self {
        Self {
            color,
            width,
            dash: &[],
        }
    }

    pub fn dashes(&self) -> impl Iterator<Item = f64> {
        self.dash.iter().map(|share| share * self.width)
    }
}
