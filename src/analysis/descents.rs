//! The descents that a request asks for, run on one slice.

use super::parameters::Parameters;
use super::plan::Plan;
use crate::descent::{Descent, Recipe, automatic_rate};
use crate::error::{Error, Result, refuse};
use crate::field::Field;
use crate::number::{counted, roundest};
use crate::objective::Slice;
use crate::parallel;
use crate::progress::{Progress, Stage};
use crate::request::{
    Batch, DescentOptions, Interval, Optimizer, Rate, Source, TableOptions, limits,
};
use crate::table::{self, Purpose, Table};

/// Reads the paths that were recorded elsewhere.
pub fn read_recorded(
    options: &DescentOptions,
    plan: &Plan,
    parameters: &Parameters,
) -> Result<Vec<(String, Table)>> {
    let mut tables = Vec::new();
    for path in &options.recorded {
        let aliases: Vec<_> = plan
            .moving
            .iter()
            .map(|&index| parameters.aliases(index))
            .collect();
        let source = Source::File(path.clone());
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let table = table::load(
            &source,
            &TableOptions::default(),
            Purpose::Path(&aliases),
            &Progress::default(),
        )?;
        tables.extend(table.map(|table| (name, table)));
    }
    Ok(tables)
}

/// `goal` is the minimum, where one is known beforehand.
pub fn run_all(
    options: &DescentOptions,
    recorded: &[(String, Table)],
    (slice, goal): (&Slice, Option<Vec<f64>>),
    plan: &Plan,
    progress: &Progress,
) -> Result<Vec<Descent>> {
    let mut descents = Vec::new();
    if !options.rates.is_empty() {
        let view: Vec<Interval> = plan.swept.iter().filter_map(|axis| axis.interval).collect();
        let start = start(options, slice, &view)?;
        let distance = match goal {
            Some(goal) => start
                .iter()
                .zip(goal)
                .map(|(a, b)| (a - b).abs())
                .fold(0.0, f64::max),
            None => view
                .iter()
                .map(|interval| interval.span() / 2.0)
                .fold(0.0, f64::max),
        };
        let recipes = recipes(options, slice, &start, distance)?;
        let iterations = recipes.len() * options.iterations();
        progress.begin(Stage::Descending, iterations);
        let work = iterations.saturating_mul(slice.work() + 20);
        descents = parallel::map(work, recipes, |recipe| {
            Descent::run(slice, &start, recipe, progress)
        });
    }
    for (name, table) in recorded {
        let descent = Descent::recorded(slice, name.clone(), &table.columns);
        if descent.steps.is_empty() {
            return Err(Error::data(format!(
                "{}: J is undefined at the first point of this --path",
                table.origin
            )));
        }
        descents.push(descent);
    }
    Ok(descents)
}

fn start(options: &DescentOptions, slice: &Slice, view: &[Interval]) -> Result<Vec<f64>> {
    let size = slice.moving.len();
    let start = match &options.start {
        Some(start) if start.0.len() == size => start.0.clone(),
        Some(start) => refuse!(
            Field::Start,
            "--start has {}, and needs {size}, one per parameter that moves",
            counted(start.0.len(), "value")
        ),
        None if slice.cost.predictor().is_some() => vec![0.0; size],
        None => up_the_slope(slice, view),
    };
    if !slice.value(&start).is_finite() {
        refuse!(
            Field::Start,
            "J is not finite where the descent starts: choose another --start"
        );
    }
    Ok(start)
}

/// The highest of a few round points near the corners. They are off the diagonals, where a path would be straight.
fn up_the_slope(slice: &Slice, view: &[Interval]) -> Vec<f64> {
    let round = |interval: &Interval, share: f64| {
        roundest(
            interval.at(share - 0.03),
            interval.at(share),
            interval.at(share + 0.03),
        )
    };
    let shares = [[0.9, 0.2], [0.9, 0.8], [0.1, 0.2], [0.1, 0.8], [0.6, 0.4]];
    let points = shares.map(|shares| {
        view.iter()
            .zip(shares)
            .map(|(axis, share)| round(axis, share))
            .collect::<Vec<_>>()
    });
    let height = |point: &Vec<f64>| {
        Some(slice.value(point))
            .filter(|cost| cost.is_finite())
            .unwrap_or(f64::MIN)
    };
    points
        .into_iter()
        .max_by(|a, b| height(a).total_cmp(&height(b)))
        .unwrap_or_default()
}

fn recipes(
    options: &DescentOptions,
    slice: &Slice,
    start: &[f64],
    distance: f64,
) -> Result<Vec<Recipe>> {
    let optimizers = if options.optimizers.is_empty() {
        &[Optimizer::Gd]
    } else {
        &options.optimizers[..]
    };
    let batches = if options.batches.is_empty() {
        &[Batch::All]
    } else {
        &options.batches[..]
    };
    let rows = slice.cost.rows().unwrap_or(0);
    let mut recipes = Vec::new();
    for &optimizer in optimizers {
        for &batch in batches {
            let batch = if let Batch::Rows(size) = batch {
                Some(size).filter(|&size| size < rows)
            } else {
                None
            };
            let (momentum, seed, iterations) =
                (options.momentum(), options.seed, options.iterations());
            let visits = iterations as f64
                * (batch.unwrap_or(slice.work()).max(start.len()) * start.len()) as f64;
            if visits > limits::ROW_VISITS / 10.0 {
                refuse!(
                    Field::Iterations,
                    "--iterations × rows × parameters is over {:e}: use fewer, or --batch-size",
                    limits::ROW_VISITS / 10.0
                );
            }
            let recipe = Recipe {
                optimizer,
                rate: 0.0,
                momentum,
                batch,
                seed,
                iterations,
            };
            recipes.extend(options.rates.iter().map(|rate| match *rate {
                Rate::Given(rate) => Recipe { rate, ..recipe },
                Rate::Auto => Recipe {
                    rate: automatic_rate(slice, start, distance, recipe),
                    ..recipe
                },
            }));
        }
    }
    Ok(recipes)
}
