//! In a frame of a descent, its number, and its cost if there is one path.

use std::sync::Arc;

use kurbo::{Point, Rect};

use super::Annotator;
use crate::draw::canvas::{LABEL_TEXT, plate};
use crate::draw::placer::PADDING;
use crate::figure::spec::{Moment, StepCounter};

impl Annotator<'_, '_> {
    pub fn count_steps(&mut self, counter: Option<&StepCounter>) {
        let Some(StepCounter {
            last,
            cost_name,
            costs,
        }) = counter.cloned()
        else {
            return;
        };
        let palette = self.canvas.palette;
        let fonts = Arc::clone(self.canvas.fonts);
        let words = Arc::clone(&self.canvas.words);
        // The longest costs of a run are at its ends. A frame that needs more room widens its plate.
        let sizes = [costs.first(), costs.last()].map(|step| {
            let counter = words.step_counter(last, &cost_name, step.map(|&(_, cost)| cost));
            fonts.set(&counter, LABEL_TEXT).size()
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
            let step = costs.iter().rfind(|&&(done, _)| done <= iteration);
            let counter = words.step_counter(iteration, &cost_name, step.map(|&(_, cost)| cost));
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
