//! Minimises Σ wᵢ|zᵢ| by a simplex method made for it, ending on an exact vertex.
//!
//! A vertex has one row at zero per parameter. Each pivot frees one of them and slides past as many
//! other rows as keep the cost falling, which is a weighted median. Every row's offset carries an
//! infinitesimal random part, so ties cannot make the method cycle.

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::{TILT, tilt};
use crate::loss::rows::Rows;
use crate::loss::sign;
use crate::vector::{add_scaled, dot, sum_by};

/// The least absolute error plus Σ lassoⱼ|φⱼ|, and whether it is unique.
pub fn least_absolute(
    mut rows: Rows,
    lasso: &DVector<f64>,
    start: &DVector<f64>,
) -> (DVector<f64>, bool) {
    let noise = 8.0
        * f64::EPSILON
        * rows
            .offset
            .iter()
            .fold(start.amax(), |most, offset| most.max(offset.abs()));
    rows.offset = rows.all(start.as_slice());
    let first_penalty = rows.len();
    let mut simplex = Simplex::new(rows, noise);
    for (j, &price) in lasso.iter().enumerate() {
        simplex.push_row(|k| f64::from(k == j), start[j], price);
    }
    let vertex = simplex.descend_from_origin();
    let is_zero = |j: usize| lasso[j] > 0.0 && simplex.z[first_penalty + j] == 0.0;
    let phi = DVector::from_fn(start.len(), |j, _| {
        if is_zero(j) {
            0.0
        } else {
            start[j] + vertex.point[j]
        }
    });

    let tilt = tilt(start.len());
    let unique = vertex.is_sharp || {
        let (one, other) = (simplex.descend(&tilt).point, simplex.descend(&-&tilt).point);
        (&one - &other).amax() <= 1e-9 * one.amax().max(other.amax()) + 1e3 * noise
    };
    (phi, unique)
}

/// Whether some direction makes every z ≤ 0 and some z < 0. With the mean of z held at −1, Σ|z| is
/// at least the number of rows, and reaches it just when no z is positive.
pub fn separates(rows: &Rows) -> bool {
    let count = rows.len();
    let means: Vec<f64> = rows
        .columns
        .iter()
        .map(|column| sum_by(column, |x| x) / count as f64)
        .collect();
    let mut simplex = Simplex::new(
        Rows {
            columns: rows.columns.clone(),
            offset: vec![0.0; count],
        },
        1e-11,
    );
    simplex.push_row(|j| means[j], 1.0, 2.0 * count as f64);
    simplex.descend_from_origin();
    simplex.z[count] == 0.0 && simplex.z[..count].iter().all(|&z| z <= 1e-9)
}

struct Simplex {
    rows: Rows,
    weights: Vec<f64>,
    /// The infinitesimal part of each offset.
    jitter: Vec<f64>,
    /// A z this small is zero.
    noise: f64,
    basis: Vec<usize>,
    z: Vec<f64>,
}

struct Vertex {
    point: DVector<f64>,
    /// Whether every edge from here strictly rises.
    is_sharp: bool,
}

/// Where a row reaches zero along an edge, and how much the slope rises there.
struct Crossing {
    distance: (f64, f64),
    rise: f64,
    row: usize,
}

impl Simplex {
    fn new(rows: Rows, noise: f64) -> Self {
        Self {
            weights: vec![1.0; rows.len()],
            rows,
            noise,
            jitter: Vec::new(),
            basis: Vec::new(),
            z: Vec::new(),
        }
    }

    fn push_row(&mut self, entry: impl Fn(usize) -> f64, offset: f64, weight: f64) {
        self.rows
            .columns
            .iter_mut()
            .enumerate()
            .for_each(|(j, column)| Arc::make_mut(column).push(entry(j)));
        self.rows.offset.push(offset);
        self.weights.push(weight);
    }

    /// Weightless rows make the origin a vertex; they leave the basis as soon as that helps.
    fn descend_from_origin(&mut self) -> Vertex {
        let size = self.rows.columns.len();
        self.basis = (self.rows.len()..).take(size).collect();
        (0..size).for_each(|j| self.push_row(|k| f64::from(k == j), 0.0, 0.0));
        let mut random = fastrand::Rng::with_seed(0);
        self.jitter = (0..self.rows.len()).map(|_| random.f64() - 0.5).collect();
        self.z = vec![0.0; self.rows.len()];
        self.descend(&DVector::zeros(size))
    }

    fn descend(&mut self, tilt: &DVector<f64>) -> Vertex {
        let (size, count) = (self.basis.len(), self.rows.len());
        let tolerance = 1e-10 + 1e-14 * count as f64;
        let (mut pulls, mut speeds, mut crossings) =
            (vec![0.0; count], vec![0.0; count], Vec::new());
        let mut vertex = Vertex {
            point: DVector::zeros(size),
            is_sharp: false,
        };
        // Inverting costs `size` times what an update does, so a large basis is inverted only now and then.
        let (mut inverse, mut updates_left) = (DMatrix::zeros(0, 0), 0);
        for _ in 0..500 + 100 * size {
            let is_fresh = updates_left == 0;
            if is_fresh {
                let basis =
                    DMatrix::from_fn(size, size, |k, j| self.rows.columns[j][self.basis[k]]);
                let Some(fresh) = basis.try_inverse() else {
                    break;
                };
                (inverse, updates_left) = (fresh, 1 + size / 8);
            }
            let zeroing =
                |offsets: &[f64]| &inverse * DVector::from_fn(size, |k, _| -offsets[self.basis[k]]);
            let drift = zeroing(&self.jitter);
            vertex.point = zeroing(&self.rows.offset);
            self.move_to(&vertex.point);
            let infinitesimal = |row: usize| {
                self.rows
                    .columns
                    .iter()
                    .zip(&drift)
                    .fold(self.jitter[row], |z, (x, d)| z + x[row] * d)
            };
            for (row, pull) in pulls.iter_mut().enumerate() {
                *pull = self.weights[row].copysign(if self.z[row] == 0.0 {
                    infinitesimal(row)
                } else {
                    self.z[row]
                });
            }
            self.basis.iter().for_each(|&row| pulls[row] = 0.0);

            let gradient = DVector::from_fn(size, |j, _| dot(&pulls, &self.rows.columns[j])) + tilt;
            let slopes = inverse.tr_mul(&gradient);
            let gains =
                DVector::from_fn(size, |k, _| slopes[k].abs() - self.weights[self.basis[k]]);
            if gains.max() <= tolerance && !is_fresh {
                updates_left = 0;
                continue;
            } else if gains.max() <= tolerance {
                vertex.is_sharp = gains.max() < -TILT;
                break;
            }

            let freed = DVector::from_fn(size, |k, _| {
                (gains[k] - tolerance) / inverse.column(k).norm()
            })
            .imax();

            let edge = inverse.column(freed) * -sign(slopes[freed]);
            speeds.fill(0.0);
            self.rows
                .columns
                .iter()
                .zip(&edge)
                .for_each(|(column, &step)| add_scaled(&mut speeds, step, column));
            let slowest = 1e-11 * edge.amax();
            crossings.clear();
            crossings.extend(
                (0..count)
                    .filter(|&row| pulls[row] * speeds[row] < -slowest * self.weights[row])
                    .map(|row| {
                        let (z, speed) = (self.z[row].abs(), speeds[row].abs());
                        let distance = if z == 0.0 {
                            (0.0, infinitesimal(row).abs() / speed)
                        } else {
                            (z / speed, 0.0)
                        };
                        Crossing {
                            distance,
                            rise: 2.0 * self.weights[row] * speed,
                            row,
                        }
                    }),
            );
            let Some(entering) = first_to_outweigh(&mut crossings, gains[freed] - tolerance / 2.0)
            else {
                break;
            };
            self.basis[freed] = entering;
            replace_row(
                &mut inverse,
                freed,
                &DVector::from_fn(size, |j, _| self.rows.columns[j][entering]),
            );
            updates_left -= 1;
        }
        vertex
    }

    fn move_to(&mut self, point: &DVector<f64>) {
        self.rows
            .fill(point.as_slice(), 0..self.z.len(), &mut self.z);
        let noise = self.noise + 1e-13 * point.amax();
        self.z
            .iter_mut()
            .for_each(|z| *z = if z.abs() <= noise { 0.0 } else { *z });
        self.basis.iter().for_each(|&row| self.z[row] = 0.0);
    }
}

/// Turns a matrix's inverse into that of the matrix with one row replaced (Sherman and Morrison).
fn replace_row(inverse: &mut DMatrix<f64>, index: usize, row: &DVector<f64>) {
    let mut shares = inverse.tr_mul(row);
    let column = inverse.column(index) / shares[index];
    shares[index] -= 1.0;
    inverse.ger(-1.0, &column, &shares, 1.0);
}

/// The row, in order of distance, at which the rises first add up to `fall`. Takes linear time.
fn first_to_outweigh(mut crossings: &mut [Crossing], mut fall: f64) -> Option<usize> {
    let mut last = None;
    while !crossings.is_empty() {
        let order = |a: &Crossing, b: &Crossing| {
            a.distance
                .partial_cmp(&b.distance)
                .unwrap_or(std::cmp::Ordering::Equal)
        };
        let (nearer, middle, further) =
            crossings.select_nth_unstable_by(crossings.len() / 2, order);
        let rise: f64 = nearer.iter().map(|crossing| crossing.rise).sum();
        if rise >= fall {
            (last, crossings) = (Some(middle.row), nearer);
        } else if rise + middle.rise >= fall {
            return Some(middle.row);
        } else {
            fall -= rise + middle.rise;
            crossings = further;
        }
    }
    last
}
