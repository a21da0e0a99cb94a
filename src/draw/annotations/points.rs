//! Marked points, and the arrow towards one that is out of view.

use super::{AnchoredLabel, Annotator};
use crate::draw::marker::arrowhead;
use crate::draw::placer::SOLID;
use crate::draw::scene::Layer;
use crate::figure::spec::{Label, Moment, Pen, PointItem, Position, Priority};
use crate::math::geometry::polygon;

/// A note is wrapped at this share of its panel's width.
const NOTE_WIDTH: f64 = 0.55;
const DOT_RADIUS: f64 = 2.3;
/// The arrow ends this share of the way from the middle to the edge.
const ARROW_REACH: f64 = 0.98;
const ARROW_LENGTH: f64 = 20.0;

impl Annotator<'_, '_> {
    pub(super) fn draw_point(&mut self, point: &PointItem) -> Option<AnchoredLabel> {
        let PointItem { marker, color, .. } = *point;
        self.draw_level_set(&point.level_set);
        let Some(at) = self.projection.locate(point.at) else {
            return self.point_the_way(point.at, point.pointer.as_ref()?);
        };
        let at = at + marker.offset();
        let mut layer = Layer::default();
        if !self.is_hidden(point.at) {
            marker.draw(&mut layer, at, color, self.canvas.palette);
        } else if point.shows_through {
            marker.draw_ghost(&mut layer, at, color, self.canvas.palette);
        } else {
            return None;
        }
        if let Some(color) = point.dot {
            layer.dot(at, DOT_RADIUS, color);
        }
        self.canvas.reveal(point.from, layer);
        self.placer.take_around(at, marker.radius());
        let mut label = AnchoredLabel::new(&point.label, [at], point.from).around(marker);
        if label.priority == Priority::Note {
            label = label.wrapped(NOTE_WIDTH * self.placer.area().width());
        }
        Some(label)
    }

    fn point_the_way(&mut self, position: Position, label: &Label) -> Option<AnchoredLabel> {
        let offsets = self.projection.shares(position).map(|share| share - 0.5);
        let furthest = offsets.map(f64::abs).into_iter().fold(0.0, f64::max);
        let at_edge = offsets.map(|offset| 0.5 + 0.5 * ARROW_REACH * offset / furthest);
        let middle = self.projection.project([0.5; 3]);
        let tip = self.projection.project(at_edge);
        let has_room = middle.distance(tip) > ARROW_LENGTH;
        let tail = has_room.then(|| tip - (tip - middle).normalize() * ARROW_LENGTH)?;
        let (mut layer, color) = (Layer::default(), label.pen.color);
        layer.line(&[tail, tail.lerp(tip, 0.7)], Pen::solid(color, 1.4));
        arrowhead(&mut layer, tip, tip - tail, 9.0, color);
        self.canvas.reveal(Moment::ALWAYS, layer);
        self.placer.avoid([vec![tail, tip]], SOLID);
        Some(AnchoredLabel::new(label, [tail], Moment::ALWAYS))
    }

    fn draw_level_set(&mut self, positions: &[Position]) {
        let outline: Vec<_> = positions
            .iter()
            .filter_map(|&at| self.projection.locate(at))
            .collect();
        if outline.is_empty() {
            return;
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
