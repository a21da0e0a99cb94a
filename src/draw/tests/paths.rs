use super::*;
use crate::draw::scene::Fonts;
use crate::figure::resolve::moments;
use crate::request::{Panel, Penalty, Rate};

fn on_round_bowl(rates: &[f64], iterations: usize) -> Request {
    let mut request = of_formula("(a^2 + b^2)/2", ["a=-4:4", "b=-3:3"]);
    request.descent.rates = rates.iter().map(|&rate| Rate::Given(rate)).collect();
    request.descent.start = Some("-3,-2".parse().unwrap());
    request.descent.iterations = Some(iterations);
    request
}

/// The lines that run from the start, whose every corner must lie on the straight way to the minimum.
fn straight_paths(picture: &Picture) -> Vec<Pen> {
    let mut pens = Vec::new();
    for line in picture.outlines() {
        let [a, b] = picture.read(0, line.corners[0]);
        let Some(pen) = line
            .pen
            .filter(|pen| pen.color.rgb != picture.palette.paper.rgb)
        else {
            continue;
        };
        if (a + 3.0).hypot(b + 2.0) < 1e-6 {
            for &corner in &line.corners {
                let [a, b] = picture.read(0, corner);
                assert!(
                    (2.0 * a - 3.0 * b).abs() < 1e-6,
                    "({a}, {b}) is off the line"
                );
            }
            pens.push(pen);
        }
    }
    pens
}

#[test]
fn paths_that_coincide_keep_their_width_and_colour() {
    let picture = Picture::of(&on_round_bowl(&[0.5, 0.1], 10));
    let pens = straight_paths(&picture);
    let keyed = picture.spec.panels[0]
        .items
        .paths
        .iter()
        .map(|path| path.pen);
    assert_eq!(pens, keyed.collect::<Vec<_>>());

    // Of two that are the same all the way, the upper is dashed.
    let pens = straight_paths(&Picture::of(&on_round_bowl(&[0.5, 0.5001], 10)));
    assert!(pens[0].dash.is_empty() && !pens[1].dash.is_empty());
}

#[test]
fn steps_that_retrace_a_line_are_numbered_where_they_end() {
    let picture = Picture::of(&on_round_bowl(&[1.8], 5));
    assert_eq!(straight_paths(&picture).len(), 1);
    let texts = picture.texts();
    for step in 1..=5 {
        // Each step multiplies θ by 1 − 1.8.
        let shrunk = (-0.8f64).powi(step);
        let is_numbered = texts.iter().any(|text| {
            let [a, b] = picture.read(0, text.centre);
            text.characters == step.to_string() && (a + 3.0 * shrunk).hypot(b + 2.0 * shrunk) < 0.5
        });
        assert!(is_numbered, "step {step}");
    }
}

#[test]
fn a_diverging_path_leaves_the_frame_and_says_so() {
    let picture = Picture::of(&on_round_bowl(&[2.1], 60));
    let line = &picture.lines(picture.palette.accent(0, 1.0).color)[0];
    let [a, b] = picture.read(0, line.corners[line.corners.len() - 1]);
    assert!((a.abs() - 4.0).abs() < 1e-6 || (b.abs() - 3.0).abs() < 1e-6);
    assert_eq!(picture.find("diverges").len(), 1);
}

#[test]
fn without_descents_the_overlay_has_none_of_their_colour() {
    let request = on_round_bowl(&[0.1], 10);
    let fonts = Arc::new(Fonts::for_look(&request.look).unwrap());
    let spec = resolve::figure(&analyse(&request).unwrap(), &request.look).unwrap();
    let drawing = Drawing::new(&spec, &fonts).unwrap();
    let red = Palette::new(&request.look).accent(0, 1.0).color;
    for (moment, is_shown) in [(Moment::Finished, true), (Moment::WithoutDescents, false)] {
        let has_red = drawing.overlay(moment).0.iter().any(|shape| match shape {
            Shape::Path { fill, pen, .. } => [*fill, pen.map(|pen| pen.color)].contains(&Some(red)),
            Shape::Dots { color, .. } | Shape::Text { color, .. } => *color == red,
            Shape::Union { .. } => false,
        });
        assert_eq!(has_red, is_shown);
    }
}

#[test]
fn frames_start_at_the_start_and_end_at_the_end() {
    let mut request = Request::default();
    request.descent.rates = vec![Rate::Given(0.001)];
    request.descent.iterations = Some(50_000);
    let moments = moments(&analyse(&request).unwrap(), Some(20));
    let frames: Vec<usize> = moments.into_iter().map(Moment::iteration).collect();
    assert!(frames.len() == 20 && frames.is_sorted_by(|a, b| a < b));
    assert!(frames[0] == 0 && frames[10] < 1000 && frames[19] == 50_000);
}

#[test]
fn a_far_excursion_leaves_the_history_through_its_top() {
    // The first step multiplies θ by −9, and the run reaches J = 10⁵ before it settles.
    let mut request = on_round_bowl(&[], 60);
    request.descent.rates = vec!["10/(t + 1)".parse().unwrap()];
    request.look.panels = vec![Panel::History];
    let picture = Picture::of(&request);
    let top = picture.read(0, picture.areas()[0].origin())[1];
    assert!((6.5..300.0).contains(&top), "{top}");
}

#[test]
fn two_costs_and_three_paths_make_five_entries() {
    let mut request = of_example(Example::Signals);
    request.cost.losses = ["squared", "huber"]
        .map(|loss| loss.parse().unwrap())
        .into();
    request.descent.rates = [0.01, 0.1, 0.3].map(Rate::Given).into();
    request.look.panels = vec![Panel::History];
    let picture = Picture::of(&request);
    assert_eq!(picture.spec.panels[0].items.key.len(), 5);
    assert!(
        ["0.01", "Huber"]
            .iter()
            .all(|words| picture.find(words).len() == 1)
    );
}

#[test]
fn of_two_curves_or_fits_that_coincide_the_upper_is_dashed() {
    // Ridge this weak changes nothing that can be seen.
    let mut request = Request::default();
    request.cost.penalties = [0.0, 1e-6].map(Penalty::Ridge).into();
    for panel in [Panel::Curve, Panel::Fit] {
        request.look.panels = vec![panel];
        let picture = Picture::of(&request);
        let [lower, upper] = [0, 1].map(|cost| {
            let lines = picture.lines(picture.palette.cost(cost, 1.0).color);
            lines[0].pen.unwrap()
        });
        assert!(lower.dash.is_empty() && !upper.dash.is_empty(), "{panel:?}");
        assert_eq!(lower.width, upper.width);
    }
}

#[test]
fn a_path_that_is_named_by_its_start_has_its_name_there() {
    let mut request = on_round_bowl(&[0.5], 30);
    request.descent.further_starts = vec!["3,2".parse().unwrap()];
    let picture = Picture::of(&request);
    let names = picture.find("from");
    assert_eq!(names.len(), 2);
    for name in names {
        let [a, b] = picture.read(0, name);
        assert!((a.abs() - 3.0).hypot(b.abs() - 2.0) < 1.2, "({a}, {b})");
    }
}

#[test]
fn a_path_that_runs_on_every_map_is_named_once() {
    let mut request = of_example(Example::Signals);
    request.cost.penalties = [1.0, 10.0].map(Penalty::Ridge).into();
    request.descent.rates = vec![Rate::Given(0.125)];
    request.look.panels = vec![Panel::Contour];
    assert_eq!(Picture::of(&request).find("0.125").len(), 1);
}

#[test]
fn a_run_that_stops_during_a_far_excursion_says_where() {
    // Each step multiplies θ by 1 − 10/(t + 1): by −9, −4 and −7/3, so J by 84².
    let mut request = on_round_bowl(&[], 3);
    request.descent.rates = vec!["10/(t + 1)".parse().unwrap()];
    let texts = Picture::of(&request).texts();
    let remark = texts
        .iter()
        .find(|text| text.characters.contains("step 3"))
        .unwrap();
    let digits: String = remark.characters.split_whitespace().collect();
    assert!(digits.contains("45864"), "{digits}");
}
