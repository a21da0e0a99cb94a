//! The filled, labelled map of J over two parameters.

use kurbo::{Point, Rect, Shape as _, Vec2};

use crate::analysis::{Constraint, Study, Terrain};
use crate::draw::annotations::{Annotator, Flat, Marker, Wish, arrowhead};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::chart::{Aspect, Chart};
use crate::draw::isolines::Isolines;
use crate::draw::moments::Moment;
use crate::draw::palette::DASHED;
use crate::draw::placer::{FAINT, Placer, SOLID};
use crate::draw::{captions, ring_labels};
use crate::error::Result;
use crate::request::{Panel, Penalty, Samples};
use crate::scene::geometry::{clip_line, clip_polygon, polygon};
use crate::scene::{Layer, Pen};

/// Grid points closer than this would veil the map.
const DOT_SPACING: f64 = 9.0;
/// Under `--samples on`, finer grids are thinned to this many dots a side.
const MOST_DOTS: usize = 201;

pub fn draw(canvas: &mut Canvas, index: usize, terrain: &Terrain, room: Rect) -> Result<()> {
    let (analysis, palette) = (canvas.analysis, canvas.palette);
    let study = &analysis.studies[index];
    let titles = super::axis_titles(
        canvas,
        Panel::Contour,
        [0, 1].map(|axis| captions::parameter_title(analysis, &[study], axis)),
    );
    let aspect = if canvas.look.equal || terrain.constraint.is_some() {
        Aspect::Equal
    } else {
        Aspect::Free
    };
    let chart = Chart::new(
        canvas,
        room,
        terrain.plane().map(Axis::linear),
        titles,
        aspect,
    )?;
    let place = |share: Point| chart.at(share.x, share.y);

    let isolines = Isolines::of(study, terrain, canvas.look);
    isolines.fill(
        &mut canvas.backdrop,
        |level| isolines.band(level, palette),
        place,
    );
    draw_samples(canvas, &chart, study);
    let lines: Vec<_> = (0..isolines.heights.len())
        .map(|level| isolines.lines(level, place))
        .collect();
    let mut placer = Placer::within(chart.area.inset(-1.5));
    // The innermost rings are what the eye looks for, so the minimum's label keeps off them.
    for (pieces, price) in lines.iter().zip([4.0, 1.5, 0.5]) {
        placer.avoid(pieces.clone(), price * FAINT);
    }
    let gap = isolines.gap(place);
    placer.avoid(
        gap.segments().map(|edge| {
            edge.as_line()
                .map_or(Vec::new(), |line| vec![line.p0, line.p1])
        }),
        SOLID / 4.0,
    );
    let mut wishes = draw_floor(canvas, &chart, terrain, &mut placer);
    if let Some(constraint) = terrain.constraint {
        wishes.extend(draw_constraint(
            canvas,
            &chart,
            terrain,
            constraint,
            &mut placer,
        ));
    }
    if canvas.look.tangents {
        draw_downhill(canvas, &chart, study, &mut placer);
    }
    let map = Flat(&chart, |step| [step.point[0], step.point[1]]);
    let mut annotator = Annotator {
        canvas,
        projection: &map,
        placer: &mut placer,
        studies: &[index],
        on_color: true,
    };
    annotator.annotate(wishes);

    let focus = terrain
        .centre
        .as_ref()
        .map_or(chart.area.center(), |centre| {
            chart.place([centre[0], centre[1]])
        });
    ring_labels::draw(
        canvas,
        &isolines,
        &lines,
        &mut placer,
        if chart.area.contains(focus) {
            focus
        } else {
            chart.area.center()
        },
    );
    canvas.backdrop.path(
        gap,
        Some(palette.paper),
        Some(Pen::solid(palette.paper, 1.0)),
    );
    canvas.backdrop.path(
        chart.area.to_path(0.1),
        None,
        Some(Pen::solid(palette.muted, 0.8)),
    );
    chart.draw_axes(canvas, false);
    Ok(())
}

fn draw_samples(canvas: &mut Canvas, chart: &Chart, study: &Study) {
    let Some(&[across, up]) = study.grid.as_ref().map(|grid| grid.axes()) else {
        return;
    };
    let spacing = (chart.area.width() / (across.steps - 1) as f64)
        .min(chart.area.height() / (up.steps - 1) as f64);
    if canvas.look.samples == Samples::On
        || canvas.look.samples == Samples::Auto && spacing >= DOT_SPACING
    {
        let column = |a: f64| {
            up.values()
                .step_by(up.steps.div_ceil(MOST_DOTS))
                .map(move |b| [a, b])
        };
        let dots = across
            .values()
            .step_by(across.steps.div_ceil(MOST_DOTS))
            .flat_map(column);
        chart.dots(
            &mut canvas.backdrop,
            dots,
            (spacing / 6.0).clamp(0.3, 1.0),
            canvas.palette.ink.with_opacity(0.5),
        );
    }
}

/// The floor of a valley too thin for its rings to be seen.
fn draw_floor(
    canvas: &mut Canvas,
    chart: &Chart,
    terrain: &Terrain,
    placer: &mut Placer,
) -> Vec<Wish> {
    let (Some(centre), Some(direction)) = (&terrain.centre, terrain.thin_valley()) else {
        return Vec::new();
    };
    let ends = chart
        .y
        .extent
        .ends()
        .map(|b| [centre[0] + (b - centre[1]) * direction[0], b]);
    let pen = Pen {
        color: canvas.palette.ink,
        width: 0.9,
        dash: DASHED,
    };
    let pieces = chart.line(&mut canvas.backdrop, ends, pen);
    let anchors = pieces
        .iter()
        .flat_map(|line| [0.8, 0.2, 0.7, 0.3].map(|share| line[0].lerp(line[1], share)));
    let wish = Wish::new(anchors, vec!["valley floor".to_owned()], pen.color);
    placer.avoid(pieces, SOLID / 4.0);
    vec![wish]
}

/// The circle or diamond, the contour that touches it, and the minimum that the penalty pulls away from.
fn draw_constraint(
    canvas: &mut Canvas,
    chart: &Chart,
    terrain: &Terrain,
    constraint: Constraint,
    placer: &mut Placer,
) -> Option<Wish> {
    let (palette, area) = (canvas.palette, chart.area);
    for axis in [
        [[chart.x.extent.from(), 0.0], [chart.x.extent.to(), 0.0]],
        [[0.0, chart.y.extent.from()], [0.0, chart.y.extent.to()]],
    ] {
        chart.line(
            &mut canvas.backdrop,
            axis,
            Pen::solid(palette.ink.with_opacity(0.55), 0.7),
        );
    }
    let corners = if let Penalty::Lasso(_) = constraint.penalty {
        4
    } else {
        120
    };
    let corner = |index: i32| {
        Vec2::from_angle(std::f64::consts::TAU * f64::from(index) / f64::from(corners))
            * constraint.radius
    };
    let outline: Vec<Point> = (0..=corners)
        .map(corner)
        .map(|at| chart.place([at.x, at.y]))
        .collect();
    let (mut layer, pen) = (Layer::default(), palette.accent(0, 1.8));
    layer.path(
        polygon(&clip_polygon(&outline, area)),
        Some(pen.color.with_opacity(0.2)),
        None,
    );
    let touching =
        Isolines::at(terrain, vec![constraint.height]).lines(0, |share| chart.at(share.x, share.y));
    for (pieces, pen) in [
        (clip_line(&outline, area), pen),
        (touching, Pen::solid(palette.ink, 1.6)),
    ] {
        pieces.iter().for_each(|piece| layer.line(piece, pen));
        placer.avoid(pieces, SOLID / 4.0);
    }
    let free = terrain
        .centre
        .as_ref()
        .map(|centre| chart.place([centre[0], centre[1]]));
    let free = free.filter(|&at| area.contains(at) && !canvas.look.hide_minimum);
    if let Some(at) = free {
        Marker::LocalMinimum.draw(&mut layer, at, palette.ink, palette);
        placer.take_around(at, Marker::LocalMinimum.radius());
    }
    canvas.reveal(Moment::ALWAYS, layer);
    Some(
        Wish::new([free?], vec!["no penalty".to_owned()], palette.ink)
            .around(Marker::LocalMinimum)
            .vital(true),
    )
}

/// At each mark, the way that a descent would step.
fn draw_downhill(canvas: &mut Canvas, chart: &Chart, study: &Study, placer: &mut Placer) {
    for (number, mark) in study.marks.iter().enumerate() {
        let point = study.slice.point(&mark.theta);
        let (at, gradient) = (chart.place([point[0], point[1]]), study.gradient(&point));
        let units = [
            chart.area.width() / chart.x.extent.span(),
            chart.area.height() / chart.y.extent.span(),
        ];
        let heading = Vec2::new(-gradient[0] * units[0], gradient[1] * units[1]).normalize();
        let is_level = study.mark_on_minimum() == Some(number);
        for shaft in clip_line(&[at, at + heading * 30.0], chart.area)
            .into_iter()
            .filter(|_| !is_level)
        {
            let (mut layer, color) = (Layer::default(), canvas.mark_pen(number, 1.0).color);
            layer.line(
                &[shaft[0], shaft[0].lerp(shaft[1], 0.8)],
                Pen::solid(color, 1.6),
            );
            arrowhead(&mut layer, shaft[1], heading, 9.0, color);
            canvas.reveal(Moment::Marks(number + 1), layer);
            placer.avoid([shaft], SOLID);
        }
    }
}
