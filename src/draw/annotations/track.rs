//! A descent's path as it appears in one panel.

use kurbo::{ParamCurve, Point, QuadBez};

use super::marker::{Marker, arrowhead};
use super::projection::Projection;
use crate::descent::{Descent, Step};
use crate::draw::palette::Palette;
use crate::scene::geometry::thinned;
use crate::scene::{Layer, Pen};

/// Steps at least this far apart get a dot, and these an arrowhead too.
const DOT_SPACING: f64 = 4.5;
const ARROW_SPACING: f64 = 20.0;

/// The visible part of one update.
#[derive(Clone, Debug)]
struct Leg {
    /// Straight, unless the track hops.
    curve: QuadBez,
    iteration: usize,
    /// Whether it ends in view.
    arrives: bool,
    /// Whether it is one update, and not many that were sampled.
    is_single: bool,
}

impl Leg {
    fn length(&self) -> f64 {
        self.curve.p0.distance(self.curve.p2)
    }

    /// Its points after the first.
    fn points(&self) -> impl Iterator<Item = Point> {
        let pieces = if self.curve.p1 == self.curve.p0.midpoint(self.curve.p2) {
            1
        } else {
            20
        };
        (1..=pieces).map(move |piece| self.curve.eval(f64::from(piece) / f64::from(pieces)))
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub pen: Pen,
    pub start: Option<Point>,
    legs: Vec<Leg>,
    /// Whether to show direction, which a plot against time has no need of.
    directed: bool,
}

impl Track {
    pub fn new(descent: &Descent, projection: &dyn Projection, pen: Pen, directed: bool) -> Self {
        let leg = |[from, to]: &[Step; 2]| {
            let [a, b] = projection.span(from, to)?;
            let (arrives, is_single) = (
                projection.locate(to).is_some(),
                to.iteration == from.iteration + 1,
            );
            Some(Leg {
                curve: QuadBez::new(a, a.midpoint(b), b),
                iteration: to.iteration,
                arrives,
                is_single,
            })
        };
        let mut legs: Vec<Leg> = descent.steps.array_windows().filter_map(leg).collect();
        if descent.diverged() {
            // Once it is gone for good, its ever wilder swings across the frame teach nothing.
            legs.truncate(
                legs.iter()
                    .rposition(|leg| leg.arrives)
                    .map_or(1, |last| last + 2),
            );
        }
        Self {
            pen,
            start: projection.locate(&descent.steps[0]),
            legs,
            directed,
        }
    }

    /// In a round bowl every path keeps to one straight line, where it covers any other.
    pub fn is_straight(&self) -> bool {
        let Some(first) = self.legs.first().filter(|_| self.legs.len() > 1) else {
            return false;
        };
        let (origin, heading) = (
            first.curve.p0,
            (first.curve.p2 - first.curve.p0).normalize(),
        );
        self.legs
            .iter()
            .all(|leg| (leg.curve.p2 - origin).cross(heading).abs() < 0.5)
    }

    pub fn turns_back(&self) -> bool {
        let chord = |leg: &Leg| leg.curve.p2 - leg.curve.p0;
        self.legs
            .array_windows()
            .any(|[leg, next]| chord(leg).dot(chord(next)) < 0.0)
    }

    /// Bends each long step into a hop to its left. The steps' ends stay where they are.
    pub fn hop(&mut self) {
        for leg in self
            .legs
            .iter_mut()
            .filter(|leg| leg.length() > 3.0 * DOT_SPACING)
        {
            let chord = leg.curve.p2 - leg.curve.p0;
            leg.curve.p1 -= chord.turn_90() * (0.3f64).min(3.2 / leg.length().sqrt());
        }
    }

    fn legs_by(&self, iteration: usize) -> &[Leg] {
        &self.legs[..self.legs.partition_point(|leg| leg.iteration <= iteration)]
    }

    pub fn lines(&self, iteration: usize) -> Vec<Vec<Point>> {
        let points = |legs: &[Leg]| {
            std::iter::once(legs[0].curve.p0)
                .chain(legs.iter().flat_map(Leg::points))
                .collect::<Vec<_>>()
        };
        self.legs_by(iteration)
            .chunk_by(|leg, _| leg.arrives)
            .map(|legs| thinned(&points(legs)))
            .collect()
    }

    pub fn length(&self) -> f64 {
        self.legs.iter().map(Leg::length).sum()
    }

    pub fn end(&self) -> Option<Point> {
        self.legs.last().map(|leg| leg.curve.p2)
    }

    /// Points evenly spaced along it from the end backwards, each with the iteration that passes it.
    pub fn waypoints(&self, count: usize) -> Vec<(Point, usize)> {
        let spacing = (self.length() / count as f64).max(4.0);
        let (mut points, mut next) = (Vec::new(), 0.0);
        for leg in self.legs.iter().rev() {
            while next < leg.length() {
                points.push((leg.curve.eval(1.0 - next / leg.length()), leg.iteration));
                next += spacing;
            }
            next -= leg.length();
        }
        points.extend(self.start.map(|start| (start, 0)));
        points
    }

    /// Draws it as far as `iteration`, with a rim of paper if it lies on colour.
    pub fn draw(&self, layer: &mut Layer, iteration: usize, palette: Palette, rimmed: bool) {
        let (lines, color) = (self.lines(iteration), self.pen.color);
        let rim =
            rimmed.then(|| Pen::solid(palette.paper.with_opacity(0.75), self.pen.width + 1.4));
        for pen in rim.into_iter().chain([self.pen]) {
            lines.iter().for_each(|line| layer.line(line, pen));
        }
        let legs = self.legs_by(iteration);
        let spaced = |spacing: f64| {
            legs.iter()
                .filter(move |leg| leg.is_single && leg.length() >= spacing)
        };
        if self
            .legs
            .iter()
            .filter(|leg| leg.length() >= DOT_SPACING)
            .count()
            <= 150
        {
            spaced(DOT_SPACING)
                .filter(|leg| leg.arrives)
                .for_each(|leg| layer.dot(leg.curve.p2, 1.2 * self.pen.width, color));
        }
        for leg in spaced(ARROW_SPACING).take(if self.directed { 20 } else { 0 }) {
            let (curve, share) = (leg.curve, 0.5 + 4.0 / leg.length());
            arrowhead(layer, curve.eval(share), curve.p2 - curve.p0, 7.0, color);
        }
        if let Some(start) = self.start {
            Marker::Start.draw(layer, start, color, palette);
        }
        match legs.last() {
            Some(leg) if leg.arrives => Marker::End.draw(layer, leg.curve.p2, color, palette),
            Some(Leg { curve, .. }) => arrowhead(layer, curve.p2, curve.p2 - curve.p1, 10.0, color),
            None => {}
        }
    }
}
