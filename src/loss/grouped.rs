//! Absolute and Huber loss along a line of intercepts, on which every residual moves alike.
//!
//! Rows that change piece at the same two points share one polynomial at every point, so their
//! count, mean and variance stand for them. That is one addition a row, and then a pass over the
//! groups per point, which pays when rows far outnumber points.

use multiversion::multiversion;

use super::piecewise::{COPIES, Deposit, first_after};
use super::rows::BLOCK;
use crate::request::Loss;

pub struct GroupedSums {
    loss: Loss,
    start: f64,
    step: f64,
    points: usize,
    /// Per group: the count, and the sums of r, r² and k, where r is the residual at the point k
    /// at which the row leaves its first piece. Measured there, a variance that matters is exact.
    groups: Vec<[Deposit; COPIES]>,
}

impl GroupedSums {
    pub fn pays(rows: usize, points: usize) -> bool {
        rows > 40 * points
    }

    pub fn new(loss: Loss, start: f64, step: f64, points: usize) -> Self {
        Self {
            loss,
            start,
            step,
            points,
            groups: vec![Default::default(); 2 * points + 1],
        }
    }

    /// Adds rows by their residuals at an intercept of zero.
    pub fn add(&mut self, z: &mut [f64]) {
        add_block(self, z);
    }

    pub fn finish(&self, totals: &mut [f64]) {
        totals.fill(0.0);
        for copies in &self.groups {
            let [count, sum, squares, point] =
                [0, 1, 2, 3].map(|term| copies.iter().map(|copy| copy.0[term]).sum::<f64>());
            if count > 0.0 {
                let spread = (squares - sum * sum / count).max(0.0);
                add_group(self, [count, sum / count, spread, point / count], totals);
            }
        }
    }
}

#[multiversion(targets = "simd")]
fn add_block(sums: &mut GroupedSums, z: &mut [f64]) {
    let delta = if let Loss::Huber(delta) = sums.loss {
        delta
    } else {
        0.0
    };
    let (inverse, never) = (sums.step.recip(), sums.points as f64);
    let (mut groups, mut points) = ([0u32; BLOCK], [0u32; BLOCK]);
    for ((z, group), point) in z.iter_mut().zip(&mut groups).zip(&mut points) {
        let residual = *z + sums.start;
        let (k, enter) = first_after((-delta - residual) * inverse, never);
        // Both points fall as the residual rises, so their sum names the pair.
        (*z, *group, *point) = (
            residual + k * sums.step,
            enter + first_after((delta - residual) * inverse, never).1,
            enter,
        );
    }
    for (row, ((&r, &group), &point)) in z.iter().zip(&groups).zip(&points).enumerate() {
        let Deposit(sums) = &mut sums.groups[group as usize][row % COPIES];
        sums.iter_mut()
            .zip([1.0, r, r * r, f64::from(point)])
            .for_each(|(sum, term)| *sum += term);
    }
}

#[multiversion(targets = "simd")]
fn add_group(sums: &GroupedSums, group: [f64; 4], totals: &mut [f64]) {
    let [count, mean, spread, point] = group;
    let means = (0..).map(|k: i32| mean + (f64::from(k) - point) * sums.step);
    match sums.loss {
        Loss::Huber(delta) => totals.iter_mut().zip(means).for_each(|(total, r)| {
            *total += count * Loss::Huber(delta).value(r)
                + if r.abs() < delta { spread / 2.0 } else { 0.0 };
        }),
        _ => totals
            .iter_mut()
            .zip(means)
            .for_each(|(total, r)| *total += count * Loss::Absolute.value(r)),
    }
}
