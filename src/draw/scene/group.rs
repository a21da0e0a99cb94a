//! Which shapes make up each panel, and where that panel puts a value on the canvas.

use std::ops::Range;

use kurbo::{Point, Rect};

use super::Color;

use crate::request::View;

/// One panel of a scene.
#[derive(Clone, Debug)]
pub struct Group {
    /// Its share of the canvas, below its title.
    pub room: Rect,
    /// Its shapes in the scene's backdrop.
    pub shapes: Range<usize>,
    pub plot: Plot,
}

/// From data to the canvas.
#[derive(Clone, Debug)]
pub enum Plot {
    /// The area that a pair of axes encloses.
    Flat(Rect),
    Solid(Box<SolidPlot>),
}

/// A box in parallel projection. Its axes are the two swept parameters and J, each from 0 to 1.
#[derive(Clone, Debug)]
pub struct SolidPlot {
    /// What the floor and the surface must stay within, from whichever side they are seen.
    pub area: Rect,

    pub view: View,
    /// Where (0, 0, 0), (1, 0, 0), (0, 1, 0) and (0, 0, 1) appear.
    pub corners: [Point; 4],
    /// The height of the floor, which is not above 0.
    pub floor: f64,

    /// The surface's colours before shading, at even steps from height 0 to 1.
    pub colors: Vec<Color>,
    /// The costs at which contours are drawn, rising.
    pub levels: Vec<f64>,
    /// The floor's colour below each level, and then above the last.
    pub bands: Vec<Color>,
}
