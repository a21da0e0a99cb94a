//! Multistart search for the global minimum: short local descents from seeded starts.
//!
//! Each start is the best of a handful of random draws. Some draw every nonlinear parameter; others keep
//! most of a good fit and redraw the rest, which places a second peak or wave once the first is found.

mod starts;

use fastrand::Rng;
pub use starts::{Hint, Starts};

use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::number::round_to_digits;
use crate::math::parallel;

/// Descents that run in parallel. It is fixed, so that results do not depend on the thread count.
const ROUND: usize = 12;
/// Random points tried for one start. A draw is much cheaper than a descent.
pub const DRAWS: usize = 12;
/// Some starts make this many times fewer draws, which keeps the starts varied.
const FEW_DRAWS_DIVISOR: usize = 6;
/// The most parameters of a good fit that one start replaces: as many as a peak or wave has.
const MOST_REDRAWN: usize = 3;
/// The steps of a typical descent, for estimating the work of a round.
const USUAL_STEPS: usize = 30;
/// The work allowed for a search, in estimated nanoseconds. No clock is read.
const BUDGET: usize = 4_000_000_000;
/// How many of the best local minima later rounds start from.
const PARENTS: usize = 4;

/// The local minima that share one cost.
pub struct EqualMinima {
    /// The preferred one of the fits with that cost.
    pub fit: EvaluatedPoint,
    /// Whether another has the same cost, with higher costs between the two.
    pub has_equal_minimum: bool,
}

/// A cost with its method of descent: Levenberg–Marquardt for a model, and Newton's for a function.
pub trait LocalMethod: Sync {
    fn starts(&self) -> &Starts<'_>;

    /// The parameters that a start draws. `projected` finds the others.
    fn drawn(&self) -> &[usize];

    /// The points tried for one start.
    fn draws(&self) -> usize {
        DRAWS
    }

    /// An estimate for one step of a descent.
    fn step_nanoseconds(&self) -> usize;

    /// The cost is infinite where it is undefined.
    fn evaluated(&self, point: Vec<f64>) -> EvaluatedPoint;

    /// With the parameters that can be solved for at their best.
    fn projected(&self, point: Vec<f64>) -> EvaluatedPoint {
        self.evaluated(point)
    }

    /// Goes far enough to rank local minima.
    fn descend(&self, start: EvaluatedPoint) -> EvaluatedPoint;

    /// How much more than `fit` another may cost and still be its equal.
    fn margin(&self, fit: &EvaluatedPoint) -> f64;

    /// Two equal fits are separate minima if their midpoint costs this much more.
    fn barrier(&self, fit: &EvaluatedPoint) -> f64;

    /// Sees the best fit so far, before each round.
    fn learn_from(&mut self, _best: &EvaluatedPoint) {}

    /// Improves on the random values that some `parameters` of `point` were given.
    fn improve_draw(&self, _point: &mut [f64], _parameters: &[usize], _random: &mut Rng) {}

    fn is_unwanted(&self, _point: &[f64]) -> bool {
        false
    }
}

pub struct Search<'a, P> {
    problem: &'a mut P,
    /// The end of every descent, lowest first.
    fits: Vec<EvaluatedPoint>,
}

impl<'a, P: LocalMethod> Search<'a, P> {
    pub fn run(problem: &'a mut P) -> Self {
        let first = problem.descend(problem.projected(problem.starts().default_start()));
        let draws = problem.draws();
        let work = ROUND * (draws / 2 + USUAL_STEPS) * problem.step_nanoseconds();
        let unknowns = problem.drawn().len();
        let mut search = Self {
            problem,
            fits: Vec::new(),
        };
        search.record(vec![first]);
        // The search ends once this many rounds in a row have found nothing lower.
        let most_idle_rounds = 1 + unknowns * unknowns;
        let mut idle_rounds = 0;

        for round in 0..(BUDGET / work).max(2) {
            let before = search.fits.first().cloned();
            if let Some(best) = &before {
                search.problem.learn_from(best);
            }
            let parents: Vec<&EvaluatedPoint> = search
                .groups_by_cost()
                .take(PARENTS)
                .map(|fits| &fits[0])
                .collect();
            let seeds = round * ROUND..(round + 1) * ROUND;
            let mut found =
                parallel::map(work, seeds, |seed| search.attempt(seed, &parents, draws));
            found.retain(|fit| !search.problem.is_unwanted(&fit.point));
            search.record(found);
            idle_rounds = match (before, search.fits.first()) {
                (Some(before), Some(now))
                    if now.cost < before.cost - search.problem.margin(&before) =>
                {
                    0
                }
                _ => idle_rounds + 1,
            };
            if idle_rounds >= most_idle_rounds {
                break;
            }
        }
        search
    }

    fn record(&mut self, found: Vec<EvaluatedPoint>) {
        self.fits
            .extend(found.into_iter().filter(|fit| fit.cost.is_finite()));
        self.fits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }

    fn attempt(&self, seed: usize, parents: &[&EvaluatedPoint], draws: usize) -> EvaluatedPoint {
        let mut random = Rng::with_seed(seed as u64);
        let mut redrawn = self.problem.drawn().to_vec();
        let mut point = self.problem.starts().default_start();
        let keeps_guess = seed < ROUND / 2;
        let keeps_parent = seed >= ROUND && seed % 2 == 1 && redrawn.len() > 1;
        // The best of many draws is often in the widest basin, so one start in six makes fewer.
        let draws_few = seed % 6 == 4;
        if keeps_guess {
            redrawn.retain(|&parameter| self.problem.starts().guess[parameter].is_none());
        } else if keeps_parent && !parents.is_empty() {
            // The lesser of two draws favours the better parents.
            let rank = random
                .usize(..parents.len())
                .min(random.usize(..parents.len()));
            point.clone_from(&parents[rank].point);
            // Parameters that are typed side by side tend to belong together.
            let count = random.usize(1..=MOST_REDRAWN.min(redrawn.len() - 1));
            let first = random.usize(..=redrawn.len() - count);
            redrawn = redrawn[first..first + count].to_vec();
        }
        let mut best = EvaluatedPoint {
            point: point.clone(),
            cost: f64::INFINITY,
        };
        let draws = if draws_few {
            draws.div_ceil(FEW_DRAWS_DIVISOR)
        } else {
            draws
        };
        for _ in 0..draws {
            self.problem
                .starts()
                .redraw(&mut point, &redrawn, &mut random);
            self.problem.improve_draw(&mut point, &redrawn, &mut random);
            self.problem
                .starts()
                .keep_inside(&mut point, &redrawn, &mut random);
            if self.problem.is_unwanted(&point) {
                continue;
            }
            let fit = self.problem.projected(point.clone());
            if fit.cost < best.cost {
                best = fit;
            }
        }
        self.problem.descend(best)
    }

    /// The fits in runs of equal cost, lowest first.
    fn groups_by_cost(&self) -> impl Iterator<Item = &[EvaluatedPoint]> {
        let mut rest = self.fits.as_slice();
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let limit = first.cost + self.problem.margin(first);
            let count = rest.partition_point(|fit| fit.cost <= limit).max(1);
            rest.split_off(..count)
        })
    }

    /// The local minima found, lowest first.
    pub fn minima(&self) -> impl Iterator<Item = EqualMinima> {
        self.groups_by_cost()
            .map(|equals| self.choose_among(equals))
    }

    fn choose_among(&self, equals: &[EvaluatedPoint]) -> EqualMinima {
        let limit = equals[0].cost + 2.0 * self.problem.margin(&equals[0]);
        let mut equals = equals.to_vec();
        // A width that enters squared is as good negative, and chance should not choose its sign.
        for &parameter in self.problem.drawn() {
            let mut point = self.preferred(&equals).point.clone();
            point[parameter] = -point[parameter];
            let mirrored = [
                self.problem.evaluated(point.clone()),
                self.problem.projected(point),
            ];
            equals.extend(mirrored.into_iter().filter(|fit| fit.cost <= limit));
        }
        let fit = self.preferred(&equals).clone();
        let barrier = limit + self.problem.barrier(&fit);
        let has_equal_minimum = equals.iter().any(|other| {
            let middle = fit
                .point
                .iter()
                .zip(&other.point)
                .map(|(a, b)| (a + b) / 2.0);
            self.problem.evaluated(middle.collect()).cost > barrier
        });
        EqualMinima {
            fit,
            has_equal_minimum,
        }
    }

    fn preferred<'f>(&self, fits: &'f [EvaluatedPoint]) -> &'f EvaluatedPoint {
        let tie_rank = |fit: &EvaluatedPoint| self.problem.starts().tie_rank(&fit.point);
        let preferred = fits
            .iter()
            .min_by(|a, b| tie_rank(a).total_cmp(&tie_rank(b)));
        preferred.unwrap_or(&fits[0])
    }
}

/// Turns 1.9999999999999996 into 2, by rounding to `digits`, and then each of the parameters in
/// `zeroed` into 0. A change is kept if the cost stays within `highest`.
pub fn shortened(
    mut fit: EvaluatedPoint,
    digits: usize,
    zeroed: &[usize],
    highest: f64,
    evaluated: impl Fn(Vec<f64>) -> EvaluatedPoint,
) -> EvaluatedPoint {
    let rounded = fit
        .point
        .iter()
        .map(|&value| round_to_digits(value, digits));
    let short = evaluated(rounded.collect());
    if short.cost <= highest {
        fit = short;
    }
    for &parameter in zeroed {
        let mut point = fit.point.clone();
        point[parameter] = 0.0;
        let without = evaluated(point);
        if without.cost <= highest {
            fit = without;
        }
    }
    fit
}
