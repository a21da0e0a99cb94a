//! What each column holds, and whether it is a measurement.

use std::collections::{HashMap, HashSet};

use super::cell::{self, Cell, RawCell, sanitize};
use super::date::DateOrder;
use super::numeral;
use super::row::{CellLayout, Row};
use crate::math::number::MINUS_SIGNS;
use crate::request::DecimalMark;

/// A column holds numbers unless texts outnumber them by more than this, so that no typo hides it.
const TEXTS_PER_NUMBER: usize = 4;
/// A column of numbers holds codes if one cell in this many is one, as in "PC 17599".
const CELLS_PER_CODE: usize = 10;
/// The last words of the names of counters.
const COUNTERS: [&str; 16] = [
    "order",
    "no",
    "nr",
    "num",
    "number",
    "n°",
    "nº",
    "#",
    "obs",
    "observation",
    "index",
    "idx",
    "row",
    "case",
    "serial",
    "sno",
];

/// What uncertainties are called, alone or joined to the name of their quantity.
const UNCERTAINTIES: [&str; 16] = [
    "err",
    "error",
    "sigma",
    "σ",
    "±",
    "unc",
    "uncertainty",
    "sd",
    "sem",
    "std",
    "stdev",
    "stddev",
    "stderr",
    "stderror",
    "standarderror",
    "standarddeviation",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Numbers,
    Dates,
    /// The first different ones, up to three: enough to tell two classes from more. Never empty.
    Words(Vec<String>),
    Empty,
}

/// What a column is for. A measurement is preferred as a default feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Measurement,
    /// Added by the program that saved the table.
    RowIndex,
    Identifier,
    /// The error bars of another column.
    Uncertainty,
    /// Every row seen so far holds this.
    Constant(f64),
    /// Numbers mixed with codes.
    Codes,
    /// On its sheet.
    Hidden,
    /// Remarks beside the table.
    Margin,
}

#[derive(Clone, Debug)]
pub struct ColumnProfile {
    /// As the source has it; empty if it has none.
    pub heading: String,
    /// The heading made distinct, or "column 3".
    pub name: String,
    pub kind: Kind,
    pub role: Role,
    pub decimal: Option<DecimalMark>,
    pub has_percents: bool,
    /// Whether its numbers are written as times, such as 6:30:00.
    pub has_times: bool,
    /// Of a column of dates. Settled by a scan, once the column is in use.
    pub date_order: DateOrder,
    /// The words of an ordered category, lowest first. Empty if the source gives no order.
    pub word_order: Vec<String>,
}

impl ColumnProfile {
    /// The words of a column of words, and none of any other.
    pub fn words(&self) -> &[String] {
        match &self.kind {
            Kind::Words(words) => words,
            Kind::Numbers | Kind::Dates | Kind::Empty => &[],
        }
    }

    /// Whether it holds uncertainties or a constant, which are fitted only if nothing else can be.
    pub fn is_auxiliary(&self) -> bool {
        matches!(self.role, Role::Uncertainty | Role::Constant(_))
    }

    /// Whether a number could be a share, as 0.6 is of 60%, where others are written as percentages.
    pub fn may_be_share(&self, entry: RawCell, value: f64) -> bool {
        self.has_percents && value != 0.0 && value.abs() <= 1.0 && !entry.text().contains('%')
    }

    /// Updates the profile with one more cell. Returns whether no further cell could change anything.
    pub fn update_from(&mut self, entry: RawCell) -> bool {
        let cell = entry.read(self.decimal);
        match (&mut self.kind, self.role, cell) {
            (Kind::Words(words), ..) => {
                let text = entry.text();
                if cell != Cell::Missing || can_name_a_class(&text) {
                    add_word(words, &text);
                }
                return words.len() > 1;
            }
            (_, _, Cell::Missing) => return false,
            (Kind::Empty, _, Cell::Text) => self.kind = Kind::Words(vec![sanitize(&entry.text())]),
            (Kind::Empty, _, Cell::Date(_)) => self.kind = Kind::Dates,
            (Kind::Empty, ..) => (self.kind, self.has_times) = (Kind::Numbers, cell.is_time()),
            (Kind::Dates, _, Cell::Date(_)) => {
                self.date_order = DateOrder::shown_by(&entry.text());
                return self.date_order != DateOrder::Unsettled;
            }
            (Kind::Dates, ..) => return false,
            (_, Role::Constant(value), Cell::Number(other)) if other == value => return false,
            (_, _, Cell::Text) => return false,
            (Kind::Numbers, ..) => self.role = Role::Measurement,
        }
        true
    }
}

/// Describes the columns under `headings` from the first `rows` of data.
pub fn describe(
    headings: &[String],
    rows: &[Row],
    form: CellLayout,
    decimal: Option<DecimalMark>,
) -> Vec<ColumnProfile> {
    let rows: Vec<&Row> = rows
        .iter()
        .filter(|row| row.has_value() || form == CellLayout::Values)
        .collect();
    let mut columns = Vec::new();
    let mut seen = HashMap::new();
    for (index, heading) in headings.iter().enumerate() {
        let heading = sanitize(heading);
        let times = seen.entry(heading.clone()).or_insert(0);
        *times += 1;
        let name = match (heading.as_str(), *times) {
            ("", _) => format!("column {}", index + 1),
            (heading, 1) => heading.to_owned(),
            (heading, times) => format!("{heading} ({times})"),
        };
        let sample = ColumnSample { rows: &rows, index };
        columns.push(ColumnProfile {
            heading,
            name,
            kind: sample.kind(),
            role: Role::Measurement,
            decimal: sample.proven_mark(),
            has_percents: sample.filled().any(|row| row.text(index).ends_with('%')),
            has_times: 2 * sample.count(Cell::is_time) > sample.filled().count(),
            date_order: DateOrder::Unsettled,
            word_order: Vec::new(),
        });
    }

    let shared = shared_mark(&columns);
    let has_header = headings.iter().any(|heading| !heading.is_empty());
    let symbols: Vec<String> = headings.iter().map(|heading| symbol_of(heading)).collect();
    let mut follows_gap = false;
    for (index, column) in columns.iter_mut().enumerate() {
        let sample = ColumnSample { rows: &rows, index };
        column.decimal = decimal
            .or(column.decimal)
            .or(shared)
            .or_else(|| sample.usual_mark(form));
        let is_unnamed_extra = column.heading.is_empty() && (has_header || follows_gap);
        column.role = if is_unnamed_extra && 2 * sample.filled().count() < rows.len() {
            Role::Margin
        } else if is_row_index(&column.heading) || is_unnamed_extra && index == 0 {
            Role::RowIndex
        } else if column.kind == Kind::Numbers
            && names_uncertainty(index, &symbols)
            && !sample.has_negatives()
        {
            Role::Uncertainty
        } else if column.kind == Kind::Numbers {
            sample.role(column)
        } else {
            Role::Measurement
        };
        follows_gap |= form == CellLayout::Sheet && column.kind == Kind::Empty;
    }
    columns
}

/// Finds `wanted` among `names`: as written, in any case, or as a number from 1.
pub fn position(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = sanitize(wanted);
    let folded_wanted = folded(&wanted);
    let by_number = wanted
        .parse::<usize>()
        .ok()
        .filter(|n| (1..=names.len()).contains(n));
    (names.iter().position(|name| *name == wanted))
        .or_else(|| names.iter().position(|name| folded(name) == folded_wanted))
        .or(by_number.map(|number| number - 1))
}

fn folded(name: &str) -> String {
    name.trim_start_matches(['#', ' ']).to_lowercase()
}

pub fn is_same_word(first: &str, second: &str) -> bool {
    let letters = first.chars().flat_map(char::to_lowercase);
    letters.eq(second.chars().flat_map(char::to_lowercase))
}

fn add_word(words: &mut Vec<String>, text: &str) {
    let word = sanitize(text);
    if !words.iter().any(|known| is_same_word(known, &word)) {
        words.push(word);
    }
}

/// These mean a missing cell, unless a column has no other second word.
fn can_name_a_class(text: &str) -> bool {
    text == "-" || text.eq_ignore_ascii_case("none")
}

/// The decimal mark of the columns that prove one, if they agree.
fn shared_mark(columns: &[ColumnProfile]) -> Option<DecimalMark> {
    let mut marks = columns
        .iter()
        .filter(|column| column.kind == Kind::Numbers)
        .filter_map(|column| column.decimal);
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

/// What R and pandas call the index that they save.
fn is_row_index(heading: &str) -> bool {
    let bare = heading.to_lowercase().replace([' ', '_', '.'], "");
    ["rownames", "rowname", "rowid"].contains(&bare.as_str()) || bare.starts_with("unnamed:0")
}

/// A heading in lower case, without its unit, spaces and punctuation: "V_err (mV)" gives "verr".
fn symbol_of(heading: &str) -> String {
    let name = heading.split(['(', '[', '/']).next().unwrap_or_default();
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric() && c != '±', "")
}

/// Whether the symbol at `index` is one such as `sigma`, `yerr` or `dV`. The quantity that it
/// names must be x, y or another column, so that `test_error` remains a measurement.
fn names_uncertainty(index: usize, symbols: &[String]) -> bool {
    let symbol = &symbols[index];
    let is_quantity = |name: &str| {
        ["x", "y"].contains(&name) || !name.is_empty() && symbols.iter().any(|other| other == name)
    };
    let is_initial = |name: &str| {
        name.len() == 1 && symbols[..index].iter().any(|other| other.starts_with(name))
    };
    let mut quantities = UNCERTAINTIES
        .iter()
        .filter_map(|word| symbol.strip_suffix(word).or(symbol.strip_prefix(word)));
    symbol.strip_prefix(['d', 'δ']).is_some_and(is_quantity)
        || quantities.any(|name| name.is_empty() || is_quantity(name) || is_initial(name))
}

/// In lower case, split also where a capital follows a small letter, as in PassengerId.
fn words_of(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in heading.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced
        .split([' ', '_', '.', '-'])
        .filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// An identifier is known by its name and its values together: "index" may be a price index.
fn is_identifier(heading: &str, values: &[f64]) -> bool {
    let words = words_of(heading);
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return false;
    };
    // Rows may have been removed, or shuffled, since they were counted.
    let low = values.iter().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let is_named_counter =
        COUNTERS.contains(&last.as_str()) && high - low < 2.0 * values.len() as f64;
    let counts = is_named_counter && {
        let distinct: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
        distinct.len() == values.len()
    };
    (first == "id" || last == "id" || counts) && values.iter().all(|value| value.fract() == 0.0)
}

/// The first cells of one column.
struct ColumnSample<'a> {
    rows: &'a [&'a Row],
    index: usize,
}

impl ColumnSample<'_> {
    fn filled(&self) -> impl Iterator<Item = &&Row> {
        self.rows
            .iter()
            .filter(|row| row.cell(self.index) != Cell::Missing)
    }

    fn written(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(|row| row.written(self.index))
    }

    fn count(&self, is_counted: fn(Cell) -> bool) -> usize {
        self.rows
            .iter()
            .filter(|row| is_counted(row.cell(self.index)))
            .count()
    }

    fn has_negatives(&self) -> bool {
        self.filled()
            .any(|row| row.text(self.index).starts_with(MINUS_SIGNS))
    }

    fn kind(&self) -> Kind {
        let filled = self.filled().count();
        let (numbers, dates) = (self.count(Cell::is_numeric), self.count(Cell::is_date));
        if filled == 0 {
            Kind::Empty
        } else if 2 * dates > filled {
            Kind::Dates
        } else if filled - numbers <= TEXTS_PER_NUMBER * numbers {
            Kind::Numbers
        } else {
            Kind::Words(self.first_words())
        }
    }

    fn first_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for row in self.filled() {
            add_word(&mut words, row.text(self.index));
            if words.len() > 2 {
                break;
            }
        }
        if words.len() == 1 {
            words.extend(
                self.written()
                    .find(|text| can_name_a_class(text))
                    .map(sanitize),
            );
        }
        words
    }

    /// The mark that most cells can only be read with.
    fn proven_mark(&self) -> Option<DecimalMark> {
        let numerals = self
            .filled()
            .filter(|row| row.cell(self.index).is_numeric());
        let marks = numerals.filter_map(|row| numeral::evidence(row.written(self.index)?));
        let (points, commas): (Vec<_>, Vec<_>) =
            marks.partition(|&mark| mark == DecimalMark::Point);
        let majority = if points.len() >= commas.len() {
            points
        } else {
            commas
        };
        majority.first().copied()
    }

    /// A point, unless 1.250 could mean 1250: in a file with semicolons, in a column with commas,
    /// or before €.
    fn usual_mark(&self, form: CellLayout) -> Option<DecimalMark> {
        let is_in_doubt = form == CellLayout::Delimited(b';')
            || self
                .written()
                .any(|text| text.contains(',') || text.ends_with('€'));
        (!is_in_doubt).then_some(DecimalMark::Point)
    }

    fn role(&self, column: &ColumnProfile) -> Role {
        let mut values = Vec::new();
        let mut codes = HashSet::new();
        let mut is_all_read = true;
        for row in self.filled() {
            let text = row.text(self.index);
            match row.read(self.index, column.decimal) {
                Cell::Number(value) => values.push(value),
                Cell::Text if text.contains(char::is_numeric) && is_code(text) => {
                    codes.insert(text);
                }
                _ => is_all_read = false,
            }
        }
        if codes.len() > 1 && codes.len() * CELLS_PER_CODE >= values.len() {
            Role::Codes
        } else if values.is_empty() {
            Role::Measurement
        } else if is_identifier(&column.heading, &values) {
            Role::Identifier
        } else if is_all_read && codes.is_empty() && values.iter().all(|&v| v == values[0]) {
            Role::Constant(values[0])
        } else {
            Role::Measurement
        }
    }
}

/// A code starts with a capital, and is not a mistyped number.
fn is_code(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase()) && !cell::is_mistyped(text)
}
