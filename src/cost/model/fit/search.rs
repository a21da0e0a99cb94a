//! Multistart search for the global minimum: short Levenberg–Marquardt runs from seeded starts.
//!
//! Each start is the best of a handful of random draws. Some draw every nonlinear parameter; others keep
//! most of a good fit and redraw the rest, which places a second peak or wave once the first is found.

use fastrand::Rng;

use super::marquardt::{StoppingRule, WeightedSquares};
use super::problem::ModelProblem;
use super::spectra::Spectra;
use super::starts::Starts;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::parallel;

/// Descents that run in parallel. It is fixed, so that results do not depend on the thread count.
const ROUND: usize = 12;
/// Random points tried for one start. A draw is much cheaper than a descent.
const DRAWS: usize = 12;
/// A wave needs its frequency, phase and damping all near their best, which takes more draws.
const DRAWS_FOR_WAVES: usize = 100;
/// The residuals are scanned for waves again once the cost is below this share of what it was.
const RESCAN_RATIO: f64 = 0.9;
/// Some starts make this many times fewer draws, which keeps the starts varied.
const FEW_DRAWS_DIVISOR: usize = 6;
/// The most parameters of a good fit that one start replaces: as many as a peak or wave has.
const MOST_REDRAWN: usize = 3;
/// Enough to rank local minima. The best are refined later.
const SHORT: StoppingRule = StoppingRule {
    steps: 50,
    least_gain: 1e-9,
};
/// The steps of a typical descent, for estimating the work of a round.
const USUAL_STEPS: usize = 30;
/// The work allowed for a search, in estimated nanoseconds. No clock is read.
const BUDGET: usize = 4_000_000_000;
/// Costs are equal within this relative difference, a hundred times the tolerance of a descent.
const SAME_COST: f64 = 1e-7;
/// For nearly exact fits: costs are equal within the effect of this relative error in each prediction.
const SAME_PREDICTION: f64 = 1e-11;
/// How many of the best local minima later rounds start from.
const PARENTS: usize = 4;
/// Two equal fits are separate minima if their midpoint costs this share more, well above `SAME_COST`.
const BARRIER: f64 = 1e-3;

/// The local minima that share one cost.
pub struct EqualMinima {
    /// The preferred one of the fits with that cost.
    pub fit: EvaluatedPoint,
    /// Whether another has the same cost, with higher costs between the two.
    pub has_equal_minimum: bool,
}

pub struct Search<'a> {
    problem: &'a ModelProblem,
    starts: Starts<'a>,
    spectra: Spectra<'a>,
    squares: WeightedSquares,
    /// The end of every descent, lowest first.
    fits: Vec<EvaluatedPoint>,
}

impl<'a> Search<'a> {
    pub fn run(problem: &'a ModelProblem, guess: &'a [Option<f64>], spectra: Spectra<'a>) -> Self {
        let mut search = Self {
            problem,
            starts: Starts::new(problem, guess),
            spectra,
            squares: WeightedSquares::plain(problem, guess.len()),
            fits: Vec::new(),
        };
        let default_start = problem.project(&search.squares, search.starts.default_start());
        search.record(vec![problem.descend(default_start, SHORT)]);

        let draws = if problem.hypothesis.angles().is_empty() {
            DRAWS
        } else {
            DRAWS_FOR_WAVES
        };
        let work = ROUND * (draws / 2 + USUAL_STEPS) * problem.step_nanoseconds();
        let unknowns = problem.nonlinear().len();
        // The search ends once this many rounds in a row have found nothing lower.
        let most_idle_rounds = 1 + unknowns * unknowns;
        let mut idle_rounds = 0;
        let mut scanned_cost = f64::INFINITY;
        for round in 0..(BUDGET / work).max(2) {
            let before = search.fits.first().cloned();
            if let Some(best) = &before
                && best.cost < RESCAN_RATIO * scanned_cost
            {
                search.spectra.scan_residuals(&best.point);
                scanned_cost = best.cost;
            }
            let parents: Vec<&EvaluatedPoint> = search
                .groups_by_cost()
                .take(PARENTS)
                .map(|fits| &fits[0])
                .collect();
            let seeds = round * ROUND..(round + 1) * ROUND;
            let mut found =
                parallel::map(work, seeds, |seed| search.attempt(seed, &parents, draws));
            // Rounded times let an alias fit slightly better than the wave itself.
            found.retain(|fit| !search.spectra.has_unwanted_alias(&fit.point, guess));
            search.record(found);
            idle_rounds = match (before, search.fits.first()) {
                (Some(before), Some(now)) if now.cost < before.cost - search.margin(&before) => 0,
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
        let mut redrawn = self.problem.nonlinear().to_vec();
        let mut point = self.starts.default_start();
        let keeps_guess = seed < ROUND / 2;
        let keeps_parent = seed >= ROUND && seed % 2 == 1 && redrawn.len() > 1;
        // The best of many draws is often in the widest basin, so one start in six makes fewer.
        let draws_few = seed % 6 == 4;
        if keeps_guess {
            redrawn.retain(|&parameter| self.starts.guess[parameter].is_none());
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
            self.starts.redraw(&mut point, &redrawn, &mut random);
            self.spectra.redraw(&mut point, &redrawn, &mut random);
            if self.spectra.has_unwanted_alias(&point, self.starts.guess) {
                continue;
            }
            let fit = self.problem.project(&self.squares, point.clone());
            if fit.cost < best.cost {
                best = fit;
            }
        }
        self.problem.descend(best, SHORT)
    }

    /// How much more than `fit` another may cost and still be its equal.
    fn margin(&self, fit: &EvaluatedPoint) -> f64 {
        let predictions = self.problem.predictions(&fit.point);
        SAME_COST * fit.cost + self.problem.uncertainty(&predictions, SAME_PREDICTION)
    }

    /// The fits in runs of equal cost, lowest first.
    fn groups_by_cost(&self) -> impl Iterator<Item = &[EvaluatedPoint]> {
        let mut rest = self.fits.as_slice();
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let limit = first.cost + self.margin(first);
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
        let limit = equals[0].cost + 2.0 * self.margin(&equals[0]);
        let mut equals = equals.to_vec();
        // A width that enters squared is as good negative, and chance should not choose its sign.
        for &parameter in self.problem.nonlinear() {
            let mut point = self.preferred(&equals).point.clone();
            point[parameter] = -point[parameter];
            let mirrored = [
                self.problem.fit_at(point.clone()),
                self.problem.project(&self.squares, point),
            ];
            equals.extend(mirrored.into_iter().filter(|fit| fit.cost <= limit));
        }
        let fit = self.preferred(&equals).clone();
        let barrier = limit + BARRIER * (fit.cost + BARRIER * self.problem.baseline());
        let has_equal_minimum = equals.iter().any(|other| {
            let middle = fit
                .point
                .iter()
                .zip(&other.point)
                .map(|(a, b)| (a + b) / 2.0);
            self.problem.fit_at(middle.collect()).cost > barrier
        });
        EqualMinima {
            fit,
            has_equal_minimum,
        }
    }

    fn preferred<'f>(&self, fits: &'f [EvaluatedPoint]) -> &'f EvaluatedPoint {
        let tie_rank = |fit: &EvaluatedPoint| self.starts.tie_rank(&fit.point);
        let preferred = fits
            .iter()
            .min_by(|a, b| tie_rank(a).total_cmp(&tie_rank(b)));
        preferred.unwrap_or(&fits[0])
    }

    /// A point at which to look for what is wrong, when no descent could begin.
    pub fn default_start(&self) -> Vec<f64> {
        self.starts.default_start()
    }
}
