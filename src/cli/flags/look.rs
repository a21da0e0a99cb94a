//! How the figure looks.

use std::path::{Path, PathBuf};

use clap::Args;
use jplot::Request;
use jplot::request::{
    Color, Colormap, Family, Interval, Labels, Language, Levels, Note, Panel, Rename, Size, Theme,
    View, colors, number,
};

use super::choice;

#[derive(Args)]
#[command(next_help_heading = "Figure")]
pub struct LookFlags {
    /// Left to right: curve, contour, surface, fit, history, coefficients
    #[arg(long, value_name = "PANEL,…", value_delimiter = ',', value_parser = choice::<Panel>(), hide_possible_values = true)]
    pub show: Vec<Panel>,
    /// Panels of its own for each compared cost, or else for each path
    #[arg(long, hide_short_help = true)]
    pub split: bool,
    /// A number of contours, or their heights
    #[arg(
        long,
        value_name = "N|A,B,…",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub levels: Option<Levels>,
    /// The extent of the J axis
    #[arg(
        long,
        value_name = "FROM:TO",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub cost_range: Option<Interval>,
    /// A logarithmic J axis
    #[arg(long, hide_short_help = true)]
    pub log: bool,
    /// Heights are J minus its optimum
    #[arg(long, hide_short_help = true)]
    pub relative: bool,
    /// The surface's camera, in degrees
    #[arg(
        long,
        value_name = "AZIMUTH,ELEVATION",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub view: Option<View>,
    /// One scale on both axes of a map
    #[arg(long, hide_short_help = true)]
    pub equal: bool,
    /// light (default), dark, print
    #[arg(long, value_name = "NAME", value_parser = choice::<Theme>(), hide_possible_values = true)]
    pub theme: Option<Theme>,
    /// Leave out the background
    #[arg(long, hide_short_help = true)]
    pub transparent: bool,
    /// CSS colours: the curve's, then the marks' and paths'
    // The full path keeps clap from reading the list as a repeated option.
    #[arg(long, value_name = "COLOR,…", value_parser = colors, hide_short_help = true)]
    pub colors: Option<std::vec::Vec<Color>>,
    /// CSS colours for heights, lowest first, or viridis, cividis, magma, inferno, plasma, turbo, blues, greens, oranges, purples, reds, greys
    #[arg(long, value_name = "NAME|COLOR,…", hide_short_help = true)]
    pub colormap: Option<Colormap>,
    /// 1600x900, 12x8cm or 8x4.5in (default)
    #[arg(long, value_name = "WxH", allow_hyphen_values = true)]
    pub size: Option<Size>,
    /// Pixels per inch [default: 200]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true, hide_short_help = true)]
    pub dpi: Option<f64>,
    /// The size of text in points [default: 12 at the default size]
    #[arg(long, value_name = "PT", value_parser = number, allow_hyphen_values = true, hide_short_help = true)]
    pub font_size: Option<f64>,
    /// serif for Computer Modern, or a .ttf, .otf or .ttc to use before the bundled font
    #[arg(long, value_name = "serif|FILE", hide_short_help = true)]
    pub font: Option<PathBuf>,
    /// The title, with LaTeX maths between $…$
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// The label of the horizontal axis
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub xlabel: Option<String>,
    /// The label of the vertical axis
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub ylabel: Option<String>,
    /// en (default), de, es, fr, pt, or a .toml file of phrases
    #[arg(long, value_name = "CODE|FILE")]
    pub lang: Option<Language>,
    /// What the figure calls a column, a parameter, J or alpha; repeatable
    #[arg(long, value_name = "OLD=NEW", hide_short_help = true)]
    pub rename: Vec<Rename>,
    /// Your own label at a point of the sweep; repeatable
    #[arg(
        long,
        value_name = "V[,V]:TEXT",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub note: Vec<Note>,
    /// Your own line or region: a number, a formula, an equation or an inequality; repeatable
    #[arg(
        long,
        value_name = "[NAME:] FORMULA",
        allow_hyphen_values = true,
        hide_short_help = true
    )]
    pub overlay: Vec<String>,
    /// What labels give away: names keeps every θ and J off the figure [default: values]
    #[arg(long, value_name = "WHAT", value_parser = choice::<Labels>(), hide_short_help = true)]
    pub labels: Option<Labels>,
}

impl LookFlags {
    pub fn apply(self, request: &mut Request, folder: &Path) {
        let look = &mut request.look;
        look.panels = self.show;
        look.split = self.split;
        look.levels = self.levels;
        look.cost_range = self.cost_range;
        look.log = self.log;
        look.relative = self.relative;
        look.view = self.view;
        look.equal = self.equal;
        look.transparent = self.transparent;
        look.colormap = self.colormap;
        look.dpi = self.dpi;
        look.font_size = self.font_size;
        look.title = self.title;
        look.xlabel = self.xlabel;
        look.ylabel = self.ylabel;
        look.theme = self.theme.unwrap_or_default();
        look.size = self.size.unwrap_or_default();
        look.colors = self.colors.unwrap_or_default();
        look.renames = self.rename;
        look.notes = self.note;
        look.overlays = self.overlay;
        look.labels = self.labels.unwrap_or_default();
        look.language = match self.lang {
            Some(Language::File(path)) => Language::File(folder.join(path)),
            bundled => bundled.unwrap_or_default(),
        };
        match self.font {
            Some(name) if name == Path::new("serif") => look.family = Family::Serif,
            Some(name) if name == Path::new("sans") => look.family = Family::Sans,
            file => look.font = file.map(|path| folder.join(path)),
        }
    }
}
