//! The lines, paths and points that a panel carries.

use std::sync::Arc;

use kurbo::Point;

use super::{Entry, Label, Marker, Moment, Pen};
use crate::math::grid::{Grid, Pair};
use crate::request::Color;

/// A value on each of a panel's axes. A flat panel ignores the third.
pub type Position = [f64; 3];

/// Lines are painted first, then paths, then points.
#[derive(Default)]
pub struct Items {
    pub lines: Vec<LineItem>,
    pub paths: Vec<PathItem>,
    pub points: Vec<PointItem>,
    /// What the key explains in any case.
    pub key: Vec<Entry>,
    pub counter: Option<StepCounter>,
}

/// A minimum, local minimum, saddle, mark or note.
#[derive(Clone, Debug)]
pub struct PointItem {
    pub at: Position,
    pub marker: Marker,
    pub color: Color,
    pub from: Moment,
    pub label: Label,
    /// If it is out of view, an arrow with this label points the way to it.
    pub pointer: Option<Label>,
    /// The outline of the points that are as low as it is.
    pub level_set: Vec<Position>,
    /// The colour of a dot on the marker, for a mark that lies there too.
    pub dot: Option<Color>,
    /// Whether it is drawn faintly where a surface hides it, or else left out.
    pub shows_through: bool,
}

impl PointItem {
    pub fn new(at: Position, marker: Marker, color: Color) -> Self {
        Self {
            at,
            marker,
            color,
            from: Moment::ALWAYS,
            label: Label::none(),
            pointer: None,
            level_set: Vec::new(),
            dot: None,
            shows_through: true,
        }
    }
}

/// A descent.
#[derive(Clone, Debug)]
pub struct PathItem {
    pub steps: Vec<PathStep>,
    pub pen: Pen,
    pub diverges: bool,
    pub name: Label,
    /// Whether the name says where it starts, and so belongs there.
    pub is_named_by_start: bool,
    /// Takes the name's place if none of the path can be seen.
    pub name_out_of_view: Label,
    /// Beside its last step, unless that lies on one of `minima`.
    pub end_label: Label,
    pub minima: Vec<Position>,
    /// A sentence for a screen reader.
    pub description: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct PathStep {
    pub iteration: usize,
    pub at: Position,
}

pub struct LineItem {
    pub shape: LineShape,
    pub pen: Pen,
    pub from: Moment,
    pub label: Label,
}

impl LineItem {
    pub fn new(shape: LineShape, pen: Pen) -> Self {
        Self {
            shape,
            pen,
            from: Moment::ALWAYS,
            label: Label::none(),
        }
    }

    pub fn shown_from(self, from: Moment) -> Self {
        Self { from, ..self }
    }

    pub fn labelled(self, label: Label) -> Self {
        Self { label, ..self }
    }
}

pub enum LineShape {
    Graph(Graph),
    /// A straight reference line, which lies under everything else.
    Rule([Pair; 2]),
    /// From a point down to its θ, and across to its J too if `reaches_cost_axis`.
    Guide {
        at: Position,
        reaches_cost_axis: bool,
    },
    /// A short line that touches a graph.
    Tangent {
        at: Pair,
        slope: f64,
    },
    /// An arrow of a fixed length on the page.
    Arrow {
        at: Pair,
        direction: Pair,
    },
    /// A closed outline in the plane of two parameters, which no label may cover.
    Region {
        outline: Vec<Pair>,
        fill: Color,
    },
    /// Closed outlines in the unit square of that plane.
    Contour(Vec<Vec<Point>>),
    /// The inside of such outlines, filled with the pen's colour. On a surface it lies on the floor.
    Shade(Vec<Vec<Point>>),
    /// Lines through values of the first two axes. On a surface they lie on the floor.
    Polylines(Vec<Vec<Pair>>),
}

/// A function of the horizontal axis.
pub struct Graph {
    /// Evenly spaced.
    pub samples: Vec<Pair>,
    /// Points that it must pass through, however narrow their dips.
    pub exact: Vec<Pair>,
    pub function: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
    /// What a call of `function` takes, in visits to a row. It limits the calls that follow bends.
    pub work: usize,
    pub dots: Option<SampleDots>,
}

impl Graph {
    /// About the work of a formula at one point.
    pub const FORMULA_WORK: usize = 1000;
}

/// A dot at each point of the user's sweep.
pub struct SampleDots {
    pub grid: Arc<Grid>,
    /// Whether they are left out where they would run together.
    pub only_if_apart: bool,
}

/// In a frame of a descent, the number of its step.
#[derive(Clone, Debug)]
pub struct StepCounter {
    pub last: usize,
    pub cost_name: String,
    /// Each iteration with its cost. Empty if there are several paths, or values are hidden.
    pub costs: Vec<(usize, f64)>,
}
