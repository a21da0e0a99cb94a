//! Absolute and Huber loss along an even line of points, in O(rows + points).
//!
//! At point k a row's residual is r = p + kq, with q ≥ 0 after a change of sign. Then
//! |r| = −r + 2r₊, and Huber's loss is −δr − δ²/2 + ½(r + δ)₊² − ½(r − δ)₊². Each bracket switches
//! on at a known point, where it deposits its value, slope and curvature. Integrating the deposits
//! gives every total. Deposits are measured from their own point, which keeps them small.
//! The error is a few units in the last place of the line's largest total.

use multiversion::multiversion;

use super::rows::BLOCK;
use crate::request::Loss;
use crate::vector::{ROUNDER, greater, lesser, sum_by};

/// Neighbouring rows deposit into different copies, so that no addition waits on the last.
pub const COPIES: usize = 4;

/// Sums that one vector instruction can add to: here value, slope and curvature.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Deposit(pub [f64; 4]);

/// One bracket of each row of a block.
struct Brackets {
    points: [u32; BLOCK],
    values: [f64; BLOCK],
    slopes: [f64; BLOCK],
    curvatures: [f64; BLOCK],
}

pub struct PiecewiseSums {
    /// Huber's δ; `None` for absolute error.
    delta: Option<f64>,
    step: f64,
    /// One more than there are points, for brackets that never switch on.
    deposits: Vec<[Deposit; COPIES]>,
    brackets: [Brackets; 2],
}

impl PiecewiseSums {
    pub fn new(loss: Loss, step: f64, points: usize) -> Self {
        let empty = || Brackets {
            points: [0; BLOCK],
            values: [0.0; BLOCK],
            slopes: [0.0; BLOCK],
            curvatures: [0.0; BLOCK],
        };
        Self {
            delta: if let Loss::Huber(delta) = loss {
                Some(delta)
            } else {
                None
            },
            step,
            deposits: vec![Default::default(); points + 1],
            brackets: [empty(), empty()],
        }
    }

    /// Adds rows whose residuals start at `z` and grow by `along` per unit of the parameter.
    pub fn add(&mut self, z: &mut [f64], along: &[f64]) {
        add_block(self, z, along);
    }

    pub fn integrate(self, totals: &mut [f64]) {
        let (mut value, mut slope, mut curvature) = (0.0, 0.0, 0.0);
        let mut largest: f64 = 0.0;
        for (total, copies) in totals.iter_mut().zip(&self.deposits) {
            for Deposit([more_value, more_slope, more_curvature, _]) in copies {
                value += more_value;
                slope += more_slope;
                curvature += more_curvature;
            }
            largest = largest.max(value);
            // What is left at an exact fit is rounding.
            *total = if value < largest * 64.0 * f64::EPSILON {
                0.0
            } else {
                value
            };
            value += slope + curvature / 2.0;
            slope += curvature;
        }
    }
}

/// The first point past `crossing`, at most `never`, as a float and as an index.
/// On an exact tie either side is right, since the pieces meet there.
#[inline(always)]
pub fn first_after(crossing: f64, never: f64) -> (f64, u32) {
    let shifted = lesser(greater(crossing + 0.5, 0.0), never) + ROUNDER;
    (shifted - ROUNDER, shifted.to_bits() as u32)
}

#[multiversion(targets = "simd")]
fn add_block(sums: &mut PiecewiseSums, p: &mut [f64], along: &[f64]) {
    let rows = p.len().min(BLOCK);
    let (p, along, q) = (&mut p[..rows], &along[..rows], &mut [0.0; BLOCK][..rows]);
    for i in 0..rows {
        p[i] = if along[i] < 0.0 { -p[i] } else { p[i] };
        q[i] = along[i].abs() * sums.step;
    }
    let never = (sums.deposits.len() - 1) as f64;
    let first_after = |crossing: f64| first_after(crossing, never);
    let [enter, leave] = &mut sums.brackets;
    let (start, growth) = (sum_by(p, |p| p), sum_by(q, |q| q));
    let Deposit([value, slope, ..]) = &mut sums.deposits[0][0];
    let Some(delta) = sums.delta else {
        (*value, *slope) = (*value - start, *slope - growth);
        for i in 0..rows {
            let (k, point) = first_after(-p[i] / q[i]);
            (enter.points[i], enter.values[i], enter.slopes[i]) =
                (point, 2.0 * (p[i] + k * q[i]), 2.0 * q[i]);
        }
        return deposit::<2>(&mut sums.deposits, enter, rows);
    };
    // The first point takes each row's own piece, so that a large δ never swamps a small loss.
    let (value_0, slope_0, curvature_0) = (
        &mut [0.0; BLOCK][..rows],
        &mut [0.0; BLOCK][..rows],
        &mut [0.0; BLOCK][..rows],
    );
    for i in 0..rows {
        let (p, q) = (p[i], q[i]);
        let (inverse, below, above) = (1.0 / q, p < -delta, p > delta);
        let (k_enter, point_enter) = first_after((-delta - p) * inverse);
        let (k_leave, point_leave) = first_after((delta - p) * inverse);
        let (r_enter, r_leave) = (p + k_enter * q + delta, p + k_leave * q - delta);
        // A row that steps clean over the quadratic zone deposits the brackets' difference, a line.
        let leaps = below & (point_enter == point_leave);
        let pick = |wanted: bool, value: f64| if wanted { value } else { 0.0 };
        let (enters, leaves) = (below & !leaps, !above & !leaps);
        value_0[i] = Loss::Huber(delta).value(p);
        slope_0[i] = lesser(greater(p, -delta), delta) * q;
        curvature_0[i] = pick(!below & !above, q * q);
        enter.points[i] = point_enter;
        enter.values[i] =
            pick(enters, r_enter * r_enter / 2.0) + pick(leaps, 2.0 * delta * (r_enter - delta));
        enter.slopes[i] = (pick(enters, r_enter) + pick(leaps, 2.0 * delta)) * q;
        enter.curvatures[i] = pick(enters, q * q);
        leave.points[i] = point_leave;
        leave.values[i] = pick(leaves, -r_leave * r_leave / 2.0);
        leave.slopes[i] = pick(leaves, -r_leave * q);
        leave.curvatures[i] = pick(leaves, -q * q);
    }
    for (sum, terms) in sums.deposits[0][0]
        .0
        .iter_mut()
        .zip([value_0, slope_0, curvature_0])
    {
        *sum += sum_by(terms, |term| term);
    }
    deposit::<4>(&mut sums.deposits, enter, rows);
    deposit::<4>(&mut sums.deposits, leave, rows);
}

#[inline(always)]
fn deposit<const TERMS: usize>(
    deposits: &mut [[Deposit; COPIES]],
    brackets: &Brackets,
    rows: usize,
) {
    for i in 0..rows.min(BLOCK) {
        let terms = [
            brackets.values[i],
            brackets.slopes[i],
            brackets.curvatures[i],
            0.0,
        ];
        let Deposit(sums) = &mut deposits[brackets.points[i] as usize][i % COPIES];
        for term in 0..TERMS {
            sums[term] += terms[term];
        }
    }
}
