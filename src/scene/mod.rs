//! A picture as a list of shapes, which every format replays.
//!
//! Lengths are in *units*: points at the default font size. y runs downwards.

mod backend;
mod color;
mod fonts;
pub mod geometry;
mod maths;
mod text;

use std::sync::Arc;

pub use backend::{Recorder, SUBUNITS, to_subunits};
pub use color::Color;
pub use fonts::{Fonts, Typeface};
use kurbo::{Affine, BezPath, Point, Rect, Shape as _, Size};
pub use text::{PlacedGlyph, Text, Words};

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
}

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

#[derive(Clone, Debug)]
pub enum Shape {
    /// Filled by the even-odd rule, then outlined.
    Path {
        path: BezPath,
        fill: Option<Color>,
        pen: Option<Pen>,
    },
    Dots {
        centres: Vec<Point>,
        radius: f64,
        color: Color,
    },
    Text {
        text: Text,
        transform: Affine,
        color: Color,
    },
}

impl Shape {
    /// A box that holds all of its ink.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Path { path, pen, .. } => path
                .control_box()
                .inset(pen.map_or(0.0, |pen| pen.width / 2.0)),
            Self::Dots {
                centres, radius, ..
            } => centres
                .iter()
                .fold(Rect::from_points(centres[0], centres[0]), |all, &at| {
                    all.union_pt(at)
                })
                .inset(*radius),
            Self::Text {
                text, transform, ..
            } => transform.transform_rect_bbox(text.bounds.inset(0.3 * text.size().height)),
        }
    }
}

/// Shapes in painting order.
#[derive(Clone, Debug, Default)]
pub struct Layer(pub Vec<Shape>);

impl Layer {
    pub fn path(&mut self, path: BezPath, fill: Option<Color>, pen: Option<Pen>) {
        if !path.elements().is_empty() {
            self.0.push(Shape::Path { path, fill, pen });
        }
    }

    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.path(rect.to_path(0.1), Some(color), None);
    }

    /// Joins the last shape if that is a line in the same pen.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        match self.0.last_mut() {
            _ if points.len() < 2 => {}
            Some(Shape::Path {
                path,
                fill: None,
                pen: Some(last),
            }) if *last == pen => path.extend(geometry::polyline(points)),
            _ => self.path(geometry::polyline(points), None, Some(pen)),
        }
    }

    pub fn dot(&mut self, centre: Point, radius: f64, color: Color) {
        match self.0.last_mut() {
            Some(Shape::Dots {
                centres,
                radius: r,
                color: c,
            }) if (*r, *c) == (radius, color) => centres.push(centre),
            _ => self.0.push(Shape::Dots {
                centres: vec![centre],
                radius,
                color,
            }),
        }
    }

    /// Text centred on a point and turned by `angle` radians.
    pub fn text(&mut self, text: Text, centre: Point, angle: f64, color: Color) {
        let transform = Affine::translate(centre.to_vec2())
            * Affine::rotate(angle)
            * Affine::translate(-text.bounds.center().to_vec2());
        if !text.rules.elements().is_empty() {
            // Rules may overlap, so each is filled alone.
            for rule in text
                .rules
                .elements()
                .chunk_by(|_, next| !matches!(next, kurbo::PathEl::MoveTo(_)))
            {
                self.path(
                    transform * BezPath::from_vec(rule.to_vec()),
                    Some(color),
                    None,
                );
            }
        }
        if !text.glyphs.is_empty() {
            self.0.push(Shape::Text {
                text,
                transform,
                color,
            });
        }
    }

    /// Level text that starts at `left` and is centred on its height.
    pub fn text_from(&mut self, text: Text, left: Point, color: Color) {
        let centre = left + (text.size().width / 2.0, 0.0);
        self.text(text, centre, 0.0, color);
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }
}
