//! Typed models and functions.

use std::f64::consts::{PI, TAU};

use crate::scratch::{Scratch, assert_near};

/// 3 × 2⁻ˣ.
const HALVING: &str = "--points '0,3 1,1.5 2,0.75 3,0.375'";

#[test]
fn a_model_is_fitted_and_framed_unaided() {
    let found = Scratch::new().result(&format!("{HALVING} --model a*exp(-k*x) --show fit,contour"));
    assert_eq!(found["parameters"], serde_json::json!(["a", "k"]));
    assert_near(&found["minimum"]["theta"], &[3.0, 2f64.ln()], 1e-12);
    assert_eq!(found["minimum"]["in_view"], true);
}

#[test]
fn absolute_error_ignores_an_outlier_exactly() {
    let points = "--points '0,3 1,1.5 2,0.75 2.5,9 3,0.375 4,0.1875'";
    let found = Scratch::new().result(&format!("cost {points} --model a*r^x --loss absolute"));
    assert_near(&found["minimum"]["theta"], &[3.0, 0.5], 1e-12);
}

#[test]
fn a_penalty_spares_the_intercept() {
    let scratch = Scratch::new();
    // With x centred, ridge shrinks the slope to Σxy / (Σx² + λ) and leaves the mean.
    let found = scratch.result("cost --points '-1,8 0,10 1,12' --model q*x+p --ridge 2");
    assert_near(&found["minimum"]["theta"], &[1.0, 10.0], 1e-12);
}

#[test]
fn a_normal_likelihood_is_least_at_the_mean_and_deviation() {
    let scratch = Scratch::new();
    scratch.write("h.csv", "height\n2\n4\n4\n4\n5\n5\n7\n9\n");
    let function = "--function sum(ln(s)+(height-mu)^2/(2*s^2))";
    let found = scratch.result(&format!("h.csv {function} --range mu=0:9 --range s=1:5"));
    assert_near(&found["minimum"]["theta"], &[5.0, 2.0], 1e-7);
}

#[test]
fn a_model_that_is_undefined_on_a_row_names_it() {
    let message = Scratch::new().refusal(&format!("{HALVING} --model a*ln(x)+b"), 1);
    assert!(
        message.contains("--model") && message.contains("x = 0"),
        "{message}"
    );
}

#[test]
fn a_misspelt_feature_is_not_fitted_as_a_parameter() {
    let message = Scratch::new().refusal(&format!("{HALVING} --model a*exp(-k*tim)"), 2);
    assert!(
        message.contains("no feature") && message.contains("tim"),
        "{message}"
    );
}

#[test]
fn a_redundant_parameter_leaves_a_modest_fit_that_is_not_unique() {
    let scratch = Scratch::new();
    // The line through these has J = 4/21, and the one through the origin J = 19/63.
    let points = "--points '1,2 2,5 4,7'";
    for (model, cost) in [("w2*(w1*x+b1)+b2", 4.0 / 21.0), ("a*b*x", 19.0 / 63.0)] {
        let found = scratch.result(&format!("{points} --model {model} -o a.svg"));
        assert_near(&found["minimum"]["cost"], &[cost], 1e-10);
        assert_eq!(found["minimum"]["unique"], false);
        for axis in found["sweep"].as_array().unwrap() {
            assert!(axis["to"].as_f64().unwrap() - axis["from"].as_f64().unwrap() < 100.0);
        }
    }
}

#[test]
fn a_typed_cross_entropy_has_no_gap_where_the_sigmoid_saturates() {
    let found =
        Scratch::new().result("--function '-ln(1 - sigmoid(a))' --range a=0:60 --mark 50 -o a.svg");
    assert_near(&found["marks"][0]["cost"], &[50.0], 1e-12);
}

#[test]
fn a_model_does_not_turn_the_target_into_a_feature() {
    assert!(Scratch::new().refusal("--model a*y", 2).contains("-y"));
}

#[test]
fn powers_that_rounding_has_merged_are_refused_under_any_loss() {
    let scratch = Scratch::new();
    let rows: String = (2000..2025)
        .map(|year| format!("{year},{}\n", year % 7))
        .collect();
    scratch.write("years.csv", rows);
    for options in ["", "--loss absolute", "--ridge 0"] {
        assert!(
            scratch
                .refusal(&format!("cost years.csv --degree 8 {options}"), 2)
                .contains("--degree")
        );
    }
}

#[test]
fn a_sigmoid_is_not_applied_twice() {
    let scratch = Scratch::new();
    let options = "cost --points '0,0 1,1 2,0 3,1' --loss logistic --model";
    for chance in ["sigmoid(w*x+b)", "1/(1+exp(-w*x-b))"] {
        let message = scratch.refusal(&format!("{options} {chance}"), 2);
        assert!(message.contains("applies the sigmoid itself"), "{message}");
    }
    assert!(
        scratch
            .run(&format!("{options} w*sigmoid(x)+b"))
            .contains("global minimum")
    );
}

/// Writes `curve` at `times` to w.csv with six decimals, as a logger would.
fn record(scratch: &Scratch, times: impl Iterator<Item = f64>, curve: impl Fn(f64) -> f64) {
    let rows: String = times.map(|t| format!("{t:.6},{:.6}\n", curve(t))).collect();
    scratch.write("w.csv", format!("t,y\n{rows}"));
}

#[test]
fn a_wave_is_found_at_its_own_frequency() {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (rows, is_even) in [(50, true), (50, false), (5000, true), (5000, false)] {
        let span = f64::from(rows) / 7.0;
        let (frequency, phase) = (0.5 + 2.5 * random.f64(), 0.5 + 5.0 * random.f64());
        let time = |row| {
            if is_even {
                f64::from(row) / 7.0
            } else {
                span * random.f64()
            }
        };
        let times: Vec<f64> = (0..rows).map(time).collect();
        let wave = |t: f64| 2.0 * (TAU * frequency * t + phase).sin();

        record(&scratch, times.iter().copied(), wave);
        let found = scratch.result("cost w.csv --model a*sin(2*pi*f*t+p)");
        assert_near(&found["minimum"]["theta"], &[2.0, frequency, phase], 1e-4);
        assert_eq!(found["minimum"]["unique"], false);

        record(&scratch, times.iter().copied(), |t| {
            (-0.3 * t).exp() * wave(t)
        });
        let found = scratch.result("cost w.csv --model a*exp(-g*t)*sin(2*pi*t/T+p)");
        assert_near(
            &found["minimum"]["theta"],
            &[2.0, 0.3, frequency.recip(), phase],
            1e-4,
        );
    }
}

#[test]
fn a_guess_or_range_chooses_among_aliases() {
    let scratch = Scratch::new();
    let times = (0..50).map(|row| f64::from(row) / 7.0);
    record(&scratch, times, |t| 2.0 * (TAU * 1.1 * t + 1.0).sin());
    for (options, frequency, phase) in [
        ("--guess f=1", 1.1, 1.0),
        ("--guess f=85", 85.1, 1.0),
        ("--guess f=6", 5.9, PI - 1.0),
        ("--range f=8:9", 8.1, 1.0),
        ("--range f=0.5:20", 1.1, 1.0),
    ] {
        let found = scratch.result(&format!(
            "w.csv --model a*sin(2*pi*f*t+p) {options} -o a.svg"
        ));
        assert_near(&found["minimum"]["theta"], &[2.0, frequency, phase], 1e-3);
    }
}

#[test]
fn a_level_valley_is_a_minimum_that_is_not_unique() {
    // Every a and c with a(6 − c) = 3 and 4 ≤ c < 6 fits the last row and predicts 0 for the others.
    for (first, cost) in [(0, 0.0), (-1, 0.1)] {
        let options = format!("cost --points '1,{first} 2,0 3,0 4,0 6,3' --model a*relu(x-c)");
        let found = Scratch::new().result(&options);
        assert_near(&found["minimum"]["cost"], &[cost], 1e-12);
        assert_eq!(found["minimum"]["unique"], false);
    }
}

#[test]
fn a_sigmoid_that_steepens_into_a_step_has_no_minimum() {
    let points = "--points '0,0 1,0.1 2,0 3,0 4,0.6 5,1.3 6,0.8 7,1'";
    for model in ["b/(1+exp(-(c+d*x)))", "b*sigmoid(k*(x-m))"] {
        let found = Scratch::new().result(&format!("cost {points} --model {model}"));
        assert!(found["minimum"].is_null(), "{model}: {found}");
    }
}
