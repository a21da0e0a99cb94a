//! Random starting values, of the sizes that the data and the formula suggest.

use fastrand::Rng;

use crate::cost::Domain;
use crate::math::formula::{Program, Shift};
use crate::math::vector::Column;

/// Most draws are within this many decades of the typical size, which is only a rough estimate.
const USUAL_DECADES: f64 = 1.8;
/// The rest range this far, for formulas whose sizes were misjudged.
const WIDEST_DECADES: f64 = 3.0;
/// The share of draws that use the wider range.
const WIDE_SHARE: f64 = 0.3;
/// The share of draws that are negative: under half, as most models are written for positive values.
const NEGATIVE_SHARE: f64 = 0.3;
/// The share of draws that take their size from a guess: under half, as it may be poor.
const GUESSED_SHARE: f64 = 0.4;
/// The share of draws that put the c of x − c near a row, since a peak outside the data has no
/// gradient.
const CENTRED_SHARE: f64 = 0.6;
/// Such a c is at least this share of the way to another row, which avoids kinks and poles.
const LEAST_OFFSET: f64 = 0.01;
/// In ranking equal fits, a minus sign counts as much as a factor of e in size.
const MINUS_SIGN: f64 = 1.0;

/// Where the user expects a parameter: a range, or a guess, which is a range of no width.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub from: f64,
    pub to: f64,
}

impl Hint {
    pub fn guess(value: f64) -> Self {
        Self::range(value, value)
    }

    pub fn range(from: f64, to: f64) -> Self {
        Self {
            from: from.min(to),
            to: from.max(to),
        }
    }

    pub fn middle(self) -> f64 {
        self.from.midpoint(self.to)
    }

    pub fn distance(self, value: f64) -> f64 {
        (self.from - value).max(value - self.to).max(0.0)
    }
}

pub struct Starts<'a> {
    columns: Vec<Column>,
    domain: &'a Domain,
    pub guess: &'a [Option<f64>],
    /// Each parameter's likely size, judged by the columns' distance from zero and by their spread.
    sizes: [Vec<f64>; 2],
    shifts: Vec<Shift>,
}

impl<'a> Starts<'a> {
    /// `target` is the column that the output of `program` should resemble. Without one it is about 1.
    pub fn new(
        program: &Program,
        columns: &[Column],
        target: Option<&[f64]>,
        guess: &'a [Option<f64>],
        domain: &'a Domain,
    ) -> Self {
        let measures: [fn(&[f64]) -> f64; 2] = [|column| distance(column, 0.0), spread];
        let sizes = measures.map(|measure| {
            let sizes: Vec<f64> = columns.iter().map(|column| measure(column)).collect();
            program.magnitudes(guess.len(), &sizes, target.map_or(1.0, measure))
        });
        Self {
            columns: columns.to_vec(),
            domain,
            guess,
            sizes,
            shifts: program.shifts(),
        }
    }

    /// A parameter's likely size.
    pub fn size(&self, parameter: usize) -> f64 {
        self.sizes[1][parameter]
    }

    /// The guess, with each parameter that it leaves out at its likely size.
    pub fn default_start(&self) -> Vec<f64> {
        let pairs = self.guess.iter().zip(&self.sizes[0]).enumerate();
        pairs
            .map(|(parameter, (guess, size))| self.inside(parameter, guess.unwrap_or(*size), 0.5))
            .collect()
    }

    /// Moves the `parameters` of `point` that are out of bounds to random places inside.
    pub fn keep_inside(&self, point: &mut [f64], parameters: &[usize], random: &mut Rng) {
        for &parameter in parameters {
            if !self.domain.allows(parameter, point[parameter]) {
                point[parameter] = self.inside(parameter, point[parameter], random.f64());
            }
        }
    }

    /// A value past a lone bound is mirrored in it. Past one of two, it goes a `share` of the way
    /// between them.
    fn inside(&self, parameter: usize, value: f64, share: f64) -> f64 {
        let [from, to] = self.domain.ends(parameter);
        if self.domain.allows(parameter, value) {
            value
        } else if (to - from).is_finite() {
            from + share * (to - from)
        } else {
            2.0 * value.clamp(from, to) - value
        }
    }

    /// Gives new values to some `parameters` of `point`.
    pub fn redraw(&self, point: &mut [f64], parameters: &[usize], random: &mut Rng) {
        let sizes = &self.sizes[random.usize(..2)];
        for &parameter in parameters {
            let size = match self.guess[parameter] {
                Some(guess) if guess != 0.0 && random.f64() < GUESSED_SHARE => guess,
                _ => sizes[parameter],
            };
            let decades = if random.f64() < WIDE_SHARE {
                WIDEST_DECADES * (2.0 * random.f64() - 1.0)
            } else {
                USUAL_DECADES * (random.f64() - random.f64())
            };
            let sign = if random.f64() < NEGATIVE_SHARE {
                -1.0
            } else {
                1.0
            };
            point[parameter] = sign * size * libm::exp10(decades);
        }
        for shift in &self.shifts {
            if parameters.contains(&shift.parameter) && random.f64() < CENTRED_SHARE {
                point[shift.parameter] = shift.centred_on(point, &self.between_rows(random));
            }
        }
    }

    /// A place a little way from one row towards another, so that x − c is seldom exactly zero.
    fn between_rows(&self, random: &mut Rng) -> Vec<f64> {
        let rows = self.columns[0].len();
        let (from, to) = (random.usize(..rows), random.usize(..rows));
        let share = libm::pow(LEAST_OFFSET, random.f64());
        self.columns
            .iter()
            .map(|column| column[from] + share * (column[to] - column[from]))
            .collect()
    }

    /// Ranks fits that cost the same, lowest first: near the guess, then small and positive.
    pub fn tie_rank(&self, point: &[f64]) -> f64 {
        let mut total = 0.0;
        for (parameter, &value) in point.iter().enumerate() {
            let size = self.sizes[1][parameter];
            total += match self.guess[parameter] {
                Some(guess) => point.len() as f64 * libm::log1p((value - guess).abs() / size),
                None => libm::log1p(value.abs() / size) + MINUS_SIGN * f64::from(value < 0.0),
            };
        }
        total
    }
}

/// The root mean square distance from `centre`.
fn distance(column: &[f64], centre: f64) -> f64 {
    let squares: f64 = column.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / column.len() as f64).sqrt()
}

fn spread(column: &[f64]) -> f64 {
    distance(column, column.iter().sum::<f64>() / column.len() as f64)
}
