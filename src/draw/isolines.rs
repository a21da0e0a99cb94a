//! A terrain's contours, as outlines in the unit square of its view.

use kurbo::{BezPath, Point, Rect};
use ndarray::ArrayView1;

use crate::analysis::Terrain;
use crate::analysis::sweep::Bowl;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::Palette;
use crate::math::geometry::{clip_line, clip_polygon, polygon, thinned};
use crate::math::grid::Pair;
use crate::math::marching_squares::{march, undefined_region};
use crate::math::parallel;
use crate::request::Interval;

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// Up to this many rows, rays cost too little to be worth saving.
const CHEAP_ROWS: usize = 500;
/// About how often J is evaluated for one ring, and the fixed price of doing so, in rows.
const EVALUATIONS: usize = 500;
const OVERHEAD: usize = 20;
/// A ring that reaches this many views away could not be clipped accurately.
const FURTHEST: f64 = 1e9;
/// Marching squares does justice to a ring that is this many cells across.
const RESOLVED_CELLS: usize = 6;

#[derive(Debug)]
pub struct Isolines {
    pub heights: Vec<f64>,
    /// For each height, the closed outlines of what lies below it.
    outlines: Vec<Vec<Vec<Point>>>,
    undefined: Vec<Vec<Point>>,
}

impl Isolines {
    pub fn at(terrain: &Terrain, heights: Vec<f64>) -> Self {
        let view = terrain.plane();
        let centre = terrain.centre.as_ref();
        let bowl = centre.map(|centre| Bowl::new(&terrain.slice, centre));
        let work = heights.len() * EVALUATIONS * (terrain.slice.work() + OVERHEAD);
        let rings = parallel::map(work, &heights, |&height| {
            by_rays(terrain, bowl.as_ref()?, height)
        });
        let mut left = Vec::new();
        for (&height, ring) in heights.iter().zip(&rings) {
            if ring.is_none() {
                left.push(height);
            }
        }
        let mut marched = march(&terrain.grid, &left).into_iter();
        let mut outlines = Vec::new();
        for ring in rings {
            let rings = match ring {
                Some(ring) => vec![ring],
                None => marched.next().unwrap_or_default(),
            };
            outlines.push(in_square(&rings, view));
        }
        let undefined = if terrain.slice.cost.is_continuous() {
            Vec::new()
        } else {
            undefined_region(&terrain.grid, &|point| terrain.slice.value(&point))
        };
        Self {
            heights,
            outlines,
            undefined: in_square(&undefined, view),
        }
    }

    /// The colour of the band below the `level`th contour; one more gives the band above the last.
    pub fn band(&self, level: usize, palette: Palette) -> Color {
        palette.band(level as f64 / self.heights.len().max(1) as f64)
    }

    /// The colour of text on the `level`th contour.
    pub fn ink(&self, level: usize, palette: Palette) -> Color {
        palette.legible_on(self.band(level, palette), self.band(level + 1, palette))
    }

    /// Paints each band over the one outside it, so that no seam can show between them.
    pub fn fill(
        &self,
        layer: &mut Layer,
        color: impl Fn(usize) -> Color,
        place: impl Fn(Point) -> Point,
    ) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        let square = corners.map(|corner| place(corner.into()));
        layer.path(polygon(&square), Some(color(self.heights.len())), None);
        for level in (0..self.heights.len()).rev() {
            let outlines = self.outlines(level, &place);
            layer.path(region(&outlines), Some(color(level)), None);
        }
    }

    /// The polygons, within the view, around what lies below one contour.
    pub fn outlines(&self, level: usize, place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
        clipped(&self.outlines[level], place)
    }

    /// Where J is undefined.
    pub fn gap(&self, place: impl Fn(Point) -> Point) -> BezPath {
        region(&clipped(&self.undefined, place))
    }

    /// The visible pieces of one contour.
    pub fn lines(&self, level: usize, place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
        let rings = self.outlines[level].iter();
        let pieces = rings.flat_map(|ring| clip_line(ring, UNIT));
        pieces.map(|piece| placed(piece, &place)).collect()
    }
}

/// A bowl's ring, unless the grid gives it as well for less.
fn by_rays(terrain: &Terrain, bowl: &Bowl, height: f64) -> Option<Vec<Pair>> {
    let is_dear = terrain.slice.work() > CHEAP_ROWS;
    if height <= bowl.floor() || (is_dear && is_resolved(terrain, height)) {
        return None;
    }
    let view = terrain.plane();
    let ring = bowl.ring(height - bowl.floor(), Some(view))?;
    let mut shares = ring.iter().map(|&point| share_of(view, point));
    let is_in_reach = shares.all(|share| share.x.abs() < FURTHEST && share.y.abs() < FURTHEST);
    is_in_reach.then_some(ring)
}

/// Whether the region below `height` is several cells thick both ways.
fn is_resolved(terrain: &Terrain, height: f64) -> bool {
    let costs = terrain.grid.costs();
    costs.rows().into_iter().any(|row| is_thick(row, height))
        && costs
            .columns()
            .into_iter()
            .any(|column| is_thick(column, height))
}

fn is_thick(line: ArrayView1<f64>, height: f64) -> bool {
    line.iter().filter(|&&cost| cost < height).count() >= RESOLVED_CELLS
}

fn share_of([across, up]: [Interval; 2], [a, b]: Pair) -> Point {
    Point::new(across.fraction(a), up.fraction(b))
}

fn in_square(rings: &[Vec<Pair>], view: [Interval; 2]) -> Vec<Vec<Point>> {
    let mut outlines = Vec::new();
    for ring in rings {
        outlines.push(ring.iter().map(|&point| share_of(view, point)).collect());
    }
    outlines
}

fn placed(shares: Vec<Point>, place: impl Fn(Point) -> Point) -> Vec<Point> {
    let points: Vec<Point> = shares.into_iter().map(place).collect();
    thinned(&points)
}

fn clipped(rings: &[Vec<Point>], place: impl Fn(Point) -> Point) -> Vec<Vec<Point>> {
    let polygons = rings.iter().map(|ring| clip_polygon(ring, UNIT));
    polygons.map(|corners| placed(corners, &place)).collect()
}

fn region(outlines: &[Vec<Point>]) -> BezPath {
    outlines
        .iter()
        .flat_map(|corners| polygon(corners))
        .collect()
}
