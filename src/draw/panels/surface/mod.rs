//! J as a shaded surface over its contours.

mod camera;
mod faces;
mod facets;
mod frame;
mod mesh;
mod paint;
mod relief;
mod sheet;
mod sight;
#[cfg(test)]
mod tests;
mod viewpoint;

use camera::Camera;
use faces::Faces;
use frame::Frame;
use kurbo::{Point, Rect};
use paint::Painter;
use relief::{Relief, Zone};
use sight::Sight;
use viewpoint::Sketch;

use crate::analysis::descent::Step;
use crate::analysis::{Study, Terrain};
use crate::draw::annotations::{Annotator, Ground, Projection, Shares, between, spot};
use crate::draw::axis::Axis;
use crate::draw::canvas::{AXIS_TEXT, Canvas};
use crate::draw::isolines::Isolines;
use crate::draw::placer::Placer;
use crate::draw::scene::{Color, Layer, Plot, SolidPlot};
use crate::figure::spec::{DASHED, Moment, Palette, Pen};
use crate::math::geometry::clip_line;
use crate::request::Panel;
use crate::request::error::Result;

/// The most marks that get a plumb line, and the most points of one kind that sway the view.
const MOST_POINTS: usize = 12;
/// A step is checked for passing under the surface this often, in sides of the floor, up to so many times.
const ROUTE_SPACING: f64 = 0.01;
const MOST_ROUTE_POINTS: usize = 64;
/// In units: less than a marker's radius.
const TIP_LENGTH: f64 = 4.0;
/// The colours of the surface that a scene records.
const RECORDED_COLORS: u32 = 17;

/// A relief as the camera sees it.
struct Scenery<'a> {
    relief: &'a Relief<'a>,
    camera: Camera,
    sight: &'a Sight,
}

impl Projection for Scenery<'_> {
    fn shares(&self, step: &Step) -> Shares {
        self.relief.shares(&step.point, step.cost)
    }

    fn project(&self, shares: Shares) -> Point {
        self.camera.project(shares)
    }

    /// A marker at the tip of a funnel sticks out of it, and is seen if what lies just below it is.
    fn hides(&self, shares @ [a, b, height]: Shares) -> bool {
        let below = [a, b, height - TIP_LENGTH / self.camera.lengths()[2]];
        self.sight.hides(shares) && (height > 0.0 || self.sight.hides(below))
    }

    /// A step flies straight across a hollow, and goes over a hill.
    fn route(&self, from: &Step, to: &Step) -> Vec<Shares> {
        let (start, end) = (self.shares(from), self.shares(to));
        if self.relief.is_convex() {
            return vec![start, end];
        }
        let length = (end[0] - start[0]).hypot(end[1] - start[1]);
        let pieces = ((length / ROUTE_SPACING) as usize).min(MOST_ROUTE_POINTS);
        let mut route = vec![start];
        for piece in 1..pieces {
            let mut point = between(start, end, piece as f64 / pieces as f64);
            if is_over_floor(&point) {
                point[2] = point[2].max(self.relief.height([point[0], point[1]]));
            }
            route.push(point);
        }
        route.push(end);
        route
    }
}

pub fn draw(canvas: &mut Canvas, index: usize, terrain: &Terrain, room: Rect) -> Result<()> {
    let (analysis, look) = (canvas.analysis, canvas.look);
    let study = &analysis.studies[index];
    let relief = Relief::new(look, study, terrain);
    // Surfaces that are compared share a view and a size.
    let mut sketches = Vec::new();
    for (number, other) in analysis.studies.iter().enumerate() {
        if number == index {
            sketches.push(sketch(study, &relief));
        } else if let Some(terrain) = &other.terrain {
            sketches.push(sketch(other, &Relief::new(look, other, terrain)));
        }
    }
    let camera = viewpoint::camera(&sketches, look.view);
    let samples: Vec<Shares> = sketches.iter().flat_map(Sketch::samples).collect();
    let frame = Frame::fit(canvas, camera, &samples, axes(canvas, study, &relief), room)?;
    let camera = frame.camera;

    let tones = relief.tones();
    let mesh = facets::triangulate(&relief, tones, camera.lengths(), &dips(study, &relief));
    let sight = Sight::new(&mesh, camera, relief.has_gaps);
    let isolines = canvas.isolines(index, terrain);
    let painter = Painter {
        relief: &relief,
        tones,
        camera,
        sight: &sight,
        palette: canvas.palette,
    };
    canvas.plot = Some(plot(canvas, study, &frame, &painter, &isolines));

    let mut placer = Placer::within(room.inset(4.0));
    if camera.is_above() {
        draw_floor(canvas, terrain, &isolines, &camera);
    }
    draw_posts(canvas, &relief, &camera);
    frame.draw(canvas, &mut placer);
    let faces = Faces::new(mesh, &camera);
    let floor = camera.floor_corners().map(|corner| camera.project(corner));
    for outline in faces.outlines().chain([floor.into()]) {
        placer.protect(outline);
    }
    let scenery = Scenery {
        relief: &relief,
        camera,
        sight: &sight,
    };
    annotate(canvas, index, &scenery, &mut placer);

    // Painting is the dearest part, and so waits until the labels have settled the layout.
    if !canvas.will_be_redrawn() {
        painter.paint(&mut canvas.backdrop, &faces, &isolines);
    }
    if !camera.is_above() {
        draw_floor(canvas, terrain, &isolines, &camera);
    }
    Ok(())
}

/// Beside a map, which has the labels, a surface has only the markers.
fn annotate(canvas: &mut Canvas, index: usize, scenery: &Scenery, placer: &mut Placer) {
    let analysis = canvas.analysis;
    draw_plumb_lines(canvas, &analysis.studies[index], scenery, placer);
    let studies = [index];
    let mut annotator = Annotator::new(canvas, scenery, placer, &studies, Ground::Color);
    if analysis.plan.shows(Panel::Contour) {
        annotator.annotate_markers();
    } else {
        annotator.annotate(Vec::new());
    }
}

/// The three axes, each with its titles, longest first.
fn axes(canvas: &Canvas, study: &Study, relief: &Relief) -> [(Axis, Vec<String>); 3] {
    let words = &canvas.words;
    let [across, up] = [0, 1].map(|axis| {
        let titles = match &words.typed_axis_titles()[axis] {
            Some(typed) => vec![typed.clone()],
            None => words.parameter_titles(&[study], axis),
        };
        (Axis::linear(relief.terrain.plane()[axis]), titles)
    });
    let cost = vec![words.cost_symbol(), words.cost_letter()];
    [across, up, (relief.heights.clone(), cost)]
}

/// What is needed to draw the surface again from another side.
fn plot(
    canvas: &Canvas,
    study: &Study,
    frame: &Frame,
    painter: &Painter,
    isolines: &Isolines,
) -> Plot {
    let (camera, palette, words) = (frame.camera, canvas.palette, &canvas.words);
    let [across, up] = painter.relief.terrain.plane().map(Axis::linear);
    let [first, second] = [0, 1].map(|axis| words.symbol(study.slice.moving[axis]));
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let heights = (0..RECORDED_COLORS).map(|step| f64::from(step) / f64::from(RECORDED_COLORS - 1));
    Plot::Solid(Box::new(SolidPlot {
        area: frame.area,
        spans: [across.span(), up.span(), painter.relief.heights.span()],
        view: camera.view,
        corners: corners.map(|corner| camera.project(corner)),
        floor: camera.floor,
        titles: [first, second, words.cost_letter()]
            .map(|title| canvas.fonts.set(&title, AXIS_TEXT)),
        colors: heights
            .map(|height| palette.relief(painter.tones.of(height)))
            .collect(),
        levels: isolines.heights.clone(),
        bands: (0..=isolines.heights.len())
            .map(|level| floor_color(isolines, level, palette))
            .collect(),
    }))
}

/// The minima that are in view, lowest first.
fn dips(study: &Study, relief: &Relief) -> Vec<Shares> {
    let lowest = study
        .minima
        .marked()
        .into_iter()
        .map(|it| (&it.theta, it.cost));
    let local = study.minima.local.iter().map(|it| (&it.theta, it.cost));
    lowest
        .chain(local)
        .map(|(theta, cost)| relief.shares(&study.slice.point(theta), cost))
        .filter(is_over_floor)
        .take(MOST_POINTS)
        .collect()
}

fn is_over_floor([a, b, _]: &Shares) -> bool {
    (0.0..=1.0).contains(a) && (0.0..=1.0).contains(b)
}

/// A study's surface with its minimum, marks and steps, for choosing the view.
fn sketch(study: &Study, relief: &Relief) -> Sketch {
    let mut points = Vec::new();
    for mark in study.marks.iter().take(MOST_POINTS) {
        points.push(relief.shares(&study.slice.point(&mark.theta), mark.cost));
    }
    for descent in &study.descents {
        // Steps 0, 1, 3, 7 and so on, since a descent slows down.
        let steps = (0..MOST_POINTS).filter_map(|power| descent.steps.get((1 << power) - 1));
        points.extend(steps.map(|step| relief.shares(&step.point, step.cost)));
    }
    points.retain(is_over_floor);
    Sketch::new(relief, dips(study, relief).first().copied(), points)
}

/// Paler than a map's, so that the surface stands out.
fn floor_color(isolines: &Isolines, level: usize, palette: Palette) -> Color {
    isolines.band(level, palette).mix(palette.paper, 0.4)
}

/// The contour map on the floor; from below, only its lines, which would otherwise hide the surface.
fn draw_floor(canvas: &mut Canvas, terrain: &Terrain, isolines: &Isolines, camera: &Camera) {
    let (layer, palette) = (&mut canvas.backdrop, canvas.palette);
    let place = |share: Point| camera.project([share.x, share.y, camera.floor]);
    if camera.is_above() {
        isolines.fill(layer, |level| floor_color(isolines, level, palette), place);
    }
    for level in 0..isolines.heights.len() {
        for line in isolines.lines(level, place) {
            layer.line(&line, Pen::solid(palette.muted.with_opacity(0.7), 0.55));
        }
    }
    if let Some(constraint) = terrain.constraint {
        let [across, up] = terrain.plane();
        let shares = constraint
            .outline()
            .map(|[a, b]| Point::new(across.fraction(a), up.fraction(b)));
        for piece in clip_line(&shares.collect::<Vec<_>>(), Rect::new(0.0, 0.0, 1.0, 1.0)) {
            let piece: Vec<Point> = piece.into_iter().map(place).collect();
            layer.line(&piece, palette.accent(0, 1.4));
        }
    }
    layer.path(
        isolines.gap(place),
        camera.is_above().then_some(palette.paper),
        Some(Pen::solid(palette.paper, 1.0)),
    );
}

/// Light uprights from the floor's corners to the surface's, which go behind it. The nearest would be in the way.
fn draw_posts(canvas: &mut Canvas, relief: &Relief, camera: &Camera) {
    let pen = Pen::solid(canvas.palette.muted.mix(canvas.palette.paper, 0.55), 0.6);
    let mut feet = camera.floor_corners();
    feet.sort_by(|p, q| camera.nearness(*p).total_cmp(&camera.nearness(*q)));
    for foot @ [a, b, _] in feet.into_iter().take(3) {
        let height = relief.height([a, b]);
        if Zone::of(height) == Zone::Shown {
            let post = [foot, [a, b, height]].map(|end| camera.project(end));
            canvas.backdrop.line(&post, pen);
        }
    }
}

/// A line down to the floor from the minimum, each saddle and each mark, without which their depth is a guess.
fn draw_plumb_lines(canvas: &mut Canvas, study: &Study, scenery: &Scenery, placer: &mut Placer) {
    let minimum = study
        .minima
        .marked()
        .map(|it| spot(study, &it.theta, it.cost));
    let saddles = study
        .minima
        .saddles
        .iter()
        .map(|it| spot(study, &it.theta, it.cost));
    let found = minimum.into_iter().chain(saddles).take(MOST_POINTS);
    for step in found.filter(|_| !canvas.look.hide_minimum) {
        let line = plumb_line(scenery, &step, canvas.palette.ink, placer);
        canvas.reveal(Moment::ALWAYS, line);
    }
    for (number, mark) in study.marks.iter().enumerate().take(MOST_POINTS) {
        let step = spot(study, &mark.theta, mark.cost);
        let line = plumb_line(scenery, &step, canvas.mark_pen(number, 1.0).color, placer);
        canvas.reveal(Moment::Marks(number + 1), line);
    }
}

fn plumb_line(scenery: &Scenery, step: &Step, color: Color, placer: &mut Placer) -> Layer {
    let mut layer = Layer::default();
    if scenery.locate(step).is_none() {
        return layer;
    }
    let top @ [a, b, _] = scenery.shares(step);
    let foot = [a, b, scenery.camera.floor];
    let pen = Pen {
        color,
        width: 0.9,
        dash: DASHED,
    };
    let is_seen = |shares| !scenery.sight.hides(shares);
    for piece in paint::pieces(&scenery.camera, &[foot, top], is_seen) {
        layer.line(&piece, pen);
    }
    if is_seen(foot) {
        layer.dot(scenery.project(foot), 2.2, color);
        placer.take_around(scenery.project(foot), 6.0);
    }
    layer
}
