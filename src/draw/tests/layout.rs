use proptest::prelude::*;

use super::*;
use crate::request::Panel::{Contour, Curve, Fit, History, Surface};
use crate::request::{Rate, Scale, Size};
use crate::testing::seeded;

/// Edges this near cannot be told apart.
const ALIGNED: f64 = 0.5;

#[test]
fn a_shared_title_is_said_once_and_an_empty_one_drops_all() {
    for panels in [vec![Surface, Contour], vec![Fit, Contour, Surface]] {
        let mut request = of_example(Example::Rents);
        request.look.panels = panels;
        assert_eq!(Picture::of(&request).find("Cost function").len(), 1);
        request.look.title = Some(String::new());
        let picture = Picture::of(&request);
        assert!(picture.find("Cost function").is_empty() && picture.find("h(").is_empty());
    }
}

#[test]
fn compared_costs_keep_their_names_without_a_title() {
    let mut request = of_example(Example::Rents);
    request.cost.scales = vec![Scale::None, Scale::Center];
    request.look.title = Some(String::new());
    assert_eq!(Picture::of(&request).find("Raw features").len(), 1);
}

#[test]
fn of_three_panels_the_map_is_large_and_spans_the_other_two() {
    let mut request = of_example(Example::Rents);
    request.look.panels = vec![Fit, Contour, History];
    request.descent.rates = vec![Rate::Auto];
    let [fit, map, history] = Picture::of(&request).areas()[..] else {
        panic!("three plots");
    };
    assert!((map.y0 - fit.y0).abs() < ALIGNED && (map.y1 - history.y1).abs() < ALIGNED);
    assert!((fit.x0 - history.x0).abs() < ALIGNED && (fit.x1 - history.x1).abs() < ALIGNED);
    assert!(map.area() > fit.area() + history.area());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn plots_in_a_row_share_their_edges_and_none_is_a_sliver(
        panels in prop::sample::select(vec![
            &[Fit, Curve][..], &[Fit, Contour], &[Contour, History], &[Fit, Contour, History], &[Curve, Fit, History],
        ]),
        scales in prop::sample::select(vec![
            &[Scale::None][..], &[Scale::Standard], &[Scale::None, Scale::Standard],
        ]),
        (width, height) in (6.0..11.0, 4.0..6.5),
        powers in [-5..6, -5..6],
        seed in any::<u64>(),
    ) {
        let mut request = of_noisy_line(seed, 3.0, powers);
        request.look.panels = panels.to_vec();
        request.look.size = Size::Inches([width, height]);
        request.cost.scales = scales.to_vec();
        request.descent.rates = vec![Rate::Auto];
        let areas = Picture::of(&request).areas();
        for (index, a) in areas.iter().enumerate() {
            // A plot beside two rows takes the height of both, so the limit is for each.
            let is_beside_two = areas.iter().any(|b| a.height() > 2.0 * b.height());
            let rows = if is_beside_two { 2.0 } else { 1.0 };
            prop_assert!((0.7 / rows..4.0).contains(&(a.width() / a.height())), "{a:?}");
            for b in &areas[..index] {
                let shares_top = (a.y0 - b.y0).abs() < ALIGNED;
                let shares_bottom = (a.y1 - b.y1).abs() < ALIGNED;
                let is_in_another_row = a.y0 > b.y1 || b.y0 > a.y1;
                let spans_two_rows = a.height().max(b.height()) > 2.0 * a.height().min(b.height());
                let is_aligned = if spans_two_rows { shares_top || shares_bottom } else { shares_top && shares_bottom };
                prop_assert!(is_in_another_row || is_aligned, "{a:?} beside {b:?}");
            }
        }
    }
}

#[test]
fn split_panels_have_one_path_or_cost_each_and_share_their_axes() {
    use crate::request::Panel::{Curve, Fit, History};

    let mut by_path = Request::default();
    by_path.descent.rates = ["0.02", "0.3"].map(|rate| rate.parse().unwrap()).into();
    let mut by_cost = Request::default();
    by_cost.descent.rates = vec!["0.1".parse().unwrap()];
    by_cost.cost.losses = ["squared", "absolute"]
        .map(|loss| loss.parse().unwrap())
        .into();
    for mut request in [by_path, by_cost] {
        request.look.panels = vec![Fit, Curve, History];
        request.look.split = true;
        let panels = Picture::of(&request).spec.panels;
        assert_eq!(panels.len(), 6);
        for [one, other] in panels.as_chunks().0 {
            assert!(one.is_named && one.heading.title != other.heading.title);
            assert!(
                one.axes
                    .iter()
                    .zip(&other.axes)
                    .all(|(a, b)| a.span == b.span)
            );
            assert_eq!(one.items.paths.len(), usize::from(one.kind != Fit));
        }
    }
}

#[test]
fn a_subtitle_breaks_between_its_notes() {
    let mut request = of_example(Example::Signals);
    request.cost.losses = vec!["huber".parse().unwrap()];
    request.cost.penalties = vec![crate::request::Penalty::Lasso(5.0)];
    request.cost.constraint = true;
    request.look.panels = vec![Fit, Contour];
    let picture = Picture::of(&request);
    let notes = &picture.spec.panels[1].heading.notes;
    let texts = picture.texts();
    let subtitle = texts
        .iter()
        .find(|text| text.characters.contains("Huber"))
        .unwrap();
    // A dot stands between notes on one line, and there are two lines.
    assert_eq!(subtitle.characters.matches('·').count(), notes.len() - 2);
}

#[test]
fn square_maps_leave_their_spare_height_to_the_row_below() {
    let mut request = of_noisy_line(1, 3.0, [0, 4]);
    request.look.panels = vec![Fit, Contour];
    request.look.size = Size::Inches([6.0, 6.0]);
    request.cost.scales = vec![Scale::Standard];
    request.cost.losses = ["rss", "squared", "huber"]
        .map(|loss| loss.parse().unwrap())
        .into();
    let picture = Picture::of(&request);
    picture.assert_texts_stay_apart("three maps over a fit");
    let fit = picture.areas()[0];
    assert!(fit.width() < 3.0 * fit.height(), "{fit:?}");
}
