//! One file for each kind of panel.

mod constraint;
mod contour;
mod curve;
pub mod fit;
mod history;
mod surface;

use super::canvas::Canvas;
use super::layout::{Heading, Outline, Room};
use crate::analysis::{PanelGroup, Study};
use crate::request::Panel;
use crate::request::error::Result;

/// A panel's heading and axes.
pub fn outline(canvas: &Canvas, group: &PanelGroup) -> Outline {
    let indices = &group.studies;
    let study = &canvas.analysis.studies[indices[0]];
    let mut axes = match group.panel {
        Panel::Fit => Some(fit::axes(canvas, indices)),
        Panel::Curve => Some(curve::axes(canvas, indices)),
        Panel::History => Some(history::axes(canvas, indices)),
        Panel::Contour => Some(contour::axes(canvas, study)),
        Panel::Surface => None,
    };
    if let Some(axes) = &mut axes {
        axes.titles = axis_titles(canvas, group.panel, axes.titles.clone());
    }
    let mut heading = heading(canvas, group);
    let name = canvas.words.study_title(study);
    let is_named = indices.len() == 1 && name.is_some();
    if is_named {
        heading.title = name;
    }
    Outline {
        heading,
        is_named,
        axes,
    }
}

fn heading(canvas: &Canvas, group: &PanelGroup) -> Heading {
    let (analysis, words) = (canvas.analysis, &canvas.words);
    let indices = group.studies.iter();
    let studies: Vec<&Study> = indices.map(|&index| &analysis.studies[index]).collect();
    let (title, mut notes) = match group.panel {
        Panel::Fit => fit::titles(words, &studies),
        Panel::History => (words.history_title(), words.history_notes(&studies)),
        Panel::Curve | Panel::Contour | Panel::Surface => {
            (words.cost_title(), words.cost_notes(&studies))
        }
    };
    if group.panel == Panel::Contour {
        notes.extend(contour::arrows_note(canvas, studies[0]));
    }
    Heading {
        title: Some(title),
        notes,
    }
}

pub fn draw(canvas: &mut Canvas, group: &PanelGroup, room: &Room) -> Result<()> {
    let indices = &group.studies;
    let terrain = canvas.analysis.studies[indices[0]].terrain.as_ref();
    match (room, terrain) {
        (Room::Solid(room), Some(terrain)) => surface::draw(canvas, indices[0], terrain, *room)?,
        (Room::Solid(_), None) => {}
        (Room::Flat(chart), _) => match group.panel {
            Panel::Fit => fit::draw(canvas, indices, chart),
            Panel::Curve => curve::draw(canvas, indices, chart),
            Panel::History => history::draw(canvas, indices, chart),
            Panel::Contour => contour::draw(canvas, indices[0], chart),
            Panel::Surface => {}
        },
    }
    Ok(())
}

/// `--xlabel` and `--ylabel` go to the panels of the cost itself, or failing those to the first.
fn axis_titles(canvas: &Canvas, panel: Panel, [x, y]: [String; 2]) -> [String; 2] {
    let panels = &canvas.analysis.plan.panels;
    let is_titled = match panels.iter().any(|&panel| panel.shows_terrain()) {
        true => panel.shows_terrain(),
        false => panel == panels[0],
    };
    if !is_titled {
        return [x, y];
    }
    let [typed_x, typed_y] = canvas.words.typed_axis_titles();
    [typed_x.unwrap_or(x), typed_y.unwrap_or(y)]
}
