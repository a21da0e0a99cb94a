//! Decides whether a run diverges: whether J grows without bound.
//!
//! The last J cannot tell, because jitter, an overshoot and Newton's climb to a saddle may all end
//! above the start. Those stay bounded, so a run in doubt is continued, without being drawn.

use super::walker::Walker;

/// A parameter this large counts as overflowed: its square is near the largest float.
const OVERFLOW: f64 = 1e150;
/// A relative change of J this small may be the rounding of a sum over many rows.
const LEAST_RISE: f64 = 1e-12;
/// A run that ends on this many rises in a row is in doubt, even below its start. Jitter seldom
/// makes as many.
const FINAL_RISES: usize = 4;
/// How often J is computed while a run is continued. It takes a pass over every row.
const CHECKPOINTS: usize = 10;
/// Even, so that J is always taken on the same side of a zigzag.
const UPDATES_PER_CHECKPOINT: usize = 20;
/// With batches, checkpoints are further apart by the updates in an epoch, up to this factor.
const MOST_BATCH_FACTOR: usize = 10;
/// J has blown up once it rises this many times further than before, which no jitter does.
const BLOW_UP_FACTOR: f64 = 1e3;

pub fn has_overflowed(point: &[f64], cost: f64) -> bool {
    cost.is_infinite() || point.iter().any(|value| value.abs() >= OVERFLOW)
}

/// Whether `later` is above `earlier` by more than rounding.
pub fn has_risen(earlier: f64, later: f64) -> bool {
    later > earlier + LEAST_RISE * earlier.abs()
}

pub fn ends_above_start(costs: &[f64]) -> bool {
    has_risen(costs[0], costs[costs.len() - 1])
}

/// Whether a run that had these `costs` diverges. If that is in doubt, `walker` continues it.
pub fn diverges(costs: &[f64], mut walker: Walker) -> bool {
    let final_costs = costs.last_chunk::<{ FINAL_RISES + 1 }>();
    let is_rising = final_costs.is_some_and(|costs| only_rises(costs));
    if !is_rising && !ends_above_start(costs) {
        return false;
    }
    let updates = UPDATES_PER_CHECKPOINT * walker.epoch().min(MOST_BATCH_FACTOR);
    let mut costs = costs.to_vec();
    for _ in 0..CHECKPOINTS {
        let has_halted = walker.advance(updates).is_err();
        let cost = walker.cost();
        if has_overflowed(&walker.point, cost) {
            return true;
        }
        if has_halted || cost.is_nan() {
            return ends_above_start(&costs);
        }
        costs.push(cost);
    }
    // Noise alone can carry J steadily upwards for a while.
    let is_exact = walker.epoch() == 1;
    let extra = &costs[costs.len() - CHECKPOINTS - 1..];
    (is_exact && climbs_steadily(extra)) || has_blown_up(&costs, CHECKPOINTS / 2)
}

/// The same for a recorded path, which cannot be continued and is judged by its second half.
pub fn was_diverging(costs: &[f64]) -> bool {
    let half = costs.len() / 2;
    let final_costs = &costs[costs.len() - half - 1..];
    ends_above_start(costs) && (climbs_steadily(final_costs) || has_blown_up(costs, half))
}

fn only_rises(costs: &[f64]) -> bool {
    costs.array_windows().all(|&[a, b]| has_risen(a, b))
}

/// Whether J only rises, and is not levelling off.
fn climbs_steadily(costs: &[f64]) -> bool {
    let (Some([a, b]), Some([y, z])) = (costs.first_chunk(), costs.last_chunk()) else {
        return false;
    };
    only_rises(costs) && !has_risen(z - y, b - a)
}

/// Whether the last cost is far above all those before the `recent` ones.
pub fn has_blown_up(costs: &[f64], recent: usize) -> bool {
    let start = costs[0];
    let earlier = &costs[..costs.len() - recent];
    let reach = earlier
        .iter()
        .fold(start.abs(), |most, cost| most.max(cost - start));
    costs[costs.len() - 1] - start > BLOW_UP_FACTOR * reach
}
