//! Shapes to anti-aliased pixels, through vello_cpu.

use std::ops::Range;

use kurbo::{
    Affine, BezPath, Circle, ParamCurve, PathEl, PathSeg, Point, Rect, Shape as _, Stroke,
};
use multiversion::multiversion;
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::peniko::Fill;
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, Resources, TargetInit};

use crate::draw::scene::{Color, Scene, Shape, Text};
use crate::figure::spec::Pen;
use crate::math::parallel;

/// Red, green and blue, each multiplied by the alpha that follows them.
pub type Pixel = [u8; 4];

/// Rows rendered at once: few enough to stay in cache.
const STRIP: usize = 32;
/// How far a dot's outline may stray from a circle, in units.
const CIRCLE_TOLERANCE: f64 = 0.01;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    /// The whole scene, from the top, `rows` at a time.
    pub fn bands(scene: &Scene, rows: usize) -> impl Iterator<Item = Self> {
        let [width, height] = scene.pixels.map(usize::from);
        parallel::runs(height, rows).map(move |rows| Self {
            columns: 0..width,
            rows,
        })
    }

    /// The pixels that `shapes` may touch, and at least one.
    pub fn under(scene: &Scene, shapes: &[Shape]) -> Self {
        let bounds = shapes.iter().map(Shape::bounds).reduce(|a, b| a.union(b));
        let bounds = to_pixels(scene).transform_rect_bbox(bounds.unwrap_or_default());
        let bounds = bounds.inset(1.0).expand();
        Self {
            columns: within(bounds.x0, bounds.x1, scene.pixels[0].into()),
            rows: within(bounds.y0, bounds.y1, scene.pixels[1].into()),
        }
    }
}

fn within(from: f64, to: f64, size: usize) -> Range<usize> {
    (from as usize).min(size - 1)..(to as usize).clamp(1, size)
}

fn to_pixels(scene: &Scene) -> Affine {
    Affine::scale_non_uniform(
        f64::from(scene.pixels[0]) / scene.size.width,
        f64::from(scene.pixels[1]) / scene.size.height,
    )
}

fn paint(color: Color) -> AlphaColor<Srgb> {
    let [red, green, blue] = color.rgb;
    AlphaColor::from_rgba8(red, green, blue, color.alpha)
}

/// Renders one region, and hands each of its rows to `take` with that row's number in the scene.
pub fn render<'a>(
    scene: &Scene,
    shapes: impl IntoIterator<Item = &'a Shape>,
    region: &Region,
    background: Option<Color>,
    mut take: impl FnMut(usize, &[Pixel]),
) {
    let mut painter = Painter::new(scene, region);
    for shape in shapes {
        painter.shape(shape);
    }
    painter.context.flush();

    let width = region.columns.len();
    let mut resources = Resources::new();
    let mut strip = vec![[0; 4]; width * STRIP];
    for rows in parallel::runs(region.rows.len(), STRIP) {
        let strip = &mut strip[..width * rows.len()];
        let settings = RasterizerSettings {
            target_init: TargetInit::Clear(background.map_or(AlphaColor::TRANSPARENT, paint)),
            offset: (0, -(rows.start as i32)),
            ..RasterizerSettings::default()
        };
        let target = PixmapMut::new(width as u16, rows.len() as u16, strip.as_flattened_mut());
        if let Some(target) = target {
            painter
                .context
                .render_with(target, &mut resources, settings);
        }
        for (row, pixels) in rows.zip(strip.chunks(width)) {
            take(region.rows.start + row, pixels);
        }
    }
}

#[multiversion(targets = "simd")]
pub fn drop_alpha(pixels: &[Pixel], colors: &mut [[u8; 3]]) {
    for (color, &[red, green, blue, _]) in colors.iter_mut().zip(pixels) {
        *color = [red, green, blue];
    }
}

/// Records what can be seen of each shape in one region.
struct Painter {
    context: RenderContext,
    /// From the scene's units to the region's pixels.
    view: Affine,
    visible: Rect,
}

impl Painter {
    fn new(scene: &Scene, region: &Region) -> Self {
        let Region { columns, rows } = region;
        let corner = Point::new(columns.start as f64, rows.start as f64);
        let view = Affine::translate(-corner.to_vec2()) * to_pixels(scene);
        let pixels = Rect::new(0.0, 0.0, columns.len() as f64, rows.len() as f64);
        Self {
            context: RenderContext::new(columns.len() as u16, rows.len() as u16),
            visible: view.inverse().transform_rect_bbox(pixels),
            view,
        }
    }

    fn shape(&mut self, shape: &Shape) {
        if !shape.bounds().overlaps(self.visible) {
            return;
        }
        self.context.set_transform(self.view);
        match shape {
            Shape::Path { path, fill, pen } => {
                if let Some(color) = fill {
                    self.fill(path, Fill::EvenOdd, *color);
                }
                if let Some(pen) = pen {
                    self.stroke(path, *pen);
                }
            }
            Shape::Union { path, color } => self.fill(path, Fill::NonZero, *color),
            Shape::Dots {
                centres,
                radius,
                color,
            } => self.dots(centres, *radius, *color),
            Shape::Text {
                text,
                transform,
                color,
            } => self.text(text, *transform, *color),
        }
    }

    fn fill(&mut self, path: &BezPath, rule: Fill, color: Color) {
        self.context.set_fill_rule(rule);
        self.context.set_paint(paint(color));
        self.context.fill_path(path);
    }

    fn stroke(&mut self, path: &BezPath, pen: Pen) {
        let stroke = Stroke::new(pen.width).with_dashes(0.0, pen.dashes());
        self.context.set_stroke(stroke);
        self.context.set_paint(paint(pen.color));
        // Outlining a line is slow, and every band would do all of it. But dashes count from its start.
        if pen.dash.is_empty() {
            let seen = segments_near(path, self.visible.inset(pen.width));
            self.context.stroke_path(&seen);
        } else {
            self.context.stroke_path(path);
        }
    }

    fn dots(&mut self, centres: &[Point], radius: f64, color: Color) {
        let dot = Circle::new(Point::ZERO, radius).to_path(CIRCLE_TOLERANCE);
        for &centre in centres {
            if self.visible.inset(radius).contains(centre) {
                let place = Affine::translate(centre.to_vec2());
                self.context.set_transform(self.view * place);
                self.fill(&dot, Fill::NonZero, color);
            }
        }
    }

    fn text(&mut self, text: &Text, transform: Affine, color: Color) {
        for placed in &text.glyphs {
            let place = transform * placed.transform();
            if place
                .transform_rect_bbox(placed.glyph.bounds)
                .overlaps(self.visible)
            {
                self.context.set_transform(self.view * place);
                self.fill(
                    &placed.glyph.outline,
                    Fill::NonZero,
                    placed.color.unwrap_or(color),
                );
            }
        }
    }
}

/// A path without its straight segments that miss `area`. Round ends hide where it is cut.
fn segments_near(path: &BezPath, area: Rect) -> BezPath {
    let mut kept = BezPath::new();
    let mut end = None;
    for segment in path.segments() {
        if let PathSeg::Line(line) = segment
            && !line.bounding_box().overlaps(area)
        {
            continue;
        }
        if end != Some(segment.start()) {
            kept.push(PathEl::MoveTo(segment.start()));
        }
        kept.push(segment.as_path_el());
        end = Some(segment.end());
    }
    kept
}
