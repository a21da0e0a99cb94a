//! Proves or refutes that the lowest point found is the global minimum.

use super::bounds::Bounds;
use super::branch::{Claim, Outcome, Prover};
use super::candidates::{self, Candidates};
use super::classify::PointKind;
use super::problem::Problem;
use super::refine::{self, Candidate};
use crate::analysis::sweep::coincide;
use crate::cost::{Domain, Sample, Scoring, Slice};
use crate::math::enclosure::Enclosure;
use crate::math::grid::{Grid, Linspace};
use crate::math::progress::Progress;
use crate::request::Interval;

/// A proof covers every parameter up to this size. Its tenth power is still finite.
const REACH: f64 = 1e30;

/// And down to this distance from a bound at 0 where J is undefined. Its cube is still a float.
const NEAREST: f64 = 1e-100;

/// How often the lowest candidate may be replaced by a lower one that the grid had missed. Each
/// restarts the proof, so this bounds the work.
const MOST_DISCOVERIES: usize = 12;

/// Before the proof, a lower or equal minimum is sought in views this many times wider. Sampling
/// finds one far sooner than branch and bound.
const WIDENINGS: [f64; 2] = [4.0, 40.0];
/// Their grids have this many steps, for a curve and for a map.
const WIDER_STEPS: [usize; 2] = [721, 49];
/// Only the lowest few starts matter there, and the work is kept to about 2 ms.
const WIDER_STARTS: usize = 4;
const MOST_WIDER_WORK: usize = 2_000_000;
const WIDER_SPARE_WORK: usize = 200_000;

/// A solver ends within this share of the least cost.
pub const SOLVER_ERROR: f64 = 1e-10;
/// A point refutes a fit only if it is lower by this share, which shows in six printed digits.
const CLEARLY_LOWER: f64 = 1e-6;
/// What an exact fit leaves of its residuals, as a share of the largest target.
const RESIDUAL_ERROR: f64 = 1e-12;

/// What is known about whether the lowest point found is the global minimum.
#[derive(Clone, Debug, PartialEq)]
pub enum Optimality {
    /// Nothing within `REACH` is lower by more than rounding.
    Proved,
    /// Something is certainly lower; here, if its cost is finite.
    LowerExists(Option<Sample>),
    /// It is on the edge of the view, with J still falling.
    Edge,
    Undecided,
}

/// How the best point near the view compares with the lowest in it.
pub enum Surroundings {
    Higher,
    Equal,
    Lower(Vec<f64>),
}

/// The proof about a function, whose parameters are all in view.
pub struct FunctionProof<'a> {
    problem: &'a Problem<'a>,
    bounds: &'a Bounds,
    prover: Prover<'a>,
    domain: Domain,
    view: Vec<Enclosure>,
    is_view_proved: bool,
}

impl<'a> FunctionProof<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Option<Self> {
        let bounds = problem.bounds?;
        let ranges = problem.view.iter();
        let middle: Vec<f64> = ranges.clone().map(|range| range.at(0.5)).collect();
        let domain = proved_domain(problem.slice, &middle);
        let side = |(axis, range): (usize, &Interval)| {
            let [from, to] = domain.ends(axis);
            Enclosure::new(range.from(), range.to()).within(from, to)
        };
        Some(Self {
            problem,
            bounds,
            prover: Prover::new(bounds, ranges.clone().map(|range| range.span()).collect()),
            view: ranges.enumerate().map(side).collect(),
            domain,
            is_view_proved: false,
        })
    }

    /// Adds whatever lower minima the view holds, however narrow.
    pub fn search_view(&mut self, candidates: &mut Candidates) {
        for _ in 0..MOST_DISCOVERIES {
            let Some(goal) = candidates.lowest().and_then(|lowest| self.goal(lowest)) else {
                return;
            };
            let outcome = self.prover.test(&Claim {
                region: &self.view,
                except: None,
                goal,
            });
            self.is_view_proved = matches!(outcome, Outcome::NothingLower);
            let Outcome::Lower { point, sides } = outcome else {
                return;
            };
            let shares = sides.iter().zip(&self.view);
            let share = shares
                .map(|(side, range)| side.width() / range.width())
                .fold(f64::EPSILON, f64::max);
            let start = self.problem.evaluated(point);
            candidates.add(refine::by_nelder_mead(self.problem, &start, share));
        }
    }

    /// Looks near the view for a minimum as low as `lowest`, or any point that is lower.
    pub fn surroundings(&self, lowest: &Candidate) -> Surroundings {
        let Problem { slice, view, .. } = self.problem;
        let mut found = Surroundings::Higher;
        for grid in WIDENINGS.iter().filter_map(|&by| self.wider_grid(by)) {
            let wider = Problem::new(slice, &grid, Some(self.bounds));
            let mut starts = candidates::starts(&wider, &grid);
            starts.retain(|start| !self.problem.contains(&start.point));
            starts.truncate(WIDER_STARTS);
            let mut candidates = Candidates::new(&wider);
            candidates.explore(&grid, &starts, WIDER_SPARE_WORK);
            for candidate in candidates.all() {
                let point = &candidate.evaluated.point;
                if self.problem.contains(point) || coincide(view, point, &lowest.evaluated.point) {
                    continue;
                }
                if wider.upper_bound(point) < lowest.evaluated.cost - lowest.error {
                    return Surroundings::Lower(point.clone());
                }
                if candidate.kind <= PointKind::Flat && !lowest.is_below(candidate) {
                    found = Surroundings::Equal;
                }
            }
        }
        found
    }

    fn wider_grid(&self, widening: f64) -> Option<Grid> {
        let Problem { slice, view, .. } = self.problem;
        let steps = WIDER_STEPS[view.len() - 1];
        if self.problem.work_of(steps.pow(view.len() as u32)) > MOST_WIDER_WORK {
            return None;
        }
        let mut axes = Vec::new();
        for (axis, range) in view.iter().enumerate() {
            let [from, to] = [-0.5, 0.5].map(|side| range.at(0.5 + side * widening));
            let [least, most] = self.problem.domain.ends(axis);
            let interval = Interval::new(from.max(least), to.min(most))
                .ok()?
                .spaced_like(*range);
            axes.push(Linspace { interval, steps });
        }
        Some(Grid::sweep(slice, &axes, &Progress::default()))
    }

    /// Searches all that lies outside the view.
    pub fn optimality(&mut self, lowest: &Candidate) -> Optimality {
        let Some(goal) = self.goal(lowest) else {
            return Optimality::Undecided;
        };
        let outcome = self.prover.test(&Claim {
            region: &everywhere(self.view.iter().copied(), &self.domain),
            except: Some(&self.view),
            goal,
        });
        match outcome {
            Outcome::NothingLower if self.is_view_proved => Optimality::Proved,
            Outcome::Lower { point, .. } if !self.problem.contains(&point) => {
                Optimality::lower_at(&point, self.problem.slice)
            }
            Outcome::NothingLower | Outcome::Lower { .. } | Outcome::Undecided => {
                Optimality::Undecided
            }
        }
    }

    /// The cost below which a point is lower than a candidate by more than rounding. `None` if the
    /// candidate's cost is too inexact to compare.
    fn goal(&self, candidate: &Candidate) -> Option<f64> {
        let cost = candidate.evaluated.cost;
        let enclosure = self
            .bounds
            .at(&candidate.evaluated.point)
            .hull(Enclosure::exact(cost));
        let is_reliable = candidate.kind != PointKind::Pole
            && enclosure.width() <= self.problem.most_rounding(cost);
        is_reliable.then(|| enclosure.low() - 3.0 * candidate.error - self.problem.tolerance(cost))
    }
}

impl Optimality {
    pub fn lower_at(point: &[f64], slice: &Slice) -> Self {
        Self::LowerExists(Some(slice.sample(point)).filter(|sample| sample.cost.is_finite()))
    }

    /// For a solver's fit, which is the anchor of a slice over all the parameters that are free.
    pub fn prove_fit(slice: &Slice) -> Self {
        let Some(bounds) = Bounds::new(slice) else {
            return Self::Undecided;
        };
        let fit = slice.anchor();
        let cost = bounds.at(&fit);
        let noise = match slice.cost.scoring() {
            Some(scoring) => cost_of_residuals(scoring, RESIDUAL_ERROR),
            // A function has no residuals, so the last digits of θ are varied.
            None => {
                let nearby = fit.iter().map(|value| value * (1.0 + RESIDUAL_ERROR));
                let rise = bounds.at(&Vec::from_iter(nearby)).high() - cost.low();
                if rise.is_finite() {
                    rise.max(cost.width())
                } else {
                    0.0
                }
            }
        };
        let clearly = CLEARLY_LOWER * cost.magnitude() + noise;
        if !cost.is_continuous() || cost.width() > clearly {
            return Self::Undecided;
        }
        let scales = fit
            .iter()
            .map(|&value| if value == 0.0 { 1.0 } else { value.abs() });
        let outcome = Prover::new(&bounds, scales.collect()).test(&Claim {
            region: &everywhere(
                fit.iter().copied().map(Enclosure::exact),
                &proved_domain(slice, &fit),
            ),
            except: None,
            goal: cost.low() - cost.width() - SOLVER_ERROR * cost.magnitude() - noise,
        });
        match outcome {
            Outcome::NothingLower => Self::Proved,
            Outcome::Lower { point, .. } if bounds.at(&point).high() < cost.low() - clearly => {
                Self::lower_at(&point, slice)
            }
            Outcome::Lower { .. } | Outcome::Undecided => Self::Undecided,
        }
    }
}

/// The slice's domain, which stops `NEAREST` short of a bound at 0 where J is undefined. Intervals
/// cannot weigh ln σ against 1/σ² on a box that touches σ = 0, but can on any other.
fn proved_domain(slice: &Slice, point: &[f64]) -> Domain {
    let mut domain = slice.domain();
    for axis in 0..point.len() {
        let mut on_bound = point.to_vec();
        on_bound[axis] = 0.0;
        if domain.is_on_bound(axis, 0.0) && slice.value(&on_bound).is_nan() {
            let [from, to] = domain.ends(axis);
            domain.set(
                axis,
                if from == 0.0 {
                    [NEAREST, to]
                } else {
                    [from, -NEAREST]
                },
            );
        }
    }
    domain
}

/// The box of all θ that are in the domain and within `REACH`, widened to hold `sides`.
fn everywhere(sides: impl Iterator<Item = Enclosure>, domain: &Domain) -> Vec<Enclosure> {
    let widened = |(axis, side): (usize, Enclosure)| {
        let [from, to] = domain.ends(axis);
        side.hull(Enclosure::new(-REACH, REACH)).within(from, to)
    };
    sides.enumerate().map(widened).collect()
}

/// The cost of a fit whose residuals are each this `share` of the largest target.
pub fn cost_of_residuals(scoring: &Scoring, share: f64) -> f64 {
    let Scoring { data, loss, .. } = scoring;
    let largest = data
        .divided_target()
        .iter()
        .fold(0.0, |most, y| y.abs().max(most));
    let per_row = loss.value(share * largest) - loss.value(0.0);
    loss.weight(data.rows()) * data.rows() as f64 * per_row
}
