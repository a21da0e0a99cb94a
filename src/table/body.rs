//! Reads the rows of a table by its dialect, a stretch of lines to a thread.

use std::ops::Range;

use csv::ByteRecord;

use super::Fault;
use super::cell::{self, Cell};
use super::dialect::{Dialect, Kind, tidy};
use super::records::{Records, SPACES, line_ending_at};
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::request::{DecimalMark, limits};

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
    /// The stretch ends inside quotes that opened in the record after this offset.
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
                Fault::at(line_ending_at(self.text, quote + 1), "a quote is never closed: close or remove it")
            }
        })
    }

    /// Each stretch fills its own part of the final columns, so that no value is held twice.
    fn read_in_stretches(&self, bytes: usize, progress: &Progress) -> Result<Body, Stop> {
        let work = self.text.len() * 4;
        progress.begin(Stage::Reading, self.text.len());
        let stretches = self.stretches(bytes);
        let capacities = parallel::map(work, &stretches, |stretch| most_records(&self.text[stretch.clone()]));
        let mut columns: Vec<_> = self.used.iter().map(|_| vec![0.0; capacities.iter().sum()]).collect();
        let mut unclaimed: Vec<&mut [f64]> = columns.iter_mut().map(Vec::as_mut_slice).collect();
        let parts = capacities.iter().map(|&capacity| {
            unclaimed.iter_mut().filter_map(|rest| rest.split_off_mut(..capacity)).collect::<Vec<_>>()
        });
        let tallies = parallel::map(work, stretches.iter().zip(parts), |(stretch, mut part)| {
            let tally = self.read_stretch(stretch.clone(), &mut part);
            progress.advance(stretch.len());
            tally
        });

        let mut body = Body { columns, skipped: 0, labels: Vec::new() };
        let (mut from, mut to) = (0, 0);
        for (tally, capacity) in tallies.into_iter().zip(capacities) {
            let tally = tally?;
            for column in body.columns.iter_mut().filter(|_| from != to) {
                column.copy_within(from..from + tally.rows, to);
            }
            if let Some(target) = body.columns.last_mut().filter(|_| !tally.labels.is_empty()) {
                let indices: Vec<_> =
                    tally.labels.iter().map(|word| index_of(&mut body.labels, word)).collect();
                target[to..to + tally.rows]
                    .iter_mut()
                    .for_each(|value| *value = indices[*value as usize] as f64);
            }
            body.skipped += tally.skipped;
            (from, to) = (from + capacity, to + tally.rows);
        }
        body.columns.iter_mut().for_each(|column| column.truncate(to));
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
        let has_quotes = memchr::memchr(b'"', text).is_some();
        let plain: Vec<_> =
            self.used.iter().map(|&index| (index, self.dialect.columns[index].decimal)).collect();
        let mut records = Records::new(text, self.dialect.delimiter);
        let (mut record, mut tally) = (ByteRecord::new(), Tally::default());
        let mut start = 0;
        while records.read(&mut record) {
            let end = records.offset();
            if has_quotes && end == text.len() && ends_inside_quotes(&record, text) {
                return Err(Stop::OpenQuote(stretch.start + start));
            }
            start = end;
            let row = tally.rows;
            let all_numbers = record.len() == self.dialect.columns.len()
                && plain.iter().zip(&mut *part).all(|(&(index, mark), column)| {
                    match cell::read(&record[index], mark) {
                        Cell::Number(value) if value.abs() <= limits::MAGNITUDE => {
                            column[row] = value;
                            true
                        }
                        _ => false,
                    }
                });

            let verdict = match all_numbers && !self.has_text_target() {
                true => Ok(Verdict::Keep),
                false => self.read_with_care(&record, part, &mut tally),
            };
            match verdict.map_err(|message| Stop::Fault(stretch.start + end, message))? {
                Verdict::Keep => tally.rows += 1,
                Verdict::Skip => tally.skipped += 1,
                Verdict::Ignore => {}
            }
        }
        Ok(tally)
    }

    fn has_text_target(&self) -> bool {
        self.used.last().is_some_and(|&index| matches!(self.dialect.columns[index].kind, Kind::Text(_)))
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
            && columns.last().is_some_and(|column| matches!(column.kind, Kind::Text(_)));
        if !ends_in_words && record.iter().skip(columns.len()).any(|extra| !extra.trim_ascii().is_empty()) {
            return Err(format!(
                "has {} cells where the table has {}: quote cells that hold the delimiter, or set --delimiter",
                record.len(),
                columns.len()
            ));
        }
        // Nothing says which number a short row lacks, so none of its numbers can be trusted.
        let lacks_number = columns.iter().skip(record.len()).any(|column| column.kind == Kind::Numbers);
        let mut verdict = if lacks_number { Verdict::Skip } else { Verdict::Keep };
        for (&index, column) in self.used.iter().zip(part) {
            let bytes = record.get(index).unwrap_or_default();
            let text = || tidy(cell::trimmed(&String::from_utf8_lossy(bytes)));
            let problem = match (cell::read(bytes, columns[index].decimal), &columns[index].kind) {
                (Cell::Missing, _) => {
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
                (Cell::Number(_), _) => {
                    format!("is beyond ±{:e}: correct it or leave it blank", limits::MAGNITUDE)
                }
                (Cell::Ambiguous, _) => {
                    "could have decimals or thousands: add --decimal point or --decimal comma".to_owned()
                }
                (Cell::Text, _) => why_not_a_number(bytes, columns[index].decimal),
            };
            return Err(format!("'{}' in column '{}' {problem}", text(), self.names[index]));
        }
        Ok(verdict)
    }

    fn is_not_data(&self, record: &ByteRecord) -> bool {
        let columns = &self.dialect.columns;
        let filled = || record.iter().map(<[u8]>::trim_ascii).filter(|field| !field.is_empty());
        let Some(first) = filled().next() else { return true };
        let all_words = || filled().all(|field| cell::read(field, None) == Cell::Text);
        let headings =
            columns.iter().map(|column| column.heading.as_bytes()).filter(|heading| !heading.is_empty());
        let is_title = || match self.dialect.delimiter {
            SPACES => first[0].is_ascii_alphabetic() && columns[0].kind == Kind::Numbers && record.len() != columns.len(),
            _ => false,
        } || (all_words() && filled().count() < columns.len() && (filled().count() == 1 || record.len() < columns.len()));
        first.starts_with(b"#") && cell::read(first, None) == Cell::Text && record[0].trim_ascii() == first
            || filled().eq(headings)
            || (!first[0].is_ascii_digit() && is_title())
    }
}

fn why_not_a_number(bytes: &[u8], mark: Option<DecimalMark>) -> String {
    match (cell::read(bytes, None).is_numeric(), mark) {
        (true, Some(DecimalMark::Point)) => {
            "has a decimal comma among decimal points: correct it, or set --decimal"
        }
        (true, _) => "has a decimal point among decimal commas: correct it, or set --decimal",
        _ => "is not a number: correct it, leave it blank, or choose other columns with -x and -y",
    }
    .to_owned()
}

/// The csv crate ends a record at either `\r` or `\n`.
fn most_records(text: &[u8]) -> usize {
    let newlines = memchr::memchr_iter(b'\n', text).count();
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n')).count();
    newlines + lone_returns + usize::from(!text.ends_with(b"\n"))
}

/// Only an open quote lets the last line break of `text` into a cell.
fn ends_inside_quotes(record: &ByteRecord, text: &[u8]) -> bool {
    let last = record.iter().next_back().unwrap_or_default();
    last.contains(&b'\n') && (!text.trim_ascii_end().ends_with(b"\"") || last.trim_ascii().is_empty())
}

fn index_of(labels: &mut Vec<String>, word: &str) -> usize {
    labels.iter().position(|label| label.eq_ignore_ascii_case(word)).unwrap_or_else(|| {
        labels.push(word.to_owned());
        labels.len() - 1
    })
}
