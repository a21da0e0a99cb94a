//! ln Γ and its first two derivatives. All are undefined unless x > 0, which keeps a likelihood's
//! parameters away from the poles between the negative integers.

/// Where ln Γ is least.
pub const LGAMMA_TURNS_AT: f64 = 1.461_632_144_968_362_2;
/// From here on, the first term that the asymptotic series leave out is below 10⁻¹⁶.
const LARGE: f64 = 12.0;
/// B₂, B₄, …
const BERNOULLI: [f64; 7] = [
    1.0 / 6.0,
    -1.0 / 30.0,
    1.0 / 42.0,
    -1.0 / 30.0,
    5.0 / 66.0,
    -691.0 / 2730.0,
    7.0 / 6.0,
];

pub fn lgamma(x: f64) -> f64 {
    if x >= 0.0 { libm::lgamma(x) } else { f64::NAN }
}

/// ψ(x) ≈ ln x − 1/2x − Σ B₂ₖ/(2k x²ᵏ), after the recurrence ψ(x) = ψ(x + 1) − 1/x.
pub fn digamma(x: f64) -> f64 {
    let (x, passed) = raised(x, f64::recip);
    libm::log(x) - 0.5 / x - series(x, f64::recip) - passed
}

/// ψ′(x) ≈ (1 + 1/2x + Σ B₂ₖ/x²ᵏ)/x, after the recurrence ψ′(x) = ψ′(x + 1) + 1/x².
pub fn trigamma(x: f64) -> f64 {
    let (x, passed) = raised(x, |x| x.recip() * x.recip());
    (1.0 + 0.5 / x + series(x, |_| 1.0)) / x + passed
}

/// x raised by whole steps until it is large, and the sum of `term` over the values that it passed.
fn raised(x: f64, term: impl Fn(f64) -> f64) -> (f64, f64) {
    let mut x = if x >= 0.0 { x.abs() } else { f64::NAN };
    let mut passed = 0.0;
    while x < LARGE {
        passed += term(x);
        x += 1.0;
    }
    (x, passed)
}

/// Σ weight(2k) B₂ₖ/x²ᵏ, by Horner's rule.
fn series(x: f64, weight: impl Fn(f64) -> f64) -> f64 {
    let terms = BERNOULLI.iter().enumerate().rev();
    terms.fold(0.0, |sum, (index, bernoulli)| {
        (sum + bernoulli * weight(2.0 * (index + 1) as f64)) / (x * x)
    })
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{LN_2, PI};

    use super::*;
    use crate::testing::assert_near;

    #[test]
    fn values_match_their_closed_forms() {
        const EULER: f64 = 0.577_215_664_901_532_9;
        assert_near(lgamma(0.5), PI.sqrt().ln(), 1e-15);
        assert_near(lgamma(6.0), 120f64.ln(), 1e-15);
        assert_near(digamma(0.5), -EULER - 2.0 * LN_2, 4e-15);
        assert_near(trigamma(0.5), PI * PI / 2.0, 1e-15);
        for n in [1, 2, 11, 12, 13, 40] {
            let sum = |power: i32| (1..n).map(|k| f64::from(k).powi(power)).sum::<f64>();
            assert_near(digamma(f64::from(n)), sum(-1) - EULER, 4e-15);
            assert_near(trigamma(f64::from(n)), PI * PI / 6.0 - sum(-2), 1e-13);
        }
        assert!(digamma(LGAMMA_TURNS_AT).abs() < 4e-15);
        assert!(
            [lgamma, digamma, trigamma]
                .iter()
                .all(|function| function(-0.5).is_nan())
        );
    }
}
