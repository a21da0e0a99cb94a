//! The minimum: its star and label, its flat stretch, or the way to it.

use kurbo::Point;

use super::{Annotator, Marker, Wish, arrowhead, spot};
use crate::analysis::Study;
use crate::descent::Step;
use crate::draw::captions;
use crate::draw::moments::Moment;
use crate::draw::placer::SOLID;
use crate::request::Panel;
use crate::scene::geometry::polygon;
use crate::scene::{Color, Layer, Pen};

impl Annotator<'_, '_> {
    pub(super) fn draw_minimum(&mut self, index: usize) -> Option<Wish> {
        let (analysis, palette) = (self.canvas.analysis, self.canvas.palette);
        let study = &analysis.studies[index];
        let minimum = study.minima.lowest.as_ref()?;
        let constraint = study
            .terrain
            .as_ref()
            .and_then(|terrain| terrain.constraint);
        let step = spot(
            study,
            &minimum.theta,
            constraint.map_or(minimum.cost, |constraint| constraint.height),
        );
        self.draw_flat_stretch(study, step.cost);
        let (name, color) = (
            study.minimum_name(analysis),
            self.own_color(index, palette.ink),
        );
        let Some(at) = self.projection.locate(&step) else {
            return self.point_the_way(&step, &name, color);
        };

        let mark = study.mark_on_minimum();
        let from = mark.map_or(Moment::ALWAYS, |mark| Moment::Marks(mark + 1));
        self.marker(Marker::Minimum, at, palette.star, from);
        if mark.is_some() {
            // Beside a fit panel, red belongs to another θ.
            let color = if self.canvas.look.shows(Panel::Fit) {
                Color::BLACK
            } else {
                palette.accent(0, 1.0).color
            };
            let mut dot = Layer::default();
            dot.dot(at, 2.3, color);
            self.canvas.reveal(from, dot);
        }

        let (place, cost) = (
            captions::location(analysis, study, minimum),
            captions::cost_text(study, minimum.cost),
        );
        let point = captions::coordinates(study, &step.point).join(", ");
        let (compact, height) = match constraint {
            None => (format!("J({point}) = {cost}"), format!("J = {cost}")),
            // The contours leave the penalty out, and this cost does not.
            Some(_) => (
                format!("({point})\npenalised J = {cost}"),
                format!("penalised\nJ = {cost}"),
            ),
        };
        let heading = name + study.minimum_caveat();
        let narrow_heading = heading.replace(" (", "\n(").replace(" with ", "\nwith ");
        let mut wordings = vec![
            if step.point.len() == 1 {
                format!("{heading}\n{place},  {height}")
            } else {
                format!("{heading}\n{compact}")
            },
            format!("{narrow_heading}\n{}\n{height}", place.replace(", ", "\n")),
            format!(
                "{}{}\n{compact}",
                if study.slice.cost.is_convex() {
                    "minimum"
                } else {
                    "lowest"
                },
                study.minimum_caveat()
            ),
            compact,
        ];
        if self.studies.len() > 1 {
            // Several labels must find room, and the subtitle says what is held.
            wordings.drain(..2);
        }
        Some(
            Wish::new([at], wordings, color)
                .around(Marker::Minimum)
                .from(from)
                .vital(true),
        )
    }

    /// An arrow at the edge of the panel, towards a minimum that is out of view.
    fn point_the_way(&mut self, step: &Step, name: &str, color: Color) -> Option<Wish> {
        let goal = self.projection.shares(step).map(|share| share - 0.5);
        let furthest = goal
            .iter()
            .fold(0.0, |most: f64, share| most.max(share.abs()));
        let [middle, tip] = [0.0, 0.49 / furthest].map(|reach| {
            self.projection
                .project(goal.map(|share| 0.5 + share * reach))
        });
        let tail =
            (middle.distance(tip) > 20.0).then(|| tip - (tip - middle).normalize() * 20.0)?;
        let mut layer = Layer::default();
        layer.line(&[tail, tail.lerp(tip, 0.7)], Pen::solid(color, 1.4));
        arrowhead(&mut layer, tip, tip - tail, 9.0, color);
        self.canvas.reveal(Moment::ALWAYS, layer);
        self.placer.avoid([vec![tail, tip]], SOLID);
        Some(Wish::new(
            [tail],
            vec![format!("to the {name}"), "to the minimum".to_owned()],
            color,
        ))
    }

    fn draw_flat_stretch(&mut self, study: &Study, cost: f64) {
        let step = |point: &Vec<f64>| Step {
            iteration: 0,
            point: point.clone(),
            cost,
        };
        let outline: Vec<Point> = study
            .minima
            .flat
            .iter()
            .filter_map(|point| self.projection.locate(&step(point)))
            .collect();
        let (mut layer, palette) = (Layer::default(), self.canvas.palette);
        layer.path(polygon(&outline), None, Some(Pen::solid(palette.best, 5.0)));
        layer.path(
            polygon(&outline),
            Some(palette.star),
            Some(Pen::solid(palette.star, 3.4)),
        );
        self.canvas.reveal(Moment::ALWAYS, layer);
        self.placer.avoid([outline], SOLID);
    }
}
