//! What the surface hides, by casting rays at its triangles.

use kurbo::{Point, Rect, Vec2};

use super::camera::Camera;
use super::mesh::Mesh;
use crate::draw::annotations::Shares;

/// How far a point may lie from the mesh and still count as on it: in units upwards, which serves
/// where the ground is level, and in sides of the floor along the ray, where it is steep.
const CLEARANCE: f64 = 0.35;
const DEPTH_CLEARANCE: f64 = 0.006;
/// Along a side of the index of facets.
const MOST_TILES: usize = 256;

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
    bounds: Rect,
    origin: Point,
    /// The gradients of the weights of the other two corners.
    gradients: [Vec2; 2],
    nearness: [f64; 3],
}

impl Facet {
    fn new([a, b, c]: [Point; 3], nearness: [f64; 3]) -> Self {
        let area = (b - a).cross(c - a);
        Self {
            bounds: Rect::from_points(a, b).union_pt(c),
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
        // Four comparisons and one branch are quicker than four branches that cannot be foreseen.
        (first >= 0.0)
            & (second >= 0.0)
            & (third >= 0.0)
            & (first * a + second * b + third * c > nearness)
    }
}

pub struct Sight {
    camera: Camera,
    /// The facets that show their top, and those that show their underside.
    tops: Tiling,
    undersides: Tiling,
    /// Whether a ray can pass from one side of the surface to the other without meeting it.
    has_gaps: bool,
}

impl Sight {
    pub fn new(mesh: &Mesh<Shares>, camera: Camera, has_gaps: bool) -> Self {
        let seen: Vec<(Point, f64)> = mesh
            .vertices
            .iter()
            .map(|&vertex| (camera.project(vertex), camera.nearness(vertex)))
            .collect();
        let mut tops = Vec::with_capacity(mesh.triangles.len());
        let mut undersides = Vec::new();
        for triangle in &mesh.triangles {
            let corners = triangle.map(|index| seen[index as usize].0);
            let facet = Facet::new(corners, triangle.map(|index| seen[index as usize].1));
            match Side::shown(corners) {
                Side::Top => tops.push(facet),
                Side::Under => undersides.push(facet),
            }
        }
        Self {
            camera,
            tops: Tiling::new(tops),
            undersides: Tiling::new(undersides),
            has_gaps,
        }
    }

    /// Whether the eye sees a point that is painted on one side of the surface.
    pub fn sees(&self, shares: Shares, side: Side) -> bool {
        // A ray that leaves one side can only next meet that same side, which then faces away from the eye.
        match side {
            _ if self.has_gaps => self.is_clear(shares, side, &[&self.tops, &self.undersides]),
            Side::Top => self.is_clear(shares, side, &[&self.undersides]),
            Side::Under => self.is_clear(shares, side, &[&self.tops]),
        }
    }

    /// Whether the surface is in front of a point, which need not lie on it.
    pub fn hides(&self, shares: Shares) -> bool {
        let all = [&self.tops, &self.undersides];
        !Side::BOTH
            .into_iter()
            .any(|side| self.is_clear(shares, side, &all))
    }

    /// Whether none of `tilings` is in front of a point, once that is moved a little to one side.
    fn is_clear(&self, [a, b, height]: Shares, side: Side, tilings: &[&Tiling]) -> bool {
        let lifted = [
            a,
            b,
            height + side.sign() * CLEARANCE / self.camera.lengths()[2],
        ];
        let at = self.camera.project(lifted);
        let nearness = self.camera.nearness(lifted) + DEPTH_CLEARANCE;
        !tilings.iter().any(|tiling| tiling.covers(at, nearness))
    }
}

/// Facets, sorted into tiles of the canvas that are about as large as they are.
#[derive(Default)]
struct Tiling {
    facets: Vec<Facet>,
    area: Rect,
    columns: usize,
    rows: usize,
    /// The facets that may touch tile `t` are `members[firsts[t]..firsts[t + 1]]`.
    firsts: Vec<u32>,
    members: Vec<u32>,
}

impl Tiling {
    fn new(facets: Vec<Facet>) -> Self {
        let bounds = facets.iter().map(|facet| facet.bounds);
        let Some(area) = bounds.clone().reduce(|all, one| all.union(one)) else {
            return Self::default();
        };
        let area = area.inset(1.0);
        let usual = bounds.map(|one| one.size().to_vec2()).sum::<Vec2>() / facets.len() as f64;
        let mut tiling = Self {
            area,
            columns: ((area.width() / usual.x) as usize).clamp(1, MOST_TILES),
            rows: ((area.height() / usual.y) as usize).clamp(1, MOST_TILES),
            ..Self::default()
        };

        // A counting sort: each tile's count becomes its end, and is counted down to its start.
        let mut firsts = vec![0; tiling.columns * tiling.rows + 1];
        for facet in &facets {
            tiling.each_under(facet.bounds, |tile| firsts[tile] += 1);
        }
        for tile in 1..firsts.len() {
            firsts[tile] += firsts[tile - 1];
        }
        let mut members = vec![0; firsts[firsts.len() - 1] as usize];
        for (index, facet) in (0..).zip(&facets) {
            tiling.each_under(facet.bounds, |tile| {
                firsts[tile] -= 1;
                members[firsts[tile] as usize] = index;
            });
        }
        tiling.facets = facets;
        tiling.firsts = firsts;
        tiling.members = members;
        tiling
    }

    /// The column and row of the tile that holds a point of the area.
    fn tile(&self, at: Point) -> [usize; 2] {
        let across = (at.x - self.area.x0) / self.area.width();
        let down = (at.y - self.area.y0) / self.area.height();
        [(across, self.columns), (down, self.rows)]
            .map(|(share, count)| ((share * count as f64) as usize).min(count - 1))
    }

    fn each_under(&self, rect: Rect, mut visit: impl FnMut(usize)) {
        let [left, top] = self.tile(rect.origin());
        let [right, bottom] = self.tile(Point::new(rect.x1, rect.y1));
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                visit(row * self.columns + column);
            }
        }
    }

    fn covers(&self, at: Point, nearness: f64) -> bool {
        if !self.area.contains(at) {
            return false;
        }
        let [column, row] = self.tile(at);
        let tile = row * self.columns + column;
        let members = &self.members[self.firsts[tile] as usize..self.firsts[tile + 1] as usize];
        members
            .iter()
            .any(|&facet| self.facets[facet as usize].covers(at, nearness))
    }
}
