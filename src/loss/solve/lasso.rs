//! Minimises ½‖Ad + b‖² + cᵀd + Σ priceⱼ|θⱼ + dⱼ| over the step d, with exact zeros.
//!
//! An active-set method. Given which parameters are not zero, and their signs, the problem is a
//! linear system. A parameter that would change sign stops at zero and leaves the set; one that is
//! pulled harder than its price enters. AᵀA is never formed, so nearly dependent columns keep their
//! digits.

use nalgebra::DVector;

use super::tableau::Tableau;
use crate::loss::term::sign;
use crate::vector::dot;

/// Changes to the set, per parameter, after which the method is taken to be cycling.
const CHANGES: usize = 100;
/// A pull that tops its price by this share of either's parts may be rounding.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// A trade between dependent columns must save this share of a price.
const WORTH_TRADING: f64 = 1e-10;

pub struct Lasso<'a> {
    /// θ.
    pub start: &'a DVector<f64>,
    /// c, which must be a combination of A's rows.
    pub linear: &'a DVector<f64>,
    pub prices: &'a DVector<f64>,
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
            barred: vec![false; size],
        };
        for column in 0..size {
            if self.start[column] != 0.0 || self.prices[column] == 0.0 {
                set.take_over(column);
            }
        }
        for _ in 0..CHANGES * size {
            if !set.settle() {
                continue;
            }
            match set.most_pulled() {
                Some(pull) => set.admit(pull),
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
    /// Parameters whose pull has turned out to be rounding.
    barred: Vec<bool>,
}

/// A parameter outside the set, and the way in which it would move.
#[derive(Clone, Copy)]
struct Pull {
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
    fn settle(&mut self) -> bool {
        let Lasso { linear, prices, .. } = self.lasso;
        let chosen = self.tableau.chosen().iter();
        let slopes = chosen.map(|&j| linear[j] + prices[j] * self.signs[j]);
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
            self.barred[self.tableau.chosen()[stop.place]] = stop.distance == 0.0;
            self.expel(stop.place);
        }
        stop.is_none()
    }

    fn first_stop(&self, direction: &DVector<f64>) -> Option<Stop> {
        let chosen = self.tableau.chosen().iter().enumerate();
        chosen
            .filter(|&(place, &j)| {
                self.lasso.prices[j] > 0.0 && self.signs[j] * direction[place] < 0.0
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

    fn expel(&mut self, place: usize) {
        let column = self.tableau.chosen()[place];
        self.step[column] = -self.lasso.start[column];
        self.tableau.leave(place);
    }

    /// The parameter outside the set whose pull most exceeds its price, for its column's size.
    fn most_pulled(&self) -> Option<Pull> {
        let Lasso { linear, prices, .. } = self.lasso;
        let residual = self.tableau.b();
        let length = dot(residual, residual).sqrt();
        let mut is_open: Vec<bool> = self.barred.iter().map(|barred| !barred).collect();
        for &j in self.tableau.chosen() {
            is_open[j] = false;
        }
        let mut most = 0.0;
        let mut pull = None;
        for column in (0..prices.len()).filter(|&j| is_open[j] && self.value(j) == 0.0) {
            let size = self.tableau.size(column);
            let slope = dot(self.tableau.column(column), residual) + linear[column];
            let noise = ROUNDING * (size * length + linear[column].abs());
            let excess = (slope.abs() - prices[column] - noise) / size;
            if excess > most {
                most = excess;
                let side = -sign(slope);
                pull = Some(Pull { column, side });
            }
        }
        pull
    }

    fn is_spanned(&self, column: usize) -> bool {
        !self.lasso.has_full_rank && self.tableau.spans(column)
    }

    /// Brings a parameter of the starting θ into the set, or else to zero.
    fn take_over(&mut self, column: usize) {
        if !self.is_spanned(column) {
            return self.tableau.enter(column);
        }
        let side = self.signs[column];
        if !self.trade(Pull { column, side }) {
            self.trade(Pull {
                column,
                side: -side,
            });
        }
    }

    fn admit(&mut self, pull: Pull) {
        self.signs[pull.column] = pull.side;
        if !self.is_spanned(pull.column) {
            self.tableau.enter(pull.column);
        } else if !self.trade(pull) {
            self.barred[pull.column] = true;
        }
    }

    /// Moves a dependent column against those that make it up, until one of them all is at zero.
    /// No row notices. False if the column would grow for no saving.
    fn trade(&mut self, Pull { column, side }: Pull) -> bool {
        let prices = self.lasso.prices;
        let direction = self.tableau.clean_shares(column) * -side;
        let chosen = self.tableau.chosen().iter().zip(&direction);
        let saving: f64 = chosen
            .map(|(&j, speed)| -prices[j] * self.signs[j] * speed)
            .sum();
        let stop = self.first_stop(&direction);
        let left = self.value(column).abs();
        if side == self.signs[column] {
            if saving <= prices[column] * (1.0 + WORTH_TRADING) {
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
        self.expel(stop.place);
        self.tableau.enter(column);
        true
    }
}
