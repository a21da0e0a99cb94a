//! The minimum of a convex cost within bounds, by Lawson and Hanson's active-set method.
//!
//! The parameters that lie on a bound are fixed there, and the cost's own solver finds the rest.

use super::loss::{Solution, free_parameters};
use super::{Cost, Domain};

/// The best θ in `domain` that keeps the values in `fixed`. `None` if the cost's solver fails.
pub fn solve(cost: &Cost, fixed: &[Option<f64>], domain: &Domain) -> Option<Solution> {
    let unbounded = cost.solve(fixed).ok()??;
    if domain.contains(&unbounded.theta) {
        return Some(unbounded);
    }
    let start = domain.clamped(unbounded.theta);
    let free = free_parameters(fixed);
    // Fixes the parameters that are on a bound, but for one that is `released`.
    let face = |theta: &[f64], released: Option<usize>| {
        let mut face = fixed.to_vec();
        for &index in &free {
            if Some(index) != released && domain.is_on_bound(index, theta[index]) {
                face[index] = Some(theta[index]);
            }
        }
        face
    };
    let mut best = walk(cost, face(&start, None), start, domain)?;
    // Each round lowers the cost and so ends on a new face, of which there are finitely many.
    loop {
        let least = cost.sample(&best.theta).cost;
        let theta = &best.theta;
        let active = free
            .iter()
            .filter(|&&index| domain.is_on_bound(index, theta[index]));
        let lower = active
            .filter_map(|&index| walk(cost, face(theta, Some(index)), theta.clone(), domain))
            .find(|next| cost.sample(&next.theta).cost < least);
        match lower {
            Some(lower) => best = lower,
            None => return Some(best),
        }
    }
}

/// Goes from `theta` towards the minimum of a `face`, and fixes each parameter that meets a bound.
fn walk(
    cost: &Cost,
    mut face: Vec<Option<f64>>,
    mut theta: Vec<f64>,
    domain: &Domain,
) -> Option<Solution> {
    loop {
        let goal = cost.solve(&face).ok()??;
        let nearest = domain.clamped(goal.theta.clone());
        let first_met = (0..theta.len())
            .filter(|&index| !domain.allows(index, goal.theta[index]))
            .map(|index| {
                let share = (nearest[index] - theta[index]) / (goal.theta[index] - theta[index]);
                (share, index)
            })
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((share, index)) = first_met else {
            return Some(goal);
        };
        for (value, goal) in theta.iter_mut().zip(&goal.theta) {
            *value += share * (goal - *value);
        }
        theta[index] = nearest[index];
        face[index] = Some(nearest[index]);
    }
}
