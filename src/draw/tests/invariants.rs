//! What holds of every figure, whichever options meet in it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Picture;
use super::pairs::{Case, cases};
use crate::Figure;
use crate::analysis::Study;
use crate::figure::spec::{Content, FigureSpec, LineShape, Marker, PanelSpec, Position, Topic};
use crate::request::{Format, Request};

#[test]
fn labels_points_colours_and_printed_costs_are_true() {
    let (mut equations, mut on_surfaces) = (0, 0);
    for Case { name, request } in cases(1) {
        let picture = Picture::of(&request);
        picture.assert_texts_stay_apart(&name);
        assert_one_colour_means_one_thing(&picture.spec, &name);
        on_surfaces += points_on_surfaces(&picture.spec, &name);
        for text in picture.texts() {
            let Some((point, cost)) = printed_equation(&text.characters) else {
                continue;
            };
            let is_true = picture
                .analysis
                .studies
                .iter()
                .any(|study| has_cost(study, &point, cost));
            assert!(is_true, "{name}: {}", text.characters);
            equations += 1;
        }
    }
    assert!(equations > 100, "only {equations} costs were printed");
    assert!(
        on_surfaces > 100,
        "only {on_surfaces} points lay on a curve or surface"
    );
}

/// Checks that each point and step lies on the curve or surface that is drawn, and counts them.
fn points_on_surfaces(spec: &FigureSpec, name: &str) -> usize {
    let mut checked = 0;
    for panel in &spec.panels {
        let cost_axis = panel.kind.swept_axes();
        let marked = panel
            .items
            .points
            .iter()
            .filter(|point| !matches!(point.marker, Marker::Below | Marker::Above));
        let steps = panel.items.paths.iter().flat_map(|path| &path.steps);
        for at in marked
            .map(|point| point.at)
            .chain(steps.map(|step| step.at))
        {
            let heights = drawn_heights(panel, at);
            if heights.is_empty() || !panel.is_in_view(at) {
                continue;
            }
            // Zero is drawn at the foot of a logarithmic surface.
            let share = |height| panel.axes[cost_axis].span.fraction(height).max(0.0);
            let lies_on_one = heights
                .iter()
                .any(|&height| (share(height) - share(at[cost_axis])).abs() < 1e-4);
            assert!(lies_on_one, "{name}: {at:?} is not at any of {heights:?}");
            checked += 1;
        }
    }
    checked
}

fn drawn_heights(panel: &PanelSpec, [a, b, _]: Position) -> Vec<f64> {
    if let Content::Surface(surface) = &panel.content {
        return Vec::from_iter(
            surface
                .field
                .function
                .as_ref()
                .map(|function| function([a, b])),
        );
    }
    let graphs = panel
        .items
        .lines
        .iter()
        .filter_map(|line| match &line.shape {
            LineShape::Graph(graph) => Some((graph.function)(a)),
            _ => None,
        });
    graphs.collect()
}

/// A path has one pen in every panel, and no other path in one of them has the same.
fn assert_one_colour_means_one_thing(spec: &FigureSpec, name: &str) {
    let mut pens = BTreeMap::new();
    for panel in &spec.panels {
        let paths = &panel.items.paths;
        for (index, path) in paths.iter().enumerate() {
            assert!(
                paths[..index].iter().all(|other| other.pen != path.pen),
                "{name}: two paths share a pen"
            );
        }
        let named = paths.iter().filter_map(|path| path.name.entry.as_ref());
        let legend = match &panel.content {
            Content::Fit(fit) => &fit.legend[..],
            _ => &[],
        };
        for entry in named
            .chain(legend)
            .filter(|entry| matches!(entry.topic, Topic::Path(..)))
        {
            let color = entry
                .line
                .map(|pen| pen.color)
                .or(entry.marker.map(|(_, color)| color));
            assert_eq!(
                *pens.entry(&entry.topic).or_insert(color),
                color,
                "{name}: {}",
                entry.text
            );
        }
    }
}

/// To the two digits that a cost has at least. Zero is met only to within the digits of the point.
fn has_cost(study: &Study, point: &[f64], cost: f64) -> bool {
    if study.slice.moving.len() != point.len() {
        return false;
    }
    let height = |point| study.heights.height(study.slice.value(point));
    let nearby: Vec<f64> = point.iter().map(|value| 1.02 * value).collect();
    let allowed = if cost == 0.0 {
        height(&nearby).abs() / 4.0
    } else {
        0.05 * cost.abs()
    };
    (height(point) - cost).abs() <= allowed
}

/// The numbers of "J(−3.90, 1.19) = 4.48".
fn printed_equation(text: &str) -> Option<(Vec<f64>, f64)> {
    let (arguments, rest) = text.split_once("J(")?.1.split_once(')')?;
    let point = arguments.split(',').map(number).collect::<Option<_>>()?;
    Some((point, number(rest.rsplit_once('=')?.1)?))
}

fn number(text: &str) -> Option<f64> {
    let digits: String = text.chars().filter(|it| !it.is_whitespace()).collect();
    let digits = digits.replace('−', "-").replace("×10", "e");
    // A bare power of ten loses its raised exponent in the scene's characters.
    digits
        .parse()
        .ok()
        .filter(|_| !digits.trim_start_matches('-').starts_with("10") || digits.contains('.'))
}

#[test]
fn another_output_changes_no_picture() {
    for Case { name, request } in cases(3) {
        let [alone, among_others] = [
            &[Format::Svg][..],
            &[Format::Svg, Format::Csv, Format::Html],
        ]
        .map(|formats| {
            let mut request = request.clone();
            request.prepare_for(formats.iter().copied());
            Figure::new(&request).unwrap().bytes(Format::Svg).unwrap()
        });
        assert!(alone == among_others, "{name}");
    }
}

#[test]
fn reordering_a_list_only_permutes_the_results() {
    let mut lists = 0;
    for Case { name, request } in cases(1) {
        let expected = costs_of(&request);
        if expected.len() == 1 && request.descent.optimizers.len() < 2 {
            continue;
        }
        let mut reversed = request.clone();
        reversed.cost.losses.reverse();
        reversed.cost.penalties.reverse();
        reversed.cost.scales.reverse();
        reversed.cost.degrees.reverse();
        for fix in &mut reversed.sweep.fixed {
            fix.values.reverse();
        }
        if let Some(last) = reversed.cost.compared_functions.last_mut()
            && let crate::request::Source::Formula(first) = &mut reversed.source
        {
            std::mem::swap(first, last);
        }
        reversed.descent.optimizers.reverse();
        let mut found = costs_of(&reversed);
        found.reverse();
        for cost in &mut found {
            cost["descents"].as_array_mut().unwrap().reverse();
        }
        assert_eq!(found, expected, "{name}");
        lists += 1;
    }
    assert!(lists > 40, "only {lists} cases had a list");
}

fn costs_of(request: &Request) -> Vec<Value> {
    let costs = Figure::new(request).unwrap().report().costs;
    costs
        .iter()
        .map(|cost| serde_json::to_value(cost).unwrap())
        .collect()
}
