//! A table as the rest of the crate sees it.

use jiff::civil::DateTime;

/// The columns in use: the features, and then the target.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// What to call the source in a message.
    pub origin: String,
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
    pub details: Vec<ColumnDetails>,
    /// False if every column is a feature.
    pub has_target: bool,
    /// The σ of each row, which is not among `columns`.
    pub sigma: Option<Vec<f64>>,
    /// The `cost` column of a path, which is not among `columns`. NaN where it is missing or not finite.
    pub path_costs: Option<Vec<f64>>,
    /// The name of every column of the source, used or not.
    pub file_names: Vec<String>,
    /// Rows left out for a missing value.
    pub skipped: usize,
    /// For each column, the words that its numbers are indices into. Empty for any but text.
    pub words: Vec<Vec<String>>,
    /// What was chosen or left out without being asked for.
    pub notes: Vec<String>,
    /// Set if most rows were skipped.
    pub warning: Option<String>,
}

/// Where a column stood in its source, and what its numbers stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColumnDetails {
    /// Counted from 1.
    pub number: usize,
    /// False if its name is made up, as "column 3" is.
    pub is_named: bool,
    /// The earliest of a column of dates, which holds years of 365.25 days since then.
    pub first_date: Option<DateTime>,
}
