//! Descents against their closed forms.

use crate::scratch::{Scratch, assert_near};

#[test]
fn each_step_on_a_parabola_multiplies_by_one_factor() {
    let found = Scratch::new()
        .result("--function x^2 --range x=-12:12 --start 10 --descend 0.05,1.1 --iterations 10");
    assert_near(
        &found["descents"][0]["theta"],
        &[10.0 * 0.9f64.powi(10)],
        1e-12,
    );
    assert_near(
        &found["descents"][1]["theta"],
        &[10.0 * 1.2f64.powi(10)],
        1e-12,
    );
    assert!(found["descents"][0]["diverged"] == false && found["descents"][1]["diverged"] == true);
}

#[test]
fn two_steps_up_a_constant_slope_follow_each_rule() {
    let command = "--function 2*x --range x=-5:1 --start 0 --descend 0.1 --iterations 2 --optimizer gd,momentum,nesterov,rmsprop,adam";
    let found = Scratch::new().result(command);
    let rmsprop = 0.1 / 0.01f64.sqrt() + 0.1 / 0.0199f64.sqrt();
    for (path, distance) in [0.4, 0.2 + 0.38, 0.38 + 0.542, rmsprop, 0.2]
        .into_iter()
        .enumerate()
    {
        assert_near(&found["descents"][path]["theta"], &[-distance], 1e-6);
    }
}

#[test]
fn divergence_stays_finite_and_names_the_stable_rate() {
    let found = Scratch::new().result("--points '1,300 2,500' --descend 0.8 --iterations 5000");
    assert!(found["descents"][0]["diverged"] == true && found["descents"][0]["cost"].is_f64());
    assert_near(
        &found["largest_stable_rate"],
        &[4.0 / (3.5 + 11.25f64.sqrt())],
        1e-12,
    );
}

#[test]
fn batches_follow_their_seed_and_the_automatic_rate_goes_downhill() {
    let scratch = Scratch::new();
    let end = |seed: u8| {
        scratch.result(&format!(
            "--example rents --descend auto --batch-size 4 --seed {seed}"
        ))["descents"][0]
            .take()
    };
    assert!(end(1) == end(1) && end(1) != end(2) && end(1)["diverged"] == false);
}

#[test]
fn a_recorded_path_is_matched_by_its_column_names() {
    let scratch = Scratch::new();
    scratch.write("run.csv", "step,w,b,loss\n0,0,0,9\n1,0.5,0.25,9\n");
    assert_near(
        &scratch.result("--show contour --path run.csv")["descents"][0]["theta"],
        &[0.25, 0.5],
        0.0,
    );
}

#[test]
fn a_long_run_makes_no_larger_a_file() {
    let scratch = Scratch::new();
    let size = |count: u32| {
        scratch
            .run(&format!(
                "--example rents --descend 1e-4 --iterations {count} -o - --format svg"
            ))
            .len()
    };
    assert!(size(1_000_000) < size(1000) + 500);
}
