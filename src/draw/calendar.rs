//! Round dates for the ticks of an axis that counts years since a first date.

use jiff::ToSpan as _;
use jiff::civil::Date;

use crate::number::RoundStep;
use crate::request::Interval;

const DAYS_IN_YEAR: f64 = 365.25;
const DAY_PERIODS: [i32; 4] = [1, 2, 7, 14];
const MONTH_PERIODS: [i32; 4] = [1, 2, 3, 6];

/// The spacing of ticks.
#[derive(Clone, Copy, Debug)]
pub enum Period {
    Days(i32),
    Months(i32),
    Years(i32),
}

impl Period {
    /// The round periods of at least `years`, ever longer.
    pub fn at_least(years: f64) -> impl Iterator<Item = Self> {
        let steps =
            std::iter::successors(Some(RoundStep::at_least(1.0)), |step| Some(step.coarser()));
        let whole_years = steps.map(|step| Self::Years(step.size() as i32));
        let short = DAY_PERIODS.map(Self::Days).into_iter();
        short
            .chain(MONTH_PERIODS.map(Self::Months))
            .chain(whole_years.take(12))
            .filter(move |period| period.years() >= years)
    }

    fn years(self) -> f64 {
        match self {
            Self::Days(days) => f64::from(days) / DAYS_IN_YEAR,
            Self::Months(months) => f64::from(months) / 12.0,
            Self::Years(years) => f64::from(years),
        }
    }

    /// Its dates within `extent`, each as years since `origin` and in ISO 8601, which needs no translation.
    pub fn ticks(self, origin: Date, extent: Interval) -> Vec<(f64, String)> {
        let days = (extent.from() * DAYS_IN_YEAR).floor() as i64;
        let start = jiff::Span::new().try_days(days);
        let start = start.and_then(|span| origin.checked_add(span));
        let first = start.ok().and_then(|start| self.floor(start));
        let dates = std::iter::successors(first, |&date| self.after(date));
        dates
            .map(|date| (years_between(origin, date), self.label(date)))
            .take_while(|(at, _)| *at <= extent.to())
            .filter(|(at, _)| extent.contains(*at))
            .collect()
    }

    /// A round date that is no later than `date`.
    fn floor(self, date: Date) -> Option<Date> {
        let year = match self {
            Self::Days(_) => return Some(date.first_of_month()),
            Self::Months(_) => return Some(date.first_of_year()),
            Self::Years(years) => i32::from(date.year()).div_euclid(years) * years,
        };
        Date::new(i16::try_from(year).ok()?, 1, 1).ok()
    }

    fn after(self, date: Date) -> Option<Date> {
        let span = match self {
            Self::Days(days) => days.days(),
            Self::Months(months) => months.months(),
            Self::Years(years) => years.years(),
        };
        date.checked_add(span).ok()
    }

    fn label(self, date: Date) -> String {
        match self {
            Self::Days(_) => date.to_string(),
            Self::Months(_) => format!("{}-{:02}", date.year(), date.month()),
            Self::Years(_) => date.year().to_string(),
        }
    }
}

fn years_between(origin: Date, date: Date) -> f64 {
    f64::from((date - origin).get_days()) / DAYS_IN_YEAR
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn ticks_fall_on_the_first_of_a_year_or_month() {
        let origin = date(2019, 12, 2);
        let extent = Interval::around([-0.1, 4.5]);
        let years = Period::Years(2).ticks(origin, extent);
        let expected = [(30.0, "2020"), (761.0, "2022"), (1491.0, "2024")];
        assert_eq!(
            years,
            expected.map(|(days, label)| (days / DAYS_IN_YEAR, label.to_owned()))
        );
        let quarters = Period::Months(3).ticks(origin, Interval::around([0.0, 0.5]));
        assert_eq!(quarters[0], (30.0 / DAYS_IN_YEAR, "2020-01".to_owned()));
        assert_eq!(quarters[1].1, "2020-04");
    }
}
