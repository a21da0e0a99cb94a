//! The three axes around a surface, and the camera that leaves just enough room for their text.

use kurbo::{Affine, Insets, Point, Rect, Size, Vec2};

use super::camera::Camera;
use crate::draw::annotations::Shares;
use crate::draw::axis::Axis;
use crate::draw::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use crate::draw::chart::check_room;
use crate::draw::placer::{FAINT, Footprint, Placer};
use crate::draw::scene::{Color, Text};
use crate::figure::spec::Pen;
use crate::request::error::Result;

/// An axis seen shorter than this is end on, and gets no ticks.
const SHORTEST: f64 = 24.0;
const TICK_LENGTH: f64 = 3.0;
const GAP: f64 = 2.5;
/// About what the text takes, before it is known.
const USUAL_MARGINS: Insets = Insets::new(30.0, 4.0, 20.0, 24.0);
/// The text moves as the camera does, so each is fitted to the other this many times.
const FITTINGS: usize = 3;
/// A title wider than this runs along its edge, where it takes least room.
const WIDEST_UPRIGHT: f64 = 2.6 * AXIS_TEXT;
/// The index of the J axis, and the widest that its title may be, in sides of the floor.
const HEIGHTS: usize = 2;
const HEIGHTS_TITLE_SHARE: f64 = 0.22;

pub struct Frame {
    pub camera: Camera,
    /// What the floor and the surface stay within.
    pub area: Rect,
    rulers: Vec<Ruler>,
}

impl Frame {
    /// Fills `room` with the `surface` and its axes. Each has titles to choose from, longest first.
    pub fn fit(
        canvas: &Canvas,
        unfitted: Camera,
        surface: &[Shares],
        axes: [(Axis, Vec<String>); 3],
        room: Rect,
    ) -> Result<Self> {
        let room = room - Insets::new(0.0, GAP, 0.0, 0.0);
        let mut solid = surface.to_vec();
        solid.push(Edge::ends(&unfitted, HEIGHTS)[1]);
        let mut area = room - USUAL_MARGINS;
        check_room(area.size())?;
        let mut camera = unfitted.fitted(&solid, area);
        let rulers: Vec<Ruler> = (0..)
            .zip(axes)
            .filter_map(|(index, (axis, titles))| Ruler::new(canvas, &camera, index, axis, &titles))
            .collect();
        for _ in 0..FITTINGS {
            let inner = camera.bounds(&solid);
            let texts = rulers.iter().flat_map(|ruler| ruler.texts(&camera));
            let outer = texts.fold(inner, |outer, text| outer.union(text.bounds()));
            area = room - (outer - inner);
            check_room(area.size())?;
            camera = unfitted.fitted(&solid, area);
        }
        Ok(Self {
            camera,
            area,
            rulers,
        })
    }

    /// Draws the axes, and keeps the placer off their text.
    pub fn draw(&self, canvas: &mut Canvas, placer: &mut Placer) {
        let palette = canvas.palette;
        let pen = Pen::solid(palette.muted, 0.8);
        let [origin @ [a, b, _], _] = Edge::ends(&self.camera, HEIGHTS);
        let stand = [origin, [a, b, self.camera.floor]].map(|end| self.camera.project(end));
        canvas.backdrop.line(&stand, pen);
        for ruler in self.rulers.iter().rev() {
            let edge = Edge::new(&self.camera, ruler.index);
            canvas.backdrop.line(&edge.ends, pen);
            placer.avoid([edge.ends.to_vec()], 8.0 * FAINT);
            for (share, _) in &ruler.ticks {
                let root = edge.at(*share);
                let tick = [root, root + edge.ticks * TICK_LENGTH];
                canvas.backdrop.line(&tick, pen);
            }
            let mut texts = ruler.texts(&self.camera);
            if let Some(title) = texts.pop() {
                title.draw(canvas, placer, palette.ink);
            }
            for tick in texts {
                tick.draw(canvas, placer, palette.muted);
            }
        }
    }
}

/// One axis as an edge of the box, on the canvas.
struct Edge {
    ends: [Point; 2],
    /// Away from the box, of unit length.
    outward: Vec2,
    /// The way that its ticks point, of unit length.
    ticks: Vec2,
}

impl Edge {
    /// The floor's axes are its two lowest edges on the canvas, and J rises from its leftmost corner.
    fn ends(camera: &Camera, index: usize) -> [Shares; 2] {
        let corners = camera.floor_corners();
        if index == HEIGHTS {
            let across = |corner: &Shares| camera.project(*corner).x;
            let leftmost = corners
                .iter()
                .min_by(|p, q| across(p).total_cmp(&across(q)));
            let [a, b, _] = leftmost.copied().unwrap_or_default();
            return [[a, b, 0.0], [a, b, 1.0]];
        }
        let [origin, along_a, opposite, along_b] = corners;
        let [one, other] = if index == 0 {
            [[origin, along_a], [along_b, opposite]]
        } else {
            [[origin, along_b], [along_a, opposite]]
        };
        // From straight above or beside, the two are level; a nudge then picks the left or the near one.
        let lowness = |[start, _]: [Shares; 2]| {
            let at = camera.project(start);
            at.y + 1e-3 * at.x + 1e-6 * camera.nearness(start)
        };
        if lowness(one) >= lowness(other) {
            one
        } else {
            other
        }
    }

    fn new(camera: &Camera, index: usize) -> Self {
        let ends = Self::ends(camera, index).map(|end| camera.project(end));
        let normal = (ends[1] - ends[0]).normalize().turn_90();
        let middle = camera.project([0.5, 0.5, 0.0]);
        let outward = normal * normal.dot(ends[0] - middle).signum();
        // On the floor, ticks lean along the other axis, which parts those of the two at their corner.
        let across = ends[0].midpoint(ends[1]) - camera.project([0.5, 0.5, camera.floor]);
        let leans = index != HEIGHTS && across.hypot() > SHORTEST / 2.0;
        let lean = if leans { across.normalize() } else { outward };
        Self {
            ends,
            outward,
            ticks: (outward + lean * lean.dot(outward).max(0.0)).normalize(),
        }
    }

    fn along(&self) -> Vec2 {
        self.ends[1] - self.ends[0]
    }

    fn at(&self, share: f64) -> Point {
        self.ends[0].lerp(self.ends[1], share)
    }
}

/// The text of one axis.
struct Ruler {
    index: usize,
    /// Each with its share of the axis.
    ticks: Vec<(f64, Text)>,
    title: Text,
}

impl Ruler {
    fn new(
        canvas: &Canvas,
        camera: &Camera,
        index: usize,
        axis: Axis,
        titles: &[String],
    ) -> Option<Self> {
        let along = Edge::new(camera, index).along();
        let length = along.hypot();
        if length < SHORTEST {
            return None;
        }
        let unit = along / length;
        let axis = axis.with_ticks(canvas, length, |size| {
            ((size.width + 10.0) / unit.x.abs()).min((size.height + 4.0) / unit.y.abs())
        });
        let ticks = axis.ticks.iter().map(|tick| {
            let text = canvas.fonts.set(&tick.label, TICK_TEXT);
            (axis.extent.fraction(tick.at), text)
        });
        // The title of J stands over its ticks, and must not push the surface far aside.
        let longest = if index == HEIGHTS {
            HEIGHTS_TITLE_SHARE * camera.lengths()[0]
        } else {
            (0.85 * length).max(2.0 * WIDEST_UPRIGHT)
        };
        let mut whole = titles
            .iter()
            .map(|title| canvas.fonts.set(title, AXIS_TEXT));
        let title = match whole.find(|text| text.size().width <= longest) {
            Some(text) => text,
            None => canvas.fonts.wrap(
                titles.last()?,
                AXIS_TEXT,
                longest.max(2.0 * WIDEST_UPRIGHT),
                2,
            ),
        };
        Some(Self {
            index,
            ticks: ticks.collect(),
            title,
        })
    }

    /// The ticks' labels, and last the title.
    fn texts(&self, camera: &Camera) -> Vec<Placed<'_>> {
        let edge = Edge::new(camera, self.index);
        let mut texts = Vec::new();
        let mut reach = TICK_LENGTH;
        for (share, text) in &self.ticks {
            let from = edge.at(*share) + edge.ticks * (TICK_LENGTH + GAP);
            let placed = Placed::beyond(text, from, edge.ticks, 0.0);
            let middle = (placed.centre - edge.ends[0]).dot(edge.outward);
            reach = reach.max(middle + depth(text.size(), edge.outward, 0.0) / 2.0);
            texts.push(placed);
        }
        let size = self.title.size();
        texts.push(if self.index == HEIGHTS {
            // Upright, over the ticks.
            let corner = edge.ends[1] + (TICK_LENGTH, -0.75 * TICK_TEXT);
            Placed {
                text: &self.title,
                centre: corner - size.to_vec2() / 2.0,
                angle: 0.0,
            }
        } else {
            let along = edge.along();
            let angle = if size.width > WIDEST_UPRIGHT {
                (along.y / along.x).atan()
            } else {
                0.0
            };
            let from = edge.at(0.5) + edge.outward * (reach + 1.5 * GAP);
            Placed::beyond(&self.title, from, edge.outward, angle)
        });
        texts
    }
}

/// How far text that is turned by `angle` extends in a direction.
fn depth(size: Size, direction: Vec2, angle: f64) -> f64 {
    let local = Vec2::from_angle(direction.angle() - angle);
    size.width * local.x.abs() + size.height * local.y.abs()
}

struct Placed<'a> {
    text: &'a Text,
    centre: Point,
    angle: f64,
}

impl<'a> Placed<'a> {
    /// Just past a point in a direction.
    fn beyond(text: &'a Text, from: Point, direction: Vec2, angle: f64) -> Self {
        Self {
            text,
            centre: from + direction * (depth(text.size(), direction, angle) / 2.0),
            angle,
        }
    }

    fn bounds(&self) -> Rect {
        let turn = Affine::translate(self.centre.to_vec2()) * Affine::rotate(self.angle);
        turn.transform_rect_bbox(Rect::from_center_size(Point::ZERO, self.text.size()))
    }

    /// Where two axes meet, a label may find its place taken, and is left out.
    fn draw(self, canvas: &mut Canvas, placer: &mut Placer, color: Color) {
        let size = self.text.size() + Size::new(3.0, 1.0);
        let footprint = Footprint::turned(self.centre, size, self.angle);
        if placer.penalty(&footprint).is_some() {
            placer.take(footprint);
            let text = self.text.clone();
            canvas.backdrop.text(text, self.centre, self.angle, color);
        }
    }
}
