//! Error bars, profiles and confidence intervals, against closed forms and by simulation.

use std::f64::consts::TAU;

use jplot::request::{Columns, Sigma, Source};
use jplot::{Fit, Progress, Request};

use crate::scratch::{Scratch, assert_near};

/// The normal quantile of a 95% interval, and Student's with 3 degrees of freedom, from tables.
const Z_95: f64 = 1.959_963_984_540_054;
const T_95_WITH_3: f64 = 3.182_446_305_284_263;

const ROWS: [[f64; 3]; 5] = [
    [1.0, 2.1, 0.1],
    [2.0, 3.9, 0.2],
    [3.0, 6.4, 0.4],
    [4.0, 7.7, 0.3],
    [6.0, 12.9, 0.8],
];

fn with_rows() -> Scratch {
    let scratch = Scratch::new();
    let lines = ROWS.map(|[x, y, s]| format!("{x},{y},{s}\n"));
    scratch.write("a.csv", format!("x,y,s\n{}", lines.concat()));
    scratch
}

/// The weighted least-squares line, by the textbook's sums.
struct Line {
    intercept: f64,
    slope: f64,
    squares: f64,
    /// Σw(x − x̄)²
    spread: f64,
}

fn line(weight: impl Fn(f64) -> f64) -> Line {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        ROWS.iter().map(|&[x, y, s]| weight(s) * term(x, y)).sum()
    };
    let total = sum(&|_, _| 1.0);
    let (mean_x, mean_y) = (sum(&|x, _| x) / total, sum(&|_, y| y) / total);
    let spread = sum(&|x, _| (x - mean_x).powi(2));
    let slope = sum(&|x, y| (x - mean_x) * y) / spread;
    let intercept = mean_y - slope * mean_x;
    Line {
        intercept,
        slope,
        squares: sum(&|x, y| (intercept + slope * x - y).powi(2)),
        spread,
    }
}

#[test]
fn a_weighted_line_has_the_textbooks_fit_and_interval() {
    let (scratch, line) = (with_rows(), line(|s| s.powi(-2)));
    let reach = Z_95 / line.spread.sqrt();
    // The intercept is refitted in closed form, and then as a nonlinear parameter.
    for (options, intercept) in [
        ("--sweep theta1", line.intercept),
        ("--model 'a + b*x' --sweep b", line.intercept),
        ("--model 'sinh(a) + b*x' --sweep b", line.intercept.asinh()),
    ] {
        let found = scratch.result(&format!("a.csv --sigma s --confidence 95 {options}"));
        assert_near(&found["minimum"]["theta"], &[intercept, line.slope], 1e-8);
        assert_near(&found["minimum"]["cost"], &[line.squares], 1e-8);
        assert_eq!(found["degrees_of_freedom"], 3);
        let ends = [line.slope - reach, line.slope + reach];
        assert_near(&found["confidence"][0]["interval"], &ends, 1e-8);
    }
}

#[test]
fn least_squares_has_students_interval() {
    let line = line(|_| 1.0);
    let reach = T_95_WITH_3 * (line.squares / 3.0 / line.spread).sqrt();
    let found = with_rows().result("cost a.csv -x x -y y --confidence 95");
    let ends = [line.slope - reach, line.slope + reach];
    assert_near(&found["confidence"][0]["intervals"]["theta1"], &ends, 1e-8);
}

#[test]
fn a_joint_region_has_two_degrees_of_freedom() {
    let found = with_rows().result("a.csv --sigma s --confidence 95");
    let edge = line(|s| s.powi(-2)).squares - 2.0 * 0.05_f64.ln();
    assert_near(&found["levels"], &[edge], 1e-8);
}

#[test]
fn a_normal_mean_has_its_likelihood_ratio_interval() {
    let mean = ROWS.iter().map(|row| row[1]).sum::<f64>() / 5.0;
    let variance = ROWS.iter().map(|row| (row[1] - mean).powi(2)).sum::<f64>() / 5.0;
    let reach = (variance * (Z_95.powi(2) / 5.0).exp_m1()).sqrt();
    let found = with_rows().result(
        "a.csv --log-likelihood '-sum(ln(d) + (y - mu)^2/(2*d^2))' --bound d=0: --sweep mu --confidence 95",
    );
    assert_near(
        &found["confidence"][0]["interval"],
        &[mean - reach, mean + reach],
        1e-7,
    );
}

#[test]
fn a_profile_is_the_best_fit_with_that_value_fixed() {
    let scratch = with_rows();
    for cost in [
        "--model 'c + a*tanh(k*x)' --ridge 0.01",
        "--model 'a*x^k + c' --sigma s",
        "--model 'a*x^k + c' --loss absolute",
        "--model 'a*x^k + c' --lasso 0.1",
        "--model 'k*x + c' --loss huber:0.1",
        "--model 'k*x^a'",
    ] {
        let cost = format!("a.csv -x x -y y {cost}");
        let profile = scratch.result(&format!("{cost} --profile --range k=0.3:2 --mark 0.6"));
        let fixed = scratch.result(&format!("cost {cost} --fix k=0.6"));
        let least = fixed["minimum"]["cost"].as_f64().unwrap();
        assert_near(&profile["marks"][0]["cost"], &[least], 1e-8 * least);
    }
}

#[test]
fn a_profile_changes_to_a_lower_valley() {
    // The well at b = −1 is the lower for a > 0, and that at b = 1 for a < 0.
    let found = Scratch::new()
        .result("--function '(a - 1)^2 + 50*(b^2 - 1)^2 + a*b' --range a=-3:3 --profile --mark -2");
    assert!(found["marks"][0]["theta"][1].as_f64().unwrap() > 0.9);
}

#[test]
fn an_interval_is_open_or_ends_at_a_bound() {
    let scratch = Scratch::new();
    let decay = "--points '0,10 1,0.2 2,-0.1 3,0.1' --model 'a*exp(-k*x)' --sigma 0.5 --sweep k --confidence 95";
    assert!(scratch.result(decay)["confidence"][0]["interval"][1].is_null());
    let bounded = scratch.result(&format!("{decay} --bound k=0:9"));
    assert_eq!(bounded["confidence"][0]["interval"][1], 9.0);
}

#[test]
fn a_bad_sigma_is_named_with_its_line() {
    let scratch = Scratch::new();
    // The last is far below the rows that are sampled first.
    for (cell, above) in [("0", 1), ("-1", 2), ("", 1), ("0", 3000)] {
        let rows: String = (0..above).map(|x| format!("{x},2,0.1\n")).collect();
        scratch.write("a.csv", format!("x,y,s\n{rows}5,3,{cell}\n7,5,0.2\n"));
        let message = scratch.refusal("a.csv --sigma s", 1);
        assert!(
            message.contains(&format!("line {}", above + 2)),
            "{message}"
        );
    }
}

#[test]
fn what_would_mislead_is_refused() {
    let scratch = Scratch::new();

    for (options, naming) in [
        (
            "--example rents --loss absolute --confidence 95",
            "--relative",
        ),
        (
            "--example rents --ridge 1 --confidence 95",
            "--log-likelihood",
        ),
        ("--example rents --confidence 0.95", "percentage"),
        (
            "--points '1,2 2,5' --sigma 1 --confidence 95",
            "degrees of freedom",
        ),
        ("--confidence 95", "exact"),
    ] {
        let message = scratch.refusal(options, 2);
        assert!(message.contains(naming), "{options}: {message}");
    }
}

#[test]
fn a_constraint_is_not_framed_where_its_model_blows_up() {
    let scratch = Scratch::new();
    scratch.copy_assets();
    let found = scratch.result("assets/decay.csv --model 'a*exp(-k*x)' --ridge 1 --constraint");
    assert!(found["sweep"][1]["from"].as_f64().unwrap() > -0.1);
    for (axis, range) in found["sweep"].as_array().unwrap().iter().enumerate() {
        let [from, to] = ["from", "to"].map(|end| range[end].as_f64().unwrap());
        for fit in ["minimum", "unpenalised"] {
            assert!((from..to).contains(&found[fit]["theta"][axis].as_f64().unwrap()));
        }
    }
}

#[test]
fn intervals_cover_the_truth_as_often_as_they_claim() {
    const SETS: usize = 2000;
    const SLOPE: f64 = 2.0;
    let mut random = fastrand::Rng::with_seed(28);
    // Box and Muller's normal deviate.
    let mut normal = || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (TAU * random.f64()).cos();
    for has_sigma in [true, false] {
        let mut request = Request::default();
        request.cost.confidence = vec![68.27, 95.0];
        request.table.x = vec!["x".to_owned()];
        request.table.y = Some("y".to_owned());
        request.table.sigma = has_sigma.then(|| Sigma::Column("s".to_owned()));
        let mut covered = [0.0; 2];
        for _ in 0..SETS {
            let noisy =
                |[x, _, s]: [f64; 3]| 1.0 + SLOPE * x + normal() * if has_sigma { s } else { 0.5 };
            let columns = Columns::new()
                .numbers("x", ROWS.map(|row| row[0]))
                .numbers("y", ROWS.map(noisy))
                .numbers("s", ROWS.map(|row| row[2]));
            request.source = Source::Columns(columns);
            let report = Fit::new(&request, &[], &Progress::default())
                .unwrap()
                .report();
            for (count, level) in covered.iter_mut().zip(&report.costs[0].confidence) {
                let [from, to] = level.intervals[1].1.map(Option::unwrap);
                *count += f64::from((from..to).contains(&SLOPE));
            }
        }
        for (count, share) in covered.into_iter().zip([0.6827, 0.95]) {
            let deviation = (SETS as f64 * share * (1.0 - share)).sqrt();
            assert!(
                (count - SETS as f64 * share).abs() < 3.0 * deviation,
                "{count} at {share}"
            );
        }
    }
}
