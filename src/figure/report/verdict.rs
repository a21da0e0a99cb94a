//! What the summary calls a minimum.

use crate::analysis::{Analysis, Minimum, MinimumKind, NoMinimum};
use crate::math::number::{TYPED_DIGITS, plain};

use crate::figure::wording::NAMED_FIXED;

pub fn for_minimum(minimum: &Minimum, analysis: &Analysis) -> String {
    let sense = analysis.studies[0].heights.sense;
    let mut verdict = match minimum.kind {
        MinimumKind::Global => sense.worded("global minimum"),
        MinimumKind::Constrained => sense.worded("minimum with ") + &fixed_values(analysis),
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

fn fixed_values(analysis: &Analysis) -> String {
    let mut fixed = Vec::new();
    for (index, value) in analysis.plan.fixed().into_iter().enumerate() {
        let symbol = analysis.parameters.symbol(index);
        fixed.extend(value.map(|value| format!("{symbol} = {}", plain(value, TYPED_DIGITS))));
    }
    if fixed.len() > NAMED_FIXED {
        format!("{} fixed", fixed.len())
    } else {
        fixed.join(", ")
    }
}
