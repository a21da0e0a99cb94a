//! Contours of a two-dimensional grid, by the contour crate's marching squares.

use kurbo::{Point, Rect};
use ndarray::{Array2, ArrayView2, Zip};

use crate::math::grid::{Grid, Pair};

use crate::math::bisection::bisect;
use crate::math::parallel;

/// The crate would pass infinities into its vertices, so costs are kept within this.
const HIGHEST: f64 = 1e300;
/// An outline that is on average less than this many cells wide is a sliver: part of a valley too
/// narrow for the grid.
const SLIVER_WIDTH: f64 = 0.6;
/// A valley's contour has broken up if one sliver is this many cells long, or if several are this
/// near the next.
const VALLEY_CELLS: f64 = 6.0;
/// A contour that is whole may still have a sliver at each of its two tips.
const MOST_STRAY_SLIVERS: usize = 2;
/// About how many points a side the grid is refined to where a contour has broken up: one for each
/// pixel.
const FINE_STEPS: usize = 1000;
/// Contours run on for this many cells into an undefined region, which is then painted over them.
const OVERRUN: usize = 2;
/// The boundary of J's domain is found to 1/64 of a cell, which is less than a pixel.
const BISECTIONS: usize = 6;

/// A closed line. A point's coordinates count cells from the grid's first point.
type Outline = Vec<Point>;

/// For each height, the closed outlines of the region below it, to be filled by the even-odd rule.
/// Where that region meets the edge of the grid, its outline runs a little outside.
pub fn march(grid: &Grid, heights: &[f64]) -> Vec<Vec<Vec<Pair>>> {
    if heights.is_empty() {
        return Vec::new();
    }
    let negated_costs = negated_costs(grid);
    let work = negated_costs.len() * heights.len() * 4;
    let coarse = parallel::map(work, heights, |height| outlines(&negated_costs, -height));
    let factor = FINE_STEPS.div_ceil(negated_costs.nrows().max(negated_costs.ncols()));
    let mut fine = None;
    let mut contours = Vec::new();
    for (mut found, height) in coarse.into_iter().zip(heights) {
        let mut cell = 1.0;
        if is_broken(&found) {
            let fine = fine.get_or_insert_with(|| refined(negated_costs.view(), factor));
            found = outlines(fine, -height);
            cell /= factor as f64;
        }
        found.retain(|outline| !is_sliver(outline) || is_long(bounds(outline)));
        let placed = found.iter().map(|outline| {
            let points = outline
                .iter()
                .map(|at| place(grid, at.x * cell, at.y * cell));
            points.collect()
        });
        contours.push(placed.collect());
    }
    contours
}

/// The outlines of where J is not a number.
pub fn undefined_region(grid: &Grid, cost: &dyn Fn(Pair) -> f64) -> Vec<Vec<Pair>> {
    let costs = grid.costs();
    let is_undefined = Array2::from_shape_fn(costs.dim(), |index| f64::from(costs[index].is_nan()));
    let mut region = Vec::new();
    for outline in outlines(&is_undefined, 0.5) {
        region.push(
            outline
                .iter()
                .map(|&at| domain_boundary(grid, cost, at))
                .collect(),
        );
    }
    region
}

/// Where J stops being defined, between the two grid points that `at` lies halfway between.
fn domain_boundary(grid: &Grid, cost: &dyn Fn(Pair) -> f64, at: Point) -> Pair {
    let (mut defined, mut undefined) = (at.floor(), at.ceil());
    let costs = grid.costs();
    let last = (undefined.y as usize, undefined.x as usize);
    let Some(corner) = costs
        .get(last)
        .filter(|_| defined.x >= 0.0 && defined.y >= 0.0)
    else {
        return place(grid, at.x, at.y);
    };
    if !corner.is_nan() {
        std::mem::swap(&mut defined, &mut undefined);
    }
    let is_defined = |at: Point| !cost(place(grid, at.x, at.y)).is_nan();
    let defined = bisect(
        [defined, undefined],
        is_defined,
        Point::midpoint,
        BISECTIONS,
    );
    place(grid, defined.x, defined.y)
}

fn place(grid: &Grid, column: f64, row: f64) -> Pair {
    [grid.axes()[0].at(column), grid.axes()[1].at(row)]
}

/// −J, since the crate outlines what is above a threshold, with every value made finite.
fn negated_costs(grid: &Grid) -> Array2<f64> {
    let mut negated_costs = grid.costs().as_standard_layout().into_owned();
    negated_costs.mapv_inplace(|cost| -cost.clamp(-HIGHEST, HIGHEST));
    if negated_costs.iter().any(|value| value.is_nan()) {
        for _ in 0..OVERRUN {
            negated_costs = extend_into_undefined(&negated_costs);
        }
        negated_costs.mapv_inplace(|value| if value.is_nan() { -HIGHEST } else { value });
    }
    negated_costs
}

/// Gives each undefined point the mean of its neighbours, if it has any.
fn extend_into_undefined(values: &Array2<f64>) -> Array2<f64> {
    let (rows, columns) = values.dim();
    Array2::from_shape_fn(values.dim(), |(row, column)| {
        if !values[(row, column)].is_nan() {
            return values[(row, column)];
        }
        let (mut sum, mut count) = (0.0, 0.0);
        for near_row in row.saturating_sub(1)..rows.min(row + 2) {
            for near_column in column.saturating_sub(1)..columns.min(column + 2) {
                let value = values[(near_row, near_column)];
                if !value.is_nan() {
                    sum += value;
                    count += 1.0;
                }
            }
        }
        sum / count
    })
}

/// `values` must be in standard layout.
fn outlines(values: &Array2<f64>, threshold: f64) -> Vec<Outline> {
    let builder = contour::ContourBuilder::new(values.ncols(), values.nrows(), true);
    let lines = builder.lines(values.as_slice().unwrap_or_default(), &[threshold]);
    let mut outlines = Vec::new();
    for ring in lines.iter().flatten().flat_map(|line| line.geometry()) {
        // The crate puts sample i at i + ½.
        let points = ring.coords().map(|at| Point::new(at.x - 0.5, at.y - 0.5));
        outlines.push(points.collect());
    }
    outlines
}

/// The mean width of a thin shape is twice its area over its perimeter.
fn is_sliver(outline: &[Point]) -> bool {
    let (mut twice_area, mut perimeter) = (0.0, 0.0);
    for [a, b] in outline.array_windows() {
        twice_area += a.to_vec2().cross(b.to_vec2());
        perimeter += a.distance(*b);
    }
    f64::abs(twice_area) < SLIVER_WIDTH * perimeter
}

fn bounds(outline: &[Point]) -> Rect {
    let first = Rect::from_points(outline[0], outline[0]);
    outline.iter().fold(first, |all, &at| all.union_pt(at))
}

fn is_long(bounds: Rect) -> bool {
    bounds.size().max_side() > VALLEY_CELLS
}

/// Whether a valley has broken into islands.
fn is_broken(outlines: &[Outline]) -> bool {
    let slivers = outlines.iter().filter(|outline| is_sliver(outline));
    let boxes: Vec<Rect> = slivers.map(|outline| bounds(outline)).collect();
    // The crate finds outlines in the order of their rows, so neighbours follow one another.
    let links = boxes
        .array_windows()
        .filter(|[a, b]| a.inflate(VALLEY_CELLS, VALLEY_CELLS).overlaps(*b));
    links.count() > MOST_STRAY_SLIVERS || boxes.iter().any(|&sliver| is_long(sliver))
}

/// The grid with `factor` cells for each one. Cubics are exact across a valley whose sides are a parabola.
fn refined(values: ArrayView2<f64>, factor: usize) -> Array2<f64> {
    let wide = more_rows(values.t(), factor);
    more_rows(wide.t().as_standard_layout().view(), factor)
}

/// Puts rows between the rows.
fn more_rows(values: ArrayView2<f64>, factor: usize) -> Array2<f64> {
    let rows = values.nrows();
    let mut finer = Array2::zeros(((rows - 1) * factor + 1, values.ncols()));
    for (index, row) in finer.rows_mut().into_iter().enumerate() {
        let first = (index / factor).saturating_sub(1).min(rows - 4);
        let at = index as f64 / factor as f64 - first as f64;
        let [a, b, c, d] = [0, 1, 2, 3].map(|offset| values.row(first + offset));
        Zip::from(row)
            .and(a)
            .and(b)
            .and(c)
            .and(d)
            .for_each(|value, &a, &b, &c, &d| {
                *value = interpolate([a, b, c, d], at);
            });
    }
    finer
}

/// The value at `at` of the cubic through values at 0, 1, 2 and 3, in Newton's form.
/// Beside a jump or a pole that would overshoot, so there the values are joined by straight lines.
fn interpolate(values: [f64; 4], at: f64) -> f64 {
    let [a, b, c, d] = values;
    let (second_difference, next_second_difference) = (a - 2.0 * b + c, b - 2.0 * c + d);
    let third_difference = next_second_difference - second_difference;
    if third_difference.abs() <= second_difference.abs().min(next_second_difference.abs()) {
        a + at
            * (b - a + (at - 1.0) / 2.0 * (second_difference + (at - 2.0) / 3.0 * third_difference))
    } else {
        let below = (at as usize).min(2);
        values[below] + (at - below as f64) * (values[below + 1] - values[below])
    }
}
