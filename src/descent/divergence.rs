//! Whether J is running away.
//!
//! Where a run ends cannot say: jitter, an overshoot and Newton's climb to a saddle may all end
//! above the start. They stay bounded, though, so a doubtful run is carried on unseen to find out.

use super::walker::Walker;

/// A parameter beyond this has overflowed, as far as J is concerned.
const OVERFLOW: f64 = 1e150;
/// A change of J by this share of itself may be rounding.
const ROUNDING: f64 = 1e-12;
/// A run that ends on this many rises is doubtful, even below its start.
const CLOSING_RISES: usize = 4;
/// The unseen updates come in this many legs, with J taken after each.
const LEGS: usize = 10;
/// Even, so that J is always taken on the same side of a zigzag.
const LEG_UPDATES: usize = 20;
/// Updates on batches are cheap and noisy, so their legs may be this many times as long.
const MOST_STRETCH: usize = 10;
/// No jitter lifts J this many times as far as it has been before.
const LEAP: f64 = 1e3;

pub fn has_overflowed(point: &[f64], cost: f64) -> bool {
    cost.is_infinite() || point.iter().any(|value| value.abs() >= OVERFLOW)
}

/// Whether `later` is above `earlier` by more than rounding.
pub fn has_risen(earlier: f64, later: f64) -> bool {
    later > earlier + ROUNDING * earlier.abs()
}

pub fn ends_above_start(costs: &[f64]) -> bool {
    has_risen(costs[0], costs[costs.len() - 1])
}

/// For a run that had these `costs` and can go on.
pub fn runs_away(costs: &[f64], mut walker: Walker) -> bool {
    let closing = costs.last_chunk::<{ CLOSING_RISES + 1 }>();
    let is_rising = closing.is_some_and(|costs| only_rises(costs));
    if !is_rising && !ends_above_start(costs) {
        return false;
    }
    let leg = LEG_UPDATES * walker.epoch().min(MOST_STRETCH);
    let mut costs = costs.to_vec();
    for _ in 0..LEGS {
        let has_halted = walker.advance(leg).is_err();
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
    let unseen = &costs[costs.len() - LEGS - 1..];
    (is_exact && climbs_steadily(unseen)) || leaps(&costs, LEGS / 2)
}

/// For a path that cannot be carried on, by its second half.
pub fn was_running_away(costs: &[f64]) -> bool {
    let half = costs.len() / 2;
    let closing = &costs[costs.len() - half - 1..];
    ends_above_start(costs) && (climbs_steadily(closing) || leaps(costs, half))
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

/// Whether the last cost dwarfs all before the `recent` ones.
fn leaps(costs: &[f64], recent: usize) -> bool {
    let start = costs[0];
    let earlier = &costs[..costs.len() - recent];
    let reach = earlier
        .iter()
        .fold(start.abs(), |most, cost| most.max(cost - start));
    costs[costs.len() - 1] - start > LEAP * reach
}
