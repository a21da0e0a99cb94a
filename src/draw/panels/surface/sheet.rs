//! Traces the level lines of a value that is given at a mesh's vertices.
//!
//! An *edge* is one side of one triangle, numbered 3 × triangle + side, with that triangle on its
//! left.

use super::mesh::Mesh;

/// A place along the edge between two vertices.
#[derive(Clone, Copy, Debug)]
pub struct Crossing<V> {
    pub ends: [V; 2],
    pub share: f64,
}

/// A mesh that knows which triangles are neighbours.
pub struct Sheet<V> {
    pub mesh: Mesh<V>,
    /// For each edge, the one that runs back along it in the next triangle.
    twins: Vec<Option<u32>>,
    /// The edges that have no twin.
    rim: Vec<usize>,
}

fn next(edge: usize) -> usize {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

impl<V: Copy> Sheet<V> {
    pub fn new(mesh: Mesh<V>) -> Self {
        let starts = mesh.triangles.as_flattened();
        let mut twins = vec![None; starts.len()];
        // The edges that leave each vertex, as linked lists.
        let mut latest: Vec<Option<u32>> = vec![None; mesh.vertices.len()];
        let mut earlier: Vec<Option<u32>> = Vec::with_capacity(starts.len());
        for (edge, &start) in starts.iter().enumerate() {
            let leaving_end = latest[starts[next(edge)] as usize];
            let twin = std::iter::successors(leaving_end, |&other| earlier[other as usize])
                .find(|&other| starts[next(other as usize)] == start);
            if let Some(twin) = twin {
                twins[edge] = Some(twin);
                twins[twin as usize] = Some(edge as u32);
            }
            earlier.push(latest[start as usize].replace(edge as u32));
        }
        let rim = (0..starts.len()).filter(|&edge| twins[edge].is_none());
        Self {
            rim: rim.collect(),
            twins,
            mesh,
        }
    }

    fn start(&self, edge: usize) -> usize {
        self.mesh.triangles.as_flattened()[edge] as usize
    }

    fn twin(&self, edge: usize) -> Option<usize> {
        self.twins[edge].map(|twin| twin as usize)
    }

    /// The edge of the rim that starts where this one ends.
    fn next_on_rim(&self, edge: usize) -> usize {
        let mut onward = next(edge);
        while let Some(twin) = self.twin(onward) {
            onward = next(twin);
        }
        onward
    }

    /// The sheet's outlines, each ending where it starts.
    pub fn rims(&self) -> Vec<Vec<V>> {
        let mut is_done = vec![false; self.twins.len()];
        let mut rims = Vec::new();
        for &first in &self.rim {
            let mut rim = Vec::new();
            let mut edge = first;
            while !std::mem::replace(&mut is_done[edge], true) {
                rim.push(self.mesh.vertices[self.start(edge)]);
                edge = self.next_on_rim(edge);
            }
            if let Some(&start) = rim.first() {
                rim.push(start);
                rims.push(rim);
            }
        }
        rims
    }

    /// Prepares to trace the rising `levels` of `value`.
    pub fn levels<'a>(
        &'a self,
        value: impl Fn(&V) -> f64,
        levels: &'a [f64],
    ) -> LevelTracer<'a, V> {
        let values: Vec<f64> = self.mesh.vertices.iter().map(value).collect();
        let ranks: Vec<usize> = values
            .iter()
            .map(|value| levels.partition_point(|level| level <= value))
            .collect();
        let mut falling = vec![Vec::new(); levels.len()];
        for (number, triangle) in self.mesh.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|corner| ranks[corner as usize]);
            if a == b && b == c {
                continue;
            }
            for (side, crossed) in [b..a, c..b, a..c].into_iter().enumerate() {
                for level in crossed {
                    falling[level].push(3 * number + side);
                }
            }
        }
        LevelTracer {
            sheet: self,
            levels,
            values,
            ranks,
            falling,
            visits: vec![[0; 3]; self.twins.len()],
            visit: 0,
        }
    }
}

/// What a piece of a band's outline runs along.
#[derive(Clone, Copy, PartialEq)]
enum Border {
    Lower,
    Upper,
    Rim,
}

/// The level lines of one value over a sheet.
pub struct LevelTracer<'a, V> {
    sheet: &'a Sheet<V>,
    /// Rising.
    levels: &'a [f64],
    values: Vec<f64>,
    /// For each vertex, the number of levels at or below its value.
    ranks: Vec<usize>,
    /// For each level, the edges that fall through it.
    falling: Vec<Vec<usize>>,
    /// For each edge and `Border`, the last trace that passed it.
    visits: Vec<[u32; 3]>,
    visit: u32,
}

impl<V: Copy> LevelTracer<'_, V> {
    fn rank(&self, edge: usize) -> usize {
        self.ranks[self.sheet.start(edge)]
    }

    fn crossing(&self, edge: usize, level: usize) -> Crossing<V> {
        let [from, to] = [edge, next(edge)].map(|edge| self.sheet.start(edge));
        Crossing {
            ends: [from, to].map(|end| self.sheet.mesh.vertices[end]),
            share: (self.levels[level] - self.values[from]) / (self.values[to] - self.values[from]),
        }
    }

    /// The other edge by which a level passes through the triangle of `edge`.
    fn across(&self, edge: usize, level: usize) -> usize {
        let [onward, last] = [next(edge), next(next(edge))];
        if (self.rank(onward) > level) == (self.rank(last) > level) {
            last
        } else {
            onward
        }
    }

    /// Whether this trace comes here for the first time.
    fn visit(&mut self, edge: usize, border: Border) -> bool {
        std::mem::replace(&mut self.visits[edge][border as usize], self.visit) != self.visit
    }

    /// The lines of one level, through the points that `place` makes of its crossings.
    pub fn lines<P>(&mut self, level: usize, place: impl Fn(Crossing<V>) -> P) -> Vec<Vec<P>> {
        self.visit += 1;
        // Lines that come in over the rim are followed first, so that the rest are closed.
        let mut seeds = self.falling[level].clone();
        seeds.sort_by_key(|&edge| self.sheet.twin(edge).is_some());
        let mut lines = Vec::new();
        for mut edge in seeds {
            if !self.visit(edge, Border::Lower) {
                continue;
            }
            let mut line = vec![place(self.crossing(edge, level))];
            loop {
                let exit = self.across(edge, level);
                line.push(place(self.crossing(exit, level)));
                match self.sheet.twin(exit) {
                    Some(twin) if self.visit(twin, Border::Lower) => edge = twin,
                    Some(_) | None => break,
                }
            }
            lines.push(line);
        }
        lines
    }

    /// The outlines of what has a rank from `lowest` to `highest`, each with that on its left.
    pub fn band<P: Copy>(
        &mut self,
        [lowest, highest]: [usize; 2],
        place: impl Fn(Crossing<V>) -> P,
    ) -> Vec<Vec<P>> {
        self.visit += 1;
        let border_before = |rank: usize| match rank {
            _ if rank < lowest => Border::Lower,
            _ if rank > highest => Border::Upper,
            _ => Border::Rim,
        };
        let mut outlines = Vec::new();
        let mut outline = Vec::new();
        for (mut edge, mut border) in self.band_seeds(lowest, highest) {
            outline.clear();
            while self.visit(edge, border) {
                let level = match border {
                    Border::Lower => lowest - 1,
                    Border::Upper => highest,
                    Border::Rim => {
                        // The edge ends within the band, so the outline turns its corner.
                        let ends = [self.sheet.mesh.vertices[self.sheet.start(next(edge))]; 2];
                        outline.push(place(Crossing { ends, share: 0.0 }));
                        edge = self.sheet.next_on_rim(edge);
                        border = border_before(self.rank(next(edge)));
                        continue;
                    }
                };
                outline.push(place(self.crossing(edge, level)));
                let exit = self.across(edge, level);
                if let Some(twin) = self.sheet.twin(exit) {
                    edge = twin;
                } else {
                    outline.push(place(self.crossing(exit, level)));
                    edge = exit;
                    border = border_before(self.rank(next(edge)));
                }
            }
            if outline.len() > 2 {
                outlines.push(outline.clone());
            }
        }
        outlines
    }

    /// Every edge that leaves a band, and every edge of the rim that ends in it.
    fn band_seeds(&self, lowest: usize, highest: usize) -> Vec<(usize, Border)> {
        let sheet = self.sheet;
        let mut seeds = Vec::new();
        if let Some(level) = lowest.checked_sub(1) {
            seeds.extend(self.falling[level].iter().map(|&e| (e, Border::Lower)));
        }
        if let Some(falling) = self.falling.get(highest) {
            let rising = falling.iter().map(|&edge| self.across(edge, highest));
            seeds.extend(rising.map(|edge| (edge, Border::Upper)));
        }
        let within = sheet
            .rim
            .iter()
            .filter(|&&edge| (lowest..=highest).contains(&self.rank(next(edge))));
        seeds.extend(within.map(|&edge| (edge, Border::Rim)));
        seeds
    }
}
