//! The extent of an axis of J.

use crate::figure::spec::{Scaling, Span};
use crate::request::{Interval, Look};

/// The axis starts at zero if its costs come within this share of the highest.
const NEAR_ZERO: f64 = 0.4;

/// Holds `costs` with these margins, unless the user set its range. A logarithmic one spans at most `decades`.
pub fn cost_span(look: &Look, costs: &[f64], decades: f64, (below, above): (f64, f64)) -> Span {
    let logarithmic = |extent| Span::new(extent, Scaling::Logarithmic);
    match (look.cost_range, look.log) {
        (Some(range), false) => Span::linear(range),
        (Some(range), true) => logarithmic(Interval::around(range.ends().map(f64::log10))),
        (None, true) => {
            let held = Interval::around(costs.iter().map(|cost| cost.log10()));
            let bottom = held.from().max(held.to() - decades);
            logarithmic(Interval::around([bottom, held.to()]).padded(below, above))
        }
        (None, false) => {
            let held = Interval::around(costs.iter().copied());
            if (0.0..NEAR_ZERO * held.to()).contains(&held.from()) {
                Span::linear(Interval::around([0.0, held.to()]).padded(below, above))
            } else {
                Span::linear(held.padded(2.0 * below, above))
            }
        }
    }
}
