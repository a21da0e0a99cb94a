//! Which words stand over the whole figure, and which over each panel.

use kurbo::{Point, Rect, Size};

use super::arrangement::CellSpan;
use crate::draw::canvas::Canvas;
use crate::draw::chart::Axes;
use crate::draw::scene::{Color, Text};
use crate::figure::spec::{Heading, PanelSpec};

const NOTE_TEXT: f64 = 10.5;
const UNDER_LINE: f64 = 2.0;
const MOST_TITLE_LINES: usize = 2;
/// A title is set this much smaller before it is broken.
const LEAST_TITLE_SCALE: f64 = 0.82;
/// Enough that no number is ever cut short.
const MOST_NOTE_LINES: usize = 8;

/// A heading, set.
#[derive(Default)]
pub struct Lettering(Vec<(Text, Color)>);

impl Lettering {
    pub fn new(canvas: &Canvas, heading: &Heading, title_size: f64, width: f64) -> Self {
        let mut lines = Vec::new();
        if let Some(title) = &heading.title {
            let fitting =
                title_size * (width - 1.0) / canvas.fonts.set(title, title_size).size().width;
            let size = if fitting < LEAST_TITLE_SCALE * title_size {
                title_size
            } else {
                fitting.min(title_size)
            };
            let text = canvas.fonts.wrap(title, size, width, MOST_TITLE_LINES);
            lines.push((text, canvas.palette.ink));
        }
        if !heading.notes.is_empty() {
            let notes = note_lines(canvas, &heading.notes, width).join("\n");
            let text = canvas.fonts.wrap(&notes, NOTE_TEXT, width, MOST_NOTE_LINES);
            lines.push((text, canvas.palette.muted));
        }
        Self(lines)
    }

    pub fn size(&self) -> Size {
        let mut size = Size::ZERO;
        for (text, _) in &self.0 {
            size.width = size.width.max(text.size().width);
            size.height += text.size().height + UNDER_LINE;
        }
        size
    }

    /// Draws it from the top of `cell`, centred on `middle` as far as the cell allows.
    pub fn draw(self, canvas: &mut Canvas, cell: Rect, middle: f64) {
        let mut top = cell.y0;
        for (text, color) in self.0 {
            let Size { width, height } = text.size();
            let centre = Point::new(centred(cell, middle, width), top + height / 2.0);
            canvas.backdrop.text(text, centre, 0.0, color);
            top += height + UNDER_LINE;
        }
    }
}

/// As many whole notes on each line as fit.
fn note_lines(canvas: &Canvas, mut notes: &[String], width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    while !notes.is_empty() {
        let line = |count: usize| canvas.words.note_line(&notes[..count]);
        let fits = |&count: &usize| canvas.fonts.set(&line(count), NOTE_TEXT).size().width <= width;
        let count = (2..=notes.len()).rfind(fits).unwrap_or(1);
        lines.push(line(count));
        notes = &notes[count..];
    }
    lines
}

/// The nearest to `middle` that something of `width` can be centred within `cell`.
pub fn centred(cell: Rect, middle: f64, width: f64) -> f64 {
    let play = (cell.width() - width).max(0.0) / 2.0;
    middle.clamp(cell.center().x - play, cell.center().x + play)
}

/// A panel's axes. Among compared costs, an axis title is left to the first of a row and the last of a column.
pub fn axes_without_repeats(
    panels: &[PanelSpec],
    spans: &[CellSpan],
    index: usize,
) -> Option<Axes> {
    let mut axes = Axes::for_panel(&panels[index])?;
    let (titles, own) = (axes.titles.clone(), &spans[index]);
    for (other, span) in panels.iter().zip(spans) {
        if Axes::for_panel(other).is_none_or(|other| other.titles != titles) {
            continue;
        }
        if span.columns == own.columns && span.rows.start == own.rows.end {
            axes.titles[0].clear();
        }
        if span.rows == own.rows && span.columns.end == own.columns.start {
            axes.titles[1].clear();
        }
    }
    Some(axes)
}

/// The figure's heading and each panel's, with nothing said twice.
pub fn share_out(
    panels: &[PanelSpec],
    spans: &[CellSpan],
    typed: Option<String>,
) -> (Heading, Vec<Heading>) {
    let mut headings: Vec<Heading> = Vec::new();
    for panel in panels {
        headings.push(panel.heading.clone());
    }
    let mut figure = Heading::default();
    if headings
        .iter()
        .all(|other| other.title == headings[0].title)
    {
        figure.title = headings[0].title.clone();
    }
    for note in headings.iter().flat_map(|heading| &heading.notes) {
        if is_shared(note, panels) && !figure.notes.contains(note) {
            figure.notes.push(note.clone());
        }
    }
    for heading in &mut headings {
        heading.notes.retain(|note| !figure.notes.contains(note));
        if figure.title.is_some() {
            heading.title = None;
        }
    }
    drop_repeats(&mut headings, panels, spans);

    if let Some(typed) = typed {
        if typed.is_empty() {
            for (heading, panel) in headings.iter_mut().zip(panels) {
                // Without its name, a panel could not be told from those of the other costs.
                let name = heading.title.take().filter(|_| panel.is_named);
                heading.notes = Vec::from_iter(name);
            }
            figure.notes.clear();
        }
        figure.title = Some(typed).filter(|title| !title.is_empty());
    }
    if let [only] = &mut headings[..] {
        // A lone panel's heading is centred on its plot, not on the page.
        *only = std::mem::take(&mut figure);
    }
    (figure, headings)
}

/// Whether every panel has the note, or every one of a kind that has several.
fn is_shared(note: &String, panels: &[PanelSpec]) -> bool {
    let all_have_it = |panels: &[PanelSpec]| {
        panels
            .iter()
            .all(|panel| panel.heading.notes.contains(note))
    };
    let mut kinds = panels.chunk_by(|a, b| a.kind == b.kind);
    all_have_it(panels) || kinds.any(|kind| kind.len() > 1 && all_have_it(kind))
}

/// A heading that panels share stays with the largest or else the first.
/// One that names a cost goes only where the panel above has said it.
fn drop_repeats(headings: &mut [Heading], panels: &[PanelSpec], spans: &[CellSpan]) {
    let mut order: Vec<usize> = (0..headings.len()).collect();
    order.sort_by_key(|&index| {
        std::cmp::Reverse(spans[index].rows.len() * spans[index].columns.len())
    });
    for (rank, &index) in order.iter().enumerate() {
        for &earlier in &order[..rank] {
            let said = &panels[earlier].heading;
            let is_covered =
                !panels[index].is_named || spans[earlier].columns == spans[index].columns;
            if is_covered && said.title == panels[index].heading.title {
                headings[index].title = None;
                headings[index]
                    .notes
                    .retain(|note| !said.notes.contains(note));
            }
        }
    }
}
