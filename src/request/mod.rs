//! What was asked, as plain typed values. Those with a written form parse from the command line's syntax.

mod cost;
mod data;
mod descent;
pub(crate) mod error;
pub(crate) mod field;
mod likelihood;
pub mod limits;
mod look;
mod loss;
mod output;
mod sense;
pub(crate) mod srgb;
mod sweep;
mod validation;
mod value;

use std::path::Path;

pub(crate) use cost::Variant;
pub use cost::{Bound, CostOptions, Guess, Scale};
pub use data::*;
pub use descent::*;
pub use look::*;
pub use loss::*;
pub use output::*;
pub(crate) use sense::Sense;
pub use sweep::*;
pub use validation::{Complexity, Holdout};
#[doc(hidden)]
pub use value::items;
pub(crate) use value::named_formula;
pub use value::{Choice, Interval, count, number};

use crate::math::formula::Formula;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;

/// One figure. The default is the lesson's U-curve.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The data or function.
    pub source: Source,
    /// How to read a table.
    pub table: TableOptions,
    /// The costs.
    pub cost: CostOptions,
    /// The grid and the sampled points.
    pub sweep: SweepOptions,
    /// The descents.
    pub descent: DescentOptions,
    /// The picture.
    pub look: Look,
    /// The most frames of an animation; 60 by default.
    pub frames: Option<usize>,
}

impl Request {
    /// Checks all that can be checked without reading the data.
    pub fn validate(&self) -> Result<()> {
        self.validate_lists()?;
        self.cost.validate()?;
        self.validate_likelihood()?;
        self.sweep.validate()?;
        self.descent.validate()?;
        self.look.validate()?;
        self.validate_holdout()?;
        self.validate_complexity()?;
        self.frames.map_or(Ok(()), |frames| {
            value::within(Field::Frames, frames, 2..=limits::FRAMES)
        })?;
        if self.look.shows(Panel::History) && !self.descent.has_paths() {
            let remedy = if self.is_sampled() {
                "--path FILE"
            } else {
                "--descend RATE, or --descend auto"
            };
            refuse!(Field::Show, "--show history draws a descent: add {remedy}");
        }
        if self.cost.maximize && self.fits() {
            refuse!(
                Field::Maximize,
                "--maximize needs a --function or a --grid, since a loss is always minimised"
            );
        }
        if self.look.relative && self.cost.constraint {
            refuse!(
                Field::Relative,
                "--relative measures from one minimum, and --constraint shows two: drop one"
            );
        }
        if self.look.curvature && self.cost.constraint {
            refuse!(
                Field::Curvature,
                "--curvature is that of J with its penalty, and --constraint draws J without it: drop one"
            );
        }
        if let Some(field) = self.foreign_to_cost().first() {
            let reason = if self.is_sampled() {
                "does not apply to a --grid, which has only its samples; a run on it is drawn with --path"
            } else if self.has_rows() {
                "does not apply to a --function or --log-likelihood, which is the whole cost"
            } else {
                "needs rows of data, and this --function has no mean(…) or sum(…) to run over them; a hypothesis is typed with --model"
            };
            let value = if *field == Field::Show { " fit" } else { "" };
            refuse!(*field, "{field}{value} {reason}");
        }
        if !self.is_typed() && !self.cost.guesses.is_empty() {
            refuse!(
                Field::Guess,
                "--guess starts the fit of a typed cost: add --model or --function"
            );
        }
        if !self.is_typed() && !self.cost.bounds.is_empty() {
            refuse!(
                Field::Bound,
                "--bound applies to a typed cost: add --function, or a --model such as 'a + b*x'"
            );
        }
        Ok(())
    }

    /// The length of each list of costs to compare, beside its option.
    fn lists(&self) -> impl Iterator<Item = (Field, usize)> {
        let fixes = self
            .sweep
            .fixed
            .iter()
            .map(|fix| (Field::Fix, fix.values.len()));
        let functions = (Field::Function, self.functions().len());
        self.cost
            .lists()
            .into_iter()
            .chain([functions, (Field::Grid, self.cost.compared_grids.len())])
            .chain(fixes)
    }

    fn validate_lists(&self) -> Result<()> {
        let mut several = self.lists().filter(|(_, length)| *length > 1);
        let Some((first, length)) = several.next() else {
            return Ok(());
        };
        if length > limits::COSTS {
            refuse!(first, "{first} may list at most {} costs", limits::COSTS);
        }
        if let Some((second, _)) = several.next() {
            refuse!(
                second,
                "{first} and {second} each list several costs, and only one of them may"
            );
        }
        Ok(())
    }

    /// The costs to compare.
    pub(crate) fn variants(&self) -> Vec<Variant> {
        let lengths = self.lists().map(|(_, length)| length);
        let mut variants = self.cost.variants(lengths.fold(1, usize::max));
        if self.table.sigma.is_some() && self.cost.losses.is_empty() {
            for variant in &mut variants {
                variant.loss = Loss::Rss;
            }
        }
        variants
    }

    /// Adds what these formats need: a sweep for a CSV, and a descent for a page's history.
    pub fn prepare_for(&mut self, formats: impl IntoIterator<Item = Format>) {
        for format in formats {
            self.sweep.exports_grid |= format == Format::Csv;
            if format == Format::Html
                && self.look.shows(Panel::History)
                && !self.descent.has_paths()
                && !self.is_sampled()
            {
                self.descent.rates.push(Rate::Auto);
                self.descent.is_implied = true;
            }
        }
    }

    /// The options that have no meaning without a descent, or for this kind of cost. A manifest passes over such defaults.
    #[doc(hidden)]
    pub fn inapplicable(&self) -> Vec<Field> {
        let mut fields = self.foreign_to_cost();
        fields.extend(self.inapplicable_statistics());
        fields.extend(self.foreign_to_complexity());
        if self.is_sampled() {
            // A manifest's default columns are those of its data.
            fields.extend([Field::X, Field::Y]);
        }
        if !self.is_typed() {
            fields.extend([Field::Guess, Field::Bound]);
        }
        let guesses = self.cost.guesses.iter();
        if self.functions_lack(guesses.map(|guess| &guess.name)) {
            fields.push(Field::Guess);
        }
        if self.functions_lack(self.cost.bounds.iter().map(|bound| &bound.name)) {
            fields.push(Field::Bound);
        }
        if self.cost.penalties.is_empty() {
            fields.push(Field::Constraint);
        }
        if self.fits() {
            fields.push(Field::Maximize);
        }
        if self.has_held_out_history() {
            fields.push(Field::Relative);
        }
        if self.cost.constraint {
            fields.extend([Field::Relative, Field::Curvature]);
        }
        if self.is_sampled() && self.look.shows(Panel::History) && self.descent.recorded.is_empty()
        {
            fields.push(Field::Show);
        }
        if !self.descent.runs() || self.is_sampled() {
            fields.extend([
                Field::Start,
                Field::Iterations,
                Field::Optimizer,
                Field::Momentum,
                Field::BatchSize,
            ]);
        }
        fields
    }

    /// Whether J is a typed function, and one of `names` is not in it.
    fn functions_lack<'a>(&self, mut names: impl Iterator<Item = &'a String>) -> bool {
        let parse = |text| Formula::parse(named_formula(text).1, Field::Function).ok();
        let formulas: Vec<Formula> = self.functions().into_iter().filter_map(parse).collect();
        let used: Vec<&str> = formulas.iter().flat_map(Formula::names).collect();
        !formulas.is_empty() && names.any(|name| !used.contains(&name.as_str()))
    }

    /// The options that were given, and have no meaning for this kind of cost.
    fn foreign_to_cost(&self) -> Vec<Field> {
        let mut given = Vec::new();
        if !self.fits() {
            given.extend(self.cost.lists().map(|(field, length)| (field, length > 0)));
            given.push((Field::Model, self.cost.model.is_some()));
            given.push((Field::Sigma, self.table.sigma.is_some()));
            given.push((Field::Constraint, self.cost.constraint));
            given.push((Field::Holdout, self.cost.holdout.is_some()));
            given.extend(self.complexity().map(|axis| (axis.field(), true)));
            given.push((Field::Show, self.look.shows(Panel::Fit)));
        }
        if !self.has_rows() {
            given.push((
                Field::Data,
                matches!(self.source, Source::File(_) | Source::Stdin),
            ));
            given.push((Field::Points, matches!(self.source, Source::Points(_))));
            given.push((
                Field::Example,
                matches!(self.source, Source::Example(_)) && !self.source.is_lesson(),
            ));
            if !self.is_sampled() {
                given.push((Field::X, !self.table.x.is_empty()));
                given.push((Field::Y, self.table.y.is_some()));
            }
            given.push((Field::BatchSize, !self.descent.batches.is_empty()));
        }
        if self.is_sampled() {
            given.push((Field::Function, !self.functions().is_empty()));
            given.push((Field::Descend, !self.descent.rates.is_empty()));
            given.push((Field::Optimizer, !self.descent.optimizers.is_empty()));
            given.push((Field::Tangents, self.look.tangents));
            given.push((Field::Curvature, self.look.curvature));
        }
        let given = given.into_iter().filter(|(_, is_given)| *is_given);
        given.map(|(field, _)| field).collect()
    }

    /// The text of each typed J, with any name before it.
    pub(crate) fn functions(&self) -> Vec<&str> {
        let first = match &self.source {
            Source::Formula(text) => Some(text),
            _ => self
                .cost
                .function
                .as_ref()
                .or(self.cost.log_likelihood.as_ref()),
        };
        let texts = first.into_iter().chain(&self.cost.compared_functions);
        texts.map(String::as_str).collect()
    }

    pub(crate) fn sense(&self) -> Sense {
        if self.cost.maximize || self.cost.log_likelihood.is_some() {
            Sense::Maximize
        } else {
            Sense::Minimize
        }
    }

    /// Whether the user has typed J or its hypothesis.
    pub(crate) fn is_typed(&self) -> bool {
        self.cost.model.is_some() || !self.functions().is_empty()
    }

    /// Whether J is computed from the rows of a table.
    pub fn has_rows(&self) -> bool {
        !self.source.is_function()
            && !self.is_sampled()
            && (self.functions().is_empty() || self.functions().into_iter().any(runs_over_rows))
    }

    fn is_sampled(&self) -> bool {
        matches!(self.source, Source::Grid(_))
    }

    /// Whether J scores a hypothesis against data.
    pub(crate) fn fits(&self) -> bool {
        self.has_rows() && self.functions().is_empty()
    }

    /// Whether this is the lesson's own line through its three points.
    pub(crate) fn is_lesson(&self) -> bool {
        self.source.is_lesson()
            && self.fits()
            && self.cost.model.is_none()
            && self.cost.degrees.is_empty()
    }

    pub(crate) fn data_file(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) | Source::Grid(path) => Some(path),
            _ => None,
        }
    }

    /// The files that this request reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let held_out = match &self.cost.holdout {
            Some(Holdout::File(path)) => Some(path),
            Some(Holdout::Share(_)) | None => None,
        };
        let others = held_out
            .into_iter()
            .chain(self.cost.compared_grids.iter().map(|(_, path)| path))
            .chain(&self.descent.recorded)
            .chain(self.look.inputs());
        self.data_file()
            .into_iter()
            .chain(others.map(|path| path.as_path()))
    }
}

/// A formula that cannot be read is refused where it is used, and until then may be over rows.
fn runs_over_rows(text: &str) -> bool {
    Formula::parse(named_formula(text).1, Field::Function)
        .map_or(true, |formula| formula.runs_over_rows())
}
