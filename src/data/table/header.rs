//! Where a table's data starts, and what its columns are called.
//!
//! The names are the line just above the data, or above its units and remarks. A line that fits only by a guess is refused.

use std::collections::HashSet;

use super::cell::{self, Cell, sanitize};
use super::fault::{CellPlace, Fault};
use super::row::{CellLayout, Row};
use super::shape::RowShape;

/// Units that may stand under the names without brackets, alone or as a ratio.
const UNITS: [&str; 13] = [
    "in", "ft", "lb", "min", "h", "years", "%", "$", "€", "£", "USD", "EUR", "deg",
];
/// Those that may also have a prefix and a power. F, T and C are more often names.
const SI_UNITS: [&str; 17] = [
    "m", "g", "s", "A", "K", "N", "V", "W", "J", "Pa", "Hz", "Ω", "mol", "L", "eV", "rad", "bar",
];
const SI_PREFIXES: [char; 8] = ['n', 'µ', 'μ', 'u', 'm', 'c', 'k', 'M'];
const YEARS: std::ops::Range<i64> = 1800..2200;
/// The most years between two columns that are named after theirs.
const YEAR_STEP: i64 = 10;

pub struct Header {
    /// One for each column, and empty where it has none.
    pub headings: Vec<String>,
    /// The index of the first row below it.
    pub first_row: usize,
    /// Where the rows below it begin, in the units of their spans.
    pub body: usize,
}

impl Header {
    /// `declared` is what `--header` says.
    pub fn find(rows: &[Row], form: CellLayout, declared: Option<bool>) -> Result<Self, Fault> {
        let Some(shape) = RowShape::find(rows) else {
            return Err(Fault::new(
                "has no rows of numbers: check that it is the right file, and its --delimiter",
            ));
        };
        let start = shape.start(rows, form);
        let search = HeaderSearch {
            rows,
            form,
            shape,
            start,
            declared,
        };
        search.header()
    }
}

/// How sure it is that a row holds names.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Certain,
    Doubtful,
    Absent,
}

struct HeaderSearch<'a> {
    rows: &'a [Row],
    form: CellLayout,
    shape: RowShape,
    /// The index of the first row that looks like data.
    start: usize,
    declared: Option<bool>,
}

impl HeaderSearch<'_> {
    fn header(&self) -> Result<Header, Fault> {
        let first = &self.rows[self.start];
        if self.declared == Some(false) {
            return Ok(self.headerless(Vec::new()));
        }
        let evidence = self.numeric_names();
        // Years would pass for data under a title, so they come before any line above them.
        let numbers = self.whole_numbers();
        let has_years =
            evidence == Evidence::Certain && numbers.len() > 1 && self.are_years(&numbers);
        if !has_years && let Some(header) = self.names_above()? {
            return Ok(header);
        }
        let [nearer, farther] = &first.comments;
        let is_over_units = are_units(nearer) && self.is_list_of_names(farther);
        let comment = if is_over_units { farther } else { nearer };
        if self.is_list_of_names(comment) && evidence != Evidence::Certain {
            return Ok(self.headerless(comment.clone()));
        }
        match evidence {
            Evidence::Absent if self.declared.is_none() => Ok(self.headerless(Vec::new())),
            Evidence::Doubtful if self.declared.is_none() => Err(ambiguous_header(
                first,
                "could be column names or data: add --header yes or --header no, or start a title with #",
            )),
            Evidence::Certain | Evidence::Doubtful | Evidence::Absent => {
                Ok(self.below(self.start, first.texts[..first.filled_width()].to_vec()))
            }
        }
    }

    fn headerless(&self, mut headings: Vec<String>) -> Header {
        headings.resize(self.width(), String::new());
        Header {
            headings,
            first_row: self.start,
            body: self.rows[self.start].span.start,
        }
    }

    /// The table under the row at `index`, past any units and rules.
    fn below(&self, index: usize, mut headings: Vec<String>) -> Header {
        let above_data = self.rows[..self.start].iter().skip(index + 1);
        let last = index
            + above_data
                .take_while(|row| is_rule(row) || are_units(&row.texts))
                .count();
        // In text, cells beyond the last name are not a column: the reader will refuse their row.
        let width = match self.form {
            CellLayout::Sheet | CellLayout::Values => self.width(),
            CellLayout::Delimited(_) | CellLayout::Aligned => {
                self.width().min(self.rows[index].cells.len())
            }
        };
        headings.resize(width.max(headings.len()), String::new());
        Header {
            headings,
            first_row: last + 1,
            body: self.rows[last].span.end,
        }
    }

    fn width(&self) -> usize {
        match self.form {
            CellLayout::Delimited(_) | CellLayout::Aligned => self.shape.width,
            CellLayout::Sheet | CellLayout::Values => {
                let data = self.rows[self.start..].iter().filter(|row| row.has_value());
                data.map(Row::filled_width).max().unwrap_or(0)
            }
        }
    }

    /// The nearest row of several words above the data, if it names the columns.
    fn names_above(&self) -> Result<Option<Header>, Fault> {
        if let Some(header) = self.names_above_remarks() {
            return Ok(Some(header));
        }
        let mut lines = (0..self.start)
            .rev()
            .filter(|&index| self.has_words(&self.rows[index]) && !is_rule(&self.rows[index]));
        let Some(nearest) = lines.next() else {
            return Ok(None);
        };
        // Columns may be called "m" and "s", so a row of units serves if nothing else does.
        let is_units = |index: usize| are_units(&self.rows[index].texts);
        let above_units = lines.find(|&index| !is_units(index)).filter(|&index| {
            is_units(nearest)
                && filled(&self.rows[index].texts).count()
                    >= filled(&self.rows[nearest].texts).count()
        });
        for index in above_units.into_iter().chain([nearest]) {
            if let Some(names) = self.names_in(&self.rows[index])? {
                return Ok(Some(self.below(index, names)));
            }
        }
        Ok(None)
    }

    /// A logger's header has several lines, and ends in remarks such as `,,Avg,Avg`, whose gaps or
    /// repeats show that they are not names. The names are its first line that has neither.
    fn names_above_remarks(&self) -> Option<Header> {
        let last = self.start.checked_sub(1)?;
        let remarks = &self.rows[last];
        let has_gap = remarks.text(0).is_empty();
        if remarks.has_value()
            || are_units(&remarks.texts)
            || is_rule(remarks)
            || !has_gap && !has_repeats(&remarks.texts)
        {
            return None;
        }
        let adjacent = (0..last).rev().take_while(|&index| {
            let row = &self.rows[index];
            row.line + 1 == self.rows[index + 1].line && !row.has_value()
        });
        let names = adjacent
            .map(|index| &self.rows[index].texts[..self.rows[index].filled_width()])
            .filter(|names| {
                self.is_list_of_names(names)
                    && filled(names).count() == names.len()
                    && !has_repeats(names)
            })
            .last()?;
        Some(Header {
            headings: names.to_vec(),
            first_row: self.start,
            body: remarks.span.end,
        })
    }

    /// Whether a row is more than a one-word title or a row of gaps.
    fn has_words(&self, row: &Row) -> bool {
        let unnamed_index = usize::from(row.text(0).is_empty());
        filled(&row.texts).count() >= (self.shape.width - unnamed_index).min(2)
            && row.cells.contains(&Cell::Text)
            && (self.shape.has_text_over_values(row) || row.cells.len() < self.shape.cells_needed())
    }

    fn names_in(&self, row: &Row) -> Result<Option<Vec<String>>, Fault> {
        let mut names = row.texts[..row.filled_width()].to_vec();
        let (count, width) = (row.cells.len(), self.shape.width);
        if self.form == CellLayout::Sheet {
            return Ok(Some(names));
        }
        if self.form == CellLayout::Aligned && count > width {
            return Ok(self.names_in_sentence(row));
        }
        let lacks_one = count + 1 == width;
        let is_short = count < self.shape.cells_needed();
        // A name of two words on a line of its own must not be taken for two names.
        let may_be_one_per_line = self.form == CellLayout::Aligned && self.start >= width;
        let has_declared_names = is_short && self.declared == Some(true) && !may_be_one_per_line;
        if lacks_one && (self.has_row_names() || has_declared_names) {
            names.insert(0, String::new());
        } else if is_short && self.form == CellLayout::Aligned && !lacks_one {
            return Ok(None);
        } else if is_short {
            let mut remedies = "add --header no if it is a title".to_owned();
            if may_be_one_per_line {
                remedies += ", or put a name for each column on one line";
            } else if lacks_one {
                remedies += ", or --header yes if the first column holds row names";
            }
            if self.form != CellLayout::Aligned {
                remedies += "; or quote cells that hold the delimiter, or set --delimiter";
            }
            let problem = format!("has too few names for rows of {width} cells: {remedies}");
            return Err(ambiguous_header(row, &problem));
        }
        Ok(Some(names))
    }

    /// Among aligned words, names may follow a label such as "Data:", or hold single spaces.
    fn names_in_sentence(&self, row: &Row) -> Option<Vec<String>> {
        let has_label = row.text(0).ends_with(':') || row.text(0) == "%";
        if has_label && self.is_list_of_names(&row.texts[1..]) {
            return Some(row.texts[1..].to_vec());
        }
        let names: Vec<String> = (row.as_written.split("  "))
            .flat_map(|part| part.split('\t'))
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .collect();
        (names.len() == self.shape.width).then_some(names)
    }

    /// Whether words are one name for each column, and not a remark such as "columns: 2".
    fn is_list_of_names(&self, words: &[String]) -> bool {
        words.len() == self.shape.width
            && words.iter().all(|word| !word.ends_with(':'))
            && words
                .iter()
                .any(|word| Cell::parse(word, None) == Cell::Text)
    }

    /// R writes no name for its row names, which are quoted, words or, between tabs, rising numbers.
    /// Among commas, bare numbers more likely mean a comma inside a number; among spaces, a title.
    fn has_row_names(&self) -> bool {
        let rows = &self.rows[self.start..];
        let numbers: Option<Vec<u64>> = rows.iter().map(|row| row.text(0).parse().ok()).collect();
        let are_rising = numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b));
        rows[0].as_written.starts_with('"')
            || rows.iter().all(|row| row.cell(0) == Cell::Text)
            || self.form == CellLayout::Delimited(b'\t') && are_rising
    }

    /// Whether the first row of data is a header after all: years, doses, or pandas' 0, 1, 2.
    fn numeric_names(&self) -> Evidence {
        let row = &self.rows[self.start];
        let words = self.over_values().filter(|text| self.is_word(text)).count();
        let numbers = self.whole_numbers();
        if words + numbers.len() < self.over_values().count() {
            return Evidence::Absent;
        }
        let are_years = self.are_years(&numbers);
        let is_range = numbers.iter().copied().eq(0..numbers.len() as i64);
        let has_corner = row.text(0).is_empty();
        let has_label = has_corner || row.cell(0) == Cell::Text;
        if words > 0 {
            if are_years || numbers.len() > 1 && numbers.is_sorted() {
                Evidence::Certain
            } else {
                Evidence::Doubtful
            }
        } else if numbers.len() < 2 {
            Evidence::Absent
        } else if is_range && has_corner || are_years && has_label {
            Evidence::Certain
        } else if are_years
            || (is_range || has_label && numbers.is_sorted())
                && self.has_floats_below(numbers.len())
        {
            Evidence::Doubtful
        } else {
            Evidence::Absent
        }
    }

    /// The filled cells of the first row, in the columns of values.
    fn over_values(&self) -> impl Iterator<Item = &str> {
        let row = &self.rows[self.start];
        let texts = self
            .shape
            .value_columns
            .iter()
            .map(|&column| row.text(column));
        texts.filter(|text| !text.is_empty())
    }

    fn whole_numbers(&self) -> Vec<i64> {
        self.over_values()
            .filter_map(|text| text.parse().ok())
            .collect()
    }

    fn is_word(&self, text: &str) -> bool {
        // With no number beside them, O2 and O3 are names and not typos for 02 and 03.
        let is_alone = self.shape.values_in(&self.rows[self.start]) == 0;
        text.starts_with(char::is_alphabetic)
            && Cell::parse(text, None) == Cell::Text
            && (is_alone || !cell::is_mistyped(text))
    }

    /// Whether `numbers` are years in step, above rows that mostly hold none.
    fn are_years(&self, numbers: &[i64]) -> bool {
        if !numbers.iter().all(|number| YEARS.contains(number)) {
            return false;
        }
        let below = &self.rows[self.start + 1..];
        let years_below = below
            .iter()
            .flat_map(|row| {
                self.shape
                    .value_columns
                    .iter()
                    .map(|&column| row.text(column))
            })
            .filter(|text| text.parse().is_ok_and(|number| YEARS.contains(&number)));
        let mut steps = numbers.array_windows().map(|[a, b]| (b - a).abs());
        steps.all(|step| (1..=YEAR_STEP).contains(&step)) && 2 * years_below.count() < below.len()
    }

    /// pandas writes every float with a point, and its column numbers without.
    fn has_floats_below(&self, names: usize) -> bool {
        let below = &self.rows[self.start + 1..];
        let floats = self.shape.value_columns.iter().filter(|&&column| {
            let mut texts = below.iter().map(|row| row.text(column));
            texts.all(|text| text.contains('.') || text.is_empty())
        });
        // A first row of 0, 1 is common in data.
        let needed = if names > 2 { 1 } else { 2 };
        below.len() > 1 && floats.count() >= needed
    }
}

fn filled(texts: &[String]) -> impl Iterator<Item = &String> {
    texts.iter().filter(|text| !text.is_empty())
}

fn has_repeats(texts: &[String]) -> bool {
    let mut seen = HashSet::new();
    !filled(texts).all(|text| seen.insert(text))
}

/// Whether a row is only a line of dashes or the like.
fn is_rule(row: &Row) -> bool {
    row.texts
        .iter()
        .all(|text| text.chars().all(|c| "-=:".contains(c)))
}

/// Whether most of the filled cells are units.
fn are_units(texts: &[String]) -> bool {
    2 * filled(texts).filter(|text| is_unit(text)).count() > filled(texts).count()
}

fn is_unit(text: &str) -> bool {
    let is_factor = |factor: &str| {
        let bare = factor.trim_end_matches(['^', '2', '3', '²', '³']);
        let unprefixed = bare.strip_prefix(SI_PREFIXES).unwrap_or(bare);
        UNITS.contains(&factor) || SI_UNITS.contains(&bare) || SI_UNITS.contains(&unprefixed)
    };
    text == "-"
        || text.starts_with('°')
        || text.starts_with(['(', '[']) && text.ends_with([')', ']'])
        || text.split('/').all(is_factor)
}

fn ambiguous_header(row: &Row, problem: &str) -> Fault {
    Fault::new(format!("'{}' {problem}", sanitize(&row.texts.join(" "))))
        .at(CellPlace::Line(row.line))
}
