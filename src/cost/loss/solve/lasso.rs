//! Minimises ½‖Ad + b‖² + cᵀd + Σ λⱼ|θⱼ + dⱼ| over the step d, with exact zeros.
//!
//! An active-set method. Given which parameters are not zero, and their signs, the problem is a
//! linear system. A parameter that would change sign stops at zero and leaves the set; one whose
//! gradient exceeds its λ enters. AᵀA is never formed, so nearly dependent columns keep their digits.

use nalgebra::DVector;

use super::tableau::Tableau;
use crate::cost::loss::term::sign;
use crate::math::tolerance::ARITHMETIC_ERROR;
use crate::math::vector::dot;

/// Changes to the set, per parameter, after which the method is taken to be cycling.
const CHANGES: usize = 100;
/// An exchange of dependent columns must save this share of λ, so that ties cannot cycle.
const LEAST_EXCHANGE_GAIN: f64 = 1e-10;

pub struct Lasso<'a> {
    /// θ.
    pub start: &'a DVector<f64>,
    /// c, which must be a combination of A's rows.
    pub linear: &'a DVector<f64>,
    /// Each λⱼ.
    pub strengths: &'a DVector<f64>,
    /// Whether A's columns are known to be independent, however little rounding shows of that.
    pub has_full_rank: bool,
}

impl Lasso<'_> {
    /// `tableau` holds A and b. Where θⱼ + dⱼ should be zero, dⱼ is exactly −θⱼ.
    pub fn best_step(&self, tableau: Tableau) -> Option<DVector<f64>> {
        let size = self.start.len();
        let mut set = ActiveSet {
            lasso: self,
            tableau,
            step: DVector::zeros(size),
            signs: self.start.map(sign),
            excluded: vec![false; size],
        };
        for column in 0..size {
            if self.start[column] != 0.0 || self.strengths[column] == 0.0 {
                set.add_from_start(column);
            }
        }
        for _ in 0..CHANGES * size {
            if !set.step_within_signs() {
                continue;
            }
            match set.most_violating() {
                Some(candidate) => set.add(candidate),
                None => return Some(set.step),
            }
        }
        None
    }
}

struct ActiveSet<'a> {
    lasso: &'a Lasso<'a>,
    /// Its b is kept at Ad + b.
    tableau: Tableau,
    step: DVector<f64>,
    signs: DVector<f64>,
    /// Parameters whose gradient exceeded λ only by rounding.
    excluded: Vec<bool>,
}

/// A parameter outside the set, and the way in which it would move.
#[derive(Clone, Copy)]
struct Candidate {
    column: usize,
    side: f64,
}

/// Where a move first brings a parameter of the set to zero.
#[derive(Clone, Copy)]
struct Stop {
    place: usize,
    distance: f64,
}

impl ActiveSet<'_> {
    fn value(&self, column: usize) -> f64 {
        self.lasso.start[column] + self.step[column]
    }

    /// Moves towards the best step with these signs. False if a parameter left on the way.
    fn step_within_signs(&mut self) -> bool {
        let Lasso {
            linear, strengths, ..
        } = self.lasso;
        let chosen = self.tableau.chosen().iter();
        let slopes = chosen.map(|&j| linear[j] + strengths[j] * self.signs[j]);
        // At the best step, the set's rows of Ad + b are minus these.
        let balance = self.tableau.solve_transposed(slopes.collect());
        let rows = balance.iter().zip(self.tableau.b());
        let change: Vec<f64> = rows.map(|(balance, row)| -balance - row).collect();
        let direction = self.tableau.solve(&change);

        let stop = self
            .first_stop(&direction)
            .filter(|stop| stop.distance < 1.0);
        let distance = stop.map_or(1.0, |stop| stop.distance);
        for (row, balance) in self.tableau.b_mut().iter_mut().zip(&balance) {
            *row = (1.0 - distance) * *row - distance * balance;
        }
        self.advance(&direction, distance);
        if let Some(stop) = stop {
            self.excluded[self.tableau.chosen()[stop.place]] = stop.distance == 0.0;
            self.remove(stop.place);
        }
        stop.is_none()
    }

    fn first_stop(&self, direction: &DVector<f64>) -> Option<Stop> {
        let chosen = self.tableau.chosen().iter().enumerate();
        chosen
            .filter(|&(place, &j)| {
                self.lasso.strengths[j] > 0.0 && self.signs[j] * direction[place] < 0.0
            })
            .map(|(place, &j)| Stop {
                place,
                distance: (-self.value(j) / direction[place]).max(0.0),
            })
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn advance(&mut self, direction: &DVector<f64>, distance: f64) {
        for (&j, speed) in self.tableau.chosen().iter().zip(direction) {
            self.step[j] += distance * speed;
        }
    }

    fn remove(&mut self, place: usize) {
        let column = self.tableau.chosen()[place];
        self.step[column] = -self.lasso.start[column];
        self.tableau.leave(place);
    }

    /// The parameter outside the set whose gradient most exceeds its λ, relative to its column's
    /// norm.
    fn most_violating(&self) -> Option<Candidate> {
        let Lasso {
            linear, strengths, ..
        } = self.lasso;
        let residual = self.tableau.b();
        let length = dot(residual, residual).sqrt();
        let mut is_open: Vec<bool> = self.excluded.iter().map(|excluded| !excluded).collect();
        for &j in self.tableau.chosen() {
            is_open[j] = false;
        }
        let mut most = 0.0;
        let mut candidate = None;
        for column in (0..strengths.len()).filter(|&j| is_open[j] && self.value(j) == 0.0) {
            let size = self.tableau.size(column);
            let slope = dot(self.tableau.column(column), residual) + linear[column];
            let noise = ARITHMETIC_ERROR * (size * length + linear[column].abs());
            let excess = (slope.abs() - strengths[column] - noise) / size;
            if excess > most {
                most = excess;
                let side = -sign(slope);
                candidate = Some(Candidate { column, side });
            }
        }
        candidate
    }

    fn is_spanned(&self, column: usize) -> bool {
        !self.lasso.has_full_rank && self.tableau.spans(column)
    }

    /// Brings a parameter of the starting θ into the set, or else to zero.
    fn add_from_start(&mut self, column: usize) {
        if !self.is_spanned(column) {
            return self.tableau.enter(column);
        }
        let side = self.signs[column];
        if !self.exchange(Candidate { column, side }) {
            self.exchange(Candidate {
                column,
                side: -side,
            });
        }
    }

    fn add(&mut self, candidate: Candidate) {
        self.signs[candidate.column] = candidate.side;
        if !self.is_spanned(candidate.column) {
            self.tableau.enter(candidate.column);
        } else if !self.exchange(candidate) {
            self.excluded[candidate.column] = true;
        }
    }

    /// Moves a dependent column against those that make it up, until one of them all is at zero.
    /// No prediction changes. False if the column would grow for no saving.
    fn exchange(&mut self, Candidate { column, side }: Candidate) -> bool {
        let strengths = self.lasso.strengths;
        let direction = self.tableau.clean_shares(column) * -side;
        let chosen = self.tableau.chosen().iter().zip(&direction);
        let saving: f64 = chosen
            .map(|(&j, speed)| -strengths[j] * self.signs[j] * speed)
            .sum();
        let stop = self.first_stop(&direction);
        let left = self.value(column).abs();
        if side == self.signs[column] {
            if saving <= strengths[column] * (1.0 + LEAST_EXCHANGE_GAIN) {
                return false;
            }
        } else if stop.is_none_or(|stop| stop.distance >= left) {
            self.advance(&direction, left);
            self.step[column] = -self.lasso.start[column];
            return true;
        }
        let Some(stop) = stop else {
            return false;
        };
        self.advance(&direction, stop.distance);
        self.step[column] += side * stop.distance;
        self.remove(stop.place);
        self.tableau.enter(column);
        true
    }
}
