//! Dates, held as days since 1970.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use jiff::fmt::temporal::Pieces;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
pub const SECONDS_PER_DAY: f64 = 86_400.0;
pub const DAYS_PER_YEAR: f64 = 365.25;

/// Reads a date that starts with its year, as 2024-01-31, 2024/01/31, 2024-01 and 2024-01-31 09:30Z do.
/// In any other order, day and month could be confused.
pub fn parse(text: &str) -> Option<f64> {
    let separator = *text.as_bytes().get(4)?;
    if !matches!(separator, b'-' | b'/') || !text.as_bytes()[0].is_ascii_digit() {
        return None;
    }
    let pieces = match (separator, text.len()) {
        (b'-', 7) => return parse(&format!("{text}-01")),
        (b'/', _) => return parse(&text.replace('/', "-")),
        _ => Pieces::parse(text).ok()?,
    };
    let moment = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let offset = pieces.to_numeric_offset().map_or(0, |zone| zone.seconds());
    Some(days_of(moment) - f64::from(offset) / SECONDS_PER_DAY)
}

pub fn days_of(moment: DateTime) -> f64 {
    moment.duration_since(EPOCH).as_secs_f64() / SECONDS_PER_DAY
}

/// To the nearest millisecond; `None` outside the years ±9999.
pub fn moment_of(days: f64) -> Option<DateTime> {
    let milliseconds = (days * SECONDS_PER_DAY * 1e3).round();
    EPOCH
        .checked_add(SignedDuration::from_millis(milliseconds as i64))
        .ok()
}

/// With its time of day, unless that is midnight.
pub fn written(moment: DateTime) -> String {
    if moment == moment.start_of_day() {
        moment.date().to_string()
    } else {
        format!("{} {}", moment.date(), moment.time())
    }
}

/// Turns days into years since the earliest, and returns that.
pub fn count_years(days: &mut [f64]) -> Option<DateTime> {
    let first = days.iter().copied().reduce(f64::min)?;
    for day in days {
        *day = (*day - first) / DAYS_PER_YEAR;
    }
    moment_of(first)
}

/// Whether text is shaped like a date or time in any order, such as 4/3/21, 31 Jan 2024 or 12:30.
pub fn resembles(text: &str) -> bool {
    let numbers = text
        .split(['-', '/', '.', ':', ',', ' ', 'T'])
        .filter(|part| part.parse::<u16>().is_ok());
    numbers.count() >= 2 && text.matches(char::is_alphabetic).count() <= 3
}
