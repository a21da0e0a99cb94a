//! Whether a minimum is the only one.
//!
//! The cost stays level along a direction just when every row's term and every penalty does. Some are
//! *pinned*, and must not move. Some are on the *edge* of a straight piece, and may move one way.
//! The rest may move either way, since their slopes cancel.

use nalgebra::{DMatrix, DVector};

use super::answer::Task;
use super::cone::Cone;
use super::dependence::Dependence;
use super::optimality::Optimality;
use crate::cost::loss::term::{Elbow, sign};
use crate::math::factor::Factor;

/// A slope within this share of its bound has reached it.
const AT_BOUND: f64 = 1e-7;
/// A sum below this share of its parts is 0.
const CANCELLED: f64 = 1e-12;

/// A row or parameter that can move only so that `side` × its value rises.
struct Edge {
    index: usize,
    side: f64,
}

pub fn is_unique(task: &Task, point: &DVector<f64>, optimality: &Optimality) -> Option<bool> {
    let problem = task.problem;
    let (movable, parameter_edges) = movable_parameters(task, point, optimality);
    let (pinned, row_edges) = match task.term.elbow() {
        Some(elbow) => classify_rows(elbow, optimality),
        None => (None, Vec::new()),
    };
    if pinned.is_none() && task.dependence.dependent.is_empty() || movable.is_empty() {
        return Some(true);
    }
    let factor = match &pinned {
        Some(pinned) => problem.rows().select(pinned, &movable).factor(),
        None => {
            let columns = movable.iter().copied().chain([point.len()]);
            Factor::from_matrix(
                &problem
                    .factor
                    .0
                    .select_columns(&columns.collect::<Vec<_>>()),
            )
        }
    };
    let rows = pinned.map_or(problem.row_count(), |pinned| pinned.len());
    let free = Dependence::from_factor(&factor, rows, problem.has_intercept()).null_directions();
    if free.ncols() == 0 {
        return Some(true);
    }

    let of_rows = row_edges.iter().map(|edge| {
        let row = problem.rows().row(edge.index);
        row.select_rows(&movable) * -edge.side
    });
    let of_parameters = parameter_edges.iter().map(|edge| {
        DVector::from_fn(movable.len(), |k, _| {
            -edge.side * f64::from(movable[k] == edge.index)
        })
    });
    let cone = Cone::from_columns(restrict(of_rows.chain(of_parameters), &free));
    Some(!cone.has_line() && !cone.has_ray()?)
}

/// The parameters that no penalty pins, and those of them that are on an edge.
fn movable_parameters(
    task: &Task,
    point: &DVector<f64>,
    optimality: &Optimality,
) -> (Vec<usize>, Vec<Edge>) {
    let mut movable = Vec::new();
    let mut edges = Vec::new();
    for (j, &slope) in optimality.gradient.iter().enumerate() {
        let penalty = task.problem.penalty_on(j);
        if penalty.ridge > 0.0 {
            continue;
        }
        if penalty.lasso == 0.0 || point[j] != 0.0 {
            movable.push(j);
        } else if slope.abs() >= penalty.lasso * (1.0 - AT_BOUND) {
            movable.push(j);
            let side = -sign(slope);
            edges.push(Edge { index: j, side });
        }
    }
    (movable, edges)
}

/// The rows that are pinned, unless all are, and those on an edge.
fn classify_rows(elbow: Elbow, optimality: &Optimality) -> (Option<Vec<usize>>, Vec<Edge>) {
    let margin = AT_BOUND * elbow.turn();
    let mut pinned = Vec::new();
    let mut edges = Vec::new();
    for (index, &slope) in optimality.slopes.iter().enumerate() {
        let (bound, side) = if slope >= elbow.right - margin {
            (elbow.right, 1.0)
        } else if slope <= elbow.left + margin {
            (elbow.left, -1.0)
        } else {
            pinned.push(index);
            continue;
        };
        let beyond = side * (optimality.z[index] - elbow.corner - elbow.softness * bound);
        if beyond <= optimality.z_errors[index] + elbow.softness * margin {
            edges.push(Edge { index, side });
        }
    }
    ((pinned.len() < optimality.z.len()).then_some(pinned), edges)
}

/// The columns of rows × directions, with exact zeros where a row is level along a direction.
fn restrict(rows: impl Iterator<Item = DVector<f64>>, directions: &DMatrix<f64>) -> Vec<Vec<f64>> {
    let mut columns = vec![Vec::new(); directions.ncols()];
    for row in rows {
        for (column, direction) in columns.iter_mut().zip(directions.column_iter()) {
            let parts = row.component_mul(&direction);
            let is_level = parts.sum().abs() <= CANCELLED * parts.lp_norm(1);
            column.push(if is_level { 0.0 } else { parts.sum() });
        }
    }
    columns
}
