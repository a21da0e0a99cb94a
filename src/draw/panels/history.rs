//! J against iteration, with any inset.

use kurbo::{Insets, Rect, Shape as _};

use crate::draw::annotations::{Annotator, Background, lines};
use crate::draw::axis::Axis;
use crate::draw::canvas::{Canvas, TICK_TEXT, draw_border};
use crate::draw::chart::Chart;
use crate::draw::placer::{Placer, SOLID};
use crate::figure::spec::{Inset, Items};

/// The inset with its ticks and title, as shares of the plot from its bottom left.
const INSET: Rect = Rect::new(0.25, 0.24, 1.0, 1.0);
const LEAST_INSET_HEIGHT: f64 = 52.0;
/// Around its plot, for all of the ticks but the width of those on the left.
const INSET_MARGINS: Insets = Insets::new(10.0, 6.0, 12.0, 20.0);

pub fn draw(canvas: &mut Canvas, items: &Items, inset: Option<&Inset>, chart: &Chart) {
    chart.draw_axes(canvas, true);
    let mut placer = Placer::within(chart.area.inset(-1.0));
    let line_labels = lines::draw(canvas, chart, &items.lines, &mut placer, Background::Paper);
    let mut annotator = Annotator::new(canvas, chart, &mut placer, Background::Paper);
    let path_labels = annotator.draw_histories(&items.paths);
    let mut labels = annotator.draw_points(&items.points);
    labels.extend(path_labels);
    labels.extend(line_labels);
    if let Some(inset) = inset {
        draw_inset(canvas, items, chart, inset, &mut placer);
    }
    let mut annotator = Annotator::new(canvas, chart, &mut placer, Background::Paper);
    for label in &labels {
        annotator.place(label);
    }
    annotator.count_steps(items.counter.as_ref());
}

/// Draws the inset in the plot's top right, if that is empty and large enough.
fn draw_inset(
    canvas: &mut Canvas,
    items: &Items,
    whole: &Chart,
    inset: &Inset,
    placer: &mut Placer,
) -> Option<()> {
    let room = Rect::from_points(whole.at(INSET.x0, INSET.y0), whole.at(INSET.x1, INSET.y1));
    let penalty = placer.penalty(&room.inset(-2.0).into())?;
    if penalty >= SOLID || room.height() < LEAST_INSET_HEIGHT {
        return None;
    }
    let height = room.height() - INSET_MARGINS.y_value();
    let [iterations, costs] = inset.spans.map(Axis::from);
    let costs = costs.with_ticks(canvas, height, |label| label.height + 1.0);
    let ticks = costs.ticks.iter();
    let widths = ticks.map(|tick| canvas.fonts.set(&tick.label, TICK_TEXT).size().width);
    let margins = Insets {
        x0: INSET_MARGINS.x0 + widths.fold(0.0, f64::max),
        ..INSET_MARGINS
    };
    let mut chart = Chart::inset(canvas, room - margins, [iterations, costs.clone()]);
    chart.y = costs;
    placer.take(room);

    let palette = canvas.palette;
    canvas
        .backdrop
        .path(room.to_path(0.05), Some(palette.paper), None);
    draw_border(&mut canvas.backdrop, room, palette);
    chart.draw_axes(canvas, false);
    let mut inner = Placer::within(chart.area.inset(3.0));
    lines::draw(canvas, &chart, &items.lines, &mut inner, Background::Paper);
    let mut annotator = Annotator::new(canvas, &chart, &mut inner, Background::Paper);
    annotator.draw_histories(&items.paths);
    annotator.draw_points(&items.points);
    let title = canvas.fonts.set(&inset.title, TICK_TEXT);
    let place = inner
        .along_edge(title.size())
        .filter(|place| !place.crosses_line())?;
    canvas
        .backdrop
        .text(title, place.rect.center(), 0.0, palette.muted);
    Some(())
}
