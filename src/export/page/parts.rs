//! The still drawings as one SVG, in groups that the script can hide and move.

use super::views::View;
use crate::draw::scene::{Layer, Shape};
use crate::export::svg;
use crate::figure::spec::Moment;

/// The first of `views` is the whole figure. The others share its glyphs, and stay hidden until needed.
///
/// With descents, each overlay is written twice: `still` has them, and `bare` is shown once the reader takes over.
pub fn svg(views: &[&View], has_descents: bool) -> String {
    let moments: &[(&str, Moment)] = if has_descents {
        &[
            (" still", Moment::Finished),
            (" bare", Moment::WithoutDescents),
        ]
    } else {
        &[("", Moment::Finished)]
    };
    let parts: Vec<(String, Layer)> = views.iter().flat_map(|view| parts(view, moments)).collect();
    let filled = parts.iter().filter(|(_, layer)| !layer.0.is_empty());
    let classed: Vec<(&str, &[Shape])> = filled
        .map(|(class, layer)| (class.as_str(), &layer.0[..]))
        .collect();
    svg::encode_parts(&views[0].drawing.scene, &classed)
}

fn parts(view: &View, moments: &[(&str, Moment)]) -> Vec<(String, Layer)> {
    let (drawing, scene) = (&view.drawing, &view.drawing.scene);
    let class = format!("{}{}", view.name, if view.is_whole { "" } else { " small" });
    let mut parts = Vec::new();
    for (index, group) in scene.groups.iter().enumerate() {
        if !view.has_still(index) {
            continue;
        }
        let class = format!("{class} panel{}", view.first_panel + index);
        let backdrop = scene.backdrop.0[group.shapes.clone()].to_vec();
        parts.push((class.clone(), Layer(backdrop)));
        for &(when, moment) in moments {
            parts.push((format!("{class}{when}"), drawing.overlay_of(index, moment)));
        }
    }
    let in_panel = |index: &usize| scene.groups.iter().any(|it| it.shapes.contains(index));
    let titles = (0..scene.backdrop.0.len()).filter(|index| !in_panel(index));
    let titles = titles.map(|index| scene.backdrop.0[index].clone());
    parts.push((class.clone(), Layer(titles.collect())));
    for &(when, moment) in moments {
        parts.push((format!("{class}{when}"), drawing.overlay_outside(moment)));
    }
    parts
}
