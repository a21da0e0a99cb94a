//! Which descents to run.

use std::path::{Path, PathBuf};

use clap::Args;
use jplot::Request;
use jplot::request::{Batch, Optimizer, Rate, Values, count, number};

use super::choice;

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

impl DescentFlags {
    pub fn apply(self, request: &mut Request, folder: &Path) {
        let descent = &mut request.descent;
        descent.rates = self.descend;
        descent.optimizers = self.optimizer;
        descent.batches = self.batch_size;
        descent.start = self.start;
        descent.iterations = self.iterations;
        descent.momentum = self.momentum;
        descent.seed = self.seed.unwrap_or_default();
        descent.recorded = self.path.iter().map(|path| folder.join(path)).collect();
        request.look.tangents = self.tangents;
    }
}
