//! What a page holds. `page/check` tests what it does, in a browser.

use std::fmt::Write;

use crate::scratch::Scratch;

/// A table whose values can be searched for: each x ends in .4321, and each y in .8765.
fn with_table(rows: usize) -> Scratch {
    let mut table = "student,x,unused,y\n".to_owned();
    for row in 0..rows {
        let (x, y) = (row % 97, row % 89 + row % 97);
        writeln!(table, "Zyx{row},{x}.4321,{row}.5555,{y}.8765").unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("grades.csv", table);
    scratch
}

/// The summary and the page.
fn page(scratch: &Scratch, options: &str) -> (String, String) {
    let summary = scratch.run(&format!("grades.csv -x x -y y {options} -o a.html"));
    (summary, String::from_utf8(scratch.read("a.html")).unwrap())
}

#[test]
fn a_page_holds_the_columns_in_use_and_says_so() {
    let (summary, html) = page(&with_table(30), "--loss absolute --show fit,contour");
    assert!(summary.contains("holds 30 rows of x, y"), "{summary}");
    assert_eq!(html.matches("29.4321").count(), 1);
    for private in ["Zyx", "student", "unused", ".5555", "grades"] {
        assert!(!html.contains(private), "{private}");
    }
}

#[test]
fn squared_error_needs_no_rows_however_many_there_are() {
    let (summary, html) = page(&with_table(60_000), "--show contour");
    assert!(summary.contains("holds no rows"), "{summary}");
    assert!(!html.contains(".4321,") && html.len() < 120_000);
}

#[test]
fn too_many_rows_are_refused_with_a_remedy() {
    let message = with_table(50_001).refusal("grades.csv -x x -y y --loss huber -o a.html", 2);
    assert!(
        message.contains("50000 rows") && message.contains("sample"),
        "{message}"
    );
}

#[test]
fn a_hidden_minimum_is_not_in_the_page() {
    let scratch = Scratch::new();
    let is_given_away = |options: &str| {
        let figure =
            "--points '1,2 3,7' --range 0:5 --mark none --descend 0.01 --show curve,history";
        scratch.run(&format!("{figure} {options} -o a.html"));
        let html = String::from_utf8(scratch.read("a.html")).unwrap();
        !(html.contains(r#""rules":[]"#) && html.contains(r#""marked":[]"#))
    };
    assert!(is_given_away("") && !is_given_away("--minimum off"));
}

#[test]
fn homework_draws_no_descent_that_was_not_asked_for() {
    let scratch = Scratch::new();
    let draws_descent = |options: &str| {
        scratch.run(&format!("--show curve,history {options} -o a.html"));
        let html = String::from_utf8(scratch.read("a.html")).unwrap();
        html.contains("A descent")
    };
    assert!(draws_descent("") && draws_descent("--minimum off --descend auto"));
    assert!(!draws_descent("--minimum off"));
}

#[test]
fn what_the_script_cannot_keep_true_is_a_still_figure() {
    let scratch = Scratch::new();
    for options in [
        "--descend 0.1,0.3 --split",
        "--example rents --model a*x^b --sweep b --profile --descend 0.00001 --iterations 3",
    ] {
        scratch.run(&format!("{options} -o a.html"));
        let html = String::from_utf8(scratch.read("a.html")).unwrap();
        assert!(
            html.contains("<svg") && !html.contains("<script"),
            "{options}"
        );
    }
}
