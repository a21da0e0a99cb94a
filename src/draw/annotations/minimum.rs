//! The minimum: its star and label, its flat stretch, or the way to it.

use kurbo::Point;

use super::{Annotator, Ground, Label, arrowhead, spot};
use crate::analysis::Study;
use crate::analysis::descent::Step;
use crate::draw::key::{Entry, Topic};
use crate::draw::placer::SOLID;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Marker, Moment, Pen};
use crate::math::geometry::polygon;
use crate::request::Panel;

/// The arrow towards a minimum that is out of view ends this share of the way from the middle to the edge.
const ARROW_REACH: f64 = 0.98;
const ARROW_LENGTH: f64 = 20.0;

impl Annotator<'_, '_> {
    pub(super) fn draw_minimum(&mut self, index: usize) -> Option<Label> {
        let palette = self.canvas.palette;
        let study = &self.canvas.analysis.studies[index];
        let minimum = study.minima.marked()?;
        let step = spot(study, &minimum.theta, minimum.cost);
        self.draw_flat_stretch(study, minimum.cost);

        let color = self.own_color(index, palette.ink);
        let mark = study.mark_on_minimum();
        let from = mark.map_or(Moment::ALWAYS, |mark| Moment::Marks(mark + 1));
        let Some((marker, at)) = self.mark(Marker::Minimum, &step, palette.star, from) else {
            return self.point_the_way(study, &step, color);
        };
        if mark.is_some() && marker == Marker::Minimum {
            self.draw_mark_on_star(at, from);
        }
        let words = &self.canvas.words;
        let entry = words.minimum_caption(study).map(|text| Entry {
            from,
            ..Entry::of_marker(Topic::Minimum(index), marker, palette.star, text)
        });
        let label = Label::new([at], words.minimum_label(study), color)
            .around(marker)
            .from(from)
            .vital(true);
        // On colour a plate hides something, and the key already names the star.
        let brief = match self.ground {
            Ground::Paper => words.minimum_brief(study),
            Ground::Color => Vec::new(),
        };
        Some(label.or_key(entry).briefly(brief))
    }

    fn draw_mark_on_star(&mut self, at: Point, from: Moment) {
        // Beside a fit panel, red belongs to another θ.
        let color = if self.canvas.look.shows(Panel::Fit) {
            Color::BLACK
        } else {
            self.canvas.palette.accent(0, 1.0).color
        };
        let mut dot = Layer::default();
        dot.dot(at, 2.3, color);
        self.canvas.reveal(from, dot);
    }

    /// An arrow at the edge of the panel, towards a minimum that is out of view.
    fn point_the_way(&mut self, study: &Study, step: &Step, color: Color) -> Option<Label> {
        let offsets = self.projection.shares(step).map(|share| share - 0.5);
        let furthest = offsets.map(f64::abs).into_iter().fold(0.0, f64::max);
        let at_edge = offsets.map(|offset| 0.5 + 0.5 * ARROW_REACH * offset / furthest);
        let middle = self.projection.project([0.5; 3]);
        let tip = self.projection.project(at_edge);
        let has_room = middle.distance(tip) > ARROW_LENGTH;
        let tail = has_room.then(|| tip - (tip - middle).normalize() * ARROW_LENGTH)?;
        let mut layer = Layer::default();
        layer.line(&[tail, tail.lerp(tip, 0.7)], Pen::solid(color, 1.4));
        arrowhead(&mut layer, tip, tip - tail, 9.0, color);
        self.canvas.reveal(Moment::ALWAYS, layer);
        self.placer.avoid([vec![tail, tip]], SOLID);
        let wordings = self.canvas.words.way_to_minimum(study);
        Some(Label::new([tail], wordings, color))
    }

    fn draw_flat_stretch(&mut self, study: &Study, cost: f64) {
        let mut outline = Vec::new();
        for point in &study.minima.flat {
            outline.extend(self.projection.locate(&Step {
                iteration: 0,
                point: point.clone(),
                cost,
            }));
        }
        let palette = self.canvas.palette;
        let (rim, body) = (Pen::solid(palette.best, 5.0), Pen::solid(palette.star, 3.4));
        let mut layer = Layer::default();
        layer.path(polygon(&outline), None, Some(rim));
        layer.path(polygon(&outline), Some(palette.star), Some(body));
        self.canvas.reveal(Moment::ALWAYS, layer);
        self.placer.avoid([outline], SOLID);
    }
}
