//! Paints markers and arrowheads.

use kurbo::{Point, Vec2};

use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Marker, Palette, Pen};
use crate::math::geometry::polygon;

const GHOST_OPACITY: f64 = 0.5;

impl Marker {
    pub fn draw(self, layer: &mut Layer, at: Point, color: Color, palette: Palette) {
        self.draw_sized(layer, at, self.radius(), color, palette);
    }

    pub fn draw_sized(
        self,
        layer: &mut Layer,
        at: Point,
        radius: f64,
        color: Color,
        palette: Palette,
    ) {
        let outline = self.outline(at, radius - 0.4);
        let (fill, edge) = self.paint(color, palette);
        layer.path(outline, Some(fill), Some(edge));
        if self == Self::Unpenalised {
            layer.dot(at, radius / 3.0, color);
        }
    }

    /// A marker that lies behind a surface: faint, with a broken outline.
    pub fn draw_ghost(self, layer: &mut Layer, at: Point, color: Color, palette: Palette) {
        let outline = self.outline(at, self.radius() - 0.4);
        let pen = Pen {
            color: palette.ink,
            width: 0.8,
            dash: &[1.4, 2.0],
        };
        layer.path(outline, Some(color.with_opacity(GHOST_OPACITY)), Some(pen));
    }
}

/// An arrowhead of `length` with its tip at `tip`.
pub fn arrowhead(layer: &mut Layer, tip: Point, heading: Vec2, length: f64, color: Color) {
    if heading.hypot2() > 0.0 {
        let back = heading.normalize() * -length;
        let barb = back.turn_90() * 0.42;
        let corners = [tip, tip + back + barb, tip + back * 0.78, tip + back - barb];
        layer.path(polygon(&corners), Some(color), None);
    }
}
