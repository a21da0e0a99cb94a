//! The grid's numbers as CSV.

use std::ops::Range;

use crate::math::grid::Grid;
use crate::math::parallel;
use crate::request::error::{Error, Result};

/// Points to a thread.
const RUN: usize = 1 << 14;
/// Runs that are held in memory beside the file.
const RUNS_AT_ONCE: usize = 64;
/// About the nanoseconds that one row takes.
const ROW_WORK: usize = 200;

/// One row per point, the first parameter varying slowest. With several grids, a last column says
/// which cost the row is of, counting from 1.
pub fn encode(parameters: &[String], grids: &[&Grid]) -> Result<Vec<u8>> {
    let has_variants = grids.len() > 1;
    let mut names: Vec<String> = parameters.iter().map(|name| as_text(name)).collect();
    names.push("cost".to_owned());
    names.extend(has_variants.then(|| "variant".to_owned()));
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(names).map_err(Error::drawing)?;
    let mut file = header.into_inner().map_err(Error::drawing)?;
    for (variant, grid) in (1..).zip(grids) {
        let rows = Rows::new(grid, has_variants.then_some(variant));
        let points = grid.costs().len();
        let runs: Vec<_> = parallel::runs(points, RUN).collect();
        for batch in runs.chunks(RUNS_AT_ONCE) {
            for part in parallel::map(points * ROW_WORK, batch, |run| rows.encode(run.clone())) {
                file.extend(part.map_err(Error::drawing)?);
            }
        }
    }
    Ok(file)
}

/// Rows of numbers under their headings.
pub fn encode_table(names: &[String], rows: &[Vec<f64>]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = names.iter().map(|name| as_text(name));
    writer.write_record(names).map_err(Error::drawing)?;
    for row in rows {
        writer.serialize(row).map_err(Error::drawing)?;
    }
    writer.into_inner().map_err(Error::drawing)
}

/// A spreadsheet would run a name that starts like a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

struct Rows<'a> {
    grid: &'a Grid,
    /// Each axis value is written many times, and spelled once.
    axes: Vec<Vec<String>>,
    variant: Option<usize>,
}

impl<'a> Rows<'a> {
    fn new(grid: &'a Grid, variant: Option<usize>) -> Self {
        let mut axes = Vec::new();
        for axis in 0..grid.axes().len() {
            axes.push(
                grid.coordinates(axis)
                    .iter()
                    .map(|value| format!("{value:?}"))
                    .collect(),
            );
        }
        Self {
            grid,
            axes,
            variant,
        }
    }

    fn encode(&self, points: Range<usize>) -> csv::Result<Vec<u8>> {
        let costs = self.grid.costs();
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(Vec::new());
        for point in points {
            let across = point / costs.nrows();
            let up = point % costs.nrows();
            for (axis, index) in self.axes.iter().zip([across, up]) {
                writer.write_field(&axis[index])?;
            }
            writer.serialize((costs[(up, across)], self.variant.as_slice()))?;
        }
        writer
            .into_inner()
            .map_err(|error| error.into_error().into())
    }
}
