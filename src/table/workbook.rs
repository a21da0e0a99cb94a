//! A workbook's sheet as CSV, so that one reader serves both.

use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetVisible, StyleRange};

use super::{Fault, cell, position};
use crate::number::round_to_digits;
use crate::request::{DecimalMark, TableOptions};

pub struct Sheet {
    pub name: String,
    /// One line per row, so that a line number is a row number.
    pub csv: String,
    pub has_siblings: bool,
}

/// Whether the file starts as a zip (xlsx, ods) or a compound document (xls) does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The sheet asked for, or else the first visible one that holds two rows of numbers.
pub fn sheet(bytes: &[u8], options: &TableOptions) -> Result<Sheet, Fault> {
    let broken = |error| {
        Fault::new(format!(
            "is not a readable workbook ({error}): save it as .xlsx or CSV"
        ))
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(broken)?;
    let names = workbook.sheet_names();
    let candidates: Vec<usize> = match &options.sheet {
        None => (0..names.len())
            .filter(|&index| workbook.sheets_metadata()[index].visible == SheetVisible::Visible)
            .collect(),
        Some(wanted) => {
            let unknown = || {
                Fault::new(format!(
                    "has no --sheet '{wanted}': it has {}",
                    names.join(", ")
                ))
            };
            vec![position(&names, wanted).ok_or_else(unknown)?]
        }
    };
    let text_of = |cell: &Data| match cell {
        Data::DateTime(moment) => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::Float(value) if options.decimal == Some(DecimalMark::Comma) => {
            value.to_string().replace('.', ",")
        }
        other => other.to_string().replace(['\r', '\n'], " "),
    };
    for name in candidates.iter().map(|&index| &names[index]) {
        let mut cells = workbook.worksheet_range(name).map_err(broken)?;
        let has_number = |row: &&[Data]| {
            row.iter()
                .any(|data| cell::read(text_of(data).as_bytes(), None).is_numeric())
        };
        if options.sheet.is_none() && cells.rows().filter(has_number).nth(1).is_none() {
            continue;
        }
        show_percentages(&mut cells, &workbook.worksheet_style(name).map_err(broken)?);
        if cells.cells().any(|(.., data)| *data == Data::Empty) {
            show_uncomputed(
                &mut cells,
                &workbook.worksheet_formula(name).map_err(broken)?,
            );
        }
        let mut writer =
            csv::Writer::from_writer(vec![
                b'\n';
                cells.start().map_or(0, |(row, _)| row as usize)
            ]);
        cells
            .rows()
            .try_for_each(|row| writer.write_record(row.iter().map(text_of)))
            .map_err(Fault::new)?;
        let csv =
            String::from_utf8(writer.into_inner().map_err(Fault::new)?).map_err(Fault::new)?;
        return Ok(Sheet {
            name: name.clone(),
            csv,
            has_siblings: candidates.len() > 1,
        });
    }
    Err(Fault::new("has no sheet with rows of numbers"))
}

/// A cell that shows 45% holds 0.45, and must read as it would in the sheet's CSV.
fn show_percentages(cells: &mut Range<Data>, styles: &StyleRange) {
    for (row, column, style) in styles.cells() {
        let is_percent = style
            .number_format
            .as_ref()
            .is_some_and(|format| format.format_code.contains("0%"));
        if is_percent && let Some(&Data::Float(share)) = cells.get_value((row, column)) {
            cells.set_value(
                (row, column),
                Data::Float(round_to_digits(100.0 * share, 15)),
            );
        }
    }
}

/// A script may save formulas without their values, which must not pass for blanks.
fn show_uncomputed(cells: &mut Range<Data>, formulas: &Range<String>) {
    let (top, left) = formulas.start().unwrap_or_default();
    for (row, column, formula) in formulas.used_cells() {
        let place = (top + row as u32, left + column as u32);
        if cells.get_value(place) == Some(&Data::Empty) {
            cells.set_value(place, Data::String(format!("={formula}")));
        }
    }
}
