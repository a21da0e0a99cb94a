//! Costs that are given outright. Their variables are those with ranges, in axis order, and then those that are fixed.

use std::sync::Arc;

use super::CostSet;
use super::data::{self, DataSummary};
use crate::analysis::parameters::Parameters;
use crate::cost::Function;
use crate::data::table::Purpose;
use crate::math::formula::{Formula, Input};
use crate::math::progress::Progress;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Closure, Request, Sense};

pub fn closure(closure: &Closure, request: &Request) -> Result<CostSet> {
    let (sense, function) = (request.sense(), Arc::clone(&closure.0));
    let cost = Closure(Arc::new(move |theta| sense.signed(function(theta))));
    Ok(CostSet::named(variables(request)?, Arc::new(cost), None))
}

pub fn typed(text: &str, request: &Request, progress: &Progress) -> Result<CostSet> {
    let mut formula = Formula::parse(text, Field::Function)?;
    if request.sense() == Sense::Maximize {
        formula = formula.negated();
    }
    let names = variables(request)?;
    let parameters = Parameters::Variables(names.clone());
    let mut summary = None;
    let mut columns = Vec::new();
    if formula.runs_over_rows() {
        let words = formula
            .names()
            .into_iter()
            .filter(|name| parameters.find(name).is_none());
        let words: Vec<String> = words.map(str::to_owned).collect();
        let table = data::load(request, Purpose::Function { words: &words }, progress)?;
        summary = Some(DataSummary::from_table(&table));
        columns = table.columns.into_iter().map(Arc::new).collect();
    }
    let binding = |name: &str| match parameters.find(name) {
        Some(index) => Some(Input::Parameter(index)),
        None => summary.as_ref()?.column(name).map(Input::Column),
    };
    let function = Function::new(&formula, &binding, names.len(), columns)?;
    Ok(CostSet::named(names, Arc::new(function), summary))
}

fn variables(request: &Request) -> Result<Vec<String>> {
    if request.sweep.ranges.is_empty() {
        refuse!(
            Field::Function,
            "--function needs a --range for each variable, as in a=-2:2"
        );
    }
    let mut names = range_names(request)?;
    for fix in &request.sweep.fixed {
        if !names.contains(&fix.name) {
            names.push(fix.name.clone());
        }
    }
    Ok(names)
}

/// A formula's ranges need names. Any other may go without, and is then θ₀ or θ₁.
pub fn range_names(request: &Request) -> Result<Vec<String>> {
    let is_typed = request.function().is_some();
    let mut names = Vec::new();
    for (position, range) in request.sweep.ranges.iter().enumerate() {
        names.push(match &range.name {
            Some(name) if is_word(name) || !is_typed && !name.is_empty() => name.clone(),
            None if !is_typed => format!("theta{position}"),
            _ => refuse!(
                Field::Range,
                "each --range starts with its variable's name here, as in a=-2:2"
            ),
        });
    }
    Ok(names)
}

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
