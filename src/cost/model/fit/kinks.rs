//! The Nelder–Mead method, for a fit that has stalled on a kink or an edge of the model itself.
//!
//! There the derivatives of h hold on one side only, and every step that they suggest crosses over.
//! Nelder–Mead uses no derivatives, and can follow the kink.

use super::marquardt::WeightedSquares;
use super::problem::ModelProblem;
use crate::math::nelder_mead;
use crate::math::nelder_mead::EvaluatedPoint;

/// The simplex's first edges, relative to each parameter. A simplex can collapse early, so it is
/// restarted smaller.
const EDGES: [f64; 3] = [1e-2, 1e-3, 1e-5];
/// The customary limit on iterations.
const MOVES_PER_PARAMETER: usize = 200;
/// The work allowed for one simplex, in estimated nanoseconds. No clock is read.
const BUDGET: usize = 500_000_000;

impl ModelProblem {
    pub fn refine_by_nelder_mead(&self, mut fit: EvaluatedPoint) -> EvaluatedPoint {
        // Where that is exact, the linear parameters are solved for and leave a smaller simplex.
        let projects =
            self.scoring.loss.is_quadratic() && self.scoring.penalty_weights().lasso == 0.0;
        let moving = if projects {
            self.nonlinear()
        } else {
            &self.free
        };
        let squares = WeightedSquares::plain(self, fit.point.len());
        let corner = |point| {
            if projects {
                self.project(&squares, point)
            } else {
                self.fit_at(point)
            }
        };
        let moves = (MOVES_PER_PARAMETER * moving.len()).min(BUDGET / self.step_nanoseconds());
        for edge in EDGES {
            let lowest = nelder_mead::minimise_around(&fit, moving, edge, &corner, moves);
            if !self.is_lower(&lowest, &fit) {
                break;
            }
            fit = lowest;
        }
        fit
    }
}
