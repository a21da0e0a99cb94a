//! Each panel's transform, and the lettering for the axes that the script draws itself.

use kurbo::Rect;
use serde_json::{Map, Value, json};

use crate::analysis::{Analysis, Study};
use crate::draw::scene::{Color, Group, Plot, SolidPlot, Span, Text};
use crate::draw::{AXIS_TEXT, Drawing, Scatter, TICK_TEXT};
use crate::export::svg;
use crate::request::{Choice, Look, Panel};

/// What ticks are spelled with, beside the decimal mark.
const TICK_CHARACTERS: &str = "0123456789−×";
/// Lengths are written to this part of a unit.
const PARTS_OF_A_UNIT: f64 = 100.0;

/// A panel's `PanelData`.
pub fn panel(
    group: &Group,
    tile: Rect,
    analysis: &Analysis,
    drawing: &Drawing,
    look: &Look,
) -> Value {
    let studies: Vec<usize> = group.studies.iter().map(|(index, _)| *index).collect();
    let (area, mut spans, mut titles, solid) = match &group.plot {
        Plot::Flat(plot) => (plot.area, plot.spans.to_vec(), Vec::new(), Value::Null),
        Plot::Solid(plot) => (
            plot.area,
            plot.spans.to_vec(),
            plot.titles.to_vec(),
            solid(plot),
        ),
    };
    if group.panel == Panel::History {
        let words = [drawing.words.iteration_title(), drawing.words.cost_letter()];
        titles.extend(words.map(|title| drawing.scene.fonts.set(&title, AXIS_TEXT)));
        // The script's history is of J itself, whatever the still one shows.
        spans[1].is_logarithmic = look.log;
    }
    json!({
        "kind": group.panel.name(),
        "studies": studies,
        "tile": rectangle(tile),
        "area": rectangle(area),
        "spans": spans.iter().map(span).collect::<Vec<_>>(),
        "titles": titles.iter().map(lettering).collect::<Vec<_>>(),
        "dotRadius": dot_radius(&analysis.studies[studies[0]], group.panel, area),
        "solid": solid,
    })
}

/// The characters of ticks, if any panel has axes that the script draws.
pub fn glyphs(drawing: &Drawing) -> Map<String, Value> {
    let scene = &drawing.scene;
    let mut glyphs = Map::new();
    if scene.groups.iter().any(|group| is_redrawn(group.panel)) {
        for character in TICK_CHARACTERS
            .chars()
            .chain(drawing.words.decimal_mark().chars())
        {
            let name = character.to_string();
            let text = scene.fonts.set(&name, TICK_TEXT);
            glyphs.insert(name, lettering(&text));
        }
    }
    glyphs
}

/// Whether the script may draw a panel whole, and not only over it.
pub fn is_redrawn(panel: Panel) -> bool {
    match panel {
        Panel::Surface | Panel::History => true,
        Panel::Curve | Panel::Contour | Panel::Fit => false,
    }
}

fn dot_radius(study: &Study, panel: Panel, area: Rect) -> f64 {
    match study.cost.scoring() {
        Some(scoring) if panel == Panel::Fit => length(Scatter::of(&scoring.data).dot_radius(area)),
        _ => 0.0,
    }
}

fn solid(plot: &SolidPlot) -> Value {
    json!({
        "azimuth": plot.view.azimuth,
        "elevation": plot.view.elevation,
        "corners": plot.corners.map(|corner| [length(corner.x), length(corner.y)]),
        "floor": plot.floor,
        "colors": channels(&plot.colors),
        "levels": plot.levels,
        "bands": channels(&plot.bands),
    })
}

fn channels(colors: &[Color]) -> Vec<[u8; 3]> {
    colors.iter().map(|color| color.rgb).collect()
}

fn span(span: &Span) -> Value {
    let [from, to] = span.extent.ends();
    json!({ "from": from, "to": to, "isLogarithmic": span.is_logarithmic })
}

fn lettering(text: &Text) -> Value {
    json!({ "outline": svg::outline(text), "bounds": rectangle(text.bounds) })
}

pub fn rectangle(rect: Rect) -> Value {
    json!({
        "x": length(rect.x0),
        "y": length(rect.y0),
        "width": length(rect.width()),
        "height": length(rect.height()),
    })
}

fn length(units: f64) -> f64 {
    (units * PARTS_OF_A_UNIT).round() / PARTS_OF_A_UNIT
}
