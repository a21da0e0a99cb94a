//! The heights over two parameters that a map or a surface shows.

use std::sync::Arc;

use kurbo::Point;

use super::Palette;
use crate::math::grid::{Grid, Pair};
use crate::request::Color;

pub struct HeightField {
    pub grid: Arc<Grid>,
    /// The height at any point. `None` where that is too expensive, and the grid must serve.
    pub function: Option<Arc<dyn Fn(Pair) -> f64 + Send + Sync>>,
    pub is_convex: bool,
    /// Whether the optimum is the highest point.
    pub has_peak: bool,
    /// Whether the contours bound confidence regions, outside which nothing is shaded.
    pub has_regions: bool,
    /// Whether the height is undefined anywhere in the grid.
    pub has_gaps: bool,
    /// The outlines of those places, in the unit square of the view.
    pub gaps: Vec<Vec<Point>>,
    /// From the optimum outwards.
    pub contours: Vec<Contour>,
}

pub struct Contour {
    pub height: f64,
    /// The closed outlines of what lies on the optimum's side of it, in the unit square of the view.
    pub outlines: Vec<Vec<Point>>,
    pub label: Option<String>,
    /// Whether it is there for what it is, as a saddle's is, and so is drawn bold.
    pub is_special: bool,
}

impl Contour {
    pub const SPECIAL_WIDTH: f64 = 1.3;
}

impl HeightField {
    /// The colour of the band within the `level`th contour; one more gives the band beyond the last.
    pub fn band(&self, level: usize, palette: Palette) -> Color {
        let share = level as f64 / self.contours.len().max(1) as f64;
        if self.has_regions {
            let [low, high] = [0.0, 1.0].map(|end| palette.band(end));
            let is_high_bolder = high.contrast(palette.paper) >= low.contrast(palette.paper);
            let boldest = if is_high_bolder { high } else { low };
            boldest.mix(palette.paper, share)
        } else {
            palette.band(if self.has_peak { 1.0 - share } else { share })
        }
    }

    /// The innermost contour that encloses a point of this height.
    pub fn contour_around(&self, height: f64) -> Option<&Contour> {
        let sign = if self.has_peak { -1.0 } else { 1.0 };
        self.contours
            .iter()
            .find(|it| sign * it.height > sign * height)
    }

    /// The colour of text on the `level`th contour.
    pub fn ink(&self, level: usize, palette: Palette) -> Color {
        palette.legible_on(self.band(level, palette), self.band(level + 1, palette))
    }
}
