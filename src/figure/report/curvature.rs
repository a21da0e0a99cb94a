//! The Hessian's eigenvalues, as the report has them.

use serde::Serialize;

use crate::analysis::Study;

/// How J curves at one point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Curvature {
    /// The whole θ.
    pub theta: Vec<f64>,
    /// Those of the Hessian in the swept parameters, ascending.
    pub eigenvalues: Vec<f64>,
}

impl Curvature {
    pub(super) fn all(study: &Study) -> Vec<Self> {
        let mut all = Vec::new();
        for quadratic in &study.quadratics {
            let signed = quadratic
                .axes
                .iter()
                .map(|axis| study.heights.sense.signed(axis.0));
            let mut eigenvalues: Vec<f64> = signed.collect();
            eigenvalues.sort_by(f64::total_cmp);
            all.push(Self {
                theta: quadratic.at.theta.clone(),
                eigenvalues,
            });
        }
        all
    }
}
