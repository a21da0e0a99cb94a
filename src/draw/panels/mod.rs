//! One file for each kind of panel.

mod contour;
mod curve;
pub mod fit;
mod history;
mod surface;

use kurbo::Rect;

use super::canvas::Canvas;
use super::captions;
use super::layout::Cell;
use crate::error::Result;
use crate::request::Panel;
use crate::scene::Words;

pub fn draw(canvas: &mut Canvas, cell: &Cell, room: Rect) -> Result<()> {
    super::chart::check_room(room.size())?;
    let study = &canvas.analysis.studies[cell.studies[0]];
    match (cell.panel, &study.terrain) {
        (Panel::Fit, _) => fit::draw(canvas, &cell.studies, room),
        (Panel::Curve, Some(_)) => curve::draw(canvas, &cell.studies, room),
        (Panel::Contour, Some(terrain)) => contour::draw(canvas, cell.studies[0], terrain, room),
        (Panel::Surface, Some(terrain)) => surface::draw(canvas, cell.studies[0], terrain, room),
        // A history is the one panel that needs no sweep.
        (Panel::History, _) | (_, None) => history::draw(canvas, &cell.studies, room),
    }
}

/// `--xlabel` and `--ylabel` go to the panels of the cost itself, or failing those to the first.
fn axis_titles(canvas: &Canvas, panel: Panel, own: [String; 2]) -> [Words; 2] {
    let panels = &canvas.analysis.plan.panels;
    let is_aside = |panel: &Panel| matches!(panel, Panel::Fit | Panel::History);
    match !is_aside(&panel) || (panels.iter().all(is_aside) && panel == panels[0]) {
        true => captions::axis_titles(canvas.look, own),
        false => own.map(Words::Plain),
    }
}
