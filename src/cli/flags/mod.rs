//! The one definition of every option. A manifest's keys are parsed by it too.

mod cost;
mod data;
mod descent;
mod look;
mod sweep;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use jplot::Request;
use jplot::request::{Choice, Format, Theta, count};

const EXAMPLES: &str = "Examples:
  jplot --range -0.5:2.5 --steps 61                 the U-curve of (1,1) (2,2) (3,3)
  jplot --show fit,curve -o board.svg               each line beside its point on the curve
  jplot ads.csv -x TV -y Sales -o ads.pdf           a contour map, framed by itself
  jplot --example rents --scale standard --descend 0.3 --show fit,contour -o descent.gif";

/// Draw a cost function, with its exact minimum marked
#[derive(Parser)]
#[command(name = "jplot", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub figure: FigureFlags,
    #[command(flatten)]
    pub stream: StreamFlags,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print J, MSE, RMSE and MAE at the best fit and at each --at
    Cost(Box<CostCommand>),
    /// Draw every figure of a manifest
    Build(BuildCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct BuildCommand {
    /// A TOML file of [[figure]] tables
    pub manifest: PathBuf,
    /// Write nothing; name stale, missing or left-over outputs and exit 1
    #[arg(long)]
    pub check: bool,
    /// Redraw the figures whose entry or inputs change, until interrupted
    #[arg(long, conflicts_with_all = ["check", "json"])]
    pub watch: bool,
    /// Print a list of the figures' JSON reports in place of the summary
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,
    /// Print nothing but warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct CostCommand {
    /// A θ to evaluate: 100,200 or w=200,b=100
    #[arg(long, value_name = "THETA", allow_hyphen_values = true)]
    pub at: Vec<Theta>,
    /// Seeds the share of --holdout [default: 0]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub model: ModelFlags,
    #[command(flatten)]
    pub printing: PrintFlags,
}

// All that a manifest's figure may set.
#[derive(Args)]
pub struct FigureFlags {
    #[command(flatten)]
    pub model: ModelFlags,
    #[command(flatten)]
    sweep: sweep::SweepFlags,
    #[command(flatten)]
    descent: descent::DescentFlags,
    #[command(flatten)]
    look: look::LookFlags,
    // clap turns {n} into a line break, unless a style code splits it.
    #[arg(help = "A .png, .svg, .pdf, .gif, .html or .csv; {\x1b[0mn} numbers frames; repeatable")]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Vec<PathBuf>,
    /// The most frames to draw [default: 60]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true, help_heading = "Output")]
    pub frames: Option<usize>,
}

impl FigureFlags {
    /// Paths are taken relative to `folder`.
    pub fn into_request(self, folder: &Path) -> Request {
        let mut request = self.model.into_request(folder);
        self.sweep.apply(&mut request, folder);
        self.descent.apply(&mut request, folder);
        self.look.apply(&mut request, folder);
        request.frames = self.frames;
        request
    }
}

// What a fit needs, with or without a figure.
#[derive(Args)]
pub struct ModelFlags {
    #[command(flatten)]
    data: data::DataFlags,
    #[command(flatten)]
    cost: cost::CostFlags,
}

impl ModelFlags {
    /// Paths are taken relative to `folder`.
    pub fn into_request(self, folder: &Path) -> Request {
        let mut request = Request::default();
        self.data.apply(&mut request, folder);
        self.cost.apply(&mut request);
        request
    }
}

// What only a command line can ask for.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct StreamFlags {
    /// The format for `-o -`, which is standard output
    #[arg(long, value_name = "NAME", value_parser = choice::<Format>(), hide_short_help = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub printing: PrintFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct PrintFlags {
    /// Print a JSON report in place of the summary
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,
    /// Print nothing but warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
}

fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|value| value.name()))
        .try_map(|word| T::named(&word))
}

/// `true` and `false` are how a manifest says it.
fn switch(on: &'static str, off: &'static str) -> impl TypedValueParser<Value = bool> {
    let values = [(on, "true"), (off, "false")]
        .map(|(word, alias)| clap::builder::PossibleValue::new(word).alias(alias));
    PossibleValuesParser::new(values).map(move |word| word == on || word == "true")
}
