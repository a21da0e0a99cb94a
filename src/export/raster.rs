//! Shapes to anti-aliased pixels, through vello_cpu.

use std::ops::Range;

use kurbo::{Affine, Circle, Rect, Shape as _, Stroke};
use vello_cpu::color::AlphaColor;
use vello_cpu::peniko::Fill;
use vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, Resources, TargetInit};

use crate::parallel;
use crate::scene::{Color, Scene, Shape};

/// Red, green and blue, each multiplied by the alpha that follows them.
pub type Pixel = [u8; 4];

/// Rows rendered at once: few enough to stay in cache.
const STRIP: usize = 16;

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Region {
    pub fn whole(scene: &Scene) -> Self {
        Self {
            columns: 0..scene.pixels[0].into(),
            rows: 0..scene.pixels[1].into(),
        }
    }

    /// The pixels that `shapes` may touch.
    pub fn under<'a>(scene: &Scene, shapes: impl IntoIterator<Item = &'a Shape>) -> Self {
        let bounds = shapes
            .into_iter()
            .map(Shape::bounds)
            .reduce(|a, b| a.union(b))
            .unwrap_or_default();
        let bounds = to_pixels(scene)
            .transform_rect_bbox(bounds)
            .inset(1.0)
            .expand();
        let within = |from: f64, to: f64, size: u16| {
            (from as usize).min(usize::from(size) - 1)..(to as usize).clamp(1, size.into())
        };
        Self {
            columns: within(bounds.x0, bounds.x1, scene.pixels[0]),
            rows: within(bounds.y0, bounds.y1, scene.pixels[1]),
        }
    }
}

fn to_pixels(scene: &Scene) -> Affine {
    Affine::scale_non_uniform(
        f64::from(scene.pixels[0]) / scene.size.width,
        f64::from(scene.pixels[1]) / scene.size.height,
    )
}

fn paint(color: Color) -> AlphaColor<vello_cpu::color::Srgb> {
    AlphaColor::from_rgba8(color.rgb[0], color.rgb[1], color.rgb[2], color.alpha)
}

/// Renders one region, and hands each of its rows to `take` with that row's number in the scene.
pub fn render<'a>(
    scene: &Scene,
    shapes: impl IntoIterator<Item = &'a Shape>,
    region: &Region,
    background: Option<Color>,
    mut take: impl FnMut(usize, &[Pixel]),
) {
    let (width, height) = (region.columns.len(), region.rows.len());
    let view = Affine::translate((-(region.columns.start as f64), -(region.rows.start as f64)))
        * to_pixels(scene);
    let visible =
        view.inverse()
            .transform_rect_bbox(Rect::new(0.0, 0.0, width as f64, height as f64));
    let mut context = RenderContext::new(width as u16, height as u16);
    for shape in shapes
        .into_iter()
        .filter(|shape| shape.bounds().overlaps(visible))
    {
        record(&mut context, shape, view, visible);
    }
    context.flush();
    let (mut resources, mut strip) = (Resources::new(), vec![[0; 4]; width * STRIP]);
    for rows in parallel::runs(height, STRIP) {
        let strip = &mut strip[..width * rows.len()];
        let settings = RasterizerSettings {
            target_init: TargetInit::Clear(background.map_or(AlphaColor::TRANSPARENT, paint)),
            offset: (0, -(rows.start as i32)),
            ..Default::default()
        };
        if let Some(target) =
            PixmapMut::new(width as u16, rows.len() as u16, strip.as_flattened_mut())
        {
            context.render_with(target, &mut resources, settings);
        }
        rows.zip(strip.chunks(width))
            .for_each(|(row, pixels)| take(region.rows.start + row, pixels));
    }
}

fn record(context: &mut RenderContext, shape: &Shape, view: Affine, visible: Rect) {
    context.set_transform(view);
    match shape {
        Shape::Path { path, fill, pen } => {
            if let Some(color) = fill {
                context.set_fill_rule(Fill::EvenOdd);
                context.set_paint(paint(*color));
                context.fill_path(path);
            }
            if let Some(pen) = pen {
                context.set_stroke(Stroke::new(pen.width).with_dashes(0.0, pen.dashes()));
                context.set_paint(paint(pen.color));
                context.stroke_path(path);
            }
        }
        Shape::Union { path, color } => {
            context.set_fill_rule(Fill::NonZero);
            context.set_paint(paint(*color));
            context.fill_path(path);
        }
        Shape::Dots {
            centres,
            radius,
            color,
        } => {
            context.set_paint(paint(*color));
            let dot = Circle::new((0.0, 0.0), *radius).to_path(0.01);
            for centre in centres
                .iter()
                .filter(|&&centre| visible.inset(*radius).contains(centre))
            {
                context.set_transform(view * Affine::translate(centre.to_vec2()));
                context.fill_path(&dot);
            }
        }
        Shape::Text {
            text,
            transform,
            color,
        } => {
            context.set_fill_rule(Fill::NonZero);
            for placed in &text.glyphs {
                context.set_paint(paint(placed.color.unwrap_or(*color)));
                context.set_transform(view * *transform * placed.transform());
                context.fill_path(&placed.glyph.outline);
            }
        }
    }
}
