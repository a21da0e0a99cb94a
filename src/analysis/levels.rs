//! The heights of a map's contours.
//!
//! Students read spacing as steepness, so the spacing is chosen first and each height is rounded
//! only as far as keeps it. Around a minimum the rings widen steadily; elsewhere heights are evenly spaced.

use super::{PanelGroup, Study, Terrain};
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::golden::golden_section;
use crate::number::{plain, roundest};
use crate::request::{Levels, Look, Panel};

/// Rings around a minimum: as many as usual, and as many as may keep a long bowl's steady.
const USUAL_COUNT: usize = 8;
const MOST_COUNT: usize = 10;
/// A thin valley, or a field of more dips than these, has room for few.
const FEW_COUNT: usize = 6;
const MANY_DIPS: usize = 12;
/// Evenly spaced heights are odd in number, so that a saddle's can be the middle one.
const EVEN_COUNT: usize = 9;

/// The shares of the view inside the first and last rings.
const INNERMOST: f64 = 0.016;
const OUTERMOST: f64 = 0.9;
/// A ring around less than this share is too thin to see.
const THINNEST: f64 = 0.006;
/// The first ring should lie this share of the way up to where the contours reach the edge.
const CLOSING: f64 = 0.6;
/// Even heights leave out this share of the view at the bottom and at the top, where a pole may be.
const TAILS: f64 = 0.02;
/// If half of the view lies in less than this share of its relief, even heights would leave it blank.
const SKEWED: f64 = 0.2;

/// Each gap between rings is at least this many times the last, and at most this for a bowl or for any cost.
const LEAST_GROWTH: f64 = 1.06;
const BOWL_GROWTH: f64 = 1.32;
const MOST_GROWTH: f64 = 2.0;
/// To make up for earlier rounding, the growth may stray this far from its plan.
const GROWTH_SLACK: f64 = 0.05;
/// The share by which a gap may change for the sake of a round height.
const GAP_SLACK: f64 = 0.08;
const FIRST_GAP_SLACK: f64 = 0.12;
/// A cost that rises with at least this power of the distance is taken for a quadratic.
const NEARLY_QUADRATIC: f64 = 1.7;

/// A rise of less than this share of J is rounding.
const ROUNDING: f64 = 1e-13;

/// The heights, rising; none unless two parameters are swept. Refuses a look that leaves nothing to see.
pub(super) fn choose(study: &Study, look: &Look) -> Result<Vec<f64>> {
    let Some(terrain) = study
        .terrain
        .as_ref()
        .filter(|terrain| terrain.view().len() == 2)
    else {
        return Ok(Vec::new());
    };
    let heights = match &look.levels {
        Some(Levels::Heights(heights)) => heights.clone(),
        Some(Levels::Count(count)) => automatic(study, terrain, look, Some(*count)),
        None => automatic(study, terrain, look, None),
    };
    let mut heights = distinct(heights);
    heights.retain(|&height| look.cost_range.is_none_or(|range| range.contains(height)));
    if let Some(Levels::Heights(_)) = look.levels {
        let [lowest, highest] = cost_span(study);
        if !heights
            .iter()
            .any(|&height| lowest < height && height < highest)
        {
            let within = look.cost_range.map_or("", |_| " and within --cost-range");
            refuse!(
                Field::Levels,
                "--levels draws no contour: {}. Give heights between these{within}, or a count",
                runs_over([lowest, highest])
            );
        }
    }
    Ok(heights)
}

/// Refuses a `--cost-range` or `--log` that leaves a panel with nothing to show.
pub(super) fn check_cost_axes(studies: &[Study], cells: &[PanelGroup], look: &Look) -> Result<()> {
    if look.cost_range.is_none() && !look.log {
        return Ok(());
    }
    for cell in cells.iter().filter(|cell| cell.panel != Panel::Fit) {
        let spans = cell
            .studies
            .iter()
            .flat_map(|&index| cost_span(&studies[index]));
        check_cost_axis(extremes(spans), cell.panel, look)?;
    }
    Ok(())
}

fn check_cost_axis([lowest, highest]: [f64; 2], panel: Panel, look: &Look) -> Result<()> {
    if lowest > highest {
        return Ok(());
    }
    let runs = runs_over([lowest, highest]);
    if look.log && panel != Panel::Contour && highest <= 0.0 {
        refuse!(
            Field::Log,
            "--log needs costs above 0, and {runs}: drop --log, or add a constant to J"
        );
    }
    if let Some(range) = look.cost_range
        && (range.to() <= lowest || range.from() >= highest)
    {
        refuse!(
            Field::CostRange,
            "--cost-range leaves nothing to see: {runs}. Give a range that overlaps that"
        );
    }
    Ok(())
}

fn runs_over([lowest, highest]: [f64; 2]) -> String {
    let (lowest, highest) = (plain(lowest, 4), plain(highest, 4));
    format!("J runs from {lowest} to {highest} here")
}

/// The lowest and highest J in view or, where nothing is swept, along the descents.
fn cost_span(study: &Study) -> [f64; 2] {
    match &study.terrain {
        Some(terrain) => {
            let costs = terrain.grid.costs();
            let dip = Dip::of(study, terrain).filter(|dip| dip.is_in_view);
            extremes(costs.iter().copied().chain(dip.map(|dip| dip.cost)))
        }
        None => {
            let steps = study.descents.iter().flat_map(|descent| &descent.steps);
            extremes(steps.map(|step| step.cost))
        }
    }
}

fn extremes(costs: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut ends = [f64::INFINITY, f64::NEG_INFINITY];
    for cost in costs.filter(|cost| cost.is_finite()) {
        ends = [ends[0].min(cost), ends[1].max(cost)];
    }
    ends
}

fn distinct(mut heights: Vec<f64>) -> Vec<f64> {
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights
}

/// The point that the rings close around.
#[derive(Clone, Copy, Debug)]
struct Dip {
    cost: f64,
    is_in_view: bool,
}

impl Dip {
    fn of(study: &Study, terrain: &Terrain) -> Option<Self> {
        if let Some(centre) = &terrain.centre {
            let view = terrain.view();
            return Some(Self {
                cost: terrain.slice.value(centre),
                is_in_view: view
                    .iter()
                    .zip(centre)
                    .all(|(range, &at)| range.contains(at)),
            });
        }
        let minimum = study.minima.lowest.as_ref()?;
        (minimum.in_view && !study.minima.on_edge).then_some(Self {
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

fn automatic(study: &Study, terrain: &Terrain, look: &Look, count: Option<usize>) -> Vec<f64> {
    let mut costs = terrain.grid.spread();
    if let Some(range) = look.cost_range {
        costs.retain(|&cost| range.contains(cost));
        if costs.len() < MOST_COUNT {
            return even(range.ends(), count.unwrap_or(EVEN_COUNT), None);
        }
    }
    let Some(&lowest) = costs.first() else {
        return Vec::new();
    };
    let costs = Distribution(costs);
    let [low, middle, high] = [TAILS, 0.5, 1.0 - TAILS].map(|share| costs.quantile(share));
    // A dip that the edge of the view falls well below is not what the map is about.
    let dip = Dip::of(study, terrain).filter(|dip| dip.cost <= low);
    let saddles = study.saddles();
    let mut heights = if dip.is_none() && middle - low >= SKEWED * (high - low) {
        let saddle = saddles.first().map(|saddle| saddle.cost);
        even([low, high], count.unwrap_or(EVEN_COUNT), saddle)
    } else {
        let bottom = dip.map_or(lowest, |dip| dip.cost.min(lowest));
        let is_closed = dip.is_some_and(|dip| {
            dip.is_in_view && look.cost_range.is_none_or(|range| range.from() <= dip.cost)
        });
        let start = if is_closed { bottom } else { lowest };
        Rings::plan(study, terrain, &costs, [bottom, start], count).heights()
    };
    // Only the lowest saddles are sure to keep their level, as a later one may take the same place.
    for saddle in saddles.iter().rev() {
        let nearest = heights.iter_mut().min_by(|a, b| {
            (**a - saddle.cost)
                .abs()
                .total_cmp(&(**b - saddle.cost).abs())
        });
        if let Some(height) = nearest {
            *height = saddle.cost;
        }
    }
    heights
}

/// `count` heights a round step apart that cover a span, one of them at `through` if that is given.
fn even([low, high]: [f64; 2], count: usize, through: Option<f64>) -> Vec<f64> {
    if high - low <= ROUNDING * low.abs() {
        return Vec::new();
    }
    let rough = (high - low) / count as f64;
    let step = roundest(0.85 * rough, rough, 1.1 * rough);
    let origin = through.unwrap_or(0.0);
    let first = ((low.midpoint(high) - origin) / step - (count - 1) as f64 / 2.0).round();
    let slack = GAP_SLACK / 2.0 * step;
    let mut heights = Vec::new();
    for index in 0..count {
        let height = origin + (first + index as f64) * step;
        heights.push(roundest(height - slack, height, height + slack));
    }
    heights
}

/// Rings whose gaps grow by a constant factor. A ring's radius is taken to be (J − bottom)^(1/power).
struct Rings {
    bottom: f64,
    power: f64,
    /// The radii at which the view starts, and of the last ring.
    start: f64,
    last: f64,
    first_gap: f64,
    growth: f64,
    count: usize,
}

impl Rings {
    /// The view runs up from the height `start`, which is `bottom` if the minimum can be seen.
    fn plan(
        study: &Study,
        terrain: &Terrain,
        costs: &Distribution,
        [bottom, start]: [f64; 2],
        asked: Option<usize>,
    ) -> Self {
        let is_cramped = terrain.thin_valley().is_some() || study.minima.local.len() > MANY_DIPS;
        let count = asked.unwrap_or(if is_cramped { FEW_COUNT } else { USUAL_COUNT });
        let fewness = USUAL_COUNT as f64 / count as f64;
        let mut inner = (INNERMOST * fewness.powi(2)).min(0.15);
        if start == bottom {
            let rim = lowest_on_edge(terrain);
            let closing = costs.share_below(bottom + CLOSING * (rim - bottom));
            if closing >= THINNEST {
                inner = inner.min(closing);
            }
        }
        let power = if start == bottom {
            costs.power(bottom)
        } else {
            2.0
        };
        let outer = OUTERMOST / fewness.sqrt().max(1.0);
        let mut top = costs.quantile(outer);
        if top <= start {
            // Most of the view is a flat bottom.
            top = start.midpoint(costs.quantile(1.0));
        }
        let [start, first, last] =
            [start, costs.quantile(inner), top].map(|height| (height - bottom).powf(power.recip()));

        let is_bowl = terrain.centre.is_some();
        let most_growth = if is_bowl { BOWL_GROWTH } else { MOST_GROWTH };
        let mut rings = Self {
            bottom,
            power,
            start,
            last,
            first_gap: first - start,
            growth: LEAST_GROWTH,
            count,
        };
        // On a flat bottom the first share has no height, and even gaps serve.
        let widest = (last - start) / series(LEAST_GROWTH, count);
        if rings.first_gap > widest || rings.first_gap <= ROUNDING.sqrt() * widest {
            rings.first_gap = widest;
        }
        let reach = (last - start) / rings.first_gap;
        let may_add = is_bowl && asked.is_none() && !is_cramped;
        while may_add && rings.count < MOST_COUNT && series(most_growth, rings.count) < reach {
            rings.count += 1;
        }
        rings.growth = growth_for(reach, rings.count).clamp(LEAST_GROWTH, most_growth);
        rings
    }

    fn height(&self, radius: f64) -> f64 {
        self.bottom + radius.powf(self.power)
    }

    /// Each gap follows from the one before as that was rounded, so errors do not add up to bunching.
    fn heights(&self) -> Vec<f64> {
        let mut heights = Vec::new();
        let (mut radius, mut gap, mut slack) = (self.start, self.first_gap, FIRST_GAP_SLACK);
        for left in (0..self.count).rev() {
            let [low, wanted, high] =
                [1.0 - slack, 1.0, 1.0 + slack].map(|factor| self.height(radius + factor * gap));
            let height = roundest(low, wanted, high);
            if height - self.bottom <= ROUNDING * self.bottom.abs() || !height.is_finite() {
                break;
            }
            heights.push(height);
            let reached = (height - self.bottom).powf(self.power.recip());
            let taken = reached - radius;
            let needed = growth_for((self.last - radius) / taken, left + 1);
            let growth = needed.clamp(self.growth - GROWTH_SLACK, self.growth + GROWTH_SLACK);
            (radius, gap, slack) = (reached, taken * growth, GAP_SLACK);
        }
        heights
    }
}

/// 1 + growth + growth² + …, to `count` terms.
fn series(growth: f64, count: usize) -> f64 {
    (0..count).fold(0.0, |sum, _| sum * growth + 1.0)
}

/// The growth at which `count` gaps come to `reach` times the first.
fn growth_for(reach: f64, count: usize) -> f64 {
    golden_section(1.0, MOST_GROWTH, 20, |growth| {
        (series(growth, count) / reach).ln().abs()
    })
}

/// The height at which contours first reach the edge of the view.
fn lowest_on_edge(terrain: &Terrain) -> f64 {
    let (costs, axes) = (terrain.grid.costs(), terrain.grid.axes());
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
                terrain.slice.value(&point)
            };
            // A thin valley can slip between grid points.
            let (nearest, step) = (axes[along].value(index), axes[along].step());
            let best = golden_section(nearest - step, nearest + step, 6, cost_at);
            lowest = lowest.min(edge[index]).min(cost_at(best));
        }
    }
    lowest
}

impl Study {
    /// None is sought yet.
    pub fn saddles(&self) -> &[crate::objective::Sample] {
        &[]
    }
}
