//! The solver for any loss and penalty.
//!
//! A smooth term goes straight to Newton's method. An [`Elbow`] has curvature only in its bend, which
//! may hold no rows at all, so it is solved by continuation: the bend starts wide and narrows by
//! stages, to its true width or to the rounding of the target. While the same rows stay in the bend
//! the minimum moves linearly, so one full Newton step predicts the next stage's.

use nalgebra::DVector;

use super::answer::{Answer, Task};
use super::basis::Basis;
use super::newton::{Convergence, Newton, Parabolas};
use crate::cost::loss::term::{Elbow, Term};
use crate::math::tolerance::SOLVER_ERROR;
use crate::math::vector::sum_by;

/// The first bend's width, as a share of the rows' mean distance from it.
const FIRST_WIDTH: f64 = 0.5;
/// How many times narrower each stage is. After a good prediction, the factor is squared.
const NARROWING: f64 = 8.0;
/// The factor after two good predictions in a row, and the largest.
const MOST_NARROWING: f64 = 4096.0;
/// A prediction was good if Newton's method needs only this many more steps: one, and one to
/// confirm it.
const FEW_STEPS: usize = 2;
/// What the last stage's softness leaves of a lasso's zero, as a share of a typical z.
const TRACE: f64 = 1e-14;
/// The basis is rebuilt once the curvature is this many times below what it was built for, before
/// the Hessian becomes ill-conditioned.
const FLATTENING: f64 = 1e4;

pub fn general(task: &Task) -> Option<Answer> {
    if let Some(elbow) = task.term.elbow() {
        return solve_by_continuation(task, elbow);
    }
    let start = DVector::zeros(task.problem.size());
    Some(Answer::smooth(converge_from(task, start)?.point))
}

pub struct Converged {
    pub centred: DVector<f64>,
    pub point: DVector<f64>,
    pub value: f64,
}

impl Converged {
    pub fn reached(newton: &Newton, term: &dyn Term, basis: &Basis) -> Self {
        Self {
            centred: newton.theta.clone(),
            point: basis.uncentre(newton.theta.clone()),
            value: newton.value(term),
        }
    }
}

/// The minimum of a smooth term that Newton's method reaches from a centred θ.
pub fn converge_from(task: &Task, mut start: DVector<f64>) -> Option<Converged> {
    let problem = task.problem;
    let mut curvature = 1.0;
    let mut steps = 0;
    loop {
        let basis = Basis::new(task, problem.ridges(), curvature);
        let mut newton = Newton::new(&basis, problem.lassos(), start);
        newton.negligible = f64::EPSILON * problem.typical_z();
        // Far out on a sigmoid the ridge would swamp the rows in coordinates that mix the two.
        let flattest = curvature / FLATTENING;
        while curvature >= flattest {
            steps += 1;
            if steps > newton.step_limit() {
                return None;
            } else if newton.step(task.term)? == Convergence::Converged {
                return Some(Converged::reached(&newton, task.term, &basis));
            } else if problem.penalty.ridge > 0.0 {
                curvature = newton.steepest(task.term);
            }
        }
        start = newton.theta;
    }
}

pub fn from_zero<'a>(task: &Task, basis: &'a Basis) -> Newton<'a> {
    let start = DVector::zeros(task.problem.size());
    Newton::new(basis, task.problem.lassos(), start)
}

fn solve_by_continuation(task: &Task, elbow: Elbow) -> Option<Answer> {
    let problem = task.problem;
    let typical = problem.typical_z();
    let softness_for = |width: f64| elbow.softness.max(width / elbow.turn());
    let basis = Basis::new(task, problem.ridges(), softness_for(typical).recip());
    let mut newton = from_zero(task, &basis);
    let distance = sum_by(&newton.z, |z| (z - elbow.corner).abs()) / newton.z.len() as f64;
    let last = softness_for(f64::EPSILON * typical);

    // With the corner at zero, a z in the bend keeps its digits however narrow that gets.
    newton.measure_from(elbow.corner);
    let mut stage = Elbow {
        corner: 0.0,
        softness: softness_for(FIRST_WIDTH * distance).max(last),
        ..elbow
    };
    let mut narrowing = NARROWING;
    let mut has_predicted = false;
    loop {
        newton.negligible = SOLVER_ERROR * typical.min(stage.softness * stage.turn());
        let steps = newton.converge(&stage)?;
        if stage.softness == last {
            break;
        }
        narrowing = if has_predicted && steps <= FEW_STEPS {
            (narrowing * narrowing).min(MOST_NARROWING)
        } else {
            NARROWING
        };
        let next = Elbow {
            softness: last.max(stage.softness / narrowing),
            ..stage
        };
        newton.full_step(&with_same_rows(stage, next, &newton.z))?;
        has_predicted = true;
        stage = next;
    }

    let mut slopes = newton.z;
    stage.to_slopes(&mut slopes);
    let mut theta = newton.theta;
    for (j, value) in theta.iter_mut().enumerate() {
        let term = value.abs() * basis.theta_to_phi.column(j).norm();
        if problem.penalty_on(j).lasso > 0.0 && term < TRACE * typical {
            *value = 0.0;
        }
    }
    Some(Answer::Minimum {
        point: basis.uncentre(theta),
        slopes: Some(slopes),
    })
}

/// The `next` elbow's pieces, for rows that stay on the pieces that they had on the last.
fn with_same_rows(last: Elbow, next: Elbow, z: &[f64]) -> Parabolas {
    let mut parabolas = Parabolas::new(&last, z);
    let bend = next.softness.recip();
    parabolas.bend = Some(bend);
    for (row, &z) in z.iter().enumerate() {
        if parabolas.curvatures[row] > 0.0 {
            parabolas.slopes[row] = next.unbounded_slope(z);
            parabolas.curvatures[row] = bend;
        }
    }
    parabolas
}
