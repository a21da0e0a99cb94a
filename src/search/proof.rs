//! Whether the lowest point that was found is the lowest of all.

use super::bounds::Bounds;
use super::branch::{Claim, Outcome, Prover};
use super::dips::{self, Dips};
use super::landscape::Landscape;
use super::polish::{self, Dip};
use super::shape::Landform;
use crate::enclosure::Enclosure;
use crate::objective::{Sample, Scoring, Slice};
use crate::progress::Progress;
use crate::request::Interval;
use crate::sweep::{Grid, Linspace, coincide};

/// A proof covers every parameter up to this size. Its tenth power is still finite.
const REACH: f64 = 1e30;

/// How often the lowest dip may be replaced by a lower one that the grid had missed.
const MOST_DISCOVERIES: usize = 12;

/// The views, so many times wider, in which a lower or an equal dip is sought.
const WIDENINGS: [f64; 2] = [4.0, 40.0];
/// Their grids have this many steps, for a curve and for a map.
const WIDER_STEPS: [usize; 2] = [721, 49];
const WIDER_STARTS: usize = 4;
const MOST_WIDER_WORK: usize = 2_000_000;
const WIDER_SPARE_WORK: usize = 200_000;

/// A solver ends within this share of the least cost. Only what is lower by the second share is
/// another minimum.
pub const SOLVER_ERROR: f64 = 1e-10;
const CLEARLY_LOWER: f64 = 1e-6;
/// What an exact fit leaves of its residuals, as a share of the largest target.
const RESIDUAL_ERROR: f64 = 1e-12;

/// How the lowest point that was found stands among all points.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// Nothing within reach is lower by more than rounding.
    Proved,
    /// Something is certainly lower; here, if its cost is finite.
    Beaten(Option<Sample>),
    /// It is only where the view ends.
    Edge,
    Undecided,
}

/// What lies near the view.
pub enum Surroundings {
    Higher,
    Equal,
    Lower(Vec<f64>),
}

/// The proof about a function, whose parameters are all in view.
pub struct FunctionProof<'a> {
    landscape: &'a Landscape<'a>,
    bounds: &'a Bounds,
    prover: Prover<'a>,
    view: Vec<Enclosure>,
    is_view_cleared: bool,
}

impl<'a> FunctionProof<'a> {
    pub fn new(landscape: &'a Landscape<'a>) -> Option<Self> {
        let bounds = landscape.bounds?;
        let ranges = landscape.view.iter();
        Some(Self {
            landscape,
            bounds,
            prover: Prover::new(bounds, ranges.clone().map(|range| range.span()).collect()),
            view: ranges
                .map(|range| Enclosure::new(range.from(), range.to()))
                .collect(),
            is_view_cleared: false,
        })
    }

    /// Adds whatever lower dips the view holds, however narrow.
    pub fn search_view(&mut self, dips: &mut Dips) {
        for _ in 0..MOST_DISCOVERIES {
            let Some(goal) = dips.lowest().and_then(|lowest| self.goal(lowest)) else {
                return;
            };
            let outcome = self.prover.test(&Claim {
                region: &self.view,
                except: None,
                goal,
            });
            self.is_view_cleared = matches!(outcome, Outcome::Cleared);
            let Outcome::Lower { point, sides } = outcome else {
                return;
            };
            let shares = sides.iter().zip(&self.view);
            let share = shares
                .map(|(side, range)| side.width() / range.width())
                .fold(f64::EPSILON, f64::max);
            let start = self.landscape.spot(point);
            dips.add(polish::by_values(self.landscape, &start, share));
        }
    }

    /// Looks for a dip near the view that is as low as `lowest`, or any point that is lower.
    pub fn surroundings(&self, lowest: &Dip) -> Surroundings {
        let Landscape { slice, view, .. } = self.landscape;
        let mut found = Surroundings::Higher;
        for grid in WIDENINGS.iter().filter_map(|&by| self.wider_grid(by)) {
            let wider = Landscape::new(slice, &grid, Some(self.bounds));
            let mut starts = dips::starts(&wider, &grid);
            starts.retain(|start| !self.landscape.contains(&start.point));
            starts.truncate(WIDER_STARTS);
            let mut dips = Dips::new(&wider);
            dips.explore(&grid, &starts, WIDER_SPARE_WORK);
            for dip in dips.all() {
                let point = &dip.spot.point;
                if self.landscape.contains(point) || coincide(view, point, &lowest.spot.point) {
                    continue;
                }
                if wider.ceiling(point) < lowest.spot.cost - lowest.error {
                    return Surroundings::Lower(point.clone());
                }
                if dip.shape <= Landform::Floor && !lowest.is_below(dip) {
                    found = Surroundings::Equal;
                }
            }
        }
        found
    }

    fn wider_grid(&self, widening: f64) -> Option<Grid> {
        let Landscape { slice, view, .. } = self.landscape;
        let steps = WIDER_STEPS[view.len() - 1];
        if self.landscape.price(steps.pow(view.len() as u32)) > MOST_WIDER_WORK {
            return None;
        }
        let mut axes = Vec::new();
        for range in view {
            let [from, to] = [-0.5, 0.5].map(|side| range.at(0.5 + side * widening));
            let interval = Interval::new(from, to).ok()?;
            axes.push(Linspace { interval, steps });
        }
        Some(Grid::sweep(slice, &axes, &Progress::default()))
    }

    /// Searches all that lies outside the view.
    pub fn standing(&mut self, lowest: &Dip) -> Standing {
        let Some(goal) = self.goal(lowest) else {
            return Standing::Undecided;
        };
        let outcome = self.prover.test(&Claim {
            region: &everywhere(self.view.iter().copied()),
            except: Some(&self.view),
            goal,
        });
        match outcome {
            Outcome::Cleared if self.is_view_cleared => Standing::Proved,
            Outcome::Lower { point, .. } if !self.landscape.contains(&point) => {
                Standing::beaten_at(&point, self.landscape.slice)
            }
            Outcome::Cleared | Outcome::Lower { .. } | Outcome::Undecided => Standing::Undecided,
        }
    }

    /// What is lower than a dip by more than rounding. `None` if rounding is all that it has.
    fn goal(&self, dip: &Dip) -> Option<f64> {
        let cost = dip.spot.cost;
        let enclosure = self.bounds.at(&dip.spot.point).hull(Enclosure::exact(cost));
        let is_sound =
            dip.shape != Landform::Pole && enclosure.width() <= self.landscape.most_rounding(cost);
        is_sound.then(|| enclosure.low() - 3.0 * dip.error - self.landscape.tolerance(cost))
    }
}

impl Standing {
    pub fn beaten_at(point: &[f64], slice: &Slice) -> Self {
        Self::Beaten(Some(slice.sample(point)).filter(|sample| sample.cost.is_finite()))
    }

    /// Of a model's fit, which is the anchor of a slice over all the parameters that are free.
    pub fn of_fit(slice: &Slice) -> Self {
        let Some(bounds) = Bounds::of(slice) else {
            return Self::Undecided;
        };
        let fit = slice.anchor();
        let cost = bounds.at(&fit);
        let scoring = slice.cost.scoring();
        let noise = scoring.map_or(0.0, |scoring| cost_of_residuals(scoring, RESIDUAL_ERROR));
        let clearly = CLEARLY_LOWER * cost.magnitude() + noise;
        if !cost.is_continuous() || cost.width() > clearly {
            return Self::Undecided;
        }
        let scales = fit
            .iter()
            .map(|&value| if value == 0.0 { 1.0 } else { value.abs() });
        let outcome = Prover::new(&bounds, scales.collect()).test(&Claim {
            region: &everywhere(fit.iter().copied().map(Enclosure::exact)),
            except: None,
            goal: cost.low() - cost.width() - SOLVER_ERROR * cost.magnitude() - noise,
        });
        match outcome {
            Outcome::Cleared => Self::Proved,
            Outcome::Lower { point, .. } if bounds.at(&point).high() < cost.low() - clearly => {
                Self::beaten_at(&point, slice)
            }
            Outcome::Lower { .. } | Outcome::Undecided => Self::Undecided,
        }
    }
}

/// All that is within reach, and `sides` if they lie beyond it.
fn everywhere(sides: impl Iterator<Item = Enclosure>) -> Vec<Enclosure> {
    sides
        .map(|side| side.hull(Enclosure::new(-REACH, REACH)))
        .collect()
}

/// The cost of a fit whose residuals are each this `share` of the largest target.
pub fn cost_of_residuals(scoring: &Scoring, share: f64) -> f64 {
    let Scoring { data, loss, .. } = scoring;
    let largest = data.target.iter().fold(0.0, |most, y| y.abs().max(most));
    let per_row = loss.value(share * largest) - loss.value(0.0);
    loss.weight(data.rows()) * data.rows() as f64 * per_row
}
