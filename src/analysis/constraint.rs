//! A penalty seen as a region of slopes, which the unpenalised contours touch.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::plan::Plan;
use super::solved_cost::SolvedCost;
use crate::cost::loss::Solution;
use crate::cost::{Cost, Profile, Sample, Slice};
use crate::math::grid::Pair;
use crate::request::Penalty;
use crate::request::error::Result;

const CIRCLE_CORNERS: u32 = 120;

/// The region of slopes that a penalty amounts to.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub penalty: Penalty,
    pub radius: f64,
    /// The height of the contour that touches it.
    pub height: f64,
    /// The fit with no penalty. `None` where further slopes are held, since it then lies off the plane.
    pub unpenalised: Option<Pair>,
}

impl Constraint {
    /// The closed outline of the slopes that are allowed.
    pub fn outline(self) -> impl Iterator<Item = Pair> {
        let corners = match self.penalty {
            Penalty::Lasso(_) => 4,
            Penalty::Ridge(_) | Penalty::None => CIRCLE_CORNERS,
        };
        (0..=corners).map(move |corner| {
            let (sine, cosine) = (TAU * f64::from(corner) / f64::from(corners)).sin_cos();
            [cosine * self.radius, sine * self.radius]
        })
    }
}

/// A solved cost's cost with its penalty taken off.
pub(super) struct Unpenalised {
    /// Over the same two slopes.
    pub slice: Slice,
    /// The lowest point of that slice.
    pub centre: Solution,
    /// The best θ of all, given what is fixed.
    pub fit: Option<Sample>,
    pub constraint: Constraint,
}

impl Unpenalised {
    /// `None` for a cost with no penalty.
    pub fn new(solved_cost: &SolvedCost, plan: &Plan) -> Result<Option<Self>> {
        let Some(predictor) = solved_cost.cost.predictor() else {
            return Ok(None);
        };
        let (loss, penalty) = (predictor.scoring().loss, predictor.scoring().penalty);
        if penalty == Penalty::None {
            return Ok(None);
        }
        let plain = with_profiled_intercept(
            predictor.rescored(loss, Penalty::None),
            solved_cost.slice.profiled_intercept(),
        );
        let fixed = solved_cost.fixed(plan);
        let mut held = fixed.clone();
        for (index, value) in solved_cost.slice.held() {
            held[index] = Some(value);
        }
        let (Some(centre), Some(fit)) = (plain.solve(&held)?, plain.solve(&fixed)?) else {
            return Ok(None);
        };
        let slice = plain.slice(&solved_cost.anchor.theta, &solved_cost.slice.moving);
        let touch = solved_cost.slice.anchor();
        let lowest = slice.point(&centre.theta);
        let constraint = Constraint {
            penalty,
            radius: match penalty {
                Penalty::Lasso(_) => touch[0].abs() + touch[1].abs(),
                Penalty::Ridge(_) | Penalty::None => touch[0].hypot(touch[1]),
            },
            height: slice.value(&touch),
            unpenalised: (centre.attained && held == fixed).then(|| [lowest[0], lowest[1]]),
        };
        let fit = fit.attained.then(|| plain.sample(&fit.theta));
        Ok(Some(Self {
            slice,
            centre,
            fit,
            constraint,
        }))
    }
}

/// The cost with `intercept`, if there is one, always at its best.
pub(super) fn with_profiled_intercept(cost: Cost, intercept: Option<usize>) -> Cost {
    match intercept {
        Some(intercept) => Arc::new(Profile { cost, intercept }),
        None => cost,
    }
}
