//! A request's names and defaults resolved against the parameters that exist.

use super::cost_set::CostSet;
use super::parameters::Parameters;
use crate::cost::Domain;
use crate::cost::loss::free_parameters;
use crate::data::lattice;
use crate::math::number::counted;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Fix, Interval, Panel, Request, Steps, limits};

const CURVE_STEPS: usize = 61;
const MAP_STEPS: usize = 201;
/// Under a constraint each point costs a search, and the rings are traced rather than read off.
pub const CONSTRAINED_STEPS: usize = 81;
/// The slopes that the lesson samples. The last is its minimum.
const LESSON_MARKS: [f64; 3] = [0.0, 0.5, 1.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Swept, or else held at its best-fit value.
    Free,
    /// Held at its best-fit value, and never swept.
    Best,
    Fixed(f64),
}

impl Role {
    pub fn fixed_value(self) -> Option<f64> {
        match self {
            Self::Fixed(value) => Some(value),
            Self::Free | Self::Best => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Swept {
    pub index: usize,
    /// `None` is framed automatically.
    pub interval: Option<Interval>,
    pub steps: usize,
}

impl Swept {
    fn framed(index: usize) -> Self {
        Self {
            index,
            interval: None,
            steps: MAP_STEPS,
        }
    }
}

/// A panel with the studies that it shows.
#[derive(Clone, Debug)]
pub struct PanelGroup {
    pub panel: Panel,
    pub studies: Vec<usize>,
    /// The one descent that it shows, if it does not show them all.
    pub path: Option<usize>,
}

/// Polynomials of several degrees differ in their number of parameters. A plan speaks of the most.
#[derive(Debug, Default)]
pub struct Plan {
    /// Whether the cost is the negative of a `--log-likelihood`.
    pub is_log_likelihood: bool,
    /// The parameters that are at their best for each point.
    pub refitted: Vec<usize>,
    /// The confidence levels in per cent, rising.
    pub confidence: Vec<f64>,
    /// Those of the first cost.
    pub roles: Vec<Role>,
    /// The parameter that `--fix` lists several values for, with its value in each cost.
    pub compared: Option<(usize, Vec<f64>)>,
    pub swept: Vec<Swept>,
    /// The swept parameters; if there are none, all that are not held.
    pub moving: Vec<usize>,
    /// A value for each of `moving`.
    pub marks: Vec<Vec<f64>>,
    pub panels: Vec<Panel>,
    pub cells: Vec<PanelGroup>,
}

impl Plan {
    /// For a figure.
    pub(super) fn new(request: &Request, cost_set: &CostSet) -> Result<Self> {
        let parameters = &cost_set.parameters;
        let mut roles = fixed_roles(request, cost_set)?;
        let mut swept = chosen_axes(request, parameters)?;
        if cost_set.first_cost().is_sampled() {
            // An array takes its axes from the ranges, so one that is then fixed has a range too.
            swept.retain(|axis| roles[axis.index] == Role::Free);
        }
        for axis in &swept {
            let name = parameters.key(axis.index);
            if roles[axis.index] != Role::Free {
                refuse!(
                    Field::Fix,
                    "--fix holds {name}, which is swept: drop one or the other"
                );
            }
            if axis.index >= cost_set.shared_parameters() {
                refuse!(
                    Field::Degree,
                    "{name} is swept, and the lowest --degree lacks it: sweep another"
                );
            }
        }
        complete_axes(&mut swept, request, cost_set, &roles)?;
        set_steps(&mut swept, request, cost_set.costs.len())?;
        for axis in &mut swept {
            if let Some(positions) = cost_set.first_cost().sample_positions(axis.index) {
                axis.interval = Some(lattice::axis(positions, axis.interval));
            }
        }
        cut_at_bounds(&mut swept, cost_set)?;
        check_logarithmic_axes(&swept, request)?;

        let is_lone_slope =
            matches!(swept[..], [Swept { index: 1, .. }]) && roles == [Role::Free; 2];
        if is_lone_slope
            && !request.is_profiled()
            && let Some(intercept) = parameters.intercept()
        {
            roles[intercept] = Role::Fixed(0.0);
        }
        let moving: Vec<usize> = if swept.is_empty() {
            (0..roles.len())
                .filter(|&index| roles[index] == Role::Free)
                .collect()
        } else {
            swept.iter().map(|axis| axis.index).collect()
        };
        if moving
            .first()
            .is_none_or(|&first| first >= cost_set.shared_parameters())
        {
            refuse!(
                Field::Fix,
                "--fix holds every parameter, which leaves nothing to draw; `jplot cost --at` evaluates one θ"
            );
        }
        if request.cost.constraint
            && cost_set
                .unpenalised()
                .is_some_and(|index| moving.contains(&index))
        {
            refuse!(
                Field::Constraint,
                "--constraint needs two slopes: use two features or more, and leave the intercept out of --sweep and --range"
            );
        }
        let panels = match (&request.look.panels[..], swept.len()) {
            ([], 1) => vec![Panel::Curve],
            ([], _) => vec![Panel::Contour],
            (given, _) => given.to_vec(),
        };
        let marks = marks(request, &swept, &moving)?;
        let domain = cost_set.first_cost().domain().select(&moving);
        for mark in &marks {
            check_within_bounds(Field::Mark, mark, &domain)?;
        }
        for note in &request.look.notes {
            check_within_bounds(Field::Note, &note.point, &domain)?;
        }
        Ok(Self {
            refitted: refitted(request, cost_set, &roles, &moving),
            marks,
            is_log_likelihood: request.cost.log_likelihood.is_some(),
            confidence: confidence_levels(request),
            compared: compared_values(request, parameters),
            cells: group_panels(&panels, request)?,
            roles,
            swept,
            moving,
            panels,
        })
    }

    /// For numbers alone: nothing is swept and nothing drawn.
    pub(super) fn without_figure(request: &Request, cost_set: &CostSet) -> Result<Self> {
        let roles = fixed_roles(request, cost_set)?;
        let moving = (0..roles.len())
            .filter(|&index| roles[index].fixed_value().is_none())
            .collect();
        Ok(Self {
            roles,
            moving,
            is_log_likelihood: request.cost.log_likelihood.is_some(),
            confidence: confidence_levels(request),
            compared: compared_values(request, &cost_set.parameters),
            ..Self::default()
        })
    }

    pub fn fixed(&self) -> Vec<Option<f64>> {
        self.roles.iter().map(|role| role.fixed_value()).collect()
    }

    /// The fixed values of one of the compared costs.
    pub fn fixed_in(&self, cost: usize) -> Vec<Option<f64>> {
        let mut fixed = self.fixed();
        if let Some((index, values)) = &self.compared {
            fixed[*index] = Some(values[cost]);
        }
        fixed
    }

    /// The fixed values that all the costs share.
    pub fn shared_fixed(&self) -> Vec<Option<f64>> {
        let mut fixed = self.fixed();
        if let Some((index, _)) = self.compared {
            fixed[index] = None;
        }
        fixed
    }

    /// Whether any parameter is neither fixed nor moving, and so is held at its best.
    pub fn holds_best(&self) -> bool {
        let mut roles = self.roles.iter().enumerate();
        roles.any(|(index, role)| role.fixed_value().is_none() && !self.moving.contains(&index))
    }

    /// Those of the first `size` parameters that have no fixed value.
    pub fn fitted(&self, size: usize) -> Vec<usize> {
        free_parameters(&self.fixed()[..size])
    }

    pub fn shows(&self, panel: Panel) -> bool {
        self.panels.contains(&panel)
    }

    /// Whether there is a curve, map or surface.
    pub fn shows_sweep(&self) -> bool {
        self.panels.iter().any(|panel| panel.shows_sweep())
    }

    pub fn logarithmic_axes(&self) -> usize {
        logarithmic_axes(&self.swept)
    }

    /// Whether any range is left for the figure to choose.
    pub fn frames_itself(&self) -> bool {
        self.swept.iter().any(|axis| axis.interval.is_none())
    }
}

/// A profile refits all that is free and does not move, and `--constraint` only the intercept.
fn refitted(request: &Request, cost_set: &CostSet, roles: &[Role], moving: &[usize]) -> Vec<usize> {
    let is_refitted = |&index: &usize| match roles[index] {
        Role::Fixed(_) => false,
        _ if request.cost.constraint => cost_set.unpenalised() == Some(index),
        role => role == Role::Free && request.is_profiled() && !moving.contains(&index),
    };
    (0..roles.len()).filter(is_refitted).collect()
}

fn confidence_levels(request: &Request) -> Vec<f64> {
    let mut percents = request.cost.confidence.clone();
    percents.sort_by(f64::total_cmp);
    percents.dedup();
    percents
}

fn fixed_roles(request: &Request, cost_set: &CostSet) -> Result<Vec<Role>> {
    let fixes = &request.sweep.fixed;
    if let Some(fix) = fixes.iter().find(|fix| fix.values.is_empty())
        && !request.fits()
        && !request.is_typed()
    {
        refuse!(
            Field::Fix,
            "--fix {}=best needs a fit, and this cost has none: give a value",
            fix.name
        );
    }
    for fix in fixes {
        check_fixed_values(fix, cost_set)?;
    }
    roles(fixes, &cost_set.parameters, Field::Fix)
}

fn check_fixed_values(Fix { name, values }: &Fix, cost_set: &CostSet) -> Result<()> {
    let index = cost_set.parameters.resolve(Field::Fix, name)?;
    let cost = cost_set.first_cost();
    for &value in values {
        if let Some([first, .., last]) = cost.sample_positions(index)
            && !(*first..=*last).contains(&value)
        {
            refuse!(
                Field::Fix,
                "--fix: the grid has {name} only from {first} to {last}"
            );
        }
        if !cost.domain().allows(index, value) {
            refuse!(
                Field::Fix,
                "--fix puts {name} at {value}, outside its --bound: change one"
            );
        }
    }
    Ok(())
}

fn compared_values(request: &Request, parameters: &Parameters) -> Option<(usize, Vec<f64>)> {
    let fix = request
        .sweep
        .fixed
        .iter()
        .find(|fix| fix.values.len() > 1)?;
    Some((parameters.find(&fix.name)?, fix.values.clone()))
}

pub(super) fn check_within_bounds(field: Field, point: &[f64], domain: &Domain) -> Result<()> {
    if !domain.contains(point) {
        refuse!(field, "a {field} lies outside a --bound: change one");
    }
    Ok(())
}

/// Ends each range where its parameter's `--bound` does.
fn cut_at_bounds(swept: &mut [Swept], cost_set: &CostSet) -> Result<()> {
    let domain = cost_set.first_cost().domain();
    for axis in swept
        .iter_mut()
        .filter(|axis| domain.is_bounded(axis.index))
    {
        let Some(range) = axis.interval else { continue };
        let [from, to] = domain.ends(axis.index);
        let Ok(inside) = Interval::new(range.from().max(from), range.to().min(to)) else {
            let name = cost_set.parameters.key(axis.index);
            refuse!(
                Field::Range,
                "the --range of {name} lies outside its --bound: change one"
            );
        };
        axis.interval = Some(inside.spaced_like(range));
    }
    Ok(())
}

pub(super) fn roles(fixes: &[Fix], parameters: &Parameters, field: Field) -> Result<Vec<Role>> {
    let mut roles = vec![Role::Free; parameters.count()];
    for Fix { name, values } in fixes {
        let role = &mut roles[parameters.resolve(field, name)?];
        if *role != Role::Free {
            refuse!(field, "{field} gives {name} twice");
        }
        *role = values.first().copied().map_or(Role::Best, Role::Fixed);
    }
    Ok(roles)
}

/// The axes that `--sweep` and `--range` ask for.
fn chosen_axes(request: &Request, parameters: &Parameters) -> Result<Vec<Swept>> {
    let mut chosen: Vec<Swept> = Vec::new();
    for name in &request.sweep.parameters {
        let index = parameters.resolve(Field::Sweep, name)?;
        if chosen.iter().any(|axis| axis.index == index) {
            refuse!(Field::Sweep, "--sweep names {name} twice");
        }
        chosen.push(Swept::framed(index));
    }
    let ranges = &request.sweep.ranges;
    let listed = chosen.len();
    for (position, range) in ranges.iter().enumerate() {
        let index = match &range.name {
            Some(name) => parameters.resolve(Field::Range, name)?,
            None if position < listed => chosen[position].index,
            None if ranges.len() == 1 && parameters.intercept().is_some() => 1,
            None if position < parameters.count() => position,
            None => refuse!(
                Field::Range,
                "--range is given twice, and there is one parameter: drop one"
            ),
        };
        let interval = Some(range.interval);
        match chosen.iter_mut().find(|axis| axis.index == index) {
            Some(Swept {
                interval: Some(_), ..
            }) => refuse!(
                Field::Range,
                "--range gives {} two ranges: name each, as in theta1=0:2",
                parameters.key(index)
            ),
            Some(axis) => axis.interval = interval,
            None => chosen.push(Swept {
                interval,
                ..Swept::framed(index)
            }),
        }
    }
    if chosen.len() > 2 {
        refuse!(
            Field::Sweep,
            "--sweep and --range name {} parameters between them, and a figure has room for two",
            chosen.len()
        );
    }
    Ok(chosen)
}

fn needs_plane(request: &Request) -> bool {
    let look = &request.look;
    look.shows(Panel::Contour) || look.shows(Panel::Surface) || request.cost.constraint
}

/// Whether anything but `--sweep` and `--range` calls for a grid.
fn needs_sweep(request: &Request) -> bool {
    let sweep = &request.sweep;
    request.look.panels.is_empty()
        || request.look.shows(Panel::Curve)
        || sweep.steps.is_some()
        || !request.cost.confidence.is_empty()
        || !request.look.notes.is_empty()
        || sweep.marks.iter().any(|mark| !mark.0.is_empty())
}

fn wanted_axes(request: &Request, given: usize) -> Result<usize> {
    let shows_curve = request.look.shows(Panel::Curve);
    let has_two_counts = request.sweep.steps.is_some_and(|steps| steps.up.is_some());
    Ok(match given {
        2 if shows_curve => {
            refuse!(
                Field::Show,
                "--show curve sweeps one parameter: give one --range or --sweep name"
            )
        }
        _ if needs_plane(request) => 2,
        0 if !needs_sweep(request) => 0,
        0 if shows_curve || (request.is_lesson() && !has_two_counts) => 1,
        0 => 2,
        given => given,
    })
}

/// Adds the axes that the panels need and the user left open.
fn complete_axes(
    swept: &mut Vec<Swept>,
    request: &Request,
    cost_set: &CostSet,
    roles: &[Role],
) -> Result<()> {
    let given = swept.len();
    let wanted = if cost_set.first_cost().is_sampled() {
        // Nothing tells where a sampled cost should be held.
        roles.iter().filter(|&&role| role == Role::Free).count()
    } else {
        wanted_axes(request, given)?
    };
    let mut candidates: Vec<usize> = (0..cost_set.shared_parameters()).collect();
    // Slopes go before the intercept.
    if request.cost.constraint {
        candidates.sort_by_key(|&index| Some(index) == cost_set.unpenalised());
    } else if wanted == 1 {
        candidates.sort_by_key(|&index| Some(index) == cost_set.parameters.intercept());
    }
    for index in candidates {
        let is_open = roles[index] == Role::Free && swept.iter().all(|axis| axis.index != index);
        if swept.len() < wanted && is_open {
            swept.push(Swept::framed(index));
        }
    }
    if swept.len() > given {
        swept.sort_by_key(|axis| axis.index);
    }
    if needs_plane(request) && swept.len() < 2 {
        refuse!(
            Field::Show,
            "--show contour, --show surface and --constraint need two parameters that --fix leaves free"
        );
    }
    if request.look.shows(Panel::Curve) && swept.len() > 1 {
        refuse!(
            Field::Show,
            "--show curve has one parameter, and this --grid has two: show a contour or surface"
        );
    }
    Ok(())
}

fn set_steps(swept: &mut [Swept], request: &Request, costs: usize) -> Result<()> {
    let is_expensive =
        request.cost.constraint && !request.cost.losses.iter().all(|loss| loss.is_quadratic());
    let usual = match swept.len() {
        1 => CURVE_STEPS,
        _ if is_expensive => CONSTRAINED_STEPS,
        _ => MAP_STEPS,
    };
    let Steps { across, up } = request.sweep.steps.unwrap_or(Steps {
        across: usual,
        up: None,
    });
    if swept.len() == 1 && up.is_some() {
        refuse!(
            Field::Steps,
            "--steps gives two counts, but one parameter is swept"
        );
    }
    let mut points = 1_usize;
    for (axis, steps) in swept.iter_mut().zip([across, up.unwrap_or(across)]) {
        axis.steps = steps;
        points = points.saturating_mul(steps);
    }
    let limit = limits::GRID_POINTS;
    if points > limit {
        refuse!(
            Field::Steps,
            "--steps makes {points} grid points, and the limit is {limit} (4001 × 4001)"
        );
    }
    if request.sweep.exports_grid && points * costs > limit {
        refuse!(
            Field::Steps,
            "--steps and {costs} costs make a CSV of {} rows, and the limit is {limit}: use fewer of either",
            points * costs
        );
    }
    Ok(())
}

fn marks(request: &Request, swept: &[Swept], moving: &[usize]) -> Result<Vec<Vec<f64>>> {
    let given = &request.sweep.marks;
    if given.is_empty() && request.is_lesson() {
        return Ok(lesson_marks(request, swept, moving));
    }
    let size = moving.len();
    if let Some(mark) = given
        .iter()
        .find(|mark| size > 1 && ![0, size].contains(&mark.0.len()))
    {
        refuse!(
            Field::Mark,
            "--mark has {}, and needs {size}, one per swept parameter; repeat it for more points",
            counted(mark.0.len(), "value")
        );
    }
    let points = given.iter().flat_map(|mark| mark.0.chunks(size));
    let marks: Vec<Vec<f64>> = points.map(<[f64]>::to_vec).collect();
    if marks.len() > limits::MARKS {
        refuse!(
            Field::Mark,
            "--mark may give at most {} points; --samples on shows the whole grid",
            limits::MARKS
        );
    }
    Ok(marks)
}

/// Lines through the origin, on the curve of θ₁ or in a fit panel that stands without one.
fn lesson_marks(request: &Request, swept: &[Swept], moving: &[usize]) -> Vec<Vec<f64>> {
    let interval = match swept {
        [
            Swept {
                index: 1, interval, ..
            },
        ] => *interval,
        [] if request.look.shows(Panel::Fit) && moving.contains(&1) => None,
        _ => return Vec::new(),
    };
    // The last would give an exercise away.
    let shown = LESSON_MARKS.len() - usize::from(request.look.hide_minimum);
    let mut marks = Vec::new();
    for &slope in &LESSON_MARKS[..shown] {
        if interval.is_none_or(|interval| interval.contains(slope)) {
            let theta = [0.0, slope];
            marks.push(moving.iter().map(|&index| theta[index]).collect());
        }
    }
    marks
}

/// Costs share a panel where that can be read, and stand side by side otherwise.
fn group_panels(panels: &[Panel], request: &Request) -> Result<Vec<PanelGroup>> {
    let variants = request.variants();
    let all: Vec<usize> = (0..variants.len()).collect();
    // A polynomial's fit is drawn over the unscaled data.
    let has_one_unit = |variant: usize| {
        variants[variant].degree.is_some() || variants[variant].scale == variants[0].scale
    };
    let mut cells = Vec::new();
    for &panel in panels {
        let is_shared = match panel {
            Panel::Curve | Panel::History | Panel::Coefficients => true,
            Panel::Fit => all.iter().copied().all(has_one_unit),
            Panel::Contour | Panel::Surface => false,
        };
        for studies in all.chunks(if is_shared { all.len() } else { 1 }) {
            cells.push(PanelGroup {
                panel,
                studies: studies.to_vec(),
                path: None,
            });
        }
    }
    if cells.len() > limits::PANELS {
        refuse!(
            Field::Show,
            "--show and the list of costs make {} panels, and the limit is {}: show fewer",
            cells.len(),
            limits::PANELS
        );
    }
    Ok(cells)
}

fn logarithmic_axes(swept: &[Swept]) -> usize {
    let intervals = swept.iter().filter_map(|axis| axis.interval);
    intervals
        .filter(|interval| interval.is_logarithmic())
        .count()
}

fn check_logarithmic_axes(swept: &[Swept], request: &Request) -> Result<()> {
    let logarithmic = logarithmic_axes(swept);
    if logarithmic > 0 && request.cost.constraint {
        refuse!(
            Field::Constraint,
            "--constraint draws a region around 0, which a logarithmic --range cannot show: drop one"
        );
    }
    if request.look.equal && (1..swept.len()).contains(&logarithmic) {
        refuse!(
            Field::Equal,
            "--equal cannot give one scale to a logarithmic axis and a linear one: drop it, or end each --range in :log"
        );
    }
    Ok(())
}
