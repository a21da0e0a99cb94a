//! Automatic ranges: a box around a contour, so that any units show a closed valley.

use std::f64::consts::TAU;
use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::confidence;
use super::constraint::Unpenalised;
use super::plan::Plan;
use super::solved_cost::SolvedCost;
use crate::analysis::descent::{Descent, Step};
use crate::analysis::sweep::ConvexContours;
use crate::cost::loss::Solution;
use crate::cost::{Cost, Domain, Linear, Predictor, Scoring, Slice};
use crate::math::factor::independence;
use crate::math::grid::{Grid, Linspace};
use crate::math::number::RoundStep;
use crate::math::progress::Progress;
use crate::request::error::Result;
use crate::request::{Interval, Loss, Note, Panel, Penalty, Request, Scale};

/// The frame reaches past a mark or a step by this share of its distance from the minimum, to leave
/// room for its marker and label.
const OVERHANG: f64 = 0.15;
/// The minimum is at least this share of the frame from each edge, so that its marker is whole.
const MINIMUM_MARGIN: f64 = 0.04;
/// A path that leaves is framed until J has grown by this share of its first height above the
/// minimum: enough to see it climb.
const OVERSHOOT: f64 = 0.5;
/// A step more than this many frames from its start is left out: holding it would shrink the
/// contours around the minimum to under a quarter of the panel.
const EXCURSION: f64 = 3.0;
/// The ends of a range are multiples of about this share of it, which gives round numbers and adds
/// little.
const ROUNDING_SHARE: f64 = 1.0 / 40.0;
/// An end this share of a step past a round value is still rounded to it.
const ROUNDING_SLACK: f64 = 1e-3;
/// A contour that is further away than this never closes.
const UNBOUNDED: f64 = 1e60;
/// Two parameters are dependent if the curvature's factor has a diagonal entry under this share of
/// its column: about √ε.
const DEPENDENT: f64 = 1e-7;
/// A cost that is not convex is framed at this share of the usual rise. Further out a model may
/// blow up, and the minimum would look flat.
const NONCONVEX_RISE: f64 = 0.35;
/// A profile levels off sooner still, since its other parameters make up for a bad value.
const PROFILE_RISE: f64 = 0.03;
/// The contour around a local minimum is found along this many rays, one every 15°.
const RAYS: usize = 24;
/// The points tried along each ray. A frame needs no more than a sixteenth's precision.
const RAY_STEPS: usize = 16;
/// A parameter's own size is its scale if it is within this factor of the change that raises J to the contour.
const PLAUSIBLE_SIZE: f64 = 4.0;

/// A function is framed this many times as far as its quadratic approximation says, if it has not
/// risen by then. That shows the tails of a bell.
const FUNCTION_REACH: f64 = 2.5;
/// A sum over rows rises by between these shares of itself in its frame, wherever θ lies from 0.
const RISES_OVER_ROWS: [f64; 2] = [0.1, 2.0];
/// If the sum is about 0, it rises by this share of what the variables' own scales give.
const EXACT_FIT_RISE: f64 = 1e-4;
/// Other dips are sought within this many of each variable's scale, on a grid of this many steps.
const NEARBY: f64 = 3.0;
const NEARBY_STEPS: usize = 37;
/// The frame holds what is below this share of the rise, which leaves out a plateau that J levels
/// off at. For a bell, that is three standard deviations.
const BELOW_PLATEAU: f64 = 0.99;
/// Enough to come from 1 to a domain that is 10⁻¹⁸ wide.
const MOST_HALVINGS: usize = 60;

type Point = Vec<f64>;

/// What one cost's frame must hold.
pub(super) struct Extent {
    points: Vec<Point>,
    minima: Vec<Point>,
    /// What it must not leave.
    domain: Domain,
    /// Those of the points that are notes, marks or steps.
    visited: Vec<Point>,
    /// Whether it holds the whole of a constraint, whose shape needs one scale on both axes.
    has_whole_constraint: bool,
}

impl Extent {
    pub fn new(
        solved_cost: &SolvedCost,
        unpenalised: Option<&Unpenalised>,
        plan: &Plan,
        notes: &[Note],
    ) -> Result<Self> {
        let centre = solved_cost.slice.anchor();
        let mut points = match (unpenalised, solved_cost.cost.predictor()) {
            _ if !plan.frames_itself() => Vec::new(),
            _ if !plan.confidence.is_empty() => confidence::frame(solved_cost, plan)?,
            (Some(unpenalised), Some(predictor)) if !unpenalised.constraint.is_shown_whole => {
                let mut points = around_fit(predictor, solved_cost, plan)?;
                let free = unpenalised.slice.point(&unpenalised.centre.theta);
                points.push(with_overhang(&free, &centre));
                points
            }
            (Some(unpenalised), _) => around_constraint(unpenalised, &centre),
            (None, Some(predictor)) => around_fit(predictor, solved_cost, plan)?,
            (None, None) if solved_cost.anchor.attained => around_function(&solved_cost.slice),
            (None, None) => Vec::new(),
        };
        let contour_points = points.len();
        points.extend(
            notes
                .iter()
                .filter(|note| note.point.len() == centre.len())
                .map(|note| with_overhang(&note.point, &centre)),
        );
        points.extend(plan.marks.iter().map(|mark| with_overhang(mark, &centre)));
        let starts = solved_cost
            .descents
            .iter()
            .map(|descent| &descent.steps[0].point);
        points.extend(starts.map(|start| with_overhang(start, &centre)));
        let without_paths: Vec<Interval> = (0..centre.len())
            .map(|axis| Interval::around(points.iter().chain([&centre]).map(|point| point[axis])))
            .collect();
        let least = solved_cost.slice.value(&centre);
        for descent in &solved_cost.descents {
            let framed = framed_steps(descent, least, &without_paths);
            points.extend(
                framed
                    .iter()
                    .map(|step| with_overhang(&step.point, &centre)),
            );
        }
        let minima = Vec::from_iter(solved_cost.anchor.attained.then_some(centre));
        Ok(Self {
            visited: points[contour_points..].to_vec(),
            has_whole_constraint: unpenalised.is_some_and(|it| it.constraint.is_shown_whole),
            points,
            minima,
            domain: solved_cost.slice.domain(),
        })
    }
}

/// The steps that the frame must hold: all of them, unless the path diverges or makes a far
/// excursion. Then it is framed only until J starts to climb. `frame` holds all but the paths.
fn framed_steps<'a>(descent: &'a Descent, least: f64, frame: &[Interval]) -> &'a [Step] {
    let steps = &descent.steps[..];
    let start = &steps[0];
    let are_far_apart = |a: &Step, b: &Step| {
        let mut axes = frame.iter().enumerate();
        axes.any(|(axis, range)| (a.point[axis] - b.point[axis]).abs() > EXCURSION * range.span())
    };
    // A long walk downhill is no excursion, but one leap onto a distant plateau is.
    let before_excursion = steps.array_windows().position(|[previous, step]| {
        are_far_apart(start, step) && (step.cost > start.cost || are_far_apart(previous, step))
    });
    if before_excursion.is_none() && !descent.diverged() {
        return steps;
    }
    let near = before_excursion.map_or(steps, |last| &steps[..=last]);
    let ceiling = start.cost + OVERSHOOT * (start.cost - least).abs();
    let low = near.iter().take_while(|step| step.cost <= ceiling);
    &near[..low.count()]
}

/// Each solved cost's axes. Costs share a frame when their θ has the same units, or when they share a panel.
pub(super) fn frames(extents: &[Extent], plan: &Plan, request: &Request) -> Vec<Vec<Linspace>> {
    let cost = &request.cost;
    let is_shared = plan.swept.len() == 1 || (cost.scales.len() < 2 && cost.degrees.len() < 2);
    let mut frames = Vec::new();
    for (index, variant) in request.variants().iter().enumerate() {
        let sharing = if is_shared {
            extents
        } else {
            &extents[index..=index]
        };
        let mut intervals: Vec<Interval> = plan
            .swept
            .iter()
            .enumerate()
            .map(|(axis, swept)| {
                swept
                    .interval
                    .unwrap_or_else(|| bounding_interval(sharing, axis))
            })
            .collect();
        // Standardised slopes share a unit, and one scale shows how round that makes the bowl.
        // Beside them, one scale shows how stretched the raw bowl is.
        let is_standard = cost.scales.contains(&Scale::Standard) && cost.model.is_none();
        if is_standard
            && variant.scale != Scale::Standard
            && !extents[index].visited.is_empty()
            && !is_shared
        {
            // The whole of so long a valley would leave no room to see where a path stalls.
            for (axis, interval) in intervals.iter_mut().enumerate() {
                let points = extents[index].visited.iter().chain(&extents[index].minima);
                *interval = plan.swept[axis].interval.unwrap_or(
                    Interval::around(points.map(|point| point[axis])).padded(OVERHANG, OVERHANG),
                );
            }
        }
        if let [across, up] = &mut intervals[..]
            && (request.look.equal
                || sharing.iter().all(|it| it.has_whole_constraint)
                || is_standard)
        {
            stretch_to_aspect(across, up, map_aspect(plan, request));
        }
        let domain = &extents[index].domain;
        let axes = plan
            .swept
            .iter()
            .zip(intervals)
            .enumerate()
            .map(|(axis, (swept, interval))| {
                let [from, to] = domain.ends(axis);
                let ends = rounded_outward(interval)
                    .ends()
                    .map(|end| end.clamp(from, to));
                Linspace {
                    interval: swept.interval.unwrap_or_else(|| Interval::around(ends)),
                    steps: swept.steps,
                }
            });
        frames.push(axes.collect());
    }
    frames
}

fn bounding_interval(extents: &[Extent], axis: usize) -> Interval {
    let minima = extents
        .iter()
        .flat_map(|extent| &extent.minima)
        .map(|point| point[axis]);
    let points = extents
        .iter()
        .flat_map(|extent| &extent.points)
        .map(|point| point[axis]);
    let bare = Interval::around(points.chain(minima.clone()));
    let margin = MINIMUM_MARGIN * bare.span();
    let around_minima = minima.flat_map(|value| [value - margin, value + margin]);
    Interval::around(around_minima.chain(bare.ends()))
}

/// Width over height for a map with one scale. Alone it fills the canvas, and beside others it is square.
fn map_aspect(plan: &Plan, request: &Request) -> f64 {
    let [width, height] = request.look.inches();
    if plan.cells.len() == 1 && plan.shows(Panel::Contour) {
        (width / height).clamp(1.0, 2.0)
    } else {
        1.0
    }
}

/// Grows whichever interval is short, about its middle.
fn stretch_to_aspect(across: &mut Interval, up: &mut Interval, aspect: f64) {
    let height = up.span().max(across.span() / aspect);
    for (interval, span) in [(across, height * aspect), (up, height)] {
        let growth = (span / interval.span() - 1.0) / 2.0;
        *interval = interval.padded(growth, growth);
    }
}

fn rounded_outward(exact: Interval) -> Interval {
    let step = RoundStep::at_least(exact.span() * ROUNDING_SHARE);
    let first = (exact.from() / step.size() + ROUNDING_SLACK).floor();
    let last = (exact.to() / step.size() - ROUNDING_SLACK).ceil();
    Interval::around([step.times(first), step.times(last)])
}

fn with_overhang(point: &[f64], centre: &[f64]) -> Point {
    let pairs = point.iter().zip(centre);
    pairs
        .map(|(value, centre)| value + OVERHANG * (value - centre))
        .collect()
}

fn moved(centre: &[f64], direction: &[f64], distance: f64) -> Point {
    let pairs = centre.iter().zip(direction);
    pairs.map(|(value, step)| value + distance * step).collect()
}

/// The whole constraint region, and the unpenalised minimum with room for rings around it.
fn around_constraint(unpenalised: &Unpenalised, constrained: &[f64]) -> Vec<Point> {
    let free = unpenalised.slice.point(&unpenalised.centre.theta);
    let radius = (1.0 + OVERHANG) * unpenalised.constraint.radius;
    let distance = (free[0] - constrained[0]).hypot(free[1] - constrained[1]);
    let room = (0.6 * distance).max(0.4 * radius);
    let mut points = Vec::new();
    for side in [-1.0, 1.0] {
        points.push(vec![side * radius; 2]);
        points.push(moved(&free, &[side; 2], room));
    }
    points
}

/// Points of a contour around the best fit.
fn around_fit(
    predictor: &dyn Predictor,
    solved_cost: &SolvedCost,
    plan: &Plan,
) -> Result<Vec<Point>> {
    // A loss that levels off has no contour to frame, so it borrows a convex one's.
    let Scoring { loss, penalty, .. } = *predictor.scoring();
    let convex_loss = loss.convex_surrogate();
    let cost = predictor.rescored(convex_loss, penalty);
    let mut anchor = solved_cost.anchor.clone();
    if !loss.is_convex() {
        anchor = cost.solve(&solved_cost.fixed(plan))?.unwrap_or(anchor);
    }
    let slice = solved_cost.slice.alike(&cost, &anchor.theta);
    let least = slice.sample(&slice.anchor()).cost;
    let constant = constant_model_cost(&cost, solved_cost, plan)?.unwrap_or(least);
    let rise = rise(loss, ReferenceCosts { least, constant }, slice.moving.len());
    Ok(if cost.is_convex() {
        around_convex_minimum(&slice, &anchor, rise)
    } else {
        let share = if slice.refitted.is_empty() {
            NONCONVEX_RISE
        } else {
            PROFILE_RISE
        };
        around_local_minimum(&slice, share * rise, 1.0)
    })
}

struct ReferenceCosts {
    least: f64,
    /// The cost of predicting one value for every row.
    constant: f64,
}

/// How far above the minimum the framed contour lies: far enough to include the constant model. The
/// factors are a matter of appearance.
fn rise(loss: Loss, costs: ReferenceCosts, axes: usize) -> f64 {
    let gain = costs.constant - costs.least;
    let natural = gain.max(costs.least);
    let [on_curve, on_map] = if !loss.is_convex() {
        // Far enough for the sigmoid to saturate, which is where its error levels off.
        [2.0, 0.8]
    } else if loss.classifies() {
        [0.8, 0.8 * gain.max(0.15 * costs.constant)]
    } else if natural == 0.0 {
        [1.0, 1.0]
    } else if loss.is_quadratic() {
        [2.25 * natural, 1.5 * natural]
    } else {
        [1.5 * natural, 1.2 * natural]
    };
    if axes == 1 { on_curve } else { on_map }
}

/// The cost of predicting one value for every row, near enough to size a frame by.
fn constant_model_cost(cost: &Cost, solved_cost: &SolvedCost, plan: &Plan) -> Result<Option<f64>> {
    let Some(scoring) = cost.scoring() else {
        return Ok(None);
    };
    let mut fixed = vec![Some(0.0); scoring.data.features.len() + 1];
    fixed[0] = None;
    // What the user fixed carries over to the flat line, if this is a line.
    if cost.is_convex() && solved_cost.anchor.theta.len() == fixed.len() {
        for (constant, own) in fixed.iter_mut().zip(solved_cost.fixed(plan)) {
            *constant = own.or(*constant);
        }
    }
    // Least squares stands in for the slower solvers.
    let loss = if scoring.loss.classifies() {
        scoring.loss
    } else {
        Loss::default()
    };
    let line: Cost = Arc::new(Linear(scoring.clone()));
    let quick: Cost = Arc::new(Linear(Scoring {
        loss,
        penalty: Penalty::None,
        ..scoring.clone()
    }));
    Ok(quick
        .solve(&fixed)?
        .map(|constant| line.sample(&constant.theta).cost))
}

/// Points of a contour around a function's minimum, and of the other dips nearby that reach below it.
fn around_function(slice: &Slice) -> Vec<Point> {
    let centre = slice.anchor();
    let least = slice.value(&centre);
    let scales: Vec<f64> = centre.iter().map(|value| value.abs().max(1.0)).collect();
    let mut rise = gentlest_rise(slice, &scales);
    if slice.cost.rows().is_some() {
        let [lowest, highest] = RISES_OVER_ROWS.map(|share| share * least.abs());
        rise = rise.min(highest.max(EXACT_FIT_RISE * rise)).max(lowest);
    }
    let mut points = around_local_minimum(slice, BELOW_PLATEAU * rise, FUNCTION_REACH);
    let axes = centre.iter().zip(&scales).map(|(value, scale)| Linspace {
        interval: Interval::around([value - NEARBY * scale, value + NEARBY * scale]),
        steps: NEARBY_STEPS,
    });
    let grid = Grid::sweep(slice, &Vec::from_iter(axes), &Progress::default());
    let costs = grid.costs();
    let low = costs
        .indexed_iter()
        .filter(|(_, cost)| (least..least + BELOW_PLATEAU * rise).contains(cost));
    points.extend(low.map(|(index, _)| grid.point(index)));
    let domain = slice.domain();
    points.retain(|point| domain.contains(point));
    points.push(centre.clone());
    points
        .iter()
        .map(|point| with_overhang(point, &centre))
        .collect()
}

/// The least that J rises when one variable changes by its own scale, or by as much as J is defined
/// for. Nothing else says what rise is large for a function.
fn gentlest_rise(slice: &Slice, scales: &[f64]) -> f64 {
    let (centre, domain) = (slice.anchor(), slice.domain());
    let least = slice.value(&centre);
    let mut rises = Vec::new();
    for (axis, scale) in scales.iter().enumerate() {
        for way in both_ways(axis, centre.len()) {
            let distances = std::iter::successors(Some(*scale), |distance| Some(distance / 2.0));
            let points = distances
                .take(MOST_HALVINGS)
                .map(|distance| moved(&centre, &way, distance));
            let mut changes = points.map(|point| slice.value(&domain.clamped(point)) - least);
            // A step of exactly one period gains nothing, so the next shorter one is tried too.
            let pair = changes.by_ref().filter(|change| change.is_finite()).take(2);
            rises.extend(pair.reduce(f64::max).filter(|&rise| rise > 0.0));
        }
    }
    rises.into_iter().reduce(f64::min).unwrap_or(1.0)
}

fn around_convex_minimum(slice: &Slice, anchor: &Solution, rise: f64) -> Vec<Point> {
    let centre = slice.anchor();
    let bowl = ConvexContours::new(slice, &centre);
    if anchor.attained
        && centre.len() == 2
        && let Some(ring) = bowl.ring(rise, None)
    {
        return ring.iter().map(|point| point.to_vec()).collect();
    }
    let mut points = Vec::new();
    for axis in 0..centre.len() {
        let directions = both_ways(axis, centre.len());
        let reaches = directions.each_ref().map(|direction| {
            bowl.reach(direction, rise)
                .filter(|&reach| reach < UNBOUNDED)
        });
        let far = 1.5
            * reaches[0]
                .or(reaches[1])
                .unwrap_or(1.0)
                .max(centre[axis].abs());
        for (direction, reach) in directions.iter().zip(reaches) {
            // Without a minimum, the frame shows the long way down.
            let distance = reach.filter(|_| anchor.attained).unwrap_or(far);
            points.push(moved(&centre, direction, distance));
        }
    }
    points
}

/// Where J is not convex it may level off, oscillate or blow up. So each ray goes `reach` times as
/// far as the quadratic approximation says, and stops early where J has risen enough or is undefined.
fn around_local_minimum(slice: &Slice, rise: f64, reach: f64) -> Vec<Point> {
    let centre = slice.anchor();
    let ceiling = slice.value(&centre) + rise;
    let axes = ellipse_axes(slice, &centre, rise) * reach;
    let rays = if centre.len() == 1 { 2 } else { RAYS };
    let mut points = Vec::new();
    for ray in 0..rays {
        let (sine, cosine) = (TAU * ray as f64 / rays as f64).sin_cos();
        let direction = &axes * DVector::from_row_slice(&[cosine, sine][..centre.len()]);
        let mut point = centre.clone();
        for step in 1..=RAY_STEPS {
            point = moved(
                &centre,
                direction.as_slice(),
                step as f64 / RAY_STEPS as f64,
            );
            let cost = slice.value(&point);
            if cost.is_nan() || cost > ceiling {
                break;
            }
        }
        points.push(point);
    }
    points
}

/// The columns span the contour that J's quadratic approximation has at `rise` above the minimum.
/// Where that approximation fails, they are the parameters' own scales.
fn ellipse_axes(slice: &Slice, centre: &[f64], rise: f64) -> DMatrix<f64> {
    let size = centre.len();
    let radius = (2.0 * rise).sqrt();
    let ceiling = slice.value(centre) + rise;
    let is_curved =
        |shape: &DMatrix<f64>| (0..size).all(|axis| independence(shape, axis) > DEPENDENT);
    // A parameter that enters squared has almost no curvature near 0, and yet J soon rises.
    let is_far_too_wide = |shape: &DMatrix<f64>| {
        (0..size).any(|axis| {
            let first_step = radius / shape.column(axis).norm() / RAY_STEPS as f64;
            let ways = both_ways(axis, size);
            ways.iter()
                .all(|way| slice.value(&moved(centre, way, first_step)) > ceiling)
        })
    };
    let inverse = slice
        .shape()
        .filter(|shape| is_curved(shape) && !is_far_too_wide(shape))
        .and_then(|shape| shape.solve_upper_triangular(&DMatrix::identity(size, size)));
    match inverse.map(|inverse| inverse * radius) {
        Some(axes) if axes.iter().all(|entry| entry.abs() < UNBOUNDED) => axes,
        _ => {
            let scales = (0..size).map(|axis| parameter_scale(slice, centre, axis, rise));
            DMatrix::from_diagonal(&DVector::from_iterator(size, scales))
        }
    }
}

/// A parameter's own size, unless that is far from the change in it that raises J by `rise`, as it is near 0.
fn parameter_scale(slice: &Slice, centre: &[f64], axis: usize, rise: f64) -> f64 {
    let own = if centre[axis] == 0.0 {
        1.0
    } else {
        centre[axis].abs()
    };
    let bowl = ConvexContours::new(slice, centre);
    let reaches = both_ways(axis, centre.len()).map(|way| bowl.reach(&way, rise));
    let [Some(back), Some(ahead)] = reaches else {
        return own;
    };
    let reach = back.max(ahead);
    let is_plausible = (reach / PLAUSIBLE_SIZE..reach * PLAUSIBLE_SIZE).contains(&own);
    if is_plausible || reach >= UNBOUNDED {
        own
    } else {
        reach
    }
}

/// The two unit vectors along one of `size` axes.
fn both_ways(axis: usize, size: usize) -> [Point; 2] {
    [-1.0, 1.0].map(|side| {
        let mut direction = vec![0.0; size];
        direction[axis] = side;
        direction
    })
}
