//! What every panel draws on and with.

use std::sync::Arc;

use kurbo::{Rect, Shape as _};

use super::moments::Moment;
use super::palette::Palette;
use crate::analysis::Analysis;
use crate::request::{Look, Panel};
use crate::scene::{Fonts, Layer, Pen};

pub const TICK_TEXT: f64 = 11.0;
pub const LABEL_TEXT: f64 = 11.5;
pub const AXIS_TEXT: f64 = 13.0;

/// Draws the part of a figure that depends on the moment.
pub type Cue = Box<dyn Fn(Moment, &mut Layer) + Send + Sync>;

pub struct Canvas<'a> {
    pub analysis: &'a Analysis,
    pub look: &'a Look,
    pub fonts: &'a Arc<Fonts>,
    pub palette: Palette,
    /// What never moves.
    pub backdrop: Layer,
    /// What is painted over it, in order.
    pub cues: Vec<Cue>,
}

impl Canvas<'_> {
    pub fn cue(&mut self, cue: impl Fn(Moment, &mut Layer) + Send + Sync + 'static) {
        self.cues.push(Box::new(cue));
    }

    /// Shows `layer` from a moment on.
    pub fn reveal(&mut self, from: Moment, layer: Layer) {
        self.cue(move |moment, overlay| {
            if moment.has_reached(from) {
                overlay.extend(&layer);
            }
        });
    }

    /// Marks are all red, unless a fit panel has a line for each to be matched with.
    fn mark_colors(&self) -> usize {
        let marks = self.analysis.plan.marks.len();
        if self.look.shows(Panel::Fit) {
            marks
        } else {
            marks.min(1)
        }
    }

    pub fn mark_pen(&self, mark: usize, width: f64) -> Pen {
        let pen = self.palette.accent(mark % self.mark_colors().max(1), width);
        // In print the solid line is the best fit's.
        if self.palette.is_print() {
            Pen {
                dash: self.palette.accent(mark % 5 + 1, width).dash,
                ..pen
            }
        } else {
            pen
        }
    }

    pub fn path_pen(&self, study: usize, path: usize, width: f64) -> Pen {
        let earlier = study * self.analysis.studies[study].descents.len();
        let taken = self.analysis.studies[0]
            .marks_off_minimum()
            .map(|mark| mark + 1)
            .max()
            .unwrap_or(0)
            .min(self.mark_colors());
        self.palette.accent(
            if self.palette.is_print() {
                0
            } else {
                taken.min(3)
            } + earlier
                + path,
            width,
        )
    }
}

pub fn plate(layer: &mut Layer, rect: Rect, palette: Palette) {
    layer.path(
        rect.to_rounded_rect(3.0).to_path(0.05),
        Some(palette.paper.with_opacity(0.9)),
        None,
    );
}
