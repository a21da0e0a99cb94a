//! What is swept and sampled.

use std::path::{Path, PathBuf};

use clap::Args;
use jplot::Request;
use jplot::request::{Mark, Range, Samples, Source, Steps};

use super::{choice, switch};

#[derive(Args)]
#[command(next_help_heading = "Sweep")]
pub struct SweepFlags {
    /// A typed J: '[NAME:] a^2 + b^2'; sum(…) runs over the data; repeatable
    #[arg(
        long,
        value_name = "J",
        allow_hyphen_values = true,
        help_heading = "Cost"
    )]
    pub function: Vec<String>,
    /// Costs computed elsewhere: a table of points, a matrix or a .npy; repeatable
    #[arg(long, value_name = "FILE", group = "source", help_heading = "Cost")]
    pub grid: Vec<PathBuf>,
    /// Seek the highest point of a --function or --grid
    #[arg(long, help_heading = "Cost", hide_short_help = true)]
    pub maximize: bool,
    /// Draw the penalty as its circle or diamond
    #[arg(long, help_heading = "Cost")]
    pub constraint: bool,
    /// Refit the other parameters at each point
    #[arg(long, hide_short_help = true)]
    pub profile: bool,
    /// Once for a curve (θ₁), twice for a map (θ₀, θ₁); NAME= chooses; add :log
    #[arg(long, value_name = "FROM:TO", allow_hyphen_values = true)]
    pub range: Vec<Range>,
    /// Sweep these parameters over automatic ranges
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub sweep: Vec<String>,
    /// Grid points per axis, N or NxM [default: 61, or 201 for a map]
    #[arg(long, value_name = "N|NxM", allow_hyphen_values = true)]
    pub steps: Option<Steps>,
    /// A sampled point, labelled with its cost; repeatable; or `none`
    #[arg(long, value_name = "V,…", allow_hyphen_values = true)]
    pub mark: Vec<Mark>,
    /// off leaves the minimum unmarked, for an exercise
    #[arg(long, value_name = "on|off", value_parser = switch("on", "off"), hide_possible_values = true)]
    pub minimum: Option<bool>,
    /// Dots at the grid's points: auto, on, off
    #[arg(long, value_name = "WHEN", value_parser = choice::<Samples>(), hide_possible_values = true, hide_short_help = true)]
    pub samples: Option<Samples>,
}

impl SweepFlags {
    pub fn apply(self, request: &mut Request, folder: &Path) {
        if let [grid] = &self.grid[..] {
            request.source = Source::Grid(folder.join(grid));
        } else if let [first, ..] = &self.grid[..] {
            request.source = Source::Grid(named_grid(first, folder).1);
            let grids = self.grid.iter().map(|grid| named_grid(grid, folder));
            request.cost.compared_grids = grids.collect();
        }
        let mut functions = self.function.into_iter();
        request.cost.function = functions.next();
        request.cost.compared_functions = functions.collect();
        request.cost.constraint = self.constraint;
        request.cost.profile = self.profile;
        request.cost.maximize = self.maximize;
        request.sweep.ranges = self.range;
        request.sweep.parameters = self.sweep;
        request.sweep.steps = self.steps;
        request.sweep.marks = self.mark;
        request.look.hide_minimum = self.minimum == Some(false);
        request.look.samples = self.samples.unwrap_or_default();
    }
}

/// One of several grids is written `NAME: FILE`, or else is named after its file.
fn named_grid(grid: &Path, folder: &Path) -> (String, PathBuf) {
    if let Some((name, file)) = grid.to_str().and_then(|text| text.rsplit_once(": ")) {
        return (name.to_owned(), folder.join(file));
    }
    let stem = grid.file_stem().unwrap_or_default();
    (stem.to_string_lossy().into_owned(), folder.join(grid))
}
