//! A surface's items in shares of its axes, for the script to draw from any side.

use kurbo::Point;
use serde_json::{Value, json};

use crate::export::svg;
use crate::figure::spec::{LineShape, Palette, PanelSpec, PathItem, Pen, PointItem, Position};
use crate::math::number::round_to_digits;
use crate::math::tolerance::POSITION_ERROR;

/// A turned surface shows this many of each path's steps.
const MOST_STEPS: usize = 150;
/// A place is written to this many digits of its share of an axis.
const SHARE_DIGITS: usize = 4;

/// The script's `Items`.
pub fn items(panel: &PanelSpec, palette: Palette) -> Value {
    let (mut plumb_lines, mut outlines) = (Vec::new(), Vec::new());
    for line in &panel.items.lines {
        match &line.shape {
            &LineShape::Guide { at, .. } => {
                plumb_lines.push(json!({ "at": place(panel, at), "color": line.pen.color.css() }))
            }
            LineShape::Region { outline, .. } => {
                let corners = outline
                    .iter()
                    .map(|&[a, b]| json!(place(panel, [a, b, 0.0])[..2]));
                outlines
                    .push(json!({ "places": corners.collect::<Value>(), "pen": pen(line.pen) }));
            }
            _ => {}
        }
    }
    let in_view = panel
        .items
        .points
        .iter()
        .filter(|point| panel.is_in_view(point.at));
    json!({
        "plumbLines": plumb_lines,
        "outlines": outlines,
        "paths": panel.items.paths.iter().map(|it| path(panel, it)).collect::<Value>(),
        "points": in_view.map(|it| point(panel, it, palette)).collect::<Value>(),
    })
}

fn point(panel: &PanelSpec, point: &PointItem, palette: Palette) -> Value {
    let marker = point.marker;
    let (fill, edge) = marker.paint(point.color, palette);
    let outline = marker.outline(Point::ZERO + marker.offset(), marker.radius());
    json!({
        "at": place(panel, point.at),
        "outline": svg::path_data(&outline),
        "fill": fill.css(),
        "pen": pen(edge),
        "showsThrough": point.shows_through,
    })
}

fn path(panel: &PanelSpec, path: &PathItem) -> Value {
    // The first steps, where a path moves most, and then evenly spaced ones to the last.
    let (count, early) = (path.steps.len(), MOST_STEPS / 2);
    // An odd gap shows both sides of a zigzag.
    let gap = count.saturating_sub(early).div_ceil(early) | 1;
    let kept = (0..count).filter(|&step| step < early || (count - 1 - step).is_multiple_of(gap));
    let places = kept.map(|step| json!(place(panel, path.steps[step].at)));
    json!({ "places": places.collect::<Value>(), "color": path.pen.color.css() })
}

fn place(panel: &PanelSpec, position: Position) -> [f64; 3] {
    let shares = panel.shares(position);
    // Rounding must not leave a point just outside the box.
    shares.map(|share| {
        if share.abs() < POSITION_ERROR {
            0.0
        } else {
            round_to_digits(share, SHARE_DIGITS)
        }
    })
}

fn pen(pen: Pen) -> Value {
    json!({ "color": pen.color.css(), "width": pen.width, "dash": pen.dashes().collect::<Value>() })
}
