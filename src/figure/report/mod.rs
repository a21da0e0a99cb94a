//! What was found, as data that serialises to the JSON report.

mod confidence;
mod curvature;
mod summary;
mod validation;
mod verdict;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use confidence::ConfidenceReport;
pub use curvature::Curvature;
use serde::Serialize;
pub use summary::{figure_summary, numbers_summary};
pub use validation::{Chosen, EarlyStop};

use crate::analysis::{Analysis, DataSummary, Minimum, Study};
use crate::cost::Sample;
use crate::math::grid::Grid;

use crate::analysis::descent::{Descent, RunSettings, largest_stable_rate};
use crate::request::{Choice, Loss, Penalty, Scale, Sense};

/// Everything that a figure or a fit found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// `None` where J has no rows.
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
    /// As `--loss` has it, or `chi-squared`, `function`, `log-likelihood` or `grid`.
    pub loss: String,
    /// A function's own name or, among compared costs, its formula or its value from `--fix`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Ridge's λ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ridge: Option<f64>,
    /// The lasso's λ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lasso: Option<f64>,
    /// As `--scale` has it, if the features are scaled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<&'static str>,
    /// The degree of a polynomial.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degree: Option<usize>,
    /// For χ², the rows less the parameters that are fitted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degrees_of_freedom: Option<usize>,
    /// The names that go with each `theta`.
    pub parameters: Vec<String>,
    /// The swept axes.
    pub sweep: Vec<SweepReport>,
    /// The parameters that do not move, with their values.
    #[serde(serialize_with = "as_map")]
    pub held: Vec<(String, f64)>,
    /// `None` where no minimum is attained, or a maximum is sought.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<Minimum>,
    /// The highest point, where that is sought and attained. Its kind is then read upside down.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_maximum")]
    pub maximum: Option<Minimum>,
    /// Along an axis of the degree or λ, the fit with the lowest held-out cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Chosen>,
    /// The best θ of the full model, when the minimum is constrained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_fit: Option<Sample>,
    /// Under a constraint, the best θ with no penalty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unpenalised: Option<Sample>,
    /// The other dips of a cost that is not convex, lowest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_minima: Vec<Sample>,
    /// The other peaks of a function that is maximised, highest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_maxima: Vec<Sample>,
    /// The saddle points of a range that holds no dip.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub saddles: Vec<Sample>,
    /// The best of the grid's own points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid_minimum: Option<Sample>,
    /// The same, where a maximum is sought.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid_maximum: Option<Sample>,
    /// The keys of the optima that were sought and not found, which are written as null.
    #[serde(flatten)]
    missing: BTreeMap<String, ()>,
    /// The heights of a map's contours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<f64>,
    /// The confidence levels, rising.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confidence: Vec<ConfidenceReport>,
    /// The Hessian's eigenvalues at each point where `--curvature` is drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curvature: Vec<Curvature>,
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
    /// Whether the axis is logarithmic.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub log: bool,
}

/// Where one path ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DescentReport {
    /// `None` for a schedule, a line search or a recorded path.
    pub rate: Option<f64>,
    /// The rate as a formula in t.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
    /// As `--optimizer` has it, or `recorded`.
    pub optimizer: &'static str,
    /// The rule's decays.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decays: Vec<f64>,
    /// Rows per update, if not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_size: Option<usize>,
    /// The first θ.
    pub start: Vec<f64>,
    /// The updates made.
    pub iterations: usize,
    /// Why they are fewer than were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<&'static str>,
    /// Whether J is running away or has overflowed.
    pub diverged: bool,
    /// The last θ.
    pub theta: Vec<f64>,
    /// Its cost.
    pub cost: f64,
    /// Where its held-out cost is lowest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holdout: Option<EarlyStop>,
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
    pub(crate) fn new(analysis: &Analysis) -> Self {
        let mut costs: Vec<CostReport> = analysis
            .studies
            .iter()
            .zip(analysis.swept_studies())
            .map(|(study, swept)| CostReport::new(analysis, study, swept))
            .collect();
        if let Some(curve) = &analysis.validation {
            costs[0].add_curve(curve);
        }
        Self {
            data: analysis.data.clone(),
            costs,
            files: Vec::new(),
        }
    }
}

impl CostReport {
    /// `swept` is the same cost with its grid.
    fn new(analysis: &Analysis, study: &Study, swept: &Study) -> Self {
        let parameters = &analysis.parameters;
        let scoring = study.cost.scoring();
        let (ridge, lasso) = match scoring.map(|scoring| scoring.penalty) {
            Some(Penalty::Ridge(strength)) => (Some(strength), None),
            Some(Penalty::Lasso(strength)) => (None, Some(strength)),
            Some(Penalty::None) | None => (None, None),
        };
        let size = study.slice.parameter_count();
        let sense = study.heights.sense;
        let given = |sample: &Sample| Sample {
            theta: sample.theta.clone(),
            cost: sense.signed(sample.cost),
        };
        let optimum = study.optimum();
        let grid_point = swept.grid.as_deref().and_then(Grid::lowest);
        let grid_optimum = grid_point.map(|point| given(&swept.slice.sample(&point)));
        let missing = [
            ("minimum", optimum.is_none()),
            ("grid_minimum", grid_optimum.is_none()),
        ];
        let missing = missing.into_iter().filter(|(_, is_missing)| *is_missing);
        let (minimum, maximum) = by_sense(sense, optimum);
        let (grid_minimum, grid_maximum) = by_sense(sense, grid_optimum);
        let (local_minima, local_maxima) =
            by_sense(sense, study.minima.local.iter().map(given).collect());
        Self {
            loss: match scoring {
                Some(scoring) if scoring.is_chi_squared() => "chi-squared".to_owned(),
                Some(scoring) => scoring.loss.to_string(),
                None if analysis.plan.is_log_likelihood => "log-likelihood".to_owned(),
                None if study.cost.is_sampled() => "grid".to_owned(),
                None => "function".to_owned(),
            },
            name: name(analysis, study),
            ridge,
            lasso,
            scale: (study.scale() != Scale::None).then(|| study.scale().name()),
            degree: scoring.and_then(|scoring| scoring.data.degree),
            confidence: ConfidenceReport::all(analysis, study),
            degrees_of_freedom: study.degrees_of_freedom(&analysis.plan),
            parameters: (0..size).map(|index| parameters.key(index)).collect(),
            sweep: SweepReport::all(analysis, swept),
            held: study
                .slice
                .held()
                .map(|(index, value)| (parameters.key(index), value))
                .collect(),
            minimum,
            maximum,
            chosen: None,
            full_fit: study.minima.full_fit.as_ref().map(given),
            unpenalised: study.unpenalised.clone(),
            local_minima,
            local_maxima,
            saddles: study.minima.saddles.iter().map(given).collect(),
            grid_minimum,
            grid_maximum,
            missing: missing.map(|(key, _)| (sense.worded(key), ())).collect(),
            levels: study.levels.clone(),
            curvature: Curvature::all(study),
            marks: study.marks.iter().map(given).collect(),
            descents: study
                .descents
                .iter()
                .map(|descent| DescentReport::new(study, descent))
                .collect(),
            largest_stable_rate: study
                .descents
                .first()
                .and_then(|_| largest_stable_rate(&study.slice)),
            errors: if analysis.plan.panels.is_empty() {
                Errors::all(study)
            } else {
                Vec::new()
            },
        }
    }
}

impl SweepReport {
    fn all(analysis: &Analysis, study: &Study) -> Vec<Self> {
        let axes = study.grid.iter().flat_map(|grid| grid.axes());
        axes.zip(&study.slice.moving)
            .map(|(axis, &index)| Self {
                parameter: analysis.parameters.key(index),
                from: axis.interval.from(),
                to: axis.interval.to(),
                steps: axis.steps,
                log: axis.interval.is_logarithmic(),
            })
            .collect()
    }
}

impl DescentReport {
    fn new(study: &Study, descent: &Descent) -> Self {
        let run_settings = descent.run_settings();
        Self {
            rate: run_settings.and_then(RunSettings::constant_rate),
            schedule: run_settings
                .and_then(RunSettings::schedule)
                .map(str::to_owned),
            optimizer: run_settings.map_or("recorded", |run_settings| run_settings.rule.name()),
            decays: run_settings.map_or(Vec::new(), |run_settings| run_settings.decays.clone()),
            batch_size: run_settings.and_then(|run_settings| run_settings.batch),
            start: study.slice.theta(&descent.steps[0].point),
            iterations: descent.iterations,
            stopped: descent.ending.key(study.heights.sense),
            diverged: descent.diverged(),
            holdout: descent.held_out.as_ref().map(|run| EarlyStop {
                step: run.low.iteration,
                cost: run.low.cost,
            }),
            theta: study.slice.theta(&descent.end().point),
            cost: study.heights.sense.signed(descent.end().cost),
        }
    }
}

impl Errors {
    /// At the minimum and at each mark of a regression.
    fn all(study: &Study) -> Vec<Self> {
        let regression = study
            .cost
            .predictor()
            .filter(|predictor| !predictor.scoring().loss.classifies())
            .filter(|predictor| predictor.scoring().data.sigma.is_none());
        let Some(regression) = regression else {
            return Vec::new();
        };
        let squared = regression.rescored(Loss::Mse, Penalty::None);
        let absolute = regression.rescored(Loss::Absolute, Penalty::None);
        let minimum = study.minima.lowest.iter().map(|minimum| &minimum.theta);
        let mut all = Vec::new();
        for theta in minimum.chain(study.marks.iter().map(|mark| &mark.theta)) {
            let mse = squared.sample(theta).cost;
            all.push(Self {
                mse,
                rmse: mse.sqrt(),
                mae: absolute.sample(theta).cost,
            });
        }
        all
    }
}

fn name(analysis: &Analysis, study: &Study) -> Option<String> {
    if let Some((index, _)) = analysis.plan.compared {
        let (_, value) = study.slice.held().find(|&(held, _)| held == index)?;
        return Some(format!("{} = {value}", analysis.parameters.key(index)));
    }
    let formula = study.cost.name().filter(|_| analysis.studies.len() > 1);
    let formula = formula.map(|name| name.formula.text());
    study.cost.given_name().or(formula).map(str::to_owned)
}

/// A finding as that of a minimum and that of a maximum, one of which is empty.
fn by_sense<T: Default>(sense: Sense, found: T) -> (T, T) {
    match sense {
        Sense::Minimize => (found, T::default()),
        Sense::Maximize => (T::default(), found),
    }
}

/// With `highest-found` in place of `lowest-found`.
fn as_maximum<S: serde::Serializer>(
    maximum: &Option<Minimum>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = serde_json::json!(maximum);
    if let Some(kind) = fields["kind"].as_str() {
        fields["kind"] = Sense::Maximize.worded(kind).into();
    }
    fields.serialize(serializer)
}

fn as_map<S: serde::Serializer>(
    pairs: &[(String, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn lossy_paths<S: serde::Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}
