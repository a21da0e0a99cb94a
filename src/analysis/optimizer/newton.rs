//! Newton's method: θ ← θ − αH⁻¹g, with nothing added to keep it from a saddle or a maximum.

use nalgebra::{DMatrix, DVector};

use super::updater::{Definition, LocalCost, Needs, StopReason, Updater};
use crate::math::tolerance::SOLVER_ERROR;

pub static DEFINITION: Definition = Definition {
    name: "newton",
    decays: &[],
    needs: Needs::Hessian,
    first_rate: Some(|_, _| 1.0),
    default_rate: Some(1.0),
    begin: |_, _| Box::new(Newton),
};

struct Newton;

impl Updater for Newton {
    fn direction(
        &mut self,
        slopes: &mut [f64],
        point: &[f64],
        cost: &dyn LocalCost,
    ) -> Result<(), StopReason> {
        let step = cost
            .hessian(point)
            .and_then(|hessian| solve(&hessian, slopes))
            .ok_or(StopReason::SingularHessian)?;
        slopes.copy_from_slice(step.as_slice());
        Ok(())
    }
}

/// H⁻¹g, by LU with full pivoting. H is first scaled to a unit diagonal, so that the parameters'
/// units cannot make it look singular.
fn solve(hessian: &DMatrix<f64>, gradient: &[f64]) -> Option<DVector<f64>> {
    let units = hessian.map_diagonal(|entry| {
        if entry == 0.0 {
            1.0
        } else {
            entry.abs().sqrt()
        }
    });
    let scaled = hessian.map_with_location(|i, j, entry| entry / units[i] / units[j]);
    if !scaled.iter().all(|entry| entry.is_finite()) {
        return None;
    }
    let factors = scaled.full_piv_lu();
    let pivots = factors.u().diagonal();
    if pivots.amin() <= SOLVER_ERROR * pivots.amax() {
        return None;
    }
    let scaled_gradient = DVector::from_column_slice(gradient).component_div(&units);
    Some(factors.solve(&scaled_gradient)?.component_div(&units))
}
