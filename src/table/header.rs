//! Where a table's data starts, and what its columns are called.

use super::Fault;
use super::cell::{self, Cell};
use super::records::{SPACES, line_ending_at};
use super::sample::{self, Row};
use crate::request::Delimiter;

/// Units that may stand under the names without brackets.
const UNITS: [&str; 24] = [
    "m", "cm", "mm", "km", "in", "ft", "m2", "m²", "g", "kg", "lb", "s", "ms", "min", "h", "years",
    "%", "$", "€", "£", "°C", "°F", "USD", "EUR",
];

pub struct Header {
    /// Empty if the table has none.
    pub names: Vec<String>,
    /// The index of the first row of data.
    pub first_row: usize,
}

/// What is known of a table before its header is.
pub struct Outline<'a> {
    pub text: &'a [u8],
    pub delimiter: Delimiter,
    pub rows: &'a [Row],
    pub width: usize,
    /// The columns that hold mostly numbers.
    pub numeric: Vec<usize>,
}

impl Outline<'_> {
    pub fn header(&self, declared: Option<bool>) -> Result<Header, Fault> {
        let clean = self
            .rows
            .iter()
            .position(|row| self.is_clean(row))
            .unwrap_or(self.rows.len() - 1);
        // A row with a typo is still a row: it must reach the reader, which will name the typo.
        let is_flawed = |row: &&Row| {
            self.fits(row)
                && (self.numbers_in(row) > 0
                    || self
                        .numeric
                        .iter()
                        .all(|&column| is_mistyped(row.text(column))))
        };
        let first = clean
            - self.rows[..clean]
                .iter()
                .rev()
                .take_while(is_flawed)
                .count();
        let named_by = |index: usize| Header {
            names: self.rows[index].texts.clone(),
            first_row: index + 1,
        };
        if declared == Some(false) {
            return Ok(Header {
                names: Vec::new(),
                first_row: first,
            });
        }
        if let Some(header) = self.names_above(first) {
            return Ok(header);
        }
        if declared == Some(true) || self.has_numeric_names(first)? {
            return Ok(named_by(first));
        }
        Ok(Header {
            names: self.names_in_comment(first).unwrap_or_default(),
            first_row: first,
        })
    }

    fn fits(&self, row: &Row) -> bool {
        row.cells.len() > self.numeric.last().copied().unwrap_or(0)
            && (self.delimiter != SPACES || row.cells.len() <= self.width || self.is_clean(row))
    }

    fn numbers_in(&self, row: &Row) -> usize {
        self.numeric
            .iter()
            .filter(|&&column| row.cell(column).is_numeric())
            .count()
    }

    fn is_clean(&self, row: &Row) -> bool {
        self.numbers_in(row) >= self.numeric.len().min(2)
            && self
                .numeric
                .iter()
                .all(|&column| row.cell(column) != Cell::Text)
    }

    /// The nearest row above the data that names its columns, past a row of units or a rule.
    fn names_above(&self, first: usize) -> Option<Header> {
        let is_decoration = |row: &&Row| {
            let unit = |text: &str| {
                UNITS.contains(&text) || text.starts_with(['(', '[']) && text.ends_with([')', ']'])
            };
            row.texts
                .iter()
                .all(|text| unit(text) || text.chars().all(|c| "-=:".contains(c)))
        };
        let header = |index: usize| {
            let decorations = self.rows[index + 1..first]
                .iter()
                .take_while(is_decoration)
                .count();
            Some(Header {
                names: self.names_in(&self.rows[index], first)?,
                first_row: index + 1 + decorations,
            })
        };
        // Columns may be called "m" and "s", so a decoration serves if nothing else does.
        let (decorated, plain): (Vec<_>, Vec<_>) = (0..first)
            .rev()
            .partition(|&index| is_decoration(&&self.rows[index]));
        plain.into_iter().chain(decorated).find_map(header)
    }

    fn names_in(&self, row: &Row, first: usize) -> Option<Vec<String>> {
        let names = row.texts[..row.filled_width()].to_vec();
        let is_name = |column: &usize| row.cell(*column) == Cell::Text;
        if (0..names.len())
            .filter(|&column| !row.text(column).is_empty())
            .count()
            < self.width.min(2)
            || !self.numeric.iter().any(is_name)
        {
            None
        } else if row.cells.len() + 1 == self.width && self.has_row_names(first) {
            Some(std::iter::once(String::new()).chain(names).collect())
        } else if self.delimiter != SPACES {
            Some(names)
        } else if names.len() <= self.width {
            (names.len() > *self.numeric.last()?).then_some(names)
        } else {
            // Aligned names may hold single spaces.
            let line = String::from_utf8_lossy(&self.text[row.span.clone()]);
            let line = line
                .trim()
                .lines()
                .last()?
                .split("  ")
                .flat_map(|part| part.split('\t'));
            let names: Vec<_> = line
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect();
            (names.len() == self.width).then_some(names)
        }
    }

    /// R writes no name for its row names, which are quoted, words, or rising row numbers.
    /// Among commas, bare numbers more likely mean a comma inside a number.
    fn has_row_names(&self, first: usize) -> bool {
        let rows = &self.rows[first..];
        let numbers: Option<Vec<u64>> = rows.iter().map(|row| row.text(0).parse().ok()).collect();
        self.text[rows[0].span.clone()]
            .trim_ascii_start()
            .starts_with(b"\"")
            || rows.iter().all(|row| row.cell(0) == Cell::Text)
            || self.delimiter.0.is_ascii_whitespace()
                && numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
    }

    /// Whether the first row is a header although it holds numbers: years, or pandas' 0, 1, 2.
    fn has_numeric_names(&self, first: usize) -> Result<bool, Fault> {
        let (row, body) = (&self.rows[first], &self.rows[first + 1..]);
        let texts = self
            .numeric
            .iter()
            .map(|&column| row.text(column))
            .filter(|text| !text.is_empty());
        // With no number beside them and no names above, O2 and O3 are names and not slips for 02 and 03.
        let is_all_text = self.numbers_in(row) == 0;
        let (words, rest): (Vec<_>, Vec<_>) = texts.partition(|text| {
            text.starts_with(char::is_alphabetic)
                && (is_all_text || !is_mistyped(text))
                && cell::read(text.as_bytes(), None) == Cell::Text
        });
        let Ok(numbers) = rest
            .iter()
            .map(|text| text.parse())
            .collect::<Result<Vec<i64>, _>>()
        else {
            return Ok(false);
        };
        let is_year = |number: &i64| (1800..2200).contains(number);
        let below = |column: usize| body.iter().map(move |row| row.text(column));
        let years_below = self
            .numeric
            .iter()
            .flat_map(|&column| below(column))
            .filter(|text| text.parse().is_ok_and(|n| is_year(&n)));
        let are_years = numbers.iter().all(is_year)
            && numbers
                .array_windows()
                .all(|[a, b]| (1..=10).contains(&(b - a).abs()))
            && 2 * years_below.count() < body.len();
        let is_range = numbers.iter().copied().eq(0..numbers.len() as i64);
        // pandas writes every float with a point, and its column numbers without.
        let floats = self
            .numeric
            .iter()
            .filter(|&&column| below(column).all(|text| text.contains('.') || text.is_empty()))
            .count();
        let is_labelled = self.numeric[0] > 0 || row.text(0).is_empty();

        let (is_certain, is_possible) = match (words.is_empty(), numbers.len()) {
            (false, count) => (are_years || count > 1 && numbers.is_sorted(), true),
            (true, 0 | 1) => (false, false),
            (true, count) => (
                is_range && row.text(0).is_empty() || are_years && is_labelled,
                are_years || is_range && body.len() > 1 && floats >= if count > 2 { 1 } else { 2 },
            ),
        };
        if is_possible && !is_certain {
            let message = format!(
                "'{}' could be column names or data: add --header yes or --header no, or name the columns in words",
                row.texts.join(" ")
            );
            return Err(Fault::at(
                line_ending_at(self.text, row.span.end),
                super::dialect::tidy(&message),
            ));
        }
        Ok(is_certain)
    }

    /// NumPy writes its header as a comment, and a name such as "# of rooms" looks like one.
    fn names_in_comment(&self, first: usize) -> Option<Vec<String>> {
        let above = String::from_utf8_lossy(&self.text[self.rows[first].span.clone()]);
        let comment = above.trim().lines().rev().nth(1)?.strip_prefix('#')?;
        let row = sample::rows(comment.as_bytes(), self.delimiter).next()?;
        (row.filled_width() == self.width).then_some(row.texts)
    }
}

/// Digits with stray marks, or with the letters that get typed for digits.
fn is_mistyped(text: &str) -> bool {
    let (digits, letters) = (
        text.matches(char::is_numeric).count(),
        text.matches(char::is_alphabetic).count(),
    );
    digits > 0
        && (letters == 0 || letters == text.matches(['l', 'I', 'O', 'o']).count())
        && !cell::looks_like_date(text)
}
