//! Shapes, pens and text as the script's `types.js` has them.

use kurbo::{Circle, Rect, Shape as _};
use serde_json::{Value, json};

use crate::draw::scene::{Color, Layer, Shape, Text};
use crate::export::svg;
use crate::figure::spec::Pen;

/// Lengths are written to this part of a unit.
const PARTS_OF_A_UNIT: f64 = 100.0;

pub fn length(units: f64) -> f64 {
    (units * PARTS_OF_A_UNIT).round() / PARTS_OF_A_UNIT
}

pub fn rectangle(rect: Rect) -> Value {
    json!({
        "x": length(rect.x0),
        "y": length(rect.y0),
        "width": length(rect.width()),
        "height": length(rect.height()),
    })
}

pub fn lettering(text: &Text) -> Value {
    json!({ "outline": svg::outline(text), "bounds": rectangle(text.bounds) })
}

pub fn pen(pen: Pen) -> Value {
    let dash: Value = pen.dashes().map(length).collect();
    json!({ "color": paint(pen.color), "width": pen.width, "dash": dash })
}

/// The script's `Marker`, from the shapes of one that is drawn around the origin.
pub fn marker(layer: &Layer) -> Value {
    let shapes = layer.0.iter().filter_map(|shape| {
        let (path, fill, edge) = match shape {
            Shape::Path { path, fill, pen } => (path.clone(), *fill, *pen),
            Shape::Dots {
                centres,
                radius,
                color,
            } => {
                let disc = Circle::new(centres[0], *radius).to_path(1.0 / PARTS_OF_A_UNIT);
                (disc, Some(*color), None)
            }
            Shape::Union { .. } | Shape::Text { .. } => return None,
        };
        Some(json!({ "outline": svg::path_data(&path), "fill": fill.map(paint), "pen": edge.map(pen) }))
    });
    shapes.collect()
}

/// A colour with its opacity.
pub fn paint(color: Color) -> String {
    format!("{}{:02x}", color.css(), color.alpha)
}
