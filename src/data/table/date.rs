//! Dates, held as days since 1970, and times, held as hours.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};
use jiff::fmt::temporal::Pieces;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
pub const SECONDS_PER_DAY: f64 = 86_400.0;
pub const DAYS_PER_YEAR: f64 = 365.25;

/// How a column writes its dates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    YearFirst,
    DayFirst,
    MonthFirst,
    /// The year is last, and no date so far shows which part is the day.
    Unsettled,
}

impl DateOrder {
    /// The order that one date shows.
    pub fn shown_by(text: &str) -> Self {
        match parse_year_last(text) {
            [None, None] => Self::YearFirst,
            [Some(_), None] => Self::DayFirst,
            [None, Some(_)] => Self::MonthFirst,
            [Some(_), Some(_)] => Self::Unsettled,
        }
    }

    /// `None` if the text is no date in this order, or could be either of two.
    pub fn parse(self, text: &str) -> Option<f64> {
        if self == Self::YearFirst {
            return parse(text);
        }
        let [day_first, month_first] = parse_year_last(text);
        // Dates with dots are written day first.
        let has_dots = text.chars().find(|c| !c.is_ascii_digit()) == Some('.');
        match self {
            Self::MonthFirst => month_first,
            Self::Unsettled if !has_dots && day_first != month_first => None,
            _ => day_first,
        }
    }
}

/// Reads a date in whichever order fits it, to tell dates from other text.
pub fn parse_any(text: &str) -> Option<f64> {
    let [day_first, month_first] = parse_year_last(text);
    day_first.or(month_first).or_else(|| parse(text))
}

/// A date such as 01/02/2024 or 1.2.2024 09:30, read with the day first and with the month first.
fn parse_year_last(text: &str) -> [Option<f64>; 2] {
    let (written_date, time) = text.split_once(' ').unwrap_or((text, "0:00"));
    let read = |day_place: usize| {
        let mut parts = written_date.splitn(3, ['.', '/', '-']);
        let numbers: [i8; 2] = [parts.next()?.parse().ok()?, parts.next()?.parse().ok()?];
        let year = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
        let day = Date::new(year, numbers[1 - day_place], numbers[day_place]).ok()?;
        Some(days_of(day.into()) + parse_hours(time.trim())? / 24.0)
    };
    [read(0), read(1)]
}

/// Reads a time or a duration, such as 6:30, 30:00:00, 0:00:01.5 or 9:30 PM, as hours.
pub fn parse_hours(text: &str) -> Option<f64> {
    for (suffix, start) in [(" AM", 0.0), (" PM", 12.0)] {
        if let Some(clock) = text.strip_suffix(suffix) {
            return Some(start + parse_hours(clock).filter(|&hours| hours < 13.0)? % 12.0);
        }
    }
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (seconds, fraction) = seconds.split_once(['.', ',']).unwrap_or((seconds, "0"));
    let is_below_sixty = |part: &str| matches!(part.as_bytes(), [b'0'..=b'5', b'0'..=b'9']);
    if !is_below_sixty(minutes) || !is_below_sixty(seconds) {
        return None;
    }
    let sign = if hours.starts_with('-') { -1.0 } else { 1.0 };
    let hours = f64::from(hours.parse::<i32>().ok()?).abs();
    let minutes: f64 = minutes.parse().ok()?;
    let seconds: f64 = format!("{seconds}.{fraction}").parse().ok()?;
    Some(sign * (hours + (60.0 * minutes + seconds) / 3600.0))
}

/// Reads a date that starts with its year, as 2024-01-31, 2024/01/31, 2024-01 and 2024-01-31 09:30Z do.
fn parse(text: &str) -> Option<f64> {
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

/// What the summary says of a column that `count_years` has counted from `first`.
pub fn note(name: &str, first: DateTime) -> String {
    format!("{name} is in years since {}", written(first))
}

/// Whether text is shaped like a date or time in any order, such as 4/3/21, 31 Jan 2024 or 12:30.
pub fn resembles(text: &str) -> bool {
    let numbers = text
        .split(['-', '/', '.', ':', ',', ' ', 'T'])
        .filter(|part| part.parse::<u16>().is_ok());
    numbers.count() >= 2 && text.matches(char::is_alphabetic).count() <= 3
}
