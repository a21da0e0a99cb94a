//! J against one parameter.

pub mod graph;

use kurbo::Point;

use crate::analysis::{Study, Terrain};
use crate::draw::annotations::{Annotator, Flat, Ground, Label};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{DASHED, Moment, Pen};
use crate::math::geometry::clip_line;
use crate::math::grid::{Grid, Pair};
use crate::request::Samples;

const WIDTH: f64 = 2.2;
/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 5.0;
const COST_MARGINS: (f64, f64) = (0.05, 0.04);
/// What may be spent on samples at bends, in visits to a row, and the least and most that this buys.
const REFINING_WORK: usize = 5_000_000;
const FEWEST_REFINEMENTS: usize = 8;
const MOST_REFINEMENTS: usize = 20_000;
/// Grid points closer than this would run together.
const DOT_SPACING: f64 = 4.5;
/// Under `--samples on`, more dots than this are thinned; they are a solid line long before.
const MOST_DOTS: usize = 5000;
/// More marks than this get no guides.
const MOST_GUIDED: usize = 12;
/// A name is tried beside every so many points of its curve, and at this many of those.
const NAME_STRIDE: usize = 24;
const NAME_PLACES: usize = 8;
/// A curve this far from the others, in units, is as clear of them as a name needs.
const CLEAR: f64 = 70.0;
const TANGENT_REACH: f64 = 62.0;
/// Tangents at steps closer than this share of the axis would only thicken one another.
const TANGENT_SPACING: f64 = 0.06;
const MOST_TANGENT_STEPS: usize = 60;

/// The studies that were swept, each with its index and terrain.
fn swept<'a>(canvas: &Canvas<'a>, studies: &[usize]) -> Vec<(usize, &'a Study, &'a Terrain)> {
    let all = &canvas.analysis.studies;
    studies
        .iter()
        .filter_map(|&index| Some((index, &all[index], all[index].terrain.as_ref()?)))
        .collect()
}

pub fn axes(canvas: &Canvas, studies: &[usize]) -> Axes {
    let swept = swept(canvas, studies);
    let mut extremes = Vec::new();
    let mut shown = Vec::new();
    for &(_, study, terrain) in &swept {
        extremes.extend(study.cost_extremes(terrain));
        shown.push(study);
    }
    let (_, _, terrain) = swept[0];
    Axes {
        x: Axis::linear(terrain.view()[0]),
        y: Axis::of_cost(canvas.look, &extremes, DECADES, COST_MARGINS),
        titles: [
            canvas.words.parameter_title(&shown, 0),
            canvas.words.cost_symbol(),
        ],
        aspect: Aspect::Free,
    }
}

pub fn draw(canvas: &mut Canvas, studies: &[usize], chart: &Chart) {
    chart.draw_axes(canvas, true);
    let is_alone = studies.len() == 1;
    let mut placer = Placer::within(chart.area.inset(-1.0));
    let mut names = Vec::new();
    for (index, study, terrain) in swept(canvas, studies) {
        let pen = canvas.palette.cost(index, WIDTH);
        let pieces = chart.line(&mut canvas.backdrop, outline(study, terrain, chart), pen);
        placer.avoid(pieces, SOLID);
        if let Some(grid) = &study.grid {
            let is_bare = is_alone && study.descents.is_empty();
            draw_samples(canvas, chart, grid, pen, is_bare);
        }
        if let Some(name) = canvas.words.study_name(study) {
            let anchors = name_anchors(canvas, studies, index, terrain, chart);
            names.push(Label::new(anchors, vec![name], pen).vital(true));
        }
        if study.marks.len() <= MOST_GUIDED {
            draw_guides(canvas, chart, study, &mut placer, is_alone);
        }
        if canvas.look.tangents {
            draw_tangents(canvas, chart, index, &mut placer, is_alone);
        }
    }
    let projection = Flat::curve(chart);
    Annotator::new(canvas, &projection, &mut placer, studies, Ground::Paper).annotate(names);
}

fn points(grid: &Grid) -> impl Iterator<Item = Pair> {
    let values = grid.coordinates(0).iter().zip(grid.costs());
    values.map(|(&value, &cost)| [value, cost])
}

/// The fine grid with the exact minima put in, so that no dip is missed however narrow.
fn outline(study: &Study, terrain: &Terrain, chart: &Chart) -> Vec<Pair> {
    let (slice, minima) = (&study.slice, &study.minima);
    let lowest = minima.lowest.iter().map(|minimum| &minimum.theta);
    let dips = lowest.chain(minima.local.iter().map(|dip| &dip.theta));
    let mut samples: Vec<Pair> = points(&terrain.grid).collect();
    for point in dips
        .map(|theta| slice.point(theta))
        .chain(minima.flat.iter().cloned())
    {
        if chart.x.extent.contains(point[0]) {
            samples.push([point[0], slice.value(&point)]);
        }
    }
    let budget = (REFINING_WORK / slice.work().max(1)).clamp(FEWEST_REFINEMENTS, MOST_REFINEMENTS);
    graph::refined(chart, samples, |value| slice.value(&[value]), budget)
}

/// Where a curve is furthest from the others.
fn name_anchors(
    canvas: &Canvas,
    studies: &[usize],
    index: usize,
    terrain: &Terrain,
    chart: &Chart,
) -> Vec<Point> {
    let mut places = Vec::new();
    for [value, cost] in points(&terrain.grid).step_by(NAME_STRIDE) {
        let at = chart.place([value, cost]);
        if !chart.area.contains(at) {
            continue;
        }
        let mut clearance = CLEAR;
        for &other in studies.iter().filter(|&&other| other != index) {
            let other_cost = canvas.analysis.studies[other].slice.value(&[value]);
            clearance = clearance.min((chart.place([value, other_cost]).y - at.y).abs());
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

/// A dot at each point of the sweep, by default where they stand apart on a curve that `is_bare` of others.
fn draw_samples(canvas: &mut Canvas, chart: &Chart, grid: &Grid, pen: Pen, is_bare: bool) {
    let steps = grid.coordinates(0).len();
    let spacing = chart.area.width() / (steps - 1) as f64;
    let is_wanted = match canvas.look.samples {
        Samples::Auto => is_bare && spacing >= DOT_SPACING,
        Samples::On => true,
        Samples::Off => false,
    };
    if is_wanted {
        let dots = points(grid).step_by(steps.div_ceil(MOST_DOTS));
        let radius = (0.3 * spacing).clamp(1.55, 2.0);
        let color = pen.color.mix(canvas.palette.ink, 0.25);
        chart.dots(&mut canvas.backdrop, dots, radius, color);
    }
}

/// Light lines from each mark down to its θ and, on a curve that `is_alone`, across to its J.
fn draw_guides(
    canvas: &mut Canvas,
    chart: &Chart,
    study: &Study,
    placer: &mut Placer,
    is_alone: bool,
) {
    let on_minimum = canvas.starred_mark(study);
    for (number, mark) in study.marks.iter().enumerate() {
        let at = chart.place([study.slice.point(&mark.theta)[0], mark.cost]);
        if !chart.area.inset(1e-6).contains(at) {
            continue;
        }
        let mut guides = vec![vec![at, Point::new(at.x, chart.area.y1)]];
        let mut color = canvas.palette.muted;
        if is_alone {
            guides.push(vec![at, Point::new(chart.area.x0, at.y)]);
            if on_minimum != Some(number) {
                color = canvas.mark_pen(number, 1.0).color;
            }
        }
        let pen = Pen {
            color: color.with_opacity(0.55),
            width: 0.7,
            dash: DASHED,
        };
        let mut layer = Layer::default();
        for guide in &guides {
            layer.line(guide, pen);
        }
        canvas.reveal(Moment::Marks(number + 1), layer);
        placer.avoid(guides, 2.0 * FAINT);
    }
}

/// The tangent at each mark, and at the first steps of each descent.
fn draw_tangents(
    canvas: &mut Canvas,
    chart: &Chart,
    index: usize,
    placer: &mut Placer,
    is_alone: bool,
) {
    let study = &canvas.analysis.studies[index];
    for (number, mark) in study.marks.iter().enumerate() {
        let at = [study.slice.point(&mark.theta)[0], mark.cost];
        let color = if is_alone {
            canvas.mark_pen(number, 1.0).color
        } else {
            // Among several costs, a colour says whose it is.
            canvas
                .palette
                .cost(index, 1.0)
                .color
                .mix(canvas.palette.ink, 0.35)
        };
        let pen = Pen::solid(color, 1.6);
        let layer = tangent(study, chart, at, pen, placer);
        canvas.reveal(Moment::Marks(number + 1), layer);
    }
    let view = chart.x.extent;
    for (number, descent) in study.descents.iter().enumerate() {
        let color = canvas.path_pen(index, number, 1.0).color;
        let pen = Pen::solid(canvas.palette.ink.mix(color, 0.3), 1.0);
        let in_view = descent
            .steps
            .iter()
            .filter(|step| view.contains(step.point[0]));
        let mut last = f64::INFINITY;
        for step in in_view.take(MOST_TANGENT_STEPS) {
            if (step.point[0] - last).abs() > TANGENT_SPACING * view.span() {
                last = step.point[0];
                let layer = tangent(study, chart, [last, step.cost], pen, placer);
                canvas.reveal(Moment::Iteration(step.iteration), layer);
            }
        }
    }
}

fn tangent(study: &Study, chart: &Chart, point: Pair, pen: Pen, placer: &mut Placer) -> Layer {
    // A short step along the slope gives its direction on a logarithmic axis too.
    let [value, cost] = point;
    let nudge = 1e-4 * chart.x.extent.span();
    let onward = chart.place([value + nudge, cost + nudge * study.gradient(&[value])[0]]);
    let at = chart.place(point);
    let reach = (onward - at).normalize() * TANGENT_REACH;
    let pieces = clip_line(&[at - reach, at + reach], chart.area);
    let mut layer = Layer::default();
    for piece in &pieces {
        layer.line(piece, pen);
    }
    placer.avoid(pieces, SOLID);
    layer
}
