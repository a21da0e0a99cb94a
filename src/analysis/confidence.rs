//! Confidence intervals and regions, where a profile of the likelihood stays below a threshold.
//!
//! The threshold is Wilks's, from χ², where the scale of the errors is known. Least squares without
//! σ takes that scale from the residuals, and its threshold from Fisher's F.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

use super::solved_cost::SolvedCost;
use super::{Minima, Plan, Study};
use crate::cost::{Sample, Search, Slice};
use crate::math::bisection::bisect;
use crate::math::number::counted;
use crate::math::parallel;
use crate::math::root::root_between;
use crate::math::tolerance::POSITION_ERROR;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// The search for an end starts this share of the way to where a parabola has it, and lengthens by
/// this factor. Longer steps could pass over a ridge.
const FIRST_SHARE: f64 = 0.85;
const GROWTH: f64 = 1.4;
/// An interval is open if it reaches this many times its parameter's size, or the parabola's width.
const OPEN_BEYOND: f64 = 1e5;
/// With no curvature to go by, the search starts at this share of the parameter.
const SHARE_OF_VALUE: f64 = 0.01;
/// Rises are capped at this many thresholds, so that the root finder sees only finite numbers.
const HIGHEST_RISE: f64 = 100.0;
/// A frame needs an end only to this share of its bracket.
const FRAME_PRECISION: f64 = 0.02;
/// A curve's frame reaches this many times as far as its widest interval, and a map's as its region.
const CURVE_REACH: f64 = 1.5;
const MAP_REACH: f64 = 1.25;
/// An open end is shown this many times as far as the other end.
const OPEN_REACH: f64 = 4.0;
/// A curve's J axis reaches this many times as high as its highest threshold, and leaves this share
/// of itself below the minimum for each interval's bar.
const HEADROOM: f64 = 3.5;
const ROOM_FOR_BAR: f64 = 0.02;
/// An interval takes about this many refits, after a factorisation of this much work for each cubed
/// parameter. One core takes about half a minute over the most work.
const REFITS_PER_INTERVAL: f64 = 40.0;
const SVD_WORK: f64 = 10.0;
const MOST_WORK: f64 = 6e10;
/// To search afresh along the profile of each of more parameters than this would take many seconds.
const MOST_SEARCHED: usize = 5;
/// Every quantile lies between these, and this many halvings of its logarithm give all its digits.
const QUANTILE_BRACKET: [f64; 2] = [1e-30, 1e60];
const HALVINGS: usize = 64;

#[derive(Clone, Debug)]
pub struct ConfidenceRegion {
    pub percent: f64,
    /// The cost at its edge.
    pub cost: f64,
    /// That of a curve's parameter; none on a map; and with no figure, one for each that is fitted.
    pub intervals: Vec<ConfidenceInterval>,
}

#[derive(Clone, Copy, Debug)]
pub struct ConfidenceInterval {
    pub parameter: usize,
    pub best: f64,
    /// The lower and the upper. `None` is open.
    pub ends: [Option<f64>; 2],
}

impl Study {
    /// The costs that a J axis must reach, given those in view. A steep side of a curve is clipped,
    /// or it would squeeze the thresholds together.
    pub(super) fn around_thresholds(&self, [low, high]: [f64; 2]) -> Vec<f64> {
        let Some(widest) = self
            .confidence
            .last()
            .filter(|it| !it.intervals.is_empty() && low < it.cost)
        else {
            return vec![low, high];
        };
        let top = high.clamp(widest.cost, low + HEADROOM * (widest.cost - low));
        let bars = if self.heights.is_flipped {
            0
        } else {
            self.confidence.len()
        };
        let marks = self.marks.iter().map(|mark| mark.cost);
        let starts = self.descents.iter().map(|descent| descent.steps[0].cost);
        let mut costs = vec![low - ROOM_FOR_BAR * bars as f64 * (top - low), top];
        costs.extend(marks.chain(starts).filter(|&cost| cost <= high));
        costs
    }

    /// On a map, the heights of the confidence regions, rising.
    pub(super) fn confidence_heights(&self) -> Option<Vec<f64>> {
        let costs = self.confidence.iter().map(|region| region.cost);
        let mut heights: Vec<f64> = costs.map(|cost| self.heights.height(cost)).collect();
        heights.sort_by(f64::total_cmp);
        (self.slice.moving.len() == 2 && !heights.is_empty()).then_some(heights)
    }
}

pub(super) fn regions(
    solved_cost: &SolvedCost,
    minima: &Minima,
    plan: &Plan,
) -> Result<Vec<ConfidenceRegion>> {
    if plan.confidence.is_empty() {
        return Ok(Vec::new());
    }
    let mut best = solved_cost.cost.sample(&solved_cost.anchor.theta);
    // The search of the view may have bettered the solver.
    for found in minima
        .lowest
        .iter()
        .map(|it| it.sample())
        .chain(minima.lower.clone())
    {
        if found.cost < best.cost {
            best = found;
        }
    }
    let slice = &solved_cost.slice;
    let profiles = match plan.swept.len() {
        0 => every_profile(solved_cost, plan)?,
        1 => vec![slice.clone()],
        _ => Vec::new(),
    };
    let mut regions = Vec::new();
    for &percent in &plan.confidence {
        let rise = rise(percent, best.cost, solved_cost, plan)?;
        let interval = |profile| Crossings::new(profile, &best, rise).interval(POSITION_ERROR);
        regions.push(ConfidenceRegion {
            percent,
            cost: best.cost + rise,
            intervals: profiles.iter().map(interval).collect(),
        });
    }
    Ok(regions)
}

/// Two corners of a box around the largest region. Its extent along an axis is where that
/// parameter's own profile crosses the region's threshold.
pub(super) fn frame(solved_cost: &SolvedCost, plan: &Plan) -> Result<Vec<Vec<f64>>> {
    let best = solved_cost.cost.sample(&solved_cost.anchor.theta);
    let largest = plan.confidence.iter().copied().fold(0.0, f64::max);
    let rise = rise(largest, best.cost, solved_cost, plan)?;
    let mut corners = vec![Vec::new(); 2];
    for &index in &plan.moving {
        let (profile, reach) = match plan.moving.len() {
            1 => (solved_cost.slice.clone(), CURVE_REACH),
            _ => (
                profile_of(index, solved_cost, plan, Search::Local),
                MAP_REACH,
            ),
        };
        let crossings = Crossings::new(&profile, &best, rise);
        for (corner, end) in corners.iter_mut().zip(crossings.framed(reach)) {
            corner.push(end);
        }
    }
    Ok(corners)
}

/// One for each parameter that is fitted, unless their intervals would take too long.
fn every_profile(solved_cost: &SolvedCost, plan: &Plan) -> Result<Vec<Slice>> {
    let fitted = &solved_cost.slice.moving;
    let count = fitted.len() as f64;
    let search = if fitted.len() <= MOST_SEARCHED {
        Search::Global
    } else {
        Search::Local
    };
    let mut profiles = Vec::new();
    for &index in fitted {
        let profile = profile_of(index, solved_cost, plan, search);
        let refits = REFITS_PER_INTERVAL * plan.confidence.len() as f64;
        if count * (refits * profile.work() as f64 + SVD_WORK * count.powi(3)) > MOST_WORK {
            refuse!(
                Field::Confidence,
                "--confidence would take minutes for all {count} parameters: draw the interval of one with --sweep NAME"
            );
        }
        profiles.push(profile);
    }
    Ok(profiles)
}

/// J over one parameter, with all the others refitted.
fn profile_of(index: usize, solved_cost: &SolvedCost, plan: &Plan, search: Search) -> Slice {
    let theta = &solved_cost.anchor.theta;
    let mut others = plan.fitted(theta.len());
    others.retain(|&other| other != index);
    solved_cost.cost.profile(theta, &[index], &others, search)
}

/// How far above the `least` cost a region ends.
fn rise(percent: f64, least: f64, solved_cost: &SolvedCost, plan: &Plan) -> Result<f64> {
    if !solved_cost.anchor.attained {
        refuse!(
            Field::Confidence,
            "--confidence is measured from the best fit, and none was found: drop it to see the cost"
        );
    }
    let axes = plan.swept.len().max(1) as f64;
    let wilks = quantile(&ChiSquared::new(axes).expect("there is an axis"), percent);
    let Some(scoring) = solved_cost.cost.scoring() else {
        return Ok(wilks / 2.0);
    };
    let (rows, fitted) = (
        scoring.data.rows(),
        plan.fitted(solved_cost.anchor.theta.len()).len(),
    );
    if rows <= fitted {
        refuse!(
            Field::Confidence,
            "--confidence: {} and {} leave no degrees of freedom: add rows, or --fix a parameter",
            counted(rows, "row"),
            counted(fitted, "fitted parameter")
        );
    } else if scoring.data.sigma.is_some() || scoring.loss.classifies() {
        // The sum of the rows' terms is −ℓ, and J is that times its weight.
        return Ok(scoring.loss.weight(rows) * wilks / 2.0);
    } else if least == 0.0 {
        refuse!(
            Field::Confidence,
            "--confidence takes the size of the errors from the residuals, and this fit is exact: give it with --sigma"
        );
    } else if solved_cost.cost.is_convex() && !solved_cost.anchor.unique {
        refuse!(
            Field::Confidence,
            "--confidence cannot count the degrees of freedom, since some parameters have the same effect: drop a feature, or --fix one"
        );
    }
    let freedom = (rows - fitted) as f64;
    let fisher = FisherSnedecor::new(axes, freedom).expect("both counts are above 0");
    Ok(least * axes * quantile(&fisher, percent) / freedom)
}

fn quantile(distribution: &impl ContinuousCDF<f64, f64>, percent: f64) -> f64 {
    let is_below = |value| distribution.sf(value) > 1.0 - percent / 100.0;
    bisect(QUANTILE_BRACKET, is_below, |a, b| (a * b).sqrt(), HALVINGS)
}

/// Where the profile of one parameter first rises by a given amount, on either side of the best fit.
struct Crossings<'a> {
    profile: &'a Slice,
    centre: f64,
    least: f64,
    rise: f64,
    /// How far away that would be if the profile were a parabola.
    width: f64,
}

impl<'a> Crossings<'a> {
    fn new(profile: &'a Slice, best: &Sample, rise: f64) -> Self {
        let centre = best.theta[profile.moving[0]];
        let curvature = profile.hessian(&[centre], None);
        let parabola = curvature.map(|it| (2.0 * rise / it[0]).sqrt());
        let mut widths = parabola.into_iter().chain([SHARE_OF_VALUE * centre.abs()]);
        let width = widths
            .find(|width| width.is_normal())
            .unwrap_or(SHARE_OF_VALUE);
        Self {
            profile,
            centre,
            least: best.cost,
            rise,
            width,
        }
    }

    fn interval(&self, precision: f64) -> ConfidenceInterval {
        let work = REFITS_PER_INTERVAL as usize * self.profile.work();
        let ends = parallel::map(work, [-1.0, 1.0], |side| self.end(side, precision));
        ConfidenceInterval {
            parameter: self.profile.moving[0],
            best: self.centre,
            ends: [ends[0], ends[1]],
        }
    }

    /// Below 0 within the interval. The square root makes it nearly straight, which suits the root finder.
    fn excess(&self, value: f64) -> f64 {
        let rises = (self.profile.value(&[value]) - self.least) / self.rise;
        rises.clamp(0.0, HIGHEST_RISE).sqrt() - 1.0
    }

    /// A `--bound` ends an interval. A gap in the profile leaves it open, since its end is not known.
    fn end(&self, side: f64, precision: f64) -> Option<f64> {
        let [from, to] = self.profile.domain().ends(0);
        let mut inside = [self.centre, -1.0];
        let mut distance = FIRST_SHARE * self.width;
        while distance < OPEN_BEYOND * self.width.max(self.centre.abs()) {
            let value = (self.centre + side * distance).clamp(from, to);
            let excess = self.excess(value);
            if excess.is_nan() || excess >= 0.0 {
                return self.crossing(inside, [value, excess], precision);
            } else if value == from || value == to {
                return Some(value);
            }
            inside = [value, excess];
            distance *= GROWTH;
        }
        None
    }

    /// A gap counts as above the threshold, which may yet be crossed before it.
    fn crossing(
        &self,
        inside: [f64; 2],
        [outside, excess]: [f64; 2],
        precision: f64,
    ) -> Option<f64> {
        let or_high = |excess: f64| if excess.is_nan() { 1.0 } else { excess };
        let mut is_gap = excess.is_nan();
        let function = |value| {
            let excess = self.excess(value);
            is_gap = excess.is_nan() || is_gap && excess < 0.0;
            or_high(excess)
        };
        let root = root_between(function, inside, [outside, or_high(excess)], precision);
        (!is_gap).then_some(root)
    }

    /// The ends of a range that reaches `reach` times as far as the interval, or less where J soars.
    fn framed(&self, reach: f64) -> [f64; 2] {
        let ends = self.interval(FRAME_PRECISION).ends;
        let closed = ends.iter().flatten().map(|end| (end - self.centre).abs());
        let open = OPEN_REACH
            * closed
                .fold(0.0, f64::max)
                .max(self.width.min(self.centre.abs()));
        let higher = Self {
            rise: self.rise * (reach * CURVE_REACH).powi(2),
            ..*self
        };
        [0, 1].map(|side| {
            let Some(end) = ends[side] else {
                return self.centre + [-open, open][side];
            };
            let far = self.centre + reach * (end - self.centre);
            let excess = higher.excess(far);
            let near = [end, higher.excess(end)];
            if excess <= 0.0 || near[1] >= 0.0 {
                return far;
            }
            higher
                .crossing(near, [far, excess], FRAME_PRECISION)
                .unwrap_or(far)
        })
    }
}
