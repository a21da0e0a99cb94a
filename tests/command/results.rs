//! Numbers against closed forms.

use serde_json::json;

use crate::scratch::{Scratch, assert_near};

#[test]
fn the_lesson_has_its_textbook_values() {
    let scratch = Scratch::new();
    let found = scratch.result("--range -0.5:2.5 --steps 61");
    assert_eq!(
        found["minimum"],
        json!({"theta": [0.0, 1.0], "cost": 0.0, "kind": "global", "unique": true, "in_view": true})
    );
    for (mark, cost) in [14.0 / 6.0, 3.5 / 6.0, 0.0].into_iter().enumerate() {
        assert_near(&found["marks"][mark]["cost"], &[cost], 1e-15);
    }
    assert!(scratch.path("output/curve.png").exists() && scratch.path("output/curve.svg").exists());
}

#[test]
fn the_grid_is_linspace_on_both_axes() {
    for (across, up) in [(3, 5), (5, 3)] {
        let csv = Scratch::new().run(&format!(
            "--range −1:1 --range 0:2 --steps {across}x{up} -o - --format csv"
        ));
        let rows: Vec<Vec<f64>> = csv
            .lines()
            .skip(1)
            .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
            .collect();
        assert_eq!(
            (csv.lines().next(), rows.len()),
            (Some("theta0,theta1,cost"), 15)
        );
        for (index, row) in (0..).zip(rows) {
            let (a, b) = (
                -1.0 + 2.0 * f64::from(index / up) / f64::from(across - 1),
                2.0 * f64::from(index % up) / f64::from(up - 1),
            );
            let cost: f64 = [1.0, 2.0, 3.0]
                .iter()
                .map(|x| (a + b * x - x).powi(2) / 6.0)
                .sum();
            assert_near(&json!(row), &[a, b, cost], 1e-13);
        }
    }
}

#[test]
fn a_line_through_the_origin_is_not_called_global() {
    let found = Scratch::new().result("--points '1,300 2,500' --range 0:100");
    assert_eq!(
        (&found["minimum"]["kind"], &found["minimum"]["in_view"]),
        (&json!("constrained"), &json!(false))
    );
    assert_near(&found["minimum"]["theta"], &[0.0, 260.0], 1e-12);
    assert_near(&found["full_fit"]["theta"], &[100.0, 200.0], 1e-12);
}

#[test]
fn cost_reads_standard_input_and_named_parameters() {
    let output = Scratch::new()
        .command("cost - --at w=200,b=110")
        .write_stdin("1,300\n2,500\n")
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("J = 50 at θ₀ = 110, θ₁ = 200")
            && text.contains("MSE = 100, RMSE = 10, MAE = 10"),
        "{text}"
    );
}

#[test]
fn standardised_slopes_are_per_deviation() {
    let found = Scratch::new().result("cost --scale standard");
    assert_near(
        &found["minimum"]["theta"],
        &[2.0, (2.0f64 / 3.0).sqrt()],
        1e-14,
    );
}

#[test]
fn words_can_be_the_two_classes() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "x,result\n0,yes\n0,no\n0,no\n1,yes\n1,Yes\n1,no\n");
    assert_near(
        &scratch.result("cost a.csv --loss logistic")["minimum"]["theta"],
        &[0.5f64.ln(), 4f64.ln()],
        1e-10,
    );
}

#[test]
fn dips_are_ranked_and_poles_are_not_minima() {
    let scratch = Scratch::new();
    // The slope is 12a(a + 1)(a − 2).
    let found = scratch.result("--function '3*a^4 - 4*a^3 - 12*a^2' --range a=-2:3.1");
    assert_near(&found["minimum"]["theta"], &[2.0], 1e-7);
    assert_near(&found["local_minima"][0]["theta"], &[-1.0], 1e-7);
    let rosenbrock =
        scratch.result("--function '(1-a)^2 + 100*(b-a^2)^2' --range a=-2:2.1 --range b=-1:3");
    assert!(
        rosenbrock["minimum"]["theta"] == json!([1.0, 1.0]) && rosenbrock["local_minima"].is_null()
    );
    for pole in ["1/a", "log(a)"] {
        assert!(
            scratch.result(&format!("--function {pole} --range a=-1:2.3"))["minimum"].is_null(),
            "{pole}"
        );
    }
}

#[test]
fn errors_stand_under_the_point_that_they_are_of() {
    // Through the origin the best slope is 7/5, which leaves residuals of 0.6 and 1.2.
    let summary = Scratch::new().run("cost --points '1,2.6 2,2.2' --fix theta0=0");
    let mut after_minimum = summary
        .lines()
        .skip_while(|line| !line.starts_with("Minimum"));
    assert!(
        after_minimum.nth(1).unwrap().contains("MSE = 0.9,"),
        "{summary}"
    );
}

#[test]
fn no_level_is_dropped_in_silence() {
    let scratch = Scratch::new();
    let bowl = "--function a^2+b^2+5 --range a=-1:1 --range b=-1:1";
    assert!(
        scratch
            .refusal(&format!("{bowl} --levels +1,+2"), 2)
            .contains("--relative")
    );
    let output = scratch
        .command(&format!("{bowl} --levels 1,5.5,9"))
        .output()
        .unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("--levels 1, 9:")
    );
}
