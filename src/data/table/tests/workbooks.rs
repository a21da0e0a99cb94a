//! A sheet reads as its owner sees it.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, TableColumn, Workbook, Worksheet};

use super::*;

/// A workbook with x = 1, 2, 3 and y = 10, 20, 30 in A1:B4, after `edit`.
fn edited(edit: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["x", "y"]).unwrap();
    sheet
        .write_row_matrix(1, 0, [[1, 10], [2, 20], [3, 30]])
        .unwrap();
    edit(sheet);
    workbook.save_to_buffer().unwrap()
}

const UNCHANGED: [[f64; 3]; 2] = [[1.0, 2.0, 3.0], [10.0, 20.0, 30.0]];

#[test]
fn the_first_sheet_with_numbers_is_read_past_its_title() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(1, 1, "Week 1").unwrap();
    sheet.write_row(3, 1, ["x", "y"]).unwrap();
    sheet
        .write_row_matrix(4, 1, [[1.125, 2.0], [2.375, 4.0]])
        .unwrap();
    let table = read(workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(table.columns, [[1.125, 2.375], [2.0, 4.0]]);

    workbook
        .worksheet_from_index(1)
        .unwrap()
        .write_row(6, 1, ["3", "6O"])
        .unwrap();
    let fault = read(workbook.save_to_buffer().unwrap()).unwrap_err();
    assert_eq!(fault.place, Some(CellPlace::Line(7)));
}

#[test]
fn a_decimal_comma_in_text_leaves_numbers_alone() {
    let bytes = edited(|sheet| {
        sheet
            .write(1, 1, 1.125)
            .unwrap()
            .write(2, 1, "2,5")
            .unwrap();
    });
    assert_eq!(read(bytes).unwrap().columns[1], [1.125, 2.5, 30.0]);
}

#[test]
fn a_cell_is_the_percentage_that_it_shows() {
    let formats = [
        ("0%", 45.0),
        ("0.00%", 45.0),
        ("0.0 %", 45.0),
        ("0.00\\ %", 45.0),
        ("[Red]#%", 45.0),
        ("0.00\"%\"", 0.45),
        ("0.00\\%", 0.45),
        ("0.00_%", 0.45),
    ];
    for (code, shown) in formats {
        let bytes = edited(|sheet| {
            sheet
                .write_with_format(1, 1, 0.45, &Format::new().set_num_format(code))
                .unwrap();
        });
        assert_eq!(read(bytes).unwrap().columns[1][0], shown, "{code}");
    }
}

#[test]
fn a_formula_counts_only_if_it_was_computed() {
    let with = |formula: Formula| read(edited(|sheet| _ = sheet.write(2, 1, formula).unwrap()));
    assert_eq!(
        with(Formula::new("=A3*10").set_result("20"))
            .unwrap()
            .columns,
        UNCHANGED
    );
    let fault = with(Formula::new("=A3*10")).unwrap_err();
    assert!(
        fault.message.contains("formula") && fault.place == Some(CellPlace::Line(3)),
        "{fault:?}"
    );
}

#[test]
fn a_hidden_column_is_used_only_by_name() {
    let bytes = edited(|sheet| {
        sheet
            .write(0, 2, "helper")
            .unwrap()
            .write_column(1, 2, [1, 4, 9])
            .unwrap();
        sheet
            .set_column_hidden(2)
            .unwrap()
            .set_row_hidden(2)
            .unwrap();
    });
    let table = read(&bytes).unwrap();
    assert_eq!(table.columns, UNCHANGED);
    let notes = table.notes.join("\n");
    assert!(
        notes.contains("helper (hidden)") && notes.contains("1 hidden row"),
        "{notes}"
    );
    assert_eq!(
        read_with(&bytes, &features("helper")).unwrap().columns[0],
        [1.0, 4.0, 9.0]
    );
}

#[test]
fn what_stands_around_the_table_is_not_data() {
    let bytes = edited(|sheet| {
        sheet.write(1, 3, "mean").unwrap().write(1, 4, 20).unwrap();
        sheet.write(4, 0, "Total").unwrap().write(4, 1, 60).unwrap();
        sheet.write(1_048_575, 16_383, "the end").unwrap();
        sheet
            .write_blank(1_000_000, 16_000, &Format::new().set_bold())
            .unwrap();
    });
    assert_eq!(read(bytes).unwrap().columns, UNCHANGED);
}

#[test]
fn dates_stay_dates() {
    let bytes = edited(|sheet| {
        let format = Format::new().set_num_format("dd/mm/yyyy");
        for (row, year) in [(1, 2020), (2, 2024), (3, 2028)] {
            let day = ExcelDateTime::from_ymd(year, 3, 1).unwrap();
            sheet.write_with_format(row, 0, &day, &format).unwrap();
        }
    });
    assert_eq!(read(bytes).unwrap().columns[0], [0.0, 4.0, 8.0]);
}

#[test]
fn a_share_among_percentages_is_refused_on_a_sheet_as_in_text() {
    let bytes = edited(|sheet| {
        let percent = Format::new().set_num_format("0%");
        sheet.write_with_format(1, 1, 0.5, &percent).unwrap();
        sheet.write(2, 1, 0.6).unwrap();
    });
    for message in [refusal(bytes), refusal("x,y\n1,50%\n2,0.6\n3,70%\n")] {
        assert!(
            message.contains("'0.6' in column 'y' could be a share"),
            "{message}"
        );
    }
    let plain = read("x,y\n1,0.5%\n2,0\n3,70\n").unwrap();
    assert_eq!(plain.columns[1], [0.5, 0.0, 70.0]);
}

#[test]
fn rows_that_the_workbook_marks_as_totals_are_left_out() {
    let in_table = edited(|sheet| {
        let columns = ["x", "y"].map(|name| TableColumn::new().set_header(name));
        let table = rust_xlsxwriter::Table::new()
            .set_columns(&columns)
            .set_total_row(true);
        sheet.add_table(0, 0, 4, 1, &table).unwrap();
        sheet.write_row(4, 0, [2, 20]).unwrap();
    });
    let by_formula = edited(|sheet| {
        let formulas = ["=SUBTOTAL(1,A2:A4)", "=MAX($B$2:$B$4)"].map(Formula::new);
        sheet.write_row(4, 0, formulas).unwrap();
        sheet.write(1, 4, Formula::new("=SUM(E6:E9)")).unwrap();
    });
    for bytes in [in_table, by_formula] {
        let table = read(bytes).unwrap();
        assert_eq!(table.columns, UNCHANGED);
        assert_eq!(table.notes, ["1 row of totals left out"]);
    }
}

#[test]
fn a_zero_beside_other_results_was_computed() {
    let bytes = edited(|sheet| {
        for (row, result) in [(1, "0"), (2, "1")] {
            let formula = Formula::new(format!("=A{}-1", row + 1)).set_result(result);
            sheet.write(row, 1, formula).unwrap();
        }
    });
    assert_eq!(read(bytes).unwrap().columns[1], [0.0, 1.0, 30.0]);
}

#[test]
fn durations_are_hours() {
    let bytes = edited(|sheet| {
        let format = Format::new().set_num_format("[h]:mm:ss");
        for (row, days) in [(1, 0.0), (2, 0.25), (3, 1.25)] {
            sheet.write_with_format(row, 0, days, &format).unwrap();
        }
    });
    assert_eq!(read(bytes).unwrap().columns[0], [0.0, 6.0, 30.0]);
}
