//! [`Clock`]: what a game's day is to its user, who may think in rolls, bets or years.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::base::sync::lock;
use crate::base::text;

/// From so many years on, a span is told in years. Two calendar years may be a few bars short.
const LONG: f64 = 1.97;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    unit: &'static str,
    /// The days in a year, if they are those of a calendar.
    a_year: Option<f64>,
    /// Whether runs last so long that tables and axes count years.
    counts_years: bool,
}

impl Default for Clock {
    fn default() -> Self {
        Self { unit: "day", a_year: None, counts_years: false }
    }
}

impl Clock {
    /// A day is one `unit`, such as a roll.
    pub fn of_unit(unit: &str) -> Self {
        // Each word is kept for good, so that a clock stays a plain value.
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut kept = lock(&KEPT);
        let unit = kept.get(unit).copied().unwrap_or_else(|| unit.to_owned().leak());
        kept.insert(unit);
        Self { unit, ..Self::default() }
    }

    /// A day is one bar of prices, of so many `a_year`.
    pub fn of_bars(a_year: f64) -> Self {
        let (unit, a_year) = match a_year {
            0.95..1.05 => ("year", 1.0),
            3.9..4.1 => ("quarter", 4.0),
            11.8..12.2 => ("month", 12.0),
            50.0..54.0 => ("week", a_year),
            200.0..370.0 => ("day", a_year),
            _ => ("bar", a_year),
        };
        Self { unit, a_year: Some(a_year), counts_years: false }
    }

    /// The same for runs of up to so many `days`.
    pub fn for_runs_of(self, days: u32) -> Self {
        Self { counts_years: self.years(days.into()).is_some_and(|years| years >= LONG), ..self }
    }

    /// What one day is called.
    pub fn unit(self) -> &'static str {
        self.unit
    }

    /// The years that so many `days` are, on a calendar.
    pub fn years(self, days: u64) -> Option<f64> {
        Some(days as f64 / self.a_year?)
    }

    /// What tables and axes count in, and the days in one of it.
    pub fn scale(self) -> (&'static str, f64) {
        self.a_year.filter(|_| self.counts_years).map_or((self.unit, 1.0), |days| ("year", days))
    }

    /// So many `days` in words: `300 rolls`, `14 months`, `29.7 years`.
    pub fn span(self, days: u64) -> String {
        match self.years(days).filter(|&years| years >= LONG) {
            Some(years) => format!("{} years", text::grouped((years * 10.0).round() / 10.0)),
            None => text::counted(days, self.unit),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_told_in_the_users_unit() {
        let [months, weekdays, hours] = [12.003, 251.7, 1764.0].map(Clock::of_bars);
        let spans = [
            (Clock::default().span(1000), "1,000 days"),
            (Clock::of_unit("toss").span(2), "2 tosses"),
            (Clock::of_unit("try").span(2), "2 tries"),
            (months.span(1), "1 month"),
            (months.span(23), "23 months"),
            (months.span(356), "29.7 years"),
            (months.span(360), "30 years"),
            (weekdays.span(5), "5 days"),
            (weekdays.span(2517), "10 years"),
            (hours.span(70), "70 bars"),
        ];
        spans.iter().for_each(|(told, right)| assert_eq!(told, right));
        assert_eq!(months.for_runs_of(360).scale(), ("year", 12.0));
        assert_eq!(months.for_runs_of(12).scale(), ("month", 1.0));
    }
}
