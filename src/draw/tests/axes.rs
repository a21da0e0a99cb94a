use super::*;
use crate::request::{Panel, Scale, Size};
use crate::testing::assert_near;

/// The centre of the tick label below the first plot, or beside it.
fn tick(picture: &Picture, label: &str, is_below: bool) -> Option<Point> {
    let area = picture.areas()[0];
    let mut ticks = picture.texts().into_iter().filter(|text| {
        let is_on_axis = match is_below {
            true => text.centre.y > area.y1 + 5.0,
            false => text.centre.x < area.x0 - 5.0,
        };
        is_on_axis && text.characters == label
    });
    ticks.next().map(|text| text.centre)
}

#[test]
fn the_star_sits_at_the_minimum_as_the_ticks_read() {
    // About the means (2, 3.75), Σxy = 20 and Σx² = 6.
    let mut request = of_rows([[1.0, 1.0], [2.0, 2.0], [4.0, 11.0], [1.0, 1.0]]);
    request.sweep.ranges = ["-10:0", "2:7"].map(|range| range.parse().unwrap()).into();
    let picture = Picture::of(&request);
    let star = picture.stars()[0];
    let [left, right] = ["−10", "−2"].map(|label| tick(&picture, label, true).unwrap().x);
    let [low, high] = ["4", "7"].map(|label| tick(&picture, label, false).unwrap().y);
    let slope = 20.0 / 6.0;
    let intercept = 3.75 - 2.0 * slope;
    assert_near(
        -10.0 + 8.0 * (star.x - left) / (right - left),
        intercept,
        1e-3,
    );
    assert_near(4.0 + 3.0 * (star.y - low) / (high - low), slope, 1e-3);
    assert_near(picture.read(0, star)[1], slope, 1e-6);
}

#[test]
fn a_crowded_axis_keeps_its_zero() {
    for width in [2.2, 2.6, 3.0, 4.0, 8.0] {
        for range in ["a=-300000:440000", "a=-0.00017:0.00093", "a=-87000:12000"] {
            let mut request = of_formula("a^2 + b^2", [range, "b=1:2"]);
            request.look.size = Size::Inches([width, 4.0]);
            request.look.font_size = Some(12.0);
            let picture = Picture::of(&request);
            assert!(tick(&picture, "0", true).is_some(), "{range} at {width} in");
        }
    }
}

#[test]
fn a_curve_that_leaves_the_top_is_cut_and_still_a_parabola() {
    let mut request = Request::default();
    request.look.cost_range = Some("0:2".parse().unwrap());
    let picture = Picture::of(&request);
    let star = picture.stars()[0];
    let line = &picture.lines(picture.palette.curve)[0].corners;
    let bend = (star.y - line[0].y) / (line[0].x - star.x).powi(2);
    assert!(line.len() > 30);
    for at in line {
        assert!((star.y - bend * (at.x - star.x).powi(2) - at.y).abs() < 0.1);
    }
}

#[test]
fn standardised_features_have_one_scale() {
    for panels in [vec![Panel::Contour], vec![Panel::Contour, Panel::Fit]] {
        let mut request = of_example(Example::Rents);
        request.cost.scales = vec![Scale::Standard];
        request.look.panels = panels;
        let picture = Picture::of(&request);
        let [a, b] = picture.read(0, Point::ZERO);
        let [c, d] = picture.read(0, Point::new(100.0, -100.0));
        assert_near(c - a, d - b, 1e-9);
    }
}
