//! A penalty seen as a region of slopes, which the unpenalised contours touch.

use std::f64::consts::TAU;

use super::plan::Plan;
use super::solved_cost::SolvedCost;
use crate::cost::loss::Solution;
use crate::cost::{Sample, Slice};
use crate::math::enclosure::Enclosure;
use crate::math::formula::Order;
use crate::math::grid::Pair;
use crate::request::Penalty;
use crate::request::error::Result;

const CIRCLE_CORNERS: u32 = 120;
/// Where J on the region's outline is this many times J with no slopes, the contours around the
/// minimum are squeezed into a line.
const LARGEST_RISE: f64 = 1e3;
/// Two costs within this share of each other may differ only by the errors of their solvers.
const LEAST_RISE: f64 = 1e-10;

/// The region of slopes that a penalty amounts to.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub penalty: Penalty,
    pub radius: f64,
    /// Whether the map holds all of it, on equal axes. Otherwise it shows the edge near the minimum.
    pub is_shown_whole: bool,
    /// The height of the contour that touches it. `None` where the penalty has not raised J, since
    /// a contour at the least J would trace only rounding.
    pub height: Option<f64>,
    /// The fit with no penalty. `None` where further slopes are held, since it then lies off the plane,
    /// or where the penalised fit is as good.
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
        let plain = predictor.rescored(loss, Penalty::None);
        let fixed = solved_cost.fixed(plan);
        let mut held = fixed.clone();
        for (index, value) in solved_cost.slice.held() {
            held[index] = Some(value);
        }
        let (Some(centre), Some(fit)) = (plain.solve(&held)?, plain.solve(&fixed)?) else {
            return Ok(None);
        };
        let slice = solved_cost.slice.alike(&plain, &solved_cost.anchor.theta);
        let touch = solved_cost.slice.anchor();
        let lowest = slice.point(&centre.theta);
        let height = slice.value(&touch);
        let is_raised = height - slice.value(&lowest) > LEAST_RISE * height.abs();
        let mut constraint = Constraint {
            penalty,
            is_shown_whole: true,
            radius: match penalty {
                Penalty::Lasso(_) => touch[0].abs() + touch[1].abs(),
                Penalty::Ridge(_) | Penalty::None => touch[0].hypot(touch[1]),
            },
            height: is_raised.then_some(height),
            unpenalised: (centre.attained && held == fixed && is_raised)
                .then(|| [lowest[0], lowest[1]]),
        };
        constraint.is_shown_whole = plain.is_continuous()
            || is_tame_on_outline(&slice, constraint) && is_bounded_within(&slice, constraint);
        let fit = fit.attained.then(|| plain.sample(&fit.theta));
        Ok(Some(Self {
            slice,
            centre,
            fit,
            constraint,
        }))
    }
}

/// The region is centred on 0, and so may take a typed model to where it blows up or is undefined.
fn is_tame_on_outline(slice: &Slice, constraint: Constraint) -> bool {
    let ceiling = LARGEST_RISE * slice.value(&[0.0; 2]).max(constraint.height.unwrap_or(0.0));
    constraint
        .outline()
        .all(|point| slice.value(&point) <= ceiling)
}

/// A pole may lie between the corners of the outline, where only interval arithmetic is sure to find it.
fn is_bounded_within(slice: &Slice, Constraint { radius, .. }: Constraint) -> bool {
    let mut square: Vec<Enclosure> = slice
        .theta(&[0.0; 2])
        .into_iter()
        .map(Enclosure::exact)
        .collect();
    for &index in &slice.moving {
        square[index] = Enclosure::new(-radius, radius);
    }
    let equation = slice.cost.equation();
    equation.is_none_or(|it| {
        it.evaluator(Order::Value).enclosures(&square)[0]
            .width()
            .is_finite()
    })
}
