//! One shape for each kind of point.

use std::f64::consts::TAU;

use kurbo::{BezPath, Circle, Point, Shape as _, Vec2};

use crate::figure::spec::{Palette, Pen};
use crate::math::geometry::polygon;
use crate::request::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    /// A star.
    Minimum,
    /// A hollow triangle, point down.
    LocalMinimum,
    /// A solid triangle, point down.
    LowestInRange,
    /// A hollow triangle, point up.
    LocalMaximum,
    /// A solid triangle, point up.
    HighestInRange,
    /// A cross.
    Saddle,
    /// A ring with a dot in it.
    Unpenalised,
    /// A disc.
    Sample,
    /// A hollow square.
    Start,
    /// A diamond.
    End,
    /// A small ring.
    Note,
    /// An arrow that points down, at a point that lies below the J axis.
    Below,
    /// An arrow that points up, at one that lies above it.
    Above,
    /// A ring, for a row of the first class.
    Negative,
    /// A triangle, point up, for a row of the second class.
    Positive,
}

impl Marker {
    pub fn radius(self) -> f64 {
        match self {
            Self::Minimum => 8.5,
            Self::LowestInRange
            | Self::HighestInRange
            | Self::Saddle
            | Self::Below
            | Self::Above => 7.0,
            Self::LocalMinimum | Self::LocalMaximum | Self::Start => 5.5,
            Self::End => 4.8,
            Self::Sample | Self::Unpenalised => 4.6,
            Self::Note => 3.2,
            Self::Negative => 4.0,
            Self::Positive => 5.2,
        }
    }

    /// From its point to its centre. An arrow has its tip on the point.
    pub fn offset(self) -> Vec2 {
        match self {
            Self::Below => Vec2::new(0.0, -self.radius()),
            Self::Above => Vec2::new(0.0, self.radius()),
            _ => Vec2::ZERO,
        }
    }

    /// Its fill and the pen of its edge.
    pub fn paint(self, color: Color, palette: Palette) -> (Color, Pen) {
        match self {
            Self::Minimum
            | Self::LowestInRange
            | Self::HighestInRange
            | Self::Below
            | Self::Above => (color, Pen::solid(star_rim(palette), 0.9)),
            Self::Saddle | Self::Sample | Self::End | Self::Positive => {
                (color, Pen::solid(palette.paper, 0.8))
            }
            Self::LocalMinimum
            | Self::LocalMaximum
            | Self::Unpenalised
            | Self::Start
            | Self::Note
            | Self::Negative => (palette.paper, Pen::solid(color, 1.4)),
        }
    }

    pub fn outline(self, at: Point, radius: f64) -> BezPath {
        match self {
            Self::Minimum => rosette(at, 5, 0.0, &[(0.0, radius), (0.5, 0.46 * radius)]),
            Self::LocalMinimum | Self::LowestInRange => rosette(at, 3, 0.5, &[(0.0, radius)]),
            Self::LocalMaximum | Self::HighestInRange | Self::Positive => {
                rosette(at, 3, 0.0, &[(0.0, radius)])
            }
            Self::Start => rosette(at, 4, 0.5, &[(0.0, radius)]),
            Self::End => rosette(at, 4, 0.0, &[(0.0, radius)]),
            Self::Below => arrow(at, radius),
            Self::Above => arrow(at, -radius),
            Self::Saddle => {
                let arm = [(-0.16, radius), (0.16, radius), (0.5, 0.35 * radius)];
                rosette(at, 4, 0.5, &arm)
            }
            Self::Sample | Self::Unpenalised | Self::Note | Self::Negative => {
                Circle::new(at, radius).to_path(0.02)
            }
        }
    }
}

/// A broad arrow whose tip lies `reach` below its centre.
fn arrow(centre: Point, reach: f64) -> BezPath {
    let corners = [
        (0.0, 1.0),
        (0.8, 0.0),
        (0.3, 0.0),
        (0.3, -1.0),
        (-0.3, -1.0),
        (-0.3, 0.0),
        (-0.8, 0.0),
    ];
    polygon(&corners.map(|corner| centre + Vec2::from(corner) * reach))
}

/// A dark rim on light paper, and the paper's own on dark.
fn star_rim(palette: Palette) -> Color {
    if palette.paper == Color::WHITE {
        palette.ink
    } else {
        palette.paper
    }
}

/// A polygon of like sectors, the first `turn` of a sector round from the top.
/// Each corner of a sector is its share of the sector's angle, and its distance from the centre.
fn rosette(centre: Point, sectors: u32, turn: f64, corners: &[(f64, f64)]) -> BezPath {
    let mut points = Vec::new();
    for sector in 0..sectors {
        for &(share, distance) in corners {
            let turns = (f64::from(sector) + turn + share) / f64::from(sectors);
            points.push(centre + Vec2::from_angle(TAU * (turns - 0.25)) * distance);
        }
    }
    polygon(&points)
}
