//! What holds of every figure, whichever options meet in it.

use serde_json::Value;

use super::Picture;
use super::pairs::{Case, cases};
use crate::Figure;
use crate::analysis::Study;
use crate::request::{Format, Request};

#[test]
fn labels_stay_apart_and_each_printed_cost_is_true() {
    let mut equations = 0;
    for Case { name, request } in cases(1) {
        let picture = Picture::of(&request);
        picture.assert_texts_stay_apart(&name);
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
}

/// To the two digits that a cost has at least. Zero is met only to within the digits of the point.
fn has_cost(study: &Study, point: &[f64], cost: f64) -> bool {
    if study.slice.moving.len() != point.len() {
        return false;
    }
    let nearby: Vec<f64> = point.iter().map(|value| 1.02 * value).collect();
    let allowed = if cost == 0.0 {
        study.slice.value(&nearby) / 4.0
    } else {
        0.05 * cost.abs()
    };
    (study.slice.value(point) - cost).abs() <= allowed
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
