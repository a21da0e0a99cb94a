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
pub const HAIR: f64 = 1e-7;
/// One search in 10,000 ends by chance right beside the roundest number within this share of the view.
const ROUND_JUMP_WITHIN: f64 = 1e-3;
/// Over a whole step, a continuous J rises a few times as much as over half of it. A jump rises far more.
const JUMP_RATIO: f64 = 1e3;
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
    /// J falls towards a jump, and is higher at the jump itself: an infimum that is not attained.
    Jump,
    /// J falls without limit.
    Pole,
}

impl Landform {
    /// Whether some point has the cost that the search was heading for.
    pub fn is_attained(self) -> bool {
        !matches!(self, Self::Jump | Self::Pole)
    }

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

        // A plateau may end at a jump too, but its value is attained away from the jump.
        let is_limit = |spot: &Spot| is_limit_at_jump(landscape, spot, error);
        let mut as_low = ring.iter().filter(|other| other.cost - spot.cost <= level);
        if is_limit(spot) && as_low.all(is_limit) {
            return Self::Jump;
        }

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

/// Whether a spot lies just short of a jump, where J is higher than at the spot.
pub fn is_limit_at_jump(landscape: &Landscape, spot: &Spot, error: f64) -> bool {
    let tolerance = 2.0 * error + landscape.most_rounding(spot.cost);
    let at_jump = landscape.enclose_at_jump(&spot.point, HAIR);
    match at_jump.map(Enclosure::low).filter(|low| low.is_finite()) {
        Some(least) => least > spot.cost + tolerance,
        None => jumps_up_at_round_point(landscape, spot, tolerance),
    }
}

/// Without bounds, a jump can only be recognised at a round number, such as 1 beside 0.99999999.
/// Where J is undefined at that number, it is taken just beyond it.
fn jumps_up_at_round_point(landscape: &Landscape, spot: &Spot, tolerance: f64) -> bool {
    let round = landscape.snapped(&spot.point, ROUND_JUMP_WITHIN, HAIR);
    if round == spot.point {
        return false;
    }
    let [halfway, at_round, beyond] = [-0.5, 0.0, 1.0].map(|share| {
        let pairs = round.iter().zip(&spot.point);
        let point: Vec<f64> = pairs.map(|(to, from)| to + share * (to - from)).collect();
        landscape.cost(&point) - spot.cost
    });
    let rise = if at_round.is_finite() {
        at_round
    } else {
        beyond
    };
    rise.is_finite() && rise > tolerance + JUMP_RATIO * halfway.abs()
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
