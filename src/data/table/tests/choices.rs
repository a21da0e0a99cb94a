//! Which columns are used, and how they are coded.

use jiff::civil::date;

use super::*;
use crate::data::table::load;
use crate::request::field::Field;
use crate::request::{Columns, Source};

#[test]
fn counters_identifiers_and_constants_are_left_out_and_noted() {
    let cases = [
        ("No", [1, 2, 3]),
        ("obs", [0, 1, 3]),
        ("Serial No.", [3, 1, 2]),
        ("User ID", [9041, 17, 530]),
        ("PassengerId", [1, 2, 3]),
        ("block", [7, 7, 7]),
    ];
    for (name, [a, b, c]) in cases {
        let text = format!("{name},x,y\n{a},5,1\n{b},3,2\n{c},4,4\n");
        let table = read(&text).unwrap();
        assert_eq!(table.names, ["x", "y"]);
        assert!(table.notes[0].contains(name), "{:?}", table.notes);
        assert_eq!(table.details[0].number, 2);
        assert_eq!(
            read_with(&text, &features(name)).unwrap().names,
            [name, "y"]
        );
        let alone = read(format!("{name},y\n{a},1\n{b},2\n{c},4\n")).unwrap();
        assert_eq!(alone.names, [name, "y"]);
    }
}

#[test]
fn measurements_that_resemble_counters_are_kept() {
    for (name, [a, b, c]) in [
        ("hours", [1.0, 2.0, 3.0]),
        ("NO", [1.5, 2.0, 3.0]),
        ("index", [100.0, 104.0, 111.0]),
        ("acid", [1.0, 2.0, 3.0]),
    ] {
        let table = read(format!("{name},x,y\n{a},5,1\n{b},3,2\n{c},4,4\n")).unwrap();
        assert_eq!(table.names, [name, "x", "y"]);
    }
}

#[test]
fn a_column_that_changes_only_far_down_is_not_constant() {
    let text = "group,x,y,kind\n".to_owned() + &"1,2,3,yes\n1,3,5,yes\n".repeat(600) + "2,4,4,no\n";
    assert_eq!(read(&text).unwrap().names, ["group", "x", "y"]);
    let table = read_for(&text, &TableOptions::default(), Purpose::Classification).unwrap();
    assert_eq!(table.words.last().unwrap()[..], ["no", "yes"]);
    assert_eq!(table.columns[3][1199..], [1.0, 0.0]);
}

#[test]
fn codes_are_passed_over_and_typos_are_not() {
    let rows = |first, second| format!("x,t,y\n1,{first},2\n2,41,3\n3,{second},5\n4,47,6\n");
    assert_eq!(read(rows("PC 17", "A/5 2")).unwrap().names, ["x", "y"]);
    assert!(refusal(rows("4O", "l2")).contains("'4O'"));
}

#[test]
fn two_words_are_coded_in_alphabetical_order() {
    let text = "student,x,y\nYes,1,2\nno,2,3\n,3,3\nNO,4,5\n";
    let table = read_with(text, &features("student")).unwrap();
    assert_eq!(
        (&table.columns[0][..], table.skipped),
        (&[1.0, 0.0, 0.0][..], 1)
    );

    let fault = read_with(format!("{text}maybe,5,6\n"), &features("student")).unwrap_err();
    assert_eq!(fault.place, Some(CellPlace::Line(6)));
}

#[test]
fn dates_are_years_since_the_earliest() {
    let table = read("day,rate\n2021-01-01,2\n2020-01-01,1\n2024-01-01,5\n").unwrap();
    assert_eq!(table.columns[0], [366.0 / 365.25, 0.0, 4.0]);
    assert_eq!(table.details[0].first_date, Some(date(2020, 1, 1).into()));

    let beside = "day,x,y\n2021-01-01,2,3\n2022-01-01,1,4\n";
    assert_eq!(read(beside).unwrap().names, ["x", "y"]);
    assert_eq!(
        read_with(beside, &features("day")).unwrap().names,
        ["day", "y"]
    );
    assert!(refusal("day,y\n1/2/2021,3\n1/3/2021,4\n1/4/2021,4\n").contains("2024-01-31"));
}

#[test]
fn y_before_x_is_still_the_target() {
    assert_eq!(
        read("y x1 x2\n1 2 3\n2 5 4\n").unwrap().names,
        ["x1", "x2", "y"]
    );
    assert_eq!(
        read("x y z\n1 2 3\n2 5 4\n").unwrap().names,
        ["x", "y", "z"]
    );
}

fn words(formula: &str) -> Vec<String> {
    formula.split(' ').map(str::to_owned).collect()
}

#[test]
fn a_formula_takes_the_columns_that_it_names() {
    let text = "t,dose,mass\n1,2,3\n2,5,4\n4,6,9\n";
    let options = TableOptions::default();
    let of_model = |formula| {
        let purpose = Purpose::Model {
            words: &words(formula),
            classifies: false,
        };
        read_for(text, &options, purpose).unwrap().names
    };
    assert_eq!(of_model("a k t"), ["t", "mass"]);
    assert_eq!(of_model("a mass"), ["mass", "dose"]);
    assert_eq!(of_model("a x1 x2"), ["t", "dose", "mass"]);

    let of_function = |text, formula| {
        let purpose = Purpose::Function {
            words: &words(formula),
        };
        let table = read_for(text, &options, purpose).unwrap();
        (table.names.join(" "), table.has_target)
    };
    assert_eq!(of_function(text, "mass mu"), ("mass".to_owned(), false));
    assert_eq!(of_function(text, "a t y"), ("t mass".to_owned(), true));
    assert_eq!(
        of_function("h\n170\n165\n", "x mu"),
        ("h".to_owned(), false)
    );
    assert_eq!(
        of_function("170\n165\n", "y mu"),
        ("column 1".to_owned(), true)
    );
}

#[test]
fn a_grid_keeps_rows_without_a_cost() {
    let text = "a,b,cost\n0,0,1\n0,1,\n1,0,inf\n1,1,nan\n2,0\n2,1,5\n";
    let table = read_for(text, &TableOptions::default(), Purpose::Grid).unwrap();
    let gaps: Vec<bool> = table.columns[2].iter().map(|cost| cost.is_nan()).collect();
    assert_eq!(gaps, [false, true, true, true, true, false]);
}

#[test]
fn a_grid_is_chosen_from_a_wider_table() {
    let text = "a,b,loss,accuracy\n0,1,2,3\n4,5,6,7\n";
    let options = TableOptions {
        y: Some("loss".to_owned()),
        ..features("b,a")
    };
    let table = read_for(text, &options, Purpose::Grid).unwrap();
    assert_eq!(table.columns, [[1.0, 5.0], [0.0, 4.0], [2.0, 6.0]]);
    let fault = read_for(text, &TableOptions::default(), Purpose::Grid).unwrap_err();
    assert!(fault.message.contains("-x and -y"), "{fault:?}");
}

#[test]
fn a_path_may_bring_its_costs() {
    let aliases = [vec!["a".to_owned()]];
    let of_path = |text| read_for(text, &TableOptions::default(), Purpose::Path(&aliases)).unwrap();
    for text in ["cost,a\n9,3\n,2\n1,1\n", "w,cost\n3,9\n2,nan\n1,1\n"] {
        let table = of_path(text);
        assert_eq!(table.columns, [[3.0, 2.0, 1.0]]);
        assert!(matches!(table.path_costs.unwrap()[..], [9.0, gap, 1.0] if gap.is_nan()));
    }
    assert_eq!(of_path("a\n3\n2\n").path_costs, None);
}

#[test]
fn a_matrix_is_a_grid_with_its_top_row_first() {
    for text in [",1,2.5\n7,10,20\n8,30,40\n", ";1;2,5\n7;10;20\n8;30;40\n"] {
        let table = read_for(text, &TableOptions::default(), Purpose::Grid).unwrap();
        let expected = [
            [1.0, 1.0, 2.5, 2.5],
            [7.0, 8.0, 7.0, 8.0],
            [10.0, 30.0, 20.0, 40.0],
        ];
        assert_eq!(table.columns, expected);
    }
}

#[test]
fn an_ordered_category_is_coded_in_its_own_order() {
    let listing = r#"[{"name":"x","words":["1","2"]},
        {"name":"y","words":["high","low"],"order":["low","middle","high"]}]"#;
    let packed = format!("\0jplot columns\n{}\n", listing.replace('\n', ""));
    let table = read_for(packed, &TableOptions::default(), Purpose::Classification).unwrap();
    assert_eq!(table.words.last().unwrap()[..], ["low", "high"]);
    assert_eq!(table.columns[1], [1.0, 0.0]);
}

fn load_columns(columns: Columns, options: &TableOptions) -> crate::Result<Table> {
    let table = load(
        &Source::from(columns),
        options,
        Purpose::Regression,
        &Progress::default(),
    )?;
    Ok(table.unwrap())
}

#[test]
fn values_in_memory_are_never_reinterpreted() {
    let array = ndarray::array![[1.125, 0.1 + 0.2], [f64::NAN, 1.0], [2.0, 1e-7]];
    let columns = Columns::from_array(&["2020", "2021"], array.view()).unwrap();
    let table = load_columns(columns.clone(), &TableOptions::default()).unwrap();
    assert_eq!(table.columns, [[1.125, 2.0], [0.1 + 0.2, 1e-7]]);
    assert_eq!((table.names[0].as_str(), table.skipped), ("2020", 1));

    let unknown = load_columns(columns.clone(), &features("height")).unwrap_err();
    assert_eq!(unknown.field(), Some(Field::X));
    let ragged = load_columns(columns.numbers("z", [1.0]), &TableOptions::default()).unwrap_err();
    assert!(ragged.to_string().contains("'z' has 1"), "{ragged}");
}

#[test]
fn the_whole_column_settles_which_part_is_the_day() {
    for (first, second, days) in [
        ("01.02.2024", "01.03.2024", 29.0),
        ("01/02/2024", "13/02/2024 12:00", 12.5),
        ("01/02/2024", "01/13/2024", 11.0),
        ("1/1/2024", "1/1/2025", 366.0),
    ] {
        let text = format!("day,y\n{}{second},2\n", format!("{first},1\n").repeat(1100));
        assert_eq!(
            read(text).unwrap().columns[0][1100],
            days / 365.25,
            "{second}"
        );
    }
}

#[test]
fn times_are_hours() {
    let table = read("t,y\n0:00:00,1\n6:30,2\n30:00:00,3\n12:15 AM,4\n").unwrap();
    assert_eq!(table.columns[0], [0.0, 6.5, 30.0, 0.25]);
}

#[test]
fn uncertainties_and_constants_are_fitted_only_if_nothing_else_can_be() {
    let table_under = |names: &str| read(format!("{names}\n1,5,0.2\n2,3,0.3\n3,4,0.5\n")).unwrap();
    for names in [
        "x,y,yerr",
        "t,V (mV),dV (mV)",
        "t,N,Std. Dev.",
        "No,flux,f_err",
    ] {
        let table = table_under(names);
        assert_eq!(table.columns, [[1.0, 2.0, 3.0], [5.0, 3.0, 4.0]], "{names}");
        assert!(table.notes[0].contains("--sigma"), "{names}");
    }
    for names in ["depth,trees,test_error", "x,y,dose"] {
        assert_eq!(table_under(names).columns.len(), 3, "{names}");
    }
    for (text, used) in [
        ("x,y,run\n1,5,7\n2,3,7\n", ["x", "y"]),
        ("h,error\n1,5\n2,3\n", ["h", "error"]),
        ("x,y\n1,7\n2,7\n", ["x", "y"]),
        ("km,time\n5,0:25:00\n10,0:55:00\n", ["km", "time"]),
        ("Order,x,y\n1,5,7\n2,3,8\n", ["x", "y"]),
    ] {
        assert_eq!(read(text).unwrap().names, used);
    }
}
