//! Reads workbooks, whose numbers and dates need no parsing.

mod markup;
mod sheet;

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible};
use sheet::{SheetRow, Worksheet};

use super::column::{self, Role};
use super::convert::{Converter, ReadColumns};
use super::extract::{Body, ColumnScan, Job, extract};
use super::fault::{CellPlace, Fault};
use super::header::Header;
use super::loaded::Table;
use super::row::{self, CellLayout, Row};
use super::totals::{self, CLOSING_ROWS};
use crate::math::number::counted;
use crate::math::progress::Progress;
use crate::request::field::Field;

/// Whether the file starts as a zip (xlsx, ods) or a compound document (xls) does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Reads the sheet asked for, or else the first visible one that holds two rows of numbers.
pub fn read(bytes: &[u8], job: Job) -> Result<Table, Fault> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    if let Some(wanted) = &job.options.sheet {
        let Some(index) = column::position(&names, wanted) else {
            let message = format!("has no --sheet '{wanted}': it has {}", names.join(", "));
            return Err(Fault::new(message).about(Field::Sheet));
        };
        let sheet = Worksheet::read(&mut workbook, bytes, index).map_err(unreadable)?;
        return read_sheet(&sheet, &sample_of(&sheet.rows), job);
    }
    let mut visible: Vec<usize> = (0..names.len()).collect();
    visible.retain(|&index| {
        let sheet = &workbook.sheets_metadata()[index];
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    for &index in &visible {
        let sheet = Worksheet::read(&mut workbook, bytes, index).map_err(unreadable)?;
        let sample = sample_of(&sheet.rows);
        let with_numbers = sample
            .iter()
            .filter(|row| row.cells.iter().any(|cell| cell.is_numeric()));
        if with_numbers.count() < 2 {
            continue;
        }
        if visible.len() == 1 {
            return read_sheet(&sheet, &sample, job);
        }
        let choice = format!("sheet '{}'; --sheet chooses another", names[index]);
        let mut table = read_sheet(&sheet, &sample, job).map_err(|mut fault| {
            fault.message += &format!(" ({choice})");
            fault
        })?;
        table.notes.insert(0, choice);
        return Ok(table);
    }
    Err(Fault::new("has no visible sheet with two rows of numbers"))
}

fn unreadable(reason: impl std::fmt::Display) -> Fault {
    Fault::new(format!(
        "is not a readable workbook ({reason}): save it as .xlsx or CSV"
    ))
}

fn rows_from(rows: &[SheetRow], start: usize) -> impl Iterator<Item = Row> {
    (start..rows.len()).map(|index| Row::new(&&rows[index], index..index + 1, rows[index].number))
}

fn sample_of(rows: &[SheetRow]) -> Vec<Row> {
    row::sample(rows_from(rows, 0)).collect()
}

fn read_sheet(sheet: &Worksheet, sample: &[Row], job: Job) -> Result<Table, Fault> {
    let header = Header::find(sample, CellLayout::Sheet, job.has_header(sample))?;
    let last_rows = sheet
        .rows
        .len()
        .saturating_sub(CLOSING_ROWS)
        .max(header.body);
    let between = |from, to| rows_from(&sheet.rows[..to], from);
    let data = &sample[header.first_row..];
    let totals = totals::closing(between(last_rows, sheet.rows.len()), data, between);
    let end = totals
        .first()
        .map_or(sheet.rows.len(), |row| row.span.start);

    let data = &data[..data.partition_point(|row| row.span.start < end)];
    totals::refuse_subtotals(data)?;
    let mut columns = column::describe(
        &header.headings,
        data,
        CellLayout::Sheet,
        job.options.decimal,
    );
    for (index, column) in columns.iter_mut().enumerate() {
        if sheet.hides_column(index) && column.role != Role::Margin {
            column.role = Role::Hidden;
        }
    }
    let rows = &sheet.rows[header.body..end];
    let mut table = extract(&SheetBody(rows), columns, job)?;
    table
        .notes
        .extend(totals::note(sheet.total_rows + totals.len()));
    let hidden = rows.iter().filter(|row| row.is_hidden).count();
    if hidden > 0 {
        table.notes.push(format!(
            "{} read like any other: delete a row to leave it out",
            counted(hidden, "hidden row")
        ));
    }
    Ok(table)
}

struct SheetBody<'a>(&'a [SheetRow]);

impl Body for SheetBody<'_> {
    fn form(&self) -> CellLayout {
        CellLayout::Sheet
    }

    fn walk(&self, scan: &mut ColumnScan) {
        self.0.iter().all(|row| scan.visit(&row));
    }

    fn read(&self, converter: &Converter, _: &Progress) -> Result<ReadColumns, Fault> {
        converter
            .read_all(self.0.iter())
            .map_err(|(index, why)| Fault::new(why).at(CellPlace::Line(self.0[index].number)))
    }
}
