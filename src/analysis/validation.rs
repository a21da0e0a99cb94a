//! The best fit at each degree or λ, scored on the training rows and on the held-out ones.

use std::sync::Arc;

use super::cost_set::CostSet;
use super::solved_cost::SolvedCost;
use super::{Analysis, Minima, PanelGroup, Plan, Study};
use crate::cost::{Cost, Predictor, Scoring};
use crate::math::parallel;
use crate::math::progress::{Progress, Stage};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{Complexity, Panel, Penalty, Request};

/// The most arithmetic for all fits together, as `check_work` counts it.
const MOST_WORK: f64 = 4e11;
/// An iterative solver passes over the rows about this often, beside its factorisations.
const PASSES: f64 = 100.0;
/// Held-out costs that differ by less than this share are equal but for the solver's error.
const SAME_COST: f64 = 1e-9;

#[derive(Debug)]
pub struct ValidationCurve {
    pub complexity: Complexity,
    /// By rising degree or λ.
    pub fits: Vec<ScoredFit>,
    /// The simplest of the fits with the lowest held-out cost. Training cost alone chooses none.
    pub chosen: Option<usize>,
}

#[derive(Debug)]
pub struct ScoredFit {
    /// The degree or λ.
    pub value: f64,
    pub cost: Cost,
    /// Where no minimum is attained, as when the classes are separable, this and both scores are NaN.
    pub theta: Vec<f64>,
    /// J without the penalty.
    pub training: f64,
    pub held_out: Option<f64>,
}

impl ScoredFit {
    fn new(value: f64, solved: &SolvedCost) -> Self {
        let (cost, is_attained) = (&solved.cost, solved.anchor.attained);
        let predictor = predictor(cost);
        let or_nan = |number: f64| if is_attained { number } else { f64::NAN };
        let score = |cost: Cost| or_nan(cost.sample(&solved.anchor.theta).cost);
        Self {
            value,
            cost: Arc::clone(cost),
            theta: solved.anchor.theta.iter().copied().map(or_nan).collect(),
            training: score(predictor.rescored(predictor.scoring().loss, Penalty::None)),
            held_out: cost.held_out().map(score),
        }
    }

    pub fn is_attained(&self) -> bool {
        !self.training.is_nan()
    }

    /// A term that the fit's degree lacks has the coefficient 0.
    pub fn coefficient(&self, index: usize) -> f64 {
        let absent = if self.is_attained() { 0.0 } else { f64::NAN };
        self.theta.get(index).copied().unwrap_or(absent)
    }
}

impl ValidationCurve {
    pub fn chosen(&self) -> Option<&ScoredFit> {
        self.chosen.map(|index| &self.fits[index])
    }

    pub fn has_held_out(&self) -> bool {
        self.fits[0].held_out.is_some()
    }

    /// The indices of the fits, from the lowest degree or the largest λ.
    pub fn simplest_first(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.fits.len()).collect();
        if !self.complexity.is_degree() {
            order.reverse();
        }
        order
    }

    fn choose(&self) -> Option<usize> {
        let costs = self.fits.iter().filter_map(|fit| fit.held_out);
        let lowest = costs.filter(|cost| cost.is_finite()).reduce(f64::min)?;
        let is_lowest = |cost: f64| cost <= lowest * (1.0 + SAME_COST);
        let mut order = self.simplest_first().into_iter();
        order.find(|&index| self.fits[index].held_out.is_some_and(is_lowest))
    }
}

impl Analysis {
    /// Whether a page shows the figure as it is: its script neither refits nor scores held-out rows.
    pub fn is_still_on_page(&self) -> bool {
        let has_held_out = self.data.as_ref().is_some_and(|it| it.holdout.is_some());
        self.validation.is_some() || (has_held_out && self.plan.shows(Panel::History))
    }

    /// Its one study is the chosen fit, and has no minimum if none is chosen.
    pub(super) fn along(
        complexity: Complexity,
        request: &Request,
        progress: &Progress,
    ) -> Result<Self> {
        let cost_set = CostSet::new(&request.at_end_of(complexity), progress)?;
        let plan = plan(request, &cost_set)?;
        let values = complexity.values(request.sweep.steps.map(|steps| steps.across));
        let whole = predictor(cost_set.first_cost());
        check_work(cost_set.first_cost(), complexity, values.len())?;

        progress.begin(Stage::Solving, values.len());
        let fit = |(value, cost): (f64, Cost)| {
            let size = predictor(&cost).parameters();
            let solved = SolvedCost::new(cost, &plan.fixed()[..size], &plan)?;
            progress.advance(1);
            Ok((ScoredFit::new(value, &solved), solved))
        };
        let mut costs = values
            .iter()
            .map(|&value| (value, cost_at(whole, complexity, value)));
        // The first fit runs alone, since it factors the data for all. A thread that waited
        // for that factor could be the one that is computing it.
        let mut outcomes = Vec::from_iter(costs.next().map(fit));
        outcomes.extend(parallel::map(parallel::HEAVY, costs, fit));
        let (fits, mut solved): (Vec<_>, Vec<_>) = outcomes.into_iter().collect::<Result<_>>()?;

        let mut curve = ValidationCurve {
            complexity,
            fits,
            chosen: None,
        };
        if !curve.fits.iter().any(ScoredFit::is_attained) {
            let field = complexity.field();
            refuse!(
                field,
                "no fit in this range of {field} has a minimum, as when the classes are separable: add a penalty such as --ridge 1, or lower the degree"
            );
        }
        curve.chosen = curve.choose();
        if curve.has_held_out() && curve.chosen.is_none() {
            let message = "no fit has a finite J on the rows of --holdout: check that the --model is defined on them";
            return Err(Error::data(message).about(Field::Holdout));
        }
        let shown = solved.swap_remove(curve.chosen.unwrap_or(values.len() - 1));
        let mut study = Study::new(shown, &plan, None)?;
        if curve.chosen.is_none() {
            study.minima = Minima::default();
        }
        Ok(Self {
            data: cost_set.data,
            parameters: cost_set.parameters,
            plan,
            studies: vec![study],
            validation: Some(curve),
            swept_for_export: Vec::new(),
        })
    }
}

fn predictor(cost: &Cost) -> &dyn Predictor {
    cost.predictor()
        .expect("a range of the degree or λ is refused without a model")
}

fn plan(request: &Request, cost_set: &CostSet) -> Result<Plan> {
    let mut plan = Plan::without_figure(request, cost_set)?;
    plan.panels = match &request.look.panels[..] {
        [] => vec![Panel::Curve],
        given => given.to_vec(),
    };
    let cells = plan.panels.iter().map(|&panel| PanelGroup {
        panel,
        studies: vec![0],
        path: None,
    });
    plan.cells = cells.collect();
    Ok(plan)
}

/// `whole` has every parameter of the axis.
fn cost_at(whole: &dyn Predictor, complexity: Complexity, value: f64) -> Cost {
    let scoring = whole.scoring();

    match complexity.penalty(value) {
        Some(penalty) => whole.rescored(scoring.loss, penalty),
        None => whole.scored(Scoring {
            data: Arc::new(scoring.data.up_to_degree(value as usize)),
            ..scoring.clone()
        }),
    }
}

/// Refuses fits that would take minutes. Squared error works on the factor, and any other on the rows.
fn check_work(cost: &Cost, complexity: Complexity, fits: usize) -> Result<()> {
    let predictor = predictor(cost);
    let Scoring { data, loss, .. } = predictor.scoring();
    let size = predictor.parameters() as f64;
    let is_factored = loss.is_quadratic() && !predictor.is_typed();
    let rows = if is_factored { 0 } else { data.rows() };
    let work = (rows as f64 + size) * size * (size + PASSES);
    let most = (MOST_WORK / work) as usize;
    if fits > most.max(2) {
        let field = complexity.field();
        let remedy = if complexity.is_degree() {
            "a lower --degree"
        } else {
            "fewer --steps"
        };
        refuse!(
            field,
            "{field} FROM:TO makes {fits} fits, and data of this size allows {}: use {remedy}, or fewer rows",
            most.max(2)
        );
    }
    Ok(())
}
