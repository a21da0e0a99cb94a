//! The filled cells of one sheet, stored sparsely.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;
use std::ops::RangeInclusive;

use calamine::{Data, ExcelDateTime, Reader, Sheets, Xlsx};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::markup::{Markup, ReadResult, summarises_column};
use crate::data::table::cell::{RawCell, Record};
use crate::data::table::date;
use crate::math::number::round_to_digits;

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
    /// How many rows the workbook marks as totals. Their cells are not in `rows`.
    pub total_rows: usize,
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
            let (filled, total_rows) = read_xlsx(xlsx, &name, &markup)?;
            return Ok(Self {
                total_rows,
                ..Self::new(filled, markup)
            });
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
            total_rows: 0,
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

/// The sheet's cells without its totals, and the number of rows that held those.
fn read_xlsx(
    xlsx: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    markup: &Markup,
) -> ReadResult<(Filled, usize)> {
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
    let mut total_rows = HashSet::new();
    let mut summary_rows = HashSet::new();
    let mut rows_with_typed_numbers = HashSet::new();
    // XlsxWriter stores 0 for a result that it was not given, and asks for a recalculation.
    // Such a zero is believed only if another formula in its column has some other result.
    let mut doubtful_zeros = Vec::new();
    let mut computed_columns = HashSet::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        count += 1;
        let formula = formulas.next_if(|(place, _)| *place == count);
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize, column as usize);
        let mut table_totals = markup.table_totals.iter();
        if table_totals
            .any(|(rows, columns)| rows.contains(&(row + 1)) && columns.contains(&(column + 1)))
        {
            total_rows.insert(row);
            continue;
        }
        let data = Data::from(cell.get_value().clone());
        let is_summary = formula.is_some_and(|(_, text)| summarises_column(text, column + 1));
        summary_rows.extend(is_summary.then_some(row));
        match formula {
            Some(_) if is_zero(&data) => doubtful_zeros.push((row, column)),
            Some(_) if is_summary => {}
            Some(_) if matches!(data, Data::Float(_) | Data::DateTime(_)) => {
                _ = computed_columns.insert(column)
            }
            None if matches!(data, Data::Float(_)) => _ = rows_with_typed_numbers.insert(row),
            _ => {}
        }
        let value = match data {
            Data::Empty if formula.is_some() => Some(Value::Uncomputed),
            // A cell that shows 45% holds 0.45, and must read as it would in the sheet's CSV.
            Data::Float(share) if percent_styles.get(style) == Some(&true) => {
                Some(Value::Percent(round_to_digits(100.0 * share, DIGITS)))
            }
            data => value_of(data),
        };
        if let Some(value) = value {
            filled.entry(row).or_default().push((column, value));
        }
    }
    for (row, column) in doubtful_zeros {
        if markup.awaits_calculation && !computed_columns.contains(&column) {
            let cells = filled.entry(row).or_default().iter_mut();
            for (_, value) in cells.filter(|(at, _)| *at == column) {
                *value = Value::Uncomputed;
            }
        }
    }
    for &row in summary_rows.difference(&rows_with_typed_numbers) {
        filled.remove(&row);
        total_rows.insert(row);
    }
    Ok((filled, total_rows.len()))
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
        Data::DurationIso(text) if let Ok(duration) = text.parse::<SignedDuration>() => {
            time_as_text(duration.as_secs_f64())
        }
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
        _ => time_as_text(moment.as_f64() * date::SECONDS_PER_DAY),
    }
}

/// Such as 30:00:00.000.
fn time_as_text(seconds: f64) -> Value {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let milliseconds = (seconds.abs() * 1e3).round() as u64;
    let (minutes, seconds) = (milliseconds / 60_000, (milliseconds % 60_000) as f64 / 1e3);
    Value::Text(format!(
        "{sign}{}:{:02}:{seconds:06.3}",
        minutes / 60,
        minutes % 60
    ))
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
