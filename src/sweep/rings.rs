//! Contours of a convex cost, found along rays from its minimum.
//!
//! No grid is involved, so a valley of any thinness stays one ring and a corner stays sharp.

use nalgebra::DMatrix;

use super::Pair;
use crate::objective::Slice;
use crate::request::Interval;

/// A ring is refined until its chords are off by less than this share of the view.
const TOLERANCE: f64 = 4e-4;
const DEEPEST: usize = 10;

/// A convex slice seen from its lowest point.
pub struct Bowl<'a> {
    slice: &'a Slice,
    centre: &'a [f64],
    floor: f64,
    /// Columns along which J rises alike, if the slice curves in every direction.
    axes: Option<DMatrix<f64>>,
}

impl<'a> Bowl<'a> {
    pub fn new(slice: &'a Slice, centre: &'a [f64]) -> Self {
        let curves = |shape: &DMatrix<f64>| {
            (0..shape.ncols()).all(|j| shape[(j, j)].abs() > 1e-13 * shape.column(j).norm())
        };
        let shape = slice.shape().filter(curves);
        let identity = DMatrix::identity(centre.len(), centre.len());
        let axes = shape.and_then(|shape| shape.solve_upper_triangular(&identity));
        Self {
            slice,
            centre,
            floor: slice.value(centre),
            axes,
        }
    }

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
        let (mut at, mut last): (f64, Option<(f64, f64)>) = (0.0, None);
        for _ in 0..80 {
            (0..point.len()).for_each(|j| point[j] = self.centre[j] + at.exp() * direction[j]);
            let miss = ((self.slice.value(&point) - self.floor).max(0.0) / rise).ln();
            *(if miss < 0.0 { &mut low } else { &mut high }) = at;
            if miss.abs() < 1e-6 || high - low < 1e-7 {
                return Some(at.exp());
            }
            let power = last.map_or(2.0, |(last_at, last_miss)| {
                (miss - last_miss) / (at - last_at)
            });
            last = Some((at, miss));
            let secant = at - (miss / power).clamp(-20.0, 20.0);
            at = match (low.is_finite(), high.is_finite()) {
                _ if low < secant && secant < high => secant,
                (true, true) => (low + high) / 2.0,
                (true, false) => low + 2.0,
                _ => high - 2.0,
            };
        }
        (high - low < 1.0).then(|| high.exp())
    }

    fn hit(&self, direction: Pair, rise: f64) -> Option<Pair> {
        self.reach(&direction, rise)
            .map(|reach| direction.map(|step| step * reach))
    }

    /// The closed contour `rise` above the floor, true within `view`; without one, a rough outline.
    pub fn ring(&self, rise: f64, view: Option<[Interval; 2]>) -> Option<Vec<Pair>> {
        let axes = self.axes.as_ref()? * (2.0 * rise).sqrt();
        let spoke = |column: usize, side: f64| {
            self.hit([side * axes[(0, column)], side * axes[(1, column)]], rise)
        };
        let spokes = [
            spoke(0, 1.0)?,
            spoke(1, 1.0)?,
            spoke(0, -1.0)?,
            spoke(1, -1.0)?,
        ];
        let mut ring = vec![spokes[0]];
        // Each entry is the end of an arc still to be traced, with the times it has been halved.
        let mut arcs: Vec<(Pair, usize)> = [0, 3, 2, 1].map(|index| (spokes[index], 0)).into();
        while let Some((end, depth)) = arcs.pop() {
            let start = ring[ring.len() - 1];
            let chord = [0, 1].map(|j| (start[j] + end[j]) / 2.0);
            let middle = self.hit(chord, rise)?;
            let is_rough = |view| depth < DEEPEST && self.strays(view, [start, chord, middle, end]);
            if depth < 2 || view.is_some_and(is_rough) {
                arcs.extend([(end, depth + 1), (middle, depth + 1)]);
            } else {
                ring.extend([middle, end]);
            }
        }
        Some(
            ring.iter()
                .map(|step| [self.centre[0] + step[0], self.centre[1] + step[1]])
                .collect(),
        )
    }

    /// Whether an arc near the view bulges visibly from its chord.
    fn strays(&self, view: [Interval; 2], points: [Pair; 4]) -> bool {
        let [start, chord, middle, end] =
            points.map(|step| [0, 1].map(|j| view[j].fraction(self.centre[j] + step[j])));
        let bulge = (middle[0] - chord[0]).hypot(middle[1] - chord[1]);
        let is_near = |j: usize| {
            start[j].max(end[j]) > -2.0 * bulge && start[j].min(end[j]) < 1.0 + 2.0 * bulge
        };
        bulge > TOLERANCE && is_near(0) && is_near(1)
    }
}
