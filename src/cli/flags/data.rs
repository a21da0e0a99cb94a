//! Where the rows come from, and how to read them.

use std::path::{Path, PathBuf};

use clap::Args;
use jplot::Request;
use jplot::request::{DecimalMark, Delimiter, Encoding, Example, Holdout, Points, Sigma, Source};

use super::{choice, switch};

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub struct DataFlags {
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
    /// The target's error bars; the loss becomes χ²
    #[arg(long, value_name = "COLUMN|NUMBER", allow_hyphen_values = true)]
    pub sigma: Option<Sigma>,
    /// Rows that are scored and never fitted: a share such as 0.3, or a second file
    #[arg(long, value_name = "SHARE|FILE", allow_hyphen_values = true)]
    pub holdout: Option<Holdout>,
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
    /// A text file's encoding, where the guess is wrong: windows-1252
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub encoding: Option<Encoding>,
}

impl DataFlags {
    pub fn apply(self, request: &mut Request, folder: &Path) {
        request.source = match (self.data, self.points) {
            (Some(path), _) if path == Path::new("-") => Source::Stdin,
            (Some(path), _) => Source::File(folder.join(path)),
            (None, Some(points)) => Source::Points(points),
            (None, None) => self.example.map(Source::Example).unwrap_or_default(),
        };
        request.cost.holdout = match self.holdout {
            Some(Holdout::File(path)) => Some(Holdout::File(folder.join(path))),
            share => share,
        };
        let table = &mut request.table;
        table.x = self.x;
        table.y = self.y;
        table.sigma = self.sigma;
        table.sheet = self.sheet;
        table.delimiter = self.delimiter;
        table.decimal = self.decimal;
        table.header = self.header;
        table.encoding = self.encoding;
    }
}
