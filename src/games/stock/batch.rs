//! A batch of runs of `stock`.

use std::borrow::Cow;

use super::Stock;
use super::fees::{Charging, Free, InIntegers, Quickly};
use super::moves::{Mover, Position, quote};
use crate::base::error::Result;
use crate::base::lanes::{Column, Cpu, LANES, max, min, pick};
use crate::base::money::{Amount, CEILING_CENTS};
use crate::games::accounts::{self, Accounts, CASH, Change, LIVE};
use crate::sim::game::{BatchConfig, BatchState, Cells, Ledgers, Orders, RunResult, Turn, View};

pub const WORTH: usize = accounts::COLUMNS;
pub const SHARES: usize = accounts::COLUMNS + 1;
pub const LAST_CHANGE: usize = accounts::COLUMNS + 2;
pub const AFFORDABLE: usize = accounts::COLUMNS + 3;
pub const PRICE: usize = accounts::COLUMNS + 4;
/// Then the two columns that only the market reads.
const COLUMNS: usize = accounts::COLUMNS + 7;

type Tile = [Column; COLUMNS];

pub struct StockBatch<'a> {
    stock: &'a Stock,
    config: BatchConfig,
    accounts: Accounts<COLUMNS>,
    mover: Mover<'a>,
    next_prices: Column,
}

impl<'a> StockBatch<'a> {
    pub fn new(stock: &'a Stock, config: &BatchConfig) -> Self {
        let (mover, accounts) = (Mover::new(&stock.market, config), Accounts::new(config.traced));
        Self { stock, config: *config, accounts, mover, next_prices: Column::default() }
    }

    #[inline(always)]
    fn play_tile(&mut self, cpu: Cpu, turn: &Turn, orders: &Orders) {
        let tile = self.accounts.begin_day(cpu, turn, orders.quit);
        let [.., price, unrounded, row] = tile;
        self.mover.advance(cpu, turn, Position { price, unrounded, row }, &mut self.next_prices);
        if self.config.reads.contains(LAST_CHANGE) {
            for lane in 0..LANES {
                let change = quote(cpu, self.next_prices[lane]) - tile[PRICE][lane];
                cpu.set_if(tile[LIVE][lane] != 0.0, &mut tile[LAST_CHANGE][lane], change);
            }
        }

        let trades = Trades {
            cpu,
            buy: orders.amounts(0),
            sell: orders.amounts(1),
            next_prices: &self.next_prices,
            reads_affordable: self.config.reads.contains(AFFORDABLE),
        };
        let fees = self.stock.fees;
        // An order that can be filled, and the cash that it leaves, are at most the worth.
        if fees.are_none() {
            trades.settle(tile, Free);
        } else if accounts::most(tile, WORTH) <= fees.quick.exact_up_to {
            trades.settle(tile, Quickly(fees, cpu));
        } else {
            trades.settle_each::<true>(tile, InIntegers(fees));
        }
        let bounds = self.stock.bounds();
        self.accounts.end_day(
            cpu,
            turn,
            WORTH,
            #[inline(always)]
            |tile, lane| bounds.goes_on(tile[WORTH][lane], tile[PRICE][lane]),
        );
    }
}

#[inline(always)]
fn affordable(cpu: Cpu, charging: impl Charging, cash: f64, price: f64) -> f64 {
    pick(price > 0.0, cpu.floor(charging.budget(cash) / price), 0.0)
}

/// The orders of one day of one tile.
#[derive(Clone, Copy)]
struct Trades<'a> {
    cpu: Cpu,
    buy: &'a Column,
    sell: &'a Column,
    next_prices: &'a Column,
    reads_affordable: bool,
}

impl Trades<'_> {
    #[inline(always)]
    fn settle(self, tile: &mut Tile, charging: impl Charging) {
        if self.reads_affordable {
            self.settle_each::<true>(tile, charging)
        } else {
            self.settle_each::<false>(tile, charging)
        }
    }

    #[inline(always)]
    fn settle_each<const AFFORDABLE_IS_READ: bool>(self, tile: &mut Tile, charging: impl Charging) {
        let Self { cpu, buy, sell, next_prices, .. } = self;
        for lane in 0..LANES {
            let order =
                pick(tile[LIVE][lane] != 0.0, cpu.floor(buy[lane]) - cpu.floor(sell[lane]), 0.0);
            let value = order * tile[PRICE][lane];
            let cash = tile[CASH][lane] - value - charging.fee(value.abs());
            let shares = tile[SHARES][lane] + order;
            let filled = (cash >= 0.0) & (shares >= 0.0);
            cpu.set_if(filled, &mut tile[SHARES][lane], shares);
            let (cash, staked) = (
                pick(filled, cash, cpu.kept(tile[CASH][lane])),
                pick(filled, max(value, 0.0), 0.0),
            );
            accounts::book(cpu, tile, lane, cash, staked, !filled);
        }
        for lane in 0..LANES {
            let is_live = tile[LIVE][lane] != 0.0;
            cpu.set_if(is_live, &mut tile[PRICE][lane], quote(cpu, next_prices[lane]));
            let (cash, price) = (tile[CASH][lane], tile[PRICE][lane]);
            tile[WORTH][lane] = min(cash + tile[SHARES][lane] * price, CEILING_CENTS as f64);
            if AFFORDABLE_IS_READ {
                tile[AFFORDABLE][lane] = affordable(cpu, charging, cash, price);
            }
        }
    }
}

impl View for StockBatch<'_> {
    fn live(&self, tile: usize) -> &Column {
        self.column(tile, LIVE)
    }

    fn column(&self, tile: usize, column: usize) -> &Column {
        self.accounts.column(tile, column)
    }

    fn days_played(&self, lane: usize) -> u32 {
        self.accounts.days_played(lane)
    }

    fn worth(&self, lane: usize) -> Amount {
        self.exact(lane, WORTH)
    }

    fn ledger(&self, lane: usize, cells: &mut dyn Cells) {
        let change = self.accounts.change(lane);
        let date = self.stock.market.has_dates().then(|| self.days_played(lane).into());
        let numbers = row(&change).into_iter().chain(date).chain([change.corrected()]);
        self.write_row(&self.stock.schema, &Vec::from_iter(numbers), cells);
    }

    /// A history is played only once or a few times, so its dates are left to `ledger`.
    fn ledgers(&self) -> Option<&dyn Ledgers> {
        (!self.stock.market.has_dates()).then_some(self)
    }
}

/// The ledger up to the date.
#[inline(always)]
fn row(change: &Change<COLUMNS>) -> [f64; 7] {
    let (traded, trade_price) = (change.of(SHARES), change.before(PRICE));
    let fee = -change.of(CASH) - traded * trade_price;
    let after = |column| change.after(column);
    [after(CASH), after(WORTH), traded, trade_price, fee, after(SHARES), after(PRICE)]
}

impl Ledgers for StockBatch<'_> {
    fn fill(&self, tile: usize, lanes: usize, columns: &mut [Column]) {
        self.accounts.fill_rows(tile, lanes, columns, |change| {
            let [cash, worth, traded, trade_price, fee, shares, price] = row(&change);
            [cash, worth, traded, trade_price, fee, shares, price, change.corrected()]
        });
    }

    fn text(&self, day: f64) -> Cow<'_, str> {
        self.stock
            .market
            .history()
            .map(|history| history.date(day as usize))
            .unwrap_or_default()
            .into()
    }
}

impl BatchState for StockBatch<'_> {
    fn reset(&mut self, lanes: usize) {
        let (cash, opening) = (self.stock.start as f64, self.stock.market.opening);
        let price = quote(Cpu::PORTABLE, opening);
        let affordable = affordable(Cpu::PORTABLE, InIntegers(self.stock.fees), cash, price);
        let own = [cash, 0.0, 0.0, affordable, price, opening, 0.0];
        self.accounts.reset(lanes, cash, self.stock.bounds().goes_on(cash, price), &own);
        self.mover.reset();
    }

    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()> {
        self.config.path.run(
            #[inline(always)]
            |cpu| self.play_tile(cpu, turn, orders),
        );
        Ok(())
    }

    fn result(&self, lane: usize) -> RunResult {
        let end = self.stock.end(self.accounts.get(lane, WORTH), self.accounts.get(lane, PRICE));
        self.accounts.result(lane, WORTH, end, &self.stock.schema)
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.accounts.move_lane(from, to);
    }
}
