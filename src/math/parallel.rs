//! Threads for jobs that repay them. Results keep their order, so none depends on the thread count.

use std::sync::mpsc::sync_channel;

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

/// Runs `make` on every core, and hands its results to `take` in order. A thread holds one at a time.
///
/// `make` must not share out work, or its thread could start on a later item and wait for itself.
pub fn relay<T: Send, U, E: Send>(
    items: impl Iterator<Item = T> + Send,
    make: impl Fn(T) -> U + Sync,
    take: impl FnMut(U) -> Result<(), E> + Send,
) -> Result<(), E> {
    // `take` is the baton. A leg that fails drops it, which ends the later ones.
    let (start, mut latest) = sync_channel(1);
    let _ = start.send(take);
    let legs = items.map(move |item| {
        let (onward, next) = sync_channel(1);
        (item, std::mem::replace(&mut latest, next), onward)
    });
    legs.par_bridge()
        .try_for_each(|(item, from_behind, onward)| {
            let made = make(item);
            if let Ok(mut take) = from_behind.recv() {
                take(made)?;
                let _ = onward.send(take);
            }
            Ok(())
        })
}

/// `0..length` in runs of `size`.
pub fn runs(length: usize, size: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..length)
        .step_by(size)
        .map(move |start| start..length.min(start + size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relays_keep_their_order_inside_other_shared_work() {
        let outcomes = map(HEAVY, 0..20, |_| {
            let mut taken = Vec::new();
            let take = |square| {
                taken.push(square);
                Ok::<_, ()>(())
            };
            relay(0..200, |number| number * number, take).unwrap();
            taken
        });
        let squares: Vec<i32> = (0..200).map(|number| number * number).collect();
        assert!(outcomes.iter().all(|taken| *taken == squares));
    }

    #[test]
    fn a_relay_ends_at_its_first_error() {
        let take = |number| if number < 7 { Ok(()) } else { Err(number) };
        assert_eq!(relay(0..200, |number| number, take), Err(7));
    }
}
