//! The filled cells of one sheet. Nothing is spent on the empty space between them.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::RangeInclusive;

use calamine::{Data, ExcelDateTime, Reader, Sheets, Xlsx};
use jiff::civil::DateTime;

use super::markup::{Markup, ReadResult};
use crate::number::round_to_digits;
use crate::table::cell::{RawCell, Record};
use crate::table::date;

/// The digits that a spreadsheet keeps.
const DIGITS: usize = 15;

enum Value {
    Text(String),
    Number(f64),
    Percent(f64),
    Date(f64),
    Uncomputed,
}

pub struct SheetRow {
    /// Counted from 1.
    pub number: usize,
    pub is_hidden: bool,
    /// By column, counted from the first that the sheet uses.
    cells: Vec<(usize, Value)>,
}

impl Record for &SheetRow {
    fn width(&self) -> usize {
        self.cells.last().map_or(0, |(column, _)| column + 1)
    }

    fn entry(&self, column: usize) -> RawCell<'_> {
        let Ok(place) = self
            .cells
            .binary_search_by_key(&column, |(column, _)| *column)
        else {
            return RawCell::BLANK;
        };
        match &self.cells[place].1 {
            Value::Text(text) => RawCell::Text(text.as_bytes()),
            Value::Number(number) => RawCell::Number(*number),
            Value::Percent(shown) => RawCell::Percent(*shown),
            Value::Date(days) => RawCell::Date(*days),
            Value::Uncomputed => RawCell::Uncomputed,
        }
    }
}

pub struct Worksheet {
    pub rows: Vec<SheetRow>,
    first_column: usize,
    hidden_columns: Vec<RangeInclusive<usize>>,
}

/// Values by row and then column, both counted from 0.
type Filled = BTreeMap<usize, Vec<(usize, Value)>>;

impl Worksheet {
    /// `bytes` are the whole `workbook`.
    pub fn read(
        workbook: &mut Sheets<Cursor<&[u8]>>,
        bytes: &[u8],
        index: usize,
    ) -> ReadResult<Self> {
        let name = workbook.sheet_names().swap_remove(index);
        if let Sheets::Xlsx(xlsx) = workbook {
            let markup = Markup::read(bytes, index)?;
            return Ok(Self::new(read_xlsx(xlsx, &name, &markup)?, markup));
        }
        let range = workbook.worksheet_range(&name)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut filled = Filled::new();
        for (row, column, data) in range.used_cells() {
            if let Some(value) = value_of(data.clone()) {
                let cells = filled.entry(top as usize + row).or_default();
                cells.push((left as usize + column, value));
            }
        }
        Ok(Self::new(filled, Markup::default()))
    }

    fn new(filled: Filled, markup: Markup) -> Self {
        let columns = filled.values().flatten().map(|(column, _)| *column);
        let first_column = columns.min().unwrap_or(0);
        let mut rows = Vec::with_capacity(filled.len());
        for (row, mut cells) in filled {
            cells.sort_by_key(|(column, _)| *column);
            for (column, _) in &mut cells {
                *column -= first_column;
            }
            rows.push(SheetRow {
                number: row + 1,
                is_hidden: markup.hidden_rows.contains(&(row + 1)),
                cells,
            });
        }
        Self {
            rows,
            first_column,
            hidden_columns: markup.hidden_columns,
        }
    }

    pub fn hides_column(&self, index: usize) -> bool {
        let number = self.first_column + index + 1;
        self.hidden_columns
            .iter()
            .any(|hidden| hidden.contains(&number))
    }
}

fn read_xlsx(xlsx: &mut Xlsx<Cursor<&[u8]>>, name: &str, markup: &Markup) -> ReadResult<Filled> {
    let mut reader = xlsx.worksheet_cells_reader(name)?;
    let formats = reader
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref());
    let percent_styles: Vec<bool> = formats
        .map(|format| format.is_some_and(|format| shows_percent(&format.format_code)))
        .collect();
    let mut formulas = markup.formulas.iter().peekable();
    let mut filled = Filled::new();
    let mut count = 0;
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        count += 1;
        let is_formula = formulas.next_if_eq(&&count).is_some();
        let value = match Data::from(cell.get_value().clone()) {
            Data::Empty if is_formula => Some(Value::Uncomputed),
            // XlsxWriter stores 0 for a result, and asks whoever opens the file to compute it.
            data if is_formula && markup.awaits_calculation && is_zero(&data) => {
                Some(Value::Uncomputed)
            }
            // A cell that shows 45% holds 0.45, and must read as it would in the sheet's CSV.
            Data::Float(share) if percent_styles.get(style) == Some(&true) => {
                Some(Value::Percent(round_to_digits(100.0 * share, DIGITS)))
            }
            data => value_of(data),
        };
        if let Some(value) = value {
            let (row, column) = cell.get_position();
            filled
                .entry(row as usize)
                .or_default()
                .push((column as usize, value));
        }
    }
    Ok(filled)
}

fn is_zero(data: &Data) -> bool {
    match data {
        Data::DateTime(moment) => moment.as_f64() == 0.0,
        _ => *data == Data::Float(0.0),
    }
}

/// `None` for a cell that shows nothing.
fn value_of(data: Data) -> Option<Value> {
    Some(match data {
        Data::Empty => return None,
        Data::String(text) if text.trim().is_empty() => return None,
        Data::Float(number) => Value::Number(number),
        Data::Int(number) => Value::Number(number as f64),
        Data::DateTime(moment) => date_or_time(&moment),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Value::Text(text),
        Data::Bool(_) | Data::Error(_) => Value::Text(data.to_string()),
    })
}

/// A duration, or a time without its day, is text as it would be in the sheet's CSV.
fn date_or_time(moment: &ExcelDateTime) -> Value {
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanosecond = i32::from(millisecond) * 1_000_000;
    match DateTime::new(
        year.cast_signed(),
        month,
        day,
        hour,
        minute,
        second,
        nanosecond,
    ) {
        Ok(civil) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            Value::Date(date::days_of(civil))
        }
        _ => Value::Text(format!("{hour}:{minute:02}:{second:02}")),
    }
}

/// Whether a number format has a % that is not quoted, escaped or inside brackets.
fn shows_percent(format: &str) -> bool {
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            '%' => return true,
            '"' => characters.find(|&c| c == '"'),
            '[' => characters.find(|&c| c == ']'),
            '\\' | '_' | '*' => characters.next(),
            _ => None,
        };
    }
    false
}
