//! What each panel shows, and where each drawing has it.

use kurbo::Vec2;
use serde_json::{Map, Value, json};

use super::html::plain;
use super::json::{length, lettering, rectangle};
use super::views::View;
use super::{items, labels};
use crate::draw::scene::{Color, Fonts, Plot, SolidPlot};
use crate::draw::{TICK_TEXT, dot_radius};
use crate::figure::spec::{Content, FigureSpec, Moment, PageSpec, PanelSpec, script_span};
use crate::figure::wording::Section;
use crate::request::{Choice, Panel};

/// What ticks are spelled with, beside the decimal mark.
const TICK_CHARACTERS: &str = "0123456789−×";
/// Around a panel, for a handle on its edge.
const MARGIN: Vec2 = Vec2::new(10.0, 6.0);

/// The script's `PanelData`.
pub fn panel(spec: &PageSpec, panel: &PanelSpec, fonts: &Fonts) -> Value {
    let mut data = json!({
        "kind": panel.kind.name(),
        "name": plain(fonts, &name(&spec.figure, panel)),
        "series": panel.series,
        "spans": panel.axes.iter().map(|axis| script_span(&axis.span)).collect::<Value>(),
    });
    match panel.content {
        Content::Curve | Content::Map(_) => data["marked"] = items::marked(panel),
        Content::Surface(_) => data["surface"] = items::surface(panel, spec.figure.palette),
        Content::History { .. } => {
            data["history"] = items::history(panel, fonts, spec.still_opacity > 0.0);
        }
        Content::Fit(_) | Content::Coefficients(_) => {}
    }
    data
}

/// Its kind, or its title where other panels are of that kind too.
fn name(figure: &FigureSpec, panel: &PanelSpec) -> String {
    let kind = figure.language.entry(Section::Panel, panel.kind.name());
    match &panel.heading.title {
        Some(title) if panel.is_named => figure.language.named(&kind, title),
        _ => kind,
    }
}

/// The script's `Drawing`.
pub fn drawing(figure: &FigureSpec, view: &View) -> Value {
    let scene = &view.drawing.scene;
    let plots = (0..scene.groups.len()).map(|group| plot(figure, view, group));
    json!({
        "name": view.name,
        "size": [length(scene.size.width), length(scene.size.height)],
        "smallestText": view.smallest_text(),
        "plots": plots.collect::<Value>(),
    })
}

/// The script's `PlotData`.
fn plot(figure: &FigureSpec, view: &View, index: usize) -> Value {
    let (panel, scene) = (
        &figure.panels[view.first_panel + index],
        &view.drawing.scene,
    );
    let group = &scene.groups[index];
    let (area, solid) = match &group.plot {
        Plot::Flat(area) => (*area, Value::Null),
        Plot::Solid(plot) => {
            let overlay = view.drawing.overlay_of(index, Moment::Finished);
            let labels = labels::labels(panel, plot, &overlay, &scene.fonts);
            (plot.area, solid(plot, labels, view.has_still(index)))
        }
    };
    let shapes = &scene.backdrop.0[group.shapes.clone()];
    let redrawn_axes = panel.axes.iter().filter(|_| is_redrawn(panel.kind));
    let titles =
        redrawn_axes.map(|axis| lettering(&labels::drawn_title(axis, shapes, &scene.fonts)));
    let radius = match &panel.content {
        Content::Fit(fit) => length(dot_radius(&fit.scatter, area)),
        _ => 0.0,
    };
    let tile = group.room.inflate(MARGIN.x, MARGIN.y);
    json!({
        "panel": view.first_panel + index,
        "tile": rectangle(tile.intersect(scene.size.to_rect())),
        "area": rectangle(area),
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

fn solid(plot: &SolidPlot, labels: Value, has_still: bool) -> Value {
    json!({
        "azimuth": plot.view.azimuth,
        "elevation": plot.view.elevation,
        "corners": plot.corners.map(|corner| [length(corner.x), length(corner.y)]),
        "floor": plot.floor,
        "colors": channels(&plot.colors),
        "levels": plot.levels,
        "bands": channels(&plot.bands),
        "labels": labels,
        "hasStill": has_still,
    })
}

fn channels(colors: &[Color]) -> Vec<[u8; 3]> {
    colors.iter().map(|color| color.rgb).collect()
}
