//! Facts about a study that the figure and the summary both state, so that they always agree.

use super::{Analysis, MinimumKind, Study, Terrain};
use crate::number::exact;
use crate::request::{Interval, Loss, Scale};

impl Study {
    pub fn scale(&self) -> Scale {
        self.cost
            .scoring()
            .map_or(Scale::None, |model| model.data.scale)
    }

    pub fn gradient(&self, point: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; point.len()];
        self.slice.gradient(point, None, &mut gradient);
        gradient
    }

    /// The first mark that cannot be told from the minimum in this view.
    pub fn mark_on_minimum(&self) -> Option<usize> {
        let (minimum, view) = (self.minima.lowest.as_ref()?, self.terrain.as_ref()?.view());
        let is_on = |theta: &[f64]| {
            self.slice
                .moving
                .iter()
                .zip(&view)
                .all(|(&j, range)| (theta[j] - minimum.theta[j]).abs() <= 1e-6 * range.span())
        };
        self.marks.iter().position(|mark| is_on(&mark.theta))
    }

    pub fn marks_off_minimum(&self) -> impl Iterator<Item = usize> {
        let shared = self.mark_on_minimum();
        (0..self.marks.len()).filter(move |&mark| Some(mark) != shared)
    }

    /// The lowest and highest J worth showing. Beside a pole, that is less than all of it.
    pub fn cost_extremes(&self, terrain: &Terrain) -> Vec<f64> {
        let costs = terrain.grid.costs();
        let all = Interval::around(costs.iter().copied());
        let mut extremes = all.ends();
        if self.cost.scoring().is_none() {
            let spread = terrain.grid.spread();
            let [low, high] = [3, 97].map(|percent| {
                spread
                    .get(spread.len() * percent / 100)
                    .copied()
                    .unwrap_or(0.0)
            });
            let bulk = high - low;
            if bulk > 0.0 && all.span() > 8.0 * bulk {
                extremes = [
                    all.from().max(low - 0.5 * bulk),
                    all.to().min(high + 0.5 * bulk),
                ];
            }
        }
        let minimum = self
            .minima
            .lowest
            .iter()
            .filter(|minimum| minimum.in_view && terrain.constraint.is_none());
        // A logarithmic axis cannot reach zero, and stops at the least cost above it.
        let least_positive = costs
            .iter()
            .copied()
            .filter(|&cost| cost > 0.0)
            .fold(extremes[1], f64::min);
        extremes
            .into_iter()
            .chain(minimum.map(|minimum| minimum.cost))
            .chain([least_positive])
            .collect()
    }

    /// "global minimum", "minimum with θ₀ = 0" or "lowest found".
    pub fn minimum_name(&self, analysis: &Analysis) -> String {
        match self.minima.lowest.as_ref().map(|minimum| minimum.kind) {
            Some(MinimumKind::Global) => "global minimum".to_owned(),

            Some(MinimumKind::Constrained) => {
                let fixed = analysis.plan.fixed().into_iter().enumerate();
                let fixed: Vec<String> = fixed
                    .filter_map(|(index, value)| {
                        Some(format!(
                            "{} = {}",
                            analysis.parameters.symbol(index),
                            exact(value?)
                        ))
                    })
                    .collect();
                format!(
                    "minimum with {}",
                    if fixed.len() > 2 {
                        format!("{} fixed", fixed.len())
                    } else {
                        fixed.join(", ")
                    }
                )
            }
            _ => "lowest found".to_owned(),
        }
    }

    pub fn why_no_minimum(&self) -> &'static str {
        match self.cost.scoring().map(|model| model.loss) {
            Some(Loss::Logistic) => "no minimum: the classes are separable",
            Some(_) => "no minimum found: J keeps falling as the sigmoid sharpens",
            None => "no minimum: J falls without limit",
        }
    }
}
