//! What the surface hides, by casting rays at its triangles.

use kurbo::{Point, Rect, Vec2};

use super::camera::Camera;
use super::mesh::Mesh;
use crate::draw::annotations::Shares;

/// How far a point may lie from the mesh and still count as on it: in units upwards, which serves
/// where the ground is level, and in sides of the floor along the ray, where it is steep.
const CLEARANCE: f64 = 0.35;
const DEPTH_CLEARANCE: f64 = 0.006;
/// About this many triangles share a tile of the index.
const TRIANGLES_A_TILE: f64 = 1.5;

/// Which face of the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Top,
    Under,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Top, Self::Under];

    /// The face that a triangle with these corners on the canvas shows.
    pub fn shown([a, b, c]: [Point; 3]) -> Self {
        // y runs downwards, so anticlockwise is negative.
        if (b - a).cross(c - a) <= 0.0 {
            Self::Top
        } else {
            Self::Under
        }
    }

    /// 1 for the top, and −1 for the underside.
    pub fn sign(self) -> f64 {
        match self {
            Self::Top => 1.0,
            Self::Under => -1.0,
        }
    }
}

/// A triangle on the canvas, ready to give barycentric coordinates.
struct Facet {
    origin: Point,
    /// The gradients of the weights of the other two corners.
    gradients: [Vec2; 2],
    nearness: [f64; 3],
}

impl Facet {
    fn new([a, b, c]: [Point; 3], nearness: [f64; 3]) -> Self {
        let area = (b - a).cross(c - a);
        Self {
            origin: a,
            gradients: [(a - c).turn_90() / area, (b - a).turn_90() / area],
            nearness,
        }
    }

    /// One that is seen edge on has weights that are not numbers, and covers nothing.
    fn covers(&self, at: Point, nearness: f64) -> bool {
        let [second, third] = self.gradients.map(|slope| slope.dot(at - self.origin));
        let first = 1.0 - second - third;
        let [a, b, c] = self.nearness;
        first >= 0.0
            && second >= 0.0
            && third >= 0.0
            && first * a + second * b + third * c > nearness
    }
}

pub struct Sight {
    camera: Camera,
    facets: Vec<Facet>,
    tiles: Tiles,
    /// The facets that may touch tile `t` are `members[firsts[t]..firsts[t + 1]]`.
    firsts: Vec<usize>,
    members: Vec<u32>,
}

impl Sight {
    pub fn new(mesh: &Mesh<Shares>, camera: Camera) -> Self {
        let seen: Vec<(Point, f64)> = mesh
            .vertices
            .iter()
            .map(|&vertex| (camera.project(vertex), camera.nearness(vertex)))
            .collect();
        let mut facets = Vec::with_capacity(mesh.triangles.len());
        let mut bounds = Vec::with_capacity(mesh.triangles.len());
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| seen[index as usize].0);
            let nearness = triangle.map(|index| seen[index as usize].1);
            facets.push(Facet::new([a, b, c], nearness));
            bounds.push(Rect::from_points(a, b).union_pt(c));
        }
        let area = bounds.iter().copied().reduce(|all, one| all.union(one));
        let tiles = Tiles {
            area: area.unwrap_or_default().inset(1.0),
            side: (facets.len() as f64 / TRIANGLES_A_TILE).sqrt() as usize + 1,
        };

        // A counting sort: each tile's count becomes its end, and is counted down to its start.
        let mut firsts = vec![0; tiles.side * tiles.side + 1];
        for &rect in &bounds {
            tiles.each_under(rect, |tile| firsts[tile] += 1);
        }
        for tile in 1..firsts.len() {
            firsts[tile] += firsts[tile - 1];
        }
        let mut members = vec![0; firsts[firsts.len() - 1]];
        for (facet, &rect) in (0..).zip(&bounds) {
            tiles.each_under(rect, |tile| {
                firsts[tile] -= 1;
                members[firsts[tile]] = facet;
            });
        }
        Self {
            camera,
            facets,
            tiles,
            firsts,
            members,
        }
    }

    /// Whether the eye sees a point that is painted on one side of the surface.
    pub fn sees(&self, [a, b, height]: Shares, side: Side) -> bool {
        let lift = side.sign() * CLEARANCE / self.camera.lengths()[2];
        let lifted = [a, b, height + lift];
        let at = self.camera.project(lifted);
        let nearness = self.camera.nearness(lifted) + DEPTH_CLEARANCE;
        let [column, row] = self.tiles.holding(at);
        let tile = row * self.tiles.side + column;
        let members = &self.members[self.firsts[tile]..self.firsts[tile + 1]];
        !members
            .iter()
            .any(|&facet| self.facets[facet as usize].covers(at, nearness))
    }

    pub fn hides(&self, shares: Shares) -> bool {
        !Side::BOTH.into_iter().any(|side| self.sees(shares, side))
    }
}

/// A square array of tiles over the surface on the canvas.
struct Tiles {
    area: Rect,
    side: usize,
}

impl Tiles {
    /// The column and row of the tile nearest to a point.
    fn holding(&self, at: Point) -> [usize; 2] {
        let shares = [
            (at.x - self.area.x0) / self.area.width(),
            (at.y - self.area.y0) / self.area.height(),
        ];
        shares.map(|share| ((share * self.side as f64) as usize).min(self.side - 1))
    }

    fn each_under(&self, rect: Rect, mut visit: impl FnMut(usize)) {
        let [left, top] = self.holding(rect.origin());
        let [right, bottom] = self.holding(Point::new(rect.x1, rect.y1));
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                visit(row * self.side + column);
            }
        }
    }
}
