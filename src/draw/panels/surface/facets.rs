//! Triangulates a height map, finely only where it bends.
//!
//! Right triangles are halved across their hypotenuse, in pairs so that no crack opens. Such a pair
//! is a *diamond*, named by its centre on a fine lattice. The diamond that strays furthest from the
//! cost is split first, until none strays visibly or the vertices run out.

use std::collections::BinaryHeap;

use nalgebra::{Vector2, Vector3};
use rustc_hash::FxHashMap;

use super::height_map::{HeightMap, Tones, Zone};
use super::mesh::{Mesh, Triangle};
use crate::draw::annotations::Shares;

/// Cells a side before any is split, and the lattice's steps to a cell.
const CELLS: i32 = 20;
const CELL: i32 = 64;
const SIDE: i32 = CELLS * CELL;
const MOST_VERTICES: usize = 22_000;
/// How far, in units, a facet may lie from the cost.
const TOLERANCE: f64 = 0.2;
/// How far a facet's tone may lie from the cost's, where it is long enough for that to show.
const TONE_TOLERANCE: f64 = 0.0015;
/// An edge this short, in units, shows no error of tone, and no corner in the outline of a gap.
const SHORT_EDGE: f64 = 3.0;
/// Bisections that find where an edge leaves the J axis or the cost's domain.
const HALVINGS: usize = 14;

type Site = Vector2<i32>;

/// The part of the height map that the J axis shows. `lengths` are those of the axes on the canvas.
/// The mesh is finest at `dips`, however narrow they are.
pub fn triangulate(
    height_map: &HeightMap,
    tones: Tones,
    lengths: [f64; 3],
    dips: &[Shares],
) -> Mesh<Shares> {
    let mut lattice = Refinement {
        height_map,
        tones,
        lengths: lengths.into(),
        vertices: Vec::new(),
        indices: FxHashMap::default(),
        measured: FxHashMap::default(),
        strays: BinaryHeap::new(),
    };
    let nodes = |step: i32| {
        let along = move || (0..=SIDE).step_by(step as usize);
        along().flat_map(move |y| along().map(move |x| Site::new(x, y)))
    };
    for corner in nodes(CELL) {
        lattice.add_vertex(corner);
    }
    // The sides of a cell are measured too, since a saddle is straight along its diagonals.
    for centre in nodes(CELL / 2) {
        lattice.measure(centre);
    }
    for &dip in dips {
        lattice.pin(dip);
    }
    while lattice.vertices.len() < MOST_VERTICES
        && let Some((_, centre)) = lattice.strays.pop()
    {
        lattice.split(centre.into());
    }

    let mut triangles = Vec::with_capacity(2 * lattice.vertices.len());
    for corner in nodes(CELL).filter(|corner| corner.max() < SIDE) {
        let centre = corner.add_scalar(CELL / 2);
        let [from, to] = hypotenuse(centre);
        let [left, right] = apexes(centre);
        lattice.collect([from, to, left], &mut triangles);
        lattice.collect([to, from, right], &mut triangles);
    }
    let vertices = lattice
        .vertices
        .iter()
        .map(|vertex| vertex.shares)
        .collect();
    let whole = Mesh {
        vertices,
        triangles,
    };
    whole.cut(
        |[_, _, height]| Zone::for_height(height) == Zone::Shown,
        |from, to| {
            let [a, b] = [0, 1].map(|axis| from[axis].midpoint(to[axis]));
            [a, b, height_map.height([a, b])]
        },
        HALVINGS,
    )
}

/// From a diamond's centre to one end of its hypotenuse.
fn half_hypotenuse(centre: Site) -> Site {
    let size = 1 << (centre.x | centre.y).trailing_zeros();
    match (centre.x & size != 0, centre.y & size != 0) {
        (true, false) => Site::new(size, 0),
        (false, _) => Site::new(0, size),
        // The diagonal of a square points at the middle of the next larger square.
        (true, true) if (centre.x ^ centre.y) & (2 * size) == 0 => Site::new(size, size),
        (true, true) => Site::new(size, -size),
    }
}

fn hypotenuse(centre: Site) -> [Site; 2] {
    let half = half_hypotenuse(centre);
    [centre - half, centre + half]
}

/// The right angles of a diamond: to the left of its hypotenuse, then to the right.
fn apexes(centre: Site) -> [Site; 2] {
    let half = half_hypotenuse(centre);
    let left = Site::new(-half.y, half.x);
    [centre + left, centre - left]
}

/// The middle of an edge, if that is a node.
fn middle(from: Site, to: Site) -> Option<Site> {
    let sum = from + to;
    ((sum.x | sum.y) & 1 == 0).then(|| sum / 2)
}

fn is_on_lattice(node: Site) -> bool {
    node.min() >= 0 && node.max() <= SIDE
}

fn key(node: Site) -> u32 {
    (node.y * (SIDE + 1) + node.x) as u32
}

#[derive(Clone, Copy)]
struct Measured {
    shares: Shares,
    tone: f64,
}

struct Refinement<'a> {
    height_map: &'a HeightMap<'a>,
    tones: Tones,
    lengths: Vector3<f64>,
    vertices: Vec<Measured>,
    /// The vertex at each node that has one.
    indices: FxHashMap<u32, u32>,
    /// The centre of each diamond that has been measured.
    measured: FxHashMap<u32, Measured>,
    /// Diamonds by the bits of their error, which sort as positive numbers do.
    strays: BinaryHeap<(u64, [i32; 2])>,
}

impl Refinement<'_> {
    fn sample(&self, node: Site) -> Measured {
        let [a, b] = [node.x, node.y].map(|step| f64::from(step) / f64::from(SIDE));
        let height = self.height_map.height([a, b]);
        Measured {
            shares: [a, b, height],
            tone: self.tones.at(height),
        }
    }

    fn add_vertex(&mut self, node: Site) {
        self.indices.insert(key(node), self.vertices.len() as u32);
        let known = self.measured.get(&key(node)).copied();
        self.vertices
            .push(known.unwrap_or_else(|| self.sample(node)));
    }

    fn index(&self, node: Site) -> Option<u32> {
        self.indices.get(&key(node)).copied()
    }

    /// Queues a diamond, whose hypotenuse ends in vertices, if it strays.
    fn measure(&mut self, centre: Site) {
        let is_corner = (centre.x | centre.y) % CELL == 0;
        if is_corner || !is_on_lattice(centre) || self.measured.contains_key(&key(centre)) {
            return;
        }
        let ends = hypotenuse(centre).map(|end| self.vertices[self.indices[&key(end)] as usize]);
        let middle = self.sample(centre);
        self.measured.insert(key(centre), middle);
        let error = self.error(ends, middle);
        if error > 1.0 {
            self.strays.push((error.to_bits(), centre.into()));
        }
    }

    /// How far the middle of an edge lies from the cost, in tolerances.
    fn error(&self, [from, to]: [Measured; 2], middle: Measured) -> f64 {
        let samples = [from, middle, to];
        let zones = samples.map(|sample| Zone::for_height(sample.shares[2]));
        let is_one_zone = zones == [zones[0]; 3];
        if is_one_zone && zones[0] != Zone::Shown {
            return 0.0;
        }
        let [start, halfway, end] =
            samples.map(|sample| Vector3::from(sample.shares).component_mul(&self.lengths));
        let chord = end - start;
        let length = chord.xy().norm() / SHORT_EDGE;
        let distance = (halfway - start).cross(&chord).norm() / chord.norm() / TOLERANCE;
        if is_one_zone {
            let tone = (middle.tone - from.tone.midpoint(to.tone)).abs() / TONE_TOLERANCE;
            distance.max(tone.min(length))
        } else {
            length.max(distance)
        }
    }

    /// Splits a diamond, after the larger ones that its triangles come from.
    fn split(&mut self, centre: Site) {
        if !is_on_lattice(centre) || self.index(centre).is_some() {
            return;
        }
        for apex in apexes(centre) {
            self.split(apex);
        }
        self.add_vertex(centre);
        for apex in apexes(centre).into_iter().filter(|&at| is_on_lattice(at)) {
            for end in hypotenuse(centre) {
                if let Some(smaller) = middle(apex, end) {
                    self.measure(smaller);
                }
            }
        }
    }

    /// Puts a vertex as near to a dip as is needed to reach its depth.
    fn pin(&mut self, [a, b, height]: Shares) {
        for size in (0..=CELL.ilog2()).rev().map(|power| 1 << power) {
            let [x, y] = [a, b].map(|share| (share * f64::from(SIDE / size)).round() as i32 * size);
            let node = Site::new(x, y);
            self.split(node);
            if (self.sample(node).shares[2] - height) * self.lengths.z < TOLERANCE {
                break;
            }
        }
    }

    /// Adds the undivided triangles within one whose hypotenuse comes first.
    fn collect(&self, [from, to, apex]: [Site; 3], triangles: &mut Vec<Triangle>) {
        match middle(from, to).filter(|&centre| self.index(centre).is_some()) {
            Some(centre) => {
                self.collect([apex, from, centre], triangles);
                self.collect([to, apex, centre], triangles);
            }
            None => triangles.push([from, to, apex].map(|node| self.indices[&key(node)])),
        }
    }
}
