//! The first rows of a table, from which its dialect is decided.

use std::ops::Range;

use super::cell::{self, Cell};
use super::records::{Records, SPACES};
use crate::request::Delimiter;

/// Rows that decide the columns' kinds and decimal marks.
const ROWS: usize = 1000;
/// A wide table makes do with a tenth of them once it has given this many cells.
const CELLS: usize = 20_000;
/// Rows with a number in them that decide the delimiter.
const DELIMITER_ROWS: usize = 50;

pub struct Row {
    pub texts: Vec<String>,
    pub cells: Vec<Cell>,
    /// Its bytes, with any blank lines and comments above it.
    pub span: Range<usize>,
}

impl Row {
    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_numeric())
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
}

/// The rows of `text` that are not blank.
pub fn rows(text: &[u8], delimiter: Delimiter) -> impl Iterator<Item = Row> {
    let mut records = Records::new(text, delimiter, Some(b'#'));
    let mut record = csv::ByteRecord::new();
    let all = std::iter::from_fn(move || {
        let start = records.offset();
        records.read(&mut record).then(|| Row {
            texts: record
                .iter()
                .map(|field| cell::trimmed(&String::from_utf8_lossy(field)).to_owned())
                .collect(),
            cells: record.iter().map(|field| cell::read(field, None)).collect(),
            span: start..records.offset(),
        })
    });
    let within_budget = |cells: &mut usize, (index, row): (usize, Row)| {
        *cells += row.cells.len();
        (index < ROWS / 10 || *cells <= CELLS).then_some(row)
    };
    all.filter(|row| row.filled_width() > 0)
        .take(ROWS)
        .enumerate()
        .scan(0, within_budget)
}

/// The commonest number of cells among rows that hold a number; the larger, in a tie.
pub fn usual_length(rows: &[Row]) -> Option<usize> {
    let mut lengths: Vec<_> = rows
        .iter()
        .filter(|row| row.has_number())
        .map(|row| row.cells.len())
        .collect();
    lengths.sort_unstable();
    lengths
        .chunk_by(usize::eq)
        .max_by_key(|run| run.len())
        .map(|run| run[0])
}

/// The delimiter that gives the most regular and most numeric table. The earlier wins a tie.
pub fn likeliest_delimiter(text: &[u8]) -> Delimiter {
    let head = &text[..text.len().min(1 << 20)];
    let present = |delimiter: &Delimiter| {
        memchr::memchr(delimiter.0, head).is_some()
            || (*delimiter == SPACES && head.contains(&b'\t'))
    };
    let candidates: Vec<_> = b"\t;|, "
        .map(Delimiter)
        .into_iter()
        .filter(present)
        .collect();
    if let [only] = candidates[..] {
        return only;
    }
    let scored = candidates
        .into_iter()
        .rev()
        .map(|delimiter| (plausibility(head, delimiter), delimiter));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Delimiter(b','), |(_, delimiter)| delimiter)
}

fn plausibility(text: &[u8], delimiter: Delimiter) -> f64 {
    let mut numeric_rows = 0;
    let until_enough = |row: &Row| {
        numeric_rows += usize::from(row.has_number());
        numeric_rows <= DELIMITER_ROWS
    };
    let rows: Vec<Row> = rows(text, delimiter).take_while(until_enough).collect();
    let Some(length) = usual_length(&rows).filter(|&length| length > 1) else {
        return 0.0;
    };
    let regular = |row: &&Row| row.cells.len() == length && row.has_number();
    let above = rows.iter().take_while(|row| !regular(row)).count();
    let cells = || {
        rows.iter()
            .filter(regular)
            .flat_map(|row| &row.cells)
            .filter(|&&cell| cell != Cell::Missing)
    };
    let numeric_share =
        cells().filter(|cell| cell.is_numeric()).count() as f64 / cells().count() as f64;
    let header_agreement = match above.checked_sub(1).map(|index| rows[index].cells.len()) {
        Some(names) if names == length => 1.0,
        Some(names) if names + 1 == length && names > 1 => 0.5,
        _ => 0.0,
    };
    // Lines above the table count for little: they may be titles, or rows that a wrong delimiter broke.
    let lines = (rows.len() - above) as f64 + 0.02 * above as f64;
    (numeric_share + header_agreement) * rows.iter().filter(regular).count() as f64 / lines
}
