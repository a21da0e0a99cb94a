//! A request's numbers, with no figure.

use std::fmt;

use crate::analysis::Analysis;
use crate::figure::report::{self, Report};
use crate::math::progress::Progress;
use crate::request::error::Result;
use crate::request::{Request, Theta};

/// The best fit of a request's costs, and J at chosen points.
pub struct Fit(Analysis);

impl fmt::Debug for Fit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Fit")
            .field("report", &self.report())
            .finish_non_exhaustive()
    }
}

impl Fit {
    /// Only the request's source, table, cost and fixed parameters matter. Each of `at` becomes a mark.
    pub fn new(request: &Request, at: &[Theta], progress: &Progress) -> Result<Self> {
        request.validate()?;
        Analysis::for_numbers(request, at, progress).map(Self)
    }

    /// Everything that was found.
    pub fn report(&self) -> Report {
        Report::new(&self.0)
    }

    /// What the user should be told even if no summary is printed.
    pub fn warnings(&self) -> Vec<String> {
        self.0
            .data
            .iter()
            .filter_map(|data| data.warning.clone())
            .collect()
    }

    /// A report of this fit in a few lines.
    pub fn summary(&self, report: &Report) -> String {
        report::numbers_summary(&self.0, report)
    }
}
