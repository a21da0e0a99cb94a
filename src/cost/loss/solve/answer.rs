//! A solver's input and output.

use nalgebra::DVector;

use super::dependence::Dependence;
use crate::cost::loss::problem::Problem;
use crate::cost::loss::term::Term;

/// Minimises Σ term + Σ penalty. `None` if it does not converge.
pub type Solver = fn(&Task) -> Option<Answer>;

pub struct Task<'a> {
    pub term: &'a dyn Term,
    pub problem: &'a Problem,
    pub dependence: &'a Dependence,
}

pub enum Answer {
    /// Not yet checked. Without a penalty, the dependent columns get θ = 0.
    Minimum {
        point: DVector<f64>,
        /// For an elbow, each row's slope there. Rounding in z hides those of the rows in the bend.
        slopes: Option<Vec<f64>>,
    },
    /// The cost approaches a bound that it never reaches. A good fit of modest size stands in.
    Unattained { stand_in: DVector<f64> },
}

impl Answer {
    pub fn smooth(point: DVector<f64>) -> Self {
        Self::Minimum {
            point,
            slopes: None,
        }
    }
}
