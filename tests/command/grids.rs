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

#[test]
fn x_and_y_choose_from_a_wider_table() {
    let mut log = "loss,seconds,b,a,accuracy\n".to_owned();
    for (row, line) in bowl().lines().skip(1).enumerate() {
        let cells: Vec<&str> = line.split(',').collect();
        log += &format!("{},{row}.5,{},{},0.{row}\n", cells[2], cells[1], cells[0]);
    }
    let scratch = with_grid(&log);
    let found = scratch.result("--grid g.csv -x a,b -y loss -o a.svg");
    assert_near(&found["minimum"]["theta"], &[0.75, 4.5], 0.0);
    assert_near(&found["minimum"]["cost"], &[0.3125], 0.0);
    assert!(scratch.refusal("--grid g.csv", 1).contains("-x"));
}

#[test]
fn a_matrix_has_its_first_parameter_along_the_top() {
    let found = with_grid(",1,2,4\n30,9,8,7\n10,6,,1\n20,5,4,3\n").result("--grid g.csv -o a.svg");
    assert_near(&found["minimum"]["theta"], &[4.0, 10.0], 0.0);
    assert_near(&found["minimum"]["cost"], &[1.0], 0.0);
}

/// `numpy.array([9, 4, 1, 4], "u1")`.
fn npy() -> Vec<u8> {
    let header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (4,), }\n";
    let length = (header.len() as u16).to_le_bytes();
    [&b"\x93NUMPY\x01\x00"[..], &length, header, &[9, 4, 1, 4]].concat()
}

#[test]
fn a_piped_grid_is_the_same_as_a_saved_one() {
    let scratch = Scratch::new();
    for (contents, options) in [(npy(), "--range a=0:3"), (bowl().into_bytes(), "")] {
        scratch.write("saved", &contents);
        scratch.run(&format!("--grid saved {options} -o saved.csv"));
        let mut piped = scratch.command(&format!("--grid - {options} -o piped.csv"));
        piped.write_stdin(contents).assert().success();
        assert!(scratch.read("piped.csv") == scratch.read("saved.csv"));
    }
}

#[test]
fn an_array_has_no_columns_to_choose() {
    let scratch = Scratch::new();
    scratch.write("g.npy", npy());
    let refusal = scratch.refusal("--grid g.npy --range a=0:3 -y loss", 2);
    assert!(refusal.contains("-y") && refusal.contains("--grid"));
}

#[test]
fn a_manifests_default_columns_leave_a_grid_alone() {
    let scratch = with_grid(&bowl());
    let manifest = "[defaults]\ny = 'rent'\n[[figure]]\ngrid = 'g.csv'\noutput = 'a.svg'\n";
    scratch.write("course.toml", manifest);
    scratch.run("build course.toml");
    assert!(scratch.read("a.svg").starts_with(b"<svg"));
}
