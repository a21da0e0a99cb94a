//! Nelder and Mead's simplex, for a fit that has stalled on a kink or an edge of the model itself.
//!
//! There the derivatives of h hold on one side only, and every step that they suggest crosses over.
//! The simplex needs none, and stretches itself along the kink.

use super::marquardt::Squares;
use super::problem::{Fit, Problem};

/// The first simplex's edges, as shares of each parameter. A collapsed one is begun again, smaller.
const EDGES: [f64; 3] = [1e-2, 1e-3, 1e-5];
const MOVES_PER_PARAMETER: usize = 200;
/// The nanoseconds that one simplex may take.
const BUDGET: usize = 500_000_000;
/// A simplex whose corners differ by this share of the cost has converged.
const CONVERGED: f64 = 1e-15;

struct Simplex<'a> {
    problem: &'a Problem,
    /// What solves for the linear parameters, where that is exact.
    squares: Option<Squares>,
    /// Lowest first.
    corners: Vec<Fit>,
}

impl Problem {
    pub fn along_kinks(&self, mut fit: Fit) -> Fit {
        let projects = self.scoring.loss.is_quadratic() && self.scoring.price().lasso == 0.0;
        let moving = if projects {
            self.nonlinear()
        } else {
            &self.free
        };
        let moves = (MOVES_PER_PARAMETER * moving.len()).min(BUDGET / self.step_price());
        let mut simplex = Simplex {
            problem: self,
            squares: projects.then(|| Squares::plain(self, fit.point.len())),
            corners: Vec::new(),
        };
        for edge in EDGES {
            simplex.corners = vec![fit.clone()];
            for &parameter in moving {
                let mut point = fit.point.clone();
                point[parameter] *= 1.0 + edge;
                simplex.corners.push(simplex.fit_at(point));
            }
            let lowest = simplex.run(moves);
            if !self.is_lower(&lowest, &fit) {
                break;
            }
            fit = lowest;
        }
        fit
    }
}

impl Simplex<'_> {
    fn fit_at(&self, point: Vec<f64>) -> Fit {
        match &self.squares {
            Some(squares) => self.problem.project(squares, point),
            None => self.problem.fit_at(point),
        }
    }

    /// The fit at `share` of the way from one point to another.
    fn between(&self, from: &[f64], to: &[f64], share: f64) -> Fit {
        let point = from
            .iter()
            .zip(to)
            .map(|(from, to)| from + share * (to - from));
        self.fit_at(point.collect())
    }

    fn run(&mut self, moves: usize) -> Fit {
        for count in 0.. {
            self.corners.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let spread = self.corners[self.corners.len() - 1].cost - self.corners[0].cost;
            if count == moves || spread <= CONVERGED * self.corners[0].cost {
                break;
            }
            self.replace_highest();
        }
        self.corners[0].clone()
    }

    fn replace_highest(&mut self) {
        let last = self.corners.len() - 1;
        let (others, highest) = (&self.corners[..last], &self.corners[last]);
        let mean =
            |index: usize| others.iter().map(|fit| fit.point[index]).sum::<f64>() / last as f64;
        let centre: Vec<f64> = (0..highest.point.len()).map(mean).collect();
        let reflected = self.between(&centre, &highest.point, -1.0);
        let replacement = if reflected.cost < others[0].cost {
            let expanded = self.between(&centre, &highest.point, -2.0);
            Some(if expanded.cost < reflected.cost {
                expanded
            } else {
                reflected
            })
        } else if reflected.cost < others[last - 1].cost {
            Some(reflected)
        } else {
            let nearer = if reflected.cost < highest.cost {
                &reflected
            } else {
                highest
            };
            Some(self.between(&centre, &nearer.point, 0.5)).filter(|fit| fit.cost < nearer.cost)
        };
        if let Some(fit) = replacement {
            self.corners[last] = fit;
            return;
        }
        for index in 1..=last {
            self.corners[index] =
                self.between(&self.corners[0].point, &self.corners[index].point, 0.5);
        }
    }
}
