//! Rows that summarise a table, and so are not data.

use super::cell::Cell;
use super::fault::{CellPlace, Fault};
use super::row::Row;
use crate::math::number::counted;
use crate::request::DecimalMark;

/// Rows at the end among which totals are looked for.
pub const CLOSING_ROWS: usize = 8;
/// Labels that mark a summary whatever its numbers are.
const LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
/// Parts of the labels that spreadsheets give to subtotals, as in "North Total" or "Zwischensumme".
const SUBTOTAL_WORDS: [&str; 3] = ["total", "sum", "ergebnis"];
const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
/// With fewer rows above it, a row equals their sum too easily by chance.
const FEWEST_ROWS: usize = 3;
/// Decimals are rounded when saved, so their total may be off by this share.
const ROUNDING_SHARE: f64 = 1e-3;

/// The totals among the `last` rows of a table. `sample` holds its first rows, and
/// `between(from, to)` gives the rows between two offsets.
pub fn closing<Rows: Iterator<Item = Row>>(
    last: impl Iterator<Item = Row>,
    sample: &[Row],
    between: impl Fn(usize, usize) -> Rows,
) -> Vec<Row> {
    let mut rows: Vec<Row> = last.filter(Row::has_value).collect();
    let labelled = rows
        .iter()
        .skip(1)
        .rev()
        .take_while(|row| has_known_label(row));
    let mut first = rows.len() - labelled.count();
    if let Some(candidate) = rows[..first].last() {
        let end = candidate.span.start;
        let sample = &sample[..sample.partition_point(|row| row.span.end < candidate.span.end)];
        let rest = || between(sample.last().map_or(end, |row| row.span.end.min(end)), end);
        if has_own_label(candidate, sample)
            && MARKS
                .iter()
                .any(|&mark| is_sum(candidate, sample, rest(), mark))
        {
            first -= 1;
        }
    }
    rows.split_off(first)
}

/// Refuses a row among `rows` that is labelled as a total, and sums those since the last such row.
/// One that lacks a number is let through, to be skipped like any row with a gap.
pub fn refuse_subtotals(rows: &[Row]) -> Result<(), Fault> {
    let mut first = 0;
    for (index, row) in rows
        .iter()
        .enumerate()
        .filter(|(_, row)| has_subtotal_label(row))
    {
        let group = &rows[std::mem::replace(&mut first, index + 1)..index];
        let numbers = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| matches!(cell, Cell::Number(_)))
                .count()
        };
        if group.iter().all(|other| numbers(other) <= numbers(row))
            && MARKS
                .iter()
                .any(|&mark| is_sum(row, group, std::iter::empty(), mark))
        {
            let message = "is a subtotal of the rows above, and would be fitted as data: delete such rows, or start them with #";
            return Err(Fault::new(message).at(CellPlace::Line(row.line)));
        }
    }
    Ok(())
}

fn has_subtotal_label(row: &Row) -> bool {
    let labels = (0..row.cells.len()).filter(|&column| row.cell(column) == Cell::Text);
    labels
        .map(|column| row.text(column).to_lowercase())
        .any(|label| SUBTOTAL_WORDS.iter().any(|word| label.contains(word)))
}

pub fn note(count: usize) -> Option<String> {
    (count > 0).then(|| format!("{} of totals left out", counted(count, "row")))
}

fn has_known_label(row: &Row) -> bool {
    let label = row.texts.iter().find(|text| !text.is_empty());
    label.is_some_and(|label| {
        let label = label.trim_end_matches(':');
        LABELS.iter().any(|known| known.eq_ignore_ascii_case(label))
    })
}

/// Whether the row has a text that no row above has in the same column.
fn has_own_label(row: &Row, above: &[Row]) -> bool {
    (0..row.cells.len()).any(|column| {
        row.cell(column) == Cell::Text
            && above
                .iter()
                .all(|other| other.text(column) != row.text(column))
    })
}

/// Whether each number of `total` is the sum of its column over `sample` and `rest`.
fn is_sum(total: &Row, sample: &[Row], rest: impl Iterator<Item = Row>, mark: DecimalMark) -> bool {
    let mut sums: Vec<ColumnSum> = (0..total.cells.len())
        .filter_map(|column| ColumnSum::new(total, column, mark))
        .collect();
    for row in sample {
        sums.iter_mut().for_each(|sum| sum.add(row, mark));
    }
    // A long file is read on only while its last row looks like a total: larger than any one row
    // in some column, and not yet passed by a sum of positive numbers.
    let stands_out = sums.iter().any(|sum| sum.total.abs() > sum.largest);
    for row in rest {
        if !stands_out || sums.iter().any(ColumnSum::is_past_total) {
            return false;
        }
        sums.iter_mut().for_each(|sum| sum.add(&row, mark));
    }
    sums.iter().all(ColumnSum::matches)
        && sums
            .iter()
            .any(|sum| sum.count >= FEWEST_ROWS && sum.total != 0.0)
}

/// The running sum of one column, beside the total that it is compared with.
#[derive(Default)]
struct ColumnSum {
    column: usize,
    total: f64,
    sum: f64,
    count: usize,
    largest: f64,
    has_negatives: bool,
    has_decimals: bool,
}

impl ColumnSum {
    fn new(row: &Row, column: usize, mark: DecimalMark) -> Option<Self> {
        let Cell::Number(total) = row.read(column, Some(mark)) else {
            return None;
        };
        Some(Self {
            column,
            total,
            ..Self::default()
        })
    }

    fn add(&mut self, row: &Row, mark: DecimalMark) {
        if let Cell::Number(value) = row.read(self.column, Some(mark)) {
            self.sum += value;
            self.count += 1;
            self.largest = self.largest.max(value.abs());
            self.has_negatives |= value < 0.0;
            self.has_decimals |= value.fract() != 0.0;
        }
    }

    fn matches(&self) -> bool {
        let share = if self.has_decimals {
            ROUNDING_SHARE
        } else {
            0.0
        };
        let float_error = f64::EPSILON * self.largest * self.count as f64;
        (self.sum - self.total).abs() <= share * self.total.abs() + float_error
    }

    fn is_past_total(&self) -> bool {
        !self.has_negatives && self.sum > self.total && !self.matches()
    }
}
