//! The words on a still surface, each tied to its item so that it follows when the surface turns.
//!
//! They are taken from the drawing, which has chosen each label's wording and put the rest in the key.

use kurbo::{Point, Vec2};
use serde_json::{Value, json};

use super::items::{distinct_steps, nearest_in_box};
use super::json::{length, lettering};
use crate::draw::AXIS_TEXT;
use crate::draw::scene::{Fonts, Layer, Shape, SolidPlot, Text};
use crate::figure::spec::{AxisSpec, Label, PanelSpec};

/// A path's name may be tied to this many points of each step.
const ANCHORS_PER_STEP: u32 = 4;

/// An item that words may belong to.
struct Owner {
    /// The letters of each of its wordings.
    wordings: Vec<String>,
    /// In shares of the axes.
    anchors: Vec<[f64; 3]>,
    is_path: bool,
}

/// The script's `SurfaceLabel` for each text of `overlay`.
pub fn labels(panel: &PanelSpec, plot: &SolidPlot, overlay: &Layer, fonts: &Fonts) -> Value {
    let owners = owners(panel, fonts);
    let labels = overlay.0.iter().filter_map(|shape| {
        let Shape::Text { text, color, .. } = shape else {
            return None;
        };
        let (letters, centre) = (letters(text), shape.bounds().center());
        let says_it = |owner: &&Owner| owner.wordings.contains(&letters);
        // What no item says is the number of a step.
        let is_named = owners.iter().any(|owner| says_it(&owner));
        let candidates = owners
            .iter()
            .filter(|it| if is_named { says_it(it) } else { it.is_path });
        let distance = |at: [f64; 3]| project(plot, at).distance(centre);
        let (owner, at) = candidates
            .flat_map(|owner| owner.anchors.iter().map(move |&at| (owner, at)))
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
        let offset = centre - project(plot, at);
        Some(json!({
            "at": at,
            "offset": [length(offset.x), length(offset.y)],
            "text": lettering(text),
            "color": color.css(),
            "isOfPath": owner.is_path,
        }))
    });
    labels.collect()
}

/// The title that `shapes` give an axis, or else its shortest.
pub fn drawn_title(axis: &AxisSpec, shapes: &[Shape], fonts: &Fonts) -> Text {
    let titles: Vec<String> = axis
        .titles
        .iter()
        .map(|it| letters(&fonts.set(it, 1.0)))
        .collect();
    let drawn = shapes.iter().find_map(|shape| match shape {
        Shape::Text { text, .. } if titles.contains(&letters(text)) => Some(text.clone()),
        _ => None,
    });
    drawn.unwrap_or_else(|| fonts.set(axis.short_title(), AXIS_TEXT))
}

fn owners(panel: &PanelSpec, fonts: &Fonts) -> Vec<Owner> {
    let owner = |labels: &[&Label], anchors, is_path| {
        let wordings = labels
            .iter()
            .flat_map(|it| it.wordings.iter().chain(&it.brief));
        Owner {
            wordings: wordings.map(|it| letters(&fonts.set(it, 1.0))).collect(),
            anchors,
            is_path,
        }
    };
    let mut owners = Vec::new();
    for point in &panel.items.points {
        let labels: Vec<&Label> = [&point.label].into_iter().chain(&point.pointer).collect();
        owners.push(owner(&labels, vec![nearest_in_box(panel, point.at)], false));
    }
    for path in &panel.items.paths {
        let steps = distinct_steps(panel, path);
        let end = Vec::from_iter(path.steps.last().map(|it| nearest_in_box(panel, it.at)));
        let mut along = end.clone();
        for [from, to] in steps.array_windows() {
            for part in 0..ANCHORS_PER_STEP {
                let share = f64::from(part) / f64::from(ANCHORS_PER_STEP);
                along.push([0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis])));
            }
        }
        along.retain(|at| at.iter().all(|share| (0.0..=1.0).contains(share)));
        owners.push(owner(&[&path.name, &path.name_out_of_view], along, true));
        owners.push(owner(&[&path.end_label], end, true));
    }
    owners
}

/// What a text says, however its lines are broken.
fn letters(text: &Text) -> String {
    text.characters().replace(char::is_whitespace, "")
}

fn project(plot: &SolidPlot, shares: [f64; 3]) -> Point {
    let origin = plot.corners[0];
    let moves = (0..3).map(|axis| (plot.corners[axis + 1] - origin) * shares[axis]);
    origin + moves.sum::<Vec2>()
}
