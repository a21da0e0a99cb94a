//! A table's message or note leads to the right fit when it is followed.

use crate::scratch::{Scratch, assert_near};

#[test]
fn every_remedy_works() {
    let cases: [(&[u8], &str, &[f64]); 5] = [
        (b"x;y\n1;1,250\n2;2,500\n", "--decimal comma", &[0.0, 1.25]),
        (
            b"Trial A\n1 6 13\n2 8 18\n3 5 13\n",
            "--header no",
            &[0.0, 1.0, 2.0],
        ),
        (b"x y\n1 5 11\n2 3 7\n3 4 9\n", "--header yes", &[1.0, 2.0]),
        (
            b"smoker,cost\nno,1\nyes,4\nno,3\nyes,6\n",
            "-x 1",
            &[2.0, 3.0],
        ),
        (
            b"x,won\n-1,no\n-1,yes\n1,no\n1,yes\n",
            "--loss logistic",
            &[0.0, 0.0],
        ),
    ];
    let scratch = Scratch::new();
    for (table, remedy, theta) in cases {
        scratch.write("a.txt", table);
        let message = scratch.refusal("cost a.txt", 1);
        assert!(message.contains(remedy), "{message}");
        let result = scratch.result(&format!("cost a.txt {remedy}"));
        assert_near(&result["minimum"]["theta"], theta, 1e-9);
    }
}

#[test]
fn an_encoding_is_named_by_its_label() {
    let scratch = Scratch::new();
    let units = "x,y\n1,£3\n2,£5\n".encode_utf16();
    scratch.write(
        "a.csv",
        units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert!(scratch.refusal("cost a.csv", 1).contains("--encoding"));
    assert!(
        scratch
            .refusal("cost a.csv --encoding ansi", 2)
            .contains("windows-1252")
    );
    let result = scratch.result("cost a.csv --encoding utf-16le");
    assert_near(&result["minimum"]["theta"], &[1.0, 2.0], 1e-12);
}

#[test]
fn the_summary_says_what_was_left_out_and_how_columns_are_coded() {
    let scratch = Scratch::new();
    let rows = "No,day,paid,sum\n1,2020-01-01,no,3\n2,2021-01-01,yes,4\n3,2023-01-01,no,9\n";
    scratch.write("a.csv", rows);
    let summary = scratch.run("cost a.csv");
    assert!(summary.contains("No (an identifier)"), "{summary}");
    assert!(
        summary.contains("day is in years since 2020-01-01"),
        "{summary}"
    );
    assert!(
        scratch
            .run("cost a.csv -x paid")
            .contains("paid: 0 = no, 1 = yes")
    );
}
