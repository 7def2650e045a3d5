//! One history, by date. A [`Backtest`] is plain data that any game of prices can supply: the
//! dates and prices, and for each strategy a [`Traded`] with its worth and its [`Fill`]s.

use rustc_hash::FxHashMap;

use super::balances::Balances;
use super::first_run::{Fill, TraceFiles, TracedDay, first_run};
use super::leaders::Leader;
use crate::base::error::Result;
use crate::base::line::Line;
use crate::sim::game::{Schema, TraceColumn};

/// The columns of a game that trades whole shares and lists no trades.
const SHARE_COLUMNS: [&str; 5] = ["price", "shares", "traded", "trade_price", "fee"];

/// Money is in dollars of the first day, but for prices. The lists have an item for each day from 0, and at least two.
#[derive(Default)]
pub struct Backtest {
    /// The names of the price files.
    pub sources: Vec<String>,
    /// In ISO form, or all empty.
    pub dates: Vec<String>,
    /// Each one's name and prices, which are not finite while it is not listed.
    pub assets: Vec<(String, Line<f64>)>,
    /// The worth of buying on day 0 and holding. It is empty with several assets or with flows.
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
    /// What each of those days paid in or took out.
    pub flows: Vec<f64>,
    /// By each of them, what a dollar has become that was in the account all the time.
    pub growths: Vec<f64>,
    /// Each asset's share of the worth.
    pub weights: Vec<Line<f64>>,
    /// In the order of their days.
    pub fills: Vec<Fill>,
    /// The days over which it held a position.
    pub days_held: usize,
}

impl Traded {
    /// By day, the share by which its dollar stands below its peak so far, as a number up to 0.
    pub fn falls(&self) -> impl Iterator<Item = f64> {
        self.growths.iter().scan(1.0, |peak: &mut f64, &dollar| {
            *peak = peak.max(dollar);
            Some(dollar / *peak - 1.0)
        })
    }
}

/// How one asset stands at the end of a day, in dollars.
struct Holding {
    price: f64,
    units: f64,
}

impl Backtest {
    /// The first run of each of `leaders`, if their game follows a history of two prices or more.
    pub(super) fn of(
        leaders: &[Leader],
        has_flows: bool,
        files: &TraceFiles,
    ) -> Result<Option<Self>> {
        let Some(game) = leaders.first().map(|leader| leader.job.game) else { return Ok(None) };
        let schema = game.schema();
        let has_shares = SHARE_COLUMNS.iter().all(|name| schema.column(name).is_some());
        if !game.follows_history() || schema.assets.is_empty() && !has_shares {
            return Ok(None);
        }
        let names = if has_shares { vec![String::new()] } else { schema.tickers.clone() };
        let mut sources = Vec::from_iter(game.files().iter().map(|file| file.name()));
        sources.dedup();
        let mut backtest = Self {
            sources,
            assets: names.iter().map(|name| (name.clone(), Line::default())).collect(),
            is_fractional: !has_shares,
            ..Self::default()
        };
        let mut first_prices = Vec::new();
        leaders.iter().try_for_each(|leader| backtest.add(leader, files, &mut first_prices))?;
        if names.len() == 1 && !has_flows {
            backtest.benchmark = backtest.held(&first_prices, schema);
        }
        Ok(Some(backtest).filter(|backtest| backtest.dates.len() > 1))
    }

    /// Adds the first run of `leader`, and to `first_prices` those of the first asset that are new.
    fn add(
        &mut self,
        leader: &Leader,
        files: &TraceFiles,
        first_prices: &mut Vec<f64>,
    ) -> Result<()> {
        let (schema, mut balances) = (leader.job.game.schema(), Balances::new(leader.job.game));
        let per_dollar = schema.currency.per_dollar() as f64;
        let of_shares = SHARE_COLUMNS.map(|name| schema.column(name));
        let places = FxHashMap::from_iter(
            schema.columns.iter().zip(0..).map(|(column, place)| (&*column.name, place)),
        );
        let of_asset = |name: &String| match schema.assets.len() {
            1 => ["close", "units"].map(|part| schema.column(part)),
            _ => ["close", "units"].map(|part| places.get(&*format!("{name}.{part}")).copied()),
        };
        let of_assets = Vec::from_iter(schema.assets.iter().map(of_asset));
        let level = leader.job.game.flow_column().and(schema.column(TraceColumn::PRICE_LEVEL));
        let mut traded = Traded {
            label: leader.label_of_first_run(),
            series: leader.place,
            weights: vec![Line::default(); self.assets.len()],
            ..Traded::default()
        };
        first_run(&leader.job, files, |day| {
            let (balance, TracedDay { worth, ledger, fills }) = (balances.next(day), day);
            let cell = |place: Option<usize>| place.map_or(0.0, |place| ledger.cells[place]);
            let [price, shares, units, fill_price, fee] = of_shares.map(cell);
            let holding =
                |places: &[_; 2]| Holding { price: cell(places[0]), units: cell(places[1]) };
            let holdings = match self.is_fractional {
                true => of_assets.iter().map(holding).collect(),
                false => vec![Holding { price: price / per_dollar, units: shares }],
            };
            let (day, worth) = (traded.worth.len(), worth.to_f64() / per_dollar);
            if day == self.dates.len() {
                let level = level.map_or(1.0, |place| ledger.cells[place]);
                self.dates.push(ledger.text.clone());
                first_prices.push(holdings[0].price / level);
                self.assets
                    .iter_mut()
                    .zip(&holdings)
                    .for_each(|(asset, held)| asset.1.push(held.price.max(f64::NEG_INFINITY)));
            }
            traded.worth.push(balance.worth);
            traded.flows.push(balance.flow);
            traded.growths.push(
                traded.growths.last().map_or(1.0, |dollar| dollar * balance.growth.unwrap_or(1.0)),
            );
            for (weights, Holding { price, units }) in traded.weights.iter_mut().zip(&holdings) {
                weights.push(if worth > 0.0 && *units != 0.0 {
                    units * price / worth
                } else {
                    0.0
                });
            }
            traded.days_held += usize::from(holdings.iter().any(|held| held.units != 0.0));
            traded.fills.append(fills);
            if units != 0.0 {
                // A day's order is filled at the price that the day opens with.
                let (price, fee) = (fill_price / per_dollar, fee / per_dollar);
                traded.fills.push(Fill { day: day.saturating_sub(1), asset: 0, units, price, fee });
            }
        })?;
        self.strategies.extend((!traded.worth.is_empty()).then_some(traded));
        Ok(())
    }

    /// The worth of buying at the first of `prices` with all of the start.
    fn held(&self, prices: &[f64], schema: &Schema) -> Vec<f64> {
        let Some(&first) = prices.first() else { return Vec::new() };
        let (start, per_dollar) = (schema.start.to_f64(), schema.currency.per_dollar() as f64);
        let cents = |price: f64| (price * per_dollar).round();
        let shares = (start / cents(first)).floor();
        let held = |&price: &f64| match self.is_fractional {
            true => start / per_dollar * if first > 0.0 { price / first } else { 1.0 },
            false => (start + shares * (cents(price) - cents(first))) / per_dollar,
        };
        prices.iter().map(held).collect()
    }
}
