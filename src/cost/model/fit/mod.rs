//! Fits a typed model with no starting guess: search a sample of the rows, then polish on them all.

mod kinks;
mod marquardt;
mod periodogram;
mod polish;
mod problem;
mod redundancy;
mod runaway;
mod search;
mod spectra;

mod ties;
mod waves;

use marquardt::StoppingRule;
use polish::Polished;
use problem::ModelProblem;
use runaway::Unbounded;
use search::ModelSearch;
use spectra::Spectra;

use ties::Ties;
use waves::Wave;

use super::{Hypothesis, Intercept};
use crate::cost::loss::{Solution, fixed_or_zero, free_parameters};
use crate::cost::multistart::{EqualMinima, Search, shortened};
use crate::cost::{Domain, Hint, Scoring};
use crate::data::dataset::sample_with_extremes;
use crate::math::formula::Input;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::number::{counted, plain, round_to_digits};
use crate::math::tolerance::ARITHMETIC_ERROR;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;

/// The most rows × parameters² that are fitted. One QR factorisation of that size takes about a second.
const LARGEST_FIT: f64 = 1e9;
/// The search uses a sample of this many rows: enough to rank local minima, and quick to evaluate.
const SAMPLE_ROWS: usize = 256;
/// A model with many parameters gets a larger sample, so that it cannot overfit it.
const SAMPLE_ROWS_PER_PARAMETER: usize = 32;
/// The sample may misrank local minima, so the best few are refined on every row.
const FINALISTS: usize = 4;
/// A local minimum that costs more than this times the lowest is beyond sampling error.
const FINALIST_RATIO: f64 = 1.25;
/// For squared error: continue until the gain is near the rounding error.
const THOROUGH: StoppingRule = StoppingRule {
    steps: 500,
    least_gain: 1e-12,
};
/// For other losses: reweighted least squares converges slowly at a kink, so polishing takes over
/// early.
const BRIEF: StoppingRule = StoppingRule {
    steps: 20,
    least_gain: 1e-6,
};
/// Classes count as separated if the cost is below this share of the cost of even odds.
const SEPARATED: f64 = 1e-9;
/// A fit is exact if its cost is within this factor of the estimated rounding error.
const EXACT: f64 = 16.0;
/// An exact fit is rounded to this many digits, half a float's, if that does not raise the cost.
const EXACT_FIT_DIGITS: usize = 8;

/// The best θ within the bounds that keeps the values in `fixed`.
pub fn solve(
    hypothesis: &Hypothesis,
    scoring: &Scoring,
    fixed: &[Option<f64>],
) -> Result<Solution> {
    // The search is surest where it may solve for every linear parameter, and most fits meet no bound.
    let unbounded = solve_within(hypothesis, scoring, fixed, &Domain::default());
    let domain = &hypothesis.domain;
    let is_inside = |fit: &Solution| fit.attained && domain.contains(&fit.theta);
    if domain.is_open() || unbounded.as_ref().is_ok_and(is_inside) {
        unbounded
    } else {
        solve_within(hypothesis, scoring, fixed, domain)
    }
}

fn solve_within(
    hypothesis: &Hypothesis,
    scoring: &Scoring,
    fixed: &[Option<f64>],
    domain: &Domain,
) -> Result<Solution> {
    let mut theta = fixed_or_zero(fixed);
    let free = free_parameters(fixed);
    let intercept = hypothesis.intercept.and_then(|intercept| {
        let parameter = free
            .iter()
            .position(|&index| index == intercept.parameter)?;
        Some(Intercept {
            parameter,
            ..intercept
        })
    });
    let program = hypothesis.program.with_fixed(&theta, &free);
    let problem = ModelProblem::new(
        program,
        scoring,
        free.len(),
        intercept,
        domain.select(&free),
    );
    if problem.rows() as f64 * (free.len() as f64).powi(2) > LARGEST_FIT {
        refuse!(
            Field::Model,
            "--model: rows × parameters² is over {:e}: use fewer rows, or --fix some parameters",
            LARGEST_FIT
        );
    }
    let hints: Vec<Option<Hint>> = free.iter().map(|&index| hypothesis.hints[index]).collect();
    let guess: Vec<Option<f64>> = hints.iter().map(|hint| hint.map(Hint::middle)).collect();
    let is_linear = problem.hypothesis.is_affine_in(&problem.free);
    let found = if is_linear {
        solve_linear(&problem)
    } else {
        solve_nonlinear(&problem, &guess, &hints)
    };
    let solution = found.map_err(|point| undefined(hypothesis, &problem, &point))?;
    if !solution.unique && !is_linear {
        // Fix redundant parameters at their typical sizes, unless that raises the cost.
        let default_start = problem.starts(&guess).default_start();
        let mut pinned = fixed.to_vec();
        for parameter in problem.redundant(&default_start) {
            let [from, to] = problem.domain.ends(parameter);
            pinned[free[parameter]] =
                Some(round_to_digits(default_start[parameter], 1).clamp(from, to));
        }
        if pinned != fixed
            && let Ok(modest) = solve_within(hypothesis, scoring, &pinned, domain)
        {
            let point = free.iter().map(|&index| modest.theta[index]).collect();
            if !problem.is_lower(
                &problem.fit_at(solution.theta.clone()),
                &problem.fit_at(point),
            ) {
                return Ok(Solution {
                    unique: false,
                    ..modest
                });
            }
        }
    }
    for (&index, value) in free.iter().zip(round_exact_fit(&problem, solution.theta)) {
        // Adding zero turns −0 into 0.
        theta[index] = value + 0.0;
    }
    Ok(Solution { theta, ..solution })
}

/// A solution over the free parameters, or else a point at which the cost is not finite.
type Fitted = std::result::Result<Solution, Vec<f64>>;

fn solve_linear(problem: &ModelProblem) -> Fitted {
    let origin = problem.fit_at(problem.domain.clamped(vec![0.0; problem.free.len()]));
    if origin.cost.is_infinite() {
        return Err(origin.point);
    }
    problem.solve_linearised(&origin).ok_or(origin.point)
}

fn solve_nonlinear(
    problem: &ModelProblem,
    guess: &[Option<f64>],
    hints: &[Option<Hint>],
) -> Fitted {
    let waves = find_waves(problem, guess);
    let mut rows = sample_rows(problem, !waves.is_empty());
    let best = match best_on_all_rows(problem, &rows, guess, &waves) {
        Ok(best) => best,
        // The sample's best fit may be undefined on rows outside it. Add those and search again.
        Err(point) if rows.len() < problem.rows() => {
            let missed = undefined_rows(problem, &point);
            rows.extend(
                missed
                    .iter()
                    .step_by(missed.len().div_ceil(SAMPLE_ROWS).max(1)),
            );
            best_on_all_rows(problem, &rows, guess, &waves)?
        }
        Err(point) => return Err(point),
    };
    let Finalist {
        polished,
        has_equal_minimum,
    } = resolve_ties(problem, &waves, hints, best);
    let mut unique = polished.unique && !has_equal_minimum;
    let mut fit = polished.fit;
    let mut attained = true;
    if !polished.is_determined {
        attained =
            !(problem.scoring.loss.classifies() && fit.cost < SEPARATED * problem.baseline());
        match problem.unbounded(&fit) {
            Some(Unbounded::NoMinimum(modest)) => (fit, attained) = (modest, false),
            Some(Unbounded::LevelValley(modest)) => (fit, unique) = (modest, false),
            None => {}
        }
    }
    if attained && !polished.is_stationary {
        fit = problem.refine_by_nelder_mead(fit);
    }
    Ok(Solution {
        theta: fit.point,
        attained,
        unique: attained && unique,
    })
}

fn find_waves(problem: &ModelProblem, guess: &[Option<f64>]) -> Vec<Wave> {
    if problem.hypothesis.angles().is_empty() {
        return Vec::new();
    }
    let typical = problem.starts(&vec![None; guess.len()]).default_start();
    Wave::find_all(&problem.hypothesis, &problem.features, &typical)
}

/// Replaces a fit of waves by the tied fit that should be shown.
fn resolve_ties(
    problem: &ModelProblem,
    waves: &[Wave],
    hints: &[Option<Hint>],
    mut best: Finalist,
) -> Finalist {
    if waves.is_empty() {
        return best;
    }
    let point = &best.polished.fit.point;
    let ties = Ties::new(problem, waves, hints, point);
    best.has_equal_minimum |= ties.has_copy(point);
    let preferred = ties.preferred(point.clone());
    if preferred != *point {
        best.polished = problem.polish(problem.fit_at(preferred));
    }
    best
}

struct Finalist {
    polished: Polished,
    has_equal_minimum: bool,
}

fn best_on_all_rows(
    problem: &ModelProblem,
    rows: &[usize],
    guess: &[Option<f64>],
    waves: &[Wave],
) -> std::result::Result<Finalist, Vec<f64>> {
    let sample = problem.on_rows(rows);
    let mut method = ModelSearch::new(&sample, guess, Spectra::new(problem, waves));
    let search = Search::run(&mut method);
    let stopping = if problem.scoring.loss.is_quadratic() {
        THOROUGH
    } else {
        BRIEF
    };
    let mut best: Option<Finalist> = None;
    let mut failure = None;
    let mut limit = f64::INFINITY;
    for EqualMinima {
        fit,
        has_equal_minimum,
    } in search.minima().take(FINALISTS)
    {
        if fit.cost > limit {
            break;
        }
        let start = problem.fit_at(fit.point);
        if start.cost.is_infinite() {
            failure.get_or_insert(start.point);
            continue;
        }
        limit = limit.min(FINALIST_RATIO * fit.cost);
        let polished = problem.polish(problem.descend(start, stopping));
        if best
            .as_ref()
            .is_none_or(|best| problem.is_lower(&polished.fit, &best.polished.fit))
        {
            best = Some(Finalist {
                polished,
                has_equal_minimum,
            });
        }
    }
    best.ok_or_else(|| failure.unwrap_or_else(|| sample.starts(guess).default_start()))
}

/// Every row of a small table. Of a large one, a seeded sample and the extremes of each column, which
/// is where a model is likeliest to be undefined.
fn sample_rows(problem: &ModelProblem, has_waves: bool) -> Vec<usize> {
    let wanted = SAMPLE_ROWS.max(SAMPLE_ROWS_PER_PARAMETER * problem.free.len());
    if problem.rows() <= 2 * wanted {
        return (0..problem.rows()).collect();
    }
    let used = problem.hypothesis.columns().into_iter();
    let mut rows = sample_with_extremes(
        problem.rows(),
        wanted,
        used.map(|feature| &problem.features[feature]),
    );
    // A damped wave may fill only a small part of the table.
    if has_waves {
        rows.extend(sample_by_variance(&problem.target, wanted / 2));
    }
    rows
}

/// A seeded sample in which a row's chance is its share of the variance of `values`.
fn sample_by_variance(values: &[f64], count: usize) -> Vec<usize> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let mut total = 0.0;
    let mut cumulative = Vec::with_capacity(values.len());
    for value in values {
        total += (value - mean).powi(2);
        cumulative.push(total);
    }
    let mut random = fastrand::Rng::with_seed(0);
    let draw = |_| {
        let level = total * random.f64();
        cumulative.partition_point(|&sum| sum < level)
    };
    (0..count).map(draw).collect()
}

/// Turns 1.9999999999999996 into 2, and 10⁻¹⁷ into 0, where the rows show that to be as good.
fn round_exact_fit(problem: &ModelProblem, point: Vec<f64>) -> Vec<f64> {
    let predictions = problem.predictions(&point);
    let cost = problem.cost_of(&predictions, &point);
    let rounding = problem.uncertainty(&predictions, ARITHMETIC_ERROR);
    if cost > EXACT * rounding {
        return point;
    }
    let fit = EvaluatedPoint { point, cost };
    let evaluated = |point| problem.fit_at(point);
    shortened(
        fit,
        EXACT_FIT_DIGITS,
        problem.linear(),
        cost + rounding,
        evaluated,
    )
    .point
}

fn undefined_rows(problem: &ModelProblem, point: &[f64]) -> Vec<usize> {
    let predictions = problem.predictions(point);
    (0..problem.rows())
        .filter(|&row| !predictions[row].is_finite())
        .collect()
}

/// Says why no θ that was tried has a finite cost, from what happens at one `point`.
fn undefined(hypothesis: &Hypothesis, problem: &ModelProblem, point: &[f64]) -> Error {
    let rows = undefined_rows(problem, point);
    let message = match rows.first() {
        None => {
            "--model overflows for every θ tried: rescale the data, or give a --guess".to_owned()
        }
        Some(&row) => {
            let mut values = Vec::new();
            for (name, input) in &hypothesis.names {
                if let Input::Column(column) = *input {
                    values.push(format!(
                        "{name} = {}",
                        plain(problem.features[column][row], 6)
                    ));
                }
            }
            format!(
                "--model is undefined or overflows on {} of {}, such as where {}: leave out those rows or change the model{}",
                rows.len(),
                counted(problem.rows(), "row"),
                values.join(" and "),
                if problem.nonlinear().is_empty() {
                    ""
                } else {
                    ", or give a --guess at which it is defined"
                }
            )
        }
    };
    Error::data(message).about(Field::Model)
}
