//! Bytes to named numeric columns.

mod body;
mod cell;
mod dialect;
mod examples;
mod header;
mod records;
mod sample;
mod select;
#[cfg(test)]
mod tests;
mod text;
mod workbook;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use dialect::{Dialect, Kind};
pub use select::Purpose;

use crate::error::{Error, Result};
use crate::progress::{Progress, Stage};
use crate::request::{Choice, Delimiter, Source, TableOptions};

/// The columns in use, target last.
#[derive(Debug)]
pub struct Table {
    /// What to call the source in a message.
    pub origin: String,
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
    /// Rows left out for a missing value.
    pub skipped: usize,
    /// The words of a text target, whose column holds indices into these.
    pub labels: Vec<String>,
    /// What was chosen or left out without being asked for.
    pub notes: Vec<String>,
}

/// Reads the source's table; a function has none.
pub fn load(
    source: &Source,
    options: &TableOptions,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Option<Table>> {
    progress.begin(Stage::Reading, 1);
    let (origin, bytes): (String, Cow<[u8]>) = match source {
        Source::Example(example) => (
            format!("example {}", example.name()),
            examples::csv_of(*example).as_bytes().into(),
        ),
        Source::Points(points) => (
            "--points".to_owned(),
            examples::csv_of_points(points).into_bytes().into(),
        ),
        Source::File(path) => (
            path.display().to_string(),
            text::read_file(path).map_err(Error::reading(path))?.into(),
        ),
        Source::Stdin => {
            let mut bytes = Vec::new();
            std::io::stdin()
                .read_to_end(&mut bytes)
                .map_err(Error::reading(Path::new("standard input")))?;
            ("standard input".to_owned(), bytes.into())
        }
        Source::Formula(_) | Source::Closure(_) => return Ok(None),
    };
    match parse(&bytes, options, purpose, progress) {
        Ok(table) => Ok(Some(Table { origin, ..table })),
        Err(Fault {
            line: Some(line),
            message,
        }) => Err(Error::data(format!("{origin}, line {line}: {message}"))),
        Err(Fault {
            line: None,
            message,
        }) => Err(Error::data(format!("{origin}: {message}"))),
    }
}

fn parse(
    bytes: &[u8],
    options: &TableOptions,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Table, Fault> {
    let (mut options, mut notes) = (options.clone(), Vec::new());
    let mut text = if workbook::is_workbook(bytes) {
        options.delimiter = Some(Delimiter(b','));
        let sheet = workbook::sheet(bytes, &options)?;
        notes.extend(
            sheet
                .has_siblings
                .then(|| format!("sheet '{}'; --sheet chooses another", sheet.name)),
        );
        sheet.csv.into()
    } else if options.sheet.is_some() {
        return Err(Fault::new("is not a workbook: drop --sheet"));
    } else {
        text::decode(bytes)
    };
    // The csv crate ends comments at `\n` alone.
    if !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    let dialect = Dialect::of(text.as_bytes(), &options)?;
    let text = &text.as_bytes()[..dialect.totals.unwrap_or(text.len())];
    notes.extend(
        dialect
            .totals
            .map(|_| "the closing totals are left out".to_owned()),
    );
    let names = select::names(&dialect.columns);
    let used = select::select(&dialect.columns, &options, purpose)?;
    let body = body::BodyReader {
        text,
        dialect: &dialect,
        names: &names,
        used: &used,
        purpose,
    }
    .read(progress)?;
    let named = |indices: &[usize]| {
        indices
            .iter()
            .map(|&index| names[index].clone())
            .collect::<Vec<_>>()
    };
    if body.columns[0].is_empty() {
        return Err(Fault::new(format!(
            "has no row with a value in each of {}",
            named(&used).join(", ")
        )));
    }
    let is_passed_over = |&index: &usize| {
        let column = &dialect.columns[index];
        (options.x.is_empty() || options.y.is_none())
            && !used.contains(&index)
            && column.kind != Kind::Numbers
            && !column.heading.is_empty()
    };
    let passed_over = named(&(0..names.len()).filter(is_passed_over).collect::<Vec<_>>());
    notes.extend(
        (!passed_over.is_empty())
            .then(|| format!("not numbers, so not used: {}", passed_over.join(", "))),
    );
    Ok(Table {
        origin: String::new(),
        names: named(&used),
        columns: body.columns,
        skipped: body.skipped,
        labels: body.labels,
        notes,
    })
}

/// What is wrong with a table, before its name is known.
#[derive(Debug)]
struct Fault {
    line: Option<usize>,
    message: String,
}

impl Fault {
    fn new(message: impl ToString) -> Self {
        Self {
            line: None,
            message: message.to_string(),
        }
    }

    fn at(line: usize, message: impl ToString) -> Self {
        Self {
            line: Some(line),
            ..Self::new(message)
        }
    }
}

/// Finds `wanted` among `names`: as written, in any case, or as a number from 1.
fn position(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = dialect::tidy(wanted);
    let folded = |name: &str| name.trim_start_matches(['#', ' ']).to_lowercase();
    (names.iter().position(|name| *name == wanted))
        .or_else(|| {
            names
                .iter()
                .position(|name| folded(name) == folded(&wanted))
        })
        .or_else(|| {
            wanted
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < names.len())
        })
}
