//! How the figure looks.

mod colors;
mod overlay;
mod words;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

pub use colors::{Colormap, colors};
pub(crate) use overlay::{Overlay, Relation};
pub use words::{Labels, Language, Locale, Note, Rename};

use super::limits;
use super::value::{Interval, between, choice, count, number, numbers, within};
use crate::request::error::{Error, Result, refuse};
use crate::request::field::Field;
pub use crate::request::srgb::Color;

const DEFAULT_DPI: f64 = 200.0;
/// The most colours in one list.
pub(crate) const MOST_COLORS: usize = 16;
/// The most notes, and the most renames.
const MOST_TEXTS: usize = 1000;

choice! {
    /// One picture of a figure.
    Panel {
        Curve = "curve",
        Contour = "contour",
        Surface = "surface",
        Fit = "fit",
        History = "history",
        Coefficients = "coefficients",
    }
}

impl Panel {
    /// Whether it draws J over the swept parameters.
    pub(crate) fn shows_sweep(self) -> bool {
        self.swept_axes() > 0
    }

    /// How many of its axes are swept parameters. They come first.
    pub(crate) fn swept_axes(self) -> usize {
        match self {
            Self::Curve => 1,
            Self::Contour | Self::Surface => 2,
            Self::Fit | Self::History | Self::Coefficients => 0,
        }
    }
}

choice! {
    /// A set of colours.
    #[derive(Default)]
    Theme {
        #[default]
        Light = "light",
        Dark = "dark",
        Print = "print",
    }
}

choice! {
    /// The symbols for the parameters.
    #[derive(Default)]
    Notation {
        #[default]
        Theta = "theta",
        Wb = "wb",
        Beta = "beta",
    }
}

choice! {
    /// Whether to put a dot on each grid point.
    #[derive(Default)]
    Samples {
        /// While they stay apart.
        #[default]
        Auto = "auto",
        On = "on",
        Off = "off",
    }
}

/// Everything about the picture that leaves the numbers alone.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// Panels, left to right. Empty is a curve or a contour map, as the sweep needs.
    pub panels: Vec<Panel>,
    /// Each compared cost has its own panels; with one cost, each path has.
    pub split: bool,
    /// The contours.
    pub levels: Option<Levels>,
    /// The extent of the J axis.
    pub cost_range: Option<Interval>,
    /// A logarithmic J axis.
    pub log: bool,
    /// Heights are J minus its optimum, also in `levels` and `cost_range`.
    pub relative: bool,
    /// The surface's camera. `None` looks along the valley.
    pub view: Option<View>,
    /// One scale on both axes of a map.
    pub equal: bool,
    /// Leave the minimum unmarked.
    pub hide_minimum: bool,
    /// Dots at the grid's points.
    pub samples: Samples,
    /// Slopes on a curve, and downhill arrows on a map.
    pub tangents: bool,
    /// The quadratic that matches J: its parabola on a curve, and the Hessian's axes on a map.
    pub curvature: bool,
    /// The user's own lines and regions, each written `[NAME:] FORMULA`.
    pub overlays: Vec<String>,
    /// The colours.
    pub theme: Theme,
    /// Leave out the background.
    pub transparent: bool,
    /// The curve's colour, then those of the marks and paths. The theme's follow them.
    pub colors: Vec<Color>,
    /// Colours for heights.
    pub colormap: Option<Colormap>,
    /// The size of the figure.
    pub size: Size,
    /// Pixels per inch; 200 by default.
    pub dpi: Option<f64>,
    /// The size of text in points. `None` suits the figure's size.
    pub font_size: Option<f64>,
    /// The bundled type.
    pub family: Family,
    /// A font to try before the bundled one.
    pub font: Option<PathBuf>,
    /// The title, with LaTeX maths between `$…$`.
    pub title: Option<String>,
    /// The label of the horizontal axis.
    pub xlabel: Option<String>,
    /// The label of the vertical axis.
    pub ylabel: Option<String>,
    /// The symbols for the parameters.
    pub notation: Notation,
    /// The figure's words and decimal mark.
    pub language: Language,
    /// The user's names for columns and symbols. Of two for one thing, the later holds.
    pub renames: Vec<Rename>,
    /// The renames are a whole course's, so one that names nothing in this figure is no mistake.
    pub shares_renames: bool,
    /// The user's own labels.
    pub notes: Vec<Note>,
    /// How much the figure's labels give away.
    pub labels: Labels,
}

impl Look {
    pub(crate) fn dpi(&self) -> f64 {
        self.dpi.unwrap_or(DEFAULT_DPI)
    }

    pub(crate) fn inches(&self) -> [f64; 2] {
        match self.size {
            Size::Pixels(sides) => sides.map(|side| side / self.dpi()),
            Size::Inches(sides) => sides,
        }
    }

    pub(crate) fn pixels(&self) -> [f64; 2] {
        self.inches().map(|side| (side * self.dpi()).round())
    }

    pub(crate) fn shows(&self, panel: Panel) -> bool {
        self.panels.contains(&panel)
    }

    /// What the user typed for the figure to show, beside its option.
    pub(crate) fn texts(&self) -> Vec<(Field, &str)> {
        let titles = [
            (Field::Title, &self.title),
            (Field::Xlabel, &self.xlabel),
            (Field::Ylabel, &self.ylabel),
        ];
        let mut texts = Vec::new();
        for (field, title) in titles {
            texts.extend(title.as_deref().map(|title| (field, title)));
        }
        texts.extend(
            self.renames
                .iter()
                .map(|rename| (Field::Rename, rename.new.as_str())),
        );
        texts.extend(
            self.notes
                .iter()
                .map(|note| (Field::Note, note.text.as_str())),
        );
        let names = self
            .overlays
            .iter()
            .filter_map(|text| super::named_formula(text).0);
        texts.extend(names.map(|name| (Field::Overlay, name)));
        texts
    }

    /// The files that are read for the picture.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let phrases = match &self.language {
            Language::File(path) => Some(path),
            Language::Bundled(_) => None,
        };
        self.font.iter().chain(phrases)
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.validate_size()?;
        self.validate_panels()?;
        self.validate_heights()?;
        self.validate_colors()?;
        number_within(Field::Overlay, self.overlays.len(), 0..=limits::OVERLAYS)?;
        for text in &self.overlays {
            Overlay::parse(text)?;
        }
        self.validate_texts()
    }

    fn validate_size(&self) -> Result<()> {
        within(Field::Dpi, self.dpi(), 10.0..=2400.0)?;
        if let Some(points) = self.font_size {
            within(Field::FontSize, points, 2.0..=200.0)?;
        }
        for side in self.pixels() {
            let what = "each side in pixels, from --size and --dpi,";
            between(what, side, 16.0..=limits::PIXELS).map_err(|error| error.about(Field::Size))?;
        }
        Ok(())
    }

    fn validate_panels(&self) -> Result<()> {
        for (index, panel) in self.panels.iter().enumerate() {
            if self.panels[..index].contains(panel) {
                refuse!(Field::Show, "--show names a panel twice");
            }
        }
        if self.shows(Panel::Curve) && (self.shows(Panel::Contour) || self.shows(Panel::Surface)) {
            refuse!(
                Field::Show,
                "--show: a curve sweeps one parameter and a contour or surface two, so draw two figures"
            );
        }
        Ok(())
    }

    fn validate_heights(&self) -> Result<()> {
        if self.log && self.cost_range.is_some_and(|range| range.from() <= 0.0) {
            refuse!(
                Field::CostRange,
                "--cost-range must start above 0 with --log"
            );
        }
        match &self.levels {
            Some(Levels::Count(count)) => within(Field::Levels, *count, 1..=limits::LEVELS),
            Some(Levels::Heights(heights)) => {
                number_within(Field::Levels, heights.len(), 1..=limits::LEVELS)
            }
            None => Ok(()),
        }
    }

    fn validate_colors(&self) -> Result<()> {
        if let Some(Colormap::Colors(colors)) = &self.colormap {
            number_within(Field::Colormap, colors.len(), 1..=MOST_COLORS)?;
        }
        number_within(Field::Colors, self.colors.len(), 0..=MOST_COLORS)
    }

    fn validate_texts(&self) -> Result<()> {
        number_within(Field::Rename, self.renames.len(), 0..=MOST_TEXTS)?;
        number_within(Field::Note, self.notes.len(), 0..=MOST_TEXTS)?;
        for (field, text) in self.texts() {
            if text.chars().count() > limits::TEXT {
                refuse!(
                    field,
                    "{field} may have at most {} characters",
                    limits::TEXT
                );
            }
        }
        Ok(())
    }
}

fn number_within(field: Field, count: usize, allowed: RangeInclusive<usize>) -> Result<()> {
    let what = format!("the number of values of {field}");
    between(&what, count, allowed).map_err(|error| error.about(field))
}

/// A bundled family of type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Fira Sans.
    #[default]
    Sans,
    /// Computer Modern, as in LaTeX.
    Serif,
}

/// Contours. Written `N` for a count, or `A,B,C` for heights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Levels {
    /// This many, at round heights.
    Count(usize),
    /// At these heights.
    Heights(Vec<f64>),
}

impl FromStr for Levels {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.split(',').any(|level| level.trim().starts_with('+')) {
            refuse!(
                "a height is J itself: drop each +, and add --relative to measure heights from the minimum"
            );
        }
        match count(text) {
            Ok(count) if !text.contains('.') => Ok(Self::Count(count)),
            _ => numbers(text.trim_end_matches(',')).map(Self::Heights),
        }
    }
}

/// A camera position in degrees, as matplotlib counts them. Written `AZIMUTH,ELEVATION`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) azimuth: f64,
    pub(crate) elevation: f64,
}

impl View {
    /// The elevation is from −90 to 90.
    pub fn new(azimuth: f64, elevation: f64) -> Result<Self> {
        if !azimuth.is_finite() {
            refuse!("the azimuth must be a finite number of degrees");
        }
        between("the elevation", elevation, -90.0..=90.0)?;
        Ok(Self {
            azimuth: azimuth % 360.0,
            elevation,
        })
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [azimuth, elevation] = numbers(text)?[..] else {
            refuse!("write it as AZIMUTH,ELEVATION, such as -60,30")
        };
        Self::new(azimuth, elevation)
    }
}

/// Width and height. Written `1600x900`, `12x8cm`, `120x80mm` or `8x4.5in`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// In pixels.
    Pixels([f64; 2]),
    /// In inches.
    Inches([f64; 2]),
}

impl Default for Size {
    fn default() -> Self {
        Self::Inches([8.0, 4.5])
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (sides, unit) = text.split_at(
            text.trim_end_matches(|c: char| c.is_ascii_alphabetic())
                .len(),
        );
        let Some((width, height)) = sides.split_once(['x', '×']) else {
            refuse!("write it as 1600x900, 12x8cm or 8x4.5in")
        };
        let sides = [number(width.trim_end_matches(unit))?, number(height)?];
        let inches = |per_inch: f64| Ok(Self::Inches(sides.map(|side| side / per_inch)));
        match unit {
            "" | "px" => Ok(Self::Pixels(sides)),
            "in" => inches(1.0),
            "cm" => inches(2.54),
            "mm" => inches(25.4),
            _ => refuse!("the unit must be px, in, cm or mm"),
        }
    }
}
