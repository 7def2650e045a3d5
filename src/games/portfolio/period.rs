//! The days that a weekly, monthly or longer bar covers, so that shorter bars can be merged into it.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday};
use jiff::{Span, ToSpan};

use crate::base::error::{Error, Result};
use crate::formats::document::Node;
use crate::formats::prices::Bars;
use crate::games::options::one_of;

/// A weekend and a holiday can move the first or the last trading day of a period by so many days.
const CLOSED_DAYS: i8 = 3;

/// The length of a file's bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Day,
    Week,
    Months(i32),
}

/// Which end of a bar its date is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dated {
    Start,
    End,
}

impl Period {
    /// By the usual gap between dates. Bars of no regular length count as days.
    pub fn of(bars: &Bars) -> Self {
        let days = Vec::from_iter(days(bars));
        let mut gaps = Vec::from_iter(days.windows(2).map(|pair| (pair[1] - pair[0]).get_days()));
        let Some(middle) = gaps.len().checked_sub(1).map(|last| last / 2) else { return Self::Day };
        let gap = *gaps.select_nth_unstable(middle).1;
        let lasts = |months: &i32| (f64::from(gap) - 30.44 * f64::from(*months)).abs() < 4.0;
        let shorter = if gap == 7 { Self::Week } else { Self::Day };
        [1, 3, 6, 12].into_iter().find(lasts).map_or(shorter, Self::Months)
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

    /// As the key `dated` of the asset's `table` has it. Without that, a bar that is dated by the
    /// start of a week or a month begins there, as in the usual sources.
    pub fn dated(self, bars: &Bars, table: &Node) -> Result<Dated> {
        let options = [("start", Dated::Start), ("end", Dated::End)];
        let given = table.read("dated", |node| one_of(node, "end of a bar", &options))?;
        let is_on = |weekday| mostly(bars, |day| day.weekday() == weekday);
        Ok(match (self, given) {
            (Self::Day, _) => Dated::End,
            (_, Some(given)) => given,
            (Self::Week, _) if is_on(Weekday::Sunday) => {
                let file = bars.file.name();
                let problem =
                    format!("{file} dates its weeks by Sundays, which may begin or end them");
                return Err(Error::input(problem).at(&table.get("file").unwrap_or(table).place).help(
                    "beside its `file`, write dated = \"end\" if pandas made it, or dated = \"start\"",
                ));
            }
            (Self::Week, _) if is_on(Weekday::Monday) => Dated::Start,
            (Self::Months(_), _) if mostly(bars, |day| day.day() <= 1 + CLOSED_DAYS) => {
                Dated::Start
            }
            _ => Dated::End,
        })
    }

    /// The days that each of `bars` covers.
    pub fn covered_days(self, bars: &Bars, dated: Dated) -> Vec<RangeInclusive<Date>> {
        let ends_with_month = mostly(bars, |day| day.days_in_month() - day.day() <= CLOSED_DAYS);
        let cover = |day: Date| {
            let since_monday = day.weekday().to_monday_zero_offset();
            let after = match (self, dated) {
                (Self::Months(_), Dated::Start) => day.first_of_month().saturating_add(self.span()),
                (Self::Months(_), _) if ends_with_month => {
                    day.last_of_month().saturating_add(1.day())
                }
                // A holiday may have put off its Monday.
                (Self::Week, Dated::Start) if since_monday < 5 => {
                    day.saturating_add((7 - since_monday).days())
                }
                (_, Dated::Start) => day.saturating_add(self.span()),
                (_, Dated::End) => day.saturating_add(1.day()),
            };
            after.saturating_sub(self.span())..=after.saturating_sub(1.day())
        };
        days(bars).map(cover).collect()
    }

    /// The calendar's weeks from Monday, its months or its years, from the day `first` to the day `last`.
    pub fn of_calendar(self, first: Date, last: Date) -> Vec<RangeInclusive<Date>> {
        let start = match self {
            Self::Months(1) => first.first_of_month(),
            Self::Months(_) => first.first_of_year(),
            _ => first.saturating_sub(first.weekday().to_monday_zero_offset().days()),
        };
        let days = |start: Date| start..=start.saturating_add(self.span()).saturating_sub(1.day());
        start.series(self.span()).take_while(|&start| start <= last).map(days).collect()
    }

    /// Whether a bar that closes on `day` can be the last one up to `end`.
    pub fn reaches(self, day: Date, end: Date) -> bool {
        day.saturating_add(self.span()).saturating_add(CLOSED_DAYS.days()) > end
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

/// Whether the prices `late` move with those of `early` a bar before, and not with those of their own
/// bar, by more than chance explains.
pub fn lags(late: &[f64], early: &[f64]) -> bool {
    let returns =
        |prices: &[f64]| Vec::from_iter(prices.windows(2).map(|two| two[1] / two[0] - 1.0));
    let (late, early) = (returns(late), returns(early));
    let (together, lagged) = (correlation(&late, &early), correlation(&late[1..], &early));
    lagged > 2.0 * together.abs() && lagged * (late.len() as f64).sqrt() > 4.0
}

/// Of as many values as both have.
fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let count = a.len().min(b.len());
    let [a, b] = [a, b].map(|values| {
        let mean = values[..count].iter().sum::<f64>() / count as f64;
        Vec::from_iter(values[..count].iter().map(|value| value - mean))
    });
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    product(&a, &b) / (product(&a, &a) * product(&b, &b)).sqrt()
}
