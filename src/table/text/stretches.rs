//! Reads the rows of a text, a stretch of lines to a thread.

use std::cell::LazyCell;
use std::ops::Range;

use super::plain::PlainReader;
use super::records::{Records, Syntax, TextRecord};
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::table::cell::Record;
use crate::table::column::{ColumnProfile, Kind};
use crate::table::convert::{Converter, ReadColumns, Skipped, Verdict};
use crate::table::extract::{Body, SecondLook};
use crate::table::fault::{CellPlace, Fault};
use crate::table::row::CellForm;

const STRETCH_BYTES: usize = 1 << 18;
const NANOSECONDS_PER_BYTE: usize = 2;

pub struct Lines<'a> {
    pub text: &'a [u8],
    /// The offset of the first line below the header.
    pub start: usize,
    pub syntax: Syntax,
}

/// What one stretch came to.
#[derive(Default)]
struct Tally {
    rows: usize,
    skipped: Skipped,
}

/// Why a stretch was given up, and the offset of the record at fault.
enum Stop {
    Fault(usize, String),
    /// A quote does not close within the stretch.
    OpenQuote(usize),
}

impl Body for Lines<'_> {
    fn form(&self) -> CellForm {
        self.syntax.form()
    }

    fn walk(&self, survey: &mut SecondLook) {
        let mut records = Records::new(self.text, self.syntax);
        let mut offset = self.start;
        while let Some(line) = records.read_at(offset) {
            offset = line.span.end;
            if !line.is_commented && !survey.see(line) {
                break;
            }
        }
    }

    fn read(&self, converter: &Converter, progress: &Progress) -> Result<ReadColumns, Fault> {
        let outcome = match self.read_in_stretches(STRETCH_BYTES, converter, progress) {
            // A quoted cell may span lines, and so two stretches.
            Err(Stop::OpenQuote(_)) => self.read_in_stretches(self.text.len(), converter, progress),
            outcome => outcome,
        };
        outcome.map_err(|stop| {
            let (offset, message) = match stop {
                Stop::Fault(offset, message) => (offset, message),
                Stop::OpenQuote(offset) => (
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
    /// Each stretch fills its own part of the final columns, so that no value is held twice.
    fn read_in_stretches(
        &self,
        bytes: usize,
        converter: &Converter,
        progress: &Progress,
    ) -> Result<ReadColumns, Stop> {
        progress.begin(Stage::Reading, self.text.len());
        let work = self.text.len() * NANOSECONDS_PER_BYTE;
        let stretches = self.stretches(bytes);
        let capacities = parallel::map(work, &stretches, |stretch| {
            most_records(&self.text[stretch.clone()])
        });
        let total = capacities.iter().sum();
        let mut columns: Vec<_> = converter.used.iter().map(|_| vec![0.0; total]).collect();
        let parts = divide(&mut columns, &capacities);
        let tallies = parallel::map(
            work,
            stretches.into_iter().zip(parts),
            |(stretch, mut part)| {
                progress.advance(stretch.len());
                self.read_stretch(stretch, converter, &mut part)
            },
        );

        // Close the gaps that skipped rows and blank lines left.
        let mut skipped = Skipped::default();
        let (mut from, mut to) = (0, 0);
        for (tally, capacity) in tallies.into_iter().zip(capacities) {
            let tally = tally?;
            if from != to {
                for column in &mut columns {
                    column.copy_within(from..from + tally.rows, to);
                }
            }
            skipped.add(tally.skipped.rows, tally.skipped.gaps.into_iter());
            from += capacity;
            to += tally.rows;
        }
        for column in &mut columns {
            column.truncate(to);
        }
        Ok(ReadColumns { columns, skipped })
    }

    /// Whole lines, of at least `bytes` each.
    fn stretches(&self, bytes: usize) -> Vec<Range<usize>> {
        let mut stretches = Vec::new();
        // What is left of the header's line end would leave a gap in every column.
        let mut start = self.start + usize::from(self.text.get(self.start) == Some(&b'\n'));
        while start < self.text.len() {
            let least = self.text.len().min(start + bytes);
            let end = memchr::memchr(b'\n', &self.text[least..])
                .map_or(self.text.len(), |newline| least + newline + 1);
            stretches.push(start..end);
            start = end;
        }
        stretches
    }

    fn read_stretch(
        &self,
        stretch: Range<usize>,
        converter: &Converter,
        part: &mut [&mut [f64]],
    ) -> Result<Tally, Stop> {
        let text = &self.text[stretch.clone()];
        let plain = PlainReader::new(converter, self.syntax);
        // Making a reader costs as much as reading a thousand plain rows.
        let mut records = LazyCell::new(|| Records::new(text, self.syntax));
        let mut row = vec![0.0; part.len()];
        let mut tally = Tally::default();
        let mut offset = 0;
        loop {
            if let Some(plain) = &plain {
                offset = plain.read(text, offset, part, &mut tally.rows);
            }
            if offset == text.len() {
                return Ok(tally);
            }
            let Some(line) = records.read_at(offset) else {
                return Ok(tally);
            };
            offset = line.span.end;
            let start = stretch.start + line.span.start;
            if line.is_commented && !is_row(line, converter.columns) {
                continue;
            }
            if has_open_quote(line, &text[line.span.clone()], self.syntax.quote) {
                return Err(Stop::OpenQuote(start));
            }
            match converter
                .read(line, &mut row)
                .map_err(|why| Stop::Fault(start, why))?
            {
                Verdict::Keep => {
                    for (column, &value) in part.iter_mut().zip(&row) {
                        column[tally.rows] = value;
                    }
                    tally.rows += 1;
                }
                Verdict::Skip => tally.skipped.add_row(&row),
                Verdict::Ignore => {}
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
fn most_records(text: &[u8]) -> usize {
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
