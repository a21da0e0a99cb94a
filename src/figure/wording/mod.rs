//! Every word on a figure, from one catalogue per language.
//!
//! Each `String` here is [markup](crate::figure::markup). A label is a `Vec` of ways to say it,
//! longest first, which is empty where `--labels` allows none.

mod axes;
mod catalogue;
mod confidence;

mod fits;
mod lines;
mod minima;
mod names;
mod notes;
mod paths;
mod points;
pub mod precision;
mod studies;
mod validation;

use std::sync::Arc;

pub use catalogue::{Catalogue, Section};
pub use minima::NAMED_FIXED;
use names::Names;
pub use paths::PathLabel;
use precision::Rounded;
use studies::Difference;

use crate::analysis::{Analysis, Study};
use crate::math::number::superscript;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

use crate::figure::markup;
use crate::request::{Labels, Look};

/// Longer lists of parameters are summed up.
const LISTED: usize = 4;
/// Bare numbers take less room.
const LISTED_COORDINATES: usize = 8;

/// The words of one figure. It derefs to its language, for the phrases that need nothing else.
#[derive(Debug)]
pub struct Wording {
    catalogue: Arc<Catalogue>,
    names: Names,
    labels: Labels,
    hide_minimum: bool,
    is_relative: bool,
    is_log_likelihood: bool,
    /// Whether a curve, map or surface is there to say what the cost is.
    shows_sweep: bool,
    moving: Vec<usize>,
    /// For each parameter, the value that the user fixed it at.
    fixed: Vec<Option<f64>>,
    /// The parameter that each cost fixes at a value of its own.
    compared: Option<usize>,
    /// Whether θ is an intercept and then a slope for each feature.
    has_slopes: bool,
    /// What the figure's costs differ in.
    varying: Vec<Difference>,
    typed_title: Option<String>,
    typed_axis_titles: [Option<String>; 2],
    user_notes: Vec<UserNote>,
}

#[derive(Clone, Debug)]
pub struct UserNote {
    pub point: Vec<f64>,
    pub text: String,
}

impl std::ops::Deref for Wording {
    type Target = Catalogue;

    fn deref(&self) -> &Catalogue {
        &self.catalogue
    }
}

impl Wording {
    pub fn new(analysis: &Analysis, look: &Look) -> Result<Self> {
        let sense = analysis.studies[0].heights.sense;
        let catalogue = Catalogue::new(&look.language)?.for_sense(sense);
        let typed = |text: &Option<String>| text.as_deref().map(markup::typed);
        Ok(Self {
            names: Names::new(analysis, look, &catalogue)?,
            catalogue: Arc::new(catalogue),
            labels: look.labels,
            hide_minimum: look.hide_minimum,
            is_relative: look.relative,
            is_log_likelihood: analysis.plan.is_log_likelihood,
            shows_sweep: analysis.plan.shows_sweep(),
            moving: analysis.plan.moving.clone(),
            fixed: analysis.plan.shared_fixed(),
            compared: analysis.plan.compared.as_ref().map(|(index, _)| *index),
            has_slopes: analysis.parameters.intercept().is_some(),
            varying: Difference::varying(analysis),
            typed_title: typed(&look.title),
            typed_axis_titles: [typed(&look.xlabel), typed(&look.ylabel)],
            user_notes: user_notes(look, analysis.plan.swept.len())?,
        })
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        Arc::clone(&self.catalogue)
    }

    /// The title of the file, as plain text.
    pub fn title(&self) -> String {
        let typed = self.typed_title().filter(|title| !title.is_empty());
        markup::plain(&typed.unwrap_or_else(|| self.cost_title()))
    }

    /// `--title`. An empty one drops every title.
    pub fn typed_title(&self) -> Option<String> {
        self.typed_title.clone()
    }

    /// `--xlabel` and `--ylabel`.
    pub fn typed_axis_titles(&self) -> [Option<String>; 2] {
        self.typed_axis_titles.clone()
    }

    pub fn user_notes(&self) -> &[UserNote] {
        &self.user_notes
    }

    /// Whether a θ, a J or a path's fate may be given away.
    pub fn shows_values(&self) -> bool {
        self.labels == Labels::Values
    }

    pub fn symbol(&self, index: usize) -> String {
        self.names.symbols[index].clone()
    }

    /// "J", or "ΔJ" for heights above the optimum.
    pub fn cost_letter(&self) -> String {
        let prefix = if self.is_relative { "Δ" } else { "" };
        format!("{prefix}{}", self.names.cost)
    }

    /// "α"
    pub fn rate_letter(&self) -> String {
        self.names.rate.clone()
    }

    /// "J(θ₀, θ₁)"
    pub fn cost_symbol(&self) -> String {
        if (1..=2).contains(&self.moving.len()) {
            format!("{}({})", self.cost_letter(), self.symbols(&self.moving))
        } else {
            self.cost_letter()
        }
    }

    /// A cost's height, with the digits that its drawn cost calls for.
    pub fn cost(&self, study: &Study, cost: f64) -> String {
        self.written(precision::height(study, cost))
    }

    /// The heights of a map's rings, which are its scale as ticks are an axis's.
    pub fn ring_heights(&self, heights: &[f64]) -> Vec<String> {
        match self.labels {
            Labels::Values | Labels::Names => self.ticks(heights),
            Labels::None => Vec::new(),
        }
    }

    /// The ways to say a label that `--labels` allows.
    fn label(&self, with_values: Vec<String>, with_names: Vec<String>) -> Vec<String> {
        let mut ways = match self.labels {
            Labels::Values => with_values,
            Labels::Names => with_names,
            Labels::None => Vec::new(),
        };
        ways.dedup();
        ways
    }

    /// One line for the strip that all panels share, so it says whose it is.
    fn caption(&self, study: &Study, with_values: String, with_names: String) -> Option<String> {
        let words = self.label(vec![with_values], vec![with_names]).pop()?;
        Some(match self.study_name(study) {
            Some(owner) => self.list(&[owner, words]),
            None => words,
        })
    }

    /// A label that holds no values.
    pub fn name_label(&self, name: String) -> Vec<String> {
        self.label(vec![name.clone()], vec![name])
    }

    fn written(&self, Rounded { value, digits }: Rounded) -> String {
        self.rounded(value, digits)
    }

    fn coordinates(&self, study: &Study, point: &[f64]) -> Vec<String> {
        let coordinates = precision::coordinates(study, point).into_iter();
        coordinates.map(|rounded| self.written(rounded)).collect()
    }

    /// "θ₀, θ₁"
    fn symbols(&self, indices: &[usize]) -> String {
        let symbols: Vec<String> = indices.iter().map(|&index| self.symbol(index)).collect();
        symbols.join(", ")
    }

    /// What a point's cost is called. Under `--constraint` the contours leave the penalty out, and it does not.
    pub fn cost_name(&self, study: &Study) -> String {
        self.cost_name_with(study, "")
    }

    /// The arguments follow the letter, wherever a language puts "penalised".
    fn cost_name_with(&self, study: &Study, arguments: &str) -> String {
        match study.constraint() {
            Some(_) => self.penalised(&format!("{}{arguments}", self.names.cost)),
            None => self.cost_letter() + arguments,
        }
    }

    /// The titles of an axis of the costs that points report, the longer first.
    pub fn reported_cost_titles(&self, studies: &[&Study]) -> Vec<String> {
        let titles = [self.cost_symbol(), self.cost_letter()];
        if studies.iter().any(|study| study.constraint().is_some()) {
            titles.map(|title| self.penalised(&title)).into()
        } else {
            titles.into()
        }
    }

    /// "J = 0.58"
    fn height(&self, study: &Study, cost: f64) -> String {
        equation(&self.cost_name(study), &self.cost(study, cost))
    }

    /// "J(0, 0.5)", or "J" for more coordinates than can be listed.
    fn cost_of(&self, study: &Study, coordinates: &[String]) -> String {
        if (1..=LISTED_COORDINATES).contains(&coordinates.len()) {
            self.cost_name_with(study, &format!("({})", self.list(coordinates)))
        } else {
            self.cost_name(study)
        }
    }

    /// "J(0, 0.5) = 0.58"
    fn cost_at(&self, study: &Study, point: &[f64], cost: f64) -> String {
        let symbol = self.cost_of(study, &self.coordinates(study, point));
        equation(&symbol, &self.cost(study, cost))
    }

    /// "θ₀ = −3.90" and "θ₁ = 1.19"
    fn location(&self, study: &Study, theta: &[f64]) -> Vec<String> {
        let values = self.coordinates(study, &study.slice.point(theta));
        let moving = study.slice.moving.iter().zip(values);
        moving
            .map(|(&index, value)| equation(&self.names.symbols[index], &value))
            .collect()
    }

    /// "θ₁ (TV)", or "θ₁: area (m²)" so that no brackets stand within brackets.
    fn qualified(&self, name: &str, detail: &str) -> String {
        if detail.contains(['(', '[', '（']) {
            self.named(name, detail)
        } else {
            format!("{name} ({detail})")
        }
    }
}

/// It is never broken across lines.
fn equation(name: &str, value: &str) -> String {
    format!("{name}\u{a0}=\u{a0}{value}")
}

/// "x", "x²"
fn raised(name: &str, power: usize) -> String {
    match power {
        1 => name.to_owned(),
        _ => format!("{name}{}", superscript(power as i32)),
    }
}

/// A name as it starts a title or a sentence. A variable at its start keeps its case.
pub fn capitalised(name: &str) -> String {
    let mut characters = name.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

fn user_notes(look: &Look, swept: usize) -> Result<Vec<UserNote>> {
    let mut notes = Vec::new();
    for note in &look.notes {
        // With nothing swept a note has no place, and a warning says so.
        match swept {
            0 => continue,
            1 if note.point.len() != 1 => refuse!(
                Field::Note,
                "--note: one parameter is swept, so give one value, as in '0.5:my guess'"
            ),
            2 if note.point.len() != 2 => refuse!(
                Field::Note,
                "--note: two parameters are swept, so give two values, as in '5,2:my guess'"
            ),
            _ => notes.push(UserNote {
                point: note.point.clone(),
                text: markup::typed(&note.text),
            }),
        }
    }
    Ok(notes)
}
