//! Everything numerical that a request asks for: its costs solved, framed, swept and descended.

mod descents;
mod evaluate;
mod findings;
mod framing;
mod minimum;
mod parameters;
mod plan;
mod subject;
mod terrain;

use std::sync::Arc;

pub use minimum::{Minima, Minimum, MinimumKind};
pub use parameters::Parameters;
pub use plan::{Plan, Role};
pub use subject::DataSummary;
use subject::Subject;
pub use terrain::{Constraint, Terrain};

use crate::descent::Descent;
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::loss::Solution;
use crate::objective::{Cost, Sample, Slice};
use crate::progress::{Progress, Stage};
use crate::request::{Loss, Request, Theta, limits};
use crate::sweep::{Grid, Linspace};

#[derive(Debug)]
pub struct Analysis {
    pub data: Option<DataSummary>,
    pub parameters: Parameters,
    pub plan: Plan,
    pub studies: Vec<Study>,
}

/// One cost, and all that was found about it.
#[derive(Debug)]
pub struct Study {
    pub cost: Cost,
    pub slice: Slice,
    /// These two are `None` when nothing is swept.
    pub grid: Option<Arc<Grid>>,
    pub terrain: Option<Terrain>,
    pub minima: Minima,
    pub marks: Vec<Sample>,
    pub descents: Vec<Descent>,
}

/// A study before its frame is known.
struct Draft {
    cost: Cost,
    /// The θ that the slice passes through.
    anchor: Solution,
    slice: Slice,
    descents: Vec<Descent>,
}

impl Analysis {
    pub fn for_figure(request: &Request, progress: &Progress) -> Result<Self> {
        let Subject {
            data,
            parameters,
            costs,
        } = Subject::of(request, progress)?;
        let plan = Plan::of(request, &parameters)?;
        costs
            .iter()
            .try_for_each(|cost| check_sweep_size(cost, &plan))?;
        let recorded = descents::read_recorded(&request.descent, &plan, &parameters)?;
        let mut drafts = Vec::new();
        for cost in costs {
            let mut draft = Draft::new(cost, &plan, progress)?;
            let goal = draft.cost.scoring().map(|_| draft.slice.anchor());
            draft.descents = descents::run_all(
                &request.descent,
                &recorded,
                (&draft.slice, goal),
                &plan,
                progress,
            )?;
            drafts.push(draft);
        }
        let frames = framing::frames(&drafts, &plan, request);
        let finish = |(draft, axes): (Draft, Vec<Linspace>)| {
            draft.finish(&plan, &axes, request.cost.constraint, progress)
        };
        let studies = drafts
            .into_iter()
            .zip(frames)
            .map(finish)
            .collect::<Result<_>>()?;
        Ok(Self {
            data,
            parameters,
            plan,
            studies,
        })
    }

    /// The best fit of each cost, with `at` as its marks.
    pub fn for_numbers(request: &Request, at: &[Theta], progress: &Progress) -> Result<Self> {
        if request.source.is_function() {
            refuse!(
                Field::Function,
                "the best fit needs data; a --function is evaluated at each --mark of its figure"
            );
        }
        let Subject {
            data,
            parameters,
            costs,
        } = Subject::of(request, progress)?;
        let plan = Plan::without_figure(request, &parameters)?;
        let mut studies = Vec::new();
        for cost in costs {
            let draft = Draft::new(cost, &plan, progress)?;
            let thetas = at
                .iter()
                .map(|at| evaluate::whole_theta(at, &draft.anchor.theta, &plan, &parameters));
            let marks = thetas
                .map(|theta| Ok(draft.cost.sample(&theta?)))
                .collect::<Result<_>>()?;
            studies.push(Study {
                marks,
                ..draft.finish(&plan, &[], false, progress)?
            });
        }
        Ok(Self {
            data,
            parameters,
            plan,
            studies,
        })
    }
}

impl Draft {
    fn new(cost: Cost, plan: &Plan, progress: &Progress) -> Result<Self> {
        progress.begin(Stage::Solving, 1);
        let anchor = match cost.solve(&plan.fixed())? {
            Some(solution) => solution,
            None => Solution {
                theta: plan.fixed().iter().map(|v| v.unwrap_or(0.0)).collect(),
                attained: false,
                unique: true,
            },
        };
        Ok(Self {
            slice: cost.slice(&anchor.theta, &plan.moving),
            cost,
            anchor,
            descents: Vec::new(),
        })
    }

    fn finish(
        self,
        plan: &Plan,
        axes: &[Linspace],
        constraint: bool,
        progress: &Progress,
    ) -> Result<Study> {
        let grid = (!axes.is_empty()).then(|| Arc::new(Grid::sweep(&self.slice, axes, progress)));
        let terrain = grid
            .as_ref()
            .map(|grid| Terrain::of(&self, grid, constraint, progress));
        if let Some(terrain) = &terrain {
            let costs = terrain.grid.costs();
            if self.cost.scoring().is_some() && !costs.iter().all(|cost| cost.abs() < 1e300) {
                refuse!(
                    Field::Range,
                    "J overflows within this --range: narrow it, or add --scale standard"
                );
            } else if !costs.iter().any(|cost| cost.is_finite()) {
                refuse!(
                    Field::Range,
                    "J is nowhere finite within this --range: choose another"
                );
            }
        }
        let searched = terrain
            .as_ref()
            .filter(|terrain| terrain.constraint.is_none())
            .map(|terrain| &terrain.grid);
        Ok(Study {
            minima: Minima::of(&self, plan, searched.or(grid.as_ref()).map(Arc::as_ref)),
            marks: plan
                .marks
                .iter()
                .map(|point| self.slice.sample(point))
                .collect(),
            grid,
            terrain,
            cost: self.cost,
            slice: self.slice,
            descents: self.descents,
        })
    }
}

fn check_sweep_size(cost: &Cost, plan: &Plan) -> Result<()> {
    let Some(model) = cost.scoring().filter(|model| !model.loss.is_quadratic()) else {
        return Ok(());
    };
    let points: f64 = plan.swept.iter().map(|axis| axis.steps as f64).product();
    // Absolute and Huber loss visit each row once for hundreds of points.
    let share = if matches!(model.loss, Loss::Absolute | Loss::Huber(_)) {
        0.01
    } else {
        1.0
    };
    if points * share * model.data.rows() as f64 > limits::ROW_VISITS {
        refuse!(
            Field::Steps,
            "--steps × rows is over {:e} for --loss {}: use fewer steps",
            limits::ROW_VISITS / share,
            model.loss
        );
    }
    Ok(())
}
