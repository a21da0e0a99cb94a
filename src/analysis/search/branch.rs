//! Interval branch and bound: whether a region holds any point that costs less than a goal.
//!
//! A box is dropped when J is bounded above the goal there, or slopes one way throughout, so that
//! something lower lies beside it. Any other box is halved, the one with the lowest bound first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::bounds::Bounds;
use crate::math::enclosure::Enclosure;

/// A side is not halved below this share of its axis's scale. Near 0, floats would allow a thousand
/// more halvings.
const FINEST: f64 = 1e-20;

pub enum Outcome {
    /// Proved: wherever J is defined, it is not below the goal.
    NothingLower,
    /// J is certainly below the goal at `point`, which was found in a box with these `sides`.
    Lower {
        point: Vec<f64>,
        sides: Vec<Enclosure>,
    },
    Undecided,
}

/// Runs the proofs about one cost, which share a budget of boxes.
pub struct Prover<'a> {
    bounds: &'a Bounds,
    /// Along each axis, boxes are halved evenly below this size and by ratio above it.
    scales: Vec<f64>,
    boxes_left: usize,
}

/// The statement that J is nowhere below `goal` in `region`.
pub struct Claim<'a> {
    pub region: &'a [Enclosure],
    /// A part of the region that is left to another proof.
    pub except: Option<&'a [Enclosure]>,
    pub goal: f64,
}

/// A box that may still hold a point below the goal.
struct OpenBox {
    sides: Vec<Enclosure>,
    /// J is not below this in the box.
    bound: f64,
    depth: usize,
    axis_to_halve: usize,
}

enum Inspection {
    Dropped,
    Kept(OpenBox),
    Final(Outcome),
}

impl<'a> Prover<'a> {
    pub fn new(bounds: &'a Bounds, scales: Vec<f64>) -> Self {
        Self {
            bounds,
            boxes_left: bounds.affordable_boxes(scales.len()),
            scales,
        }
    }

    pub fn test(&mut self, claim: &Claim) -> Outcome {
        let mut open_boxes = BinaryHeap::new();
        let mut fresh = vec![claim.region.to_vec()];
        let mut depth = 0;
        loop {
            for sides in fresh.drain(..) {
                match self.inspect(sides, depth, claim) {
                    Inspection::Dropped => {}
                    Inspection::Kept(open) => open_boxes.push(open),
                    Inspection::Final(outcome) => return outcome,
                }
            }
            // Each open box takes two more boxes at the very least.
            if 2 * open_boxes.len() > self.boxes_left {
                return Outcome::Undecided;
            }
            let Some(open) = open_boxes.pop() else {
                return Outcome::NothingLower;
            };
            depth = open.depth + 1;
            fresh.extend(self.halves(open));
        }
    }

    fn inspect(&mut self, mut sides: Vec<Enclosure>, depth: usize, claim: &Claim) -> Inspection {
        if claim.except.is_some_and(|outer| is_inside(&sides, outer)) {
            return Inspection::Dropped;
        }
        self.boxes_left = self.boxes_left.saturating_sub(1);
        let enclosed = self.bounds.over(&self.padded(&sides, claim.region));
        let mut bound = enclosed.cost.low();
        if bound >= claim.goal {
            return Inspection::Dropped;
        }
        let gradient = enclosed.gradient.as_deref();
        for (axis, &slope) in gradient.unwrap_or_default().iter().enumerate() {
            let Some(end) = downhill_end(sides[axis], slope) else {
                continue;
            };
            // J goes on falling past that end, unless the region ends there too.
            if downhill_end(claim.region[axis], slope) != Some(end) {
                return Inspection::Dropped;
            }
            sides[axis] = Enclosure::exact(end);
        }

        let centre = self.centre(&sides, gradient);
        let at_centre = self.bounds.at(&centre);
        if at_centre.is_continuous() && at_centre.high() < claim.goal {
            return Inspection::Final(Outcome::Lower {
                point: centre,
                sides,
            });
        }
        if let Some(gradient) = gradient {
            bound = bound.max(mean_value_bound(&sides, &centre, at_centre, gradient));
        }
        if bound >= claim.goal {
            return Inspection::Dropped;
        }
        // No smaller box around the centre can be bounded better than the centre itself.
        let is_undecidable = at_centre.is_continuous() && at_centre.low() < claim.goal;
        match self.axis_to_halve(&sides, gradient) {
            Some(axis_to_halve) if !is_undecidable => Inspection::Kept(OpenBox {
                sides,
                bound,
                depth,
                axis_to_halve,
            }),
            _ => Inspection::Final(Outcome::Undecided),
        }
    }

    /// A little more than the box, so that a kink, a jump or a gap on its very face is seen.
    fn padded(&self, sides: &[Enclosure], region: &[Enclosure]) -> Vec<Enclosure> {
        let mut padded = Vec::with_capacity(sides.len());
        for ((side, limit), scale) in sides.iter().zip(region).zip(&self.scales) {
            let low = side.low().next_down() - FINEST * scale;
            let high = side.high().next_up() + FINEST * scale;
            padded.push(Enclosure::new(low.max(limit.low()), high.min(limit.high())));
        }
        padded
    }

    /// Baumann's centre, which gives the highest mean-value bound; the middle where there is none.
    fn centre(&self, sides: &[Enclosure], gradient: Option<&[Enclosure]>) -> Vec<f64> {
        let mut centre = Vec::with_capacity(sides.len());
        for (axis, &side) in sides.iter().enumerate() {
            let slope = gradient.map_or(Enclosure::UNKNOWN, |gradient| gradient[axis]);
            let best = side.low() - side.width() * (slope.low() / slope.width());
            centre.push(if best.is_finite() && slope.width().is_finite() {
                best.clamp(side.low(), side.high())
            } else {
                self.middle(side, axis)
            });
        }
        centre
    }

    /// The axis along which J may change most or, if that is not known, the longest.
    fn axis_to_halve(&self, sides: &[Enclosure], gradient: Option<&[Enclosure]>) -> Option<usize> {
        let changes = gradient
            .map(|gradient| {
                let pairs = sides.iter().zip(gradient);
                pairs.map(|(side, slope)| side.width() * slope.magnitude())
            })
            .map(Vec::from_iter)
            .filter(|changes| changes.iter().all(|change| change.is_finite()));
        let sizes = changes.unwrap_or_else(|| {
            let axes = sides.iter().enumerate();
            axes.map(|(axis, &side)| self.length(side, axis)).collect()
        });
        let axis = (0..sides.len()).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b]))?;
        let finest = FINEST * self.scales[axis] + 2.0 * f64::EPSILON * sides[axis].magnitude();
        (sides[axis].width() > finest).then_some(axis)
    }

    fn halves(&self, open: OpenBox) -> [Vec<Enclosure>; 2] {
        let axis = open.axis_to_halve;
        let side = open.sides[axis];
        let middle = self.middle(side, axis);
        let mut halves = [open.sides.clone(), open.sides];
        halves[0][axis] = Enclosure::new(side.low(), middle);
        halves[1][axis] = Enclosure::new(middle, side.high());
        halves
    }

    /// The ends of a side on the scale of asinh θ, where 10³⁰ is only some 70 from 0.
    fn asinh_ends(&self, side: Enclosure, axis: usize) -> [f64; 2] {
        [side.low(), side.high()].map(|end| libm::asinh(end / self.scales[axis]))
    }

    /// Whether asinh is almost linear across a side, so that using it would only lose digits.
    fn is_short(&self, side: Enclosure, axis: usize) -> bool {
        side.width() < side.magnitude().max(self.scales[axis]) / 4.0
    }

    fn length(&self, side: Enclosure, axis: usize) -> f64 {
        if self.is_short(side, axis) {
            return side.width() / libm::hypot(side.magnitude(), self.scales[axis]);
        }
        let [low, high] = self.asinh_ends(side, axis);
        high - low
    }

    fn middle(&self, side: Enclosure, axis: usize) -> f64 {
        if self.is_short(side, axis) {
            return side.low().midpoint(side.high());
        }
        let [low, high] = self.asinh_ends(side, axis);
        (self.scales[axis] * libm::sinh(low.midpoint(high))).clamp(side.low(), side.high())
    }
}

/// The end of a side that J certainly falls towards.
fn downhill_end(side: Enclosure, slope: Enclosure) -> Option<f64> {
    if slope.low() > 0.0 {
        Some(side.low())
    } else if slope.high() < 0.0 {
        Some(side.high())
    } else {
        None
    }
}

/// J(θ) ∈ J(c) + ∇J(box)·(θ − c). Its excess shrinks with the square of the box's size.
fn mean_value_bound(
    sides: &[Enclosure],
    centre: &[f64],
    at_centre: Enclosure,
    gradient: &[Enclosure],
) -> f64 {
    let mut cost = at_centre;
    for ((&side, &centre), &slope) in sides.iter().zip(centre).zip(gradient) {
        cost = cost + slope * (side - Enclosure::exact(centre));
    }
    if cost.is_empty() {
        f64::NEG_INFINITY
    } else {
        cost.low()
    }
}

fn is_inside(sides: &[Enclosure], outer: &[Enclosure]) -> bool {
    let mut pairs = sides.iter().zip(outer);
    pairs.all(|(side, outer)| outer.contains(side.low()) && outer.contains(side.high()))
}

/// The lowest bound comes first and, among equals, the smallest box: a proof that cannot
/// succeed then fails early.
impl Ord for OpenBox {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_bound = other.bound.total_cmp(&self.bound);
        by_bound.then(self.depth.cmp(&other.depth))
    }
}

impl PartialOrd for OpenBox {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for OpenBox {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for OpenBox {}
