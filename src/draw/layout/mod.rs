//! Gives each panel its plot, so that plots line up, between the titles above and the key below.

mod arrangement;
mod headings;

pub use arrangement::Arrangement;
use arrangement::{Span, TALLEST};
use kurbo::{Insets, Point, Rect, Size};

use super::canvas::Canvas;
use super::chart::{Axes, Chart, check_room};
use super::key::Strip;
use crate::error::Result;
use crate::scene::{Color, Text};

const MARGIN: f64 = 10.0;
const TITLE_TEXT: f64 = 16.0;
const PANEL_TITLE_TEXT: f64 = 13.5;
const NOTE_TEXT: f64 = 10.5;
const UNDER_HEADING_LINE: f64 = 2.0;
const UNDER_FIGURE_HEADING: f64 = 2.0;
const OVER_KEY: f64 = 5.0;
/// The most of the page's height that the key may take.
const KEY_SHARE: f64 = 0.3;
/// A first guess at what ticks and titles need, which is small so that it refuses nothing.
const FIRST_MARGINS: Insets = Insets::new(30.0, 5.0, 0.0, 30.0);
/// Ticks and margins depend on each other. Margins only grow, so a few passes settle them.
const MARGIN_PASSES: usize = 4;
/// The most of the page's height that several panels leave unused.
const MOST_SPARE: f64 = 0.4;
/// Differences below this cannot be seen.
const NEGLIGIBLE: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub title: Option<String>,
    pub notes: Vec<String>,
}

/// What the layout must know of a panel.
#[derive(Clone, Debug)]
pub struct Outline {
    pub heading: Heading,
    /// Whether the title is the name of a cost, which tells the panel from others.
    pub is_named: bool,
    /// `None` for a surface, which frames itself.
    pub axes: Option<Axes>,
}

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

    fn area(&self) -> Rect {
        match self {
            Self::Flat(chart) => chart.area,
            Self::Solid(room) => *room,
        }
    }
}

/// A heading, set.
#[derive(Default)]
struct Block(Vec<(Text, Color)>);

impl Block {
    fn new(canvas: &Canvas, heading: &Heading, title_size: f64, width: f64) -> Self {
        let mut lines = Vec::new();
        if let Some(title) = &heading.title {
            let text = canvas.fonts.wrap(title, title_size, width, 2);
            lines.push((text, canvas.palette.ink));
        }
        if !heading.notes.is_empty() {
            let notes = canvas.words.note_line(&heading.notes);
            let text = canvas.fonts.wrap(&notes, NOTE_TEXT, width, 3);
            lines.push((text, canvas.palette.muted));
        }
        Self(lines)
    }

    fn height(&self) -> f64 {
        let heights = self.0.iter().map(|(text, _)| text.size().height);
        heights.map(|height| height + UNDER_HEADING_LINE).sum()
    }

    /// Draws it from the top of `cell`, centred on `middle` as far as the cell allows.
    fn draw(self, canvas: &mut Canvas, cell: Rect, middle: f64) {
        let mut top = cell.y0;
        for (text, color) in self.0 {
            let Size { width, height } = text.size();
            let x = middle.min(cell.x1 - width / 2.0).max(cell.x0 + width / 2.0);
            let centre = Point::new(x, top + height / 2.0);
            canvas.backdrop.text(text, centre, 0.0, color);
            top += height + UNDER_HEADING_LINE;
        }
    }
}

pub struct Layout {
    pub rooms: Vec<Room>,
    /// All that is used of the canvas.
    page: Rect,
    cells: Vec<Rect>,
    figure_heading: Block,
    headings: Vec<Block>,
    strip: Strip,
    caption: Block,
}

impl Layout {
    /// Leaves room for the canvas's key as it now stands.
    pub fn new(
        canvas: &Canvas,
        outlines: &[Outline],
        arrangement: &Arrangement,
        size: Size,
    ) -> Result<Self> {
        check_room(size / 2.0)?;
        let shapes: Vec<Option<f64>> = outlines
            .iter()
            .map(|outline| outline.axes.as_ref().and_then(Axes::shape))
            .collect();
        let arrangement = arrangement.suited_to(&shapes);
        let page = size.to_rect().inset(-MARGIN);
        let layout = Self::on_page(canvas, outlines, &arrangement, page)?;
        // Height that the plots cannot use goes above and below the whole, which keeps the parts together.
        let spare = layout.spare_height(outlines, &arrangement);
        if spare < NEGLIGIBLE {
            return Ok(layout);
        }
        let shorter = page.inflate(0.0, -spare / 2.0);
        Self::on_page(canvas, outlines, &arrangement, shorter)
    }

    fn on_page(
        canvas: &Canvas,
        outlines: &[Outline],
        arrangement: &Arrangement,
        page: Rect,
    ) -> Result<Self> {
        let typed = canvas.words.typed_title();
        let (figure, panels) = headings::share_out(outlines, &arrangement.spans, typed);
        let mut figure_heading = Block::new(canvas, &figure, TITLE_TEXT, page.width());
        // With no title to hang from, shared notes make a caption.
        let mut caption = Block::default();
        if figure.title.is_none() {
            std::mem::swap(&mut caption, &mut figure_heading);
        }
        let key_room = Size::new(page.width(), KEY_SHARE * page.height());
        let strip = canvas.key.set(canvas.fonts, key_room);
        let mut body = page;
        body.y0 += with_gap(figure_heading.height(), UNDER_FIGURE_HEADING);
        body.y1 -= with_gap(strip.height() + caption.height(), OVER_KEY);

        let cells = arrangement.cells(body);
        let title_size = if cells.len() == 1 {
            TITLE_TEXT
        } else {
            PANEL_TITLE_TEXT
        };
        let mut headings = Vec::new();
        for (heading, cell) in panels.iter().zip(&cells) {
            headings.push(Block::new(canvas, heading, title_size, cell.width()));
        }
        let rooms = aligned_rooms(canvas, outlines, &arrangement.spans, &cells, &headings)?;
        Ok(Self {
            rooms,
            page,
            cells,
            figure_heading,
            headings,
            strip,
            caption,
        })
    }

    /// How much shorter the page must be for every plot to fill its row with a sane shape.
    fn spare_height(&self, outlines: &[Outline], arrangement: &Arrangement) -> f64 {
        let mut spare: f64 = 0.0;
        for (index, room) in self.rooms.iter().enumerate() {
            let (Room::Flat(chart), Some(axes)) = (room, &outlines[index].axes) else {
                continue;
            };
            let unused = match axes.shape() {
                Some(_) => chart.room.height() - chart.area.height(),
                None if outlines.len() > 1 => chart.area.height() - TALLEST * chart.area.width(),
                None => 0.0,
            };
            let rows = arrangement.rows() as f64 / arrangement.spans[index].rows.len() as f64;
            spare = spare.max(unused * rows);
        }
        // A very wide map must not flatten its neighbours.
        if outlines.len() > 1 {
            spare = spare.min(MOST_SPARE * self.page.height());
        }
        spare
    }

    pub fn draw_titles_and_key(self, canvas: &mut Canvas) {
        let middle = self.page.center().x;
        self.figure_heading.draw(canvas, self.page, middle);
        for ((heading, cell), room) in self.headings.into_iter().zip(self.cells).zip(&self.rooms) {
            heading.draw(canvas, cell, room.area().center().x);
        }
        let mut foot = self.page;
        foot.y0 = foot.y1 - self.caption.height() + UNDER_HEADING_LINE;
        let top = Point::new(
            middle,
            self.page.y1 - self.caption.height() - self.strip.height(),
        );
        self.caption.draw(canvas, foot, middle);
        for (from, layer) in self.strip.layers(top, canvas.palette) {
            canvas.reveal(from, layer);
        }
    }
}

/// The room that something of `height` takes, which is none if it is empty.
fn with_gap(height: f64, gap: f64) -> f64 {
    if height > 0.0 { height + gap } else { 0.0 }
}

/// The plots, with one edge wherever their cells have one.
fn aligned_rooms(
    canvas: &Canvas,
    outlines: &[Outline],
    spans: &[Span],
    cells: &[Rect],
    headings: &[Block],
) -> Result<Vec<Room>> {
    let mut margins = Vec::new();
    for outline in outlines {
        margins.push(
            outline
                .axes
                .as_ref()
                .map_or(Insets::ZERO, |_| FIRST_MARGINS),
        );
    }
    let mut rooms = Vec::new();
    for _ in 0..MARGIN_PASSES {
        rooms.clear();
        let mut needs = margins.clone();
        for (need, heading) in needs.iter_mut().zip(headings) {
            need.y0 += heading.height();
        }
        let mut is_settled = true;
        for (index, outline) in outlines.iter().enumerate() {
            let shared = shared_margins(index, spans, &needs);
            let Some(axes) = &outline.axes else {
                let mut room = cells[index];
                room.y0 += shared.y0;
                check_room(room.size())?;
                rooms.push(Room::Solid(room));
                continue;
            };
            let chart = Chart::new(canvas, axes, cells[index] - shared)?;
            let grown = widest(margins[index], chart.margins);
            is_settled &= (grown.size() - margins[index].size()).max_side() < NEGLIGIBLE;
            margins[index] = grown;
            rooms.push(Room::Flat(Box::new(chart)));
        }
        if is_settled {
            break;
        }
    }
    Ok(rooms)
}

/// On each side, the most that any panel needs whose cell ends on the same line.
fn shared_margins(index: usize, spans: &[Span], needs: &[Insets]) -> Insets {
    let own = &spans[index];
    let mut shared = needs[index];
    for (span, need) in spans.iter().zip(needs) {
        if span.columns.start == own.columns.start {
            shared.x0 = shared.x0.max(need.x0);
        }
        if span.columns.end == own.columns.end {
            shared.x1 = shared.x1.max(need.x1);
        }
        if span.rows.start == own.rows.start {
            shared.y0 = shared.y0.max(need.y0);
        }
        if span.rows.end == own.rows.end {
            shared.y1 = shared.y1.max(need.y1);
        }
    }
    shared
}

fn widest(a: Insets, b: Insets) -> Insets {
    Insets::new(
        a.x0.max(b.x0),
        a.y0.max(b.y0),
        a.x1.max(b.x1),
        a.y1.max(b.y1),
    )
}
