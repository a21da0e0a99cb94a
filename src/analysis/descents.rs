//! The descents that a request asks for, run on one slice.

use super::parameters::Parameters;
use super::plan::{Plan, check_within_bounds};
use crate::analysis::descent::{
    Descent, DescentProblem, HeldOutRun, check_work, planned_runs, shared_start,
};
use crate::cost::Slice;
use crate::data::table::{self, Purpose, Table};
use crate::math::number::counted;
use crate::math::parallel;
use crate::math::progress::{Progress, Stage};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{DescentOptions, Interval, Request, Source, TableOptions};

/// The work of an update beside its gradient, in visits to a row.
const UPDATE_WORK: usize = 20;

/// By default, an ascent on a log-likelihood's map starts within this many standard errors of the
/// maximum.
const STANDARD_ERRORS: f64 = 3.0;

/// Reads the paths that were recorded elsewhere, each with its file's name.
pub fn read_recorded(
    request: &Request,
    plan: &Plan,
    parameters: &Parameters,
) -> Result<Vec<(String, Table)>> {
    let mut tables = Vec::new();
    for path in &request.descent.recorded {
        let moving = plan.moving.iter();
        let aliases: Vec<_> = moving.map(|&index| parameters.aliases(index)).collect();
        let mut table = table::load(
            &Source::File(path.clone()),
            &TableOptions::default(),
            Purpose::Path(&aliases),
            &Progress::default(),
        )
        .map_err(|error| error.about(Field::Path))?;
        if let Some(table) = &mut table
            && request.variants().len() > 1
        {
            // One column of costs cannot hold for each of several costs.
            table.path_costs = None;
        }
        let costs = table.iter_mut().flat_map(|table| &mut table.path_costs);
        for cost in costs.flatten() {
            *cost = request.sense().signed(*cost);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        tables.extend(table.map(|table| (name.into_owned(), table)));
    }
    Ok(tables)
}

/// `compared` holds every cost of the figure, `slice` included.
pub fn run_all(
    options: &DescentOptions,
    recorded: &[(String, Table)],
    slice: &Slice,
    compared: &[Slice],
    plan: &Plan,
    progress: &Progress,
) -> Result<Vec<Descent>> {
    let mut descents = Vec::new();
    if options.runs() {
        let mut ranges: Vec<Option<Interval>> =
            plan.swept.iter().map(|axis| axis.interval).collect();
        if plan.is_log_likelihood && ranges.len() > 1 {
            for (axis, range) in ranges.iter_mut().enumerate() {
                *range = range.or_else(|| likely_range(slice, axis));
            }
        }
        let starts = starts(options, slice, compared, &ranges)?;
        let descent_problem = DescentProblem::new(slice, &starts);
        check_work(options, &descent_problem, compared.len())?;
        descents = run(options, &descent_problem, progress)?;
    }
    for (name, table) in recorded {
        let costs = table.path_costs.as_deref();
        let descent = Descent::recorded(slice, name.clone(), &table.columns, costs);
        if descent.steps.is_empty() {
            let message = format!(
                "{}: J is undefined at the first point of this --path: check that its columns are the swept parameters, in their units",
                table.origin
            );
            return Err(Error::data(message).about(Field::Path));
        }
        descents.push(descent);
    }
    for descent in &mut descents {
        descent.held_out = HeldOutRun::new(descent, slice);
    }
    Ok(descents)
}

fn run(
    options: &DescentOptions,
    descent_problem: &DescentProblem,
    progress: &Progress,
) -> Result<Vec<Descent>> {
    let planned_runs = planned_runs(options, descent_problem)?;
    let mut runs = Vec::new();
    for run_settings in &planned_runs {
        for start in descent_problem.starts {
            runs.push((run_settings, start));
        }
    }
    let updates = runs.len() * options.iterations();
    progress.begin(Stage::Descending, updates);
    let work = updates.saturating_mul(descent_problem.slice.work() + UPDATE_WORK);
    Ok(parallel::map(work, runs, |(run_settings, start)| {
        Descent::run(descent_problem.slice, start, run_settings, progress)
    }))
}

/// A few standard errors around a log-likelihood's maximum. A share of the parameter's own size
/// may be hundreds of them, and so far away the figure would show nothing of the peak.
fn likely_range(slice: &Slice, axis: usize) -> Option<Interval> {
    let best = slice.anchor();
    let reach = STANDARD_ERRORS / slice.hessian(&best, None)?[(axis, axis)].sqrt();
    let [from, to] = slice.domain().ends(axis);
    let [low, high] = [-reach, reach].map(|shift| (best[axis] + shift).clamp(from, to));
    let is_defined = |value| {
        let mut point = best.clone();
        point[axis] = value;
        slice.value(&point).is_finite()
    };
    let range = Interval::new(low, high).ok()?;
    [0.05, 0.95]
        .into_iter()
        .all(|share| is_defined(range.at(share)))
        .then_some(range)
}

fn starts(
    options: &DescentOptions,
    slice: &Slice,
    compared: &[Slice],
    ranges: &[Option<Interval>],
) -> Result<Vec<Vec<f64>>> {
    let mut starts: Vec<Vec<f64>> = options.starts().map(|start| start.0.clone()).collect();
    if starts.is_empty() {
        let mut peers: Vec<&Slice> = compared.iter().collect();
        peers.retain(|peer| peer.shares_axes_with(slice));
        starts.push(shared_start(&peers, ranges));
    }
    // A manifest's list of numbers is one point where that is what it takes to make one.
    if starts.len() == slice.moving.len() && starts.iter().all(|start| start.len() == 1) {
        starts = vec![starts.concat()];
    }
    options.check_path_count(starts.len())?;
    let size = slice.moving.len();
    for start in &starts {
        if start.len() != size {
            refuse!(
                Field::Start,
                "--start has {}, and needs {size}, one per parameter that moves; repeat it for more starts",
                counted(start.len(), "value")
            );
        }
        check_within_bounds(Field::Start, start, &slice.domain())?;
        if !slice.value(start).is_finite() {
            refuse!(
                Field::Start,
                "J is not finite where the descent starts: choose another --start"
            );
        }
    }
    Ok(starts)
}
