//! Each coefficient along an axis of the degree or λ, with a column of names at the lines' ends.

use kurbo::{Point, Rect};

use crate::draw::canvas::{Canvas, TICK_TEXT};
use crate::draw::chart::Chart;
use crate::draw::scene::Text;
use crate::figure::spec::{EndName, EndNames, Entry, Pen, Topic};

/// From a line's end to its name.
const LEADER: f64 = 14.0;
/// On either side of a name.
const GAP: f64 = 4.0;
/// The names may take this share of the plot's width. Wider ones go to the key.
const WIDEST: f64 = 0.4;
const ROW: f64 = 1.2 * TICK_TEXT;

/// The names that stand in the plot, from the top down.
pub struct NameColumn<'a> {
    names: Vec<(&'a EndName, Text)>,
    is_on_left: bool,
    width: f64,
}

impl<'a> NameColumn<'a> {
    /// The names that find no room go to the key.
    pub fn new(canvas: &mut Canvas, spec: &'a EndNames, area: Rect) -> Self {
        let mut names = Vec::new();
        for name in &spec.names {
            let text = canvas.fonts.set(&name.text, TICK_TEXT);
            let has_row = (names.len() + 1) as f64 * ROW <= area.height();
            if has_row && text.size().width <= WIDEST * area.width() {
                names.push((name, text));
            } else if name.has_own_color {
                let topic = Topic::Other(name.text.clone());
                let entry = Entry::for_line(topic, name.pen, name.text.clone());
                canvas.key.add(entry);
            }
        }
        names.sort_by(|a, b| b.0.at[1].total_cmp(&a.0.at[1]));
        let widths = names.iter().map(|(_, text)| text.size().width);
        Self {
            width: widths
                .reduce(f64::max)
                .map_or(0.0, |widest| widest + LEADER + 2.0 * GAP),
            names,
            is_on_left: spec.is_on_left,
        }
    }

    /// The same plot and ticks, with the horizontal axis grown to leave the column empty.
    pub fn widened(&self, chart: &Chart) -> Chart {
        let growth = self.width / (chart.area.width() - self.width);
        let mut chart = chart.clone();
        chart.x.span.extent = match self.is_on_left {
            true => chart.x.extent.padded(growth, 0.0),
            false => chart.x.extent.padded(0.0, growth),
        };
        chart
    }

    /// `chart` is the widened one.
    pub fn draw(self, canvas: &mut Canvas, chart: &Chart) {
        let ends: Vec<Point> = self
            .names
            .iter()
            .map(|(name, _)| chart.place(name.at))
            .collect();
        let wanted: Vec<f64> = ends.iter().map(|end| end.y).collect();
        let heights = spaced(
            &wanted,
            chart.area.y0 + ROW / 2.0,
            chart.area.y1 - ROW / 2.0,
        );
        let side = if self.is_on_left { -1.0 } else { 1.0 };
        let layer = &mut canvas.backdrop;
        for (((name, text), end), y) in self.names.into_iter().zip(ends).zip(heights) {
            let foot = Point::new(end.x + side * LEADER, y);
            let centre = foot + (side * (GAP + text.size().width) / 2.0, 0.0);
            let ground = Rect::from_center_size(centre, (text.size().width + GAP, ROW));
            let outline = kurbo::Shape::to_path(&ground, 0.1);
            layer.path(outline, Some(canvas.palette.paper), None);
            let leader = [end + (side * GAP / 2.0, 0.0), foot];
            layer.line(&leader, Pen::solid(name.pen.color, 0.6));
            layer.text(
                text,
                centre,
                0.0,
                name.pen.color.mix(canvas.palette.ink, 0.15),
            );
        }
    }
}

/// The heights nearest to the rising `wanted` that are a row apart and within bounds.
///
/// With each row's offset taken off this is isotonic regression, solved by pooling adjacent violators.
fn spaced(wanted: &[f64], top: f64, bottom: f64) -> Vec<f64> {
    // Each pool's mean and size.
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (row, height) in wanted.iter().enumerate() {
        let (mut mean, mut size) = (height - row as f64 * ROW, 1);
        while let Some((above, count)) = pools.pop_if(|(above, _)| *above > mean) {
            mean = (mean * size as f64 + above * count as f64) / (size + count) as f64;
            size += count;
        }
        pools.push((mean, size));
    }
    let lowest_start = bottom - (wanted.len() as f64 - 1.0) * ROW;
    let starts = pools
        .into_iter()
        .flat_map(|(mean, size)| std::iter::repeat_n(mean.min(lowest_start).max(top), size));
    starts
        .enumerate()
        .map(|(row, start)| start + row as f64 * ROW)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_move_only_as_far_as_they_must() {
        let heights = spaced(&[-5.0, 100.0, 100.0, 200.0], 0.0, 300.0);
        let expected = [0.0, 100.0 - ROW / 2.0, 100.0 + ROW / 2.0, 200.0];
        for (height, expected) in heights.iter().zip(expected) {
            assert!((height - expected).abs() < 1e-9, "{heights:?}");
        }
    }
}
