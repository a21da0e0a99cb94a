//! The filled, labelled map of J over two parameters.

use kurbo::{BezPath, Point, Shape as _, Vec2};

use super::constraint;
use crate::analysis::{MOST_MARKED_DIPS, Study, Terrain};
use crate::draw::annotations::{Annotator, Flat, Ground, Label, arrowhead};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::isolines::Isolines;
use crate::draw::key::{Entry, Topic};
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::draw::ring_labels;
use crate::draw::scene::Layer;
use crate::figure::spec::{DASHED, Moment, Pen};
use crate::math::geometry::{clip_line, polygon};
use crate::request::{Interval, Samples, Scale};

/// Standardised features get one scale unless their ranges differ by more than this factor.
const LONGEST_EQUAL: f64 = 3.0;
/// No plate may lie within this many innermost rings, unless they take over this share of the map.
const INNER_RINGS: usize = 3;
const INNER_SHARE: f64 = 0.25;
/// The same for the first ring around another dip.
const DIP_SHARE: f64 = 0.1;
const AROUND_SADDLE: f64 = 28.0;
/// Grid points closer than this would veil the map.
const DOT_SPACING: f64 = 9.0;
/// Under `--samples on`, finer grids are thinned to this many dots a side.
const MOST_DOTS: usize = 201;
const ARROW_LENGTH: f64 = 30.0;

pub fn axes(canvas: &Canvas, study: &Study) -> Axes {
    let [x, y] = view(study).map(Axis::linear);
    Axes {
        x,
        y,
        titles: [0, 1].map(|axis| canvas.words.parameter_title(&[study], axis)),
        aspect: aspect(canvas, study),
    }
}

fn view(study: &Study) -> [Interval; 2] {
    let unswept = [Interval::around([]); 2];
    study.terrain.as_ref().map_or(unswept, Terrain::plane)
}

fn aspect(canvas: &Canvas, study: &Study) -> Aspect {
    let is_constrained = study.constraint().is_some();
    let [across, up] = view(study).map(Interval::span);
    let is_compact = across.max(up) <= LONGEST_EQUAL * across.min(up);
    if canvas.look.equal || is_constrained || (study.scale() == Scale::Standard && is_compact) {
        Aspect::Equal
    } else {
        Aspect::Free
    }
}

/// What the arrows of `--tangents` mean. They cross the contours at right angles only on equal axes.
pub fn arrows_note(canvas: &Canvas, study: &Study) -> Option<String> {
    let has_arrows = canvas.look.tangents && !study.marks.is_empty();
    has_arrows.then(|| match aspect(canvas, study) {
        Aspect::Equal => canvas.words.downhill_note(study),
        Aspect::Free => canvas.words.skewed_arrows_note(),
    })
}

pub fn draw(canvas: &mut Canvas, index: usize, chart: &Chart) {
    let palette = canvas.palette;
    let study = &canvas.analysis.studies[index];
    let Some(terrain) = &study.terrain else {
        return;
    };
    let place = |share: Point| chart.at(share.x, share.y);
    let isolines = canvas.isolines(index, terrain);
    let band = |level| isolines.band(level, palette);
    isolines.fill(&mut canvas.backdrop, band, place);

    let mut placer = Placer::within(chart.area.inset(-2.0));
    protect_inner_rings(chart, study, &isolines, &mut placer);
    protect_dips(chart, study, &isolines, &mut placer);
    protect_saddles(chart, study, &isolines, &mut placer);
    let gap = isolines.gap(place);
    placer.avoid(edges(&gap), SOLID / 4.0);
    let mut labels = Vec::from_iter(draw_floor(canvas, chart, terrain, &mut placer));
    if let Some(region) = terrain.constraint {
        labels.extend(constraint::draw(
            canvas,
            chart,
            terrain,
            region,
            &mut placer,
        ));
    }
    if canvas.look.tangents {
        draw_downhill(canvas, chart, study, &mut placer);
    }
    let map = Flat::map(chart);
    Annotator::new(canvas, &map, &mut placer, &[index], Ground::Color).annotate(labels);
    if !canvas.will_be_redrawn() {
        ring_labels::draw(canvas, chart, study, &isolines, &mut placer);
    }

    // The outline seals the seam between the gap and the edge of the bands beneath it.
    let seal = Pen::solid(palette.paper, 0.3);
    canvas.backdrop.path(gap, Some(palette.paper), Some(seal));
    draw_samples(canvas, chart, study);
    let frame = Pen::solid(palette.muted, 0.8);
    let outline = chart.area.to_path(0.1);
    canvas.backdrop.path(outline, None, Some(frame));
    chart.draw_axes(canvas, false);
}

/// The innermost rings are what the eye looks for. Without a minimum in view there are none.
fn protect_inner_rings(chart: &Chart, study: &Study, isolines: &Isolines, placer: &mut Placer) {
    let is_constrained = study.constraint().is_some();
    if !is_constrained && !study.minima.marked().is_some_and(|minimum| minimum.in_view) {
        return;
    }
    for level in (0..isolines.heights.len().min(INNER_RINGS)).rev() {
        let outlines = isolines.outlines(level, |share| chart.at(share.x, share.y));
        if area_share(&outlines, chart) <= INNER_SHARE {
            for outline in outlines {
                placer.protect(outline);
            }
            return;
        }
        placer.avoid(outlines, FAINT);
    }
}

/// Each other dip keeps the first ring around it clear.
fn protect_dips(chart: &Chart, study: &Study, isolines: &Isolines, placer: &mut Placer) {
    for dip in study.minima.local.iter().take(MOST_MARKED_DIPS) {
        let level = isolines
            .heights
            .partition_point(|&height| height <= dip.cost);
        if level == isolines.heights.len() {
            return;
        }
        let point = study.slice.point(&dip.theta);
        let at = chart.place([point[0], point[1]]);
        let mut outlines = isolines.outlines(level, |share| chart.at(share.x, share.y));
        outlines.retain(|outline| polygon(outline).contains(at));
        if area_share(&outlines, chart) <= DIP_SHARE {
            for outline in outlines {
                placer.protect(outline);
            }
        }
    }
}

/// A saddle is seen by the crossing of its contour.
fn protect_saddles(chart: &Chart, study: &Study, isolines: &Isolines, placer: &mut Placer) {
    for saddle in study.minima.contoured_saddles() {
        let point = study.slice.point(&saddle.theta);
        let at = chart.place([point[0], point[1]]);
        let corners = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
        placer.protect(
            corners
                .map(|corner| at + Vec2::from(corner) * AROUND_SADDLE)
                .into(),
        );
        if let Some(level) = isolines
            .heights
            .iter()
            .position(|&height| height == saddle.cost)
        {
            let lines = isolines.lines(level, |share| chart.at(share.x, share.y));
            placer.avoid(lines, 3.0 * FAINT);
        }
    }
}

/// How much of the map lies within `outlines`.
fn area_share(outlines: &[Vec<Point>], chart: &Chart) -> f64 {
    let areas = outlines.iter().map(|outline| polygon(outline).area().abs());
    areas.sum::<f64>() / chart.area.area()
}

fn edges(outline: &BezPath) -> impl Iterator<Item = Vec<Point>> {
    let lines = outline.segments().filter_map(|edge| edge.as_line());
    lines.map(|line| vec![line.p0, line.p1])
}

fn draw_samples(canvas: &mut Canvas, chart: &Chart, study: &Study) {
    let Some(grid) = &study.grid else { return };
    let [across, up] = [0, 1].map(|axis| grid.coordinates(axis));
    let spacing = f64::min(
        chart.area.width() / (across.len() - 1) as f64,
        chart.area.height() / (up.len() - 1) as f64,
    );
    let is_wanted = match canvas.look.samples {
        Samples::On => true,
        Samples::Auto => spacing >= DOT_SPACING,
        Samples::Off => false,
    };
    if !is_wanted {
        return;
    }
    let mut dots = Vec::new();
    for column in (0..across.len()).step_by(across.len().div_ceil(MOST_DOTS)) {
        for row in (0..up.len()).step_by(up.len().div_ceil(MOST_DOTS)) {
            if !grid.costs()[(row, column)].is_nan() {
                dots.push([across[column], up[row]]);
            }
        }
    }
    let radius = (spacing / 6.0).clamp(0.3, 1.0);
    let color = canvas.palette.ink.with_opacity(0.5);
    chart.dots(&mut canvas.backdrop, dots, radius, color);
}

/// The floor of a valley too thin for its rings to be seen.
fn draw_floor(
    canvas: &mut Canvas,
    chart: &Chart,
    terrain: &Terrain,
    placer: &mut Placer,
) -> Option<Label> {
    let (centre, direction) = (terrain.centre.as_ref()?, terrain.thin_valley()?);
    let heights = chart.y.extent.ends();
    let ends = heights.map(|b| [centre[0] + (b - centre[1]) * direction[0], b]);
    let pen = Pen {
        color: canvas.palette.ink,
        width: 0.9,
        dash: DASHED,
    };
    let pieces = chart.line(&mut canvas.backdrop, ends, pen);
    let line = pieces.first()?;
    let anchors = [0.8, 0.2, 0.7, 0.3].map(|share| line[0].lerp(line[1], share));
    placer.avoid(pieces, SOLID / 4.0);
    let wordings = canvas.words.valley_label();
    let name = wordings.first()?.clone();
    let entry = Entry::of_line(Topic::Other(name.clone()), pen, name);
    Some(Label::new(anchors, wordings, pen.color).or_key(entry))
}

/// At each mark, the way that J falls fastest.
fn draw_downhill(canvas: &mut Canvas, chart: &Chart, study: &Study, placer: &mut Placer) {
    let across = chart.area.width() / chart.x.extent.span();
    let up = chart.area.height() / chart.y.extent.span();
    for number in study.marks_off_minimum() {
        let point = study.slice.point(&study.marks[number].theta);
        let at = chart.place([point[0], point[1]]);
        let gradient = study.gradient(&point);
        let heading = Vec2::new(-gradient[0] * across, gradient[1] * up).normalize();
        let color = canvas.mark_pen(number, 1.0).color;
        for shaft in clip_line(&[at, at + heading * ARROW_LENGTH], chart.area) {
            let mut layer = Layer::default();
            let neck = shaft[0].lerp(shaft[1], 0.8);
            layer.line(&[shaft[0], neck], Pen::solid(color, 1.6));
            arrowhead(&mut layer, shaft[1], heading, 9.0, color);
            canvas.reveal(Moment::Marks(number + 1), layer);
            placer.avoid([shaft], SOLID);
        }
    }
}
