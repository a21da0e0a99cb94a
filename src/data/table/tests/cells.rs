//! What single cells mean.

use crate::data::table::cell::Cell;
use crate::request::DecimalMark;

#[test]
fn numbers_keep_their_value_however_they_are_written() {
    let cases = [
        ("$1,234.50", 1234.5),
        ("1.234,50 €", 1234.5),
        ("45%", 45.0),
        ("(12.5)", -12.5),
        ("-$3", -3.0),
        ("−2,5e−1", -0.25),
        ("1\u{a0}250", 1250.0),
        ("12,34,567", 1234567.0),
        ("0,250", 0.25),
        (".85", 0.85),
        ("1 250,50 kr", 1250.5),
        (" $-  ", 0.0),
        ("1.5D+02", 150.0),
    ];
    for (text, value) in cases {
        assert_eq!(Cell::parse(text, None), Cell::Number(value), "{text}");
    }
}

#[test]
fn near_numbers_are_text() {
    for text in [
        "6O",
        "1,2,3",
        "1.2.3",
        "--1",
        "1 2",
        "$",
        "1.5,2.5",
        "13/13/2021",
        "1:5",
        "2021-13-01",
    ] {
        assert_eq!(Cell::parse(text, None), Cell::Text, "{text}");
    }
    assert_eq!(Cell::parse("1,5", Some(DecimalMark::Point)), Cell::Text);
    assert_eq!(Cell::parse("1,250", None), Cell::Ambiguous);
    assert_eq!(Cell::parse("1.250", None), Cell::Ambiguous);
}

#[test]
fn dates_are_days_since_1970() {
    let cases = [
        ("1970-02-01", 31.0),
        ("1970/02/01", 31.0),
        ("1970-02", 31.0),
        ("1969-12-31 12:00", -0.5),
        ("1970-01-02T06:00:00Z", 1.25),
        ("1970-01-02T12:00:00+06:00", 1.25),
    ];
    for (text, days) in cases {
        assert_eq!(Cell::parse(text, None), Cell::Date(days), "{text}");
    }
}

#[test]
fn the_gaps_of_statistical_offices_are_missing() {
    for text in [":", "***", "*****", "..", "..."] {
        assert_eq!(Cell::parse(text, None), Cell::Missing, "{text}");
    }
}
