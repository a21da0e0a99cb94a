//! `--holdout`, and the degree or λ as an axis.

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_near};

/// The least-squares line is y = 2x, with x̄ = 0 and Σx² = 2.
const TRAINING: &str = "x,y\n-1,-3\n0,2\n1,1\n";
/// Its columns are in another order.
const HELD_OUT: &str = "y,x\n2,2\n-1,-1\n";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("train.csv", TRAINING);
    scratch.write("test.csv", HELD_OUT);
    scratch
}

/// J on `HELD_OUT` of the line through the origin with this slope.
fn held_out_cost(slope: f64) -> f64 {
    5.0 * (slope - 1.0).powi(2) / 4.0
}

fn table(scratch: &Scratch, options: &str) -> (String, Vec<Value>) {
    scratch.run(&format!("{options} -o table.csv"));
    let text = String::from_utf8(scratch.read("table.csv")).unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    let rows = rows.lines().map(|row| {
        let cells = row.split(',').map(|cell| cell.parse::<f64>().unwrap());
        json!(cells.collect::<Vec<_>>())
    });
    (header.to_owned(), rows.collect())
}

#[test]
fn each_lambda_has_the_closed_form_fit_scored_without_its_penalty() {
    let scratch = scratch();
    type Slope = fn(f64) -> f64;
    let slopes: [(&str, Slope); 2] = [
        ("ridge", |lambda| 4.0 / (2.0 + lambda)),
        ("lasso", |lambda| (4.0 - lambda).max(0.0) / 2.0),
    ];
    for (penalty, slope) in slopes {
        let options = format!("train.csv --holdout test.csv --{penalty} 0.5:8 --steps 5");
        let (header, rows) = table(&scratch, &options);
        assert_eq!(header, "lambda,cost,holdout,theta0,theta1");
        assert_eq!(rows.len(), 5);
        for (row, lambda) in rows.iter().zip([0.5, 1.0, 2.0, 4.0, 8.0]) {
            let slope = slope(lambda);
            let cost = (6.0 + 2.0 * (slope - 2.0).powi(2)) / 6.0;
            assert_near(row, &[lambda, cost, held_out_cost(slope), 0.0, slope], 1e-9);
        }
        assert_eq!(rows[4][4] == 0.0, penalty == "lasso");
        let chosen = &scratch.result(&options)["chosen"];
        assert_near(&chosen["value"], &[2.0], 1e-12);
        assert_near(&chosen["theta"], &[0.0, 1.0], 1e-9);
    }
}

#[test]
fn each_degree_is_fitted_and_training_cost_alone_chooses_none() {
    let scratch = scratch();
    let (header, rows) = table(&scratch, "train.csv --degree 0:2");
    assert_eq!(header, "degree,cost,theta0,theta1,theta2");
    assert_near(&rows[0], &[0.0, 14.0 / 6.0, 0.0, 0.0, 0.0], 1e-9);
    assert_near(&rows[1], &[1.0, 1.0, 0.0, 2.0, 0.0], 1e-9);
    assert_near(&rows[2], &[2.0, 0.0, 2.0, 2.0, -3.0], 1e-9);
    let found = scratch.result("train.csv --degree 0:2 --show fit,curve,coefficients -o a.svg");
    assert!(found["chosen"].is_null() && found["minimum"].is_null() && found["degree"].is_null());
}

#[test]
fn held_out_rows_change_neither_the_fit_nor_the_scaling() {
    let scratch = scratch();
    for model in ["", "--scale standard", "--model a*x+b", "--loss huber:9"] {
        let alone = scratch.result(&format!("cost train.csv {model}"));
        let found = scratch.result(&format!("cost train.csv {model} --holdout test.csv"));
        assert_eq!(found["minimum"]["theta"], alone["minimum"]["theta"]);
        assert_near(&found["minimum"]["holdout"], &[held_out_cost(2.0)], 1e-7);
    }
}

#[test]
fn held_out_rows_are_weighed_by_their_own_sigma() {
    let scratch = Scratch::new();
    scratch.write("train.csv", "x,y,err\n-1,-3,1\n0,2,1\n1,1,1\n");
    scratch.write("test.csv", "err,x,y\n4,2,2\n0.5,-1,-1\n");
    let (_, rows) = table(
        &scratch,
        "train.csv --sigma err --holdout test.csv --degree 0:1",
    );
    assert_near(&rows[0], &[0.0, 14.0, 4.25, 0.0, 0.0], 1e-9);
    assert_near(&rows[1], &[1.0, 6.0, 4.25, 0.0, 2.0], 1e-9);
}

#[test]
fn a_share_parts_the_rows_and_follows_the_seed() {
    let scratch = Scratch::new();
    // Each y is a bit of its own, so the mean of the training rows says which they are.
    let targets: Vec<u32> = (0..10).map(|row| 1 << row).collect();
    let rows = targets.iter().map(|y| format!("{},{y}\n", y % 7));
    scratch.write("bits.csv", format!("x,y\n{}", rows.collect::<String>()));
    let mut splits = Vec::new();
    for seed in [1, 1, 2] {
        let options = format!("cost bits.csv --degree 0 --holdout 0.3 --seed {seed}");
        let minimum = &scratch.result(&options)["minimum"];
        let mean = minimum["theta"][0].as_f64().unwrap();
        let fitted = (7.0 * mean).round() as u32;
        assert_eq!(fitted.count_ones(), 7);
        let held_out = targets.iter().filter(|&y| y & fitted == 0);
        let squares: f64 = held_out.map(|&y| (f64::from(y) - mean).powi(2)).sum();
        assert_near(&minimum["holdout"], &[squares / 6.0], 1e-6);
        splits.push(fitted);
    }
    assert!(splits[0] == splits[1] && splits[0] != splits[2]);
}

#[test]
fn a_second_files_words_and_dates_take_the_training_codes() {
    let scratch = Scratch::new();
    // y is the days since the first date, and 10 more for a yes.
    let training = "2024-01-01,no,0\n2024-01-02,yes,11\n2024-01-04,no,3\n2024-01-07,yes,16\n";
    scratch.write("train.csv", format!("day,smoker,y\n{training}"));
    scratch.write(
        "test.csv",
        "day,smoker,y\n2024-01-11,yes,22\n2024-01-21,yes,30\n",
    );
    let options = "cost train.csv -x day,smoker --holdout test.csv";
    assert_near(&scratch.result(options)["minimum"]["holdout"], &[1.0], 1e-6);
    scratch.write("test.csv", "day,smoker,y\n2024-01-11,maybe,22\n");
    assert!(scratch.refusal(options, 1).contains("'maybe'"));
    scratch.write("test.csv", "day,y\n2024-01-11,22\n");
    assert!(scratch.refusal(options, 1).contains("'smoker'"));
}

#[test]
fn held_out_rows_of_one_class_keep_its_code() {
    let scratch = Scratch::new();
    // At x = 1, three in four are of the later class.
    for [no, yes] in [["fail", "pass"], ["2", "4"]] {
        let training = format!("x,y\n0,{no}\n0,{yes}\n1,{no}\n1,{yes}\n1,{yes}\n1,{yes}\n");
        scratch.write("train.csv", training);
        scratch.write("test.csv", format!("x,y\n1,{yes}\n1,{yes}\n"));
        let found = scratch.result("cost train.csv --loss logistic --holdout test.csv");
        assert_near(&found["minimum"]["holdout"], &[-0.75f64.ln()], 1e-7);
    }
}

#[test]
fn early_stopping_finds_a_step_that_a_long_run_does_not_keep() {
    let scratch = scratch();
    let found = scratch.result(
        "train.csv --holdout test.csv --descend 0.0001 --iterations 100000 --show history -o a.svg",
    );
    let slope = |step: i32| 2.0 * (1.0 - (1.0 - 0.0001 * 2.0 / 3.0_f64).powi(step));
    let cost = |step: i32| held_out_cost(slope(step));
    let best = (0..100_000).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    assert_eq!(found["descents"][0]["holdout"]["step"], json!(best));
}

#[test]
fn frames_walk_along_the_axis_and_end_on_the_still() {
    let scratch = scratch();
    scratch.run("train.csv --holdout test.csv --degree 0:2 --show fit,curve -o {n}.svg -o all.svg");
    let frames = scratch.files().into_iter().filter(|(path, _)| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with(|first: char| first.is_ascii_digit())
    });
    let frames: Vec<Vec<u8>> = frames.map(|(_, bytes)| bytes).collect();
    assert_eq!(frames.len(), 4);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
    assert_eq!(frames[3], scratch.read("all.svg"));
}

#[test]
fn what_cannot_be_drawn_is_refused_by_name() {
    let scratch = scratch();
    for (options, names) in [
        ("--holdout 0.99", ["--holdout", "fit"]),
        ("--holdout 0.01", ["--holdout", "hold out"]),
        ("--holdout 30", ["--holdout", "between 0 and 1"]),
        (
            "--holdout 0.3 --function a^2 --range a=0:1",
            ["--holdout", "--function"],
        ),
        ("--holdout test.csv -o test.csv", ["test.csv", "-o"]),
        ("--show coefficients", ["--show", "--lasso"]),
        ("--lasso 0:10", ["--lasso", "above 0"]),
        ("--degree 0:2 --ridge 1:10", ["--degree", "--ridge"]),
        ("--degree 0:2 --ridge 1,10", ["--degree", "--ridge"]),
        ("--lasso 1:10 --ridge 1", ["--lasso", "--ridge"]),
        ("--degree 0:2 --model a*x", ["--degree", "--model"]),
        ("--degree 0:2 --descend 0.1", ["--degree", "--descend"]),
        ("--degree 0:2 --show contour", ["--degree", "--show"]),
    ] {
        let message = scratch.refusal(options, 2);
        assert!(names.iter().all(|name| message.contains(name)), "{message}");
    }
}
