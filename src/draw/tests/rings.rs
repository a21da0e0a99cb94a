use proptest::prelude::*;

use super::*;
use crate::draw::isolines;
use crate::figure::resolve::contours::trace;
use crate::request::field::Field;
use crate::request::{Levels, Scale};
use crate::testing::{assert_near, seeded};

fn levels(request: &Request) -> Vec<f64> {
    analyse(request).unwrap().studies.remove(0).levels
}

/// Each gap between `radii` over the gap before it.
fn growths(radii: &[f64]) -> Vec<f64> {
    let triples = radii.array_windows();
    triples.map(|[a, b, c]| (c - b) / (b - a)).collect()
}

#[test]
fn contours_of_a_thin_valley_are_single_rings_at_their_heights() {
    for loss in ["squared", "absolute"] {
        let years = (1990..2020).map(f64::from);
        let mut request = of_rows(years.map(|year| [year, year + (year * 7.0) % 5.0]));
        request.cost.losses = vec![loss.parse().unwrap()];
        let analysis = analyse(&request).unwrap();
        let study = &analysis.studies[0];
        let drawn_cost = study.drawn_cost.as_ref().unwrap();
        let height = 3.0 * study.minima.lowest.as_ref().unwrap().cost;
        let [across, up] = drawn_cost.plane();
        // The lines are thinned in the units that they are placed in.
        let rings = isolines::lines(&trace(drawn_cost, &[height])[0], |share| {
            (share.to_vec2() * 1e4).to_point()
        });
        assert!(
            rings.len() == 1 && rings[0].first() == rings[0].last(),
            "{loss}"
        );
        for at in &rings[0] {
            let point = [across.at(at.x / 1e4), up.at(at.y / 1e4)];
            assert_near(drawn_cost.slice.value(&point), height, 1e-4);
        }
    }
}

#[test]
fn a_curved_valley_thinner_than_the_grid_stays_one_ring() {
    let request = of_formula("(1-a)^2 + 100*(b-a^2)^2", ["a=-3:3", "b=-2:8"]);
    let analysis = analyse(&request).unwrap();
    let drawn_cost = analysis.studies[0].drawn_cost.as_ref().unwrap();
    let [across, up] = drawn_cost.plane();
    for height in [0.1, 0.5, 2.0] {
        let rings = isolines::lines(&trace(drawn_cost, &[height])[0], |share| {
            (share.to_vec2() * 1e4).to_point()
        });
        assert_eq!(rings.len(), 1, "at {height}");
        for at in &rings[0] {
            let point = [across.at(at.x / 1e4), up.at(at.y / 1e4)];
            assert!((drawn_cost.slice.value(&point) - height).abs() < 0.15);
        }
    }
}

#[test]
fn the_edge_of_a_gap_is_where_j_stops_being_defined() {
    let picture = Picture::of(&of_formula("-sqrt(1 - a^2 - b^2)", ["a=-2:2", "b=-2:2"]));
    let crate::figure::spec::Content::Map(map) = &picture.spec.panels[0].content else {
        panic!("the panel is a map");
    };
    let gap = isolines::region(&map.field.gaps, |share| {
        ((share - Point::new(0.5, 0.5)) * 4000.0).to_point()
    });
    let corners = gap.elements().iter().filter_map(PathEl::end_point);
    let mut radii: Vec<f64> = corners.map(|at| at.to_vec2().hypot() / 1000.0).collect();
    radii.retain(|&radius| radius < 1.9);
    assert!(radii.len() > 50 && radii.iter().all(|radius| (radius - 1.0).abs() < 1e-3));
}

#[test]
fn the_rings_of_typed_bowls_and_cones_widen_steadily() {
    for (formula, power) in [
        ("a^2 + 3*b^2", 2.0),
        ("sqrt(a^2 + b^2)", 1.0),
        ("(a^2 + b^2)^2", 4.0),
    ] {
        let heights = levels(&of_formula(formula, ["a=-2:3", "b=-2:2"]));
        let radii: Vec<f64> = heights
            .iter()
            .map(|height| height.powf(1.0 / power))
            .collect();
        assert!(radii[0] > 0.1, "{formula}: {radii:?}");
        for growth in growths(&radii) {
            assert!((0.85..1.5).contains(&growth), "{formula}: {radii:?}");
        }
    }
}

#[test]
fn a_wall_of_huge_costs_does_not_take_the_rings_from_the_valley() {
    let heights = levels(&of_formula("exp(40*a) + b^2", ["a=-1:3", "b=-2:2"]));
    assert!(heights[2] < 4.0, "{heights:?}");
}

#[test]
fn a_plane_has_even_heights_and_a_saddle_its_own() {
    for growth in growths(&levels(&of_formula("a + 2*b", ["a=0:1", "b=0:1"]))) {
        assert_near(growth, 1.0, 1e-9);
    }
    let heights = levels(&of_formula("a^2 - b^2 + pi", ["a=-1:2", "b=-1:1"]));
    assert!(
        heights
            .iter()
            .any(|height| (height - std::f64::consts::PI).abs() < 1e-9)
    );
}

#[test]
fn a_count_of_levels_is_kept_within_a_cost_range() {
    let mut request = of_example(Example::Rents);
    request.look.cost_range = Some("0:50000".parse().unwrap());
    for count in [1, 4, 15] {
        request.look.levels = Some(Levels::Count(count));
        let heights = levels(&request);
        assert!(
            heights.len() == count && heights[count - 1] <= 50_000.0,
            "{heights:?}"
        );
    }
}

#[test]
fn what_leaves_nothing_to_see_is_refused_with_the_range_of_j() {
    let bowl = of_formula("a^2 + b^2 + 5", ["a=-1:1", "b=-1:1"]);
    let mut too_low = bowl.clone();
    too_low.look.levels = Some(Levels::Heights(vec![1.0, 4.0]));
    let mut too_high = bowl.clone();
    too_high.look.cost_range = Some("8:9".parse().unwrap());
    let mut negative = of_formula("a^2 + b^2 - 7", ["a=-1:1", "b=-1:1"]);
    negative.look.panels = vec![crate::request::Panel::Surface];
    negative.look.log = true;
    for (request, field, range) in [
        (too_low, Field::Levels, "from 5 to 7"),
        (too_high, Field::CostRange, "from 5 to 7"),
        (negative, Field::Log, "from -7 to -5"),
    ] {
        let error = analyse(&request).unwrap_err();
        assert_eq!(error.field(), Some(field));
        assert!(error.to_string().contains(range), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_bowl_has_six_to_twelve_rings_that_widen_steadily(
        powers in [-8..9, -8..9],
        offset in prop_oneof![-10.0..30.0, Just(2000.0)],
        scale in prop::sample::select(&[Scale::None, Scale::Center, Scale::Standard][..]),
        seed in any::<u64>(),
    ) {
        let mut request = of_noisy_line(seed, offset, powers);
        request.cost.scales = vec![scale];
        let analysis = analyse(&request).unwrap();
        let study = &analysis.studies[0];
        let least = study.minima.lowest.as_ref().unwrap().cost;
        let radii: Vec<f64> = study.levels.iter().map(|height| (height - least).sqrt()).collect();
        prop_assert!((6..=12).contains(&radii.len()));
        for growth in growths(&radii) {
            prop_assert!((0.9..1.5).contains(&growth), "{radii:?}");
        }
    }
}

#[test]
fn separable_classes_have_rings_below_the_cost_of_knowing_nothing() {
    let mut request = super::of_rows([[1.0, 0.0], [2.0, 0.0], [3.0, 1.0], [4.0, 1.0]]);
    request.cost.losses = vec!["logistic".parse().unwrap()];
    let levels = &super::analyse(&request).unwrap().studies[0].levels;
    assert!(levels[1] < 2f64.ln(), "{levels:?}");
}

#[test]
fn contours_spread_over_the_slopes_around_a_flat_floor() {
    // Nine tenths of the view is flat, and J rises by 0.4 at its edge.
    let request = of_formula("100 + max(abs(a) - 3.6, 0) + 0*b", ["a=-4:4", "b=-3:3"]);
    let levels = &Picture::of(&request).analysis.studies[0].levels;
    assert!(
        levels[0] < 100.1 && levels[levels.len() - 1] > 100.3,
        "{levels:?}"
    );
}

#[test]
fn the_frame_of_a_constraint_leaves_out_a_models_poles() {
    // The diamond reaches b = −3750, and h has a pole at b = −x for each row.
    let mut request = of_example(Example::Rents);
    request.cost.model = Some("a*x/(b + x)".to_owned());
    request.cost.penalties = vec![crate::request::Penalty::Lasso(1.0)];
    request.cost.constraint = true;
    let lowest_b = Picture::of(&request).spec.panels[0].axes[1].span.at(0.0);
    assert!(lowest_b > -21.0, "{lowest_b}");
}

#[test]
fn a_saddles_contour_is_labelled_with_its_height() {
    // Himmelblau's lowest saddle has J = 13.312.
    let picture = Picture::of(&of_formula(
        "(a^2 + b - 11)^2 + (a + b^2 - 7)^2",
        ["a=-5:5", "b=-5:5"],
    ));
    assert!(picture.texts().iter().any(|text| text.characters == "13.3"));
}
