//! The lines of a flat panel: graphs, rules, guides, tangents, arrows, polylines and regions.

use kurbo::{Point, Vec2};

use super::{AnchoredLabel, Background, Projection as _};
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::coincidence::DrawnLines;
use crate::draw::marker::arrowhead;
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::draw::scene::Layer;
use crate::draw::{graph, isolines};
use crate::figure::spec::{Graph, LineItem, LineShape, Pen, SampleDots};
use crate::math::geometry::{clip_line, clip_polygon, point_along, polygon};
use crate::math::grid::Pair;

/// Grid points closer than this would run together.
const DOT_SPACING: f64 = 4.5;
/// More dots than this are thinned; they are a solid line long before.
const MOST_DOTS: usize = 5000;
/// A name is tried beside every so many points of its graph, and at this many of those.
const NAME_STRIDE: usize = 24;
const NAME_PLACES: usize = 8;
/// A graph this far from the others, in units, is as clear of them as a name needs.
const CLEAR: f64 = 70.0;
const TANGENT_REACH: f64 = 62.0;
const ARROW_LENGTH: f64 = 30.0;
/// A step of this share of an axis is straight on the page, even if the axis is logarithmic.
const SHORT_STEP: f64 = 1e-4;
/// The shares of its length at which a polyline is named, where its ends have no room.
const NAME_SHARES: [f64; 7] = [0.85, 0.15, 0.7, 0.3, 0.5, 0.6, 0.4];
/// Only the first few pieces of a broken line are tried for its name.
const NAMED_PIECES: usize = 3;

/// Returns their labels, for placing.
pub fn draw(
    canvas: &mut Canvas,
    chart: &Chart,
    lines: &[LineItem],
    placer: &mut Placer,
    background: Background,
) -> Vec<AnchoredLabel> {
    let (mut labels, mut graphs) = (Vec::new(), DrawnLines::default());
    for line in lines {
        let (mut layer, pen) = (Layer::default(), line.pen);
        let anchors = match &line.shape {
            LineShape::Graph(graph) => {
                let samples = [&graph.samples[..], &graph.exact].concat();
                let outline = graph::refined(chart, samples, &*graph.function, graph.work);
                let pieces = graphs.draw(&mut canvas.backdrop, pen, |layer, pen| {
                    chart.line(layer, outline.iter().copied(), pen)
                });
                placer.avoid(pieces, SOLID);
                draw_dots(canvas, chart, graph, pen);
                if line.label.wordings.is_empty() {
                    Vec::new()
                } else {
                    name_anchors(chart, graph, lines)
                }
            }
            LineShape::Rule(ends) => {
                let pieces = chart.line(&mut canvas.backdrop, *ends, pen);
                // A solid rule is an axis, which a label may cross.
                rule_anchors(pieces, placer, background, !pen.dash.is_empty())
            }
            &LineShape::Guide {
                at,
                reaches_cost_axis,
            } => {
                let mut guides = Vec::new();
                if let Some(at) = chart.locate(at) {
                    guides.push(vec![at, Point::new(at.x, chart.area.y1)]);
                    guides.extend(
                        reaches_cost_axis.then(|| vec![at, Point::new(chart.area.x0, at.y)]),
                    );
                }
                stroke(&mut layer, guides, pen, placer, 2.0 * FAINT)
            }
            &LineShape::Tangent { at, slope } => {
                stroke(&mut layer, tangent(chart, at, slope), pen, placer, SOLID)
            }
            &LineShape::Arrow { at, direction } => {
                draw_arrow(&mut layer, chart, [at, direction], pen, placer)
            }
            LineShape::Region { outline, fill } => {
                let outline: Vec<Point> = outline.iter().map(|&at| chart.place(at)).collect();
                layer.path(
                    polygon(&clip_polygon(&outline, chart.area)),
                    Some(*fill),
                    None,
                );
                let edge = clip_line(&outline, chart.area);
                placer.cover(outline);
                stroke(&mut layer, edge, pen, placer, SOLID)
            }
            LineShape::Contour(outlines) => {
                let pieces = isolines::lines(outlines, |share| chart.at(share.x, share.y));
                stroke(&mut layer, pieces, pen, placer, SOLID)
            }
            LineShape::Shade(outlines) => {
                let region = isolines::region(outlines, |share| chart.at(share.x, share.y));
                canvas.backdrop.path(region, Some(pen.color), None);
                Vec::new()
            }
            LineShape::Polylines(polylines) => {
                let mut pieces = Vec::new();
                for polyline in polylines {
                    pieces.extend(chart.line(&mut layer, polyline.iter().copied(), pen));
                }
                let anchors = polyline_anchors(chart, &pieces);
                placer.avoid(pieces, SOLID);
                anchors
            }
        };
        canvas.reveal(line.from, layer);
        // A rule that is out of view needs no name.
        if !anchors.is_empty() || line.label.is_vital {
            labels.push(AnchoredLabel::new(&line.label, anchors, line.from));
        }
    }
    labels
}

/// Returns the middle of each piece, for a label to stand beside.
fn stroke(
    layer: &mut Layer,
    pieces: Vec<Vec<Point>>,
    pen: Pen,
    placer: &mut Placer,
    crossing_penalty: f64,
) -> Vec<Point> {
    let mut middles = Vec::new();
    for piece in &pieces {
        layer.line(piece, pen);
        middles.extend(piece.get(piece.len() / 2));
    }
    placer.avoid(pieces, crossing_penalty);
    middles
}

fn draw_dots(canvas: &mut Canvas, chart: &Chart, graph: &Graph, pen: Pen) {
    let Some(SampleDots {
        grid,
        only_if_apart,
    }) = &graph.dots
    else {
        return;
    };
    let steps = grid.coordinates(0).len();
    let spacing = chart.area.width() / (steps - 1) as f64;
    if !only_if_apart || spacing >= DOT_SPACING {
        let dots = grid.curve().step_by(steps.div_ceil(MOST_DOTS));
        let radius = (0.3 * spacing).clamp(1.55, 2.0);
        let color = pen.color.mix(canvas.palette.ink, 0.25);
        chart.dots(&mut canvas.backdrop, dots, radius, color);
    }
}

/// Where a graph is furthest from the others among `lines`.
fn name_anchors(chart: &Chart, graph: &Graph, lines: &[LineItem]) -> Vec<Point> {
    let mut places = Vec::new();
    for &[value, height] in graph.samples.iter().step_by(NAME_STRIDE) {
        let at = chart.place([value, height]);
        if !chart.area.contains(at) {
            continue;
        }
        let mut clearance = CLEAR;
        for line in lines {
            if let LineShape::Graph(other) = &line.shape
                && !std::ptr::eq(other, graph)
            {
                let other = chart.place([value, (other.function)(value)]);
                clearance = clearance.min((other.y - at.y).abs());
            }
        }
        places.push((clearance, at));
    }
    places.sort_by(|a, b| b.0.total_cmp(&a.0));
    places
        .into_iter()
        .take(NAME_PLACES)
        .map(|(_, at)| at)
        .collect()
}

/// On a map the middle of a rule is taken by the minimum. On paper its right end is the emptiest.
fn rule_anchors(
    pieces: Vec<Vec<Point>>,
    placer: &mut Placer,
    background: Background,
    is_avoided: bool,
) -> Vec<Point> {
    let (shares, crossing_penalty) = match background {
        Background::Color => ([0.8, 0.2, 0.7, 0.3], SOLID / 4.0),
        Background::Paper => ([0.85, 0.6, 0.4, 0.15], 4.0 * FAINT),
    };
    let anchors = pieces
        .iter()
        .flat_map(|line| shares.map(|share| line[0].lerp(line[1], share)))
        .collect();
    if is_avoided {
        placer.avoid(pieces, crossing_penalty);
    }
    anchors
}

/// The ends that lie inside the plot, and then points along the way.
fn polyline_anchors(chart: &Chart, pieces: &[Vec<Point>]) -> Vec<Point> {
    let inside = chart.area.inset(-1.0);
    let (mut ends, mut others) = (Vec::new(), Vec::new());
    for piece in pieces.iter().take(NAMED_PIECES) {
        if let [first, .., last] = piece[..] {
            ends.extend(
                [last, first]
                    .into_iter()
                    .filter(|&end| inside.contains(end)),
            );
            others.extend(NAME_SHARES.map(|share| point_along(piece, share)));
        }
    }
    [ends, others].concat()
}

/// The unit vector on the page that a direction in the data has at a point.
fn heading(chart: &Chart, at: Pair, direction: Pair) -> Vec2 {
    let [across, up] = [(&chart.x, 0), (&chart.y, 1)].map(|(span, axis)| {
        let step = span.at(span.fraction(at[axis]) + SHORT_STEP) - at[axis];
        direction[axis] / step
    });
    Vec2::new(across * chart.area.width(), -up * chart.area.height()).normalize()
}

fn tangent(chart: &Chart, point: Pair, slope: f64) -> Vec<Vec<Point>> {
    let at = chart.place(point);
    let reach = heading(chart, point, [1.0, slope]) * TANGENT_REACH;
    clip_line(&[at - reach, at + reach], chart.area)
}

/// Returns its tip.
fn draw_arrow(
    layer: &mut Layer,
    chart: &Chart,
    [at, direction]: [Pair; 2],
    pen: Pen,
    placer: &mut Placer,
) -> Vec<Point> {
    let heading = heading(chart, at, direction);
    let at = chart.place(at);
    let mut tips = Vec::new();
    for shaft in clip_line(&[at, at + heading * ARROW_LENGTH], chart.area) {
        layer.line(&[shaft[0], shaft[0].lerp(shaft[1], 0.8)], pen);
        arrowhead(layer, shaft[1], heading, 9.0, pen.color);
        tips.push(shaft[1]);
        placer.avoid([shaft], SOLID);
    }
    tips
}
