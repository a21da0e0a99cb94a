//! Absolute and Huber loss along an even line of points, in O(rows + points).
//!
//! At point k a row's residual is r = p + kq, with q ≥ 0 after a change of sign. Then
//! |r| = −r + 2r₊, and Huber's loss is −δr − δ²/2 + ½(r + δ)₊² − ½(r − δ)₊². Each hinge (·)₊ switches
//! on at a known point, where it deposits its value, slope and curvature. Integrating the deposits
//! gives every total. Deposits are measured from their own point, which keeps them small.
//! The error is a few units in the last place of the line's largest total.

use multiversion::multiversion;

use super::deposit::{COPIES, Deposit, first_after};
use super::line::RowLine;
use crate::cost::loss::rows::BLOCK;
use crate::cost::loss::term::{Elbow, Term};
use crate::math::tolerance::SUMMATION_ERROR;
use crate::math::vector::sum_by;

#[derive(Clone, Copy)]
pub enum PiecewiseLoss {
    /// |r|
    Absolute,
    /// Huber's loss.
    Huber { delta: f64 },
}

impl PiecewiseLoss {
    pub(super) fn delta(self) -> Option<f64> {
        match self {
            Self::Absolute => None,
            Self::Huber { delta } => Some(delta),
        }
    }
}

/// One hinge of each row of a block.
struct Hinges {
    points: [u32; BLOCK],
    values: [f64; BLOCK],
    slopes: [f64; BLOCK],
    curvatures: [f64; BLOCK],
}

impl Hinges {
    const EMPTY: Self = Self {
        points: [0; BLOCK],
        values: [0.0; BLOCK],
        slopes: [0.0; BLOCK],
        curvatures: [0.0; BLOCK],
    };
}

struct Sums {
    /// Value, slope and curvature. One more than there are points, for hinges that never switch on.
    deposits: Vec<[Deposit; COPIES]>,
    enter: Hinges,
    leave: Hinges,
}

pub fn sum(loss: PiecewiseLoss, line: &RowLine, totals: &mut [f64]) {
    let mut sums = Sums {
        deposits: vec![Default::default(); totals.len() + 1],
        enter: Hinges::EMPTY,
        leave: Hinges::EMPTY,
    };
    line.each_block(|z, along| add_block(&mut sums, loss, line.step, z, along));
    integrate(&sums.deposits, totals);
}

fn integrate(deposits: &[[Deposit; COPIES]], totals: &mut [f64]) {
    let mut value = 0.0;
    let mut slope = 0.0;
    let mut curvature = 0.0;
    let mut largest: f64 = 0.0;
    for (total, copies) in totals.iter_mut().zip(deposits) {
        for Deposit([more_value, more_slope, more_curvature, _]) in copies {
            value += more_value;
            slope += more_slope;
            curvature += more_curvature;
        }
        largest = largest.max(value);
        *total = if value < largest * SUMMATION_ERROR {
            0.0
        } else {
            value
        };
        value += slope + curvature / 2.0;
        slope += curvature;
    }
}

#[multiversion(targets = "simd")]
fn add_block(sums: &mut Sums, loss: PiecewiseLoss, step: f64, z: &mut [f64], along: &[f64]) {
    let rows = z.len().min(BLOCK);
    let p = &mut z[..rows];
    let q = &mut [0.0; BLOCK][..rows];
    let along = &along[..rows];
    for i in 0..rows {
        p[i] = if along[i] < 0.0 { -p[i] } else { p[i] };
        q[i] = along[i].abs() * step;
    }
    match loss {
        PiecewiseLoss::Absolute => add_absolute(sums, p, q),
        PiecewiseLoss::Huber { delta } => add_huber(sums, delta, p, q),
    }
}

#[inline(always)]
fn add_absolute(sums: &mut Sums, p: &[f64], q: &[f64]) {
    let never = (sums.deposits.len() - 1) as f64;
    let Deposit([value, slope, ..]) = &mut sums.deposits[0][0];
    *value -= sum_by(p, |p| p);
    *slope -= sum_by(q, |q| q);
    for i in 0..p.len() {
        let point = first_after(-p[i] / q[i], never);
        sums.enter.points[i] = point.index;
        sums.enter.values[i] = 2.0 * (p[i] + point.steps * q[i]);
        sums.enter.slopes[i] = 2.0 * q[i];
    }
    deposit::<2>(&mut sums.deposits, &sums.enter, p.len());
}

/// In three short loops, since the compiler leaves one long one scalar.
#[inline(always)]
fn add_huber(sums: &mut Sums, delta: f64, p: &[f64], q: &[f64]) {
    let rows = p.len();
    let never = (sums.deposits.len() - 1) as f64;
    let Sums { enter, leave, .. } = sums;

    // The first point takes each row's own piece, so that a large δ never swamps a small loss.
    let huber = Elbow::huber(delta);
    for i in 0..rows {
        enter.values[i] = huber.value(p[i]);
        enter.slopes[i] = huber.slope(p[i]) * q[i];
        enter.curvatures[i] = only_if(p[i].abs() <= delta, q[i] * q[i]);
    }
    let Deposit([value, slope, curvature, _]) = &mut sums.deposits[0][0];
    *value += sum_by(&enter.values[..rows], |value| value);
    *slope += sum_by(&enter.slopes[..rows], |slope| slope);
    *curvature += sum_by(&enter.curvatures[..rows], |curvature| curvature);

    let entries = &mut [0.0; BLOCK][..rows];
    let exits = &mut [0.0; BLOCK][..rows];
    for i in 0..rows {
        let inverse = 1.0 / q[i];
        let entry = first_after((-delta - p[i]) * inverse, never);
        let exit = first_after((delta - p[i]) * inverse, never);
        enter.points[i] = entry.index;
        leave.points[i] = exit.index;
        entries[i] = entry.steps;
        exits[i] = exit.steps;
    }

    for i in 0..rows {
        let (p, q) = (p[i], q[i]);
        // A row that skips the quadratic zone deposits the hinges' difference, a line.
        let is_below = p < -delta;
        let skips_quadratic = is_below & (entries[i] == exits[i]);
        let enters = only_if(is_below & !skips_quadratic, 1.0);
        let leaves = only_if((p <= delta) & !skips_quadratic, 1.0);
        let slope_jump = only_if(skips_quadratic, 2.0 * delta);

        let r = p + entries[i] * q + delta;
        enter.values[i] = enters * r * r / 2.0 + slope_jump * (r - delta);
        enter.slopes[i] = (enters * r + slope_jump) * q;
        enter.curvatures[i] = enters * q * q;

        let r = p + exits[i] * q - delta;
        leave.values[i] = -leaves * r * r / 2.0;
        leave.slopes[i] = -leaves * r * q;
        leave.curvatures[i] = -leaves * q * q;
    }
    deposit::<4>(&mut sums.deposits, &sums.enter, rows);
    deposit::<4>(&mut sums.deposits, &sums.leave, rows);
}

#[inline(always)]
fn only_if(wanted: bool, value: f64) -> f64 {
    if wanted { value } else { 0.0 }
}

#[inline(always)]
fn deposit<const TERMS: usize>(deposits: &mut [[Deposit; COPIES]], hinges: &Hinges, rows: usize) {
    for i in 0..rows.min(BLOCK) {
        let terms = [
            hinges.values[i],
            hinges.slopes[i],
            hinges.curvatures[i],
            0.0,
        ];
        let Deposit(sums) = &mut deposits[hinges.points[i] as usize][i % COPIES];
        for term in 0..TERMS {
            sums[term] += terms[term];
        }
    }
}
