//! The strip under the panels, for legends and numbers that find no room in them.

use std::mem::discriminant;

use kurbo::{Point, Size};

use super::marker::Marker;
use super::moments::Moment;
use super::palette::Palette;
use crate::scene::{Color, Fonts, Layer, Pen, Text};

/// The width of the sample that stands before an entry's text, with the space after it.
pub const SWATCH: f64 = 21.0;
const SWATCH_LINE: f64 = 16.0;
/// A marker is drawn no larger than this, so that it keeps to its row.
const SWATCH_RADIUS: f64 = 6.0;
const TEXT: f64 = 11.0;
const ROW: f64 = 15.0;
const BETWEEN_ENTRIES: f64 = 16.0;

/// What an entry is about, by the index of its study and then of its mark or path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Mark(usize, usize),
    Minimum(usize),
    Path(usize, usize),
    End(usize, usize),
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub topic: Topic,
    pub line: Option<Pen>,
    pub marker: Option<(Marker, Color)>,
    pub text: String,
    pub from: Moment,
}

impl Entry {
    pub fn of_marker(topic: Topic, marker: Marker, color: Color, text: String) -> Self {
        Self {
            topic,
            line: None,
            marker: Some((marker, color)),
            text,
            from: Moment::ALWAYS,
        }
    }

    pub fn of_line(topic: Topic, pen: Pen, text: String) -> Self {
        Self {
            topic,
            line: Some(pen),
            marker: None,
            text,
            from: Moment::ALWAYS,
        }
    }
}

/// The entries, in the order of their topics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Key(Vec<Entry>);

impl Key {
    pub fn has(&self, topic: &Topic) -> bool {
        self.0.iter().any(|entry| entry.topic == *topic)
    }

    /// Whether it has an entry of the same kind, such as another path's. Such things are told alike.
    pub fn has_like(&self, topic: &Topic) -> bool {
        if let Topic::Other(_) = topic {
            return self.has(topic);
        }
        let mut kinds = self.0.iter().map(|entry| discriminant(&entry.topic));
        kinds.any(|kind| kind == discriminant(topic))
    }

    /// What several panels say of one topic becomes one entry, with the fullest text.
    pub fn add(&mut self, entry: Entry) {
        match self
            .0
            .binary_search_by(|known| known.topic.cmp(&entry.topic))
        {
            Err(index) => self.0.insert(index, entry),
            Ok(index) => {
                let known = &mut self.0[index];
                known.line = known.line.or(entry.line);
                known.marker = known.marker.or(entry.marker);
                if entry.text.len() > known.text.len() {
                    known.text = entry.text;
                }
            }
        }
    }

    /// The entries in centred rows, as many as `room` holds.
    pub fn set(&self, fonts: &Fonts, room: Size) -> Strip {
        let mut items = Vec::new();
        for entry in &self.0 {
            let text = fonts.wrap(&entry.text, TEXT, room.width - SWATCH, 1);
            let entry = entry.clone();
            items.push(Item { entry, text });
        }
        let mut rows: Vec<Vec<Item>> = Vec::new();
        for item in items {
            match rows.last_mut() {
                Some(row) if row_width(row) + BETWEEN_ENTRIES + item.width() <= room.width => {
                    row.push(item);
                }
                _ => rows.push(vec![item]),
            }
        }
        rows.truncate(((room.height / ROW) as usize).max(1));
        Strip { rows }
    }
}

struct Item {
    entry: Entry,
    text: Text,
}

impl Item {
    fn width(&self) -> f64 {
        SWATCH + self.text.size().width
    }
}

fn row_width(row: &[Item]) -> f64 {
    let widths = row.iter().map(|item| item.width() + BETWEEN_ENTRIES);
    widths.sum::<f64>() - BETWEEN_ENTRIES
}

/// A key that is set and ready to draw.
pub struct Strip {
    rows: Vec<Vec<Item>>,
}

impl Strip {
    pub fn height(&self) -> f64 {
        self.rows.len() as f64 * ROW
    }

    /// Each entry, drawn below `top` and centred on it, with the moment from which it shows.
    pub fn layers(&self, top: Point, palette: Palette) -> Vec<(Moment, Layer)> {
        // Rows start at one margin, so that their swatches line up.
        let widest = self.rows.iter().map(|row| row_width(row));
        let margin = top.x - widest.fold(0.0, f64::max) / 2.0;
        let mut layers = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let mut left = Point::new(margin, top.y + (index as f64 + 0.5) * ROW);
            for item in row {
                let mut layer = Layer::default();
                draw_entry(&mut layer, &item.entry, item.text.clone(), left, palette);
                layers.push((item.entry.from, layer));
                left.x += item.width() + BETWEEN_ENTRIES;
            }
        }
        layers
    }
}

/// Draws an entry's swatch and then `text`, from the middle of the row's left end.
pub fn draw_entry(layer: &mut Layer, entry: &Entry, text: Text, left: Point, palette: Palette) {
    if let Some(pen) = entry.line {
        layer.line(&[left, left + (SWATCH_LINE, 0.0)], pen);
    }
    if let Some((marker, color)) = entry.marker {
        let radius = marker.radius().min(SWATCH_RADIUS);
        let centre = left + (SWATCH_LINE / 2.0, 0.0);
        marker.draw_sized(layer, centre, radius, color, palette);
    }
    layer.text_from(text, left + (SWATCH, 0.0), palette.ink);
}
