//! How well a run's positions went with the returns that followed them, for the test of timing.
//!
//! A strategy *leans* where it holds more or less of an asset than it has held on average so far. Each
//! day's lean times the next return, less the record's mean return, is a term that averages 0 unless
//! the returns can be foreseen. The sum over the root of the sum of squares is then about standard
//! normal, however the volatility changes. The final worth has no such property: shuffles calm the
//! storms in which a buyer of dips holds most. The terms of all assets are added up, so a choice among
//! them counts as going in and out of the market does.

use super::account::Account;
use super::asset::{Asset, AssetPrices};
use super::market::{DayMarket, Time};
use super::terms::FillAt;
use crate::games::running::running;
use crate::sim::game::{Best, OwnFigure, Rows, Unit};
use crate::sim::kernel::{Id, Mask, Range};

/// A trade that leaves a weight within this share of the last chosen one only restores it.
const SAME_WEIGHT: f64 = 0.05;

/// The last figures of a run whose rows test timing: the sum of the terms and of their squares, and
/// the same with each order a bar late.
pub fn figures() -> [OwnFigure; 4] {
    ["timing", "timing_squares", "late_timing", "late_timing_squares"].map(|name| OwnFigure {
        name: name.into(),
        unit: Unit::Number,
        best: Best::High,
    })
}

pub struct DayAccounts<'a> {
    pub morning: &'a Account<'a>,
    /// Once the day's orders are filled, at the `fill_prices`.
    pub filled: &'a Account<'a>,
    pub evening: &'a Account<'a>,
    pub fill_prices: &'a [Id],
    pub closes: &'a [Id],
    /// For each asset, whether a limit or a trigger was reached. That depends on the day's move, so
    /// such a fill counts only from the next day on.
    pub reached: &'a [Mask],
    /// The last day's deposit and dividends.
    pub new_money: Id,
    pub has_money: Mask,
}

/// Of the states: a value for each of [`figures`].
pub fn values(day: &DayAccounts, market: &DayMarket) -> [Id; 4] {
    let (g, game) = (day.morning.g, day.morning.game);
    let count = |counts: Mask| running(g, 0.0, Range::ANY, |days| g.add(days, g.flag(counts))).next;
    let days = count(day.has_money);
    let (mut terms, mut late_terms) = (Vec::new(), Vec::new());
    for (asset, weight) in chosen_weights(day).into_iter().enumerate() {
        let quotes = &market.quotes[asset];
        let counts = g.and(day.has_money, quotes.status.moves(g));
        let days = if counts == day.has_money { days } else { count(counts) };
        let usual = running(g, 0.0, Range::ANY, |usual| {
            let step = g.divide(g.subtract(weight, usual), g.max(days, 1.0));
            g.select(counts, g.add(usual, step), usual)
        });
        let lean = g.select(counts, g.subtract(weight, usual.next), 0.0);
        let last_lean = g.kept(0.0, lean);
        let means = MeanReturns::of(&game.record.assets[asset], game.rows);
        let surprise = |price: Id, mean: f64| {
            let seen = quotes.close.at(Time::Seen);
            let with_dividend = g.add(price, quotes.dividend.unwrap_or(g.constant(0.0)));
            g.select(
                g.and(quotes.status.moves(g), g.less(0.0, seen)),
                g.subtract(g.divide(with_dividend, seen), mean),
                0.0,
            )
        };
        let whole = surprise(quotes.close.at(Time::Next), means.to_close);
        let mut term = g.multiply(lean, whole);
        if game.terms.fill == FillAt::NextOpen {
            // Until the open, the last day's position is still held.
            let overnight = surprise(quotes.open.at(Time::Next), means.to_open);
            term = g.add(term, g.multiply(g.subtract(last_lean, lean), overnight));
        }
        terms.push(term);
        late_terms.push(g.multiply(last_lean, whole));
    }
    let term = day.morning.sum(terms);
    // An order that is filled at a price which the rule has not seen need not hold when it is late.
    let is_at_a_new_price = game.terms.fill == FillAt::NextOpen
        && game.record.assets.iter().all(|asset| opens_afresh(asset, game.rows));
    let late = if is_at_a_new_price { term } else { day.morning.sum(late_terms) };
    [term, g.multiply(term, term), late, g.multiply(late, late)]
        .map(|term| running(g, 0.0, Range::ANY, |sum| g.add(sum, term)).value)
}

/// The weights that the strategy last chose. Prices move the real ones, and so does investing a
/// deposit, but neither is a decision on timing.
fn chosen_weights(day: &DayAccounts) -> Vec<Id> {
    let (g, DayAccounts { filled, .. }) = (day.filled.g, day);
    let (purchases, sales) = (filled.turnover.purchases, filled.turnover.sales);
    let is_small = g.and(g.equal(sales, 0.0), g.at_most(purchases, day.new_money));
    let only_saves = g.and(is_small, day.morning.has_position());
    let decides = g.and(g.less(0.0, g.add(purchases, sales)), g.not(only_saves));
    let values = filled.exposures(day.fill_prices);
    let worth = g.max(g.add(filled.cash, filled.sum(values.iter().copied())), 1.0);
    let (by_evening, evening_worth) =
        (day.evening.exposures(day.closes), g.max(day.evening.worth(day.closes), 1.0));
    let chosen = |asset: usize| {
        let (last, weight) = (g.state(0.0, Range::ANY), g.divide(values[asset], worth));
        let leeway = g.multiply(g.abs(last.value), SAME_WEIGHT);
        let differs = g.less(leeway, g.abs(g.subtract(weight, last.value)));
        let chosen = g.select(g.and(decides, differs), weight, last.value);
        // A stop may close the position within the bar.
        let next = g.select(day.reached[asset], g.divide(by_evening[asset], evening_worth), chosen);
        g.set(last, g.select(g.equal(day.evening.positions[asset].lots, 0.0), 0.0, next));
        chosen
    };
    filled.assets().map(chosen).collect()
}

/// What a unit grows by on average from a close to the next bar's open and close, dividends included.
struct MeanReturns {
    to_open: f64,
    to_close: f64,
}

impl MeanReturns {
    fn of(asset: &Asset, rows: Rows) -> Self {
        let (close, open) = match &asset.prices {
            AssetPrices::Recorded { close, open, .. } => (close, open.as_ref().unwrap_or(close)),
            AssetPrices::Lognormal { drift, volatility, .. } => {
                let mean = libm::exp(drift + volatility * volatility / 2.0);
                return Self { to_open: mean, to_close: mean };
            }
        };
        let (before, rows) = (&close.values.numbers, rows.numbers());
        let rows = rows.filter(|row| before[*row] > 0.0 && asset.life().contains(row));
        let dividend = |row: usize| asset.dividends.as_ref().map_or(0.0, |paid| paid.numbers[row]);
        let [to_open, to_close] = [open, close].map(|column| {
            let growth = |row| (column.values.numbers[row + 1] + dividend(row + 1)) / before[row];
            rows.clone().map(growth).sum::<f64>() / rows.clone().count().max(1) as f64
        });
        Self { to_open, to_close }
    }
}

/// False where the open is mostly just the last close again, as in old index data and in markets that
/// never close.
fn opens_afresh(asset: &Asset, rows: Rows) -> bool {
    let AssetPrices::Recorded { close, open: Some(open), .. } = &asset.prices else { return false };
    let (close, open) = (&close.values.numbers, &open.values.numbers);
    let is_stale = |&row: &usize| {
        (open[row + 1] - close[row]).abs() <= 0.02 * (close[row + 1] - close[row]).abs()
    };
    let own = rows.numbers().filter(|row| asset.life().contains(row));
    3 * own.clone().filter(is_stale).count() < own.count().max(1)
}
