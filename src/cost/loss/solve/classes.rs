//! Solvers for the sigmoid losses. Where the classes are separable there is no minimum: the cost
//! keeps falling as θ grows and the sigmoid sharpens into a step.

use nalgebra::DVector;

use super::answer::{Answer, Task};
use super::basis::Basis;
use super::cone::Cone;
use super::dependence::Dependence;
use super::general::{Converged, converge_from, from_zero, general};
use super::newton::{Convergence, Newton};
use crate::cost::loss::penalty::PenaltyWeights;

use crate::cost::loss::term::Term;
use crate::math::vector::sum_by;

/// Past this size of z a row's gradient is negligible: e⁻¹⁴ is below 10⁻⁶.
const SATURATED: f64 = 14.0;
/// Newton's method seldom needs this many steps where a minimum exists. After them the slower,
/// exact test for separation is run.
const STEPS_BEFORE_SEPARATION_TEST: usize = 25;
/// If every row's z has fallen by this much, far more than rounding, θ separates the classes.
const SEPARATION_MARGIN: f64 = 1e-3;
/// The ridge per row, on standardised parameters, that gives a stand-in its modest size.
const STAND_IN_RIDGE: f64 = 0.01;
/// Each further attempt at a stand-in divides the ridge by this.
const RIDGE_DIVISOR: f64 = 10.0;
/// After this many the ridge is at the rounding of the rows.
const MOST_RIDGE_REDUCTIONS: i32 = 14;
/// A weaker ridge is kept only if the cost falls below this share of itself.
const REQUIRED_COST_RATIO: f64 = 0.99;
/// A column is constant if its scatter is this share of its sum of squares: equal to 14 digits.
const CONSTANT: f64 = 1e-28;
/// A cost that is not convex is searched from these multiples of its convex stand-in's fit.
const START_MULTIPLES: [f64; 3] = [0.0, 1.0, 4.0];
/// A cost that changes by less than this share when θ is doubled has reached its plateau.
const SATURATION_TOLERANCE: f64 = 1e-9;

/// Newton's method with a test for separation, for a convex term that falls towards 0 as z does.
pub fn solve_logistic(task: &Task) -> Option<Answer> {
    if task.problem.penalty != PenaltyWeights::FREE {
        return general(task);
    }
    let basis = Basis::new(task, task.problem.ridges(), 1.0);
    match fit_classes(task, &basis)? {
        Classes::Overlap { fit } => Some(Answer::smooth(basis.uncentre(fit))),
        Classes::Separable => stand_in(task),
    }
}

/// Newton's method from several starts, for a term that levels off on both sides. The starts are
/// multiples of the fit under the `convex` term.
pub fn solve_sigmoid_squared(task: &Task, convex: &dyn Term) -> Option<Answer> {
    let convex = Task {
        term: convex,
        ..*task
    };
    if task.problem.penalty != PenaltyWeights::FREE {
        return lowest_local_minimum(task, &convex);
    }
    let basis = Basis::new(task, task.problem.ridges(), 1.0);
    let Classes::Overlap { fit } = fit_classes(&convex, &basis)? else {
        return stand_in(&convex);
    };
    let mut lowest: Option<Newton> = None;
    for multiple in START_MULTIPLES {
        let mut newton = Newton::new(&basis, task.problem.lassos(), &fit * multiple);
        for _ in 0..newton.step_limit() {
            if newton.step(task.term)? == Convergence::Converged || has_saturated(task, &newton) {
                break;
            }
        }
        if lowest
            .as_ref()
            .is_none_or(|lowest| newton.value(task.term) < lowest.value(task.term))
        {
            lowest = Some(newton);
        }
    }
    let lowest = lowest?;
    if has_saturated(task, &lowest) || !is_determined(task, &lowest.z) {
        let stand_in = basis.uncentre(fit);
        return Some(Answer::Unattained { stand_in });
    }
    Some(Answer::smooth(basis.uncentre(lowest.theta)))
}

/// The same under a penalty, where a minimum always exists.
fn lowest_local_minimum(task: &Task, convex: &Task) -> Option<Answer> {
    let fit = converge_from(convex, DVector::zeros(task.problem.size()))?.centred;
    let minima = START_MULTIPLES
        .into_iter()
        .filter_map(|multiple| converge_from(task, &fit * multiple));
    let lowest = minima.min_by(|a, b| a.value.total_cmp(&b.value))?;
    Some(Answer::smooth(lowest.point))
}

/// Whether the sigmoid is already a step, so that doubling θ changes nothing.
fn has_saturated(task: &Task, newton: &Newton) -> bool {
    let value = newton.value(task.term);
    let is_sharp = newton.z.iter().any(|z| z.abs() > SATURATED);
    let is_doubled_alike = || {
        let doubled = newton.restarted(&newton.theta * 2.0).value(task.term);
        (doubled - value).abs() <= SATURATION_TOLERANCE * value
            || doubled < value && value < SATURATION_TOLERANCE
    };
    is_sharp && is_doubled_alike()
}

enum Classes {
    /// There is a minimum, at this centred θ.
    Overlap { fit: DVector<f64> },
    /// Perhaps with rows on the boundary.
    Separable,
}

fn fit_classes(task: &Task, basis: &Basis) -> Option<Classes> {
    let mut newton = from_zero(task, basis);
    let mut progress = Convergence::Falling;
    for _ in 0..STEPS_BEFORE_SEPARATION_TEST {
        progress = newton.step(task.term)?;
        let mut rows = newton.z.iter().zip(&basis.rows.offset);
        if rows.all(|(z, start)| *z < start - SEPARATION_MARGIN) {
            return Some(Classes::Separable);
        } else if progress == Convergence::Converged {
            break;
        }
    }
    if progress == Convergence::Converged && is_determined(task, &newton.z) {
        return Some(Classes::Overlap { fit: newton.theta });
    } else if Cone::from_columns(centred_columns(task)).has_ray()? {
        return Some(Classes::Separable);
    }
    newton.converge(task.term)?;
    Some(Classes::Overlap { fit: newton.theta })
}

/// Whether the rows that are not saturated have full rank, and so determine θ.
fn is_determined(task: &Task, z: &[f64]) -> bool {
    let unsaturated: Vec<usize> = (0..z.len()).filter(|&i| z[i].abs() < SATURATED).collect();
    if unsaturated.len() == z.len() {
        return true;
    }
    let factor = task
        .problem
        .rows()
        .select(&unsaturated, &task.dependence.kept)
        .factor();
    Dependence::from_factor(&factor, unsaturated.len(), task.problem.has_intercept())
        .dependent
        .is_empty()
}

fn centred_columns(task: &Task) -> Vec<Vec<f64>> {
    let centres = task.problem.centres();
    let kept = task.dependence.kept.iter();
    kept.map(|&j| task.problem.rows().centred_column(j, centres[j]))
        .collect()
}

/// The fit under a ridge, in units of each column's spread. The ridge is mild, and made milder
/// until every row is on its own side, or little is gained because some lie on the boundary.
fn stand_in(task: &Task) -> Option<Answer> {
    let problem = task.problem;
    let ridges = DVector::from_fn(problem.size(), |j, _| {
        let first = usize::from(problem.has_intercept() && j > 0);
        let scatter = sum_by(&problem.factor.0.column(j).as_slice()[first..], |r| r * r);
        let whole = problem.norm(j).powi(2);
        // A constant column has no spread to be measured by.
        let mut sizes = [scatter, whole].into_iter();
        STAND_IN_RIDGE * sizes.find(|&size| size > CONSTANT * whole).unwrap_or(1.0)
    });
    let mut fit = RidgeFit::solve(task, ridges.clone(), DVector::zeros(problem.size()))?;
    for reductions in 1..=MOST_RIDGE_REDUCTIONS {
        if fit.separates {
            break;
        }
        let milder = &ridges / RIDGE_DIVISOR.powi(reductions);
        match RidgeFit::solve(task, milder, fit.minimum.centred.clone()) {
            Some(next)
                if next.separates
                    || next.minimum.value < REQUIRED_COST_RATIO * fit.minimum.value =>
            {
                fit = next
            }
            Some(_) | None => break,
        }
    }
    Some(Answer::Unattained {
        stand_in: fit.minimum.point,
    })
}

struct RidgeFit {
    minimum: Converged,
    separates: bool,
}

impl RidgeFit {
    fn solve(task: &Task, ridges: DVector<f64>, start: DVector<f64>) -> Option<Self> {
        let basis = Basis::new(task, ridges, 1.0);
        let mut newton = Newton::new(&basis, task.problem.lassos(), start);
        newton.converge(task.term)?;
        Some(Self {
            separates: newton.z.iter().all(|&z| z < 0.0),
            minimum: Converged::reached(&newton, task.term, &basis),
        })
    }
}
