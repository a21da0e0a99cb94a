//! Costs that score a hypothesis against data.

use std::sync::Arc;

use super::data::{self, DataSummary};
use super::{CostSet, SizedCost};
use crate::analysis::parameters::Parameters;
use crate::cost::{Domain, Hint, Linear, Model, Scoring};
use crate::data::dataset::Dataset;
use crate::data::lattice;
use crate::data::table::{self, Purpose, Table};
use crate::math::formula::{Formula, Input};
use crate::math::progress::Progress;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{Bound, Guess, Request, Variant};

pub fn linear(request: &Request, progress: &Progress) -> Result<CostSet> {
    let purpose = if classifies(request) {
        Purpose::Classification
    } else {
        Purpose::Regression
    };
    let (summary, scorings) = load_scorings(request, purpose, progress)?;
    let names = scorings.iter().map(|scoring| &scoring.data.feature_names);
    let parameters = Parameters::Model {
        features: names
            .max_by_key(|names| names.len())
            .cloned()
            .unwrap_or_default(),
        notation: request.look.notation,
    };
    let costs = scorings.into_iter().map(|scoring| SizedCost {
        size: scoring.data.features.len() + 1,
        cost: Arc::new(Linear(scoring)),
    });
    Ok(CostSet {
        data: Some(summary),
        parameters,
        costs: costs.collect(),
    })
}

/// Each name in the formula that is no column is a parameter, in order of first appearance.
pub fn typed(text: &str, request: &Request, progress: &Progress) -> Result<CostSet> {
    let formula = Formula::parse(text, Field::Model)?;
    let words: Vec<String> = formula.names().into_iter().map(str::to_owned).collect();
    let is_chosen = request.table.y.is_some() || request.table.x.iter().any(|name| name == "y");
    if words.iter().any(|word| word == "y") && !is_chosen {
        refuse!(
            Field::Model,
            "--model predicts y, and so cannot use it: if a column called y is a feature, name the target with -y"
        );
    }
    let purpose = Purpose::Model {
        words: &words,
        classifies: classifies(request),
    };
    let (summary, scorings) = load_scorings(request, purpose, progress)?;
    let mut names = words.clone();
    names.retain(|name| summary.column(name).is_none());
    if names.iter().any(|name| name == "x") {
        refuse!(
            Field::Model,
            "--model: x could be any of {}: choose one with -x, or write its name or x1, x2…",
            summary.features.join(", ")
        );
    }
    let binding = |name: &str| match summary.column(name) {
        Some(column) => Some(Input::Column(column)),
        None => names
            .iter()
            .position(|known| known == name)
            .map(Input::Parameter),
    };
    let parameters = Parameters::Variables(names.clone());
    let (hints, domain) = (hints(request, &parameters)?, domain(request, &parameters)?);
    let mut costs = Vec::new();
    for scoring in scorings {
        let model = Model::new(&formula, &binding, scoring, hints.clone(), domain.clone())?;
        costs.push(SizedCost {
            cost: Arc::new(model),
            size: names.len(),
        });
    }
    Ok(CostSet {
        data: Some(summary),
        parameters,
        costs,
    })
}

/// Where `--guess` is silent, a parameter's range or bounds, so that of equal minima the one in view is taken.
pub fn hints(request: &Request, parameters: &Parameters) -> Result<Vec<Option<Hint>>> {
    let domain = domain(request, parameters)?;
    let between_bounds = |index| {
        let [from, to] = domain.ends(index);
        (to - from).is_finite().then(|| Hint::range(from, to))
    };
    let mut hints: Vec<Option<Hint>> = (0..parameters.count()).map(between_bounds).collect();
    for range in &request.sweep.ranges {
        if let Some(index) = range.name.as_ref().and_then(|name| parameters.find(name)) {
            hints[index] = Some(Hint::range(range.interval.at(0.0), range.interval.at(1.0)));
        }
    }
    for Guess { name, value } in &request.cost.guesses {
        let index = parameters.resolve(Field::Guess, name)?;
        if !domain.allows(index, *value) {
            refuse!(
                Field::Guess,
                "--guess puts {name} outside its --bound: change one"
            );
        }
        hints[index] = Some(Hint::guess(*value));
    }
    Ok(hints)
}

pub fn domain(request: &Request, parameters: &Parameters) -> Result<Domain> {
    let mut domain = Domain::default();
    for Bound { name, ends } in &request.cost.bounds {
        let index = parameters.resolve(Field::Bound, name)?;
        if domain.is_bounded(index) {
            refuse!(
                Field::Bound,
                "--bound gives {name} twice: give both ends at once, as in {name}=0:1"
            );
        }
        domain.set(index, *ends);
    }
    Ok(domain)
}

fn classifies(request: &Request) -> bool {
    request.cost.losses.iter().any(|loss| loss.classifies())
}

/// One scoring for each variant. Those that agree in degree and scale share their data.
fn load_scorings(
    request: &Request,
    purpose: Purpose,
    progress: &Progress,
) -> Result<(DataSummary, Vec<Scoring>)> {
    let mut table = data::load(request, purpose, progress)?;
    if request.table.y.is_none() {
        refuse_lattice(&table)?;
    }
    let held_out = table::held_out(&mut table, request, purpose, progress)?;
    let mut summary = DataSummary::from_table(&table);
    let mut raw = Dataset::new(table, classifies(request))?;
    if let Some(rows) = held_out {
        summary.add_held_out(&rows);
        raw = raw.holding_out(rows)?;
    }
    let raw = Arc::new(raw);
    summary.classes.clone_from(&raw.classes);
    let mut scorings: Vec<Scoring> = Vec::new();
    let variants = request.variants();
    // The last variant is handed the only reference, and so can scale the columns without a copy.
    for (raw, variant) in std::iter::repeat_n(raw, variants.len()).zip(variants) {
        let Variant {
            loss,
            penalty,
            scale,
            degree,
        } = variant;
        let mut earlier = scorings.iter().map(|scoring| &scoring.data);
        let shared = earlier.find(|data| data.scale == scale && data.degree == degree);
        let data = match (shared, degree) {
            (Some(data), _) => Arc::clone(data),
            (None, Some(degree)) => Arc::new(raw.polynomial(degree)?).scaled(scale),
            (None, None) => raw.scaled(scale),
        };
        scorings.push(Scoring {
            data,
            loss,
            penalty,
        });
    }
    Ok((summary, scorings))
}

/// A landscape fitted by a plane would give a bowl that has nothing to do with it.
fn refuse_lattice(table: &Table) -> Result<()> {
    if !lattice::looks_like_lattice(&table.names, &table.columns, table.skipped) {
        return Ok(());
    }
    let message = format!(
        "{} is a grid of costs rather than data to fit: draw it with --grid, or fit it all the same with -y {}",
        table.origin,
        table.names[table.names.len() - 1]
    );
    Err(Error::data(message).about(Field::Data))
}
