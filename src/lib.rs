//! Draws cost functions for lecture notes and slides, with the exact minimum marked.
//!
//! A [`Request`] says what to draw, and a [`Figure`] holds the grid, the minimum and the bytes.
//! The library never prints, and writes only when [`Figure::save`] is called.
//!
//! ```
//! use jplot::request::Format;
//! use jplot::{Figure, Request};
//!
//! // The lesson's three points, with h(x) = θ₁x.
//! let mut request = Request::default();
//! request.sweep.ranges = vec!["-0.5:2.5".parse()?];
//! let figure = Figure::new(&request)?;
//!
//! assert_eq!(figure.minimum().unwrap().theta, [0.0, 1.0]);
//! assert_eq!(figure.grid().unwrap().costs().dim(), (1, 61));
//! assert!(figure.bytes(Format::Svg)?.starts_with(b"<svg"));
//! # Ok::<(), jplot::Error>(())
//! ```
//!
//! A cost of your own is a closure with one value per range:
//!
//! ```
//! use jplot::request::{Format, Source};
//! use jplot::{Figure, Request};
//!
//! let source = Source::closure(|p| (p[0] - 1.0).powi(2) + 2.0 * (p[1] + 0.5).powi(2));
//! let mut request = Request { source, ..Request::default() };
//! request.sweep.ranges = vec!["a=-2:3".parse()?, "b=-2:2".parse()?];
//! let figure = Figure::new(&request)?;
//!
//! assert_eq!(figure.minimum().unwrap().theta, [1.0, -0.5]);
//! assert!(figure.bytes(Format::Png)?.starts_with(b"\x89PNG"));
//! # Ok::<(), jplot::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

// Each group imports only from those above it.
mod field;
mod golden;
mod greek;
mod nelder_mead;
mod number;
mod parallel;
mod progress;
#[cfg(test)]
mod testing;
mod vector;

mod error;
mod factor;

mod loss;
mod optimizer;
mod srgb;

mod enclosure;

mod formula;

pub mod request;

#[doc(hidden)]
pub mod files;

mod table;

mod monomials;

mod dataset;
mod lattice;

mod objective;

mod descent;
mod sweep;

mod search;

mod analysis;

mod scene;

mod wording;

mod draw;
mod export;

mod page;
mod report;

mod figure;
mod fit;

pub use analysis::{DataSummary, Minimum, MinimumKind};
pub use error::{Error, Refusal, Result};
pub use field::Field;
pub use figure::Figure;
pub use fit::Fit;
pub use ndarray;
pub use objective::Sample;
pub use progress::{Progress, Stage};
pub use report::{CostReport, DescentReport, Errors, Report, SweepReport};
pub use request::Request;
pub use sweep::{Grid, Linspace};

// For the command, which is a crate of its own.
#[doc(hidden)]
pub use scene::maths_in;
