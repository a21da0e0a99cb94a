//! The first rows of a source, from which everything about it is decided.

use std::ops::Range;

use super::cell::{Cell, RawCell, Record};
use crate::request::DecimalMark;

/// Rows that decide the columns' kinds and decimal marks.
const ROWS: usize = 1000;
/// To stay quick, a wide table is sampled only up to this many cells, but for a tenth of `ROWS` at least.
const CELLS: usize = 20_000;

/// How a source separates its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellLayout {
    /// By this character.
    Delimited(u8),
    /// By runs of spaces.
    Aligned,
    /// By their places on a sheet, where notes may stand beside them.
    Sheet,
    /// As columns in memory, which hold nothing but data.
    Values,
}

#[derive(Clone, Default)]
pub struct Row {
    pub texts: Vec<String>,
    pub cells: Vec<Cell>,
    /// Which cells the source holds as text, and not as values.
    is_written: Vec<bool>,
    /// Its bytes in a text, or its index on a sheet.
    pub span: Range<usize>,
    pub line: usize,
    /// The line as it stands in aligned text, where spacing and quotes say what its words are.
    pub as_written: String,
    /// The cells of the last two comments just above it that say something, the nearer first.
    pub comments: [Vec<String>; 2],
}

impl Row {
    pub fn new(record: &impl Record, span: Range<usize>, line: usize) -> Self {
        let entries = (0..record.width()).map(|column| record.entry(column));
        Self {
            texts: entries.clone().map(RawCell::text).collect(),
            cells: entries.clone().map(|entry| entry.read(None)).collect(),
            is_written: entries
                .map(|entry| matches!(entry, RawCell::Text(_)))
                .collect(),
            span,
            line,
            ..Self::default()
        }
    }

    pub fn has_value(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_value())
    }

    /// The number of cells, less empty ones at the end.
    pub fn filled_width(&self) -> usize {
        self.texts
            .iter()
            .rposition(|text| !text.is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).copied().unwrap_or(Cell::Missing)
    }

    pub fn text(&self, column: usize) -> &str {
        self.texts.get(column).map_or("", String::as_str)
    }

    /// The cell's text, unless the source holds it as a value.
    pub fn written(&self, column: usize) -> Option<&str> {
        self.is_written.get(column)?.then(|| self.text(column))
    }

    /// The cell, now that its column's decimal mark is known.
    pub fn read(&self, column: usize, mark: Option<DecimalMark>) -> Cell {
        match (self.cell(column), self.written(column)) {
            (Cell::Ambiguous, Some(text)) => Cell::parse(text, mark),
            (cell, _) => cell,
        }
    }
}

/// The first of `rows` that are not blank.
pub fn sample(rows: impl Iterator<Item = Row>) -> impl Iterator<Item = Row> {
    let mut cells = 0;
    rows.filter(|row| row.filled_width() > 0)
        .take(ROWS)
        .enumerate()
        .map_while(move |(index, row)| {
            cells += row.cells.len();
            (index < ROWS / 10 || cells <= CELLS).then_some(row)
        })
}
