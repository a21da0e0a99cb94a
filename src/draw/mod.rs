//! An analysis drawn as panels: a scene that stands still, and what moves over it.

mod annotations;
mod axis;
mod calendar;
mod canvas;
mod chart;
mod footprint;
mod isolines;
mod key;
mod layout;
mod marker;
mod moments;
mod panels;
mod placer;
mod ring_labels;
pub mod scene;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use crate::figure::spec::Moment;
pub use canvas::{AXIS_TEXT, TICK_TEXT};
use canvas::{Animation, Canvas, PATH_WIDTH};
use kurbo::Size;
use layout::{Arrangement, Layout, Outline, Room};
pub use moments::moments;

pub use panels::fit::{Plane, Scatter};

use crate::analysis::Analysis;
use crate::draw::scene::{Color, Fonts, Group, Layer, Scene};
use crate::figure::wording::Wording;
use crate::request::Look;
use crate::request::error::Result;

/// Making room for the key can push more labels into it. After this many tries it is closed.
const LAYOUT_TRIES: usize = 4;

pub struct Drawing {
    pub scene: Scene,
    pub words: Arc<Wording>,
    /// The colour of each study's descents, and of each mark.
    pub path_colors: Vec<Vec<Color>>,
    pub mark_colors: Vec<Color>,
    animations: Vec<Animation>,
    /// Those of each of the scene's groups.
    spans: Vec<Range<usize>>,
}

/// A panel that has been drawn.
struct DrawnPanel {
    /// Its place among the figure's panels.
    order: usize,
    group: Group,
    animations: Range<usize>,
}

impl Drawing {
    pub fn new(analysis: &Analysis, look: &Look, fonts: &Arc<Fonts>) -> Result<Self> {
        let mut canvas = Canvas::new(analysis, look, fonts)?;
        let cells = &analysis.plan.cells;
        let outlines: Vec<Outline> = cells
            .iter()
            .map(|cell| panels::outline(&canvas, cell))
            .collect();
        let arrangement = Arrangement::best(cells, &outlines, look);
        let size = arrangement.canvas_size(look);
        let mut drawn = draw_page(&mut canvas, &outlines, &arrangement, size)?;
        drawn.sort_by_key(|panel| panel.order);
        let spans = drawn.iter().map(|panel| panel.animations.clone()).collect();
        let (path_colors, mark_colors) = (path_colors(&canvas), mark_colors(&canvas));
        let scene = Scene {
            size,
            inches: look.inches(),
            pixels: look.pixels().map(|side| side as u16),
            background: canvas.palette.paper,
            transparent: look.transparent,
            title: canvas.words.title(),
            description: canvas.words.description(analysis),
            fonts: Arc::clone(fonts),
            backdrop: canvas.backdrop,
            groups: drawn.into_iter().map(|panel| panel.group).collect(),
        };
        Ok(Self {
            scene,
            words: canvas.words,
            path_colors,
            mark_colors,
            animations: canvas.animations,
            spans,
        })
    }

    /// What lies over the scene's backdrop at one moment.
    pub fn overlay(&self, moment: Moment) -> Layer {
        play(&self.animations, moment)
    }

    /// The part of the overlay that belongs to one of the scene's groups.
    pub fn overlay_of(&self, group: usize, moment: Moment) -> Layer {
        play(&self.animations[self.spans[group].clone()], moment)
    }

    /// The part of the overlay that belongs to no group: the key, which is drawn last.
    pub fn overlay_outside(&self, moment: Moment) -> Layer {
        let first = self.spans.iter().map(|span| span.end).max().unwrap_or(0);
        play(&self.animations[first..], moment)
    }
}

fn path_colors(canvas: &Canvas) -> Vec<Vec<Color>> {
    let mut colors = Vec::new();
    for (index, study) in canvas.analysis.studies.iter().enumerate() {
        let pens = (0..study.descents.len()).map(|path| canvas.path_pen(index, path, PATH_WIDTH));
        colors.push(pens.map(|pen| pen.color).collect());
    }
    colors
}

fn mark_colors(canvas: &Canvas) -> Vec<Color> {
    let marks = 0..canvas.analysis.plan.marks.len();
    marks
        .map(|mark| canvas.mark_pen(mark, PATH_WIDTH).color)
        .collect()
}

fn play(animations: &[Animation], moment: Moment) -> Layer {
    let mut layer = Layer::default();
    for animation in animations {
        animation(moment, &mut layer);
    }
    layer
}

/// Draws the panels, and starts again with more room for the key whenever they add to it.
fn draw_page(
    canvas: &mut Canvas,
    outlines: &[Outline],
    arrangement: &Arrangement,
    size: Size,
) -> Result<Vec<DrawnPanel>> {
    let mut drawn = Vec::new();
    'tries: for tries_left in (0..LAYOUT_TRIES).rev() {
        canvas.start_again(tries_left > 0);
        drawn.clear();
        let layout = Layout::new(canvas, outlines, arrangement, size)?;
        // A surface is the dearest to draw twice, so it waits until the flat plots have settled.
        for is_flat in [true, false] {
            for (order, room) in layout.rooms.iter().enumerate() {
                if matches!(room, Room::Flat(_)) == is_flat {
                    drawn.extend(draw_panel(canvas, order, room)?);
                }
            }
            if canvas.will_be_redrawn() {
                continue 'tries;
            }
        }
        layout.draw_titles_and_key(canvas);
        break;
    }
    Ok(drawn)
}

fn draw_panel(canvas: &mut Canvas, order: usize, room: &Room) -> Result<Option<DrawnPanel>> {
    let cell = &canvas.analysis.plan.cells[order];
    let (first_shape, first_animation) = (canvas.backdrop.0.len(), canvas.animations.len());
    canvas.panel = order;
    panels::draw(canvas, cell, room)?;
    let Some(plot) = canvas.plot.take() else {
        return Ok(None);
    };
    let mut studies = Vec::new();
    for &index in &cell.studies {
        studies.push((index, canvas.path_pen(index, 0, PATH_WIDTH)));
    }
    let group = Group {
        panel: cell.panel,
        studies,
        room: room.bounds(),
        shapes: first_shape..canvas.backdrop.0.len(),
        plot,
    };
    Ok(Some(DrawnPanel {
        order,
        group,
        animations: first_animation..canvas.animations.len(),
    }))
}
