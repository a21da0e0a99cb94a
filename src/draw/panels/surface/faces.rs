//! A mesh on the canvas, parted into what shows its top and what shows its underside.

use kurbo::{BezPath, Point, Shape as _};

use super::camera::Camera;
use super::mesh::Mesh;
use super::sheet::{Crossing, Sheet};
use super::sight::Side;
use crate::draw::annotations::{Shares, between};
use crate::math::geometry::{polygon, thinned};

/// A fold that is narrower than this, in units, gets no outline.
const THINNEST_FOLD: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub shares: Shares,
    pub at: Point,
}

impl Vertex {
    pub fn new(shares: Shares, camera: &Camera) -> Self {
        let at = camera.project(shares);
        Self { shares, at }
    }
}

pub fn on_canvas(Crossing { ends, share }: Crossing<Vertex>) -> Point {
    ends[0].at.lerp(ends[1].at, share)
}

pub fn in_box(Crossing { ends, share }: Crossing<Vertex>) -> Shares {
    between(ends[0].shares, ends[1].shares, share)
}

/// The triangles that show the eye one of their sides, whether or not others are in the way.
pub struct Face {
    pub side: Side,
    pub sheet: Sheet<Vertex>,
}

impl Face {
    /// Adds outlines so that all wind one way on the canvas, and overlaps never cancel.
    pub fn add_outlines(&self, outlines: Vec<Vec<Point>>, region: &mut BezPath) {
        for mut outline in outlines {
            if self.side == Side::Under {
                outline.reverse();
            }
            let corners = thinned(&outline);
            if corners.len() > 2 {
                region.extend(polygon(&corners));
            }
        }
    }
}

/// A mesh as a camera sees it: its top and its underside.
pub struct Faces(pub [Face; 2]);

impl Faces {
    pub fn new(mesh: Mesh<Shares>, camera: &Camera) -> Self {
        let vertices = mesh.vertices.into_iter().map(|at| Vertex::new(at, camera));
        let mesh = Mesh {
            vertices: vertices.collect(),
            triangles: mesh.triangles,
        };
        Self(Side::BOTH.map(|side| {
            let part = mesh.part(|corners| Side::shown(corners.map(|corner| corner.at)) == side);
            let sheet = Sheet::new(part);
            Face { side, sheet }
        }))
    }

    /// Outlines on the canvas that together hold the surface.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<Point>> {
        let rims = self.0.iter().flat_map(|face| face.sheet.rims());
        rims.map(|rim| thinned(&rim.iter().map(|vertex| vertex.at).collect::<Vec<_>>()))
    }
}

/// Whether a rim only goes round a few facets that tip over, on a wall that is seen edge on.
pub fn is_sliver(rim: &[Vertex]) -> bool {
    let mut floor_shares = rim.iter().flat_map(|vertex| &vertex.shares[..2]);
    let is_inland = floor_shares.all(|&share| share > 0.0 && share < 1.0);
    let outline = polygon(&rim.iter().map(|vertex| vertex.at).collect::<Vec<_>>());
    is_inland && outline.area().abs() < THINNEST_FOLD * outline.perimeter(1.0) / 2.0
}
