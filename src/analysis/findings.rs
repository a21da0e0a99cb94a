//! Facts about a study that several panels and the summary rely on, so that they always agree.

use super::{Constraint, DrawnCost, Minimum, Plan, Study};
use crate::request::{Interval, Scale};

/// A mark within this share of each range is on the minimum: the two agree in their six printed
/// digits.
const SAME_PLACE: f64 = 1e-6;
/// To detect a kink, slopes are compared this share of a value to either side of it: just above
/// rounding.
const RELATIVE_STEP: f64 = 1e-12;
const STEP_AT_ZERO: f64 = 1e-100;
/// At a kink the two slopes differ by this share. A smooth cost's differ by about `RELATIVE_STEP`.
const KINK: f64 = 1e-6;
/// The central range of J lies between these percentiles, which leave out the few points beside a
/// pole.
const CENTRAL_PERCENTILES: [usize; 2] = [3, 97];
/// A cost whose whole range is this many times its central range is taken to have a pole.
const POLE_RATIO: f64 = 8.0;
/// The J axis then reaches beyond the central range by this share of it.
const CENTRAL_MARGIN: f64 = 0.5;

impl Study {
    pub fn scale(&self) -> Scale {
        self.cost
            .scoring()
            .map_or(Scale::None, |scoring| scoring.data.scale)
    }

    /// The minimum or maximum, with J as the user gave it.
    pub fn optimum(&self) -> Option<Minimum> {
        let mut optimum = self.minima.lowest.clone()?;
        optimum.cost = self.heights.sense.signed(optimum.cost);
        Some(optimum)
    }

    /// For χ², the rows less the parameters that are fitted.
    pub fn degrees_of_freedom(&self, plan: &Plan) -> Option<usize> {
        let scoring = self.cost.scoring().filter(|it| it.is_chi_squared())?;
        Some(
            scoring
                .data
                .rows()
                .saturating_sub(plan.fitted(self.slice.parameter_count()).len()),
        )
    }

    /// "J", "χ²" or "ℓ".
    pub fn cost_letter(&self, plan: &Plan) -> &'static str {
        if plan.is_log_likelihood {
            "ℓ"
        } else if self.cost.scoring().is_some_and(|it| it.is_chi_squared()) {
            "χ²"
        } else {
            "J"
        }
    }

    pub fn constraint(&self) -> Option<Constraint> {
        self.drawn_cost.as_ref()?.constraint
    }

    /// The gradient. At a kink, the subgradient of least size along each axis, so that its opposite
    /// leads downhill.
    pub fn gradient(&self, point: &[f64]) -> Vec<f64> {
        let mut slopes = self.kernel_gradient(point);
        for (axis, slope) in slopes.iter_mut().enumerate() {
            let step = (RELATIVE_STEP * point[axis].abs()).max(STEP_AT_ZERO);
            let [left, right] = [-step, step].map(|shift| {
                let mut moved = point.to_vec();
                moved[axis] += shift;
                self.kernel_gradient(&moved)[axis]
            });
            if (right - left).abs() > KINK * left.abs().max(right.abs()) {
                *slope = 0f64.clamp(left.min(right), left.max(right));
            }
        }
        slopes
    }

    pub(super) fn kernel_gradient(&self, point: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; point.len()];
        self.slice.gradient(point, None, &mut gradient);
        gradient
    }

    /// The length that each coordinate of a point is judged against: its axis's, or else its own.
    pub fn spans_at(&self, point: &[f64]) -> Vec<f64> {
        let Some(drawn_cost) = &self.drawn_cost else {
            return point.iter().map(|value| value.abs()).collect();
        };
        let axes = drawn_cost.view().into_iter().zip(point);
        axes.map(|(range, &value)| range.span_at(value)).collect()
    }

    /// The first mark that cannot be told from the minimum, in the view if there is one.
    pub fn mark_on_minimum(&self) -> Option<usize> {
        let minimum = self.slice.point(&self.minima.marked()?.theta);
        let spans = self.spans_at(&minimum);
        self.marks.iter().position(|mark| {
            let point = self.slice.point(&mark.theta);
            (0..point.len())
                .all(|axis| (point[axis] - minimum[axis]).abs() <= SAME_PLACE * spans[axis])
        })
    }

    pub fn marks_off_minimum(&self) -> impl Iterator<Item = usize> {
        let shared = self.mark_on_minimum();
        (0..self.marks.len()).filter(move |&mark| Some(mark) != shared)
    }

    /// The heights that a J axis must reach. Beside a pole, that is less than all of the drawn cost.
    pub fn height_extremes(&self, drawn_cost: &DrawnCost) -> Vec<f64> {
        let all = drawn_cost.costs;
        let [low, high] = if self.cost.is_continuous() {
            all.ends()
        } else {
            without_poles(drawn_cost, all)
        };
        let mut extremes = self.around_thresholds([low, high]);
        if let Some(minimum) = &self.minima.lowest
            && minimum.in_view
            && drawn_cost.constraint.is_none()
        {
            extremes.push(minimum.cost);
        }
        for cost in &mut extremes {
            *cost = self.heights.height(*cost);
        }
        // A logarithmic axis cannot reach zero, and stops at the least height above it.
        let costs = drawn_cost.grid.unordered().iter();
        let heights = costs.map(|&cost| self.heights.height(cost));
        let highest = extremes[0].max(extremes[1]);
        extremes.push(
            heights
                .filter(|&height| height > 0.0)
                .fold(highest, f64::min),
        );
        extremes
    }
}

fn without_poles(drawn_cost: &DrawnCost, all: Interval) -> [f64; 2] {
    let spread = drawn_cost.grid.spread();
    let [low, high] = CENTRAL_PERCENTILES.map(|percent| {
        spread
            .get(spread.len() * percent / 100)
            .copied()
            .unwrap_or(0.0)
    });
    let central = high - low;
    if central > 0.0 && all.span() > POLE_RATIO * central {
        [
            all.from().max(low - CENTRAL_MARGIN * central),
            all.to().min(high + CENTRAL_MARGIN * central),
        ]
    } else {
        all.ends()
    }
}
