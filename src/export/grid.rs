//! The grid's numbers as CSV.

use crate::error::{Error, Result};
use crate::parallel;
use crate::sweep::Grid;

/// Points to a thread.
const RUN: usize = 1 << 14;

/// One row per point, the first parameter varying slowest. With several grids, a last column says
/// which cost the row is of, counting from 1.
pub fn encode(parameters: &[String], grids: &[&Grid]) -> Result<Vec<u8>> {
    let several = grids.len() > 1;
    let mut header = csv::Writer::from_writer(Vec::new());
    let names = parameters
        .iter()
        .map(String::as_str)
        .chain(["cost"])
        .chain(several.then_some("variant"));
    header.write_record(names).map_err(Error::drawing)?;
    let mut file = header.into_inner().map_err(Error::drawing)?;
    for (variant, grid) in (1..).zip(grids) {
        let costs = grid.costs();
        // Each axis value is written many times, and spelled once.
        let axes: Vec<Vec<String>> = (0..grid.axes().len())
            .map(|axis| {
                grid.coordinates(axis)
                    .iter()
                    .map(|value| format!("{value:?}"))
                    .collect()
            })
            .collect();
        let rows = |run: std::ops::Range<usize>| {
            let mut writer = csv::WriterBuilder::new()
                .has_headers(false)
                .from_writer(Vec::new());
            for (up, across) in run.map(|point| (point % costs.nrows(), point / costs.nrows())) {
                axes.iter()
                    .zip([across, up])
                    .try_for_each(|(axis, index)| writer.write_field(&axis[index]))
                    .map_err(Error::drawing)?;
                writer
                    .serialize((costs[(up, across)], &[variant][..usize::from(several)]))
                    .map_err(Error::drawing)?;
            }
            writer.into_inner().map_err(Error::drawing)
        };
        let runs: Vec<_> = parallel::runs(costs.len(), RUN).collect();
        for batch in runs.chunks(64) {
            for part in parallel::map(costs.len() * 200, batch.iter().cloned(), rows) {
                file.extend(part?);
            }
        }
    }
    Ok(file)
}
