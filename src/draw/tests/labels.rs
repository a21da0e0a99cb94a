use proptest::prelude::*;

use super::*;
use crate::request::Panel::{Contour, Curve, Fit, History, Surface};
use crate::request::{Rate, Size};
use crate::testing::seeded;

#[test]
fn on_a_small_slide_the_numbers_move_below_the_plots() {
    let mut request = of_example(Example::Rents);
    request.look.panels = vec![Fit, Contour];
    request.look.size = "10.8x7cm".parse().unwrap();
    request.look.font_size = Some(10.0);
    let picture = Picture::of(&request);
    let costs = picture.find("4435");
    assert!(costs.len() == 1 && costs[0].y > picture.areas()[1].y1);
}

#[test]
fn a_saddle_has_a_cross_and_the_edge_no_star() {
    let picture = Picture::of(&of_formula("(a - 0.2)^2 - b^2", ["a=-1:1", "b=-1:1"]));
    let [a, b] = picture.read(0, picture.markers(picture.palette.ink, 12)[0]);
    assert!((a - 0.2).abs() < 1e-3 && b.abs() < 1e-3);
    assert!(picture.stars().is_empty());
}

#[test]
fn a_note_stands_by_its_point_even_on_the_minimum() {
    let mut request = of_formula("a^2 + b^2", ["a=-2:2", "b=-2:2"]);
    let notes = ["1.5,-1:my guess", "0,0:the goal"];
    request.look.notes = notes.map(|note| note.parse().unwrap()).into();
    let picture = Picture::of(&request);
    let [a, b] = picture.read(0, picture.find("my guess")[0]);
    assert!((a - 1.5).hypot(b + 1.0) < 0.5);
    assert_eq!(picture.find("the goal").len(), 1);
}

#[test]
fn dips_are_all_marked_or_none_is() {
    for (reach, triangles) in [(1.4, 8), (3.4, 0)] {
        let ranges = ["a", "b"].map(|name| format!("{name}=-{reach}:{reach}"));
        let rastrigin = "a^2 - 10*cos(2*pi*a) + b^2 - 10*cos(2*pi*b)";
        let picture = Picture::of(&of_formula(rastrigin, [&ranges[0], &ranges[1]]));
        let mut dips = picture.markers(picture.palette.paper, 3);
        dips.retain(|&at| picture.areas()[0].contains(at));
        assert_eq!(dips.len(), triangles);
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn no_text_overlaps_another_or_the_star_or_leaves_the_canvas(
        powers in [-6..7, -6..7],
        offset in prop::sample::select(&[0.0, 3.0, 2000.0][..]),
        panels in prop::sample::select(vec![
            &[Curve][..], &[Contour], &[Surface], &[Fit, Curve], &[Contour, History], &[Fit, Contour, History],
        ]),
        (width, height, font_size) in (6.0..12.0, 3.8..7.0, prop::option::of(7.0..13.0)),
        (azimuth, elevation, reach) in (-180..180, -60..90, prop::option::of(0.5..40.0f64)),
        seed in any::<u64>(),
    ) {
        let mut request = of_noisy_line(seed, offset, powers);
        request.look.panels = panels.to_vec();
        request.look.size = Size::Inches([width, height]);
        request.look.font_size = font_size;
        request.look.view = Some(format!("{azimuth},{elevation}").parse().unwrap());
        let slope = 10f64.powi(powers[1] - powers[0]);
        if let Some(reach) = reach {
            request.sweep.ranges = vec![format!("{}:{}", -slope, reach * slope).parse().unwrap()];
        }
        let marks = if panels.contains(&Curve) { format!("0,{:.1e}", 0.4 * slope) } else { "0,0".to_owned() };
        request.sweep.marks = vec![marks.parse().unwrap()];
        if seed % 2 == 0 || panels.contains(&History) {
            request.descent.rates = vec![Rate::Auto];
        }

        Picture::of(&request).assert_texts_stay_apart("a noisy line");
    }

    #[test]
    fn no_plate_lies_over_the_inner_rings(
        powers in [-4..5, -4..5],
        offset in -6.0..12.0,
        panels in prop::sample::select(vec![&[Contour][..], &[Contour, Fit], &[Contour, History]]),
        (width, height, font_size) in (4.2..10.0, 2.8..6.0, prop::option::of(8.0..11.0)),
        seed in any::<u64>(),
    ) {
        let mut request = of_noisy_line(seed, offset, powers);
        request.look.panels = panels.to_vec();
        request.look.size = Size::Inches([width, height]);
        request.look.font_size = font_size;
        request.descent.rates = vec![Rate::Auto];

        let picture = Picture::of(&request);
        let study = &picture.analysis.studies[0];
        let mut plates = picture.plates();
        plates.retain(|plate| picture.areas()[0].contains_rect(*plate));
        for plate in plates {
            for index in 0..121 {
                let at = plate.origin() + (f64::from(index % 11) * plate.width() / 10.0, f64::from(index / 11) * plate.height() / 10.0);
                prop_assert!(study.slice.value(&picture.read(0, at)) > study.levels[1]);
            }
        }
    }
}

#[test]
fn a_mark_on_unpenalised_contours_says_that_its_cost_is_penalised() {
    let mut request = super::of_example(crate::request::Example::Signals);
    request.cost.penalties = vec![crate::request::Penalty::Ridge(30.0)];
    request.cost.constraint = true;
    request.look.hide_minimum = true;
    request.sweep.marks = vec!["2.5,1.5".parse().unwrap()];
    assert_eq!(Picture::of(&request).find("penalised J").len(), 1);
}

#[test]
fn a_vast_range_does_not_round_the_minimum_away() {
    let mut request = Request::default();
    request.sweep.ranges = vec!["-1e10:1e10".parse().unwrap()];
    assert_eq!(Picture::of(&request).find("\u{a0}=\u{a0}1,").len(), 1);
    let picture = Picture::of(&of_formula(
        "(a - 1000.4)^2 + b^2",
        ["a=-1e6:1e6", "b=-1e6:1e6"],
    ));
    assert_eq!(picture.find("1000.4").len(), 1);
}

#[test]
fn a_point_off_the_cost_axis_has_an_arrow_at_its_own_theta() {
    let mut request = Request::default();
    request.sweep.ranges = vec!["0:5".parse().unwrap()];
    request.look.log = true;
    let picture = Picture::of(&request);
    let [arrow] = picture.markers(picture.palette.star, 7)[..] else {
        panic!("one arrow stands for the star");
    };
    assert!((picture.read(0, arrow)[0] - 1.0).abs() < 1e-6);

    request.look.cost_range = Some("1:10".parse().unwrap());
    request.look.notes = vec!["4.5:too high".parse().unwrap()];
    let picture = Picture::of(&request);
    assert_eq!(picture.find("too high").len(), 1);
    assert_eq!(picture.find("J(0.5)").len(), 1);
}

#[test]
fn the_lowest_point_on_the_edge_is_marked_among_dips() {
    let picture = Picture::of(&of_formula("-a*sin(a) + b^2", ["a=0:13.5", "b=-2:2"]));
    let [a, b] = picture.read(0, picture.markers(picture.palette.star, 3)[0]);
    assert!((a - 13.5).abs() < 1e-6 && b.abs() < 1e-6);
    assert_eq!(picture.find("lowest in range").len(), 1);
}

#[test]
fn a_label_that_costs_share_has_the_colour_of_neither() {
    let mut request = Request::default();
    request.cost.losses = ["squared", "absolute"]
        .map(|loss| loss.parse().unwrap())
        .into();
    let picture = Picture::of(&request);
    let colors = picture.shapes.iter().filter_map(|shape| match shape {
        Shape::Text { text, color, .. } if text.characters().contains("minimum") => Some(*color),
        _ => None,
    });
    assert_eq!(colors.collect::<Vec<_>>(), [picture.palette.ink]);
}

#[test]
fn an_interval_that_a_bound_cuts_short_is_written_by_its_ends() {
    // With σ = 1, χ² = 14(a − 1)² on the lesson's rows. It rises by 1 at a = 1 ± 0.267.
    let mut request = Request::default();
    request.cost.model = Some("a*x".to_owned());
    request.table.sigma = "1".parse().ok();
    request.cost.bounds = vec!["a=0.9:".parse().unwrap()];
    request.cost.confidence = vec![68.27];
    let texts = Picture::of(&request).texts();
    let label = texts
        .iter()
        .find(|text| text.characters.contains('%'))
        .unwrap();
    let label: String = label.characters.split_whitespace().collect();
    assert!(label.contains("0.9≤a≤1.267"), "{label}");
}

#[test]
fn no_cost_is_printed_below_the_printed_minimum() {
    // The minimum of 1.2376 is printed as 1.24, and the mark costs 1.2385.
    let mut request = of_formula("a^2 + b^2 + 1.2376", ["a=-3:3", "b=-3:3"]);
    request.sweep.marks = vec!["0.03,0".parse().unwrap()];
    let texts = Picture::of(&request).texts();
    let costs = texts
        .iter()
        .filter_map(|text| text.characters.rsplit_once('='));
    let costs: Vec<&str> = costs.map(|(_, cost)| cost.trim()).collect();
    assert_eq!(costs, ["1.24"; 2]);
}
