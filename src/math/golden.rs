//! The least value of a function of one number, by golden-section search.

/// The argument from `low` to `high` at which a function with one dip is least.
/// Each of the `steps` narrows the bracket by 0.618.
pub fn golden_section(
    mut low: f64,
    mut high: f64,
    steps: usize,
    function: impl Fn(f64) -> f64,
) -> f64 {
    const SHORT: f64 = 0.381_966_011_250_105;
    let mut best = low + SHORT * (high - low);
    let mut least = function(best);
    for _ in 0..steps {
        let further = if best - low > high - best { low } else { high };
        let mut trial = best + SHORT * (further - best);
        let value = function(trial);
        if value < least {
            least = value;
            std::mem::swap(&mut best, &mut trial);
        }
        if trial < best {
            low = trial;
        } else {
            high = trial;
        }
    }
    best
}
