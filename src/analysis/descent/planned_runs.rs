//! The runs that a request's options make, for one cost.

use super::descent_problem::DescentProblem;
use super::rate::automatic_rate;
use super::run_settings::{LearningRate, RunSettings};
use super::schedule::Schedule;
use crate::analysis::optimizer::Needs;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Batch, Choice, DescentOptions, Optimizer, Rate};

/// The most rows × parameters × gradients of all of a figure's descents, which one core does in under a minute.
const MOST_VISITS: f64 = 5e10;
/// An update takes as long as this many visits, however few rows it has.
const UPDATE_VISITS: f64 = 100.0;
/// About how many gradients one line search takes, to bracket its minimum and then bisect.
const GRADIENTS_PER_LINE: usize = 100;

/// One for each optimizer, batch size and rate, in that order.
pub fn planned_runs(
    options: &DescentOptions,
    descent_problem: &DescentProblem,
) -> Result<Vec<RunSettings>> {
    let rows = descent_problem.slice.cost.rows().unwrap_or(0);
    let mut planned_runs = Vec::new();
    for optimizer in options.optimizers() {
        for &batch in options.batches() {
            let without_rate = RunSettings {
                rule: optimizer.rule(),
                decays: optimizer.decays(options.momentum),
                learning_rate: LearningRate::Searched,
                batch: match batch {
                    Batch::Rows(size) if size < rows => Some(size),
                    Batch::Rows(_) | Batch::All => None,
                },
                seed: options.seed,
                iterations: options.iterations(),
            };
            check_applies(&without_rate, descent_problem)?;
            for learning_rate in paces(optimizer, options, &without_rate, descent_problem)? {
                planned_runs.push(RunSettings {
                    learning_rate,
                    ..without_rate.clone()
                });
            }
        }
    }
    Ok(planned_runs)
}

fn paces(
    optimizer: &Optimizer,
    options: &DescentOptions,
    run_settings: &RunSettings,
    descent_problem: &DescentProblem,
) -> Result<Vec<LearningRate>> {
    let (rates, field) = match optimizer.rate() {
        Some(own) => (std::slice::from_ref(own), Field::Optimizer),
        None if optimizer.has_own_pace() => return Ok(vec![LearningRate::Searched]),
        None if options.rates.is_empty() => {
            let default_rate = run_settings.rule.definition().default_rate;
            return Ok(Vec::from_iter(default_rate.map(LearningRate::Constant)));
        }
        None => (&options.rates[..], Field::Descend),
    };
    let mut paces = Vec::new();
    for rate in rates {
        paces.push(match rate {
            Rate::Auto => LearningRate::Constant(automatic_rate(descent_problem, run_settings)),
            Rate::Given(rate) => LearningRate::Constant(*rate),
            Rate::Schedule(text) => {
                LearningRate::Scheduled(Schedule::new(text, field, run_settings.iterations)?)
            }
        });
    }
    Ok(paces)
}

fn check_applies(run_settings: &RunSettings, descent_problem: &DescentProblem) -> Result<()> {
    let needs_hessian = run_settings.rule.definition().needs == Needs::Hessian;
    if !needs_hessian
        || descent_problem
            .slice
            .hessian(&descent_problem.starts[0], None)
            .is_some()
    {
        return Ok(());
    }
    let name = run_settings.rule.name();
    match descent_problem.slice.cost.scoring() {
        Some(scoring) => refuse!(
            Field::Optimizer,
            "--optimizer {name} divides by the curvature, and --loss {} has none between its kinks: \
             choose another optimizer, or a smooth loss",
            scoring.loss
        ),
        None => refuse!(
            Field::Optimizer,
            "--optimizer {name} needs second derivatives, and this cost has none: choose another optimizer"
        ),
    }
}

/// Refuses descents that would take too long on this many `costs`.
pub fn check_work(
    options: &DescentOptions,
    descent_problem: &DescentProblem,
    costs: usize,
) -> Result<()> {
    let parameters = descent_problem.slice.moving.len();
    let mut visits = 0.0;
    for optimizer in options.optimizers() {
        let gradients = match optimizer.rule().definition().needs {
            Needs::Gradient => 1,
            Needs::Hessian => parameters,
            Needs::Line => GRADIENTS_PER_LINE,
        };
        let rates = if optimizer.rate().is_some() {
            1
        } else {
            options.rates.len().max(1)
        };
        for &batch in options.batches() {
            let rows = match batch {
                Batch::Rows(rows) => rows.min(descent_problem.slice.cost.rows().unwrap_or(rows)),
                Batch::All => descent_problem.slice.work(),
            };
            visits += (rates * gradients) as f64
                * (rows.max(parameters) as f64 * parameters as f64 + UPDATE_VISITS);
        }
    }
    let most = (MOST_VISITS / (visits * (costs * descent_problem.starts.len()) as f64)).floor();
    if options.iterations() as f64 > most {
        refuse!(
            Field::Iterations,
            "--iterations can be at most {most} for these paths, rows and parameters: use fewer of any, or --batch-size"
        );
    }
    Ok(())
}
