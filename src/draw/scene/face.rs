//! One font file: words shaped by harfrust, and glyphs traced by skrifa.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use harfrust::{
    Direction, Script, ShapeOptions, ShapePlan, ShaperData, ShaperInstance, UnicodeBuffer,
};
use kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};
use skrifa::instance::{Location, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag};

/// A variable font is set at this place on this axis, whatever its own default.
pub const REGULAR_WEIGHT: (&[u8; 4], f32) = (b"wght", 400.0);
/// The lean of an upright face that stands in for its italic: 12°.
const SLANT: f64 = 0.21;
/// Computer Modern looks as large as other type when it is set this much larger.
pub const COMPUTER_MODERN_SCALE: f64 = 1.1;

pub type FontFile = Arc<Cow<'static, [u8]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Style {
    Upright,
    Italic,
    Bold,
    BoldItalic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Typeface {
    /// The user's font.
    Own,
    OwnSlanted,
    Sans(Style),
    /// Computer Modern's upright, with the accented, Greek and Cyrillic letters that KaTeX's lacks.
    Roman,
    /// One of KaTeX's Computer Modern fonts, such as `Main-Regular`.
    Katex(&'static str),
}

impl Typeface {
    /// From the outlines in its file to those drawn, with y downwards.
    pub fn slant(self) -> Affine {
        if self == Self::OwnSlanted {
            Affine::skew(-SLANT, 0.0)
        } else {
            Affine::IDENTITY
        }
    }

    /// Its em, as a multiple of the size of text.
    pub(super) fn scale(self) -> f64 {
        match self {
            Self::Own | Self::OwnSlanted | Self::Sans(_) => 1.0,
            Self::Roman | Self::Katex(_) => COMPUTER_MODERN_SCALE,
        }
    }
}

/// Measured in ems, with y downwards from the baseline.
#[derive(Debug)]
pub struct Glyph {
    pub typeface: Typeface,
    pub id: u32,
    pub advance: f64,
    pub outline: BezPath,
    pub bounds: Rect,
}

impl Glyph {
    /// Whether this is the box that stands for a character which the font lacks.
    pub fn is_missing(&self) -> bool {
        self.id == GlyphId::NOTDEF.to_u32()
    }
}

/// A glyph of a shaped word, measured in ems.
#[derive(Debug)]
pub struct Shaped {
    pub glyph: Arc<Glyph>,
    pub offset: Vec2,
    pub advance: f64,
    /// The bytes of the word that it stands for.
    pub cluster: Range<usize>,
}

pub struct Face {
    typeface: Typeface,
    file: FontFile,
    location: Location,
    units_per_em: f64,
    shaping: ShaperData,
    /// Making a plan takes longer than shaping a label with it.
    plans: BTreeMap<(Script, bool), ShapePlan>,
    glyphs: BTreeMap<u32, Arc<Glyph>>,
}

/// Whether a file holds a font that can be traced.
pub fn has_outlines(file: &[u8]) -> bool {
    FontRef::from_index(file, 0).is_ok_and(|font| {
        let metrics = font.metrics(Size::unscaled(), &Location::default());
        font.outline_glyphs().format().is_some() && metrics.units_per_em > 0
    })
}

fn parse(file: &[u8]) -> FontRef<'_> {
    FontRef::from_index(file, 0).expect("a font is bundled, or was checked when it was read")
}

impl Face {
    pub fn new(typeface: Typeface, file: FontFile) -> Self {
        let font = parse(&file);
        let (axis, weight) = REGULAR_WEIGHT;
        let location = font.axes().location([(Tag::new(axis), weight)]);
        Self {
            typeface,
            units_per_em: font
                .metrics(Size::unscaled(), &location)
                .units_per_em
                .into(),
            location,
            shaping: ShaperData::new(&font),
            plans: BTreeMap::new(),
            glyphs: BTreeMap::new(),
            file,
        }
    }

    pub fn is_variable(&self) -> bool {
        !self.location.coords().is_empty()
    }

    pub fn glyph_id(&self, character: char) -> Option<u32> {
        let id = parse(&self.file).charmap().map(character)?;
        (id != GlyphId::NOTDEF).then_some(id.to_u32())
    }

    pub fn glyph(&mut self, id: u32) -> Arc<Glyph> {
        if let Some(glyph) = self.glyphs.get(&id) {
            return Arc::clone(glyph);
        }
        let glyph = Arc::new(self.trace(id));
        self.glyphs.insert(id, Arc::clone(&glyph));
        glyph
    }

    /// The glyphs of a word, from left to right.
    pub fn shape(&mut self, word: &str, right_to_left: bool) -> Vec<Shaped> {
        let direction = if right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(word);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let script = buffer.script();

        let font = parse(&self.file);
        let instance = ShaperInstance::from_coords(&font, self.location.coords().iter().copied());
        let shaper = self.shaping.shaper(&font).instance(Some(&instance)).build();
        let plan = self
            .plans
            .entry((script, right_to_left))
            .or_insert_with(|| ShapePlan::new(&shaper, direction, Some(script), None, &[]));
        let shaped = shaper.shape(buffer, ShapeOptions::new().plan(Some(plan)));

        let infos = shaped.glyph_infos();
        let mut starts: Vec<usize> = infos.iter().map(|info| info.cluster as usize).collect();
        starts.sort_unstable();
        let mut glyphs = Vec::with_capacity(infos.len());
        for (info, position) in infos.iter().zip(shaped.glyph_positions()) {
            let start = info.cluster as usize;
            let next = starts.get(starts.partition_point(|&other| other <= start));
            let offset = Vec2::new(position.x_offset.into(), -f64::from(position.y_offset));
            glyphs.push(Shaped {
                glyph: self.glyph(info.glyph_id),
                offset: offset / self.units_per_em,
                advance: f64::from(position.x_advance) / self.units_per_em,
                cluster: start..next.copied().unwrap_or(word.len()),
            });
        }
        glyphs
    }

    fn trace(&self, id: u32) -> Glyph {
        let font = parse(&self.file);
        let mut tracer = Tracer::default();
        if let Some(outline) = font.outline_glyphs().get(id.into()) {
            let settings = DrawSettings::unhinted(Size::unscaled(), &self.location);
            if outline.draw(settings, &mut tracer).is_err() {
                tracer = Tracer::default();
            }
        }
        let to_ems = Affine::FLIP_Y * Affine::scale(self.units_per_em.recip());
        let outline = self.typeface.slant() * to_ems * tracer.0;
        let metrics = font.glyph_metrics(Size::unscaled(), &self.location);
        let advance = metrics.advance_width(id.into()).unwrap_or(0.0);
        Glyph {
            typeface: self.typeface,
            id,
            advance: f64::from(advance) / self.units_per_em,
            bounds: outline.bounding_box(),
            outline,
        }
    }
}

#[derive(Default)]
struct Tracer(BezPath);

fn point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(point(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(point(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(point(x1, y1), point(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to(point(x1, y1), point(x2, y2), point(x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
