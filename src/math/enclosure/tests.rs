use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;

use super::Enclosure;
use crate::math::gamma;

type Unary = (&'static str, fn(Enclosure) -> Enclosure, fn(f64) -> f64);
type Binary = (
    &'static str,
    fn(Enclosure, Enclosure) -> Enclosure,
    fn(f64, f64) -> f64,
);

const UNARY: [Unary; 32] = [
    ("-", |x| -x, |x| -x),
    ("abs", Enclosure::abs, f64::abs),
    ("recip", Enclosure::recip, |x| 1.0 / x),
    ("square", Enclosure::square, |x| x * x),
    (
        "cube",
        |x| x.pow(Enclosure::exact(3.0)),
        |x| libm::pow(x, 3.0),
    ),
    (
        "^8",
        |x| x.pow(Enclosure::exact(8.0)),
        |x| libm::pow(x, 8.0),
    ),
    (
        "^11",
        |x| x.pow(Enclosure::exact(11.0)),
        |x| libm::pow(x, 11.0),
    ),
    (
        "^-2",
        |x| x.pow(Enclosure::exact(-2.0)),
        |x| libm::pow(x, -2.0),
    ),
    ("sqrt", Enclosure::sqrt, f64::sqrt),
    ("exp", Enclosure::exp, libm::exp),
    ("ln", Enclosure::ln, libm::log),
    ("log2", Enclosure::log2, libm::log2),
    ("log10", Enclosure::log10, libm::log10),
    ("sin", Enclosure::sin, libm::sin),
    ("cos", Enclosure::cos, libm::cos),
    ("tan", Enclosure::tan, libm::tan),
    ("asin", Enclosure::asin, libm::asin),
    ("acos", Enclosure::acos, libm::acos),
    ("atan", Enclosure::atan, libm::atan),
    ("sinh", Enclosure::sinh, libm::sinh),
    ("cosh", Enclosure::cosh, libm::cosh),
    ("tanh", Enclosure::tanh, libm::tanh),
    ("sigmoid", Enclosure::sigmoid, |x| 1.0 / (1.0 + (-x).exp())),
    ("softplus", Enclosure::softplus, softplus),
    ("erf", Enclosure::erf, libm::erf),
    ("lgamma", Enclosure::lgamma, gamma::lgamma),
    ("digamma", Enclosure::digamma, gamma::digamma),
    ("trigamma", Enclosure::trigamma, gamma::trigamma),
    ("relu", Enclosure::relu, |x| x.max(0.0)),
    ("sign", Enclosure::sign, sign),
    ("floor", Enclosure::floor, f64::floor),
    ("ceil", Enclosure::ceil, f64::ceil),
];

const BINARY: [Binary; 7] = [
    ("+", |a, b| a + b, |a, b| a + b),
    ("-", |a, b| a - b, |a, b| a - b),
    ("*", |a, b| a * b, |a, b| a * b),
    ("/", |a, b| a / b, |a, b| a / b),
    ("^", Enclosure::pow, libm::pow),
    ("min", Enclosure::min, f64::min),
    ("max", Enclosure::max, f64::max),
];

fn softplus(x: f64) -> f64 {
    if x > 40.0 { x } else { x.exp().ln_1p() }
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

/// Ordinary numbers, the places where functions turn or end, and the extremes of floats.
fn number(random: &mut Rng) -> f64 {
    let size = match random.u8(..6) {
        0 => f64::from(random.u8(..4)),
        1 => f64::from(random.u8(..9)) * FRAC_PI_2,
        2 => 10f64.powf(random.f64() * 630.0 - 322.0),
        3 => 10f64.powf(random.f64() * 20.0 - 3.0),
        _ => random.f64() * 4.0,
    };
    if random.bool() { size } else { -size }
}

fn interval(random: &mut Rng) -> Enclosure {
    let a = number(random);
    let b = match random.u8(..4) {
        0 => a,
        1 => a + random.f64(),
        _ => number(random),
    };
    Enclosure::new(a.min(b), a.max(b))
}

fn member(of: Enclosure, random: &mut Rng) -> f64 {
    let share = random.f64();
    let between = of.low * (1.0 - share) + of.high * share;
    let choices = [of.low, of.high, between, between.round(), number(random)];
    choices[random.usize(..choices.len())].clamp(of.low, of.high)
}

/// One step of a calculation, done both ways.
#[derive(Clone, Copy, Debug)]
struct Pair {
    bounds: Enclosure,
    value: f64,
}

impl Pair {
    fn random(random: &mut Rng) -> Self {
        let bounds = interval(random);
        let value = member(bounds, random);
        Self { bounds, value }
    }

    #[track_caller]
    fn check(self, name: &str, arguments: &[Self]) {
        let is_sound = if self.value.is_nan() {
            !self.bounds.is_continuous()
        } else if self.value.is_infinite() {
            // The sign of 1/0 is that of the zero, which a real number does not have.
            self.bounds.magnitude() == f64::INFINITY
        } else {
            self.bounds.contains(self.value)
        };
        assert!(is_sound, "{name} of {arguments:?} gave {self:?}");
    }

    fn unary(self, (name, enclose, compute): Unary) -> Self {
        let result = Self {
            bounds: enclose(self.bounds),
            value: compute(self.value),
        };
        result.check(name, &[self]);
        result
    }

    fn binary(self, other: Self, (name, enclose, compute): Binary) -> Self {
        let result = Self {
            bounds: enclose(self.bounds, other.bounds),
            value: compute(self.value, other.value),
        };
        result.check(name, &[self, other]);
        result
    }
}

#[test]
fn every_function_is_enclosed() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let (a, b) = (Pair::random(&mut random), Pair::random(&mut random));
        for function in UNARY {
            a.unary(function);
        }
        for operator in BINARY {
            a.binary(b, operator);
        }
    }
}

#[test]
fn every_step_of_a_random_formula_is_enclosed() {
    let mut random = Rng::with_seed(2);
    for _ in 0..20_000 {
        let mut steps = vec![Pair::random(&mut random), Pair::random(&mut random)];
        for _ in 0..12 {
            let [a, b] = [(); 2].map(|()| steps[random.usize(..steps.len())]);
            let next = if random.bool() {
                a.unary(UNARY[random.usize(..UNARY.len())])
            } else {
                a.binary(b, BINARY[random.usize(..BINARY.len())])
            };
            if next.value.is_finite() {
                steps.push(next);
            }
        }
    }
}

#[test]
fn sums_and_products_hold_the_exact_result() {
    // Whole numbers of 60 bits round as floats do, and `i128` has their exact results.
    let mut random = Rng::with_seed(3);
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| (random.i64(..) >> random.u8(3..40)) as f64);
        let (x, y) = (Enclosure::exact(a), Enclosure::exact(b));
        let (a, b) = (a as i128, b as i128);
        for (bounds, exact) in [(x + y, a + b), (x - y, a - b), (x * y, a * b)] {
            assert!(
                (bounds.low as i128..=bounds.high as i128).contains(&exact),
                "{a} and {b}"
            );
        }
    }
}

#[test]
fn bounds_at_a_point_are_tight() {
    for (name, enclose, compute) in UNARY {
        let width = enclose(Enclosure::exact(0.7)).width();
        assert!(
            width <= 3e-14 * compute(0.7).abs().max(1.0),
            "{name}: {width}"
        );
    }
}

#[test]
fn overflow_and_underflow_keep_their_signs() {
    let huge = Enclosure::exact(1000.0).exp();
    assert!(huge.low > 1e308 && huge.high == f64::INFINITY);
    assert!((huge - huge).contains(0.0) && (huge / huge).contains(1.0));
    let tiny = Enclosure::exact(-1000.0).exp();
    assert!((tiny * huge).contains(1.0));
    for small in [
        tiny,
        tiny * tiny,
        tiny.pow(Enclosure::exact(3.0)),
        tiny.sin(),
    ] {
        assert!(small.low == 0.0 && small.high > 0.0, "{small:?}");
    }
}

#[test]
fn gaps_poles_and_jumps_are_not_continuous_but_kinks_are() {
    let around_zero = Enclosure::new(-0.5, 0.5);
    let broken = [
        around_zero.sqrt(),
        around_zero.abs().ln(),
        around_zero.recip().atan(),
        around_zero.floor() * Enclosure::ZERO,
        around_zero.sign(),
        around_zero.pow(Enclosure::exact(1.5)),
        around_zero.abs().pow(around_zero.abs()),
        Enclosure::new(1.0, PI).tan(),
    ];
    for bounds in broken {
        assert!(!bounds.is_continuous(), "{bounds:?}");
    }
    let whole = [
        around_zero.abs().sqrt(),
        around_zero.relu(),
        around_zero.pow(Enclosure::exact(3.0)),
        Enclosure::new(0.1, 0.9).floor(),
    ];
    for bounds in whole {
        assert!(bounds.is_continuous(), "{bounds:?}");
    }
    assert!((Enclosure::new(-2.0, -1.0).ln() + Enclosure::ONE).is_empty());
}
