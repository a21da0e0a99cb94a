use std::sync::Arc;

use proptest::prelude::*;

use super::Scoring;
use crate::dataset::Dataset;
use crate::objective::{Cost, Line, Linear};
use crate::request::{Loss, Penalty};
use crate::table::Table;
use crate::testing::{assert_near, seeded};

fn model(columns: Vec<Vec<f64>>, loss: Loss, penalty: Penalty) -> Scoring {
    let names = vec![String::new(); columns.len()];
    let table = Table {
        origin: String::new(),
        names,
        columns,
        skipped: 0,
        labels: Vec::new(),
        notes: Vec::new(),
    };
    Scoring {
        data: Arc::new(Dataset::new(table, loss.classifies()).unwrap()),
        loss,
        penalty,
    }
}

/// J as a textbook writes it.
fn plain_cost(
    Scoring {
        data,
        loss,
        penalty,
    }: &Scoring,
    theta: &[f64],
) -> f64 {
    let term = |row: usize| {
        let (h, y) = (data.predict(theta, row), data.target[row]);
        let (r, wrongly) = ((h - y).abs(), if y == 1.0 { -h } else { h });
        match *loss {
            Loss::Squared | Loss::Mse | Loss::Rss => r * r / 2.0,
            Loss::Absolute => r,
            Loss::Huber(delta) if r <= delta => r * r / 2.0,
            Loss::Huber(delta) => delta * (r - delta / 2.0),
            Loss::Logistic if wrongly > 40.0 => wrongly,
            Loss::Logistic => wrongly.exp().ln_1p(),
            Loss::SigmoidSquared => (1.0 + (-wrongly).exp()).powi(-2) / 2.0,
        }
    };
    let price: f64 = match *penalty {
        Penalty::None => 0.0,
        Penalty::Ridge(strength) => theta[1..]
            .iter()
            .map(|slope| strength * slope * slope / 2.0)
            .sum(),
        Penalty::Lasso(strength) if matches!(loss, Loss::Mse | Loss::Rss) => theta[1..]
            .iter()
            .map(|slope| strength * slope.abs() / 2.0)
            .sum(),
        Penalty::Lasso(strength) => theta[1..].iter().map(|slope| strength * slope.abs()).sum(),
    };
    let mean = ((0..data.rows()).map(term).sum::<f64>() + price) / data.rows() as f64;
    match loss {
        Loss::Mse => 2.0 * mean,
        Loss::Rss => 2.0 * mean * data.rows() as f64,
        _ => mean,
    }
}

/// Two features on a coarse lattice, so that ties abound, and classes that overlap.
fn models(rows: impl Strategy<Value = usize>) -> impl Strategy<Value = Scoring> {
    let losses: Vec<Loss> = Loss::ALL
        .iter()
        .copied()
        .chain([Loss::Huber(1e-3), Loss::Huber(1e4)])
        .collect();
    let penalties =
        prop::sample::select(&[Penalty::None, Penalty::Ridge(3.0), Penalty::Lasso(3.0)][..]);
    (prop::sample::select(losses), penalties, rows, any::<u64>()).prop_map(
        |(loss, penalty, rows, seed)| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut column = || {
                (0..rows)
                    .map(|_| f64::from(random.i32(-6..=6)) / 2.0)
                    .collect::<Vec<_>>()
            };
            let (a, b, noise) = (column(), column(), column());
            let target = |row: usize| match loss.classifies() {
                true if row < 2 => row as f64,
                true => f64::from(a[row] / 2.0 + noise[row] > 0.0),
                false => a[row] - 2.0 * b[row] + noise[row],
            };
            let target = (0..rows).map(target).collect();
            model(vec![a, b, target], loss, penalty)
        },
    )
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_fast_line_matches_the_definition(
        model in models(prop_oneof![2..40usize, 1000..1400usize]),
        theta in prop::array::uniform3(-3.0..3.0),
        (axis, power) in (0..3usize, -3..4),
    ) {
        let step = 10f64.powi(power);
        let start = [theta[axis] - 9.0 * step];
        let (slice, mut costs) = ((Arc::new(Linear(model.clone())) as Cost).slice(&theta, &[axis]), [0.0; 21]);
        slice.line(&Line { start: &start, axis: 0, step, coordinate: &|_| f64::NAN }, &mut costs);
        for (k, cost) in costs.into_iter().enumerate() {
            let point = [start[0] + k as f64 * step];
            let expected = plain_cost(&model, &slice.theta(&point));
            // Running sums round at the size of the line's largest cost; sigmoids drop costs under e⁻²⁸⁰.
            let slack = if model.loss.classifies() { 1e-100 } else { 1e-5 * costs[0].max(costs[20]) };
            assert_near(cost + slack, expected + slack, 1e-9);
            assert_near(slice.value(&point) + 1e-100, expected + 1e-100, 1e-9);
        }
    }

    #[test]
    fn gradients_match_differences(model in models(2..40usize), theta in prop::array::uniform3(-2.0..2.0)) {
        let (slice, mut gradient) = ((Arc::new(Linear(model.clone())) as Cost).slice(&theta, &[0, 1, 2]), [0.0; 3]);
        let every_row: Vec<u32> = (0..model.data.rows() as u32).collect();
        for batch in [None, Some(&every_row[..])] {
            slice.gradient(&theta, batch, &mut gradient);
            for (axis, slope) in gradient.into_iter().enumerate() {
                let at = |shift: f64| plain_cost(&model, &[0, 1, 2].map(|j| theta[j] + if j == axis { shift } else { 0.0 }));
                prop_assert!(((at(1e-7) - at(-1e-7)) / 2e-7 - slope).abs() < 1e-5 * (1.0 + at(0.0)));
            }
        }
    }

    #[test]
    fn no_nearby_theta_undercuts_a_solution(model in models(3..80usize), intercept in prop::option::of(-1.0..1.0)) {
        let solution = model.solve(&[intercept, None, None]);
        prop_assume!(solution.attained);
        let (least, mut random) = (plain_cost(&model, &solution.theta), fastrand::Rng::with_seed(0));
        for trial in 0..200 {
            let mut nudge = |j: usize| if j == 0 && intercept.is_some() || random.bool() { 0.0 } else { random.f64() - 0.5 };
            let nearby = [0, 1, 2].map(|j| solution.theta[j] + nudge(j) * 0.1f64.powi(2 + trial % 4));
            prop_assert!(plain_cost(&model, &nearby) >= least * (1.0 - 1e-9) - 1e-12, "{solution:?} loses to {nearby:?}");
        }
    }

    #[test]
    fn least_absolute_error_agrees_with_a_linear_programme(any_loss in models(2..40usize), price in 0..4u8) {
        use microlp::{ComparisonOp::Eq, OptimizationDirection::Minimize, Problem};
        let model = Scoring { loss: Loss::Absolute, penalty: Penalty::Lasso(price.into()), ..any_loss };
        let (data, mut programme) = (&model.data, Problem::new(Minimize));
        let mut signed = |weight: f64| [0; 2].map(|_| programme.add_var(weight, (0.0, f64::INFINITY)));
        let theta = [0.0, price.into(), price.into()].map(&mut signed);
        let residuals: Vec<_> = (0..data.rows()).map(|_| signed(1.0)).collect();
        for (row, residual) in residuals.into_iter().enumerate() {
            let terms = theta.into_iter().zip([1.0, data.features[0][row], data.features[1][row]]).chain([(residual, 1.0)]);
            programme.add_constraint(terms.flat_map(|([up, down], x)| [(up, x), (down, -x)]).collect::<Vec<_>>(), Eq, data.target[row]);
        }
        let least = programme.solve().unwrap().into_solution().unwrap().objective() / data.rows() as f64;
        prop_assert!((plain_cost(&model, &model.solve(&[None; 3]).theta) - least).abs() < 1e-9);
    }
}

#[test]
fn timestamps_lose_no_digits() {
    let times: Vec<f64> = (0..100_000)
        .map(|second| 1.7e9 + f64::from(second))
        .collect();
    let target = (0..100_000)
        .map(|second| 3.0 + f64::from(second) / 4.0)
        .collect();
    let solution = model(vec![times, target], Loss::Squared, Penalty::None).solve(&[None; 2]);
    assert!(solution.unique);
    assert_near(solution.theta[1], 0.25, 1e-13);
}

#[test]
fn collinear_columns_take_the_smallest_fit() {
    let solution = model(
        vec![
            vec![1.0, 2.0, 3.0],
            vec![2.0, 4.0, 6.0],
            vec![5.0, 10.0, 15.0],
        ],
        Loss::Squared,
        Penalty::None,
    )
    .solve(&[None; 3]);
    assert_eq!(
        (solution.theta, solution.unique),
        (vec![0.0, 1.0, 2.0], false)
    );
}

#[test]
fn awkward_small_tables_reach_their_known_minima() {
    let least = |columns: &[&[f64]], loss| {
        let model = model(
            columns.iter().map(|column| column.to_vec()).collect(),
            loss,
            Penalty::None,
        );
        plain_cost(&model, &model.solve(&vec![None; columns.len()]).theta)
    };
    // Two rows and three parameters fit exactly.
    assert!(least(&[&[8.0, 4.0], &[6.0, 4.0], &[2.0, 8.0]], Loss::Squared) < 1e-25);
    // At 2.5 the losses are 1, ⅛, ⅛ and 6; Newton's first step leaps it.
    assert_near(
        least(&[&[0.0; 4], &[1.0, 2.0, 3.0, 9.0]], Loss::Huber(1.0)),
        7.25 / 4.0,
        1e-12,
    );
    // A far point on the right side costs nothing.
    let (x, y) = (
        [0.0, 1.0, 2.0, 3.0, 4.0, 1e9],
        [0.0, 1.0, 0.0, 1.0, 1.0, 1.0],
    );
    assert_near(
        6.0 * least(&[&x, &y], Loss::Logistic),
        5.0 * least(&[&x[..5], &y[..5]], Loss::Logistic),
        1e-9,
    );
}

#[test]
fn the_lasso_is_soft_thresholding_on_orthogonal_columns() {
    let columns = vec![
        vec![1.0, 1.0, -1.0, -1.0],
        vec![1.0, -1.0, 1.0, -1.0],
        vec![3.5, 2.5, -2.5, -3.5],
    ];
    assert_eq!(
        model(columns, Loss::Squared, Penalty::Lasso(4.0))
            .solve(&[None; 3])
            .theta,
        [0.0, 2.0, 0.0]
    );
}

#[test]
fn a_flat_bottom_is_not_unique() {
    for loss in [Loss::Absolute, Loss::Huber(0.1)] {
        let is_unique = |y: &[f64]| {
            model(vec![vec![1.0; y.len()], y.to_vec()], loss, Penalty::None)
                .solve(&[Some(0.0), None])
                .unique
        };
        assert!(
            !is_unique(&[1.0, 3.0])
                && is_unique(&[1.0, 2.0, 3.0])
                && is_unique(&[1.0, 2.0, 2.0, 3.0]),
            "{loss}"
        );
    }
}

#[test]
fn a_lasso_that_just_balances_the_loss_leaves_a_flat_bottom() {
    // Both (7, −2) and (2, 0) cost 1.5.
    let columns = vec![vec![2.0, 3.0], vec![4.0, 0.0]];
    assert!(
        !model(columns, Loss::Huber(1.0), Penalty::Lasso(1.0))
            .solve(&[None; 2])
            .unique
    );
}

#[test]
fn classes_that_a_line_separates_have_no_minimum_even_with_points_on_it() {
    let attained = |x: [f64; 4], penalty| {
        model(
            vec![x.to_vec(), vec![0.0, 0.0, 1.0, 1.0]],
            Loss::Logistic,
            penalty,
        )
        .solve(&[None; 2])
        .attained
    };
    assert!(!attained([0.0, 1.0, 2.0, 3.0], Penalty::None));
    assert!(!attained([0.0, 1.0, 1.0, 3.0], Penalty::None));
    assert!(attained([0.0, 1.001, 1.0, 3.0], Penalty::None));
    assert!(attained([0.0, 1.0, 2.0, 3.0], Penalty::Ridge(0.1)));
}
