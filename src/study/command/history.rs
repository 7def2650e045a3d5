//! One history, by date. A [`Backtest`] is plain data that any game of prices can supply: the
//! dates and prices, and for each strategy a [`Traded`] with its worth and its [`Fill`]s.

use super::first_run::{Fill, TraceFiles, TracedDay, first_run};
use crate::base::error::Result;
use crate::sim::engine::Job;
use crate::sim::game::Game;

/// The columns of a game that trades whole shares and lists no trades.
const SHARE_COLUMNS: [&str; 5] = ["price", "shares", "traded", "trade_price", "fee"];

/// Money is in dollars. The lists have an item for each day from 0, and at least two.
pub struct Backtest {
    /// The name of the price file.
    pub source: String,
    /// In ISO form, or all empty.
    pub dates: Vec<String>,
    pub prices: Vec<f64>,
    /// The worth of buying on day 0 and holding.
    pub benchmark: Vec<f64>,
    /// Whether that holds any fraction of a unit, as no strategy can, and not whole shares.
    pub is_fractional: bool,
    /// The best first.
    pub strategies: Vec<Traded>,
}

#[derive(Default)]
pub struct Traded {
    pub label: String,
    /// Chooses the colour.
    pub series: usize,
    /// From day 0 to the run's last.
    pub worth: Vec<f64>,
    /// In the order of their days.
    pub fills: Vec<Fill>,
    /// The days over which it held a position.
    pub days_held: usize,
}

impl Backtest {
    /// One without strategies, if `game` follows a history that can be drawn so.
    pub(super) fn of(game: &dyn Game) -> Option<Self> {
        // The page has one price, and takes every change of worth for a return.
        let is_fractional = game.schema().assets.len() == 1 && !game.has_flows();
        let has_shares = SHARE_COLUMNS.iter().all(|name| game.schema().column(name).is_some());
        let source = game.files().first().map(|file| file.name()).unwrap_or_default();
        let (dates, prices, benchmark, strategies) = Default::default();
        (game.follows_history() && (is_fractional || has_shares)).then_some(Self {
            source,
            dates,
            prices,
            benchmark,
            is_fractional,
            strategies,
        })
    }

    /// Fills in `traded` with the first run of `job`, and adds it.
    pub(super) fn add(&mut self, mut traded: Traded, job: &Job, files: &TraceFiles) -> Result<()> {
        let per_dollar = job.game.schema().currency.per_dollar() as f64;
        let of_shares = SHARE_COLUMNS.map(|name| job.game.schema().column(name));
        let of_asset = ["close", "units"].map(|name| job.game.schema().column(name));
        first_run(job, files, |TracedDay { worth, ledger, fills }| {
            let cell = |place: Option<usize>| place.map_or(0.0, |place| ledger.cells[place]);
            let [price, shares, units, fill_price, fee] = of_shares.map(cell);
            let ([close, held], day) = (of_asset.map(cell), traded.worth.len());
            if day == self.prices.len() {
                self.prices.push(if self.is_fractional { close } else { price / per_dollar });
                self.dates.push(ledger.text.clone());
            }
            traded.worth.push(worth.to_f64() / per_dollar);
            traded.days_held += usize::from(shares != 0.0 || held != 0.0);
            traded.fills.append(fills);
            if units != 0.0 {
                // A day's order is filled at the price that the day opens with.
                let (price, fee) = (fill_price / per_dollar, fee / per_dollar);
                traded.fills.push(Fill { day: day.saturating_sub(1), units, price, fee });
            }
        })?;
        self.strategies.extend((!traded.worth.is_empty()).then_some(traded));
        Ok(())
    }

    /// Adds the benchmark. `None` if fewer than two prices were seen.
    pub(super) fn finished(self, game: &dyn Game) -> Option<Self> {
        let [first, _, ..] = self.prices[..] else { return None };
        let (start, per_dollar) =
            (game.schema().start.to_f64(), game.schema().currency.per_dollar() as f64);
        let cents = |price: f64| (price * per_dollar).round();
        let shares = (start / cents(first)).floor();
        let held = |&price: &f64| match self.is_fractional {
            true => start / per_dollar * if first > 0.0 { price / first } else { 1.0 },
            false => (start + shares * (cents(price) - cents(first))) / per_dollar,
        };
        Some(Self { benchmark: self.prices.iter().map(held).collect(), ..self })
    }
}
