//! Shapes, and the layers that hold them in painting order.

use kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::text::Text;
use crate::figure::spec::Pen;
use crate::math::geometry;
use crate::request::srgb::Color;

/// Accents and italics reach outside a text's box by less than this share of its height.
const OVERHANG: f64 = 0.3;

#[derive(Clone, Debug)]
pub enum Shape {
    /// Filled by the even-odd rule, then outlined.
    Path {
        path: BezPath,
        fill: Option<Color>,
        pen: Option<Pen>,
    },
    /// Filled wherever any of its loops lies: the non-zero rule.
    Union { path: BezPath, color: Color },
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
            Self::Union { path, .. } => path.control_box(),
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
            } => transform.transform_rect_bbox(text.bounds.inset(OVERHANG * text.size().height)),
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

    pub fn union(&mut self, path: BezPath, color: Color) {
        if !path.elements().is_empty() {
            self.0.push(Shape::Union { path, color });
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
                radius: last_radius,
                color: last_color,
            }) if *last_radius == radius && *last_color == color => centres.push(centre),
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
        for rule in &text.rules {
            self.union(transform * &rule.outline, rule.color.unwrap_or(color));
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
