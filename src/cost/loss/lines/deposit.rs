//! A difference array for piecewise losses. A row adds ("deposits") a change at the point of the
//! line where its loss switches piece, and a running sum gives the totals.

use crate::math::vector::{ROUNDER, greater, lesser};

/// Neighbouring rows deposit into different copies, so that no addition waits on the last.
pub const COPIES: usize = 4;

/// Sums that one vector instruction can add to.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Deposit(pub [f64; 4]);

/// A point of the line, counted in two ways.
#[derive(Clone, Copy)]
pub struct LinePoint {
    pub steps: f64,
    pub index: u32,
}

/// The first point past `crossing`, at most `never`.
/// On an exact tie either side is right, since the pieces meet there.
#[inline(always)]
pub fn first_after(crossing: f64, never: f64) -> LinePoint {
    let shifted = lesser(greater(crossing + 0.5, 0.0), never) + ROUNDER;
    LinePoint {
        steps: shifted - ROUNDER,
        index: shifted.to_bits() as u32,
    }
}
