//! J as a height over the unit square of its view.

use crate::analysis::{Study, Terrain};
use crate::draw::annotations::Shares;
use crate::draw::axis::Axis;
use crate::math::grid::Pair;
use crate::request::{Interval, Look};

/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 4.0;
/// A surface is flattened by an axis that runs down to zero, unless it comes this near, as a share of its top.
const NEAR_ZERO: f64 = 0.1;
/// A cost that is dearer than this, in rows, is read off its sweep and not computed again.
const CHEAP_WORK: usize = 300;
/// Heights this far beyond the J axis are still drawn, since a peak can top the sweep that set the axis.
const OVERHANG: f64 = 0.004;
/// The tone that half of the surface lies below.
const MEDIAN_TONE: f64 = 0.55;
/// Samples a side from which that half is found.
const TONE_SAMPLES: usize = 17;

/// Where a height lies against the J axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zone {
    Below,
    Shown,
    Above,
    Undefined,
}

impl Zone {
    pub fn of(height: f64) -> Self {
        if height.is_nan() {
            Self::Undefined
        } else if height < -OVERHANG {
            Self::Below
        } else if height > 1.0 + OVERHANG {
            Self::Above
        } else {
            Self::Shown
        }
    }
}

pub struct Relief<'a> {
    pub terrain: &'a Terrain,
    pub heights: Axis,
    /// Whether J is undefined anywhere in the sweep.
    pub has_gaps: bool,
    plane: [Interval; 2],
    is_cheap: bool,
    /// The height at which any lower cost is marked.
    least_marked: f64,
    /// The height of the least cost, where the colours start.
    bottom: f64,
}

impl<'a> Relief<'a> {
    pub fn new(look: &Look, study: &Study, terrain: &'a Terrain) -> Self {
        let extremes = study.cost_extremes(terrain);
        let costs = Interval::around(extremes.iter().copied());
        let is_high =
            !look.log && look.cost_range.is_none() && costs.from() > NEAR_ZERO * costs.to();
        let heights = if is_high {
            Axis::linear(costs)
        } else {
            Axis::of_cost(look, &extremes, DECADES, (0.0, 0.0))
        };
        // A logarithmic axis cannot reach a cost of zero, which is marked at the tip of its funnel.
        let has_funnel = look.log && look.cost_range.is_none();
        Self {
            least_marked: if has_funnel { 0.0 } else { f64::NEG_INFINITY },
            bottom: heights.fraction(costs.from()).clamp(0.0, 0.9),
            terrain,
            heights,
            has_gaps: !terrain.slice.cost.is_continuous()
                && terrain.grid.costs().iter().any(|cost| cost.is_nan()),
            plane: terrain.plane(),
            is_cheap: terrain.slice.work() <= CHEAP_WORK,
        }
    }

    /// Whether no straight line between two of its points passes under it.
    pub fn is_convex(&self) -> bool {
        self.terrain.slice.cost.is_convex() && !self.heights.is_logarithmic()
    }

    /// A point of the sweep with its cost, as shares of the three axes.
    pub fn shares(&self, point: &[f64], cost: f64) -> Shares {
        // Under a constraint the surface leaves out the penalty that the point's cost has.
        let cost = match self.terrain.constraint {
            Some(_) => self.terrain.slice.value(point),
            None => cost,
        };
        [
            self.plane[0].fraction(point[0]),
            self.plane[1].fraction(point[1]),
            self.heights.fraction(cost).max(self.least_marked),
        ]
    }

    pub fn height(&self, [a, b]: Pair) -> f64 {
        if !self.is_cheap {
            return self.swept_height([a, b]);
        }
        let point = [self.plane[0].at(a), self.plane[1].at(b)];
        self.heights.fraction(self.terrain.slice.value(&point))
    }

    /// The height by bilinear interpolation in the sweep.
    pub fn swept_height(&self, [a, b]: Pair) -> f64 {
        let swept = self.terrain.grid.costs();
        let (column, across) = cell(a, swept.ncols());
        let (row, up) = cell(b, swept.nrows());
        let along =
            |row: usize| swept[(row, column)] * (1.0 - across) + swept[(row, column + 1)] * across;
        self.heights
            .fraction(along(row) * (1.0 - up) + along(row + 1) * up)
    }

    /// The rise along each axis, by central differences over one cell of the sweep.
    /// They are one-sided at the edge of the view or of the cost's domain.
    pub fn slope(&self, [a, b, height]: Shares) -> Pair {
        let reach = 0.5 / self.terrain.grid.axes()[0].steps as f64;
        [0, 1].map(|axis| {
            let [(from, low), (to, high)] = [-reach, reach].map(|shift| {
                let mut moved = [a, b];
                moved[axis] = (moved[axis] + shift).clamp(0.0, 1.0);
                match self.height(moved) {
                    undefined if undefined.is_nan() => ([a, b][axis], height),
                    beside => (moved[axis], beside),
                }
            });
            if to > from {
                (high - low) / (to - from)
            } else {
                0.0
            }
        })
    }

    pub fn tones(&self) -> Tones {
        let shares = (0..TONE_SAMPLES).map(|step| (step as f64 + 0.5) / TONE_SAMPLES as f64);
        let mut heights = Vec::new();
        for a in shares.clone() {
            heights.extend(shares.clone().map(|b| self.swept_height([a, b])));
        }
        heights.retain(|&height| Zone::of(height) == Zone::Shown);
        heights.sort_unstable_by(f64::total_cmp);
        let median = heights.get(heights.len() / 2).copied().unwrap_or(0.5);
        let lowest = self.bottom;
        let median = (median - lowest) / (1.0 - lowest);
        let exponent = MEDIAN_TONE.ln() / median.clamp(0.01, 0.99).ln();
        Tones {
            lowest,
            exponent: exponent.clamp(0.35, 2.5),
        }
    }
}

/// The cell of `nodes` evenly spaced values that holds `share`, and how far across it that is.
fn cell(share: f64, nodes: usize) -> (usize, f64) {
    let position = share * (nodes - 1) as f64;
    let index = (position as usize).min(nodes - 2);
    (index, position - index as f64)
}

/// Spreads the colours over the heights that the surface has most of: the low ones, in a bowl.
#[derive(Clone, Copy, Debug)]
pub struct Tones {
    lowest: f64,
    exponent: f64,
}

impl Tones {
    /// From 0 to 1, rising with `height`.
    pub fn of(self, height: f64) -> f64 {
        let share = (height - self.lowest) / (1.0 - self.lowest);
        share.clamp(0.0, 1.0).powf(self.exponent)
    }
}
