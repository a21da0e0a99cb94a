//! A cost that was computed elsewhere, as a table or an array.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::CostSet;
use super::function::range_names;
use crate::cost::Sampled;
use crate::data::lattice::{self, Lattice};
use crate::data::table::{self, Purpose, Table};
use crate::math::progress::Progress;
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
use crate::request::{Interval, Request};

/// The grid at `path`, or all those that are compared.
pub fn grids(path: &Path, request: &Request, progress: &Progress) -> Result<CostSet> {
    let (names, first) = read(path, request, progress)?;
    let sampled = |name: Option<&String>, lattice: &Arc<Lattice>| {
        Arc::new(Sampled {
            lattice: Arc::clone(lattice),
            name: name.cloned(),
        })
    };
    let compared = &request.cost.compared_grids;
    let cost = sampled(compared.first().map(|(name, _)| name), &first);
    let mut set = CostSet::named(names.clone(), cost, None).repeated(request);
    for (sized, (name, other)) in set.costs.iter_mut().zip(compared).skip(1) {
        let (other_names, lattice) = read(other, request, progress)?;
        if other_names != names || lattice.coordinates != first.coordinates {
            let (first, other) = (path.display(), other.display());
            let message = format!(
                "{other}: a compared --grid needs the same parameters and points as {first}"
            );
            return Err(Error::data(message).about(Field::Grid));
        }
        sized.cost = sampled(Some(name), &lattice);
    }
    Ok(set)
}

/// Reads the parameters' names and the `--grid` at `path`, or on standard input if that is `-`.
fn read(
    path: &Path,
    request: &Request,
    progress: &Progress,
) -> Result<(Vec<String>, Arc<Lattice>)> {
    let (origin, bytes) = if path == Path::new("-") {
        (Path::new("standard input"), read_stdin())
    } else {
        (path, std::fs::read(path))
    };
    let bytes = bytes.map_err(|reason| Error::reading(origin)(reason).about(Field::Grid))?;
    let origin = origin.display().to_string();

    let (names, lattice) = if lattice::is_npy(&bytes) {
        refuse_column_choices(request)?;
        let ranges = request.sweep.ranges.iter();
        let intervals: Vec<Interval> = ranges.map(|range| range.interval).collect();
        (range_names(request)?, lattice::from_npy(&bytes, &intervals))
    } else {
        let table = table::from_bytes(&bytes, &origin, &request.table, Purpose::Grid, progress)
            .map_err(|error| error.about(Field::Grid))?;
        let lattice = lattice::from_rows(&table.names, &table.columns);
        (parameter_names(&table), lattice)
    };
    let mut lattice =
        lattice.map_err(|fault| Error::data(format!("{origin}: {fault}")).about(Field::Grid))?;
    let sense = request.sense();
    lattice.costs.mapv_inplace(|value| sense.signed(value));
    Ok((names, Arc::new(lattice)))
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn refuse_column_choices(request: &Request) -> Result<()> {
    let field = match (&request.table.x[..], &request.table.y) {
        ([], None) => return Ok(()),
        ([], Some(_)) => Field::Y,
        _ => Field::X,
    };
    refuse!(
        field,
        "{field} chooses from a table, and this --grid is an array: name its axes with --range"
    )
}

/// The headings of all columns but the cost. One without a heading is called `theta0` or `theta1`.
fn parameter_names(table: &Table) -> Vec<String> {
    let name = |index: usize| match table.details[index].is_named {
        true => table.names[index].clone(),
        false => format!("theta{index}"),
    };
    (0..table.names.len() - 1).map(name).collect()
}
