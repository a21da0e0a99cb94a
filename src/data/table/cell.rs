//! Parses one cell as a number, a date, a time, a gap or text.

use super::date;
use super::numeral::{self, Readings};
use crate::request::DecimalMark;

const MISSING: [&str; 16] = [
    "", "na", "n/a", "n.a.", "nan", "nat", "?", "null", "none", "#n/a", "<na>", "-", "–", "—", ":",
    "…",
];
const LONGEST_NAME: usize = 300;

/// A cell as its source holds it. Only text is ever interpreted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawCell<'a> {
    Text(&'a [u8]),
    Number(f64),
    /// The 45 of a number that is shown as 45%.
    Percent(f64),
    /// Days since 1970.
    Date(f64),
    /// A formula that was saved without its value.
    Uncomputed,
}

impl RawCell<'_> {
    pub const BLANK: Self = Self::Text(b"");

    /// `mark` is the column's decimal mark, if that is known.
    #[inline]
    pub fn read(self, mark: Option<DecimalMark>) -> Cell {
        match self {
            Self::Text(bytes) => {
                if mark == Some(DecimalMark::Point)
                    && let Some(value) = numeral::plain(bytes)
                {
                    return Cell::Number(value);
                }
                Cell::parse(&String::from_utf8_lossy(bytes), mark)
            }
            Self::Number(value) | Self::Date(value) if value.is_nan() => Cell::Missing,
            Self::Number(value) | Self::Percent(value) => Cell::Number(value),
            Self::Date(days) => Cell::Date(days),
            Self::Uncomputed => Cell::Uncomputed,
        }
    }

    /// For a name, a word or a message.
    pub fn text(self) -> String {
        match self {
            Self::Text(bytes) => trimmed(&String::from_utf8_lossy(bytes)).to_owned(),
            Self::Number(value) | Self::Date(value) if value.is_nan() => String::new(),
            Self::Number(value) => value.to_string(),
            Self::Percent(value) => format!("{value}%"),
            Self::Date(days) => date::moment_of(days).map_or(days.to_string(), date::written),
            Self::Uncomputed => "=".to_owned(),
        }
    }
}

/// One row of any source.
pub trait Record {
    fn width(&self) -> usize;

    /// Blank beyond the row's end.
    fn entry(&self, column: usize) -> RawCell<'_>;
}

/// What a cell means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    /// Such as 1,250, when nothing says which mark is the decimal one.
    Ambiguous,
    Uncomputed,
    /// Days since 1970.
    Date(f64),
    /// A time or a duration.
    Hours(f64),
    Missing,
    Text,
}

impl Cell {
    pub fn parse(text: &str, mark: Option<DecimalMark>) -> Self {
        let text = trimmed(text);
        let comment = text.as_bytes().windows(2).position(|pair| pair == b" #");
        let before_comment = &text[..comment.unwrap_or(text.len())];
        let Readings { point, comma } = Readings::parse(before_comment.trim_end());
        let value = match mark {
            Some(DecimalMark::Point) => point,
            Some(DecimalMark::Comma) => comma,
            None if point.is_some() && comma.is_some() && point != comma => return Self::Ambiguous,
            None => point.or(comma),
        };
        match value {
            Some(value) => Self::Number(value),
            None if is_missing(text) => Self::Missing,
            None => match date::parse_hours(text) {
                Some(hours) => Self::Hours(hours),
                None => date::parse_any(text).map_or(Self::Text, Self::Date),
            },
        }
    }

    pub fn is_numeric(self) -> bool {
        matches!(
            self,
            Self::Number(_) | Self::Hours(_) | Self::Ambiguous | Self::Uncomputed
        )
    }

    pub fn is_date(self) -> bool {
        matches!(self, Self::Date(_))
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Hours(_))
    }

    pub fn is_date_or_time(self) -> bool {
        self.is_date() || self.is_time()
    }

    /// Whether it is a number or a date.
    pub fn is_value(self) -> bool {
        self.is_numeric() || self.is_date()
    }
}

fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
        || text.bytes().all(|byte| byte == b'*')
        || text.bytes().all(|byte| byte == b'.')
}

/// Without outer spaces and quotes. The csv crate leaves quotes that follow a space.
fn trimmed(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(text)
        .trim()
}

/// On one line, of bounded length, with no control characters to reach a terminal or a file.
pub fn sanitize(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}')
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").chars().take(LONGEST_NAME).collect()
}

/// Whether text is more likely a number gone wrong, such as 6O, 12kg, Ł100 or =2*A2, than a word.
pub fn is_malformed_number(text: &str) -> bool {
    let digits = text.matches(char::is_numeric).count();
    let letters = text.matches(char::is_alphabetic).count();
    let is_mostly_digits = !text.starts_with(char::is_alphabetic) && letters <= digits.max(3);
    has_stray_sign(text)
        || digits > 0 && (text.starts_with('=') || is_mostly_digits && !date::resembles(text))
}

/// Whether text is a number but for signs outside ASCII, as a wrong encoding makes of a currency.
pub fn has_stray_sign(text: &str) -> bool {
    let ascii = text.replace(|c: char| !c.is_ascii(), "");
    let signs = text.chars().count() - ascii.len();
    (1..=3).contains(&signs) && Cell::parse(&ascii, None).is_numeric()
}

/// Whether text is digits with stray marks, or with the letters that get typed for digits.
pub fn is_mistyped(text: &str) -> bool {
    let mut letters = text.matches(char::is_alphabetic);
    text.contains(char::is_numeric)
        && letters.all(|letter| "lIOo".contains(letter))
        && !date::resembles(text)
}
