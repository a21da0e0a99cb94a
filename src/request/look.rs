//! How the figure looks.

use std::path::PathBuf;
use std::str::FromStr;

use super::limits;
use super::value::{Interval, between, choice, count, number, numbers, within};
use crate::error::{Error, Result, refuse};
use crate::field::Field;

choice! {
    /// One picture of a figure.
    Panel {
        Curve = "curve",
        Contour = "contour",
        Surface = "surface",
        Fit = "fit",
        History = "history",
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
    /// Colours for heights, in place of the theme's.
    Colormap {
        Viridis = "viridis",
        Cividis = "cividis",
        Magma = "magma",
        Inferno = "inferno",
        Plasma = "plasma",
        Turbo = "turbo",
        Blues = "blues",
        Greens = "greens",
        Oranges = "oranges",
        Purples = "purples",
        Reds = "reds",
        Greys = "greys",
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
    /// The contours.
    pub levels: Option<Levels>,
    /// The extent of the J axis.
    pub cost_range: Option<Interval>,
    /// A logarithmic J axis.
    pub log: bool,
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
    /// The colours.
    pub theme: Theme,
    /// Leave out the background.
    pub transparent: bool,
    /// Colours for heights.
    pub colormap: Option<Colormap>,
    /// The size of the figure.
    pub size: Size,
    /// Pixels per inch; 200 by default.
    pub dpi: Option<f64>,
    /// The size of text in points. `None` suits the figure's size.
    pub font_size: Option<f64>,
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
}

impl Look {
    pub(crate) fn dpi(&self) -> f64 {
        self.dpi.unwrap_or(200.0)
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

    /// The text that the user typed, by option.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let texts = [
            ("--title", &self.title),
            ("--xlabel", &self.xlabel),
            ("--ylabel", &self.ylabel),
        ];
        texts
            .into_iter()
            .filter_map(|(option, text)| Some((option, text.as_deref()?)))
    }

    pub(super) fn validate(&self) -> Result<()> {
        within(Field::Dpi, self.dpi(), 10.0..=2400.0)?;
        within(Field::FontSize, self.font_size.unwrap_or(12.0), 2.0..=200.0)?;
        for side in self.pixels() {
            between(
                "each side in pixels, from --size and --dpi,",
                side,
                16.0..=limits::PIXELS,
            )
            .map_err(|error| error.about(Field::Size))?;
        }
        if let Some((option, _)) = self
            .texts()
            .find(|(_, text)| text.chars().count() > limits::TEXT)
        {
            refuse!("{option} may have at most {} characters", limits::TEXT);
        } else if self.log && self.cost_range.is_some_and(|range| range.from() <= 0.0) {
            refuse!(
                Field::CostRange,
                "--cost-range must start above 0 with --log"
            );
        } else if (1..self.panels.len())
            .any(|index| self.panels[..index].contains(&self.panels[index]))
        {
            refuse!(Field::Show, "--show names a panel twice");
        } else if self.shows(Panel::Curve)
            && (self.shows(Panel::Contour) || self.shows(Panel::Surface))
        {
            refuse!(
                Field::Show,
                "--show: a curve sweeps one parameter and a contour or surface two, so draw two figures"
            );
        }
        match &self.levels {
            Some(Levels::Count(count)) => within(Field::Levels, *count, 1..=limits::LEVELS),
            Some(Levels::Heights(heights)) => {
                between("the number of --levels", heights.len(), 1..=limits::LEVELS)
            }
            None => Ok(()),
        }
    }
}

/// Contours. Written `N` for a count, or `A,B,C` for heights.
#[derive(Clone, Debug, PartialEq)]
pub enum Levels {
    /// This many, at round heights.
    Count(usize),
    /// At these heights.
    Heights(Vec<f64>),
}

impl FromStr for Levels {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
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

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [azimuth, elevation] = numbers(text)?[..] else {
            refuse!("write it as AZIMUTH,ELEVATION, such as -60,30")
        };
        between("the elevation", elevation, -90.0..=90.0)?;
        Ok(Self {
            azimuth: azimuth % 360.0,
            elevation,
        })
    }
}

/// Width and height. Written `1600x900`, `12x8cm`, `120x80mm` or `8x4.5in`.
#[derive(Clone, Copy, Debug, PartialEq)]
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
