//! Classifies the end point of a local search by comparing it with the points on a small circle
//! around it. Unlike the Hessian, that works at kinks and in flat valleys.

use std::f64::consts::TAU;

use super::problem::{Direction, Problem};
use crate::analysis::sweep::RESOLUTION;
use crate::math::enclosure::Enclosure;
use crate::math::golden::golden_section;
use crate::math::nelder_mead::EvaluatedPoint;

/// The circle is sampled every 22.5°, and golden-section search refines each lowest sample.
const CIRCLE_SAMPLES: usize = 16;
/// These narrow the angle to 10⁻¹³, so that even a V-shaped valley's floor is met.
const CIRCLE_REFINEMENTS: usize = 60;
/// J is flat towards a point of the circle if it rises by less than this share of the greatest
/// rise.
const FLAT_RISE: f64 = 1e-7;
/// A share of the view that is above any search's error (√ε at worst), and far below a pixel.
pub const TINY_STEP: f64 = 1e-7;
/// One search in 10,000 ends by chance right beside the roundest number within this share of the view.
const ROUND_JUMP_WITHIN: f64 = 1e-3;
/// Over a whole step, a continuous J rises a few times as much as over half of it. A jump rises far more.
const JUMP_RATIO: f64 = 1e3;
/// Bounds on a slope that are smaller than this come from underflow, as in e⁻¹⁰⁰⁰.
const UNDERFLOW: f64 = 1e-250;
/// The distances from a suspected pole at which J is compared, as shares of the axis's scale.
const POLE_DISTANCES: [f64; 3] = [1e-6, 1e-9, 1e-12];

/// What kind of point a search ended at. Among equal costs, the earlier kind is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PointKind {
    /// A solver's answer, which is not checked here.
    SolverFit,
    /// J rises in every direction.
    StrictMinimum,
    /// J rises in every direction in which it is defined.
    DomainBoundary,
    /// J is constant in some direction, along a valley or across a plateau.
    Flat,
    /// J falls further, as past the edge of the view.
    Descending,
    /// J falls towards a jump, and is higher at the jump itself: an infimum that is not attained.
    Jump,
    /// J falls without limit.
    Pole,
}

impl PointKind {
    /// Whether some point has the cost that the search was heading for.
    pub fn is_attained(self) -> bool {
        !matches!(self, Self::Jump | Self::Pole)
    }

    /// `error` is that of the point's cost. The circle may reach outside the view.
    pub fn classify(problem: &Problem, evaluated: &EvaluatedPoint, error: f64) -> Self {
        let mut directions = problem.directions();
        if directions.any(|direction| goes_on_falling(problem, evaluated, error, direction)) {
            return Self::Descending;
        }
        let circle = circle(problem, &evaluated.point);
        let costs = circle.iter().map(|other| other.cost);
        let highest = costs
            .filter(|cost| cost.is_finite())
            .fold(evaluated.cost, f64::max);
        let level = 2.0 * error + FLAT_RISE * (highest - evaluated.cost);

        // A plateau may end at a jump too, but its value is attained away from the jump.
        let is_limit = |evaluated: &EvaluatedPoint| is_limit_at_jump(problem, evaluated, error);
        let mut as_low = circle
            .iter()
            .filter(|other| other.cost - evaluated.cost <= level);
        if is_limit(evaluated) && as_low.all(is_limit) {
            return Self::Jump;
        }

        let mut kind = Self::StrictMinimum;
        for other in circle {
            let rise = other.cost - evaluated.cost;
            kind = kind.max(if rise == f64::INFINITY {
                Self::DomainBoundary
            } else if rise > level {
                Self::StrictMinimum
            } else if rise < -level {
                Self::Descending
            } else {
                Self::where_flat(problem, &other.point, rise < -2.0 * error)
            });
        }
        kind
    }

    /// Decides by the gradient, at a point of the circle whose cost is almost that of its centre.
    fn where_flat(problem: &Problem, point: &[f64], is_lower: bool) -> Self {
        let Some(slopes) = problem.slopes(point, TINY_STEP) else {
            return Self::Flat;
        };
        let steepest = slopes
            .iter()
            .map(|slope| slope.magnitude())
            .fold(0.0, f64::max);
        if slopes.iter().any(|&slope| has_one_sign(slope)) {
            if is_lower {
                Self::Descending
            } else {
                Self::StrictMinimum
            }
        } else if steepest > 0.0 && steepest < UNDERFLOW {
            Self::Descending
        } else {
            Self::Flat
        }
    }
}

/// Whether J is no higher a little way off, and slopes down there.
fn goes_on_falling(
    problem: &Problem,
    evaluated: &EvaluatedPoint,
    error: f64,
    direction: Direction,
) -> bool {
    // Past the edge, a fall counts however soon it ends.
    let mut point = problem.beside(&evaluated.point, direction, TINY_STEP);
    if problem.contains(&point) {
        point = problem.beside(&evaluated.point, direction, RESOLUTION);
    }
    problem.cost(&point) <= evaluated.cost + 2.0 * error && problem.falls(&point, direction)
}

fn has_one_sign(slope: Enclosure) -> bool {
    (slope.low() >= 0.0 || slope.high() <= 0.0) && slope.magnitude() > 0.0
}

/// Points around `centre` at the view's resolution, including the circle's lowest. On a curve, the
/// two neighbours.
pub fn circle(problem: &Problem, centre: &[f64]) -> Vec<EvaluatedPoint> {
    if centre.len() == 1 {
        let sides = problem.directions();
        return sides
            .map(|side| problem.evaluated(problem.beside(centre, side, RESOLUTION)))
            .collect();
    }
    let evaluated_at = |angle: f64| {
        let shares = [RESOLUTION * libm::cos(angle), RESOLUTION * libm::sin(angle)];
        problem.evaluated(problem.moved(centre, &shares))
    };
    let spacing = TAU / CIRCLE_SAMPLES as f64;
    let mut circle: Vec<EvaluatedPoint> = (0..CIRCLE_SAMPLES)
        .map(|index| evaluated_at(spacing * index as f64))
        .collect();
    for index in 0..CIRCLE_SAMPLES {
        let before = circle[(index + CIRCLE_SAMPLES - 1) % CIRCLE_SAMPLES].cost;
        let after = circle[(index + 1) % CIRCLE_SAMPLES].cost;
        if circle[index].cost < before && circle[index].cost <= after {
            let angle = spacing * index as f64;
            let (first, last) = (angle - spacing, angle + spacing);
            let lowest =
                golden_section(first, last, CIRCLE_REFINEMENTS, |at| evaluated_at(at).cost);
            circle.push(evaluated_at(lowest));
        }
    }
    circle
}

/// Whether J jumps down right beside a point, which its derivatives cannot show.
pub fn is_beside_a_drop(problem: &Problem, evaluated: &EvaluatedPoint, error: f64) -> bool {
    let lowest = evaluated.cost - 2.0 * error - problem.tolerance(evaluated.cost);
    let mut directions = problem.directions();
    directions.any(|way| problem.cost(&problem.beside(&evaluated.point, way, TINY_STEP)) < lowest)
}

/// Whether a point lies just short of a jump, where J is higher than at the point.
pub fn is_limit_at_jump(problem: &Problem, evaluated: &EvaluatedPoint, error: f64) -> bool {
    let tolerance = 2.0 * error + problem.most_rounding(evaluated.cost);
    let at_jump = problem.enclose_at_jump(&evaluated.point, TINY_STEP);
    match at_jump.map(Enclosure::low).filter(|low| low.is_finite()) {
        Some(least) => least > evaluated.cost + tolerance,
        None => jumps_up_at_round_point(problem, evaluated, tolerance),
    }
}

/// Without bounds, a jump can only be recognised at a round number, such as 1 beside 0.99999999.
/// Where J is undefined at that number, it is taken just beyond it.
fn jumps_up_at_round_point(problem: &Problem, evaluated: &EvaluatedPoint, tolerance: f64) -> bool {
    let round = problem.snapped(&evaluated.point, ROUND_JUMP_WITHIN, TINY_STEP);
    if round == evaluated.point {
        return false;
    }
    let [halfway, at_round, beyond] = [-0.5, 0.0, 1.0].map(|share| {
        let pairs = round.iter().zip(&evaluated.point);
        let point: Vec<f64> = pairs.map(|(to, from)| to + share * (to - from)).collect();
        problem.cost(&point) - evaluated.cost
    });
    let rise = if at_round.is_finite() {
        at_round
    } else {
        beyond
    };
    rise.is_finite() && rise > tolerance + JUMP_RATIO * halfway.abs()
}

/// Whether J falls without limit at a point that a search has taken to the last digit.
pub fn is_pole(problem: &Problem, evaluated: &EvaluatedPoint) -> bool {
    if evaluated.cost == f64::NEG_INFINITY {
        return true;
    }
    let mut directions = problem.directions();
    directions.any(|direction| keeps_dropping(problem, evaluated, direction))
        && !is_bounded_around(problem, &evaluated.point)
}

/// Each thousandfold approach lowers J by the same amount at a logarithm's pole, and by more at any
/// other. At a cusp |θ|ᵖ the drops shrink by 1000⁻ᵖ, which is under 0.7 for p above 0.052.
fn keeps_dropping(problem: &Problem, evaluated: &EvaluatedPoint, direction: Direction) -> bool {
    let scale = problem.scale(&evaluated.point, direction.axis);
    let [far, near, nearest] = POLE_DISTANCES
        .map(|share| problem.cost(&direction.taken_from(&evaluated.point, share * scale)));
    let (first_drop, second_drop) = (far - near, near - nearest);
    first_drop > problem.most_rounding(0.0).max(problem.tolerance(near))
        && second_drop > 0.7 * first_drop
}

fn is_bounded_around(problem: &Problem, point: &[f64]) -> bool {
    let enclosed = problem.enclose(point, TINY_STEP);
    enclosed.is_some_and(|enclosed| enclosed.cost.low() > f64::NEG_INFINITY)
}
