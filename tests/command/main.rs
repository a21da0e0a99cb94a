//! The `jplot` command, run as a user would run it.

mod descent;
mod docs;
mod formats;
mod gallery;
mod manifest;
mod pictures;
mod results;
mod safety;
mod scratch;
