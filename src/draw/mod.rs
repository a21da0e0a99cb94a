//! A resolved figure drawn as panels: a scene that stands still, and what moves over it.

mod annotations;
mod axis;
mod calendar;
mod canvas;
mod chart;
mod coincidence;
mod footprint;
mod graph;
mod isolines;
mod key;
mod layout;
mod marker;
mod panels;
mod placer;
mod ring_labels;
pub mod scene;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use canvas::{AXIS_TEXT, TICK_TEXT};
use canvas::{Animation, Canvas};
use kurbo::Size;
use layout::{Arrangement, Layout, Room};
pub use panels::fit::dot_radius;
use scene::{Fonts, Group, Layer, Scene};

use crate::figure::spec::{FigureSpec, Moment};
use crate::request::error::Result;

/// Making room for the key can push more labels into it. After this many tries it is closed.
const LAYOUT_TRIES: usize = 4;
/// Where titles and keys take more of the height than this, the text shrinks by a factor between these.
const MOST_TEXT_SHARE: f64 = 1.0 / 3.0;
const LEAST_SHRINKING: f64 = 1.1;
const MOST_SHRINKING: f64 = 1.25;

pub struct Drawing {
    pub scene: Scene,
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
    pub fn new(figure: &FigureSpec, fonts: &Arc<Fonts>) -> Result<Self> {
        let paper = &figure.paper;
        let arrangement = Arrangement::best(&figure.panels, paper);
        let mut size = arrangement.canvas_size(paper);
        let mut canvas = Canvas::new(figure, fonts);
        let (mut drawn, text_share) = draw_page(&mut canvas, &arrangement, size)?;
        if text_share > MOST_TEXT_SHARE && paper.font_size.is_none() {
            // More units on the same paper make the text smaller.
            size *= (text_share / MOST_TEXT_SHARE).clamp(LEAST_SHRINKING, MOST_SHRINKING);
            canvas = Canvas::new(figure, fonts);
            (drawn, _) = draw_page(&mut canvas, &arrangement, size)?;
        }
        drawn.sort_by_key(|panel| panel.order);
        let spans = drawn.iter().map(|panel| panel.animations.clone()).collect();
        let scene = Scene {
            size,
            inches: paper.inches,
            pixels: paper.pixels,
            background: figure.palette.paper,
            transparent: paper.is_transparent,
            title: figure.name.clone(),
            description: figure.description(),
            fonts: Arc::clone(fonts),
            backdrop: canvas.backdrop,
            groups: drawn.into_iter().map(|panel| panel.group).collect(),
        };
        Ok(Self {
            scene,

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

fn play(animations: &[Animation], moment: Moment) -> Layer {
    let mut layer = Layer::default();
    for animation in animations {
        animation(moment, &mut layer);
    }
    layer
}

/// Draws the panels, and starts again with more room for the key whenever they add to it.
/// Returns them with the share of the height that titles and keys take.
fn draw_page(
    canvas: &mut Canvas,

    arrangement: &Arrangement,
    size: Size,
) -> Result<(Vec<DrawnPanel>, f64)> {
    for entry in canvas
        .figure
        .panels
        .iter()
        .flat_map(|panel| &panel.items.key)
    {
        canvas.key.add(entry.clone());
    }
    let (mut drawn, mut text_share) = (Vec::new(), 0.0);
    'tries: for tries_left in (0..LAYOUT_TRIES).rev() {
        canvas.start_again(tries_left > 0);
        drawn.clear();
        let layout = Layout::new(canvas, arrangement, size)?;
        // A surface is the slowest to draw twice, so it waits until the flat plots have settled.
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
        text_share = layout.text_share(size);
        layout.draw_titles_and_key(canvas);
        break;
    }
    Ok((drawn, text_share))
}

fn draw_panel(canvas: &mut Canvas, order: usize, room: &Room) -> Result<Option<DrawnPanel>> {
    let panel = &canvas.figure.panels[order];
    let (first_shape, first_animation) = (canvas.backdrop.0.len(), canvas.animations.len());
    canvas.panel = order;
    panels::draw(canvas, panel, room)?;
    let Some(plot) = canvas.plot.take() else {
        return Ok(None);
    };
    let group = Group {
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
