//! J as a shaded bowl over its contours.

mod camera;
mod frame;
mod mesh;

use camera::{Camera, FLOOR};
use kurbo::{Insets, Point, Rect};

use crate::analysis::{Study, Terrain};
use crate::descent::Step;
use crate::draw::annotations::{Annotator, Ground, Projection, Shares, spot};
use crate::draw::axis::Axis;
use crate::draw::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use crate::draw::captions;
use crate::draw::chart::check_room;
use crate::draw::moments::Moment;
use crate::draw::palette::DASHED;
use crate::draw::placer::{FAINT, Placer};
use crate::error::Result;
use crate::request::{Panel, Scale};
use crate::scene::{Color, Layer, Pen, Words};

struct Relief {
    camera: Camera,
    axes: [Axis; 3],
}

impl Projection for Relief {
    fn shares(&self, step: &Step) -> Shares {
        [
            self.axes[0].fraction(step.point[0]),
            self.axes[1].fraction(step.point[1]),
            self.axes[2].fraction(step.cost),
        ]
    }

    fn project(&self, shares: Shares) -> Point {
        self.camera.project(shares)
    }
}

pub fn draw(canvas: &mut Canvas, index: usize, terrain: &Terrain, room: Rect) -> Result<()> {
    let (analysis, look, palette) = (canvas.analysis, canvas.look, canvas.palette);
    let study = &analysis.studies[index];
    let [across, up] = terrain.plane().map(Axis::linear);
    let heights = |study: &Study, terrain| {
        Axis::of_cost(look, &study.cost_extremes(terrain), 4.0, (0.0, 0.0))
    };
    let axes = [across, up, heights(study, terrain)];
    let widest = |axis: &Axis| {
        let ticks = axis
            .clone()
            .with_ticks(canvas, 120.0, |size| size.height)
            .ticks;
        ticks
            .iter()
            .map(|tick| canvas.fonts.set(&tick.label, TICK_TEXT).size().width)
            .fold(0.0, f64::max)
    };
    let floor_labels = widest(&axes[0]).max(widest(&axes[1]));
    let left = widest(&axes[2]).max(floor_labels) + 2.0 * AXIS_TEXT + 4.0;
    let area = room
        - Insets::new(
            left,
            4.0,
            floor_labels + AXIS_TEXT,
            2.0 * TICK_TEXT + 0.25 * floor_labels,
        );
    check_room(area.size())?;
    // Surfaces that are compared share the first one's camera.
    let first = (
        &analysis.studies[0],
        analysis.studies[0].terrain.as_ref().unwrap_or(terrain),
    );
    let view = look
        .view
        .unwrap_or_else(|| camera::along_valley(first.1, &heights(first.0, first.1)));
    // Seen from the side or the top, a title lies wholly below the box.
    let is_square_on = !(12.0..75.0).contains(&view.elevation.abs())
        || !(20.0..70.0).contains(&view.azimuth.rem_euclid(90.0));
    let camera = Camera::new(
        view,
        if is_square_on {
            area - Insets::new(0.0, 0.0, 0.0, AXIS_TEXT + 2.0)
        } else {
            area
        },
    );

    let mut placer = Placer::within(Rect {
        y0: room.y0,
        ..room.inset(5.0)
    });
    let titles = super::axis_titles(
        canvas,
        Panel::Surface,
        [0, 1].map(|axis| captions::parameter_title(analysis, &[study], axis)),
    );
    // Each title with the shorter ones that may stand in for it.
    let [x, y] = [0, 1].map(|axis| {
        let symbol = analysis.parameters.symbol(study.slice.moving[axis]);
        let scaled = (study.scale() != Scale::None).then(|| format!("{symbol} (scaled)"));
        std::iter::once(Words::Plain(titles[axis].clone()))
            .chain(scaled.into_iter().chain([symbol]).map(Words::Plain))
            .collect()
    });
    let (floor, relief) = (
        floor(canvas, index, terrain, &camera),
        Relief {
            camera,
            axes: axes.clone(),
        },
    );
    if camera.is_above {
        canvas.backdrop.extend(&floor);
    }
    frame::draw(
        canvas,
        &camera,
        axes,
        [
            x,
            y,
            [captions::cost_symbol(analysis), "J".to_owned()]
                .map(Words::Plain)
                .into(),
        ],
        &mut placer,
    );
    let ribs = mesh::draw(
        &mut canvas.backdrop,
        terrain,
        &camera,
        &relief.axes[2],
        palette,
    );
    // Labels stand off the bowl and its floor where they can.
    placer.avoid(ribs, FAINT);
    let boards = (0..=8).map(|board| {
        [0.0, 1.0]
            .map(|end| camera.project([f64::from(board) / 8.0, end, FLOOR]))
            .into()
    });
    placer.avoid(boards, FAINT);
    if !camera.is_above {
        canvas.backdrop.extend(&floor);
    }
    for minimum in study.minima.lowest.iter().filter(|_| !look.hide_minimum) {
        plumb_line(
            canvas,
            &relief,
            &spot(study, &minimum.theta, minimum.cost),
            (palette.ink, Moment::ALWAYS),
            &mut placer,
        );
    }
    for (number, mark) in study.marks.iter().enumerate().take(12) {
        let style = (
            canvas.mark_pen(number, 1.0).color,
            Moment::Marks(number + 1),
        );
        plumb_line(
            canvas,
            &relief,
            &spot(study, &mark.theta, mark.cost),
            style,
            &mut placer,
        );
    }
    Annotator::new(canvas, &relief, &mut placer, &[index], Ground::Color).annotate(Vec::new());
    Ok(())
}

/// A line from a point down to the floor, without which its depth is a guess.
fn plumb_line(
    canvas: &mut Canvas,
    relief: &Relief,
    step: &Step,
    (color, from): (Color, Moment),
    placer: &mut Placer,
) {
    let ([a, b, _], Some(top)) = (relief.shares(step), relief.locate(step)) else {
        return;
    };
    let (foot, mut layer) = (relief.project([a, b, FLOOR]), Layer::default());
    layer.line(
        &[foot, top],
        Pen {
            color,
            width: 0.8,
            dash: DASHED,
        },
    );
    layer.dot(foot, 2.0, color);
    canvas.reveal(from, layer);
    placer.take_around(foot, 6.0);
}

/// The contour map on the floor; from below, only its lines, which would otherwise hide the bowl.
fn floor(canvas: &Canvas, index: usize, terrain: &Terrain, camera: &Camera) -> Layer {
    let (isolines, palette) = (canvas.isolines(index, terrain), canvas.palette);
    let place = |share: Point| camera.project([share.x, share.y, FLOOR]);
    let mut layer = Layer::default();
    if camera.is_above {
        isolines.fill(
            &mut layer,
            |level| isolines.band(level, palette).mix(palette.paper, 0.45),
            place,
        );
    }
    for line in (0..isolines.heights.len()).flat_map(|level| isolines.lines(level, place)) {
        layer.line(&line, Pen::solid(palette.muted.with_opacity(0.7), 0.55));
    }
    layer.path(
        isolines.gap(place),
        Some(palette.paper).filter(|_| camera.is_above),
        Some(Pen::solid(palette.paper, 1.0)),
    );
    layer
}
