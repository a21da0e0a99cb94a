//! Text gives the same numbers however it was saved, or a fault that names its line.

use proptest::prelude::*;

use super::*;
use crate::request::DecimalMark;
use crate::testing::seeded;

/// A way of saving a table.
#[derive(Clone, Debug)]
struct SaveFormat {
    delimiter: &'static str,
    decimal: char,
    grouped: bool,
    currency: bool,
    line_end: &'static str,
    preamble: &'static str,
    header: bool,
    text_column: bool,
    utf_16: bool,
}

fn save_formats() -> impl Strategy<Value = SaveFormat> {
    let one_of = |values: &'static [&'static str]| prop::sample::select(values);
    let preambles = &[
        "",
        "\u{feff}",
        "Results of trial A\n\n",
        "# made by a script, version 2\n#\n",
    ];
    (
        one_of(&[",", ";", "\t", "   ", "|"]),
        one_of(&["\n", "\r\n", "\r"]),
        one_of(preambles),
        any::<[bool; 6]>(),
    )
        .prop_map(
            |(
                delimiter,
                line_end,
                preamble,
                [comma, grouped, currency, header, text_column, utf_16],
            )| {
                let decimal = if comma { ',' } else { '.' };
                SaveFormat {
                    delimiter,
                    decimal,
                    grouped,
                    currency,
                    line_end,
                    preamble,
                    header,
                    text_column,
                    utf_16,
                }
            },
        )
}

impl SaveFormat {
    fn cell(&self, cents: i64) -> String {
        let (whole, grouping) = (
            cents.abs() / 100,
            if self.decimal == '.' { ',' } else { '.' },
        );
        let whole = match self.grouped && whole >= 1000 {
            true => format!("{}{grouping}{:03}", whole / 1000, whole % 1000),
            false => whole.to_string(),
        };
        let (sign, currency) = (
            if cents < 0 { "-" } else { "" },
            if self.currency { "€" } else { "" },
        );
        let text = format!(
            "{sign}{currency}{whole}{}{:02}",
            self.decimal,
            cents.abs() % 100
        );
        if text.contains(self.delimiter) {
            format!("\"{text}\"")
        } else {
            text
        }
    }

    fn save(&self, rows: &[[i64; 3]]) -> Vec<u8> {
        let line = |label: &str, cells: [String; 3]| {
            let label = self.text_column.then(|| label.to_owned());
            label
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>()
                .join(self.delimiter)
                + "\n"
        };
        let header = self
            .header
            .then(|| line("town", ["größe", "age", "price"].map(str::to_owned)));
        let body: String = rows
            .iter()
            .map(|row| line("\"New York\"", row.map(|cents| self.cell(cents))))
            .collect();
        let text = format!("{}{}{body}", self.preamble, header.unwrap_or_default())
            .replace('\n', self.line_end);
        match self.utf_16 {
            true => "\u{feff}"
                .encode_utf16()
                .chain(text.trim_start_matches('\u{feff}').encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect(),
            false => text.into_bytes(),
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_save_format_gives_the_same_numbers(
        saved_as in save_formats(),
        rows in prop::collection::vec(prop::array::uniform3(-9_999_999i64..9_999_999), 3..12),
    ) {
        let table = read(saved_as.save(&rows)).unwrap();
        let expected: Vec<Vec<f64>> = (0..3).map(|j| rows.iter().map(|row| row[j] as f64 / 100.0).collect()).collect();
        prop_assert_eq!(table.columns, expected);
        prop_assert_eq!(table.names[0] == "größe", saved_as.header);
    }

    #[test]
    fn any_bytes_give_finite_columns_of_one_length_or_a_message(
        noise in prop::collection::vec(any::<u8>(), 0..200),
        soup in "[0-9,;\t \"\r\n.#a-c$-]{0,120}",
    ) {
        for outcome in [read(noise), read(soup)] {
            match outcome {
                Ok(table) => prop_assert!(table.columns.iter().all(|column| {
                    column.len() == table.columns[0].len() && column.iter().all(|value| value.is_finite())
                }), "ragged or infinite"),
                Err(fault) => prop_assert!(!fault.message.is_empty()),
            }
        }
    }
}

#[test]
fn titles_and_notes_around_a_table_are_not_data() {
    let spellings = [
        "\"x\" \"y\"\n\"a\" 1.5 2\n\"b\" 2.5 4\n\"c\" 4 7\n",
        ",x,y\n0,1.5,2\n1,2.5,4\n2,4,7\n",
        "x  car\ty\n1.5\t\"a b\"  2\n2.5\t\"c\"  4\n4\t\"d e f\"  7\n",
        "# x y\n1.5 2\n2.5 4\n4 7\n",
        "x,y\n(m),(kg)\n1.5,2\n2.5,4\n4,7\n",
        "Samples:,3\nx,y\n1.5,2\nGroup B,\n2.5,4\nx,y\n4,7\nSource: a scan\n",
        "x,y,note\n1.5,2\n2.5,4,\"two\nlines\"\n4,7\n",
        "x,y\ncm,kg\n1.5,2\n#2,9\n2.5,4\n4,7\nTotal,13\n",
        "x\ty\n1\t1.5\t2\n3\t2.5\t4\n7\t4\t7\n",
        "A study of 3 rods\n\nFit 1 0.5 0.2\nError 2 0.1 0.3\n\nData: x y\n 1.5 2\n 2.5 4\n 4 7\n",
        "x,y\n1.5,2\n# a,\"b\n2.5,4\n# c,d\"\n4,7\n",
        "# it opens,\"a quote\nx,y\n1.5,2\n2.5,4\n4,7\n",
        "% rods\n@RELATION r\n@attribute 'x' real\n@attribute k {'a, b',c}\n@attribute y real\n@data\n1.5,'a, b',2\n% it's\n2.5,c,4\n4,c,7\n%\n",
        "lat,lon\n52.5,13.4\n\nplace,x,y\na,1.5,2\nb,2.5,4\nc,4,7\n",
        ",Unnamed: 0,x,y\n0,0,1.5,2\n1,1,2.5,4\n2,2,4,7\n",
        "colour,x,y\n#ff0000,1.5,2\nblue,2.5,4\n#00ff00,4,7\n",
        "x,y,,,\n1.5,2,,mean,4.3\n2.5,4,,,\n4,7,,,\n",
        "# x  y\n# cm  N\n#-----\n1.5 2\n2.5 4\n4 7\n",
        "# x,y\n#\n1.5,2\n2.5,4\n4,7\n",
        "x,y\nms,km/h\n1.5,2\n2.5,4\n4,7\n",
        "TOA5,station,1234\nx,y\nTS,Deg C\n,Avg\n1.5,2\n2.5,4\n4,7\n",
        "x,y\nAvg,Avg\n1.5,2\n2.5,4\n4,7\n",
        "sep=;\nx;y\n1,5;2\n2,5;4\n4;7",
    ];
    for text in spellings {
        let table = read(text).unwrap();
        assert_eq!(
            (table.names, table.skipped),
            (vec!["x".to_owned(), "y".to_owned()], 0),
            "{text}"
        );
        assert_eq!(table.columns, [[1.5, 2.5, 4.0], [2.0, 4.0, 7.0]], "{text}");
    }
}

#[test]
fn names_that_resemble_typos_are_still_names() {
    assert_eq!(read("O2,O3\n1,2\n2,5\n3,6\n").unwrap().names, ["O2", "O3"]);
    assert_eq!(
        read("x,y\nO2,O3\n2,5\n3,6\n").unwrap_err().place,
        Some(CellPlace::Line(2))
    );
}

#[test]
fn windows_text_keeps_its_letters() {
    assert_eq!(
        read(b"Vari\xe9t\xe9;R\xe9colte\n1;2\n2;5\n").unwrap().names,
        ["Variété", "Récolte"]
    );
}

#[test]
fn missing_and_short_rows_are_skipped_and_counted() {
    let table = read("a,b,c\n1,2,3\n4,NA,6\n7,8\n?,1,1\n2,2,2\n").unwrap();
    assert_eq!(
        (table.columns[2].as_slice(), table.skipped),
        ([3.0, 2.0].as_slice(), 3)
    );
}

#[test]
fn faults_name_their_line() {
    let cases = [
        ("x,y\n1,2O\n2,4\n3,6\n", 2, "2O"),
        ("x,y\n1O,3O\n2,5\n3,7\n", 2, "1O"),
        ("x,y\n1,3\n\x002,5\n", 3, "NUL"),
        ("x,y\n1,3\n2,1:50\n3,7\n", 3, "1:50"),
        ("x,y\n1:00,3\n2,5\n3:00,7\n", 3, "not a time"),
        ("x,y\n13/1/2024,3\n1/14/2024,5\n", 3, "another order"),
        ("x,y\n1,3\n-2;5\n3,7\n", 3, "-2;5"),
        ("x,y\n1,3\n#DIV/0!,5\n3,7\n", 3, "#DIV/0!"),
        ("x,y\n1,$1,250\n2,$2,500\n", 1, "3 cells"),
        ("x,y,note\n1,3,a\n2,5O,\"c\n\nd\"\n3,7,e\n", 3, "5O"),
        (
            "x,y,note\n1,3,\"a\n2,5,b\n3,7,\"c\n4,9,d\n",
            2,
            "never closed",
        ),
        ("0,1,2\n1.5,2.5,0\n2.5,1.5,1\n", 1, "--header"),
        ("l,3\n2,5\n3,7\n", 1, "--header"),
        ("1,2O\n2,4\n3,6\n", 1, "2O"),
        ("x,y\r\n\r\n# note\r\n1,2\r\n2,inf\r\n", 5, "inf"),
        ("x,y\n1,2\n2,4,5\n3,6\n", 3, "3 cells"),
        ("x,y,note\n1,2,a\n2,4,\"b\n3,6,c\n", 3, "never closed"),
        ("x,y\n1,\"1,250\"\n2,\"2,500\"\n", 2, "--decimal"),
    ];
    for (text, line, cause) in cases {
        let fault = read(text).unwrap_err();
        assert!(
            fault.place == Some(CellPlace::Line(line)) && fault.message.contains(cause),
            "{text}: {fault:?}"
        );
    }
}

#[test]
fn a_malformed_last_column_does_not_make_another_the_target() {
    assert!(
        read("x,z,y\n1,5,12kg\n2,3,15kg\n")
            .unwrap_err()
            .message
            .contains("'12kg'")
    );
    let late = "x,z,y\n".to_owned() + &"1,2,\n".repeat(1100) + "1,2,3\n2,1,5\n";
    assert_eq!(read(late).unwrap().columns[2], [3.0, 5.0]);
}

#[test]
fn the_decimal_option_settles_a_doubt() {
    let last = |mark| {
        let options = TableOptions {
            decimal: Some(mark),
            ..Default::default()
        };
        read_with("x;y\n1;1,250\n2;2,500\n", &options)
            .unwrap()
            .columns[1][1]
    };
    assert_eq!(
        [DecimalMark::Point, DecimalMark::Comma].map(last),
        [2500.0, 2.5]
    );
}

#[test]
fn chunks_join_up_around_skipped_rows_and_quoted_newlines() {
    for note in ["plain", "\"two\nlines\""] {
        let row = |index: usize| {
            if index % 7 == 6 {
                format!("{index},,{note}\n")
            } else {
                format!("{index},1,{note}\n")
            }
        };
        let table =
            read("x,y,note\n".to_owned() + &(0..70_000).map(row).collect::<String>()).unwrap();
        assert_eq!(table.skipped, 10_000);
        assert!(
            table.columns[0]
                .iter()
                .copied()
                .eq((0..70_000).filter(|index| index % 7 != 6).map(f64::from))
        );
    }
}

#[test]
fn a_title_is_never_guessed_to_be_names() {
    let text = "Trial results\n1 6 52\n2 8 61\n3 5 58\n";
    assert!(refusal(text).contains("--header no"));
    let declared = |header| {
        let options = TableOptions {
            header: Some(header),
            ..Default::default()
        };
        read_with(text, &options).unwrap().names
    };
    assert_eq!(declared(false), ["column 1", "column 2", "column 3"]);
    assert_eq!(declared(true), ["Trial", "results"]);

    let one_per_line = "Row\nDry mass\nWet mass\n1 6 52\n2 8 61\n3 5 58\n";
    let options = TableOptions {
        header: Some(true),
        ..Default::default()
    };
    assert!(
        read_with(one_per_line, &options)
            .unwrap_err()
            .message
            .contains("on one line")
    );

    for prose in [
        "# rows: 3\n# columns: 2\n",
        "Results of the trial\n",
        "Results\n",
    ] {
        let table = read(format!("{prose}10 3\n14 5\n19 6\n")).unwrap();
        assert_eq!(table.columns[0], [10.0, 14.0, 19.0], "{prose}");
        assert!(!table.details[0].is_named, "{prose}");
    }
}

#[test]
fn flags_are_dropped_from_eurostat_tables_alone() {
    let rows = "\t2020 \t2021 \nA\t10 \t12 \nB\t: c\t31 \nC\t40 \t44 ep\n";
    let table = read(format!("geo\\TIME_PERIOD{rows}")).unwrap();
    assert_eq!(table.columns, [[10.0, 40.0], [12.0, 44.0]]);
    assert!(refusal("x\ty\n1\t2\n2\t3\n3\t5 m\n").contains("'5 m'"));
}

#[test]
fn a_misread_sign_is_refused_until_the_encoding_is_named() {
    let text = b"area,rooms,price\n50,2,\xa3100\n70,3,\xa3150\n";
    let named = |label: &str| TableOptions {
        encoding: label.parse().ok(),
        ..Default::default()
    };
    let fault = read_with(text, &named("windows-1250")).unwrap_err();
    assert!(fault.message.contains("--encoding"), "{fault:?}");
    assert_eq!(
        read_with(text, &named("latin1")).unwrap().columns[2],
        [100.0, 150.0]
    );
}

#[test]
fn files_of_other_programs_are_named() {
    assert!(refusal(b"<stata_dta><header>\0").contains("Stata"));
    assert!(refusal(b"\x72\x02\x01\0\x05\0").contains("Stata"));
    assert!(refusal(b"$FL2@(#) \0").contains("SPSS"));
    let npz = [b"PK\x03\x04", &[0; 22][..], b"\x05\0\0\0a.npy"].concat();
    assert!(refusal(npz).contains(".npz"));
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Short numbers take a path of their own.
    #[test]
    fn every_number_is_the_nearest_float(
        numerals in prop::collection::vec("-?[0-9]{1,9}(\\.[0-9]{0,9})?(e-?[0-9])?", 8..20),
        delimiter in prop::sample::select(&[",", "\t", "  ", ", "][..]),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let mut text = format!("x{delimiter}name{delimiter}y{line_end}");
        for numeral in &numerals {
            text += &format!("{numeral}{delimiter}a{delimiter}{numeral}{line_end}");
        }
        let expected: Vec<f64> = numerals.iter().map(|numeral| numeral.parse().unwrap()).collect();
        let options = TableOptions { decimal: Some(DecimalMark::Point), ..Default::default() };
        prop_assert_eq!(read_with(text, &options).unwrap().columns, [expected.clone(), expected]);
    }
}

#[test]
fn a_labelled_closing_sum_is_a_total_in_any_language() {
    let rows_with = |last: &str| {
        let text = format!("town;x;y\na;1,5;2\nb;2,5;4\nc;4;7\n{last}\n");
        read(text).unwrap().columns[0].len()
    };
    assert_eq!(rows_with("合計;8;13"), 3);
    assert_eq!(rows_with(";Summe;13"), 3);
    assert_eq!(rows_with("d;8;14"), 4);
    assert_eq!(rows_with("a;8;13"), 4);

    let long = "town,x,y\n".to_owned() + &"a,1,-2\nb,2,5\n".repeat(900) + "Somme,2700,2700\n";
    assert_eq!(read(long).unwrap().columns[0].len(), 1800);
}

#[test]
fn skipping_most_rows_is_a_warning_that_names_the_column() {
    let warning = read("a,b,c\n1,2,3\n4,,6\n7,,\n2,,2\n5,3,\n")
        .unwrap()
        .warning
        .unwrap();
    assert!(
        warning.contains("1 of 5") && warning.contains("'b' has no value in 3"),
        "{warning}"
    );
    assert_eq!(read("a,b\n1,2\n4,\n7,8\n").unwrap().warning, None);
}

#[test]
fn a_subtotal_among_the_rows_is_refused_by_its_line() {
    let with = |row: &str| format!("area,x,y\nN,1,2\nN,2,4.5\nN,4,7\n{row}\nS,3,5\nS,5,9\n");
    let fault = read(with("N Total,7,13.5")).unwrap_err();
    assert!(fault.message.contains("subtotal") && fault.place == Some(CellPlace::Line(5)));
    // A name that only looks like one is data, and a subtotal with a gap is skipped.
    assert_eq!(read(with("Sumatra,7,12")).unwrap().columns[0].len(), 6);
    assert_eq!(read(with("N Total,,13.5")).unwrap().columns[0].len(), 5);
}

#[test]
fn whole_numbers_over_columns_of_decimals_may_be_names() {
    let message = refusal("name,10,20\na,0.5,1.5\nb,0.7,2.5\nc,0.9,2.8\n");
    assert!(message.contains("--header"), "{message}");
}
