//! The sigmoid losses in vector code, with no exponential or logarithm per term.
//!
//! Along an even line eᶻ and e⁻ᶻ each grow by a constant factor. A term may be part plain and part
//! logarithm, and a sum of logarithms is the logarithm of a product. The product is kept less one,
//! so that tiny costs survive.

use multiversion::multiversion;

use super::line::RowLine;
use crate::cost::loss::rows::BLOCK;
use crate::cost::loss::term::Term;
use crate::math::vector::{LANES, exp, greater, lesser, sum_by};

/// Each factor is at most 2, so this many groups of lanes cannot overflow a product.
const GROUPS_PER_PRODUCT: usize = 1000 / LANES;
/// Exponentials are renewed before z has moved this far, and start no further out than `FURTHEST`.
/// They then never leave the normal floats, and a clamped term is wrong by under e⁻²⁸⁰.
const MOST_Z_CHANGE: f64 = 200.0;
const FURTHEST: f64 = 480.0;

type Lanes = [f64; LANES];

/// A term of the form plain + ln(1 + small), which vanishes as z falls.
pub trait SigmoidTerm: Term {
    /// The slope as a polynomial in σ(z), lowest power first.
    const SLOPE: &[f64];

    /// The plain part, given z and e⁻ᶻ.
    fn plain(z: f64, down: f64) -> f64;

    /// The small part, at most 1, given eᶻ and e⁻ᶻ. `None` if the term has no logarithm.
    fn small(up: f64, down: f64) -> Option<f64>;
}

/// Per lane: a plain sum, and a product less one.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Partial {
    sum: Lanes,
    product: Lanes,
}

impl Partial {
    /// Adds a term, given z, eᶻ and e⁻ᶻ.
    #[inline(always)]
    fn add<T: SigmoidTerm>(&mut self, lane: usize, z: f64, up: f64, down: f64) {
        self.sum[lane] += T::plain(z, down);
        if let Some(small) = T::small(up, down) {
            self.product[lane] = multiply(self.product[lane], small);
        }
    }

    #[inline(always)]
    fn total(&self) -> f64 {
        sum_by(&self.sum, |term| term) + libm::log1p(self.product.into_iter().fold(0.0, multiply))
    }
}

/// (1 + a)(1 + b) − 1.
#[inline(always)]
fn multiply(a: f64, b: f64) -> f64 {
    a + b + a * b
}

#[inline(always)]
pub fn bounded_exp(z: f64) -> f64 {
    exp(lesser(greater(z, -FURTHEST), FURTHEST))
}

/// σ(z) without branches.
#[inline(always)]
pub fn quick_sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + bounded_exp(-z))
}

/// Whole groups of lanes, the last filled up with `padding`.
#[inline(always)]
fn groups(values: &[f64], padding: f64) -> impl Iterator<Item = Lanes> {
    let (whole, rest) = values.as_chunks::<LANES>();
    let last = (!rest.is_empty())
        .then(|| std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(padding)));
    whole.iter().copied().chain(last)
}

/// Σ term over one block of rows.
#[multiversion(targets = "simd")]
pub fn total<T: SigmoidTerm>(z: &[f64]) -> f64 {
    // The exponentials get a loop to themselves, where their long chains can overlap.
    let downs = &mut [0.0; BLOCK][..z.len()];
    for (down, &z) in downs.iter_mut().zip(z) {
        *down = bounded_exp(-z);
    }
    let mut partial = Partial::default();
    for (z, down) in groups(z, -FURTHEST).zip(groups(downs, f64::INFINITY)) {
        for lane in 0..LANES {
            partial.add::<T>(lane, z[lane], down[lane].recip(), down[lane]);
        }
    }
    partial.total()
}

/// Σ term at each point of a line.
pub fn sum<T: SigmoidTerm>(line: &RowLine, totals: &mut [f64]) {
    let mut sums = Sums::new(line.step, totals.len());
    line.each_block(|z, along| sums.add::<T>(z, along));
    sums.finish(totals);
}

pub(super) struct Sums {
    step: f64,
    partials: Vec<Partial>,
    /// The groups of lanes that are in `partials` and not yet in `totals`.
    groups: usize,
    totals: Vec<f64>,
}

impl Sums {
    pub fn new(step: f64, points: usize) -> Self {
        Self {
            step,
            partials: vec![Partial::default(); points],
            groups: 0,
            totals: vec![0.0; points],
        }
    }

    /// Adds a block of rows that start at `z` and grow by `along` per unit of the parameter.
    pub fn add<T: SigmoidTerm>(&mut self, z: &[f64], along: &[f64]) {
        let groups = z.len().div_ceil(LANES);
        if self.groups + groups > GROUPS_PER_PRODUCT {
            self.flush();
        }
        self.groups += groups;
        add_block::<T>(&mut self.partials, z, along, self.step);
    }

    pub fn finish(mut self, totals: &mut [f64]) {
        self.flush();
        totals.copy_from_slice(&self.totals);
    }

    fn flush(&mut self) {
        for (total, partial) in self.totals.iter_mut().zip(&mut self.partials) {
            *total += std::mem::take(partial).total();
        }
        self.groups = 0;
    }
}

#[multiversion(targets = "simd")]
fn add_block<T: SigmoidTerm>(partials: &mut [Partial], z: &[f64], along: &[f64], step: f64) {
    for (start, mut stride) in groups(z, -FURTHEST).zip(groups(along, 0.0)) {
        let mut grow = [0.0; LANES];
        let mut shrink = [0.0; LANES];
        for lane in 0..LANES {
            stride[lane] *= step;
            grow[lane] = bounded_exp(stride[lane]);
            shrink[lane] = 1.0 / grow[lane];
        }
        let mut fastest = 0.0;
        for stride in stride {
            fastest = greater(stride.abs(), fastest);
        }
        let run = ((MOST_Z_CHANGE / fastest) as usize).clamp(1, partials.len());
        let mut k = 0.0;
        for partials in partials.chunks_mut(run) {
            let mut up = [0.0; LANES];
            let mut down = [0.0; LANES];
            for lane in 0..LANES {
                up[lane] = bounded_exp(start[lane] + k * stride[lane]);
                down[lane] = 1.0 / up[lane];
            }
            for partial in partials {
                for lane in 0..LANES {
                    partial.add::<T>(lane, start[lane] + k * stride[lane], up[lane], down[lane]);
                    up[lane] *= grow[lane];
                    down[lane] *= shrink[lane];
                }
                k += 1.0;
            }
        }
    }
}
