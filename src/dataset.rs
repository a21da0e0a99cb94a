//! Rows ready to be fitted: features scaled, classes coded 0 and 1.

use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::factor::Factor;
use crate::request::{Scale, limits};
use crate::table::Table;
use crate::vector;

/// Shared, so that costs and their slices never copy the data.
pub type Column = Arc<Vec<f64>>;

#[derive(Debug)]
pub struct Dataset {
    pub feature_names: Vec<String>,
    pub target_name: String,
    pub features: Vec<Column>,
    pub target: Column,
    /// What 0 and 1 stand for, if the target is a class.
    pub classes: Option<[String; 2]>,
    pub scale: Scale,
    factor: OnceLock<Factor>,
}

impl Dataset {
    pub fn new(table: Table, classify: bool) -> Result<Self> {
        let Table {
            origin,
            mut names,
            mut columns,
            labels,
            ..
        } = table;
        let vanishes = |column: &Vec<f64>| {
            column
                .iter()
                .all(|value| value.abs() < limits::MAGNITUDE.recip())
                && column.iter().any(|&v| v != 0.0)
        };
        if let Some(index) = columns.iter().position(vanishes) {
            return Err(Error::data(format!(
                "{origin}: column '{}' is too small to square: rescale it",
                names[index]
            )));
        }
        let (target_name, mut target) = (
            names.pop().unwrap_or_default(),
            columns.pop().unwrap_or_default(),
        );
        let classes = classify.then(|| code_classes(&mut target, &labels)).transpose().map_err(|found| {
            Error::data(format!(
                "{origin}: this --loss needs a target with two values, but '{target_name}' has {found}: choose another with -y"
            ))
        })?;
        Ok(Self {
            feature_names: names,
            target_name,
            features: columns.into_iter().map(Arc::new).collect(),
            target: Arc::new(target),
            classes,
            scale: Scale::None,
            factor: OnceLock::new(),
        })
    }

    pub fn scaled(self: &Arc<Self>, scale: Scale) -> Arc<Self> {
        if scale == self.scale {
            return Arc::clone(self);
        }
        Arc::new(Self {
            feature_names: self.feature_names.clone(),
            target_name: self.target_name.clone(),
            features: self
                .features
                .iter()
                .map(|column| Arc::new(rescale(column, scale)))
                .collect(),
            target: Arc::clone(&self.target),
            classes: self.classes.clone(),
            scale,
            factor: OnceLock::new(),
        })
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    /// h(x) for one row.
    pub fn predict(&self, theta: &[f64], row: usize) -> f64 {
        theta[0]
            + self
                .features
                .iter()
                .zip(&theta[1..])
                .map(|(column, slope)| column[row] * slope)
                .sum::<f64>()
    }

    /// The triangular factor of [1 X y].
    pub fn factor(&self) -> &Factor {
        self.factor.get_or_init(|| {
            let columns: Vec<&[f64]> = self
                .features
                .iter()
                .chain([&self.target])
                .map(|c| c.as_slice())
                .collect();
            Factor::with_intercept(&columns)
        })
    }
}

fn rescale(column: &[f64], scale: Scale) -> Vec<f64> {
    let rows = column.len() as f64;
    // Measuring from the first value keeps a constant column at exactly zero.
    let mut centred: Vec<f64> = column.iter().map(|value| value - column[0]).collect();
    let mean = vector::sum_by(&centred, |value| value) / rows;
    centred.iter_mut().for_each(|value| *value -= mean);
    let deviation = (vector::dot(&centred, &centred) / rows).sqrt();
    if scale == Scale::Standard && deviation > 0.0 {
        centred.iter_mut().for_each(|value| *value /= deviation);
    }
    centred
}

/// Codes the larger number, or the word later in the alphabet, as 1. Fails with what it found.
fn code_classes(target: &mut [f64], labels: &[String]) -> Result<[String; 2], &'static str> {
    let first = target[0];
    let second = *target
        .iter()
        .find(|&&value| value != first)
        .ok_or("only one")?;
    if target
        .iter()
        .any(|&value| value != first && value != second)
    {
        return Err("more");
    }
    let name = |value: f64| {
        labels
            .get(value as usize)
            .cloned()
            .unwrap_or_else(|| value.to_string())
    };
    let in_order = if labels.is_empty() {
        first < second
    } else {
        name(first).to_lowercase() < name(second).to_lowercase()
    };
    let values = if in_order {
        [first, second]
    } else {
        [second, first]
    };
    target
        .iter_mut()
        .for_each(|value| *value = f64::from(*value == values[1]));
    Ok(values.map(name))
}
