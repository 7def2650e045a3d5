//! [`TimeAxis`]: the days of a run across a chart, as dates or in the user's unit of time.

use super::{Axis, Drawn};
use crate::base::money::{Fraction, whole};
use crate::base::text;
use crate::output::notation::Notation;
use crate::sim::game::Clock;
use crate::sim::stats::{Context, Unit, exactly};

pub struct TimeAxis {
    pub axis: Axis,
    clock: Clock,
    /// That of each day from 0, which are then evenly spaced from end to end; or none.
    dates: Vec<String>,
}

impl TimeAxis {
    /// Up to the day `last` of a history, whose `dates` may be empty texts.
    pub fn of_history(dates: &[String], clock: Clock) -> Self {
        match dates.first().is_some_and(|date| !date.is_empty()) {
            true => Self { axis: Axis::dates(dates), clock, dates: dates.to_vec() },
            false => Self::counted(dates.len() as u32 - 1, clock, None),
        }
    }

    /// Up to the day `last` of the runs of `context`. Without dates, it is logarithmic where most of
    /// the `drawn` are done long before that.
    pub fn of_runs<'a>(
        context: &Context,
        last: u32,
        drawn: impl IntoIterator<Item = &'a Drawn<'a>>,
    ) -> Self {
        if let Some(dates) = context.dates.as_ref().filter(|_| !context.runs_overlap() && last > 0)
        {
            let dates = Vec::from_iter((0..=last).map(|day| dates.of_day(0, day)));
            return Self::of_history(&dates, context.clock);
        }
        let mut lengths = Vec::from_iter(
            drawn.into_iter().filter_map(|strategy| Some(&strategy.row.mean_days.as_ref()?.value)),
        );
        lengths.sort();
        let usual = lengths.get(lengths.len() / 2).map(|&days| days.clone().max(whole(1)));
        let usual = usual.map(|days| Notation::of(context).scaled(&days, Unit::Days));
        Self::counted(last, context.clock, usual)
    }

    fn counted(last: u32, clock: Clock, usual: Option<Fraction>) -> Self {
        let (unit, days_each) = clock.scale();
        let ends = [0, 1, last].map(|day| whole(day) / exactly(days_each));
        let axis =
            Axis::fitting(unit, Some(Unit::Days), &ends.each_ref(), &usual.unwrap_or_default());
        Self { axis, clock, dates: Vec::new() }
    }

    pub fn place(&self, day: u32) -> f64 {
        match self.dates.len() {
            0 => self.axis.place(&(whole(day) / exactly(self.clock.scale().1))),
            count => f64::from(day) / (count - 1) as f64,
        }
    }

    /// `2008-10-10`, `After 12.5 years` or `Roll 12`.
    pub fn name(&self, day: u32) -> String {
        match (self.dates.get(day as usize), self.clock.years(0)) {
            (Some(date), _) => date.clone(),
            (None, Some(_)) => format!("After {}", self.clock.span(day.into())),
            (None, None) => format!("{} {}", text::capital(self.clock.unit()), text::grouped(day)),
        }
    }
}
