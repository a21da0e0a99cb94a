//! Which cost the data is scored by.

use clap::Args;
use jplot::Request;
use jplot::request::{
    Bound, Complexity, Fix, Guess, Interval, Loss, Notation, Penalty, Scale, count, number,
};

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
    /// Add λΣθ²/2m; FROM:TO makes λ the axis
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = strength, allow_hyphen_values = true)]
    pub ridge: Vec<OneOrRange<f64, Interval>>,
    /// Add λΣ|θ|/m; with --ridge, the two are compared
    #[arg(long, value_name = "λ,…", value_delimiter = ',', value_parser = strength, allow_hyphen_values = true)]
    pub lasso: Vec<OneOrRange<f64, Interval>>,
    /// A typed hypothesis, fitted under any loss: 'a*exp(-k*x)'
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    pub model: Option<String>,
    /// A typed log-likelihood, which is maximised: 'sum(ln(k) - k*x)'
    #[arg(
        long,
        value_name = "FORMULA",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub log_likelihood: Option<String>,
    /// Intervals, or joint regions on a map, in per cent: 68.27,95
    #[arg(long, value_name = "PERCENT,…", value_delimiter = ',', value_parser = number, allow_hyphen_values = true)]
    pub confidence: Vec<f64>,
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
    /// A polynomial in the features; a list compares the fits, and FROM:TO is an axis
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = degree, allow_hyphen_values = true)]
    pub degree: Vec<OneOrRange<usize, Complexity>>,
    /// Hold a parameter at a value or at `best`; a list compares
    #[arg(long, value_name = "NAME=VALUE")]
    pub fix: Vec<Fix>,
    /// The parameters' symbols: theta, wb, beta
    #[arg(long, value_name = "NAME", value_parser = choice::<Notation>(), hide_possible_values = true)]
    pub notation: Option<Notation>,
}

impl CostFlags {
    pub fn apply(self, request: &mut Request) {
        let (ridges, ridge_ranges) = parted(self.ridge);
        let (lassos, lasso_ranges) = parted(self.lasso);
        let (degrees, mut complexities) = parted(self.degree);
        complexities.extend(ridge_ranges.into_iter().map(Complexity::Ridge));
        complexities.extend(lasso_ranges.into_iter().map(Complexity::Lasso));
        let ridges = ridges.into_iter().map(Penalty::Ridge);
        let lassos = lassos.into_iter().map(Penalty::Lasso);
        request.cost.losses = self.loss;
        request.cost.penalties = ridges.chain(lassos).collect();
        request.cost.scales = self.scale;
        request.cost.degrees = degrees;
        request.cost.complexities = complexities;
        request.cost.model = self.model;
        request.cost.confidence = self.confidence;
        request.cost.log_likelihood = self.log_likelihood;
        request.cost.guesses = self.guess;
        request.cost.bounds = self.bound;
        request.sweep.fixed = self.fix;
        request.look.notation = self.notation.unwrap_or_default();
    }
}

/// An entry of a list, or a range that takes the list's place.
#[derive(Clone)]
pub enum OneOrRange<T, R> {
    One(T),
    Range(R),
}

fn strength(text: &str) -> jplot::Result<OneOrRange<f64, Interval>> {
    if text.contains(':') {
        text.parse().map(OneOrRange::Range)
    } else {
        number(text).map(OneOrRange::One)
    }
}

fn degree(text: &str) -> jplot::Result<OneOrRange<usize, Complexity>> {
    if text.contains(':') {
        Complexity::degrees(text).map(OneOrRange::Range)
    } else {
        count(text).map(OneOrRange::One)
    }
}

fn parted<T, R>(entries: Vec<OneOrRange<T, R>>) -> (Vec<T>, Vec<R>) {
    let (mut values, mut ranges) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            OneOrRange::One(value) => values.push(value),
            OneOrRange::Range(range) => ranges.push(range),
        }
    }
    (values, ranges)
}
