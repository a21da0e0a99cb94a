//! What every panel draws on and with.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use kurbo::{Rect, Shape as _};

use super::isolines::Isolines;
use super::key::Key;
use crate::analysis::{Analysis, Study, Terrain};
use crate::draw::scene::{Fonts, Layer, Plot};
use crate::figure::spec::{Moment, Palette, Pen};
use crate::figure::wording::Wording;
use crate::request::error::Result;
use crate::request::{Look, Panel};

pub const TICK_TEXT: f64 = 11.0;
pub const LABEL_TEXT: f64 = 11.5;
pub const AXIS_TEXT: f64 = 13.0;
pub const PATH_WIDTH: f64 = 1.7;

const PLATE_CORNER: f64 = 3.0;
pub(super) const PLATE_OPACITY: f64 = 0.92;
/// The dashed pens of the print theme.
const PRINT_DASHES: usize = 5;
/// Paths leave at most this many of the first accents to the marks.
const ACCENTS_FOR_MARKS: usize = 3;

/// Draws the part of a figure that depends on the moment.
pub type Animation = Box<dyn Fn(Moment, &mut Layer) + Send + Sync>;

pub struct Canvas<'a> {
    pub analysis: &'a Analysis,
    pub look: &'a Look,
    pub fonts: &'a Arc<Fonts>,
    pub words: Arc<Wording>,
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
    /// Each study's, once a panel has asked.
    isolines: Vec<OnceCell<Rc<Isolines>>>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        look: &'a Look,
        fonts: &'a Arc<Fonts>,
    ) -> Result<Self> {
        Ok(Self {
            analysis,
            look,
            fonts,
            words: Arc::new(Wording::new(analysis, look)?),
            palette: Palette::of(look),
            backdrop: Layer::default(),
            animations: Vec::new(),
            key: Key::default(),
            key_laid_out: None,
            panel: 0,
            plot: None,
            isolines: vec![OnceCell::new(); analysis.studies.len()],
        })
    }

    /// The contours of a study's terrain, which are traced once for all its panels.
    pub fn isolines(&self, study: usize, terrain: &Terrain) -> Rc<Isolines> {
        let heights = &self.analysis.studies[study].levels;
        let isolines =
            self.isolines[study].get_or_init(|| Rc::new(Isolines::at(terrain, heights.clone())));
        Rc::clone(isolines)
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

    /// The mark that the minimum's star stands for.
    pub fn starred_mark(&self, study: &Study) -> Option<usize> {
        study.mark_on_minimum().filter(|_| !self.look.hide_minimum)
    }

    /// Marks are all red, unless a fit panel has a line for each to be matched with.
    fn mark_accents(&self) -> usize {
        let marks = self.analysis.plan.marks.len();
        if self.look.shows(Panel::Fit) {
            marks
        } else {
            marks.min(1)
        }
    }

    pub fn mark_pen(&self, mark: usize, width: f64) -> Pen {
        let mut pen = self
            .palette
            .accent(mark % self.mark_accents().max(1), width);
        // In print the solid line is the best fit's.
        if self.palette.is_print() {
            pen.dash = self.palette.accent(mark % PRINT_DASHES + 1, width).dash;
        }
        pen
    }

    /// Where costs are told apart by colour, a lone path has its own cost's, and several have none of them.
    pub fn path_pen(&self, study: usize, path: usize, width: f64) -> Pen {
        let paths = self.analysis.studies[study].descents.len();
        let plan = &self.analysis.plan;
        let has_cost_colors = plan
            .cells
            .iter()
            .any(|cell| cell.studies.len() > 1 && matches!(cell.panel, Panel::Curve | Panel::Fit));
        let first = match paths {
            1 if has_cost_colors => return self.palette.cost(study, width),
            _ if has_cost_colors => self.analysis.studies.len(),
            _ => self.first_path_accent(),
        };
        self.palette.accent(first + study * paths + path, width)
    }

    /// Paths take the colours that follow the marks'.
    fn first_path_accent(&self) -> usize {
        if self.palette.is_print() {
            return 0;
        }
        let last_mark = self.analysis.studies[0].marks_off_minimum().max();
        let taken = last_mark.map_or(0, |mark| mark + 1);
        taken.min(self.mark_accents()).min(ACCENTS_FOR_MARKS)
    }
}

/// Clears the ground for a label.
pub fn plate(layer: &mut Layer, rect: Rect, palette: Palette) {
    let outline = rect.to_rounded_rect(PLATE_CORNER).to_path(0.05);
    let fill = palette.paper.with_opacity(PLATE_OPACITY);
    layer.path(outline, Some(fill), None);
}
