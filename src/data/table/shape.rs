//! Which rows are the data: those of the one shape that holds the most values.

use std::collections::HashMap;

use super::cell::{self, Cell};
use super::row::{CellLayout, Row};

/// What the rows of data look like.
pub struct RowShape {
    /// Cells in a row, with any empty ones at its end.
    pub length: usize,
    /// Columns up to the last that is ever filled.
    pub width: usize,
    /// The columns that hold numbers or dates. Never empty.
    pub value_columns: Vec<usize>,
    /// The index of the first row of this shape.
    first: usize,
    date_columns: Vec<usize>,
}

/// What distinguishes the cells of one row shape from another's.
#[derive(PartialEq, Eq, Hash)]
enum Content {
    Text,
    DateOrTime,
    NumberOrMissing,
}

fn contents(row: &Row) -> Vec<Content> {
    let content = |&cell: &Cell| match cell {
        Cell::Text => Content::Text,
        _ if cell.is_date_or_time() => Content::DateOrTime,
        _ => Content::NumberOrMissing,
    };
    row.cells.iter().map(content).collect()
}

impl RowShape {
    /// `None` if no row holds a value.
    pub fn find(rows: &[Row]) -> Option<Self> {
        let mut groups: HashMap<Vec<Content>, Vec<usize>> = HashMap::new();
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.has_value()) {
            groups.entry(contents(row)).or_default().push(index);
        }
        // The later wins a tie, since prose comes before data.
        let (pattern, members) = groups.into_iter().max_by_key(|(_, members)| {
            let cells = members.iter().flat_map(|&index| &rows[index].cells);
            (cells.filter(|cell| cell.is_value()).count(), members[0])
        })?;
        let as_long = rows
            .iter()
            .filter(|row| row.cells.len() == pattern.len() && row.has_value());
        Some(Self {
            length: pattern.len(),
            width: as_long.map(Row::filled_width).max()?,
            value_columns: (0..pattern.len())
                .filter(|&at| members.iter().any(|&index| rows[index].cell(at).is_value()))
                .collect(),
            first: members[0],
            date_columns: (0..pattern.len())
                .filter(|&at| pattern[at] == Content::DateOrTime)
                .collect(),
        })
    }

    /// The cells that a row needs to reach every column of values.
    pub fn cells_needed(&self) -> usize {
        self.value_columns.last().map_or(0, |last| last + 1)
    }

    /// The index of the first row of data.
    pub fn start(&self, rows: &[Row], form: CellLayout) -> usize {
        let sound = rows[..self.first]
            .iter()
            .position(|row| self.is_clean_data(row))
            .unwrap_or(self.first);
        // A row with a typo is still a row: it must reach the reader, which will name the typo.
        let flawed = rows[..sound]
            .iter()
            .rev()
            .take_while(|row| self.is_data_with_typo(row, form));
        sound - flawed.count()
    }

    /// How many of the row's cells hold the kind of value that their columns do.
    pub fn values_in(&self, row: &Row) -> usize {
        let fitting = self.value_columns.iter().filter(|&&column| {
            let cell = row.cell(column);
            cell.is_value() && cell.is_date_or_time() == self.date_columns.contains(&column)
        });
        fitting.count()
    }

    /// Whether the row has text where values belong.
    pub fn has_text_over_values(&self, row: &Row) -> bool {
        self.value_columns
            .iter()
            .any(|&at| row.cell(at) == Cell::Text)
    }

    fn is_clean_data(&self, row: &Row) -> bool {
        self.values_in(row) >= self.value_columns.len().min(2) && !self.has_text_over_values(row)
    }

    fn is_data_with_typo(&self, row: &Row, form: CellLayout) -> bool {
        if !self.has_text_over_values(row) {
            return self.values_in(row) > 0;
        }
        let is_sentence = form == CellLayout::Aligned && row.cells.len() > self.width;
        let is_all_mistyped = self
            .value_columns
            .iter()
            .all(|&at| cell::is_mistyped(row.text(at)));
        row.cells.len() >= self.cells_needed()
            && !is_sentence
            && (self.values_in(row) > 0 || is_all_mistyped)
    }
}
