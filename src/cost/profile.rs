//! A profile: at each point, J with some other parameters refitted.
//!
//! A *whole point* gives the refitted parameters, and then the moving ones.

mod continuation;
mod projection;

use std::sync::Arc;

use nalgebra::{DMatrix, DVector};

use super::{Cost, Kernel, Line};
use crate::math::factor::Factor;
use crate::math::nelder_mead::EvaluatedPoint;
use crate::math::root::root_between;
use crate::math::tolerance::SOLVER_ERROR;
use continuation::Continuation;
use projection::{Elimination, Projection};

/// A step that doubles this often has passed any root.
const MOST_DOUBLINGS: usize = 200;
/// A slope counts as 0 at this share of its change over the bracket. J then errs by the square of that.
const LEVEL: f64 = 1e-8;
/// The work of a call to a kernel, besides its rows.
const CALL_OVERHEAD: usize = 100;
/// About how many values of J an iterative refit is worth, and its fixed work besides.
const VALUES_PER_REFIT: usize = 25;
const REFIT_OVERHEAD: usize = 10_000;
/// The same for a solver of costs with kinks.
const VALUES_PER_SOLUTION: usize = 200;
/// The usual number of points that share the work of one line.
const POINTS_PER_LINE: f64 = 200.0;

/// How hard a refit that is not convex looks for the lowest valley.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// It follows the valley of the best fit.
    Local,
    /// Along a curve, it also searches afresh at intervals.
    Global,
}

#[derive(Debug)]
pub(super) struct ProfileKernel {
    /// J over whole points.
    whole: Arc<dyn Kernel>,
    refitted: Vec<usize>,
    /// The whole point that the slice was cut through.
    start: Vec<f64>,
    method: Method,
}

/// The ways to refit, from the quickest to the most general.
#[derive(Debug)]
enum Method {
    /// J is quadratic, so the refit moves in proportion to the point, from its value at the start.
    Affine(DVector<f64>, Elimination),
    /// Least squares, in which the refitted parameters are linear.
    Projection(Projection),
    /// One parameter, in which J is convex: the root of its slope. This is its rough curvature.
    Root(f64),
    /// J is convex and has kinks, which only its own solver handles exactly.
    Solver(Solver),
    Continuation(Continuation),
}

/// Refits by the cost's own solver, with no start.
#[derive(Clone, Debug)]
struct Solver {
    cost: Cost,
    theta: Vec<f64>,
    /// The parameters of a whole point.
    parameters: Vec<usize>,
    refitted: usize,
}

impl Solver {
    /// The whole point.
    fn solve(&self, point: &[f64]) -> Option<Vec<f64>> {
        let mut fixed: Vec<Option<f64>> = self.theta.iter().copied().map(Some).collect();
        let values =
            std::iter::repeat_n(None, self.refitted).chain(point.iter().copied().map(Some));
        for (&index, value) in self.parameters.iter().zip(values) {
            fixed[index] = value;
        }
        let theta = self.cost.solve(&fixed).ok()??.theta;
        Some(self.parameters.iter().map(|&index| theta[index]).collect())
    }
}

impl ProfileKernel {
    pub fn new(
        cost: &Cost,
        theta: &[f64],
        moving: &[usize],
        refitted: &[usize],
        search: Search,
    ) -> Self {
        let parameters = [refitted, moving].concat();
        let whole = cost.kernel(theta, &parameters);
        let start: Vec<f64> = parameters.iter().map(|&index| theta[index]).collect();
        let solver = Solver {
            cost: Arc::clone(cost),
            theta: theta.to_vec(),
            parameters,
            refitted: refitted.len(),
        };
        Self {
            method: Method::choose(solver, whole.as_ref(), &start, search),
            whole,
            refitted: refitted.to_vec(),
            start,
        }
    }

    /// The whole point, unless the refit fails.
    fn refit(&self, point: &[f64]) -> Option<Vec<f64>> {
        match &self.method {
            Method::Affine(at_start, elimination) => {
                let mut whole = [at_start.as_slice(), point].concat();
                let start = &self.start[at_start.len()..];
                for (axis, slopes) in elimination.solution.column_iter().enumerate() {
                    for (value, slope) in whole.iter_mut().zip(&slopes) {
                        *value += slope * (point[axis] - start[axis]);
                    }
                }
                Some(whole)
            }
            Method::Root(curvature) => self.root_of_slope(point, *curvature),
            Method::Solver(solver) => solver.solve(point),
            Method::Projection(_) | Method::Continuation(_) => self.fit(point).map(|fit| fit.point),
        }
    }

    /// The whole point with its cost.
    fn fit(&self, point: &[f64]) -> Option<EvaluatedPoint> {
        match &self.method {
            Method::Projection(projection) => projection.fit(point),
            Method::Continuation(continuation) => continuation.fit(self.whole.as_ref(), point),
            Method::Affine(..) | Method::Root(_) | Method::Solver(_) => {
                let point = self.refit(point)?;
                Some(EvaluatedPoint {
                    cost: self.whole.value(&point),
                    point,
                })
            }
        }
    }

    /// Brackets the root by doubling a Newton step.
    fn root_of_slope(&self, point: &[f64], curvature: f64) -> Option<Vec<f64>> {
        let mut whole = [&self.start[..1], point].concat();
        let mut gradient = vec![0.0; whole.len()];
        let mut slope = |value: f64| {
            whole[0] = value;
            self.whole.gradient(&whole, None, &mut gradient);
            gradient[0]
        };
        let mut near = [self.start[0], slope(self.start[0])];
        let mut step = -near[1] / curvature;
        for _ in 0..MOST_DOUBLINGS {
            let far = [near[0] + step, slope(near[0] + step)];
            if near[1] * far[1] <= 0.0 {
                let level = LEVEL * (far[1] - near[1]).abs();
                let or_level = |value| {
                    Some(slope(value))
                        .filter(|it| it.abs() > level)
                        .unwrap_or(0.0)
                };
                let root = root_between(or_level, near, far, SOLVER_ERROR);
                return Some([&[root], point].concat());
            } else if far[1].is_nan() {
                break;
            }
            (near, step) = (far, 2.0 * step);
        }
        None
    }
}

impl Method {
    fn choose(solver: Solver, whole: &dyn Kernel, start: &[f64], search: Search) -> Self {
        let (cost, count) = (&solver.cost, solver.refitted);
        let refitted = &solver.parameters[..count];
        let is_open = cost.domain().select(refitted).is_open();
        let linear = cost.predictor().filter(|predictor| {
            predictor.scoring().loss.is_convex() && predictor.hypothesis().is_affine_in(refitted)
        });
        let Some(predictor) = linear else {
            return Self::Continuation(Continuation::new(solver, whole, start, search));
        };
        let scoring = predictor.scoring();
        let has_lasso = scoring.penalty_weights().lasso > 0.0
            && refitted
                .iter()
                .any(|&index| Some(index) != predictor.intercept());
        if is_open && scoring.loss.is_quadratic() && !has_lasso {
            let affine = || {
                let elimination = Elimination::new(&whole.shape()?, count)?;
                let at_start = solver.solve(&start[count..])?;
                Some(Self::Affine(
                    DVector::from_column_slice(&at_start[..count]),
                    elimination,
                ))
            };
            let affine = whole.is_quadratic().then(affine).flatten();
            affine.unwrap_or_else(|| {
                Self::Projection(Projection::new(
                    predictor,
                    &solver.theta,
                    &solver.parameters,
                    count,
                ))
            })
        } else if is_open && count == 1 && !has_lasso {
            let curvature = whole.shape().map(|shape| shape[(0, 0)].powi(2));
            Self::Root(curvature.filter(|it| it.is_normal()).unwrap_or(1.0))
        } else if has_lasso || scoring.loss.has_linear_tails() && !scoring.loss.classifies() {
            Self::Solver(solver)
        } else {
            Self::Continuation(Continuation::new(solver, whole, start, Search::Local))
        }
    }
}

/// The second derivatives of a profile: the Schur complement of the first `count` rows and columns.
fn schur_complement(hessian: &DMatrix<f64>, count: usize) -> Option<DMatrix<f64>> {
    let mixed = hessian.view_range(..count, count..);
    let refitted = hessian.view_range(..count, ..count).into_owned();
    Some(hessian.view_range(count.., count..) - mixed.tr_mul(&refitted.lu().solve(&mixed)?))
}

/// A failed refit is NaN, and so leaves a gap.
impl Kernel for ProfileKernel {
    fn value(&self, point: &[f64]) -> f64 {
        self.fit(point).map_or(f64::NAN, |fit| fit.cost)
    }

    fn precise_value(&self, point: &[f64]) -> f64 {
        self.refit(point)
            .map_or(f64::NAN, |whole| self.whole.precise_value(&whole))
    }

    /// J is level along the refitted parameters there, so their own movement adds nothing.
    fn gradient(&self, point: &[f64], batch: Option<&[u32]>, gradient: &mut [f64]) {
        let mut slopes = vec![f64::NAN; self.start.len()];
        if let Some(whole) = self.refit(point) {
            self.whole.gradient(&whole, batch, &mut slopes);
        }
        gradient.copy_from_slice(&slopes[self.refitted.len()..]);
    }

    fn hessian(&self, point: &[f64], batch: Option<&[u32]>) -> Option<DMatrix<f64>> {
        let hessian = self.whole.hessian(&self.refit(point)?, batch)?;
        schur_complement(&hessian, self.refitted.len())
    }

    fn line(&self, line: &Line, costs: &mut [f64]) {
        match &self.method {
            Method::Projection(projection) if projection.linear_axis() == Some(line.axis) => {
                projection.line(line, costs)
            }
            _ => line.fill(costs, |point| self.value(point)),
        }
    }

    fn preferred_axis(&self) -> Option<usize> {
        match &self.method {
            Method::Projection(projection) => projection.linear_axis(),
            _ => None,
        }
    }

    fn work(&self) -> usize {
        let (value, size) = (self.whole.work(), self.start.len());
        match &self.method {
            Method::Affine(..) => value + size * size,
            Method::Projection(projection) => projection.work(),
            Method::Root(_) => VALUES_PER_REFIT * (value + CALL_OVERHEAD),
            Method::Solver(_) => {
                size * (VALUES_PER_SOLUTION * (value + size * size) + REFIT_OVERHEAD)
            }
            Method::Continuation(_) => {
                self.refitted.len() * (VALUES_PER_REFIT * value + REFIT_OVERHEAD)
            }
        }
    }

    fn work_per_point(&self) -> f64 {
        self.work() as f64 / self.preferred_axis().map_or(1.0, |_| POINTS_PER_LINE)
    }

    fn shape(&self) -> Option<DMatrix<f64>> {
        let elimination = Elimination::new(&self.whole.shape()?, self.refitted.len())?;
        Some(Factor::from_matrix(&elimination.residual).0)
    }

    fn is_quadratic(&self) -> bool {
        matches!(self.method, Method::Affine(..))
    }

    fn set_profiled(&self, point: &[f64], theta: &mut [f64]) {
        let whole = self.refit(point);
        for (place, &index) in self.refitted.iter().enumerate() {
            theta[index] = whole.as_ref().map_or(f64::NAN, |whole| whole[place]);
        }
    }
}
