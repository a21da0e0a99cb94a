//! A grid saved as a matrix: an empty corner, with the axes' numbers along the top and the left.

use super::cell::Cell;
use super::column::ColumnProfile;
use super::fault::Fault;
use super::loaded::{ColumnDetails, Table};
use crate::request::TableOptions;

/// Whether `headings` are the top row of a matrix. With `-x` or `-y`, the user means columns.
pub fn is_header<'a>(headings: impl Iterator<Item = &'a str>, options: &TableOptions) -> bool {
    let headings: Vec<&str> = headings.collect();
    match headings[..] {
        _ if !options.x.is_empty() || options.y.is_some() => false,
        // pandas saves an unnamed table of parameters and costs under these.
        ["", "0", "1"] | ["", "0", "1", "2"] => false,
        ["", ref top @ ..] => {
            top.len() > 1 && top.iter().all(|text| Cell::parse(text, None).is_numeric())
        }
        _ => false,
    }
}

/// One row for each cell: the number above it, the number to its left, and the cost.
pub fn to_rows(columns: &[ColumnProfile], values: Vec<Vec<f64>>) -> Result<Table, Fault> {
    let (mut top, mut left) = (Vec::new(), Vec::new());
    for column in &columns[1..] {
        let Cell::Number(number) = Cell::parse(&column.heading, column.decimal) else {
            return Err(Fault::new(format!(
                "the decimal mark of '{}' in the top row is in doubt: set --decimal",
                column.heading
            )));
        };
        left.extend(&values[0]);
        top.resize(left.len(), number);
    }
    Ok(Table {
        names: ["top row", "left column", "cost"].map(str::to_owned).into(),
        columns: vec![top, left, values[1..].concat()],
        details: vec![ColumnDetails::default(); 3],
        has_target: true,
        ..Table::default()
    })
}
