//! Tables whose answers are known.

use nalgebra::DVector;

use super::Model;
use crate::cost::loss::problem::Problem;
use crate::cost::loss::solve::{self, Answer, Solver};
use crate::cost::loss::{Loss, Penalty, PenaltyWeights};
use crate::testing::assert_near;

fn model(columns: &[&[f64]], loss: Loss, penalty: Penalty) -> Model {
    let columns = columns.iter().map(|column| column.to_vec());
    Model::new(columns.collect(), loss, penalty)
}

fn least(columns: &[&[f64]], loss: Loss) -> f64 {
    model(columns, loss, Penalty::None).least_cost()
}

#[test]
fn timestamps_lose_no_digits() {
    let seconds = (0..100_000).map(f64::from);
    let times = seconds.clone().map(|second| 1.7e9 + second).collect();
    let target = seconds.map(|second| 3.0 + second / 4.0).collect();
    let solution = Model::new(vec![times, target], Loss::Squared, Penalty::None).solve();
    assert!(solution.unique);
    assert_near(solution.theta[1], 0.25, 1e-13);
}

#[test]
fn collinear_columns_take_the_smallest_fit() {
    let columns: [&[f64]; 3] = [&[1.0, 2.0, 3.0], &[2.0, 4.0, 6.0], &[5.0, 10.0, 15.0]];
    for loss in [Loss::Squared, Loss::Absolute, Loss::Huber(1.0)] {
        let solution = model(&columns, loss, Penalty::None).solve();
        assert_eq!(solution.theta, [0.0, 1.0, 2.0]);
        assert!(!solution.unique);
    }
}

#[test]
fn a_total_in_trillions_takes_nothing_from_a_rate() {
    let a = [3e12, 1e12, 4e12, 1e12, 5e12, 9e12];
    let b = [2e12, 7e12, 1e12, 8e12, 2e12, 8e12];
    let total = [5e12, 8e12, 5e12, 9e12, 7e12, 17e12];
    let rate = [0.01, 0.04, 0.01, 0.04, 0.02, 0.03];
    let y = [12.0, 41.0, 9.0, 43.0, 20.0, 33.0];
    let without = model(&[&a, &b, &rate, &y], Loss::Squared, Penalty::None);
    let with = model(&[&a, &b, &total, &rate, &y], Loss::Squared, Penalty::None);
    assert_near(with.least_cost(), without.least_cost(), 1e-12);
    // The shortest θ has no part along (1, 1, −1).
    let theta = with.solve().theta;
    assert_near(theta[1] + theta[2], theta[3], 1e-9);
}

#[test]
fn a_column_that_a_spreadsheet_derived_is_dependent() {
    let mut random = fastrand::Rng::with_seed(3);
    let celsius: Vec<f64> = (0..50_000).map(|_| 38.0 + 20.0 * random.f64()).collect();
    let written = |c: &f64| crate::math::number::round_to_digits(c * 1.8 + 32.0, 15);
    let fahrenheit = celsius.iter().map(written).collect();
    let target = celsius.iter().map(|c| c + random.f64()).collect();
    let columns = vec![celsius, fahrenheit, target];
    let solution = Model::new(columns, Loss::Squared, Penalty::None).solve();
    assert!(!solution.unique && solution.theta.iter().all(|value| value.abs() < 2.0));
}

#[test]
fn raw_monomials_fit_as_well_as_chebyshev_polynomials() {
    const DEGREE: i32 = 15;
    let mut random = fastrand::Rng::with_seed(0);
    let x: Vec<f64> = (0..200).map(|_| f64::from(random.u8(46..=230))).collect();
    let noisy: Vec<f64> = x
        .iter()
        .map(|x| (x / 20.0).sin() + 2.0 * random.f64() - 1.0)
        .collect();
    let classes: Vec<f64> = noisy
        .iter()
        .map(|y| f64::from(y + 4.0 * random.f64() > 2.0))
        .collect();
    for loss in [
        Loss::Squared,
        Loss::Absolute,
        Loss::Huber(0.3),
        Loss::Logistic,
    ] {
        let fit = |basis: fn(f64, i32) -> f64| {
            let column = |degree| x.iter().map(|&x| basis(x, degree)).collect();
            let mut columns: Vec<Vec<f64>> = (1..=DEGREE).map(column).collect();
            columns.push(if loss.classifies() { &classes } else { &noisy }.clone());
            Model::new(columns, loss, Penalty::None)
        };
        let raw = fit(f64::powi);
        let chebyshev = fit(|x, n| (f64::from(n) * ((x - 138.0) / 92.0).acos()).cos());
        assert!(raw.solve().unique, "{loss}");
        assert_near(raw.least_cost(), chebyshev.least_cost(), 3e-4);
    }
}

#[test]
fn awkward_small_tables_reach_their_known_minima() {
    // Two rows and three parameters fit exactly, in any units.
    assert!(least(&[&[8.0, 4.0], &[6.0, 4.0], &[2.0, 8.0]], Loss::Squared) < 1e-25);
    assert!(
        least(
            &[&[1e-30, 2e-30], &[3e-30, -5e-30], &[1.0, 4.0]],
            Loss::Squared
        ) < 1e-25
    );
    // At 2.5 the losses are 1, ⅛, ⅛ and 6; Newton's first step leaps it.
    let huber = least(&[&[0.0; 4], &[1.0, 2.0, 3.0, 9.0]], Loss::Huber(1.0));
    assert_near(huber, 7.25 / 4.0, 1e-12);
}

#[test]
fn a_far_point_on_its_own_side_costs_nothing() {
    let y = [0.0, 1.0, 0.0, 1.0, 1.0, 1.0];
    for far in [1e3, 1e9, 1e20] {
        let x = [0.0, 1.0, 2.0, 3.0, 4.0, far];
        let without = least(&[&x[..5], &y[..5]], Loss::Logistic);
        assert_near(6.0 * least(&[&x, &y], Loss::Logistic), 5.0 * without, 1e-9);
    }
}

#[test]
fn how_far_an_outlier_lies_makes_no_difference_to_a_robust_fit() {
    let x = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    for loss in [Loss::Absolute, Loss::Huber(0.1)] {
        let [near, far] = [1e3, 1e30].map(|outlier| {
            let y = [1.1, 2.3, 2.9, outlier, 5.2, 5.7, 7.4];
            model(&[&x, &y], loss, Penalty::None).solve().theta
        });
        assert_near(far[0], near[0], 1e-11);
        assert_near(far[1], near[1], 1e-11);
    }
}

#[test]
fn huber_with_lasso_on_huge_targets_is_absolute_error() {
    let columns: [&[f64]; 3] = [
        &[5.0, 5.0, 2.0, 5.0, 1.0],
        &[1.0, 6.0, 9.0, 3.0, 4.0],
        &[2e13, 7e13, 6e13, 3e13, 1e13],
    ];
    let [huber, absolute] = [Loss::Huber(1.0), Loss::Absolute]
        .map(|loss| model(&columns, loss, Penalty::Lasso(1.0)).least_cost());
    assert_near(huber, absolute, 1e-11);
}

#[test]
fn absolute_error_fits_a_square_table_exactly() {
    let mut random = fastrand::Rng::with_seed(0);
    let columns = (0..61).map(|_| (0..60).map(|_| random.f64()).collect());
    assert!(Model::new(columns.collect(), Loss::Absolute, Penalty::None).least_cost() < 1e-12);
}

#[test]
fn the_lasso_is_soft_thresholding_on_orthogonal_columns() {
    let columns: [&[f64]; 3] = [
        &[1.0, 1.0, -1.0, -1.0],
        &[1.0, -1.0, 1.0, -1.0],
        &[3.5, 2.5, -2.5, -3.5],
    ];
    let theta = |loss| model(&columns, loss, Penalty::Lasso(4.0)).solve().theta;
    assert_eq!(theta(Loss::Squared), [0.0, 2.0, 0.0]);
    // RSS + λΣ|θ| shrinks each slope by λ / 2m.
    assert_eq!(theta(Loss::Rss), [0.0, 2.5, 0.0]);
    assert_eq!(theta(Loss::Mse), [0.0, 2.5, 0.0]);
}

#[test]
fn a_flat_bottom_is_not_unique() {
    for loss in [Loss::Absolute, Loss::Huber(0.1)] {
        let is_unique = |y: &[f64]| {
            let model = model(&[&vec![1.0; y.len()], y], loss, Penalty::None);
            model.solve_with(&[Some(0.0), None]).unique
        };
        assert!(!is_unique(&[1.0, 3.0]), "{loss}");
        assert!(is_unique(&[1.0, 2.0, 3.0]), "{loss}");
        assert!(is_unique(&[1.0, 2.0, 2.0, 3.0]), "{loss}");
    }
}

#[test]
fn a_lasso_that_just_balances_the_loss_leaves_a_flat_bottom() {
    // Both (7, −2) and (2, 0) cost 1.5.
    let model = model(
        &[&[2.0, 3.0], &[4.0, 0.0]],
        Loss::Huber(1.0),
        Penalty::Lasso(1.0),
    );
    assert!(!model.solve().unique);
}

#[test]
fn a_lasso_at_its_threshold_has_one_minimum_even_on_twin_columns() {
    // At θ = 0 the rows pull on each slope with ½(2 + 3 − 0 − 1) = 2.
    let x = [0.0, 1.0, 2.0, 3.0];
    let columns: [&[f64]; 3] = [&x, &x, &[0.0, 0.0, 1.0, 1.0]];
    let at = model(&columns, Loss::Logistic, Penalty::Lasso(2.0)).solve();
    assert_eq!((at.theta, at.unique), (vec![0.0; 3], true));
    assert!(
        !model(&columns, Loss::Logistic, Penalty::Lasso(1.9))
            .solve()
            .unique
    );
}

#[test]
fn classes_that_a_line_separates_have_no_minimum_even_with_points_on_it() {
    let attained = |x: [f64; 4], penalty| {
        let model = model(&[&x, &[0.0, 0.0, 1.0, 1.0]], Loss::Logistic, penalty);
        model.solve().attained
    };
    assert!(!attained([0.0, 1.0, 2.0, 3.0], Penalty::None));
    assert!(!attained([0.0, 1.0, 1.0, 3.0], Penalty::None));
    assert!(attained([0.0, 1.001, 1.0, 3.0], Penalty::None));
    assert!(attained([0.0, 1.0, 2.0, 3.0], Penalty::Ridge(0.1)));
}

#[test]
fn a_solver_that_misses_the_minimum_is_caught() {
    let slightly_off: Solver = |task| {
        let Answer::Minimum { point, slopes } = solve::general(task)? else {
            return None;
        };
        let point = point + DVector::from_column_slice(&[0.0, 1e-5]);
        Some(Answer::Minimum { point, slopes })
    };
    let columns: [&[f64]; 2] = [&[1.0, 2.0, 3.0, 5.0, 8.0], &[0.0, 1.0, 0.0, 1.0, 1.0]];
    for &loss in Loss::ALL.iter().filter(|loss| loss.is_convex()) {
        let model = model(&columns, loss, Penalty::None);
        let design = model.design();
        let problem = Problem::new(
            &design,
            loss.classifies(),
            PenaltyWeights::FREE,
            &[0.0; 2],
            &[0, 1],
        );
        let passes = |solver| {
            loss.with_definition(|term| {
                solve::checked(solver, term, term.is_quadratic(), &problem).is_some()
            })
        };
        assert!(passes(solve::general) && !passes(slightly_off), "{loss}");
    }
}
