//! Where the cost comes from.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::value::{choice, numbers};
use crate::error::{Error, Result, refuse};

/// Data to fit, or a function that is itself the cost.
#[derive(Clone, Debug)]
pub enum Source {
    /// A built-in data set.
    Example(Example),
    /// A delimited text file or a workbook.
    File(PathBuf),
    /// A table on standard input.
    Stdin,
    /// Rows of numbers, target last.
    Points(Points),
    /// A formula such as `a^2 + 2*b^2`, whose variables the ranges name.
    Formula(String),
    /// The caller's own cost, which is passed one value per range.
    Closure(Closure),
}

impl Default for Source {
    fn default() -> Self {
        Self::Example(Example::Lesson)
    }
}

impl Source {
    /// The caller's own cost. Its gradient, if a descent needs one, comes from central differences.
    pub fn closure(cost: impl Fn(&[f64]) -> f64 + Send + Sync + 'static) -> Self {
        Self::Closure(Closure(Arc::new(cost)))
    }

    pub(crate) fn is_function(&self) -> bool {
        matches!(self, Self::Formula(_) | Self::Closure(_))
    }

    pub(crate) fn is_lesson(&self) -> bool {
        matches!(self, Self::Example(Example::Lesson))
    }
}

type CostFn = dyn Fn(&[f64]) -> f64 + Send + Sync;

/// A cost written in Rust; see [`Source::closure`].
#[derive(Clone)]
pub struct Closure(pub(crate) Arc<CostFn>);

impl std::fmt::Debug for Closure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Closure")
    }
}

choice! {
    /// A built-in data set. All but the first two are generated.
    Example {
        /// (1, 1), (2, 2), (3, 3).
        Lesson = "lesson",
        /// Three houses with four features each.
        Houses = "houses",
        /// Monthly rent against floor area.
        Rents = "rents",
        /// A straight trend with two wild points.
        Outliers = "outliers",
        /// Pass or fail against hours of study.
        Exams = "exams",
        /// One strong and one weak feature, correlated.
        Signals = "signals",
    }
}

/// Rows of equal length with the target last. Written `1,300 2,500`.
#[derive(Clone, Debug, PartialEq)]
pub struct Points(pub(crate) Vec<Vec<f64>>);

impl Points {
    /// Checks that every row has the same two or more finite values.
    pub fn new(rows: Vec<Vec<f64>>) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if width < 2 {
            refuse!("each row needs a feature and a target, as in \"1,300 2,500\"");
        } else if let Some(row) = rows.iter().position(|row| row.len() != width) {
            refuse!(
                "row {} does not have {width} values, as the first does",
                row + 1
            );
        } else if rows.iter().flatten().any(|value| !value.is_finite()) {
            refuse!("every value must be finite");
        }
        Ok(Self(rows))
    }
}

impl FromStr for Points {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Accepts "(1, 300), (2, 500)" and "1,300; 2,500" as well.
        let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let rows = tight.split(|c: char| c.is_whitespace() || "();[]".contains(c));
        Self::new(
            rows.filter(|row| !matches!(*row, "" | ","))
                .map(numbers)
                .collect::<Result<_>>()?,
        )
    }
}

/// Which columns to take from a table, and whatever the file leaves ambiguous.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Features, by name or number from 1. Empty takes the other numeric columns.
    pub x: Vec<String>,
    /// The target. `None` takes the last numeric column.
    pub y: Option<String>,
    /// A workbook's sheet, by name or number from 1.
    pub sheet: Option<String>,
    /// What separates the cells.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// Whether the table starts with column names.
    pub header: Option<bool>,
}

/// An ASCII character that separates cells. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(match text.to_ascii_lowercase().as_bytes() {
            b"comma" => b',',
            b"semicolon" => b';',
            b"tab" | b"\\t" | b"\t" => b'\t',
            b"space" | b"spaces" | b"whitespace" | b" " => b' ',
            &[mark] if mark.is_ascii_punctuation() && !b"\"#.+-".contains(&mark) => mark,
            _ => refuse!("use comma, semicolon, tab, space or one character such as |"),
        }))
    }
}

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,250.5
    Point,
    /// 1.250,5
    Comma,
}

impl FromStr for DecimalMark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "." | "point" | "dot" | "period" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => refuse!("use point or comma"),
        }
    }
}
