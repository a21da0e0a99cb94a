//! J as a surface over two parameters.

use super::Resolver;
use super::cost_axis::cost_span;
use crate::analysis::{PanelGroup, Study};
use crate::cost::Sample;
use crate::figure::spec::{
    Content, DASHED, Items, Label, LineItem, LineShape, Moment, PanelSpec, Pen, Position, Priority,
    Span, SurfaceSpec,
};
use crate::request::{Color, Interval, Panel};

/// A logarithmic J axis spans at most this many powers of ten.
const DECADES: f64 = 4.0;
/// A surface is flattened by an axis that runs down to zero, unless it comes this near, as a share of its top.
const NEAR_ZERO: f64 = 0.1;
/// The most points of one kind that get a plumb line, or that sway the view.
const MOST_POINTS: usize = 12;

impl Resolver<'_> {
    pub(super) fn surface(&self, group: &PanelGroup) -> PanelSpec {
        let (index, look) = (group.studies[0], self.look);
        let study = self.study(index);
        let extremes = study.height_extremes(self.drawn_cost(index));
        let costs = Interval::around(extremes.iter().copied());
        let is_high =
            !look.log && look.cost_range.is_none() && costs.from() > NEAR_ZERO * costs.to();
        let heights = if is_high {
            Span::linear(costs)
        } else {
            cost_span(look, &extremes, DECADES, (0.0, 0.0))
        };
        // Positions need the axes, so the surface itself is put in afterwards.
        let panel = self.cost_panel(group, Some(heights), Content::Curve);
        let is_over_floor =
            |at: &Position| (0..2).all(|axis| panel.axes[axis].span.contains(at[axis]));
        let minima = self
            .minima_positions(&panel, study)
            .into_iter()
            .filter(is_over_floor);
        let surface = SurfaceSpec {
            field: self.field(index),
            view: look.view,
            lowest: costs.from(),
            minima: minima.take(MOST_POINTS).collect(),
            landmarks: self
                .landmarks(&panel, study)
                .into_iter()
                .filter(is_over_floor)
                .collect(),
        };
        let mut items = Items::default();
        items
            .lines
            .extend(study.constraint().map(|it| self.constraint_region(it, 1.4)));
        items.lines.extend(self.plumb_lines(&panel, study));
        self.add_paths_and_points(&panel, &mut items);
        if self.analysis.plan.shows(Panel::Contour) {
            leave_labels_to_map(&mut items);
        }
        PanelSpec {
            content: Content::Surface(surface),
            items,
            ..panel
        }
    }

    fn landmarks(&self, panel: &PanelSpec, study: &Study) -> Vec<Position> {
        let marks = study.marks.iter().take(MOST_POINTS);
        let mut points: Vec<Position> = marks
            .map(|mark| self.position(panel, study, &study.slice.point(&mark.theta), mark.cost))
            .collect();
        for descent in &study.descents {
            // Steps 0, 1, 3, 7 and so on, since a descent slows down.
            let steps = (0..MOST_POINTS).filter_map(|power| descent.steps.get((1 << power) - 1));
            points.extend(steps.map(|step| self.step_position(panel, study, step)));
        }
        points
    }

    /// A line down to the floor from the minimum, each saddle and each mark, without which their depth is a guess.
    fn plumb_lines(&self, panel: &PanelSpec, study: &Study) -> Vec<LineItem> {
        let plumb_line = |sample: &Sample, color: Color| {
            let at = self.position(panel, study, &study.slice.point(&sample.theta), sample.cost);
            LineItem::new(
                LineShape::Guide {
                    at,
                    reaches_cost_axis: false,
                },
                Pen {
                    color,
                    width: 0.9,
                    dash: DASHED,
                },
            )
        };
        let mut lines = Vec::new();
        if !self.look.hide_minimum {
            let minimum = study.minima.marked().map(|minimum| minimum.sample());
            let found = minimum
                .iter()
                .chain(&study.minima.saddles)
                .take(MOST_POINTS);
            lines.extend(found.map(|sample| plumb_line(sample, self.palette.ink)));
        }
        for (number, mark) in study.marks.iter().enumerate().take(MOST_POINTS) {
            let line = plumb_line(mark, self.mark_pen(number, 1.0).color);
            lines.push(line.shown_from(Moment::Marks(number + 1)));
        }
        lines
    }
}

/// Beside a map, a surface has only the markers and the user's notes.
fn leave_labels_to_map(items: &mut Items) {
    items.counter = None;
    for point in &mut items.points {
        if point.label.priority != Priority::Note {
            point.label = Label::none();
        }
        if let Some(pointer) = &mut point.pointer {
            pointer.wordings.clear();
        }
    }
    for path in &mut items.paths {
        for label in [
            &mut path.name,
            &mut path.name_out_of_view,
            &mut path.end_label,
        ] {
            *label = Label::none();
        }
    }
}
