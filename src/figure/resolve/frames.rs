//! Chooses the frames of a slide build or an animation.

use crate::analysis::descent::{Descent, Step};
use crate::analysis::{Analysis, Study};
use crate::figure::spec::Moment;
use crate::request::{Interval, Panel};

const USUAL_FRAMES: usize = 60;
/// Past this share of their whole way, the paths cannot be seen to move.
const SETTLED: f64 = 0.999;
/// The weight of the clock beside that of the way gone, so that a slow crawl is seen to be slow.
const CLOCK: f64 = 0.15;
/// Without a map, a cost of more than this many times the first is off the picture.
const HIGHEST_SEEN: f64 = 2.0;

/// At most `asked` moments, from the start to the end. Empty if nothing moves.
pub fn moments(analysis: &Analysis, asked: Option<usize>) -> Vec<Moment> {
    let most = asked.unwrap_or(USUAL_FRAMES);
    if let Some(curve) = &analysis.validation {
        return along_axis(curve.fits.len(), most);
    }
    let descents = analysis.studies.iter().flat_map(|study| &study.descents);
    let Some(longest) = descents.max_by_key(|descent| descent.iterations) else {
        return marks_one_by_one(analysis.plan.marks.len(), most);
    };
    let mut iterations: Vec<usize> = longest.steps.iter().map(|step| step.iteration).collect();
    let mut progress = progress(analysis, &iterations);
    let has_history = analysis.plan.shows(Panel::History);
    if asked.is_none() && iterations.len() > most && !has_history {
        // Once nothing can be seen to move, one last frame stands for the rest.
        let last = iterations.len() - 1;
        let settled = progress.partition_point(|&so_far| so_far < SETTLED * progress[last]);
        let rest = (settled + 1).min(last)..last;
        progress.drain(rest.clone());
        iterations.drain(rest);
    }
    let whole_run = longest.iterations.max(1) as f64;
    for (progress, &done) in progress.iter_mut().zip(&iterations) {
        *progress += CLOCK * done as f64 / whole_run;
    }
    let frames = spread(&progress, most).into_iter();
    frames
        .map(|index| Moment::Iteration(iterations[index]))
        .collect()
}

/// Fits from left to right, and then the finished figure.
fn along_axis(fits: usize, most: usize) -> Vec<Moment> {
    let evenly: Vec<f64> = (0..fits).map(|index| index as f64).collect();
    let walk = spread(&evenly, most - 1).into_iter().map(Moment::Walk);
    walk.chain([Moment::Finished]).collect()
}

fn marks_one_by_one(marks: usize, most: usize) -> Vec<Moment> {
    if marks == 0 {
        return Vec::new();
    }
    let evenly: Vec<f64> = (0..=marks).map(|count| count as f64).collect();
    let counts = spread(&evenly, most).into_iter();
    counts.map(Moment::Marks).collect()
}

/// The mean share of their way that the paths have gone by each of `iterations`.
fn progress(analysis: &Analysis, iterations: &[usize]) -> Vec<f64> {
    let studies = &analysis.studies;
    let paths: usize = studies.iter().map(|study| study.descents.len()).sum();
    let mut progress = vec![0.0; iterations.len()];
    for study in studies {
        for descent in &study.descents {
            let travelled = distances(study, descent);
            let whole = travelled[travelled.len() - 1].max(f64::MIN_POSITIVE) * paths as f64;
            for (progress, &iteration) in progress.iter_mut().zip(iterations) {
                *progress += travelled[descent.steps_by(iteration).len() - 1] / whole;
            }
        }
    }
    progress
}

/// How far a path has visibly gone by each of its steps.
fn distances(study: &Study, descent: &Descent) -> Vec<f64> {
    let view = study
        .drawn_cost
        .as_ref()
        .map(|drawn_cost| drawn_cost.view());
    let first_cost = descent.steps[0].cost.abs().max(f64::MIN_POSITIVE);
    let mut distances = vec![0.0];
    for (index, [from, to]) in descent.steps.array_windows().enumerate() {
        let length = match &view {
            Some(view) => length_in_view(view, from, to),
            None => {
                let [a, b] = [from, to].map(|step| (step.cost / first_cost).min(HIGHEST_SEEN));
                (b - a).abs()
            }
        };
        distances.push(distances[index] + length);
    }
    distances
}

/// A step's length in views: at most one, and none if it ends outside.
fn length_in_view(view: &[Interval], from: &Step, to: &Step) -> f64 {
    let mut squares = 0.0;
    for (axis, range) in view.iter().enumerate() {
        let [start, end] = [from, to].map(|step| range.fraction(step.point[axis]));
        if !(0.0..=1.0).contains(&end) {
            return 0.0;
        }
        squares += (end - start).powi(2);
    }
    squares.sqrt().min(1.0)
}

/// Up to `most` rising indices, first and last included, about evenly spaced in `progress`.
fn spread(progress: &[f64], most: usize) -> Vec<usize> {
    let last = progress.len() - 1;
    let mut indices = vec![0];
    let mut previous = 0;
    for left in (1..most.min(progress.len())).rev() {
        let goal = progress[previous] + (progress[last] - progress[previous]) / left as f64;
        let next = if left == 1 {
            last
        } else {
            progress.partition_point(|&reached| reached < goal)
        };
        previous = next.clamp(previous + 1, last + 1 - left);
        indices.push(previous);
    }
    indices
}
