//! From the surface's box to the canvas, by plotters' projection.

use kurbo::{Affine, Point, Rect};
use nalgebra::{Matrix3, Vector3};
use plotters::coord::ranged3d::ProjectionMatrixBuilder;

use crate::draw::annotations::Shares;
use crate::math::grid::Pair;
use crate::request::View;

/// The length of the J axis, where the floor's sides are 1.
pub const HEIGHT: f64 = 0.66;
/// In a tall room the floor sinks, but by no more than this share of the J axis.
const MOST_DROP: f64 = 0.9;
/// How far the picture may stretch to fill a wide room, and a tall one.
const MOST_WIDENING: f64 = 1.9;
const MOST_HEIGHTENING: f64 = 1.3;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub view: View,
    /// The height of the floor, as a share of the J axis.
    pub floor: f64,
    /// From the box, with its J axis at length `HEIGHT`, to right, up and towards the viewer.
    rotation: Matrix3<f64>,
    to_canvas: Affine,
}

impl Camera {
    pub fn new(view: View, floor: f64) -> Self {
        let mut builder = ProjectionMatrixBuilder::new();
        builder.yaw = -(view.azimuth + 90.0).to_radians();
        builder.pitch = view.elevation.to_radians();
        let matrix = builder.into_matrix();
        let matrix: &[[f64; 4]; 4] = matrix.as_ref();
        // plotters' second axis is the upright one, and points down.
        let rotation = Matrix3::from_fn(|row, axis| match axis {
            0 => matrix[row][0],
            1 => matrix[row][2],
            _ => -matrix[row][1],
        });
        Self {
            view,
            floor,
            rotation,
            to_canvas: Affine::FLIP_Y,
        }
    }

    /// The same view, as large as it can be with its floor and all of `points` in `area`.
    pub fn fitted(self, points: &[Shares], area: Rect) -> Self {
        let mut camera = Self::new(self.view, self.floor);
        let bounds = camera.bounds(points);
        let spare = bounds.width() * area.height() / area.width() - bounds.height();
        camera.floor = (self.floor - spare.max(0.0) / HEIGHT / 2.0).max(-MOST_DROP);

        let bounds = camera.bounds(points);
        let across = area.width() / bounds.width();
        let down = area.height() / bounds.height();
        let scale = Affine::scale_non_uniform(
            across.min(MOST_WIDENING * down),
            down.min(MOST_HEIGHTENING * across),
        );
        camera.to_canvas = Affine::translate(area.center().to_vec2())
            * scale
            * Affine::translate(-bounds.center().to_vec2())
            * Affine::FLIP_Y;
        camera
    }

    /// The rectangle around the floor and `points` on the canvas.
    pub fn bounds(&self, points: &[Shares]) -> Rect {
        let floor = self.floor_corners();
        let first = self.project(floor[0]);
        let all = floor.iter().chain(points);
        all.fold(Rect::from_points(first, first), |bounds, &point| {
            bounds.union_pt(self.project(point))
        })
    }

    /// Anticlockwise from the origin.
    pub fn floor_corners(&self) -> [Shares; 4] {
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[a, b]| [a, b, self.floor])
    }

    pub fn is_above(&self) -> bool {
        self.view.elevation >= 0.0
    }

    /// One coordinate of a point, of right, up and towards the viewer.
    fn turned(&self, row: usize, [a, b, height]: Shares) -> f64 {
        let rotation = &self.rotation;
        rotation[(row, 0)] * a + rotation[(row, 1)] * b + rotation[(row, 2)] * HEIGHT * height
    }

    pub fn project(&self, shares: Shares) -> Point {
        self.to_canvas * Point::new(self.turned(0, shares), self.turned(1, shares))
    }

    /// Greater for what is nearer to the viewer.
    pub fn nearness(&self, shares: Shares) -> f64 {
        self.turned(2, shares)
    }

    /// The direction in which the viewer lies, in shares.
    pub fn towards_eye(&self) -> Shares {
        let towards = self.rotation.row(2);
        [towards[0], towards[1], towards[2] / HEIGHT]
    }

    /// The unit normal of the top of a surface with this slope: right, up and towards the viewer.
    pub fn normal(&self, [along_a, along_b]: Pair) -> Vector3<f64> {
        self.rotation * Vector3::new(-HEIGHT * along_a, -HEIGHT * along_b, 1.0).normalize()
    }

    /// About how long the three axes are on the canvas, were they not foreshortened.
    pub fn lengths(&self) -> [f64; 3] {
        let [across, _, _, up, ..] = self.to_canvas.as_coeffs();
        [across, across, -up * HEIGHT]
    }
}
