//! The items of a panel that the script must know: to draw them again, or to snap to them.

use kurbo::Point;
use serde_json::{Value, json};

use super::html::plain;
use super::json::{marker, paint, pen};
use crate::draw::scene::{Fonts, Layer};
use crate::figure::spec::{
    LineShape, Marker, Palette, PanelSpec, PathItem, Pen, PointItem, Position,
};
use crate::math::grid::Pair;
use crate::math::number::round_to_digits;
use crate::math::tolerance::POSITION_ERROR;
use crate::request::Panel;

/// A position is written to this many digits of its share of an axis, and a height to this many.
const SHARE_DIGITS: usize = 4;
const HEIGHT_DIGITS: usize = 7;
/// A step that moves less than this share of every axis cannot be seen.
const LEAST_MOVE: f64 = 2e-3;
/// The radius of the dot for a mark that lies on another marker, and of a path's end.
const DOT_RADIUS: f64 = 2.3;
const END_RADIUS: f64 = 3.8;

/// The points of a curve or map, each as a θ.
pub fn marked(panel: &PanelSpec) -> Value {
    let parameters = if panel.kind == Panel::Curve { 1 } else { 2 };
    let points = points_in_view(panel).map(|point| json!(point.at[..parameters]));
    points.collect()
}

/// The script's `HistoryItems`. Its paths are those that stay when the reader takes over.
pub fn history(panel: &PanelSpec, fonts: &Fonts, keeps_paths: bool) -> Value {
    let rules = panel
        .items
        .lines
        .iter()
        .filter_map(|line| match line.shape {
            LineShape::Rule([[_, height], _]) => {
                Some(json!({ "height": height, "pen": pen(line.pen) }))
            }
            _ => None,
        });
    let paths = panel
        .items
        .paths
        .iter()
        .filter(|_| keeps_paths)
        .map(|path| {
            let steps = path.steps.iter();
            let steps =
                steps.map(|it| json!([it.iteration, round_to_digits(it.at[1], HEIGHT_DIGITS)]));
            json!({
                "steps": steps.collect::<Value>(),
                "pen": pen(path.pen),
                "name": plain(fonts, path.name.wordings.first().map_or("", String::as_str)),
                "diverges": path.diverges,
            })
        });
    json!({ "rules": rules.collect::<Value>(), "paths": paths.collect::<Value>() })
}

/// The script's `SurfaceItems`.
pub fn surface(panel: &PanelSpec, palette: Palette) -> Value {
    let (mut plumb_lines, mut outlines, mut shades) = (Vec::new(), Vec::new(), Vec::new());
    for line in &panel.items.lines {
        match &line.shape {
            &LineShape::Guide { at, .. } if panel.is_in_view(at) => {
                plumb_lines.push(json!({ "at": shares(panel, at), "color": line.pen.color.css() }));
            }
            LineShape::Region { outline, .. } => {
                outlines.push(floor_line(panel, outline, line.pen))
            }
            LineShape::Polylines(lines) => {
                outlines.extend(lines.iter().map(|it| floor_line(panel, it, line.pen)))
            }
            LineShape::Shade(loops) => {
                let loops = loops.iter().map(|corners| {
                    corners
                        .iter()
                        .map(|at| json!([at.x, at.y].map(rounded)))
                        .collect::<Value>()
                });
                shades.push(
                    json!({ "loops": loops.collect::<Value>(), "color": paint(line.pen.color) }),
                );
            }
            _ => {}
        }
    }
    // Many points look alike, so each look is written once.
    let (mut points, mut markers) = (Vec::new(), Vec::new());
    for point in points_in_view(panel) {
        let [marker, ghost] = point_markers(point, palette).map(|look| {
            let known = markers.iter().position(|other| *other == look);
            known.unwrap_or_else(|| {
                markers.push(look);
                markers.len() - 1
            })
        });
        points.push(json!({ "at": shares(panel, point.at), "marker": marker, "ghost": ghost }));
    }
    let (mut level_sets, mut arrows) = (Vec::new(), Vec::new());
    for point in &panel.items.points {
        let in_view = point.level_set.iter().filter(|&&at| panel.is_in_view(at));
        let outline: Vec<_> = in_view.map(|&at| shares(panel, at)).collect();
        level_sets.extend((!outline.is_empty()).then_some(outline));
        if let Some(label) = point
            .pointer
            .as_ref()
            .filter(|_| !panel.is_in_view(point.at))
        {
            arrows.push(
                json!({ "at": nearest_in_box(panel, point.at), "color": label.pen.color.css() }),
            );
        }
    }
    let paths = panel.items.paths.iter().map(|path| {
        let mut end = Layer::default();
        Marker::End.draw_sized(&mut end, Point::ZERO, END_RADIUS, path.pen.color, palette);
        json!({ "positions": distinct_steps(panel, path), "pen": pen(path.pen), "end": marker(&end) })
    });
    json!({
        "plumbLines": plumb_lines,
        "outlines": outlines,
        "shades": shades,
        "paths": paths.collect::<Value>(),
        "levelSets": level_sets,
        "points": points,
        "markers": markers,
        "arrows": arrows,
    })
}

fn floor_line(panel: &PanelSpec, corners: &[Pair], line_pen: Pen) -> Value {
    let positions = corners
        .iter()
        .map(|&[a, b]| json!(shares(panel, [a, b, 0.0])[..2]));
    json!({ "positions": positions.collect::<Value>(), "pen": pen(line_pen) })
}

fn points_in_view(panel: &PanelSpec) -> impl Iterator<Item = &PointItem> {
    let points = panel.items.points.iter();
    points.filter(|point| panel.is_in_view(point.at))
}

/// How a point looks in sight, and behind the surface.
fn point_markers(point: &PointItem, palette: Palette) -> [Value; 2] {
    let (mut seen, mut hidden) = (Layer::default(), Layer::default());
    let at = Point::ZERO + point.marker.offset();
    point.marker.draw(&mut seen, at, point.color, palette);
    if let Some(color) = point.dot {
        seen.dot(at, DOT_RADIUS, color);
    }
    if point.shows_through {
        point
            .marker
            .draw_ghost(&mut hidden, at, point.color, palette);
    }
    [marker(&seen), marker(&hidden)]
}

/// The shares of a path's steps, without those that could not be told from the one before.
pub fn distinct_steps(panel: &PanelSpec, path: &PathItem) -> Vec<[f64; 3]> {
    let mut kept: Vec<[f64; 3]> = Vec::new();
    for (index, step) in path.steps.iter().enumerate() {
        let at = shares(panel, step.at);
        let is_same =
            |last: &[f64; 3]| (0..3).all(|axis| (at[axis] - last[axis]).abs() < LEAST_MOVE);
        if index + 1 == path.steps.len() || !kept.last().is_some_and(is_same) {
            kept.push(at);
        }
    }
    kept
}

/// The shares of a position or, if it is out of view, of where the way to it from the middle leaves the box.
pub fn nearest_in_box(panel: &PanelSpec, position: Position) -> [f64; 3] {
    let offsets = panel.shares(position).map(|share| share - 0.5);
    let furthest = offsets.map(f64::abs).into_iter().fold(0.5, f64::max);
    offsets.map(|offset| round_to_digits(0.5 + 0.5 * offset / furthest, SHARE_DIGITS))
}

fn shares(panel: &PanelSpec, position: Position) -> [f64; 3] {
    panel.shares(position).map(rounded)
}

fn rounded(share: f64) -> f64 {
    // Rounding must not leave a point just outside the box.
    if share.abs() < POSITION_ERROR {
        0.0
    } else {
        round_to_digits(share, SHARE_DIGITS)
    }
}
