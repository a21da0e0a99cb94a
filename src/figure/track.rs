//! A descent's path as it appears in one panel.

use kurbo::{Point, Rect};

use super::marker::{Marker, arrowhead};
use super::palette::Palette;
use crate::descent::{Descent, Step};
use crate::scene::geometry::{overlap, thinned};
use crate::scene::{Layer, Pen};

/// Steps at least this far apart get a dot, and these an arrowhead too.
const DOT_SPACING: f64 = 4.5;
const ARROW_SPACING: f64 = 20.0;

/// A position in a panel's box: 0 to 1 along each of up to three axes.
pub type Shares = [f64; 3];

/// How a panel shows points of the cost.
pub trait Projection {
    fn shares(&self, step: &Step) -> Shares;

    fn project(&self, shares: Shares) -> Point;

    /// The span that sets the digits in a label of this cost.
    fn cost_resolution(&self, cost: f64) -> f64;

    /// How many local minima can be marked before they confuse.
    fn most_dips(&self) -> usize {
        60
    }

    /// Where the point appears, if it is in view.
    fn locate(&self, step: &Step) -> Option<Point> {
        let shares = self.shares(step);
        shares.iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share)).then(|| self.project(shares))
    }

    /// The visible part of the straight line between two points.
    fn span(&self, from: &Step, to: &Step) -> Option<[Point; 2]> {
        let (a, b) = (self.shares(from), self.shares(to));
        let unit = Rect::new(0.0, 0.0, 1.0, 1.0).inset(1e-9);
        let within = |i: usize, j: usize| overlap(Point::new(a[i], a[j]), Point::new(b[i], b[j]), unit);
        let (flat, tall) = (within(0, 1)?, within(2, 2)?);
        let (enter, leave) = (flat.0.max(tall.0), flat.1.min(tall.1));
        let at = |share: f64| self.project([0, 1, 2].map(|i| (a[i] + share * (b[i] - a[i])).clamp(0.0, 1.0)));
        (enter <= leave).then(|| [at(enter), at(leave)])
    }
}

/// The visible part of one update.
#[derive(Clone, Debug)]
struct Leg {
    ends: [Point; 2],
    iteration: usize,
    /// Whether it ends in view.
    arrives: bool,
    /// Whether it is one update, and not many that were sampled.
    is_single: bool,
}

impl Leg {
    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub pen: Pen,
    pub start: Option<Point>,
    legs: Vec<Leg>,
    /// Whether to show direction, which a plot against time has no need of.
    arrows: bool,
}

impl Track {
    pub fn new(descent: &Descent, projection: &dyn Projection, pen: Pen, arrows: bool) -> Self {
        let leg = |[from, to]: &[Step; 2]| {
            let (arrives, is_single) = (projection.locate(to).is_some(), to.iteration == from.iteration + 1);
            Some(Leg { ends: projection.span(from, to)?, iteration: to.iteration, arrives, is_single })
        };
        let mut legs: Vec<Leg> = descent.steps.array_windows().filter_map(leg).collect();
        if descent.diverged() {
            // Once it is gone for good, its ever wilder swings across the frame teach nothing.
            legs.truncate(legs.iter().rposition(|leg| leg.arrives).map_or(1, |last| last + 2));
        }
        Self { pen, start: projection.locate(&descent.steps[0]), legs, arrows }
    }

    fn legs_by(&self, iteration: usize) -> &[Leg] {
        &self.legs[..self.legs.partition_point(|leg| leg.iteration <= iteration)]
    }

    pub fn lines(&self, iteration: usize) -> Vec<Vec<Point>> {
        let joined = self.legs_by(iteration).chunk_by(|leg, _| leg.arrives);
        joined
            .map(|legs| {
                thinned(
                    &std::iter::once(legs[0].ends[0])
                        .chain(legs.iter().map(|leg| leg.ends[1]))
                        .collect::<Vec<_>>(),
                )
            })
            .collect()
    }

    pub fn length(&self) -> f64 {
        self.legs.iter().map(Leg::length).sum()
    }

    pub fn end(&self) -> Option<Point> {
        self.legs.last().map(|leg| leg.ends[1])
    }

    /// Points evenly spaced along it, from the end backwards.
    pub fn waypoints(&self, count: usize) -> Vec<Point> {
        let spacing = (self.length() / count as f64).max(4.0);
        let (mut points, mut next) = (Vec::new(), 0.0);
        for leg in self.legs.iter().rev() {
            while next < leg.length() {
                points.push(leg.ends[1].lerp(leg.ends[0], next / leg.length()));
                next += spacing;
            }
            next -= leg.length();
        }
        points.extend(self.start);
        points
    }

    /// Draws it as far as `iteration`, with a rim of paper if it lies on colour.
    pub fn draw(&self, layer: &mut Layer, iteration: usize, palette: Palette, rimmed: bool) {
        let (lines, color) = (self.lines(iteration), self.pen.color);
        let rim = rimmed.then(|| Pen::solid(palette.paper.with_opacity(0.75), self.pen.width + 1.4));
        for pen in rim.into_iter().chain([self.pen]) {
            lines.iter().for_each(|line| layer.line(line, pen));
        }
        let legs = self.legs_by(iteration);
        let crowded = legs.iter().filter(|leg| leg.length() >= DOT_SPACING).count() > 150;
        for leg in
            legs.iter().filter(|leg| leg.arrives && leg.is_single && leg.length() >= DOT_SPACING && !crowded)
        {
            layer.dot(leg.ends[1], 1.2 * self.pen.width, color);
        }
        for leg in
            legs.iter().filter(|leg| self.arrows && leg.is_single && leg.length() >= ARROW_SPACING).take(20)
        {
            let [from, to] = leg.ends;
            arrowhead(layer, from.lerp(to, 0.5 + 4.0 / leg.length()), to - from, 7.0, color);
        }
        if let Some(start) = self.start {
            Marker::Start.draw(layer, start, color, palette);
        }
        match legs.last() {
            Some(leg) if leg.arrives => Marker::End.draw(layer, leg.ends[1], color, palette),
            Some(Leg { ends: [from, to], .. }) => arrowhead(layer, *to, *to - *from, 10.0, color),
            None => {}
        }
    }
}
