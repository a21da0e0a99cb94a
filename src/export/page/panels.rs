//! Each panel's transform, and the lettering for the axes that the script draws itself.

use kurbo::Rect;
use serde_json::{Map, Value, json};

use super::items::items;
use crate::draw::scene::{Color, Fonts, Plot, SolidPlot, Text};
use crate::draw::{AXIS_TEXT, Drawing, TICK_TEXT, dot_radius};
use crate::export::svg;
use crate::figure::spec::{Content, FigureSpec, Span};
use crate::request::{Choice, Panel};

/// What ticks are spelled with, beside the decimal mark.
const TICK_CHARACTERS: &str = "0123456789−×";
/// Lengths are written to this part of a unit.
const PARTS_OF_A_UNIT: f64 = 100.0;

/// A panel's `PanelData`.
pub fn panel(figure: &FigureSpec, drawing: &Drawing, index: usize, tile: Rect) -> Value {
    let (panel, scene) = (&figure.panels[index], &drawing.scene);
    let (area, solid) = match &scene.groups[index].plot {
        Plot::Flat(area) => (*area, Value::Null),
        Plot::Solid(plot) => (plot.area, solid(plot, items(panel, figure.palette))),
    };
    let redrawn_axes = panel.axes.iter().filter(|_| is_redrawn(panel.kind));
    let titles =
        redrawn_axes.map(|axis| lettering(&scene.fonts.set(axis.short_title(), AXIS_TEXT)));
    let radius = match &panel.content {
        Content::Fit(fit) => length(dot_radius(&fit.scatter, area)),
        _ => 0.0,
    };
    json!({
        "kind": panel.kind.name(),
        "studies": panel.series,
        "tile": rectangle(tile),
        "area": rectangle(area),
        "spans": panel.axes.iter().map(|axis| span(&axis.span)).collect::<Value>(),
        "titles": titles.collect::<Value>(),
        "dotRadius": radius,
        "solid": solid,
    })
}

/// The characters of ticks, if any panel has axes that the script draws.
pub fn glyphs(figure: &FigureSpec, fonts: &Fonts) -> Map<String, Value> {
    let mut glyphs = Map::new();
    if figure.panels.iter().any(|panel| is_redrawn(panel.kind)) {
        for character in TICK_CHARACTERS
            .chars()
            .chain(figure.language.decimal_mark().chars())
        {
            let name = character.to_string();
            let text = fonts.set(&name, TICK_TEXT);
            glyphs.insert(name, lettering(&text));
        }
    }
    glyphs
}

/// Whether the script may draw a panel whole, and not only over it.
fn is_redrawn(panel: Panel) -> bool {
    matches!(panel, Panel::Surface | Panel::History)
}

fn solid(plot: &SolidPlot, items: Value) -> Value {
    json!({
        "azimuth": plot.view.azimuth,
        "elevation": plot.view.elevation,
        "corners": plot.corners.map(|corner| [length(corner.x), length(corner.y)]),
        "floor": plot.floor,
        "items": items,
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
    json!({ "from": from, "to": to, "isLogarithmic": span.is_logarithmic() })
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
