//! What a page needs to evaluate each cost and its hypothesis, and no more of the data than that.

use serde_json::{Value, json};

use super::pool::Pool;
use crate::analysis::descent::{Descent, RunSettings};
use crate::analysis::optimizer::Needs;
use crate::analysis::{Analysis, Study};
use crate::cost::{Scoring, Slice};
use crate::data::dataset::Dataset;
use crate::figure::resolve::fit::{drawn_rows, plane};
use crate::figure::spec::Plane;
use crate::math::formula::{Equation, Order};
use crate::math::number::counted;
use crate::math::vector::Column;
use crate::request::Panel;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// The Hessian's code grows as the square of the parameters. Past this many, it is there only if a descent used it.
const MOST_FOR_HESSIAN: usize = 12;
/// The summary names this many columns, and counts more.
const MOST_NAMED: usize = 8;

pub struct Costs {
    pub pool: Pool,
    /// One for each study, and then any that a surface shows in a study's place.
    pub sources: Vec<ScriptCost>,
    /// For each study, the source of its surface.
    pub surface_costs: Vec<usize>,
    /// For each study, its `FitData` or null.
    pub fits: Vec<Value>,
}

/// Where the script gets J from.
pub struct ScriptCost {
    /// Its `CostData`.
    pub data: Value,
    /// The highest derivative that it offers.
    pub order: Order,
    /// Its `Formulas`: each name with its code.
    pub formulas: Vec<(&'static str, String)>,
}

impl Costs {
    pub fn new(analysis: &Analysis) -> Result<Self> {
        let mut costs = Self {
            pool: Pool::default(),
            sources: Vec::new(),
            surface_costs: (0..analysis.studies.len()).collect(),
            fits: Vec::new(),
        };

        for study in &analysis.studies {
            let mut source =
                ScriptCost::new(study, &study.slice, highest_order(study), &mut costs.pool)?;
            let mut fit = Value::Null;
            if let Some(predictor) = study
                .cost
                .predictor()
                .filter(|_| analysis.plan.shows(Panel::Fit))
            {
                let (theta, free) = free_parameters(&study.slice);
                let hypothesis = predictor.hypothesis().with_fixed(&theta, &free);
                source.formulas.push(("predict", hypothesis.javascript()));
                if needs_refits(&study.slice) {
                    source.data["lattice"]["refitted"] =
                        refitted_samples(study, &mut costs.pool)?.into();
                }
                fit = fit_data(predictor.scoring(), &mut costs.pool)?;
            }
            costs.sources.push(source);
            costs.fits.push(fit);
        }
        for (index, study) in analysis.studies.iter().enumerate() {
            // Under a constraint the surface is that of the loss alone.
            if let Some(drawn_cost) = &study.drawn_cost
                && drawn_cost.constraint.is_some()
                && analysis.plan.shows(Panel::Surface)
            {
                let surface_cost =
                    ScriptCost::new(study, &drawn_cost.slice, Order::Gradient, &mut costs.pool)?;
                costs.surface_costs[index] = costs.sources.len();
                costs.sources.push(surface_cost);
            }
        }
        Ok(costs)
    }
}

impl ScriptCost {
    fn new(study: &Study, slice: &Slice, order: Order, pool: &mut Pool) -> Result<Self> {
        let Some(equation) = slice.cost.equation().filter(|_| !needs_refits(slice)) else {
            return Self::sampled(study, pool);
        };
        let (theta, free) = free_parameters(slice);
        let mut equation: Equation = equation.with_fixed(&theta, &free);
        if !planned_runs(study).any(|run_settings| run_settings.batch.is_some()) {
            equation = equation.condensed();
        }
        let columns = pool.add_rows(equation.columns())?;
        let mut formulas = vec![
            ("value", equation.evaluator(Order::Value).javascript()),
            ("gradient", equation.evaluator(Order::Gradient).javascript()),
        ];
        if order == Order::Hessian {
            formulas.push(("hessian", equation.evaluator(order).javascript()));
        }
        let profiled_intercept = slice.profiled_intercept().map(|index| theta[index]);
        Ok(Self {
            data: json!({ "columns": columns, "profiledIntercept": profiled_intercept, "lattice": null }),
            order,
            formulas,
        })
    }

    fn sampled(study: &Study, pool: &mut Pool) -> Result<Self> {
        let Some(grid) = &study.grid else {
            refuse!(
                Field::Show,
                "-o .html interpolates a cost that has no formula, so it needs a sweep: show a curve, contour or surface"
            );
        };
        let mut axes = Vec::new();
        for axis in 0..grid.axes().len() {
            axes.push(pool.add_samples(grid.coordinates(axis).to_vec())?);
        }
        let costs = pool.add_samples(grid.costs().iter().copied().collect())?;
        let is_logarithmic: Vec<bool> = grid.view().iter().map(|it| it.is_logarithmic()).collect();
        let lattice = json!({ "axes": axes, "isLogarithmic": is_logarithmic, "costs": costs, "refitted": [] });
        Ok(Self {
            data: json!({ "columns": [], "profiledIntercept": null, "lattice": lattice }),
            order: Order::Value,
            formulas: Vec::new(),
        })
    }
}

/// Whether each point of a slice takes a fit that the script cannot make. It can find a lone intercept.
pub fn needs_refits(slice: &Slice) -> bool {
    !slice.refitted.is_empty() && slice.profiled_intercept().is_none()
}

/// A column for each refitted parameter, with its value at each point of a profile's curve.
fn refitted_samples(study: &Study, pool: &mut Pool) -> Result<Vec<usize>> {
    let values = study.grid.iter().flat_map(|grid| grid.coordinates(0));
    let thetas: Vec<Vec<f64>> = values.map(|&value| study.slice.theta(&[value])).collect();
    let refitted = study.slice.refitted.iter();
    refitted
        .map(|&index| pool.add_samples(thetas.iter().map(|theta| theta[index]).collect()))
        .collect()
}

/// Those of the descents that the request ran.
pub fn planned_runs(study: &Study) -> impl Iterator<Item = &RunSettings> {
    study.descents.iter().filter_map(Descent::run_settings)
}

fn highest_order(study: &Study) -> Order {
    let slice = &study.slice;
    let mut needs = planned_runs(study).map(|run_settings| run_settings.rule.definition().needs);
    let is_wanted = slice.moving.len() <= MOST_FOR_HESSIAN || needs.any(|it| it == Needs::Hessian);
    if is_wanted && slice.hessian(&slice.anchor(), None).is_some() {
        Order::Hessian
    } else {
        Order::Gradient
    }
}

/// A whole θ, and the parameters that a formula leaves open in it: those that move, and then those that are refitted.
fn free_parameters(slice: &Slice) -> (Vec<f64>, Vec<usize>) {
    let mut free = slice.moving.clone();
    free.extend(&slice.refitted);
    (slice.theta(&slice.anchor()), free)
}

/// The rows that a fit panel draws.
fn fit_data(scoring: &Scoring, pool: &mut Pool) -> Result<Value> {
    let data = &scoring.data;
    let (plane, rows) = (plane(data), drawn_rows(data));
    let mut drawn: Vec<Column> = Vec::new();
    // A boundary moves no row.
    if plane != Plane::Boundary {
        for column in [&data.target].into_iter().chain(&data.inputs) {
            let values: Vec<f64> = rows.iter().map(|&row| column[row]).collect();
            drawn.push(values.into());
        }
    }
    let plane = match plane {
        Plane::Curve => "curve",
        Plane::Boundary => "boundary",
        Plane::Agreement => "agreement",
    };
    // The still figure shows its rows, even where the script has no need of them.
    pool.rows = pool.rows.max(rows.len());
    Ok(json!({
        "plane": plane,
        "columns": pool.add_rows(&drawn)?,
        "classifies": scoring.loss.classifies(),
        "monomials": monomials(data),
    }))
}

fn monomials(data: &Dataset) -> Vec<Value> {
    let mut monomials = Vec::new();
    for (feature, powers) in data.powers.iter().enumerate() {
        let [centre, divisor] = data.rescaling(feature);
        monomials.push(json!({ "powers": powers, "centre": centre, "divisor": divisor }));
    }
    monomials
}

/// What a page gives away of the data, for the summary.
pub fn page_contents(analysis: &Analysis) -> Result<String> {
    let pool = Costs::new(analysis)?.pool;
    let Some(data) = analysis.data.as_ref().filter(|_| pool.rows > 0) else {
        let is_sampled = !pool.columns.is_empty();
        let held = if is_sampled {
            "the grid's costs"
        } else {
            "no rows of data"
        };
        return Ok(format!("holds {held}"));
    };
    let mut names = data.features.clone();
    names.extend((!data.target.is_empty()).then(|| data.target.clone()));
    let columns = if names.len() > MOST_NAMED {
        counted(names.len(), "column")
    } else {
        names.join(", ")
    };
    Ok(format!(
        "holds {} of {columns}, which its readers can see",
        counted(pool.rows, "row")
    ))
}
