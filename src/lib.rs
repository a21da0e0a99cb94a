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

// In the order in which a request passes through them.
pub mod request;

mod math;

mod data;

mod cost;

mod analysis;

mod figure;

mod draw;

mod export;

mod api;

#[cfg(test)]
mod testing;

pub use analysis::{DataSummary, Minimum, MinimumKind};
pub use api::{Figure, Fit};
pub use cost::Sample;
pub use figure::report::{
    Chosen, ConfidenceReport, CostReport, Curvature, DescentReport, EarlyStop, Errors, Report,
    SweepReport,
};
pub use math::grid::{Grid, Linspace};
pub use math::progress::{Progress, Stage};
pub use ndarray;
pub use request::Request;
pub use request::error::{Error, Refusal, Result};
pub use request::field::Field;

// For the command, which is a crate of its own.
#[doc(hidden)]
pub use export::files;
#[doc(hidden)]
pub use figure::markup::maths_in;
