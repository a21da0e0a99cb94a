//! Everything numerical that a request asks for: its costs solved, framed, swept and descended.

mod constraint;
pub mod descent;
mod descents;
mod draft;
mod evaluate;
mod findings;
mod framing;
mod idle;
mod levels;
mod minimum;
pub mod optimizer;
mod parameters;
mod plan;
pub mod search;
mod subject;
pub mod sweep;
mod terrain;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use constraint::Constraint;
use constraint::{Unpenalised, with_follower};
use draft::Draft;
use framing::Extent;
pub use minimum::*;
pub use parameters::Parameters;
pub use plan::{PanelGroup, Plan, Role};
pub use subject::DataSummary;
use subject::{SizedCost, Subject};
pub use terrain::Terrain;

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
    pub terrain: Option<Terrain>,
    /// The heights of its contours.
    pub levels: Vec<f64>,
    pub minima: Minima,
    /// Under `--constraint`, the best θ with no penalty.
    pub unpenalised: Option<Sample>,
    pub marks: Vec<Sample>,
    pub descents: Vec<Descent>,
}

impl Analysis {
    pub fn for_figure(request: &Request, progress: &Progress) -> Result<Self> {
        let subject = Subject::of(request, progress)?;
        let mut analysis = Self::from_subject(request, &subject, progress)?;
        if request.sweep.exports_grid && analysis.plan.swept.is_empty() {
            // The grid is that of the default panel, so that asking for it changes no picture.
            let mut swept = request.clone();
            swept.look = Look::default();
            swept.descent = DescentOptions::default();
            analysis.swept_for_export = Self::from_subject(&swept, &subject, progress)?.studies;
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

    fn from_subject(request: &Request, subject: &Subject, progress: &Progress) -> Result<Self> {
        let plan = Plan::of(request, subject)?;
        let recorded = descents::read_recorded(&request.descent, &plan, &subject.parameters)?;
        let mut drafts = solve(request, subject, &plan, progress)?;
        let mut unpenalised = Vec::new();
        let mut extents = Vec::new();
        let slices: Vec<Slice> = drafts.iter().map(|draft| draft.slice.clone()).collect();
        for draft in &mut drafts {
            draft.descents = descents::run_all(
                &request.descent,
                &recorded,
                &draft.slice,
                &slices,
                &plan,
                progress,
            )?;
            let plain = if request.cost.constraint {
                Unpenalised::of(draft, &plan)?
            } else {
                None
            };
            extents.push(Extent::of(
                draft,
                plain.as_ref(),
                &plan,
                &request.look.notes,
            )?);
            unpenalised.push(plain);
        }
        let frames = framing::frames(&extents, &plan, request);
        let mut studies = Vec::new();
        for ((draft, plain), axes) in drafts.into_iter().zip(unpenalised).zip(frames) {
            let mut study = Study::swept(draft, plain, &axes, &plan, progress)?;
            study.levels = levels::choose(&study, &request.look)?;
            studies.push(study);
        }
        levels::check_cost_axes(&studies, &plan.cells, &request.look)?;
        Ok(Self {
            data: subject.data.clone(),
            parameters: subject.parameters.clone(),
            plan,
            studies,
            swept_for_export: Vec::new(),
        })
    }

    /// The best fit of each cost, with `at` as its marks.
    pub fn for_numbers(request: &Request, at: &[Theta], progress: &Progress) -> Result<Self> {
        if !request.fits() {
            refuse!(
                Field::Function,
                "the best fit needs data; a --function is evaluated at each --mark of its figure"
            );
        }
        let subject = Subject::of(request, progress)?;
        let plan = Plan::without_figure(request, &subject)?;
        let mut studies = Vec::new();
        for draft in solve(request, &subject, &plan, progress)? {
            let mut marks = Vec::new();
            for at in at {
                let theta = evaluate::whole_theta(at, &draft, &plan, &subject.parameters)?;
                marks.push(draft.cost.sample(&theta));
            }
            studies.push(Study {
                marks,
                ..Study::new(draft, &plan, None)?
            });
        }
        Ok(Self {
            data: subject.data,
            parameters: subject.parameters,
            plan,
            studies,
            swept_for_export: Vec::new(),
        })
    }
}

fn solve(
    request: &Request,
    subject: &Subject,
    plan: &Plan,
    progress: &Progress,
) -> Result<Vec<Draft>> {
    let follower = subject
        .unpenalised()
        .filter(|&index| request.cost.constraint && plan.roles[index].fixed_value().is_none());
    let mut costs = Vec::new();
    for mut sized in subject.costs.iter().cloned() {
        sized.cost = with_follower(sized.cost, follower);
        check_sweep_size(&sized, plan)?;
        costs.push(sized);
    }
    progress.begin(Stage::Solving, costs.len());
    let mut drafts = Vec::new();
    for SizedCost { cost, size } in costs {
        drafts.push(Draft::new(cost, size, plan)?);
        progress.advance(1);
    }
    Ok(drafts)
}

impl Study {
    /// `searched` is fine enough to show every dip.
    fn new(draft: Draft, plan: &Plan, searched: Option<&Grid>) -> Result<Self> {
        Ok(Self {
            minima: Minima::of(&draft, plan, searched),
            marks: plan
                .marks
                .iter()
                .map(|point| draft.slice.sample(point))
                .collect(),
            grid: None,
            terrain: None,
            levels: Vec::new(),
            unpenalised: None,
            cost: draft.cost,
            slice: draft.slice,
            descents: draft.descents,
        })
    }

    fn swept(
        draft: Draft,
        unpenalised: Option<Unpenalised>,
        axes: &[Linspace],
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self> {
        if axes.is_empty() {
            return Self::new(draft, plan, None);
        }
        let grid = Arc::new(Grid::of(&draft.slice, axes, progress)?);
        let terrain = Terrain::of(&draft, unpenalised.as_ref(), axes, &grid, progress)?;
        let is_own_terrain = unpenalised.is_none() && !draft.cost.is_sampled();
        let searched = if is_own_terrain { &terrain.grid } else { &grid };
        let study = Self::new(draft, plan, Some(searched))?;
        Ok(Self {
            grid: Some(grid),
            terrain: Some(terrain),
            unpenalised: unpenalised.and_then(|plain| plain.fit),
            ..study
        })
    }
}

fn check_sweep_size(SizedCost { cost, size }: &SizedCost, plan: &Plan) -> Result<()> {
    if plan.swept.is_empty() {
        return Ok(());
    }
    let points: f64 = plan.swept.iter().map(|axis| axis.steps as f64).product();
    let price = cost.slice(&vec![0.0; *size], &plan.moving).point_price();
    if points * price > limits::ROW_VISITS {
        refuse!(
            Field::Steps,
            "this cost can be swept at {:.0} grid points at most, and {points} are asked for: use fewer --steps or rows",
            limits::ROW_VISITS / price
        );
    }
    Ok(())
}
