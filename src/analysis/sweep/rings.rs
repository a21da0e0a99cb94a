//! Contours of a convex cost, found along rays from its minimum.
//!
//! No grid is involved, so a valley of any thinness stays one ring and a corner stays sharp.

use nalgebra::DMatrix;

use crate::cost::Slice;
use crate::math::factor::independence;
use crate::math::grid::Pair;
use crate::math::tolerance::SOLVER_ERROR;
use crate::request::Interval;

/// A contour is refined until its chords are off by less than this share of the view: under half a
/// pixel on a panel of 1,000.
const CHORD_TOLERANCE: f64 = 4e-4;
/// The least and most times that a quarter of a contour is halved, for 32 to 8,192 points.
const FEWEST_HALVINGS: usize = 2;
const MOST_HALVINGS: usize = 10;

/// A ray's search ends when the logarithm of its rise, or else of its length, is this exact: far
/// below a pixel.
const RISE_TOLERANCE: f64 = 1e-6;
const LENGTH_TOLERANCE: f64 = 1e-7;
/// Enough to bracket a length over 40 orders of magnitude and then bisect it.
const MOST_SECANTS: usize = 80;
/// The longest secant step, and the step that seeks a bracket, in logarithms of the length.
const LONGEST_STEP: f64 = 20.0;
const BRACKETING_STEP: f64 = 2.0;

/// A convex slice and its minimum, from which rays are cast.
pub struct ConvexContours<'a> {
    slice: &'a Slice,
    centre: &'a [f64],
    floor: f64,
    /// The axes of the elliptical contours of J's quadratic approximation, if it is positive
    /// definite.
    axes: Option<DMatrix<f64>>,
}

/// A point of a ray, as logarithms: of its length, and of the ratio of its rise to the one sought.
#[derive(Clone, Copy)]
struct Probe {
    length: f64,
    log_ratio: f64,
}

/// An arc still to be traced, from the ring's last point.
struct Arc {
    end: Pair,
    halvings: usize,
}

impl<'a> ConvexContours<'a> {
    pub fn new(slice: &'a Slice, centre: &'a [f64]) -> Self {
        let shape = slice.shape().filter(has_full_rank);
        let identity = DMatrix::identity(centre.len(), centre.len());
        Self {
            slice,
            centre,
            floor: slice.value(centre),
            axes: shape.and_then(|shape| shape.solve_upper_triangular(&identity)),
        }
    }

    /// J at the minimum.
    pub fn floor(&self) -> f64 {
        self.floor
    }

    /// The multiple of `direction` at which J is `rise` above the floor, if it ever is.
    ///
    /// The rise grows like a power of the distance, so secants on logarithmic scales settle in a few
    /// steps, and in one for squared loss. A bracket keeps them safe.
    pub fn reach(&self, direction: &[f64], rise: f64) -> Option<f64> {
        let mut point = self.centre.to_vec();
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        let mut length: f64 = 0.0;
        let mut last: Option<Probe> = None;
        for _ in 0..MOST_SECANTS {
            let multiple = length.exp();
            for (axis, value) in point.iter_mut().enumerate() {
                *value = self.centre[axis] + multiple * direction[axis];
            }
            let log_ratio = ((self.slice.value(&point) - self.floor).max(0.0) / rise).ln();
            if log_ratio < 0.0 {
                low = length;
            } else {
                high = length;
            }
            if log_ratio.abs() < RISE_TOLERANCE || high - low < LENGTH_TOLERANCE {
                return Some(multiple);
            }
            let power = last.map_or(2.0, |last| {
                (log_ratio - last.log_ratio) / (length - last.length)
            });
            last = Some(Probe { length, log_ratio });
            let secant = length - (log_ratio / power).clamp(-LONGEST_STEP, LONGEST_STEP);
            length = if low < secant && secant < high {
                secant
            } else if high.is_infinite() {
                low + BRACKETING_STEP
            } else if low.is_infinite() {
                high - BRACKETING_STEP
            } else {
                (low + high) / 2.0
            };
        }
        (high - low < 1.0).then(|| high.exp())
    }

    /// The offset from the centre at which a ray meets a contour.
    fn crossing(&self, direction: Pair, rise: f64) -> Option<Pair> {
        let reach = self.reach(&direction, rise)?;
        Some(direction.map(|step| step * reach))
    }

    /// The closed contour `rise` above the floor, true within `view`; without one, a rough outline.
    pub fn ring(&self, rise: f64, view: Option<[Interval; 2]>) -> Option<Vec<Pair>> {
        let axes = self.axes.as_ref()? * (2.0 * rise).sqrt();
        // The arcs are a stack, so the last quarter goes in first.
        let mut arcs = Vec::new();
        for (column, side) in [(0, 1.0), (1, -1.0), (0, -1.0), (1, 1.0)] {
            let end = self.crossing([side * axes[(0, column)], side * axes[(1, column)]], rise)?;
            arcs.push(Arc { end, halvings: 0 });
        }
        let mut ring = vec![arcs[0].end];
        while let Some(Arc { end, halvings }) = arcs.pop() {
            let start = ring[ring.len() - 1];
            let chord = [0, 1].map(|axis| (start[axis] + end[axis]) / 2.0);
            let middle = self.crossing(chord, rise)?;
            let is_rough =
                view.is_some_and(|view| self.needs_halving(view, [start, chord, middle, end]));
            if halvings < FEWEST_HALVINGS || (is_rough && halvings < MOST_HALVINGS) {
                let halvings = halvings + 1;
                arcs.extend([end, middle].map(|end| Arc { end, halvings }));
            } else {
                ring.extend([middle, end]);
            }
        }
        Some(ring.into_iter().map(|offset| self.at(offset)).collect())
    }

    fn at(&self, offset: Pair) -> Pair {
        [self.centre[0] + offset[0], self.centre[1] + offset[1]]
    }

    /// Whether an arc near the view bulges visibly from its chord.
    fn needs_halving(&self, view: [Interval; 2], offsets: [Pair; 4]) -> bool {
        let points = offsets.map(|offset| self.at(offset));
        let [start, chord, middle, end] =
            points.map(|[a, b]| [view[0].fraction(a), view[1].fraction(b)]);
        let bulge = (middle[0] - chord[0]).hypot(middle[1] - chord[1]);
        let is_near = (0..2).all(|axis| {
            start[axis].max(end[axis]) > -2.0 * bulge
                && start[axis].min(end[axis]) < 1.0 + 2.0 * bulge
        });
        bulge > CHORD_TOLERANCE && is_near
    }
}

/// Whether a triangular factor has full rank.
fn has_full_rank(shape: &DMatrix<f64>) -> bool {
    (0..shape.ncols()).all(|j| independence(shape, j) > SOLVER_ERROR)
}
