//! One row of any source to the numbers that are wanted of it.

use std::ops::Range;

use super::cell::{self, Cell, RawCell, Record, sanitize};
use super::column::{ColumnProfile, Kind, is_same_word};
use super::date::DateOrder;
use super::purpose::Purpose;
use super::row::CellLayout;
use crate::request::limits;

/// The columns in use, as they were read.
pub struct ReadColumns {
    pub columns: Vec<Vec<f64>>,
    pub skipped: Skipped,
}

/// The rows that were left out for a missing value.
#[derive(Default)]
pub struct Skipped {
    pub rows: usize,
    /// For each column in use, how many of those rows lack it. Empty if no row was skipped.
    pub gaps: Vec<usize>,
}

impl Skipped {
    /// Counts a row, in which NaN marks what is missing.
    pub fn add_row(&mut self, row: &[f64]) {
        self.add(1, row.iter().map(|value| usize::from(value.is_nan())));
    }

    pub fn add(&mut self, rows: usize, gaps: impl ExactSizeIterator<Item = usize>) {
        self.rows += rows;
        self.gaps.resize(self.gaps.len().max(gaps.len()), 0);
        for (count, more) in self.gaps.iter_mut().zip(gaps) {
            *count += more;
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowAction {
    Keep,
    /// A row that lacks a value.
    Skip,
    /// Not a row of the table: a blank, a title, or the header again.
    Ignore,
}

pub struct Converter<'a> {
    pub form: CellLayout,
    pub columns: &'a [ColumnProfile],
    /// The indices of the columns to read.
    pub used: &'a [usize],
    /// The columns whose missing cells are kept as NaN.
    pub costs: Range<usize>,
    /// The column of σ, which comes last in `used` and which every row that is kept must have.
    pub sigma: Option<usize>,
    pub purpose: Purpose<'a>,
}

impl Converter<'_> {
    /// Reads `records` in turn. A fault comes with the index of its record.
    pub fn read_all(
        &self,
        records: impl ExactSizeIterator<Item = impl Record>,
    ) -> Result<ReadColumns, (usize, String)> {
        let mut values = ReadColumns {
            columns: self
                .used
                .iter()
                .map(|_| Vec::with_capacity(records.len()))
                .collect(),
            skipped: Skipped::default(),
        };
        let mut row = vec![0.0; self.used.len()];
        for (index, record) in records.enumerate() {
            match self.read(&record, &mut row).map_err(|why| (index, why))? {
                RowAction::Keep => {
                    for (column, &value) in values.columns.iter_mut().zip(&row) {
                        column.push(value);
                    }
                }
                RowAction::Skip => values.skipped.add_row(&row),
                RowAction::Ignore => {}
            }
        }
        Ok(values)
    }

    /// Fills `row` with one value for each column in use, or says what is wrong.
    pub fn read(&self, record: &impl Record, row: &mut [f64]) -> Result<RowAction, String> {
        let outcome = self.read_cells(record, row);
        let has_usual_width = match self.form {
            CellLayout::Delimited(_) | CellLayout::Aligned => record.width() == self.columns.len(),
            CellLayout::Sheet | CellLayout::Values => true,
        };
        if self.form == CellLayout::Values || has_usual_width && outcome == Ok(RowAction::Keep) {
            outcome
        } else if is_non_data_row(record, self.columns, self.form) {
            Ok(RowAction::Ignore)
        } else if has_usual_width {
            outcome
        } else if self.has_extra_cells(record) {
            Err(format!(
                "has {} cells where the table has {}: quote cells that hold the delimiter, or set --delimiter",
                record.width(),
                self.columns.len()
            ))
        } else if self.lacks_a_number(record) {
            outcome.and(Ok(RowAction::Skip))
        } else {
            outcome
        }
    }

    fn read_cells(&self, record: &impl Record, row: &mut [f64]) -> Result<RowAction, String> {
        let mut action = RowAction::Keep;
        for (&index, slot) in self.used.iter().zip(row) {
            let entry = record.entry(index);
            let mut value = self.value(index, entry);
            if Some(index) == self.sigma
                && action == RowAction::Keep
                && value
                    .as_ref()
                    .is_ok_and(|sigma| !sigma.is_some_and(limits::is_sigma))
            {
                value = Err("is no σ: --sigma needs a number above 0 on every row".to_owned());
            }
            match value {
                Ok(Some(value)) => *slot = value,
                Ok(None) if self.is_cost(index) => *slot = f64::NAN,
                Ok(None) => (*slot, action) = (f64::NAN, RowAction::Skip),
                Err(problem) => {
                    let subject = match entry {
                        RawCell::Uncomputed => "the formula".to_owned(),
                        _ => format!("'{}'", sanitize(&entry.text())),
                    };
                    let name = &self.columns[index].name;
                    return Err(format!("{subject} in column '{name}' {problem}"));
                }
            }
        }
        Ok(action)
    }

    fn is_cost(&self, index: usize) -> bool {
        self.costs.contains(&index)
    }

    /// `None` if the cell is missing.
    #[inline]
    fn value(&self, index: usize, entry: RawCell) -> Result<Option<f64>, String> {
        let column = &self.columns[index];
        if let Kind::Words(words) = &column.kind {
            return class_of(entry, words);
        }
        let has_dates = column.kind == Kind::Dates;
        let problem = match entry.read(column.decimal) {
            Cell::Missing => return Ok(None),
            Cell::Uncomputed => UNCOMPUTED,
            Cell::Date(days) if has_dates && days.is_finite() => {
                return date_in_order(entry, days, column.date_order).map(Some);
            }
            Cell::Hours(hours) if column.has_times => return Ok(Some(hours)),
            _ if column.has_times => "is not a time such as 6:30:00: correct it or leave it blank",
            Cell::Text if entry.text().contains('\0') => "holds a NUL byte: remove it",
            _ if has_dates => "is not a date such as 2024-01-31: correct it or leave it blank",
            Cell::Number(value) if column.may_be_share(entry, value) => {
                "could be a share or a percentage, as others there have a %: write them all one way"
            }
            Cell::Number(value) if value.abs() <= limits::MAGNITUDE => return Ok(Some(value)),
            Cell::Number(value) if self.is_cost(index) && self.purpose != Purpose::Grid => {
                return Ok(Some(value));
            }
            // A recorded descent or cost may well overflow.
            Cell::Number(_) if self.is_cost(index) || matches!(self.purpose, Purpose::Path(_)) => {
                return Ok(None);
            }
            Cell::Number(_) => {
                return Err(format!(
                    "is beyond ±{:e}: correct it or leave it blank",
                    limits::MAGNITUDE
                ));
            }
            Cell::Ambiguous => {
                "could have decimals or thousands: add --decimal point or --decimal comma"
            }
            Cell::Text if entry.read(None).is_numeric() => {
                "does not have the decimal mark of its column: correct it, or set --decimal"
            }
            Cell::Text if cell::has_stray_sign(&entry.text()) => {
                "is not a number: correct it or, if the file shows another sign there, name its --encoding, such as windows-1252"
            }
            Cell::Text | Cell::Date(_) | Cell::Hours(_) => match self.purpose {
                Purpose::Path(_) | Purpose::Grid => "is not a number: correct it or leave it blank",
                _ => {
                    "is not a number: correct it, leave it blank, or choose other columns with -x and -y"
                }
            },
        };
        Err(problem.to_owned())
    }

    fn has_extra_cells(&self, record: &impl Record) -> bool {
        let ends_in_words = self
            .columns
            .last()
            .is_some_and(|last| !last.words().is_empty());
        let mut extra = self.columns.len()..record.width();
        !(self.form == CellLayout::Aligned && ends_in_words)
            && extra.any(|column| !record.entry(column).text().is_empty())
    }

    /// Nothing says which number a short row lacks, so none of its numbers can be trusted.
    fn lacks_a_number(&self, record: &impl Record) -> bool {
        (record.width()..self.columns.len())
            .any(|index| self.columns[index].kind == Kind::Numbers && !self.is_cost(index))
    }
}

const UNCOMPUTED: &str =
    "was never computed: open the workbook in a spreadsheet program, recalculate it and save it";

/// The cell's date, read in its column's `order`. `days` is what the cell says by itself.
fn date_in_order(entry: RawCell, days: f64, order: DateOrder) -> Result<f64, String> {
    let date = match (entry, order) {
        (RawCell::Date(_), DateOrder::YearFirst) => Some(days),
        _ => order.parse(&entry.text()),
    };
    date.ok_or_else(|| {
        let problem = match order {
            DateOrder::Unsettled => "could have the day or the month first",
            _ => "has its day, month and year in another order than the dates above",
        };
        format!("{problem}: write the dates as 2024-01-31")
    })
}

/// The place of the cell's word among the first two of its column.
fn class_of(entry: RawCell, words: &[String]) -> Result<Option<f64>, String> {
    let classes = &words[..words.len().min(2)];
    let exact = classes
        .iter()
        .position(|class| entry == RawCell::Text(class.as_bytes()));
    let found = exact.or_else(|| {
        let word = sanitize(&entry.text());
        classes.iter().position(|class| is_same_word(class, &word))
    });
    match found {
        _ if entry == RawCell::Uncomputed => Err(UNCOMPUTED.to_owned()),
        Some(class) => Ok(Some(class as f64)),
        None if entry.read(None) == Cell::Missing => Ok(None),
        None => Err(format!(
            "is a third word beside '{}', and only two can be coded as 0 and 1: correct it, or choose other columns with -x and -y",
            classes.join("' and '")
        )),
    }
}

/// Whether a record among the data is a blank, a title, a rule or the header again.
pub fn is_non_data_row(record: &impl Record, columns: &[ColumnProfile], form: CellLayout) -> bool {
    let filled: Vec<String> = (0..record.width())
        .map(|column| record.entry(column).text())
        .filter(|text| !text.is_empty())
        .collect();
    let headings = columns.iter().map(|column| &column.heading);
    if filled.is_empty()
        || filled
            .iter()
            .eq(headings.filter(|heading| !heading.is_empty()))
    {
        return true;
    }
    let starts_with_values = matches!(columns[0].kind, Kind::Numbers | Kind::Dates);
    let is_all_text = filled
        .iter()
        .all(|text| Cell::parse(text, None) == Cell::Text);
    let is_lone = filled.len() == 1 && starts_with_values && columns.len() > 1;
    let is_off_grid = match form {
        CellLayout::Aligned if starts_with_values => record.width() != columns.len(),
        CellLayout::Aligned | CellLayout::Delimited(_) => {
            is_all_text && (is_lone || record.width() < columns.len())
        }
        CellLayout::Sheet => is_all_text && (is_lone || record.width() == 1 && columns.len() > 1),
        CellLayout::Values => false,
    };
    is_off_grid && is_prose(&filled) && record.entry(0) != RawCell::Uncomputed || is_rule(&filled)
}

/// A title is mostly letters. Anything nearer to numbers may be a mistyped row.
fn is_prose(cells: &[String]) -> bool {
    let line = cells.concat();
    let digits = line.matches(char::is_numeric).count();
    !line.starts_with(char::is_numeric)
        && line.matches(char::is_alphabetic).count() > digits
        && Cell::parse(&cells[0], None) == Cell::Text
}

/// A line of dashes, a code fence or an end-of-file mark.
fn is_rule(cells: &[String]) -> bool {
    let starts = ["---", "===", "```", "\x1a"];
    starts.iter().any(|start| cells[0].starts_with(start))
        && !cells.concat().contains(char::is_numeric)
}
