//! Traces the contours of a study, as outlines in the unit square of its view.

use std::sync::Arc;

use kurbo::{Point, Shape as _};
use ndarray::ArrayView1;

use super::Resolver;
use crate::analysis::sweep::ConvexContours;
use crate::analysis::{DrawnCost, Heights};
use crate::figure::spec::{Contour, HeightField};
use crate::math::geometry::polygon;
use crate::math::grid::Pair;
use crate::math::marching_squares::{march, undefined_region};
use crate::math::number::{MOST_DIGITS, round_to_digits};
use crate::math::parallel;
use crate::request::Interval;

/// Up to this many rows, rays cost too little to be worth saving.
const CHEAP_ROWS: usize = 500;
/// About how often J is evaluated for one ring, and the fixed work of doing so, in rows.
const EVALUATIONS: usize = 500;
const OVERHEAD: usize = 20;
/// A ring that reaches this many views away could not be clipped accurately.
const FURTHEST: f64 = 1e9;
/// Marching squares does justice to a ring that is this many cells across.
const RESOLVED_CELLS: usize = 6;

/// A surface reads a cost that takes more work than this, in rows, off its sweep.
const CHEAP_WORK: usize = 300;
/// A step off a hole, in shares of the view: far below a pixel, and along no axis or diagonal.
const BESIDE: Pair = [1e-6, 0.7e-6];
/// A ring less than this share of the map across is too small for its label.
const SMALL_RING: f64 = 0.25;
/// A height that is not round is labelled to this share of the span of the heights.
const SPECIAL_PRECISION: f64 = 1e-3;

impl Resolver<'_> {
    pub(super) fn field(&self, index: usize) -> Arc<HeightField> {
        Arc::clone(self.fields[index].get_or_init(|| Arc::new(self.new_field(index))))
    }

    /// The heights of contours that close too tightly around their optimum to carry labels.
    pub(super) fn small_contours_note(&self, index: usize) -> Option<String> {
        let field = self.field(index);
        let mut outermost = field.contours.last()?.outlines.iter();
        let is_small = outermost.len() > 0
            && outermost
                .all(|outline| polygon(outline).bounding_box().size().max_side() < SMALL_RING);
        let mut labels: Vec<String> = field
            .contours
            .iter()
            .filter_map(|it| it.label.clone())
            .collect();
        if field.has_peak {
            labels.reverse();
        }
        if let [first, second, _, _, .., last] = &labels[..] {
            labels = vec![first.clone(), second.clone(), "…".to_owned(), last.clone()];
        }
        (is_small && !labels.is_empty()).then(|| self.words.contours_at(&self.words.list(&labels)))
    }

    fn new_field(&self, index: usize) -> HeightField {
        let drawn_cost = self.drawn_cost(index);
        let (slice, heights) = (&drawn_cost.slice, self.study(index).heights);
        let height = height_function(drawn_cost, heights);
        let mut grid = heights.grid(&drawn_cost.grid);
        if !slice.cost.is_continuous() && grid.has_gaps() {
            grid = Arc::new(grid.mended(&height));
        }
        let has_gaps = !slice.cost.is_continuous() && grid.has_gaps();
        let gaps = if has_gaps {
            undefined_region(&grid, &height)
        } else {
            Vec::new()
        };
        HeightField {
            is_convex: slice.cost.is_convex()
                && !heights.is_flipped
                && !grid.has_logarithmic_axis(),
            has_peak: heights.is_flipped,
            has_regions: !self.study(index).confidence.is_empty(),
            grid,
            has_gaps,
            gaps: in_square(&gaps, drawn_cost.plane()),
            contours: self.contours(index),
            function: if slice.work() <= CHEAP_WORK {
                Some(Arc::new(height))
            } else {
                None
            },
        }
    }

    fn contours(&self, index: usize) -> Vec<Contour> {
        let study = self.study(index);
        let (mut heights, special) = (study.levels.clone(), study.special_heights());
        let span = heights.last().zip(heights.first()).map(|(a, b)| a - b);
        let slack = SPECIAL_PRECISION * span.unwrap_or(0.0);
        if study.heights.is_flipped {
            heights.reverse();
        }
        let mut shown = heights.clone();
        for height in shown.iter_mut().filter(|height| special.contains(height)) {
            // Plainly rounded, so that it agrees with the saddle's own label.
            let mut rounded = (1..MOST_DIGITS).map(|digits| round_to_digits(*height, digits));
            let is_zero = height.abs() <= slack;
            *height = if is_zero {
                0.0
            } else {
                rounded
                    .find(|it| (it - *height).abs() <= slack)
                    .unwrap_or(*height)
            };
        }
        let mut labels = self.words.contour_labels(study, &shown).into_iter();
        let costs: Vec<f64> = heights
            .iter()
            .map(|&height| study.heights.cost(height))
            .collect();
        let traced = heights.iter().zip(trace(self.drawn_cost(index), &costs));
        // A bold contour needs the saddle's marker or the constraint to say why it is.
        let is_explained = !self.look.hide_minimum || study.constraint().is_some();
        let contours = traced.map(|(&height, outlines)| Contour {
            height,
            outlines,
            label: labels.next(),
            is_special: is_explained && special.contains(&height),
        });
        contours.collect()
    }
}

/// The height at any point. A hole of no width, such as 0/0 along one line, takes the height beside it.
fn height_function(drawn_cost: &DrawnCost, heights: Heights) -> impl Fn(Pair) -> f64 + use<> {
    let (slice, view) = (drawn_cost.slice.clone(), drawn_cost.plane());
    move |point| {
        let mut cost = slice.value(&point);
        if cost.is_nan() {
            let beside =
                [0, 1].map(|axis| point[axis] + BESIDE[axis] * view[axis].span_at(point[axis]));
            cost = slice.value(&beside);
        }
        heights.height(cost)
    }
}

/// For each of the rising costs in `heights`, the closed outlines of what costs less.
pub fn trace(drawn_cost: &DrawnCost, heights: &[f64]) -> Vec<Vec<Vec<Point>>> {
    let view = drawn_cost.plane();
    // A logarithmic axis magnifies what lies between two rays, and cannot hold a whole ring.
    let is_linear = !drawn_cost.grid.has_logarithmic_axis();
    let centre = drawn_cost.centre.as_ref().filter(|_| is_linear);
    let bowl = centre.map(|centre| ConvexContours::new(&drawn_cost.slice, centre));
    let work = heights.len() * EVALUATIONS * (drawn_cost.slice.work() + OVERHEAD);
    let rings = parallel::map(work, heights, |&height| {
        by_rays(drawn_cost, bowl.as_ref()?, height)
    });
    let mut left = Vec::new();
    for (&height, ring) in heights.iter().zip(&rings) {
        if ring.is_none() {
            left.push(height);
        }
    }
    let mut marched = march(&drawn_cost.grid, &left).into_iter();
    let mut outlines = Vec::new();
    for ring in rings {
        let rings = match ring {
            Some(ring) => vec![ring],
            None => marched.next().unwrap_or_default(),
        };
        outlines.push(in_square(&rings, view));
    }
    outlines
}

/// A bowl's ring, unless the grid gives it as well for less.
fn by_rays(drawn_cost: &DrawnCost, bowl: &ConvexContours, height: f64) -> Option<Vec<Pair>> {
    let is_expensive = drawn_cost.slice.work() > CHEAP_ROWS;
    if height <= bowl.floor() || (is_expensive && is_resolved(drawn_cost, height)) {
        return None;
    }
    let view = drawn_cost.plane();
    let ring = bowl.ring(height - bowl.floor(), Some(view))?;
    let mut shares = ring.iter().map(|&point| share_of(view, point));
    let is_in_reach = shares.all(|share| share.x.abs() < FURTHEST && share.y.abs() < FURTHEST);
    is_in_reach.then_some(ring)
}

/// Whether the region below `height` is several cells thick both ways.
fn is_resolved(drawn_cost: &DrawnCost, height: f64) -> bool {
    let costs = drawn_cost.grid.costs();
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
