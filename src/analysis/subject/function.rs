//! Costs that are given outright. Their variables are those with ranges, in axis order, and then those that are fixed.

use std::sync::Arc;

use super::Subject;
use crate::analysis::parameters::Parameters;
use crate::error::{Result, refuse};
use crate::field::Field;
use crate::formula::Formula;
use crate::objective::Function;
use crate::progress::Progress;
use crate::request::{Closure, Request};

pub fn closure(closure: &Closure, request: &Request) -> Result<Subject> {
    Ok(Subject::named(
        variables(request)?,
        Arc::new(Function::Closure(closure.clone())),
        None,
    ))
}

pub fn typed(text: &str, request: &Request, _progress: &Progress) -> Result<Subject> {
    let names = variables(request)?;
    let parameters = Parameters::Variables(names.clone());
    let function = Function::Formula(Arc::new(Formula::parse(text, &|name| {
        parameters.find(name)
    })?));
    Ok(Subject::named(names, Arc::new(function), None))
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
