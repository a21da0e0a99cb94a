//! Newton's method with a line search. With the lasso, each step solves a penalised quadratic.
//!
//! Every row's z is updated along with θ and is seldom recomputed. Its rounding then acts as a fixed,
//! tiny change of the target, so a z near zero keeps all its digits.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::basis::Basis;
use super::lasso::Lasso;
use super::root::{Trial, find_zero_slope};
use super::tableau::Tableau;
use crate::cost::loss::rows::BLOCK;
use crate::cost::loss::term::{Term, sign};
use crate::math::tolerance::SOLVER_ERROR;
use crate::math::vector::{add_scaled, dot};

/// Steps, and more per parameter, after which the method is taken not to converge.
const STEPS: usize = 500;
const STEPS_PER_PARAMETER: usize = 20;
/// A step too small to change θ counts as converged if its slope is within this many times that
/// rounding: 10⁻⁹ of its terms, which is inside what the final optimality test allows.
const STALL_FACTOR: f64 = 1e4;
/// A line search ends once the slope is this share of what it was (the strong Wolfe curvature
/// condition).
const LEVEL: f64 = 0.01;
/// Levenberg–Marquardt damping: shares of its diagonal that are added to a Hessian in turn, until
/// it is positive definite.
const DAMPINGS: [f64; 4] = [1e-12, 1e-9, 1e-6, 1e-3];
/// A floor on curvature, so that damping still works where every row has saturated.
const FLATTEST: f64 = 1e-200;
/// The shares of the rows' negative curvature that are tried, likewise.
const CONCAVE_SHARES: [f64; 3] = [1.0, 0.5, 0.0];
/// z is recomputed once φ is this many times smaller than it has been, and so has lost four bits.
const SHRINKAGE: f64 = 16.0;
/// The most backtracking steps on a cost that is not convex: enough to pass the precision of θ.
const HALVINGS: usize = 60;

pub struct Newton<'a> {
    basis: &'a Basis,
    lassos: DVector<f64>,
    /// Centred.
    pub theta: DVector<f64>,
    pub z: Vec<f64>,
    /// What `z` is measured from.
    origin: f64,
    /// The largest φ since z was last computed.
    peak: f64,
    /// A change of z that is too small to matter.
    pub negligible: f64,
}

/// Each row's term as a parabola about its z.
pub struct Parabolas {
    pub slopes: Vec<f64>,
    pub curvatures: Vec<f64>,
    /// The curvature in an elbow's bend. `None` for a smooth term.
    pub bend: Option<f64>,
}

impl Parabolas {
    pub fn new(term: &dyn Term, z: &[f64]) -> Self {
        let mut slopes = z.to_vec();
        let mut curvatures = z.to_vec();
        term.to_slopes(&mut slopes);
        term.to_curvatures(&mut curvatures);
        Self {
            slopes,
            curvatures,
            bend: term.elbow().map(|elbow| elbow.softness.recip()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convergence {
    Falling,
    Converged,
}

struct NewtonStep {
    theta: DVector<f64>,
    z: Vec<f64>,
    /// The sizes of the parts of the penalty's slope along the step.
    penalty_parts: f64,
}

impl<'a> Newton<'a> {
    pub fn new(basis: &'a Basis, lassos: DVector<f64>, start: DVector<f64>) -> Self {
        Self {
            basis,
            lassos,
            z: basis.z(&start),
            peak: (&basis.theta_to_phi * &start).norm(),
            theta: start,
            origin: 0.0,
            negligible: f64::EPSILON,
        }
    }

    /// The same problem from another centred θ.
    pub fn restarted(&self, start: DVector<f64>) -> Self {
        Self::new(self.basis, self.lassos.clone(), start)
    }

    /// Recomputes z, less `origin`.
    pub fn measure_from(&mut self, origin: f64) {
        self.origin = origin;
        self.z = self.basis.z(&self.theta);
        for z in &mut self.z {
            *z -= origin;
        }
    }

    pub fn step_limit(&self) -> usize {
        STEPS + STEPS_PER_PARAMETER * self.theta.len()
    }

    /// Steps until convergence, and returns the number of steps.
    pub fn converge(&mut self, term: &dyn Term) -> Option<usize> {
        for steps in 1..=self.step_limit() {
            if self.step(term)? == Convergence::Converged {
                return Some(steps);
            }
        }
        None
    }

    /// The largest size of any row's curvature.
    pub fn steepest(&self, term: &dyn Term) -> f64 {
        let mut curvatures = self.z.clone();
        term.to_curvatures(&mut curvatures);
        curvatures
            .iter()
            .fold(FLATTEST, |most, c| c.abs().max(most))
    }

    /// Σ term + Σ penalty.
    pub fn value(&self, term: &dyn Term) -> f64 {
        self.value_at(term, &self.theta, &self.z)
    }

    fn value_at(&self, term: &dyn Term, theta: &DVector<f64>, z: &[f64]) -> f64 {
        let terms: f64 = z.chunks(BLOCK).map(|block| term.total(block)).sum();
        let ridge = self.basis.ridges.component_mul(theta).dot(theta) / 2.0;
        terms + ridge + self.lassos.dot(&theta.abs())
    }

    /// A step that can gain nothing is still taken, since it doubles the digits of θ.
    pub fn step(&mut self, term: &dyn Term) -> Option<Convergence> {
        let parabolas = Parabolas::new(term, &self.z);
        let step = self.newton_step(&parabolas)?;
        let rows = parabolas.slopes.iter().zip(&step.z);
        let parts: f64 = rows.map(|(slope, change)| (slope * change).abs()).sum();
        let noise = SOLVER_ERROR * (parts + step.penalty_parts);
        let start = Trial {
            distance: 0.0,
            slope: dot(&parabolas.slopes, &step.z) + self.penalty_slope(&step, 0.0),
        };
        let is_tiny = step.z.iter().all(|change| change.abs() <= self.negligible);
        let distance = if is_tiny {
            1.0
        } else {
            self.search(term, &step, start, noise)
        };
        let before = self.theta.clone();
        self.advance(&step, distance);
        let has_stalled = self.theta == before && start.slope >= -STALL_FACTOR * noise;
        let has_converged = is_tiny || has_stalled || start.slope >= -noise || distance == 0.0;
        let is_stale = self.recompute_z_if_shrunk();
        Some(if has_converged && !is_stale {
            Convergence::Converged
        } else {
            Convergence::Falling
        })
    }

    /// Goes to the minimum of `parabolas`, with no line search.
    pub fn full_step(&mut self, parabolas: &Parabolas) -> Option<()> {
        let step = self.newton_step(parabolas)?;
        self.advance(&step, 1.0);
        Some(())
    }

    fn advance(&mut self, step: &NewtonStep, distance: f64) {
        self.theta += &step.theta * distance;
        add_scaled(&mut self.z, distance, &step.z);
        self.peak = self.peak.max(self.size());
    }

    /// The length of φ.
    fn size(&self) -> f64 {
        (&self.basis.theta_to_phi * &self.theta).norm()
    }

    /// Recomputes z if θ has shrunk, since z would keep the rounding error of the larger θ.
    fn recompute_z_if_shrunk(&mut self) -> bool {
        let size = self.size();
        let has_shrunk = SHRINKAGE * size < self.peak && self.peak * f64::EPSILON > self.negligible;
        if has_shrunk {
            self.measure_from(self.origin);
            self.peak = size;
        }
        has_shrunk
    }

    fn newton_step(&self, parabolas: &Parabolas) -> Option<NewtonStep> {
        let basis = self.basis;
        let mut gradient = basis.rows.weighted_sum(&parabolas.slopes);
        if let Some(rows) = &basis.ridge_rows {
            gradient += rows.tr_mul(&basis.ridges.map(f64::sqrt).component_mul(&self.theta));
        }
        let hessian = self.hessian(parabolas)?;
        let (phi, theta) = if self.lassos.amax() > 0.0 {
            let theta = self.lasso_step(&hessian, &gradient)?;
            (&basis.theta_to_phi * &theta, theta)
        } else {
            let phi = -hessian.solve(&gradient);
            (phi.clone(), basis.phi_to_theta(phi))
        };
        let mut penalty_parts = 0.0;
        for (j, change) in theta.iter().enumerate() {
            let slope = basis.ridges[j] * self.theta[j].abs() + self.lassos[j];
            penalty_parts += slope * change.abs();
        }
        theta
            .iter()
            .all(|change| change.is_finite())
            .then(|| NewtonStep {
                z: basis.rows.change(phi.as_slice()),
                theta,
                penalty_parts,
            })
    }

    /// The Hessian in φ, changed just enough to be positive definite.
    fn hessian(&self, parabolas: &Parabolas) -> Option<Cholesky<f64, Dyn>> {
        let mut convex = self.basis.rows.gram(&parabolas.curvatures, 1.0);
        if let Some(curvature) = &self.basis.ridge_curvature {
            convex += curvature;
        }
        // A bend may hold too few rows to curve every way, so it is damped alike in all.
        let sizes = convex.diagonal().map(|entry| match parabolas.bend {
            Some(bend) => entry.max(bend),
            None => entry.max(FLATTEST),
        });
        if parabolas
            .curvatures
            .iter()
            .any(|&curvature| curvature < 0.0)
        {
            let concave = self.basis.rows.gram(&parabolas.curvatures, -1.0);
            for share in CONCAVE_SHARES {
                if let Some(factor) = damped(&convex - &concave * share, &sizes, DAMPINGS[0]) {
                    return Some(factor);
                }
            }
        }
        let mut dampings = DAMPINGS.into_iter();
        dampings.find_map(|damping| damped(convex.clone(), &sizes, damping))
    }

    fn lasso_step(
        &self,
        hessian: &Cholesky<f64, Dyn>,
        gradient: &DVector<f64>,
    ) -> Option<DVector<f64>> {
        let theta_to_phi = &self.basis.theta_to_phi;
        let root = hessian.l().transpose() * theta_to_phi;
        let matrix = root.insert_column(self.theta.len(), 0.0);
        let lasso = Lasso {
            start: &self.theta,
            linear: &theta_to_phi.tr_mul(gradient),
            strengths: &self.lassos,
            has_full_rank: theta_to_phi.is_square(),
        };
        lasso.best_step(Tableau::new(&matrix, self.z.len()))
    }

    /// How far to go along a step, where 1 is the whole of it.
    fn search(&self, term: &dyn Term, step: &NewtonStep, start: Trial, noise: f64) -> f64 {
        let level = noise + LEVEL * start.slope.abs();
        let end = Trial {
            distance: 1.0,
            slope: self.slope(term, step, 1.0),
        };
        let mut distance = if end.slope.abs() <= level || end.slope < 0.0 && self.ends_on_zero(step)
        {
            1.0
        } else if start.slope < -noise {
            find_zero_slope(start, end, level, |distance| {
                self.slope(term, step, distance)
            })
        } else {
            0.0
        };
        if term.is_convex() {
            return distance;
        }
        // The slope may have levelled out beyond a local maximum.
        let allowed = self.value(term) * (1.0 + SOLVER_ERROR);
        for _ in 0..HALVINGS {
            let mut z = self.z.clone();
            add_scaled(&mut z, distance, &step.z);
            if self.value_at(term, &(&self.theta + &step.theta * distance), &z) <= allowed {
                return distance;
            }
            distance /= 2.0;
        }
        0.0
    }

    /// Whether the whole step brings a parameter to a kink of the lasso.
    fn ends_on_zero(&self, step: &NewtonStep) -> bool {
        let mut parameters = self.theta.iter().zip(&step.theta);
        parameters.any(|(value, change)| *value != 0.0 && value + change == 0.0)
    }

    /// The cost's slope at some distance along a step.
    fn slope(&self, term: &dyn Term, step: &NewtonStep, distance: f64) -> f64 {
        let mut slope = 0.0;
        let mut buffer = [0.0; BLOCK];
        for (z, change) in self.z.chunks(BLOCK).zip(step.z.chunks(BLOCK)) {
            let moved = &mut buffer[..z.len()];
            moved.copy_from_slice(z);
            add_scaled(moved, distance, change);
            term.to_slopes(moved);
            slope += dot(moved, change);
        }
        slope + self.penalty_slope(step, distance)
    }

    /// At a kink, this is the slope on the side that lies within the step.
    fn penalty_slope(&self, step: &NewtonStep, distance: f64) -> f64 {
        let mut slope = 0.0;
        for (j, &change) in step.theta.iter().enumerate() {
            let value = self.theta[j] + distance * change;
            let side = if value != 0.0 {
                value
            } else if self.theta[j] != 0.0 {
                self.theta[j]
            } else {
                change
            };
            slope += (self.basis.ridges[j] * value + self.lassos[j] * sign(side)) * change;
        }
        slope
    }
}

fn damped(
    mut hessian: DMatrix<f64>,
    sizes: &DVector<f64>,
    damping: f64,
) -> Option<Cholesky<f64, Dyn>> {
    hessian.set_diagonal(&(hessian.diagonal() + sizes * damping));
    hessian.cholesky()
}
