//! J as a shaded surface over its contours.

mod camera;
mod faces;
mod facets;
mod frame;
mod height_map;
mod mesh;
mod paint;
mod sheet;
mod sight;
#[cfg(test)]
mod tests;
mod viewpoint;

use camera::Camera;
use faces::Faces;
use frame::Frame;
use height_map::{HeightMap, Zone};
use kurbo::{Point, Rect};
use paint::Painter;
use sight::Sight;
use viewpoint::Sketch;

use crate::draw::annotations::{Annotator, Background, Projection, Shares, between};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::isolines;
use crate::draw::placer::Placer;
use crate::draw::scene::{Color, Layer, Plot, SolidPlot};
use crate::figure::spec::{
    Content, HeightField, LineShape, Palette, PanelSpec, Pen, Position, SurfaceSpec,
};
use crate::math::geometry::clip_line;
use crate::request::error::Result;

/// A step is checked for passing under the surface this often, in sides of the floor, up to so many times.
const ROUTE_SPACING: f64 = 0.01;
const MOST_ROUTE_POINTS: usize = 64;
/// In units: less than a marker's radius.
const TIP_LENGTH: f64 = 4.0;
/// The tip lies at the foot of the J axis, but for rounding.
const TIP_HEIGHT: f64 = 1e-12;
/// The colours of the surface that a scene records.
const RECORDED_COLORS: u32 = 17;

/// A height map as the camera sees it.
struct SurfaceView<'a> {
    height_map: &'a HeightMap<'a>,
    camera: Camera,
    sight: &'a Sight,
}

impl Projection for SurfaceView<'_> {
    fn shares(&self, position: Position) -> Shares {
        self.height_map.shares(position)
    }

    fn project(&self, shares: Shares) -> Point {
        self.camera.project(shares)
    }

    /// A marker at the tip of a funnel sticks out of it, and is seen if what lies just below it is.
    fn hides(&self, shares @ [a, b, height]: Shares) -> bool {
        let below = [a, b, height - TIP_LENGTH / self.camera.lengths()[2]];
        self.sight.hides(shares) && (height > TIP_HEIGHT || self.sight.hides(below))
    }

    /// A step flies straight across a hollow, and goes over a hill.
    fn route(&self, from: Position, to: Position) -> Vec<Shares> {
        let (start, end) = (self.shares(from), self.shares(to));
        if self.height_map.is_convex() {
            return vec![start, end];
        }
        let length = (end[0] - start[0]).hypot(end[1] - start[1]);
        let pieces = ((length / ROUTE_SPACING) as usize).min(MOST_ROUTE_POINTS);
        let mut route = vec![start];
        for piece in 1..pieces {
            let mut point = between(start, end, piece as f64 / pieces as f64);
            if is_over_floor(&point) {
                point[2] = point[2].max(self.height_map.height([point[0], point[1]]));
            }
            route.push(point);
        }
        route.push(end);
        route
    }
}

pub fn draw(
    canvas: &mut Canvas,
    panel: &PanelSpec,
    surface: &SurfaceSpec,
    room: Rect,
) -> Result<()> {
    let height_map = HeightMap::new(panel, surface);
    // Surfaces that are compared share a view and a size.
    let sketches: Vec<Sketch> = canvas.figure.panels.iter().filter_map(sketch).collect();
    let camera = viewpoint::camera(&sketches, surface.view);
    let samples: Vec<Shares> = sketches.iter().flat_map(Sketch::samples).collect();
    let axes = [0, 1, 2].map(|index| {
        (
            Axis::from(panel.axes[index].span),
            panel.axes[index].titles.clone(),
        )
    });
    let frame = Frame::fit(canvas, camera, &samples, axes, room)?;
    let camera = frame.camera;

    let tones = height_map.tones();
    let minima: Vec<Shares> = surface
        .minima
        .iter()
        .map(|&at| height_map.shares(at))
        .collect();
    let mesh = facets::triangulate(&height_map, tones, camera.lengths(), &minima);
    let sight = Sight::new(&mesh, camera, height_map.field.has_gaps);
    let painter = Painter {
        height_map: &height_map,
        tones,
        camera,
        sight: &sight,
        palette: canvas.palette,
    };
    canvas.plot = Some(plot(canvas, &frame, &painter));

    let mut placer = Placer::within(room.inset(4.0));
    if camera.is_above() {
        draw_floor(canvas, panel, height_map.field, &camera);
    }
    draw_posts(canvas, &height_map, &camera);
    frame.draw(canvas, &mut placer);
    let faces = Faces::new(mesh, &camera);
    let floor = camera.floor_corners().map(|corner| camera.project(corner));
    for outline in faces.outlines().chain([floor.into()]) {
        placer.protect(outline);
    }
    let surface_view = SurfaceView {
        height_map: &height_map,
        camera,
        sight: &sight,
    };
    for line in &panel.items.lines {
        if let LineShape::Guide { at, .. } = line.shape {
            canvas.reveal(
                line.from,
                plumb_line(&surface_view, at, line.pen, &mut placer),
            );
        }
    }
    Annotator::new(canvas, &surface_view, &mut placer, Background::Color)
        .annotate(&panel.items, Vec::new());
    // Painting is the slowest part, and so waits until the labels have settled the layout.
    if !canvas.will_be_redrawn() {
        painter.paint(&mut canvas.backdrop, &faces);
    }
    if !camera.is_above() {
        draw_floor(canvas, panel, height_map.field, &camera);
    }
    Ok(())
}

/// What is needed to draw the surface again from another side.
fn plot(canvas: &Canvas, frame: &Frame, painter: &Painter) -> Plot {
    let (camera, palette, field) = (frame.camera, canvas.palette, painter.height_map.field);
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let heights = (0..RECORDED_COLORS).map(|step| f64::from(step) / f64::from(RECORDED_COLORS - 1));
    let mut levels: Vec<f64> = field.contours.iter().map(|it| it.height).collect();
    let bands = (0..=levels.len()).map(|level| floor_color(field, level, palette));
    let mut bands: Vec<Color> = bands.collect();
    if field.has_peak {
        levels.reverse();
        bands.reverse();
    }
    Plot::Solid(Box::new(SolidPlot {
        area: frame.area,

        view: camera.view,
        corners: corners.map(|corner| camera.project(corner)),
        floor: camera.floor,

        colors: heights
            .map(|height| palette.surface(painter.tones.at(height)))
            .collect(),
        levels,
        bands,
    }))
}

/// A panel's surface with the points on it, for choosing the view.
fn sketch(panel: &PanelSpec) -> Option<Sketch> {
    let Content::Surface(surface) = &panel.content else {
        return None;
    };
    let minimum = surface.minima.first().map(|&at| panel.shares(at));
    let points = surface.landmarks.iter().map(|&at| panel.shares(at));
    Some(Sketch::new(
        &HeightMap::new(panel, surface),
        minimum,
        points.collect(),
        surface.minima.len(),
    ))
}

/// Paler than a map's, so that the surface stands out.
fn floor_color(field: &HeightField, level: usize, palette: Palette) -> Color {
    field.band(level, palette).mix(palette.paper, 0.4)
}

/// The contour map on the floor; from below, only its lines, which would otherwise hide the surface.
fn draw_floor(canvas: &mut Canvas, panel: &PanelSpec, field: &HeightField, camera: &Camera) {
    let (layer, palette) = (&mut canvas.backdrop, canvas.palette);
    let place = |share: Point| camera.project([share.x, share.y, camera.floor]);
    if camera.is_above() {
        isolines::fill_bands(
            layer,
            field,
            |level| floor_color(field, level, palette),
            place,
        );
    }
    for contour in &field.contours {
        for line in isolines::lines(&contour.outlines, place) {
            layer.line(&line, Pen::solid(palette.muted.with_opacity(0.7), 0.55));
        }
    }
    for line in &panel.items.lines {
        let polylines = match &line.shape {
            LineShape::Region { outline, .. } => std::slice::from_ref(outline),
            LineShape::Polylines(polylines) => polylines,
            LineShape::Shade(outlines) => {
                layer.path(
                    isolines::region(outlines, place),
                    Some(line.pen.color),
                    None,
                );
                continue;
            }
            _ => continue,
        };
        for polyline in polylines {
            let shares = polyline.iter().map(|&[a, b]| panel.shares([a, b, 0.0]));
            let points: Vec<Point> = shares.map(|[a, b, _]| Point::new(a, b)).collect();
            for piece in clip_line(&points, Rect::new(0.0, 0.0, 1.0, 1.0)) {
                let piece: Vec<Point> = piece.into_iter().map(place).collect();
                layer.line(&piece, line.pen);
            }
        }
    }
    layer.path(
        isolines::region(&field.gaps, place),
        camera.is_above().then_some(palette.paper),
        Some(Pen::solid(palette.paper, 1.0)),
    );
}

fn is_over_floor([a, b, _]: &Shares) -> bool {
    (0.0..=1.0).contains(a) && (0.0..=1.0).contains(b)
}

/// Light uprights from the floor's corners to the surface's, which go behind it. The nearest would be in the way.
fn draw_posts(canvas: &mut Canvas, height_map: &HeightMap, camera: &Camera) {
    let pen = Pen::solid(canvas.palette.muted.mix(canvas.palette.paper, 0.55), 0.6);
    let mut feet = camera.floor_corners();
    feet.sort_by(|p, q| camera.nearness(*p).total_cmp(&camera.nearness(*q)));
    for foot @ [a, b, _] in feet.into_iter().take(3) {
        let height = height_map.height([a, b]);
        if Zone::for_height(height) == Zone::Shown {
            let post = [foot, [a, b, height]].map(|end| camera.project(end));
            canvas.backdrop.line(&post, pen);
        }
    }
}

fn plumb_line(
    surface_view: &SurfaceView,
    position: Position,
    pen: Pen,
    placer: &mut Placer,
) -> Layer {
    let mut layer = Layer::default();
    if surface_view.locate(position).is_none() {
        return layer;
    }
    let top @ [a, b, _] = surface_view.shares(position);
    let foot = [a, b, surface_view.camera.floor];

    let is_seen = |shares| !surface_view.sight.hides(shares);
    for piece in paint::pieces(&surface_view.camera, &[foot, top], is_seen) {
        layer.line(&piece, pen);
    }
    if is_seen(foot) {
        layer.dot(surface_view.project(foot), 2.2, pen.color);
        placer.take_around(surface_view.project(foot), 6.0);
    }
    layer
}
