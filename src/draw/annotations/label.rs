//! Labels: what each would say, and where it ends up.

use kurbo::{Point, Size};

use super::{Annotator, Background, SAME_POINT};
use crate::draw::canvas::{LABEL_TEXT, plate};
use crate::draw::placer::{Placement, SOLID};
use crate::draw::scene::{Layer, Text};
use crate::figure::spec::{Entry, Label, Marker, Moment, Pen, Topic};

/// The penalty, as the placer counts, of each step to a shorter wording.
const TERSENESS: f64 = 45.0;
/// On colour, a label that finds no place at this penalty goes to the key.
const KEY_PENALTY: f64 = 80.0;
/// What the key already says is worth repeating in brief only at this penalty.
const BRIEF_PENALTY: f64 = 25.0;
/// Plates may cover this share of a coloured panel, and each take this share of its width.
const PLATED_SHARE: f64 = 0.12;
const WIDEST_PLATE: f64 = 0.65;
/// A path's name is far more use beside it than in the key, and may bring the share up to this.
const NAMED_SHARE: f64 = 0.18;
/// The most lines of a label that is wrapped.
const MOST_LINES: usize = 6;
/// How far a label stands from an anchor that has no marker.
const BARE_RADIUS: f64 = 4.0;

/// A point that a label may stand beside.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub at: Point,
    /// The moment from which the label would show there.
    pub from: Moment,
}

/// Text that waits for a place until every marker is known.
#[derive(Clone, Debug)]
pub struct AnchoredLabel {
    label: Label,
    /// Best first.
    anchors: Vec<Anchor>,
    /// What stands on the anchors.
    marker: Option<Marker>,
    /// Lines are wrapped at this width.
    width: Option<f64>,
}

impl std::ops::Deref for AnchoredLabel {
    type Target = Label;

    fn deref(&self) -> &Label {
        &self.label
    }
}

impl AnchoredLabel {
    pub fn new(label: &Label, anchors: impl IntoIterator<Item = Point>, from: Moment) -> Self {
        Self::timed(
            label,
            anchors.into_iter().map(|at| Anchor { at, from }).collect(),
        )
    }

    pub(super) fn timed(label: &Label, anchors: Vec<Anchor>) -> Self {
        Self {
            label: label.clone(),
            anchors,
            marker: None,
            width: None,
        }
    }

    /// Keeps clear of a marker on the anchor.
    pub fn around(mut self, marker: Marker) -> Self {
        self.marker = Some(marker);
        self
    }

    pub(super) fn wrapped(mut self, width: f64) -> Self {
        self.width = Some(width);
        self
    }

    /// Costs that agree at a point share its label, in no cost's colour.
    fn repeats(&self, other: &Self) -> bool {
        let mut pairs = self.anchors.iter().zip(&other.anchors);
        self.wordings == other.wordings && pairs.any(|(a, b)| a.at.distance(b.at) < SAME_POINT)
    }
}

/// One wording, set and placed.
struct PlacedText {
    text: Text,
    placement: Placement,
    /// The placement's, and that of saying less.
    penalty: f64,
}

impl Annotator<'_, '_> {
    /// Places the labels in order, and then what room is left for of those that went to the key.
    pub(super) fn place_all(&mut self, labels: &[AnchoredLabel]) {
        let mut keyed = Vec::new();
        for (index, label) in labels.iter().enumerate() {
            if labels[..index].iter().any(|other| label.repeats(other)) {
                continue;
            }
            let mut label = label.clone();
            if labels[index + 1..]
                .iter()
                .any(|other| label.repeats(other) && other.pen != label.pen)
            {
                label.label.pen = self.canvas.palette.ink.into();
            }
            if !self.place_in_full(&label) {
                keyed.push(label);
            }
        }
        for label in &keyed {
            let choice = self.choose(label, &label.brief);
            if let Some(choice) = choice.filter(|choice| choice.penalty < BRIEF_PENALTY) {
                self.draw_label(label, choice);
            }
        }
    }

    pub fn place(&mut self, label: &AnchoredLabel) {
        self.place_all(std::slice::from_ref(label));
    }

    /// Returns false if the label went to the key.
    fn place_in_full(&mut self, label: &AnchoredLabel) -> bool {
        if label.wordings.is_empty() {
            return true;
        }
        let Some(entry) = &label.entry else {
            self.place_without_entry(label);
            return true;
        };
        let highest_penalty = match self.background {
            Background::Paper => SOLID,
            Background::Color => KEY_PENALTY,
        };
        if !label.prefers_key
            && !self.canvas.key.has_like(&entry.topic)
            && let Some(choice) = self.choose(label, &label.wordings)
            && choice.penalty < highest_penalty
        {
            self.draw_label(label, choice);
            return true;
        }
        self.add_to_key(label, entry.clone());
        false
    }

    fn place_without_entry(&mut self, label: &AnchoredLabel) {
        let mut choice = self.choose(label, &label.wordings);
        // The key can name a line by its pen, but cannot say which point a label is about.
        if label.is_vital && label.marker.is_some() {
            choice = choice.or_else(|| self.apart(label));
        } else {
            choice = choice.filter(|choice| !choice.placement.crosses_line());
        }
        if let Some(choice) = choice {
            self.draw_label(label, choice);
        } else if label.is_vital && !self.canvas.key.explains(label.pen) {
            let text = label.wordings[0].clone();
            self.canvas.key.add(Entry {
                topic: Topic::Other(text.clone()),
                line: label.marker.is_none().then_some(label.pen),
                marker: label.marker.map(|marker| (marker, label.pen.color)),
                text,
                from: label
                    .anchors
                    .first()
                    .map_or(Moment::ALWAYS, |anchor| anchor.from),
            });
        }
    }

    /// Where costs have a panel each, what is said of one stands under its own.
    fn add_to_key(&mut self, label: &AnchoredLabel, mut entry: Entry) {
        let figure = self.canvas.figure;
        let is_one_of_several = figure.panels[self.canvas.panel].series.len() < figure.series.len();
        let is_about_the_cost = !matches!(entry.topic, Topic::Other(_));
        if is_one_of_several && is_about_the_cost && !self.canvas.key.has(&entry.topic) {
            entry.text.clone_from(&label.wordings[0]);
            self.canvas.key.add_under(self.canvas.panel, entry);
        } else {
            self.canvas.key.add(entry);
        }
    }

    fn set(&self, label: &AnchoredLabel, wording: &str) -> Text {
        let fonts = self.canvas.fonts;
        match label.width {
            Some(width) => fonts.wrap(wording, LABEL_TEXT, width, MOST_LINES),
            None => fonts.set(wording, LABEL_TEXT),
        }
    }

    /// The best of `wordings`, beside one of the label's anchors.
    fn choose(&self, label: &AnchoredLabel, wordings: &[String]) -> Option<PlacedText> {
        let anchors: Vec<Point> = label.anchors.iter().map(|anchor| anchor.at).collect();
        let radius = label.marker.map_or(BARE_RADIUS, Marker::radius);
        let must_show = label.is_vital && label.entry.is_none();
        let mut best: Option<PlacedText> = None;
        for (rank, wording) in wordings.iter().enumerate() {
            let terseness = TERSENESS * rank as f64;
            if best.as_ref().is_some_and(|best| best.penalty <= terseness) {
                break;
            }
            let text = self.set(label, wording);
            let size = text.size() + self.background.padding();
            if !must_show && self.would_crowd(label, size) {
                continue;
            }
            let Some(placement) = self.placer.beside(&anchors, radius, size) else {
                continue;
            };
            let penalty = placement.penalty + terseness;
            if best.as_ref().is_none_or(|best| penalty < best.penalty) {
                best = Some(PlacedText {
                    text,
                    placement,
                    penalty,
                });
            }
        }
        best
    }

    /// Whether one more plate would leave too little of the picture.
    fn would_crowd(&self, label: &AnchoredLabel, plate: Size) -> bool {
        let panel = self.placer.area();
        let topic = label.entry.as_ref().map(|entry| &entry.topic);
        let share = if matches!(topic, Some(Topic::Path(..))) {
            NAMED_SHARE
        } else {
            PLATED_SHARE
        };
        self.background == Background::Color
            && (self.plated + plate.area() > share * panel.area()
                || plate.width > WIDEST_PLATE * panel.width())
    }

    /// The longest wording that finds room along the panel's edge.
    fn apart(&self, label: &AnchoredLabel) -> Option<PlacedText> {
        label.wordings.iter().find_map(|wording| {
            let text = self.set(label, wording);
            let placement = self.placer.along_edge(text.size())?;
            Some(PlacedText {
                text,
                placement,
                penalty: placement.penalty,
            })
        })
    }

    fn draw_label(&mut self, label: &AnchoredLabel, choice: PlacedText) {
        let PlacedText {
            text, placement, ..
        } = choice;
        let rect = placement.rect;
        self.placer.commit(placement);
        self.plated += rect.area();

        let mut layer = Layer::default();
        if let Some(leader) = placement.leader {
            layer.line(&leader, Pen::solid(label.pen.color, 0.7));
        }
        if self.background == Background::Color || self.placer.is_struck(rect) {
            plate(&mut layer, rect, self.canvas.palette);
        }
        if !label.pen.dash.is_empty() {
            let (inset, y) = (self.background.padding().width / 2.0, rect.y1 - 1.5);
            let ends = [rect.x0 + inset, rect.x1 - inset].map(|x| Point::new(x, y));
            layer.line(&ends, label.pen);
        }
        layer.text(text, rect.center(), 0.0, label.pen.color);
        let anchor = label.anchors.get(placement.anchor);
        let of_entry = label.entry.as_ref().map(|entry| entry.from);
        let from = anchor.map(|anchor| anchor.from).or(of_entry);
        self.canvas.reveal(from.unwrap_or(Moment::ALWAYS), layer);
    }
}
