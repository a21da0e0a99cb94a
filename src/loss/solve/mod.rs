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
pub use classes::{levelling, separable};
pub use general::general;
pub use least_squares::least_squares;
pub use simplex::least_absolute;

use dependence::Dependence;
use nalgebra::DVector;
use optimality::Balance;

use super::penalty::Price;
use super::problem::Problem;
use super::term::Term;

/// The shortest θ is given up if the parts of its predictions are this many times larger, since
/// their rounding would show in the cost.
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
    let dependence = Dependence::of(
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
        // Every column is zero, so only a penalty cares where θ is.
        return Some(Checked {
            point: vec![0.0; problem.size()],
            attained: true,
            unique: problem.price != Price::FREE,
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
        let balance = if is_quadratic {
            Balance::of_squares(problem, &point)
        } else {
            Balance::of(term, problem, &point, slopes.as_deref())
        };
        if balance.holds(problem, &point) {
            return Some(Checked {
                unique: uniqueness::is_unique(&task, &point, &balance)?,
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
    if dependence.dependent.is_empty() || problem.price != Price::FREE {
        return None;
    }
    let size = point.len();
    let spreading = dependence.cheapest(&DVector::repeat(size, 1.0));
    let shortest = spreading * point.select_rows(&dependence.kept);
    let norms = DVector::from_fn(size, |j, _| problem.norm(j));
    let allowed = MOST_CANCELLATION * (norms.dot(&point.abs()) + problem.norm(size));
    (norms.dot(&shortest.abs()) <= allowed).then_some(shortest)
}
