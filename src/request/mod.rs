//! What was asked, as plain typed values. Those with a written form parse from the command line's syntax.

mod cost;
mod data;
mod descent;
pub mod limits;
mod look;
mod loss;
mod output;
mod sweep;
mod value;

use std::path::Path;

pub use cost::*;
pub use data::*;
pub use descent::*;
pub use look::*;
pub use loss::*;
pub use output::*;
pub use sweep::*;
pub use value::{Choice, Interval, count, number};

use crate::error::{Result, refuse};
use crate::field::Field;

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
        self.cost.validate()?;
        self.sweep.validate()?;
        self.descent.validate()?;
        self.look.validate()?;
        self.frames.map_or(Ok(()), |frames| {
            value::within(Field::Frames, frames, 2..=limits::FRAMES)
        })?;
        if self.look.shows(Panel::History) && !self.descent.has_paths() {
            refuse!(
                Field::Show,
                "--show history draws a descent: add --descend RATE, or --descend auto"
            );
        }
        if self.source.is_function() {
            let needs_data = [
                (
                    "--loss, --ridge, --lasso or --scale",
                    !self.cost.is_default(),
                ),
                (
                    "-x or -y",
                    !self.table.x.is_empty() || self.table.y.is_some(),
                ),
                ("--batch-size", !self.descent.batches.is_empty()),
                ("--show fit", self.look.shows(Panel::Fit)),
            ];
            if let Some((option, _)) = needs_data.iter().find(|(_, given)| *given) {
                refuse!("{option} needs data, and --function has none");
            }
        }
        Ok(())
    }

    /// The files that this request reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let data = if let Source::File(path) = &self.source {
            Some(path)
        } else {
            None
        };
        data.into_iter()
            .chain(&self.descent.recorded)
            .chain(&self.look.font)
            .map(|path| path.as_path())
    }
}
