//! Vector PDF through krilla, with text that can be selected.

use std::collections::BTreeMap;

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::{Path, PathBuilder, Transform};
use krilla::num::NormalizedF32;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use kurbo::{Affine, Circle, PathEl, Shape as _};

use crate::error::{Error, Result};
use crate::scene::{Color, Layer, Pen, PlacedGlyph, Scene, Shape};

pub fn encode(scene: &Scene, overlay: &Layer) -> Result<Vec<u8>> {
    let [width, height] = scene.inches.map(|side| side * 72.0);
    // pdfLaTeX warns when it includes a later version than this.
    let configuration = ConfigurationBuilder::new()
        .with_version(PdfVersion::Pdf15)
        .finish()
        .map_err(|error| Error::drawing(format!("{error:?}")))?;
    let settings = krilla::SerializeSettings {
        configuration,
        xmp_metadata: false,
        enable_tagging: false,
        ..Default::default()
    };
    let mut document = krilla::Document::new_with(settings);
    document.set_metadata(
        krilla::metadata::Metadata::new()
            .title(scene.title.clone())
            .description(scene.description.clone()),
    );
    let size = krilla::page::PageSettings::from_wh(width as f32, height as f32)
        .ok_or(Error::drawing("the page is empty"))?;
    let mut page = document.start_page_with(size);
    let mut surface = page.surface();
    surface.push_transform(&transform(Affine::scale(width / scene.size.width)));
    if !scene.transparent {
        draw(
            &mut surface,
            scene.size.to_rect().path_elements(0.1),
            Some(scene.background),
            None,
        );
    }
    let mut fonts = BTreeMap::new();
    for shape in scene.backdrop.0.iter().chain(&overlay.0) {
        match shape {
            Shape::Path { path, fill, pen } => draw(&mut surface, path.iter(), *fill, *pen),
            Shape::Dots {
                centres,
                radius,
                color,
            } => {
                // A round-ended line of almost no length is a dot, in a tenth of a circle's bytes.
                let dots = centres
                    .iter()
                    .flat_map(|&at| [PathEl::MoveTo(at), PathEl::LineTo(at + (0.01, 0.0))]);
                match centres[..] {
                    [only] => draw(
                        &mut surface,
                        Circle::new(only, *radius).path_elements(0.01),
                        Some(*color),
                        None,
                    ),
                    _ => draw(
                        &mut surface,
                        dots,
                        None,
                        Some(Pen::solid(*color, 2.0 * radius)),
                    ),
                }
            }
            Shape::Text {
                text,
                transform: placement,
                color,
            } => {
                surface.push_transform(&transform(*placement));
                surface.set_fill(Some(fill(*color, FillRule::NonZero)));
                surface.set_stroke(None);
                let style =
                    |placed: &PlacedGlyph| (placed.glyph.typeface, placed.size, placed.origin.y);
                for run in text.glyphs.chunk_by(|a, b| style(a) == style(b)) {
                    let typeface = run[0].glyph.typeface;
                    if let Some(font) = fonts
                        .entry(typeface)
                        .or_insert_with(|| Font::new(scene.fonts.file(typeface).into(), 0))
                    {
                        draw_run(&mut surface, run, font.clone());
                    }
                }
                surface.pop();
            }
        }
    }
    surface.pop();
    surface.finish();
    page.finish();
    document
        .finish()
        .map_err(|error| Error::drawing(format!("{error:?}")))
}

fn draw_run(surface: &mut Surface, run: &[PlacedGlyph], font: Font) {
    let mut text = String::new();
    let glyph = |(index, placed): (usize, &PlacedGlyph)| {
        let advance = run.get(index + 1).map_or(placed.glyph.advance, |next| {
            (next.origin.x - placed.origin.x) / placed.size
        });
        let start = text.len();
        text.push(placed.glyph.character);
        KrillaGlyph::new(
            GlyphId::new(placed.glyph.id.into()),
            advance as f32,
            0.0,
            0.0,
            0.0,
            start..text.len(),
            None,
        )
    };
    let glyphs: Vec<KrillaGlyph> = run.iter().enumerate().map(glyph).collect();
    let origin = krilla::geom::Point::from_xy(run[0].origin.x as f32, run[0].origin.y as f32);
    surface.draw_glyphs(origin, &glyphs, font, &text, run[0].size as f32, false);
}

fn draw(
    surface: &mut Surface,
    elements: impl Iterator<Item = PathEl>,
    color: Option<Color>,
    pen: Option<Pen>,
) {
    if let Some(path) = path(elements) {
        surface.set_fill(color.map(|color| fill(color, FillRule::EvenOdd)));
        surface.set_stroke(pen.map(stroke));
        surface.draw_path(&path);
    }
}

fn path(elements: impl Iterator<Item = PathEl>) -> Option<Path> {
    // Two decimals are finer than any printer, and half the bytes.
    let short = |value: f64| ((value * 100.0).round() / 100.0) as f32;
    let mut path = PathBuilder::new();
    for element in elements {
        match element {
            PathEl::MoveTo(p) => path.move_to(short(p.x), short(p.y)),
            PathEl::LineTo(p) => path.line_to(short(p.x), short(p.y)),
            PathEl::QuadTo(c, p) => path.quad_to(short(c.x), short(c.y), short(p.x), short(p.y)),
            PathEl::CurveTo(c, d, p) => path.cubic_to(
                short(c.x),
                short(c.y),
                short(d.x),
                short(d.y),
                short(p.x),
                short(p.y),
            ),
            PathEl::ClosePath => path.close(),
        }
    }
    path.finish()
}

fn fill(color: Color, rule: FillRule) -> Fill {
    let [red, green, blue] = color.rgb;
    let opacity = NormalizedF32::new(color.opacity() as f32).unwrap_or(NormalizedF32::ONE);
    Fill {
        paint: krilla::color::rgb::Color::new(red, green, blue).into(),
        opacity,
        rule,
    }
}

fn stroke(pen: Pen) -> Stroke {
    let Fill { paint, opacity, .. } = fill(pen.color, FillRule::NonZero);
    let dash = (!pen.dash.is_empty()).then(|| StrokeDash {
        array: pen.dashes().map(|length| length as f32).collect(),
        offset: 0.0,
    });
    Stroke {
        paint,
        opacity,
        dash,
        width: pen.width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }
}

fn transform(affine: Affine) -> Transform {
    let [a, b, c, d, e, f] = affine.as_coeffs().map(|entry| entry as f32);
    Transform::from_row(a, b, c, d, e, f)
}
