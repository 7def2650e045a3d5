//! The date of every bar: a file's own, and made-up ones where there is no file or it has ended.

use std::sync::OnceLock;

use jiff::civil::{Date, DateTime, date};
use jiff::{SignedDuration, Span};

use crate::base::error::Result;
use crate::formats::data::Moment;
use crate::formats::document::Node;
use crate::formats::prices::YEAR_SECONDS;
use crate::games::options::one_of;
use crate::sim::kernel::Table;

const DAY_SECONDS: f64 = 86_400.0;
/// A Monday, and the first day of a year.
pub const USUAL_START: DateTime = date(2001, 1, 1).at(0, 0, 0, 0);

/// The time from one made-up date to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interval {
    Weekday,
    Months(i64),
    Seconds(f64),
}

impl Interval {
    const NAMED: [(&str, Self); 5] = [
        ("weekday", Self::Weekday),
        ("day", Self::Seconds(DAY_SECONDS)),
        ("week", Self::Seconds(7.0 * DAY_SECONDS)),
        ("month", Self::Months(1)),
        ("year", Self::Months(12)),
    ];

    pub fn read(node: &Node) -> Result<Self> {
        one_of(node, "interval", &Self::NAMED)
    }

    /// The one that goes on at the pace of a file.
    fn like(bars_a_year: f64) -> Self {
        let months = 12.0 / bars_a_year;
        match () {
            _ if (235.0..275.0).contains(&bars_a_year) => Self::Weekday,
            _ if (months / months.round() - 1.0).abs() < 0.05 => {
                Self::Months(months.round() as i64)
            }
            _ => Self::Seconds(YEAR_SECONDS / bars_a_year),
        }
    }

    fn in_a_year(self) -> f64 {
        match self {
            Self::Weekday => 365.25 * 5.0 / 7.0,
            Self::Months(months) => 12.0 / months as f64,
            Self::Seconds(seconds) => YEAR_SECONDS / seconds,
        }
    }

    fn after(self, from: DateTime, steps: i64) -> Option<DateTime> {
        let seconds = match self {
            Self::Months(months) => {
                return from.checked_add(Span::new().try_months(months * steps).ok()?).ok();
            }
            Self::Weekday => {
                let weekday = i64::from(from.weekday().to_monday_zero_offset());
                let place = weekday.min(4) + steps;
                (place / 5 * 7 + place % 5 - weekday) as f64 * DAY_SECONDS
            }
            Self::Seconds(seconds) => seconds * steps as f64,
        };
        from.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
    }
}

pub struct Calendar {
    /// At least one.
    known: Vec<Moment>,
    later: Interval,
    /// The bars of the files, or two if there are none.
    bars: usize,
    pub is_intraday: bool,
    /// Whether to show the dates. Those made up for a file's prices would pass for real ones.
    is_shown: bool,
    tables: OnceLock<Tables>,
}

/// An entry for each bar.
#[derive(Clone)]
pub struct Tables {
    /// The years since the first bar.
    pub years: Table,
    /// Eight times the months since year 0, plus the weekday from 1 for Monday.
    pub days: Table,
}

impl Calendar {
    /// `dates` are at least two from `first` on.
    pub fn of_dates(dates: Vec<Moment>, first: usize, is_intraday: bool) -> Self {
        let later = Interval::like(pace(&dates[first..]));
        let (bars, tables) = (dates.len(), OnceLock::new());
        Self { known: dates, later, bars, is_intraday, is_shown: true, tables }
    }

    /// For a file without dates that has so many `bars`, or for none.
    pub fn made_up(start: DateTime, later: Interval, bars: Option<usize>) -> Self {
        let (known, is_shown) = (vec![Moment { civil: start, offset: 0 }], bars.is_none());
        let (bars, tables) = (bars.unwrap_or(2), OnceLock::new());
        Self { known, later, bars, is_intraday: false, is_shown, tables }
    }

    pub fn bars(&self) -> usize {
        self.bars
    }

    /// The pace from the bar `first` on.
    pub fn bars_a_year(&self, first: usize) -> f64 {
        match self.known.len() {
            1 => self.later.in_a_year(),
            _ if self.is_intraday => intraday_pace(&self.known[first..]),
            _ => pace(&self.known[first..]),
        }
    }

    /// The dates of the files' bars, if they have any.
    pub fn known(&self) -> Option<&[Moment]> {
        Some(&self.known[..]).filter(|known| known.len() > 1)
    }

    /// The days of the files' bars from `first` on. Files without dates have none.
    pub fn known_days(&self, first: usize) -> Vec<Date> {
        self.known.iter().skip(first).map(|moment| moment.civil.date()).collect()
    }

    /// Dates end with the year 9999.
    pub fn last_bar(&self) -> u32 {
        let years = 9998 - self.known[self.known.len() - 1].civil.year().min(9998);
        (self.known.len() as f64 - 1.0 + f64::from(years) * self.later.in_a_year()) as u32
    }

    fn moment(&self, bar: usize) -> Moment {
        let (known, last) = (self.known.len() - 1, self.known[self.known.len() - 1]);
        self.known.get(bar).copied().unwrap_or_else(|| {
            let civil = self.later.after(last.civil, (bar - known) as i64);
            Moment { civil: civil.unwrap_or(DateTime::MAX), ..last }
        })
    }

    /// The text of that of `bar`, which is empty if dates are not shown.
    pub fn date(&self, bar: usize) -> String {
        if self.is_shown { self.moment(bar).text(self.is_intraday) } else { String::new() }
    }

    /// For at least so many `bars`.
    pub fn tables(&self, bars: usize) -> Tables {
        let make = |bars: usize| {
            let table = |entry: &dyn Fn(Moment) -> f64| {
                Table::new(std::sync::Arc::from_iter((0..bars).map(|bar| entry(self.moment(bar)))))
            };
            Tables {
                years: table(&|moment| years_between(self.known[0], moment)),
                days: table(&|Moment { civil, .. }| {
                    let months = 12 * i32::from(civil.year()) + i32::from(civil.month() - 1);
                    f64::from(8 * months + i32::from(civil.weekday().to_monday_one_offset()))
                }),
            }
        };
        if bars > self.bars {
            make(bars)
        } else {
            self.tables.get_or_init(|| make(self.bars)).clone()
        }
    }
}

fn years_between(earlier: Moment, later: Moment) -> f64 {
    later.since(earlier).as_secs_f64() / YEAR_SECONDS
}

/// Bars a year.
fn pace(dates: &[Moment]) -> f64 {
    (dates.len() - 1) as f64 / years_between(dates[0], dates[dates.len() - 1])
}

/// Bars a year where a day has several: the bars of a usual day, times a market's trading days. The
/// clock would count the nights and weekends of a long file, but not those of a short one.
fn intraday_pace(dates: &[Moment]) -> f64 {
    const TRADING_DAYS: f64 = 252.0;
    let days = dates.chunk_by(|one, next| one.civil.date() == next.civil.date());
    let mut bars = Vec::from_iter(days.map(<[Moment]>::len));
    bars.sort_unstable();
    // Currencies open on Sunday evening, and in the east they close on Saturday morning. Only a market
    // that never closes trades on a Saturday afternoon.
    let never_closes = dates.iter().any(|Moment { civil, .. }| {
        civil.weekday() == jiff::civil::Weekday::Saturday && civil.hour() >= 12
    });
    bars[bars.len() / 2] as f64 * if never_closes { 365.25 } else { TRADING_DAYS }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn made_up_dates_skip_weekends_and_keep_to_the_end_of_the_month() {
        let dates = |start: &str, interval| {
            let calendar = Calendar::made_up(start.parse().unwrap(), interval, None);
            [1, 2, 6].map(|bar| calendar.date(bar))
        };
        assert_eq!(
            dates("2024-01-04", Interval::Weekday),
            ["2024-01-05", "2024-01-08", "2024-01-12"]
        );
        assert_eq!(
            dates("2024-01-07", Interval::Weekday),
            ["2024-01-08", "2024-01-09", "2024-01-15"]
        );
        assert_eq!(
            dates("2024-01-31", Interval::Months(1)),
            ["2024-02-29", "2024-03-31", "2024-07-31"]
        );
    }

    #[test]
    fn a_file_goes_on_at_its_own_pace() {
        let like = [251.7, 12.001, 3.99, 365.25].map(Interval::like);
        let months = Interval::Months;
        assert_eq!(like, [Interval::Weekday, months(1), months(3), Interval::Seconds(DAY_SECONDS)]);
    }
}
