//! The fit panel's key: in an empty part of the plot, or else in the strip under the panels.

use kurbo::{Point, Size};

use crate::draw::canvas::{Canvas, TICK_TEXT, draw_border, plate};
use crate::draw::key;
use crate::draw::placer::{PADDING, Placer};
use crate::draw::scene::{Layer, Text};
use crate::figure::spec::{Entry, Moment};

const ROW: f64 = 15.0;

/// `placer` knows the data and the lines.
pub fn draw(canvas: &mut Canvas, entries: Vec<Entry>, placer: &Placer) {
    let texts: Vec<Text> = entries
        .iter()
        .map(|entry| canvas.fonts.set(&entry.text, TICK_TEXT))
        .collect();
    let Some(widest) = texts.iter().map(|text| text.size().width).reduce(f64::max) else {
        return;
    };
    let size = Size::new(key::SWATCH + widest, texts.len() as f64 * ROW);
    let is_in_strip = entries.iter().any(|entry| canvas.key.has(&entry.topic));
    let place = placer
        .along_edge(size)
        .filter(|place| !place.crosses_line());
    let Some(place) = place.filter(|_| !is_in_strip) else {
        for entry in entries {
            canvas.key.add(entry);
        }
        return;
    };

    let mut ground = Layer::default();
    plate(&mut ground, place.rect, canvas.palette);
    // Without a border, a marker in the legend would pass for one more row.
    if entries.iter().any(|entry| entry.line.is_none()) {
        draw_border(&mut ground, place.rect, canvas.palette);
    }
    canvas.reveal(Moment::ALWAYS, ground);
    let corner = place.rect.origin() + PADDING.to_vec2() / 2.0;
    let mut left = Point::new(corner.x, corner.y + ROW / 2.0);
    for (entry, text) in entries.iter().zip(texts) {
        let mut row = Layer::default();
        key::draw_entry(&mut row, entry, text, left, canvas.palette);
        canvas.reveal(entry.from, row);
        left.y += ROW;
    }
}
