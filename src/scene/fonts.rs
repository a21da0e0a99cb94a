//! The bundled typefaces and the user's, as glyphs with outlines.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

use kurbo::{BezPath, Shape};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Typeface {
    /// The user's font.
    Own,
    Regular,
    Oblique,
    Bold,
    /// A KaTeX font, for symbols that the text family lacks, such as big operators.
    Symbols(&'static str),
}

/// Measured in ems, with y downwards from the baseline.
#[derive(Debug)]
pub struct Glyph {
    pub typeface: Typeface,
    pub id: u16,
    pub character: char,
    pub advance: f64,
    pub outline: BezPath,
    pub bounds: kurbo::Rect,
}

pub struct Fonts {
    own: Option<Arc<Vec<u8>>>,
    regular: Face<'static>,
    glyphs: Mutex<HashMap<(Typeface, char), Arc<Glyph>>>,
}

impl std::fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Fonts")
    }
}

impl Fonts {
    pub fn new(own: Option<&Path>) -> Result<Self> {
        let read = |path: &Path| {
            let bytes = std::fs::read(path).map_err(Error::reading(path))?;
            match Face::parse(&bytes, 0)
                .map(|face| face.tables().glyf.is_some() || face.tables().cff.is_some())
            {
                Ok(true) => Ok(Arc::new(bytes)),
                _ => Err(Error::data(format!(
                    "--font {}: use a .ttf, .otf or .ttc font with outlines",
                    path.display()
                ))),
            }
        };
        let regular = Face::parse(dejavu::sans_condensed::regular(), 0).map_err(Error::drawing)?;
        Ok(Self {
            own: own.map(read).transpose()?,
            regular,
            glyphs: Mutex::default(),
        })
    }

    /// The font file behind a typeface.
    pub fn file(&self, typeface: Typeface) -> Arc<dyn AsRef<[u8]> + Send + Sync> {
        match typeface {
            Typeface::Own => self.own.clone().unwrap_or_default(),
            Typeface::Regular => Arc::new(dejavu::sans_condensed::regular()),
            Typeface::Oblique => Arc::new(dejavu::sans_condensed::oblique()),
            Typeface::Bold => Arc::new(dejavu::sans_condensed::bold()),
            Typeface::Symbols(name) => Arc::new(
                ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{name}.ttf")).unwrap_or_default(),
            ),
        }
    }

    /// The glyph from the user's font, `wanted` or the regular face, whichever has it first; else an empty box.
    pub fn glyph(&self, wanted: Typeface, character: char) -> Arc<Glyph> {
        let mut glyphs = self
            .glyphs
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let load =
            || {
                let own = (self.own.is_some() && !matches!(wanted, Typeface::Symbols(_)))
                    .then_some(Typeface::Own);
                let found =
                    own.into_iter()
                        .chain([wanted, Typeface::Regular])
                        .find_map(|typeface| {
                            let file = self.file(typeface);
                            let parsed;
                            let face = match typeface {
                                Typeface::Regular => &self.regular,
                                _ => {
                                    parsed = Face::parse((*file).as_ref(), 0).ok()?;
                                    &parsed
                                }
                            };
                            Some(trace(
                                face,
                                typeface,
                                face.glyph_index(character)?,
                                character,
                            ))
                        });
                Arc::new(found.unwrap_or_else(|| {
                    trace(&self.regular, Typeface::Regular, GlyphId(0), character)
                }))
            };
        Arc::clone(glyphs.entry((wanted, character)).or_insert_with(load))
    }

    /// The adjustment between two letters, in ems.
    pub fn kerning(&self, left: &Glyph, right: &Glyph) -> f64 {
        let applies = [left, right]
            .iter()
            .all(|g| g.typeface == Typeface::Regular && g.character.is_alphabetic());
        let tables = self
            .regular
            .tables()
            .kern
            .filter(|_| applies)
            .into_iter()
            .flat_map(|kern| kern.subtables);
        let units = tables
            .filter_map(|table| table.glyphs_kerning(GlyphId(left.id), GlyphId(right.id)))
            .next();
        f64::from(units.unwrap_or(0)) / f64::from(self.regular.units_per_em())
    }

    /// The characters so far that no font had.
    pub fn missing(&self) -> BTreeSet<char> {
        let glyphs = self
            .glyphs
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        glyphs
            .values()
            .filter(|glyph| glyph.id == 0)
            .map(|glyph| glyph.character)
            .collect()
    }
}

fn trace(face: &Face, typeface: Typeface, id: GlyphId, character: char) -> Glyph {
    let mut pen = Tracer {
        path: BezPath::new(),
        scale: f64::from(face.units_per_em()).recip(),
    };
    face.outline_glyph(id, &mut pen);
    let advance = f64::from(face.glyph_hor_advance(id).unwrap_or(0)) * pen.scale;
    Glyph {
        typeface,
        id: id.0,
        character,
        advance,
        bounds: pen.path.bounding_box(),
        outline: pen.path,
    }
}

struct Tracer {
    path: BezPath,
    scale: f64,
}

impl Tracer {
    fn at(&self, x: f32, y: f32) -> (f64, f64) {
        (f64::from(x) * self.scale, -f64::from(y) * self.scale)
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path
            .curve_to(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
