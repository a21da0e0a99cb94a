//! Squared error, from the triangular factor alone.

use nalgebra::{DMatrix, DVector};

use super::answer::{Answer, Task};
use super::dependence::{Dependence, back_substitute};
use super::lasso::Lasso;
use super::tableau::Tableau;
use crate::math::factor::Factor;

pub fn least_squares(task: &Task) -> Option<Answer> {
    let point = if task.problem.penalty.lasso > 0.0 {
        lasso(task)?
    } else {
        ridge(task.dependence, &task.problem.ridges())
    };
    Some(Answer::smooth(point))
}

/// Solves by QR, with the ridge as extra rows whose target is zero.
fn ridge(dependence: &Dependence, ridges: &DVector<f64>) -> DVector<f64> {
    let rank = dependence.rank();
    let beta_to_theta = dependence.least_norm_map(ridges);
    if ridges.amax() == 0.0 {
        return beta_to_theta * back_substitute(&dependence.triangle, -&dependence.offset);
    }
    let mut of_data = dependence.triangle.clone().insert_column(rank, 0.0);
    of_data.set_column(rank, &dependence.offset);
    let of_ridge = DMatrix::from_diagonal(&ridges.map(f64::sqrt)) * &beta_to_theta;
    let factor = Factor::from_stack(&of_data, &of_ridge);
    let target = -factor.0.column(rank).rows(0, rank);
    beta_to_theta * back_substitute(&factor.columns(), target)
}

fn lasso(task: &Task) -> Option<DVector<f64>> {
    let problem = task.problem;
    let size = problem.size();
    let strengths = problem.lassos();
    let mut point = DVector::zeros(size);
    // A large intermediate θ loses digits. The second pass is iterative refinement.
    for _ in 0..2 {
        let mut matrix = problem.factor.0.clone();
        matrix.set_column(size, &(&problem.factor.0 * point.push(1.0)));
        let lasso = Lasso {
            start: &point,
            linear: &DVector::zeros(size),
            strengths: &strengths,
            has_full_rank: task.dependence.dependent.is_empty(),
        };
        point += lasso.best_step(Tableau::new(&matrix, problem.row_count()))?;
    }
    Some(point)
}
