//! Where a table's data starts, and what its columns are called.

use super::Fault;
use super::cell::Cell;
use super::records::{SPACES, line_ending_at};
use super::sample::{self, Row};
use crate::request::Delimiter;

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
        let clean = self.rows.iter().position(|row| self.is_clean(row)).unwrap_or(self.rows.len() - 1);
        // A row with a typo is still a row: it must reach the reader, which will name the typo.
        let is_flawed = |row: &&Row| self.fits(row) && self.numbers_in(row) > 0;
        let first = clean - self.rows[..clean].iter().rev().take_while(is_flawed).count();
        let named_by = |index: usize| Header { names: self.rows[index].texts.clone(), first_row: index + 1 };
        if declared == Some(false) {
            return Ok(Header { names: Vec::new(), first_row: first });
        }
        if let Some(header) = self.names_above(first) {
            return Ok(header);
        }
        if declared == Some(true) || self.has_numeric_names(first)? {
            return Ok(named_by(first));
        }
        Ok(Header { names: self.names_in_comment(first).unwrap_or_default(), first_row: first })
    }

    fn fits(&self, row: &Row) -> bool {
        row.cells.len() > self.numeric.last().copied().unwrap_or(0)
            && (self.delimiter != SPACES || row.cells.len() <= self.width || self.is_clean(row))
    }

    fn numbers_in(&self, row: &Row) -> usize {
        self.numeric.iter().filter(|&&column| row.cell(column).is_numeric()).count()
    }

    fn is_clean(&self, row: &Row) -> bool {
        self.numbers_in(row) >= self.numeric.len().min(2)
            && self.numeric.iter().all(|&column| row.cell(column) != Cell::Text)
    }

    /// The nearest row above the data that names its columns, past a row of units or a rule.
    fn names_above(&self, first: usize) -> Option<Header> {
        let is_decoration = |row: &&Row| {
            let unit = |text: &str| text.starts_with(['(', '[']) && text.ends_with([')', ']']);
            row.texts.iter().all(|text| unit(text) || text.chars().all(|c| "-=:".contains(c)))
        };
        (0..first).rev().filter(|&index| !is_decoration(&&self.rows[index])).find_map(|index| {
            let decorations = self.rows[index + 1..first].iter().take_while(is_decoration).count();
            Some(Header {
                names: self.names_in(&self.rows[index], first)?,
                first_row: index + 1 + decorations,
            })
        })
    }

    fn names_in(&self, row: &Row, first: usize) -> Option<Vec<String>> {
        let names = row.texts[..row.filled_width()].to_vec();
        let is_name = |column: &usize| row.cell(*column) == Cell::Text;
        if (0..names.len()).filter(|&column| !row.text(column).is_empty()).count() < self.width.min(2)
            || !self.numeric.iter().any(is_name)
        {
            None
        } else if names.len() + 1 == self.width && self.has_row_names(first) {
            Some(std::iter::once(String::new()).chain(names).collect())
        } else if self.delimiter != SPACES {
            Some(names)
        } else if names.len() <= self.width {
            (names.len() > *self.numeric.last()?).then_some(names)
        } else {
            // Aligned names may hold single spaces.
            let line = String::from_utf8_lossy(&self.text[row.span.clone()]);
            let line = line.trim().lines().last()?.split("  ").flat_map(|part| part.split('\t'));
            let names: Vec<_> =
                line.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
            (names.len() == self.width).then_some(names)
        }
    }

    /// R writes no name for its row names, which are quoted, words, or the rows' numbers.
    fn has_row_names(&self, first: usize) -> bool {
        let rows = &self.rows[first..];
        let counts_from =
            |start: usize| rows.iter().enumerate().all(|(i, row)| row.text(0) == (start + i).to_string());
        self.text[rows[0].span.clone()].trim_ascii_start().starts_with(b"\"")
            || !self.numeric.contains(&0)
            || counts_from(0)
            || counts_from(1)
    }

    /// Whether the first row is a header although it holds numbers: years, or pandas' 0, 1, 2.
    fn has_numeric_names(&self, first: usize) -> Result<bool, Fault> {
        let (row, body) = (&self.rows[first], &self.rows[first + 1..]);
        let texts = || self.numeric.iter().map(|&column| row.text(column)).filter(|text| !text.is_empty());
        let is_word = |text: &str| text.starts_with(char::is_alphabetic) && !text.contains(['.', ',']);
        let is_year = |text: &str| text.parse().is_ok_and(|year: u16| (1800..2200).contains(&year));
        let below = || body.iter().flat_map(|row| self.numeric.iter().map(|&column| row.text(column)));
        let is_range = texts().enumerate().all(|(index, text)| text == index.to_string());
        let has_name = self.numeric.iter().any(|&column| row.cell(column) == Cell::Text);
        if has_name {
            Ok(texts().all(|text| is_word(text) || text.parse::<u32>().is_ok()))
        } else if is_range && row.text(0).is_empty() {
            Ok(true)
        } else if is_range && body.len() > 1 && below().all(|text| text.contains('.') || text.is_empty()) {
            let line = line_ending_at(self.text, row.span.end);
            Err(Fault::at(line, "could be column names or data: add --header yes or --header no"))
        } else {
            Ok(texts().count() > 1 && texts().all(is_year) && !body.is_empty() && !below().any(is_year))
        }
    }

    /// NumPy writes its header as a comment, and a name such as "# of rooms" looks like one.
    fn names_in_comment(&self, first: usize) -> Option<Vec<String>> {
        let above = String::from_utf8_lossy(&self.text[self.rows[first].span.clone()]);
        let comment = above.trim().lines().rev().nth(1)?.strip_prefix('#')?;
        let row = sample::rows(comment.as_bytes(), self.delimiter).next()?;
        (row.filled_width() == self.width).then_some(row.texts)
    }
}
