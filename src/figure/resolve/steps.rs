//! The steps of a descent that have room for a tangent or an arrow.

use super::Resolver;
use crate::analysis::descent::{Descent, Step};
use crate::figure::spec::{LineItem, LineShape, Moment, PanelSpec, Pen};

/// A descent has slowed down long before this many steps.
const MOST_STEPS: usize = 200;
/// About the length of an arrow, as a share of the map.
const ARROW_SPACING: f64 = 0.07;
/// Over all the paths of a figure. More would bury them.
const MOST_ARROWS: usize = 16;

/// The steps in view that lie `spacing` from each earlier one of them, in shares of the axes.
pub(super) fn spaced_steps<'a>(
    panel: &PanelSpec,
    descent: &'a Descent,
    spacing: f64,
) -> Vec<&'a Step> {
    let in_view = descent.steps.iter().filter(|step| {
        let mut values = step.point.iter().zip(&panel.axes);
        values.all(|(&value, axis)| axis.span.contains(value))
    });
    let mut spaced: Vec<&Step> = Vec::new();
    for step in in_view.take(MOST_STEPS) {
        if spaced
            .iter()
            .all(|other| distance(panel, &step.point, &other.point) > spacing)
        {
            spaced.push(step);
        }
    }
    spaced
}

/// In shares of the axes.
fn distance(panel: &PanelSpec, one: &[f64], other: &[f64]) -> f64 {
    let pairs = one.iter().zip(other).zip(&panel.axes);
    let gaps = pairs.map(|((&a, &b), axis)| axis.span.fraction(a) - axis.span.fraction(b));
    gaps.fold(0.0, f64::hypot)
}

impl Resolver<'_> {
    /// On a map, the way that J falls fastest at each step.
    pub(super) fn step_arrows(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let study = self.study(index);
        let star = study.minima.marked().filter(|_| !self.look.hide_minimum);
        let star = star.map(|minimum| study.slice.point(&minimum.theta));
        let pen = Pen::solid(self.palette.ink, 1.2);
        let mut arrows = Vec::new();
        let each = MOST_ARROWS.div_ceil(
            self.shown_descents(panel, index).count().max(1) * self.analysis.studies.len(),
        );
        for (_, descent) in self.shown_descents(panel, index) {
            for step in spaced_steps(panel, descent, ARROW_SPACING)
                .into_iter()
                .take(each)
            {
                let gradient = study.gradient(&step.point);
                let covers_star = star
                    .as_ref()
                    .is_some_and(|star| distance(panel, &step.point, star) < ARROW_SPACING);
                if gradient[0].hypot(gradient[1]).is_normal() && !covers_star {
                    let arrow = LineShape::Arrow {
                        at: [step.point[0], step.point[1]],
                        direction: [-gradient[0], -gradient[1]],
                    };
                    arrows.push(
                        LineItem::new(arrow, pen).shown_from(Moment::Iteration(step.iteration)),
                    );
                }
            }
        }
        arrows
    }
}
