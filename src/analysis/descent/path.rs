//! The steps of one descent, and how it ended.

use super::divergence::{diverges, ends_above_start, has_blown_up, has_overflowed, was_diverging};
use super::held_out::HeldOutRun;
use super::run_settings::RunSettings;
use super::walker::Walker;
use crate::analysis::optimizer::StopReason;
use crate::cost::Slice;
use crate::math::progress::Progress;
use crate::request::Sense;

/// A longer run keeps this many steps, so neither memory nor the figure grows with it.
const KEPT: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    Run(RunSettings),
    /// Read from the file of this name.
    Recorded(String),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub iteration: usize,
    pub point: Vec<f64>,
    pub cost: f64,
}

/// Why a path goes no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    Overflowed,
    /// It stepped to where J is not defined.
    Undefined,
    Halted(StopReason),
}

impl Ending {
    /// The report's word for a path that was cut short.
    pub fn key(self, sense: Sense) -> Option<&'static str> {
        match self {
            Self::Completed => None,
            Self::Overflowed => Some("overflow"),
            Self::Undefined => Some("undefined"),
            Self::Halted(StopReason::SingularHessian) => Some("singular-hessian"),
            Self::Halted(StopReason::NoMinimumOnLine) => Some(match sense {
                Sense::Minimize => "no-minimum-on-line",
                Sense::Maximize => "no-maximum-on-line",
            }),
        }
    }

    /// What the summary adds after "N steps, ".
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Completed => None,
            Self::Overflowed => Some("beyond which J is not finite"),
            Self::Undefined => Some("beyond which J is not defined"),
            Self::Halted(StopReason::SingularHessian) => {
                Some("where the Hessian is singular, so Newton's step is not defined")
            }
            Self::Halted(StopReason::NoMinimumOnLine) => {
                Some("where J falls without end along the line")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Descent {
    pub method: Method,
    /// From the start to the last step at which J was finite; sampled if there are very many.
    pub steps: Vec<Step>,
    /// The updates made up to the last step.
    pub iterations: usize,
    pub ending: Ending,
    /// Rows of a recorded path that lay where a sampled cost has no value.
    pub left_out: usize,
    pub held_out: Option<HeldOutRun>,
    diverged: bool,
}

impl Descent {
    /// J must be finite at `start`.
    pub fn run(
        slice: &Slice,
        start: &[f64],
        run_settings: &RunSettings,
        progress: &Progress,
    ) -> Self {
        let mut descent = Self::new(Method::Run(run_settings.clone()));
        let mut walker = Walker::new(slice, start, run_settings);
        for iteration in kept_iterations(run_settings.iterations) {
            let updates = iteration - walker.updates;
            let outcome = walker.advance(updates);
            progress.advance(updates);
            let is_new = iteration == 0 || walker.updates > descent.iterations;
            if is_new && !descent.extend(walker.updates, walker.point.clone(), walker.cost()) {
                break;
            }
            if let Err(halt) = outcome {
                descent.ending = Ending::Halted(halt);
                break;
            }
        }
        descent.decide_divergence(|costs| diverges(costs, walker));
        descent
    }

    /// A path with one column per moving parameter. It has no steps if J is not finite at its first row.
    ///
    /// A sampled cost can only interpolate, so there `recorded_costs` take its place, except where they are NaN.
    pub fn recorded(
        slice: &Slice,
        name: String,
        columns: &[Vec<f64>],
        recorded_costs: Option<&[f64]>,
    ) -> Self {
        let mut descent = Self::new(Method::Recorded(name));
        let point = |row: usize| -> Vec<f64> { columns.iter().map(|column| column[row]).collect() };
        let cost = |row: usize| match recorded_costs {
            Some(costs) if slice.cost.is_sampled() && !costs[row].is_nan() => costs[row],
            _ => slice.value(&point(row)),
        };
        let mut rows: Vec<usize> = (0..columns[0].len()).collect();
        if slice.cost.is_sampled() {
            // The run may have left the sampled region and come back.
            rows.retain(|&row| cost(row).is_finite());
            descent.left_out = columns[0].len() - rows.len();
        }
        let Some(last) = rows.len().checked_sub(1) else {
            return descent;
        };
        for index in kept_iterations(last) {
            let row = rows[index];
            if !descent.extend(row - rows[0], point(row), cost(row)) {
                break;
            }
        }
        descent.decide_divergence(was_diverging);
        descent
    }

    fn new(method: Method) -> Self {
        Self {
            method,
            steps: Vec::new(),
            iterations: 0,
            ending: Ending::Completed,
            left_out: 0,
            held_out: None,
            diverged: false,
        }
    }

    /// Adds a step and returns true, or else ends the path because J is not finite there.
    fn extend(&mut self, iteration: usize, point: Vec<f64>, cost: f64) -> bool {
        if has_overflowed(&point, cost) {
            self.ending = Ending::Overflowed;
            return false;
        }
        if cost.is_nan() || point.iter().any(|value| value.is_nan()) {
            self.ending = Ending::Undefined;
            return false;
        }
        self.iterations = iteration;
        self.steps.push(Step {
            iteration,
            point,
            cost,
        });
        true
    }

    /// `diverges` decides for a path that ran to its end, from its costs.
    fn decide_divergence(&mut self, diverges: impl FnOnce(&[f64]) -> bool) {
        let costs: Vec<f64> = self.steps.iter().map(|step| step.cost).collect();
        if costs.is_empty() {
            return;
        }
        self.diverged = match self.ending {
            Ending::Completed => diverges(&costs),
            Ending::Overflowed => true,
            Ending::Undefined | Ending::Halted(_) => ends_above_start(&costs),
        };
    }

    /// `None` for a recorded path.
    pub fn run_settings(&self) -> Option<&RunSettings> {
        match &self.method {
            Method::Run(run_settings) => Some(run_settings),
            Method::Recorded(_) => None,
        }
    }

    /// The steps up to and including `iteration`.
    pub fn steps_by(&self, iteration: usize) -> &[Step] {
        let count = self
            .steps
            .partition_point(|step| step.iteration <= iteration);
        &self.steps[..count]
    }

    pub fn end(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Whether J grows without bound or has overflowed.
    pub fn diverged(&self) -> bool {
        self.diverged
    }

    /// Whether it ends orders of magnitude above its start, whatever would follow.
    pub fn ends_far_above_start(&self) -> bool {
        has_blown_up(&[self.steps[0].cost, self.end().cost], 1) && self.steps[0].cost != 0.0
    }
}

/// Every iteration of a short run. Of a long one, the first half of `KEPT`, then ever sparser to the last.
fn kept_iterations(last: usize) -> Vec<usize> {
    let mut kept = vec![0];
    let mut previous = 0;
    while previous < last {
        let slots = KEPT + 1 - kept.len();
        previous = if slots == 1 {
            last
        } else if slots > KEPT / 2 || last - previous <= slots {
            previous + 1
        } else {
            let growth = (last as f64 / previous as f64).powf(1.0 / slots as f64);
            let gap = (previous as f64 * (growth - 1.0)) as usize;
            // An odd gap shows both sides of a zigzag.
            last.min(previous + (gap | 1))
        };
        kept.push(previous);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_its_ends_and_a_bounded_number_of_steps() {
        assert!(kept_iterations(KEPT).into_iter().eq(0..=KEPT));
        for last in [0, 1, KEPT + 1, 1500, 100_000_000] {
            let kept = kept_iterations(last);
            assert!(kept.len() <= KEPT + 1 && kept.is_sorted_by(|a, b| a < b));
            assert_eq!((kept[0], kept[kept.len() - 1]), (0, last));
        }
    }
}
