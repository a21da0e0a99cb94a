//! Tables that are not files: the built-in examples and typed rows.

use crate::request::{Example, Points};

pub fn csv_of(example: Example) -> &'static str {
    match example {
        Example::Lesson => include_str!("../../assets/lesson.csv"),
        Example::Houses => include_str!("../../assets/houses.csv"),
        Example::Rents => include_str!("../../assets/rents.csv"),
        Example::Outliers => include_str!("../../assets/outliers.csv"),
        Example::Exams => include_str!("../../assets/exams.csv"),
        Example::Signals => include_str!("../../assets/signals.csv"),
    }
}

pub fn csv_of_points(Points(rows): &Points) -> String {
    let features = rows[0].len() - 1;
    let name = |index| {
        if features == 1 {
            "x,".to_owned()
        } else {
            format!("x{index},")
        }
    };
    let header: String = (1..=features).map(name).collect();
    let line = |row: &Vec<f64>| {
        row.iter()
            .map(|value| format!("{value:e}"))
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    header + "y\n" + &rows.iter().map(line).collect::<String>()
}
