//! Text, workbooks and values in memory to named numeric columns.
//!
//! Each kind of source offers its first rows and a way to walk the rest. Those rows decide where the
//! table starts and what each column holds, the purpose decides which columns are wanted, and only
//! those are read.

// Each group imports only from those above it.
mod date;
mod fault;
mod loaded;
mod numeral;
mod purpose;

mod cell;

mod row;

mod shape;

mod header;

mod column;

mod convert;
mod select;

mod extract;

mod examples;
mod file;
mod memory;
mod packed;
mod text;
mod workbook;

#[cfg(test)]
mod tests;

use std::path::Path;

pub use date::{DAYS_PER_YEAR, SECONDS_PER_DAY};
use extract::Job;
use fault::Fault;
pub use loaded::{ColumnDetails, Table};
pub use purpose::Purpose;

use crate::error::{Error, Result};
use crate::field::Field;
use crate::progress::{Progress, Stage};
use crate::request::{Choice, Source, TableOptions};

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
    let (origin, outcome) = match source {
        Source::Example(example) => (
            format!("example {}", example.name()),
            parse(examples::csv_of(*example).as_bytes(), job),
        ),
        Source::Points(points) => ("--points".to_owned(), memory::read(&points.columns(), job)),
        Source::Columns(columns) => ("columns".to_owned(), memory::read(columns, job)),
        Source::File(path) | Source::Grid(path) => {
            let bytes = file::read(path).map_err(|reason| unreadable(path, reason))?;
            (path.display().to_string(), parse(&bytes, job))
        }
        Source::Stdin => {
            let origin = "standard input";
            let bytes = file::read_stdin().map_err(|reason| unreadable(origin.as_ref(), reason))?;
            (origin.to_owned(), parse(&bytes, job))
        }
        Source::Formula(_) | Source::Closure(_) => return Ok(None),
    };
    match outcome {
        Ok(table) => Ok(Some(Table { origin, ..table })),
        Err(fault) => Err(fault.into_error(&origin).about(field)),
    }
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
    } else if workbook::is_workbook(bytes) {
        workbook::read(bytes, job)
    } else if job.options.sheet.is_some() {
        Err(Fault::new("is not a workbook: drop --sheet").about(Field::Sheet))
    } else if let Some(contents) = bytes.strip_prefix(packed::SIGNATURE) {
        memory::read(&packed::unpack(contents)?, job)
    } else {
        text::read(bytes, job)
    }
}
