//! Reads the rows of a table by its dialect, a stretch of lines to a thread.

use std::ops::Range;

use csv::ByteRecord;

use super::Fault;
use super::cell::{self, Cell};
use super::dialect::{Dialect, Kind, tidy};
use super::records::{Records, SPACES, line_ending_at};
use super::select::Purpose;
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::request::limits;

const STRETCH_BYTES: usize = 1 << 18;

pub struct Body {
    pub columns: Vec<Vec<f64>>,
    pub skipped: usize,
    /// The words of a text target, whose column holds indices into these.
    pub labels: Vec<String>,
}

pub struct BodyReader<'a> {
    pub text: &'a [u8],
    pub dialect: &'a Dialect,
    pub names: &'a [String],
    pub used: &'a [usize],
    pub purpose: Purpose<'a>,
}

/// What one stretch of lines came to.
#[derive(Default)]
struct Tally {
    rows: usize,
    skipped: usize,
    labels: Vec<String>,
}

enum Stop {
    /// What is wrong with the record that ends at this offset.
    Fault(usize, String),
    /// A quote opens in the record after this offset, and does not close within the stretch.
    OpenQuote(usize),
}

enum Verdict {
    Keep,
    Skip,
    /// Not a row of the table: a blank, a title, or the header again.
    Ignore,
}

impl BodyReader<'_> {
    pub fn read(&self, progress: &Progress) -> Result<Body, Fault> {
        let outcome = match self.read_in_stretches(STRETCH_BYTES, progress) {
            // A quoted cell may span lines, and so two stretches.
            Err(Stop::OpenQuote(_)) => self.read_in_stretches(self.text.len(), progress),
            outcome => outcome,
        };
        outcome.map_err(|stop| match stop {
            Stop::Fault(end, message) => Fault::at(line_ending_at(self.text, end), message),
            Stop::OpenQuote(start) => {
                let quote = start + memchr::memchr(b'"', &self.text[start..]).unwrap_or(0);
                Fault::at(
                    line_ending_at(self.text, quote + 1),
                    "a quote is never closed: close or remove it",
                )
            }
        })
    }

    /// Each stretch fills its own part of the final columns, so that no value is held twice.
    fn read_in_stretches(&self, bytes: usize, progress: &Progress) -> Result<Body, Stop> {
        let work = self.text.len() * 4;
        progress.begin(Stage::Reading, self.text.len());
        let stretches = self.stretches(bytes);
        let capacities = parallel::map(work, &stretches, |stretch| {
            most_records(&self.text[stretch.clone()])
        });
        let mut columns: Vec<_> = self
            .used
            .iter()
            .map(|_| vec![0.0; capacities.iter().sum()])
            .collect();
        let mut unclaimed: Vec<&mut [f64]> = columns.iter_mut().map(Vec::as_mut_slice).collect();
        let parts = capacities.iter().map(|&capacity| {
            unclaimed
                .iter_mut()
                .filter_map(|rest| rest.split_off_mut(..capacity))
                .collect::<Vec<_>>()
        });
        let tallies = parallel::map(work, stretches.iter().zip(parts), |(stretch, mut part)| {
            let tally = self.read_stretch(stretch.clone(), &mut part);
            progress.advance(stretch.len());
            tally
        });

        let mut body = Body {
            columns,
            skipped: 0,
            labels: Vec::new(),
        };
        let (mut from, mut to) = (0, 0);
        for (tally, capacity) in tallies.into_iter().zip(capacities) {
            let tally = tally?;
            for column in body.columns.iter_mut().filter(|_| from != to) {
                column.copy_within(from..from + tally.rows, to);
            }
            if let Some(target) = body.columns.last_mut().filter(|_| !tally.labels.is_empty()) {
                let indices: Vec<_> = tally
                    .labels
                    .iter()
                    .map(|word| index_of(&mut body.labels, word))
                    .collect();
                target[to..to + tally.rows]
                    .iter_mut()
                    .for_each(|value| *value = indices[*value as usize] as f64);
            }
            body.skipped += tally.skipped;
            (from, to) = (from + capacity, to + tally.rows);
        }
        body.columns
            .iter_mut()
            .for_each(|column| column.truncate(to));
        Ok(body)
    }

    fn stretches(&self, bytes: usize) -> Vec<Range<usize>> {
        let after = |start: usize| {
            let least = self.text.len().min(start + bytes);
            start
                ..memchr::memchr(b'\n', &self.text[least..])
                    .map_or(self.text.len(), |newline| least + newline + 1)
        };
        let next = |last: &Range<usize>| (last.end < self.text.len()).then(|| after(last.end));
        std::iter::successors(Some(after(self.dialect.body)), next).collect()
    }

    fn read_stretch(&self, stretch: Range<usize>, part: &mut [&mut [f64]]) -> Result<Tally, Stop> {
        let text = &self.text[stretch.clone()];
        let [has_quotes, has_hashes] =
            [b'"', b'#'].map(|mark| memchr::memchr(mark, text).is_some());
        let plain: Vec<_> = self
            .used
            .iter()
            .map(|&index| (index, self.dialect.columns[index].decimal))
            .collect();
        let plain_width = if self.has_text_target() {
            usize::MAX
        } else {
            self.dialect.columns.len()
        };
        let mut records = Records::new(text, self.dialect.delimiter, None);
        let (mut record, mut tally, mut end) = (ByteRecord::new(), Tally::default(), 0);
        while records.read(&mut record) {
            let start = std::mem::replace(&mut end, records.offset());
            if has_quotes && has_open_quote(&record, &text[start..end]) {
                return Err(Stop::OpenQuote(stretch.start + start));
            } else if has_hashes && self.is_comment(&record) {
                continue;
            }
            let store = |(&(index, mark), column): (&(usize, _), &mut &mut [f64])| match cell::read(
                &record[index],
                mark,
            ) {
                Cell::Number(value) if value.abs() <= limits::MAGNITUDE => {
                    column[tally.rows] = value;
                    true
                }
                _ => false,
            };
            if record.len() == plain_width && plain.iter().zip(&mut *part).all(store) {
                tally.rows += 1;
                continue;
            }
            let first_line_end = || {
                let inner_breaks = memchr::memchr_iter(b'\n', record.as_slice()).count();
                let breaks = memchr::memrchr_iter(b'\n', &text[..end - 1]);
                stretch.start
                    + breaks
                        .take(inner_breaks)
                        .last()
                        .map_or(end, |newline| newline + 1)
            };
            match self
                .read_with_care(&record, part, &mut tally)
                .map_err(|why| Stop::Fault(first_line_end(), why))?
            {
                Verdict::Keep => tally.rows += 1,
                Verdict::Skip => tally.skipped += 1,
                Verdict::Ignore => {}
            }
        }
        Ok(tally)
    }

    /// A row may start with `#` too: with a spreadsheet's #N/A, or with a label such as #1 or #ff0000.
    fn is_comment(&self, record: &ByteRecord) -> bool {
        let Some(rest) = record
            .get(0)
            .and_then(|first| first.trim_ascii().strip_prefix(b"#"))
        else {
            return false;
        };
        let is_error = rest == b"N/A"
            || rest.ends_with(b"!") && !rest.iter().any(u8::is_ascii_lowercase)
            || rest == b"NAME?";
        let is_label = self.dialect.columns[0].kind != Kind::Numbers
            && rest.first().is_some_and(u8::is_ascii_alphanumeric);
        let has_number = record
            .iter()
            .any(|field| cell::read(field, None).is_numeric());
        !(record.len() == self.dialect.columns.len() && (is_error || is_label && has_number))
    }

    fn has_text_target(&self) -> bool {
        self.used
            .last()
            .is_some_and(|&index| matches!(self.dialect.columns[index].kind, Kind::Text(_)))
    }

    fn read_with_care(
        &self,
        record: &ByteRecord,
        part: &mut [&mut [f64]],
        tally: &mut Tally,
    ) -> Result<Verdict, String> {
        let columns = &self.dialect.columns;
        if self.is_not_data(record) {
            return Ok(Verdict::Ignore);
        }
        let ends_in_words = self.dialect.delimiter == SPACES
            && columns
                .last()
                .is_some_and(|column| matches!(column.kind, Kind::Text(_)));
        if !ends_in_words
            && record
                .iter()
                .skip(columns.len())
                .any(|extra| !extra.trim_ascii().is_empty())
        {
            return Err(format!(
                "has {} cells where the table has {}: quote cells that hold the delimiter, or set --delimiter",
                record.len(),
                columns.len()
            ));
        }
        // Nothing says which number a short row lacks, so none of its numbers can be trusted.
        let lacks_number = columns
            .iter()
            .skip(record.len())
            .any(|column| column.kind == Kind::Numbers);
        let mut verdict = if lacks_number {
            Verdict::Skip
        } else {
            Verdict::Keep
        };
        for (&index, column) in self.used.iter().zip(part) {
            let bytes = record.get(index).unwrap_or_default();
            let text = || tidy(cell::trimmed(&String::from_utf8_lossy(bytes)));
            let problem = match (
                cell::read(bytes, columns[index].decimal),
                &columns[index].kind,
            ) {
                // "None" and "-" can name a class.
                (Cell::Missing, kind)
                    if !(matches!(kind, Kind::Text(_))
                        && ["none", "-"].contains(&text().to_lowercase().as_str())) =>
                {
                    verdict = Verdict::Skip;
                    continue;
                }
                (_, Kind::Text(_)) => {
                    column[tally.rows] = index_of(&mut tally.labels, &text()) as f64;
                    if tally.labels.len() <= 2 {
                        continue;
                    }
                    format!(
                        "is a third class beside '{}' and '{}': the target needs two",
                        tally.labels[0], tally.labels[1]
                    )
                }
                (Cell::Number(value), _) if value.abs() <= limits::MAGNITUDE => {
                    column[tally.rows] = value;
                    continue;
                }
                // A recorded descent may well overflow.
                (Cell::Number(_), _) if matches!(self.purpose, Purpose::Path(_)) => {
                    return Ok(Verdict::Skip);
                }
                (Cell::Number(_), _) => {
                    format!(
                        "is beyond ±{:e}: correct it or leave it blank",
                        limits::MAGNITUDE
                    )
                }
                (Cell::Ambiguous, _) => {
                    "could have decimals or thousands: add --decimal point or --decimal comma"
                        .to_owned()
                }
                (Cell::Text | Cell::Missing, _) => why_not_a_number(bytes).to_owned(),
            };
            return Err(format!(
                "'{}' in column '{}' {problem}",
                text(),
                self.names[index]
            ));
        }
        Ok(verdict)
    }

    fn is_not_data(&self, record: &ByteRecord) -> bool {
        let columns = &self.dialect.columns;
        let filled = || {
            record
                .iter()
                .map(<[u8]>::trim_ascii)
                .filter(|field| !field.is_empty())
        };
        let Some(first) = filled().next() else {
            return true;
        };
        let headings = columns
            .iter()
            .map(|column| column.heading.as_bytes())
            .filter(|heading| !heading.is_empty());
        let count = |is_counted: fn(&u8) -> bool| {
            record
                .as_slice()
                .iter()
                .filter(|byte| is_counted(byte))
                .count()
        };
        // A title is mostly letters, and a rule, a code fence or an end-of-file mark has no digits.
        // Anything nearer to numbers may be a mistyped row.
        let is_wordy = matches!(first, [b'-' | b'=' | b'`', _, _, ..] | b"\x1a")
            && count(u8::is_ascii_digit) == 0
            || !first[0].is_ascii_digit()
                && count(u8::is_ascii_alphabetic) > count(u8::is_ascii_digit)
                && cell::read(first, None) == Cell::Text;
        let is_off_grid = match self.dialect.delimiter {
            SPACES if columns[0].kind == Kind::Numbers => record.len() != columns.len(),
            _ if filled().any(|field| cell::read(field, None) != Cell::Text) => false,
            _ => {
                record.len() < columns.len()
                    || filled().count() == 1 && columns[0].kind == Kind::Numbers
            }
        };
        is_wordy && is_off_grid || filled().eq(headings)
    }
}

fn why_not_a_number(bytes: &[u8]) -> &'static str {
    match cell::read(bytes, None).is_numeric() {
        true => "does not have the decimal mark of the rows above: correct it, or set --decimal",
        false => {
            "is not a number: correct it, leave it blank, or choose other columns with -x and -y"
        }
    }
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
fn has_open_quote(record: &ByteRecord, written: &[u8]) -> bool {
    let is_closed = |field: &[u8]| {
        let quoted = format!(
            "\"{}\"",
            String::from_utf8_lossy(field).replace('"', "\"\"")
        );
        memchr::memmem::find(written, quoted.as_bytes()).is_some()
    };
    memchr::memchr(b'\n', record.as_slice()).is_some()
        && !record
            .iter()
            .filter(|field| field.contains(&b'\n'))
            .all(is_closed)
}

fn index_of(labels: &mut Vec<String>, word: &str) -> usize {
    labels
        .iter()
        .position(|label| label.eq_ignore_ascii_case(word))
        .unwrap_or_else(|| {
            labels.push(word.to_owned());
            labels.len() - 1
        })
}
