use std::sync::Arc;

use super::{Hint, Model};
use crate::cost::loss::Solution;
use crate::cost::{Cost, Line, Linear, Scoring};
use crate::data::dataset::Dataset;
use crate::math::formula::{Formula, Input, Order};
use crate::request::error::Result;
use crate::request::field::Field;
use crate::request::{Loss, Penalty};
use crate::testing::assert_near;

/// `rows` evenly spaced values of x, and `curve` at each with seeded noise of up to ±`noise`.
fn table(rows: u32, (from, to): (f64, f64), noise: f64, curve: impl Fn(f64) -> f64) -> Scoring {
    let mut random = fastrand::Rng::with_seed(7);
    let step = (to - from) / f64::from(rows - 1);
    let x: Vec<f64> = (0..rows).map(|row| from + step * f64::from(row)).collect();
    let y = x
        .iter()
        .map(|&x| curve(x) + noise * (2.0 * random.f64() - 1.0));
    let target = Arc::new(y.collect());
    Scoring {
        data: Arc::new(Dataset::from_columns(vec![Arc::new(x)], target)),
        loss: Loss::Squared,
        penalty: Penalty::None,
    }
}

/// Two classes that overlap, or that are split at x = 0.4.
fn classes(overlap: bool) -> Scoring {
    let class = |x: f64| f64::from(x + f64::from(overlap) * (37.0 * x).sin() > 0.4);
    Scoring {
        loss: Loss::Logistic,
        ..table(40, (-2.0, 3.0), 0.0, class)
    }
}

fn guessed(text: &str, scoring: &Scoring, guess: &[f64]) -> Result<Cost> {
    let formula = Formula::parse(text, Field::Model)?;
    let mut names = formula.names();
    names.retain(|name| !["x", "y"].contains(name));
    let binding = |name: &str| match name {
        "x" => Some(Input::Column(0)),
        "y" => Some(Input::Column(1)),
        _ => names
            .iter()
            .position(|known| *known == name)
            .map(Input::Parameter),
    };
    let guess = (0..names.len())
        .map(|index| guess.get(index).copied().map(Hint::guess))
        .collect();
    Ok(Arc::new(Model::new(
        &formula,
        &binding,
        scoring.clone(),
        guess,
        crate::cost::Domain::default(),
    )?))
}

fn model(text: &str, scoring: &Scoring) -> Cost {
    guessed(text, scoring, &[]).unwrap()
}

fn solve(cost: &Cost) -> Solution {
    let count = cost.predictor().unwrap().parameters();
    cost.solve(&vec![None; count]).unwrap().unwrap()
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert_near(*found, *expected, tolerance);
    }
}

/// Every loss under every penalty, on data that suits it.
fn every_scoring() -> Vec<Scoring> {
    let mut scorings = Vec::new();
    for &loss in Loss::ALL {
        let data = if loss.classifies() {
            classes(true).data
        } else {
            table(31, (0.5, 9.0), 3.0, |x| 2.0 + 1.5 * x).data
        };
        for penalty in [Penalty::None, Penalty::Ridge(0.7), Penalty::Lasso(0.7)] {
            let data = Arc::clone(&data);
            scorings.push(Scoring {
                data,
                loss,
                penalty,
            });
        }
    }
    scorings
}

#[test]
fn a_typed_line_is_the_built_in_line() {
    for scoring in every_scoring() {
        let typed = model("p + q*x", &scoring);
        let built: Cost = Arc::new(Linear(scoring));
        assert_all_near(&solve(&typed).theta, &solve(&built).theta, 1e-7);
        let point = [0.3, -0.8];
        for batch in [None, Some(&[3, 17, 8][..])] {
            let [typed, built] = [&typed, &built].map(|cost| {
                let slice = cost.slice(&point, &[0, 1]);
                let mut numbers = [slice.value(&point), 0.0, 0.0];
                slice.gradient(&point, batch, &mut numbers[1..]);
                numbers
            });
            assert_all_near(&typed, &built, 1e-12);
        }
        let equation = built.equation().unwrap().evaluator(Order::Value);
        assert_near(
            equation.numbers(&point, None)[0],
            built.sample(&point).cost,
            1e-12,
        );
    }
}

#[test]
fn a_line_in_disguise_reaches_the_cost_of_the_line() {
    // A penalty on p and q is not the penalty on the line's own parameters.
    let mut scorings = every_scoring();
    scorings.retain(|scoring| scoring.penalty == Penalty::None);
    assert_eq!(scorings.len(), Loss::ALL.len());
    for scoring in scorings {
        let typed = model("sinh(p) + q^3*x", &scoring);
        let built: Cost = Arc::new(Linear(scoring));
        let [found, exact] = [&typed, &built].map(|cost| cost.sample(&solve(cost).theta).cost);
        assert_near(found, exact, 1e-11);
    }
}

#[test]
fn nothing_near_a_curved_fit_costs_less() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut checked = 0;
    for scoring in every_scoring() {
        let cost = model("c + a*exp(k*x)", &scoring);
        let solution = solve(&cost);
        if !solution.attained {
            continue;
        }
        checked += 1;
        let slice = cost.slice(&solution.theta, &[0, 1, 2]);
        let least = slice.value(&solution.theta);
        for trial in 0..300 {
            let reach = 0.1f64.powi(2 + trial % 5);
            let near = solution
                .theta
                .iter()
                .map(|value| value + reach * (random.f64() - 0.5));
            let other = slice.value(&near.collect::<Vec<_>>());
            assert!(
                other >= least * (1.0 - 1e-10),
                "{:?} {:?}",
                scoring.loss,
                scoring.penalty
            );
        }
    }
    // A penalty always gives a minimum, and two of each loss's three scorings have one.
    assert!(
        checked >= 2 * Loss::ALL.len(),
        "only {checked} fits had a minimum"
    );
}

#[test]
fn exact_data_give_back_their_parameters_in_any_units() {
    let cases: [(&str, (f64, f64), &[f64]); 7] = [
        ("a*exp(-k*x)", (0.0, 4e-9), &[3e6, 7e8]),
        ("v*x/(k + x)", (0.0, 5e4), &[0.002, 3500.0]),
        (
            "top/(1 + exp(b - r*x))",
            (1900.0, 2000.0),
            &[300.0, 156.0, 0.08],
        ),
        (
            "a*exp(-(x - m)^2/(2*s^2))",
            (600.0, 700.0),
            &[5.0, 671.0, 2.5],
        ),
        ("a*sin(w*x + p)", (0.0, 20.0), &[2.0, 1.7, 0.6]),
        ("v*x^n/(k^n + x^n)", (0.0, 80.0), &[10.0, 2.5, 30.0]),
        ("a*sqrt(x - c)", (5.0, 9.0), &[2.0, 4.9]),
    ];
    for (text, range, theta) in cases {
        let truth = model(text, &table(2, range, 0.0, |x| x));
        let curve = |x| truth.predictor().unwrap().predict(theta, &[x]);
        let cost = model(text, &table(41, range, 0.0, curve));
        let solution = solve(&cost);
        assert!(solution.attained, "{text}");
        assert_eq!(solution.theta, theta, "{text}");
        assert_eq!(cost.sample(theta).cost, 0.0, "{text}");
    }
}

#[test]
fn a_large_table_is_fitted_on_every_row() {
    let cost = model(
        "a*x/(b + x)",
        &table(9000, (0.0, 20.0), 0.3, |x| 2.0 * x / (3.0 + x)),
    );
    let solution = solve(&cost);
    let mut gradient = [1.0; 2];
    cost.slice(&solution.theta, &[0, 1])
        .gradient(&solution.theta, None, &mut gradient);
    assert!(
        solution.unique && gradient.iter().all(|slope| slope.abs() < 1e-12),
        "{gradient:?}"
    );
}

#[test]
fn a_minimum_on_a_kink_of_the_model_is_reached() {
    let scoring = table(5, (1.0, 5.0), 0.0, |x| {
        [1.0, 2.0, 3.1, 3.0, 3.1][x as usize - 1]
    });
    // The corner sits on the third row, so b = 3a, and a is the slope for x = 1, 2, 3, 3, 3.
    let slope = 32.6 / 32.0;
    assert_all_near(
        &solve(&model("min(a*x, b)", &scoring)).theta,
        &[slope, 3.0 * slope],
        1e-7,
    );
}

#[test]
fn a_fixed_parameter_stays() {
    let scoring = table(20, (0.0, 3.0), 0.1, |x| 3.0 * (-0.7 * x).exp());
    let solution = model("a*exp(-k*x)", &scoring)
        .solve(&[None, Some(1.0)])
        .unwrap()
        .unwrap();
    let basis: Vec<f64> = scoring.data.features[0]
        .iter()
        .map(|x| (-x).exp())
        .collect();
    let best = crate::math::vector::dot(&basis, &scoring.data.target)
        / crate::math::vector::dot(&basis, &basis);
    assert_all_near(&solution.theta, &[best, 1.0], 1e-13);
}

#[test]
fn a_guess_chooses_among_equal_fits() {
    let scoring = table(30, (-3.0, 3.0), 0.02, |x| 2.0 * (-x * x).exp());
    let plain = solve(&model("a*exp(-(x/s)^2)", &scoring));
    let mirrored = solve(&guessed("a*exp(-(x/s)^2)", &scoring, &[1.0, -3.0]).unwrap());
    assert!(plain.theta[1] > 0.0 && !plain.unique);
    assert_all_near(&mirrored.theta, &[plain.theta[0], -plain.theta[1]], 1e-8);
}

#[test]
fn a_cost_that_falls_for_ever_has_no_minimum() {
    let bending_up = table(20, (1.0, 5.0), 0.0, |x| x + 0.1 * x * x);
    let straight = table(20, (1.0, 5.0), 0.0, |x| 2.0 * x + 1.0);
    for cost in [
        model("a*x/(b^2 + x)", &bending_up),
        model("a*exp(-x/t) + c", &straight),
        model(
            "a*exp(-k*x)",
            &table(4, (0.0, 3.0), 0.0, |x| f64::from(x == 0.0)),
        ),
        model("k*(x - c)", &classes(false)),
        model("(x - c)/s", &classes(false)),
    ] {
        let solution = solve(&cost);
        assert!(!solution.attained, "{solution:?}");
        assert!(
            solution.theta.iter().all(|value| value.abs() < 1e4),
            "{solution:?}"
        );
    }
}

#[test]
fn a_fit_that_runs_until_it_overflows_has_no_minimum() {
    // The far tail of a bell tends to an exponential, and this curve bends more than any.
    let scoring = table(20, (0.0, 5.0), 0.0, |x| (-x).exp() + (-0.5 * x).exp());
    let solution = solve(&model("a*exp(-(x - m)^2/(2*s^2))", &scoring));
    assert!(
        !solution.attained && solution.theta[0] < 1e30,
        "{solution:?}"
    );
}

#[test]
fn a_redundant_parameter_is_not_a_missing_minimum() {
    let scoring = table(20, (1.0, 5.0), 0.1, |x| 2.0 * x);
    for text in ["a*b*x", "a*x + b*x", "a*exp(k*x + c)"] {
        let solution = solve(&model(text, &scoring));
        assert!(
            solution.attained && !solution.unique,
            "{text}: {solution:?}"
        );
    }
}

#[test]
fn what_cannot_be_fitted_says_why() {
    let scoring = table(5, (0.0, 4.0), 0.0, |x| x);
    for (text, cause) in [
        ("a*ln(x)", "on 1 of 5 rows, such as where x = 0"),
        ("a*ln(x - 1)^b", "undefined"),
        ("a*exp(1000*x)", "overflows on 4 of 5 rows"),
        ("a*exp(-k*t)", "no feature"),
        ("a*x - y", "target"),
        ("2*x", "no parameter"),
        ("a*exp - x", "exp is a function"),
        ("a*x - mean(x)", "--function"),
    ] {
        let solved = guessed(text, &scoring, &[])
            .and_then(|cost| cost.solve(&vec![None; cost.predictor().unwrap().parameters()]));
        let error = solved.unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.field(), Some(Field::Model));
    }
}

#[test]
fn lines_hold_the_values_of_their_points() {
    let scoring = table(3000, (0.0, 20.0), 0.1, |x| 2.0 * x / (3.0 + x));
    let slice = model("a*x/(b + x)", &scoring).slice(&[2.0, 3.0], &[1, 0]);
    assert_eq!(slice.preferred_axis(), Some(1));
    for axis in 0..2 {
        let coordinate = |index: usize| 1.0 + 0.1 * index as f64;
        let line = Line {
            start: &[1.0, 1.0],
            axis,
            step: 0.1,
            coordinate: &coordinate,
        };
        let (mut quick, mut plain) = ([0.0; 40], [0.0; 40]);
        slice.line(&line, &mut quick);
        line.fill(&mut plain, |point| slice.precise_value(point));
        assert_all_near(&quick, &plain, 1e-12);
    }
}

#[test]
fn at_an_exact_fit_the_shape_is_the_hessian() {
    let scoring = table(20, (0.0, 3.0), 0.0, |x| 3.0 * (-0.7 * x).exp());
    let slice = model("a*exp(-k*x)", &scoring).slice(&[3.0, 0.7], &[0, 1]);
    let shape = slice.shape().unwrap();
    let hessian = slice.hessian(&[3.0, 0.7], None).unwrap();
    assert_all_near(shape.tr_mul(&shape).as_slice(), hessian.as_slice(), 1e-12);
}
