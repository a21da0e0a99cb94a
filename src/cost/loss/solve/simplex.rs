//! Minimises Σ|zᵢ| by a simplex method in the manner of Barrodale and Roberts, ending on a vertex.
//!
//! A vertex has one row at zero per parameter. Each pivot frees one of them and passes as many other
//! rows as keep the cost falling, which is a weighted median. A row that lands on zero by chance is
//! perturbed slightly, so that degenerate vertices cannot make the method cycle.

use nalgebra::{DMatrix, DVector};

use super::answer::{Answer, Task};
use super::basis::Basis;
use super::general::general;
use crate::cost::loss::penalty::PenaltyWeights;
use crate::cost::loss::rows::Rows;
use crate::cost::loss::term::sign;
use crate::math::tolerance::{ARITHMETIC_ERROR, SOLVER_ERROR};

/// Pivots, and more per parameter, after which the method is taken not to converge.
const PIVOTS: usize = 500;
const PIVOTS_PER_PARAMETER: usize = 100;
/// How often z is recomputed. Each time gains up to 16 digits on an outlier's rounding.
const ROUNDS: usize = 20;
/// An edge must fall by this much per unit of its row's z, and by more per row.
const LEAST_GAIN: f64 = 1e-10;
const LEAST_GAIN_PER_ROW: f64 = 1e-14;

/// Absolute error. A penalty goes to the general solver.
pub fn least_absolute(task: &Task) -> Option<Answer> {
    let problem = task.problem;
    if problem.penalty != PenaltyWeights::FREE {
        return general(task);
    }
    let basis = Basis::new(task, problem.ridges(), 1.0);
    let least_squares = -basis.rows.weighted_sum(&basis.rows.offset);
    let Vertex { point, slopes } = minimise(&basis.rows, least_squares, problem.typical_z())?;
    Some(Answer::Minimum {
        point: basis.uncentre(basis.phi_to_theta(point)),
        slopes: Some(slopes),
    })
}

pub struct Vertex {
    pub point: DVector<f64>,
    /// Between −1 and 1 for each row, and balanced.
    slopes: Vec<f64>,
}

/// The rows' columns are about orthonormal, and their z about `typical` in size.
pub fn minimise(rows: &Rows, start: DVector<f64>, typical: f64) -> Option<Vertex> {
    let size = start.len();
    let mut simplex = Simplex {
        rows,
        typical,
        z: rows.z(start.as_slice()),
        point: start,
        basis: vec![None; size],
        inverse: DMatrix::identity(size, size),
        random: fastrand::Rng::with_seed(0),
    };
    if simplex.is_near(&vec![0.0; rows.len()]) {
        return Some(Vertex {
            point: simplex.point,
            slopes: vec![0.0; rows.len()],
        });
    }
    for _ in 0..ROUNDS {
        simplex.shift(0.0, &vec![0.0; rows.len()]);
        let slopes = simplex.descend()?;
        simplex.polish();
        let fresh = rows.z(simplex.point.as_slice());
        if simplex.is_near(&fresh) {
            return Some(Vertex {
                point: simplex.point,
                slopes,
            });
        }
        simplex.z = fresh;
    }
    None
}

struct Simplex<'a> {
    rows: &'a Rows,
    typical: f64,
    point: DVector<f64>,
    z: Vec<f64>,
    /// The rows at zero. `None` holds that coordinate still instead, which is free to undo.
    basis: Vec<Option<usize>>,
    inverse: DMatrix<f64>,
    random: fastrand::Rng,
}

/// Where a row reaches zero along an edge, and how much the slope rises there.
struct Breakpoint {
    distance: f64,
    rise: f64,
    row: usize,
}

impl Simplex<'_> {
    /// Whether z differs from `other` by no more than rounding.
    fn is_near(&self, other: &[f64]) -> bool {
        let parts = self.rows.sizes_of_parts(&self.point);
        let size = |i: usize| parts[i] + self.rows.offset[i].abs() + self.typical;
        (0..parts.len()).all(|i| (self.z[i] - other[i]).abs() <= SOLVER_ERROR * size(i))
    }

    /// Pivots until no edge falls, and returns each row's slope there.
    fn descend(&mut self) -> Option<Vec<f64>> {
        let size = self.basis.len();
        let least_gain = LEAST_GAIN + LEAST_GAIN_PER_ROW * self.z.len() as f64;
        // Inverting costs `size` times what an update does, so a large basis is inverted seldom.
        let mut updates = 0;
        for _ in 0..PIVOTS + PIVOTS_PER_PARAMETER * size {
            let mut slopes: Vec<f64> = self.z.iter().map(|&z| sign(z)).collect();
            let multipliers = self.inverse.tr_mul(&self.rows.weighted_sum(&slopes));
            let gains = DVector::from_fn(size, |k, _| {
                multipliers[k].abs() - f64::from(self.basis[k].is_some())
            });
            let steepness = |k: usize| (gains[k] - least_gain) / self.inverse.column(k).norm();
            let freed = (0..size)
                .map(|k| (k, steepness(k)))
                .filter(|&(_, steepness)| steepness > 0.0)
                .max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((freed, _)) = freed {
                self.pivot(
                    freed,
                    -sign(multipliers[freed]),
                    gains[freed] - least_gain / 2.0,
                )?;
                updates += 1;
            } else if updates == 0 {
                for (row, multiplier) in self.basis.iter().zip(&multipliers) {
                    if let Some(row) = *row {
                        slopes[row] = -multiplier;
                    }
                }
                return Some(slopes);
            }
            if freed.is_none() || updates > size / 4 {
                self.invert()?;
                updates = 0;
            }
        }
        None
    }

    fn invert(&mut self) -> Option<()> {
        let size = self.basis.len();
        let basis = DMatrix::from_fn(size, size, |k, j| match self.basis[k] {
            Some(row) => self.rows.columns[j][row],
            None => f64::from(j == k),
        });
        // `try_inverse` uses determinants on small matrices, which lose digits.
        self.inverse = basis.lu().try_inverse()?;
        Some(())
    }

    /// Moves the row at place `freed` to one `side` of zero, until the cost stops falling.
    fn pivot(&mut self, freed: usize, side: f64, fall: f64) -> Option<()> {
        let edge = self.inverse.column(freed) * side;
        let speeds = self.rows.change(edge.as_slice());
        let mut crossings = Vec::with_capacity(speeds.len());
        for (row, (&z, &speed)) in self.z.iter().zip(&speeds).enumerate() {
            if sign(z) * speed < 0.0 {
                crossings.push(Breakpoint {
                    distance: -z / speed,
                    rise: 2.0 * speed.abs(),
                    row,
                });
            }
        }
        let entering = weighted_median(&mut crossings, fall)?;
        let distance = -self.z[entering] / speeds[entering];
        self.basis[freed] = Some(entering);
        replace_row(&mut self.inverse, freed, &self.rows.row(entering));
        self.point += edge * distance;
        self.shift(distance, &speeds);
        Some(())
    }

    /// Moves z, and leaves just the rows of the basis at zero.
    fn shift(&mut self, distance: f64, speeds: &[f64]) {
        for (z, speed) in self.z.iter_mut().zip(speeds) {
            let change = distance * speed;
            *z += change;
            if z.abs() <= ARITHMETIC_ERROR * change.abs() {
                *z = f64::EPSILON * self.typical * (self.random.f64() - 0.5);
            }
        }
        for &row in self.basis.iter().flatten() {
            self.z[row] = 0.0;
        }
    }

    /// Iterative refinement of the rows that should be at zero.
    fn polish(&mut self) {
        for _ in 0..2 {
            let drift = DVector::from_fn(self.basis.len(), |k, _| {
                self.basis[k].map_or(0.0, |row| {
                    self.rows.offset[row] + self.rows.row(row).dot(&self.point)
                })
            });
            self.point -= &self.inverse * drift;
        }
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
fn weighted_median(mut crossings: &mut [Breakpoint], mut fall: f64) -> Option<usize> {
    let mut last = None;
    while !crossings.is_empty() {
        let (nearer, middle, further) = crossings
            .select_nth_unstable_by(crossings.len() / 2, |a, b| {
                a.distance.total_cmp(&b.distance)
            });
        let rise: f64 = nearer.iter().map(|crossing| crossing.rise).sum();
        if rise >= fall {
            last = Some(middle.row);
            crossings = nearer;
        } else if rise + middle.rise >= fall {
            return Some(middle.row);
        } else {
            fall -= rise + middle.rise;
            crossings = further;
        }
    }
    last
}
