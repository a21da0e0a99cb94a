//! The marked points of a curve, map or surface: notes, marks, minima and saddles.

use super::Resolver;
use crate::cost::Sample;
use crate::figure::spec::{
    Contour, Entry, Items, Label, Marker, Moment, PanelSpec, Pen, PointItem, Priority, Topic,
};
use crate::request::{Color, Panel, Sense};

/// Further marks are drawn without labels.
const LABELLED_MARKS: usize = 30;
/// Of more marks than this, none goes to the key.
const KEYED_MARKS: usize = 5;
/// Up to this many points of one kind have a label each. More share an entry in the key.
const LABELLED_POINTS: usize = 3;

impl Resolver<'_> {
    pub(super) fn add_points(&self, panel: &PanelSpec, items: &mut Items) {
        items.points.extend(self.notes(panel));
        for &index in &panel.series {
            items.points.extend(self.marks(panel, index));
        }
        if self.look.hide_minimum {
            return;
        }
        for &index in &panel.series {
            let (study, words) = (self.study(index), &self.words);
            let (star, ink) = (
                self.palette.star,
                self.own_color(panel, index, self.palette.ink),
            );
            let [local_marker, edge_marker] = match study.heights.sense {
                Sense::Minimize => [Marker::LocalMinimum, Marker::LowestInRange],
                Sense::Maximize => [Marker::LocalMaximum, Marker::HighestInRange],
            };
            let local = study.minima.marked_local_minima();
            let (ties, higher) = local.split_at(study.minima.ties.min(local.len()));
            items.points.extend(
                ties.iter()
                    .map(|tie| self.point(panel, index, tie, Marker::Minimum, star)),
            );

            let mut local_minima = self.alike(
                panel,
                index,
                higher,
                (local_marker, ink),
                words.local_minimum(),
            );
            for point in &mut local_minima {
                point.shows_through = false;
                point.label.priority = Priority::Other;
            }
            add_alike(panel, local_minima, items);
            items.points.extend(self.minimum(panel, index));

            let edge = Vec::from_iter(study.minima.marked_edge().map(|edge| edge.sample()));
            let edge = self.alike(
                panel,
                index,
                &edge,
                (edge_marker, star),
                words.lowest_in_range(),
            );
            add_alike(panel, edge, items);
            let saddles: Vec<Sample> = study.minima.contoured_saddles().cloned().collect();
            let mut saddles = self.alike(
                panel,
                index,
                &saddles,
                (Marker::Saddle, ink),
                words.saddle(),
            );
            for point in &mut saddles {
                point.shows_through = false;
                // The key then explains the bold contour too.
                if let Some(entry) = &mut point.label.entry
                    && panel.kind == Panel::Contour
                {
                    entry.line = Some(Pen::solid(ink, Contour::SPECIAL_WIDTH));
                }
            }
            add_alike(panel, saddles, items);
        }
    }

    /// A point whose J is off the axis becomes an arrow at that end of it.
    pub(super) fn point(
        &self,
        panel: &PanelSpec,
        index: usize,
        sample: &Sample,
        marker: Marker,
        color: Color,
    ) -> PointItem {
        let study = self.study(index);
        let at = self.position(panel, study, &study.slice.point(&sample.theta), sample.cost);
        let mut point = PointItem::new(at, marker, color);
        let cost_axis = study.slice.moving.len();
        if let Some(axis) = panel.axes.get(cost_axis)
            && !axis.span.contains(at[cost_axis])
            && !at[cost_axis].is_nan()
        {
            let is_below = axis.span.fraction(at[cost_axis]) < 0.0;
            point.marker = if is_below {
                Marker::Below
            } else {
                Marker::Above
            };
            point.at[cost_axis] = axis.span.at(f64::from(!is_below));
        }
        point
    }

    fn notes(&self, panel: &PanelSpec) -> Vec<PointItem> {
        let (index, ink) = (panel.series[0], self.palette.ink);
        let mut points = Vec::new();
        for note in self.words.user_notes() {
            let sample = self.study(index).slice.sample(&note.point);
            points.push(PointItem {
                label: Label::new(vec![note.text.clone()], ink, Priority::Note).vital(true),
                ..self.point(panel, index, &sample, Marker::Note, ink)
            });
        }
        points
    }

    fn marks(&self, panel: &PanelSpec, index: usize) -> Vec<PointItem> {
        let (study, words) = (self.study(index), &self.words);
        let starred = self.starred_mark(study);
        let is_one_of_few = study.marks.len() <= KEYED_MARKS;
        let mut points = Vec::new();
        for (number, mark) in study.marks.iter().enumerate() {
            let color = self.own_color(panel, index, self.mark_pen(number, 1.0).color);
            let mut point = self.point(panel, index, mark, Marker::Sample, color);
            if Some(number) == starred || !panel.is_in_view(point.at) {
                continue;
            }
            point.from = Moment::Marks(number + 1);
            if points.len() < LABELLED_MARKS {
                let with_slope = self.look.tangents && panel.kind == Panel::Curve;
                let wordings = words.mark_label(study, number, with_slope);
                let brief = Vec::from_iter(wordings.last().cloned());
                let caption = words.mark_caption(study, number).filter(|_| is_one_of_few);
                let entry = caption.map(|text| entry_for(&point, Topic::Mark(index, number), text));
                let label = Label::new(wordings, color, Priority::Other);
                point.label = label.vital(is_one_of_few).or_key(entry).briefly(brief);
            }
            points.push(point);
        }
        points
    }

    fn minimum(&self, panel: &PanelSpec, index: usize) -> Option<PointItem> {
        let (study, words) = (self.study(index), &self.words);
        let minimum = study.minima.marked()?;
        let mut point = self.point(
            panel,
            index,
            &minimum.sample(),
            Marker::Minimum,
            self.palette.star,
        );
        let level_set = study.minima.flat.iter();
        point.level_set = level_set
            .map(|at| self.position(panel, study, at, minimum.cost))
            .collect();
        if let Some(mark) = study.mark_on_minimum() {
            point.from = Moment::Marks(mark + 1);
            // Beside a fit panel, red belongs to another θ.
            let has_fit = self.analysis.plan.shows(Panel::Fit);
            let color = if has_fit {
                Color::BLACK
            } else {
                self.palette.accent(0, 1.0).color
            };
            point.dot = (point.marker == Marker::Minimum).then_some(color);
        }
        let color = self.own_color(panel, index, self.palette.ink);
        let entry = words
            .minimum_caption(study)
            .map(|text| entry_for(&point, Topic::Minimum(index), text));
        point.label = Label::new(words.minimum_label(study), color, Priority::Minimum)
            .vital(true)
            .or_key(entry);
        // On a map or surface a plate hides something, and the key already names the star.
        if panel.kind == Panel::Curve {
            point.label.brief = words.minimum_brief(study);
        }
        point.pointer = Some(Label::new(
            words.way_to_minimum(study),
            color,
            Priority::Minimum,
        ));
        Some(point)
    }

    /// Points of one kind, each labelled with that kind's `name` and its cost.
    fn alike(
        &self,
        panel: &PanelSpec,
        index: usize,
        samples: &[Sample],
        (marker, color): (Marker, Color),
        name: String,
    ) -> Vec<PointItem> {
        let ink = self.own_color(panel, index, self.palette.ink);
        let mut points = Vec::new();
        for sample in samples {
            let mut point = self.point(panel, index, sample, marker, color);
            let wordings = self
                .words
                .over_height(name.clone(), self.study(index), sample.cost);
            let entry = Entry::for_marker(Topic::Other(name.clone()), marker, color, name.clone());
            let entry = (!wordings.is_empty()).then_some(entry);
            point.label = Label::new(wordings, ink, Priority::Minimum).or_key(entry);
            points.push(point);
        }
        points
    }
}

fn entry_for(point: &PointItem, topic: Topic, text: String) -> Entry {
    Entry::for_marker(topic, point.marker, point.color, text).shown_from(point.from)
}

/// Adds points of one kind. If they are many, the key names the kind in place of their labels.
fn add_alike(panel: &PanelSpec, mut points: Vec<PointItem>, items: &mut Items) {
    points.retain(|point| panel.is_in_view(point.at));
    if points.len() > LABELLED_POINTS {
        items.key.extend(points[0].label.entry.clone());
        for point in &mut points {
            point.label = Label::none();
        }
    }
    items.points.extend(points);
}
