//! The map of J over two parameters, with any constraint on it.

use super::Resolver;
use super::contours::trace;
use crate::analysis::{Constraint, MOST_MARKED_MINIMA, PanelGroup, Study};
use crate::cost::Sample;
use crate::figure::spec::{
    Aspect, Content, DASHED, Entry, Items, Label, LineItem, LineShape, MapSpec, Marker, Moment,
    PanelSpec, Pen, PointItem, Position, Priority, Topic,
};
use crate::request::{Interval, Scale};

/// Standardised features get one scale unless their ranges differ by more than this factor.
const LONGEST_EQUAL: f64 = 3.0;
const LONGEST_EQUAL_AMONG_OTHERS: f64 = 2.0;

impl Resolver<'_> {
    pub(super) fn map(&self, group: &PanelGroup) -> PanelSpec {
        let index = group.studies[0];
        let (study, drawn_cost) = (self.study(index), self.drawn_cost(index));
        let minimum = study.minima.marked();
        let focus = drawn_cost
            .centre
            .clone()
            .or(minimum.map(|it| study.slice.point(&it.theta)));
        let local_minima = study.minima.local.iter().take(MOST_MARKED_MINIMA);
        let map = MapSpec {
            field: self.field(index),
            dots: self.sample_dots(index),
            focus: focus.map(|point| [point[0], point[1]]),
            has_centre: drawn_cost.constraint.is_some() || minimum.is_some_and(|it| it.in_view),
            local_minima: local_minima.map(|it| map_position(study, it)).collect(),
            saddles: study
                .minima
                .contoured_saddles()
                .map(|it| map_position(study, it))
                .collect(),
        };
        let mut panel = self.cost_panel(group, None, Content::Map(map));
        panel.aspect = self.aspect(index);
        panel.heading.notes.extend(self.small_contours_note(index));
        let mut items = Items::default();
        items.lines.extend(self.valley_floor(index));
        if let Some(constraint) = drawn_cost.constraint {
            self.add_constraint(&panel, constraint, &mut items);
        }
        let axes = self.hessian_axes(&panel, index);
        if !axes.is_empty() {
            panel.heading.notes.push(match panel.aspect {
                Aspect::Equal => self.words.hessian_note(),
                Aspect::Free => self.words.skewed_hessian_note(),
            });
        }
        items.lines.extend(axes);
        if self.look.tangents && !(study.marks.is_empty() && study.descents.is_empty()) {
            items.lines.extend(self.step_arrows(&panel, index));
            items.lines.extend(self.downhill_arrows(study));
            // The arrows cross the contours at right angles only on equal axes.
            panel.heading.notes.push(match panel.aspect {
                Aspect::Equal => self.words.downhill_note(study),
                Aspect::Free => self.words.skewed_arrows_note(),
            });
        }
        self.add_paths_and_points(&panel, &mut items);
        self.keep_regions_clear(&mut items);
        PanelSpec { items, ..panel }
    }

    fn aspect(&self, index: usize) -> Aspect {
        let study = self.study(index);
        let [across, up] = self.drawn_cost(index).plane().map(Interval::span);
        // Among other panels, a long map would flatten its whole row.
        let longest = if self.analysis.plan.cells.len() == 1 {
            LONGEST_EQUAL
        } else {
            LONGEST_EQUAL_AMONG_OTHERS
        };
        let has_standard = self
            .analysis
            .studies
            .iter()
            .any(|it| it.scale() == Scale::Standard);
        let is_linear = self.analysis.plan.logarithmic_axes() == 0;
        let is_standard = has_standard && is_linear && across.max(up) <= longest * across.min(up);
        if self.look.equal || study.constraint().is_some_and(|it| it.is_shown_whole) || is_standard
        {
            Aspect::Equal
        } else {
            Aspect::Free
        }
    }

    /// The floor of a valley too thin for its contours to be seen.
    fn valley_floor(&self, index: usize) -> Option<LineItem> {
        let drawn_cost = self.drawn_cost(index);
        let (centre, direction) = (drawn_cost.centre.as_ref()?, drawn_cost.thin_valley()?);
        let ends = drawn_cost.plane()[1]
            .ends()
            .map(|up| [centre[0] + (up - centre[1]) * direction[0], up]);
        let pen = Pen {
            color: self.palette.ink,
            width: 0.9,
            dash: DASHED,
        };
        let wordings = self.words.name_label(self.words.valley_floor());
        let entry = wordings
            .first()
            .map(|name| Entry::for_line(Topic::Other(name.clone()), pen, name.clone()));
        let label = Label::new(wordings, pen.color, Priority::Line).or_key(entry);
        Some(LineItem::new(LineShape::Rule(ends), pen).labelled(label))
    }

    /// The circle or diamond, the contour that touches it, and the minimum that the penalty pulls away from.
    fn add_constraint(&self, panel: &PanelSpec, constraint: Constraint, items: &mut Items) {
        let (drawn_cost, ink) = (self.drawn_cost(panel.series[0]), self.palette.ink);
        let [across, up] = drawn_cost.plane().map(Interval::ends);
        for axis in [across.map(|a| [a, 0.0]), up.map(|b| [0.0, b])] {
            items.lines.push(LineItem::new(
                LineShape::Rule(axis),
                Pen::solid(ink.with_opacity(0.55), 0.7),
            ));
        }
        items.lines.push(self.constraint_region(constraint, 1.8));
        let touching = trace(drawn_cost, constraint.height.as_slice()).concat();
        items.lines.push(LineItem::new(
            LineShape::Contour(touching),
            Pen::solid(ink, 1.6),
        ));

        let unpenalised = constraint.unpenalised.map(|[a, b]| [a, b, 0.0]);
        let Some(at) = unpenalised.filter(|&at| panel.is_in_view(at) && !self.look.hide_minimum)
        else {
            return;
        };
        let mut point = PointItem::new(at, Marker::Unpenalised, ink);
        let wordings = self.words.name_label(self.words.no_penalty());
        let entry = wordings.first().map(|name| {
            Entry::for_marker(Topic::Other(name.clone()), point.marker, ink, name.clone())
        });
        if self.analysis.studies.len() > 1 {
            // Once in the key is enough for all the panels.
            items.key.extend(entry);
        } else {
            point.label = Label::new(wordings, ink, Priority::Line).or_key(entry);
        }
        items.points.push(point);
    }

    pub(super) fn constraint_region(&self, constraint: Constraint, width: f64) -> LineItem {
        let pen = self.palette.accent(0, width);
        let region = LineShape::Region {
            outline: constraint.outline().collect(),
            fill: pen.color.mix(self.palette.paper, 0.7).with_opacity(0.75),
        };
        LineItem::new(region, pen)
    }

    /// At each mark, the way that J falls fastest.
    fn downhill_arrows(&self, study: &Study) -> Vec<LineItem> {
        let mut arrows = Vec::new();
        for number in study.marks_off_minimum() {
            let point = study.slice.point(&study.marks[number].theta);
            let gradient = study.gradient(&point);
            let arrow = LineShape::Arrow {
                at: [point[0], point[1]],
                direction: [-gradient[0], -gradient[1]],
            };
            let pen = Pen::solid(self.mark_pen(number, 1.0).color, 1.6);
            arrows.push(LineItem::new(arrow, pen).shown_from(Moment::Marks(number + 1)));
        }
        arrows
    }
}

fn map_position(study: &Study, sample: &Sample) -> Position {
    let point = study.slice.point(&sample.theta);
    [
        point[0],
        point[1],
        super::drawn_height(study, &point, sample.cost),
    ]
}
