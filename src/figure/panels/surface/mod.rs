//! J as a shaded bowl over its contours.

mod camera;
mod frame;
mod mesh;

use camera::{Camera, FLOOR};
use kurbo::{Insets, Point, Rect};

use crate::descent::Step;
use crate::error::Result;
use crate::figure::annotations::{Annotator, spot};
use crate::figure::axis::Axis;
use crate::figure::canvas::{AXIS_TEXT, Canvas, TICK_TEXT};
use crate::figure::captions;
use crate::figure::chart::check_room;
use crate::figure::isolines::Isolines;
use crate::figure::palette::DASHED;
use crate::figure::placer::{FAINT, Placer};
use crate::figure::track::{Projection, Shares};
use crate::request::Panel;
use crate::scene::{Layer, Pen, Words};
use crate::study::{Study, Terrain};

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

    /// Markers show through the surface, so hidden dips would seem to float.
    fn most_dips(&self) -> usize {
        3
    }

    fn cost_resolution(&self, cost: f64) -> f64 {
        self.axes[2].resolution(cost).min(4.0 * cost.abs())
    }
}

pub fn draw(canvas: &mut Canvas, index: usize, terrain: &Terrain, room: Rect) -> Result<()> {
    let (analysis, look, palette) = (canvas.analysis, canvas.look, canvas.palette);
    let study = &analysis.studies[index];
    let [across, up] = terrain.plane().map(Axis::linear);
    let axes = [across, up, Axis::of_cost(look, &study.cost_extremes(terrain), 4.0, (0.0, 0.0))];
    let widest = |axis: &Axis| {
        let ticks = axis.clone().with_ticks(120.0, canvas.fonts, |size| size.height).ticks;
        ticks.iter().map(|(_, label)| canvas.fonts.set(label, TICK_TEXT).size().width).fold(0.0, f64::max)
    };
    let floor_labels = widest(&axes[0]).max(widest(&axes[1]));
    let left = widest(&axes[2]).max(floor_labels) + 2.0 * AXIS_TEXT + 4.0;
    let area = room - Insets::new(left, 4.0, floor_labels + AXIS_TEXT, 2.0 * TICK_TEXT + 0.25 * floor_labels);
    check_room(area.size())?;
    let view = look.view.unwrap_or_else(|| camera::along_valley(terrain));
    // Seen from the side or the top, a title lies wholly below the box.
    let is_square_on = !(12.0..75.0).contains(&view.elevation.abs())
        || !(20.0..70.0).contains(&view.azimuth.rem_euclid(90.0));
    let camera = Camera::new(
        view,
        if is_square_on { area - Insets::new(0.0, 0.0, 0.0, AXIS_TEXT + 2.0) } else { area },
    );

    let mut placer = Placer::within(Rect { y0: room.y0, ..room.inset(5.0) });
    let [x, y] = super::axis_titles(
        canvas,
        Panel::Surface,
        [0, 1].map(|axis| captions::parameter_title(analysis, &[study], axis)),
    );
    let (floor, relief) = (floor(canvas, study, terrain, &camera), Relief { camera, axes: axes.clone() });
    if camera.is_above {
        canvas.backdrop.extend(&floor);
    }
    frame::draw(canvas, &camera, axes, [x, y, Words::Plain(captions::cost_symbol(analysis))], &mut placer);
    let ribs = mesh::draw(&mut canvas.backdrop, terrain, &camera, &relief.axes[2], palette);
    // Labels stand off the bowl where they can.
    placer.avoid(ribs, FAINT);
    if !camera.is_above {
        canvas.backdrop.extend(&floor);
    }
    if let Some(minimum) =
        study.minima.lowest.as_ref().filter(|minimum| minimum.in_view && !look.hide_minimum)
    {
        let [a, b, height] = relief.shares(&spot(study, &minimum.theta, minimum.cost));
        let plumb = [FLOOR, height.clamp(0.0, 1.0)].map(|height| camera.project([a, b, height]));
        canvas.backdrop.line(&plumb, Pen { color: palette.ink, width: 0.8, dash: DASHED });
        canvas.backdrop.dot(plumb[0], 2.0, palette.ink);
        placer.take_around(plumb[0], 6.0);
    }
    let mut annotator =
        Annotator { canvas, projection: &relief, placer: &mut placer, studies: &[index], on_color: true };
    annotator.annotate(Vec::new());
    annotator.count_steps();
    Ok(())
}

/// The contour map on the floor; from below, only its lines, which would otherwise hide the bowl.
fn floor(canvas: &Canvas, study: &Study, terrain: &Terrain, camera: &Camera) -> Layer {
    let (isolines, palette) = (Isolines::of(study, terrain, canvas.look), canvas.palette);
    let place = |share: Point| camera.project([share.x, share.y, FLOOR]);
    let mut layer = Layer::default();
    if camera.is_above {
        isolines.fill(&mut layer, |level| isolines.band(level, palette).mix(palette.paper, 0.45), place);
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
