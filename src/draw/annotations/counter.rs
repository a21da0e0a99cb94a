//! In a frame of a descent, its number, and its cost if there is one path.

use std::sync::Arc;

use kurbo::{Point, Rect};

use super::Annotator;
use crate::analysis::descent::Descent;
use crate::draw::canvas::{LABEL_TEXT, plate};
use crate::draw::placer::PADDING;
use crate::figure::spec::Moment;

impl Annotator<'_, '_> {
    pub fn count_steps(&mut self) {
        let (analysis, palette) = (self.canvas.analysis, self.canvas.palette);
        let fonts = Arc::clone(self.canvas.fonts);
        let words = Arc::clone(&self.canvas.words);
        let descents: Vec<&Descent> = self
            .studies
            .iter()
            .flat_map(|&index| &analysis.studies[index].descents)
            .collect();
        let Some(last) = descents.iter().map(|descent| descent.iterations).max() else {
            return;
        };
        let only = (descents.len() == 1).then(|| descents[0].clone());
        let name = words.cost_name(&analysis.studies[self.studies[0]]);
        // The longest costs of a run are at its ends. A frame that needs more room widens its plate.
        let ends = [&descents[0].steps[0], descents[0].end()];
        let sizes = ends.map(|step| {
            let cost = only.as_ref().map(|_| step.cost);
            fonts
                .set(&words.step_counter(last, &name, cost), LABEL_TEXT)
                .size()
        });
        let Some(placement) = self.placer.along_edge(sizes[0].max(sizes[1])) else {
            return;
        };
        self.placer.commit(placement);
        let right_edge = self.placer.area().x1;
        self.canvas.animate(move |moment, layer| {
            let Moment::Iteration(iteration) = moment else {
                return;
            };
            let step = only
                .as_ref()
                .and_then(|only| only.steps_by(iteration).last());
            let counter = words.step_counter(iteration, &name, step.map(|step| step.cost));
            let text = fonts.set(&counter, LABEL_TEXT);
            let width = placement
                .rect
                .width()
                .max(text.size().width + PADDING.width);
            let x0 = placement.rect.x0.min(right_edge - width);
            let rect = Rect::new(x0, placement.rect.y0, x0 + width, placement.rect.y1);
            plate(layer, rect, palette);
            let left = Point::new(x0 + PADDING.width / 2.0, rect.center().y);
            layer.text_from(text, left, palette.ink);
        });
    }
}
