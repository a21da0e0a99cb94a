//! Which cost the data is scored by.

use clap::Args;
use jplot::Request;
use jplot::request::{Bound, Fix, Guess, Loss, Notation, Penalty, Scale, count, number};

use super::choice;

#[derive(Args)]
#[command(next_help_heading = "Cost")]
pub struct CostFlags {
    /// Rescale the features: none, center, standard
    #[arg(long, value_name = "HOW,…", value_delimiter = ',', value_parser = choice::<Scale>(), hide_possible_values = true)]
    pub scale: Vec<Scale>,
    /// squared (default), mse, rss, absolute, huber[:δ], logistic, sigmoid-squared
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub loss: Vec<Loss>,
    /// Add λΣθ²/2m
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    pub ridge: Vec<f64>,
    /// Add λΣ|θ|/m; with --ridge, the two are compared
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    pub lasso: Vec<f64>,
    /// A typed hypothesis, fitted under any loss: 'a*exp(-k*x)'
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    pub model: Option<String>,
    /// Where a typed cost's fit starts looking: a=1,k=0.5
    #[arg(
        long,
        value_name = "NAME=VALUE,…",
        value_delimiter = ',',
        hide_short_help = true
    )]
    pub guess: Vec<Guess>,
    /// Keep a typed cost's parameter in here; an end may be left out: k=0:
    #[arg(
        long,
        value_name = "NAME=FROM:TO",
        value_delimiter = ',',
        hide_short_help = true
    )]
    pub bound: Vec<Bound>,
    /// A polynomial in the features; a list compares the fits
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = count, allow_hyphen_values = true)]
    pub degree: Vec<usize>,
    /// Hold a parameter at a value or at `best`; a list compares
    #[arg(long, value_name = "NAME=VALUE")]
    pub fix: Vec<Fix>,
    /// The parameters' symbols: theta, wb, beta
    #[arg(long, value_name = "NAME", value_parser = choice::<Notation>(), hide_possible_values = true)]
    pub notation: Option<Notation>,
}

impl CostFlags {
    pub fn apply(self, request: &mut Request) {
        let ridges = self.ridge.into_iter().map(Penalty::Ridge);
        let lassos = self.lasso.into_iter().map(Penalty::Lasso);
        request.cost.losses = self.loss;
        request.cost.penalties = ridges.chain(lassos).collect();
        request.cost.scales = self.scale;
        request.cost.degrees = self.degree;
        request.cost.model = self.model;
        request.cost.guesses = self.guess;
        request.cost.bounds = self.bound;
        request.sweep.fixed = self.fix;
        request.look.notation = self.notation.unwrap_or_default();
    }
}
