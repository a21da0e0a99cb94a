//! Functions that fit and frame themselves, bounds, and compared functions.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_near};

/// Their mean is 5, and their standard deviation 2.
const VALUES: &str = "v\n2\n4\n4\n4\n5\n5\n7\n9\n";
const NORMAL: &str = "v.csv --function 'sum((v - m)^2/(2*s^2) + ln(s))'";

fn costs(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(&scratch.run(&format!("{arguments} --json"))).unwrap();
    report["costs"].as_array().unwrap().clone()
}

#[test]
fn a_function_is_fitted_and_framed_unaided() {
    let scratch = Scratch::new();
    for (function, theta) in [
        ("(x-30)^2+3*(y+0.5)^2+x*y", &[33.0, -6.0][..]),
        ("100*(x2-x1^2)^2+(2-x1)^2", &[2.0, 4.0]),
        ("(a-1)^2+(b-c)^2+(c-4)^2", &[1.0, 4.0, 4.0]),
        ("abs(a-1)+abs(a-b)+abs(c+2*b)", &[1.0, 1.0, -2.0]),
        ("-exp(-(a-300)^2)", &[300.0]),
        ("e^a-a", &[0.0]),
    ] {
        let minimum =
            &scratch.result(&format!("--function {function} --steps 11 -o a.csv"))["minimum"];
        assert_near(&minimum["theta"], theta, 1e-8);
        assert_eq!(minimum["in_view"], true, "{function}");
    }
}

#[test]
fn a_function_with_no_minimum_asks_for_a_range() {
    let scratch = Scratch::new();
    for function in [
        "3*a+b",
        "a*b",
        "1+exp(-a)",
        "(a-b)^2+exp(-a)",
        "ln(a)",
        "-1/a^2",
        "a^2+c --range a=0:1",
    ] {
        let message = scratch.refusal(&format!("--function {function}"), 2);
        assert!(message.contains("--range"), "{function}: {message}");
    }
}

#[test]
fn a_bare_range_goes_to_the_first_free_variable() {
    let found = Scratch::new().result("--function q*(x-1)^2 --fix q=2 --range -2:4");
    assert_eq!(found["sweep"][0]["parameter"], "x");
}

#[test]
fn a_bound_lets_a_likelihood_be_proved() {
    let scratch = Scratch::new();
    scratch.write("v.csv", VALUES);
    let found = scratch.result(&format!("{NORMAL} --bound s=0:"));
    assert_near(&found["minimum"]["theta"], &[5.0, 2.0], 1e-9);
    assert_eq!(found["minimum"]["kind"], "global");
    assert!(found["sweep"][1]["from"].as_f64().unwrap() >= 0.0);
}

#[test]
fn a_pole_at_a_bound_is_not_proved_away() {
    let found = Scratch::new().result("--function 10*(s-2)^2+ln(s) --bound s=0: --range 1:3");
    assert_eq!(found["minimum"]["kind"], "local");
}

#[test]
fn a_minimum_may_lie_on_a_bound() {
    let scratch = Scratch::new();
    scratch.write("v.csv", VALUES);
    let found = scratch.result(&format!(
        "{NORMAL} --bound m=6:,s=0: --range m=0:9 --range s=1:4"
    ));
    assert_near(&found["minimum"]["theta"], &[6.0, 5f64.sqrt()], 1e-6);
    assert_eq!(found["minimum"]["kind"], "constrained");
    assert_eq!(found["sweep"][0]["from"], 6.0);
}

#[test]
fn a_bounded_model_is_the_best_fit_on_its_bound() {
    let scratch = Scratch::new();
    let points = "cost --points '0,3 1,1.5 2,0.75 3,0.375 4,1'";
    for loss in ["squared", "absolute"] {
        for (model, bound, fix) in [
            ("p+q*x", "q=0:", "q=0"),
            ("p+q*x", "p=:1,q=-5:5", "p=1"),
            ("a*exp(-k*x)", "k=0:0.1", "k=0.1"),
            ("a*exp(-k*x)", "a=0:2", "a=2"),
        ] {
            let fit = |option: String| {
                let found =
                    scratch.result(&format!("{points} --model {model} --loss {loss} {option}"));
                found["minimum"]["cost"].as_f64().unwrap()
            };
            let (bounded, fixed) = (fit(format!("--bound {bound}")), fit(format!("--fix {fix}")));
            assert!(
                (bounded - fixed).abs() < 1e-9,
                "{loss} {model} {bound}: {bounded}, {fixed}"
            );
        }
    }
}

#[test]
fn what_contradicts_a_bound_is_refused() {
    let scratch = Scratch::new();
    for other in [
        "--range a=-2:-1",
        "--fix a=-1",
        "--guess a=-1",
        "--bound a=:3",
    ] {
        let message = scratch.refusal(&format!("--function a^2+b^2 --bound a=0: {other}"), 2);
        assert!(
            message.contains("--bound") && message.contains(&other[..5]),
            "{message}"
        );
    }
    assert!(scratch.refusal("--bound theta1=0:", 2).contains("--model"));
}

#[test]
fn functions_and_fixed_values_are_compared() {
    let scratch = Scratch::new();
    for (options, names, heights) in [
        (
            "--function 'hinge: max(0, 1 - z)' --function z^2",
            ["hinge", "z^2"],
            [5.0, 16.0],
        ),
        (
            "--function abs(z)^q --fix q=0.5,3",
            ["q = 0.5", "q = 3"],
            [2.0, 64.0],
        ),
    ] {
        let found = costs(&scratch, &format!("{options} --range z=-5:5 --mark -4"));
        let each = |path| Value::from_iter(found.iter().map(|cost| cost.pointer(path).cloned()));
        assert_eq!(each("/name"), json!(names));
        assert_near(&each("/marks/0/cost"), &heights, 1e-12);
    }
    let message = scratch.refusal("--function a^q --function q*a --fix q=1,2", 2);
    assert!(message.contains("--function") && message.contains("--fix"));
}

#[test]
fn the_special_functions_have_their_known_values() {
    let found = Scratch::new().result("--function lgamma(a)+erf(10*a+2) --mark 0.5");
    assert_near(
        &json!([found["marks"][0]["cost"]]),
        &[PI.sqrt().ln() + 1.0],
        1e-14,
    );
    assert_near(&found["minimum"]["theta"], &[1.461_632_144_968_362], 1e-10);
}
