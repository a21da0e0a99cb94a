//! The table behind a cost, and what is reported of it.

use crate::data::table::{self, ColumnDetails, Purpose, Table};
use crate::math::number::counted;
use crate::math::progress::Progress;
use crate::request::Request;
use crate::request::error::{Error, Result};

/// What was read.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DataSummary {
    /// The rows used.
    pub rows: usize,
    /// The rows left out for a missing value.
    pub skipped: usize,
    /// The rows held out, which are not among `rows`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holdout: Option<usize>,
    /// The features' column names.
    pub features: Vec<String>,
    /// The target's column name; empty for a function that has none.
    pub target: String,
    /// What 0 and 1 stand for, if the target is a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<[String; 2]>,
    /// Of the features, and then of any target.
    #[serde(skip)]
    pub(crate) details: Vec<ColumnDetails>,
    /// The name of every column of the source, used or not.
    #[serde(skip)]
    pub(crate) file_names: Vec<String>,
    #[serde(skip)]
    pub(crate) origin: String,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    pub(crate) warning: Option<String>,
}

impl DataSummary {
    pub(super) fn from_table(table: &Table) -> Self {
        let mut features = table.names.clone();
        Self {
            rows: table.columns[0].len(),
            skipped: table.skipped,
            holdout: None,
            target: features.pop_if(|_| table.has_target).unwrap_or_default(),
            features,
            classes: None,
            details: table.details.clone(),
            file_names: table.file_names.clone(),
            origin: table.origin.clone(),
            notes: table.notes.clone(),
            warning: table.warning.clone(),
        }
    }

    pub(super) fn add_held_out(&mut self, table: &Table) {
        self.holdout = Some(table.columns[0].len());
        if table.origin == self.origin {
            return;
        }
        let origin = &table.origin;
        if table.skipped > 0 {
            let rows = counted(table.skipped, "held-out row");
            self.notes
                .push(format!("{origin}: {rows} skipped for missing values"));
        }
        if self.warning.is_none() {
            self.warning = table
                .warning
                .as_ref()
                .map(|text| format!("{origin}: {text}"));
        }
    }

    /// The column that a name in a formula stands for, counting the target after the features.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        let count = self.features.len();
        let has_target = !self.target.is_empty();
        if let Some(feature) = self.features.iter().position(|feature| feature == name) {
            return Some(feature);
        }
        match name {
            "y" => has_target.then_some(count),
            _ if name == self.target => Some(count),
            "x" => (count == 1).then_some(0),
            _ => feature_number(name)?
                .checked_sub(1)
                .filter(|&feature| feature < count),
        }
    }
}

/// The 2 of `x2`.
fn feature_number(name: &str) -> Option<usize> {
    name.strip_prefix('x')?.parse().ok()
}

pub fn load(request: &Request, purpose: Purpose, progress: &Progress) -> Result<Table> {
    let table = table::load(&request.source, &request.table, purpose, progress)?;
    table.ok_or_else(|| Error::usage("this cost needs data: name a file, --points or an --example"))
}
