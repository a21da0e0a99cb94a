//! The roundest heights whose rings still widen steadily.

use crate::math::golden::golden_section;
use crate::math::number::{RoundStep, decimal, magnitude};

/// Rings are planned to widen at least this fast, so that rounding never has to narrow them.
const LEAST_GROWTH: f64 = 1.07;
/// A ring may move this share of its gap to reach a round height.
const SLACK: f64 = 0.25;
/// Within that, it has up to about this many heights to choose from.
const CHOICES: f64 = 12.0;
/// The penalty, in digits, of the square of the share by which a gap grows more or less than planned.
const UNSTEADINESS: f64 = 30.0;
/// A gap that grows by less than this factor, or by this much more than planned, is seen as a change of steepness.
const NARROWING: f64 = 0.96;
const LEAP: f64 = 0.17;
const MISLEADING: f64 = 100.0;
/// A height is a multiple of a step if it is this near one, in steps.
const WHOLE: f64 = 1e-6;

/// Rings whose gaps grow by a constant factor. A ring's radius is taken to be (J − bottom)^(1/power).
#[derive(Clone, Copy, Debug)]
pub struct Widening {
    pub bottom: f64,
    pub power: f64,
    /// The radius from which the first gap is measured.
    pub start: f64,
    pub first_gap: f64,
    pub growth: f64,
    pub count: usize,
    /// A height that one ring must have.
    pub through: Option<f64>,
}

/// A height that a ring might take.
#[derive(Clone, Copy, Debug)]
struct Rounding {
    height: f64,
    radius: f64,
    penalty: f64,
}

/// The cheapest way to some ring and the gap below it.
#[derive(Clone, Debug)]
struct Route {
    heights: Vec<f64>,
    radius: f64,
    gap: f64,
    penalty: f64,
}

impl Widening {
    /// Each ring's penalty depends on the two before it, so the cheapest set is found by dynamic programming.
    pub fn heights(&self) -> Vec<f64> {
        let (first_gap, pinned) = self.pinned();
        // Routes are grouped by their last ring.
        let mut routes = vec![vec![Route {
            heights: Vec::new(),
            radius: self.start,
            gap: first_gap / self.growth,
            penalty: 0.0,
        }]];
        for ring in 0..self.count {
            let radius = self.start + first_gap * series(self.growth, ring + 1);
            let choices = match self.through.filter(|_| pinned == Some(ring)) {
                Some(height) => vec![self.choice(height, 0.0)],
                None => self.choices(radius, first_gap * self.growth.powi(ring as i32)),
            };
            let mut longer = Vec::new();
            for choice in choices {
                let extended = routes.iter().filter_map(|alike| self.extend(alike, choice));
                longer.push(extended.collect());
            }
            routes = longer;
        }
        let best = routes.into_iter().flatten();
        let best = best.min_by(|a, b| a.penalty.total_cmp(&b.penalty));
        best.map(|route| route.heights).unwrap_or_default()
    }

    /// The first gap, stretched so that the nearest ring falls on `through`, and which ring that is.
    fn pinned(&self) -> (f64, Option<usize>) {
        let reach = self.through.map(|height| self.radius(height) - self.start);
        let Some(reach) = reach.filter(|&reach| reach > self.first_gap / 2.0) else {
            return (self.first_gap, None);
        };
        let gaps = (0..self.count).map(|ring| (reach / series(self.growth, ring + 1), Some(ring)));
        let nearest = gaps.min_by(|a, b| {
            let [a, b] = [a.0, b.0].map(|gap| (gap / self.first_gap).ln().abs());
            a.total_cmp(&b)
        });
        nearest.unwrap_or((self.first_gap, None))
    }

    fn radius(&self, height: f64) -> f64 {
        (height - self.bottom).powf(self.power.recip())
    }

    fn height(&self, radius: f64) -> f64 {
        self.bottom + radius.powf(self.power)
    }

    fn choice(&self, height: f64, penalty: f64) -> Rounding {
        Rounding {
            height,
            radius: self.radius(height),
            penalty,
        }
    }

    /// The round heights near a ring that is planned at `radius`, `gap` beyond the last.
    fn choices(&self, radius: f64, gap: f64) -> Vec<Rounding> {
        let [low, high] = [-SLACK, SLACK].map(|share| self.height(radius + share * gap));
        if !high.is_finite() || high - low <= CHOICES * f64::EPSILON * high.abs() {
            return vec![self.choice(self.height(radius), 0.0)];
        }
        let step = RoundStep::at_least((high - low) / CHOICES);
        // Steps of two pass over the fives.
        let mut heights = [step, step.coarser()]
            .map(|step| step.multiples(low, high))
            .concat();
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        let with_penalty = heights
            .into_iter()
            .map(|height| self.choice(height, digits(height)));
        with_penalty.collect()
    }

    /// The cheapest way to `choice` by one of `routes`, which all end at the same ring.
    fn extend(&self, routes: &[Route], choice: Rounding) -> Option<Route> {
        let gap = choice.radius - routes.first()?.radius;
        let penalties = routes
            .iter()
            .map(|route| (route, route.penalty + self.penalty(gap / route.gap)));
        let (route, penalty) = penalties.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (gap > 0.0).then(|| Route {
            heights: [&route.heights[..], &[choice.height]].concat(),
            radius: choice.radius,
            gap,
            penalty: penalty + choice.penalty,
        })
    }

    /// The penalty of a gap that is `growth` times the last.
    fn penalty(&self, growth: f64) -> f64 {
        let is_misleading = growth < NARROWING || growth > self.growth + LEAP;
        UNSTEADINESS * (growth / self.growth - 1.0).powi(2) + MISLEADING * f64::from(is_misleading)
    }
}

/// The significant digits of a round number. A last 5 counts as half a one, and a third digit fourfold.
fn digits(value: f64) -> f64 {
    let power = magnitude(value);
    let mut count = 1.0;
    for place in 0..16 {
        let unit = decimal(1.0, power - place);
        if is_multiple(value, unit) {
            break;
        }
        let weight = if place == 0 { 1.0 } else { 4.0 };
        if is_multiple(value, unit / 2.0) {
            return count + weight / 2.0;
        }
        count += weight;
    }
    count
}

fn is_multiple(value: f64, step: f64) -> bool {
    let steps = value / step;
    (steps - steps.round()).abs() < WHOLE
}

/// 1 + growth + growth² + …, to `count` terms.
pub fn series(growth: f64, count: usize) -> f64 {
    (0..count).fold(0.0, |sum, _| sum * growth + 1.0)
}

/// The growth, up to `most`, at which `count` gaps come nearest to `reach` times the first.
pub fn growth_for(reach: f64, count: usize, most: f64) -> f64 {
    // Very many rings must be all but even, or the first would be a speck.
    let least = LEAST_GROWTH.min(1.0 + 1.0 / count as f64);
    golden_section(least, most, 25, |growth| {
        (series(growth, count) / reach).ln().abs()
    })
}
