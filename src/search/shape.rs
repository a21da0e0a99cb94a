//! What J looks like around the point where a search has ended.

use std::f64::consts::TAU;

use super::landscape::{Direction, Landscape};
use crate::enclosure::Enclosure;
use crate::golden::golden_section;
use crate::nelder_mead::Spot;
use crate::sweep::RESOLUTION;

/// The ring around a point is sampled in this many places, and its lowest are then refined.
const RING_SAMPLES: usize = 16;
const RING_REFINEMENTS: usize = 60;
/// The lowest point of a ring is level with its centre if it rises by this share of the highest.
const LEVEL: f64 = 1e-7;
/// A share of the view that is wider than any search's error, and narrower than any feature.
const HAIR: f64 = 1e-7;
/// Bounds on a slope that are smaller than this come from underflow.
const UNDERFLOW: f64 = 1e-250;
/// The distances at which a pole is looked at, as shares of the axis's scale.
const POLE_DISTANCES: [f64; 3] = [1e-6, 1e-9, 1e-12];

/// In the order in which one is preferred to another that is as low.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Landform {
    /// A solver's answer, which is taken on trust.
    Fit,
    /// J rises every way.
    Pit,
    /// J rises every way in which it is defined.
    Wall,
    /// J stays level some way, along a valley or across a plateau.
    Floor,
    /// J falls further, as past the edge of the view.
    Slope,
    /// J falls without limit.
    Pole,
}

impl Landform {
    /// `error` is that of the spot's cost. The view's edge is no obstacle here.
    pub fn of(landscape: &Landscape, spot: &Spot, error: f64) -> Self {
        let mut directions = landscape.directions();
        if directions.any(|direction| goes_on_falling(landscape, spot, error, direction)) {
            return Self::Slope;
        }
        let ring = ring(landscape, &spot.point);
        let costs = ring.iter().map(|other| other.cost);
        let highest = costs
            .filter(|cost| cost.is_finite())
            .fold(spot.cost, f64::max);
        let level = 2.0 * error + LEVEL * (highest - spot.cost);

        let mut shape = Self::Pit;
        for other in ring {
            let rise = other.cost - spot.cost;
            shape = shape.max(if rise == f64::INFINITY {
                Self::Wall
            } else if rise > level {
                Self::Pit
            } else if rise < -level {
                Self::Slope
            } else {
                Self::where_level(landscape, &other.point, rise < -2.0 * error)
            });
        }
        shape
    }

    /// What the slope shows at a point of the ring that is all but as low as its centre.
    fn where_level(landscape: &Landscape, point: &[f64], is_lower: bool) -> Self {
        let Some(slopes) = landscape.slopes(point, HAIR) else {
            return Self::Floor;
        };
        let steepest = slopes
            .iter()
            .map(|slope| slope.magnitude())
            .fold(0.0, f64::max);
        if slopes.iter().any(|&slope| has_one_sign(slope)) {
            if is_lower { Self::Slope } else { Self::Pit }
        } else if steepest > 0.0 && steepest < UNDERFLOW {
            Self::Slope
        } else {
            Self::Floor
        }
    }
}

/// Whether J is no higher a little way off, and slopes down there.
fn goes_on_falling(landscape: &Landscape, spot: &Spot, error: f64, direction: Direction) -> bool {
    // Past the edge, a fall counts however soon it ends.
    let mut point = landscape.beside(&spot.point, direction, HAIR);
    if landscape.contains(&point) {
        point = landscape.beside(&spot.point, direction, RESOLUTION);
    }
    landscape.cost(&point) <= spot.cost + 2.0 * error && landscape.falls(&point, direction)
}

fn has_one_sign(slope: Enclosure) -> bool {
    (slope.low() >= 0.0 || slope.high() <= 0.0) && slope.magnitude() > 0.0
}

/// Points all round `centre`, as near as the view can tell apart. The lowest are among them.
pub fn ring(landscape: &Landscape, centre: &[f64]) -> Vec<Spot> {
    if centre.len() == 1 {
        let sides = landscape.directions();
        return sides
            .map(|side| landscape.spot(landscape.beside(centre, side, RESOLUTION)))
            .collect();
    }
    let spot_at = |angle: f64| {
        let shares = [RESOLUTION * angle.cos(), RESOLUTION * angle.sin()];
        landscape.spot(landscape.moved(centre, &shares))
    };
    let spacing = TAU / RING_SAMPLES as f64;
    let mut ring: Vec<Spot> = (0..RING_SAMPLES)
        .map(|index| spot_at(spacing * index as f64))
        .collect();
    for index in 0..RING_SAMPLES {
        let before = ring[(index + RING_SAMPLES - 1) % RING_SAMPLES].cost;
        let after = ring[(index + 1) % RING_SAMPLES].cost;
        if ring[index].cost < before && ring[index].cost <= after {
            let angle = spacing * index as f64;
            let (first, last) = (angle - spacing, angle + spacing);
            let lowest = golden_section(first, last, RING_REFINEMENTS, |at| spot_at(at).cost);
            ring.push(spot_at(lowest));
        }
    }
    ring
}

/// Whether J jumps down right beside a spot, which its derivatives cannot show.
pub fn is_beside_a_drop(landscape: &Landscape, spot: &Spot, error: f64) -> bool {
    let lowest = spot.cost - 2.0 * error - landscape.tolerance(spot.cost);
    let mut directions = landscape.directions();
    directions.any(|way| landscape.cost(&landscape.beside(&spot.point, way, HAIR)) < lowest)
}

/// Whether J falls without limit at a spot that a search has taken to the last digit.
pub fn is_pole(landscape: &Landscape, spot: &Spot) -> bool {
    if spot.cost == f64::NEG_INFINITY {
        return true;
    }
    let mut directions = landscape.directions();
    directions.any(|direction| keeps_dropping(landscape, spot, direction))
        && !is_bounded_around(landscape, &spot.point)
}

/// Each thousandfold approach gains the same at a logarithm's pole, and more at any other. At the
/// sharpest cusp it gains less and less.
fn keeps_dropping(landscape: &Landscape, spot: &Spot, direction: Direction) -> bool {
    let scale = landscape.scale(&spot.point, direction.axis);
    let [far, near, nearest] = POLE_DISTANCES
        .map(|share| landscape.cost(&direction.taken_from(&spot.point, share * scale)));
    let (first_drop, second_drop) = (far - near, near - nearest);
    first_drop > landscape.most_rounding(0.0).max(landscape.tolerance(near))
        && second_drop > 0.7 * first_drop
}

fn is_bounded_around(landscape: &Landscape, point: &[f64]) -> bool {
    let enclosed = landscape.enclose(point, HAIR);
    enclosed.is_some_and(|enclosed| enclosed.cost.low() > f64::NEG_INFINITY)
}
