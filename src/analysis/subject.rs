//! The costs that a request speaks of, built from its data or function.

use std::sync::Arc;

use super::parameters::Parameters;
use crate::dataset::Dataset;
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::formula::Formula;
use crate::loss::Scoring;
use crate::objective::{Cost, Function, Linear};
use crate::progress::Progress;
use crate::request::{Request, Source};
use crate::table::{self, Purpose};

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
    /// The target's column name.
    pub target: String,
    /// What 0 and 1 stand for, if the target is a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<[String; 2]>,
    #[serde(skip)]
    pub(crate) origin: String,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

pub struct Subject {
    pub data: Option<DataSummary>,
    pub parameters: Parameters,
    pub costs: Vec<Cost>,
}

impl Subject {
    pub fn of(request: &Request, progress: &Progress) -> Result<Self> {
        let variants = request.cost.variants();
        let classify = variants.iter().any(|variant| variant.loss.classifies());
        let purpose = if classify {
            Purpose::Classification
        } else {
            Purpose::Regression
        };
        let Some(mut table) = table::load(&request.source, &request.table, purpose, progress)?
        else {
            return Self::of_function(request);
        };
        let (origin, skipped, notes) = (
            table.origin.clone(),
            table.skipped,
            std::mem::take(&mut table.notes),
        );
        let mut data = Arc::new(Dataset::new(table, classify)?);
        let (features, target) = (data.feature_names.clone(), data.target_name.clone());
        let parameters = Parameters::Model {
            features: features.clone(),
            notation: request.look.notation,
        };
        let summary = DataSummary {
            rows: data.rows(),
            skipped,
            features,
            target,
            classes: data.classes.clone(),
            origin,
            notes,
        };
        if variants
            .iter()
            .all(|variant| variant.scale == variants[0].scale)
        {
            data = data.scaled(variants[0].scale);
        }
        let costs = variants.iter().map(|v| {
            Arc::new(Linear(Scoring {
                data: data.scaled(v.scale),
                loss: v.loss,
                penalty: v.penalty,
            })) as Cost
        });
        Ok(Self {
            data: Some(summary),
            parameters,
            costs: costs.collect(),
        })
    }

    /// A function's variables are those with ranges, in axis order, and then those that are fixed.
    fn of_function(request: &Request) -> Result<Self> {
        let mut names = Vec::new();
        for (position, range) in request.sweep.ranges.iter().enumerate() {
            names.push(match (&range.name, &request.source) {
                (Some(name), _)
                    if name.starts_with(char::is_alphabetic)
                        && name.chars().all(|c| c.is_alphanumeric() || c == '_') =>
                {
                    name.clone()
                }
                (None, Source::Closure(_)) => format!("theta{position}"),
                _ => refuse!(
                    Field::Function,
                    "with --function, each --range starts with its variable's name, as in a=-2:2"
                ),
            });
        }
        let swept = names.len();
        for fix in &request.sweep.fixed {
            if !names.contains(&fix.name) {
                names.push(fix.name.clone());
            }
        }
        let parameters = Parameters::Variables(names);
        let function = match &request.source {
            Source::Formula(text) => Some(Function::Formula(Arc::new(Formula::parse(
                text,
                &|name| parameters.find(name),
            )?))),
            Source::Closure(closure) => Some(Function::Closure(closure.clone())),
            _ => None,
        };
        let Some(function) = function.filter(|_| swept > 0) else {
            refuse!(
                Field::Function,
                "--function needs a --range for each variable, as in a=-2:2"
            );
        };
        Ok(Self {
            data: None,
            parameters,
            costs: vec![Arc::new(function)],
        })
    }
}
