//! What one row adds to the cost, as a function of its z.

use multiversion::multiversion;

use crate::math::vector::{greater, lesser, sum_by};

pub trait Term: Sync {
    fn value(&self, z: f64) -> f64;

    /// The derivative, taken as 0 at a kink.
    fn slope(&self, z: f64) -> f64;

    /// The second derivative, taken as 0 at a kink.
    fn curvature(&self, z: f64) -> f64;

    fn is_convex(&self) -> bool;

    /// The term's shape, if it is two straight lines and what joins them. A term with a kink has
    /// one; any other is taken to be smooth.
    fn elbow(&self) -> Option<Elbow> {
        None
    }

    /// Σ value over one block of rows.
    fn total(&self, z: &[f64]) -> f64 {
        total(self, z)
    }

    /// Replaces each z by its slope.
    fn to_slopes(&self, z: &mut [f64]) {
        map_in_place(z, |z| self.slope(z));
    }

    /// Replaces each z by its curvature.
    fn to_curvatures(&self, z: &mut [f64]) {
        map_in_place(z, |z| self.curvature(z));
    }
}

#[multiversion(targets = "simd")]
fn total<T: Term + ?Sized>(term: &T, z: &[f64]) -> f64 {
    sum_by(z, |z| term.value(z))
}

/// In vector code, if `function` is inlined and has no branches.
#[multiversion(targets = "simd")]
pub fn map_in_place<F: Fn(f64) -> f64>(values: &mut [f64], function: F) {
    for value in values {
        *value = function(*value);
    }
}

/// A generalised Huber function: two straight lines, joined by a parabola (the *bend*) or meeting
/// in a kink. The slope is (z − corner) / softness, clamped between `left` and `right`.
#[derive(Clone, Copy, Debug)]
pub struct Elbow {
    pub corner: f64,
    /// The slope far to the left, at most 0.
    pub left: f64,
    /// The slope far to the right, at least 0.
    pub right: f64,
    /// 0 for a kink. Only an elbow with some softness is itself a sound [`Term`].
    pub softness: f64,
}

impl Elbow {
    #[inline(always)]
    pub fn huber(delta: f64) -> Self {
        Self {
            corner: 0.0,
            left: -delta,
            right: delta,
            softness: 1.0,
        }
    }

    /// How much the slope rises from one line to the other.
    pub fn turn(self) -> f64 {
        self.right - self.left
    }

    /// The parabola's slope, carried on past its ends.
    #[inline(always)]
    pub fn unbounded_slope(self, z: f64) -> f64 {
        (z - self.corner) * self.softness.recip()
    }
}

impl Term for Elbow {
    #[inline(always)]
    fn value(&self, z: f64) -> f64 {
        let slope = self.slope(z);
        slope * (z - self.corner - self.softness * slope / 2.0)
    }

    #[inline(always)]
    fn slope(&self, z: f64) -> f64 {
        lesser(greater(self.unbounded_slope(z), self.left), self.right)
    }

    #[inline(always)]
    fn curvature(&self, z: f64) -> f64 {
        f64::from(self.slope(z) == self.unbounded_slope(z)) * self.softness.recip()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn elbow(&self) -> Option<Elbow> {
        Some(*self)
    }
}

pub fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-z))
}

/// ln(1 + eᶻ), without overflow.
pub fn softplus(z: f64) -> f64 {
    z.max(0.0) + libm::log1p(libm::exp(-z.abs()))
}

/// Unlike `signum`, 0 at 0.
#[inline(always)]
pub fn sign(value: f64) -> f64 {
    f64::from(value > 0.0) - f64::from(value < 0.0)
}
