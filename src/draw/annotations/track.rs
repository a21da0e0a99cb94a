//! A descent's path as it appears in one panel.

use kurbo::{Line, ParamCurveNearest as _, Point, Vec2};

use super::Background;
use super::label::Anchor;
use super::projection::{Projection, between, clip};
use crate::draw::footprint::bounds_of;
use crate::draw::marker::arrowhead;
use crate::draw::scene::{Color, Layer};
use crate::figure::spec::{Marker, Moment, Palette, PathItem, PathStep, Pen};
use crate::math::geometry::thinned;

/// A path that is this many times as long as its box's diagonal is drawn thin, or it would be a blot.
const TANGLED: f64 = 3.0;
const THIN: f64 = 0.9;
/// One that retraces a line is thinner still, so that its strokes can be counted.
const HAIRLINE: f64 = 0.6;
const HAIRLINE_OPACITY: f64 = 0.7;
/// A path that lies under another is this much wider, and this much nearer the paper's colour.
const WIDER: f64 = 3.0;
const PALER: f64 = 0.5;
/// Steps at least this far apart get a dot, and these an arrowhead too.
const DOT_SPACING: f64 = 4.5;
const ARROW_SPACING: f64 = 22.0;
const LEAST_DOT: f64 = 1.9;
const MOST_DOTS: usize = 80;
const MOST_ARROWS: usize = 12;
/// How often a path is tested for lying behind a surface.
const SIGHT_SPACING: f64 = 2.0;
/// A step that starts and ends this many views from the middle of the panel is not drawn.
const FAR: f64 = 1.5;
/// Ends nearer than this are joined.
const JOINED: f64 = 1e-6;
/// A path lies on another if this share of it is this near.
const COINCIDENT_SHARE: f64 = 0.6;
const COINCIDENT_DISTANCE: f64 = 0.9;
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
    /// How many paths lie on top of it along its length.
    pub depth: usize,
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
            depth: 0,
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
        if track.retraced_stops().len() > 2 {
            track.pen.width = HAIRLINE;
        } else if track.is_tangled() {
            track.pen.width = THIN;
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

    fn is_tangled(&self) -> bool {
        let ends = self.legs.iter().flat_map(|leg| [leg.from, leg.end()]);
        let diagonal = bounds_of(ends).map(|bounds| bounds.size().to_vec2().hypot());
        diagonal.is_some_and(|diagonal| self.length() > TANGLED * diagonal)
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

    /// Whether a longer path beneath it must be widened to be told from it. A thin one differs in width
    /// already, and histories that merely end alike are told apart by how they start.
    pub fn would_hide(&self, lower: &Self) -> bool {
        !lower.is_thin() && self.lies_on(lower) && (self.is_directed || lower.lies_on(self))
    }

    /// Whether it runs along `other` for much of its length.
    fn lies_on(&self, other: &Self) -> bool {
        let lines = other.lines();
        let waypoints = self.waypoints(24);
        let covered = waypoints.iter().filter(|waypoint| {
            let mut segments = lines.iter().flat_map(|line| line.array_windows());
            segments.any(|&[a, b]| {
                let nearest = Line::new(a, b).nearest(waypoint.at, 0.0);
                nearest.distance_sq < COINCIDENT_DISTANCE.powi(2)
            })
        });
        self.length() > ARROW_SPACING
            && covered.count() as f64 > COINCIDENT_SHARE * waypoints.len() as f64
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

    /// The pen of its line, which is wide and pale where others lie on it, and faint where it retraces itself.
    pub fn line_pen(&self, palette: Palette) -> Pen {
        if self.pen.width == HAIRLINE {
            let color = self.pen.color.with_opacity(HAIRLINE_OPACITY);
            return Pen { color, ..self.pen };
        } else if self.depth == 0 {
            return self.pen;
        }
        let paler = 1.0 - (1.0 - PALER).powi(self.depth as i32);
        let color = self.pen.color.mix(palette.paper, paler);
        Pen::solid(color, self.pen.width + WIDER * self.depth as f64)
    }

    /// Draws it as far as `iteration`.
    pub fn draw(
        &self,
        layer: &mut Layer,
        iteration: usize,
        palette: Palette,
        background: Background,
    ) {
        self.draw_line(layer, iteration, palette, background);
        let done = self
            .legs
            .partition_point(|leg| leg.last.iteration <= iteration);
        let legs = &self.legs[..done];
        self.draw_steps(layer, legs, self.line_pen(palette));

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

    fn draw_line(
        &self,
        layer: &mut Layer,
        iteration: usize,
        palette: Palette,
        background: Background,
    ) {
        let (hidden, seen): (Vec<Segment>, Vec<Segment>) = self
            .segments
            .iter()
            .take_while(|segment| segment.iteration <= iteration)
            .partition(|segment| segment.is_hidden);
        let ghost = Pen {
            color: self.pen.color.with_opacity(0.6),
            width: 1.1,
            dash: &[0.1, 2.6],
        };
        for line in joined(&hidden) {
            layer.line(&line, ghost);
        }
        let (lines, pen) = (joined(&seen), self.line_pen(palette));
        let rim = Pen::solid(palette.paper.with_opacity(0.7), 1.7 * pen.width);
        // The rims of a tangled path would run together into a bar.
        let has_rim = background == Background::Color && self.depth == 0 && !self.is_thin();
        for pen in has_rim.then_some(rim).into_iter().chain([pen]) {
            for line in &lines {
                layer.line(line, pen);
            }
        }
    }

    /// A dot where each step ends, and an arrowhead halfway along the long ones.
    fn draw_steps(&self, layer: &mut Layer, legs: &[Leg], line: Pen) {
        let (color, width) = (self.pen.color.mix(line.color, 0.4), line.width);
        if spaced(&self.legs, DOT_SPACING).count() <= MOST_DOTS {
            for leg in spaced(legs, DOT_SPACING) {
                if leg.arrives && !leg.last.is_hidden {
                    layer.dot(leg.end(), (width / 2.0 + 1.3).max(LEAST_DOT), color);
                }
            }
        }
        // On a retraced line arrows would point both ways, and under another path they would seem its.
        if !self.is_directed || self.depth > 0 || !self.retraced_stops().is_empty() {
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
