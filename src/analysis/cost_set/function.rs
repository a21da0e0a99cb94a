//! Costs that are given outright. A name in a formula that is no column is a variable.

use std::sync::Arc;

use super::data::{self, DataSummary};
use super::fitted::{domain, hints};
use super::{CostSet, SizedCost};
use crate::analysis::parameters::Parameters;
use crate::cost::{Function, FunctionName};
use crate::data::table::Purpose;
use crate::math::formula::{Formula, Input, is_function};
use crate::math::progress::Progress;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Closure, Request, Sense, named_formula};

pub fn closure(closure: &Closure, request: &Request) -> Result<CostSet> {
    let (sense, function) = (request.sense(), Arc::clone(&closure.0));
    let cost = Closure(Arc::new(move |theta| sense.signed(function(theta))));
    Ok(CostSet::named(
        closure_variables(request)?,
        Arc::new(cost),
        None,
    ))
}

/// One cost for each variant: each function, or each value of a parameter that `--fix` lists.
pub fn typed(request: &Request, progress: &Progress) -> Result<CostSet> {
    let mut functions = Vec::new();
    for text in request.functions() {
        let (given, text) = named_formula(text);
        functions.push(FunctionName {
            given: given.map(str::to_owned),
            formula: Formula::parse(text, Field::Function)?,
        });
    }
    let formulas = || functions.iter().map(|function| &function.formula);
    // What has a range, a bound or a value is a variable, even if a column has its name.
    let declared = Parameters::Variables(declared_names(request));
    let mut words: Vec<String> = Vec::new();
    for word in formulas().flat_map(Formula::names) {
        if !words.iter().any(|known| known == word) {
            words.push(word.to_owned());
        }
    }
    let mut summary = None;
    let mut columns = Vec::new();
    if formulas().any(Formula::runs_over_rows) {
        let mut words = words.clone();
        words.retain(|word| declared.find(word).is_none());
        let table = data::load(request, Purpose::Function { words: &words }, progress)?;
        summary = Some(DataSummary::from_table(&table));
        columns = table.columns.into_iter().map(Arc::new).collect();
    }
    let is_other_than_variable = |word: &str| {
        let is_column =
            |data: &DataSummary| data.column(word).is_some() || ["x", "y"].contains(&word);
        word == "e" || is_function(word) || summary.as_ref().is_some_and(is_column)
    };
    words.retain(|word| declared.find(word).is_some() || !is_other_than_variable(word));
    let names = variables(words, request)?;
    let parameters = Parameters::Variables(names.clone());
    let binding = |name: &str| match parameters.find(name) {
        Some(index) => Some(Input::Parameter(index)),
        None => summary.as_ref()?.column(name).map(Input::Column),
    };
    let (hints, domain) = (hints(request, &parameters)?, domain(request, &parameters)?);
    let mut costs = Vec::new();
    for name in functions.iter().cycle().take(request.variants().len()) {
        let formula = match request.sense() {
            Sense::Minimize => name.formula.clone(),
            Sense::Maximize => name.formula.clone().negated(),
        };
        let (columns, hints) = (columns.clone(), hints.clone());
        let function = Function::new(
            name.clone(),
            &formula,
            &binding,
            columns,
            hints,
            domain.clone(),
        )?;
        costs.push(SizedCost {
            cost: Arc::new(function),
            size: names.len(),
        });
    }
    if names.is_empty() {
        refuse!(
            Field::Function,
            "--function has no variable: use one, as in a^2, or name one with --range a=-2:2"
        );
    }
    Ok(CostSet {
        data: summary,
        parameters,
        costs,
    })
}

/// The names that an option treats as variables.
fn declared_names(request: &Request) -> Vec<String> {
    let sweep = &request.sweep;
    let ranged = sweep.ranges.iter().filter_map(|range| range.name.as_ref());
    let fixed = sweep.fixed.iter().map(|fix| &fix.name);
    let bounded = request.cost.bounds.iter().map(|bound| &bound.name);
    let guessed = request.cost.guesses.iter().map(|guess| &guess.name);
    let names = ranged
        .chain(&sweep.parameters)
        .chain(fixed)
        .chain(bounded)
        .chain(guessed);
    names.cloned().collect()
}

/// The order of θ: the `words` that are free, and then those that are fixed. If every free one has a
/// range, they are in axis order.
fn variables(mut words: Vec<String>, request: &Request) -> Result<Vec<String>> {
    let mut ranged = Vec::new();
    for name in request
        .sweep
        .ranges
        .iter()
        .filter_map(|range| range.name.as_ref())
    {
        if !is_word(name) {
            refuse!(
                Field::Range,
                "--range: '{name}' is no variable's name: write it as in a=-2:2"
            );
        }
        ranged.push(name.clone());
    }
    let fixed: Vec<String> = request
        .sweep
        .fixed
        .iter()
        .map(|fix| fix.name.clone())
        .collect();
    let is_among =
        |names: &[String], word: &str| Parameters::Variables(names.to_vec()).find(word).is_some();
    words.retain(|word| !is_among(&fixed, word));
    if words.iter().all(|word| is_among(&ranged, word)) {
        words.clear();
    }
    sort_coordinates(&mut words);
    for name in ranged.into_iter().chain(fixed) {
        if !is_among(&words, &name) {
            words.push(name);
        }
    }
    Ok(words)
}

/// Puts x before y, and x1 before x2, whichever the formula has first. Other names keep their places.
fn sort_coordinates(names: &mut [String]) {
    let family_and_rank = |name: &str| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        match ["x", "y", "z"].iter().position(|letter| *letter == name) {
            Some(rank) => Some((String::new(), rank)),
            None => Some((stem.to_owned(), name[stem.len()..].parse().ok()?)),
        }
    };
    for first in 0..names.len() {
        for second in first + 1..names.len() {
            if let [Some(a), Some(b)] = [first, second].map(|index| family_and_rank(&names[index]))
                && a.0 == b.0
                && a.1 > b.1
            {
                names.swap(first, second);
            }
        }
    }
}

/// Those with ranges, in axis order, and then those that are fixed.
fn closure_variables(request: &Request) -> Result<Vec<String>> {
    if request.sweep.ranges.is_empty() {
        refuse!(
            Field::Function,
            "a closure needs a --range for each variable, as in a=-2:2"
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

/// A range without a name is θ₀'s or θ₁'s.
pub fn range_names(request: &Request) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (position, range) in request.sweep.ranges.iter().enumerate() {
        names.push(match &range.name {
            Some(name) if !name.is_empty() => name.clone(),
            None => format!("theta{position}"),
            Some(_) => refuse!(
                Field::Range,
                "--range needs a name before its =, as in a=-2:2"
            ),
        });
    }
    Ok(names)
}

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
