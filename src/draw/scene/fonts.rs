//! The bundled typefaces and the user's, and which of them sets each character.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::face::{self, Face, FontFile, Glyph, Shaped, Style, Typeface};
use crate::request::Family;
use crate::request::error::{Error, Result};
use crate::request::field::Field;

/// Where the signs that a text face lacks are found.
const SYMBOLS: [Typeface; 3] = [
    Typeface::Katex("Main-Regular"),
    Typeface::Katex("Math-Italic"),
    Typeface::Katex("AMS-Regular"),
];

#[derive(Default)]
pub struct Fonts {
    family: Family,
    own: Option<FontFile>,
    cache: Mutex<Cache>,
}

/// All that has been asked for so far. Layout measures the same words many times.
#[derive(Default)]
struct Cache {
    faces: BTreeMap<Typeface, Face>,
    choices: BTreeMap<(Style, char), Option<Typeface>>,
    words: BTreeMap<(Typeface, bool, String), Arc<[Shaped]>>,
    missing: BTreeSet<char>,
}

impl fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Fonts")
    }
}

impl Family {
    fn typeface(self, style: Style) -> Typeface {
        match (self, style) {
            (Self::Sans, _) => Typeface::Sans(style),
            (Self::Serif, Style::Upright) => Typeface::Roman,
            (Self::Serif, Style::Italic) => Typeface::Katex("Math-Italic"),
            (Self::Serif, Style::Bold) => Typeface::Katex("Main-Bold"),
            (Self::Serif, Style::BoldItalic) => Typeface::Katex("Math-BoldItalic"),
        }
    }
}

impl Fonts {
    /// The user's `own` font sets every character that it has, and `family` the rest.
    pub fn open(family: Family, own: Option<&Path>) -> Result<Self> {
        let own = own.map(read).transpose();
        Ok(Self {
            family,
            own: own.map_err(|error| error.about(Field::Font))?,
            cache: Mutex::default(),
        })
    }

    /// The font file behind a typeface.
    pub fn file(&self, typeface: Typeface) -> FontFile {
        macro_rules! bundled {
            ($name:literal) => {
                Cow::Borrowed(&include_bytes!(concat!("../../../assets/fonts/", $name))[..])
            };
        }
        Arc::new(match typeface {
            Typeface::Own | Typeface::OwnSlanted => return self.own.clone().unwrap_or_default(),
            Typeface::Sans(Style::Upright) => bundled!("FiraSans-Regular.ttf"),
            Typeface::Sans(Style::Italic) => bundled!("FiraSans-Italic.ttf"),
            Typeface::Sans(Style::Bold) => bundled!("FiraSans-Bold.ttf"),
            Typeface::Sans(Style::BoldItalic) => bundled!("FiraSans-BoldItalic.ttf"),
            Typeface::Roman => bundled!("JplotRoman.ttf"),
            Typeface::Katex(name) => ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{name}.ttf"))
                .unwrap_or(bundled!("JplotRoman.ttf")),
        })
    }

    /// Whether a typeface has axes, of which it is set at [`face::REGULAR_WEIGHT`].
    pub fn is_variable(&self, typeface: Typeface) -> bool {
        self.face(&mut self.cache(), typeface).is_variable()
    }

    /// The characters so far that no font had.
    pub fn missing(&self) -> BTreeSet<char> {
        self.cache().missing.clone()
    }

    /// The typeface of ordinary words.
    pub(super) fn primary(&self) -> Typeface {
        match self.own {
            Some(_) => Typeface::Own,
            None => self.family.typeface(Style::Upright),
        }
    }

    /// The first typeface that has a character.
    pub(super) fn choose(&self, style: Style, character: char) -> Option<Typeface> {
        let mut cache = self.cache();
        if let Some(&choice) = cache.choices.get(&(style, character)) {
            return choice;
        }
        let own = self.own.as_ref().map(|_| match style {
            Style::Upright | Style::Bold => Typeface::Own,
            Style::Italic | Style::BoldItalic => Typeface::OwnSlanted,
        });
        let bundled = [style, Style::Upright].map(|style| self.family.typeface(style));
        let mut candidates = own.into_iter().chain(bundled).chain(SYMBOLS);
        let choice = candidates.find(|&typeface| {
            let face = self.face(&mut cache, typeface);
            face.glyph_id(character).is_some()
        });
        cache.choices.insert((style, character), choice);
        choice
    }

    /// One character's glyph, unshaped, if the typeface has it.
    pub(super) fn glyph(&self, typeface: Typeface, character: char) -> Option<Arc<Glyph>> {
        let mut cache = self.cache();
        let face = self.face(&mut cache, typeface);
        face.glyph_id(character).map(|id| face.glyph(id))
    }

    /// The box that stands for a character which no font has.
    pub(super) fn missing_glyph(&self, character: char) -> Arc<Glyph> {
        let mut cache = self.cache();
        cache.missing.insert(character);
        self.face(&mut cache, self.primary()).glyph(0)
    }

    pub(super) fn shape(
        &self,
        typeface: Typeface,
        word: &str,
        right_to_left: bool,
    ) -> Arc<[Shaped]> {
        let mut cache = self.cache();
        let key = (typeface, right_to_left, word.to_owned());
        if let Some(shaped) = cache.words.get(&key) {
            return Arc::clone(shaped);
        }
        let face = self.face(&mut cache, typeface);
        let shaped: Arc<[Shaped]> = face.shape(word, right_to_left).into();
        for missing in shaped.iter().filter(|shaped| shaped.glyph.is_missing()) {
            cache.missing.extend(word[missing.cluster.clone()].chars());
        }
        cache.words.insert(key, Arc::clone(&shaped));
        shaped
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn face<'a>(&self, cache: &'a mut Cache, typeface: Typeface) -> &'a mut Face {
        let entry = cache.faces.entry(typeface);
        entry.or_insert_with(|| Face::new(typeface, self.file(typeface)))
    }
}

fn read(path: &Path) -> Result<FontFile> {
    if path.extension().is_none() && !path.exists() {
        return Err(Error::data(format!(
            "--font {}: use serif, or a font's file rather than its name, such as arial.ttf",
            path.display()
        )));
    }
    let bytes = std::fs::read(path).map_err(Error::reading(path))?;
    if !face::has_outlines(&bytes) {
        return Err(Error::data(format!(
            "--font {}: use serif, or a .ttf, .otf or .ttc font with outlines",
            path.display()
        )));
    }
    Ok(Arc::new(Cow::Owned(bytes)))
}
