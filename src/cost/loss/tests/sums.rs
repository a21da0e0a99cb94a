//! Values, derivatives and whole lines.

use proptest::prelude::*;

use super::{Model, lattice_model, models};
use crate::cost::loss::lines::RowLine;
use crate::cost::loss::problem::Problem;
use crate::cost::loss::{Loss, Penalty, PenaltyWeights};
use crate::math::formula::{Formula, Input};
use crate::request::field::Field;
use crate::testing::{assert_near, seeded};

const NUDGE: f64 = 1e-7;

fn with(theta: [f64; 3], axis: usize, value: f64) -> [f64; 3] {
    let mut theta = theta;
    theta[axis] = value;
    theta
}

#[track_caller]
fn assert_line_matches(model: &Model, theta: [f64; 3], axis: usize, step: f64, tolerance: f64) {
    let start = theta[axis] - 9.0 * step;
    let slice = model.slice(&theta, &[axis]);
    let mut costs = [0.0; 21];
    slice.line(&[start], 0, step, &mut costs);
    // Running sums round at the size of the line's largest cost; sigmoids drop costs under e⁻²⁸⁰.
    let slack = if model.loss.classifies() {
        1e-100
    } else {
        1e-5 * costs[0].max(costs[20])
    };
    for (k, cost) in costs.into_iter().enumerate() {
        let value = start + k as f64 * step;
        let expected = model.plain_cost(&with(theta, axis, value));
        assert_near(cost + slack, expected + slack, tolerance);
        assert_near(slice.value(&[value]) + 1e-100, expected + 1e-100, tolerance);
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_fast_line_matches_the_definition(
        model in models(prop_oneof![2..40usize, 1000..1400usize]),
        theta in prop::array::uniform3(-3.0..3.0),
        (axis, power) in (0..3usize, -3..4),
    ) {
        assert_line_matches(&model, theta, axis, 10f64.powi(power), 1e-9);
    }

    #[test]
    fn gradients_match_differences(
        model in models(2..40usize),
        theta in prop::array::uniform3(-2.0..2.0),
    ) {
        let slice = model.slice(&theta, &[0, 1, 2]);
        let every_row: Vec<u32> = (0..model.rows() as u32).collect();
        for batch in [None, Some(&every_row[..])] {
            let mut gradient = [0.0; 3];
            slice.gradient(&theta, batch, &mut gradient);
            for (axis, slope) in gradient.into_iter().enumerate() {
                let at = |shift: f64| model.plain_cost(&with(theta, axis, theta[axis] + shift));
                let difference = (at(NUDGE) - at(-NUDGE)) / (2.0 * NUDGE);
                prop_assert!((difference - slope).abs() < 1e-5 * (1.0 + at(0.0)));
            }
        }
    }

    #[test]
    fn hessians_match_differences_of_gradients(
        model in models(3..40usize),
        theta in prop::array::uniform3(-2.0..2.0),
    ) {
        let slice = model.slice(&theta, &[0, 1, 2]);
        for batch in [None, Some(&[2, 0][..])] {
            let hessian = slice.hessian(&theta, batch);
            for axis in 0..3 {
                let [above, below] = [NUDGE, -NUDGE].map(|shift| {
                    let mut gradient = [0.0; 3];
                    slice.gradient(&with(theta, axis, theta[axis] + shift), batch, &mut gradient);
                    gradient
                });
                for j in 0..3 {
                    let difference = (above[j] - below[j]) / (2.0 * NUDGE);
                    prop_assert!((difference - hessian[(j, axis)]).abs() < 1e-5 * (1.0 + hessian.amax()));
                }
            }
        }
    }
}

#[test]
fn binned_lines_match_the_definition_in_the_tails_and_beyond_the_bins() {
    for loss in [Loss::Logistic, Loss::SigmoidSquared] {
        let model = lattice_model(loss, Penalty::None, 8300, 1);
        assert_line_matches(&model, [0.3, 1.234, -0.567], 0, 0.37, 1e-12);
        assert_line_matches(&model, [-2.0, 11.1, 7.7], 0, 9.1, 1e-12);
    }
}

#[test]
fn a_line_summed_by_rows_matches_every_fast_one() {
    for &loss in Loss::ALL {
        let model = lattice_model(loss, Penalty::None, 300, 2);
        let theta = [0.5, -1.0, 0.25];
        let problem = Problem::new(
            &model.design(),
            loss.classifies(),
            PenaltyWeights::FREE,
            &theta,
            &[1],
        );
        let line = RowLine {
            rows: problem.rows(),
            start: &[-1.0],
            axis: 0,
            step: 0.3,
            is_intercept: false,
        };
        let mut totals = [0.0; 9];
        let mut costs = [0.0; 9];
        loss.with_definition(|loss| line.sum_by_rows(loss, &mut totals));
        model.slice(&theta, &[1]).line(&[-1.0], 0, 0.3, &mut costs);
        for (total, cost) in totals.into_iter().zip(costs) {
            assert_near(loss.weight(300) * total, cost, 1e-12);
        }
    }
}

#[test]
fn every_formula_is_its_loss() {
    for loss in [Loss::ALL, &[Loss::Huber(2.5e-7)]].concat() {
        let formula = Formula::parse(&loss.formula(), Field::Function).unwrap();
        let program = formula
            .program(&|name| (name == "z").then_some(Input::Parameter(0)))
            .unwrap();
        for z in [-90.0, -3.0, -1.0, -0.4, 0.0, 1e-7, 0.7, 1.0, 2.5, 800.0] {
            assert_near(program.value(&[z], &[]), loss.value(z), 1e-14);
        }
    }
}
