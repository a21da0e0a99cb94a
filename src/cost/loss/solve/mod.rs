//! The minimum of the linear model's cost: solved for, checked, and tested for uniqueness.

mod answer;
mod basis;
mod classes;
mod cone;
mod dependence;
mod general;
mod lasso;
mod least_squares;
mod newton;
mod optimality;
mod root;
mod simplex;
mod tableau;
mod uniqueness;

pub use answer::{Answer, Solver, Task};
pub use classes::{solve_logistic, solve_sigmoid_squared};
pub use general::general;
pub use least_squares::least_squares;
pub use simplex::least_absolute;

use dependence::Dependence;
use nalgebra::DVector;
use optimality::Optimality;

use super::penalty::PenaltyWeights;
use super::problem::Problem;
use super::term::Term;

/// The least-norm θ is not used if its predictions' terms are this many times larger than the
/// solver's. Cancellation would then cost J three digits.
const MOST_CANCELLATION: f64 = 1e3;

pub struct Checked {
    /// The moving parameters.
    pub point: Vec<f64>,
    pub attained: bool,
    pub unique: bool,
}

/// `None` if the solver finds no θ that meets the optimality conditions.
pub fn checked(
    solver: Solver,
    term: &dyn Term,
    is_quadratic: bool,
    problem: &Problem,
) -> Option<Checked> {
    let dependence = Dependence::from_factor(
        &problem.factor,
        problem.row_count(),
        problem.has_intercept(),
    );
    let task = Task {
        term,
        problem,
        dependence: &dependence,
    };
    if dependence.rank() == 0 {
        // Every column is zero, so only a penalty depends on θ.
        return Some(Checked {
            point: vec![0.0; problem.size()],
            attained: true,
            unique: problem.penalty != PenaltyWeights::FREE,
        });
    }
    let (point, slopes) = match solver(&task)? {
        Answer::Minimum { point, slopes } => (point, slopes),
        Answer::Unattained { stand_in } => {
            return Some(Checked {
                point: stand_in.data.into(),
                attained: false,
                unique: false,
            });
        }
    };
    for point in shortest(&task, &point).into_iter().chain([point]) {
        let optimality = if is_quadratic {
            Optimality::from_factor(problem, &point)
        } else {
            Optimality::from_rows(term, problem, &point, slopes.as_deref())
        };
        if optimality.holds(problem, &point) {
            return Some(Checked {
                unique: uniqueness::is_unique(&task, &point, &optimality)?,
                point: point.data.into(),
                attained: true,
            });
        }
    }
    None
}

/// The θ of least norm that makes the same predictions, where there is a choice and floats allow.
fn shortest(task: &Task, point: &DVector<f64>) -> Option<DVector<f64>> {
    let Task {
        problem,
        dependence,
        ..
    } = task;
    if dependence.dependent.is_empty() || problem.penalty != PenaltyWeights::FREE {
        return None;
    }
    let size = point.len();
    let beta_to_theta = dependence.least_norm_map(&DVector::repeat(size, 1.0));
    let shortest = beta_to_theta * point.select_rows(&dependence.kept);
    let norms = DVector::from_fn(size, |j, _| problem.norm(j));
    let allowed = MOST_CANCELLATION * (norms.dot(&point.abs()) + problem.norm(size));
    (norms.dot(&shortest.abs()) <= allowed).then_some(shortest)
}
