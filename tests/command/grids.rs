//! Costs that were computed elsewhere.

use crate::scratch::{Scratch, assert_near};

/// (a − 1)² + (b − 4)² on uneven axes, highest `a` first.
fn bowl() -> String {
    let mut table = "a,b,loss\n".to_owned();
    for a in [3.0, 1.5, 0.75, -2.0] {
        for b in [1.0, 2.0, 4.5, 8.0] {
            table += &format!(
                "{a},{b},{}\n",
                f64::powi(a - 1.0, 2) + f64::powi(b - 4.0, 2)
            );
        }
    }
    table
}

fn with_grid(table: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("g.csv", table);
    scratch
}

#[test]
fn the_minimum_is_the_lowest_sample_and_no_better() {
    let found = with_grid(&bowl()).result("--grid g.csv --show surface,contour -o a.svg");
    assert_near(&found["minimum"]["theta"], &[0.75, 4.5], 0.0);
    assert_near(&found["minimum"]["cost"], &[0.3125], 0.0);
    assert_eq!(found["minimum"]["kind"], "lowest-found");
}

#[test]
fn a_grid_that_jplot_wrote_reads_back_whole() {
    let scratch = Scratch::new();
    for ranges in ["--range -0.5:2.5", "--range -1:1 --range 0:2 --steps 7x5"] {
        scratch.run(&format!("{ranges} -o first.csv"));
        scratch.run("--grid first.csv -o second.csv -o a.svg");
        assert!(scratch.read("first.csv") == scratch.read("second.csv"));
        assert!(scratch.refusal("first.csv", 1).contains("--grid"));
        scratch.run("cost first.csv -y cost");
    }
}

#[test]
fn prices_called_cost_are_still_data() {
    let found = with_grid("units,cost\n1,5\n2,7\n3,9\n").result("cost g.csv");
    assert_near(&found["minimum"]["theta"], &[3.0, 2.0], 1e-12);
}

#[test]
fn a_ragged_or_repeated_grid_is_refused_at_its_point() {
    let ragged = bowl().replace("1.5,2,4.25\n", "");
    assert!(
        with_grid(&ragged)
            .refusal("--grid g.csv", 1)
            .contains("a = 1.5, b = 2 has no row")
    );
    let repeated = bowl() + "3,8,1\n";
    assert!(
        with_grid(&repeated)
            .refusal("--grid g.csv", 1)
            .contains("a = 3, b = 8 is given twice")
    );
}

#[test]
fn a_missing_cost_is_a_gap() {
    let gapped = bowl().replace("0.75,4.5,0.3125", "0.75,4.5,");
    let found = with_grid(&gapped).result("--grid g.csv -o a.svg");
    assert_near(&found["minimum"]["theta"], &[1.5, 4.5], 0.0);
}

#[test]
fn a_run_is_drawn_on_it_but_none_is_made_up() {
    let scratch = with_grid(&bowl());
    scratch.write("run.csv", "b,a\n8,3\n2,1.5\n");
    scratch.write("wide.csv", "a,b\n9,9\n3,8\n4,4\n1.5,2\n");
    let wide = scratch.result("--grid g.csv --path wide.csv --show contour,history -o a.svg");
    assert_near(&wide["descents"][0]["theta"], &[1.5, 2.0], 0.0);
    let found = scratch.result("--grid g.csv --path run.csv -o a.svg");
    assert_near(&found["descents"][0]["cost"], &[4.25], 0.0);
    assert!(
        scratch
            .refusal("--grid g.csv --descend 0.1", 2)
            .contains("--path")
    );
    assert!(
        scratch
            .refusal("--grid g.csv -o g.csv", 2)
            .contains("overwrite")
    );
}
