//! From the days of a run to its [`Balance`]s, which are in the first day's money.

use jiff::civil::DateTime;

use super::first_run::TracedDay;
use crate::formats::prices::YEAR_SECONDS;
use crate::sim::game::{Clock, Game, TraceColumn};
use crate::sim::stats::Balance;

/// Is shown the days of one run in order, from day 0.
pub(super) struct Balances {
    /// The places of these among the columns.
    flow: Option<usize>,
    price_level: Option<usize>,
    withdraws_early: bool,
    per_dollar: f64,
    clock: Clock,
    start: Option<DateTime>,
    days: u64,
    /// The worth in the smallest unit and the price level, of the day before.
    before: [f64; 2],
}

impl Balances {
    pub fn new(game: &dyn Game) -> Self {
        let (schema, flow) = (game.schema(), game.flow_column());
        Self {
            flow,
            price_level: flow.and(schema.column(TraceColumn::PRICE_LEVEL)),
            withdraws_early: game.withdraws_early(),
            per_dollar: schema.currency.per_dollar() as f64,
            clock: game.clock(),
            start: None,
            days: 0,
            before: [0.0, 1.0],
        }
    }

    pub fn next(&mut self, day: &TracedDay) -> Balance {
        let cell = |column: Option<usize>| column.map(|column| day.ledger.cells[column]);
        let (worth, flow, level) = (
            day.worth.to_f64(),
            cell(self.flow).unwrap_or(0.0),
            cell(self.price_level).unwrap_or(1.0),
        );
        let [before, earlier_level] = std::mem::replace(&mut self.before, [worth, level]);
        let early = if self.withdraws_early { flow.min(0.0) } else { 0.0 };
        let (invested, late) = (before + early, flow - early);
        let date = day.ledger.text.parse::<DateTime>().ok();
        let since = date.map(|date| date.duration_since(*self.start.get_or_insert(date)));
        let years =
            since.map(|since| since.as_secs_f64() / YEAR_SECONDS).or(self.clock.years(self.days));
        self.days += 1;
        Balance {
            years: years.unwrap_or(0.0),
            worth: worth / level / self.per_dollar,
            flow: (early / earlier_level + late / level) / self.per_dollar,
            growth: (invested > 0.0).then(|| (worth - late) / invested * (earlier_level / level)),
        }
    }
}
