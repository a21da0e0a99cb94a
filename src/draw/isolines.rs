//! A terrain's contours, as outlines in the unit square of its view.

use kurbo::{BezPath, Point, Rect};

use super::levels;
use super::palette::Palette;
use crate::analysis::{Study, Terrain};
use crate::parallel;
use crate::request::Look;
use crate::scene::geometry::{clip_line, clip_polygon, polygon, thinned};
use crate::scene::{Color, Layer};
use crate::sweep::{Bowl, Pair, march, undefined_region};

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// Up to this many rows, rays cost too little to be worth saving.
const CHEAP_ROWS: usize = 500;
/// A ring that reaches this many views away could not be clipped accurately.
const FURTHEST: f64 = 1e9;
/// Marching squares does justice to a ring that is this many cells across.
const RESOLVED_CELLS: usize = 6;

pub struct Isolines {
    pub heights: Vec<f64>,
    /// For each height, the closed outlines of what lies below it.
    outlines: Vec<Vec<Vec<Point>>>,
    undefined: Vec<Vec<Point>>,
}

impl Isolines {
    pub fn of(study: &Study, terrain: &Terrain, look: &Look) -> Self {
        let in_view = |centre: &&Vec<f64>| {
            terrain
                .view()
                .iter()
                .zip(*centre)
                .all(|(range, &value)| range.contains(value))
        };
        let floor = terrain
            .centre
            .as_ref()
            .filter(in_view)
            .map(|centre| terrain.slice.value(centre));
        let found = study
            .minima
            .lowest
            .as_ref()
            .filter(|minimum| minimum.in_view)
            .map(|minimum| minimum.cost);
        let mut heights = levels::heights(terrain, look.levels.as_ref(), floor.or(found));
        heights.retain(|&height| look.cost_range.is_none_or(|range| range.contains(height)));
        Self::at(terrain, heights)
    }

    pub fn at(terrain: &Terrain, heights: Vec<f64>) -> Self {
        let (view, rows) = (terrain.plane(), terrain.slice.work());
        let bowl = terrain
            .centre
            .as_ref()
            .map(|centre| Bowl::new(&terrain.slice, centre));
        let by_rays = |&height: &f64| {
            let bowl = bowl.as_ref().filter(|bowl| {
                height > bowl.floor() && (rows <= CHEAP_ROWS || !is_resolved(terrain, height))
            })?;
            let is_in_reach =
                |point: &Pair| (0..2).all(|j| view[j].fraction(point[j]).abs() < FURTHEST);
            bowl.ring(height - bowl.floor(), Some(view))
                .filter(|ring| ring.iter().all(is_in_reach))
        };
        let rings = parallel::map(heights.len() * 500 * (rows + 20), &heights, by_rays);
        let left: Vec<f64> = heights
            .iter()
            .zip(&rings)
            .filter(|(_, ring)| ring.is_none())
            .map(|(&height, _)| height)
            .collect();
        let mut marched = if left.is_empty() {
            Vec::new()
        } else {
            march(&terrain.grid, &left)
        }
        .into_iter();
        let in_square = |rings: Vec<Vec<Pair>>| -> Vec<Vec<Point>> {
            let point = |&[a, b]: &Pair| Point::new(view[0].fraction(a), view[1].fraction(b));
            rings
                .iter()
                .map(|ring| ring.iter().map(point).collect())
                .collect()
        };
        let outlines = rings.into_iter().map(|ring| {
            ring.map(|ring| vec![ring])
                .or_else(|| marched.next())
                .unwrap_or_default()
        });
        let undefined = if terrain.slice.cost.is_continuous() {
            Vec::new()
        } else {
            undefined_region(&terrain.grid)
        };
        Self {
            heights,
            outlines: outlines.map(in_square).collect(),
            undefined: in_square(undefined),
        }
    }

    /// The colour of the band below the `level`th contour; one more gives the band above the last.
    pub fn band(&self, level: usize, palette: Palette) -> Color {
        palette.band(level as f64 / self.heights.len().max(1) as f64)
    }

    /// Paints each band over the one outside it, so that no seam can show between them.
    pub fn fill(
        &self,
        layer: &mut Layer,
        color: impl Fn(usize) -> Color,
        place: impl Fn(Point) -> Point,
    ) {
        let square =
            [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|corner| place(corner.into()));
        layer.path(polygon(&square), Some(color(self.heights.len())), None);
        for (level, outlines) in self.outlines.iter().enumerate().rev() {
            layer.path(region(outlines, &place), Some(color(level)), None);
        }
    }

    /// Where J is undefined.
    pub fn gap(&self, place: impl Fn(Point) -> Point) -> BezPath {
        region(&self.undefined, place)
    }

    /// The visible pieces of one contour.
    pub fn lines(&self, level: usize, place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
        let pieces = self.outlines[level]
            .iter()
            .flat_map(|ring| clip_line(ring, UNIT));
        pieces
            .map(|piece| thinned(&piece.into_iter().map(&place).collect::<Vec<_>>()))
            .collect()
    }
}

fn region(outlines: &[Vec<Point>], place: impl Fn(Point) -> Point) -> BezPath {
    let placed = outlines.iter().map(|ring| {
        clip_polygon(ring, UNIT)
            .into_iter()
            .map(&place)
            .collect::<Vec<_>>()
    });
    placed
        .flat_map(|corners| polygon(&thinned(&corners)))
        .collect()
}

/// Whether the region below `height` is several cells thick both ways.
fn is_resolved(terrain: &Terrain, height: f64) -> bool {
    let costs = terrain.grid.costs();
    let is_thick = |line: ndarray::ArrayView1<f64>| {
        line.iter().filter(|&&cost| cost < height).count() >= RESOLVED_CELLS
    };
    costs.rows().into_iter().any(is_thick) && costs.columns().into_iter().any(is_thick)
}
