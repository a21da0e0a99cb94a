//! A lattice from a table with one row per point, in any order.

use ndarray::Array2;

use super::Lattice;
use super::check_size;
use crate::math::number::plain;

/// What the last column of a grid is usually called.
const COST_NAMES: [&str; 3] = ["cost", "loss", "j"];
/// Values are evenly spaced if every step is within this fraction of the first. It allows for
/// values that were rounded to a few decimals when they were saved.
const SPACING_TOLERANCE: f64 = 1e-3;

/// `columns` holds one or two parameters and then the cost. The error says what is wrong.
pub fn from_rows(names: &[String], columns: &[Vec<f64>]) -> Result<Lattice, String> {
    let (costs, parameters) = columns.split_last().ok_or("has no columns")?;
    if names.last().is_some_and(|name| name == "variant") {
        return Err(
            "holds several costs: keep the rows of one variant, and drop that column".to_owned(),
        );
    }
    let coordinates: Vec<Vec<f64>> = parameters
        .iter()
        .map(|column| sorted_distinct(column))
        .collect();
    if let Some(axis) = coordinates.iter().position(|values| values.len() < 2) {
        return Err(format!(
            "{} has one value, and an axis needs two: drop that column",
            names[axis]
        ));
    }
    let width = coordinates[0].len();
    let height = coordinates.get(1).map_or(1, Vec::len);
    let describe_point = |cell: usize| {
        let values = coordinates.iter().zip([cell % width, cell / width]);
        let named = names.iter().zip(values);
        let parts =
            named.map(|(name, (values, index))| format!("{name} = {}", plain(values[index], 17)));
        parts.collect::<Vec<_>>().join(", ")
    };

    // Sorting finds repeated and missing points without allocating width × height cells, which for
    // scattered points is the square of the number of rows.
    let mut cells: Vec<(usize, f64)> = Vec::with_capacity(costs.len());
    for (row, &cost) in costs.iter().enumerate() {
        let index =
            |axis: usize| coordinates[axis].partition_point(|&value| value < parameters[axis][row]);
        let vertical = if parameters.len() == 2 { index(1) } else { 0 };
        cells.push((vertical * width + index(0), cost));
    }
    cells.sort_unstable_by_key(|(cell, _)| *cell);
    if let Some([(cell, _), _]) = cells.array_windows().find(|[a, b]| a.0 == b.0) {
        return Err(format!(
            "the point {} is given twice: keep one row for each point",
            describe_point(*cell)
        ));
    }
    let first_missing = cells
        .iter()
        .enumerate()
        .take_while(|(expected, (cell, _))| expected == cell)
        .count();
    if first_missing < width * height {
        return Err(format!(
            "the point {} has no row, so this is not a whole grid: add it, with a blank cost if there is none",
            describe_point(first_missing)
        ));
    }
    check_size(cells.len())?;
    let costs = Array2::from_shape_fn((height, width), |(row, column)| {
        cells[row * width + column].1
    });
    Ok(Lattice::new(coordinates, costs))
}

/// Whether a table holds samples of a cost, and not data to fit. `skipped` counts the rows that
/// were left out for a missing value.
pub fn looks_like_lattice(names: &[String], columns: &[Vec<f64>], skipped: usize) -> bool {
    if !names
        .last()
        .is_some_and(|name| COST_NAMES.contains(&name.to_lowercase().as_str()))
    {
        return false;
    }
    match columns {
        // Evenly spaced whole numbers are usually data, such as years or epochs. Evenly spaced
        // fractions usually come from `linspace`.
        [values, _] => {
            let axis = sorted_distinct(values);
            axis.len() == values.len()
                && is_evenly_spaced(&axis)
                && axis.iter().any(|value| value.fract() != 0.0)
        }
        [first, second, _] => {
            let mut points: Vec<[u64; 2]> = first
                .iter()
                .zip(second)
                .map(|(a, b)| [a.to_bits(), b.to_bits()])
                .collect();
            points.sort_unstable();
            points.dedup();
            let sides = [sorted_distinct(first).len(), sorted_distinct(second).len()];
            points.len() == first.len()
                && sides.iter().all(|&side| side > 1)
                && sides[0] * sides[1] <= points.len() + skipped
        }
        _ => false,
    }
}

fn sorted_distinct(column: &[f64]) -> Vec<f64> {
    // Adding zero turns −0 into 0.
    let mut values: Vec<f64> = column.iter().map(|value| value + 0.0).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

fn is_evenly_spaced(values: &[f64]) -> bool {
    let [first, second, _, ..] = values else {
        return false;
    };
    let step = second - first;
    values
        .array_windows()
        .all(|[a, b]| (b - a - step).abs() <= SPACING_TOLERANCE * step)
}
