//! One file for each kind of panel.

mod coefficients;
mod contour;
pub mod fit;
mod history;
mod surface;
mod walk;

use coefficients::NameColumn;

use super::annotations::{Annotator, Background, lines};
use super::canvas::Canvas;
use super::chart::Chart;
use super::layout::Room;
use super::placer::Placer;
use crate::figure::spec::{Content, Items, PanelSpec};
use crate::request::error::Result;

pub fn draw(canvas: &mut Canvas, panel: &PanelSpec, room: &Room) -> Result<()> {
    let items = &panel.items;
    match (&panel.content, room) {
        (Content::Surface(spec), _) => surface::draw(canvas, panel, spec, room.bounds())?,
        (Content::Curve, Room::Flat(chart)) => {
            draw_curve(canvas, items, chart);
            walk::draw(canvas, panel, chart);
        }
        (Content::Map(map), Room::Flat(chart)) => contour::draw(canvas, map, items, chart),
        (Content::Fit(spec), Room::Flat(chart)) => {
            // The rows and the legend lie on top of a frame's fit.
            walk::draw(canvas, panel, chart);
            fit::draw(canvas, spec, &items.lines, chart);
        }
        (Content::History { inset }, Room::Flat(chart)) => {
            history::draw(canvas, items, inset.as_ref(), chart)
        }
        (Content::Coefficients(names), Room::Flat(chart)) => {
            let column = NameColumn::new(canvas, names, chart.area);
            let chart = column.widened(chart);
            draw_curve(canvas, items, &chart);
            column.draw(canvas, &chart);
            walk::draw(canvas, panel, &chart);
        }
        (_, Room::Solid(_)) => unreachable!("only a surface has three axes"),
    }

    Ok(())
}

fn draw_curve(canvas: &mut Canvas, items: &Items, chart: &Chart) {
    chart.draw_axes(canvas, true);
    let mut placer = Placer::within(chart.area.inset(-1.0));
    let labels = lines::draw(canvas, chart, &items.lines, &mut placer, Background::Paper);
    Annotator::new(canvas, chart, &mut placer, Background::Paper).annotate(items, labels);
}
