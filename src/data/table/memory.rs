//! Columns that are already values.

use super::cell::{RawCell, Record, sanitize};
use super::column;
use super::convert::{Converter, ReadColumns};
use super::extract::{Body, ColumnScan, Job, extract};
use super::fault::{CellPlace, Fault};
use super::loaded::Table;
use super::row::{self, CellLayout, Row};
use crate::math::progress::Progress;
use crate::request::{Cells, Columns, NamedCells};

/// `word_orders` lists the words of each column that is an ordered category.
pub fn read(
    Columns(named): &Columns,
    word_orders: &[Vec<String>],
    job: Job,
) -> Result<Table, Fault> {
    let Some(first) = named.first() else {
        return Err(Fault::new("has no columns"));
    };
    let rows = first.cells.len();
    if let Some(other) = named.iter().find(|column| column.cells.len() != rows) {
        return Err(Fault::new(format!(
            "'{}' has {rows} values and '{}' has {}: give them the same number",
            first.name,
            other.name,
            other.cells.len()
        )));
    }
    let body = Frame { named, rows };
    let first_rows = body.records().map(|record| Row::new(&record, 0..0, 0));
    let sample: Vec<Row> = row::sample(first_rows).collect();
    let headings: Vec<String> = named.iter().map(|column| column.name.clone()).collect();
    let mut columns = column::describe(&headings, &sample, CellLayout::Values, job.options.decimal);
    for (column, order) in columns.iter_mut().zip(word_orders) {
        column.word_order = order.iter().map(|word| sanitize(word)).collect();
    }
    extract(&body, columns, job)
}

struct Frame<'a> {
    named: &'a [NamedCells],
    rows: usize,
}

impl Frame<'_> {
    fn records(&self) -> impl ExactSizeIterator<Item = FrameRow<'_>> {
        (0..self.rows).map(|index| FrameRow {
            named: self.named,
            index,
        })
    }
}

impl Body for Frame<'_> {
    fn form(&self) -> CellLayout {
        CellLayout::Values
    }

    fn walk(&self, scan: &mut ColumnScan) {
        self.records().all(|record| scan.visit(&record));
    }

    fn read(&self, converter: &Converter, _: &Progress) -> Result<ReadColumns, Fault> {
        converter
            .read_all(self.records())
            .map_err(|(index, why)| Fault::new(why).at(CellPlace::Row(index + 1)))
    }
}

struct FrameRow<'a> {
    named: &'a [NamedCells],
    index: usize,
}

impl Record for FrameRow<'_> {
    fn width(&self) -> usize {
        self.named.len()
    }

    #[inline]
    fn entry(&self, column: usize) -> RawCell<'_> {
        match self.named.get(column).map(|column| &*column.cells) {
            Some(Cells::Numbers(numbers)) => RawCell::Number(numbers[self.index]),
            Some(Cells::Dates(days)) => RawCell::Date(days[self.index]),
            Some(Cells::Words(words)) => RawCell::Text(words[self.index].as_bytes()),
            None => RawCell::BLANK,
        }
    }
}
