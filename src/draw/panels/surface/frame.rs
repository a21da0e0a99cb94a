//! The walls, ticks and titles around a surface.

use kurbo::{Point, Size, Vec2};

use super::camera::{Camera, FLOOR};
use crate::draw::annotations::Shares;
use crate::draw::axis::{Axis, Tick};
use crate::draw::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use crate::draw::placer::{Footprint, Placer};
use crate::scene::{Color, Pen, Text, Words};

/// An axis seen shorter than this is end on, and gets no ticks.
const SHORTEST: f64 = 24.0;

/// One axis as an edge of the box.
struct Edge {
    ends: [Point; 2],
    /// Away from the box, of unit length.
    outward: Vec2,
}

/// Draws the far walls and the three axes, and keeps the placer off their text.
pub fn draw(
    canvas: &mut Canvas,
    camera: &Camera,
    axes: [Axis; 3],
    titles: [Vec<Words>; 3],
    placer: &mut Placer,
) {
    // From below, the far edges of the floor are the ones on the outline.
    let near = [0, 1].map(|axis| camera.near_end(axis));
    let outer = near.map(|end| if camera.is_above { end } else { 1.0 - end });
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let leftward = |[a, b]: &[f64; 2]| camera.project([*a, *b, 0.0]).x;
    let [a, b] = corners
        .into_iter()
        .min_by(|p, q| leftward(p).total_cmp(&leftward(q)))
        .unwrap_or_default();
    let edges: [[Shares; 2]; 3] = [
        [[0.0, outer[1], FLOOR], [1.0, outer[1], FLOOR]],
        [[outer[0], 0.0, FLOOR], [outer[0], 1.0, FLOOR]],
        [[a, b, 0.0], [a, b, 1.0]],
    ];
    let middle = camera.project([0.5, 0.5, 0.3]);
    let palette = canvas.palette;
    canvas.backdrop.line(
        &[[a, b, FLOOR], [a, b, 0.0]].map(|end| camera.project(end)),
        Pen::solid(palette.grid, 0.8),
    );
    let mut titled = Vec::new();
    for (index, (axis, title)) in axes.into_iter().zip(titles).enumerate().rev() {
        let ends = edges[index].map(|end| camera.project(end));
        let along = ends[1] - ends[0];
        if along.hypot() < SHORTEST {
            continue;
        }
        let normal = along.normalize().turn_90();
        let edge = Edge {
            ends,
            outward: normal * normal.dot(ends[0] - middle).signum(),
        };
        let unit = along.normalize();
        let room = |size: Size| {
            ((size.width + 7.0) / unit.x.abs()).min((size.height + 4.0) / unit.y.abs())
        };
        let axis = axis.with_ticks(canvas, 0.8 * along.hypot(), room);
        let far = near.map(|end| 1.0 - end);
        for Tick { at, .. } in axis.ticks.iter().filter(|_| index == 2) {
            let wall = [[near[0], far[1]], far, [far[0], near[1]]]
                .map(|[a, b]| camera.project([a, b, axis.extent.fraction(*at)]));
            canvas.backdrop.line(&wall, Pen::solid(palette.grid, 0.7));
        }
        let depth = draw_ticks(canvas, &edge, &axis, placer);
        titled.push((edge, title, depth));
    }
    for (edge, wordings, depth) in titled {
        let along = edge.ends[1] - edge.ends[0];
        let texts: Vec<Text> = wordings
            .iter()
            .map(|words| canvas.fonts.set_within(words, AXIS_TEXT, 400.0, 1))
            .collect();
        let fitting = texts
            .iter()
            .filter(|text| text.size().width <= (1.35 * along.hypot()).max(90.0));
        let places = fitting.flat_map(|text| {
            [(3.0, 0.5), (3.0, 0.38), (3.0, 0.62), (10.0, 0.5)].map(|place| (text, place))
        });
        for (text, (gap, share)) in places {
            // A long title runs along its edge, where it takes least room.
            let angle = match text.size().width > 2.6 * AXIS_TEXT {
                true if along.x.abs() < 1e-6 => -std::f64::consts::FRAC_PI_2,
                true => (along.y / along.x).atan(),
                false => 0.0,
            };
            let from = edge.ends[0] + along * share + edge.outward * (depth + gap);
            if put(
                canvas,
                text,
                (from, edge.outward, angle),
                palette.ink,
                placer,
            )
            .is_some()
            {
                break;
            }
        }
    }
}

/// Returns how far out the labels reach.
fn draw_ticks(canvas: &mut Canvas, edge: &Edge, axis: &Axis, placer: &mut Placer) -> f64 {
    let pen = Pen::solid(canvas.palette.muted, 0.8);
    canvas.backdrop.line(&edge.ends, pen);
    let mut depth: f64 = 0.0;
    for Tick { at, label } in &axis.ticks {
        let root = edge.ends[0].lerp(edge.ends[1], axis.extent.fraction(*at));
        let text = canvas.fonts.set(label, TICK_TEXT);
        canvas
            .backdrop
            .line(&[root, root + edge.outward * 3.0], pen);
        depth = depth.max(
            put(
                canvas,
                &text,
                (root + edge.outward * 5.0, edge.outward, 0.0),
                pen.color,
                placer,
            )
            .unwrap_or(0.0)
                + 5.0,
        );
    }
    depth
}

/// Sets text just beyond a point in a direction, at an angle, if there is room. Returns its depth that way.
fn put(
    canvas: &mut Canvas,
    text: &Text,
    (from, outward, angle): (Point, Vec2, f64),
    color: Color,
    placer: &mut Placer,
) -> Option<f64> {
    let size = text.size();
    let local = Vec2::from_angle(outward.angle() - angle);
    let depth = size.width * local.x.abs() + size.height * local.y.abs();
    let centre = from + outward * (depth / 2.0);
    let footprint = Footprint::turned(centre, size + Size::new(3.0, 1.0), angle);
    placer.price(&footprint)?;
    placer.take(footprint);
    canvas.backdrop.text(text.clone(), centre, angle, color);
    Some(depth)
}
