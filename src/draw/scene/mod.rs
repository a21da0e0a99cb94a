//! A picture as a list of shapes, which every format replays.
//!
//! Lengths are in *units*: points at the default font size. y runs downwards.

mod backend;

mod face;
mod fonts;
mod group;
mod layer;
mod look;
mod maths;
#[cfg(test)]
mod tests;
mod text;
mod typeset;

use std::sync::Arc;

pub use crate::request::srgb::Color;
pub use backend::{Recorder, SUBUNITS, to_subunits};
pub use face::{REGULAR_WEIGHT, Typeface};
pub use fonts::Fonts;
pub use group::{Group, Plot, SolidPlot};
use kurbo::Size;
pub use layer::{Layer, Shape};
pub use text::{PlacedGlyph, Text};

/// What all the frames of a figure share.
#[derive(Debug)]
pub struct Scene {
    pub size: Size,
    pub inches: [f64; 2],
    pub pixels: [u16; 2],
    pub background: Color,
    pub transparent: bool,
    /// These two are for screen readers.
    pub title: String,
    pub description: String,
    pub fonts: Arc<Fonts>,
    /// The shapes that never move.
    pub backdrop: Layer,
    /// The panels.
    pub groups: Vec<Group>,
}
