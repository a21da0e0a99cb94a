//! `--overlay`: which panels each of the user's lines belongs on, and its items there.

use std::sync::Arc;

use kurbo::Point;

use super::Resolver;
use super::fit::plane;
use crate::analysis::Analysis;
use crate::data::dataset::Dataset;
use crate::figure::spec::{
    Content, Entry, Graph, Label, LineItem, LineShape, PanelSpec, Pen, Plane, Priority, Span, Topic,
};
use crate::math::formula::{Formula, Input, Program};
use crate::math::grid::{Grid, Linspace, Pair};
use crate::math::marching_squares::march;
use crate::request::error::{Result, refuse};
use crate::request::field::Field;
use crate::request::{Interval, Look, Overlay, Panel, Relation, limits};

const WIDTH: f64 = 1.6;
const SHADE_OPACITY: f64 = 0.2;
/// The even samples of a graph.
const GRAPH_SAMPLES: usize = 961;
/// Samples along each side of a panel in which an equation is solved: a cell is about as wide as a line.
const PLANE_SAMPLES: usize = 301;
/// Marching squares puts a root within a fraction of a cell, so the function is several times larger
/// two cells away. At a pole or the end of its domain, it is not.
const ROOT_CELLS: f64 = 2.0;
const ROOT_SHARE: f64 = 0.3;

/// The pair of axes that an overlay is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Home {
    Curve,
    Fit,
    /// A map, and the floor of a surface.
    Map,
}

impl Home {
    fn for_panel(panel: Panel) -> Option<Self> {
        match panel {
            Panel::Curve => Some(Self::Curve),
            Panel::Fit => Some(Self::Fit),
            Panel::Contour | Panel::Surface => Some(Self::Map),
            Panel::History | Panel::Coefficients => None,
        }
    }

    /// The axis that a name stands for: 0 across, 1 up.
    fn axis(self, name: &str, analysis: &Analysis) -> Option<usize> {
        if self != Self::Fit {
            let index = parameter(name, analysis).filter(|_| analysis.validation.is_none());
            let axis = analysis
                .plan
                .swept
                .iter()
                .position(|axis| Some(axis.index) == index);
            return axis.or((self == Self::Curve && name == "J").then_some(1));
        }
        let data = dataset(analysis)?;
        let input = data
            .input_names
            .iter()
            .position(|input| is_called(input, name));
        let by_letter = |letters: [&str; 2]| letters.iter().position(|letter| *letter == name);
        match plane(data) {
            Plane::Curve => input
                .or(is_called(&data.target_name, name).then_some(1))
                .or(by_letter(["x", "y"])),
            Plane::Boundary => input.or(by_letter(["x1", "x2"])).or(by_letter(["x", "y"])),
            Plane::Agreement => None,
        }
    }

    /// Whether it is shown, and an overlay can be drawn in its axes.
    fn is_shown(self, analysis: &Analysis) -> bool {
        let has_axes = self != Self::Fit || self.axis("x", analysis).is_some();
        has_axes
            && analysis
                .plan
                .panels
                .iter()
                .any(|&it| Self::for_panel(it) == Some(self))
    }

    /// What can be drawn there, for a message.
    fn accepts(self, analysis: &Analysis) -> String {
        let swept = analysis.plan.swept.iter();
        let names: Vec<String> = swept
            .map(|axis| analysis.parameters.key(axis.index))
            .collect();
        match self {
            Self::Curve if analysis.validation.is_some() => "the curve takes a number".to_owned(),
            Self::Curve => format!(
                "the curve takes a number or a formula in {}",
                names.join(", ")
            ),
            Self::Fit => "the fit takes a formula in x".to_owned(),
            Self::Map => format!(
                "a map or surface takes an equation or inequality, as in '{} <= 1'",
                names.join(" + ")
            ),
        }
    }
}

fn dataset(analysis: &Analysis) -> Option<&Dataset> {
    Some(&analysis.studies[0].cost.scoring()?.data)
}

/// A column goes by its name with or without its unit, as in the fit's title.
fn is_called(column: &str, name: &str) -> bool {
    column.split(" (").next() == Some(name)
}

/// Elsewhere a column's name may stand for its slope. In an overlay it is always the column.
fn parameter(name: &str, analysis: &Analysis) -> Option<usize> {
    let is_column =
        dataset(analysis).is_some_and(|data| data.input_names.iter().any(|it| it == name));
    analysis.parameters.find(name).filter(|_| !is_column)
}

/// An overlay whose names are bound to the axes of its home.
pub(super) struct BoundOverlay {
    typed: Overlay,
    home: Home,
    sides: Vec<Program>,
}

pub(super) fn bind(analysis: &Analysis, look: &Look) -> Result<Vec<BoundOverlay>> {
    let overlays = look.overlays.iter();
    overlays
        .map(|text| BoundOverlay::new(Overlay::parse(text)?, analysis))
        .collect()
}

impl BoundOverlay {
    /// Its home is the first whose axes it is written in.
    fn new(typed: Overlay, analysis: &Analysis) -> Result<Self> {
        let mut homes = vec![Home::Curve, Home::Fit, Home::Map];
        homes.retain(|home| home.is_shown(analysis));
        let is_graph = typed.relations.is_empty();
        let mut unknown_name = String::new();
        for &home in homes.iter().filter(|&&home| !is_graph || home != Home::Map) {
            let binding = |name: &str| {
                let axis = home
                    .axis(name, analysis)
                    .filter(|&axis| !is_graph || axis == 0);
                axis.map(Input::Parameter)
            };
            match typed
                .sides
                .iter()
                .map(|side| side.program(&binding))
                .collect()
            {
                Ok(sides) => return Ok(Self { typed, home, sides }),
                Err(error) => unknown_name = format!("\n{error}"),
            }
        }
        let mut remedies: Vec<String> = homes.iter().map(|home| home.accepts(analysis)).collect();
        if homes.is_empty() {
            remedies.push("add a curve, contour or surface to --show".to_owned());
        }
        let mut names = typed.sides.iter().flat_map(Formula::names);
        if !homes.contains(&Home::Fit) && names.any(|name| Home::Fit.axis(name, analysis).is_some())
        {
            remedies.push("a formula in x needs --show fit".to_owned());
        }
        refuse!(
            Field::Overlay,
            "--overlay '{}' belongs on no panel of this figure: {}{unknown_name}",
            typed.text,
            remedies.join("; ")
        )
    }

    /// Negative where an inequality holds, and zero where an equation does.
    fn excess(&self, point: Pair) -> f64 {
        let mut greatest = f64::NEG_INFINITY;
        for (relation, sides) in self.typed.relations.iter().zip(self.sides.windows(2)) {
            let difference = sides[0].value(&point, &[]) - sides[1].value(&point, &[]);
            greatest = greatest.max(match relation {
                // Where a side is undefined, nothing holds.
                _ if difference.is_nan() => f64::INFINITY,
                Relation::Equal | Relation::Less | Relation::AtMost => difference,
                Relation::Greater | Relation::AtLeast => -difference,
            });
        }
        greatest
    }

    /// Its line last, and before that any shade. Empty if none of it is in view.
    fn items(&self, panel: &PanelSpec, pen: Pen) -> Vec<LineItem> {
        let spans = [0, 1].map(|axis| panel.axes[axis].span);
        if self.typed.relations.is_empty() {
            let graph = self.graph(spans);
            return Vec::from_iter(graph.map(|graph| LineItem::new(LineShape::Graph(graph), pen)));
        }
        let place = |[across, up]: Pair| [spans[0].at(across), spans[1].at(up)];
        let excess = |shares: Pair| self.excess(place(shares));
        let grid = Grid::tabulate([unit_axis(PLANE_SAMPLES); 2], excess);
        let outlines = march(&grid, &[0.0]).concat();
        let mut edges: Vec<Vec<Pair>> = Vec::new();
        for outline in &outlines {
            let runs = outline.split(|&shares| !is_root(&excess, shares));
            edges.extend(
                runs.filter(|run| run.len() > 1)
                    .map(|run| run.iter().copied().map(place).collect()),
            );
        }
        let mut items = Vec::new();
        if self.typed.relations[0] != Relation::Equal && !outlines.is_empty() {
            let corners =
                |outline: &Vec<Pair>| outline.iter().map(|&[a, b]| Point::new(a, b)).collect();
            let shade = LineShape::Shade(outlines.iter().map(corners).collect());
            items.push(LineItem::new(
                shade,
                pen.color.with_opacity(SHADE_OPACITY).into(),
            ));
        }
        if !items.is_empty() || !edges.is_empty() {
            items.push(LineItem::new(LineShape::Polylines(edges), pen));
        }
        items
    }

    /// `None` if it lies wholly above or below the panel.
    fn graph(&self, [across, up]: [Span; 2]) -> Option<Graph> {
        let program = self.sides[0].clone();
        let function = move |value: f64| program.value(&[value], &[]);
        let samples: Vec<Pair> = unit_axis(GRAPH_SAMPLES)
            .values()
            .map(|share| [across.at(share), function(across.at(share))])
            .collect();
        let shares = || samples.iter().map(|&[_, height]| up.fraction(height));
        let is_in_view = shares().any(|share| share >= 0.0) && shares().any(|share| share <= 1.0);
        is_in_view.then(|| Graph {
            samples,
            exact: Vec::new(),
            function: Arc::new(function),
            work: Graph::FORMULA_WORK,
            dots: None,
        })
    }
}

fn unit_axis(steps: usize) -> Linspace {
    Linspace {
        interval: Interval::around([0.0, 1.0]),
        steps,
    }
}

/// Whether a change of sign at these shares of the panel is a root.
fn is_root(function: &impl Fn(Pair) -> f64, [a, b]: Pair) -> bool {
    let step = ROOT_CELLS / PLANE_SAMPLES as f64;
    let around = [[a - step, b], [a + step, b], [a, b - step], [a, b + step]];
    let sizes = around.into_iter().map(|at| function(at).abs());
    let largest = sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
    function([a, b]).abs() <= ROOT_SHARE * largest
}

impl Resolver<'_> {
    /// The heights of the curve's horizontal overlays, which its axis must reach.
    pub(super) fn overlay_heights(&self) -> impl Iterator<Item = f64> {
        let overlays = self.overlays.iter();
        let graphs = overlays.filter(|it| it.home == Home::Curve && it.typed.relations.is_empty());
        let heights = graphs.filter_map(|it| it.sides[0].constant_output(0));
        heights.filter(|height| height.abs() <= limits::MAGNITUDE)
    }

    pub(super) fn add_overlays(&self, panel: &mut PanelSpec) {
        let overlays = self.overlays.iter().enumerate();
        let home = Home::for_panel(panel.kind);
        for (index, overlay) in overlays.filter(|(_, overlay)| Some(overlay.home) == home) {
            let pen = self.palette.overlay(index, WIDTH);
            let mut lines = overlay.items(panel, pen);
            let parameter =
                |name: &str| parameter(name, self.analysis).filter(|_| overlay.home != Home::Fit);
            if let Some(name) = self.words.overlay_name(&overlay.typed, &parameter) {
                self.name_overlay(panel, lines.last_mut(), name, pen);
            }
            // They lie under the figure's own lines.
            panel.items.lines.splice(0..0, lines);
        }
    }

    /// Beside its line where one curve or map has it, and otherwise once, in a legend or the key.
    fn name_overlay(
        &self,
        panel: &mut PanelSpec,
        line: Option<&mut LineItem>,
        name: String,
        pen: Pen,
    ) {
        let entry = |text: String| Entry::for_line(Topic::Other(name.clone()), pen, text);
        let plan = &self.analysis.plan;
        let cells = plan.cells.iter().filter(|cell| cell.panel == panel.kind);
        let is_repeated = self.look.split || cells.count() > 1;
        match (&mut panel.content, line) {
            (_, None) if is_repeated => {}
            (_, None) => {
                let text = format!("{name} ({})", self.words.out_of_view());
                panel.items.key.push(entry(text));
            }
            _ if is_repeated => panel.items.key.push(entry(name.clone())),
            (Content::Fit(fit), _) => fit.legend.push(entry(name.clone())),
            (Content::Surface(_), _) if plan.shows(Panel::Contour) => {}
            (Content::Surface(_), _) => panel.items.key.push(entry(name.clone())),
            (_, Some(line)) => {
                let label = Label::new(vec![name.clone()], pen.color, Priority::Line);
                line.label = label.vital(true).or_key(Some(entry(name.clone())));
            }
        }
    }
}
