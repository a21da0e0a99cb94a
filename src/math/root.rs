//! A root within a bracket, by kurbo's ITP method: as safe as bisection, and quicker where the
//! function is smooth.

use kurbo::common::solve_itp;

/// The tuning that kurbo recommends, for a bracket of length 1.
const SPARE_STEPS: usize = 1;
const TRUNCATION: f64 = 0.2;

/// Each end is an argument with its value, and the two values differ in sign. The root is found to
/// this `share` of the bracket.
pub fn root_between(
    mut function: impl FnMut(f64) -> f64,
    [from, at_from]: [f64; 2],
    [to, at_to]: [f64; 2],
    share: f64,
) -> f64 {
    if at_from == 0.0 {
        return from;
    } else if at_to == 0.0 {
        return to;
    }
    let (sign, argument) = (at_to.signum(), |way: f64| from + way * (to - from));
    let rising = |way| sign * function(argument(way));
    argument(solve_itp(
        rising,
        0.0,
        1.0,
        share,
        SPARE_STEPS,
        TRUNCATION,
        sign * at_from,
        sign * at_to,
    ))
}
