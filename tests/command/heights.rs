//! `--maximize`, `--relative` and logarithmic ranges.

use crate::scratch::{Scratch, assert_near};

fn last_column(csv: Vec<u8>) -> Vec<f64> {
    let text = String::from_utf8(csv).unwrap();
    let cells = text
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap());
    cells.map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn a_maximised_function_is_reported_with_its_own_sign() {
    let scratch = Scratch::new();
    let options = "--function 5-(a-1)^2 --range a=0:3 --steps 4 --maximize --relative --mark 3 \
        --descend 0.25 --start 3 --iterations 1 -o grid.csv";
    let found = scratch.result(options);
    assert!(found.get("minimum").is_none() && found.get("grid_minimum").is_none());
    assert_near(&found["maximum"]["theta"], &[1.0], 1e-9);
    assert_near(&found["maximum"]["cost"], &[5.0], 1e-12);
    assert_near(&found["grid_maximum"]["cost"], &[5.0], 0.0);
    assert_near(&found["marks"][0]["cost"], &[1.0], 0.0);
    assert_near(&found["descents"][0]["cost"], &[4.0], 0.0);
    assert_eq!(last_column(scratch.read("grid.csv")), [4.0, 5.0, 4.0, 1.0]);
    let summary = scratch.run(options);
    assert!(summary.contains("Maximum  J = 5 at a = 1"), "{summary}");
    assert!(
        !summary.contains("inim") && !summary.contains("Cost"),
        "{summary}"
    );
}

#[test]
fn a_maximised_grid_takes_a_paths_values_as_they_are() {
    let scratch = Scratch::new();
    scratch.write("scores.csv", "c,score\n0.1,0.5\n1,0.7\n10,0.9\n100,0.6\n");
    scratch.write("run.csv", "c,cost\n0.1,0.5\n5,0.85\n");
    let found = scratch.result("--grid scores.csv --maximize --path run.csv -o a.svg");
    assert_near(&found["maximum"]["theta"], &[10.0], 0.0);
    assert_eq!(found["maximum"]["kind"], "highest-found");
    assert_eq!(found["sweep"][0]["log"], true);
    assert_near(&found["descents"][0]["cost"], &[0.85], 0.0);
}

#[test]
fn a_logarithmic_range_finds_minima_at_its_small_end() {
    let scratch = Scratch::new();
    let found =
        scratch.result("--function (ln(a)+20)^2*(ln(a)+15)^2 --range a=1e-12:1e3:log -o a.svg");
    let mut logarithms = [&found["minimum"], &found["local_minima"][0]]
        .map(|minimum| minimum["theta"][0].as_f64().unwrap().ln());
    logarithms.sort_by(f64::total_cmp);
    assert_near(&logarithms.as_slice().into(), &[-20.0, -15.0], 1e-6);
}

#[test]
fn a_loss_is_swept_at_the_points_of_a_logarithmic_range() {
    let scratch = Scratch::new();
    scratch.run("--loss absolute --range 0.01:100:log --steps 5 -o grid.csv");
    // The lesson's mean x is 2.
    let expected = [0.01, 0.1, 1.0, 10.0, 100.0].map(|slope: f64| 2.0 * (slope - 1.0).abs());
    assert_near(
        &last_column(scratch.read("grid.csv")).into(),
        &expected,
        1e-10,
    );
}

#[test]
fn pairs_without_a_meaning_are_refused() {
    let scratch = Scratch::new();
    for (options, named) in [
        ("--maximize", "--function"),
        (
            "--example signals --ridge 1 --constraint --relative",
            "--relative",
        ),
        ("--function -1/a^2 --range a=-1:1 --relative", "--relative"),
        ("--range 0:1:log", "above 0"),
        ("--range 0:1 --range 1:9:log --equal", "--equal"),
    ] {
        let message = scratch.refusal(options, 2);
        assert!(message.contains(named), "{options}: {message}");
    }
}

#[test]
fn a_densitys_tail_is_not_taken_for_rounding_noise() {
    let options = "--function 3*exp(-(a-1.1)^2) --range a=-10:12 --maximize --mark 11.1 -o a.svg";
    let summary = Scratch::new().run(options);
    // 3e⁻¹⁰⁰
    assert!(summary.contains("J = 1.11602e-43"), "{summary}");
}
