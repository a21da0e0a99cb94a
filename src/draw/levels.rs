//! Round heights whose contours are well spaced in the view.
//!
//! A contour's size is the square root of the share of the view that lies below it. Sizes start
//! small enough to close around the minimum and spread outwards, whatever the loss and its units.

use crate::analysis::Terrain;
use crate::golden::golden_section;
use crate::number::roundest;
use crate::request::Levels;

const USUAL_COUNT: usize = 9;
/// The shares of the view inside the first and last contours.
const INNERMOST: f64 = 0.014;
const OUTERMOST: f64 = 0.9;
/// A ring around less than this share is too thin to see.
const THINNEST: f64 = 0.005;

/// The heights, rising.
pub fn heights(terrain: &Terrain, asked: Option<&Levels>, least: Option<f64>) -> Vec<f64> {
    let count = match asked {
        Some(Levels::Heights(heights)) => return distinct(heights.clone()),
        Some(Levels::Count(count)) => *count,
        None if terrain.thin_valley().is_some() => 6,
        None => USUAL_COUNT,
    };
    let costs = terrain.grid.spread();
    let Some(&lowest) = costs.first() else {
        return Vec::new();
    };
    let bottom = least.unwrap_or(lowest).min(lowest);
    let at_share = |share: f64| {
        let position = share * (costs.len() - 1) as f64;
        let (below, above) = (costs[position as usize], costs[position.ceil() as usize]);
        below + (above - below) * position.fract()
    };
    let share_below =
        |height: f64| costs.partition_point(|&cost| cost < height) as f64 / costs.len() as f64;

    let mut first = (INNERMOST * (USUAL_COUNT as f64 / count as f64).powi(2)).clamp(0.001, 0.15);
    if let Some(rim) = lowest_on_edge(terrain).filter(|_| least.is_some()) {
        let closing = share_below(bottom + 0.55 * (rim - bottom));
        first = if closing >= THINNEST {
            first.min(closing)
        } else {
            first
        };
    }
    let sizes = widening(first.sqrt(), OUTERMOST.sqrt(), count);
    let mut rough: Vec<f64> = sizes.iter().map(|size| at_share(size * size)).collect();
    // A plateau puts many shares at one height; even steps serve it better.
    let least_gap = 1e-5 * (rough[count - 1] - bottom);
    if rough[0] - bottom <= least_gap
        || rough
            .array_windows()
            .any(|[below, above]| above - below <= least_gap)
    {
        let top = at_share(0.98);
        rough = (1..=count)
            .map(|step| bottom + (top - bottom) * (step as f64 / (count as f64 + 0.5)).powf(1.5))
            .collect();
    }
    rounded(&rough, bottom)
}

/// The roundest heights that keep the spacing of `rough` above `bottom`.
fn rounded(rough: &[f64], bottom: f64) -> Vec<f64> {
    let rounded = (0..rough.len()).scan(bottom, |previous, index| {
        let gap_below = rough[index] - index.checked_sub(1).map_or(bottom, |below| rough[below]);
        let gap_above = rough
            .get(index + 1)
            .map_or(gap_below, |above| above - rough[index])
            .min(1.4 * gap_below);
        // The first must stay low enough to close, and none may crowd the one before.
        let low = (rough[index] - 0.42 * gap_below).max(*previous + 0.6 * gap_below);
        let high = rough[index] + if index == 0 { 0.3 } else { 0.42 } * gap_above;
        *previous = roundest(low, rough[index], high.max(low + 0.2 * gap_below));
        Some(*previous)
    });
    distinct(
        rounded
            .filter(|&height| height > bottom + 1e-13 * bottom.abs())
            .collect(),
    )
}

fn distinct(mut heights: Vec<f64>) -> Vec<f64> {
    heights.sort_by(f64::total_cmp);
    heights.dedup();
    heights
}

/// `count` sizes from `first` to `last`, with gaps that start at `first` and grow by a constant factor.
fn widening(first: f64, last: f64, count: usize) -> Vec<f64> {
    let sizes = |growth: f64| {
        (0..count as i32).scan(0.0, move |size, index| {
            *size += first * growth.powi(index);
            Some(*size)
        })
    };
    let growth = golden_section(0.5, 8.0, 30, |growth| {
        (sizes(growth).last().unwrap_or(0.0) - last).abs()
    });
    sizes(growth).map(|size| size.min(last)).collect()
}

/// The height at which a bowl's contours first reach the edge of the view.
fn lowest_on_edge(terrain: &Terrain) -> Option<f64> {
    terrain.centre.as_ref()?;
    let (costs, axes) = (terrain.grid.costs(), terrain.grid.axes());
    let sides = [0, 1]
        .into_iter()
        .flat_map(|along: usize| [0, axes[1 - along].steps - 1].map(|index| (along, index)));
    let lowest = |(along, index): (usize, usize)| {
        let edge = costs.index_axis(ndarray::Axis(along), index);
        let nearest = axes[along].value(
            (0..edge.len())
                .min_by(|&a, &b| edge[a].total_cmp(&edge[b]))
                .unwrap_or(0),
        );
        let cost = |value: f64| {
            let mut point = [axes[1 - along].value(index); 2];
            point[along] = value;
            terrain.slice.value(&point)
        };
        // A thin valley can slip between grid points.
        cost(golden_section(
            nearest - axes[along].step(),
            nearest + axes[along].step(),
            6,
            cost,
        ))
    };
    sides.map(lowest).reduce(f64::min)
}
