//! The recipes that a request's options make, for one cost.

use super::course::Course;
use super::rate::automatic_rate;
use super::recipe::{Pace, Recipe};
use super::schedule::Schedule;
use crate::analysis::optimizer::Needs;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Batch, Choice, DescentOptions, Optimizer, Rate, limits};

/// The most rows × parameters × gradients of one descent. A figure may have about ten descents.
const MOST_VISITS: f64 = limits::ROW_VISITS / 10.0;
/// About how many gradients one line search takes, to bracket its minimum and then bisect.
const GRADIENTS_PER_LINE: usize = 100;

/// One for each optimizer, batch size and rate, in that order.
pub fn recipes(options: &DescentOptions, course: &Course) -> Result<Vec<Recipe>> {
    let rows = course.slice.cost.rows().unwrap_or(0);
    let mut recipes = Vec::new();
    for optimizer in options.optimizers() {
        for &batch in options.batches() {
            let without_rate = Recipe {
                rule: optimizer.rule(),
                decays: optimizer.decays(options.momentum),
                pace: Pace::Searched,
                batch: match batch {
                    Batch::Rows(size) if size < rows => Some(size),
                    Batch::Rows(_) | Batch::All => None,
                },
                seed: options.seed,
                iterations: options.iterations(),
            };
            check_applies(&without_rate, course)?;
            check_work(&without_rate, course)?;
            for pace in paces(optimizer, options, &without_rate, course)? {
                recipes.push(Recipe {
                    pace,
                    ..without_rate.clone()
                });
            }
        }
    }
    Ok(recipes)
}

fn paces(
    optimizer: &Optimizer,
    options: &DescentOptions,
    recipe: &Recipe,
    course: &Course,
) -> Result<Vec<Pace>> {
    let (rates, field) = match optimizer.rate() {
        Some(own) => (std::slice::from_ref(own), Field::Optimizer),
        None if optimizer.has_own_pace() => return Ok(vec![Pace::Searched]),
        None if options.rates.is_empty() => {
            let default_rate = recipe.rule.definition().default_rate;
            return Ok(Vec::from_iter(default_rate.map(Pace::Constant)));
        }
        None => (&options.rates[..], Field::Descend),
    };
    let mut paces = Vec::new();
    for rate in rates {
        paces.push(match rate {
            Rate::Auto => Pace::Constant(automatic_rate(course, recipe)),
            Rate::Given(rate) => Pace::Constant(*rate),
            Rate::Schedule(text) => Pace::Scheduled(Schedule::new(text, field, recipe.iterations)?),
        });
    }
    Ok(paces)
}

fn check_applies(recipe: &Recipe, course: &Course) -> Result<()> {
    let needs_hessian = recipe.rule.definition().needs == Needs::Hessian;
    if !needs_hessian || course.slice.hessian(&course.starts[0], None).is_some() {
        return Ok(());
    }
    let name = recipe.rule.name();
    match course.slice.cost.scoring() {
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

fn check_work(recipe: &Recipe, course: &Course) -> Result<()> {
    let parameters = course.slice.moving.len();
    let gradients = match recipe.rule.definition().needs {
        Needs::Gradient => 1,
        Needs::Hessian => parameters,
        Needs::Line => GRADIENTS_PER_LINE,
    };
    let rows = recipe.batch.unwrap_or(course.slice.work()).max(parameters);
    let visits = recipe.iterations as f64 * rows as f64 * parameters as f64;
    let most = MOST_VISITS / gradients as f64;
    if visits > most {
        let name = recipe.rule.name();
        let remedy = match recipe.rule.definition().needs {
            Needs::Gradient | Needs::Hessian => "--batch-size",
            Needs::Line => "another --optimizer",
        };
        refuse!(
            Field::Iterations,
            "--iterations × rows × parameters is over {most:.0e}, the limit for {name}: use fewer, or {remedy}"
        );
    }
    Ok(())
}
