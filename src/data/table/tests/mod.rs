mod cells;
mod choices;
mod text;
mod workbooks;

use super::extract::Job;
use super::fault::{CellPlace, Fault};
use super::{Purpose, Table, parse};
use crate::math::progress::Progress;
use crate::request::TableOptions;

fn read_for(
    bytes: impl AsRef<[u8]>,
    options: &TableOptions,
    purpose: Purpose,
) -> Result<Table, Fault> {
    let progress = &Progress::default();
    parse(
        bytes.as_ref(),
        Job {
            options,
            purpose,
            progress,
        },
    )
}

fn read_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> Result<Table, Fault> {
    read_for(bytes, options, Purpose::Regression)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Table, Fault> {
    read_with(bytes, &TableOptions::default())
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).unwrap_err().message
}

fn features(list: &str) -> TableOptions {
    TableOptions {
        x: vec![list.to_owned()],
        ..Default::default()
    }
}
