//! From the surface's box to the canvas, by plotters' projection.

use kurbo::{Affine, Point, Rect, Vec2};
use plotters::coord::ranged3d::ProjectionMatrixBuilder;

use crate::analysis::Terrain;
use crate::draw::annotations::Shares;
use crate::draw::axis::Axis;
use crate::request::View;

/// The floor lies this far below the lowest J, as a share of the J axis, so that its contours show.
pub const FLOOR: f64 = -0.42;
/// The length of the J axis, where the floor's sides are 1.
const HEIGHT: f64 = 0.62;
/// The box may stretch by this much to fill a wide slide or a narrow panel.
const MOST_STRETCH: f64 = 1.55;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Gives right, up and towards the viewer.
    rotation: [[f64; 4]; 4],
    to_canvas: Affine,
    pub is_above: bool,
}

impl Camera {
    /// Fits the box into `area`.
    pub fn new(view: View, area: Rect) -> Self {
        let mut builder = ProjectionMatrixBuilder::new();
        (builder.yaw, builder.pitch) = (
            -(view.azimuth + 90.0).to_radians(),
            view.elevation.to_radians(),
        );
        let unfitted = Self {
            rotation: *builder.into_matrix().as_ref(),
            to_canvas: Affine::FLIP_Y,
            is_above: view.elevation >= 0.0,
        };
        let corners = (0..8).map(|bits| {
            unfitted.project([
                f64::from(bits & 1),
                f64::from(bits >> 1 & 1),
                if bits < 4 { FLOOR } else { 1.0 },
            ])
        });
        let bounds = corners.fold(Rect::ZERO, |bounds, corner| bounds.union_pt(corner));
        let (across, down) = (
            area.width() / bounds.width(),
            area.height() / bounds.height(),
        );
        let scale = Affine::scale_non_uniform(
            across.min(MOST_STRETCH * down),
            down.min(MOST_STRETCH * across),
        );
        let to_canvas = Affine::translate(area.center().to_vec2())
            * scale
            * Affine::translate(-bounds.center().to_vec2());
        Self {
            to_canvas: to_canvas * Affine::FLIP_Y,
            ..unfitted
        }
    }

    /// Right, up and towards the viewer, from the middle of the box.
    pub fn turn(&self, [a, b, height]: Shares) -> [f64; 3] {
        // plotters' matrix starts with a half turn about its first axis.
        let world = [a - 0.5, (0.3 - height) * HEIGHT, b - 0.5];
        [0, 1, 2].map(|row| {
            (0..3)
                .map(|column| self.rotation[row][column] * world[column])
                .sum()
        })
    }

    pub fn project(&self, shares: Shares) -> Point {
        let [right, up, _] = self.turn(shares);
        self.to_canvas * Point::new(right, up)
    }

    /// The end of a floor axis, 0 or 1, that is nearer to the viewer.
    pub fn near_end(&self, axis: usize) -> f64 {
        let mut end = [0.5, 0.5, 0.3];
        end[axis] = 1.0;
        f64::from(self.turn(end)[2] > 1e-18)
    }
}

/// A view along the valley, from which the inside of the bowl can be seen.
pub fn along_valley(terrain: &Terrain, heights: &Axis) -> View {
    let [across, up] = terrain.plane();
    let steepness = |azimuth: &f64| {
        let heading = Vec2::from_angle(azimuth.to_radians()) * 0.45;
        let cost = |side: f64| {
            terrain.slice.value(&[
                across.at(0.5 + side * heading.x),
                up.at(0.5 + side * heading.y),
            ])
        };
        Some(cost(1.0) + cost(-1.0))
            .filter(|sum| sum.is_finite())
            .map_or(f64::MAX, |sum| {
                sum + 1e-3 * sum.abs() * (azimuth + 60.0).abs() / 90.0
            })
    };
    let azimuth = [-60.0, -32.0, -120.0, -148.0]
        .into_iter()
        .min_by(|a, b| steepness(a).total_cmp(&steepness(b)));
    let azimuth: f64 = azimuth.unwrap_or(-60.0);
    // High enough to see the bottom over the near rim.
    let heading = Vec2::from_angle(azimuth.to_radians());
    let rim = heading / (2.0 * heading.x.abs().max(heading.y.abs()));
    let [middle, near] = [Vec2::ZERO, rim].map(|at| {
        heights.fraction(
            terrain
                .slice
                .value(&[across.at(0.5 + at.x), up.at(0.5 + at.y)]),
        )
    });
    let sight_line = ((near - middle) * HEIGHT).atan2(rim.hypot()).to_degrees();
    View {
        azimuth,
        elevation: if sight_line.is_nan() {
            30.0
        } else {
            (sight_line + 12.0).clamp(24.0, 42.0)
        },
    }
}
