//! Gives each panel its plot, so that plots line up, between the titles above and the key below.

mod arrangement;
mod grid;
mod headings;

use std::collections::BTreeMap;

pub use arrangement::Arrangement;
use arrangement::CellSpan;
use grid::{Demand, PlotGrid, Proportion};
use headings::{Lettering, centred};
use kurbo::{Insets, Point, Rect, Size};

use super::canvas::Canvas;
use super::chart::{Axes, Chart, check_room};
use super::key::Strip;
use crate::figure::spec::Heading;
use crate::request::error::Result;

const MARGIN: f64 = 10.0;
const TITLE_TEXT: f64 = 16.0;
const PANEL_TITLE_TEXT: f64 = 13.5;
const UNDER_FIGURE_HEADING: f64 = 2.0;
const OVER_KEY: f64 = 5.0;
const BESIDE_KEY: f64 = 24.0;
/// The most of the page's height that the key may take, and of a cell's that its own captions may.
const KEY_SHARE: f64 = 0.3;
/// A first guess at what ticks and titles need, which is small so that it refuses nothing.
const FIRST_MARGINS: Insets = Insets::new(10.0, 5.0, 0.0, 15.0);
/// A surface keeps its ticks and titles within its cell. These make its share that of a flat plot.
const SURFACE_MARGINS: Insets = Insets::new(40.0, 0.0, 0.0, 30.0);
/// Ticks and margins depend on each other. Margins only grow, so a few passes settle them.
const MARGIN_PASSES: usize = 10;
/// Differences below this cannot be seen.
const NEGLIGIBLE: f64 = 0.25;

/// Where a panel is drawn.
#[derive(Clone, Debug)]
pub enum Room {
    Flat(Box<Chart>),
    /// The room for a surface with its axes.
    Solid(Rect),
}

impl Room {
    /// The plot with its ticks and titles.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Flat(chart) => chart.area + chart.margins,
            Self::Solid(room) => *room,
        }
    }

    fn middle(&self) -> f64 {
        match self {
            Self::Flat(chart) => chart.area.center().x,
            Self::Solid(room) => room.center().x,
        }
    }
}

/// A panel while it is being laid out.
struct PanelLayout {
    span: CellSpan,
    axes: Option<Axes>,
    heading: Lettering,
    captions: Strip,
    /// Those of its ticks and axis titles alone.
    margins: Insets,
}

impl PanelLayout {
    fn demand(&self, is_alone: bool) -> Demand {
        let mut margins = self.margins;
        margins.y0 += self.heading.size().height;
        margins.y1 += self.captions_height();
        let form = match self.axes.as_ref().map(|axes| axes.shape) {
            Some(Some(shape)) => Proportion::Fixed(shape),
            Some(None) if !is_alone && self.span.rows.len() == 1 => Proportion::Sane,
            Some(None) | None => Proportion::Any,
        };
        Demand {
            margins,
            form,
            least_width: self.heading.size().width.max(self.captions.size().width),
        }
    }

    fn captions_height(&self) -> f64 {
        with_gap(self.captions.size().height, OVER_KEY)
    }

    fn room(&self, canvas: &Canvas, grid: &PlotGrid) -> Result<Room> {
        let plot = grid.plot(&self.span);
        if let Some(axes) = &self.axes {
            return Ok(Room::Flat(Box::new(Chart::new(canvas, axes, plot)?)));
        }
        let mut room = grid.cell(&self.span);
        // A surface has no frame to line up, and takes what its own heading leaves.
        room.y0 += self.heading.size().height;
        room.y1 -= self.captions_height();
        check_room(room.size())?;
        Ok(Room::Solid(room))
    }

    /// Returns whether its margins had to grow to hold the chart's.
    fn grow_to_hold(&mut self, room: &Room) -> bool {
        let Room::Flat(chart) = room else {
            return false;
        };
        let (old, needed) = (self.margins, chart.margins);
        self.margins = Insets::new(
            old.x0.max(needed.x0),
            old.y0.max(needed.y0),
            old.x1.max(needed.x1),
            old.y1.max(needed.y1),
        );
        (self.margins.size() - old.size()).max_side() > NEGLIGIBLE
    }
}

pub struct Layout {
    pub rooms: Vec<Room>,
    panel_layouts: Vec<PanelLayout>,
    grid: PlotGrid,
    page: Rect,
    heading: Lettering,
    key: Strip,
    footnote: Lettering,
}

impl Layout {
    /// Leaves room for the canvas's key as it now stands.
    pub fn new(canvas: &Canvas, arrangement: &Arrangement, size: Size) -> Result<Self> {
        check_room(size / 2.0)?;
        let panels = &canvas.figure.panels;
        let page = size.to_rect().inset(-MARGIN);
        let typed = canvas.figure.typed_title.clone();
        let (figure, headings) = headings::share_out(panels, &arrangement.spans, typed);
        let mut heading = Lettering::new(canvas, &figure, TITLE_TEXT, page.width());
        let mut footnote = Lettering::default();
        if figure.title.is_none() {
            // With no title to hang from, shared notes go to the foot.
            std::mem::swap(&mut footnote, &mut heading);
        }
        let key = canvas
            .key
            .set_shared(canvas.fonts, &canvas.words, key_room(page));
        let mut body = page;
        body.y0 += with_gap(heading.size().height, UNDER_FIGURE_HEADING);
        body.y1 -= with_gap(foot_height(&key, &footnote, page), OVER_KEY);

        let mut panel_layouts = panel_layouts(canvas, &headings, arrangement, body);
        let mut passes_left = MARGIN_PASSES;
        loop {
            let is_alone = panel_layouts.len() == 1;
            let demands: Vec<Demand> = panel_layouts
                .iter()
                .map(|panel_layout| panel_layout.demand(is_alone))
                .collect();
            let grid = PlotGrid::new(arrangement, &demands, body);
            let mut rooms = Vec::new();
            let mut has_grown = false;
            for panel_layout in &mut panel_layouts {
                let room = panel_layout.room(canvas, &grid)?;
                has_grown |= panel_layout.grow_to_hold(&room);
                rooms.push(room);
            }
            passes_left -= 1;
            if !has_grown || passes_left == 0 {
                // The titles and the key stay beside the plots, however much height is spare.
                let page = page.inflate(0.0, -grid.spare_height() / 2.0);
                return Ok(Self {
                    rooms,
                    panel_layouts,
                    grid,
                    page,
                    heading,
                    key,
                    footnote,
                });
            }
        }
    }

    /// The share of the canvas's height that titles and keys take.
    pub fn text_share(&self, canvas: Size) -> f64 {
        let mut rows = BTreeMap::new();
        for layout in &self.panel_layouts {
            let (above, below): &mut (f64, f64) = rows.entry(layout.span.rows.start).or_default();
            *above = above.max(layout.heading.size().height);
            *below = below.max(layout.captions_height());
        }
        let panels: f64 = rows.values().map(|(above, below)| above + below).sum();
        (self.heading.size().height + panels + foot_height(&self.key, &self.footnote, self.page))
            / canvas.height
    }

    pub fn draw_titles_and_key(self, canvas: &mut Canvas) {
        let middle = self.page.center().x;
        self.heading.draw(canvas, self.page, middle);
        let (key, footnote) = (self.key.size(), self.footnote.size());
        let mut foot = self.page;
        let key_top = Point::new(
            middle,
            foot.y1 - foot_height(&self.key, &self.footnote, foot),
        );
        // Side by side, each moves over by half of the other.
        let shift = |other: Size| {
            if share_a_row(key, footnote, self.page) {
                (other.width + BESIDE_KEY) / 2.0
            } else {
                0.0
            }
        };
        foot.y0 = foot.y1 - footnote.height;
        self.footnote.draw(canvas, foot, middle + shift(key));
        draw_strip(canvas, &self.key, key_top - (shift(footnote), 0.0));
        for (panel_layout, room) in self.panel_layouts.into_iter().zip(&self.rooms) {
            let cell = self.grid.cell(&panel_layout.span);
            let size = panel_layout.captions.size();
            let top = Point::new(
                centred(cell, room.middle(), size.width),
                room.bounds().y1 + OVER_KEY,
            );
            draw_strip(canvas, &panel_layout.captions, top);
            panel_layout.heading.draw(canvas, cell, room.middle());
        }
    }
}

fn panel_layouts(
    canvas: &Canvas,

    headings: &[Heading],
    arrangement: &Arrangement,
    body: Rect,
) -> Vec<PanelLayout> {
    let panels = &canvas.figure.panels;
    let title_size = if panels.len() == 1 {
        TITLE_TEXT
    } else {
        PANEL_TITLE_TEXT
    };
    let mut panel_layouts = Vec::new();
    for (index, cell) in arrangement.cells(body).into_iter().enumerate() {
        let axes = headings::axes_without_repeats(panels, &arrangement.spans, index);
        panel_layouts.push(PanelLayout {
            span: arrangement.spans[index].clone(),
            heading: Lettering::new(canvas, &headings[index], title_size, cell.width()),
            captions: canvas
                .key
                .set_under(index, canvas.fonts, &canvas.words, key_room(cell)),
            margins: if axes.is_some() {
                FIRST_MARGINS
            } else {
                SURFACE_MARGINS
            },
            axes,
        });
    }
    panel_layouts
}

fn share_a_row(key: Size, footnote: Size, page: Rect) -> bool {
    key.area() > 0.0
        && footnote.area() > 0.0
        && key.width + BESIDE_KEY + footnote.width <= page.width()
}

/// The height of the shared key and the footnote together.
fn foot_height(key: &Strip, footnote: &Lettering, page: Rect) -> f64 {
    let (key, footnote) = (key.size(), footnote.size());
    if share_a_row(key, footnote, page) {
        key.height.max(footnote.height)
    } else {
        key.height + footnote.height
    }
}

fn key_room(whole: Rect) -> Size {
    Size::new(whole.width(), KEY_SHARE * whole.height())
}

fn draw_strip(canvas: &mut Canvas, strip: &Strip, top: Point) {
    for (from, layer) in strip.layers(top, canvas.palette) {
        canvas.reveal(from, layer);
    }
}

/// The room that something of `height` takes, which is none if it is empty.
fn with_gap(height: f64, gap: f64) -> f64 {
    if height > 0.0 { height + gap } else { 0.0 }
}
