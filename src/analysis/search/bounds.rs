//! Interval bounds on a cost and its gradient, and the budget for computing them.

use crate::cost::Slice;
use crate::math::enclosure::Enclosure;
use crate::math::formula::{Evaluator, Order};

/// Interval operations that all the proofs about one cost may take together: some tens of
/// milliseconds, which a figure can afford.
const OPERATIONS: usize = 3_000_000;
/// The overhead of storing and queueing a box, as a number of operations.
const OPERATIONS_PER_BOX: usize = 40;
/// A short formula that needs more boxes than this is seldom proved by any number.
const MOST_BOXES: usize = 15_000;
/// Closing in on a minimum takes about this many boxes along one axis, and so many times more
/// for each further axis.
const FEWEST_BOXES: usize = 100;
const GROWTH_PER_AXIS: usize = 20;

/// Bounds on J over boxes of a slice's points.
pub struct Bounds {
    value: Evaluator,
    with_gradient: Evaluator,
}

pub struct Enclosed {
    pub cost: Enclosure,
    /// `None` where J may have a gap or a jump, across which its slope says nothing.
    pub gradient: Option<Vec<Enclosure>>,
}

impl Bounds {
    /// `None` if the cost has no formula, as a profile has none, or so many rows that no proof could finish.
    pub fn new(slice: &Slice) -> Option<Self> {
        if !slice.refitted.is_empty() || slice.cost.rows().unwrap_or(0) > OPERATIONS / FEWEST_BOXES
        {
            return None;
        }
        let theta = slice.theta(&slice.anchor());
        let equation = slice.cost.equation()?.with_fixed(&theta, &slice.moving);
        let bounds = Self {
            value: equation.evaluator(Order::Value),
            with_gradient: equation.evaluator(Order::Gradient),
        };
        (bounds.operations_per_box() <= OPERATIONS / FEWEST_BOXES).then_some(bounds)
    }

    /// Where a full proof is out of reach, one box still settles an exact fit.
    pub fn affordable_boxes(&self, axes: usize) -> usize {
        let affordable = (OPERATIONS / self.operations_per_box()).min(MOST_BOXES);
        let needed = (1..axes).fold(FEWEST_BOXES, |boxes, _| {
            boxes.saturating_mul(GROWTH_PER_AXIS)
        });
        if affordable < needed { 1 } else { affordable }
    }

    pub fn operations_per_box(&self) -> usize {
        OPERATIONS_PER_BOX + self.value.operations() + self.with_gradient.operations()
    }

    /// Bounds at one point. Their width is the rounding error of J there.
    pub fn at(&self, point: &[f64]) -> Enclosure {
        let sides: Vec<Enclosure> = point.iter().copied().map(Enclosure::exact).collect();
        self.value.enclosures(&sides)[0]
    }

    /// J exactly at a jump that a small box holds; if it holds none, J over the box.
    pub fn at_jump(&self, sides: &[Enclosure]) -> Enclosure {
        let sides: Vec<Enclosure> = sides.iter().map(|side| side.taken_at_jump()).collect();
        self.value.enclosures(&sides)[0]
    }

    pub fn over(&self, sides: &[Enclosure]) -> Enclosed {
        let mut gradient = self.with_gradient.enclosures(sides);
        let cost = gradient.remove(0);
        let is_valid = cost.is_continuous() && !gradient.iter().any(|slope| slope.is_empty());
        Enclosed {
            cost,
            gradient: is_valid.then_some(gradient),
        }
    }
}
