//! Which shapes make up each panel, and where that panel puts a value on the canvas.

use std::ops::Range;

use kurbo::{Point, Rect};

use super::{Color, Text};
use crate::figure::spec::Pen;
use crate::request::{Interval, Panel, View};

/// One panel of a scene.
#[derive(Clone, Debug)]
pub struct Group {
    pub panel: Panel,
    /// The costs that it shows, by index, each with the pen of its first descent.
    pub studies: Vec<(usize, Pen)>,
    /// Its share of the canvas, below its title.
    pub room: Rect,
    /// Its shapes in the scene's backdrop.
    pub shapes: Range<usize>,
    pub plot: Plot,
}

/// From data to the canvas.
#[derive(Clone, Debug)]
pub enum Plot {
    Flat(Box<FlatPlot>),
    Solid(Box<SolidPlot>),
}

/// What one axis spans.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// In logarithms to base 10, on a logarithmic axis.
    pub extent: Interval,
    pub is_logarithmic: bool,
}

/// A pair of axes.
#[derive(Clone, Debug)]
pub struct FlatPlot {
    /// The first axis runs along its bottom edge, and the second up its left.
    pub area: Rect,
    pub spans: [Span; 2],
}

impl FlatPlot {
    pub fn new(area: Rect, spans: [Span; 2]) -> Self {
        Self { area, spans }
    }
}

/// A box in parallel projection. Its axes are the two swept parameters and J, each from 0 to 1.
#[derive(Clone, Debug)]
pub struct SolidPlot {
    /// What the floor and the surface must stay within, from whichever side they are seen.
    pub area: Rect,
    pub spans: [Span; 3],
    pub view: View,
    /// Where (0, 0, 0), (1, 0, 0), (0, 1, 0) and (0, 0, 1) appear.
    pub corners: [Point; 4],
    /// The height of the floor, which is not above 0.
    pub floor: f64,
    /// Short titles, not yet in place.
    pub titles: [Text; 3],
    /// The surface's colours before shading, at even steps from height 0 to 1.
    pub colors: Vec<Color>,
    /// The costs at which contours are drawn, rising.
    pub levels: Vec<f64>,
    /// The floor's colour below each level, and then above the last.
    pub bands: Vec<Color>,
}
