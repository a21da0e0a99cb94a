//! How the panels share the page, and how large their text can be.

use kurbo::{Rect, Size};

use crate::figure::spec::{PanelSpec, Paper};
use crate::request::{self, Panel};

/// Between cells. It is wide, so that an axis title is plainly nearer its own plot than the next.
pub const GUTTER: Size = Size::new(22.0, 11.0);
/// Beside others, a plot is at most this many times as tall as wide.
pub const TALLEST: f64 = 1.4;
/// Width beyond this many heights adds nothing to a plot.
pub const WIDEST: f64 = 2.0;
const WIDEST_MAP: f64 = 1.3;
/// What titles and ticks take from a usual cell.
const USUAL_MARGINS: Size = Size::new(52.0, 62.0);
/// Compared costs share their axis titles, and have a caption each.
const COMPARED_MARGINS: Size = Size::new(34.0, 78.0);
/// The large one of three panels is this many times as wide as the others, or as tall.
const LARGE: f64 = 1.25;
/// A row of maps and surfaces is this many times as tall as the other.
const TALL_ROW: f64 = 1.6;

/// The nominal size of text, in units.
const BASE_TEXT: f64 = 12.0;
/// The figure in which a unit is a point.
const USUAL_FIGURE: Size = Size::new(576.0, 324.0);
/// In a figure of physical size, text shrinks no further than this unless the cells demand it.
const LEAST_READABLE: f64 = 0.7;
/// Text shrinks to leave a cell this many units: alone, among a few, and among more.
const LEAST_LONE_CELL: Size = Size::new(280.0, 215.0);
const LEAST_CELL: Size = Size::new(235.0, 195.0);
const LEAST_IN_ONE_ROW: Size = Size::new(180.0, 225.0);
const LEAST_OF_MANY: Size = Size::new(215.0, 225.0);

/// The columns and rows that a panel covers.
#[derive(Clone, Debug)]
pub struct CellSpan {
    pub columns: std::ops::Range<usize>,
    pub rows: std::ops::Range<usize>,
}

impl CellSpan {
    fn cell(column: usize, row: usize) -> Self {
        Self {
            columns: column..column + 1,
            rows: row..row + 1,
        }
    }
}

/// A grid, and the place of each panel in it.
#[derive(Clone, Debug)]
pub struct Arrangement {
    /// Relative sizes.
    pub widths: Vec<f64>,
    pub heights: Vec<f64>,
    pub spans: Vec<CellSpan>,
}

impl Arrangement {
    /// The arrangement that gives the panels most room of a sane shape.
    pub fn best(panels: &[PanelSpec], paper: &Paper) -> Self {
        let count = panels.len();
        let mut candidates: Vec<Self> = (1..=count).map(|rows| Self::grid(count, rows)).collect();
        if let Some(main) = main_of_three(panels) {
            let mut beside = Self::beside(main);
            candidates.push(beside.clone().transposed());
            for (panel, span) in panels.iter().zip(&beside.spans) {
                if panel.kind == Panel::Contour && span.rows.len() == 1 {
                    beside.heights[span.rows.start] = TALL_ROW;
                }
            }
            candidates.insert(count, beside);
        }
        if let Some(two_rows) = Self::landscapes_on_top(panels) {
            candidates.retain(|grid| grid.heights.len() != 2);
            candidates.push(two_rows);
        }
        if let Some(by_kind) = Self::row_for_each_kind(panels) {
            candidates.push(by_kind);
        }
        candidates.retain(|candidate| candidate.keeps_compared_in_line(panels));
        let mut best = Self::grid(count, 1);
        for candidate in candidates {
            if candidate.merit(panels, paper) > best.merit(panels, paper) {
                best = candidate;
            }
        }
        best.suited_to(panels)
    }

    fn grid(count: usize, rows: usize) -> Self {
        let columns = count.div_ceil(rows);
        let spans = (0..count).map(|index| CellSpan::cell(index % columns, index / columns));
        Self {
            widths: vec![1.0; columns],
            heights: vec![1.0; count.div_ceil(columns)],
            spans: spans.collect(),
        }
    }

    /// One of three panels at full height, with the others stacked beside it in reading order.
    fn beside(main: usize) -> Self {
        let column = main.min(1);
        let mut widths = vec![1.0; 2];
        widths[column] = LARGE;
        let mut spans = vec![CellSpan::cell(1 - column, 0), CellSpan::cell(1 - column, 1)];
        let columns = column..column + 1;
        spans.insert(
            main,
            CellSpan {
                columns,
                rows: 0..2,
            },
        );
        Self {
            widths,
            heights: vec![1.0; 2],
            spans,
        }
    }

    /// A row for each kind of panel that the costs have one each of, beside a column of those that they share.
    fn row_for_each_kind(panels: &[PanelSpec]) -> Option<Self> {
        let kinds: Vec<&[PanelSpec]> = panels.chunk_by(|a, b| a.kind == b.kind).collect();
        let columns = kinds.iter().map(|kind| kind.len()).max()?;
        let shared = kinds.iter().filter(|kind| kind.len() == 1).count();
        let rows = kinds.len() - shared;
        if rows < 2 || shared > rows {
            return None;
        }
        let (mut row, mut shared_row) = (0, 0);
        let mut spans = Vec::new();
        for kind in kinds {
            if kind.len() > 1 {
                spans.extend((0..kind.len()).map(|column| CellSpan::cell(column, row)));
                row += 1;
            } else {
                let end = if shared_row + 1 == shared {
                    rows
                } else {
                    shared_row + 1
                };
                spans.push(CellSpan {
                    columns: columns..columns + 1,
                    rows: shared_row..end,
                });
                shared_row += 1;
            }
        }
        Some(Self {
            widths: vec![1.0; columns + shared.min(1)],
            heights: vec![1.0; rows],
            spans,
        })
    }

    /// Whether panels that are compared stand in one row, unless the figure has no others.
    fn keeps_compared_in_line(&self, panels: &[PanelSpec]) -> bool {
        let mut neighbours = panels.array_windows().zip(self.spans.array_windows());
        panels.iter().all(|panel| panel.kind == panels[0].kind)
            || neighbours.all(|([a, b], [one, other])| a.kind != b.kind || one.rows == other.rows)
    }

    /// Maps and surfaces in a tall row, over the fit and the history.
    fn landscapes_on_top(panels: &[PanelSpec]) -> Option<Self> {
        let mut filled = [0, 0];
        let mut spans = Vec::new();
        for panel in panels {
            let row = usize::from(!matches!(panel.kind, Panel::Contour | Panel::Surface));
            spans.push(CellSpan::cell(filled[row], row));
            filled[row] += 1;
        }
        let columns = filled[0];
        if columns < 2 || !(1..=columns.min(2)).contains(&filled[1]) || filled == [2, 1] {
            return None;
        }
        let last = spans.iter_mut().rfind(|span| span.rows.start == 1)?;
        last.columns.end = columns;
        Some(Self {
            widths: vec![1.0; columns],
            heights: vec![TALL_ROW, 1.0],
            spans,
        })
    }

    fn transposed(mut self) -> Self {
        std::mem::swap(&mut self.widths, &mut self.heights);
        for span in &mut self.spans {
            std::mem::swap(&mut span.columns, &mut span.rows);
        }
        self
    }

    /// Where some plots have a fixed shape, their columns take the width that it calls for.
    fn suited_to(mut self, panels: &[PanelSpec]) -> Self {
        for (span, panel) in self.spans.iter().zip(panels) {
            if let Some(shape) = panel.shape()
                && span.rows.len() == self.heights.len()
            {
                self.widths[span.columns.start] *= shape.clamp(0.8, 1.6);
            }
        }
        self
    }

    /// Each panel's part of `page`, before its margins are known.
    pub fn cells(&self, page: Rect) -> Vec<Rect> {
        let lefts = starts(&self.widths, page.x0, page.width() + GUTTER.width);
        let tops = starts(&self.heights, page.y0, page.height() + GUTTER.height);
        let cells = self.spans.iter().map(|span| {
            Rect::new(
                lefts[span.columns.start],
                tops[span.rows.start],
                lefts[span.columns.end] - GUTTER.width,
                tops[span.rows.end] - GUTTER.height,
            )
        });
        cells.collect()
    }

    /// The canvas in units. Text is sized to suit the cells unless `--font-size` says otherwise.
    pub fn canvas_size(&self, paper: &Paper) -> Size {
        in_points(paper) / self.points_per_unit(paper)
    }

    fn points_per_unit(&self, paper: &Paper) -> f64 {
        if let Some(points) = paper.font_size {
            return points / BASE_TEXT;
        }
        let page = in_points(paper);
        let proportional = (page.area() / USUAL_FIGURE.area()).sqrt();
        let wanted = match paper.size {
            request::Size::Inches(_) => proportional.max(LEAST_READABLE),
            request::Size::Pixels(_) => proportional,
        };
        let least = match self.spans.len() {
            1 => LEAST_LONE_CELL,
            2 | 3 => LEAST_CELL,
            _ if self.heights.len() == 1 => LEAST_IN_ONE_ROW,
            _ => LEAST_OF_MANY,
        };
        let width = page.width / self.widths.len() as f64;
        let height = page.height / self.heights.len() as f64;
        wanted.min(width / least.width).min(height / least.height)
    }

    /// The mean logarithm of the plots' useful areas, with a penalty on empty cells and small text.
    fn merit(&self, panels: &[PanelSpec], paper: &Paper) -> f64 {
        let mut sum = 0.0;
        let cells = self.cells(self.canvas_size(paper).to_rect());
        for (cell, panel) in cells.iter().zip(panels) {
            let shape = panel.shape();
            let margins = if panel.is_named {
                COMPARED_MARGINS
            } else {
                USUAL_MARGINS
            };
            let width = (cell.width() - margins.width).max(1.0);
            let height = (cell.height() - margins.height).max(1.0);
            let widest = shape.unwrap_or(if panel.kind == Panel::Contour {
                WIDEST_MAP
            } else {
                WIDEST
            });
            let tallest = shape.map_or(TALLEST, f64::recip);
            sum += (width.min(widest * height) * height.min(tallest * width)).ln();
        }
        let covered = self
            .spans
            .iter()
            .map(|span| span.columns.len() * span.rows.len());
        let filled =
            covered.sum::<usize>() as f64 / (self.widths.len() * self.heights.len()) as f64;
        // Two powers of the unit turn areas into square points, and the rest is for the text.
        sum / self.spans.len() as f64 + 0.6 * filled.ln() + 2.5 * self.points_per_unit(paper).ln()
    }
}

/// The figure in points.
fn in_points(paper: &Paper) -> Size {
    let [width, height] = paper.inches;
    Size::new(width, height) * 72.0
}

/// Where each of `shares` of `length` starts, and where the last ends.
fn starts(shares: &[f64], origin: f64, length: f64) -> Vec<f64> {
    let unit = length / shares.iter().sum::<f64>();
    let mut starts = vec![origin];
    for (index, share) in shares.iter().enumerate() {
        starts.push(starts[index] + share * unit);
    }
    starts
}

/// The one of three panels that shows the cost itself. Costs that are compared are drawn alike, so have none.
fn main_of_three(panels: &[PanelSpec]) -> Option<usize> {
    let [a, b, c] = panels else { return None };
    if a.kind == b.kind || b.kind == c.kind {
        return None;
    }
    [Panel::Surface, Panel::Contour, Panel::Curve]
        .into_iter()
        .find_map(|kind| panels.iter().position(|panel| panel.kind == kind))
}
