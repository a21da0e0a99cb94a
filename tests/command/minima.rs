//! What the minimum of a cost that is not convex is called, and where it is put.

use std::f64::consts::{PI, SQRT_2};

use serde_json::Value;

use crate::scratch::{Scratch, assert_near};

/// The report on a function of `a`, or of `a` and `b`.
fn report(function: &str, ranges: &str) -> Value {
    let mut arguments = format!("--function '{function}' -o grid.csv");
    for (name, range) in ["a", "b"].iter().zip(ranges.split(' ')) {
        arguments += &format!(" --range {name}={range}");
    }
    Scratch::new().result(&arguments)
}

#[track_caller]
fn assert_minimum(function: &str, ranges: &str, kind: &str, theta: &[f64]) -> Value {
    let found = report(function, ranges);
    assert_eq!(found["minimum"]["kind"], kind, "{function}");
    assert_near(&found["minimum"]["theta"], theta, 1e-7);
    found
}

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

#[test]
fn textbook_minima_are_proved() {
    let cases: [(&str, &str, &[f64]); 8] = [
        ("a^2 + a*b + b^2 - 3*a", "-5:5 -5:5", &[2.0, -1.0]),
        ("0.26*(a^2 + b^2) - 0.48*a*b", "-9:10 -10:8", &[0.0, 0.0]),
        ("(1 - a)^2 + 100*(b - a^2)^2", "-2:2 -1:3", &[1.0, 1.0]),
        ("abs(a) + abs(b - 0.3)", "-1:1.3 -1:1", &[0.0, 0.3]),
        ("-7*ln(a) - 3*ln(1 - a)", "0:1", &[0.7]),
        ("sqrt(a)", "-1:2", &[0.0]),
        ("a^2", "0:1", &[0.0]),
        (
            "-cos(a)*cos(b)*exp(-(a - pi)^2 - (b - pi)^2)",
            "-100:100 -100:100",
            &[PI, PI],
        ),
    ];
    for (function, ranges, theta) in cases {
        let found = assert_minimum(function, ranges, "global", theta);
        assert_eq!(found["minimum"]["unique"], true, "{function}");
    }
}

#[test]
fn a_dip_is_local_when_something_is_lower_however_far_off() {
    assert_minimum("a^3 - 3*a", "-1.5:3", "local", &[1.0]);
    assert_minimum("a^2 - 1e-20*a^4", "-1:1", "local", &[0.0]);
    assert_minimum(
        "a^2 - 1e7*exp(-(1e5*(a - 987.6))^2)",
        "-1:1",
        "local",
        &[0.0],
    );
}

#[test]
fn a_dip_narrower_than_the_grid_is_found() {
    let well = "a^2 + b^2 - 3*exp(-1e10*((a - 1.2345)^2 + (b + 0.321)^2))";
    let found = assert_minimum(well, "-2:2 -2:2", "global", &[1.2345, -0.321]);
    assert_near(&found["local_minima"][0]["theta"], &[0.0, 0.0], 1e-9);
}

#[test]
fn a_bottom_that_only_rounding_flattens_is_one_point() {
    for (function, at) in [("1 + a^8", 0.0), ("1 + (a - 0.3)^20", 0.3)] {
        let found = assert_minimum(function, "-2:2", "global", &[at]);
        assert_eq!(found["minimum"]["unique"], true, "{function}");
    }
}

#[test]
fn plateaus_valleys_and_equal_dips_are_not_unique() {
    for (function, ranges) in [
        ("max(0, 1 - a)", "-2:3"),
        ("(a*b - 1)^2", "-3:3 -3:3"),
        ("sin(a)", "4:5.5"),
    ] {
        let found = report(function, ranges);
        assert_eq!(found["minimum"]["kind"], "global", "{function}");
        assert_eq!(found["minimum"]["unique"], false, "{function}");
        assert_eq!(count(&found["local_minima"]), 0, "{function}");
    }
}

#[test]
fn a_slope_too_slight_for_the_values_still_leads_to_the_edge() {
    assert_minimum("ln(1 + exp(-a))", "-50:50", "edge", &[50.0]);
    assert_minimum(
        "sigmoid(a) + b^2",
        "-1000:1000 -1:1",
        "edge",
        &[-1000.0, 0.0],
    );
}

#[test]
fn rounding_noise_is_no_dip() {
    // The series is 1/2 + a/6 + …
    let found = report("(exp(a) - 1 - a)/a^2", "0:1");
    assert_eq!(found["minimum"]["kind"], "edge");
    assert_near(&found["minimum"]["cost"], &[0.5], 1e-4);
    let found = assert_minimum("(exp(a) - 1 - a)/a^2", "-1:1", "edge", &[-1.0]);
    assert_eq!(count(&found["local_minima"]), 0);
}

#[test]
fn a_deep_cusp_is_no_pole_and_a_weak_pole_is_no_dip() {
    let found = assert_minimum("ln(1e-8 + abs(a^2 - 2))", "0:2", "global", &[SQRT_2]);
    assert_near(&found["minimum"]["cost"], &[1e-8_f64.ln()], 1e-6);
    assert!(report("a^2 + 0.1*ln(abs(a^2 - 2))", "0:2")["minimum"].is_null());
}

#[test]
fn a_pole_is_found_where_rounding_hides_its_sign() {
    let function = "(sqrt(a + 0.2) + sigmoid(a))/((a - 2)/(a + 1.2) + exp(1.8*a)) + 0.1*a^2";
    assert!(report(function, "-3:3.1")["minimum"].is_null());
}

#[test]
fn every_dip_is_listed() {
    let rastrigin = "20 + a^2 - 10*cos(2*pi*a) + b^2 - 10*cos(2*pi*b)";
    let found = assert_minimum(rastrigin, "-5.12:5.12 -5.12:5.12", "global", &[0.0, 0.0]);
    assert_eq!(count(&found["local_minima"]), 11 * 11 - 1);
    // Six crests and troughs along each axis, of which half the pairs have opposite signs.
    let found = report("sin(a)*sin(b)", "-10:10 -10:10");
    assert_eq!(count(&found["local_minima"]), 6 * 6 / 2 - 1);
}

#[test]
fn saddles_are_reported_where_there_is_no_dip() {
    let cases: [(&str, &str, &[f64]); 3] = [
        ("(a - 0.2)^2 - b^2", "-1:1 -1:1", &[0.2, 0.0]),
        ("a^3 - 3*a*b^2", "-1:1.2 -1:1.1", &[0.0, 0.0]),
        ("a^3", "-1:1.3", &[0.0]),
    ];
    for (function, ranges, theta) in cases {
        let found = report(function, ranges);
        assert_eq!(found["minimum"]["kind"], "edge", "{function}");
        assert_eq!(count(&found["saddles"]), 1, "{function}");
        assert_near(&found["saddles"][0]["theta"], theta, 1e-7);
    }
    for (function, ranges) in [
        ("-a^2 - b^2", "-1:1 -1:1"),
        ("a^3 + 0.001*a", "-1:1"),
        ("(a^2 - 1)^2 + b^2", "-2:2 -1:1"),
    ] {
        assert_eq!(count(&report(function, ranges)["saddles"]), 0, "{function}");
    }
}

#[test]
fn a_fixed_parameter_makes_a_proof_constrained() {
    let found = Scratch::new().result("--function '(a - c)^2 + c' --range a=0:3 --fix c=2");
    assert_eq!(found["minimum"]["kind"], "constrained");
}

#[test]
fn a_fit_is_proved_over_every_parameter_that_is_free() {
    let scratch = Scratch::new();
    let arguments = "--points '0,2.02 1,2.37 2,2.68 3,2.82 4,2.93' --model 'tanh(p*x) + q'";
    let free = scratch.result(&format!("cost {arguments}"));
    assert_eq!(free["minimum"]["kind"], "global");
    let fixed = scratch.result(&format!("cost {arguments} --fix q=2.1"));
    assert_eq!(fixed["minimum"]["kind"], "constrained");
    assert_eq!(fixed["full_fit"]["theta"], free["minimum"]["theta"]);
}

#[test]
fn a_saddle_is_found_however_wide_the_range() {
    for reach in [0.01, 1.0, 2.0, 5.0, 1000.0] {
        let ranges = format!("--range a=-{reach}:{reach} --range b=-{reach}:{reach}");
        let found = Scratch::new().result(&format!("--function a^2-b^2 {ranges} -o a.svg"));
        assert_near(&found["saddles"][0]["theta"], &[0.0, 0.0], 1e-9 * reach);
    }
}

#[test]
fn entropy_is_zero_at_the_edge_of_its_domain() {
    let summary = Scratch::new().run("--function=-p*log2(p)-(1-p)*log2(1-p) --range p=0:1");
    assert!(summary.contains("Minimum  J = 0 at"), "{summary}");
}

#[test]
fn a_value_that_is_only_approached_at_a_jump_is_no_minimum() {
    for (function, ranges) in [
        ("(a - 1)^2 + floor(a)", "0.1:3"),
        ("5 + (a - 1/3)^2 + floor(3*a)", "0.1:3"),
        ("floor(a) - a", "0.1:2.5"),
        ("a^2 + abs(a)/a", "-1:1.3"),
        ("abs(a^2 - 2) + sign(a^2 - 2)", "0.1:3"),
        ("(a - 1)^2 + floor(a) + (b - 0.3)^2", "0.1:3 -1:1"),
        ("(a + b - 1)^2 + floor(a + b)", "0.1:2 0.1:2"),
    ] {
        assert!(report(function, ranges)["minimum"].is_null(), "{function}");
    }
}

#[test]
fn a_value_that_is_taken_at_a_jump_is_a_minimum() {
    for (function, range, at) in [
        ("(a - 1)^2 + ceil(a)", "0.1:3", 1.0),
        ("(a - 1/3)^2 + ceil(3*a)", "0.1:3", 1.0 / 3.0),
        ("a - floor(a)", "0.1:1.7", 1.0),
        ("(a - 0.5)^2 + floor(a)", "0.1:3", 0.5),
    ] {
        assert_near(&report(function, range)["minimum"]["theta"], &[at], 1e-7);
    }
    let plateau = report("abs(floor(a))", "-2:3");
    assert_near(&plateau["minimum"]["cost"], &[0.0], 0.0);
}

#[test]
fn a_very_wide_range_does_not_round_the_minimum_away() {
    for function in ["(a - 1)^2", "(a - 1)^2 + (a - 1)^4"] {
        assert_minimum(function, "-1e10:1e10", "global", &[1.0]);
    }
}

#[test]
fn slopes_along_the_edge_and_valleys_hide_no_dip() {
    // Each has its dips at a = b = kπ: five from −7 to 7, in a narrow slanting valley.
    for function in [
        "abs(sin(a)) + 9*abs(b - a) + 0.01*a^2",
        "sin(a)^2 + 300*(b - a)^2 + 1e-9*a^2",
    ] {
        let found = report(function, "-7:7 -7.3:8.9");
        assert_eq!(count(&found["local_minima"]), 4, "{function}");
    }
}

#[test]
fn a_far_excursion_does_not_set_the_frame() {
    let found = Scratch::new().result("--descend 10/(t+1) -o a.svg");
    let [from, to] = ["from", "to"].map(|end| found["sweep"][0][end].as_f64().unwrap());
    assert!((-5.0..1.0).contains(&from) && (1.0..5.0).contains(&to));
}

#[test]
fn a_parameter_near_zero_is_framed_by_its_effect() {
    // The first point lies below the line y = x, so r is best at 0. The targets are under 10.
    let arguments = "--points '1,0.7 2,1.9 4,4 8,8.1' --model 'sqrt(r^2 + (k*x)^2)' -o a.svg";
    let found = Scratch::new().result(arguments);
    let reach = found["sweep"][0]["to"].as_f64().unwrap();
    assert!((1.0..20.0).contains(&reach), "{reach}");
}
