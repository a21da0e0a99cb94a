//! Which character separates a text's cells.

use super::records::Syntax;
use crate::data::table::cell::Cell;
use crate::data::table::row::{self, Row};
use crate::data::table::shape::RowShape;
use crate::request::Delimiter;

/// The earlier wins a tie.
const CANDIDATES: [Delimiter; 5] = [
    Delimiter::TAB,
    Delimiter::SEMICOLON,
    Delimiter(b'|'),
    Delimiter::COMMA,
    Delimiter::SPACES,
];
/// Bytes in which they are looked for.
const HEAD: usize = 1 << 20;
/// Rows with a value in them that decide.
const ROWS: usize = 50;
/// The weight of a line above the table, relative to a row: it may be prose, or a row that was split wrongly.
const WEIGHT_ABOVE: f64 = 0.02;

/// The delimiter that gives the most regular and most numeric table.
pub fn likeliest(text: &[u8]) -> Delimiter {
    if let Some(declared) = excel_hint(text) {
        return declared;
    }
    let head = &text[..text.len().min(HEAD)];
    let mut present = CANDIDATES.to_vec();
    present.retain(|&delimiter| {
        head.contains(&delimiter.0) || delimiter == Delimiter::SPACES && head.contains(&b'\t')
    });
    if let [only] = present[..] {
        return only;
    }
    let scored = present
        .into_iter()
        .rev()
        .map(|mark| (plausibility(head, mark), mark));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Delimiter::COMMA, |(_, delimiter)| delimiter)
}

/// Excel's `sep=;` first line.
fn excel_hint(text: &[u8]) -> Option<Delimiter> {
    match text
        .strip_prefix(b"\"")
        .unwrap_or(text)
        .strip_prefix(b"sep=")?
    {
        [mark, b'\r' | b'\n' | b'"', ..] if mark.is_ascii() => Some(Delimiter(*mark)),
        _ => None,
    }
}

fn plausibility(text: &[u8], delimiter: Delimiter) -> f64 {
    let mut with_values = 0;
    let rows: Vec<Row> = row::sample(Syntax::csv(delimiter).rows(text, 0))
        .take_while(|row| {
            with_values += usize::from(row.has_value());
            with_values <= ROWS
        })
        .collect();
    let Some(RowShape {
        length: length @ 2..,
        ..
    }) = RowShape::find(&rows)
    else {
        return 0.0;
    };
    let is_regular = |row: &&Row| row.cells.len() == length && row.has_value();
    let regular: Vec<&Row> = rows.iter().filter(is_regular).collect();
    let above = rows.iter().take_while(|row| !is_regular(row)).count();

    let cells = regular.iter().flat_map(|row| &row.cells);
    let filled = cells.clone().filter(|&&cell| cell != Cell::Missing).count();
    let share_of_values = cells.filter(|cell| cell.is_value()).count() as f64 / filled as f64;
    let header_agreement = match rows[..above].last().map(|row| row.cells.len()) {
        Some(names) if names == length => 1.0,
        Some(names) if names + 1 == length && names > 1 => 0.5,
        _ => 0.0,
    };
    let lines = (rows.len() - above) as f64 + WEIGHT_ABOVE * above as f64;
    (share_of_values + header_agreement) * regular.len() as f64 / lines
}
