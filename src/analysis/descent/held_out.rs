//! The held-out cost along a descent, and the step at which to stop early.

use super::path::{Descent, Step};
use super::walker::Walker;
use crate::cost::Slice;

/// What may be spent on scoring the steps that a long run does not keep, in visits to a row: about a second.
const REPLAY_WORK: usize = 1_000_000_000;

#[derive(Clone, Debug)]
pub struct HeldOutRun {
    /// The descent's steps with their held-out costs, wherever those are finite.
    pub steps: Vec<Step>,
    /// The first of them with the lowest cost.
    pub low: Step,
}

impl HeldOutRun {
    /// `None` without held-out rows, or if J is never finite on them.
    pub fn new(descent: &Descent, slice: &Slice) -> Option<Self> {
        let start = slice.theta(&descent.steps[0].point);
        let every_parameter: Vec<usize> = (0..start.len()).collect();
        let held_out = slice.cost.held_out()?.slice(&start, &every_parameter);
        let score = |iteration: usize, point: &[f64]| Step {
            iteration,
            point: point.to_vec(),
            cost: held_out.value(&slice.theta(point)),
        };
        let kept = descent.steps.iter();
        let mut steps: Vec<Step> = kept.map(|it| score(it.iteration, &it.point)).collect();
        steps.retain(|step| step.cost.is_finite());
        let place = (0..steps.len()).min_by(|&a, &b| steps[a].cost.total_cmp(&steps[b].cost))?;
        let mut low = steps[place].clone();

        // A long run keeps only some of its steps, so those around the low are taken again.
        let first = steps[place.saturating_sub(1)].iteration;
        let last = steps.get(place + 1).unwrap_or(&low).iteration;
        if let Some(run_settings) = descent.run_settings()
            && last - first > 2
            && (last - first).saturating_mul(held_out.work()) <= REPLAY_WORK
        {
            let mut walker = Walker::new(slice, &descent.steps[0].point, run_settings);
            let mut updates = first + 1;
            while walker.updates < last && walker.advance(updates).is_ok() {
                let step = score(walker.updates, &walker.point);
                if step.cost < low.cost {
                    low = step;
                }
                updates = 1;
            }
            if let Err(place) = steps.binary_search_by_key(&low.iteration, |it| it.iteration) {
                steps.insert(place, low.clone());
            }
        }
        Some(Self { steps, low })
    }
}
