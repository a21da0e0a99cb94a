//! Heights that suit a drawn cost, whatever its cost and units.
//!
//! Students read spacing as steepness, so the spacing is chosen first and each height is rounded
//! only as far as keeps it. Around a minimum the rings widen steadily; elsewhere heights are evenly spaced.
//!
//! The work is done in *rises*, which are costs less that at height 0. A rise is its height but for
//! the sign, so it is round when the height is, and it is least at the optimum.

use super::widening::{self, Widening};
use crate::analysis::sweep::is_in_view;
use crate::analysis::{DrawnCost, Study};
use crate::math::golden::golden_section;
use crate::math::number::roundest;
use crate::math::tolerance::SOLVER_ERROR;
use crate::request::{Interval, Look};

/// Rings around a minimum: as many as usual, and as many as may keep a long bowl's steady.
const USUAL_COUNT: usize = 8;
const MOST_COUNT: usize = 10;
/// A thin valley, or a field of more dips than these, has room for few.
const FEW_COUNT: usize = 6;
const MANY_DIPS: usize = 12;
/// Evenly spaced heights are odd in number, so that a saddle's can be the middle one.
const EVEN_COUNT: usize = 9;

/// The shares of the view inside the first and last of the usual rings.
const INNERMOST: f64 = 0.016;
const OUTERMOST: f64 = 0.9;
/// However few the rings, the first holds no more than this share, and no less if it is to be seen.
const THICKEST: f64 = 0.15;
const THINNEST: f64 = 0.006;
/// The first ring should lie this share of the way up to where the contours reach the edge.
const CLOSING: f64 = 0.6;
/// Even heights leave out this share of the view at the bottom and at the top, where a pole may be.
const TAILS: f64 = 0.02;
/// If half of the view lies in less than this share of its range of J, even heights would leave it blank.
const SKEWED: f64 = 0.2;
/// If half of the view lies within this share of its range of J from the top, it is a plateau around a
/// well, as a density is around its peak. Widening rings would then crowd onto the plateau's own height.
const PLATEAU: f64 = 0.1;
/// The same where the edge of the view cuts the well off. It is smaller, since that may be the side of a pole.
const PLATEAU_AT_EDGE: f64 = 1e-4;
/// The share of a step by which an even height may move to be round.
const EVEN_SLACK: f64 = 0.04;

/// Each gap between rings is at most this many times the last, in a bowl and in any cost.
const BOWL_GROWTH: f64 = 1.32;
const MOST_GROWTH: f64 = 2.0;
/// A cost that rises with at least this power of the distance is taken for a quadratic.
const NEARLY_QUADRATIC: f64 = 1.7;

/// The point that the rings close around.
#[derive(Clone, Copy, Debug)]
pub struct Bottom {
    pub cost: f64,
    pub is_in_view: bool,
}

impl Bottom {
    pub fn find(study: &Study, drawn_cost: &DrawnCost) -> Option<Self> {
        if let Some(centre) = &drawn_cost.centre {
            return Some(Self {
                cost: drawn_cost.slice.value(centre),
                is_in_view: is_in_view(&drawn_cost.view(), centre),
            });
        }
        let minimum = study.minima.marked()?;
        minimum.in_view.then_some(Self {
            cost: minimum.cost,
            is_in_view: true,
        })
    }
}

/// Costs from all over the view, rising.
struct Distribution(Vec<f64>);

impl Distribution {
    /// The height below which `share` of the view lies.
    fn quantile(&self, share: f64) -> f64 {
        let position = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[position as usize], self.0[position.ceil() as usize]);
        below + (above - below) * position.fract()
    }

    fn share_below(&self, height: f64) -> f64 {
        self.0.partition_point(|&cost| cost < height) as f64 / self.0.len() as f64
    }

    /// The power of the distance by which J rises from `bottom`: 1 in a cone and 2 in a bowl.
    /// Sixteen times the area is four times the distance.
    fn power(&self, bottom: f64) -> f64 {
        let rise = (self.quantile(16.0 * INNERMOST) - bottom) / (self.quantile(INNERMOST) - bottom);
        let power = rise.log(4.0);
        if power < NEARLY_QUADRATIC {
            power.max(1.0)
        } else {
            2.0
        }
    }
}

/// `count` heights, or as many as suit.
pub fn heights(
    study: &Study,
    drawn_cost: &DrawnCost,
    look: &Look,
    count: Option<usize>,
) -> Vec<f64> {
    let sign = study.heights.sign();
    let range = look
        .cost_range
        .map(|range| Interval::around(range.ends().map(|end| sign * end)));
    let rises = rises(study, drawn_cost, range, count);
    // Adding zero turns −0 into 0.
    rises.into_iter().map(|rise| sign * rise + 0.0).collect()
}

fn rises(
    study: &Study,
    drawn_cost: &DrawnCost,
    range: Option<Interval>,
    count: Option<usize>,
) -> Vec<f64> {
    let (sign, origin) = (study.heights.sign(), study.heights.origin);
    let even_count = count.unwrap_or(EVEN_COUNT);
    let spread = drawn_cost.grid.spread();
    let mut costs: Vec<f64> = spread.iter().map(|cost| cost - origin).collect();
    if let Some(range) = range {
        costs.retain(|&cost| range.contains(cost));
        if costs.len() < MOST_COUNT {
            return even(range.ends(), even_count, None);
        }
    }
    let (Some(&lowest), Some(&highest)) = (costs.first(), costs.last()) else {
        return Vec::new();
    };
    if highest - lowest <= SOLVER_ERROR * (lowest + origin).abs() {
        return Vec::new();
    }
    let costs = Distribution(costs);
    let [low, middle, high] = [TAILS, 0.5, 1.0 - TAILS].map(|share| costs.quantile(share));
    // A dip that the edge of the view falls well below is not what the map is about.
    let dip = Bottom::find(study, drawn_cost).filter(|dip| dip.cost - origin <= low);
    let bottom = dip.map_or(lowest, |dip| lowest.min(dip.cost - origin));
    let special = study.special_heights().into_iter();
    let special: Vec<f64> = special.map(|height| sign * height).collect();
    // A convex cost with no dip falls for ever along a valley, which even heights would leave blank.
    let has_low_ground = dip.is_some() || drawn_cost.slice.cost.is_convex();
    let share = if dip.is_some() {
        PLATEAU
    } else {
        PLATEAU_AT_EDGE
    };
    let is_plateau = study.minima.lowest.is_some() && high - middle <= share * (high - low);
    let mut heights = if is_plateau && range.is_none() && bottom < high {
        let mut heights = even([bottom, high], even_count, special.first().copied());
        heights.retain(|&height| bottom < height && height < high);
        heights
    } else if !has_low_ground && middle - low > SKEWED * (high - low) {
        even([low, high], even_count, special.first().copied())
    } else {
        let is_cut = range.is_some_and(|range| range.from() > bottom);
        let is_closed = dip.is_some_and(|dip| dip.is_in_view) && !is_cut;
        let start = if is_closed { bottom } else { lowest };
        let mut rings = rings(study, drawn_cost, &costs, [bottom, start], count);
        rings.through = special.first().copied();
        rings.heights()
    };
    // On a plateau the last ring may be rounded up past the top.
    heights.retain(|&height| height < highest);
    // The first comes last, so that no other can take its place.
    for &height in special.iter().rev() {
        let distances = heights.iter().map(|other| (other - height).abs());
        let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = nearest {
            heights[index] = height;
        }
    }
    heights
}

/// `count` heights a round step apart that cover a span, one of them at `through` if that is given.
fn even([low, high]: [f64; 2], count: usize, through: Option<f64>) -> Vec<f64> {
    let rough = (high - low) / count as f64;
    let step = roundest(0.85 * rough, rough, 1.1 * rough);
    let origin = through.unwrap_or(0.0);
    let first = ((low.midpoint(high) - origin) / step - (count - 1) as f64 / 2.0).round();
    let slack = EVEN_SLACK * step;
    let mut heights = Vec::new();
    for index in 0..count {
        let height = origin + (first + index as f64) * step;
        heights.push(roundest(height - slack, height, height + slack));
    }
    heights
}

/// Rings from one small enough to close around the minimum to one that takes in most of the view.
/// The view runs up from the height `start`, which is `bottom` if the minimum can be seen.
fn rings(
    study: &Study,
    drawn_cost: &DrawnCost,
    costs: &Distribution,
    [bottom, start]: [f64; 2],
    asked: Option<usize>,
) -> Widening {
    let is_cramped = drawn_cost.thin_valley().is_some() || study.minima.local.len() > MANY_DIPS;
    let mut count = asked.unwrap_or(if is_cramped { FEW_COUNT } else { USUAL_COUNT });
    let fewness = USUAL_COUNT as f64 / count as f64;
    let mut inner = (INNERMOST * fewness.powi(2)).min(THICKEST);
    let mut power = 2.0;
    let mut can_close = false;
    if start == bottom {
        power = costs.power(bottom);
        let rim = lowest_on_edge(drawn_cost) - study.heights.origin;
        let closing = costs.share_below(bottom + CLOSING * (rim - bottom));
        can_close = closing >= THINNEST;
        if can_close {
            inner = inner.min(closing);
        }
    }
    let outer = OUTERMOST / fewness.sqrt().max(1.0);
    // On a flat bottom the first ring has no height. Even gaps over the rest of the view serve.
    let floor = start + SOLVER_ERROR * start.abs();
    let is_flat = costs.quantile(inner) <= floor;
    let flat_share = if is_flat {
        costs.share_below(floor.next_up())
    } else {
        0.0
    };
    let top = costs.quantile(flat_share + (1.0 - flat_share) * outer);
    let heights = [start, costs.quantile(inner), top];
    let [start, first, last] = heights.map(|height| (height - bottom).powf(power.recip()));
    let reach = if is_flat {
        1.0
    } else {
        (last - start) / (first - start)
    };
    let is_bowl = drawn_cost.centre.is_some();
    let most_growth = if is_bowl { BOWL_GROWTH } else { MOST_GROWTH };
    if is_bowl && asked.is_none() && !is_cramped {
        while count < MOST_COUNT && widening::series(most_growth, count) < reach {
            count += 1;
        }
    }
    let growth = widening::growth_for(reach, count, most_growth);
    // Where the growth cannot span the view, a first ring that closes matters more than a last that fills it.
    let spanned = widening::series(growth, count);
    let gaps = if can_close || !is_bowl {
        spanned.max(reach)
    } else {
        spanned
    };
    Widening {
        bottom,
        power,
        start,
        first_gap: (last - start) / gaps,
        growth,
        count,
        through: None,
    }
}

/// The height at which contours first reach the edge of the view.
fn lowest_on_edge(drawn_cost: &DrawnCost) -> f64 {
    let (costs, axes) = (drawn_cost.grid.costs(), drawn_cost.grid.axes());
    let mut lowest = f64::INFINITY;
    for (along, across) in [(0, 1), (1, 0)] {
        for side in [0, axes[across].steps - 1] {
            let edge = costs.index_axis(ndarray::Axis(along), side);
            let defined = (0..edge.len()).filter(|&index| edge[index].is_finite());
            let Some(index) = defined.min_by(|&a, &b| edge[a].total_cmp(&edge[b])) else {
                continue;
            };
            let cost_at = |value: f64| {
                let mut point = [axes[across].value(side); 2];
                point[along] = value;
                drawn_cost.slice.value(&point)
            };
            // A thin valley can slip between grid points.
            let [before, after] = [-1.0, 1.0].map(|side| axes[along].at(index as f64 + side));
            let best = golden_section(before, after, 6, cost_at);
            lowest = lowest.min(edge[index]).min(cost_at(best));
        }
    }
    lowest
}
