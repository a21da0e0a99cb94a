//! The filled, labelled map of J over two parameters.

use kurbo::{BezPath, Point, Shape as _, Vec2};

use crate::draw::annotations::{Annotator, Background, lines};
use crate::draw::canvas::Canvas;
use crate::draw::chart::Chart;
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::draw::{isolines, ring_labels};
use crate::figure::spec::{Items, MapSpec, Pen, SampleDots};
use crate::math::geometry::polygon;

/// No plate may lie within this many innermost rings, unless they take over this share of the map.
const INNER_RINGS: usize = 3;
const INNER_SHARE: f64 = 0.25;
/// The same for the first ring around another dip, and for all the rings of a narrow well or peak.
const LOCAL_MINIMUM_SHARE: f64 = 0.1;
const AROUND_SADDLE: f64 = 28.0;
/// Grid points closer than this would veil the map.
const DOT_SPACING: f64 = 9.0;
/// Under `--samples on`, finer grids are thinned to this many dots a side.
const MOST_DOTS: usize = 201;

pub fn draw(canvas: &mut Canvas, map: &MapSpec, items: &Items, chart: &Chart) {
    let (palette, field) = (canvas.palette, &map.field);
    let place = |share: Point| chart.at(share.x, share.y);
    isolines::fill_bands(
        &mut canvas.backdrop,
        field,
        |level| field.band(level, palette),
        place,
    );

    let mut placer = Placer::within(chart.area.inset(-2.0));
    if map.has_centre {
        protect_inner_rings(chart, map, &mut placer);
    }
    protect_local_minima(chart, map, &mut placer);
    protect_saddles(chart, map, &mut placer);
    let gap = isolines::region(&field.gaps, place);
    placer.avoid(edges(&gap), SOLID / 4.0);
    let labels = lines::draw(canvas, chart, &items.lines, &mut placer, Background::Color);
    Annotator::new(canvas, chart, &mut placer, Background::Color).annotate(items, labels);
    if !canvas.will_be_redrawn() {
        ring_labels::draw(canvas, chart, map, &mut placer);
    }

    // The outline seals the seam between the gap and the edge of the bands beneath it.
    let seal = Pen::solid(palette.paper, 0.3);
    canvas.backdrop.path(gap, Some(palette.paper), Some(seal));
    if let Some(dots) = &map.dots {
        draw_samples(canvas, chart, dots);
    }
    let frame = Pen::solid(palette.muted, 0.8);
    let outline = chart.area.to_path(0.1);
    canvas.backdrop.path(outline, None, Some(frame));
    chart.draw_axes(canvas, false);
}

/// The innermost contours are what the eye looks for.
fn protect_inner_rings(chart: &Chart, map: &MapSpec, placer: &mut Placer) {
    if let Some(outermost) = map.field.contours.last() {
        let outlines = isolines::polygons(&outermost.outlines, |share| chart.at(share.x, share.y));
        if area_share(&outlines, chart) <= LOCAL_MINIMUM_SHARE {
            for outline in outlines {
                placer.protect(outline);
            }
        }
    }
    for contour in map.field.contours.iter().take(INNER_RINGS).rev() {
        let outlines = isolines::polygons(&contour.outlines, |share| chart.at(share.x, share.y));
        if area_share(&outlines, chart) <= INNER_SHARE {
            for outline in outlines {
                placer.protect(outline);
            }
            return;
        }
        placer.avoid(outlines, FAINT);
    }
}

/// Each keeps the first contour around it clear.
fn protect_local_minima(chart: &Chart, map: &MapSpec, placer: &mut Placer) {
    for &[a, b, height] in &map.local_minima {
        let Some(contour) = map.field.contour_around(height) else {
            return;
        };
        let mut outlines =
            isolines::polygons(&contour.outlines, |share| chart.at(share.x, share.y));
        outlines.retain(|outline| polygon(outline).contains(chart.place([a, b])));
        if area_share(&outlines, chart) <= LOCAL_MINIMUM_SHARE {
            for outline in outlines {
                placer.protect(outline);
            }
        }
    }
}

/// A saddle is seen by the crossing of its contour.
fn protect_saddles(chart: &Chart, map: &MapSpec, placer: &mut Placer) {
    for &[a, b, height] in &map.saddles {
        let corners = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)];
        placer.protect(
            corners
                .map(|corner| chart.place([a, b]) + Vec2::from(corner) * AROUND_SADDLE)
                .into(),
        );
        if let Some(contour) = map.field.contours.iter().find(|it| it.height == height) {
            let lines = isolines::lines(&contour.outlines, |share| chart.at(share.x, share.y));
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

fn draw_samples(canvas: &mut Canvas, chart: &Chart, dots: &SampleDots) {
    let grid = &dots.grid;
    let [across, up] = [0, 1].map(|axis| grid.coordinates(axis));
    let spacing = f64::min(
        chart.area.width() / (across.len() - 1) as f64,
        chart.area.height() / (up.len() - 1) as f64,
    );
    if dots.only_if_apart && spacing < DOT_SPACING {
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
