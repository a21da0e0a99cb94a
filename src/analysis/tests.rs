use std::sync::Arc;

use proptest::prelude::*;

use super::Analysis;
use crate::cost::Search;
use crate::math::progress::Progress;
use crate::request::{Columns, Loss, Panel, Penalty, Rate, Request, Scale, Source};
use crate::testing::{assert_near, seeded};

fn analyse(request: &Request) -> Analysis {
    Analysis::for_figure(request, &Progress::default()).unwrap()
}

/// Features far from zero, and a noisy plane through them.
fn plane(seed: u64, features: usize, offset: f64) -> Request {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut target = vec![offset; 20];
    let mut columns = Columns::new();
    for feature in 0..features {
        let values: Vec<f64> = (0..20).map(|_| 3.0 + 2.0 * random.f64()).collect();
        for (y, x) in target.iter_mut().zip(&values) {
            *y += (4.0 - feature as f64) * x + random.f64();
        }
        columns = columns.numbers(format!("f{feature}"), values);
    }
    Request {
        source: Source::Columns(columns.numbers("y", target)),
        ..Request::default()
    }
}

fn best_theta(request: &Request) -> Vec<f64> {
    analyse(request).studies[0]
        .minima
        .lowest
        .clone()
        .unwrap()
        .theta
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn an_automatic_range_holds_the_minimum(
        seed: u64,
        power in 0..9,
        loss in prop::sample::select(vec![Loss::Squared, Loss::Absolute, Loss::Huber(0.3)]),
        scale in prop::sample::select(vec![Scale::None, Scale::Center, Scale::Standard]),
    ) {
        let mut request = plane(seed, 1, 10f64.powi(power));
        request.cost.losses = vec![loss];
        request.cost.scales = vec![scale];
        request.descent.rates = vec![Rate::Given(0.01)];
        let study = &analyse(&request).studies[0];
        let point = study.slice.point(&study.minima.lowest.as_ref().unwrap().theta);
        for (range, value) in study.drawn_cost.as_ref().unwrap().view().into_iter().zip(point) {
            prop_assert!((0.02..0.98).contains(&range.fraction(value)));
        }
    }

    #[test]
    fn no_intercept_beats_the_one_that_follows(
        seed: u64,
        slopes: (i8, i8),
        loss in prop::sample::select(vec![Loss::Squared, Loss::Absolute, Loss::Huber(0.3)]),
    ) {
        let mut request = plane(seed, 2, 5.0);
        request.cost.losses = vec![loss];
        let cost = Arc::clone(&analyse(&request).studies[0].cost);
        let point = [f64::from(slopes.0) / 16.0, f64::from(slopes.1) / 16.0];
        let solved = cost.solve(&[None, Some(point[0]), Some(point[1])]).unwrap().unwrap();
        let least = cost.sample(&solved.theta).cost;
        let profile = cost.profile(&[0.0; 3], &[1, 2], &[0], Search::Local);
        assert_near(profile.value(&point), least, 1e-9);
    }
}

#[test]
fn a_constraints_rings_centre_on_the_fit_with_no_penalty() {
    for loss in [Loss::Squared, Loss::Huber(0.5)] {
        let mut request = plane(1, 2, 5.0);
        request.cost.losses = vec![loss];
        let free = best_theta(&request);
        request.cost.penalties = vec![Penalty::Ridge(5.0), Penalty::Lasso(3.0)];
        request.cost.constraint = true;
        for study in analyse(&request).studies {
            let drawn_cost = study.drawn_cost.unwrap();
            let constraint = drawn_cost.constraint.unwrap();
            for axis in 0..2 {
                assert_near(constraint.unpenalised.unwrap()[axis], free[axis + 1], 1e-8);
                assert_near(
                    drawn_cost.centre.as_ref().unwrap()[axis],
                    free[axis + 1],
                    1e-8,
                );
            }
            assert_near(study.unpenalised.unwrap().theta[0], free[0], 1e-8);
            assert_eq!(study.slice.held().count(), 0);
        }
    }
}

#[test]
fn with_a_third_slope_held_no_point_is_called_unpenalised() {
    let mut request = plane(2, 3, 0.0);
    let free = best_theta(&request);
    request.cost.penalties = vec![Penalty::Ridge(5.0)];
    request.cost.constraint = true;
    let study = &analyse(&request).studies[0];
    assert_eq!(
        study
            .drawn_cost
            .as_ref()
            .unwrap()
            .constraint
            .unwrap()
            .unpenalised,
        None
    );
    assert_near(study.unpenalised.as_ref().unwrap().theta[3], free[3], 1e-9);
}

#[test]
fn a_fit_panel_holds_nothing() {
    let mut request = plane(3, 2, 0.0);
    request.descent.rates = vec![Rate::Given(0.01)];
    let mut ends = Vec::new();
    for panels in [
        vec![Panel::History],
        vec![Panel::Fit, Panel::History],
        vec![Panel::Fit],
    ] {
        request.look.panels = panels;
        let study = &analyse(&request).studies[0];
        assert!(study.grid.is_none() && study.slice.moving == [0, 1, 2]);
        ends.push(study.descents[0].end().point.clone());
    }
    assert!(ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn the_lessons_fit_panel_keeps_its_lines_through_the_origin() {
    let mut request = Request::default();
    request.look.panels = vec![Panel::Fit];
    let marks = analyse(&request).studies.remove(0).marks;
    let thetas: Vec<Vec<f64>> = marks.into_iter().map(|mark| mark.theta).collect();
    assert_eq!(thetas, [[0.0, 0.0], [0.0, 0.5], [0.0, 1.0]]);
}

#[test]
fn a_polynomial_predicts_between_its_rows_under_any_scale() {
    let cubic = |x: f64| 2.0 - x + 0.5 * x.powi(3);
    let xs = [-2.0, -1.0, 0.5, 1.0, 3.0, 4.0];
    let columns = Columns::new().numbers("x", xs).numbers("y", xs.map(cubic));
    let mut request = Request {
        source: Source::Columns(columns),
        ..Request::default()
    };
    request.look.panels = vec![Panel::Fit];
    request.cost.degrees = vec![1, 3];
    for scale in [Scale::None, Scale::Standard] {
        request.cost.scales = vec![scale];
        let studies = analyse(&request).studies;
        assert_eq!(studies[0].slice.moving, [0, 1]);
        let theta = &studies[1].minima.lowest.as_ref().unwrap().theta;
        assert_near(
            studies[1].cost.predictor().unwrap().predict(theta, &[2.25]),
            cubic(2.25),
            1e-12,
        );
    }
}
