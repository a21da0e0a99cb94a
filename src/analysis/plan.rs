//! A request's names and defaults resolved against the parameters that exist.

use super::parameters::Parameters;
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::number::counted;
use crate::request::{Fix, Interval, Panel, Request, Steps, limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Swept, or else held at its best-fit value.
    Free,
    /// Held at its best-fit value, and never swept.
    Best,
    Fixed(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct Swept {
    pub index: usize,
    /// `None` is framed automatically.
    pub interval: Option<Interval>,
    pub steps: usize,
}

#[derive(Debug)]
pub struct Plan {
    pub roles: Vec<Role>,
    pub swept: Vec<Swept>,
    /// The swept parameters; if there are none, all that are not held.
    pub moving: Vec<usize>,
    pub marks: Vec<Vec<f64>>,
    pub panels: Vec<Panel>,
}

impl Plan {
    /// For a figure.
    pub fn of(request: &Request, parameters: &Parameters) -> Result<Self> {
        let mut roles = roles(&request.sweep.fixed, parameters, "--fix")?;
        let mut chosen = chosen_axes(request, parameters)?;
        if let Some((index, _)) = chosen.iter().find(|(index, _)| roles[*index] != Role::Free) {
            refuse!(
                Field::Fix,
                "--fix holds {}, which is swept: drop one or the other",
                parameters.key(*index)
            );
        }
        complete_axes(&mut chosen, request, &roles)?;
        let through_origin = !request.source.is_function()
            && roles == [Role::Free; 2]
            && matches!(chosen[..], [(1, _)]);
        if through_origin {
            roles[0] = Role::Fixed(0.0);
        }
        let steps = steps_per_axis(request.sweep.steps, chosen.len())?;
        let swept: Vec<Swept> = chosen
            .into_iter()
            .zip(steps)
            .map(|((index, interval), steps)| Swept {
                index,
                interval,
                steps,
            })
            .collect();
        let moving: Vec<usize> = match swept.len() {
            0 => (0..roles.len())
                .filter(|&index| roles[index] == Role::Free)
                .collect(),
            _ => swept.iter().map(|axis| axis.index).collect(),
        };
        if moving.is_empty() {
            refuse!(
                Field::Fix,
                "--fix holds every parameter, which leaves nothing to draw; `jplot cost --at` evaluates one θ"
            );
        } else if request.cost.constraint && (swept.len() != 2 || moving.contains(&0)) {
            refuse!(
                Field::Constraint,
                "--constraint needs two slopes swept, as in --sweep theta1,theta2"
            );
        }
        let panels = match request.look.panels.is_empty() {
            true => vec![if swept.len() == 1 {
                Panel::Curve
            } else {
                Panel::Contour
            }],
            false => request.look.panels.clone(),
        };
        Ok(Self {
            marks: marks(request, &swept, moving.len())?,
            roles,
            swept,
            moving,
            panels,
        })
    }

    /// For numbers alone: nothing is swept and nothing drawn.
    pub fn without_figure(request: &Request, parameters: &Parameters) -> Result<Self> {
        let roles = roles(&request.sweep.fixed, parameters, "--fix")?;
        let moving = (0..roles.len())
            .filter(|&index| !matches!(roles[index], Role::Fixed(_)))
            .collect();
        Ok(Self {
            roles,
            moving,
            swept: Vec::new(),
            marks: Vec::new(),
            panels: Vec::new(),
        })
    }

    pub fn fixed(&self) -> Vec<Option<f64>> {
        self.roles
            .iter()
            .map(|role| {
                if let Role::Fixed(value) = role {
                    Some(*value)
                } else {
                    None
                }
            })
            .collect()
    }
}

pub fn roles(fixes: &[Fix], parameters: &Parameters, option: &str) -> Result<Vec<Role>> {
    let mut roles = vec![Role::Free; parameters.count()];
    for Fix { name, value } in fixes {
        let role = &mut roles[parameters.resolve(option, name)?];
        if *role != Role::Free {
            refuse!("{option} gives {name} twice");
        } else if value.is_none() && matches!(parameters, Parameters::Variables(_)) {
            refuse!("{option} {name}=best needs data: give a --function's variable a value");
        }
        *role = value.map_or(Role::Best, Role::Fixed);
    }
    Ok(roles)
}

type Chosen = Vec<(usize, Option<Interval>)>;

/// The axes that `--sweep` and `--range` ask for.
fn chosen_axes(request: &Request, parameters: &Parameters) -> Result<Chosen> {
    let mut chosen = Chosen::new();
    for name in &request.sweep.parameters {
        let index = parameters.resolve("--sweep", name)?;
        if chosen.contains(&(index, None)) {
            refuse!(Field::Sweep, "--sweep names {name} twice");
        }
        chosen.push((index, None));
    }
    let ranges = &request.sweep.ranges;
    let listed = chosen.len();
    for (position, range) in ranges.iter().enumerate() {
        let index = match &range.name {
            Some(name) => parameters.resolve("--range", name)?,
            None if position < listed => chosen[position].0,
            None if ranges.len() == 1 && !request.source.is_function() => 1,
            None => position,
        };
        match chosen.iter_mut().find(|(known, _)| *known == index) {
            Some((_, Some(_))) => {
                refuse!(
                    Field::Range,
                    "--range gives {} two ranges: name each, as in theta1=0:2",
                    parameters.key(index)
                )
            }
            Some((_, interval)) => *interval = Some(range.interval),
            None => chosen.push((index, Some(range.interval))),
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

/// Adds the axes that the panels need and the user left open.
fn complete_axes(chosen: &mut Chosen, request: &Request, roles: &[Role]) -> Result<()> {
    let look = &request.look;
    let needs_plane =
        look.shows(Panel::Contour) || look.shows(Panel::Surface) || request.cost.constraint;
    let slopes = (1..roles.len()).filter(|&index| roles[index] == Role::Free);
    let intercept = (roles[0] == Role::Free).then_some(0);
    let asks_for_plane = request.sweep.steps.is_some_and(|steps| steps.up.is_some());
    let wanted = match chosen.len() {
        2 if look.shows(Panel::Curve) => {
            refuse!(
                Field::Show,
                "--show curve sweeps one parameter: give one --range or --sweep name"
            )
        }
        _ if needs_plane => 2,
        0 if look.panels == [Panel::History] => 0,
        0 if look.shows(Panel::Curve) || (request.source.is_lesson() && !asks_for_plane) => 1,
        0 => 2,
        given => given,
    };
    let preferred: Vec<usize> = match wanted == 2 && !request.cost.constraint {
        true => intercept.into_iter().chain(slopes).collect(),
        false => slopes.chain(intercept).collect(),
    };
    let given = chosen.len();
    for index in preferred {
        if chosen.len() < wanted && chosen.iter().all(|(known, _)| *known != index) {
            chosen.push((index, None));
        }
    }
    if chosen.len() > given {
        chosen.sort_by_key(|(index, _)| *index);
    }
    if needs_plane && chosen.len() < 2 {
        refuse!(
            Field::Show,
            "--show contour, --show surface and --constraint need two parameters that --fix leaves free"
        );
    }
    Ok(())
}

fn steps_per_axis(steps: Option<Steps>, axes: usize) -> Result<[usize; 2]> {
    let Some(Steps { across, up }) = steps else {
        return Ok([if axes == 1 { 61 } else { 201 }; 2]);
    };
    if axes == 1 && up.is_some() {
        refuse!(
            Field::Steps,
            "--steps gives two counts, but one parameter is swept"
        );
    }
    let up = up.unwrap_or(across);
    if axes == 2 && across.saturating_mul(up) > limits::GRID_POINTS {
        refuse!(
            Field::Steps,
            "--steps makes {across} × {up} grid points, and the limit is {} (4001 × 4001)",
            limits::GRID_POINTS
        );
    }
    Ok([across, up])
}

fn marks(request: &Request, swept: &[Swept], size: usize) -> Result<Vec<Vec<f64>>> {
    let given = &request.sweep.marks;
    if let [
        Swept {
            index: 1, interval, ..
        },
    ] = swept
        && given.is_empty()
        && request.source.is_lesson()
    {
        // The last would give an exercise away.
        let defaults = if request.look.hide_minimum {
            &[0.0, 0.5][..]
        } else {
            &[0.0, 0.5, 1.0]
        };
        let in_range = |value: &f64| interval.is_none_or(|interval| interval.contains(*value));
        return Ok(defaults
            .iter()
            .copied()
            .filter(in_range)
            .map(|value| vec![value])
            .collect());
    }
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
    let marks: Vec<Vec<f64>> = given
        .iter()
        .flat_map(|mark| mark.0.chunks(size))
        .map(<[f64]>::to_vec)
        .collect();
    if marks.len() > limits::MARKS {
        refuse!(
            Field::Mark,
            "--mark may give at most {} points; --samples on shows the whole grid",
            limits::MARKS
        );
    }
    Ok(marks)
}
