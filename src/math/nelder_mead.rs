//! Nelder and Mead's simplex method, which needs only values and so copes with kinks.

use super::tolerance::ARITHMETIC_ERROR;

/// Where a trial lies beyond the other corners, in units of the worst corner's distance from them.
const REFLECTION: f64 = 1.0;
const EXPANSION: f64 = 2.0;
const CONTRACTION: f64 = 0.5;

/// A point with its cost, which is infinite where that is undefined.
#[derive(Clone, Debug)]
pub struct EvaluatedPoint {
    pub point: Vec<f64>,
    pub cost: f64,
}

/// The lowest corner once the simplex `has_converged`, or after `most_steps`. `corner` evaluates a point.
pub fn minimise(
    mut corners: Vec<EvaluatedPoint>,
    corner: &dyn Fn(Vec<f64>) -> EvaluatedPoint,
    most_steps: usize,
    has_converged: impl Fn(&[EvaluatedPoint]) -> bool,
) -> EvaluatedPoint {
    corners.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    for _ in 0..most_steps {
        if has_converged(&corners) {
            break;
        }
        improve(&mut corners, corner);
    }
    corners.swap_remove(0)
}

/// Replaces the worst corner or, failing that, shrinks the simplex towards the best.
/// The `corners` are lowest first, before and after.
fn improve(corners: &mut [EvaluatedPoint], corner: &dyn Fn(Vec<f64>) -> EvaluatedPoint) {
    let last = corners.len() - 1;
    let reflected = corner(beyond(corners, REFLECTION));
    let trial = if reflected.cost < corners[0].cost {
        let expanded = corner(beyond(corners, EXPANSION));
        if expanded.cost < reflected.cost {
            expanded
        } else {
            reflected
        }
    } else if reflected.cost < corners[last - 1].cost {
        reflected
    } else if reflected.cost < corners[last].cost {
        corner(beyond(corners, CONTRACTION))
    } else {
        corner(beyond(corners, -CONTRACTION))
    };
    if trial.cost < corners[last].cost {
        corners[last] = trial;
    } else {
        for index in 1..=last {
            let pairs = corners[index].point.iter().zip(&corners[0].point);
            corners[index] = corner(pairs.map(|(a, &b)| a.midpoint(b)).collect());
        }
    }
    corners.sort_by(|a, b| a.cost.total_cmp(&b.cost));
}

/// A point on the line from the worst corner through the centre of the others.
fn beyond(corners: &[EvaluatedPoint], reach: f64) -> Vec<f64> {
    let (others, worst) = corners.split_at(corners.len() - 1);
    let mut point = worst[0].point.clone();
    for (axis, value) in point.iter_mut().enumerate() {
        let total: f64 = others.iter().map(|corner| corner.point[axis]).sum();
        let centre = total / others.len() as f64;
        *value = centre + reach * (centre - *value);
    }
    point
}

/// As [`minimise`], from a simplex whose edges change each `moving` coordinate of `start` by the
/// share `edge`. A coordinate that is 0 changes by `edge` itself.
pub fn minimise_around(
    start: &EvaluatedPoint,
    moving: &[usize],
    edge: f64,
    corner: &dyn Fn(Vec<f64>) -> EvaluatedPoint,
    most_steps: usize,
) -> EvaluatedPoint {
    let mut corners = vec![start.clone()];
    for &axis in moving {
        let mut point = start.point.clone();
        point[axis] = if point[axis] == 0.0 {
            edge
        } else {
            point[axis] * (1.0 + edge)
        };
        corners.push(corner(point));
    }
    let has_converged = |corners: &[EvaluatedPoint]| {
        corners[moving.len()].cost - corners[0].cost <= ARITHMETIC_ERROR * corners[0].cost.abs()
    };
    minimise(corners, corner, most_steps, has_converged)
}
