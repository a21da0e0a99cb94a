//! Heights that are negated or relative, logarithmic parameter axes, and what a map explains.

use super::{Picture, of_formula};
use crate::figure::spec::{Content, HeightField, Marker};
use crate::math::grid::Pair;
use crate::request::{Panel, Request, Source};

fn field(picture: &Picture) -> &HeightField {
    match &picture.spec.panels[0].content {
        Content::Map(map) => &map.field,
        _ => panic!("the first panel is no map"),
    }
}

/// Each contour's points in view have its height, to within `tolerance` of the span of the contours.
#[track_caller]
fn assert_contours_are_level(request: &Request, height: impl Fn(Pair) -> f64, tolerance: f64) {
    let picture = Picture::of(request);
    let (axes, contours) = (&picture.spec.panels[0].axes, &field(&picture).contours);
    assert!(contours.len() >= 6);
    let span = (contours[0].height - contours[contours.len() - 1].height).abs();
    for contour in contours {
        let mut shares = contour.outlines.concat();
        shares.retain(|at| at.x.min(at.y) > 0.0 && at.x.max(at.y) < 1.0);
        assert!(!shares.is_empty(), "{} has no line", contour.height);
        for at in shares {
            let found = height([axes[0].span.at(at.x), axes[1].span.at(at.y)]);
            assert!(
                (found - contour.height).abs() < tolerance * span,
                "{found} is not {}",
                contour.height
            );
        }
    }
}

#[test]
fn a_peak_far_above_its_tails_has_evenly_spaced_contours() {
    let mut request = of_formula("1e-20*exp(-60*(a^2 + b^2))", ["a=-2:2", "b=-2:2"]);
    request.cost.maximize = true;
    let density = |[a, b]: Pair| 1e-20 * (-60.0 * (a * a + b * b)).exp();
    assert_contours_are_level(&request, density, 0.03);
    let picture = Picture::of(&request);
    let heights: Vec<f64> = field(&picture)
        .contours
        .iter()
        .map(|it| it.height)
        .collect();
    assert!(
        heights[0] > 0.8e-20 && heights[heights.len() - 1] > 0.05e-20,
        "{heights:?}"
    );
}

#[test]
fn relative_contours_are_measured_from_the_optimum() {
    let mut request = of_formula("1000.123 - a^2 - 3*b^2", ["a=-3:3", "b=-3:3"]);
    request.cost.maximize = true;
    request.look.relative = true;
    assert_contours_are_level(&request, |[a, b]| -a * a - 3.0 * b * b, 1e-3);
    // A logarithm needs the gap below the maximum.
    request.look.log = true;
    assert_contours_are_level(&request, |[a, b]| a * a + 3.0 * b * b, 1e-3);
}

#[test]
fn contours_are_level_on_logarithmic_axes() {
    let request = of_formula(
        "(ln(a) + 9)^2 + 4*ln(b)^2",
        ["a=1e-8:1:log", "b=0.01:100:log"],
    );
    let height = |[a, b]: Pair| (a.ln() + 9.0).powi(2) + 4.0 * b.ln().powi(2);
    assert_contours_are_level(&request, height, 1e-3);
}

#[test]
fn a_history_climbs_to_a_relative_maximum() {
    let mut request = of_formula("7 - a^2 - b^2", ["a=-3:3", "b=-3:3"]);
    request.cost.maximize = true;
    request.look.relative = true;
    request.look.panels = vec![Panel::Contour, Panel::History];
    request.descent.rates = vec!["0.25".parse().unwrap()];
    request.descent.start = Some("2,0".parse().unwrap());
    let history = &Picture::of(&request).spec.panels[1];
    // Each step halves a.
    for (step, height) in history.items.paths[0].steps.iter().zip([-4.0, -1.0, -0.25]) {
        assert_eq!(step.at[1], height);
        assert!(history.is_in_view(step.at));
    }
}

#[test]
fn a_hole_of_no_width_is_no_gap() {
    let has_gaps =
        |formula| field(&Picture::of(&of_formula(formula, ["a=-1:1", "b=-1:1"]))).has_gaps;
    assert!(!has_gaps("sin(a)/a + b^2"));
    assert!(!has_gaps("sin(a - b)/(a - b) + b^2"));
    assert!(has_gaps("sqrt(a) + b^2"));
}

#[test]
fn a_bold_contour_has_its_saddle_marked() {
    let mut request = of_formula("(a^2 - 1)^2 + 0.4*a + b^2", ["a=-2:2", "b=-1.5:1.5"]);
    for (hide_minimum, expected) in [(false, 1), (true, 0)] {
        request.look.hide_minimum = hide_minimum;
        let picture = Picture::of(&request);
        let points = picture.spec.panels[0].items.points.iter();
        let saddles = points.filter(|point| point.marker == Marker::Saddle);
        let bold = field(&picture).contours.iter().filter(|it| it.is_special);
        assert_eq!([saddles.count(), bold.count()], [expected; 2]);
    }
}

#[test]
fn a_logarithmic_axis_says_when_it_leaves_something_out() {
    for (formula, is_said) in [("a^2 - b^2", true), ("a^2 + b^2", false)] {
        let mut request = of_formula(formula, ["a=-1:1", "b=-1:1"]);
        request.look.log = true;
        request.look.panels = vec![Panel::Surface];
        let notes = Picture::of(&request).spec.panels[0].heading.notes.concat();
        assert_eq!(notes.contains("negative"), is_said);
    }
}

#[test]
fn a_peak_that_the_edge_cuts_off_keeps_its_contours() {
    let mut request = of_formula("exp(-60*(a^2 + b^2))", ["a=0.05:2", "b=-2:2"]);
    request.cost.maximize = true;
    let levels = &super::analyse(&request).unwrap().studies[0].levels;
    assert!(levels.len() >= 6 && levels[0] > 0.01, "{levels:?}");
}

#[test]
fn a_closure_can_be_maximised() {
    let mut request = of_formula("a", ["a=-2:2", "b=-2:2"]);
    request.source = Source::closure(|theta| 3.0 - (theta[0] - 1.0).powi(2) - theta[1].powi(2));
    request.cost.maximize = true;
    let figure = crate::Figure::new(&request).unwrap();
    assert!(figure.minimum().is_none());
    assert!((figure.maximum().unwrap().cost - 3.0).abs() < 1e-9);
    assert_eq!(figure.grid().unwrap().costs()[[0, 0]], -10.0);
}
