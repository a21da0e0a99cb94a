//! How the controls first have each optimizer.

use serde_json::{Value, json};

use super::costs::{Costs, planned_runs};
use crate::analysis::descent::{DescentProblem, LearningRate, RunSettings, automatic_rate};
use crate::analysis::optimizer::Needs;
use crate::analysis::{Analysis, Study};
use crate::math::formula::Order;
use crate::request::{Choice, DescentOptions, Interval, Optimizer, Rule};

/// The slider reaches this many times below a rate that suits the cost, and above it.
const CRAWL: f64 = 100.0;
const RUSH: f64 = 30.0;

/// An optimizer that the page offers.
pub struct Offer {
    pub run_settings: RunSettings,
    /// The first rate of each study. Empty if the rule takes none.
    rates: Vec<f64>,
    /// The slider's range, in logarithms.
    reach: Interval,
    /// The ends of each moving parameter, if any has a `--bound`.
    bounds: Option<Vec<[f64; 2]>>,
}

/// Those that the costs allow: none, for a cost with no gradient.
pub fn offers(analysis: &Analysis, costs: &Costs, starts: &[Vec<f64>]) -> Vec<Offer> {
    let studies = &analysis.studies;
    let orders = || {
        costs.sources[..studies.len()]
            .iter()
            .map(|source| source.order)
    };
    let mut offers = Vec::new();
    for &rule in Rule::ALL {
        let is_allowed = match rule.definition().needs {
            Needs::Gradient | Needs::Line => orders().all(|order| order != Order::Value),
            Needs::Hessian => orders().all(|order| order == Order::Hessian),
        };
        if is_allowed {
            offers.push(Offer::new(rule, studies, starts));
        }
    }
    offers
}

/// The rule of the request's first descent.
pub fn chosen_rule(analysis: &Analysis) -> Rule {
    let first = planned_runs(&analysis.studies[0]).next();
    first.map_or(Rule::Gd, |run_settings| run_settings.rule)
}

/// The updates of one run.
pub fn iterations(study: &Study) -> usize {
    let given = planned_runs(study)
        .next()
        .map(|run_settings| run_settings.iterations);
    given.unwrap_or(DescentOptions::default().iterations())
}

impl Offer {
    fn new(rule: Rule, studies: &[Study], starts: &[Vec<f64>]) -> Self {
        let run_settings = given(&studies[0], rule).cloned().unwrap_or(RunSettings {
            rule,
            decays: Optimizer::new(rule).decays(None),
            learning_rate: LearningRate::Searched,
            batch: None,
            seed: 0,
            iterations: iterations(&studies[0]),
        });
        let mut rates = Vec::new();
        let mut reach = Vec::new();
        if rule.definition().first_rate.is_some() {
            for (study, start) in studies.iter().zip(starts) {
                let suited = suited_rate(study, start, &run_settings);
                let rate = given(study, rule).map_or(suited, |given| given.learning_rate.rate(0));
                rates.push(rate);
                reach.extend([suited / CRAWL, suited * RUSH, rate]);
            }
        }
        let reach = Interval::around(reach.into_iter().map(f64::log10));
        let (domain, axes) = (studies[0].slice.domain(), 0..studies[0].slice.moving.len());
        let bounds = (!domain.is_open()).then(|| axes.map(|axis| domain.ends(axis)).collect());
        Self {
            run_settings,
            rates,
            reach,
            bounds,
        }
    }

    /// Its `RuleData`.
    pub fn data(&self) -> Value {
        let run_settings = &self.run_settings;
        json!({
            "name": run_settings.rule.name(),
            "decays": run_settings.decays,
            "rates": self.rates,
            "schedule": run_settings.schedule(),
            "reach": self.reach.ends(),
            "batch": run_settings.batch,
            "bounds": self.bounds,
        })
    }

    /// The code of its schedule.
    pub fn schedule(&self) -> Option<String> {
        match &self.run_settings.learning_rate {
            LearningRate::Scheduled(schedule) => Some(schedule.javascript()),
            LearningRate::Constant(_) | LearningRate::Searched => None,
        }
    }
}

fn given(study: &Study, rule: Rule) -> Option<&RunSettings> {
    planned_runs(study).find(|run_settings| run_settings.rule == rule)
}

fn suited_rate(study: &Study, start: &[f64], run_settings: &RunSettings) -> f64 {
    let starts = [start.to_vec()];
    let descent_problem = DescentProblem::new(&study.slice, &starts);
    automatic_rate(&descent_problem, run_settings)
}
