//! The bars that a run meets, as values of a graph.
//!
//! A day has two bars: the one that the strategy has seen, and the next, on which the day ends.
//! Where the rows stand in place, both are looked up by the day, so that they and their windows are
//! worked out once for all runs. Resampled and synthetic bars are returns on a level of the run's own.

use super::Portfolio;
use super::asset::{Asset, AssetPrices, MOST_PRICE};
use super::calendar::Tables;
use super::columns::{BarValues, Motion};
use super::rates::{Inflation, Yearly};
use crate::base::luck::Key;
use crate::games::rows;
use crate::games::running::running;
use crate::sim::game::{Distribution, Draw, Given, Rows};
use crate::sim::kernel::{Builder, Id, Input, Mask, Op, Range, State, Table};

const SIZES: Range = Range { has_negative_zero: false, ..Range::between(0.0, 1e100) };

/// The rows that an asset of a universe has, and whether today is the date of one. Resampling leaves
/// its listing with the dates, and draws its moves from its own rows.
type Life = (std::ops::Range<usize>, Mask);

/// Which of a day's two bars.
#[derive(Clone, Copy)]
pub enum Time {
    Seen,
    Next,
}

/// A value at each [`Time`].
#[derive(Clone, Copy)]
pub struct BarPair([Id; 2]);

impl BarPair {
    pub fn at(self, time: Time) -> Id {
        self.0[time as usize]
    }

    fn of(value: impl Fn(Time) -> Id) -> Self {
        Self([Time::Seen, Time::Next].map(value))
    }
}

/// An asset's values. What its file lacks is made of what it has.
pub struct Quotes {
    pub close: BarPair,
    pub open: BarPair,
    pub high: BarPair,
    pub low: BarPair,
    /// The close before the one that was seen.
    pub earlier: Id,
    /// Of the states: the close on which the last day ended.
    pub last: Id,
    /// What the next bar pays on each unit, if the asset has dividends.
    pub dividend: Option<Id>,
    /// One for each of the asset's columns.
    pub columns: Vec<BarPair>,
    /// What moves its price, if that is not recorded.
    pub draw: Option<Draw>,
    pub status: Status,
}

/// Whether an asset can be traded. Its prices are numbers even where it cannot.
#[derive(Clone, Copy)]
pub struct Status {
    listed: [Mask; 2],
    closed: [Mask; 2],
    /// Whether the bar that was seen is its last.
    pub is_leaving: Mask,
}

impl Status {
    pub fn is_listed(self, time: Time) -> Mask {
        self.listed[time as usize]
    }

    /// Whether it has a holiday of its own.
    pub fn is_closed(self, time: Time) -> Mask {
        self.closed[time as usize]
    }

    /// Whether it has a price on both of the day's bars.
    pub fn moves(self, g: &Builder) -> Mask {
        g.and(self.listed[0], self.listed[1])
    }
}

pub struct BarDate {
    pub year: Id,
    /// Counted from year 0.
    pub months: Id,
    /// From 1 for Monday.
    pub weekday: Id,
}

pub struct DayMarket<'a> {
    g: &'a Builder,
    rows: Rows,
    calendar: Tables,
    /// Whether a column whose motion nobody has given stays with its date. If not, it is NaN.
    fixes_unknown: bool,
    /// The number of the bar in the calendar.
    pub bar: BarPair,
    /// Of the states: the first bar, and the one on which the last day ended.
    pub span: [Id; 2],
    /// Holds on each day that a holiday or a delisting may bear on.
    pub is_unusual: Mask,
    pub quotes: Vec<Quotes>,
    /// The prices in the shops over those of the first day.
    pub price_level: BarPair,
}

/// `price`, which is a number on every day that is played.
pub fn known(g: &Builder, price: Id) -> Id {
    g.assume(price, 0.0, SIZES.high)
}

impl<'a> DayMarket<'a> {
    pub fn new(g: &'a Builder, game: &Portfolio) -> Self {
        let (rows, day_limit) = (game.rows, g.day_limit());
        let (opening, seen) = (rows::opening(g, rows), rows::in_place(g, rows));
        let mut market = Self {
            g,
            rows,
            calendar: game.record.calendar.tables(rows.first as usize + day_limit as usize + 1),
            fixes_unknown: !rows.order.resamples() || game.is_as_written || rows.tests_timing,
            bar: BarPair([seen, g.add(seen, 1.0)]),
            span: [opening, g.add(opening, Given::Days.value(g))],
            is_unusual: game
                .record
                .unusual_bars
                .as_ref()
                .map_or(g.mask(false), |bars| g.less(0.0, g.lookup(bars, seen))),
            quotes: Vec::new(),
            price_level: BarPair::of(|_| g.constant(1.0)),
        };
        g.seldom(market.is_unusual);
        if let Some(inflation) = game.terms.rising_prices() {
            market.price_level = market.price_level(&inflation.value);
        }
        market.quotes = game.record.assets.iter().map(|asset| market.quotes_of(asset)).collect();
        market
    }

    /// The years from one bar to another.
    pub fn years(&self, [from, to]: [Id; 2]) -> Id {
        let at = |bar| self.g.lookup(&self.calendar.years, bar);
        self.g.subtract(at(to), at(from))
    }

    /// The years from the bar that was seen to the next.
    pub fn years_of_today(&self) -> Id {
        self.years(self.bar.0)
    }

    /// What a yearly `rate` comes to from the bar that was seen to the next.
    pub fn interest(&self, rate: &Yearly) -> Id {
        let g = self.g;
        let logarithm = match rate {
            _ if rate.is_zero() => return g.constant(0.0),
            Yearly::Fixed(rate) => g.constant(libm::log1p(*rate)),
            Yearly::Varying(rates) => {
                let numbers = rates.numbers.clone();
                let name = format!("{:p} at the start", numbers.as_ptr());
                let drawn = rows::resampled_values(self.rows, (&name, rates.range), move |row| {
                    numbers[row]
                });
                let rate = drawn.map_or_else(
                    || g.lookup(rates, self.bar.at(Time::Seen)),
                    |source| g.input(&Input::Wide(source)),
                );
                g.apply(Op::Ln, &[g.add(rate, 1.0)])
            }
        };
        g.subtract(g.apply(Op::Exp, &[g.multiply(self.years_of_today(), logarithm)]), 1.0)
    }

    fn price_level(&self, inflation: &Inflation) -> BarPair {
        let g = self.g;
        match inflation {
            Inflation::Rate(rate) => BarPair::of(|time| {
                g.apply(
                    Op::Exp,
                    &[g.multiply(
                        self.years([self.span[0], self.bar.at(time)]),
                        libm::log1p(*rate),
                    )],
                )
            }),
            Inflation::Index(index) => {
                let (levels, first) = (self.index(index, None).0, g.lookup(index, self.span[0]));
                BarPair::of(|time| g.divide(levels.at(time), first))
            }
        }
    }

    /// The whole years from the month of a run's first bar to that of `bar`.
    pub fn year_of_run(&self, bar: Id) -> Id {
        let (g, months) = (self.g, |bar| self.date(bar).months);
        g.floor(g.divide(g.subtract(months(bar), months(self.span[0])), 12.0))
    }

    /// The years of the run in which a day has yet to begin, that of `bar` included.
    pub fn years_left(&self, bar: Id) -> Id {
        let (g, last) = (self.g, self.g.add(self.span[0], f64::from(self.g.day_limit()) - 1.0));
        g.add(g.subtract(self.year_of_run(last), self.year_of_run(bar)), 1.0)
    }

    pub fn is_listed(&self, asset: &Asset, bar: Id) -> Mask {
        let (g, life) = (self.g, asset.life());
        asset.listing.as_ref().map_or(g.mask(true), |_| {
            g.and(g.at_most(life.start as f64, bar), g.at_most(bar, life.end as f64))
        })
    }

    fn status(&self, asset: &Asset) -> Status {
        let (g, listing) = (self.g, asset.listing.as_ref());
        let if_unusual =
            |mask: Option<Mask>| mask.map_or(g.mask(false), |mask| g.and(self.is_unusual, mask));
        let holidays = listing.and_then(|listing| listing.holidays.as_ref());
        let is_last = |last: usize| g.equal(self.bar.at(Time::Seen), last as f64);
        Status {
            listed: self.bar.0.map(|bar| self.is_listed(asset, bar)),
            closed: self.bar.0.map(|bar| {
                if_unusual(holidays.map(|holidays| g.less(0.0, g.lookup(holidays, bar))))
            }),
            is_leaving: if_unusual(listing.and_then(|listing| listing.last).map(is_last)),
        }
    }

    pub fn date(&self, bar: Id) -> BarDate {
        let (g, packed) = (self.g, self.g.lookup(&self.calendar.days, bar));
        let months = g.floor(g.divide(packed, 8.0));
        BarDate { year: g.floor(g.divide(months, 12.0)), months, weekday: g.remainder(packed, 8.0) }
    }

    fn quotes_of(&self, asset: &Asset) -> Quotes {
        let (g, status) = (self.g, self.status(asset));
        let life = asset.listing.as_ref().map(|_| (asset.life(), status.moves(g)));
        let life = life.as_ref();
        let (close, parts) = match &asset.prices {
            AssetPrices::Recorded { close, open, high, low } => (close, [open, high, low]),
            &AssetPrices::Lognormal { first, drift, volatility } => {
                let growth = Distribution::Growth { drift, volatility, most: SIZES.high };
                // Each asset has luck of its own, so adding one changes no other.
                let name = asset.name.clone();
                let factor = growth.drawn(g, move |seed| Key::of_event(seed, &name));
                let factor = factor.expect("growth is drawn").float;
                let State { value: last, next, .. } = self.level(first, factor);
                let opening = g.select(g.equal(g.day(), 0.0), first, f64::NAN);
                let close =
                    self.after_warm_up(BarPair([g.constant(f64::NAN), opening]), [last, next]);
                let (earlier, columns) = (g.kept(f64::NAN, last), Vec::new());
                return Quotes {
                    close,
                    open: close,
                    high: close,
                    low: close,
                    earlier,
                    last,
                    dividend: None,
                    columns,
                    draw: Some(Draw::of_last_input(g, &asset.name, growth)),
                    status,
                };
            }
        };
        let before = g.lookup(&close.values, g.subtract(self.bar.at(Time::Seen), 1.0));
        let (closes, level) = self.index(&close.values, life);
        let part = |column: &BarValues| {
            let in_place = self.in_place(&column.values);
            let Some((level, ratio)) = level.zip(self.ratio(&column.values, &close.values, life))
            else {
                return in_place;
            };
            let next = g.min(g.multiply(level, ratio), MOST_PRICE);
            self.after_warm_up(in_place, [g.kept(self.opening(&column.values), next), next])
        };
        let [open, high, low] = parts.map(|column| column.as_ref().map(part));
        let open = open.unwrap_or(closes);
        let body = |end: fn(&Builder, Id, Id) -> Id| {
            BarPair::of(|time| end(g, open.at(time), closes.at(time)))
        };
        let dividend =
            |dividends: &Table| match level.zip(self.ratio(dividends, &close.values, life)) {
                Some((level, ratio)) => g.min(g.multiply(level, ratio), MOST_PRICE),
                None => known(g, g.lookup(dividends, self.bar.at(Time::Next))),
            };
        Quotes {
            close: closes,
            open,
            high: high.unwrap_or_else(|| body(|g, a, b| g.max(a, b))),
            low: low.unwrap_or_else(|| body(|g, a, b| g.min(a, b))),
            earlier: level.map_or(before, |level| {
                g.select(g.at_most(g.day(), 1.0), before, g.kept(0.0, level))
            }),
            last: level.unwrap_or_else(|| g.lookup(&close.values, self.span[1])),
            dividend: asset.dividends.as_ref().map(dividend),
            columns: asset
                .columns
                .iter()
                .map(|column| self.column(column, life.filter(|_| !column.is_shared)))
                .collect(),
            draw: None,
            status,
        }
    }

    fn column(&self, BarValues { values, motion, .. }: &BarValues, life: Option<&Life>) -> BarPair {
        match motion {
            Motion::Index => self.index(values, life).0,
            Motion::Value => self.value(values, life),
            Motion::Unknown(_) if !self.fixes_unknown => BarPair::of(|_| self.g.constant(f64::NAN)),
            Motion::Fixed | Motion::Unknown(_) => self.in_place(values),
        }
    }

    /// A column whose values go with their bars where the rows are resampled.
    fn value(&self, values: &Table, life: Option<&Life>) -> BarPair {
        let numbers = values.numbers.clone();
        let name = format!("{:p} at the end", numbers.as_ptr());
        let at_the_end = move |row: usize| numbers[row + 1];
        let Some(next) = self.resampled((&name, values.range), at_the_end, (life, f64::NAN)) else {
            return self.in_place(values);
        };
        self.after_warm_up(self.in_place(values), [self.g.kept(self.opening(values), next), next])
    }

    fn in_place(&self, values: &Table) -> BarPair {
        BarPair::of(|time| self.g.lookup(values, self.bar.at(time)))
    }

    fn opening(&self, values: &Table) -> f64 {
        values.numbers[self.rows.first as usize]
    }

    /// A column that moves by its returns where the rows are resampled, and then its level too.
    fn index(&self, values: &Table, life: Option<&Life>) -> (BarPair, Option<Id>) {
        let Some(ratio) = self.ratio(values, values, life) else {
            return (self.in_place(values), None);
        };
        let State { value: level, next, .. } = self.level(self.opening(values), ratio);
        (self.after_warm_up(self.in_place(values), [level, next]), Some(level))
    }

    /// A state that each day multiplies by `factor`.
    fn level(&self, first: f64, factor: Id) -> State {
        let g = self.g;
        running(g, first, SIZES, |level| g.min(g.multiply(level, factor), MOST_PRICE.max(first)))
    }

    /// `values` at the end of today's resampled row, over `bases` at its start.
    fn ratio(&self, values: &Table, bases: &Table, life: Option<&Life>) -> Option<Id> {
        let (values, bases) = (values.numbers.clone(), bases.numbers.clone());
        let name = format!("{:p} over {:p}", values.as_ptr(), bases.as_ptr());
        let ratio = move |row: usize| match bases[row] > 0.0 {
            true => (values[row + 1] / bases[row]).min(SIZES.high),
            false => 1.0,
        };
        self.resampled((&name, SIZES), ratio, (life, 1.0))
    }

    /// The `value` of today's row, if the rows are resampled. Outside a `life` it is `otherwise`.
    fn resampled(
        &self,
        named: (&str, Range),
        value: impl Fn(usize) -> f64 + Clone + Send + Sync + 'static,
        (life, otherwise): (Option<&Life>, f64),
    ) -> Option<Id> {
        let (rows, is_alive) = life.cloned().unwrap_or((self.rows.numbers(), self.g.mask(true)));
        let source = rows::resampled_within(self.rows, rows, named, value)?;
        Some(self.g.select(is_alive, self.g.input(&Input::Wide(source)), otherwise))
    }

    /// States stand still in a warm-up, so windows fill with what came `before` the first bar.
    fn after_warm_up(&self, before: BarPair, own: [Id; 2]) -> BarPair {
        let has_begun = self.g.at_most(1.0, self.g.day());
        BarPair::of(|time| self.g.select(has_begun, own[time as usize], before.at(time)))
    }
}
