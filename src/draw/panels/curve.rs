//! J against one parameter.

use kurbo::Point;

use crate::analysis::{Study, Terrain};
use crate::draw::annotations::{Annotator, Flat, Ground, Label};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::captions;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::moments::Moment;
use crate::draw::palette::DASHED;
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::request::Samples;
use crate::scene::geometry::clip_line;
use crate::scene::{Layer, Pen};
use crate::sweep::{Grid, Pair};

/// Grid points closer than this would run together.
const DOT_SPACING: f64 = 3.2;
/// Under `--samples on`, more dots than this are thinned; they are a solid line long before.
const MOST_DOTS: usize = 5000;
const TANGENT_REACH: f64 = 62.0;

pub fn axes(canvas: &Canvas, indices: &[usize]) -> Axes {
    let analysis = canvas.analysis;
    let studies: Vec<&Study> = indices
        .iter()
        .map(|&index| &analysis.studies[index])
        .collect();
    let terrains: Vec<&Terrain> = studies
        .iter()
        .filter_map(|study| study.terrain.as_ref())
        .collect();
    let extremes: Vec<f64> = studies
        .iter()
        .zip(&terrains)
        .flat_map(|(study, terrain)| study.cost_extremes(terrain))
        .collect();
    Axes {
        x: Axis::linear(terrains[0].view()[0]),
        y: Axis::of_cost(canvas.look, &extremes, 5.0, (0.05, 0.04)),
        titles: [
            canvas.words.parameter_title(&studies, 0),
            canvas.words.cost_symbol(),
        ],
        aspect: Aspect::Free,
    }
}

pub fn draw(canvas: &mut Canvas, indices: &[usize], chart: &Chart) {
    let (analysis, palette) = (canvas.analysis, canvas.palette);
    let studies: Vec<&Study> = indices
        .iter()
        .map(|&index| &analysis.studies[index])
        .collect();
    let terrains = studies.iter().filter_map(|study| study.terrain.as_ref());
    chart.draw_axes(canvas, true);

    let mut placer = Placer::within(chart.area.inset(-1.0));
    let mut names = Vec::new();
    for ((&index, study), terrain) in indices.iter().zip(&studies).zip(terrains) {
        let pen = palette.cost(index, 2.2);
        let pieces = chart.line(&mut canvas.backdrop, outline(study, terrain, chart), pen);
        if let Some(grid) = &study.grid {
            draw_samples(canvas, chart, grid, pen, studies.len());
        }
        if let Some(name) = captions::study_name(analysis, study) {
            let mut anchors: Vec<Point> = points(&terrain.grid)
                .step_by(24)
                .map(|pair| chart.place(pair))
                .collect();
            anchors.retain(|&at| chart.area.contains(at));
            // A name goes where its curve is furthest from the others.
            let others = || {
                studies
                    .iter()
                    .filter(|other| !std::ptr::eq(**other, *study))
            };
            let room = |at: &Point| {
                let value = chart
                    .x
                    .extent
                    .at((at.x - chart.area.x0) / chart.area.width());
                others()
                    .map(|other| (chart.place([value, other.slice.value(&[value])]).y - at.y).abs())
                    .fold(70.0, f64::min)
            };
            anchors.sort_by_cached_key(|at| -room(at) as i64);
            anchors.truncate(8);
            names.push(Label::new(anchors, vec![name], pen).vital(true));
        }
        placer.avoid(pieces, SOLID);
        draw_guides(canvas, chart, study, &mut placer, studies.len() == 1);
        if canvas.look.tangents {
            draw_tangents(canvas, chart, index, &mut placer);
        }
    }
    let curve = Flat::curve(chart);
    Annotator::new(canvas, &curve, &mut placer, indices, Ground::Paper).annotate(names);
}

fn points(grid: &Grid) -> impl Iterator<Item = Pair> {
    grid.axes()[0]
        .values()
        .zip(grid.costs())
        .map(|(value, &cost)| [value, cost])
}

/// The fine grid, with the exact minima put in so that a kink is sharp, and a gap at each jump.
fn outline(study: &Study, terrain: &Terrain, chart: &Chart) -> Vec<Pair> {
    let thetas = study
        .minima
        .lowest
        .iter()
        .map(|minimum| &minimum.theta)
        .chain(study.minima.local.iter().map(|dip| &dip.theta));
    let exact = thetas
        .map(|theta| study.slice.point(theta))
        .chain(study.minima.flat.iter().cloned());
    let mut line: Vec<Pair> = points(&terrain.grid)
        .chain(exact.map(|point| [point[0], study.slice.value(&point)]))
        .collect();
    line.retain(|[value, _]| chart.x.extent.contains(*value));
    line.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut broken = line[..1].to_vec();
    for &[a, b] in line.array_windows() {
        let is_steep = !study.cost.is_continuous()
            && (chart.y.fraction(a[1]) - chart.y.fraction(b[1])).abs() > 0.02;
        broken.extend(
            (is_steep && jumps(study, a, b))
                .then_some([f64::NAN; 2])
                .into_iter()
                .chain([b]),
        );
    }
    broken
}

/// Whether the rise between two points survives any amount of zooming in.
fn jumps(study: &Study, mut a: Pair, mut b: Pair) -> bool {
    let rise = (b[1] - a[1]).abs();
    for _ in 0..24 {
        let value = (a[0] + b[0]) / 2.0;
        let middle = [value, study.slice.value(&[value])];
        *(if (middle[1] - a[1]).abs() > (b[1] - middle[1]).abs() {
            &mut b
        } else {
            &mut a
        }) = middle;
    }
    let left = (b[1] - a[1]).abs();
    left.is_nan() || left >= 0.5 * rise
}

fn draw_samples(canvas: &mut Canvas, chart: &Chart, grid: &Grid, pen: Pen, curves: usize) {
    let steps = grid.axes()[0].steps;
    let spacing = chart.area.width() / (steps - 1) as f64;
    let wanted = match canvas.look.samples {
        Samples::Auto => {
            spacing >= DOT_SPACING && curves == 1 && canvas.analysis.studies[0].descents.is_empty()
        }
        choice => choice == Samples::On,
    };
    if wanted {
        let dots = points(grid).step_by(steps.div_ceil(MOST_DOTS));
        let color = pen.color.mix(canvas.palette.ink, 0.25);
        chart.dots(
            &mut canvas.backdrop,
            dots,
            (0.3 * spacing).clamp(1.55, 2.0),
            color,
        );
    }
}

/// Light lines from each mark to the axes.
fn draw_guides(
    canvas: &mut Canvas,
    chart: &Chart,
    study: &Study,
    placer: &mut Placer,
    across_too: bool,
) {
    for (number, mark) in study
        .marks
        .iter()
        .enumerate()
        .filter(|_| study.marks.len() <= 12)
    {
        let at = chart.place([study.slice.point(&mark.theta)[0], mark.cost]);
        let is_shared = study.mark_on_minimum() == Some(number) && !canvas.look.hide_minimum;
        if chart.area.inset(1e-6).contains(at) {
            let color = if is_shared || !across_too {
                canvas.palette.muted
            } else {
                canvas.mark_pen(number, 1.0).color
            };
            let ends = [
                Point::new(at.x, chart.area.y1),
                Point::new(chart.area.x0, at.y),
            ];
            let guides: Vec<Vec<Point>> = ends
                .iter()
                .take(1 + usize::from(across_too))
                .map(|&end| vec![at, end])
                .collect();
            let mut layer = Layer::default();
            guides.iter().for_each(|guide| {
                layer.line(
                    guide,
                    Pen {
                        color: color.with_opacity(0.55),
                        width: 0.7,
                        dash: DASHED,
                    },
                )
            });
            canvas.reveal(Moment::Marks(number + 1), layer);
            placer.avoid(guides, 2.0 * FAINT);
        }
    }
}

fn draw_tangents(canvas: &mut Canvas, chart: &Chart, index: usize, placer: &mut Placer) {
    let study = &canvas.analysis.studies[index];
    let mut tangent = |value: f64, cost: f64, pen: Pen| {
        let nudge = 1e-4 * chart.x.extent.span();
        let (at, next) = (
            chart.place([value, cost]),
            chart.place([value + nudge, cost + nudge * study.gradient(&[value])[0]]),
        );
        let reach = (next - at).normalize() * TANGENT_REACH;
        let (mut layer, pieces) = (
            Layer::default(),
            clip_line(&[at - reach, at + reach], chart.area),
        );
        pieces
            .iter()
            .for_each(|piece| layer.line(piece, Pen::solid(pen.color, pen.width)));
        placer.avoid(pieces, SOLID);
        layer
    };
    for (number, mark) in study.marks.iter().enumerate() {
        let layer = tangent(
            study.slice.point(&mark.theta)[0],
            mark.cost,
            canvas.mark_pen(number, 1.6),
        );
        canvas.reveal(Moment::Marks(number + 1), layer);
    }
    for (number, descent) in study.descents.iter().enumerate() {
        let pen = Pen::solid(
            canvas
                .palette
                .ink
                .mix(canvas.path_pen(index, number, 1.0).color, 0.3),
            1.0,
        );
        let view = chart.x.extent;
        let mut last = f64::INFINITY;
        for step in descent
            .steps
            .iter()
            .filter(|step| view.contains(step.point[0]))
            .take(60)
        {
            // Tangents at steps that all but coincide would only thicken one another.
            if (step.point[0] - last).abs() > 0.06 * view.span() {
                canvas.reveal(
                    Moment::Iteration(step.iteration),
                    tangent(step.point[0], step.cost, pen),
                );
                last = step.point[0];
            }
        }
    }
}
