//! The user's language, names and labels.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::request::error::{Error, Result, refuse};
use crate::request::value::{Choice, choice, numbers};

choice! {
    /// A language whose phrases are bundled.
    #[derive(Default)]
    Locale {
        #[default]
        English = "en",
        German = "de",
        Spanish = "es",
        French = "fr",
        Portuguese = "pt",
    }
}

choice! {
    /// How much the labels of a figure give away.
    #[derive(Default)]
    Labels {
        /// Names and numbers.
        #[default]
        Values = "values",
        /// No θ, no J, and not whether a path diverges.
        Names = "names",
        /// Nothing is labelled but the axes and the user's notes.
        None = "none",
    }
}

/// The figure's words and decimal mark. Written as a code, or as the name of a `.toml` file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// One that jplot has.
    Bundled(Locale),
    /// Phrases that override the English ones.
    File(PathBuf),
}

impl Default for Language {
    fn default() -> Self {
        Self::Bundled(Locale::default())
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let extension = Path::new(text).extension();
        if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Ok(Self::File(text.into()));
        }
        match Locale::named(text) {
            Ok(locale) => Ok(Self::Bundled(locale)),
            Err(error) => refuse!("{error}, or a .toml file of phrases"),
        }
    }
}

/// What the figure calls a column, a parameter, `J` or `alpha`. Written `OLD=NEW`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub(crate) old: String,
    pub(crate) new: String,
}

impl Rename {
    /// A column may be given by its number, from 1. `new` may hold LaTeX maths between `$…$`.
    pub fn new(old: &str, new: &str) -> Result<Self> {
        if old.trim().is_empty() || new.trim().is_empty() {
            refuse!("both OLD and NEW need a name, as in J=RSS");
        }
        Ok(Self {
            old: old.trim().to_owned(),
            new: new.trim().to_owned(),
        })
    }
}

impl FromStr for Rename {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((old, new)) = text.split_once('=') else {
            refuse!("write it as OLD=NEW, such as J=RSS or 1=Population")
        };
        Self::new(old, new)
    }
}

/// The user's own label at a point of the sweep. Written `V:TEXT` or `V,V:TEXT`.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub(crate) point: Vec<f64>,
    pub(crate) text: String,
}

impl Note {
    /// `point` has a value for each swept parameter. `text` may hold LaTeX maths between `$…$`.
    pub fn new(point: &[f64], text: &str) -> Result<Self> {
        if !(1..=2).contains(&point.len()) || !point.iter().all(|value| value.is_finite()) {
            refuse!("a note's point is one or two numbers, as in '5,2:my guess'");
        } else if text.trim().is_empty() {
            refuse!("a note needs its text, as in '5,2:my guess'");
        }
        Ok(Self {
            point: point.to_vec(),
            text: text.trim().to_owned(),
        })
    }
}

impl FromStr for Note {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((point, text)) = text.split_once(':') else {
            refuse!("write it as V:TEXT or V,V:TEXT, such as '5,2:my guess'")
        };
        Self::new(&numbers(point)?, text)
    }
}
