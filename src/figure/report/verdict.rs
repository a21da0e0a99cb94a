//! What the summary calls a minimum.

use crate::analysis::{Analysis, Minimum, MinimumKind, NoMinimum};
use crate::math::number::{TYPED_DIGITS, plain};

use crate::figure::wording::NAMED_FIXED;

pub fn for_minimum(minimum: &Minimum, analysis: &Analysis) -> String {
    let sense = analysis.studies[0].heights.sense;
    let mut verdict = match minimum.kind {
        MinimumKind::Global => sense.worded("global minimum"),
        MinimumKind::Constrained => sense.worded("minimum with ") + &conditions(minimum, analysis),
        MinimumKind::Local => sense.worded("local minimum"),
        MinimumKind::LowestFound => sense.worded("lowest found"),
        MinimumKind::Edge => {
            return sense
                .worded("no minimum, only the edge of the range, where J is still falling");
        }
    };
    if !minimum.unique {
        verdict += " (not unique)";
    }
    if !minimum.in_view {
        verdict += ", outside the range";
    }
    verdict
}

pub fn for_no_minimum(reason: Option<NoMinimum>) -> &'static str {
    match reason {
        Some(NoMinimum::Separable) => "no minimum: the classes are separable",
        Some(NoMinimum::KeepsFalling) => "no minimum found: J keeps falling as the parameters grow",
        Some(NoMinimum::FallsWithoutLimit) => "no minimum: J falls without limit",
        Some(NoMinimum::AtJump) => "no minimum: J only approaches its lowest value, at a jump",
        None => "no minimum found",
    }
}

/// The values that are fixed, and the bounds that the minimum lies on.
fn conditions(minimum: &Minimum, analysis: &Analysis) -> String {
    let domain = analysis.studies[0].cost.domain();
    let number = |value| plain(value, TYPED_DIGITS);
    let mut fixed = Vec::new();
    for (index, (role, &value)) in analysis.plan.roles.iter().zip(&minimum.theta).enumerate() {
        let symbol = analysis.parameters.symbol(index);
        if role.fixed_value().is_some() {
            fixed.push(format!("{symbol} = {}", number(value)));
        } else if domain.is_on_bound(index, value) {
            fixed.extend(domain.inequality(index, &symbol, number));
        }
    }
    if fixed.len() > NAMED_FIXED {
        format!("{} fixed", fixed.len())
    } else {
        fixed.join(", ")
    }
}
