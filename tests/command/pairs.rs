//! Options whose meaning changes when they are given together.

use crate::scratch::{Scratch, assert_near};

/// Its minimum is at (2, 2). With a ≤ 1 it is at (1, 1).
const BOUNDED: &str = "--function '(a-2)^2+(b-a)^2' --bound a=:1 --steps 11 -o a.csv";

#[test]
fn every_optimizer_keeps_to_a_bound_and_finds_the_minimum_on_it() {
    let scratch = Scratch::new();
    for optimizer in [
        "gd@0.1",
        "momentum@0.05",
        "adam@0.05",
        "newton",
        "line-search",
    ] {
        for start in ["", "--start -1,3"] {
            let result = scratch.result(&format!(
                "{BOUNDED} --optimizer {optimizer} --iterations 600 {start}"
            ));
            assert_near(&result["descents"][0]["theta"], &[1.0, 1.0], 1e-5);
        }
    }
}

#[test]
fn options_that_contradict_each_other_are_both_named() {
    let scratch = Scratch::new();
    for (arguments, names) in [
        (format!("{BOUNDED} --mark 2,0"), ["--mark", "--bound"]),
        (format!("{BOUNDED} --note 2,0:here"), ["--note", "--bound"]),
        (
            format!("{BOUNDED} --descend 0.1 --start 2,0"),
            ["--start", "--bound"],
        ),
        ("--sigma 1 --ridge 1:10".to_owned(), ["--sigma", "--ridge"]),
        (
            "--degree 0 --lasso 1:10".to_owned(),
            ["--degree", "--lasso"],
        ),
    ] {
        let message = scratch.refusal(&arguments, 2);
        assert!(names.iter().all(|name| message.contains(name)), "{message}");
    }
}

#[test]
fn newton_climbs_a_likelihood_whose_peak_is_narrow_and_far_from_zero() {
    let scratch = Scratch::new();
    // Their mean is 1005, and their standard deviation 2.
    let values = "1002\n1004\n1004\n1004\n1005\n1005\n1007\n1009\n";
    scratch.write("v.csv", format!("v\n{}", values.repeat(4)));
    let result = scratch.result(
        "v.csv --log-likelihood '-sum((v-m)^2/(2*s^2)+ln(s))' --bound s=0: --optimizer newton --steps 11 -o a.csv",
    );
    assert_near(&result["descents"][0]["theta"], &[1005.0, 2.0], 1e-8);
}

#[test]
fn rounding_left_by_terms_that_cancel_is_printed_as_zero() {
    let scratch = Scratch::new();
    for (function, minimum) in [
        ("-20*exp(-0.2*abs(a))-exp(cos(2*pi*a))+20+e", "J = 0 at"),
        ("abs(a)+1e-17", "J = 1e-17 at"),
    ] {
        let summary = scratch.run(&format!("--function '{function}' --range a=-2:2 -o a.csv"));
        assert!(summary.contains(minimum), "{summary}");
    }
}

#[test]
fn a_default_gives_way_to_a_figures_own_options() {
    let scratch = Scratch::new();
    scratch.write(
        "figures.toml",
        "[defaults]\nexample = 'rents'\nlevels = 5\nrelative = true\n\
         [[figure]]\nconfidence = 95\noutput = 'region.svg'\n\
         [[figure]]\nholdout = 0.3\ndescend = 'auto'\nshow = 'history'\noutput = 'history.svg'\n",
    );
    scratch.run("build figures.toml");
    for (name, options) in [
        ("region.svg", "--confidence 95 --relative"),
        ("history.svg", "--holdout 0.3 --descend auto --show history"),
    ] {
        scratch.run(&format!("--example rents {options} -o alone.svg"));
        assert!(scratch.read(name) == scratch.read("alone.svg"), "{name}");
    }
}
