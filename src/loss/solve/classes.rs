//! The sigmoid losses, whose cost can fall for ever as the sigmoid sharpens into a step.

use nalgebra::DVector;

use super::answer::{Answer, Task};
use super::basis::Basis;
use super::cone::Cone;
use super::dependence::Dependence;
use super::general::{Settled, from_zero, general, settle_from};
use super::newton::{Convergence, Newton};
use crate::loss::penalty::Price;

use crate::loss::term::Term;
use crate::vector::sum_by;

/// Past this size of z a row has all but stopped pulling.
const SATURATED: f64 = 14.0;
/// Steps after which classes are tested for separation, if the cost is still falling.
const PATIENCE: usize = 25;
/// A row whose z has fallen by this much is clearly on its own side.
const CLEAR: f64 = 1e-3;
/// The ridge per row, on standardised parameters, that gives a stand-in its modest size.
const STAND_IN_RIDGE: f64 = 0.01;
/// That ridge is divided by this, at most so many times, while the cost falls below this share of itself.
const EASING: f64 = 10.0;
const MOST_EASINGS: i32 = 14;
const WORTH_EASING: f64 = 0.99;
/// A column is constant if its scatter is this share of its sum of squares.
const CONSTANT: f64 = 1e-28;
/// A cost that is not convex is searched from these multiples of its convex stand-in's fit.
const STRETCHES: [f64; 3] = [0.0, 1.0, 4.0];
/// A cost that rises by less than this share when θ is doubled has levelled off.
const LEVELLED: f64 = 1e-9;

/// A convex term that falls towards 0 as z does.
pub fn separable(task: &Task) -> Option<Answer> {
    if task.problem.price != Price::FREE {
        return general(task);
    }
    let basis = Basis::new(task, task.problem.ridges(), 1.0);
    match fit_classes(task, &basis)? {
        Classes::Overlap { fit } => Some(Answer::smooth(basis.uncentre(fit))),
        Classes::Separable => stand_in(task),
    }
}

/// A term that levels off on both sides, searched from the fit of a `convex` one.
pub fn levelling(task: &Task, convex: &dyn Term) -> Option<Answer> {
    let convex = Task {
        term: convex,
        ..*task
    };
    if task.problem.price != Price::FREE {
        return lowest_dip(task, &convex);
    }
    let basis = Basis::new(task, task.problem.ridges(), 1.0);
    let Classes::Overlap { fit } = fit_classes(&convex, &basis)? else {
        return stand_in(&convex);
    };
    let mut lowest: Option<Newton> = None;
    for stretch in STRETCHES {
        let mut newton = Newton::new(&basis, task.problem.lassos(), &fit * stretch);
        for _ in 0..newton.step_limit() {
            if newton.step(task.term)? == Convergence::Settled || has_levelled(task, &newton) {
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
    if has_levelled(task, &lowest) || !is_held(task, &lowest.z) {
        let stand_in = basis.uncentre(fit);
        return Some(Answer::Unattained { stand_in });
    }
    Some(Answer::smooth(basis.uncentre(lowest.theta)))
}

/// Under a penalty, nothing falls for ever.
fn lowest_dip(task: &Task, convex: &Task) -> Option<Answer> {
    let fit = settle_from(convex, DVector::zeros(task.problem.size()))?.centred;
    let dips = STRETCHES
        .into_iter()
        .filter_map(|stretch| settle_from(task, &fit * stretch));
    let lowest = dips.min_by(|a, b| a.value.total_cmp(&b.value))?;
    Some(Answer::smooth(lowest.point))
}

/// Whether the sigmoid is already a step, so that doubling θ changes nothing.
fn has_levelled(task: &Task, newton: &Newton) -> bool {
    let value = newton.value(task.term);
    let is_sharp = newton.z.iter().any(|z| z.abs() > SATURATED);
    let is_doubled_alike = || {
        let doubled = newton.restarted(&newton.theta * 2.0).value(task.term);
        (doubled - value).abs() <= LEVELLED * value || doubled < value && value < LEVELLED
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
    for _ in 0..PATIENCE {
        progress = newton.step(task.term)?;
        let mut rows = newton.z.iter().zip(&basis.rows.offset);
        if rows.all(|(z, start)| *z < start - CLEAR) {
            return Some(Classes::Separable);
        } else if progress == Convergence::Settled {
            break;
        }
    }
    if progress == Convergence::Settled && is_held(task, &newton.z) {
        return Some(Classes::Overlap { fit: newton.theta });
    } else if Cone::of(centred_columns(task)).has_ray()? {
        return Some(Classes::Separable);
    }
    newton.settle(task.term)?;
    Some(Classes::Overlap { fit: newton.theta })
}

/// Whether every change of the fit moves some row that is still pulling.
fn is_held(task: &Task, z: &[f64]) -> bool {
    let pulling: Vec<usize> = (0..z.len()).filter(|&i| z[i].abs() < SATURATED).collect();
    if pulling.len() == z.len() {
        return true;
    }
    let factor = task
        .problem
        .rows()
        .select(&pulling, &task.dependence.kept)
        .factor();
    Dependence::of(&factor, pulling.len(), task.problem.has_intercept())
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
    let mut fit = RidgeFit::of(task, ridges.clone(), DVector::zeros(problem.size()))?;
    for easings in 1..=MOST_EASINGS {
        if fit.separates {
            break;
        }
        let milder = &ridges / EASING.powi(easings);
        match RidgeFit::of(task, milder, fit.dip.centred.clone()) {
            Some(next) if next.separates || next.dip.value < WORTH_EASING * fit.dip.value => {
                fit = next
            }
            Some(_) | None => break,
        }
    }
    Some(Answer::Unattained {
        stand_in: fit.dip.point,
    })
}

struct RidgeFit {
    dip: Settled,
    separates: bool,
}

impl RidgeFit {
    fn of(task: &Task, ridges: DVector<f64>, start: DVector<f64>) -> Option<Self> {
        let basis = Basis::new(task, ridges, 1.0);
        let mut newton = Newton::new(&basis, task.problem.lassos(), start);
        newton.settle(task.term)?;
        Some(Self {
            separates: newton.z.iter().all(|&z| z < 0.0),
            dip: Settled::reached(&newton, task.term, &basis),
        })
    }
}
