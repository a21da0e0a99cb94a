//! Reads the rows of a text, in chunks of lines on several threads.

use std::cell::LazyCell;
use std::ops::Range;

use super::plain::PlainReader;
use super::records::{Records, Syntax, TextRecord};
use crate::data::table::cell::Record;
use crate::data::table::column::{ColumnProfile, Kind};
use crate::data::table::convert::{Converter, ReadColumns, RowAction, Skipped};
use crate::data::table::extract::{Body, ColumnScan};
use crate::data::table::fault::{CellPlace, Fault};
use crate::data::table::row::CellLayout;
use crate::math::parallel;
use crate::math::progress::{Progress, Stage};

const CHUNK_BYTES: usize = 1 << 18;
const NANOSECONDS_PER_BYTE: usize = 2;

pub struct Lines<'a> {
    pub text: &'a [u8],
    /// The offset of the first line below the header.
    pub start: usize,
    pub syntax: Syntax,
}

/// How many rows of one chunk were kept and skipped.
#[derive(Default)]
struct ChunkCounts {
    rows: usize,
    skipped: Skipped,
}

/// Why reading a chunk failed, and the offset of the record at fault.
enum ChunkError {
    Fault(usize, String),
    /// A quote does not close within the chunk.
    OpenQuote(usize),
}

impl Body for Lines<'_> {
    fn form(&self) -> CellLayout {
        self.syntax.form()
    }

    fn walk(&self, scan: &mut ColumnScan) {
        let mut records = Records::new(self.text, self.syntax);
        let mut offset = self.start;
        while let Some(line) = records.read_at(offset) {
            offset = line.span.end;
            if !line.is_commented && !scan.visit(line) {
                break;
            }
        }
    }

    fn read(&self, converter: &Converter, progress: &Progress) -> Result<ReadColumns, Fault> {
        let outcome = match self.read_in_chunks(CHUNK_BYTES, converter, progress) {
            // A quoted cell may span lines, and so two chunks.
            Err(ChunkError::OpenQuote(_)) => {
                self.read_in_chunks(self.text.len(), converter, progress)
            }
            outcome => outcome,
        };
        outcome.map_err(|stop| {
            let (offset, message) = match stop {
                ChunkError::Fault(offset, message) => (offset, message),
                ChunkError::OpenQuote(offset) => (
                    offset,
                    "a quote is never closed: close or remove it".to_owned(),
                ),
            };
            let line = memchr::memchr_iter(b'\n', &self.text[..offset]).count() + 1;
            Fault::new(message).at(CellPlace::Line(line))
        })
    }
}

impl Lines<'_> {
    /// Each chunk fills its own part of the final columns, so that no value is held twice.
    fn read_in_chunks(
        &self,
        bytes: usize,
        converter: &Converter,
        progress: &Progress,
    ) -> Result<ReadColumns, ChunkError> {
        progress.begin(Stage::Reading, self.text.len());
        let work = self.text.len() * NANOSECONDS_PER_BYTE;
        let chunks = self.chunks(bytes);
        let capacities = parallel::map(work, &chunks, |chunk| {
            record_capacity(&self.text[chunk.clone()])
        });
        let total = capacities.iter().sum();
        let mut columns: Vec<_> = converter.used.iter().map(|_| vec![0.0; total]).collect();
        let parts = divide(&mut columns, &capacities);
        let chunk_counts =
            parallel::map(work, chunks.into_iter().zip(parts), |(chunk, mut part)| {
                progress.advance(chunk.len());
                self.read_chunk(chunk, converter, &mut part)
            });

        // Close the gaps that skipped rows and blank lines left.
        let mut skipped = Skipped::default();
        let (mut from, mut to) = (0, 0);
        for (counts, capacity) in chunk_counts.into_iter().zip(capacities) {
            let counts = counts?;
            if from != to {
                for column in &mut columns {
                    column.copy_within(from..from + counts.rows, to);
                }
            }
            skipped.add(counts.skipped.rows, counts.skipped.gaps.into_iter());
            from += capacity;
            to += counts.rows;
        }
        for column in &mut columns {
            column.truncate(to);
        }
        Ok(ReadColumns { columns, skipped })
    }

    /// Whole lines, of at least `bytes` each.
    fn chunks(&self, bytes: usize) -> Vec<Range<usize>> {
        let mut chunks = Vec::new();
        // What is left of the header's line end would leave a gap in every column.
        let mut start = self.start + usize::from(self.text.get(self.start) == Some(&b'\n'));
        while start < self.text.len() {
            let least = self.text.len().min(start + bytes);
            let end = memchr::memchr(b'\n', &self.text[least..])
                .map_or(self.text.len(), |newline| least + newline + 1);
            chunks.push(start..end);
            start = end;
        }
        chunks
    }

    fn read_chunk(
        &self,
        chunk: Range<usize>,
        converter: &Converter,
        part: &mut [&mut [f64]],
    ) -> Result<ChunkCounts, ChunkError> {
        let text = &self.text[chunk.clone()];
        let plain = PlainReader::new(converter, self.syntax);
        // Making a reader costs as much as reading a thousand plain rows.
        let mut records = LazyCell::new(|| Records::new(text, self.syntax));
        let mut row = vec![0.0; part.len()];
        let mut counts = ChunkCounts::default();
        let mut offset = 0;
        loop {
            if let Some(plain) = &plain {
                offset = plain.read(text, offset, part, &mut counts.rows);
            }
            if offset == text.len() {
                return Ok(counts);
            }
            let Some(line) = records.read_at(offset) else {
                return Ok(counts);
            };
            offset = line.span.end;
            let start = chunk.start + line.span.start;
            if line.is_commented && !is_row(line, converter.columns) {
                continue;
            }
            if has_open_quote(line, &text[line.span.clone()], self.syntax.quote) {
                return Err(ChunkError::OpenQuote(start));
            }
            match converter
                .read(line, &mut row)
                .map_err(|why| ChunkError::Fault(start, why))?
            {
                RowAction::Keep => {
                    for (column, &value) in part.iter_mut().zip(&row) {
                        column[counts.rows] = value;
                    }
                    counts.rows += 1;
                }
                RowAction::Skip => counts.skipped.add_row(&row),
                RowAction::Ignore => {}
            }
        }
    }
}

/// For each of `lengths`, the next slice of that length of every column.
fn divide<'a>(columns: &'a mut [Vec<f64>], lengths: &[usize]) -> Vec<Vec<&'a mut [f64]>> {
    let mut unclaimed: Vec<&mut [f64]> = columns.iter_mut().map(Vec::as_mut_slice).collect();
    let mut parts = Vec::new();
    for &length in lengths {
        let slices = unclaimed
            .iter_mut()
            .filter_map(|rest| rest.split_off_mut(..length));
        parts.push(slices.collect());
    }
    parts
}

/// A row may start with `#` too: with a spreadsheet's #N/A, or with a label such as #1 or #ff0000.
fn is_row(line: &TextRecord, columns: &[ColumnProfile]) -> bool {
    let first = line.entry(0).text();
    let Some(rest) = first.strip_prefix('#') else {
        return false;
    };
    let is_error = ["N/A", "NAME?"].contains(&rest)
        || rest.ends_with('!') && !rest.contains(char::is_lowercase);
    let is_label = matches!(columns[0].kind, Kind::Words(_) | Kind::Empty)
        && rest.starts_with(char::is_alphanumeric)
        && (1..line.width()).any(|column| line.entry(column).read(None).is_numeric());
    line.width() == columns.len() && (is_error || is_label)
}

/// The csv crate ends a record at either `\r` or `\n`.
fn record_capacity(text: &[u8]) -> usize {
    let newlines = memchr::memchr_iter(b'\n', text).count();
    let lone_returns = memchr::memchr_iter(b'\r', text)
        .filter(|&at| text.get(at + 1) != Some(&b'\n'))
        .count();
    newlines + lone_returns + usize::from(!text.ends_with(b"\n"))
}

/// Whether a cell runs over a line break without standing whole between quotes in `written`.
fn has_open_quote(line: &TextRecord, written: &[u8], quote: u8) -> bool {
    if !line.cells.as_slice().contains(&b'\n') {
        return false;
    }
    let quote = char::from(quote);
    line.cells
        .iter()
        .filter(|cell| cell.contains(&b'\n'))
        .any(|cell| {
            let escaped = String::from_utf8_lossy(cell).replace(quote, &format!("{quote}{quote}"));
            let quoted = format!("{quote}{escaped}{quote}");
            memchr::memmem::find(written, quoted.as_bytes()).is_none()
        })
}
