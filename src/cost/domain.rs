//! The box that `--bound` keeps the parameters in.

const OPEN: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The least and greatest value of each parameter. An open end is infinite, and by default all are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain(Vec<[f64; 2]>);

impl Domain {
    pub fn ends(&self, parameter: usize) -> [f64; 2] {
        self.0.get(parameter).copied().unwrap_or(OPEN)
    }

    pub fn set(&mut self, parameter: usize, ends: [f64; 2]) {
        self.0.resize(self.0.len().max(parameter + 1), OPEN);
        self.0[parameter] = ends;
    }

    /// The domain of these parameters, in this order.
    pub fn select(&self, parameters: &[usize]) -> Self {
        Self(parameters.iter().map(|&index| self.ends(index)).collect())
    }

    pub fn is_bounded(&self, parameter: usize) -> bool {
        self.ends(parameter) != OPEN
    }

    pub fn is_open(&self) -> bool {
        self.0.iter().all(|ends| *ends == OPEN)
    }

    pub fn allows(&self, parameter: usize, value: f64) -> bool {
        let [from, to] = self.ends(parameter);
        !(value < from || value > to)
    }

    pub fn contains(&self, point: &[f64]) -> bool {
        (0..point.len().min(self.0.len())).all(|index| self.allows(index, point[index]))
    }

    /// Whether a parameter at `value` is on a bound that a `step` would cross.
    pub fn blocks(&self, parameter: usize, value: f64, step: f64) -> bool {
        let [from, to] = self.ends(parameter);
        (value <= from && step < 0.0) || (value >= to && step > 0.0)
    }

    pub fn is_on_bound(&self, parameter: usize, value: f64) -> bool {
        self.ends(parameter).contains(&value)
    }

    /// "0 ≤ p ≤ 1", for a parameter that is bounded.
    pub fn inequality(
        &self,
        parameter: usize,
        symbol: &str,
        number: impl Fn(f64) -> String,
    ) -> Option<String> {
        match self
            .ends(parameter)
            .map(|end| end.is_finite().then(|| number(end)))
        {
            [Some(from), Some(to)] => Some(format!("{from} ≤ {symbol} ≤ {to}")),
            [Some(from), None] => Some(format!("{symbol} ≥ {from}")),
            [None, Some(to)] => Some(format!("{symbol} ≤ {to}")),
            [None, None] => None,
        }
    }

    /// The nearest point inside.
    pub fn clamped(&self, mut point: Vec<f64>) -> Vec<f64> {
        for (value, &[from, to]) in point.iter_mut().zip(&self.0) {
            *value = value.clamp(from, to);
        }
        point
    }
}
