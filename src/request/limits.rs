//! The sizes past which a request is refused at once.

use crate::math::formula;

/// The largest size of any number that is typed or read, so that its square stays finite.
pub const MAGNITUDE: f64 = 1e100;
/// The narrowest range, as a share of the size of its ends.
pub const NARROWEST_RANGE: f64 = 1e-11;
/// Grid points on one axis.
pub const STEPS: usize = 1_000_001;
/// Grid points of one cost, and rows of a CSV.
pub const GRID_POINTS: usize = 4001 * 4001;
/// Features of a model.
pub const FEATURES: usize = 500;
/// The degree of a polynomial.
pub const DEGREE: usize = 50;
/// Rows times monomials of a polynomial.
pub const POLYNOMIAL_CELLS: usize = 500_000_000;
/// Costs compared in one figure.
pub const COSTS: usize = 6;
/// Values of λ along an axis.
pub const FITS: usize = 1001;
/// Panels in one figure.
pub const PANELS: usize = 12;
/// Sampled points.
pub const MARKS: usize = 1000;
/// Sampled points whose curvature is drawn.
pub const CURVED_MARKS: usize = 24;
/// The user's own lines and regions.
pub const OVERLAYS: usize = 12;
/// Contour levels.
pub const LEVELS: usize = 100;
/// Descent paths on one cost.
pub const PATHS: usize = 12;
/// Updates of one descent.
pub const ITERATIONS: usize = 100_000_000;
/// Rows times evaluations of all of a figure's sweeps, where the mathematics offers no shortcut.
/// Two cores take under a minute over these.
pub const ROW_VISITS: f64 = 1e11;
/// Frames of an animation.
pub const FRAMES: usize = 1000;
/// Pixels times frames of an animation: 1,000 frames at 4K.
pub const ANIMATION_PIXELS: f64 = 1e10;
/// Pixels in one frame of a GIF, which is held whole in memory: a little over 8K.
pub const GIF_FRAME_PIXELS: usize = 40_000_000;
/// Pixels on one side of a figure.
pub const PIXELS: f64 = 16_000.0;
/// Rows that a page may hold.
pub const PAGE_ROWS: usize = 50_000;
/// Numbers that a page may hold, of rows or of a grid.
pub const PAGE_NUMBERS: usize = 1_000_000;
/// Characters of a typed function, title or axis label.
pub const TEXT: usize = formula::MOST_CHARACTERS;
/// Depth of brackets in a typed function.
pub const NESTING: usize = formula::DEEPEST_NESTING;

/// Whether a residual can be divided by this σ, and still be squared.
pub(crate) fn is_sigma(value: f64) -> bool {
    (MAGNITUDE.recip()..=MAGNITUDE).contains(&value)
}
