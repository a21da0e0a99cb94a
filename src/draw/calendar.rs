//! Round dates for the ticks of an axis that counts years since a first date.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, ToSpan as _};

use crate::math::number::RoundStep;
use crate::request::Interval;

use crate::data::table::{DAYS_PER_YEAR, SECONDS_PER_DAY};

const SECONDS_IN_YEAR: f64 = DAYS_PER_YEAR * SECONDS_PER_DAY;
const MINUTES: [i32; 10] = [1, 2, 5, 10, 15, 30, 60, 180, 360, 720];
const DAYS: [i32; 4] = [1, 2, 7, 14];
const MONTHS: [i32; 4] = [1, 2, 3, 6];
/// The round numbers of years up to 5000, past which no date can be written.
const ROUND_YEARS: usize = 12;

/// The spacing of ticks.
#[derive(Clone, Copy, Debug)]
pub enum Period {
    Minutes(i32),
    Days(i32),
    Months(i32),
    Years(i32),
}

impl Period {
    /// The round periods of at least `years`, ever longer.
    pub fn at_least(years: f64) -> Vec<Self> {
        let mut periods = Vec::new();
        periods.extend(MINUTES.map(Self::Minutes));
        periods.extend(DAYS.map(Self::Days));
        periods.extend(MONTHS.map(Self::Months));
        let mut step = RoundStep::at_least(1.0);
        for _ in 0..ROUND_YEARS {
            periods.push(Self::Years(step.size() as i32));
            step = step.coarser();
        }
        periods.retain(|period| period.years() >= years);
        periods
    }

    fn years(self) -> f64 {
        match self {
            Self::Minutes(minutes) => f64::from(minutes) * 60.0 / SECONDS_IN_YEAR,
            Self::Days(days) => f64::from(days) / DAYS_PER_YEAR,
            Self::Months(months) => f64::from(months) / 12.0,
            Self::Years(years) => f64::from(years),
        }
    }

    /// Its dates within `extent`, each as years since `origin` and in ISO 8601, which needs no translation.
    pub fn ticks(self, origin: DateTime, extent: Interval) -> Vec<(f64, String)> {
        let offset = SignedDuration::try_from_secs_f64(extent.from() * SECONDS_IN_YEAR);
        let start = offset.and_then(|offset| origin.checked_add(offset));
        let first = start.ok().and_then(|start| self.floor(start.date()));
        let midnight = first.map(DateTime::from);
        let mut ticks = Vec::new();
        for moment in std::iter::successors(midnight, |&moment| self.after(moment)) {
            let at = moment.duration_since(origin).as_secs_f64() / SECONDS_IN_YEAR;
            if extent.contains(at) {
                ticks.push((at, self.label(moment)));
            } else if at > extent.to() {
                break;
            }
        }
        ticks
    }

    /// A round date that is no later than `date`.
    fn floor(self, date: Date) -> Option<Date> {
        match self {
            Self::Minutes(_) => Some(date),
            Self::Days(_) => Some(date.first_of_month()),
            Self::Months(_) => Some(date.first_of_year()),
            Self::Years(years) => {
                let year = i32::from(date.year()).div_euclid(years) * years;
                Date::new(i16::try_from(year).ok()?, 1, 1).ok()
            }
        }
    }

    fn after(self, moment: DateTime) -> Option<DateTime> {
        let span = match self {
            Self::Minutes(minutes) => minutes.minutes(),
            Self::Days(days) => days.days(),
            Self::Months(months) => months.months(),
            Self::Years(years) => years.years(),
        };
        moment.checked_add(span).ok()
    }

    fn label(self, moment: DateTime) -> String {
        match self {
            Self::Minutes(_) if moment.time() != Time::midnight() => {
                format!("{:02}:{:02}", moment.hour(), moment.minute())
            }
            Self::Minutes(_) | Self::Days(_) => moment.date().to_string(),
            Self::Months(_) => format!("{}-{:02}", moment.year(), moment.month()),
            Self::Years(_) => moment.year().to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// Each tick as the whole hours since `origin`, and its label.
    fn ticks(period: Period, origin: DateTime, days: f64) -> Vec<String> {
        let ticks = period.ticks(origin, Interval::around([0.0, days / DAYS_PER_YEAR]));
        let written = ticks
            .into_iter()
            .map(|(at, label)| format!("{:.0} {label}", at * DAYS_PER_YEAR * 24.0));
        written.collect()
    }

    #[test]
    fn ticks_fall_on_round_dates_and_hours() {
        // 18 hours before 2020, which is a leap year.
        let origin = date(2019, 12, 31).at(6, 0, 0, 0);
        assert_eq!(
            ticks(Period::Years(2), origin, 800.0),
            ["18 2020", "17562 2022"]
        );
        assert_eq!(
            ticks(Period::Months(3), origin, 100.0),
            ["18 2020-01", "2202 2020-04"]
        );
        assert_eq!(
            ticks(Period::Minutes(720), origin, 1.0),
            ["6 12:00", "18 2020-01-01"]
        );
    }
}
