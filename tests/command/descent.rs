//! Descents against their closed forms.

use serde_json::Value;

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

const BOWL: &str =
    "--function 0.1*a^2+2*b^2 --range a=-6:2 --range b=-3:3 --start -5,-2 --show history";
const PARABOLA: &str = "--function x^2 --range x=-12:12";

fn paths(arguments: &str) -> Vec<Value> {
    let found = Scratch::new().result(arguments);
    found["descents"].as_array().unwrap().clone()
}

fn verdicts(arguments: &str) -> Vec<bool> {
    let paths = paths(arguments);
    paths.iter().map(|path| path["diverged"] == true).collect()
}

#[test]
fn each_path_has_its_own_decays_and_rate() {
    let found = paths(
        "--function 2*x --range x=-5:1 --start 0 --descend 0.1 --iterations 2 --momentum 0.2 \
         --optimizer gd@0.3,momentum,momentum:0.5,rmsprop:0.75,adagrad@1",
    );
    let rmsprop = 0.1 / 0.25f64.sqrt() + 0.1 / 0.4375f64.sqrt();
    let distances = [1.2, 0.44, 0.5, rmsprop, 1.0 + 0.5f64.sqrt()];
    assert_eq!(found.len(), distances.len());
    for (path, distance) in found.iter().zip(distances) {
        assert_near(&path["theta"], &[-distance], 1e-7);
    }
}

#[test]
fn adam_takes_both_of_its_decays() {
    // The gradients are 2 and then 1.
    let found = paths(&format!(
        "{PARABOLA} --start 1 --iterations 2 --optimizer adam:0.5:0.75@0.5"
    ));
    let second_step = 0.5 * (1.0 / 0.75) / (1.0f64 / 0.4375).sqrt();
    assert_near(&found[0]["theta"], &[0.5 - second_step], 1e-7);
}

#[test]
fn a_schedule_counts_from_zero_and_may_hold_commas() {
    // The factors 1 − 2α are 1/2, 2/3, 3/4, … and their product telescopes.
    let found = paths(&format!(
        "{PARABOLA} --start 10 --iterations 9 --descend 'max(0, 0.5/(t + 2)),0.5'"
    ));
    assert_near(&found[0]["theta"], &[1.0], 1e-12);
    assert_near(&found[1]["theta"], &[0.0], 0.0);
}

#[test]
fn newton_reaches_the_stationary_point_of_a_quadratic_in_one_step() {
    let square = "--range a=-3:3 --range b=-3:3 --start 2,1 --optimizer newton@auto --iterations 1";
    for function in [
        "(a-1)^2-3*(b+2)^2",
        "(a-1)*(b+2)",
        "1e20*(a-1)^2+1e-20*(b+2)^2",
    ] {
        let found = paths(&format!("--function '{function}' {square}"));
        assert_near(&found[0]["theta"], &[1.0, -2.0], 1e-12);
        assert!(found[0]["diverged"] == false);
    }
}

#[test]
fn newton_stops_where_the_hessian_is_singular() {
    let trough = "--function '(a + 3*b)^2' --range a=-1:1 --range b=-1:1 --optimizer newton@1";
    assert_eq!(paths(trough)[0]["iterations"], 0);
    assert!(Scratch::new().run(trough).contains("Hessian is singular"));
}

#[test]
fn line_search_turns_by_right_angles() {
    let after = |iterations: u8| -> Vec<f64> {
        let found = paths(&format!(
            "{BOWL} --optimizer line-search --iterations {iterations}"
        ));
        serde_json::from_value(found[0]["theta"].clone()).unwrap()
    };
    let (first, second) = (after(1), after(2));
    let turn =
        (first[0] + 5.0) * (second[0] - first[0]) + (first[1] + 2.0) * (second[1] - first[1]);
    assert!(turn.abs() < 1e-10 && second != first, "{turn}");
}

#[test]
fn line_search_takes_the_first_dip_and_says_when_there_is_none() {
    let options = "--range x=-20:20 --start 0 --optimizer line-search --iterations 1";
    let found = paths(&format!("--function 'cos(x) - x/2' {options}"));
    assert_near(
        &found[0]["theta"],
        &[7.0 * std::f64::consts::FRAC_PI_6],
        1e-9,
    );
    let summary = Scratch::new().run(&format!("--function 'exp(-x) - x' {options}"));
    assert!(summary.contains("falls without end"), "{summary}");
}

#[test]
fn every_path_runs_from_every_start() {
    let found = paths(&format!(
        "{PARABOLA} --start -4 --start 8 --descend 0.25,0.375 --iterations 1"
    ));
    assert_eq!(found.len(), 4);
    for (path, end) in found.iter().zip([-2.0, 4.0, -1.0, 2.0]) {
        assert_near(&path["theta"], &[end], 0.0);
    }
}

#[test]
fn only_a_cost_that_runs_away_has_diverged() {
    let barely = format!("{PARABOLA} --start 1 --descend 0.9999,1,1.0001 --iterations 1");
    assert_eq!(verdicts(&barely), [false, false, true]);
    // The zigzag has begun to grow, though J is still below its start.
    assert_eq!(
        verdicts(&format!("{BOWL} --descend 0.501 --iterations 40")),
        [true]
    );
    for bounded in [
        "--function 'abs(x)' --range x=-1:1 --start 0.001 --descend 0.3 --iterations 7",
        "--function x^2 --range x=-1:1 --start 1e-12 --optimizer adam@0.1,rmsprop@0.1",
        "--function '(x^2 - 1)^2' --range x=-2:2 --start 1.001 --descend 0.3 --iterations 30",
        "--function 'cos(x)' --range x=-2:2 --start 0.7 --optimizer newton@0.01",
        "--function x^2 --range x=-1:1 --start 1 --optimizer momentum:0.99@0.001 --iterations 60",
    ] {
        assert!(!verdicts(bounded).contains(&true), "{bounded}");
    }
}

#[test]
fn batches_that_jitter_around_the_minimum_have_not_diverged() {
    let data = "--points '0,1 1,0 2,3 3,2 4,5 5,4 6,4' --start 0.5714,0.7143 --batch-size 1";
    for seed in 0..8 {
        let found = verdicts(&format!(
            "{data} --descend 0.0001,0.03,1 --iterations 31 --seed {seed}"
        ));
        assert_eq!(found, [false, false, true], "seed {seed}");
    }
}

#[test]
fn the_automatic_rate_keeps_j_near_a_start_on_a_kink() {
    // The best slopes are 0, where the run starts, so every step overshoots the kink.
    for kinked in ["--lasso 60", "--lasso 6000", "--loss absolute --lasso 60"] {
        let found = Scratch::new().result(&format!(
            "--example signals {kinked} --descend auto --mark 0,0"
        ));
        let cost = |list: &str| found[list][0]["cost"].as_f64().unwrap();
        assert!(cost("descents") <= 1.02 * cost("marks"), "{found}");
        assert!(
            found["descents"][0]["rate"].as_f64().unwrap() >= 1e-6,
            "{found}"
        );
    }
}

#[test]
fn settings_that_cannot_work_are_refused_with_the_reason() {
    let scratch = Scratch::new();
    for (options, reason) in [
        ("--descend '0.1 - t/100'", "at t = 11"),
        ("--descend 1/t", "infinite at t = 0"),
        ("--descend 'k/t'", "--descend"),
        ("--descend fast", "formula in t"),
        ("--optimizer momentum:1@0.1", "below 1"),
        ("--optimizer gd:0.1", "too many decays"),
        ("--optimizer gd@0.1,adam", "adam has no rate"),
        ("--optimizer line-search@1", "drop the rate"),
        (
            "--optimizer line-search --batch-size 1",
            "drop --batch-size",
        ),
        ("--optimizer newton@1 --loss absolute", "curvature"),
    ] {
        let message = scratch.refusal(options, 2);
        assert!(message.contains(reason), "{options}: {message}");
    }
}

#[test]
fn the_stable_rate_of_a_slice_says_what_moves() {
    let scratch = Scratch::new();
    let options = "--points '1,2,3 2,1,5 4,4,6 5,3,9' --descend 0.01";
    assert!(scratch.run(options).contains("moving only θ₀ and θ₁"));
    assert!(
        !scratch
            .run(&format!("{options} --show history"))
            .contains("moving only")
    );
}

#[test]
fn an_automatic_rate_crosses_the_straight_part_of_hubers_loss() {
    let options = "--points '-1,700 0,1000 1,1300' --loss huber --descend auto";
    let found = Scratch::new().result(options);
    // J starts at about 1000.
    assert!(
        found["descents"][0]["cost"].as_f64().unwrap() < 100.0,
        "{found}"
    );
}

#[test]
fn an_automatic_rate_does_not_leap_to_and_fro_over_a_kink() {
    let scratch = Scratch::new();
    for loss in ["absolute", "huber"] {
        for iterations in [99, 100] {
            let options = format!("--loss {loss} --descend auto --iterations {iterations}");
            let found = scratch.result(&format!("--example rents {options}"));
            // J starts at 997, and the floor of the valley is near 100 where the path meets it.
            assert!(
                found["descents"][0]["cost"].as_f64().unwrap() < 160.0,
                "{found}"
            );
        }
    }
}

#[test]
fn compared_models_start_from_one_point() {
    let options = "--example exams --model a*x+b --loss logistic --lasso 1,60 --descend 0.1";
    let printed = Scratch::new().run(&format!("{options} --show history --json"));
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let [first, second] = [0, 1].map(|cost| &report["costs"][cost]["descents"][0]["start"]);
    assert!(first.is_array() && first == second, "{first}, {second}");
}

#[test]
fn a_model_in_other_units_keeps_its_own_start() {
    let scratch = Scratch::new();
    let start_of_last = |scales: &str| {
        let model = "--points '10,3 20,1.5 30,0.8 40,0.4' --model a*exp(-k*x)";
        let printed = scratch.run(&format!(
            "{model} --scale {scales} --descend auto --show history --json"
        ));
        let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
        report["costs"].as_array().unwrap().last().unwrap()["descents"][0]["start"].clone()
    };
    assert!(start_of_last("standard").is_array());
    assert_eq!(start_of_last("none,standard"), start_of_last("standard"));
}

#[test]
fn a_recorded_cost_replaces_only_an_interpolated_one() {
    let scratch = Scratch::new();
    scratch.write("grid.csv", "w,J\n0,0\n2,4\n4,16\n");
    let last_cost = |options: &str, path: &str| {
        scratch.write("run.csv", path);
        scratch.result(&format!("{options} --path run.csv"))["descents"][0]["cost"].take()
    };
    assert_eq!(last_cost("--grid grid.csv", "w,cost\n3,9\n1,1.25\n"), 1.25);
    assert_eq!(last_cost("--grid grid.csv", "w,cost\n3,9\n5,25\n"), 25.0);
    assert_eq!(last_cost("--grid grid.csv", "w,cost\n3,9\n2,\n"), 4.0);
    let function = "--function w^2 --range w=0:4";
    assert_eq!(last_cost(function, "w,cost\n3,9\n1,1.25\n"), 1.0);
}

#[test]
fn a_schedule_is_carried_on_before_the_verdict() {
    // Each step multiplies x by 1 − 2α, so all three begin by climbing. The last rate stays above 1.
    let schedules = "--descend '4.2/(t+1),1.2-t/10,1.1+1/(t+1)' --iterations 2";
    let found = verdicts(&format!("{PARABOLA} --start 1 {schedules}"));
    assert_eq!(found, [false, false, true]);
}

#[test]
fn newtons_rate_is_one_unless_another_is_given() {
    let end = |options: &str| {
        let found = paths(&format!("{PARABOLA} --start 8 --iterations 1 {options}"));
        found.last().unwrap()["theta"][0].clone()
    };
    assert_eq!(end("--optimizer newton"), 0.0);
    assert_eq!(end("--optimizer gd@0.1,newton"), 0.0);
    assert_eq!(end("--optimizer newton --descend 0.5"), 4.0);
}

#[test]
fn the_automatic_rate_goes_downhill_without_a_sawtooth() {
    let scratch = Scratch::new();
    for (cost, start) in [
        ("--example rents --loss huber", "800,5"),
        ("--example rents --loss absolute", "500,7"),
        ("--example signals --lasso 35 --sweep theta1,theta2", "0,0"),
        (
            "--function 'abs(a) + 9*abs(b)' --range a=-5:5 --range b=-5:5",
            "4,0.3",
        ),
    ] {
        let options = format!("{cost} --descend auto --start {start} --mark {start} --steps 5");
        let falls = [97, 98, 99, 100].map(|iterations| {
            let found = scratch.result(&format!("{options} --iterations {iterations} -o a.csv"));
            let cost = |list: &str| found[list][0]["cost"].as_f64().unwrap();
            cost("marks") - cost("descents")
        });
        let is_steady = |[before, after]: &[f64; 2]| *before > 0.0 && *after > 0.95 * before;
        assert!(falls.array_windows().all(is_steady), "{cost}: {falls:?}");
    }
}

#[test]
fn the_automatic_rate_ignores_the_range() {
    let rates = |ranges: &str| -> Vec<Value> {
        let options =
            "--function '(1-a)^2+10*(b-a^2)^2' --start -1,2 --optimizer gd@auto,adam@auto";
        let found = paths(&format!("{options} {ranges}"));
        found.iter().map(|path| path["rate"].clone()).collect()
    };
    assert_eq!(
        rates("--range a=-2:2 --range b=-1:3"),
        rates("--range a=-90:90 --range b=-90:90")
    );
}

#[test]
fn compared_models_start_alike_in_any_order() {
    let start = |ridges: &str| {
        let model = "--points '1,3 2,1.5 3,0.8 4,0.4' --model a*exp(-k*x) --show history";
        paths(&format!("{model} --descend 0.01 --ridge {ridges}"))[0]["start"].clone()
    };
    assert!(start("0,30").is_array());
    assert_eq!(start("0,30"), start("30,0"));
}

#[test]
fn a_recorded_path_can_be_renamed() {
    let scratch = Scratch::new();
    scratch.write("run1.csv", "w\n2\n1.5\n");
    let svg = scratch.run("--path run1.csv --rename 'run1=lr=1/2: fast' -o - --format svg");
    assert!(svg.contains("lr=1/2: fast") && !svg.contains("run1"));
}
