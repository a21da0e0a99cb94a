//! The search for the lowest dip: short descents from many seeded starts.
//!
//! Each start is the best of a handful of random draws. Some draw every nonlinear parameter; others keep
//! most of a good fit and redraw the rest, which places a second peak or wave once the first is found.

use fastrand::Rng;

use super::marquardt::{Patience, Squares};
use super::problem::ModelProblem;
use super::spectra::Spectra;
use super::starts::Starts;
use crate::nelder_mead::Spot;
use crate::parallel;

/// Descents that run side by side, from what the earlier rounds found.
const ROUND: usize = 12;
const DRAWS: usize = 12;
/// Each frequency is a narrow dip of its own, which a draw must all but hit.
const DRAWS_FOR_WAVES: usize = 100;
/// The residuals are scanned for waves again once the cost is below this share of what it was.
const RESCAN_RATIO: f64 = 0.9;
/// A hasty start makes this many times fewer draws.
const HASTE: usize = 6;
/// The parameters of a good fit that one start may replace.
const MOST_REDRAWN: usize = 3;
const SHORT: Patience = Patience {
    steps: 50,
    least_gain: 1e-9,
};
/// The steps that a usual descent takes, and the nanoseconds that a whole search may.
const USUAL_STEPS: usize = 30;
const BUDGET: usize = 4_000_000_000;
/// Costs that differ by less than this share, or by this error in each prediction, are the same dip's.
const SAME_COST: f64 = 1e-7;
const SAME_PREDICTION: f64 = 1e-11;
/// The best dips, which later rounds start from.
const PARENTS: usize = 4;
/// A ridge between two equal fits that is this share above them makes them two minima.
const BARRIER: f64 = 1e-3;

/// One depth that descents reached.
pub struct Depth {
    /// The plainest of the fits at that depth.
    pub fit: Spot,
    /// Whether there is another, some way off.
    pub has_twin: bool,
}

pub struct Search<'a> {
    problem: &'a ModelProblem,
    starts: Starts<'a>,
    spectra: Spectra<'a>,
    squares: Squares,
    /// The end of every descent, lowest first.
    fits: Vec<Spot>,
}

impl<'a> Search<'a> {
    pub fn run(problem: &'a ModelProblem, guess: &'a [Option<f64>], spectra: Spectra<'a>) -> Self {
        let mut search = Self {
            problem,
            starts: Starts::new(problem, guess),
            spectra,
            squares: Squares::plain(problem, guess.len()),
            fits: Vec::new(),
        };
        let likeliest = problem.project(&search.squares, search.starts.likeliest());
        search.record(vec![problem.descend(likeliest, SHORT)]);

        let draws = if problem.hypothesis.angles().is_empty() {
            DRAWS
        } else {
            DRAWS_FOR_WAVES
        };
        let price = ROUND * (draws / 2 + USUAL_STEPS) * problem.step_price();
        let unknowns = problem.nonlinear().len();
        // The search ends once this many rounds in a row have found nothing lower.
        let patience = 1 + unknowns * unknowns;
        let mut idle_rounds = 0;
        let mut scanned_cost = f64::INFINITY;
        for round in 0..(BUDGET / price).max(2) {
            let before = search.fits.first().cloned();
            if let Some(best) = &before
                && best.cost < RESCAN_RATIO * scanned_cost
            {
                search.spectra.scan_residuals(&best.point);
                scanned_cost = best.cost;
            }
            let parents: Vec<&Spot> = search.depths().take(PARENTS).map(|fits| &fits[0]).collect();
            let seeds = round * ROUND..(round + 1) * ROUND;
            let mut found =
                parallel::map(price, seeds, |seed| search.attempt(seed, &parents, draws));
            // Rounded times let an alias fit slightly better than the wave itself.
            found.retain(|fit| !search.spectra.has_unwanted_alias(&fit.point, guess));
            search.record(found);
            idle_rounds = match (before, search.fits.first()) {
                (Some(before), Some(now)) if now.cost < before.cost - search.margin(&before) => 0,
                _ => idle_rounds + 1,
            };
            if idle_rounds >= patience {
                break;
            }
        }
        search
    }

    fn record(&mut self, found: Vec<Spot>) {
        self.fits
            .extend(found.into_iter().filter(|fit| fit.cost.is_finite()));
        self.fits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }

    fn attempt(&self, seed: usize, parents: &[&Spot], draws: usize) -> Spot {
        let mut random = Rng::with_seed(seed as u64);
        let mut redrawn = self.problem.nonlinear().to_vec();
        let mut point = self.starts.likeliest();
        let keeps_guess = seed < ROUND / 2;
        let keeps_parent = seed >= ROUND && seed % 2 == 1 && redrawn.len() > 1;
        // The best of many draws is often in the widest dip, so one start in six is less choosy.
        let is_hasty = seed % 6 == 4;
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
        let mut best = Spot {
            point: point.clone(),
            cost: f64::INFINITY,
        };
        let draws = if is_hasty {
            draws.div_ceil(HASTE)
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
    fn margin(&self, fit: &Spot) -> f64 {
        let predictions = self.problem.predictions(&fit.point);
        SAME_COST * fit.cost + self.problem.uncertainty(&predictions, SAME_PREDICTION)
    }

    /// The fits in runs of equal cost, lowest first.
    fn depths(&self) -> impl Iterator<Item = &[Spot]> {
        let mut rest = self.fits.as_slice();
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let limit = first.cost + self.margin(first);
            let count = rest.partition_point(|fit| fit.cost <= limit).max(1);
            rest.split_off(..count)
        })
    }

    /// The dips found, lowest first.
    pub fn dips(&self) -> impl Iterator<Item = Depth> {
        self.depths().map(|equals| self.dip(equals))
    }

    fn dip(&self, equals: &[Spot]) -> Depth {
        let limit = equals[0].cost + 2.0 * self.margin(&equals[0]);
        let mut equals = equals.to_vec();
        // A width that enters squared is as good negative, and chance should not choose its sign.
        for &parameter in self.problem.nonlinear() {
            let mut point = self.plainest(&equals).point.clone();
            point[parameter] = -point[parameter];
            let mirrored = [
                self.problem.fit_at(point.clone()),
                self.problem.project(&self.squares, point),
            ];
            equals.extend(mirrored.into_iter().filter(|fit| fit.cost <= limit));
        }
        let fit = self.plainest(&equals).clone();
        let barrier = limit + BARRIER * (fit.cost + BARRIER * self.problem.baseline());
        let has_twin = equals.iter().any(|other| {
            let middle = fit
                .point
                .iter()
                .zip(&other.point)
                .map(|(a, b)| (a + b) / 2.0);
            self.problem.fit_at(middle.collect()).cost > barrier
        });
        Depth { fit, has_twin }
    }

    fn plainest<'f>(&self, fits: &'f [Spot]) -> &'f Spot {
        let strangeness = |fit: &Spot| self.starts.strangeness(&fit.point);
        let plainest = fits
            .iter()
            .min_by(|a, b| strangeness(a).total_cmp(&strangeness(b)));
        plainest.unwrap_or(&fits[0])
    }

    /// A point at which to look for what is wrong, when no descent could begin.
    pub fn likeliest(&self) -> Vec<f64> {
        self.starts.likeliest()
    }
}
