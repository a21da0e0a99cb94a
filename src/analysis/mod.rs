//! Everything numerical that a request asks for: its costs solved, framed, swept and descended.

mod confidence;
mod constraint;
mod cost_set;
mod curvature;
pub mod descent;
mod descents;
mod drawn_cost;
mod evaluate;
mod findings;
mod framing;
mod heights;
mod idle;
mod levels;
mod minimum;
pub mod optimizer;
mod parameters;
mod plan;
pub mod search;
mod solved_cost;
pub mod sweep;
#[cfg(test)]
mod tests;
mod validation;

use std::sync::Arc;

pub use confidence::{ConfidenceInterval, ConfidenceRegion};
pub use constraint::Constraint;
use constraint::Unpenalised;
pub use cost_set::DataSummary;
use cost_set::{CostSet, SizedCost};
pub use curvature::{Quadratic, Site};
pub use drawn_cost::DrawnCost;
use framing::Extent;
pub use heights::Heights;
pub use minimum::*;
pub use parameters::Parameters;
pub use plan::{PanelGroup, Plan, Role};
use solved_cost::SolvedCost;
pub use validation::{ScoredFit, ValidationCurve};

use crate::analysis::descent::Descent;
use crate::cost::{Cost, Sample, Slice};
use crate::math::grid::{Grid, Linspace};
use crate::math::progress::{Progress, Stage};
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{DescentOptions, Look, Request, Theta, limits};

#[derive(Debug)]
pub struct Analysis {
    pub data: Option<DataSummary>,
    pub parameters: Parameters,
    pub plan: Plan,
    pub studies: Vec<Study>,
    /// The fits along an axis of the degree or λ.
    pub validation: Option<ValidationCurve>,
    /// The same costs swept for a CSV, where the figure itself sweeps nothing.
    swept_for_export: Vec<Study>,
}

/// One cost, and all that was found about it.
#[derive(Debug)]
pub struct Study {
    pub cost: Cost,
    pub slice: Slice,
    /// These two are `None` when nothing is swept.
    pub grid: Option<Arc<Grid>>,
    pub drawn_cost: Option<DrawnCost>,
    pub heights: Heights,
    /// The heights of its contours, rising.
    pub levels: Vec<f64>,
    pub minima: Minima,
    /// Under `--constraint`, the best θ with no penalty.
    pub unpenalised: Option<Sample>,
    /// From the smallest to the largest.
    pub confidence: Vec<ConfidenceRegion>,
    pub marks: Vec<Sample>,
    /// Under `--curvature`.
    pub quadratics: Vec<Quadratic>,
    pub descents: Vec<Descent>,
}

impl Analysis {
    pub fn for_figure(request: &Request, progress: &Progress) -> Result<Self> {
        if let Some(complexity) = request.complexity() {
            return Self::along(complexity, request, progress);
        }
        let cost_set = CostSet::new(request, progress)?;
        let mut analysis = Self::from_cost_set(request, &cost_set, progress)?;
        if request.sweep.exports_grid && analysis.plan.swept.is_empty() {
            // The grid is that of the default panel, so that asking for it changes no picture.
            let mut swept = request.clone();
            swept.look = Look::default();
            swept.descent = DescentOptions::default();
            analysis.swept_for_export = Self::from_cost_set(&swept, &cost_set, progress)?.studies;
        }
        Ok(analysis)
    }

    /// The studies whose grids the user can have.
    pub fn swept_studies(&self) -> &[Study] {
        if self.swept_for_export.is_empty() {
            &self.studies
        } else {
            &self.swept_for_export
        }
    }

    fn from_cost_set(request: &Request, cost_set: &CostSet, progress: &Progress) -> Result<Self> {
        let mut plan = Plan::new(request, cost_set)?;
        let recorded = descents::read_recorded(request, &plan, &cost_set.parameters)?;
        let mut solved_costs = solve(request, cost_set, &plan, progress)?;
        size_profiles(&solved_costs, &mut plan, request)?;
        let mut unpenalised = Vec::new();
        let mut extents = Vec::new();
        let slices: Vec<Slice> = solved_costs
            .iter()
            .map(|solved_cost| solved_cost.slice.clone())
            .collect();
        for solved_cost in &mut solved_costs {
            solved_cost.descents = descents::run_all(
                &request.descent,
                &recorded,
                &solved_cost.slice,
                &slices,
                &plan,
                progress,
            )?;
            let plain = if request.cost.constraint {
                Unpenalised::new(solved_cost, &plan)?
            } else {
                None
            };
            extents.push(Extent::new(
                solved_cost,
                plain.as_ref(),
                &plan,
                &request.look.notes,
            )?);
            unpenalised.push(plain);
        }
        let frames = framing::frames(&extents, &plan, request);
        let mut studies = Vec::new();
        for ((solved_cost, plain), axes) in solved_costs.into_iter().zip(unpenalised).zip(frames) {
            let mut study = Study::swept(solved_cost, plain, &axes, &plan, progress)?;
            study.heights = Heights::new(request, &study.minima)?;
            study.levels = match study.confidence_heights() {
                Some(heights) => heights,
                None => levels::choose(&study, &request.look)?,
            };
            if request.look.curvature {
                study.quadratics = curvature::quadratics(&study)?;
            }
            studies.push(study);
        }
        levels::check_cost_axes(&studies, &plan.cells, &request.look)?;
        Ok(Self {
            data: cost_set.data.clone(),
            parameters: cost_set.parameters.clone(),
            plan,
            studies,
            validation: None,
            swept_for_export: Vec::new(),
        })
    }

    /// The best fit of each cost, with `at` as its marks.
    pub fn for_numbers(request: &Request, at: &[Theta], progress: &Progress) -> Result<Self> {
        if let Some(complexity) = request.complexity() {
            if !at.is_empty() {
                let axis = complexity.field();
                refuse!(
                    Field::At,
                    "--at evaluates one cost, and {axis} FROM:TO makes many: give {axis} one value"
                );
            }
            return Self::along(complexity, request, progress);
        }
        if !request.fits() && request.cost.log_likelihood.is_none() {
            refuse!(
                Field::Function,
                "the best fit needs data; a --function is evaluated at each --mark of its figure"
            );
        }
        let cost_set = CostSet::new(request, progress)?;
        let plan = Plan::without_figure(request, &cost_set)?;
        let mut studies = Vec::new();
        for solved_cost in solve(request, &cost_set, &plan, progress)? {
            let mut marks = Vec::new();
            for at in at {
                let theta = evaluate::whole_theta(at, &solved_cost, &plan, &cost_set.parameters)?;
                marks.push(solved_cost.cost.sample(&theta));
            }
            studies.push(Study {
                marks,
                heights: Heights {
                    sense: request.sense(),
                    ..Heights::default()
                }
                .as_given(),
                ..Study::new(solved_cost, &plan, None)?
            });
        }
        Ok(Self {
            data: cost_set.data,
            parameters: cost_set.parameters,
            plan,
            studies,
            validation: None,
            swept_for_export: Vec::new(),
        })
    }
}

fn solve(
    request: &Request,
    cost_set: &CostSet,
    plan: &Plan,
    progress: &Progress,
) -> Result<Vec<SolvedCost>> {
    let costs = &cost_set.costs;
    // The work of a profile is known only once its cost is solved.
    if !plan.swept.is_empty() && plan.refitted.is_empty() {
        for SizedCost { cost, size } in costs {
            check_sweep_size(
                &cost.slice(&vec![0.0; *size], &plan.moving),
                plan,
                costs.len(),
            )?;
        }
    }
    progress.begin(Stage::Solving, costs.len());
    let mut solved_costs = Vec::new();
    for (index, SizedCost { cost, size }) in costs.iter().cloned().enumerate() {
        solved_costs.push(SolvedCost::new(cost, &plan.fixed_in(index)[..size], plan)?);
        progress.advance(1);
    }
    solved_cost::refuse_unsolved(&solved_costs, plan, &cost_set.parameters, request.sense())?;
    Ok(solved_costs)
}

impl Study {
    /// `searched` is fine enough to show every dip.
    fn new(solved_cost: SolvedCost, plan: &Plan, searched: Option<&Grid>) -> Result<Self> {
        let minima = Minima::find(&solved_cost, plan, searched);
        let confidence = confidence::regions(&solved_cost, &minima, plan)?;
        Ok(Self {
            minima,
            marks: plan
                .marks
                .iter()
                .map(|point| solved_cost.slice.sample(point))
                .collect(),
            grid: None,
            drawn_cost: None,
            heights: Heights::default(),
            levels: Vec::new(),
            quadratics: Vec::new(),
            unpenalised: None,
            confidence,
            cost: solved_cost.cost,
            slice: solved_cost.slice,
            descents: solved_cost.descents,
        })
    }

    fn swept(
        solved_cost: SolvedCost,
        unpenalised: Option<Unpenalised>,
        axes: &[Linspace],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self> {
        if axes.is_empty() {
            return Self::new(solved_cost, plan, None);
        }
        let grid = Arc::new(Grid::for_request(&solved_cost.slice, axes, progress)?);
        let drawn_cost = DrawnCost::new(&solved_cost, unpenalised.as_ref(), axes, &grid, progress)?;
        let draws_own_cost = unpenalised.is_none() && !solved_cost.cost.is_sampled();
        let searched = if draws_own_cost {
            &drawn_cost.grid
        } else {
            &grid
        };
        let study = Self::new(solved_cost, plan, Some(searched))?;
        Ok(Self {
            grid: Some(grid),
            drawn_cost: Some(drawn_cost),
            unpenalised: unpenalised.and_then(|plain| plain.fit),
            ..study
        })
    }
}

/// Unless `--steps` is given, a profile gets no more than it can afford.
fn size_profiles(costs: &[SolvedCost], plan: &mut Plan, request: &Request) -> Result<()> {
    for SolvedCost { slice, .. } in costs.iter().filter(|it| !it.slice.refitted.is_empty()) {
        for axis in plan
            .swept
            .iter_mut()
            .filter(|_| request.sweep.steps.is_none())
        {
            axis.steps = axis.steps.min(drawn_cost::affordable_steps(slice));
        }
        check_sweep_size(slice, plan, costs.len())?;
    }
    Ok(())
}

/// The limit is shared among all the `costs`.
fn check_sweep_size(slice: &Slice, plan: &Plan, costs: usize) -> Result<()> {
    let points: f64 = plan.swept.iter().map(|axis| axis.steps as f64).product();

    let per_point = if plan.logarithmic_axes() > 0 {
        slice.work() as f64
    } else {
        slice.work_per_point()
    };
    let work = per_point * costs as f64;
    if points * work > limits::ROW_VISITS {
        refuse!(
            Field::Steps,
            "this cost can be swept at {:.0} grid points at most, and {points} are asked for: use fewer --steps or rows",
            limits::ROW_VISITS / work
        );
    }
    Ok(())
}
