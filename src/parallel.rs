//! Threads for jobs that repay them. Results keep their order, so none depends on the thread count.

use rayon::prelude::*;

/// Below this many simple operations, waking the pool costs more than it saves.
const WORTH_THREADS: usize = 400_000;

/// Work that is always worth sharing out.
pub const HEAVY: usize = usize::MAX;

/// Maps `items` in order, on every core if `work` (roughly, nanoseconds in all) is large.
pub fn map<T: Send, U: Send>(
    work: usize,
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> U + Sync + Send,
) -> Vec<U> {
    let items: Vec<T> = items.into_iter().collect();
    if work < WORTH_THREADS || items.len() < 2 {
        items.into_iter().map(job).collect()
    } else {
        items.into_par_iter().map(job).collect()
    }
}

/// `0..length` in runs of `size`.
pub fn runs(length: usize, size: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..length)
        .step_by(size)
        .map(move |start| start..length.min(start + size))
}
