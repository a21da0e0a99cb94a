//! J as a height over the unit square of its view.

use crate::draw::annotations::Shares;
use crate::figure::spec::{HeightField, PanelSpec, Position, Span, SurfaceSpec};
use crate::math::grid::Pair;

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
    pub fn for_height(height: f64) -> Self {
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

pub struct HeightMap<'a> {
    pub field: &'a HeightField,
    pub heights: Span,
    panel: &'a PanelSpec,
    /// The height of the least cost, where the colours start.
    bottom: f64,
}

impl<'a> HeightMap<'a> {
    pub fn new(panel: &'a PanelSpec, surface: &'a SurfaceSpec) -> Self {
        let heights = panel.axes[2].span;
        Self {
            field: &surface.field,
            heights,
            panel,
            bottom: heights.fraction(surface.lowest).clamp(0.0, 0.9),
        }
    }

    /// Whether no straight line between two of its points passes under it.
    pub fn is_convex(&self) -> bool {
        self.field.is_convex && !self.heights.is_logarithmic()
    }

    pub fn shares(&self, position: Position) -> Shares {
        self.panel.shares(position)
    }

    pub fn height(&self, shares: Pair) -> f64 {
        let Some(function) = &self.field.function else {
            return self.swept_height(shares);
        };
        let point = [0, 1].map(|axis| self.panel.axes[axis].span.at(shares[axis]));
        self.heights.fraction(function(point))
    }

    /// The height by bilinear interpolation in the sweep.
    pub fn swept_height(&self, [a, b]: Pair) -> f64 {
        let swept = self.field.grid.costs();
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
        let reach = 0.5 / self.field.grid.axes()[0].steps as f64;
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
        heights.retain(|&height| Zone::for_height(height) == Zone::Shown);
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
    pub fn at(self, height: f64) -> f64 {
        let share = (height - self.lowest) / (1.0 - self.lowest);
        share.clamp(0.0, 1.0).powf(self.exponent)
    }
}
