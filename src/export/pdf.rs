//! Vector PDF through krilla, with text that can be selected.

use std::collections::BTreeMap;

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::{Path, PathBuilder, Transform};
use krilla::metadata::Metadata;
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph, Tag};
use krilla::{Data, Document, SerializeSettings};
use kurbo::{Affine, Circle, PathEl, Point, Shape as _};

use crate::draw::scene::{
    Color, Fonts, Layer, PlacedGlyph, REGULAR_WEIGHT, Scene, Shape, Text, Typeface,
};
use crate::figure::spec::Pen;
use crate::request::error::{Error, Result};

const POINTS_PER_INCH: f64 = 72.0;
/// Coordinates are rounded to this many parts of a unit: finer than any printer, in half the bytes.
const PRECISION: f64 = 100.0;

pub fn encode(scene: &Scene, overlay: &Layer) -> Result<Vec<u8>> {
    let [width, height] = scene.inches.map(|side| side * POINTS_PER_INCH);
    let size = PageSettings::from_wh(width as f32, height as f32)
        .ok_or(Error::drawing("the page is empty"))?;
    let mut document = document(scene)?;
    let mut page = document.start_page_with(size);
    let mut painter = Painter {
        surface: page.surface(),
        fonts: &scene.fonts,
        embedded: BTreeMap::new(),
    };
    painter.push(Affine::scale(width / scene.size.width));
    if !scene.transparent {
        let paper = scene.size.to_rect().path_elements(0.0);
        painter.path(paper, Some(fill(scene.background)), None);
    }
    for shape in scene.backdrop.0.iter().chain(&overlay.0) {
        painter.shape(shape);
    }
    painter.surface.pop();
    drop(painter);
    page.finish();
    document.finish().map_err(failure)
}

fn document(scene: &Scene) -> Result<Document> {
    // pdfLaTeX warns when it includes a later version than this.
    let configuration = ConfigurationBuilder::new()
        .with_version(PdfVersion::Pdf15)
        .finish()
        .map_err(failure)?;
    let mut document = Document::new_with(SerializeSettings {
        configuration,
        xmp_metadata: false,
        enable_tagging: false,
        ..SerializeSettings::default()
    });
    let metadata = Metadata::new()
        .title(scene.title.clone())
        .description(scene.description.clone());
    document.set_metadata(metadata);
    Ok(document)
}

fn failure(reason: impl std::fmt::Debug) -> Error {
    Error::drawing(format!("{reason:?}"))
}

struct Painter<'a> {
    surface: Surface<'a>,
    fonts: &'a Fonts,
    embedded: BTreeMap<Typeface, Option<Font>>,
}

impl Painter<'_> {
    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Path {
                path,
                fill: color,
                pen,
            } => {
                let even_odd = color.map(|color| Fill {
                    rule: FillRule::EvenOdd,
                    ..fill(color)
                });
                self.path(path.iter(), even_odd, *pen);
            }
            Shape::Union { path, color } => self.path(path.iter(), Some(fill(*color)), None),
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

    fn path(
        &mut self,
        elements: impl Iterator<Item = PathEl>,
        fill: Option<Fill>,
        pen: Option<Pen>,
    ) {
        if let Some(path) = path(elements) {
            self.surface.set_fill(fill);
            self.surface.set_stroke(pen.map(stroke));
            self.surface.draw_path(&path);
        }
    }

    fn dots(&mut self, centres: &[Point], radius: f64, color: Color) {
        let least = PRECISION.recip();
        if let [only] = centres {
            let circle = Circle::new(*only, radius).path_elements(least);
            self.path(circle, Some(fill(color)), None);
        } else {
            // A round-ended line of almost no length is a dot, in a tenth of a circle's bytes.
            let lines = centres
                .iter()
                .flat_map(|&at| [PathEl::MoveTo(at), PathEl::LineTo(at + (least, 0.0))]);
            self.path(lines, None, Some(Pen::solid(color, 2.0 * radius)));
        }
    }

    fn text(&mut self, text: &Text, transform: Affine, color: Color) {
        let characters = text.characters();
        self.surface.set_stroke(None);
        for run in text.glyphs.chunk_by(share_a_run) {
            let first = &run[0];
            let typeface = first.glyph.typeface;
            let Some(font) = self.font(typeface) else {
                continue;
            };
            self.push(transform * Affine::translate(first.origin.to_vec2()) * typeface.slant());
            self.surface
                .set_fill(Some(fill(first.color.unwrap_or(color))));
            let origin = krilla::geom::Point::from_xy(0.0, 0.0);
            let size = first.size as f32;
            self.surface
                .draw_glyphs(origin, &glyphs(run), font, &characters, size, false);
            self.surface.pop();
        }
    }

    fn font(&mut self, typeface: Typeface) -> Option<Font> {
        let fonts = self.fonts;
        let font = self.embedded.entry(typeface);
        font.or_insert_with(|| embed(fonts, typeface)).clone()
    }

    fn push(&mut self, affine: Affine) {
        let [a, b, c, d, e, f] = affine.as_coeffs().map(|entry| entry as f32);
        self.surface
            .push_transform(&Transform::from_row(a, b, c, d, e, f));
    }
}

fn embed(fonts: &Fonts, typeface: Typeface) -> Option<Font> {
    let file: std::sync::Arc<dyn AsRef<[u8]> + Send + Sync> = fonts.file(typeface);
    let (axis, weight) = REGULAR_WEIGHT;
    let location = fonts
        .is_variable(typeface)
        .then(|| (Tag::new(axis), weight));
    Font::new_variable(Data::from(file), 0, location.as_slice())
}

fn share_a_run(a: &PlacedGlyph, b: &PlacedGlyph) -> bool {
    a.glyph.typeface == b.glyph.typeface
        && a.size == b.size
        && a.color == b.color
        && a.origin.y == b.origin.y
}

fn glyphs(run: &[PlacedGlyph]) -> Vec<KrillaGlyph> {
    let mut glyphs = Vec::with_capacity(run.len());
    for (index, placed) in run.iter().enumerate() {
        let advance = match run.get(index + 1) {
            Some(next) => (next.origin.x - placed.origin.x) / placed.size,
            None => placed.glyph.advance,
        };
        let id = GlyphId::new(placed.glyph.id);
        let cluster = placed.cluster.clone();
        glyphs.push(KrillaGlyph::new(
            id,
            advance as f32,
            0.0,
            0.0,
            0.0,
            cluster,
            None,
        ));
    }
    glyphs
}

fn short(value: f64) -> f32 {
    ((value * PRECISION).round() / PRECISION) as f32
}

fn path(elements: impl Iterator<Item = PathEl>) -> Option<Path> {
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

fn fill(color: Color) -> Fill {
    let [red, green, blue] = color.rgb;
    Fill {
        paint: krilla::color::rgb::Color::new(red, green, blue).into(),
        opacity: NormalizedF32::new(color.opacity() as f32).unwrap_or(NormalizedF32::ONE),
        rule: FillRule::NonZero,
    }
}

fn stroke(pen: Pen) -> Stroke {
    let Fill { paint, opacity, .. } = fill(pen.color);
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
