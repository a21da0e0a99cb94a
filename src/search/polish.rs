//! From a low point to the bottom of its dip.

use super::landscape::{Direction, Landscape};
use super::shape::{self, Landform};
use super::{newton, simplex};
use crate::nelder_mead::Spot;

/// A search by values alone, with the look around that follows it, takes about this many.
pub const VALUES_PER_SEARCH: usize = 400;

/// A minimum with more rounding than this share of what can be trusted may be made of it.
const NOISY: f64 = 1e-3;
/// J is level if its values cannot tell points apart that lie this share of the view apart.
const LEVEL_STEP: f64 = 1e-6;
const BISECTIONS: usize = 50;
/// The shares of the view within which round numbers are tried. On a floor, any point will do.
const ROUND_WITHIN: [f64; 2] = [1e-9, 1e-6];
const ROUND_ON_A_FLOOR: [f64; 3] = [1e-3, 1e-2, 1e-1];

/// Where a search has ended.
#[derive(Clone, Debug)]
pub struct Dip {
    pub spot: Spot,
    pub shape: Landform,
    /// Its true cost is within this of the spot's.
    pub error: f64,
}

impl Dip {
    pub fn is_below(&self, other: &Self) -> bool {
        self.spot.cost + self.error < other.spot.cost - other.error
    }
}

/// The quick way, which serves where the dip is like a parabola.
pub fn by_derivatives(landscape: &Landscape, start: &Spot) -> Option<Dip> {
    let spot = newton::dip(landscape, start)?;
    let error = landscape.error(&spot);
    let is_sound = !is_noisy(landscape, &spot, error)
        && !shape::is_beside_a_drop(landscape, &spot, error)
        && !shape::is_limit_at_jump(landscape, &spot, error);
    is_sound.then_some(Dip {
        spot,
        shape: Landform::Pit,
        error,
    })
}

/// The sure way. `share` is how much of the view the dip is thought to span.
pub fn by_values(landscape: &Landscape, start: &Spot, share: f64) -> Dip {
    let cost = |point: &[f64]| landscape.cost(point);
    let mut spot = landscape.spot(simplex::minimise(
        landscape,
        &cost,
        start.point.clone(),
        share,
    ));
    if let Some(dip) = by_derivatives(landscape, &spot) {
        return dip;
    }
    if is_noisy(landscape, &spot, landscape.rounding(&spot.point)) {
        // Rounding digs holes in the computed J, but only raises its upper bound.
        let ceiling = |point: &[f64]| landscape.ceiling(point);
        let point = simplex::minimise(landscape, &ceiling, start.point.clone(), share);
        spot = landscape.spot(point);
    }
    if shape::is_pole(landscape, &spot) {
        return Dip {
            spot,
            shape: Landform::Pole,
            error: 0.0,
        };
    }
    for direction in landscape.directions() {
        spot = slide(landscape, spot, direction);
    }
    let spot = tidy(landscape, spot, &ROUND_WITHIN);
    let error = landscape.error(&spot);
    let shape = Landform::of(landscape, &spot, error);
    let spot = if shape == Landform::Floor {
        tidy(landscape, spot, &ROUND_ON_A_FLOOR)
    } else {
        spot
    };
    Dip { spot, shape, error }
}

fn is_noisy(landscape: &Landscape, spot: &Spot, rounding: f64) -> bool {
    !spot.cost.is_finite() || rounding >= NOISY * landscape.most_rounding(spot.cost)
}

/// Follows the sign of the slope across a stretch where the values are all alike, as those of
/// 1 + θ⁸ are near 0, to where it changes or the view ends.
fn slide(landscape: &Landscape, spot: Spot, direction: Direction) -> Spot {
    let highest = spot.cost + landscape.tolerance(spot.cost);
    let point_at = |share| landscape.clamped(landscape.beside(&spot.point, direction, share));
    let goes_on = |share| {
        let point = point_at(share);
        landscape.cost(&point) <= highest && landscape.falls(&point, direction)
    };
    if !goes_on(LEVEL_STEP) {
        return spot;
    }
    let mut passed = LEVEL_STEP;
    while goes_on(2.0 * passed) {
        passed *= 2.0;
        if passed > 1.0 {
            return landscape.spot(point_at(passed));
        }
    }
    let mut beyond = 2.0 * passed;
    for _ in 0..BISECTIONS {
        let middle = passed.midpoint(beyond);
        if goes_on(middle) {
            passed = middle;
        } else {
            beyond = middle;
        }
    }
    landscape.spot(point_at(passed))
}

/// Turns 0.99999999 into 1 where that costs no more, looking each of `shares` of the view away.
fn tidy(landscape: &Landscape, mut spot: Spot, shares: &[f64]) -> Spot {
    let axes: Vec<usize> = (0..spot.point.len()).collect();
    for &share in shares {
        let round = landscape.rounded(&spot.point, share);
        // Along a valley the coordinates can only move together, and elsewhere only one may be round.
        for changed in [&axes[..]].into_iter().chain(axes.chunks(1)) {
            let mut point = spot.point.clone();
            for &axis in changed {
                point[axis] = round[axis];
            }
            let trial = landscape.spot(point);
            if trial.point != spot.point && is_as_good(landscape, &trial, &spot) {
                spot = trial;
            }
        }
    }
    spot
}

fn is_as_good(landscape: &Landscape, trial: &Spot, spot: &Spot) -> bool {
    trial.cost <= spot.cost + f64::EPSILON * spot.cost.abs()
        && landscape.ceiling(&trial.point)
            <= landscape.ceiling(&spot.point) + landscape.tolerance(spot.cost)
}
