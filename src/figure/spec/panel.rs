//! One panel: its titles, its axes and what stands on them.

use std::sync::Arc;

use super::{FitSpec, HeightField, Items, Pen, Position, SampleDots, Span, WalkFrame};
use crate::math::grid::Pair;
use crate::request::{Panel, View};

pub struct PanelSpec {
    pub kind: Panel,
    /// Indices of the figure's series.
    pub series: Vec<usize>,
    /// The one descent that it shows, if each has its own panel.
    pub path: Option<usize>,
    pub heading: Heading,
    /// Whether the title is the name of a cost, which tells the panel from others.
    pub is_named: bool,
    /// Across and up; for a surface, the two parameters and then J.
    pub axes: Vec<AxisSpec>,
    pub aspect: Aspect,
    pub content: Content,
    pub items: Items,
    /// One for each fit along an axis of the degree or λ.
    pub walk: Vec<WalkFrame>,
}

impl PanelSpec {
    /// Width over height, where that is fixed.
    pub fn shape(&self) -> Option<f64> {
        let [across, up] = [0, 1].map(|axis| self.axes[axis].span.extent.span());
        (self.aspect == Aspect::Equal).then_some(across / up)
    }

    /// A position as shares of the axes, each from 0 to 1 when it is in view.
    pub fn shares(&self, position: Position) -> [f64; 3] {
        [0, 1, 2].map(|index| {
            self.axes
                .get(index)
                .map_or(0.5, |axis| axis.span.fraction(position[index]))
        })
    }

    pub fn is_in_view(&self, position: Position) -> bool {
        self.axes
            .iter()
            .zip(position)
            .all(|(axis, value)| axis.span.contains(value))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub title: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct AxisSpec {
    pub span: Span,
    /// From the whole title to the shortest. There is at least one.
    pub titles: Vec<String>,
}

impl AxisSpec {
    pub fn short_title(&self) -> &str {
        &self.titles[self.titles.len() - 1]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Free,
    /// A unit is as long on one axis as on the other.
    Equal,
}

/// What lies under a panel's items.
pub enum Content {
    /// Only the axes and their grid lines.
    Curve,
    Map(MapSpec),
    Surface(SurfaceSpec),
    Fit(FitSpec),
    Coefficients(EndNames),
    History {
        inset: Option<Inset>,
    },
}

pub struct MapSpec {
    pub field: Arc<HeightField>,
    pub dots: Option<SampleDots>,
    /// The labels of the contours line up outwards from here.
    pub focus: Option<Pair>,
    /// Whether the lowest contours close around something that labels must leave clear.
    pub has_centre: bool,
    /// Labels keep clear of the contours that show these.
    pub local_minima: Vec<Position>,
    pub saddles: Vec<Position>,
}

pub struct SurfaceSpec {
    pub field: Arc<HeightField>,
    /// `None` is chosen to show the most.
    pub view: Option<View>,
    /// The height at which the colours start.
    pub lowest: f64,
    /// Those in view, lowest first. The mesh has a vertex at each.
    pub minima: Vec<Position>,
    /// Marks and steps, which a chosen view should show.
    pub landmarks: Vec<Position>,
}

/// A part of a history, magnified.
pub struct Inset {
    pub title: String,
    pub spans: [Span; 2],
}

/// The names of a panel's lines, in a column beside their ends.
pub struct EndNames {
    /// Those that matter most come first.
    pub names: Vec<EndName>,
    pub is_on_left: bool,
}

pub struct EndName {
    pub at: Pair,
    pub text: String,
    pub pen: Pen,
    /// Whether the key could name it by its pen.
    pub has_own_color: bool,
}
