//! The one definition of every option. A manifest's keys are parsed by it too.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use jplot::request::{
    Batch, Choice, Colormap, DecimalMark, Delimiter, Example, Fix, Format, Interval, Levels, Loss,
    Mark, Notation, Optimizer, Panel, Points, Range, Rate, Samples, Scale, Size, Steps, Theme,
    Theta, Values, View, count, number,
};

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
    Build {
        /// A TOML file of [[figure]] tables
        manifest: PathBuf,
        /// Write nothing; name stale or missing outputs and exit 1
        #[arg(long)]
        check: bool,
        /// Print nothing but errors
        #[arg(short, long)]
        quiet: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct CostCommand {
    /// A θ to evaluate: 100,200 or w=200,b=100
    #[arg(long, value_name = "THETA", allow_hyphen_values = true)]
    pub at: Vec<Theta>,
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
    pub sweep: SweepFlags,
    #[command(flatten)]
    pub descent: DescentFlags,
    #[command(flatten)]
    pub look: LookFlags,
    // clap turns {n} into a line break, unless a style code splits it.
    #[arg(help = "A .png, .svg, .pdf, .gif or .csv; {\x1b[0mn} numbers frames; repeatable")]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Vec<PathBuf>,
    /// The most frames to draw [default: 60]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true, help_heading = "Output")]
    pub frames: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct ModelFlags {
    /// A delimited text file or .xlsx; - is standard input
    #[arg(group = "source")]
    pub data: Option<PathBuf>,
    /// Rows typed inline, target last: "1,300 2,500"
    #[arg(
        long,
        value_name = "ROWS",
        group = "source",
        allow_hyphen_values = true
    )]
    pub points: Option<Points>,
    /// lesson (default), houses, rents, outliers, exams, signals
    #[arg(long, value_name = "NAME", group = "source", value_parser = choice::<Example>(), hide_possible_values = true)]
    pub example: Option<Example>,
    /// Features, by name or number [default: the other numeric columns]
    #[arg(short, value_name = "COLUMN,…")]
    pub x: Vec<String>,
    /// Target [default: the last numeric column]
    #[arg(short, value_name = "COLUMN")]
    pub y: Option<String>,
    /// Rescale the features: none, center, standard
    #[arg(long, value_name = "HOW,…", value_delimiter = ',', value_parser = choice::<Scale>(), hide_possible_values = true)]
    pub scale: Vec<Scale>,
    /// A workbook's sheet, by name or number
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub sheet: Option<String>,
    /// comma, semicolon, tab, space or a character
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    pub delimiter: Option<Delimiter>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    pub decimal: Option<DecimalMark>,
    /// Whether the table starts with column names
    #[arg(long, value_name = "yes|no", value_parser = switch("yes", "no"), hide_possible_values = true, hide_short_help = true)]
    pub header: Option<bool>,

    /// squared (default), mse, rss, absolute, huber[:δ], logistic, sigmoid-squared
    #[arg(
        long,
        value_name = "NAME,…",
        value_delimiter = ',',
        help_heading = "Cost"
    )]
    pub loss: Vec<Loss>,
    /// Add λΣθ²/2m
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = number, allow_hyphen_values = true, help_heading = "Cost")]
    pub ridge: Vec<f64>,
    /// Add λΣ|θ|/m; with --ridge, the two are compared
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = number, allow_hyphen_values = true, help_heading = "Cost")]
    pub lasso: Vec<f64>,
    /// Hold a parameter at a value, or at `best`
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Cost")]
    pub fix: Vec<Fix>,
    /// The parameters' symbols: theta, wb, beta
    #[arg(long, value_name = "NAME", value_parser = choice::<Notation>(), hide_possible_values = true, help_heading = "Cost")]
    pub notation: Option<Notation>,
}

#[derive(Args)]
#[command(next_help_heading = "Sweep")]
pub struct SweepFlags {
    /// A typed J in place of data: 'a^2 + 2*b^2'
    #[arg(
        long,
        value_name = "J",
        group = "source",
        allow_hyphen_values = true,
        help_heading = "Cost"
    )]
    pub function: Option<String>,
    /// Draw the penalty as its circle or diamond
    #[arg(long, help_heading = "Cost")]
    pub constraint: bool,
    /// Once for a curve (θ₁), twice for a map (θ₀, θ₁); NAME= chooses
    #[arg(long, value_name = "FROM:TO", allow_hyphen_values = true)]
    pub range: Vec<Range>,
    /// Sweep these parameters over automatic ranges
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub sweep: Vec<String>,
    /// Grid points per axis, N or NxM [default: 61, or 201 for a map]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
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

#[derive(Args)]
#[command(next_help_heading = "Descent")]
pub struct DescentFlags {
    /// One path per learning rate; `auto` picks a stable one
    #[arg(
        long,
        value_name = "RATE,…",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    pub descend: Vec<Rate>,
    /// The first point [default: zeros]
    #[arg(long, value_name = "V,…", allow_hyphen_values = true)]
    pub start: Option<Values>,
    /// The number of updates [default: 100]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true)]
    pub iterations: Option<usize>,
    /// gd (default), momentum, nesterov, rmsprop, adam
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', value_parser = choice::<Optimizer>(), hide_possible_values = true)]
    pub optimizer: Vec<Optimizer>,
    /// The momentum coefficient [default: 0.9]
    #[arg(long, value_name = "β", value_parser = number, allow_hyphen_values = true, hide_short_help = true)]
    pub momentum: Option<f64>,
    /// Rows per update, or `all`; 1 is stochastic descent
    #[arg(
        long,
        value_name = "N,…",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    pub batch_size: Vec<Batch>,
    /// Seeds the order of the rows in batches [default: 0]
    #[arg(
        long,
        value_name = "N",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub seed: Option<u64>,
    /// Draw a path recorded elsewhere: a table with a column per swept parameter
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub path: Vec<PathBuf>,
    /// Show the slope at marks and steps
    #[arg(long)]
    pub tangents: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Figure")]
pub struct LookFlags {
    /// Left to right: curve, contour, surface, fit, history
    #[arg(long, value_name = "PANEL,…", value_delimiter = ',', value_parser = choice::<Panel>(), hide_possible_values = true)]
    pub show: Vec<Panel>,
    /// A number of contours, or their heights
    #[arg(
        long,
        value_name = "N|A,B,…",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub levels: Option<Levels>,
    /// The extent of the J axis
    #[arg(
        long,
        value_name = "FROM:TO",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub cost_range: Option<Interval>,
    /// A logarithmic J axis
    #[arg(long, hide_short_help = true)]
    pub log: bool,
    /// The surface's camera, in degrees
    #[arg(
        long,
        value_name = "AZIMUTH,ELEVATION",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub view: Option<View>,
    /// One scale on both axes of a map
    #[arg(long, hide_short_help = true)]
    pub equal: bool,
    /// light (default), dark, print
    #[arg(long, value_name = "NAME", value_parser = choice::<Theme>(), hide_possible_values = true)]
    pub theme: Option<Theme>,
    /// Leave out the background
    #[arg(long, hide_short_help = true)]
    pub transparent: bool,
    /// Colours for heights
    #[arg(long, value_name = "NAME", value_parser = choice::<Colormap>(), hide_short_help = true)]
    pub colormap: Option<Colormap>,
    /// 1600x900, 12x8cm or 8x4.5in (default)
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// Pixels per inch [default: 200]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true, hide_short_help = true)]
    pub dpi: Option<f64>,
    /// The size of text in points [default: 12 at the default size]
    #[arg(long, value_name = "PT", value_parser = number, allow_hyphen_values = true, hide_short_help = true)]
    pub font_size: Option<f64>,
    /// A .ttf, .otf or .ttc to use before the bundled font
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub font: Option<PathBuf>,
    /// The title, with LaTeX maths between $…$
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// The label of the horizontal axis
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub xlabel: Option<String>,
    /// The label of the vertical axis
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub ylabel: Option<String>,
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
