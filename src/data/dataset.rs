//! Rows ready to be fitted: features expanded and scaled, classes coded 0 and 1.

use std::sync::{Arc, OnceLock};

use crate::data::monomials::{self, Powers};
use crate::data::table::{ColumnDetails, Table};
use crate::math::factor::Factor;
use crate::math::vector::{self, Column};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{Scale, limits};

#[derive(Clone, Debug, Default)]
pub struct Dataset {
    /// The columns that a prediction is made from. Without a degree, these are the features.
    pub inputs: Vec<Column>,
    pub input_names: Vec<String>,
    pub input_details: Vec<ColumnDetails>,
    /// The columns that the slopes multiply.
    pub features: Vec<Column>,
    pub feature_names: Vec<String>,
    pub degree: Option<usize>,
    /// For each feature, the exponent of each input. Empty without a degree.
    pub powers: Vec<Powers>,
    pub target: Column,
    pub target_name: String,

    /// What 0 and 1 stand for, if the target is a class.
    pub classes: Option<[String; 2]>,
    pub scale: Scale,
    /// What `scale` did to each feature.
    rescalings: Vec<Rescaling>,
    factor: OnceLock<Factor>,
}

impl Dataset {
    /// The table's last column is the target.
    pub fn new(table: Table, classify: bool) -> Result<Self> {
        let Table {
            origin,
            mut names,
            mut columns,
            mut details,
            labels,
            ..
        } = table;
        if let Some(index) = columns.iter().position(|column| vanishes(column)) {
            let name = &names[index];
            return Err(Error::data(format!(
                "{origin}: column '{name}' is too small to square: rescale it"
            )));
        }
        let target_name = names.pop().unwrap_or_default();
        let mut target = columns.pop().unwrap_or_default();
        details.pop();
        let mut classes = None;
        if classify {
            let coded = code_classes(&mut target, &labels).map_err(|found| {
                let message = format!(
                    "{origin}: this --loss needs a target with two values, but '{target_name}' has {found}: choose another with -y"
                );
                Error::data(message).about(Field::Loss)
            });
            classes = Some(coded?);
        }
        let features = columns.into_iter().map(Arc::new).collect();
        Ok(Self {
            input_details: details,
            input_names: names.clone(),
            feature_names: names,
            target_name,
            classes,
            ..Self::from_columns(features, Arc::new(target))
        })
    }

    /// Nameless and unscaled.
    pub fn from_columns(features: Vec<Column>, target: Column) -> Self {
        Self {
            inputs: features.clone(),
            features,
            target,
            ..Self::default()
        }
    }

    /// With every monomial of the inputs up to `degree` as a feature.
    pub fn polynomial(&self, degree: usize) -> Result<Self> {
        let Some(powers) = monomials::up_to(degree, self.inputs.len(), limits::FEATURES) else {
            refuse!(
                Field::Degree,
                "--degree {degree} makes more than {} features: lower it, or choose fewer columns with -x",
                limits::FEATURES
            );
        };
        if powers.len().saturating_mul(self.rows()) > limits::POLYNOMIAL_CELLS {
            refuse!(
                Field::Degree,
                "--degree {degree} makes more than {:e} values of features: lower it, or use fewer rows",
                limits::POLYNOMIAL_CELLS
            );
        }
        let mut expanded = Self {
            degree: Some(degree),
            scale: Scale::None,
            rescalings: Vec::new(),
            features: Vec::new(),
            feature_names: Vec::new(),
            factor: OnceLock::new(),
            ..self.clone()
        };
        for monomial in &powers {
            let name = monomials::name(monomial, &self.input_names);
            let at_row = |row: usize| monomials::value(monomial, |input| self.inputs[input][row]);
            let column: Vec<f64> = (0..self.rows()).map(at_row).collect();
            if vanishes(&column) || column.iter().any(|value| value.abs() > limits::MAGNITUDE) {
                refuse!(
                    Field::Degree,
                    "--degree {degree} takes {name} beyond what can be squared: lower it, or rescale the column"
                );
            }
            expanded.features.push(Arc::new(column));
            expanded.feature_names.push(name);
        }
        Ok(Self { powers, ..expanded })
    }

    /// The data must not be scaled yet, unless by `scale`.
    pub fn scaled(self: &Arc<Self>, scale: Scale) -> Arc<Self> {
        if scale == self.scale {
            return Arc::clone(self);
        }
        let mut scaled = Self {
            scale,
            features: Vec::new(),
            factor: OnceLock::new(),
            ..Self::clone(self)
        };
        for column in &self.features {
            let rescaling = Rescaling::of(column, scale);
            let values = column.iter().map(|&value| rescaling.apply(value));
            scaled.features.push(Arc::new(values.collect()));
            scaled.rescalings.push(rescaling);
        }
        if self.degree.is_none() {
            scaled.inputs.clone_from(&scaled.features);
        }
        Arc::new(scaled)
    }

    /// The units of `inputs`. A polynomial's are as given, since it is its monomials that are scaled.
    pub fn input_scale(&self) -> Scale {
        if self.degree.is_some() {
            Scale::None
        } else {
            self.scale
        }
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    /// One feature, at a point that need not be a row of the data.
    pub fn feature_at(&self, feature: usize, inputs: &[f64]) -> f64 {
        let Some(monomial) = self.powers.get(feature) else {
            return inputs[feature];
        };
        let value = monomials::value(monomial, |input| inputs[input]);
        self.rescalings
            .get(feature)
            .map_or(value, |rescaling| rescaling.apply(value))
    }

    /// What scaling takes from a feature, and what it then divides it by.
    pub fn rescaling(&self, feature: usize) -> [f64; 2] {
        let rescaling = self.rescalings.get(feature);
        rescaling.map_or([0.0, 1.0], |rescaling| {
            [rescaling.first + rescaling.mean, rescaling.divisor]
        })
    }

    /// The triangular factor of [1 X y].
    pub fn factor(&self) -> &Factor {
        self.factor.get_or_init(|| {
            let columns = self.features.iter().chain([&self.target]);
            let columns: Vec<&[f64]> = columns.map(|column| column.as_slice()).collect();
            Factor::with_intercept(&columns)
        })
    }
}

/// Whether a column is not zero, and yet its squares would be.
fn vanishes(column: &[f64]) -> bool {
    column
        .iter()
        .all(|value| value.abs() < limits::MAGNITUDE.recip())
        && column.iter().any(|&value| value != 0.0)
}

#[derive(Clone, Copy, Debug)]
struct Rescaling {
    /// Measuring from the first value keeps a constant column at exactly zero.
    first: f64,
    /// The mean, measured from `first`.
    mean: f64,
    divisor: f64,
}

impl Rescaling {
    fn of(column: &[f64], scale: Scale) -> Self {
        let rows = column.len() as f64;
        let first = column[0];
        let mean = vector::sum_by(column, |value| value - first) / rows;
        let variance = vector::sum_by(column, |value| (value - first - mean).powi(2)) / rows;
        let divides = scale == Scale::Standard && variance > 0.0;
        Self {
            first,
            mean,
            divisor: if divides { variance.sqrt() } else { 1.0 },
        }
    }

    fn apply(self, value: f64) -> f64 {
        (value - self.first - self.mean) / self.divisor
    }
}

/// Codes the larger number, or the later of `labels`, as 1. Fails with what it found.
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
    let values = if first < second {
        [first, second]
    } else {
        [second, first]
    };
    for value in target {
        *value = f64::from(*value == values[1]);
    }
    Ok(values.map(name))
}

/// One row from each of `wanted` even stretches, and then the extremes of `columns`. The choice
/// is seeded, and at no fixed stride, which a wave could hide behind.
pub fn sample_with_extremes<'a>(
    count: usize,
    wanted: usize,
    columns: impl Iterator<Item = &'a Column>,
) -> Vec<usize> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut rows = Vec::new();
    for stretch in 0..wanted {
        let [start, end] = [stretch, stretch + 1].map(|at| (at * count / wanted) as u64);
        rows.push(random.u64(start..end) as usize);
    }
    for column in columns {
        rows.extend((0..count).min_by(|&a, &b| column[a].total_cmp(&column[b])));
        rows.extend((0..count).max_by(|&a, &b| column[a].total_cmp(&column[b])));
    }
    rows
}
