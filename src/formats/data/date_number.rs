//! Dates written as plain numbers, whose meaning only the whole column shows.
//!
//! A [`NumberSurvey`] sees every such cell and gives the column's [`Numbering`].

use super::date::{DateOrder, Written};

const YEARS: std::ops::Range<u64> = 1600..2400;

/// What the numbers in a column of dates stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// Each cell speaks for itself.
    ByCell,
    /// `240311`, of which a spreadsheet may have dropped zeros in front.
    SixDigits,
    /// `195001`.
    PackedMonths,
    /// `1950.01`, where October is `1950.1`.
    DecimalMonths,
    /// Such as `1950.042`, which names no day or month.
    DecimalYears,
    SpreadsheetDays,
    /// With this many ticks in a second.
    Unix(i64),
}

impl Numbering {
    /// Reads a date, which a time of day may follow.
    pub fn read(self, text: &str) -> Option<Written> {
        if self == Self::ByCell {
            return Written::parse(text);
        }
        let (cell, clock) = text.split_once(' ').unwrap_or((text, ""));
        let Some(number) = DateNumber::parse(cell) else {
            return Written::parse(text);
        };
        let DateNumber { whole, decimals, .. } = number;
        let date = match self {
            Self::SixDigits if decimals.is_empty() => Written::parse(&format!("{whole:06}")),
            Self::PackedMonths => Written::parse(&format!("{}-{}", whole / 100, whole % 100)),
            Self::DecimalMonths => Written::parse(&format!("{whole}-{}", number.month()?)),
            Self::SpreadsheetDays => Written::of_spreadsheet_days(cell),
            Self::Unix(ticks) => Written::of_unix_time(cell, ticks),
            _ => None,
        };
        match clock.trim() {
            "" => date,
            clock => date?.at(clock),
        }
    }
}

/// A number without its sign.
#[derive(Clone, Copy)]
struct DateNumber<'a> {
    negative: bool,
    digits: usize,
    whole: u64,
    decimals: &'a str,
}

impl<'a> DateNumber<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let unsigned = cell.strip_prefix('-').unwrap_or(cell);
        let (whole, decimals) = unsigned.split_once(['.', ',']).unwrap_or((unsigned, ""));
        whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit()).then_some(())?;
        let negative = unsigned.len() < cell.len();
        Some(Self { negative, digits: whole.len(), whole: whole.parse().ok()?, decimals })
    }

    /// The decimals as hundredths, if that is a month but for the noise of floating point.
    fn month(&self) -> Option<u8> {
        let hundredths = format!("0.{}", self.decimals).parse::<f64>().ok()? * 100.0;
        let month = hundredths.round();
        ((hundredths - month).abs() < 1e-6 && (1.0..=12.0).contains(&month)).then_some(month as u8)
    }
}

/// How many of a column's numbers fit each way of reading them.
#[derive(Default)]
pub struct NumberSurvey {
    count: u64,
    largest: u64,
    /// Such as `2024`, `3.2024`, `20240311` or `202403110930`.
    spelled: u64,
    years: u64,
    six_digits: u64,
    packed_months: u64,
    /// Those of the last kind that are also a day, year first.
    days_too: u64,
    decimal_months: u64,
    /// Whether there is a `1950.01`, or a `1950.11` and no `1950.2`.
    pads_months: bool,
    has_late_month: bool,
    has_bare_month: bool,
    /// Unix times of this century, whose length shows their unit.
    recent: u64,
    whole_days_in_milliseconds: u64,
}

impl NumberSurvey {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Counts `cell`, if it is a number.
    pub fn see(&mut self, cell: &str) {
        let Some(number) = DateNumber::parse(cell) else { return };
        let DateNumber { negative, digits, whole, decimals } = number;
        self.count += 1;
        self.largest = self.largest.max(whole);
        self.recent += u64::from(!negative && matches!(digits, 10 | 13 | 16 | 19));
        self.whole_days_in_milliseconds += u64::from(whole.is_multiple_of(86_400_000));
        if negative || !matches!(digits, 1 | 2 | 4 | 6 | 8 | 12 | 14) {
            return;
        }
        let spelled = Written::spelled(cell).filter(Written::is_date);
        self.spelled += u64::from(spelled.is_some());
        if YEARS.contains(&whole) {
            self.years += 1;
            self.decimal_months += u64::from(number.month().is_some());
            self.pads_months |= number.month().is_some_and(|month| month < 10);
            self.has_late_month |= number.month() > Some(10);
            self.has_bare_month |= decimals.len() == 1 && decimals != "1";
        } else if digits == 6 && decimals.is_empty() {
            self.six_digits += u64::from(spelled.is_some());
            if YEARS.contains(&(whole / 100)) && (1..=12).contains(&(whole % 100)) {
                self.packed_months += 1;
                self.days_too +=
                    u64::from(spelled.and_then(|day| day.date(DateOrder::Ymd)).is_some());
            }
        }
    }

    /// A majority decides, so that one mistyped date is refused and does not change the others.
    pub fn verdict(&self, order_is_given: bool) -> Numbering {
        let most = |count: u64| 2 * count > self.count;
        let are_months = self.packed_months == self.count
            && (self.days_too < self.count || self.count > 12 && !order_is_given);
        let pads = self.pads_months || self.has_late_month && !self.has_bare_month;
        let are_six_digits = self.largest < 1_000_000
            && (most(self.six_digits) || order_is_given && self.six_digits > 0);
        match self.largest {
            _ if self.count == 0 || self.recent == self.count => Numbering::ByCell,
            _ if are_months => Numbering::PackedMonths,
            _ if most(self.years) && most(self.decimal_months) && pads => Numbering::DecimalMonths,
            _ if are_six_digits => Numbering::SixDigits,
            _ if self.years == self.count && !most(self.spelled) => Numbering::DecimalYears,
            // Days that run on past 2400 are no years, however many of them look like one.
            day if (2400..10_000).contains(&day) && self.count - self.years > 1 => {
                Numbering::SpreadsheetDays
            }
            _ if most(self.spelled) => Numbering::ByCell,
            ..100_000 => Numbering::SpreadsheetDays,
            100_000..1_000_000 => Numbering::ByCell,
            1_000_000..10_000_000_000 if self.whole_days_in_milliseconds == self.count => {
                Numbering::Unix(1000)
            }
            largest => Numbering::Unix(Written::ticks_of(largest)),
        }
    }
}
