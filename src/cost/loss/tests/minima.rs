//! Solutions of random tables, against their neighbours and against other methods.

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use proptest::prelude::*;

use super::{Model, lattice_column, losses, models};
use crate::cost::loss::{Loss, Penalty};
use crate::testing::seeded;

/// A table with the dependence, ties and exact fits that courses bring.
fn odd_columns(random: &mut fastrand::Rng, classifies: bool) -> Vec<Vec<f64>> {
    let rows = random.choice([2, 3, 4, 6, 9, 15, 40]).unwrap();
    let mut columns: Vec<Vec<f64>> = Vec::new();
    for _ in 0..random.usize(1..7) {
        let fresh = lattice_column(random, rows);
        let column = match (random.u8(..8), columns.as_slice()) {
            (0, [.., a, b]) => a.iter().zip(b).map(|(a, b)| a + b).collect(),
            (1, [.., a]) => a.clone(),
            (2, _) => vec![fresh[0]; rows],
            (3, _) => fresh.iter().map(|&x| f64::from(x > 1.0)).collect(),
            (4, _) => fresh.iter().map(|x| x + random.f64()).collect(),
            _ => fresh,
        };
        columns.push(column);
    }
    let noise = random.choice([0.0, 1.0, 1.0]).unwrap();
    let mut target = lattice_column(random, rows);
    for (row, y) in target.iter_mut().enumerate() {
        let signal = columns[0][row] - columns[columns.len() / 2][row] / 2.0;
        *y = match classifies {
            true if row < 2 => row as f64,
            true => f64::from(signal + 2.0 * *y > 0.0),
            false => signal + noise * *y,
        };
    }
    columns.push(target);
    columns
}

/// Gives each column a unit from 10^−reach to 10^reach.
fn in_odd_units(
    random: &mut fastrand::Rng,
    columns: &[Vec<f64>],
    reach: i32,
    classifies: bool,
) -> Vec<Vec<f64>> {
    let mut scaled = columns.to_vec();
    for column in &mut scaled[..columns.len() - usize::from(classifies)] {
        let unit = 10f64.powi(random.i32(-reach..=reach));
        for value in column {
            *value *= unit;
        }
    }
    scaled
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// What rounding in the predictions can add to a cost of about `cost`.
fn rounding(model: &Model, theta: &[f64], cost: f64) -> f64 {
    let terms = model.features.iter().zip(&theta[1..]);
    let parts: f64 = terms.map(|(x, slope)| largest(x) * slope.abs()).sum();
    let error = 1e-13 * (parts + largest(&model.target));
    let exact = model.loss.value(error) - model.loss.value(0.0);
    1e-9 * cost + model.rows() as f64 * 4.0 * (exact + (exact * cost).sqrt())
}

#[track_caller]
fn assert_no_neighbour_is_lower(model: &Model, theta: &[f64], first_free: usize) {
    let least = model.plain_cost(theta);
    let allowed = least - rounding(model, theta, least);
    let mut random = fastrand::Rng::with_seed(0);
    for trial in 0..100 {
        let mut nearby = theta.to_vec();
        for j in first_free..theta.len() {
            let column = j
                .checked_sub(1)
                .map_or(1.0, |j| largest(&model.features[j]));
            let unit = if theta[j] != 0.0 && trial % 2 == 0 {
                theta[j]
            } else {
                largest(&model.target) / column.max(1e-100)
            };
            if random.bool() {
                nearby[j] += unit * (random.f64() - 0.5) * 0.1f64.powi(2 + trial % 5);
            }
        }
        let cost = model.plain_cost(&nearby);
        assert!(
            cost >= allowed,
            "{least} at {theta:?} loses to {cost} at {nearby:?}"
        );
    }
}

fn least_absolute_by_linear_programme(model: &Model, price: f64) -> f64 {
    let mut programme = Problem::new(OptimizationDirection::Minimize);
    let mut signed =
        |weight: f64| [(); 2].map(|()| programme.add_var(weight, (0.0, f64::INFINITY)));
    let theta = [0.0, price, price].map(&mut signed);
    let residuals: Vec<_> = (0..model.rows()).map(|_| signed(1.0)).collect();
    for (row, residual) in residuals.into_iter().enumerate() {
        let entries = [1.0, model.features[0][row], model.features[1][row]];
        let terms = theta.into_iter().zip(entries).chain([(residual, 1.0)]);
        let terms: Vec<_> = terms
            .flat_map(|([up, down], x)| [(up, x), (down, -x)])
            .collect();
        programme.add_constraint(terms, ComparisonOp::Eq, model.target[row]);
    }
    let solution = programme.solve().unwrap().into_solution().unwrap();
    solution.objective() / model.rows() as f64
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_nearby_theta_undercuts_a_solution(
        model in models(3..80usize),
        intercept in prop::option::of(-1.0..1.0),
    ) {
        let solution = model.solve_with(&[intercept, None, None]);
        if solution.attained {
            assert_no_neighbour_is_lower(&model, &solution.theta, usize::from(intercept.is_some()));
        }
    }

    #[test]
    fn least_absolute_error_agrees_with_a_linear_programme(
        any_loss in models(2..40usize),
        price in 0..4u8,
    ) {
        let price = f64::from(price);
        let model = Model { loss: Loss::Absolute, penalty: Penalty::Lasso(price), ..any_loss };
        let expected = least_absolute_by_linear_programme(&model, price);
        prop_assert!((model.least_cost() - expected).abs() < 1e-9);
    }

    #[test]
    fn units_never_change_an_unpenalised_fit(loss in losses(), seed: u64) {
        prop_assume!(loss.is_convex());
        let mut random = fastrand::Rng::with_seed(seed);
        let columns = odd_columns(&mut random, loss.classifies());
        let scaled = in_odd_units(&mut random, &columns, 30, true);
        let [plain, scaled] = [columns, scaled].map(|table| Model::new(table, loss, Penalty::None));
        let [expected, found] = [plain.solve(), scaled.solve()];
        prop_assert_eq!((found.attained, found.unique), (expected.attained, expected.unique));
        let least = plain.plain_cost(&expected.theta);
        prop_assert!((scaled.plain_cost(&found.theta) - least).abs() < 1e-9 * (1.0 + least));
    }

    #[test]
    fn odd_tables_in_mixed_units_are_solved(loss in losses(), seed: u64) {
        let model = odd_model(loss, seed);
        let solution = model.solve();
        if solution.attained {
            assert_no_neighbour_is_lower(&model, &solution.theta, 0);
        }
    }
}

fn odd_model(loss: Loss, seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let columns = odd_columns(&mut random, loss.classifies());
    let reach = random.choice([0, 4, 12, 30]).unwrap();
    let scaled = in_odd_units(&mut random, &columns, reach, loss.classifies());
    let strength = 10f64.powi(random.i32(-reach..=reach));
    let penalties = [
        Penalty::None,
        Penalty::Ridge(strength),
        Penalty::Lasso(strength),
    ];
    Model::new(scaled, loss, random.choice(penalties).unwrap())
}
