//! Automatic ranges: a box around a contour, so that any units show a closed valley.

use super::Draft;
use super::plan::{Plan, Swept};
use crate::loss::{Scoring, Solution};
use crate::number::RoundStep;
use crate::objective::{Cost, Linear};
use crate::request::{Interval, Loss, Penalty, Request, Scale};
use crate::sweep::{Bowl, Linspace};

/// Each draft's axes. Costs share a frame when their θ has the same units, or when they share a panel.
pub(super) fn frames(drafts: &[Draft], plan: &Plan, request: &Request) -> Vec<Vec<Linspace>> {
    let automatic = plan.swept.iter().any(|axis| axis.interval.is_none());
    let constraint = request.cost.constraint;
    let extremes: Vec<_> = drafts
        .iter()
        .filter(|_| automatic)
        .map(|draft| extremes(draft, plan, constraint))
        .collect();
    let shared = request.cost.scales.len() < 2 || plan.swept.len() == 1;
    let frame = |own: usize| {
        let values = |axis: usize| {
            let sharing = extremes
                .iter()
                .enumerate()
                .filter(move |(index, _)| shared || *index == own);
            sharing.flat_map(move |(_, extremes)| extremes[axis].iter().copied())
        };
        let tight: Vec<Interval> = plan
            .swept
            .iter()
            .enumerate()
            .map(|(j, axis)| axis.interval.unwrap_or_else(|| Interval::around(values(j))))
            .collect();
        let widest = tight
            .iter()
            .map(|interval| interval.span())
            .fold(0.0, f64::max);
        let linspace = |(axis, tight): (&Swept, Interval)| {
            // Standardised parameters share a unit, and equal ranges show how round that makes the bowl.
            let is_standard = drafts[own]
                .cost
                .scoring()
                .is_some_and(|model| model.data.scale == Scale::Standard);
            let growth =
                if request.look.equal || constraint || is_standard && widest < 5.0 * tight.span() {
                    (widest / tight.span() - 1.0) / 2.0
                } else {
                    0.0
                };
            let interval = axis
                .interval
                .unwrap_or_else(|| rounded_around(tight.padded(growth, growth).ends()));
            Linspace {
                interval,
                steps: axis.steps,
            }
        };
        plan.swept.iter().zip(tight).map(linspace).collect()
    };
    (0..drafts.len()).map(frame).collect()
}

/// For each swept parameter, the values that the frame must hold.
fn extremes(draft: &Draft, plan: &Plan, constraint: bool) -> Vec<Vec<f64>> {
    let centre = draft.slice.anchor();
    let mut points = match draft.cost.scoring() {
        Some(model) if constraint => around_constraint(model, draft, plan),
        Some(model) => around_valley(model, draft, plan),
        None => Vec::new(),
    };
    // Points of interest stand a little inside the frame.
    let beyond = |point: &[f64]| {
        (0..point.len())
            .map(|j| point[j] + 0.15 * (point[j] - centre[j]))
            .collect()
    };
    points.extend(plan.marks.iter().map(|mark| beyond(mark)));
    for descent in &draft.descents {
        // A diverging path shows its first overshoots and then leaves the frame.
        let first = descent.steps[0].cost - draft.slice.value(&centre);
        let tame =
            |cost: f64| !descent.diverged() || cost - descent.steps[0].cost <= 0.5 * first.abs();
        points.extend(
            descent
                .steps
                .iter()
                .take_while(|step| tame(step.cost))
                .map(|step| beyond(&step.point)),
        );
    }
    (0..centre.len())
        .map(|axis| points.iter().map(|point| point[axis]).collect())
        .collect()
}

/// The interval with round ends that holds `values`.
fn rounded_around(values: impl IntoIterator<Item = f64>) -> Interval {
    let tight = Interval::around(values);
    let step = RoundStep::at_least(tight.span() / 40.0);
    let (first, last) = (
        (tight.from() / step.size() + 1e-3).floor(),
        (tight.to() / step.size() - 1e-3).ceil(),
    );
    Interval::around([step.times(first), step.times(last)])
}

fn around_valley(model: &Scoring, draft: &Draft, plan: &Plan) -> Vec<Vec<f64>> {
    // Sigmoid-squared levels off, so it has no contour to frame; it borrows the logistic one.
    let convex = Scoring {
        loss: if model.loss == Loss::SigmoidSquared {
            Loss::Logistic
        } else {
            model.loss
        },
        ..model.clone()
    };
    let anchor = if convex.loss == model.loss {
        draft.anchor.clone()
    } else {
        convex.solve(&plan.fixed())
    };
    let slice = linear(convex.clone()).slice(&anchor.theta, &plan.moving);
    let centre = slice.point(&anchor.theta);
    let bowl = Bowl::new(&slice, &centre);

    // The natural height is that of the model without slopes, so the frame reaches past a flat line.
    let mut flat = plan.fixed();
    flat[1..]
        .iter_mut()
        .for_each(|slope| *slope = slope.or(Some(0.0)));
    let (flat, least) = (flat_cost(&convex, &flat), slice.sample(&centre).cost);
    let rise = match (flat - least).max(least) {
        // Far enough for the sigmoid to saturate, which is where its squared error levels off.
        _ if model.loss == Loss::SigmoidSquared && centre.len() == 1 => 2.0,
        _ if model.loss == Loss::SigmoidSquared => 0.8,
        _ if model.loss == Loss::Logistic && centre.len() == 1 => 0.8,
        _ if model.loss == Loss::Logistic => 0.8 * (flat - least).max(0.15 * flat),
        0.0 => 1.0,
        height if convex.loss.is_quadratic() => height * if centre.len() == 1 { 2.25 } else { 1.5 },
        height => height * if centre.len() == 1 { 1.5 } else { 1.2 },
    };
    if anchor.attained
        && centre.len() == 2
        && let Some(ring) = bowl.ring(rise, None)
    {
        return ring.iter().map(|point| point.to_vec()).collect();
    }
    let along = |axis: usize, side: f64| {
        let mut direction = vec![0.0; centre.len()];
        direction[axis] = side;
        bowl.reach(&direction, rise).filter(|&reach| reach < 1e60)
    };
    let ends = |axis: usize| {
        let reaches = [along(axis, -1.0), along(axis, 1.0)];
        let fallback = 1.5
            * reaches[0]
                .or(reaches[1])
                .unwrap_or(1.0)
                .max(centre[axis].abs());
        // Without a minimum, the frame shows the long way down.
        let [down, up] = reaches.map(|reach| reach.filter(|_| anchor.attained).unwrap_or(fallback));
        [-down, up].map(|shift| {
            (0..centre.len())
                .map(|j| centre[j] + if j == axis { shift } else { 0.0 })
                .collect()
        })
    };
    (0..centre.len()).flat_map(ends).collect()
}

/// The cost of predicting one value for every row, near enough to size a frame by.
fn flat_cost(model: &Scoring, fixed: &[Option<f64>]) -> f64 {
    let quick = if model.loss.classifies() {
        model.loss
    } else {
        Loss::Squared
    };
    let theta = Scoring {
        loss: quick,
        ..model.clone()
    }
    .solve(fixed)
    .theta;
    linear(model.clone()).slice(&theta, &[]).sample(&[]).cost
}

/// The whole constraint region, and the unpenalised minimum with room for rings around it.
fn around_constraint(model: &Scoring, draft: &Draft, plan: &Plan) -> Vec<Vec<f64>> {
    let touch = draft.slice.anchor();
    let free = draft.slice.point(
        &unpenalised(model, &draft.anchor.theta, &plan.moving)
            .1
            .theta,
    );
    let radius = 1.15 * constraint_radius(model.penalty, &touch);
    let room = (1.3 * (free[0] - touch[0]).hypot(free[1] - touch[1])).max(0.4 * radius);
    [-1.0, 1.0]
        .into_iter()
        .flat_map(|side| {
            [
                vec![side * radius; 2],
                free.iter().map(|v| v + side * room).collect(),
            ]
        })
        .collect()
}

pub fn constraint_radius(penalty: Penalty, touch: &[f64]) -> f64 {
    if let Penalty::Lasso(_) = penalty {
        touch[0].abs() + touch[1].abs()
    } else {
        touch[0].hypot(touch[1])
    }
}

/// The model without its penalty, and its best θ with all but the `moving` parameters as in `theta`.
pub fn unpenalised(model: &Scoring, theta: &[f64], moving: &[usize]) -> (Cost, Solution) {
    let plain = Scoring {
        penalty: Penalty::None,
        ..model.clone()
    };
    let held: Vec<_> = (0..theta.len())
        .map(|index| (!moving.contains(&index)).then_some(theta[index]))
        .collect();
    let solution = plain.solve(&held);
    (linear(plain), solution)
}

fn linear(scoring: Scoring) -> Cost {
    std::sync::Arc::new(Linear(scoring))
}
