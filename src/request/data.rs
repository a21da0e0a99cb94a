//! Where the cost comes from.

use std::borrow::Borrow;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use ndarray::ArrayView2;

use super::value::{choice, numbers};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

/// Data to fit, or a function that is itself the cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A built-in data set.
    Example(Example),
    /// A delimited text file or a workbook.
    File(PathBuf),
    /// A table on standard input.
    Stdin,
    /// Rows of numbers, target last.
    Points(Points),
    /// Named columns that are already in memory.
    Columns(Columns),
    /// Costs computed elsewhere: a table of one or two parameters and then the cost, or a `.npy` array.
    Grid(PathBuf),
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

impl From<Columns> for Source {
    fn from(columns: Columns) -> Self {
        Self::Columns(columns)
    }
}

impl Source {
    /// A delimited text file or a workbook.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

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

    /// Named x, or x1, x2 and so on, and then y.
    pub(crate) fn columns(&self) -> Columns {
        let features = self.0[0].len() - 1;
        let mut columns = Columns::new();
        for index in 0..=features {
            let name = match index {
                _ if index == features => "y".to_owned(),
                _ if features == 1 => "x".to_owned(),
                _ => format!("x{}", index + 1),
            };
            columns = columns.numbers(name, self.0.iter().map(|row| row[index]));
        }
        columns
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

/// A table in memory. Its columns are chosen as a file's are, and must be of one length.
///
/// ```
/// use jplot::request::Columns;
/// use jplot::{Figure, Request};
///
/// let columns = Columns::new()
///     .numbers("area", [50.0, 70.0, f64::NAN, 90.0])
///     .numbers("rent", [600.0, 800.0, 850.0, 1000.0]);
/// let figure = Figure::new(&Request { source: columns.into(), ..Request::default() })?;
///
/// assert!((figure.minimum().unwrap().theta[1] - 10.0).abs() < 1e-9);
/// # Ok::<(), jplot::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Columns(pub(crate) Vec<NamedCells>);

#[derive(Clone, Debug)]
pub(crate) struct NamedCells {
    pub name: String,
    pub cells: Arc<Cells>,
}

#[derive(Debug)]
pub(crate) enum Cells {
    Numbers(Vec<f64>),
    /// Days since 1970.
    Dates(Vec<f64>),
    Words(Vec<String>),
}

impl Cells {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(values) | Self::Dates(values) => values.len(),
            Self::Words(words) => words.len(),
        }
    }
}

impl Columns {
    /// A table with no columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One column for each of an array's, which has a row for each observation.
    pub fn from_array(names: &[impl AsRef<str>], array: ArrayView2<f64>) -> Result<Self> {
        if names.len() != array.ncols() {
            refuse!(
                Field::Data,
                "the array has {} columns, and needs as many names, not {}",
                array.ncols(),
                names.len()
            );
        }
        let mut columns = Self::new();
        for (name, values) in names.iter().zip(array.columns()) {
            columns = columns.numbers(name.as_ref(), values);
        }
        Ok(columns)
    }

    /// Adds a column from a slice, a vector, an ndarray or an iterator. NaN is a missing cell.
    #[must_use]
    pub fn numbers(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Borrow<f64>>,
    ) -> Self {
        let values = values.into_iter().map(|value| *value.borrow());
        self.with(name.into(), Cells::Numbers(values.collect()))
    }

    /// Adds a column of text, such as two classes or dates like `2024-01-31`. `""` is a missing cell.
    #[must_use]
    pub fn words(
        self,
        name: impl Into<String>,
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let words = words.into_iter().map(|word| word.as_ref().to_owned());
        self.with(name.into(), Cells::Words(words.collect()))
    }

    pub(crate) fn with(mut self, name: String, cells: Cells) -> Self {
        let cells = Arc::new(cells);
        self.0.push(NamedCells { name, cells });
        self
    }
}

/// Which columns to take from a table, and whatever the file leaves ambiguous.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Features, by name or number from 1. Empty takes the other numeric columns.
    pub x: Vec<String>,
    /// The target. `None` takes the last numeric column.
    pub y: Option<String>,
    /// The standard deviation of each target, which its residual is divided by.
    pub sigma: Option<Sigma>,
    /// A workbook's sheet, by name or number from 1.
    pub sheet: Option<String>,
    /// What separates the cells.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<DecimalMark>,
    /// Whether the table starts with column names.
    pub header: Option<bool>,
    /// The encoding of a text file that has no byte-order mark.
    pub encoding: Option<Encoding>,
}

/// The uncertainty of the target. Written as a number, or as a column's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sigma {
    /// The same for every row.
    Constant(f64),
    /// The name of the column that has it.
    Column(String),
}

impl FromStr for Sigma {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.trim().parse() {
            Ok(value) => Self::Constant(value),
            Err(_) => Self::Column(text.to_owned()),
        })
    }
}

/// A character encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding that a WHATWG label such as `windows-1252` names.
    pub fn new(label: &str) -> Result<Self> {
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(Self(encoding)),
            None => refuse!(
                Field::Encoding,
                "use a WHATWG label such as utf-8, windows-1252, utf-16le or shift_jis"
            ),
        }
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

/// An ASCII character that separates cells. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl Delimiter {
    /// `,`
    pub const COMMA: Self = Self(b',');
    /// `;`
    pub const SEMICOLON: Self = Self(b';');
    /// A tab.
    pub const TAB: Self = Self(b'\t');
    /// Any run of spaces and tabs.
    pub const SPACES: Self = Self(b' ');

    /// A tab, a space, or punctuation that plays no part in numbers, quotes and comments.
    pub fn new(mark: char) -> Result<Self> {
        let is_free = mark.is_ascii_punctuation() && !"\"#.+-".contains(mark);
        if !is_free && mark != '\t' && mark != ' ' {
            return Err(Self::refusal());
        }
        Ok(Self(mark as u8))
    }

    fn refusal() -> Error {
        Error::usage("use comma, semicolon, tab, space or one character such as |")
            .about(Field::Delimiter)
    }
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "comma" => Ok(Self::COMMA),
            "semicolon" => Ok(Self::SEMICOLON),
            "tab" | "\\t" => Ok(Self::TAB),
            "space" | "spaces" | "whitespace" => Ok(Self::SPACES),
            mark => Self::new(mark.parse().map_err(|_| Self::refusal())?),
        }
    }
}

/// What separates a number's whole part from its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
            _ => refuse!(Field::Decimal, "use point or comma"),
        }
    }
}
