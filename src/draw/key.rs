//! The strip under the panels, for legends and numbers that find no room in them.

use std::collections::BTreeMap;
use std::mem::discriminant;

use kurbo::{Point, Rect, Size, Vec2};

use crate::draw::scene::{Fonts, Layer, Text};
use crate::figure::spec::{Catalogue, Entry, Moment, Palette, Pen, Topic};

/// The width of the sample that stands before an entry's text, with the space after it.
pub const SWATCH: f64 = 21.0;
const SWATCH_LINE: f64 = 16.0;
/// A marker is drawn no larger than this, so that it keeps to its row.
const SWATCH_RADIUS: f64 = 6.0;
const TEXT: f64 = 11.0;
const BETWEEN_ROWS: f64 = 3.0;
const BETWEEN_COLUMNS: f64 = 16.0;
const MOST_LINES: usize = 3;

/// The entries that all panels share, and those that stand under one. Each is in the order of topics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Key {
    shared: Vec<Entry>,
    under: BTreeMap<usize, Vec<Entry>>,
}

impl Key {
    pub fn has(&self, topic: &Topic) -> bool {
        self.shared.iter().any(|entry| entry.topic == *topic)
    }

    /// Whether it has an entry of the same kind, such as another path's. Such things are told alike.
    pub fn has_like(&self, topic: &Topic) -> bool {
        if let Topic::Other(_) = topic {
            return self.has(topic);
        }
        let mut entries = self.shared.iter().chain(self.under.values().flatten());
        entries.any(|entry| discriminant(&entry.topic) == discriminant(topic))
    }

    /// Whether some entry already says what a line in this pen is.
    pub fn explains(&self, pen: Pen) -> bool {
        let mut lines = self.shared.iter().filter_map(|entry| entry.line);
        lines.any(|line| line.color == pen.color && line.dash == pen.dash)
    }

    pub fn add(&mut self, entry: Entry) {
        // The shared strip takes the place of a caption on the same topic.
        for captions in self.under.values_mut() {
            captions.retain(|caption| caption.topic != entry.topic);
        }
        merge(&mut self.shared, entry);
    }

    /// Adds a caption under one panel, whose title already says which cost it is about.
    /// It may have several lines, which are run together where they fit.
    pub fn add_under(&mut self, panel: usize, entry: Entry) {
        merge(self.under.entry(panel).or_default(), entry);
    }

    pub fn set_shared(&self, fonts: &Fonts, words: &Catalogue, room: Size) -> Strip {
        Strip::new(&self.shared, fonts, words, room)
    }

    pub fn set_under(&self, panel: usize, fonts: &Fonts, words: &Catalogue, room: Size) -> Strip {
        let entries = self.under.get(&panel).map(Vec::as_slice);
        Strip::new(entries.unwrap_or_default(), fonts, words, room)
    }
}

/// What is said twice of one topic becomes one entry, with both swatches and the fuller text.
fn merge(entries: &mut Vec<Entry>, entry: Entry) {
    match entries.binary_search_by(|known| known.topic.cmp(&entry.topic)) {
        Err(index) => entries.insert(index, entry),
        Ok(index) => {
            let known = &mut entries[index];
            known.line = known.line.or(entry.line);
            known.marker = known.marker.or(entry.marker);
            if entry.text.len() > known.text.len() {
                known.text = entry.text;
            }
        }
    }
}

/// An entry with its text set, and its place from the strip's top left.
struct Item {
    entry: Entry,
    text: Text,
    origin: Point,
}

impl Item {
    fn new(entry: &Entry, fonts: &Fonts, words: &Catalogue, width: f64) -> Self {
        let lines: Vec<String> = entry.text.lines().map(str::to_owned).collect();
        let mut text = fonts.set(&words.list(&lines), TEXT);
        if SWATCH + text.size().width > width {
            // The first line is a name, and the rest its numbers.
            let (name, numbers) = lines.split_at(lines.len().min(1));
            let broken = [words.list(name), words.list(numbers)].join("\n");
            text = fonts.wrap(broken.trim_end(), TEXT, width - SWATCH, MOST_LINES);
        }
        Self {
            entry: entry.clone(),
            text,
            origin: Point::ZERO,
        }
    }

    fn rect(&self) -> Rect {
        let size = self.text.size() + Size::new(SWATCH, BETWEEN_ROWS);
        Rect::from_origin_size(self.origin, size)
    }
}

/// Entries that are set in a table and ready to draw.
pub struct Strip {
    items: Vec<Item>,
}

impl Strip {
    /// In as few rows as the width of `room` allows, and no more than its height does.
    fn new(entries: &[Entry], fonts: &Fonts, words: &Catalogue, room: Size) -> Self {
        let items = entries
            .iter()
            .map(|entry| Item::new(entry, fonts, words, room.width));
        let mut strip = Self {
            items: items.collect(),
        };
        for rows in 1..=entries.len() {
            strip.arrange(rows);
            if strip.size().width <= room.width {
                break;
            }
        }
        let items = &mut strip.items;
        items.retain(|item| item.origin.y == 0.0 || item.rect().y1 <= room.height);
        strip
    }

    /// Fills columns of `rows` entries from the left.
    fn arrange(&mut self, rows: usize) {
        let mut left = 0.0;
        for column in self.items.chunks_mut(rows) {
            let (mut top, mut right) = (0.0, left);
            for item in column {
                item.origin = Point::new(left, top);
                top = item.rect().y1;
                right = item.rect().x1.max(right);
            }
            left = right + BETWEEN_COLUMNS;
        }
    }

    pub fn size(&self) -> Size {
        let rects = self.items.iter().map(Item::rect);
        rects.fold(Rect::ZERO, |all, rect| all.union(rect)).size()
    }

    /// Each entry, drawn below `top` and centred on it, with the moment from which it shows.
    pub fn layers(&self, top: Point, palette: Palette) -> Vec<(Moment, Layer)> {
        let corner = top.to_vec2() - Vec2::new(self.size().width / 2.0, 0.0);
        let mut layers = Vec::new();
        for item in &self.items {
            let rect = item.rect() + corner;
            let left = Point::new(rect.x0, rect.center().y);
            let mut layer = Layer::default();
            draw_entry(&mut layer, &item.entry, item.text.clone(), left, palette);
            layers.push((item.entry.from, layer));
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
