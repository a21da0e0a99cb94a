//! What was found, as data that serialises to the JSON report.

mod summary;

use std::path::PathBuf;

use serde::Serialize;
pub use summary::{figure_summary, numbers_summary};

use crate::analysis::{Analysis, DataSummary, Minimum, Study};
use crate::objective::{Predictor, Sample};

use crate::descent::{Descent, Method, largest_stable_rate};
use crate::request::{Choice, Loss, Penalty, Scale};

/// Everything that a figure or a fit found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// `None` for a function.
    pub data: Option<DataSummary>,
    /// One entry for each cost compared.
    pub costs: Vec<CostReport>,
    /// The files written.
    #[serde(serialize_with = "lossy_paths")]
    pub files: Vec<PathBuf>,
}

/// What was found about one cost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostReport {
    /// As `--loss` has it, or `function`.
    pub loss: String,
    /// Ridge's λ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ridge: Option<f64>,
    /// The lasso's λ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lasso: Option<f64>,
    /// As `--scale` has it, if the features are scaled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<&'static str>,
    /// The swept axes.
    pub sweep: Vec<SweepReport>,
    /// The parameters that do not move, with their values.
    #[serde(serialize_with = "as_map")]
    pub held: Vec<(String, f64)>,
    /// `None` where no minimum is attained.
    pub minimum: Option<Minimum>,
    /// The best θ of the full model, when the minimum is constrained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_fit: Option<Sample>,
    /// The other dips of a cost that is not convex, lowest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_minima: Vec<Sample>,
    /// The best of the grid's own points.
    pub grid_minimum: Option<Sample>,
    /// The sampled points.
    pub marks: Vec<Sample>,
    /// The paths.
    pub descents: Vec<DescentReport>,
    /// For squared loss with a descent, the rate above which plain descent diverges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest_stable_rate: Option<f64>,
    /// From `jplot cost` on a regression: the errors at the minimum, then at each mark.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Errors>,
}

/// One swept axis.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepReport {
    /// `theta1`, or a function's variable.
    pub parameter: String,
    /// The first value.
    pub from: f64,
    /// The last value.
    pub to: f64,
    /// The number of values.
    pub steps: usize,
}

/// Where one path ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DescentReport {
    /// `None` for a recorded path.
    pub rate: Option<f64>,
    /// As `--optimizer` has it, or `recorded`.
    pub optimizer: &'static str,
    /// Rows per update, if not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_size: Option<usize>,
    /// The updates made, which are fewer than asked if J overflowed.
    pub iterations: usize,
    /// Whether J ended above its start.
    pub diverged: bool,
    /// The last θ.
    pub theta: Vec<f64>,
    /// Its cost.
    pub cost: f64,
}

/// The usual measures of a regression's error, without any penalty.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Errors {
    /// Mean squared error.
    pub mse: f64,
    /// Its square root.
    pub rmse: f64,
    /// Mean absolute error.
    pub mae: f64,
}

impl Report {
    pub(crate) fn of(analysis: &Analysis) -> Self {
        let costs = analysis
            .studies
            .iter()
            .map(|study| CostReport::of(analysis, study))
            .collect();
        Self {
            data: analysis.data.clone(),
            costs,
            files: Vec::new(),
        }
    }
}

impl CostReport {
    fn of(analysis: &Analysis, study: &Study) -> Self {
        let model = study.cost.scoring();
        let strength = |wanted: &str| {
            model?
                .penalty
                .described()
                .filter(|(name, _)| *name == wanted)
                .map(|(_, strength)| strength)
        };
        let axes = study
            .grid
            .iter()
            .flat_map(|grid| grid.axes())
            .zip(&study.slice.moving);
        let thetas = study
            .minima
            .lowest
            .iter()
            .map(|minimum| &minimum.theta)
            .chain(study.marks.iter().map(|mark| &mark.theta));
        let measured = study
            .cost
            .predictor()
            .filter(|model| analysis.plan.panels.is_empty() && !model.scoring().loss.classifies());
        Self {
            loss: model.map_or("function".to_owned(), |model| model.loss.to_string()),
            ridge: strength("ridge"),
            lasso: strength("lasso"),
            scale: Some(study.scale())
                .filter(|&scale| scale != Scale::None)
                .map(Choice::name),
            sweep: axes
                .map(|(axis, &index)| SweepReport {
                    parameter: analysis.parameters.key(index),
                    from: axis.interval.from(),
                    to: axis.interval.to(),
                    steps: axis.steps,
                })
                .collect(),
            held: study
                .slice
                .held()
                .map(|(index, value)| (analysis.parameters.key(index), value))
                .collect(),
            minimum: study.minima.lowest.clone(),
            full_fit: study.minima.full_fit.clone(),
            local_minima: study.minima.local.clone(),
            grid_minimum: study
                .grid
                .as_ref()
                .and_then(|grid| grid.lowest())
                .map(|point| study.slice.sample(&point)),
            marks: study.marks.clone(),
            descents: study
                .descents
                .iter()
                .map(|descent| DescentReport::of(study, descent))
                .collect(),
            largest_stable_rate: study
                .descents
                .first()
                .and_then(|_| largest_stable_rate(&study.slice)),
            errors: thetas
                .filter_map(|theta| Some(Errors::of(measured?, theta)))
                .collect(),
        }
    }
}

impl DescentReport {
    fn of(study: &Study, descent: &Descent) -> Self {
        let recipe = if let Method::Run(recipe) = &descent.method {
            Some(recipe)
        } else {
            None
        };
        Self {
            rate: recipe.and_then(|recipe| recipe.constant_rate()),
            optimizer: recipe.map_or("recorded", |recipe| recipe.rule.name()),
            batch_size: recipe.and_then(|recipe| recipe.batch),
            iterations: descent.iterations,
            diverged: descent.diverged(),
            theta: study.slice.theta(&descent.end().point),
            cost: descent.end().cost,
        }
    }
}

impl Errors {
    fn of(model: &dyn Predictor, theta: &[f64]) -> Self {
        let under = |loss| model.rescored(loss, Penalty::None).sample(theta).cost;
        let mse = under(Loss::Mse);
        Self {
            mse,
            rmse: mse.sqrt(),
            mae: under(Loss::Absolute),
        }
    }
}

fn as_map<S: serde::Serializer>(pairs: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn lossy_paths<S: serde::Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}
