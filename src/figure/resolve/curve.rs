//! J against one parameter.

use std::sync::Arc;

use super::Resolver;
use super::cost_axis::cost_span;
use super::steps::spaced_steps;
use crate::analysis::PanelGroup;
use crate::figure::spec::{
    Content, DASHED, Graph, Items, Label, LineItem, LineShape, Moment, PanelSpec, Pen, Priority,
    SampleDots,
};
use crate::math::grid::Pair;
use crate::request::{Interval, Samples};

const WIDTH: f64 = 2.2;
/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 5.0;
const COST_MARGINS: (f64, f64) = (0.05, 0.04);
/// More marks than this get no guides.
const MOST_GUIDED: usize = 12;
/// Tangents at steps closer than this share of the axis would only thicken one another.
const TANGENT_SPACING: f64 = 0.06;

impl Resolver<'_> {
    pub(super) fn curve(&self, group: &PanelGroup) -> PanelSpec {
        let studies = 0..self.analysis.studies.len();
        let extremes: Vec<Vec<f64>> = studies
            .map(|index| self.study(index).height_extremes(self.drawn_cost(index)))
            .collect();
        // A cost that is much smaller than the others must not fall off a logarithmic axis.
        let tops = extremes
            .iter()
            .map(|heights| Interval::around(heights.iter().copied()).to().log10());
        let (lowest, highest) = (
            tops.clone().fold(f64::INFINITY, f64::min),
            tops.fold(f64::NEG_INFINITY, f64::max),
        );
        let decades = DECADES + (highest - lowest).max(0.0);
        let mut heights = extremes.concat();
        let curves = Interval::around(heights.iter().copied());
        heights.extend((0..extremes.len()).flat_map(|index| self.vertex_heights(index, curves)));
        heights.extend(self.overlay_heights());
        let costs = cost_span(self.look, &heights, decades, COST_MARGINS);
        let panel = self.cost_panel(group, Some(costs), Content::Curve);
        let mut items = Items::default();
        for &index in &group.studies {
            items.lines.push(self.graph(&panel, index));
            items.lines.extend(self.guides(&panel, index));
            items.lines.extend(self.parabolas(&panel, index));
            items.lines.extend(self.confidence_lines(&panel, index));
            if self.look.tangents {
                items.lines.extend(self.mark_tangents(&panel, index));
                items.lines.extend(self.step_tangents(&panel, index));
            }
        }

        self.add_paths_and_points(&panel, &mut items);
        self.keep_regions_clear(&mut items);
        PanelSpec { items, ..panel }
    }

    fn graph(&self, panel: &PanelSpec, index: usize) -> LineItem {
        let study = self.study(index);
        let (slice, minima) = (study.slice.clone(), &study.minima);
        let heights = study.heights;
        let lowest = minima.lowest.iter().map(|minimum| &minimum.theta);
        let thetas = lowest.chain(minima.local.iter().map(|local| &local.theta));
        let points = thetas
            .map(|theta| slice.point(theta))
            .chain(minima.flat.iter().cloned());
        let in_view = points.filter(|point| panel.axes[0].span.contains(point[0]));
        let exact: Vec<Pair> = in_view
            .map(|point| [point[0], heights.height(slice.value(&point))])
            .collect();
        let is_bare = panel.series.len() == 1 && study.descents.is_empty();
        let samples = self.drawn_cost(index).grid.curve();
        let graph = Graph {
            samples: samples
                .map(|[value, cost]| [value, heights.height(cost)])
                .collect(),
            exact,
            work: slice.work(),
            function: Arc::new(move |value| heights.height(slice.value(&[value]))),
            dots: self
                .sample_dots(index)
                .filter(|dots| is_bare || !dots.only_if_apart),
        };
        let pen = self.palette.cost(index, WIDTH);
        let name = Vec::from_iter(self.words.study_name(study));
        LineItem::new(LineShape::Graph(graph), pen)
            .labelled(Label::new(name, pen, Priority::Line).vital(true))
    }

    pub(super) fn sample_dots(&self, index: usize) -> Option<SampleDots> {
        let study = self.study(index);
        let grid = study.heights.grid(study.grid.as_ref()?);
        let only_if_apart = self.look.samples == Samples::Auto;
        (self.look.samples != Samples::Off).then_some(SampleDots {
            grid,
            only_if_apart,
        })
    }

    /// Light lines from each mark down to its θ and, on a curve that is alone, across to its J.
    fn guides(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let (study, is_alone) = (self.study(index), panel.series.len() == 1);
        let mut guides = Vec::new();
        if study.marks.len() > MOST_GUIDED {
            return guides;
        }
        for (number, mark) in study.marks.iter().enumerate() {
            let has_own_color = is_alone && self.starred_mark(study) != Some(number);
            let color = if has_own_color {
                self.mark_pen(number, 1.0).color
            } else {
                self.palette.muted
            };
            let pen = Pen {
                color: color.with_opacity(0.55),
                width: 0.7,
                dash: DASHED,
            };
            let shape = LineShape::Guide {
                at: self.position(panel, study, &study.slice.point(&mark.theta), mark.cost),
                reaches_cost_axis: is_alone,
            };
            guides.push(LineItem::new(shape, pen).shown_from(Moment::Marks(number + 1)));
        }
        guides
    }

    fn mark_tangents(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let study = self.study(index);
        let mut tangents = Vec::new();
        for (number, mark) in study.marks.iter().enumerate() {
            let color = if panel.series.len() == 1 {
                self.mark_pen(number, 1.0).color
            } else {
                self.palette
                    .cost(index, 1.0)
                    .color
                    .mix(self.palette.ink, 0.35)
            };
            let at = [study.slice.point(&mark.theta)[0], mark.cost];
            tangents.push(
                self.tangent(index, at, Pen::solid(color, 1.6))
                    .shown_from(Moment::Marks(number + 1)),
            );
        }
        tangents
    }

    /// At the first steps of each descent.
    fn step_tangents(&self, panel: &PanelSpec, index: usize) -> Vec<LineItem> {
        let mut tangents = Vec::new();
        for (number, descent) in self.shown_descents(panel, index) {
            let color = self.path_pen(index, number, 1.0).color;
            let pen = Pen::solid(self.palette.ink.mix(color, 0.3), 1.0);
            for step in spaced_steps(panel, descent, TANGENT_SPACING) {
                let tangent = self.tangent(index, [step.point[0], step.cost], pen);
                tangents.push(tangent.shown_from(Moment::Iteration(step.iteration)));
            }
        }
        tangents
    }

    fn tangent(&self, index: usize, [value, cost]: Pair, pen: Pen) -> LineItem {
        let study = self.study(index);
        let at = [value, study.heights.height(cost)];
        let slope = study.heights.sign() * study.gradient(&[value])[0];
        LineItem::new(LineShape::Tangent { at, slope }, pen)
    }
}
