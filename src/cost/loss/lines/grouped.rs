//! Absolute and Huber loss along a line of intercepts, on which every residual moves alike.
//!
//! Rows that change piece at the same two points share one polynomial at every point, so their
//! count, mean and variance stand for them. That is one addition a row, and then a pass over the
//! groups per point, which is faster when rows far outnumber points.

use multiversion::multiversion;

use super::deposit::{COPIES, Deposit, first_after};
use super::line::RowLine;
use crate::cost::loss::rows::BLOCK;
use crate::cost::loss::term::{Elbow, Term};

/// Grouping takes points² work on top of its pass over the rows, so it needs many rows per point.
const BREAK_EVEN_ROWS_PER_POINT: usize = 40;

pub fn is_faster_than_piecewise(rows: usize, points: usize) -> bool {
    rows > BREAK_EVEN_ROWS_PER_POINT * points
}

struct Sums {
    /// Huber's δ, or 0.
    delta: f64,
    start: f64,
    step: f64,
    points: usize,
    /// Per group: the count, and the sums of r, r² and k, where r is the residual at the point k
    /// at which the row leaves its first piece. Measured there, a variance that matters is exact.
    groups: Vec<[Deposit; COPIES]>,
}

/// What stands for the rows of one group.
struct RowGroup {
    count: f64,
    /// The mean residual at `point`.
    mean: f64,
    point: f64,
    /// The sum of squares about the mean.
    scatter: f64,
}

/// Huber's loss if there is a `delta`, and else absolute error.
pub fn sum(delta: Option<f64>, line: &RowLine, totals: &mut [f64]) {
    let mut slopes = line.start.to_vec();
    let mut sums = Sums {
        delta: delta.unwrap_or(0.0),
        start: std::mem::take(&mut slopes[line.axis]),
        step: line.step,
        points: totals.len(),
        groups: vec![Default::default(); 2 * totals.len() + 1],
    };
    let from_zero = RowLine {
        start: &slopes,
        ..*line
    };
    from_zero.each_block(|z, _| add_block(&mut sums, z));

    totals.fill(0.0);
    for copies in &sums.groups {
        let [count, sum, squares, points] =
            [0, 1, 2, 3].map(|term| copies.iter().map(|copy| copy.0[term]).sum::<f64>());
        if count > 0.0 {
            let group = RowGroup {
                count,
                mean: sum / count,
                point: points / count,
                scatter: (squares - sum * sum / count).max(0.0),
            };
            add_group(&group, delta, line.step, totals);
        }
    }
}

/// Adds rows by their residuals at an intercept of zero.
#[multiversion(targets = "simd")]
fn add_block(sums: &mut Sums, z: &mut [f64]) {
    let inverse = sums.step.recip();
    let never = sums.points as f64;
    let mut groups = [0u32; BLOCK];
    let mut points = [0u32; BLOCK];
    for ((z, group), point) in z.iter_mut().zip(&mut groups).zip(&mut points) {
        let residual = *z + sums.start;
        let entry = first_after((-sums.delta - residual) * inverse, never);
        let exit = first_after((sums.delta - residual) * inverse, never);
        *z = residual + entry.steps * sums.step;
        // Both points fall as the residual rises, so their sum names the pair.
        *group = entry.index + exit.index;
        *point = entry.index;
    }
    for (row, ((&r, &group), &point)) in z.iter().zip(&groups).zip(&points).enumerate() {
        let Deposit(sums) = &mut sums.groups[group as usize][row % COPIES];
        for (sum, term) in sums.iter_mut().zip([1.0, r, r * r, f64::from(point)]) {
            *sum += term;
        }
    }
}

#[multiversion(targets = "simd")]
fn add_group(group: &RowGroup, delta: Option<f64>, step: f64, totals: &mut [f64]) {
    let means = (0..).map(|k: i32| group.mean + (f64::from(k) - group.point) * step);
    let Some(delta) = delta else {
        for (total, r) in totals.iter_mut().zip(means) {
            *total += group.count * r.abs();
        }
        return;
    };
    let huber = Elbow::huber(delta);
    for (total, r) in totals.iter_mut().zip(means) {
        let scatter = if r.abs() < delta { group.scatter } else { 0.0 };
        *total += group.count * huber.value(r) + scatter / 2.0;
    }
}
