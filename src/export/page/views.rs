//! The drawings that a page holds: the whole figure, and each panel again at sizes that suit a phone.
//!
//! Shrinking the whole figure would shrink its text.

use std::sync::Arc;

use crate::draw::scene::{Fonts, Layer, Plot, Shape};
use crate::draw::{Drawing, TICK_TEXT};
use crate::figure::spec::{FigureSpec, Moment};
use crate::request::Panel;
use crate::request::error::Result;

/// In units. Two of the first fill an upright phone, and the second fits a frame of 400 × 225 pixels.
const MEDIUM: [f64; 2] = [320.0, 215.0];
const SMALL: [f64; 2] = [232.0, 184.0];
/// A figure with more panels has only the small size, to keep the page light.
const MOST_MEDIUM_PANELS: usize = 2;
/// A panel whose titles and key leave its plot less than this height is drawn larger by these factors.
const LEAST_PLOT_HEIGHT: f64 = 75.0;
const ENLARGEMENTS: [f64; 4] = [1.0, 1.15, 1.35, 1.7];
const POINTS_PER_INCH: f64 = 72.0;
/// At this font size a unit is a point.
const FONT_SIZE: f64 = 12.0;

pub struct View {
    /// The class of its groups in the SVG.
    pub name: String,
    pub drawing: Drawing,
    pub is_whole: bool,
    /// The index of its first panel among the whole figure's.
    pub first_panel: usize,
}

impl View {
    /// Whether the page holds a picture of one of its panels. A small surface is left to the script,
    /// since a picture would double the page.
    pub fn has_still(&self, group: usize) -> bool {
        self.is_whole || matches!(self.drawing.scene.groups[group].plot, Plot::Flat(_))
    }

    /// In units, leaving out exponents and subscripts.
    pub fn smallest_text(&self) -> f64 {
        let overlay = self.drawing.overlay(Moment::Finished);
        let layers: [&Layer; 2] = [&self.drawing.scene.backdrop, &overlay];
        let sizes = layers
            .into_iter()
            .flat_map(|layer| &layer.0)
            .filter_map(|shape| {
                let Shape::Text { text, .. } = shape else {
                    return None;
                };
                text.glyphs.iter().map(|glyph| glyph.size).reduce(f64::max)
            });
        sizes.fold(TICK_TEXT, f64::min)
    }
}

/// The whole figure, and then a list of its `panels` for each size at which all can be drawn.
pub fn layouts(
    whole: &FigureSpec,
    panels: &mut [FigureSpec],
    fonts: &Arc<Fonts>,
) -> Result<Vec<Vec<View>>> {
    let mut layouts = vec![vec![View {
        name: "whole".to_owned(),
        drawing: Drawing::new(whole, fonts)?,
        is_whole: true,
        first_panel: 0,
    }]];
    let has_map = whole.panels.iter().any(|it| it.kind == Panel::Contour);
    let has_medium = panels.len() + usize::from(has_map) <= MOST_MEDIUM_PANELS;
    let sizes = [("medium", MEDIUM), ("small", SMALL)];
    for (name, size) in sizes.into_iter().skip(usize::from(!has_medium)) {
        let views = panels.iter_mut().enumerate().map(|(index, figure)| {
            Some(View {
                name: format!("{name}{index}"),
                drawing: drawn_at(figure, size, fonts)?,
                is_whole: false,
                first_panel: index,
            })
        });
        layouts.extend(views.collect::<Option<Vec<View>>>());
    }
    Ok(layouts)
}

fn drawn_at(figure: &mut FigureSpec, size: [f64; 2], fonts: &Arc<Fonts>) -> Option<Drawing> {
    figure.paper.font_size = Some(FONT_SIZE);
    ENLARGEMENTS.into_iter().find_map(|factor| {
        figure.paper.inches = size.map(|side| factor * side / POINTS_PER_INCH);
        let drawing = Drawing::new(figure, fonts).ok()?;
        let area = match &drawing.scene.groups.first()?.plot {
            Plot::Flat(area) => *area,
            Plot::Solid(plot) => plot.area,
        };
        (area.height() >= LEAST_PLOT_HEIGHT).then_some(drawing)
    })
}
