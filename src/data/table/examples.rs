//! The built-in data sets.

use crate::request::Example;

pub fn csv_of(example: Example) -> &'static str {
    match example {
        Example::Lesson => include_str!("../../../assets/lesson.csv"),
        Example::Houses => include_str!("../../../assets/houses.csv"),
        Example::Rents => include_str!("../../../assets/rents.csv"),
        Example::Outliers => include_str!("../../../assets/outliers.csv"),
        Example::Exams => include_str!("../../../assets/exams.csv"),
        Example::Signals => include_str!("../../../assets/signals.csv"),
    }
}
