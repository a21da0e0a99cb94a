//! A cost that was computed elsewhere, as a table or an array.

use std::path::Path;
use std::sync::Arc;

use super::function::range_names;
use super::{Subject, data};
use crate::error::{Error, Result};
use crate::field::Field;
use crate::lattice;
use crate::objective::Sampled;
use crate::progress::Progress;
use crate::request::{Interval, Request};
use crate::table::Purpose;

pub fn grid(path: &Path, request: &Request, progress: &Progress) -> Result<Subject> {
    let is_array = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    let (names, lattice) = if is_array {
        let bytes = std::fs::read(path)
            .map_err(|reason| Error::reading(path)(reason).about(Field::Grid))?;
        let ranges: Vec<Interval> = request
            .sweep
            .ranges
            .iter()
            .map(|range| range.interval)
            .collect();
        (range_names(request)?, lattice::from_npy(&bytes, &ranges))
    } else {
        let mut table = data::load(request, Purpose::Grid, progress)?;
        let lattice = lattice::from_rows(&table.names, &table.columns);
        table.names.pop();
        for (index, name) in table.names.iter_mut().enumerate() {
            if !table.details[index].is_named {
                *name = format!("theta{index}");
            }
        }
        (table.names, lattice)
    };
    let lattice = lattice
        .map_err(|fault| Error::data(format!("{}: {fault}", path.display())).about(Field::Grid))?;
    Ok(Subject::named(
        names,
        Arc::new(Sampled(Arc::new(lattice))),
        None,
    ))
}
