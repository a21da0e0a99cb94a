//! A penalty seen as a constraint: the circle or diamond, and the contour that touches it.

use kurbo::Point;

use crate::analysis::{Constraint, Terrain};
use crate::draw::annotations::Label;
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::isolines::Isolines;
use crate::draw::key::{Entry, Topic};
use crate::draw::placer::{Placer, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Moment, Pen};
use crate::math::geometry::{clip_line, clip_polygon, polygon};
use crate::math::grid::Pair;

/// Returns the label of the minimum that the penalty pulls away from.
pub fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    terrain: &Terrain,
    constraint: Constraint,
    placer: &mut Placer,
) -> Option<Label> {
    let (palette, area) = (canvas.palette, chart.area);
    let axis_pen = Pen::solid(palette.ink.with_opacity(0.55), 0.7);
    let across = chart.x.extent.ends().map(|x| [x, 0.0]);
    let up = chart.y.extent.ends().map(|y| [0.0, y]);
    for axis in [across, up] {
        chart.line(&mut canvas.backdrop, axis, axis_pen);
    }

    let mut layer = Layer::default();
    let outline: Vec<Point> = constraint.outline().map(|at| chart.place(at)).collect();
    let pen = palette.accent(0, 1.8);
    let fill = pen.color.mix(palette.paper, 0.7).with_opacity(0.75);
    layer.path(polygon(&clip_polygon(&outline, area)), Some(fill), None);
    let touching = Isolines::at(terrain, vec![constraint.height]);
    let touching = touching.lines(0, |share| chart.at(share.x, share.y));
    let touching_pen = Pen::solid(palette.ink, 1.6);
    for (pieces, pen) in [(clip_line(&outline, area), pen), (touching, touching_pen)] {
        for piece in &pieces {
            layer.line(piece, pen);
        }
        placer.avoid(pieces, SOLID);
    }
    placer.cover(outline);
    canvas.reveal(Moment::ALWAYS, layer);
    draw_unpenalised(canvas, chart, constraint.unpenalised?, placer)
}

fn draw_unpenalised(
    canvas: &mut Canvas,
    chart: &Chart,
    unpenalised: Pair,
    placer: &mut Placer,
) -> Option<Label> {
    let at = chart.place(unpenalised);
    if !chart.area.contains(at) || canvas.look.hide_minimum {
        return None;
    }
    let (marker, ink) = (Marker::Unpenalised, canvas.palette.ink);
    let mut layer = Layer::default();
    marker.draw(&mut layer, at, ink, canvas.palette);
    canvas.reveal(Moment::ALWAYS, layer);
    placer.take_around(at, marker.radius());
    let wordings = canvas.words.unpenalised_label();
    let name = wordings.first()?.clone();
    let entry = Entry::of_marker(Topic::Other(name.clone()), marker, ink, name);
    if canvas.analysis.studies.len() > 1 {
        // Once in the key is enough for all the panels.
        canvas.key.add(entry);
        return None;
    }
    Some(Label::new([at], wordings, ink).around(marker).or_key(entry))
}
