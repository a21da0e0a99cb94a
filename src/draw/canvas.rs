//! What every panel draws on and with.

use std::sync::Arc;

use kurbo::{Rect, Shape as _};

use super::key::Key;
use super::scene::{Fonts, Layer, Plot};
use crate::figure::spec::{Catalogue, FigureSpec, Moment, Palette, Pen};

pub const TICK_TEXT: f64 = 11.0;
pub const LABEL_TEXT: f64 = 11.5;
pub const AXIS_TEXT: f64 = 13.0;

const PLATE_CORNER: f64 = 3.0;
pub(super) const PLATE_OPACITY: f64 = 0.92;

/// Draws the part of a figure that depends on the moment.
pub type Animation = Box<dyn Fn(Moment, &mut Layer) + Send + Sync>;

pub struct Canvas<'a> {
    pub figure: &'a FigureSpec,
    pub fonts: &'a Arc<Fonts>,
    pub words: Arc<Catalogue>,
    pub palette: Palette,
    /// What never moves.
    pub backdrop: Layer,
    /// What is painted over it, in order.
    pub animations: Vec<Animation>,
    /// What found no room in its panel.
    pub key: Key,
    /// The key that the layout left room for, unless this layout is the last.
    key_laid_out: Option<Key>,
    /// The place among the figure's panels of the one that is being drawn.
    pub panel: usize,
    /// How that panel puts data on the canvas.
    pub plot: Option<Plot>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(figure: &'a FigureSpec, fonts: &'a Arc<Fonts>) -> Self {
        Self {
            figure,
            fonts,
            words: Arc::clone(&figure.language),
            palette: figure.palette,
            backdrop: Layer::default(),
            animations: Vec::new(),
            key: Key::default(),
            key_laid_out: None,
            panel: 0,
            plot: None,
        }
    }

    pub fn animate(&mut self, animation: impl Fn(Moment, &mut Layer) + Send + Sync + 'static) {
        self.animations.push(Box::new(animation));
    }

    /// Shows `layer` from a moment on.
    pub fn reveal(&mut self, from: Moment, layer: Layer) {
        self.animate(move |moment, overlay| {
            if moment.has_reached(from) {
                overlay.extend(&layer);
            }
        });
    }

    /// Whether the key has outgrown its room, so that all that is drawn now will be wiped.
    pub fn will_be_redrawn(&self) -> bool {
        self.key_laid_out
            .as_ref()
            .is_some_and(|key| *key != self.key)
    }

    /// Wipes what was drawn, and keeps the key.
    pub(super) fn start_again(&mut self, may_redraw: bool) {
        self.key_laid_out = may_redraw.then(|| self.key.clone());
        self.backdrop = Layer::default();
        self.animations.clear();
    }
}

/// Clears the ground for a label.
pub fn plate(layer: &mut Layer, rect: Rect, palette: Palette) {
    let outline = rect.to_rounded_rect(PLATE_CORNER).to_path(0.05);
    let fill = palette.paper.with_opacity(PLATE_OPACITY);
    layer.path(outline, Some(fill), None);
}

/// A thin frame around a legend or an inset.
pub fn draw_border(layer: &mut Layer, rect: Rect, palette: Palette) {
    let pen = Pen::solid(palette.muted.mix(palette.paper, 0.5), 0.6);
    layer.path(
        rect.to_rounded_rect(PLATE_CORNER).to_path(0.05),
        None,
        Some(pen),
    );
}
