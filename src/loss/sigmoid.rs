//! The two sigmoid losses in vector code, with no exponential or logarithm per term.
//!
//! Along an even line eᶻ and e⁻ᶻ each grow by a constant factor. The logistic loss is
//! z₊ + ln(1 + e^−|z|), and a sum of logarithms is the logarithm of a product. The product is kept
//! less one, so that tiny costs survive.

use multiversion::multiversion;

use super::rows::BLOCK;
use crate::request::Loss;
use crate::vector::{LANES, exp, greater, lesser, sum_by};

/// Each factor is at most 2, so this many groups of lanes cannot overflow a product.
const GROUPS_PER_PRODUCT: usize = 1000 / LANES;
/// Exponentials are renewed before z has moved this far, and start no further out than `FURTHEST`.
/// They then never leave the normal floats, and a clamped term is wrong by under e⁻²⁸⁰.
const TRAVEL: f64 = 200.0;
const FURTHEST: f64 = 480.0;

type Lanes = [f64; LANES];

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
    fn add<const LOGISTIC: bool>(&mut self, lane: usize, z: f64, up: f64, down: f64) {
        if LOGISTIC {
            self.sum[lane] += greater(z, 0.0);
            self.product[lane] = multiply(self.product[lane], lesser(up, down));
        } else {
            let error = 1.0 / (1.0 + down);
            self.sum[lane] += 0.5 * error * error;
        }
    }

    #[inline(always)]
    fn total(&self) -> f64 {
        sum_by(&self.sum, |term| term) + self.product.into_iter().fold(0.0, multiply).ln_1p()
    }
}

/// (1 + a)(1 + b) − 1.
#[inline(always)]
fn multiply(a: f64, b: f64) -> f64 {
    a + b + a * b
}

#[inline(always)]
fn bounded_exp(z: f64) -> f64 {
    exp(lesser(greater(z, -FURTHEST), FURTHEST))
}

/// σ(z) without branches.
#[inline(always)]
pub fn quick(z: f64) -> f64 {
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

/// Σ loss over one block of rows.
#[inline(always)]
pub fn total(loss: Loss, z: &[f64]) -> f64 {
    let (mut partial, mut smalls) = (Partial::default(), [0.0; BLOCK]);
    // The exponentials get a loop to themselves, where their long chains can overlap.
    let is_logistic = loss == Loss::Logistic;
    smalls
        .iter_mut()
        .zip(z)
        .for_each(|(small, &z)| *small = bounded_exp(if is_logistic { -z.abs() } else { -z }));
    let groups = groups(z, -FURTHEST).zip(groups(
        &smalls[..z.len()],
        if is_logistic { 0.0 } else { f64::INFINITY },
    ));
    if is_logistic {
        groups.for_each(|(z, small)| {
            (0..LANES).for_each(|lane| partial.add::<true>(lane, z[lane], small[lane], small[lane]))
        });
    } else {
        groups.for_each(|(z, down)| {
            (0..LANES).for_each(|lane| partial.add::<false>(lane, z[lane], 0.0, down[lane]))
        });
    }
    partial.total()
}

/// Σ loss at each point of a line.
pub struct SigmoidSums<'a> {
    loss: Loss,
    step: f64,
    partials: Vec<Partial>,
    groups: usize,
    totals: &'a mut [f64],
}

impl<'a> SigmoidSums<'a> {
    pub fn new(loss: Loss, step: f64, totals: &'a mut [f64]) -> Self {
        totals.fill(0.0);
        Self {
            loss,
            step,
            partials: vec![Partial::default(); totals.len()],
            groups: 0,
            totals,
        }
    }

    /// Adds rows that start at `z` and grow by `along` per unit of the parameter.
    pub fn add(&mut self, z: &[f64], along: &[f64]) {
        let groups = z.len().div_ceil(LANES);
        if self.groups + groups > GROUPS_PER_PRODUCT {
            self.flush();
        }
        self.groups += groups;
        match self.loss {
            Loss::Logistic => add_block::<true>(&mut self.partials, z, along, self.step),
            _ => add_block::<false>(&mut self.partials, z, along, self.step),
        }
    }

    /// Moves what has been added into the totals.
    pub fn flush(&mut self) {
        for (total, partial) in self.totals.iter_mut().zip(&mut self.partials) {
            *total += std::mem::take(partial).total();
        }
        self.groups = 0;
    }
}

#[multiversion(targets = "simd")]
fn add_block<const LOGISTIC: bool>(partials: &mut [Partial], z: &[f64], along: &[f64], step: f64) {
    for (start, mut stride) in groups(z, -FURTHEST).zip(groups(along, 0.0)) {
        let (mut grow, mut shrink, mut fastest) = ([0.0; LANES], [0.0; LANES], 0.0);
        for lane in 0..LANES {
            stride[lane] *= step;
            grow[lane] = bounded_exp(stride[lane]);
            shrink[lane] = 1.0 / grow[lane];
        }
        stride
            .iter()
            .for_each(|stride| fastest = greater(stride.abs(), fastest));
        let run = ((TRAVEL / fastest) as usize).clamp(1, partials.len());
        let mut k = 0.0;
        for partials in partials.chunks_mut(run) {
            let (mut up, mut down) = ([0.0; LANES], [0.0; LANES]);
            for lane in 0..LANES {
                up[lane] = bounded_exp(start[lane] + k * stride[lane]);
                down[lane] = 1.0 / up[lane];
            }
            for partial in partials {
                for lane in 0..LANES {
                    partial.add::<LOGISTIC>(
                        lane,
                        start[lane] + k * stride[lane],
                        up[lane],
                        down[lane],
                    );
                    up[lane] *= grow[lane];
                    down[lane] *= shrink[lane];
                }
                k += 1.0;
            }
        }
    }
}
