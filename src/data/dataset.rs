//! Rows ready to be fitted: features expanded and scaled, classes coded 0 and 1.

use std::sync::{Arc, OnceLock};

use crate::data::monomials::{self, Powers};
use crate::data::table::{ColumnDetails, Table};
use crate::math::factor::Factor;
use crate::math::parallel;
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
    /// What each row's residual is divided by.
    pub sigma: Option<Column>,

    /// What 0 and 1 stand for, if the target is a class.
    pub classes: Option<[String; 2]>,
    /// Rows that are scored and never fitted, with these rows' features, codes and scaling.
    pub held_out: Option<Arc<Dataset>>,
    pub scale: Scale,
    /// What `scale` did to each feature.
    rescalings: Vec<Rescaling>,
    factor: OnceLock<Factor>,
    divided: OnceLock<Arc<Dataset>>,
}

impl Dataset {
    /// The table's last column is the target.
    pub fn new(table: Table, classify: bool) -> Result<Self> {
        let Table {
            origin,
            mut names,
            mut columns,
            mut details,
            mut words,
            sigma,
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
        let labels = words.pop().unwrap_or_default();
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
            sigma: sigma.map(Arc::new),
            input_details: details,
            input_names: names.clone(),
            feature_names: names,
            target_name,
            classes,
            ..Self::from_columns(features, Arc::new(target))
        })
    }

    /// With the rows of `table` held out. Its words must already have this data's codes.
    pub fn holding_out(self, mut table: Table) -> Result<Self> {
        let is_numbered = table.words.last().is_some_and(Vec::is_empty);
        if let Some(classes) = self.classes.as_ref().filter(|_| is_numbered) {
            let numbers = classes.each_ref().map(|class| class.parse::<f64>().ok());
            for value in table.columns.last_mut().into_iter().flatten() {
                let Some(class) = numbers.iter().position(|number| *number == Some(*value)) else {
                    let message = format!(
                        "--holdout {}: '{}' has the class {value}, and the training rows only {}",
                        table.origin,
                        self.target_name,
                        classes.join(" and ")
                    );
                    return Err(Error::data(message).about(Field::Holdout));
                };
                *value = class as f64;
            }
        }
        let held_out = Self {
            classes: self.classes.clone(),
            ..Self::new(table, false)?
        };
        Ok(Self {
            held_out: Some(Arc::new(held_out)),
            ..self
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
            divided: OnceLock::new(),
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
        if let Some(held_out) = &self.held_out {
            expanded.held_out = Some(Arc::new(held_out.polynomial(degree)?));
        }
        Ok(Self { powers, ..expanded })
    }

    /// This polynomial without its terms above `degree`. It shares the columns, and the work of their factor.
    pub fn up_to_degree(&self, degree: usize) -> Self {
        let is_kept = |powers: &Powers| powers.iter().sum::<usize>() <= degree;
        let count = self.powers.partition_point(is_kept);
        let columns: Vec<usize> = (0..=count).chain([self.features.len() + 1]).collect();
        let factor = Factor::from_matrix(&self.factor().0.select_columns(&columns));
        let held_out = self.held_out.as_ref();
        let mut lower = Self {
            degree: Some(degree),
            factor: factor.into(),
            divided: OnceLock::new(),
            held_out: held_out.map(|rows| Arc::new(rows.up_to_degree(degree))),
            ..self.clone()
        };
        lower.features.truncate(count);
        lower.feature_names.truncate(count);
        lower.powers.truncate(count);
        lower.rescalings.truncate(count);
        lower
    }

    /// The data must not be scaled yet, unless by `scale`. Columns that nothing else holds are scaled in place.
    pub fn scaled(self: Arc<Self>, scale: Scale) -> Arc<Self> {
        if scale == self.scale {
            return self;
        }
        self.rescaled(scale, &|_, column| Rescaling::of(column, scale))
    }

    /// `choose` is given each feature's index and values.
    fn rescaled(
        self: Arc<Self>,
        scale: Scale,
        choose: &(dyn Fn(usize, &[f64]) -> Rescaling + Sync),
    ) -> Arc<Self> {
        let mut data = Arc::unwrap_or_clone(self);
        if data.degree.is_none() {
            data.inputs.clear();
        }
        let work = data.rows() * data.features.len();
        let columns = data.features.iter_mut().enumerate();
        data.rescalings = parallel::map(work, columns, |(feature, column)| {
            let rescaling = choose(feature, column);
            for value in Arc::make_mut(column) {
                *value = rescaling.apply(*value);
            }
            rescaling
        });
        if data.degree.is_none() {
            data.inputs.clone_from(&data.features);
        }
        let as_in_training = |feature: usize, _: &[f64]| data.rescalings[feature];
        Arc::new(Self {
            scale,
            held_out: data
                .held_out
                .map(|rows| rows.rescaled(scale, &as_in_training)),
            factor: OnceLock::new(),
            divided: OnceLock::new(),
            ..data
        })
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

    /// A column with each row divided by its σ, if there is one.
    pub fn over_sigma(&self, column: &Column) -> Column {
        let Some(sigma) = &self.sigma else {
            return Arc::clone(column);
        };
        let rows = column.iter().zip(sigma.iter());
        Arc::new(rows.map(|(value, sigma)| value / sigma).collect())
    }

    /// The target in the units that residuals are scored in.
    pub fn divided_target(&self) -> Column {
        self.over_sigma(&self.target)
    }

    /// [1 X y] with each row divided by its σ, which makes a weighted linear fit an ordinary one.
    /// Its first feature takes the place of the intercept.
    pub fn divided(&self) -> Option<Arc<Self>> {
        self.sigma.as_ref()?;
        Some(Arc::clone(self.divided.get_or_init(|| {
            let ones = Arc::new(vec![1.0; self.rows()]);
            let columns = [&ones].into_iter().chain(&self.features);
            let features = columns.map(|column| self.over_sigma(column)).collect();
            Arc::new(Self::from_columns(features, self.divided_target()))
        })))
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
