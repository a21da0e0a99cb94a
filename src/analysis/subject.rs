//! The costs that a request speaks of, built from its data, function or grid.

use std::sync::Arc;

use super::parameters::Parameters;
use crate::dataset::Dataset;
use crate::error::{Error, Result, refuse};
use crate::field::Field;
use crate::formula::Formula;
use crate::lattice;
use crate::loss::Scoring;
use crate::objective::{Cost, Function, Linear};
use crate::progress::Progress;
use crate::request::{Request, Source, Variant};
use crate::table::{self, Purpose, Table};

/// What was read.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DataSummary {
    /// The rows used.
    pub rows: usize,
    /// The rows left out for a missing value.
    pub skipped: usize,
    /// The features' column names.
    pub features: Vec<String>,
    /// The target's column name; empty for a function that has none.
    pub target: String,
    /// What 0 and 1 stand for, if the target is a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<[String; 2]>,
    #[serde(skip)]
    pub(crate) origin: String,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

impl DataSummary {
    fn of(table: &Table) -> Self {
        let mut features = table.names.clone();
        Self {
            rows: table.columns[0].len(),
            skipped: table.skipped,
            target: features.pop().unwrap_or_default(),
            features,
            classes: None,
            origin: table.origin.clone(),
            notes: table.notes.clone(),
        }
    }
}

pub(super) struct Subject {
    pub data: Option<DataSummary>,
    pub parameters: Parameters,
    /// Each cost, with how many of the parameters it has.
    pub costs: Vec<(Cost, usize)>,
}

impl Subject {
    pub fn of(request: &Request, progress: &Progress) -> Result<Self> {
        if request.fits() {
            Self::linear(request, progress)
        } else {
            Self::of_function(request)
        }
    }

    /// The number of parameters that every cost has.
    pub fn shared_parameters(&self) -> usize {
        self.costs.iter().map(|(_, size)| *size).min().unwrap_or(0)
    }

    fn linear(request: &Request, progress: &Progress) -> Result<Self> {
        let classifies = request.cost.losses.iter().any(|loss| loss.classifies());
        let purpose = if classifies {
            Purpose::Classification
        } else {
            Purpose::Regression
        };
        let (summary, data) = load_dataset(request, purpose, classifies, progress)?;
        let scorings = scorings(&request.cost.variants(), data)?;
        let widest = scorings
            .iter()
            .map(|scoring| &scoring.data.feature_names)
            .max_by_key(|names| names.len());
        let parameters = Parameters::Model {
            features: widest.cloned().unwrap_or_default(),
            notation: request.look.notation,
        };
        let mut costs: Vec<(Cost, usize)> = Vec::new();
        for scoring in scorings {
            let size = scoring.data.features.len() + 1;
            costs.push((Arc::new(Linear(scoring)), size));
        }
        Ok(Self {
            data: Some(summary),
            parameters,
            costs,
        })
    }

    /// A function's variables are those with ranges, in axis order, and then those that are fixed.
    fn of_function(request: &Request) -> Result<Self> {
        let parameters = Parameters::Variables(variables(request)?);
        let function = match (request.function(), &request.source) {
            (Some(text), _) => Function::Formula(Arc::new(Formula::parse(text, &|name| {
                parameters.find(name)
            })?)),
            (_, Source::Closure(closure)) => Function::Closure(closure.clone()),
            _ => refuse!("no function"),
        };
        let size = parameters.count();
        Ok(Self {
            data: None,
            parameters,
            costs: vec![(Arc::new(function), size)],
        })
    }
}

/// The names of the ranges, in axis order, and then of what is fixed.
fn variables(request: &Request) -> Result<Vec<String>> {
    if request.sweep.ranges.is_empty() {
        refuse!(
            Field::Function,
            "--function needs a --range for each variable, as in a=-2:2"
        );
    }
    let mut names = Vec::new();
    for (position, range) in request.sweep.ranges.iter().enumerate() {
        names.push(match &range.name {
            Some(name) if is_word(name) => name.clone(),
            None if request.function().is_none() => format!("theta{position}"),
            _ => refuse!(
                Field::Range,
                "each --range starts with its variable's name here, as in a=-2:2"
            ),
        });
    }
    for fix in &request.sweep.fixed {
        if !names.contains(&fix.name) {
            names.push(fix.name.clone());
        }
    }
    Ok(names)
}

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn load_table(request: &Request, purpose: Purpose, progress: &Progress) -> Result<Table> {
    let table = table::load(&request.source, &request.table, purpose, progress)?;
    table.ok_or_else(|| Error::usage("this cost needs data: name a file, --points or an --example"))
}

fn load_dataset(
    request: &Request,
    purpose: Purpose,
    classifies: bool,
    progress: &Progress,
) -> Result<(DataSummary, Dataset)> {
    let table = load_table(request, purpose, progress)?;
    if request.table.y.is_none()
        && lattice::looks_like_lattice(&table.names, &table.columns, table.skipped)
    {
        let (origin, cost) = (&table.origin, &table.names[table.names.len() - 1]);
        let message = format!(
            "{origin} is a grid of costs rather than data to fit: draw it with --grid, or fit it all the same with -y {cost}"
        );
        return Err(Error::data(message).about(Field::Data));
    }
    let summary = DataSummary::of(&table);
    let data = Dataset::new(table, classifies)?;
    Ok((
        DataSummary {
            classes: data.classes.clone(),
            ..summary
        },
        data,
    ))
}

/// Variants that agree in degree and scale share their data.
fn scorings(variants: &[Variant], data: Dataset) -> Result<Vec<Scoring>> {
    let raw = Arc::new(data);
    let mut scorings: Vec<Scoring> = Vec::new();
    for &Variant {
        loss,
        penalty,
        scale,
        degree,
    } in variants
    {
        let mut earlier = scorings.iter().map(|scoring| &scoring.data);
        let data = match (
            earlier.find(|data| data.scale == scale && data.degree == degree),
            degree,
        ) {
            (Some(data), _) => Arc::clone(data),
            (None, Some(degree)) => Arc::new(raw.polynomial(degree)?).scaled(scale),
            (None, None) => raw.scaled(scale),
        };
        scorings.push(Scoring {
            data,
            loss,
            penalty,
        });
    }
    Ok(scorings)
}
