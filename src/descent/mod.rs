//! Paths that an optimizer takes over a slice of the cost.

mod batches;
mod optimizer;
mod rate;

use batches::Batches;
use optimizer::Updater;
pub use rate::{automatic_rate, largest_stable_rate};

use crate::objective::Slice;
use crate::progress::Progress;
use crate::request::Optimizer;

/// A longer run keeps this many steps, so neither memory nor the figure grows with it.
const KEPT: usize = 1000;
/// A parameter beyond this has overflowed, as far as J is concerned.
const OVERFLOW: f64 = 1e150;

/// How to run one descent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    pub optimizer: Optimizer,
    pub rate: f64,
    pub momentum: f64,
    /// Rows per update; `None` is all of them.
    pub batch: Option<usize>,
    pub seed: u64,
    pub iterations: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    Run(Recipe),
    /// Read from the file of this name.
    Recorded(String),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub iteration: usize,
    pub point: Vec<f64>,
    pub cost: f64,
}

#[derive(Clone, Debug)]
pub struct Descent {
    pub method: Method,
    /// From the start to the last step at which J was finite; sampled if there are very many.
    pub steps: Vec<Step>,
    /// The updates made before the run ended or overflowed.
    pub iterations: usize,
}

impl Descent {
    /// J must be finite at `start`.
    pub fn run(slice: &Slice, start: &[f64], recipe: Recipe, progress: &Progress) -> Self {
        let rows = slice.cost.rows().unwrap_or(0);
        let mut batches = recipe
            .batch
            .filter(|&size| size < rows)
            .map(|size| Batches::new(rows, size, recipe.seed));
        let mut updater = Updater::new(recipe.optimizer, recipe.rate, recipe.momentum, start.len());
        let (mut point, mut gradient) = (start.to_vec(), vec![0.0; start.len()]);
        let mut done = 0;
        Self::follow(Method::Run(recipe), slice, recipe.iterations, |iteration| {
            for _ in done..iteration {
                slice.gradient(&point, batches.as_mut().map(Batches::draw), &mut gradient);
                updater.update(&mut point, &gradient);
            }
            progress.advance(iteration - done);
            done = iteration;
            point.clone()
        })
    }

    /// A path with one column per moving parameter. J must be finite at its first row.
    pub fn recorded(slice: &Slice, name: String, columns: &[Vec<f64>]) -> Self {
        let point = |row: usize| columns.iter().map(|column| column[row]).collect();
        Self::follow(Method::Recorded(name), slice, columns[0].len() - 1, point)
    }

    fn follow(
        method: Method,
        slice: &Slice,
        iterations: usize,
        mut point_at: impl FnMut(usize) -> Vec<f64>,
    ) -> Self {
        let step = |iteration| {
            let point = point_at(iteration);
            Step {
                iteration,
                cost: slice.value(&point),
                point,
            }
        };
        let is_finite = |step: &Step| {
            step.cost.is_finite() && step.point.iter().all(|value| value.abs() < OVERFLOW)
        };
        let steps: Vec<Step> = kept_iterations(iterations)
            .map(step)
            .take_while(is_finite)
            .collect();
        Self {
            method,
            iterations: steps.last().map_or(0, |step| step.iteration),
            steps,
        }
    }

    /// The steps up to and including `iteration`.
    pub fn steps_by(&self, iteration: usize) -> &[Step] {
        &self.steps[..self
            .steps
            .partition_point(|step| step.iteration <= iteration)]
    }

    pub fn end(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Whether J ended above its start, by more than rounding.
    pub fn diverged(&self) -> bool {
        self.end().cost > self.steps[0].cost + 1e-12 * self.steps[0].cost.abs()
    }
}

/// Every iteration of a short run. Of a long one, the first half of `KEPT`, then ever sparser to the last.
fn kept_iterations(last: usize) -> impl Iterator<Item = usize> {
    let mut slots = KEPT + 1;
    std::iter::successors(Some(0), move |&previous: &usize| {
        slots -= 1;
        let growth = (last as f64 / previous as f64).powf(1.0 / slots as f64);
        let gap = if slots > KEPT / 2 || last - previous <= slots {
            1
        } else {
            (previous as f64 * (growth - 1.0)) as usize
        };
        // An odd gap shows both sides of a zigzag.
        (previous < last).then(|| {
            if slots == 1 {
                last
            } else {
                last.min(previous + (gap | 1))
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_its_ends_and_a_bounded_number_of_steps() {
        assert!(kept_iterations(KEPT).eq(0..=KEPT));
        for last in [0, 1, KEPT + 1, 1500, 100_000_000] {
            let kept: Vec<usize> = kept_iterations(last).collect();
            assert!(kept.len() <= KEPT + 1 && kept.is_sorted_by(|a, b| a < b));
            assert_eq!((kept[0], kept[kept.len() - 1]), (0, last));
        }
    }
}
