//! An analysis drawn as panels: a scene that stands still, and what moves over it.

mod annotations;
mod axis;
mod canvas;
mod captions;
mod chart;
mod isolines;
mod layout;
mod levels;
mod moments;
mod palette;
mod panels;
mod placer;
mod ring_labels;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use canvas::{Canvas, Cue};
pub use moments::{Moment, moments};
use palette::Palette;

use crate::analysis::Analysis;
use crate::error::Result;
use crate::request::Look;
use crate::scene::{Fonts, Layer, Scene};

pub struct Drawing {
    pub scene: Scene,
    cues: Vec<Cue>,
}

impl Drawing {
    pub fn new(analysis: &Analysis, look: &Look, fonts: &Arc<Fonts>) -> Result<Self> {
        let cells = layout::cells(analysis)?;
        let size = layout::canvas_size(look, cells.len());
        chart::check_room(size / 2.0)?;
        let palette = Palette::of(look);
        let mut canvas = Canvas {
            analysis,
            look,
            fonts,
            palette,
            backdrop: Layer::default(),
            cues: Vec::new(),
        };
        let rooms = layout::arrange(&mut canvas, size, &cells);
        for (cell, room) in cells.iter().zip(rooms) {
            panels::draw(&mut canvas, cell, room)?;
        }
        let scene = Scene {
            size,
            inches: look.inches(),
            pixels: look.pixels().map(|side| side as u16),
            background: palette.paper,
            transparent: look.transparent,
            title: layout::title(analysis, look),
            description: captions::description(analysis, look),
            fonts: Arc::clone(fonts),
            backdrop: canvas.backdrop,
            groups: Vec::new(),
        };
        Ok(Self {
            scene,
            cues: canvas.cues,
        })
    }

    /// What lies over the scene's backdrop at one moment.
    pub fn overlay(&self, moment: Moment) -> Layer {
        let mut layer = Layer::default();
        self.cues.iter().for_each(|cue| cue(moment, &mut layer));
        layer
    }
}
