//! A descent's path as it appears in one panel.

use kurbo::{Line, Point, Vec2};

use super::label::Anchor;
use super::projection::{Projection, between, clip};

use crate::draw::marker::arrowhead;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Marker, Moment, Palette, PathItem, PathStep, Pen};
use crate::math::geometry::thinned;

/// A thinner path is a tangle, whose rims and dots would run together.
const THIN: f64 = 1.0;
/// Steps at least this far apart get a dot, and these an arrowhead too.
const DOT_SPACING: f64 = 4.5;
const ARROW_SPACING: f64 = 22.0;
const LEAST_DOT: f64 = 1.9;
const MOST_DOTS: usize = 80;
/// A long step after this one is jitter, whose dots would make a blot.
const LAST_DOTTED_STEP: usize = 100;
const MOST_ARROWS: usize = 12;
/// How often a path is tested for lying behind a surface.
const SIGHT_SPACING: f64 = 2.0;
/// A step that starts and ends this many views from the middle of the panel is not drawn.
const FAR: f64 = 1.5;
/// Ends nearer than this are joined.
const JOINED: f64 = 1e-6;
/// A step retraces the one before if both are this long, and it turns back within this sine.
const RETRACED_LENGTH: f64 = 16.0;
const RETRACED_SINE: f64 = 0.12;
const NUMBERED_STEPS: usize = 12;

/// A straight piece of the path, wholly seen or wholly hidden.
#[derive(Clone, Copy, Debug)]
struct Segment {
    line: Line,
    iteration: usize,
    is_hidden: bool,
}

impl Segment {
    fn chord(&self) -> Vec2 {
        self.line.p1 - self.line.p0
    }
}

/// The part of one update that is in view.
#[derive(Clone, Copy, Debug)]
struct Leg {
    from: Point,
    middle: Segment,
    last: Segment,
    /// Whether it ends in view.
    arrives: bool,
    /// Whether it is one update, and not many that were sampled.
    is_single: bool,
}

impl Leg {
    fn end(&self) -> Point {
        self.last.line.p1
    }

    fn chord(&self) -> Vec2 {
        self.end() - self.from
    }
}

/// Where a step ends, and the way that it was going.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub at: Point,
    pub heading: Vec2,
    pub iteration: usize,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub pen: Pen,
    pub start: Option<Point>,
    /// Paths that share a start mark it in no colour of their own.
    pub start_color: Color,
    /// Its pen, dashed if it would hide another path.
    pub line_pen: Pen,
    is_start_hidden: bool,
    is_directed: bool,
    segments: Vec<Segment>,
    legs: Vec<Leg>,
}

impl Track {
    pub fn new(path: &PathItem, projection: &dyn Projection, is_directed: bool) -> Self {
        let (first, pen) = (path.steps[0].at, path.pen);
        let start = projection.locate(first);
        let mut track = Self {
            pen,
            start,
            start_color: pen.color,
            line_pen: pen,
            is_start_hidden: start.is_some() && projection.hides(projection.shares(first)),
            is_directed,
            segments: Vec::new(),
            legs: Vec::new(),
        };
        for [from, to] in path.steps.array_windows() {
            track.add_leg(from, to, projection);
        }
        if path.diverges {
            track.end_at_exit();
        }
        track
    }

    fn add_leg(&mut self, from: &PathStep, to: &PathStep, projection: &dyn Projection) {
        // Swings from one far side to the other would only paint the panel over.
        let is_far = |step| {
            projection
                .shares(step)
                .iter()
                .any(|share| (share - 0.5).abs() > FAR)
        };
        if is_far(from.at) && is_far(to.at) {
            return;
        }
        let segments = segments_between(from, to, projection);
        let (Some(first), Some(&last)) = (segments.first(), segments.last()) else {
            return;
        };
        self.legs.push(Leg {
            from: first.line.p0,
            middle: segments[segments.len() / 2],
            last,
            arrives: projection.locate(to.at).is_some(),
            is_single: to.iteration == from.iteration + 1,
        });
        self.segments.extend(segments);
    }

    /// Once a path is gone for good, its ever wilder swings across the frame teach nothing.
    fn end_at_exit(&mut self) {
        let last_arrival = self.legs.iter().rposition(|leg| leg.arrives);
        self.legs.truncate(last_arrival.map_or(1, |last| last + 2));
        let exit = self.legs.last().map_or(0, |leg| leg.last.iteration);
        self.segments.retain(|segment| segment.iteration <= exit);
    }

    pub fn has_own_start(&self) -> bool {
        self.start_color == self.pen.color
    }

    fn is_thin(&self) -> bool {
        self.pen.width <= THIN
    }

    pub fn length(&self) -> f64 {
        let chords = self.segments.iter().map(Segment::chord);
        chords.map(Vec2::hypot).sum()
    }

    pub fn end(&self) -> Option<Point> {
        self.legs.last().map(Leg::end)
    }

    /// The first stops of a path that goes to and fro along one line, where only numbers can show their order.
    pub fn retraced_stops(&self) -> Vec<Stop> {
        let long: Vec<&Leg> = self
            .legs
            .iter()
            .take(NUMBERED_STEPS)
            .take_while(|leg| leg.is_single && leg.chord().hypot() > RETRACED_LENGTH)
            .collect();
        let reversals = long.array_windows().filter(|[leg, next]| {
            let (out, back) = (leg.chord().normalize(), next.chord().normalize());
            out.dot(back) < 0.0 && out.cross(back).abs() < RETRACED_SINE
        });
        if !self.is_directed || 2 * reversals.count() < long.len().max(1) {
            return Vec::new();
        }
        let seen = long.iter().filter(|leg| leg.arrives && !leg.last.is_hidden);
        let stops = seen.map(|leg| Stop {
            at: leg.end(),
            heading: leg.chord().normalize(),
            iteration: leg.last.iteration,
        });
        stops.collect()
    }

    /// All of it, seen or hidden.
    pub fn lines(&self) -> Vec<Vec<Point>> {
        joined(&self.segments)
    }

    /// Points evenly spaced along it from the end backwards, each with the moment that passes it.
    pub fn waypoints(&self, count: usize) -> Vec<Anchor> {
        let spacing = (self.length() / count as f64).max(DOT_SPACING);
        let mut waypoints = Vec::new();
        let mut next = 0.0;
        for segment in self.segments.iter().rev() {
            let length = segment.chord().hypot();
            while next < length {
                waypoints.push(Anchor {
                    at: segment.line.p1.lerp(segment.line.p0, next / length),
                    from: Moment::Iteration(segment.iteration),
                });
                next += spacing;
            }
            next -= length;
        }
        let from = Moment::Iteration(0);
        waypoints.extend(self.start.map(|at| Anchor { at, from }));
        waypoints
    }

    /// Draws its steps and its ends, as far as `iteration`.
    pub fn draw_markers(&self, layer: &mut Layer, iteration: usize, palette: Palette) {
        let done = self
            .legs
            .partition_point(|leg| leg.last.iteration <= iteration);
        let legs = &self.legs[..done];
        self.draw_steps(layer, legs);
        let color = self.pen.color;
        match legs.last() {
            Some(leg) if !leg.arrives && !leg.last.is_hidden => {
                arrowhead(layer, leg.end(), leg.last.chord(), 11.0, color);
            }
            Some(leg) if leg.arrives && leg.last.is_hidden => {
                Marker::End.draw_ghost(layer, leg.end(), color, palette);
            }
            Some(leg) if leg.arrives => Marker::End.draw(layer, leg.end(), color, palette),
            _ => {}
        }
        match self.start {
            Some(at) if self.is_start_hidden => {
                Marker::Start.draw_ghost(layer, at, self.start_color, palette);
            }
            Some(at) => Marker::Start.draw(layer, at, self.start_color, palette),
            None => {}
        }
    }

    /// Sets its line off from a coloured background.
    pub fn draw_rim(&self, layer: &mut Layer, iteration: usize, palette: Palette) {
        if self.is_thin() {
            return;
        }
        let rim = Pen::solid(palette.paper.with_opacity(0.7), 1.7 * self.pen.width);
        for line in self.lines_until(iteration, false) {
            layer.line(&line, rim);
        }
    }

    pub fn draw_line(&self, layer: &mut Layer, iteration: usize) {
        let ghost = Pen {
            color: self.pen.color.with_opacity(0.6),
            width: 1.1,
            dash: &[0.1, 2.6],
        };
        for line in self.lines_until(iteration, true) {
            layer.line(&line, ghost);
        }
        for line in self.lines_until(iteration, false) {
            layer.line(&line, self.line_pen);
        }
    }

    /// The parts that are hidden behind a surface, or else those that are not.
    fn lines_until(&self, iteration: usize, hidden: bool) -> Vec<Vec<Point>> {
        let done = self
            .segments
            .iter()
            .take_while(|segment| segment.iteration <= iteration);
        joined(
            &done
                .filter(|segment| segment.is_hidden == hidden)
                .copied()
                .collect::<Vec<_>>(),
        )
    }

    /// A dot where each step ends, and an arrowhead halfway along the long ones.
    fn draw_steps(&self, layer: &mut Layer, legs: &[Leg]) {
        let Pen { color, width, .. } = self.pen;
        if spaced(&self.legs, DOT_SPACING).count() <= MOST_DOTS {
            let mut dots: Vec<Point> = Vec::new();
            let early =
                spaced(legs, DOT_SPACING).take_while(|leg| leg.last.iteration <= LAST_DOTTED_STEP);
            for leg in early.filter(|leg| leg.arrives && !leg.last.is_hidden) {
                // The dots of a zigzag would run together on either side of it.
                if dots
                    .iter()
                    .all(|dot| dot.distance(leg.end()) >= DOT_SPACING)
                {
                    layer.dot(leg.end(), (width / 2.0 + 1.3).max(LEAST_DOT), color);
                    dots.push(leg.end());
                }
            }
        }
        // On a retraced line arrows would point both ways.
        if !self.is_directed || !self.retraced_stops().is_empty() {
            return;
        }
        let length = 5.0 + 1.3 * width;
        for leg in spaced(legs, ARROW_SPACING).take(MOST_ARROWS) {
            if !leg.middle.is_hidden {
                let heading = leg.middle.chord().normalize();
                let tip = leg.middle.line.midpoint() + heading * (length / 2.0);
                arrowhead(layer, tip, heading, length, color);
            }
        }
    }
}

fn spaced(legs: &[Leg], spacing: f64) -> impl Iterator<Item = &Leg> {
    legs.iter()
        .filter(move |leg| leg.is_single && leg.chord().hypot() >= spacing)
}

/// The part of a step that is in the panel's box, cut where it passes in or out of sight.
fn segments_between(from: &PathStep, to: &PathStep, projection: &dyn Projection) -> Vec<Segment> {
    let mut segments: Vec<Segment> = Vec::new();
    for &[a, b] in projection.route(from.at, to.at).array_windows() {
        let Some([a, b]) = clip(a, b) else { continue };
        let mut reached = projection.project(a);
        let length = reached.distance(projection.project(b));
        let pieces = (length / SIGHT_SPACING).ceil().max(1.0);
        let earlier = segments.len();
        for piece in 1..=pieces as usize {
            let end = projection.project(between(a, b, piece as f64 / pieces));
            let is_hidden = projection.hides(between(a, b, (piece as f64 - 0.5) / pieces));
            match segments[earlier..].last_mut() {
                Some(last) if last.is_hidden == is_hidden => last.line.p1 = end,
                _ => segments.push(Segment {
                    line: Line::new(reached, end),
                    iteration: to.iteration,
                    is_hidden,
                }),
            }
            reached = end;
        }
    }
    segments
}

/// Segments that follow on from one another, as lines.
fn joined(segments: &[Segment]) -> Vec<Vec<Point>> {
    let mut lines = Vec::new();
    for run in segments.chunk_by(|a, b| a.line.p1.distance(b.line.p0) < JOINED) {
        let mut points = vec![run[0].line.p0];
        points.extend(run.iter().map(|segment| segment.line.p1));
        lines.push(thinned(&points));
    }
    lines
}
