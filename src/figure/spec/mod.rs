//! The resolved figure: what is shown, where, in which colour and with which words, as plain data.
//!
//! The panels, the key, the description and the page read this and nothing of the analysis.
//! Every `String` here is [markup](super::markup).

mod field;
mod fit;
mod item;
mod label;
mod marker;
mod moment;
mod page;
mod palette;
mod panel;
mod pen;
mod span;
mod walk;

use std::sync::Arc;

pub use field::{Contour, HeightField};
pub use fit::{FitDescent, FitItem, FitSpec, Plane, Prediction, Scatter};
pub use item::{
    Graph, Items, LineItem, LineShape, PathItem, PathStep, PointItem, Position, SampleDots,
    StepCounter,
};
pub use label::{Entry, Label, Priority, Topic};
pub use marker::Marker;
pub use moment::Moment;
pub use page::{PageField, PageSpec, ScriptFunction, script_span};
pub use palette::{DASHED, DASHES, Palette};
pub use panel::{
    Aspect, AxisSpec, Content, EndName, EndNames, Heading, Inset, MapSpec, PanelSpec, SurfaceSpec,
};
pub use pen::{Dash, Pen};
pub use span::{Scaling, Span};
pub use walk::WalkFrame;

pub use super::wording::Catalogue;
use crate::request::{Family, Size};

pub struct FigureSpec {
    pub series: Vec<Series>,
    pub panels: Vec<PanelSpec>,
    /// `--title`. An empty one drops every title.
    pub typed_title: Option<String>,
    /// The title of the file, as plain text.
    pub name: String,
    pub palette: Palette,
    /// For the words that depend on the layout, such as ticks.
    pub language: Arc<Catalogue>,
    pub paper: Paper,
}

/// One of the costs that a figure compares.
#[derive(Clone, Debug)]
pub struct Series {
    /// What tells it from the others. `None` for a figure's only cost.
    pub name: Option<String>,
    /// What the cost at one of its points is called: "J", or "penalised J".
    pub cost_name: String,
}

/// What a figure is drawn on.
#[derive(Clone, Copy, Debug)]
pub struct Paper {
    /// As it was asked for.
    pub size: Size,
    pub inches: [f64; 2],
    pub pixels: [u16; 2],
    pub font_size: Option<f64>,
    pub family: Family,
    pub is_transparent: bool,
}
