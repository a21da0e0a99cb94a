//! Sampled points, local minima, saddles and the user's notes.

use std::sync::Arc;

use super::{Annotator, Label, spot};
use crate::analysis::descent::Step;
use crate::draw::key::{Entry, Topic};
use crate::figure::spec::{Marker, Moment};

/// Further marks are drawn without labels.
const LABELLED_MARKS: usize = 30;
/// Of more marks than this, none goes to the key.
const KEYED_MARKS: usize = 5;
/// Up to this many dips or saddles have a label each. More share an entry in the key.
const LABELLED_POINTS: usize = 3;
/// A note is wrapped at this share of its panel's width.
const NOTE_WIDTH: f64 = 0.55;

impl Annotator<'_, '_> {
    pub(super) fn draw_marks(&mut self, index: usize) -> Vec<Label> {
        let (study, look) = (&self.canvas.analysis.studies[index], self.canvas.look);
        let starred = self.canvas.starred_mark(study);
        let mut labels = Vec::new();
        for (number, mark) in study.marks.iter().enumerate() {
            if Some(number) == starred {
                continue;
            }
            let step = spot(study, &mark.theta, mark.cost);
            let color = self.own_color(index, self.canvas.mark_pen(number, 1.0).color);
            let from = Moment::Marks(number + 1);
            let at = self.mark(Marker::Sample, &step, color, from);
            let Some((marker, at)) = at.filter(|_| labels.len() < LABELLED_MARKS) else {
                continue;
            };
            let words = &self.canvas.words;
            let with_slope = look.tangents && step.point.len() == 1;
            let wordings = words.mark_label(study, number, with_slope);
            let brief = wordings.last().cloned().into_iter().collect();
            let is_one_of_few = study.marks.len() <= KEYED_MARKS;
            let caption = words.mark_caption(study, number).filter(|_| is_one_of_few);
            let entry = caption.map(|text| Entry {
                from,
                ..Entry::of_marker(Topic::Mark(index, number), marker, color, text)
            });
            let label = Label::new([at], wordings, color)
                .around(marker)
                .from(from)
                .vital(is_one_of_few);
            labels.push(label.or_key(entry).briefly(brief));
        }
        labels
    }

    pub(super) fn draw_dips(&mut self, index: usize) -> Vec<Label> {
        let (study, palette) = (&self.canvas.analysis.studies[index], self.canvas.palette);
        let words = Arc::clone(&self.canvas.words);
        let dips = study.minima.marked_dips();
        let (ties, higher) = dips.split_at(study.minima.ties.min(dips.len()));
        for tie in ties {
            let step = spot(study, &tie.theta, tie.cost);
            self.mark(Marker::Minimum, &step, palette.star, Moment::ALWAYS);
        }
        let points = higher.iter().map(|dip| Landmark {
            step: spot(study, &dip.theta, dip.cost),
            wordings: words.dip_label(study, dip.cost),
        });
        let points = points
            .filter(|point| !self.is_hidden(&point.step))
            .collect();
        self.draw_alike(index, Marker::LocalMinimum, points, words.dip_name())
    }

    pub(super) fn draw_saddles(&mut self, index: usize) -> Vec<Label> {
        let study = &self.canvas.analysis.studies[index];
        let words = Arc::clone(&self.canvas.words);
        let points = study.minima.saddles.iter().map(|saddle| Landmark {
            step: spot(study, &saddle.theta, saddle.cost),
            wordings: words.saddle_label(study, saddle.cost),
        });
        self.draw_alike(index, Marker::Saddle, points.collect(), words.saddle_name())
    }

    pub(super) fn draw_edge(&mut self, index: usize) -> Option<Label> {
        let (study, palette) = (&self.canvas.analysis.studies[index], self.canvas.palette);
        let edge = study.minima.marked_edge()?;
        let step = spot(study, &edge.theta, edge.cost);
        let (marker, at) = self.mark(Marker::LowestInRange, &step, palette.star, Moment::ALWAYS)?;
        let wordings = self.canvas.words.edge_label(study, edge.cost);
        let entry = wordings.last().map(|name| {
            Entry::of_marker(
                Topic::Other(name.clone()),
                marker,
                palette.star,
                name.clone(),
            )
        });
        let label = Label::new([at], wordings, self.own_color(index, palette.ink));
        Some(label.around(marker).or_key(entry))
    }

    /// Marks points of one kind. The key gives its `name` where they cannot each have a label.
    fn draw_alike(
        &mut self,
        index: usize,
        marker: Marker,
        points: Vec<Landmark>,
        name: Option<String>,
    ) -> Vec<Label> {
        let color = self.own_color(index, self.canvas.palette.ink);
        let entry =
            name.map(|name| Entry::of_marker(Topic::Other(name.clone()), marker, color, name));
        let mut labels = Vec::new();
        for Landmark { step, wordings } in points {
            if let Some((marker, at)) = self.mark(marker, &step, color, Moment::ALWAYS) {
                let label = Label::new([at], wordings, color).around(marker);
                labels.push(label.or_key(entry.clone()));
            }
        }
        if labels.len() > LABELLED_POINTS {
            labels.clear();
            if let Some(entry) = entry {
                self.canvas.key.add(entry);
            }
        }
        labels
    }

    pub(super) fn draw_notes(&mut self) -> Vec<Label> {
        let study = &self.canvas.analysis.studies[self.studies[0]];
        let (words, ink) = (Arc::clone(&self.canvas.words), self.canvas.palette.ink);
        let width = NOTE_WIDTH * self.placer.area().width();
        let mut labels = Vec::new();
        for note in words.user_notes() {
            let step = Step {
                iteration: 0,
                cost: study.slice.value(&note.point),
                point: note.point.clone(),
            };
            if let Some((marker, at)) = self.mark(Marker::Note, &step, ink, Moment::ALWAYS) {
                let label = Label::new([at], vec![note.text.clone()], ink);
                labels.push(label.around(marker).wrapped(width).vital(true));
            }
        }
        labels
    }
}

/// A point of the cost with the ways to label it.
struct Landmark {
    step: Step,
    wordings: Vec<String>,
}
