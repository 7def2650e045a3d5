//! The days that a weekly, monthly or longer bar covers, so that shorter bars can be merged into it.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday};
use jiff::{Span, ToSpan};

use crate::formats::prices::Bars;

/// A weekend and a holiday can move the first or the last trading day of a month by so many days.
const CLOSED_DAYS: i8 = 3;

/// The length of a file's bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Day,
    Week,
    Months(i32),
}

impl Period {
    /// By the usual gap between dates. Bars of no regular length count as days.
    pub fn of(bars: &Bars) -> Self {
        let days = Vec::from_iter(days(bars));
        let mut gaps = Vec::from_iter(days.windows(2).map(|pair| (pair[1] - pair[0]).get_days()));
        gaps.sort_unstable();
        let Some(&gap) = gaps.get(gaps.len().saturating_sub(1) / 2) else { return Self::Day };
        let lasts = |months: &i32| (f64::from(gap) - 30.44 * f64::from(*months)).abs() < 4.0;
        match [1, 3, 6, 12].into_iter().find(lasts) {
            Some(months) => Self::Months(months),
            // Some sources date a week by the Sunday before it, and others by the Sunday after.
            None if gap == 7 && !mostly(bars, |day| day.weekday() == Weekday::Sunday) => Self::Week,
            None => Self::Day,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Months(1) => "month",
            Self::Months(3) => "quarter",
            Self::Months(6) => "half-year",
            Self::Months(_) => "year",
        }
    }

    /// The days that each of `bars` covers. A bar that is dated by the start of a week or a month
    /// begins there, as the usual sources have it. Any other ends on its date.
    pub fn covered_days(self, bars: &Bars) -> Vec<RangeInclusive<Date>> {
        let is_dated_by_start = match self {
            Self::Day => false,
            Self::Week => mostly(bars, |day| day.weekday() == Weekday::Monday),
            Self::Months(_) => mostly(bars, |day| day.day() <= 1 + CLOSED_DAYS),
        };
        let ends_with_month = matches!(self, Self::Months(_))
            && mostly(bars, |day| day.days_in_month() - day.day() <= CLOSED_DAYS);
        let cover = |day: Date| {
            let after = match (is_dated_by_start, ends_with_month) {
                (true, _) => self.start_before(day).saturating_add(self.span()),
                (_, true) => day.last_of_month().saturating_add(1.day()),
                _ => day.saturating_add(1.day()),
            };
            after.saturating_sub(self.span())..=after.saturating_sub(1.day())
        };
        days(bars).map(cover).collect()
    }

    fn start_before(self, day: Date) -> Date {
        match self {
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Months(_) => day.first_of_month(),
        }
    }

    fn span(self) -> Span {
        match self {
            Self::Day => 1.day(),
            Self::Week => 7.days(),
            Self::Months(months) => months.months(),
        }
    }
}

fn days(bars: &Bars) -> impl Iterator<Item = Date> {
    bars.dates.iter().map(|moment| moment.civil.date())
}

fn mostly(bars: &Bars, holds: impl Fn(&Date) -> bool) -> bool {
    2 * days(bars).filter(holds).count() > bars.dates.len()
}
