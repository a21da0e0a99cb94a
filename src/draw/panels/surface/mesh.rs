//! Triangles that share their corners.

use rustc_hash::FxHashMap;

use crate::math::bisection::bisect;

/// Indices of vertices, anticlockwise on the floor as seen from above.
pub type Triangle = [u32; 3];

#[derive(Clone, Debug)]
pub struct Mesh<V> {
    pub vertices: Vec<V>,
    pub triangles: Vec<Triangle>,
}

impl<V: Copy> Mesh<V> {
    pub fn corners(&self, triangle: Triangle) -> [V; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// The triangles whose corners are `wanted`, with no vertex but theirs.
    pub fn part(&self, wanted: impl Fn([V; 3]) -> bool) -> Self {
        let mut renumbered = vec![None; self.vertices.len()];
        let mut vertices = Vec::with_capacity(self.vertices.len());
        let mut triangles = Vec::with_capacity(self.triangles.len());
        for &triangle in &self.triangles {
            if wanted(self.corners(triangle)) {
                triangles.push(triangle.map(|index| {
                    *renumbered[index as usize].get_or_insert_with(|| {
                        vertices.push(self.vertices[index as usize]);
                        vertices.len() as u32 - 1
                    })
                }));
            }
        }
        Self {
            vertices,
            triangles,
        }
    }

    /// What is `kept`. An edge that leaves it ends at its last kept point.
    pub fn cut(
        &self,
        kept: impl Fn(V) -> bool,
        middle: impl Fn(V, V) -> V,
        halvings: usize,
    ) -> Self {
        let is_kept: Vec<bool> = self.vertices.iter().map(|&vertex| kept(vertex)).collect();
        let mut vertices = self.vertices.clone();
        let mut triangles = Vec::with_capacity(self.triangles.len());
        let mut ends = FxHashMap::default();
        let mut outline = Vec::new();
        for &[a, b, c] in &self.triangles {
            outline.clear();
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if is_kept[from as usize] {
                    outline.push(from);
                }
                let edge = match (is_kept[from as usize], is_kept[to as usize]) {
                    (true, false) => [from, to],
                    (false, true) => [to, from],
                    (true, true) | (false, false) => continue,
                };
                outline.push(*ends.entry(edge).or_insert_with(|| {
                    let ends = edge.map(|end| self.vertices[end as usize]);
                    vertices.push(bisect(ends, &kept, &middle, halvings));
                    vertices.len() as u32 - 1
                }));
            }
            for last in 2..outline.len() {
                triangles.push([outline[0], outline[last - 1], outline[last]]);
            }
        }
        Self {
            vertices,
            triangles,
        }
    }
}
