//! The `jplot` command, run as a user would run it.

mod descent;
mod docs;
mod formats;
mod functions;
mod gallery;
mod grids;
mod heights;
mod likelihood;
mod losses;
mod manifest;
mod minima;
mod models;
mod page;
mod pairs;
mod pictures;
mod results;
mod safety;
mod scratch;
mod tables;
mod validation;
mod words;
