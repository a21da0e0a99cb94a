//! One description of how a file is written, decided once from its first rows.

use super::Fault;
use super::cell::{self, Cell};
use super::header::Outline;
use super::records::Records;
use super::sample::{self, Row};
use crate::request::{DecimalMark, Delimiter, TableOptions};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Numbers,
    /// Each of these has an example of what the column holds.
    Dates(String),
    Text(String),
    Empty,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// As the file has it; empty if it has none.
    pub heading: String,
    pub kind: Kind,
    pub decimal: Option<DecimalMark>,
}

#[derive(Debug)]
pub struct Dialect {
    pub delimiter: Delimiter,
    pub columns: Vec<Column>,
    /// The offset of the first row of data.
    pub body: usize,
    /// The offset of a closing row of totals or means.
    pub totals: Option<usize>,
}

impl Dialect {
    pub fn of(text: &[u8], options: &TableOptions) -> Result<Self, Fault> {
        if text[..text.len().min(4096)].contains(&0) {
            return Err(Fault::new(
                "is not text in a known encoding: save it as CSV (UTF-8) or .xlsx",
            ));
        }
        let delimiter = (options.delimiter.or(excel_hint(text)))
            .unwrap_or_else(|| sample::likeliest_delimiter(text));
        let rows: Vec<Row> = sample::rows(text, delimiter).collect();
        let Some(length) = sample::usual_length(&rows) else {
            return Err(Fault::new(
                "has no rows of numbers: check that it is the right file, and its --delimiter",
            ));
        };
        let regular = || {
            rows.iter()
                .filter(|row| row.cells.len() == length && row.has_number())
        };
        let width = regular().map(Row::filled_width).max().unwrap_or(length);
        let numeric = (0..width)
            .filter(|&column| kind_of(regular(), column) == Kind::Numbers)
            .collect();
        let header = Outline {
            text,
            delimiter,
            rows: &rows,
            width,
            numeric,
        }
        .header(options.header)?;

        let body = || {
            rows[header.first_row..]
                .iter()
                .filter(|row| row.has_number())
        };
        // Cells beyond the last name are not a column: the reader will refuse their row.
        let width = match header.names.len() {
            0 => width,
            names => names.max(
                header
                    .first_row
                    .checked_sub(1)
                    .map_or(0, |row| rows[row].cells.len().min(width)),
            ),
        };
        let mut columns: Vec<Column> = (0..width)
            .map(|column| Column {
                heading: header
                    .names
                    .get(column)
                    .map_or(String::new(), |name| tidy(name)),
                kind: kind_of(body(), column),
                decimal: majority(body().filter_map(|row| cell::evidence(row.text(column)))),
            })
            .collect();
        let of_file = agreed(
            columns
                .iter()
                .filter(|column| column.kind == Kind::Numbers)
                .filter_map(|c| c.decimal),
        );
        for (index, column) in columns.iter_mut().enumerate() {
            // Semicolons are how spreadsheets make room for decimal commas, so there 1.250 is in doubt, as is 1.250 €.
            let in_doubt = delimiter.0 == b';'
                || body()
                    .any(|row| row.text(index).contains(',') || row.text(index).ends_with('€'));
            let usual = (!in_doubt).then_some(DecimalMark::Point);
            column.decimal = options.decimal.or(column.decimal).or(of_file).or(usual);
        }
        let body = rows
            .get(header.first_row)
            .map_or(text.len(), |row| row.span.start);
        let mut blank = Vec::new();
        for (index, column) in columns
            .iter_mut()
            .enumerate()
            .filter(|_| !header.names.is_empty())
        {
            let filled = rows[header.first_row..]
                .iter()
                .filter(|row| row.cell(index) != Cell::Missing)
                .count();
            if column.heading.is_empty() && 2 * filled < rows.len() - header.first_row {
                // Notes beside the table.
                column.kind = Kind::Empty;
            } else if column.kind == Kind::Empty {
                blank.push(index);
            }
        }
        for index in numeric_further_down(&text[body..], delimiter, blank) {
            columns[index].kind = Kind::Numbers;
        }
        Ok(Self {
            delimiter,
            columns,
            body,
            totals: totals(&text[body..], delimiter).map(|offset| body + offset),
        })
    }
}

/// Of the columns that the sample left `blank`, those whose first filled cell is a number.
fn numeric_further_down(text: &[u8], delimiter: Delimiter, mut blank: Vec<usize>) -> Vec<usize> {
    let (mut records, mut record) = (
        Records::new(text, delimiter, Some(b'#')),
        csv::ByteRecord::new(),
    );
    let mut numeric = Vec::new();
    while !blank.is_empty() && records.read(&mut record) {
        blank.retain(|&column| {
            let filled = record.get(column).filter(|field| !field.is_empty());
            let cell = filled.map_or(Cell::Missing, |field| cell::read(field, None));
            numeric.extend(cell.is_numeric().then_some(column));
            cell == Cell::Missing
        });
    }
    numeric
}

/// Where the rows that sum a table up begin, if no ordinary row follows them.
fn totals(text: &[u8], delimiter: Delimiter) -> Option<usize> {
    const LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
    let start = memchr::memrchr_iter(b'\n', text)
        .nth(8)
        .map_or(0, |newline| newline + 1);
    let last: Vec<Row> = sample::rows(&text[start..], delimiter)
        .filter(Row::has_number)
        .collect();
    let is_total = |row: &&Row| {
        LABELS
            .iter()
            .any(|label| label.eq_ignore_ascii_case(row.text(0).trim_end_matches(':')))
    };
    last.iter()
        .skip(1)
        .rev()
        .take_while(is_total)
        .last()
        .map(|row| start + row.span.start)
}

/// Excel's `sep=;` first line.
fn excel_hint(text: &[u8]) -> Option<Delimiter> {
    match text.strip_prefix(b"\"").unwrap_or(text) {
        [b's', b'e', b'p', b'=', mark, b'\r' | b'\n' | b'"', ..] if mark.is_ascii() => {
            Some(Delimiter(*mark))
        }
        _ => None,
    }
}

/// A column is numbers if a fifth of it is, so that typos are reported and never hide it.
fn kind_of<'a>(rows: impl Iterator<Item = &'a Row>, column: usize) -> Kind {
    let (numbers, texts): (Vec<_>, Vec<_>) = rows
        .filter(|row| row.cell(column) != Cell::Missing)
        .partition(|row| row.cell(column).is_numeric());
    match texts.first().map(|row| tidy(row.text(column))) {
        None if numbers.is_empty() => Kind::Empty,
        Some(example) if texts.len() > 4 * numbers.len() && cell::looks_like_date(&example) => {
            Kind::Dates(example)
        }
        Some(example) if texts.len() > 4 * numbers.len() => Kind::Text(example),
        _ => Kind::Numbers,
    }
}

fn majority(marks: impl Iterator<Item = DecimalMark>) -> Option<DecimalMark> {
    let (points, commas): (Vec<_>, Vec<_>) = marks.partition(|&mark| mark == DecimalMark::Point);
    if points.len() >= commas.len() {
        points
    } else {
        commas
    }
    .pop()
}

fn agreed(mut marks: impl Iterator<Item = DecimalMark>) -> Option<DecimalMark> {
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

/// On one line, of bounded length, with no control characters to reach a terminal or a file.
pub fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(300)
        .collect()
}
