//! Text, workbooks and values in memory to named numeric columns.
//!
//! Each source provides a sample of its first rows, and a way to iterate over the rest. The sample
//! decides where the table starts and what each column holds. The `Purpose` decides which columns
//! are wanted, and only those are converted to numbers.

// Each group imports only from those above it.
mod date;
mod fault;
mod loaded;
mod numeral;
mod purpose;

mod cell;

mod row;

mod shape;
mod totals;

mod header;

mod column;

mod matrix;

mod convert;
mod select;

mod extract;

mod examples;
mod file;
mod memory;
mod packed;
mod text;
mod workbook;

mod holdout;

#[cfg(test)]
mod tests;

use std::path::Path;

pub use date::{DAYS_PER_YEAR, SECONDS_PER_DAY};
use extract::Job;
use fault::Fault;
pub use holdout::held_out;
pub use loaded::{ColumnDetails, Table};
pub use purpose::Purpose;

use crate::math::progress::{Progress, Stage};
use crate::request::error::{Error, Result};
use crate::request::field::Field;
use crate::request::{Choice, Columns, Source, TableOptions};

/// Reads the source's table; a function has none.
pub fn load(
    source: &Source,
    options: &TableOptions,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Option<Table>> {
    progress.begin(Stage::Reading, 1);
    let job = Job {
        options,
        purpose,
        progress,
    };
    let field = option_of(source, purpose);
    let unreadable = |path: &Path, reason| Error::reading(path)(reason).about(field);
    let of_bytes =
        |bytes: &[u8], origin: &str| from_bytes(bytes, origin, options, purpose, progress);
    let from_columns =
        |columns: &Columns, origin: &str| with_origin(memory::read(columns, &[], job), origin);
    let outcome = match source {
        Source::Example(example) => of_bytes(
            examples::csv_of(*example).as_bytes(),
            &format!("example {}", example.name()),
        ),
        Source::Points(points) => from_columns(&points.columns(), "--points"),
        Source::Columns(columns) => from_columns(columns, "columns"),
        Source::File(path) | Source::Grid(path) => {
            let bytes = std::fs::read(path).map_err(|reason| unreadable(path, reason))?;
            of_bytes(&bytes, &path.display().to_string())
        }
        Source::Stdin => {
            let origin = "standard input";
            let bytes = file::read_stdin().map_err(|reason| unreadable(origin.as_ref(), reason))?;
            of_bytes(&bytes, origin)
        }
        Source::Formula(_) | Source::Closure(_) => return Ok(None),
    };
    outcome.map(Some).map_err(|error| error.about(field))
}

/// Reads a table whose bytes are already in memory. `origin` is what messages call it.
pub fn from_bytes(
    bytes: &[u8],
    origin: &str,
    options: &TableOptions,
    purpose: Purpose,
    progress: &Progress,
) -> Result<Table> {
    let job = Job {
        options,
        purpose,
        progress,
    };
    with_origin(parse(bytes, job), origin)
}

fn with_origin(outcome: Result<Table, Fault>, origin: &str) -> Result<Table> {
    let table = outcome.map_err(|fault| fault.into_error(origin))?;
    let origin = origin.to_owned();
    Ok(Table { origin, ..table })
}

/// The option that named the source.
fn option_of(source: &Source, purpose: Purpose) -> Field {
    match source {
        Source::File(_) if matches!(purpose, Purpose::Path(_)) => Field::Path,
        Source::File(_) | Source::Stdin | Source::Columns(_) => Field::Data,
        Source::Example(_) => Field::Example,
        Source::Points(_) => Field::Points,
        Source::Grid(_) => Field::Grid,
        Source::Formula(_) | Source::Closure(_) => Field::Function,
    }
}

fn parse(bytes: &[u8], job: Job) -> Result<Table, Fault> {
    if let Some(format) = file::foreign_format(bytes) {
        Err(Fault::new(format!(
            "is {format}, not a table that jplot reads: save the data as CSV or .xlsx"
        )))
    } else if file::is_npz(bytes) {
        Err(Fault::new(
            "is an .npz archive of NumPy arrays: save one array with numpy.save, or a table as CSV",
        ))
    } else if workbook::is_workbook(bytes) {
        workbook::read(bytes, job)
    } else if job.options.sheet.is_some() {
        Err(Fault::new("is not a workbook: drop --sheet").about(Field::Sheet))
    } else if let Some(contents) = bytes.strip_prefix(packed::SIGNATURE) {
        let (columns, word_orders) = packed::unpack(contents)?;
        memory::read(&columns, &word_orders, job)
    } else {
        text::read(bytes, job)
    }
}
