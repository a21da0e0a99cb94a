//! The frames of a slide build or an animation.

use crate::analysis::{Analysis, Study};
use crate::descent::Descent;
use crate::request::Panel;

const USUAL_FRAMES: usize = 60;

/// How much of a figure has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Finished,
    /// The descents, up to this iteration.
    Iteration(usize),
    /// This many of the marks.
    Marks(usize),
}

impl Moment {
    /// The moment that every other has reached.
    pub const ALWAYS: Self = Self::Marks(0);

    pub fn iteration(self) -> usize {
        if let Self::Iteration(iteration) = self {
            iteration
        } else {
            usize::MAX
        }
    }

    /// A build of the marks shows every descent whole, and the other way round.
    pub fn has_reached(self, other: Self) -> bool {
        match (self, other) {
            (Self::Iteration(now), Self::Iteration(then))
            | (Self::Marks(now), Self::Marks(then)) => now >= then,
            _ => true,
        }
    }
}

/// At most `asked` moments, from the start to the end. Empty if nothing moves.
pub fn moments(analysis: &Analysis, asked: Option<usize>) -> Vec<Moment> {
    let most = asked.unwrap_or(USUAL_FRAMES);
    let paths = || {
        analysis
            .studies
            .iter()
            .flat_map(|study| study.descents.iter().map(move |descent| (study, descent)))
    };
    let Some((_, longest)) = paths().max_by_key(|(_, descent)| descent.iterations) else {
        let marks = analysis.plan.marks.len();
        let evenly: Vec<f64> = (0..=marks).map(|count| count as f64).collect();
        return spread(&evenly, most)
            .filter(|_| marks > 0)
            .map(Moment::Marks)
            .collect();
    };
    let mut iterations: Vec<usize> = longest.steps.iter().map(|step| step.iteration).collect();
    let mut progress = vec![0.0; iterations.len()];
    for (study, descent) in paths() {
        let travelled = distances(study, descent);
        let whole = travelled[travelled.len() - 1].max(f64::MIN_POSITIVE) * paths().count() as f64;
        for (progress, &iteration) in progress.iter_mut().zip(&iterations) {
            *progress += travelled[descent.steps_by(iteration).len() - 1] / whole;
        }
    }
    if asked.is_none() && iterations.len() > most && !analysis.plan.panels.contains(&Panel::History)
    {
        // Once nothing can be seen to move, one last frame stands for the rest.
        let settled =
            progress.partition_point(|&so_far| so_far < 0.999 * progress[progress.len() - 1]);
        let rest = (settled + 1).min(iterations.len() - 1)..iterations.len() - 1;
        progress.drain(rest.clone());
        iterations.drain(rest);
    }
    // Some frames go by the clock alone, so that a slow crawl is seen to be slow.
    let last = longest.iterations.max(1) as f64;
    progress
        .iter_mut()
        .zip(&iterations)
        .for_each(|(progress, &done)| *progress += 0.15 * done as f64 / last);
    spread(&progress, most)
        .map(|index| Moment::Iteration(iterations[index]))
        .collect()
}

/// How far a path has visibly gone by each of its steps.
fn distances(study: &Study, descent: &Descent) -> Vec<f64> {
    let view = study
        .terrain
        .as_ref()
        .map(|terrain| terrain.view())
        .unwrap_or_default();
    let first = descent.steps[0].cost.abs().max(f64::MIN_POSITIVE);
    let mut total = 0.0;
    let legs = descent.steps.array_windows().map(|[a, b]| {
        let shares = |j: usize| [a, b].map(|step| view[j].fraction(step.point[j]));
        if view.is_empty() {
            total += ((b.cost / first).min(2.0) - (a.cost / first).min(2.0)).abs();
        } else if (0..view.len()).all(|j| (0.0..=1.0).contains(&shares(j)[1])) {
            total += (0..view.len())
                .map(|j| (shares(j)[1] - shares(j)[0]).powi(2))
                .sum::<f64>()
                .sqrt()
                .min(1.0);
        }
        total
    });
    std::iter::once(0.0).chain(legs).collect()
}

/// Up to `most` rising indices, first and last included, about evenly spaced in `progress`.
fn spread(progress: &[f64], most: usize) -> impl Iterator<Item = usize> {
    let last = progress.len() - 1;
    let mut left = most.min(progress.len());
    std::iter::successors(Some(0), move |&previous: &usize| {
        left -= 1;
        (left > 0).then(|| {
            let goal = progress[previous] + (progress[last] - progress[previous]) / left as f64;
            let next = if left == 1 {
                last
            } else {
                progress.partition_point(|&reached| reached < goal)
            };
            next.clamp(previous + 1, last + 1 - left)
        })
    })
}
