//! Finds redundant parameters, as in a·b·x, by Gram–Schmidt on the Jacobian's columns.
//!
//! A fit can drift along such a valley to any size, and look as if it had no minimum.

use nalgebra::DVector;

use super::problem::ModelProblem;

/// A column is dependent if less than this share of it remains: well above rounding, and below what
/// ill-conditioned models leave.
const DEPENDENT: f64 = 1e-11;

impl ModelProblem {
    /// The parameters whose derivatives near `point` are combinations of earlier ones. Linear ones come earliest.
    pub fn redundant(&self, point: &[f64]) -> Vec<usize> {
        // Away from round values, where derivatives could agree by accident.
        let mut random = fastrand::Rng::with_seed(0);
        let point: Vec<f64> = point
            .iter()
            .map(|value| value * (0.75 + random.f64() / 2.0))
            .collect();
        let table = self.tabulate(&self.jacobian, &point);
        let mut basis: Vec<DVector<f64>> = Vec::new();
        let mut redundant = Vec::new();
        for (&parameter, column) in self.free.iter().zip(&table[1..]) {
            let mut rest = DVector::from_column_slice(column).normalize();
            // Twice, which leaves Gram–Schmidt accurate to rounding.
            for direction in basis.iter().chain(&basis) {
                rest -= direction * direction.dot(&rest);
            }
            if rest.norm() < DEPENDENT {
                redundant.push(parameter);
            } else if rest.norm().is_finite() {
                basis.push(rest.normalize());
            }
        }
        redundant
    }
}
