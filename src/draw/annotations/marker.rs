//! One shape for each kind of point.

use kurbo::{Point, Vec2};

use crate::draw::palette::Palette;
use crate::scene::geometry::polygon;
use crate::scene::{Color, Layer, Pen};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A star.
    Minimum,
    /// A hollow triangle, point down.
    LocalMinimum,
    /// A disc.
    Sample,
    /// A hollow square.
    Start,
    /// A diamond.
    End,
}

impl Marker {
    pub fn radius(self) -> f64 {
        match self {
            Self::Minimum => 8.5,
            Self::LocalMinimum => 5.5,
            Self::Sample => 4.6,
            Self::Start | Self::End => 5.0,
        }
    }

    pub fn draw(self, layer: &mut Layer, at: Point, color: Color, palette: Palette) {
        // `corners` of them, the first `turn` eighths round from the top, every other one at `waist`.
        let outline = |corners: u32, turn: f64, waist: f64| {
            let corner = |index: u32| {
                let angle = std::f64::consts::TAU
                    * (f64::from(index) / f64::from(corners) + turn / 8.0 - 0.25);
                at + Vec2::from_angle(angle)
                    * (self.radius() - 0.4)
                    * if index % 2 == 1 { waist } else { 1.0 }
            };
            polygon(&(0..corners).map(corner).collect::<Vec<_>>())
        };
        let (hollow, edge) = (Some(palette.paper), Some(Pen::solid(color, 1.4)));
        match self {
            Self::Minimum => {
                let rim = if palette.paper == Color::WHITE {
                    palette.ink
                } else {
                    palette.paper
                };
                layer.path(
                    outline(10, 0.0, 0.46),
                    Some(color),
                    Some(Pen::solid(rim, 0.9)),
                );
            }
            Self::LocalMinimum => layer.path(outline(3, 4.0, 1.0), hollow, edge),
            Self::Start => layer.path(outline(4, 1.0, 1.0), hollow, edge),
            Self::End => layer.path(
                outline(4, 0.0, 1.0),
                Some(color),
                Some(Pen::solid(palette.paper, 0.7)),
            ),
            Self::Sample => {
                layer.dot(at, self.radius(), palette.paper);
                layer.dot(at, self.radius() - 0.8, color);
            }
        }
    }
}

/// An arrowhead of `length` with its tip at `tip`.
pub fn arrowhead(layer: &mut Layer, tip: Point, heading: Vec2, length: f64, color: Color) {
    if heading.hypot2() > 0.0 {
        let back = heading.normalize() * -length;
        let corners = [
            tip,
            tip + back + back.turn_90() * 0.42,
            tip + back * 0.78,
            tip + back - back.turn_90() * 0.42,
        ];
        layer.path(polygon(&corners), Some(color), None);
    }
}
