//! Shares the canvas out among the panels, under their titles.

use kurbo::{Point, Rect, Size};

use super::canvas::Canvas;
use super::captions;
use super::panels::fit;
use crate::analysis::{Analysis, Study};
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::request::{Look, Panel, Size as Paper, limits};
use crate::scene::{Color, Text, Words};

const MARGIN: f64 = 10.0;
const GUTTER: f64 = 18.0;
const TITLE_TEXT: f64 = 16.0;
const PANEL_TITLE_TEXT: f64 = 13.5;
const NOTE_TEXT: f64 = 10.5;
/// The nominal size of text, in units.
const BASE_TEXT: f64 = 12.0;
/// Text shrinks to leave a cell this many units.
const LEAST_CELL: Size = Size::new(280.0, 215.0);
/// A usual plot's centre lies this far to the right of its cell's.
const PLOT_OFFSET: f64 = 18.5;

/// A panel with the studies that it shows.
pub struct Cell {
    pub panel: Panel,
    pub studies: Vec<usize>,
}

/// Costs share a panel where that can be read, and stand side by side otherwise.
pub fn cells(analysis: &Analysis) -> Result<Vec<Cell>> {
    let (all, panels): (Vec<usize>, _) =
        ((0..analysis.studies.len()).collect(), &analysis.plan.panels);
    let one_scale = analysis
        .studies
        .iter()
        .all(|study| study.scale() == analysis.studies[0].scale());
    let mut cells = Vec::new();
    for &panel in panels {
        let shared =
            matches!(panel, Panel::Curve | Panel::History) || panel == Panel::Fit && one_scale;
        cells.extend(
            all.chunks(if shared { all.len() } else { 1 })
                .map(|studies| Cell {
                    panel,
                    studies: studies.to_vec(),
                }),
        );
    }
    if cells.len() > limits::PANELS {
        refuse!(
            Field::Show,
            "--show and the list of costs make {} panels, and the limit is {}",
            cells.len(),
            limits::PANELS
        );
    }
    Ok(cells)
}

/// The number of columns that keeps the cells nearest to square.
fn columns(count: usize, [width, height]: [f64; 2]) -> usize {
    let side = |columns: &usize| {
        (width / *columns as f64 / 1.05).min(height / count.div_ceil(*columns) as f64)
    };
    let best = (1..=count)
        .max_by(|a, b| side(a).total_cmp(&side(b)))
        .unwrap_or(1);
    // The same rows, evenly filled.
    count.div_ceil(count.div_ceil(best))
}

/// The canvas in units. Text is sized to suit the cells unless `--font-size` says otherwise.
pub fn canvas_size(look: &Look, cells: usize) -> Size {
    let [width, height] = look.inches().map(|side| side * 72.0);
    let across = columns(cells, [width, height]);
    let cell = Size::new(
        width / across as f64,
        height / cells.div_ceil(across) as f64,
    );
    // Text keeps its proportion to the default figure, as long as each cell can bear it.
    let proportional = (width * height / (576.0 * 324.0)).sqrt();
    let readable = if let Paper::Inches(_) = look.size {
        proportional.max(0.7)
    } else {
        proportional
    };
    // Beside others, a narrow cell gives up some plot before its text shrinks.
    let least_width = if cells > 1 {
        (170.0 + 0.48 * cell.width / proportional).min(320.0)
    } else {
        LEAST_CELL.width
    };
    let suited = readable
        .min(cell.width / least_width)
        .min(cell.height / LEAST_CELL.height);
    let points_per_unit = look.font_size.map_or(suited, |points| points / BASE_TEXT);
    Size::new(width, height) / points_per_unit
}

/// The title of the whole figure, as plain text.
pub fn title(analysis: &Analysis, look: &Look) -> String {
    look.title
        .clone()
        .unwrap_or_else(|| format!("Cost function {}", captions::cost_symbol(analysis)))
}

/// Draws the titles, and returns the room left for each cell.
pub fn arrange(canvas: &mut Canvas, size: Size, cells: &[Cell]) -> Vec<Rect> {
    let mut page = size.to_rect().inset(-MARGIN);
    let typed = canvas.look.title.clone().map(Words::WithMaths);
    if let Some(title) = typed
        .as_ref()
        .filter(|title| cells.len() > 1 && !title.source().is_empty())
    {
        let text = canvas.fonts.set_within(title, TITLE_TEXT, page.width(), 2);
        page.y0 = hang(
            canvas,
            text,
            Point::new(page.center().x, page.y0),
            canvas.palette.ink,
        ) + 5.0;
    }
    let across = columns(cells.len(), canvas.look.inches());
    let down = cells.len().div_ceil(across);
    let pitch = Size::new(
        (page.width() + GUTTER) / across as f64,
        (page.height() + MARGIN) / down as f64,
    );
    let mut rooms = Vec::new();
    for (row, cells_in_row) in cells.chunks(across).enumerate() {
        let first = rooms.len();
        for (column, cell) in cells_in_row.iter().enumerate() {
            let origin = page.origin() + (column as f64 * pitch.width, row as f64 * pitch.height);
            let mut room =
                Rect::from_origin_size(origin, (pitch.width - GUTTER, pitch.height - MARGIN));
            let (own, notes) = heading(canvas, cell);
            let (title, text_size) = match cells.len() {
                1 => (typed.clone().unwrap_or(Words::Plain(own)), TITLE_TEXT),
                _ => (Words::Plain(own), PANEL_TITLE_TEXT),
            };
            let lines = [
                (title, text_size, 2, canvas.palette.ink),
                (
                    Words::Plain(notes.join("  ·  ")),
                    NOTE_TEXT,
                    3,
                    canvas.palette.muted,
                ),
            ];
            for (words, text_size, most_lines, color) in
                lines.into_iter().filter(|line| !line.0.source().is_empty())
            {
                let text = canvas
                    .fonts
                    .set_within(&words, text_size, room.width(), most_lines);
                // Over the plot rather than the cell, where there is room to shift.
                let shift = if cell.panel == Panel::Surface {
                    0.0
                } else {
                    ((room.width() - text.size().width) / 2.0).min(PLOT_OFFSET)
                };
                room.y0 = hang(
                    canvas,
                    text,
                    Point::new(room.center().x + shift, room.y0),
                    color,
                );
            }
            rooms.push(room);
        }
        let top = rooms[first..]
            .iter()
            .map(|room| room.y0)
            .fold(0.0, f64::max);
        rooms[first..].iter_mut().for_each(|room| room.y0 = top);
    }
    rooms
}

/// Draws text centred below `top`, and returns where the next line may start.
fn hang(canvas: &mut Canvas, text: Text, top: Point, color: Color) -> f64 {
    let height = text.size().height;
    canvas
        .backdrop
        .text(text, top + (0.0, height / 2.0), 0.0, color);
    top.y + height + 2.5
}

/// A cell's own title and notes.
fn heading(canvas: &Canvas, cell: &Cell) -> (String, Vec<String>) {
    let analysis = canvas.analysis;
    let studies: Vec<&Study> = cell
        .studies
        .iter()
        .map(|&index| &analysis.studies[index])
        .collect();
    let name = captions::study_name(analysis, studies[0]).filter(|_| studies.len() == 1);
    let (title, notes) = match cell.panel {
        Panel::Fit => fit::heading(analysis, studies[0]),
        Panel::History => {
            let moved: Vec<String> = analysis
                .plan
                .moving
                .iter()
                .map(|&index| analysis.parameters.symbol(index))
                .collect();
            let mut notes = vec![if moved.len() > 6 {
                format!("moving {} parameters", moved.len())
            } else {
                format!("moving {}", moved.join(", "))
            }];
            if analysis
                .plan
                .panels
                .iter()
                .all(|panel| matches!(panel, Panel::History | Panel::Fit))
            {
                notes.extend(captions::notes(
                    analysis,
                    &Look {
                        hide_minimum: true,
                        ..canvas.look.clone()
                    },
                    &studies,
                ));
            }
            ("Cost at each step".to_owned(), notes)
        }
        _ => (
            title(analysis, &Look::default()),
            captions::notes(analysis, canvas.look, &studies),
        ),
    };
    let capitalised = |name: String| name[..1].to_uppercase() + &name[1..];
    (name.map_or(title, capitalised), notes)
}
