//! Which descents to run.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::Args;
use jplot::Request;
use jplot::request::{Batch, Optimizer, Rate, Values, count, number};

#[derive(Args)]
#[command(next_help_heading = "Descent")]
pub struct DescentFlags {
    /// One path per learning rate: a number, `auto`, or a schedule such as '5/(t+50)'
    #[arg(long, value_name = "RATE,…", allow_hyphen_values = true)]
    pub descend: Vec<List<Rate>>,
    /// The first point; repeatable [default: zeros for a linear model, or else up the slope]
    #[arg(long, value_name = "V,…", allow_hyphen_values = true)]
    pub start: Vec<Values>,
    /// The number of updates [default: 100]
    #[arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true)]
    pub iterations: Option<usize>,
    /// gd (default), momentum, nesterov, adagrad, rmsprop, adam, newton, line-search
    ///
    /// Decays follow colons and a path's own rate follows @, as in momentum:0.5 or adam:0.9:0.99@0.1
    #[arg(long, value_name = "NAME,…")]
    pub optimizer: Vec<List<Optimizer>>,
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
    /// Seeds the order of the rows in batches, and the share of --holdout [default: 0]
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
    /// Show the quadratic that matches J: its parabola, or the Hessian's axes
    #[arg(long, hide_short_help = true)]
    pub curvature: bool,
}

impl DescentFlags {
    pub fn apply(self, request: &mut Request, folder: &Path) {
        let descent = &mut request.descent;
        descent.rates = List::joined(self.descend);
        descent.optimizers = List::joined(self.optimizer);
        descent.batches = self.batch_size;
        let mut starts = self.start.into_iter();
        descent.start = starts.next();
        descent.further_starts = starts.collect();
        descent.iterations = self.iterations;
        descent.momentum = self.momentum;
        descent.seed = self.seed.unwrap_or_default();
        descent.recorded = self.path.iter().map(|path| folder.join(path)).collect();
        request.look.tangents = self.tangents;
        request.look.curvature = self.curvature;
    }
}

/// Values between commas. A comma in brackets belongs to a formula, as in max(0.01, 1/t).
#[derive(Clone)]
pub struct List<T>(Vec<T>);

impl<T> List<T> {
    fn joined(lists: Vec<Self>) -> Vec<T> {
        lists.into_iter().flat_map(|list| list.0).collect()
    }
}

impl<T: FromStr> FromStr for List<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        let values = jplot::request::items(text).map(str::parse);
        values.collect::<Result<_, _>>().map(Self)
    }
}
